"""Drafts the bases of bent and welded steel tube: a sled, a cantilever and a pedestal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights, across, rod_of
from bodyaware_studio.chairs.guides import BEND_RADIUS
from bodyaware_studio.chairs.materials import tube_wall
from bodyaware_studio.chairs.rods import FORWARD, SIDEWAYS, UPWARD, Rod, bent_path, cross

_WELD = JointKind.WELD
_BRANCH = 0.9  # the diameter of a tube that is coped onto another, as a share of the other's
_COLUMN = 1.9  # the column's diameter over the other tubes', so that four spokes fit round it
_SHORTEST_OUTRIGGER = 1.5  # in diameters; a shorter one would be all weld
_BEDDED_M = 0.0015  # how deep a cross tube lies in the seat


def _tube(path: Array | Sequence[Array], normal: Array, diameter: float) -> Rod:
    return Rod.along(path, normal, diameter, diameter, wall=tube_wall(diameter))


@dataclass(frozen=True)
class _SideLine:
    """The centre line of the tube under each side of the seat."""

    x: float
    level: float  # its height at the back's line
    rise: float
    depth: float  # of the seat
    heel_z: float  # where the base ends on the floor
    rear_leg: float  # this and the rest are welds, by their distance ahead of the back's line
    rear_cross: float
    front_cross: float
    front_leg: float

    def at(self, ahead: float) -> Array:
        return np.array([self.x, self.level + self.rise * ahead, ahead - self.depth / 2])


def _under_seat(builder: ChairBuilder, x: Array | float, ahead: Array | float, radius: float) -> Array:
    """Return the height of the centre of a tube that touches the seat's underside."""
    y = builder.seat.y(x, ahead)
    slopes = np.hypot(builder.seat.y(x + 1e-3, ahead) - y, builder.seat.y(x, ahead + 1e-3) - y) / 1e-3
    return y - (builder.blueprint["shell_thickness"] + radius) * np.hypot(1, slopes)


def _side_line(builder: ChairBuilder, spread: float, cross_gap: float = 1.3, overrun: float = 0.7) -> _SideLine:
    """Place the side tube, at `spread` times the seat's half width unless it must meet the back's posts.

    The front cross tube is `cross_gap` diameters behind the front leg, and the side tube runs `overrun` past that leg.
    """
    seat, style, size = builder.seat, builder.style, builder.blueprint["leg_size"]
    x = builder.back.post_x if style.posted else spread * seat.rear_half
    front_leg = seat.depth - 0.075
    front_cross = front_leg - cross_gap * size
    rearmost = 0.05 + 0.6 * builder.back.cup if style.one_piece else 0.05
    rear_leg = min(max(seat.rear_edge + 0.025, rearmost), front_cross - 3.6 * size)
    rows = np.linspace(rear_leg - 0.6 * size, front_leg + overrun * size, 9)
    level = float((_under_seat(builder, x, rows, size / 2) - seat.rise * rows).min()) - 0.003
    heel_z = seat.z(0.03) - level * builder.rake
    return _SideLine(x, level, seat.rise, seat.depth, heel_z, rear_leg, rear_leg + 1.3 * size, front_cross, front_leg)


def _seat_frame(builder: ChairBuilder, seat: Part, line: _SideLine, *start: Array) -> tuple[Part, list[Part]]:
    """Add and return the side tube, which begins with the corners in `start`, and the two cross tubes."""
    size = builder.blueprint["leg_size"]
    if builder.style.posted:  # the side tube turns up where it meets the posts' line
        corner = builder.post_at(0.0)
        for _ in range(3):
            corner = builder.straight_post_at(line.at(corner[2] + line.depth / 2)[1] - builder.back.foot_y)
        path = bent_path([*start, corner, builder.straight_post_at(builder.post_top)], BEND_RADIUS * size)
        path = np.concatenate([path[:-1], builder.bowed(path[-2:])[1:]])  # the bend itself stays a true arc
    else:
        path = bent_path([*start, line.at(line.rear_leg - 0.7 * size)], BEND_RADIUS * size)
    side = builder.add("side_frame", _tube(path, SIDEWAYS, size), "leg_size")
    builder.clear(seat, side)
    front = _cross_tube(builder, seat, side, line, "front", line.front_cross)
    return side, [front, _cross_tube(builder, seat, side, line, "rear", line.rear_cross)]


def _uprights(builder: ChairBuilder, side: Part, line: _SideLine) -> Uprights:
    """Add any arm posts, and return them with the back's post, which is the side tube itself."""
    post = side if builder.style.posted else None
    if not builder.style.armed:
        return Uprights(post)
    top_ahead = builder.arm.reach - 0.06
    front = _arm_post(builder, side, line, "arm_post", min(top_ahead, line.front_cross), top_ahead)
    rear = None if post else _arm_post(builder, side, line, "rear_arm_post", line.rear_cross, 0.06)
    return Uprights(post, front, rear)


def _cross_tube(builder: ChairBuilder, seat: Part, side: Part, line: _SideLine, name: str, ahead: float) -> Part:
    """Add a tube that is rolled to the seat's curve, and screw the seat to it."""
    size, shares, end = _BRANCH * builder.blueprint["leg_size"], np.linspace(1, -1, 13), line.at(ahead)
    y = _under_seat(builder, shares * line.x, ahead, size / 2) + _BEDDED_M
    path = np.column_stack([shares * line.x, y + (end[1] - y[0]) * shares**4, np.full(len(y), end[2])])
    tube = builder.span(_WELD, builder.add(f"{name}_cross_tube", _tube(path, FORWARD, size), "leg_size"), side)
    builder.join(JointKind.SCREWS, seat, tube, path[3])
    return tube


def draft_sled(builder: ChairBuilder, seat: Part) -> Uprights:
    """Add a base with a U-shaped runner on each side."""
    line, splay = _side_line(builder, 0.78), builder.splay
    side, _ = _seat_frame(builder, seat, line, line.at(line.front_leg + 0.7 * builder.blueprint["leg_size"]))
    size = _BRANCH * builder.blueprint["leg_size"]
    front, rear, low = line.at(line.front_leg), line.at(line.rear_leg), 0.495 * size
    x = line.x + splay * line.level
    toe = np.array([x, low, front[2] + 0.06 + (0.6 * splay + 0.3 * builder.childs_splay) * front[1]])
    heel = np.array([x, low, line.heel_z - 0.7 * BEND_RADIUS * size])
    path = bent_path([front, toe, heel, rear], BEND_RADIUS * size)
    runner = builder.add("runner", _tube(path, cross(front - toe, toe - heel), size), "leg_size")
    _foot_rail(builder, builder.span(_WELD, runner, side, side), toe, front, size)
    return _uprights(builder, side, line)


def draft_cantilever(builder: ChairBuilder, seat: Part) -> Uprights:
    """Add a base without rear legs, whose side tubes bend down at the front and run back along the floor."""
    line, size = _side_line(builder, 0.9, cross_gap=1.8, overrun=0.0), builder.blueprint["leg_size"]
    knee, heel = line.at(line.depth - 0.012 - size / 2), np.array([line.x, 0.495 * size, line.heel_z])
    toe = np.array([line.x, heel[1], knee[2] + 0.02 + 0.5 * knee[1] * builder.splay])
    side, _ = _seat_frame(builder, seat, line, heel, toe, knee)
    shape = _tube(across(heel + [0, 0, 0.8 * size]), FORWARD, _BRANCH * size)
    builder.span(_WELD, builder.add("floor_tube", shape, "leg_size"), side)
    _foot_rail(builder, side, toe, knee, size)
    _outriggers(builder, side, toe, heel, builder.childs_splay * line.level)
    return _uprights(builder, side, line)


def _outriggers(builder: ChairBuilder, side: Part, toe: Array, heel: Array, reach: float) -> None:
    """Add tubes that reach out along the floor from a cantilever's sides, which are bent flat and so cannot splay."""
    size = builder.blueprint["leg_size"]
    if reach < _SHORTEST_OUTRIGGER * size:
        return
    front, rear = toe - (BEND_RADIUS + 1) * 1.5 * size * FORWARD, heel + 2.2 * size * FORWARD
    for name, start, forward in (("front", front, reach), ("rear", rear, 0.0)):
        shape = _tube([start, start + [reach, 0, forward]], UPWARD, _BRANCH * size)
        builder.span(_WELD, builder.add(f"{name}_outrigger", shape, "leg_size"), side)


def _foot_rail(builder: ChairBuilder, upright: Part, low: Array, high: Array, thickest: float) -> None:
    if builder.style.foot_rail != "none":
        size, rod = min(builder.blueprint["foot_rail_size"], _BRANCH * thickest), rod_of(upright)
        end = rod.at(rod.nearest(low + (high - low) * (builder.foot_rail_top - size / 2 - low[1]) / (high - low)[1]))
        shape = _tube(across(end), FORWARD, size)
        builder.span(_WELD, builder.add("foot_rail", shape, "foot_rail_size", "leg_size", role=Role.FOOT_RAIL), upright)


def draft_pedestal(builder: ChairBuilder, seat: Part) -> Uprights:
    """Add a base with one central column on four spokes."""
    line, guide, size = _side_line(builder, 0.62), builder.seat, builder.blueprint["leg_size"]
    side, crosses = _seat_frame(builder, seat, line, line.at(line.front_cross + 0.7 * size))
    front, rear = (rod_of(tube).at(rod_of(tube).length / 2) * [0, 1, 1] for tube in crosses)
    head = (front + rear) / 2 - [0, 0.02 + 0.3 * size + 0.3 * guide.dish, 0]
    hub = np.array([0, min(0.055 + 1.5 * size, head[1] - 1.5 * size), head[2]])
    shape = _tube([hub - 0.8 * size * UPWARD, head + 0.7 * size * UPWARD], SIDEWAYS, builder.whole_mm(_COLUMN * size))
    column = builder.add("column", shape, "leg_size")
    for name, end, tube in zip(("front", "rear"), (front, rear), crosses, strict=True):
        bracket = builder.add(f"{name}_bracket", _tube([head, end], SIDEWAYS, _BRANCH**2 * size), "leg_size")
        builder.span(_WELD, bracket, column, tube)
    spread = 0.4 * (builder.splay + builder.childs_splay) * line.level
    x, toe_z = guide.half(guide.depth / 2) - 0.04 + spread, guide.z(guide.depth) - 0.03 + spread
    for name, z in (("front", toe_z), ("rear", line.heel_z)):
        foot = np.array([x, 0, z])
        path = bent_path([hub, foot + [0, 0.02 + 1.1 * size, 0], foot], 1.2 * size)
        spoke = builder.add(f"{name}_spoke", _tube(path, cross(foot - hub, UPWARD), size), "leg_size")
        builder.span(_WELD, spoke, column)
    if builder.style.foot_rail != "none":
        rail_size = builder.blueprint["foot_rail_size"]
        y = builder.foot_rail_top - rail_size / 2
        # A child's rail stays under the seat's edge, so that the toes reach past a climber on it.
        middle = np.array([0, y, toe_z - 0.03 - (spread if builder.childs_splay else 0.0)])
        start = np.array([0, np.clip(y, hub[1] + 1.2 * size, head[1] - 1.2 * size), hub[2]])
        shape = _tube(across(middle + 0.16 * SIDEWAYS), FORWARD, rail_size)
        rail = builder.add("foot_rail", shape, "foot_rail_size", role=Role.FOOT_RAIL)
        stay = _tube([start, middle], SIDEWAYS, _BRANCH * rail_size)
        builder.span(_WELD, builder.add("foot_rail_stay", stay, "foot_rail_size"), column, rail)
    return _uprights(builder, side, line)


def _arm_post(builder: ChairBuilder, side: Part, line: _SideLine, name: str, ahead: float, top_ahead: float) -> Part:
    """Add a post that runs out from under the seat, and then up past its edge to the arm."""
    size = min(builder.blueprint["arm_post_size"], _BRANCH * builder.blueprint["leg_size"])
    start, top = line.at(ahead), builder.arm_underside(top_ahead)
    elbow = np.array([top[0], start[1] - 0.004, start[2]])
    shape = _tube(bent_path([start, elbow, top], 1.5 * size), cross(elbow - start, top - elbow), size)
    return builder.span(_WELD, builder.add(name, shape, "arm_post_size", "leg_size"), side)
