"""Drafts a Shaker chair: turned posts with finials, two tiers of rungs, and graded, steam-bent slats."""

import math

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part
from bodyaware_studio.chairs.drafting.arms import add_shaped_arm
from bodyaware_studio.chairs.drafting.backs import draft_back
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, across, at_height, rod_of
from bodyaware_studio.chairs.drafting.post_and_rail import (
    SeatFrame,
    add_round_foot_rail,
    add_rung,
    heights_along,
    round_leg,
)
from bodyaware_studio.chairs.drafting.turnings import (
    FINIAL_LENGTHS,
    FINIALS,
    SHAKER_ARM_POST,
    smoothed,
)
from bodyaware_studio.chairs.guides import SHAKER_BEND_M, shaker_knee_drop
from bodyaware_studio.chairs.rods import SIDEWAYS, Rod, bent_path, points_at_heights
from bodyaware_studio.geometry.mesh import unit

_ABOVE_SEAT_M = 0.012  # of a front post, above the seat
_TOP_SHARE = 0.7  # a back post's diameter under its finial, over that at the seat


def draft_shaker(builder: ChairBuilder, seat: Part) -> None:
    frame = SeatFrame(builder, seat)
    front, rear = _front_post(builder, frame), _back_post(builder, frame)
    frame.add_rails(front, rear)
    add_round_foot_rail(builder, front)
    _rungs(builder, frame, front, rear)
    draft_back(builder, seat, rear)
    if builder.style.armed:
        arm = add_shaped_arm(builder, rear, scroll=0.0)
        builder.join(JointKind.WEDGED, front, arm, rod_of(front).path[-1])


def _lower_diameters(builder: ChairBuilder, frame: SeatFrame, heights: Array) -> Array:
    """Return a post's diameters. It is a cylinder at the seat, and tapers to its foot."""
    taper = builder.blueprint["leg_taper"]
    return builder.blueprint["leg_size"] * (
        1 - (1 - taper) * np.maximum(1 - heights / (0.55 * frame.underside), 0) ** 1.8
    )


def _front_post(builder: ChairBuilder, frame: SeatFrame) -> Part:
    path = frame.front_leg_path(_ABOVE_SEAT_M)
    top = path[-1, 1]
    if builder.style.armed:  # it is turned to a vase between the seat and the arm
        start = builder.seat.rim(builder.seat.depth) + 0.01
        shares, sizes = smoothed(SHAKER_ARM_POST)
        heights = np.concatenate([heights_along(np.array([[0, start, 0]]))[:-1], start + shares * (top - start)])
        above = np.interp(heights, start + shares * (top - start), sizes)
    else:
        heights = heights_along(path, top - 0.009, top - 0.004)
        above = np.interp(heights, [top - 0.009, top - 0.004, top], [1, 0.88, 0.55])
    shape = round_leg(path, heights, above * _lower_diameters(builder, frame, heights))
    return builder.add("front_post", shape, "leg_size", "leg_taper", material=builder.bent_if_curved(shape))


def _back_post(builder: ChairBuilder, frame: SeatFrame) -> Part:
    """Add a post that is turned straight, and then given one gentle steam bend at the seat."""
    back, size = builder.back, builder.blueprint["leg_size"]
    half_turn = (math.atan(builder.rake) + math.atan(back.lean)) / 2
    knee = builder.post_at(-shaker_knee_drop(SHAKER_BEND_M * math.tan(half_turn)))
    foot, top = np.array([knee[0], 0, frame.rear[2] - frame.rear[1] * builder.rake]), builder.post_at(builder.post_top)
    centre_line = bent_path([foot, knee, top], SHAKER_BEND_M, np.radians(3))
    y = heights_along(centre_line)
    path = points_at_heights(centre_line, y)
    diameters = _lower_diameters(builder, frame, y) * np.interp(y, [back.foot_y + 0.1, top[1]], [1, _TOP_SHARE])

    pattern = int(builder.blueprint["turning"]) - 1
    shares, sizes = (each[1:] for each in smoothed(FINIALS[pattern]))
    finial = top + np.outer(shares * FINIAL_LENGTHS[pattern] * _TOP_SHARE * size, unit(path[-1] - path[-2]))
    diameters = np.concatenate([diameters, _TOP_SHARE * size * sizes])
    shape = Rod.along(np.concatenate([path, finial]), SIDEWAYS, diameters, diameters)
    return builder.add("back_post", shape, "leg_size", "leg_taper", material=builder.bent_if_curved(shape))


def _rungs(builder: ChairBuilder, frame: SeatFrame, front: Part, rear: Part) -> None:
    """Add two rungs at each side and at the front, and one behind. Neighbours are staggered, so no two holes meet."""
    size = builder.blueprint["stretcher_size"]
    stagger = size + 0.008
    low = min(0.75 * builder.blueprint["stretcher_height"] * frame.underside, frame.underside - 4.2 * stagger)
    low = builder.clear_of_foot_rail(max(low, 0.05), size)
    tiers = {"lower": low, "upper": builder.clear_of_foot_rail((low + frame.underside) / 2 - stagger / 4, size)}
    for tier, y in tiers.items():
        ends = at_height(rear, y)[0], at_height(front, y)[0]
        add_rung(builder, f"{tier}_side_stretcher", ends, "stretcher_size", rear, front)
        if builder.style.foot_rail == "none":
            ends = across(at_height(front, y + stagger)[0])
            add_rung(builder, f"{tier}_front_stretcher", ends, "stretcher_size", front)
    add_rung(builder, "rear_stretcher", across(at_height(rear, low + stagger)[0]), "stretcher_size", rear)
