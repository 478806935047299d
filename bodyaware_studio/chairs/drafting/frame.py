"""Drafts a frame chair's base: rails tenoned into legs, of which the rear pair continue as the back's posts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights, across, at_height, rod_of
from bodyaware_studio.chairs.guides import ROLL_LENGTH_M
from bodyaware_studio.chairs.materials import WOODS, laminated
from bodyaware_studio.chairs.panels import Panel, Plank
from bodyaware_studio.chairs.rods import FORWARD, SIDEWAYS, Rod, bent_path, cross, orthogonal, points_at_heights

_SWEEP_M = 0.35  # the radius of a sawn leg's bends
_REVEAL_M = 0.004  # by which a rail stands back from its legs' faces
_KNEE_UNDER_RAILS_M = 0.025  # where a leg bends
_STEEPEST_SAWN_RAKE = 26  # degrees, in a child's chair; calibrated on the strength check
_THINNEST_RAIL_M = 0.012  # at any scale, so that its tenon can be cut
_SHELL_BED_M = 0.005  # how deep a shell is let into the rails that carry it


@dataclass(frozen=True)
class _Corner:
    """The point at which a leg's centre line is level with the rails' top edges, or `sunk` above them."""

    x: float
    y: float
    ahead: float
    lean: tuple[float, float] = (0.0, 0.0)  # of the leg, outwards and forwards, for each metre down
    kick: tuple[float, float] = (0.0, 0.0)  # further lean below the rails, for a leg that must stay upright above them
    sunk: float = 0.0  # by which this point lies inside a plank seat, to which the leg is then cut back

    @property
    def down(self) -> Array:
        return np.array([self.lean[0], -1, self.lean[1]])


def draft_frame(builder: ChairBuilder, seat: Part) -> Uprights:
    blueprint, style = builder.blueprint, builder.style
    front_corner, rear_corner = _under_plank(builder, seat) if style.plank else _under_shell(builder)
    arm_top = builder.arm_underside(builder.arm.reach - 0.035 - blueprint["leg_size"] / 2) if style.armed else None
    front = _leg(builder, "front_leg", front_corner, arm_top)
    if style.posted:
        rear = _post(builder, rear_corner)
    else:
        rear = _leg(builder, "rear_leg", rear_corner, builder.arm_underside(0.035) if style.armed else None)
    for leg, passes_seat in ((front, style.armed), (rear, style.armed or style.posted)):
        notched, obstacle = (seat, leg) if passes_seat else (leg, seat)
        builder.clear(notched, obstacle)

    height = _rail_height(builder, rear_corner)
    rear_end, _, rear_out = _rail_end(rear, rear_corner, height)
    front_end, sideways, front_out = _rail_end(front, front_corner, height)
    inside = max((blueprint["leg_size"] - blueprint["apron_thickness"]) / 2 - _REVEAL_M, 0)
    side = _rail(builder, "side_rail", [rear_end + inside * sideways, front_end + inside * sideways], sideways, height)
    builder.span(JointKind.TENON, side, rear, front)  # first, so that it gets the longest tenons
    rear_size = blueprint["post_size" if style.posted else "leg_size"]
    rear_inside = max((rear_size - blueprint["apron_thickness"]) / 2 - _REVEAL_M, 0)
    for name, leg, end, outward in (
        ("front_rail", front, front_end + inside * front_out, front_out),
        ("rear_rail", rear, rear_end - 0.8 * rear_inside * rear_out, rear_out),
    ):
        rail = builder.span(JointKind.TENON, _rail(builder, name, across(end), outward * [0, 1, 1], height), leg)
        builder.join(JointKind.SCREWS, rail, seat, end * [0.0 if style.plank else 0.35, 1, 1])
    if style.plank:
        builder.join(JointKind.SCREWS, side, seat, rod_of(side).path.mean(axis=0))
    else:
        builder.clear(side, seat)

    if style.foot_rail != "none":
        end, thickness = at_height(front, builder.foot_rail_top - blueprint["foot_rail_size"] / 2)
        size = blueprint["foot_rail_size"]
        thickness = min(max(0.7 * size, builder.whole_mm(0.0, _THINNEST_RAIL_M)), thickness - 0.005)
        shape = Rod.along(across(end), FORWARD, thickness, size, builder.edge_radius)
        rail = builder.add("foot_rail", shape, "foot_rail_size", "leg_size", role=Role.FOOT_RAIL)
        builder.span(JointKind.TENON, rail, front)
    if style.stretchered:
        _stretchers(builder, front, rear, rear_corner.y - height)
    if not style.armed:
        return Uprights(rear if style.posted else None)
    return Uprights(rear, front) if style.posted else Uprights(None, front, rear)


def _under_plank(builder: ChairBuilder, seat: Part) -> tuple[_Corner, _Corner]:
    """Return the front and the rear corner under a plank seat."""
    assert isinstance(seat.shape, Panel) and isinstance(seat.shape.form, Plank)
    blueprint, guide, plank = builder.blueprint, builder.seat, seat.shape.form
    # A leg that continues upward stands a little proud of the seat, which is notched round it.
    inset = blueprint["leg_size"] / 2 + (-0.003 if builder.style.armed else 0.006 + 0.25 * blueprint["seat_corner"])
    sunk = 0.001 + abs(guide.rise) * blueprint["leg_size"]

    def corner(x: float, ahead: float, lean: float = 0.0, splay: tuple[float, float] = (0.0, 0.0)) -> _Corner:
        y = float(plank.underside(ahead)) + sunk
        if builder.style.armed:
            return _Corner(x, y, ahead, (0.0, lean), splay, sunk)
        tilted = sum(splay) * blueprint["leg_size"] / 2
        return _Corner(x, y + tilted, ahead, (splay[0], lean + splay[1]), sunk=sunk + tilted)

    splay = builder.childs_splay
    front = corner(guide.half(guide.depth) - inset, guide.depth - inset, splay=(splay, splay))
    if builder.style.posted:
        return front, corner(builder.back.post_x, builder.back.post_z(0.0) + guide.depth / 2)
    return front, corner(
        guide.half(inset) - inset, inset, -math.tan(math.radians(0.5 * blueprint["leg_rake"])), (splay, 0.0)
    )


def _under_shell(builder: ChairBuilder) -> tuple[_Corner, _Corner]:
    """Return the corners under a shell, which rests on the cross rails. With arms, the legs rise past its sides."""
    blueprint, guide, armed = builder.blueprint, builder.seat, builder.style.armed

    def corner(ahead: float, forward: float) -> _Corner:
        underside = guide.y(0.0, ahead) - blueprint["shell_thickness"]
        y = underside + _SHELL_BED_M - abs(guide.rise) * blueprint["leg_size"] / 2
        x = builder.arm.middle if armed else 0.86 * guide.half(ahead) - blueprint["leg_size"] / 2 - 0.01
        return _Corner(
            x, y, ahead, (0.0 if armed else builder.splay, forward), (builder.childs_splay if armed else 0.0, 0.0)
        )

    return corner(guide.depth - 0.8 * ROLL_LENGTH_M, builder.splay), corner(0.085, -builder.rake)


def _rail_height(builder: ChairBuilder, rear: _Corner) -> float:
    return min(builder.blueprint["apron_height"], 0.6 * rear.y)


def _leg_rod(
    builder: ChairBuilder, path: Array, normal: Array, corner: _Corner, depths: tuple[float, float], top_width: float
) -> Rod:
    """Return a leg that is square at the rails and tapered below them. `depths` are at the rails and at the top."""
    blueprint = builder.blueprint
    size, foot = blueprint["leg_size"], blueprint["leg_size"] * blueprint["leg_taper"]
    below, above = max(corner.y - _rail_height(builder, corner) - 0.012, 0.03), corner.y + 0.05
    marks = np.array([0.45 * below, max(below - 0.05, 0.7 * below), below, above])
    marks = marks[(marks < path[-1, 1]) & (np.abs(marks[:, None] - path[:, 1]).min(axis=1) > 0.006)]
    y = np.sort(np.concatenate([path[:, 1], marks]))
    points = points_at_heights(path, y)
    heights = [0, 0.45 * below, below, above, max(y[-1], above + 0.01)]
    widths = np.interp(y, heights, [foot, 0.45 * foot + 0.55 * size, size, size, top_width])
    section_depths = np.interp(y, heights, [foot, 0.45 * foot + 0.55 * depths[0], depths[0], depths[0], depths[1]])
    roundness = blueprint["leg_roundness"] if builder.style.square_legged else 1.0
    square = np.interp(y, [max(below - 0.05, 0.7 * below), below], [0, 1])
    radii = square * builder.edge_radius + (1 - square) * np.maximum(roundness * widths / 2, builder.edge_radius)
    return Rod.along(points, normal, widths, section_depths, radii)


def _leg(builder: ChairBuilder, name: str, corner: _Corner, arm: Array | None) -> Part:
    """Add a leg, which continues up to the point `arm` if there is one."""
    size = slim = builder.blueprint["leg_size"]
    top, down = np.array([corner.x, corner.y, builder.seat.z(corner.ahead)]), corner.down
    corners = [top + corner.y * down, top]
    if arm is not None:
        knee = top - down * (0.03 + builder.blueprint["seat_thickness"] if builder.style.plank else 0.03)
        corners, slim = [corners[0], knee, np.array([knee[0], arm[1], arm[2]])], max(0.74 * size, 0.02)
    if any(corner.kick):
        drop = _rail_height(builder, corner) + _KNEE_UNDER_RAILS_M
        kicked = corners[0] + (corner.y - drop) * np.array([corner.kick[0], 0, corner.kick[1]])
        corners = [kicked, top + drop * down, *corners[1:]]
    shape = _leg_rod(
        builder, bent_path(corners, 0.4 * _SWEEP_M), orthogonal(down, SIDEWAYS), corner, (size, slim), slim
    )
    return builder.add(name, shape, "leg_size", "leg_taper")


def _post(builder: ChairBuilder, corner: _Corner) -> Part:
    """Add the rear post: raked below the rails, upright where they enter, and following the back above them."""
    blueprint, z = builder.blueprint, builder.seat.z(corner.ahead)
    knee = corner.y - _rail_height(builder, corner) - _KNEE_UNDER_RAILS_M
    foot = (corner.x, 0, z - corner.y * builder.rake)
    top = builder.straight_post_at(builder.post_top)
    path = bent_path([foot, (corner.x, knee, z), builder.post_at(0.0), top], _SWEEP_M)
    depth, lean = blueprint["post_size"], builder.back.lean_at(0.0)
    if builder.style.panel_backed:  # it tapers from behind, so that its face stays against the pad
        slim = max(0.6 * depth, 0.02)
        path[-1] += (depth - slim) / 2 * np.array([0, lean, 1]) / math.hypot(1, lean)
    else:
        slim = min(max(0.62 * depth, blueprint["back_thickness"] + 0.006), depth)
    shape = _leg_rod(builder, builder.bowed(path), SIDEWAYS, corner, (depth, slim), blueprint["leg_size"])
    # A climber can call for more rake than a post that is sawn from a plank has the grain for.
    is_bent = builder.is_childs and blueprint["leg_rake"] > _STEEPEST_SAWN_RAKE
    material = laminated(WOODS[blueprint.wood]) if is_bent else None
    return builder.add("rear_post", shape, "post_size", "leg_size", material=material)


def _rail_end(leg: Part, corner: _Corner, height: float) -> tuple[Array, Array, Array]:
    """Return the leg's centre halfway up the rails, and the sideways and forward directions of its section."""
    sideways = orthogonal(corner.down, SIDEWAYS)
    forward = cross(corner.down, sideways) / np.linalg.norm(corner.down)
    return at_height(leg, corner.y - corner.sunk - height / 2)[0], sideways, forward


def _rail(builder: ChairBuilder, name: str, ends: Sequence[Array], normal: Array, height: float) -> Part:
    thickness = builder.blueprint["apron_thickness"]
    shape = Rod.along(ends, orthogonal(ends[1] - ends[0], normal), thickness, height, 0.6 * builder.edge_radius)
    return builder.add(name, shape, "apron_height", "apron_thickness")


def _stretchers(builder: ChairBuilder, front: Part, rear: Part, under_rails: float) -> None:
    """Add stretchers in an H, which leaves the sitter room to draw their feet back."""
    size = builder.blueprint["stretcher_size"]
    height = min(builder.blueprint["stretcher_height"] * (under_rails + 0.06), under_rails - size)
    height = builder.clear_of_foot_rail(height, 1.4 * size)
    (start, rear_size), (end, front_size) = at_height(rear, height), at_height(front, height)
    thickness = min(max(0.75 * size, builder.whole_mm(0.018, _THINNEST_RAIL_M)), min(rear_size, front_size) - 0.004)
    normal = orthogonal(end - start, rod_of(front).normal)
    shape = Rod.along([start, end], normal, thickness, 1.4 * size, builder.edge_radius)
    side = builder.add("side_stretcher", shape, "stretcher_size", "leg_size")
    builder.span(JointKind.TENON, side, rear, front)
    shape = Rod.along(across(start + 0.42 * (end - start)), FORWARD, thickness, 1.15 * size, builder.edge_radius)
    builder.span(JointKind.TENON, builder.add("cross_stretcher", shape, "stretcher_size", "leg_size"), side)
