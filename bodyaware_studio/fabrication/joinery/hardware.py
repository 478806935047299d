"""The screws, wedges, buttons and blocks that a chair needs besides its parts, each by its size."""

import math
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.materials import STEEL
from bodyaware_studio.chairs.rods import UPWARD, Rod, cross, orthogonal
from bodyaware_studio.fabrication.joinery.aiming import FLAT
from bodyaware_studio.fabrication.joinery.contact import contact_patch
from bodyaware_studio.fabrication.joinery.movement import SeatMovement, rail_of, seat_movement
from bodyaware_studio.fabrication.joinery.tenons import Tenon, fit_tenons
from bodyaware_studio.fabrication.joinery.tooling import floor_mm
from bodyaware_studio.geometry.mesh import join
from bodyaware_studio.geometry.triangle_tree import TriangleTree

SCREW_M = 0.004  # the diameter of every screw and bolt, which is a No. 8
PILOT_M = 0.003  # a tapered pilot drill with a countersink, which bores both parts of a screwed joint at once
CLEARANCE_M = 0.005  # the hole for a bolt, or for a screw where it passes through steel
SCREW_LENGTHS_MM = (12, 16, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100)  # that are sold
SCREW_COVER_M = 0.003  # of wood left beyond a screw's point
_LEAST_BITE_M, _FULL_BITE_M = 0.006, 0.022  # of thread in the part that a screw holds; assumed
_GOOD_BITE_M = 0.012  # for which a head is sunk, if the part is thick enough
_DEEPEST_SUNK_M = 0.009  # that a countersink can sink a head
_TAB_M, _HEAD_ROOM_M = 0.003, 0.01
_INSIDE_M = 0.003  # rays start this far into a part, where its face may be curved or slanting
# These are an adult's chair's, and follow a chair's scale.
_BLOCK_M, _BLOCK_THICKNESS_M, _BUTTON_M, _TONGUE_M = 0.075, 0.022, (0.04, 0.025, 0.018), 0.006


class HardwareKind(Enum):
    """A kind of hardware. Screws and bolts are bought, and the rest is made from offcuts."""

    SCREW = "screw"
    BOLT = "bolt with a cap nut"  # where a panel is too thin to hold a screw
    WEDGE = "wedge"
    BUTTON = "button"  # screwed under the seat, with a tongue that slides in a slot in the rail
    CLEAT = "cleat"  # glued inside a rail, to take the screws that hold the seat
    CORNER_BLOCK = "corner block"


@dataclass(frozen=True, eq=False)
class Hardware:
    """Some pieces of one kind and size."""

    kind: HardwareKind
    size: tuple[
        float, ...
    ]  # in metres: a screw's or a bolt's diameter and length; otherwise the length, width and thickness
    count: int  # in the whole chair
    where: str  # such as "through the rear post into the arm"
    joint: Joint  # the joint that it makes or braces
    drills: tuple[float, ...] = ()
    sunk: float = 0.0  # how far a screw's head is sunk; if negative, the thickness of the washers under it
    bite: float = 0.0  # how far a screw enters the part that it holds
    travel: float = 0.0  # how far a button must be free to slide each way
    slot: tuple[float, ...] = ()  # the length, width and depth of a button's slot, and its distance below the seat


@lru_cache(maxsize=8)
def hardware_of(assembly: Assembly) -> list[Hardware]:
    """Return the chair's hardware, joint by joint, and then its corner blocks."""
    tenons, movement, hardware = fit_tenons(assembly), seat_movement(assembly), []
    for joint in assembly.joints:
        if joint.kind is JointKind.WEDGED:
            hardware.append(_wedge(joint, tenons[joint]))
        elif movement and joint in movement.sliding:
            hardware += _buttons(assembly, joint, movement)
        elif joint.kind is JointKind.SCREWS:
            is_on_rail = assembly.blueprint.style.framed and assembly.seat in (joint.part, joint.host)
            is_on_rail &= Role.INFILL not in (joint.part.role, joint.host.role)
            hardware += _cleats(assembly, joint, movement) if is_on_rail else [_fastener(assembly, joint)]
    return hardware + _corner_blocks(assembly)


def drill_sizes(assembly: Assembly) -> list[float]:
    """Return the diameters in metres of the drills for the chair's tenons. A screw names its own drills."""
    return sorted({tenon.drill for tenon in fit_tenons(assembly).values() if tenon.is_round})


def _both_sides(joint: Joint) -> int:
    return 2 if joint.paired else 1


def _wedge(joint: Joint, tenon: Tenon) -> Hardware:
    size = round(0.75 * tenon.held, 3), round(tenon.tip_width, 3), max(round(tenon.tip_width / 7, 3), 0.002)
    where = f"in the {joint.part.label}, across the grain of the {joint.host.label}"
    return Hardware(HardwareKind.WEDGE, size, _both_sides(joint), where, joint)


def _thickness(part: Part, point: Array, direction: Array) -> float:
    """Return the least length of the part that a screw passes through, from a point that is on it or just inside it."""
    wide = orthogonal(direction, (0.31, 0.57, 0.76))
    ring = SCREW_M / 2 * np.array([wide, -wide, cross(direction, wide), cross(wide, direction)])
    lengths = TriangleTree.of(part.shape.mesh).cast(point + ring + _INSIDE_M * direction, direction)[0]
    return float(lengths.min()) + _INSIDE_M if np.isfinite(lengths).any() else _INSIDE_M


def _screw(joint: Joint, count: int, where: str, through: float, into: float, in_steel: bool = False) -> Hardware:
    """Return the screw that passes `through` one part and bites well `into` another without coming out."""
    passed, most = round(1000 * through), round(1000 * floor_mm(min(into - SCREW_COVER_M, _FULL_BITE_M)))
    least = min(max(0.6 * most, 1000 * (_LEAST_BITE_M if in_steel else _GOOD_BITE_M)), most)
    deepest = 0 if in_steel else min(round(1000 * _DEEPEST_SUNK_M), passed // 3)
    # If no length that is sold will do as it is, the head is sunk a little, or else raised on washers.
    options = (
        (length, sunk) for sunk in (*range(deepest + 1), *range(-1, -13, -1)) for length in SCREW_LENGTHS_MM[::-1]
    )
    length, sunk = next((each for each in options if least <= sum(each) - passed <= most), (SCREW_LENGTHS_MM[-1], 0))
    size, drills = (SCREW_M, length / 1000), (PILOT_M, CLEARANCE_M) if in_steel else (PILOT_M,)
    return Hardware(HardwareKind.SCREW, size, count, where, joint, drills, sunk / 1000, (length + sunk - passed) / 1000)


def _fastener(assembly: Assembly, joint: Joint) -> Hardware:
    """Return the screw or the bolt of a joint. Its head is in the frame, where it is neither seen nor felt."""
    point, inward = contact_patch(joint)
    sizes = {joint.part: _thickness(joint.part, point, -inward), joint.host: _thickness(joint.host, point, inward)}
    longest = SCREW_LENGTHS_MM[-1] / 1000 - _LEAST_BITE_M
    others = TriangleTree.of(join(part.shape.mesh for part in assembly.parts if part not in sizes))

    def drawbacks(part: Part) -> tuple[bool, ...]:
        is_covered = (
            others.cast(point[None], inward if part is joint.host else -inward)[0][0] < sizes[part] + _HEAD_ROOM_M
        )
        return part.material is not STEEL, sizes[part] > longest, bool(is_covered), part.role is not Role.FRAME

    head, held = sorted(sizes, key=drawbacks)
    count, in_steel = _both_sides(joint), head.material is STEEL
    through, name = sizes[head], f"the {head.label}"
    if in_steel and through > longest:  # it meets the tube's open end
        through, name = _TAB_M, f"a steel tab welded on the end of the {head.label}"
    if sizes[held] - SCREW_COVER_M >= _LEAST_BITE_M:
        return _screw(joint, count, f"through {name} into the {held.label}", through, sizes[held], in_steel)
    return _bolt(joint, count, f"through {name} and the {held.label}", through + sizes[held])


def _bolt(joint: Joint, count: int, where: str, through: float) -> Hardware:
    """Return a bolt that ends inside its cap nut, whose flat head is let in flush."""
    length = max(
        (each / 1000 for each in SCREW_LENGTHS_MM if each / 1000 < through), default=SCREW_LENGTHS_MM[0] / 1000
    )
    return Hardware(HardwareKind.BOLT, (SCREW_M, length), count, where, joint, (CLEARANCE_M,))


def _beside_rail(assembly: Assembly, rail: Part, shares: tuple[float, ...]) -> tuple[Array, float]:
    """Return the points on the seat's underside just inside a rail, and the seat's least thickness over them."""
    rod, tree = rail.shape, TriangleTree.of(assembly.seat.shape.mesh)
    assert isinstance(rod, Rod)
    points = rod.at(rod.length * np.array(shares))
    inward = orthogonal(rod.stock_axes[0], -rod.at(rod.length / 2) * [1, 0, 1])
    points = points + (rod.sections[0, :2].min() / 2 + assembly.blueprint.scale * _BUTTON_M[2] / 2) * inward
    points = points + np.outer(np.minimum(tree.cast(points, UPWARD)[0], 0.2), UPWARD)
    return points, min(_thickness(assembly.seat, point, UPWARD) for point in points)


def _seat_screws(joint: Joint, count: int, through: Hardware, seat: float) -> Hardware:
    where = f"through the {through.kind.value}s of the {rail_of(joint).label} into the seat"
    if seat - SCREW_COVER_M < _LEAST_BITE_M:
        return _bolt(joint, count, where, through.size[2] + seat)
    return _screw(joint, count, where, through.size[2], seat)


def _buttons(assembly: Assembly, joint: Joint, movement: SeatMovement) -> list[Hardware]:
    rail, scale = rail_of(joint), assembly.blueprint.scale
    points, seat = _beside_rail(assembly, rail, (0.3, 0.7))
    travel, count = max(movement.travel_at(point) for point in points), len(points) * rail.quantity
    length, width, thickness = (round(scale * each, 3) for each in _BUTTON_M)
    # Where the seat moves along the rail, the slot is longer than the tongue. Otherwise the tongue slides in and out.
    is_along = abs(float(rail.shape.stock_axes[0] @ movement.across)) > 0.7
    tongue = max(round(scale * _TONGUE_M, 3), 0.005)
    slot = (width + 2 * travel, tongue, tongue + 0.001) if is_along else (width + 0.002, tongue, 0.003 + 2 * travel)
    where = f"under the seat, in slots in the {rail.label}"
    buttons = Hardware(HardwareKind.BUTTON, (length, width, thickness), count, where, joint, travel=travel)
    buttons = replace(buttons, slot=tuple(round(each, 3) for each in (*slot, thickness - tongue)))
    return [buttons, _seat_screws(joint, count, buttons, seat)]


def _cleats(assembly: Assembly, joint: Joint, movement: SeatMovement | None) -> list[Hardware]:
    """Return the cleats that hold the seat fast to a rail: at its middle alone, if the seat's grain crosses it."""
    rail, scale = rail_of(joint), assembly.blueprint.scale
    is_crossed = movement is not None and abs(float(rail.shape.stock_axes[0] @ movement.across)) > 0.7
    points, seat = _beside_rail(assembly, rail, (0.5,) if is_crossed else (0.27, 0.73))
    size = tuple(round(scale * each, 3) for each in (0.06, _BUTTON_M[2], _BUTTON_M[2]))
    where = f"glued inside the {rail.label}, against the seat"
    cleats = Hardware(HardwareKind.CLEAT, size, len(points) * rail.quantity, where, joint)
    return [cleats, _seat_screws(joint, cleats.count, cleats, seat)]


def _corner_blocks(assembly: Assembly) -> list[Hardware]:
    """Return the blocks that brace the corners of a seat's frame, and their screws. Weaving leaves no room for any."""
    rails = {joint.part.name: joint for joint in assembly.joints if joint.kind in FLAT}
    if assembly.weave or "side_rail" not in rails:
        return []
    scale, hardware = assembly.blueprint.scale, []
    for name in rails.keys() & {"front_rail", "rear_rail"}:
        joint, shapes = rails[name], [rails[each].part.shape for each in (name, "side_rail")]
        sections = np.array([shape.sections[0, :2] for shape in shapes if isinstance(shape, Rod)])
        reach = round(scale * _BLOCK_M, 3)
        size = round(math.sqrt(2) * reach, 3), round(reach / math.sqrt(2), 3), round(scale * _BLOCK_THICKNESS_M, 3)
        where = f"glued between the side rail and the {joint.part.label}, notched round the {joint.host.label}"
        hardware.append(Hardware(HardwareKind.CORNER_BLOCK, size, 2, where, joint))
        # A screw that is square to the rail, a third of the way in from the block's tip, crosses that much of it.
        where = f"through the corner blocks into the side rail and the {joint.part.label}"
        hardware.append(_screw(joint, 4, where, round(reach / 3, 3), float(sections.min())))
    return sorted(hardware, key=lambda each: each.joint.part.name)
