"""A frame chair's base: rails tenoned into legs, of which the rear pair run on as the back's posts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import (
    FORWARD,
    SIDEWAYS,
    ChairBuilder,
    Uprights,
    across,
    at_height,
    rod_of,
)
from bodyaware_studio.chairs.drafting.stick import clear_of_foot_rail
from bodyaware_studio.chairs.guides import ROLL_LENGTH_M
from bodyaware_studio.chairs.panels import Panel, Plank
from bodyaware_studio.chairs.rods import Rod, bent, cross, square_to

_SWEEP_M = 0.35  # the radius of a sawn leg's bends
_REVEAL_M = 0.004  # by which a rail stands back from its legs' faces
_SHELL_BED_M = 0.005  # how deep a shell is let into the rails that carry it


@dataclass(frozen=True)
class _Corner:
    """Where a leg meets the rails: the middle of its section, level with their top edges."""

    x: float
    y: float
    ahead: float
    lean: tuple[float, float] = (0.0, 0.0)  # of the leg, outwards and forwards, for each metre down


def draft_frame(bench: ChairBuilder, seat: Part) -> Uprights:
    plan, style = bench.plan, bench.style
    front_corner, rear_corner = _under_plank(bench, seat) if style.plank else _under_shell(bench)
    arm_top = bench.arm_underside(bench.arm.reach - 0.035 - plan["leg_size"] / 2) if style.armed else None
    front = _leg(bench, "front_leg", front_corner, arm_top)
    if style.posted:
        rear = _post(bench, rear_corner)
    else:
        rear = _leg(bench, "rear_leg", rear_corner, bench.arm_underside(0.035) if style.armed else None)
    for leg, runs_on in ((front, style.armed), (rear, style.armed or style.posted)):
        bench.clear(*((seat, leg) if runs_on else (leg, seat)))

    height = _rail_height(bench, rear_corner)
    (rear_end, _, rear_out), (front_end, sideways, front_out) = (
        _rail_seat(bench, leg, corner, height) for leg, corner in ((rear, rear_corner), (front, front_corner))
    )
    inside = max((plan["leg_size"] - plan["apron_thickness"]) / 2 - _REVEAL_M, 0)
    side = _rail(bench, "side_rail", [rear_end + inside * sideways, front_end + inside * sideways], sideways, height)
    bench.span(JointKind.TENON, side, rear, front)  # first, as the back's load comes through these two
    rear_inside = max((plan["post_size"] - plan["apron_thickness"]) / 2 - _REVEAL_M, 0) if style.posted else inside
    for name, leg, end, outward in (
        ("front_rail", front, front_end + inside * front_out, front_out),
        ("rear_rail", rear, rear_end - 0.8 * rear_inside * rear_out, rear_out),
    ):
        rail = bench.span(JointKind.TENON, _rail(bench, name, across(end), outward * [0, 1, 1], height), leg)
        bench.join(JointKind.SCREWS, rail, seat, end * [0.0 if style.plank else 0.35, 1, 1])
    if style.plank:
        bench.join(JointKind.SCREWS, side, seat, rod_of(side).path.mean(axis=0))
    else:
        bench.clear(side, seat)

    if style.foot_rail != "none":
        end, thickness = at_height(front, bench.foot_rail_top - plan["foot_rail_size"] / 2)
        size = plan["foot_rail_size"]
        shape = Rod.along(across(end), FORWARD, min(0.7 * size, thickness - 0.005), size, bench.ease)
        bench.span(
            JointKind.TENON, bench.add("foot_rail", shape, "foot_rail_size", "leg_size", role=Role.FOOT_RAIL), front
        )
    if style.stretchered:
        _stretchers(bench, front, rear, rear_corner.y - height)
    if not style.armed:
        return Uprights(rear if style.posted else None)
    return Uprights(rear, front) if style.posted else Uprights(None, front, rear)


def _under_plank(bench: ChairBuilder, seat: Part) -> tuple[_Corner, _Corner]:
    assert isinstance(seat.shape, Panel) and isinstance(seat.shape.form, Plank)
    plan, guide, plank = bench.plan, bench.seat, seat.shape.form
    # A leg that runs on stands a little proud of the seat, which is notched round it.
    inset = plan["leg_size"] / 2 + (-0.003 if bench.style.armed else 0.006 + 0.25 * plan["seat_corner"])
    sunk = 0.001 + abs(guide.rise) * plan["leg_size"]

    def corner(x: float, ahead: float, lean: float = 0.0) -> _Corner:
        return _Corner(x, float(plank.underside(ahead)) + sunk, ahead, (0.0, lean))

    front = corner(guide.half(guide.depth) - inset, guide.depth - inset)
    if bench.style.posted:
        return front, corner(bench.back.post_x, bench.back.post_z(0.0) + guide.depth / 2)
    return front, corner(guide.half(inset) - inset, inset, -math.tan(math.radians(0.5 * plan["leg_rake"])))


def _under_shell(bench: ChairBuilder) -> tuple[_Corner, _Corner]:
    """The shell floats on the cross rails' middles. With arms, the legs rise past its sides."""
    plan, guide, armed = bench.plan, bench.seat, bench.style.armed
    splay, rake = (math.tan(math.radians(plan[name])) for name in ("leg_splay", "leg_rake"))

    def corner(ahead: float, forward: float) -> _Corner:
        y = guide.y(0.0, ahead) - plan["shell_thickness"] + _SHELL_BED_M - abs(guide.rise) * plan["leg_size"] / 2
        x = bench.arm.middle if armed else 0.86 * guide.half(ahead) - plan["leg_size"] / 2 - 0.01
        return _Corner(x, y, ahead, (0.0 if armed else splay, forward))

    return corner(guide.depth - 0.8 * ROLL_LENGTH_M, splay), corner(0.085, -rake)


def _rail_height(bench: ChairBuilder, rear: _Corner) -> float:
    return min(bench.plan["apron_height"], 0.6 * rear.y)


def _shaped(
    bench: ChairBuilder, path: Array, normal: Array, corner: _Corner, depths: tuple[float, float], top: float
) -> Rod:
    """Square where the rails enter, and tapered and rounded below them. `depths` are at the rails and at the top."""
    plan = bench.plan
    size, foot = plan["leg_size"], plan["leg_size"] * plan["leg_taper"]
    below, above = max(corner.y - _rail_height(bench, corner) - 0.012, 0.03), corner.y + 0.05
    marks = np.array([0.45 * below, max(below - 0.05, 0.7 * below), below, above])
    marks = marks[(marks < path[-1, 1]) & (np.abs(marks[:, None] - path[:, 1]).min(axis=1) > 0.006)]
    y = np.sort(np.concatenate([path[:, 1], marks]))
    points = np.column_stack([np.interp(y, path[:, 1], column) for column in path.T])
    heights = [0, 0.45 * below, below, above, max(y[-1], above + 0.01)]
    widths = np.interp(y, heights, [foot, 0.45 * foot + 0.55 * size, size, size, top])
    deeps = np.interp(y, heights, [foot, 0.45 * foot + 0.55 * depths[0], depths[0], depths[0], depths[1]])
    roundness = plan["leg_roundness"] if bench.style.base in ("apron", "braced") else 1.0
    square = np.interp(y, [max(below - 0.05, 0.7 * below), below], [0, 1])
    radii = square * bench.ease + (1 - square) * np.maximum(roundness * widths / 2, bench.ease)
    return Rod.along(points, normal, widths, deeps, radii)


def _leg(bench: ChairBuilder, name: str, corner: _Corner, arm: Array | None) -> Part:
    size = bench.plan["leg_size"]
    top = np.array([corner.x, corner.y, bench.seat.z(corner.ahead)])
    down = np.array([corner.lean[0], -1, corner.lean[1]])
    corners = [top + corner.y * down, top]
    if arm is not None:
        knee = top - down * (0.03 + bench.plan["seat_thickness"] * bench.style.plank)
        corners = [corners[0], knee, np.array([knee[0], arm[1], arm[2]])]
    slim = size if arm is None else max(0.74 * size, 0.02)
    shape = _shaped(bench, bent(corners, 0.4 * _SWEEP_M), square_to(down, SIDEWAYS), corner, (size, slim), slim)
    return bench.add(name, shape, "leg_size", "leg_taper")


def _post(bench: ChairBuilder, corner: _Corner) -> Part:
    """Sawn from one plank: raked below the rails, upright where they enter, and leaning with the back above."""
    plan, z = bench.plan, bench.seat.z(corner.ahead)
    knee = corner.y - _rail_height(bench, corner) - 0.025
    foot_z = z - corner.y * math.tan(math.radians(plan["leg_rake"]))
    path = bent(
        [(corner.x, 0, foot_z), (corner.x, knee, z), bench.post_at(0.0), bench.post_at(bench.post_top)], _SWEEP_M
    )
    depth = plan["post_size"]
    if bench.style.padded:  # it tapers from behind, so that its face stays against the pad
        slim = max(0.6 * depth, 0.02)
        path[-1] += (depth - slim) / 2 * np.array([0, bench.back.lean, 1]) / math.hypot(1, bench.back.lean)
    else:
        slim = min(max(0.62 * depth, plan["back_thickness"] + 0.006), depth)
    return bench.add(
        "rear_post", _shaped(bench, path, SIDEWAYS, corner, (depth, slim), plan["leg_size"]), "post_size", "leg_size"
    )


def _rail_seat(bench: ChairBuilder, leg: Part, corner: _Corner, height: float) -> tuple[Array, Array, Array]:
    """The leg's middle, level with the rails' middles, and its section's sideways and forward directions."""
    down = np.array([corner.lean[0], -1, corner.lean[1]])
    sideways = square_to(down, SIDEWAYS)
    forward = cross(down, sideways) / np.linalg.norm(down)
    return at_height(leg, corner.y - height / 2)[0], sideways, forward


def _rail(bench: ChairBuilder, name: str, ends: Sequence[Array], normal: Array, height: float) -> Part:
    shape = Rod.along(
        ends, square_to(ends[1] - ends[0], normal), bench.plan["apron_thickness"], height, 0.6 * bench.ease
    )
    return bench.add(name, shape, "apron_height", "apron_thickness")


def _stretchers(bench: ChairBuilder, front: Part, rear: Part, under_rails: float) -> None:
    """An H, which leaves room to draw the feet back."""
    size = bench.plan["stretcher_size"]
    height = min(bench.plan["stretcher_height"] * (under_rails + 0.06), under_rails - size)
    height = clear_of_foot_rail(bench, height, 1.4 * size)
    (start, rear_size), (end, front_size) = at_height(rear, height), at_height(front, height)
    thickness = min(max(0.75 * size, 0.018), min(rear_size, front_size) - 0.004)
    shape = Rod.along([start, end], square_to(end - start, rod_of(front).normal), thickness, 1.4 * size, bench.ease)
    side = bench.span(JointKind.TENON, bench.add("side_stretcher", shape, "stretcher_size", "leg_size"), rear, front)
    shape = Rod.along(across(start + 0.42 * (end - start)), FORWARD, thickness, 1.15 * size, bench.ease)
    bench.span(JointKind.TENON, bench.add("cross_stretcher", shape, "stretcher_size", "leg_size"), side)
