"""Bases of bent and welded steel tube: a sled, a cantilever and a pedestal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import FORWARD, SIDEWAYS, UPWARD, ChairBuilder, Uprights, across, rod_of
from bodyaware_studio.chairs.guides import BEND_RADIUS
from bodyaware_studio.chairs.rods import Rod, bent, cross

_WELD = JointKind.WELD
_BRANCH = 0.9  # a tube that is coped onto another is this much of its diameter
_COLUMN = 1.9  # in the other tubes' diameters, so that four spokes fit round it
_BEDDED_M = 0.0015  # how deep a cross tube lies in the seat


def _tube(path: Array | Sequence[Array], normal: Array, diameter: float) -> Rod:
    wall = min(max(round(0.1 * diameter * 2000) / 2000, 0.0015), 0.004)
    return Rod.along(path, normal, diameter, diameter, wall=wall)


@dataclass(frozen=True)
class _SideLine:
    """The middle line of the tube under each side of the seat, and where things are welded to it."""

    x: float
    level: float
    rise: float
    depth: float
    rear_leg: float
    rear_cross: float
    front_cross: float
    front_leg: float

    def at(self, ahead: float) -> Array:
        return np.array([self.x, self.level + self.rise * ahead, ahead - self.depth / 2])


def _under_seat(bench: ChairBuilder, x: Array | float, ahead: Array | float, radius: float) -> Array:
    """The height of the middle of a tube that touches the seat's underside."""
    y = bench.seat.y(x, ahead)
    slopes = np.hypot(bench.seat.y(x + 1e-3, ahead) - y, bench.seat.y(x, ahead + 1e-3) - y) / 1e-3
    return y - (bench.plan["shell_thickness"] + radius) * np.hypot(1, slopes)


def _side_line(bench: ChairBuilder) -> _SideLine:
    seat, style, size = bench.seat, bench.style, bench.plan["leg_size"]
    inset = {"sled": 0.78, "cantilever": 0.9, "pedestal": 0.62}[style.base]
    x = bench.back.post_x if style.posted else inset * seat.rear_half
    front_leg = seat.depth - 0.075
    front_cross = front_leg - (1.8 if style.base == "cantilever" else 1.3) * size
    rear_leg = min(max(seat.rear_edge + 0.025, 0.05 + 0.6 * bench.back.cup * style.one_piece), front_cross - 3.6 * size)
    rear_cross = rear_leg + 1.3 * size
    rows = np.linspace(rear_leg - 0.6 * size, front_leg + (0 if style.base == "cantilever" else 0.7 * size), 9)
    level = float((_under_seat(bench, x, rows, size / 2) - seat.rise * rows).min()) - 0.003
    return _SideLine(x, level, seat.rise, seat.depth, rear_leg, rear_cross, front_cross, front_leg)


def draft_tube(bench: ChairBuilder, seat: Part) -> Uprights:
    plan, style, line, size = bench.plan, bench.style, _side_line(bench), bench.plan["leg_size"]
    splay, rake = (math.tan(math.radians(plan[name])) for name in ("leg_splay", "leg_rake"))
    if style.posted:  # the side tube turns up where it meets the posts' line
        corner = bench.post_at(0.0)
        for _ in range(3):
            corner = bench.post_at(line.at(corner[2] + line.depth / 2)[1] - bench.back.foot_y)
        corners = [corner, bench.post_at(bench.post_top)]
    else:
        corners = [line.at(line.rear_leg - 0.7 * size)]
    heel_z = bench.seat.z(0.03) - line.level * rake
    if style.base == "cantilever":
        knee, low = line.at(line.depth - 0.012 - size / 2), 0.495 * size
        toe = np.array([line.x, low, knee[2] + 0.02 + 0.5 * knee[1] * splay])
        corners = [np.array([line.x, low, heel_z]), toe, knee, *corners]
    else:
        front = line.front_leg if style.base == "sled" else line.front_cross
        corners = [line.at(front + 0.7 * size), *corners]
    side = bench.add("side_frame", _tube(bent(corners, BEND_RADIUS * size), SIDEWAYS, size), "leg_size")
    bench.clear(seat, side)
    crosses = [
        _cross_tube(bench, seat, side, line, *each) for each in (("front", line.front_cross), ("rear", line.rear_cross))
    ]

    if style.base == "cantilever":
        heel = _tube(across(corners[0] + [0, 0, 0.8 * size]), FORWARD, _BRANCH * size)
        bench.span(_WELD, bench.add("floor_tube", heel, "leg_size"), side)
        _foot_rail(bench, side, corners[1], corners[2], size)
    elif style.base == "sled":
        _sled(bench, side, line, splay, heel_z)
    else:
        _pedestal(bench, crosses, line, splay, heel_z)
    if not style.armed:
        return Uprights(side if style.posted else None)
    top_ahead = bench.arm.reach - 0.06
    front_post = _arm_post(bench, side, line, "arm_post", min(top_ahead, line.front_cross), top_ahead)
    if style.posted:
        return Uprights(side, front_post)
    return Uprights(None, front_post, _arm_post(bench, side, line, "rear_arm_post", line.rear_cross, 0.06))


def _cross_tube(bench: ChairBuilder, seat: Part, side: Part, line: _SideLine, name: str, ahead: float) -> Part:
    """Rolled to the seat's curve."""
    size, shares, end = _BRANCH * bench.plan["leg_size"], np.linspace(1, -1, 13), line.at(ahead)
    y = _under_seat(bench, shares * line.x, ahead, size / 2) + _BEDDED_M
    path = np.column_stack([shares * line.x, y + (end[1] - y[0]) * shares**4, np.full(len(y), end[2])])
    tube = bench.span(_WELD, bench.add(f"{name}_cross_tube", _tube(path, FORWARD, size), "leg_size"), side)
    bench.join(JointKind.SCREWS, seat, tube, path[3])
    return tube


def _sled(bench: ChairBuilder, side: Part, line: _SideLine, splay: float, heel_z: float) -> None:
    size = _BRANCH * bench.plan["leg_size"]
    front, rear, low = line.at(line.front_leg), line.at(line.rear_leg), 0.495 * size
    x = line.x + splay * line.level
    toe = np.array([x, low, front[2] + 0.06 + 0.6 * splay * front[1]])
    heel = np.array([x, low, heel_z - 0.7 * BEND_RADIUS * size])
    path = bent([front, toe, heel, rear], BEND_RADIUS * size)
    runner = bench.add("runner", _tube(path, cross(front - toe, toe - heel), size), "leg_size")
    _foot_rail(bench, bench.span(_WELD, runner, side, side), toe, front, size)


def _foot_rail(bench: ChairBuilder, upright: Part, low: Array, high: Array, thickest: float) -> None:
    if bench.style.foot_rail != "none":
        size, rod = min(bench.plan["foot_rail_size"], _BRANCH * thickest), rod_of(upright)
        end = rod.at(rod.nearest(low + (high - low) * (bench.foot_rail_top - size / 2 - low[1]) / (high - low)[1]))
        rail = bench.add(
            "foot_rail", _tube(across(end), FORWARD, size), "foot_rail_size", "leg_size", role=Role.FOOT_RAIL
        )
        bench.span(_WELD, rail, upright)


def _pedestal(bench: ChairBuilder, crosses: list[Part], line: _SideLine, splay: float, heel_z: float) -> None:
    seat, size = bench.seat, bench.plan["leg_size"]
    front, rear = (rod_of(tube).at(rod_of(tube).length / 2) * [0, 1, 1] for tube in crosses)
    head = (front + rear) / 2 - [0, 0.02 + 0.3 * size + 0.3 * seat.dish, 0]
    hub = np.array([0, min(0.055 + 1.5 * size, head[1] - 1.5 * size), head[2]])
    shape = _tube([hub - 0.8 * size * UPWARD, head + 0.7 * size * UPWARD], SIDEWAYS, round(_COLUMN * size, 3))
    column = bench.add("column", shape, "leg_size")
    for name, end, tube in zip(("front", "rear"), (front, rear), crosses, strict=True):
        bracket = bench.add(f"{name}_bracket", _tube([head, end], SIDEWAYS, _BRANCH**2 * size), "leg_size")
        bench.span(_WELD, bracket, column, tube)
    x, toe_z = seat.half(seat.depth / 2) - 0.04 + 0.4 * splay * line.level, seat.z(seat.depth) - 0.03
    toe_z += 0.4 * splay * line.level
    for name, z in (("front", toe_z), ("rear", heel_z)):
        foot = np.array([x, 0, z])
        path = bent([hub, foot + [0, 0.02 + 1.1 * size, 0], foot], 1.2 * size)
        bench.span(_WELD, bench.add(f"{name}_spoke", _tube(path, cross(foot - hub, UPWARD), size), "leg_size"), column)
    if bench.style.foot_rail != "none":
        rail_size = bench.plan["foot_rail_size"]
        y = bench.foot_rail_top - rail_size / 2
        middle = np.array([0, y, toe_z - 0.03])
        start = np.array([0, np.clip(y, hub[1] + 1.2 * size, head[1] - 1.2 * size), hub[2]])
        shape = _tube(across(middle + 0.16 * SIDEWAYS), FORWARD, rail_size)
        rail = bench.add("foot_rail", shape, "foot_rail_size", role=Role.FOOT_RAIL)
        stay = _tube([start, middle], SIDEWAYS, _BRANCH * rail_size)
        bench.span(_WELD, bench.add("foot_rail_stay", stay, "foot_rail_size"), column, rail)


def _arm_post(bench: ChairBuilder, side: Part, line: _SideLine, name: str, ahead: float, top_ahead: float) -> Part:
    """Out from under the seat, and up past its edge."""
    size = min(bench.plan["arm_post_size"], _BRANCH * bench.plan["leg_size"])
    start, top = line.at(ahead), bench.arm_underside(top_ahead)
    elbow = np.array([top[0], start[1] - 0.004, start[2]])
    shape = _tube(bent([start, elbow, top], 1.5 * size), cross(elbow - start, top - elbow), size)
    return bench.span(_WELD, bench.add(name, shape, "arm_post_size", "leg_size"), side)
