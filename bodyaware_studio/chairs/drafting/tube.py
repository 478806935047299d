"""Drafts the bases of bent and welded steel tube: a sled, a cantilever and a pedestal."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights, across, rod_of
from bodyaware_studio.chairs.guides import SEAT_EDGE_BEND
from bodyaware_studio.chairs.materials import STOCK_TUBES_MM, THICKEST_WOOD_M, tube_wall
from bodyaware_studio.chairs.rods import FORWARD, SIDEWAYS, UPWARD, Rod, bent_path, cross, orthogonal, tightest_radius
from bodyaware_studio.geometry.mesh import unit

_WELD = JointKind.WELD
BEND_RADIUS = 2.5  # of a tube's centre line, in diameters: the least that can be bent without a mandrel
_SPOKE_TOE = 0.7  # how far a spoke's end runs outwards, for each metre down
_END_ROOM = 0.8  # the share of its first run that a bend may take
_COLUMN = 1.8  # the column's least diameter over the other tubes', so that four spokes fit round it
_SHORTEST_OUTRIGGER = 1.5  # in diameters; a shorter one would be all weld
_ON_SEAT = 0.07  # a cross tube is screwed to the seat where it has made no more than this share of its fall
_BEDDED_M = 0.0015  # how deep a cross tube lies in the seat


def _stock(builder: ChairBuilder, size: float, smaller_by: int = 0) -> float:
    """Return the next diameter that is sold at the chair's true scale, or one that is some sizes smaller.

    A tube that is coped onto another is one size smaller than it.
    """
    to_mm = 1000 * THICKEST_WOOD_M / builder.thickest_wood
    number = min(bisect_left(STOCK_TUBES_MM, to_mm * size - 0.5), len(STOCK_TUBES_MM) - 1)
    return STOCK_TUBES_MM[max(number - smaller_by, 0)] / to_mm


def _main(builder: ChairBuilder, smaller_by: int = 0) -> float:
    """Return the diameter of the frame's main tube, or of its branches."""
    return _stock(builder, builder.blueprint["leg_size"], smaller_by)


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
    seat, style, size = builder.seat, builder.style, _main(builder)
    x = builder.back.post_x if style.posted else spread * seat.rear_half
    front_leg = seat.depth - 0.075
    front_cross = front_leg - cross_gap * size
    rearmost = 0.05 + 0.6 * builder.back.cup if style.one_piece else 0.05
    # The seat's rear edge is laid out for a tighter bend, so the welds keep further ahead of it.
    behind_bend = seat.rear_edge + 0.025 + (0.8 * (BEND_RADIUS - SEAT_EDGE_BEND) * size if style.posted else 0.0)
    rear_leg = min(max(behind_bend, rearmost), front_cross - 3.6 * size)
    rows = np.linspace(rear_leg - 0.6 * size, front_leg + overrun * size, 9)
    level = float((_under_seat(builder, x, rows, size / 2) - seat.rise * rows).min()) - 0.003
    heel_z = seat.z(0.03) - level * builder.rake
    return _SideLine(x, level, seat.rise, seat.depth, heel_z, rear_leg, rear_leg + 1.3 * size, front_cross, front_leg)


def _seat_frame(builder: ChairBuilder, seat: Part, line: _SideLine, *start: Array) -> tuple[Part, list[Part]]:
    """Add and return the side tube, which begins with the corners in `start`, and the two cross tubes."""
    size = _main(builder)
    if builder.style.posted:
        path = _into_post(builder, line, start, BEND_RADIUS * size)
    else:
        path = bent_path([*start, line.at(line.rear_leg - 0.7 * size)], BEND_RADIUS * size)
    side = builder.add("side_frame", _tube(path, SIDEWAYS, size), "leg_size")
    builder.clear(seat, side)
    front = _cross_tube(builder, seat, side, line, "front", line.front_cross)
    return side, [front, _cross_tube(builder, seat, side, line, "rear", line.rear_cross)]


def _into_post(builder: ChairBuilder, line: _SideLine, start: Sequence[Array], radius: float) -> Array:
    """Return the side tube's path, which turns up in a true arc that runs out along the post's lumbar curve."""
    back, up = builder.back, 0.0
    for _ in range(4):  # the height at which the arc ends depends on the post's direction there
        on_post = builder.post_at(up)
        rising = unit(builder.post_at(up + 1e-4) - on_post)
        below = (on_post[1] - line.at(on_post[2] + line.depth / 2)[1]) / (rising[1] - line.rise * rising[2])
        corner = on_post - below * rising
        path = bent_path([*start, corner, corner + rising], radius)[:-1]
        up = max(path[-1, 1] - back.foot_y, 0.0)
    ups = np.linspace(up, builder.post_top, 1 + builder.steps_up(builder.post_top - up, 1))
    return np.concatenate([path, [builder.post_at(each) for each in ups[1:]]])


def _uprights(builder: ChairBuilder, seat: Part, side: Part, line: _SideLine) -> Uprights:
    """Add any arm posts, and return them with the back's post, which is the side tube itself."""
    post = side if builder.style.posted else None
    if not builder.style.armed:
        return Uprights(post)
    top_ahead = builder.arm.reach - 0.06
    front = _arm_post(builder, seat, side, line, "arm_post", min(top_ahead, line.front_cross), top_ahead)
    rear = None if post else _arm_post(builder, seat, side, line, "rear_arm_post", line.rear_cross, 0.06)
    return Uprights(post, front, rear)


def _cross_tube(builder: ChairBuilder, seat: Part, side: Part, line: _SideLine, name: str, ahead: float) -> Part:
    """Add a tube that is rolled to the seat's curve, and screw the seat to it."""
    size, shares, end = _main(builder, 1), np.linspace(1, -1, 13), line.at(ahead)
    y = _under_seat(builder, shares * line.x, ahead, size / 2) + _BEDDED_M
    # Its ends fall to the side tubes. Where that would bend it too tightly, it leaves the seat sooner.
    for power in (4, 3.5, 3, 2.5, 2):
        path = np.column_stack([shares * line.x, y + (end[1] - y[0]) * abs(shares) ** power, np.full(len(y), end[2])])
        if tightest_radius(path) >= BEND_RADIUS * size:
            break
    tube = builder.span(_WELD, builder.add(f"{name}_cross_tube", _tube(path, FORWARD, size), "leg_size"), side)
    builder.join(JointKind.SCREWS, seat, tube, path[np.argmax(abs(shares) ** power <= _ON_SEAT)])
    return tube


def draft_sled(builder: ChairBuilder, seat: Part) -> Uprights:
    """Add a base with a U-shaped runner on each side."""
    line, splay = _side_line(builder, 0.78), builder.splay
    side, _ = _seat_frame(builder, seat, line, line.at(line.front_leg + 0.7 * _main(builder)))
    size = _main(builder, 1)
    front, rear, low = line.at(line.front_leg), line.at(line.rear_leg), 0.495 * size
    x = line.x + splay * line.level
    toe = np.array([x, low, front[2] + 0.06 + (0.6 * splay + 0.3 * builder.childs_splay) * front[1]])
    heel = np.array([x, low, line.heel_z - 0.7 * BEND_RADIUS * size])
    path = bent_path([front, toe, heel, rear], BEND_RADIUS * size)
    runner = builder.add("runner", _tube(path, cross(front - toe, toe - heel), size), "leg_size")
    _foot_rail(builder, builder.span(_WELD, runner, side, side), toe, front, size)
    return _uprights(builder, seat, side, line)


def draft_cantilever(builder: ChairBuilder, seat: Part) -> Uprights:
    """Add a base without rear legs, whose side tubes bend down at the front and run back along the floor."""
    line, size = _side_line(builder, 0.9, cross_gap=2.2, overrun=0.0), _main(builder)
    knee, heel = line.at(line.depth - 0.012 - size / 2), np.array([line.x, 0.495 * size, line.heel_z])
    toe = np.array([line.x, heel[1], knee[2] + 0.02 + 0.5 * knee[1] * builder.splay])
    side, _ = _seat_frame(builder, seat, line, heel, toe, knee)
    shape = _tube(across(heel + [0, 0, 0.8 * size]), FORWARD, _main(builder, 1))
    builder.span(_WELD, builder.add("floor_tube", shape, "leg_size"), side)
    _foot_rail(builder, side, toe, knee, size)
    _outriggers(builder, side, toe, heel, builder.childs_splay * line.level)
    return _uprights(builder, seat, side, line)


def _outriggers(builder: ChairBuilder, side: Part, toe: Array, heel: Array, reach: float) -> None:
    """Add tubes that reach out along the floor from a cantilever's sides, which are bent flat and so cannot splay."""
    size = _main(builder)
    if reach < _SHORTEST_OUTRIGGER * size:
        return
    front, rear = toe - (BEND_RADIUS + 1) * 1.5 * size * FORWARD, heel + 2.2 * size * FORWARD
    for name, start, forward in (("front", front, reach), ("rear", rear, 0.0)):
        shape = _tube([start, start + [reach, 0, forward]], UPWARD, _main(builder, 1))
        builder.span(_WELD, builder.add(f"{name}_outrigger", shape, "leg_size"), side)


def _foot_rail(builder: ChairBuilder, upright: Part, low: Array, high: Array, thickest: float) -> None:
    if builder.style.foot_rail != "none":
        size, rod = (
            min(_stock(builder, builder.blueprint["foot_rail_size"]), _stock(builder, thickest, 1)),
            rod_of(upright),
        )
        end = rod.at(rod.nearest(low + (high - low) * (builder.foot_rail_top - size / 2 - low[1]) / (high - low)[1]))
        shape = _tube(across(end), FORWARD, size)
        builder.span(_WELD, builder.add("foot_rail", shape, "foot_rail_size", "leg_size", role=Role.FOOT_RAIL), upright)


def draft_pedestal(builder: ChairBuilder, seat: Part) -> Uprights:
    """Add a base with one central column on four spokes."""
    line, guide, size = _side_line(builder, 0.62), builder.seat, _main(builder)
    side, crosses = _seat_frame(builder, seat, line, line.at(line.front_cross + 0.7 * size))
    front, rear = (rod_of(tube).at(rod_of(tube).length / 2) * [0, 1, 1] for tube in crosses)
    head = (front + rear) / 2 - [0, 0.02 + 0.3 * size + 0.3 * guide.dish, 0]
    hub = np.array([0, min(0.055 + 1.5 * size, head[1] - 1.5 * size), head[2]])
    shape = _tube([hub - 0.8 * size * UPWARD, head + 0.7 * size * UPWARD], SIDEWAYS, _stock(builder, _COLUMN * size))
    column = builder.add("column", shape, "leg_size")
    for name, end, tube in zip(("front", "rear"), (front, rear), crosses, strict=True):
        bracket = builder.add(f"{name}_bracket", _tube([head, end], SIDEWAYS, _main(builder, 2)), "leg_size")
        builder.span(_WELD, bracket, column, tube)
    spread = 0.4 * (builder.splay + builder.childs_splay) * line.level
    x, toe_z = guide.half(guide.depth / 2) - 0.04 + spread, guide.z(guide.depth) - 0.03 + spread
    for name, z in (("front", toe_z), ("rear", line.heel_z)):
        foot = np.array([x, 0, z])
        knee = foot + (0.02 + 1.1 * size) * (UPWARD + _SPOKE_TOE * orthogonal(UPWARD, hub - foot))
        path = bent_path([hub, knee, foot], BEND_RADIUS * size)
        spoke = builder.add(f"{name}_spoke", _tube(path, cross(foot - hub, UPWARD), size), "leg_size")
        builder.span(_WELD, spoke, column)
    if builder.style.foot_rail != "none":
        rail_size = _stock(builder, builder.blueprint["foot_rail_size"])
        y = builder.foot_rail_top - rail_size / 2
        # A child's rail stays under the seat's edge, so that the toes reach past a climber on it.
        middle = np.array([0, y, toe_z - 0.03 - (spread if builder.childs_splay else 0.0)])
        start = np.array([0, np.clip(y, hub[1] + 1.2 * size, head[1] - 1.2 * size), hub[2]])
        shape = _tube(across(middle + 0.16 * SIDEWAYS), FORWARD, rail_size)
        rail = builder.add("foot_rail", shape, "foot_rail_size", role=Role.FOOT_RAIL)
        stay = _tube([start, middle], SIDEWAYS, _stock(builder, rail_size, 1))
        builder.span(_WELD, builder.add("foot_rail_stay", stay, "foot_rail_size"), column, rail)
    return _uprights(builder, seat, side, line)


def _arm_post(
    builder: ChairBuilder, seat: Part, side: Part, line: _SideLine, name: str, ahead: float, top_ahead: float
) -> Part:
    """Add a post that runs out from under the seat, and then up past its edge to the arm."""
    size = min(_stock(builder, builder.blueprint["arm_post_size"]), _main(builder, 1))
    start, top = line.at(ahead), builder.arm_underside(top_ahead)
    # Where the arm is too close for a square bend, the post leaves the side tube at a slope, and so turns less.
    for slope in np.radians(np.arange(-4, 70, 2)):
        elbow = np.array([top[0], start[1] + math.tan(slope) * (top[0] - start[0]), start[2]])
        turn = math.acos(unit(elbow - start) @ unit(top - elbow))
        if BEND_RADIUS * size * math.tan(turn / 2) <= _END_ROOM * np.linalg.norm(elbow - start):
            break
    shape = _tube(bent_path([start, elbow, top], BEND_RADIUS * size), cross(elbow - start, top - elbow), size)
    post = builder.span(_WELD, builder.add(name, shape, "arm_post_size", "leg_size"), side)
    builder.clear(seat, post)
    return post
