"""Drafts a Danish chair: round legs that taper both ways, a sculpted crest on them, and arms that flow into it."""

import math
from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, JointKind, Part, Role
from bodyaware_studio.chairs.drafting.arms import add_shaped_arm
from bodyaware_studio.chairs.drafting.backs import LOW_RAIL_UP_M, add_slats, band_path, draft_back, up_the_back
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, across, at_height, rod_of
from bodyaware_studio.chairs.drafting.post_and_rail import (
    SeatFrame,
    add_round_foot_rail,
    add_rung,
    heights_along,
    round_leg,
)
from bodyaware_studio.chairs.materials import laminated, layered
from bodyaware_studio.chairs.rods import FORWARD, UPWARD, Rod, bent_path
from bodyaware_studio.chairs.seat import grid
from bodyaware_studio.geometry.mesh import smoothstep, unit

_ABOVE_SEAT_M = 0.008  # of a front leg, above the seat
_THINNEST_SHARE = 0.58  # of a crest's thickness, in its middle
_EDGE_SHARE = 0.3  # of its thickness: the radius of its edges, unless it runs on into round arms
_LEG_BEND_M = 1.0  # the radius of a rear leg's bend
_POST_BEND_M = 0.35  # the same behind an upholstered back
_END_SHARE = 0.68  # of the band's height, at its ends
_BEFORE_POST_M = 0.045  # where a crest begins to turn towards an arm, so that its strips can take the bend
_BESIDE_SLAT_M = 0.0075  # of the low rail, into which the slats lean
_SPLICE_M = 0.02  # by which an arm overlaps the crest
_ABOVE_ARM_M, _GREATEST_DROOP_M = 0.02, 0.025  # of a crest's ends, which fall towards the arms
_ABOVE_CREST_M = 0.014  # of a rear leg that the crest is tenoned into
_SPLICED_AT = 7  # the point of the sweep at which the crest ends


def draft_danish(builder: ChairBuilder, seat: Part) -> None:
    if builder.style.cushioned_back:
        _easy_chair(builder, seat)
        return
    frame, band = SeatFrame(builder, seat), _band(builder)
    sweep = _sweep(builder, band) if builder.style.armed else None
    crest = _crest(builder, band, sweep)
    front, rear = _front_leg(builder, frame), _rear_leg(builder, frame, crest)
    _add_rails(builder, frame, front, rear)
    if builder.style.slatted:
        add_slats(builder, _low_rail(builder, rear), crest, builder.blueprint["rail_height"])
    if sweep:
        _arm(builder, sweep, crest, front)


def _easy_chair(builder: ChairBuilder, seat: Part) -> None:
    """Draft a chair whose laminated rear legs rise behind an upholstered back, and carry the arms."""
    frame = SeatFrame(builder, seat)
    front, path = _front_leg(builder, frame), frame.bent_post_path(_POST_BEND_M)
    heights = heights_along(path, path[-1, 1] - 0.008, path[-1, 1] - 0.003)
    shape = round_leg(
        path, heights, _tapered(builder, frame, heights, 0.9 * builder.blueprint["leg_size"]) * _domed(heights)
    )
    rear = builder.add("rear_leg", shape, "leg_size", "leg_taper", material=laminated(builder.wood))
    _add_rails(builder, frame, front, rear)
    draft_back(builder, seat, rear)
    if builder.style.armed:
        arm = add_shaped_arm(builder, rear, scroll=0.0)
        builder.join(JointKind.ROUND_TENON, front, arm, rod_of(front).path[-1])


def _add_rails(builder: ChairBuilder, frame: SeatFrame, front: Part, rear: Part) -> None:
    frame.add_rails(front, rear)
    add_round_foot_rail(builder, front)
    if builder.style.stretchered:
        _stretchers(builder, frame, front, rear)


def _band(builder: ChairBuilder) -> Rod:
    """Return the crest's shape, which is broadest in the middle. It ends in the legs, or where it turns to the arms."""
    blueprint, back, armed = builder.blueprint, builder.back, builder.style.armed
    height, thickness, secant = blueprint["rail_height"], blueprint["back_thickness"], math.hypot(1, back.lean)
    shares = np.linspace(1, -1, 25)
    x, at_end = shares * (back.post_x - (_BEFORE_POST_M if armed else 0.0)), _END_SHARE * height
    middle, spare = back.top - height / 2 / secant, (height - at_end) / 2
    if armed:
        over_arm = builder.arm.y(0.0) - back.foot_y + _ABOVE_ARM_M
        droop = float(np.clip(0.5 * (middle - over_arm), 0.0, _GREATEST_DROOP_M))
        # It is hollowed away behind, except where the legs and any slats enter it.
        thinnest = 1.0 if builder.style.slatted else _THINNEST_SHARE
        depths = thickness * (thinnest + (1 - thinnest) * smoothstep(0.3 * back.post_x, 0.85 * back.post_x, np.abs(x)))
    else:
        droop = spare * (blueprint["rail_arch"] / 0.25 - 0.8)  # with no arch, the top edge is nearly level
        for_slats = blueprint["slat_thickness"] + 2 * _BESIDE_SLAT_M if builder.style.slatted else 0.0
        depths = np.full(len(x), builder.whole_mm(max(_THINNEST_SHARE * thickness, for_slats)))
    path = band_path(replace(back, lumbar=0.0), x, middle - droop * shares**2, depths / 2)
    heights = at_end + (height - at_end) * (1 - shares**2)
    return Rod.along(path, up_the_back(builder, middle), heights, depths, depths * (0.5 if armed else _EDGE_SHARE))


def _crest(builder: ChairBuilder, band: Rod, sweep: Rod | None) -> Part:
    """Add the crest. With arms, its laminations run on round the corner, where a sawn arm would have short grain."""
    shape = band
    if sweep:
        path, sections = sweep.path[1 : _SPLICED_AT + 1], sweep.sections[1 : _SPLICED_AT + 1]
        shape = Rod(
            np.concatenate([path[::-1], band.path, path * MIRROR]),
            band.normal,
            np.concatenate([sections[::-1], band.sections, sections]),
        )
    return builder.add("crest", shape, "back_thickness", role=Role.BACK, material=laminated(builder.wood))


def _tapered(builder: ChairBuilder, frame: SeatFrame, heights: Array, top: float) -> Array:
    """Return the diameters of a leg that is thickest at the seat, and curves in to its foot and to `top`."""
    size, (low, high) = builder.blueprint["leg_size"], (frame.underside - 0.02, builder.back.foot_y + 0.03)
    below, above = np.maximum(1 - heights / low, 0), np.maximum(heights - high, 0) / max(heights[-1] - high, 0.05)
    return size - size * (1 - builder.blueprint["leg_taper"]) * below**1.6 - (size - top) * above**1.5


def _front_leg(builder: ChairBuilder, frame: SeatFrame) -> Part:
    path, size = frame.front_leg_path(_ABOVE_SEAT_M), builder.blueprint["leg_size"]
    if builder.style.armed:
        heights = heights_along(path)
        diameters = _tapered(builder, frame, heights, 0.66 * size)
    else:
        top = path[-1, 1]
        heights = heights_along(path, top - 0.008, top - 0.003)
        diameters = _tapered(builder, frame, heights, size) * (1 if builder.style.cushioned_seat else _domed(heights))
    shape = round_leg(path, heights, diameters)
    return builder.add("front_leg", shape, "leg_size", "leg_taper", material=builder.bent_if_curved(shape))


def _rear_leg(builder: ChairBuilder, frame: SeatFrame, crest: Part) -> Part:
    """Add a leg that bends gently past the seat. It ends under an armchair's crest, or else takes the crest's tenon."""
    (x, y, z), rod, size = frame.rear, rod_of(crest), builder.blueprint["leg_size"]
    distance = rod.distance_at_x(x)
    at_crest, half_height = rod.at(distance), rod.section_at(distance)[0] / 2
    along = [0.012 - half_height] if builder.style.armed else [-half_height - 0.05, half_height + _ABOVE_CREST_M]
    upper = [np.array([x, *(at_crest + each * rod.normal)[1:]]) for each in along]
    knee, top = frame.rear.copy(), upper[-1][1]
    for _ in range(3):  # the bend cuts its corner, so the corner is moved until the leg passes through the frame's
        path = bent_path([(x, 0, z - y * builder.rake), knee, *upper], _LEG_BEND_M, np.radians(3))
        knee[2] += z - np.interp(y, path[:, 1], path[:, 2])
    if builder.style.armed:
        heights = heights_along(path)
        diameters = _tapered(builder, frame, heights, min(builder.blueprint["back_thickness"] - 0.002, 0.85 * size))
    else:
        heights = heights_along(path, top - 0.008, top - 0.003)
        diameters = _tapered(builder, frame, heights, 0.72 * size) * _domed(heights)
    shape = round_leg(path, heights, diameters)
    leg = builder.add("rear_leg", shape, "leg_size", "leg_taper", material=builder.bent_if_curved(shape))
    if builder.style.armed:
        builder.join(JointKind.ROUND_TENON, leg, crest, shape.path[-1], limited_by=("back_thickness",))
    else:
        builder.span(JointKind.TENON, crest, leg)
    return leg


def _domed(heights: Array) -> Array:
    """Return the factors on a leg's diameters that round off its top."""
    return np.interp(heights[-1] - heights, [0, 0.003, 0.008], [0.6, 0.87, 1])


def _stretchers(builder: ChairBuilder, frame: SeatFrame, front: Part, rear: Part) -> None:
    """Add a stretcher at each side, and higher ones at the front and the rear."""
    size = builder.blueprint["stretcher_size"]
    stagger = size + 0.014
    y = min((builder.blueprint["stretcher_height"] + 0.1) * frame.underside, frame.underside - 2.2 * stagger)
    y = builder.clear_of_foot_rail(y, size)
    add_rung(builder, "side_stretcher", (at_height(rear, y)[0], at_height(front, y)[0]), "stretcher_size", rear, front)
    add_rung(builder, "rear_stretcher", across(at_height(rear, y + stagger)[0]), "stretcher_size", rear)
    if builder.style.foot_rail == "none":
        add_rung(builder, "front_stretcher", across(at_height(front, y + stagger)[0]), "stretcher_size", front)


def _low_rail(builder: ChairBuilder, rear: Part) -> Part:
    """Add the rail on which the slats stand. Its curve is whatever takes it from the legs to the back's line."""
    back, slat = builder.back, builder.blueprint["slat_thickness"]
    height, thickness = builder.whole_mm(1.9 * slat + 0.021), builder.whole_mm(slat + 2 * _BESIDE_SLAT_M)
    end = at_height(rear, back.foot_y + LOW_RAIL_UP_M)[0]
    shares = np.linspace(1, -1, 11)
    hollow = max(end[2] - back.z(0.0, LOW_RAIL_UP_M) + slat / 2 + 0.0055, 0.0)
    path = end + np.outer(shares - 1, [end[0], 0, 0]) - np.outer(hollow * (1 - shares**2), FORWARD)
    shape = Rod.along(path, UPWARD, height, thickness, 0.25 * thickness)
    return builder.span(JointKind.TENON, builder.add_curved("low_rail", shape, "slat_thickness"), rear)


def _sweep(builder: ChairBuilder, band: Rod) -> Rod:
    """Return the shape that leaves the band's end with its direction and its section, and flattens to the hand."""
    guide, thickness = builder.arm, builder.blueprint["arm_thickness"]
    start, onward, half_depth = band.path[0], unit(band.path[0] - band.path[1]), builder.seat.depth / 2

    def on_arm(ahead: Array | float) -> Array:
        return grid(guide.middle, guide.y(ahead) - thickness / 2, ahead - half_depth)

    level = min(max(start[2] + half_depth + 0.2, 0.24), guide.reach - 0.065)  # how far ahead it has become straight
    controls = np.array([start, start + 0.095 * onward, on_arm(level - 0.13), on_arm(level)])
    share = np.linspace(0, 1, 14)[:, None]
    sweep = sum(math.comb(3, k) * share**k * (1 - share) ** (3 - k) * point for k, point in enumerate(controls))
    to_tip = np.array([0.05, 0.022, 0.011, 0.004, 0.0])
    path = np.concatenate([sweep, on_arm(guide.reach - to_tip)])
    flat = np.concatenate([smoothstep(0.35, 1.0, share[:, 0]), np.ones(len(to_tip))])
    tip = np.concatenate([np.ones(len(share)), [1, 1, 0.87, 0.62, 0.3]])
    height, width, _ = band.sections[0]
    slim = np.concatenate([1 - (1 - share[:, 0]) ** 2.2, np.ones(len(to_tip))])
    heights = (height + slim * (thickness - height)) * (1 + tip) / 2
    return Rod.along(path, UPWARD, heights, (width + flat * (guide.width - width)) * tip)


def _arm(builder: ChairBuilder, sweep: Rod, crest: Part, front: Part) -> None:
    start = sweep.path[_SPLICED_AT] - _SPLICE_M * sweep.directions[_SPLICED_AT - 1]
    sections = sweep.sections[[_SPLICED_AT, *range(_SPLICED_AT, len(sweep.path))]]
    shape = Rod(np.concatenate([[start], sweep.path[_SPLICED_AT:]]), UPWARD, sections)
    arm = builder.add("arm", shape, "arm_thickness", role=Role.ARM, material=layered(builder.wood))
    builder.span(JointKind.SPLICE, arm, crest)
    builder.join(JointKind.ROUND_TENON, front, arm, rod_of(front).path[-1])
