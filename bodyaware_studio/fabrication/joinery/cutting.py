"""Cuts the joints with mesh booleans, so that each part is a finished solid and no two overlap."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from manifold3d import CrossSection

from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.movement import seat_movement
from bodyaware_studio.fabrication.joinery.tenon import Tenon
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons
from bodyaware_studio.geometry.csg import Csg, Primitive
from bodyaware_studio.geometry.mesh import Mesh, box
from bodyaware_studio.geometry.solids import largest_piece, to_mesh

_SLOT_ROOM_M = np.array([0.002, 0.002, 0.03])  # round an arm in a board: for its cover, and to pass right through
FINGER_PITCH_M = 0.005  # of a splice
_FINGER_TIP_M = 0.002  # by which the fingers stop short of the blanks' chamfered ends


@lru_cache(maxsize=8)
def cut_parts(assembly: Assembly) -> dict[Part, Mesh]:
    """Return each part's finished mesh, in its place in the chair. Of a pair, only the left one is given."""
    return {part: largest_piece(recipe.manifold) for part, recipe in part_recipes(assembly).items()}


@lru_cache(maxsize=2)
def part_recipes(assembly: Assembly) -> dict[Part, Csg]:
    """Return how each part is made from its blank. The part is the largest of the pieces that this leaves."""
    blanks, tenons = {part: Primitive(part.shape) for part in assembly.parts}, fit_tenons(assembly)
    shoulders: dict[Part, list[Csg]] = defaultdict(list)
    added: dict[Part, list[Csg]] = defaultdict(list)
    removed: dict[Part, list[Csg]] = defaultdict(list)

    def sides(part: Part, paired: bool, *solids: Csg) -> list[Csg]:
        """Return the solids, with their mirror images if they meet a central part on both sides."""
        return [*solids, *(solid.mirrored() for solid in solids if paired and not part.paired)]

    meetings = [_cut_back(joint) for joint in assembly.joints if joint not in tenons]
    for part, obstacle in dict.fromkeys([*meetings, *assembly.clearances]):
        removed[part] += sides(part, obstacle.paired, blanks[obstacle])
    for leg in notched_legs(assembly):
        removed[assembly.seat] += sides(assembly.seat, True, *_notch(assembly, leg, blanks[leg]))
    for board, arm in assembly.clearances:
        if board.name == "back_board" and arm.role is Role.ARM:
            removed[board] += sides(board, True, *_out_to_edge(blanks[board], blanks[arm]))
    for part, host in dict.fromkeys((joint.part, joint.host) for joint in tenons if joint.kind is not JointKind.SPLICE):
        shoulders[part] += sides(part, host.paired, blanks[host])
    for joint, tenon in tenons.items():
        if joint.kind is JointKind.SPLICE:
            mortise, waste = map(Primitive, _fingers(tenon))
            removed[joint.part] += sides(joint.part, joint.paired, waste)
        else:
            mortise = Primitive(tenon.mortise)
            added[joint.part] += sides(joint.part, joint.paired, _peg(joint, tenon, blanks[joint.host]))
        removed[joint.host] += sides(joint.host, joint.paired, mortise)
    return {
        part: blank.minus(*shoulders[part]).plus(*added[part]).minus(*removed[part]) for part, blank in blanks.items()
    }


def _cut_back(joint: Joint) -> tuple[Part, Part]:
    """Return the part that gives way in a joint without a tenon, and then the other. Weaving gives way to its rail."""
    if joint.kind is JointKind.WRAPPED and isinstance(joint.part.shape, Rod):
        return joint.host, joint.part
    return joint.part, joint.host


def _peg(joint: Joint, tenon: Tenon, host: Csg) -> Csg:
    """Return the tenon's solid, trimmed flush if it is wedged."""
    if joint.kind is not JointKind.WEDGED:
        return tenon.solid
    near = box((-1, -tenon.width, -tenon.width), (tenon.held / 2, tenon.width, tenon.width))
    outside = tenon.solid.minus(host, Primitive(Mesh(tenon.root + near.vertices @ tenon.axes, near.faces)))
    return tenon.solid.minus(outside)


def _fingers(splice: Tenon) -> list[Mesh]:
    """Return the two halves of a block round a splice, which meet in a zigzag: first the part's, then the host's."""
    reach, count = splice.width, 2 * round(splice.width / FINGER_PITCH_M)
    steps = np.arange(-count, count + 1)
    zigzag = np.column_stack([np.where(steps % 2, _FINGER_TIP_M, splice.length - _FINGER_TIP_M), steps * reach / count])
    placed = np.column_stack([splice.axes.T, splice.root - reach * splice.axes[2]])
    near = np.concatenate([zigzag, [(-splice.length / 2, reach), (-splice.length / 2, -reach)]])
    far = np.concatenate([zigzag[::-1], [(1.5 * splice.length, -reach), (1.5 * splice.length, reach)]])
    return [to_mesh(CrossSection([outline]).extrude(2 * reach).transform(placed)) for outline in (near, far)]


def notched_legs(assembly: Assembly) -> list[Part]:
    """Return the left-hand legs that pass through the corners of a plank seat."""
    if not assembly.blueprint.style.plank or assembly.weave:
        return []
    return [leg for notched, leg in assembly.clearances if notched is assembly.seat and leg.role is Role.FRAME]


def shuts_in_seat(assembly: Assembly) -> bool:
    """Return whether the seat must go in as the frame is glued. A cushion's board lifts off legs that carry no arm."""
    style = assembly.blueprint.style
    return len(notched_legs(assembly)) > 1 and (style.armed or not style.cushioned_seat)


def _out_to_edge(board: Csg, arm: Csg) -> list[Csg]:
    """Return the slot that an arm needs in a back's board, which goes on after it and so cannot have a closed hole."""
    if (shared := board.manifold ^ arm.manifold).is_empty():
        return []
    low, high = np.reshape(shared.bounding_box(), (2, 3))
    return [Primitive(box(low - _SLOT_ROOM_M, high + _SLOT_ROOM_M + [0.1, 0, 0.1]))]


def _notch(assembly: Assembly, leg: Part, blank: Csg) -> list[Csg]:
    """Return what opens the seat's notch round a leg: out to the corner, and by as far as the seat moves there."""
    rod, seat = leg.shape, assembly.seat.shape.mesh
    assert isinstance(rod, Rod)
    low, high = seat.bounds[:, 1]
    top = assembly.guides.seat.rim(assembly.guides.seat.depth / 2) - assembly.blueprint.values.get("seat_foam", 0.0)
    distance = rod.distance_at_height(top)
    centre, half = rod.at(distance), rod.section_at(distance)[:2].min() / 2 - 0.001
    way, cuts = np.sign(centre[2]), []
    for inside_x, inside_z in ((0.0, half), (half, 0.0)):
        z = sorted([centre[2] - way * inside_z, centre[2] + way * 0.1])
        cuts.append(Primitive(box((centre[0] - inside_x, low - 0.01, z[0]), (centre[0] + 0.1, high + 0.01, z[1]))))
    movement = seat_movement(assembly)
    if not movement or (travel := movement.travel_at(centre)) <= 0.001:
        return [*cuts]
    return [each.shifted(side * travel * movement.across) for each in (blank, *cuts) for side in (-1, 1)]


def finished_size(part: Part, mesh: Mesh) -> tuple[float, float, float]:
    """Return the length along the grain, the width and the thickness of the part's bounding box, with its tenons."""
    length, *others = np.ptp(mesh.vertices @ part.shape.stock_axes.T, axis=0).tolist()
    return length, max(others), min(others)
