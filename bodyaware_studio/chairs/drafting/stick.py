"""A stick chair's base: round legs and posts in holes drilled in the seat."""

import math

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights, across, at_height, rod_of, turned
from bodyaware_studio.chairs.panels import Panel, Plank

_DRILLED = JointKind.ROUND_TENON
_SWOLLEN = {0.0: 0.85, 0.2: 0.94, 0.5: 1.0, 0.8: 0.94, 1.0: 0.85}
_THICKEST_BRACE = 0.9  # of the leg that it enters


def draft_stick(bench: ChairBuilder, seat: Part) -> Uprights:
    plan, guide = bench.plan, bench.seat
    splay, rake = (math.tan(math.radians(plan[name])) for name in ("leg_splay", "leg_rake"))
    inset = 0.032 + plan["leg_size"] / 2 + 0.15 * plan["seat_corner"]
    post_ahead = bench.back.post_z(0.0) + guide.depth / 2
    rear_ahead = max(post_ahead + 0.035, 0.05) if bench.style.posted else inset
    # Each leg keeps out of the way of the post above it.
    front_inset = inset + 0.022 * bench.style.armed
    rear_inset = inset + 0.022 * (bench.style.posted or bench.style.armed)
    front = _leg(bench, seat, "front_leg", front_inset, guide.depth - inset - 0.006, (splay, 0.75 * splay))
    rear = _leg(bench, seat, "rear_leg", rear_inset, rear_ahead, (splay, -rake))
    if bench.style.foot_rail != "none":
        end, thickness = at_height(front, bench.foot_rail_top - plan["foot_rail_size"] / 2)
        size = plan["foot_rail_size"]
        profile = _SWOLLEN | dict.fromkeys((0.0, 1.0), min(0.85, _THICKEST_BRACE * thickness / size))
        rail = bench.add(
            "foot_rail", turned(*across(end), size, profile), "foot_rail_size", "leg_size", role=Role.FOOT_RAIL
        )
        bench.span(_DRILLED, rail, front)
    if bench.style.stretchered:
        _stretchers(bench, front, rear)
    post = _post(bench, seat) if bench.style.posted else None
    if not bench.style.armed:
        return Uprights(post)
    top_ahead = bench.arm.reach - 0.055
    front_post = _arm_post(bench, seat, "arm_post", min(top_ahead - 0.03, guide.depth - 0.13), top_ahead)
    return Uprights(post, front_post, None if post else _arm_post(bench, seat, "rear_arm_post", 0.06, 0.04))


def _leg(bench: ChairBuilder, seat: Part, name: str, inset: float, ahead: float, lean: tuple[float, float]) -> Part:
    assert isinstance(seat.shape, Panel) and isinstance(seat.shape.form, Plank)
    size, taper = bench.plan["leg_size"], bench.plan["leg_taper"]
    sunk = 0.002 + size / 2 * math.sin(math.atan(math.hypot(*lean)) + abs(math.atan(bench.seat.rise)))
    top = np.array(
        [bench.seat.half(ahead) - inset, float(seat.shape.form.underside(ahead)) + sunk, bench.seat.z(ahead)]
    )
    foot = top + top[1] * np.array([lean[0], -1, lean[1]])
    profile = {0.0: taper, 0.35: taper + 0.62 * (1 - taper), 0.6: taper + 0.92 * (1 - taper), 0.78: 1.0, 1.0: 0.96}
    leg = bench.add(name, turned(foot, top, size, profile), "leg_size", "leg_taper")
    bench.join(_DRILLED, leg, seat, top)
    return leg


def _stretchers(bench: ChairBuilder, front: Part, rear: Part) -> None:
    """An H, which leaves room to draw the feet back."""
    plan = bench.plan
    height = clear_of_foot_rail(bench, plan["stretcher_height"] * rod_of(rear).path[-1, 1], plan["stretcher_size"])
    (start, rear_size), (end, front_size) = at_height(rear, height), at_height(front, height)
    size = min(plan["stretcher_size"], _THICKEST_BRACE * min(rear_size, front_size) / 0.85)
    side = bench.add("side_stretcher", turned(start, end, size, _SWOLLEN), "stretcher_size", "leg_size")
    bench.span(_DRILLED, side, rear, front)
    middle = turned(*across(start + 0.45 * (end - start)), 0.92 * size, _SWOLLEN)
    bench.span(_DRILLED, bench.add("cross_stretcher", middle, "stretcher_size", "leg_size"), side)


def clear_of_foot_rail(bench: ChairBuilder, height: float, size: float) -> float:
    """A stretcher's height, moved if it would enter the front leg where the foot rail does."""
    rail_size = bench.plan["foot_rail_size"]
    rail, apart = bench.foot_rail_top - rail_size / 2, (rail_size + size) / 2 + 0.006
    if bench.style.foot_rail == "none" or abs(height - rail) >= apart:
        return height
    return rail - apart if rail - apart > 0.07 and height < rail else rail + apart


def in_seat(bench: ChairBuilder, top: Array, direction: Array, size: float) -> Array:
    """Where a stick that comes down from `top` is just wholly inside the seat."""
    point = top
    for _ in range(3):
        above = point[1] - bench.seat.y(point[0], point[2] + bench.seat.depth / 2)
        sunk = 0.002 + size / 2 * (math.hypot(direction[0], direction[2]) / np.linalg.norm(direction) + 0.25)
        point = point - direction * (above + sunk) / direction[1]
    return point


def _post(bench: ChairBuilder, seat: Part) -> Part:
    plan, style, size = bench.plan, bench.style, bench.plan["post_size"]
    crested = style.slatted and not style.headed
    top = bench.post_at(bench.back.top - 0.6 * plan["rail_height"] if crested else bench.post_top)
    foot = in_seat(bench, top, top - bench.post_at(0.0), size)
    if crested:
        profile = {0.0: 0.96, 0.2: 1.0, 0.6: 0.86, 1.0: min(0.65, (plan["back_thickness"] - 0.004) / size)}
    elif style.padded:
        profile = {0.0: 1.0, 1.0: 0.92}
    else:
        profile = {0.0: 0.96, 0.2: 1.0, 1.0: min(max(0.82, (plan["back_thickness"] + 0.005) / size), 1)}
    return bench.span(_DRILLED, bench.add("back_post", turned(foot, top, size, profile), "post_size"), seat)


def _arm_post(bench: ChairBuilder, seat: Part, name: str, ahead: float, top_ahead: float) -> Part:
    size, top = bench.plan["arm_post_size"], bench.arm_underside(top_ahead)
    x = min(top[0], bench.seat.half(ahead) - size / 2 - 0.014)
    foot = in_seat(bench, top, top - [x, bench.seat.rim(ahead), bench.seat.z(ahead)], size)
    shape = turned(foot, top, size, {0.0: 0.92, 0.3: 1.0, 0.65: 0.92, 1.0: 0.76})
    return bench.span(_DRILLED, bench.add(name, shape, "arm_post_size"), seat)
