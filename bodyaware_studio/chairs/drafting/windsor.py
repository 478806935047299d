"""Drafts a Windsor chair: turned legs wedged through a saddled seat, and spindles under a bow or a comb."""

import math
from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.arms import add_shaped_arm
from bodyaware_studio.chairs.drafting.backs import band_path, up_the_back
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, across, at_height, rod_of, turned_rod
from bodyaware_studio.chairs.drafting.stick import add_leg, socket_point
from bodyaware_studio.chairs.drafting.turnings import (
    ARM_POSTS,
    BACK_POSTS,
    LEGS,
    SPINDLE,
    STRETCHERS,
    SWELL,
    Pattern,
    profile_of,
    smoothed,
)
from bodyaware_studio.chairs.materials import steam_bent
from bodyaware_studio.chairs.rods import FORWARD, SIDEWAYS, Rod, cross
from bodyaware_studio.geometry.mesh import smoothstep, unit

_DRILLED = JointKind.ROUND_TENON
_LEG_INSET_M = 0.085  # from the seat's edge
_WIDEST_END = 0.62  # of a stretcher, as a share of the part that it enters
_SOCKET_M = 0.008  # how far a stick's blank runs into the comb


def draft_windsor(builder: ChairBuilder, seat: Part) -> None:
    _undercarriage(builder, seat)
    if builder.style.hooped:
        post = top_rail = _bow(builder, seat)
    else:
        top_rail = _comb(builder)
        post = _back_post(builder, seat, top_rail)
    _spindles(builder, seat, top_rail)
    if builder.style.armed:
        _arm(builder, seat, post)


def _pattern(builder: ChairBuilder, patterns: tuple[Pattern, ...]) -> Pattern:
    return patterns[int(builder.blueprint["turning"]) - 1]


def _undercarriage(builder: ChairBuilder, seat: Part) -> None:
    """Add the legs, any foot rail, and stretchers in an H."""
    blueprint, guide, splay = builder.blueprint, builder.seat, builder.splay
    # A foot rail enters the legs at any height, so they are then turned without coves.
    pattern = LEGS[0] if builder.style.foot_rail != "none" else _pattern(builder, LEGS)
    shares, sizes = smoothed(((0.0, round(blueprint["leg_taper"], 2)), *pattern))
    swell = min(blueprint["stretcher_height"], 0.5)
    profile = dict(zip(np.interp(shares, [0, SWELL, 1], [0, swell, 1]).tolist(), sizes.tolist(), strict=True))
    rear_ahead = guide.deck_line(guide.half(0.0) - _LEG_INSET_M - 0.02) + 0.036
    front = add_leg(builder, seat, "front_leg", _LEG_INSET_M, guide.depth - 0.095, (splay, 0.8 * splay), profile)
    rear = add_leg(builder, seat, "rear_leg", _LEG_INSET_M + 0.02, rear_ahead, (0.8 * splay, -builder.rake), profile)
    if builder.style.foot_rail != "none":
        end, thickness = at_height(front, builder.foot_rail_top - blueprint["foot_rail_size"] / 2)
        shape = _stretcher(
            across(end), blueprint["foot_rail_size"], ((0.0, 0.85), (0.5, 1.0), (1.0, 0.85)), 1.2 * thickness
        )
        builder.span(
            _DRILLED, builder.add("foot_rail", shape, "foot_rail_size", "leg_size", role=Role.FOOT_RAIL), front
        )
    if builder.style.stretchered:
        size, pattern = blueprint["stretcher_size"], _pattern(builder, STRETCHERS)
        (start, thickness), (end, _) = (
            at_height(leg, builder.clear_of_foot_rail(swell * rod_of(leg).path[-1, 1], 0.7 * size))
            for leg in (rear, front)
        )
        side = builder.add("side_stretcher", _stretcher((start, end), size, pattern, thickness), "stretcher_size")
        builder.span(_DRILLED, side, rear, front)
        shape = _stretcher(across((start + end) / 2), size, pattern, size)
        builder.span(_DRILLED, builder.add("cross_stretcher", shape, "stretcher_size"), side)


def _stretcher(ends: tuple[Array, Array], size: float, pattern: Pattern, host_size: float) -> Rod:
    return turned_rod(*ends, size, profile_of(pattern, _WIDEST_END * host_size / size))


def _bow(builder: ChairBuilder, seat: Part) -> Part:
    """Add the bow, which is bent flat. It leans more than the spindles, since its feet stand ahead of them."""
    back, size = builder.back, builder.blueprint["post_size"]
    apex = back.top - size / 2
    shoulder = builder.blueprint["bow_shoulder"] * apex
    turns = np.linspace(0, np.pi / 2, 13)
    ups = np.concatenate([np.linspace(0, shoulder, 6)[:-1], shoulder + (apex - shoulder) * np.sin(turns)])
    # Its sides flare, and ease into the arch, which is half of an ellipse.
    flare = back.half(back.top) - back.post_x
    x = (
        back.post_x
        + 0.75 * flare * smoothstep(-0.35 * shoulder, shoulder, ups)
        - 0.75 * flare * smoothstep(-0.35, 1, 0.0)
    )
    x[5:] *= np.cos(turns)
    z = np.interp(ups, [0, apex], [back.post_z(0.0), back.z(0.0, apex) - back.setback])
    left = np.column_stack([x, back.foot_y + ups, z])
    left[0] = socket_point(builder, left[1], left[1] - left[0], size)
    path = np.concatenate([left, left[-2::-1] * [-1, 1, 1]])
    sizes = size * np.interp(path[:, 1] - back.foot_y, [0.0, shoulder], [1.0, 0.88])
    shape = Rod.along(path, cross(left[-1] - left[0], SIDEWAYS), size, sizes, 0.42 * size)
    bow = builder.add("bow", shape, "post_size", role=Role.BACK, material=steam_bent(builder.wood))
    return builder.span(JointKind.WEDGED, bow, seat)


def _comb(builder: ChairBuilder) -> Part:
    """Add the comb: a bent crest that is arched in the middle, and ends in slender ears past the posts."""
    blueprint, back = builder.blueprint, builder.back
    height, secant, overhang = builder.back_rails[1], math.hypot(1, back.lean), blueprint["rail_overhang"]
    at_post = back.half(back.top - height)
    on_ear = np.array([1.0, 0.97, 0.9, 0.78, 0.62, 0.44, 0.22])
    half = np.concatenate([at_post + overhang * on_ear, np.linspace(at_post, 0, 11)])
    x = np.concatenate([half, -half[-2::-1]])
    past = np.maximum(np.abs(x) - at_post, 0) / overhang
    low = 0.8 - 0.6 * blueprint["rail_arch"]  # its height over the posts, as a share of that in the middle
    # Each ear is a thin horn: its lower edge sweeps up to meet its top edge, which rises slightly.
    upper = low + (1 - low) * smoothstep(1.1 * at_post, 0.0, np.abs(x)) + 0.14 * past**2
    lower = (low - 0.06) * (1 - np.sqrt(1 - 0.99 * past**2))
    heights = height * (upper - lower)
    ups = back.top - height * (1 - (upper + lower) / 2) / secant
    flared = replace(back, post_x=at_post, spread=0.0, lumbar=0.0)
    thickness = blueprint["back_thickness"] * (1 - 0.55 * smoothstep(0.25, 1.0, past))
    path = band_path(flared, x, ups, thickness / 2)
    shape = Rod.along(path, up_the_back(builder, back.top), heights, thickness, 0.2 * thickness)
    return builder.add("comb", shape, "back_thickness", role=Role.BACK, material=steam_bent(builder.wood))


def _under_comb(comb: Part, x: float) -> Array:
    rod = rod_of(comb)
    distance = rod.distance_at_x(x)
    return rod.at(distance) - (rod.section_at(distance)[0] / 2 - _SOCKET_M) * rod.normal


def _back_post(builder: ChairBuilder, seat: Part, comb: Part) -> Part:
    size = builder.blueprint["post_size"]
    top = _under_comb(comb, builder.back.half(builder.back.top - builder.back_rails[1]))
    foot = socket_point(builder, top, top - builder.post_at(0.0), size)
    # An arm enters the post at any height, so the post is then turned without coves.
    profile = profile_of(BACK_POSTS[0] if builder.style.armed else _pattern(builder, BACK_POSTS))
    tip = (builder.blueprint["back_thickness"] - 0.006) / size
    profile = {share: min(each, float(np.interp(share, [0.6, 0.97], [1, tip]))) for share, each in profile.items()}
    post = builder.add("back_post", turned_rod(foot, top, size, profile), "post_size")
    builder.join(JointKind.WEDGED, post, seat, foot)
    builder.join(_DRILLED, post, comb, top)
    return post


def _spindles(builder: ChairBuilder, seat: Part, top_rail: Part) -> None:
    """Add spindles that stand evenly on the deck, and fan out to the bow or the comb."""
    back, count, rail = builder.back, int(builder.blueprint["slat_count"]), rod_of(top_rail)
    arch = slice(int(rail.path[:, 0].argmax()), len(rail.path) // 2 + 1)
    for share in np.arange((count - 1) / 2, -0.25, -1) * 2 / (count + 1):
        if builder.style.hooped:
            x = share * 1.04 * rail.path[arch][0, 0]
            top = np.array([np.interp(-x, -rail.path[arch, 0], column) for column in rail.path[arch].T])
        else:
            top = _under_comb(top_rail, share * back.half(back.top - builder.back_rails[1]))
        x = share * back.post_x
        on_deck = np.array([x, back.foot_y, back.z(x, 0.0) - back.setback])
        shape = _spindle(builder, on_deck, top, is_in_back=True)
        spindle = builder.add(
            "spindle", shape, "slat_thickness", role=Role.BACK, material=builder.bent_if_curved(shape)
        )
        builder.span(_DRILLED, spindle, seat, top_rail)


def _spindle(builder: ChairBuilder, on_deck: Array, top: Array, is_in_back: bool = False) -> Rod:
    """Return a spindle. One in the back is bent to the lumbar curve, unless that is too slight to be worth it."""
    size, back = builder.blueprint["slat_thickness"], builder.back
    foot = socket_point(builder, top, top - on_deck, size)
    shares, sizes = smoothed(SPINDLE)
    shares, sizes = (each[np.linspace(0, len(each) - 1, 12).round().astype(int)] for each in (shares, sizes))
    straight = turned_rod(foot, top, size, dict(zip(shares.tolist(), sizes.tolist(), strict=True)))
    if not is_in_back:
        return straight
    ups = straight.path[:, 1] - back.foot_y
    swell = back.z(0.0, ups) - np.interp(ups, ups[[0, -1]], back.z(0.0, ups[[0, -1]]))
    bent = Rod(straight.path + np.outer(swell, FORWARD), unit(cross(top - foot, FORWARD)), straight.sections)
    return straight if builder.bent_if_curved(bent) is builder.wood else bent


def _arm(builder: ChairBuilder, seat: Part, post: Part) -> None:
    """Add an arm on a turned post that leans out and forward, with two short spindles behind it."""
    guide, size = builder.seat, builder.blueprint["arm_post_size"]
    arm = add_shaped_arm(builder, post, scroll=0.7, is_lapped=True)  # a tenon there would keep it from going down
    rod, top_ahead = rod_of(arm), builder.arm.reach - 0.06
    ahead = min(top_ahead - 0.05, guide.depth - 0.14)

    def ends(share: float, inset: float) -> tuple[Array, Array]:
        """Return a point on the seat's rim, and one inside the arm above it, this far from the back to the post."""
        z = rod.path[0, 2] + share * (guide.z(top_ahead) - rod.path[0, 2])
        # The spindles lean nearly as the post does, or the arm could not go down onto them all.
        foot_ahead = z + guide.depth / 2 - (0.6 + 0.4 * share) * (top_ahead - ahead)
        top = builder.arm_underside(z + guide.depth / 2)
        top[0] = np.interp(z, rod.path[:, 2], rod.path[:, 0])
        return np.array([guide.half(foot_ahead) - inset, guide.rim(foot_ahead), guide.z(foot_ahead)]), top

    on_deck, top = ends(1.0, size / 2 + 0.018)
    shape = turned_rod(
        socket_point(builder, top, top - on_deck, size), top, size, profile_of(_pattern(builder, ARM_POSTS))
    )
    arm_post = builder.add("arm_post", shape, "arm_post_size")
    builder.join(JointKind.WEDGED, arm_post, seat, shape.path[0])
    builder.join(JointKind.WEDGED, arm_post, arm, top)
    for share in (0.42, 0.7):
        spindle = builder.add("arm_spindle", _spindle(builder, *ends(share, 0.032)), "slat_thickness")
        builder.span(_DRILLED, spindle, seat, arm)
