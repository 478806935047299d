"""Drafts a stick chair's base: round legs and posts in holes drilled in the seat."""

import math

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, Uprights, across, at_height, rod_of, turned_rod
from bodyaware_studio.chairs.panels import Panel, Plank

_DRILLED = JointKind.ROUND_TENON
_BULGING = {0.0: 0.85, 0.2: 0.94, 0.5: 1.0, 0.8: 0.94, 1.0: 0.85}  # a stretcher's turned profile
_THICKEST_BRACE = 0.9  # as a share of the leg that it enters


def draft_stick(builder: ChairBuilder, seat: Part) -> Uprights:
    blueprint, style, guide, splay = builder.blueprint, builder.style, builder.seat, builder.splay
    inset = 0.032 + blueprint["leg_size"] / 2 + 0.15 * blueprint["seat_corner"]
    post_ahead = builder.back.post_z(0.0) + guide.depth / 2
    rear_ahead = max(post_ahead + 0.035, 0.05) if style.posted else inset
    # Each leg keeps out of the way of the post above it.
    front_inset = inset + 0.022 if style.armed else inset
    rear_inset = inset + 0.022 if style.posted or style.armed else inset
    taper, front_ahead = blueprint["leg_taper"], guide.depth - inset - 0.006
    profile = {0.0: taper, 0.35: taper + 0.62 * (1 - taper), 0.6: taper + 0.92 * (1 - taper), 0.78: 1.0, 1.0: 0.96}
    front = add_leg(builder, seat, "front_leg", front_inset, front_ahead, (splay, 0.75 * splay), profile)
    rear = add_leg(builder, seat, "rear_leg", rear_inset, rear_ahead, (splay, -builder.rake), profile)
    if style.foot_rail != "none":
        end, thickness = at_height(front, builder.foot_rail_top - blueprint["foot_rail_size"] / 2)
        size = blueprint["foot_rail_size"]
        profile = _BULGING | dict.fromkeys((0.0, 1.0), min(0.85, _THICKEST_BRACE * thickness / size))
        shape = turned_rod(*across(end), size, profile)
        rail = builder.add("foot_rail", shape, "foot_rail_size", "leg_size", role=Role.FOOT_RAIL)
        builder.span(_DRILLED, rail, front)
    if style.stretchered:
        _stretchers(builder, front, rear)
    post = _post(builder, seat) if style.posted else None
    if not style.armed:
        return Uprights(post)
    top_ahead = builder.arm.reach - 0.055
    front_post = _arm_post(builder, seat, "arm_post", min(top_ahead - 0.03, guide.depth - 0.13), top_ahead)
    return Uprights(post, front_post, None if post else _arm_post(builder, seat, "rear_arm_post", 0.06, 0.04))


def add_leg(
    builder: ChairBuilder,
    seat: Part,
    name: str,
    inset: float,
    ahead: float,
    lean: tuple[float, float],
    profile: dict[float, float],
) -> Part:
    """Add a leg that is wedged through the seat, `inset` from its side. It leans outwards and forwards by `lean`."""
    assert isinstance(seat.shape, Panel) and isinstance(seat.shape.form, Plank)
    size = builder.blueprint["leg_size"]
    sunk = 0.002 + size / 2 * math.sin(math.atan(math.hypot(*lean)) + abs(math.atan(builder.seat.rise)))
    top_y = float(seat.shape.form.underside(ahead)) + sunk
    top = np.array([builder.seat.half(ahead) - inset, top_y, builder.seat.z(ahead)])
    foot = top + top[1] * np.array([lean[0], -1, lean[1]])
    leg = builder.add(name, turned_rod(foot, top, size, profile), "leg_size", "leg_taper")
    builder.join(JointKind.WEDGED, leg, seat, top)
    return leg


def _stretchers(builder: ChairBuilder, front: Part, rear: Part) -> None:
    """Add stretchers in an H, which leaves the sitter room to draw their feet back."""
    size, share = builder.blueprint["stretcher_size"], builder.blueprint["stretcher_height"]
    height = builder.clear_of_foot_rail(share * rod_of(rear).path[-1, 1], size)
    (start, rear_size), (end, front_size) = at_height(rear, height), at_height(front, height)
    size = min(size, _THICKEST_BRACE * min(rear_size, front_size) / 0.85)
    side = builder.add("side_stretcher", turned_rod(start, end, size, _BULGING), "stretcher_size", "leg_size")
    builder.span(_DRILLED, side, rear, front)
    middle = turned_rod(*across(start + 0.45 * (end - start)), 0.92 * size, _BULGING)
    builder.span(_DRILLED, builder.add("cross_stretcher", middle, "stretcher_size", "leg_size"), side)


def socket_point(builder: ChairBuilder, top: Array, direction: Array, size: float) -> Array:
    """Return the point at which a stick that comes down from `top` is just wholly inside the seat."""
    point = top
    for _ in range(3):
        above = point[1] - builder.seat.y(point[0], point[2] + builder.seat.depth / 2)
        sunk = 0.002 + size / 2 * (math.hypot(direction[0], direction[2]) / np.linalg.norm(direction) + 0.25)
        point = point - direction * (above + sunk) / direction[1]
    return point


def _post(builder: ChairBuilder, seat: Part) -> Part:
    blueprint, style, size = builder.blueprint, builder.style, builder.blueprint["post_size"]
    top = builder.straight_post_at(builder.post_top)
    foot = socket_point(builder, top, top - builder.post_at(0.0), size)
    if style.crested:
        profile = {0.0: 0.96, 0.2: 1.0, 0.6: 0.86, 1.0: min(0.65, (blueprint["back_thickness"] - 0.004) / size)}
    elif style.panel_backed:
        profile = {0.0: 1.0, 1.0: 0.92}
    else:
        profile = {0.0: 0.96, 0.2: 1.0, 1.0: min(max(0.82, (blueprint["back_thickness"] + 0.005) / size), 1)}
    post = builder.add_back_stick("back_post", turned_rod(foot, top, size, profile), "post_size")
    return builder.span(_DRILLED, post, seat)


def _arm_post(builder: ChairBuilder, seat: Part, name: str, ahead: float, top_ahead: float) -> Part:
    size, top = builder.blueprint["arm_post_size"], builder.arm_underside(top_ahead)
    x = min(top[0], builder.seat.half(ahead) - size / 2 - 0.014)
    foot = socket_point(builder, top, top - [x, builder.seat.rim(ahead), builder.seat.z(ahead)], size)
    shape = turned_rod(foot, top, size, {0.0: 0.92, 0.3: 1.0, 0.65: 0.92, 1.0: 0.76})
    return builder.span(_DRILLED, builder.add(name, shape, "arm_post_size"), seat)
