"""Finds where an elbow and a wrist must go for the forearm to lie on an armrest, on a table or in the lap."""

import math
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.triangle_tree import TriangleTree, first_hit, new_stack, segment_hits
from bodyaware_studio.geometry.vectors import (
    DOWN,
    ZERO,
    Vector,
    add_scaled,
    clamp,
    cross,
    direction,
    dot,
    length,
    minus,
    row_of,
    scaled,
)
from bodyaware_studio.simulation.scene import Slab

_RELAXED_REACH = 0.86  # of the straight arm
_DROOP = 0.25  # of the upper arm: a rest this far under the elbow still takes the forearm
_MAX_SHRUG = 0.1  # of the upper arm
_RELAXED_SWING, _MAX_SWING, _MAX_SPREAD = math.radians(6), math.radians(62), math.radians(48)
_PRESSED_IN = 0.7  # a resting forearm's axis is this share of its radius over the support
_OVER_TABLE = 0.9  # and this share over a table, on which it lies with less of its thick end


class Arm(NamedTuple):
    shoulder: Vector
    sign: float  # 1 for the left arm, -1 for the right
    upper: float  # the lengths of the upper arm and the forearm
    fore: float
    radius: float
    spread: float  # radians by which it must hang out to clear the flank
    recline: float  # of the trunk
    size: float  # the body's scale


class BodySurface(NamedTuple):
    """Points on the trunk and the thighs, which the arms must stay out of."""

    points: Array
    normals: Array


class ArmTarget(NamedTuple):
    found: bool
    elbow: Vector
    wrist: Vector
    shrug: float  # metres


@kernel
def _depth_in_body(skin: BodySurface, centre: Vector, radius: float) -> float:
    """Return how deep a sphere would lie in the body."""
    points, least, nearest = skin.points, np.inf, 0
    for row in range(len(points)):
        offset = minus(centre, row_of(points, row))
        if dot(offset, offset) < least:
            least, nearest = dot(offset, offset), row
    outside = dot(minus(centre, row_of(points, nearest)), row_of(skin.normals, nearest)) > 0
    return max(radius - math.sqrt(least) * (1 if outside else -1), 0.0)


@kernel
def _share_in_chair(bvh: TriangleTree, stack: Array, start: Vector, end: Vector, radius: float) -> float:
    """Return the share of test lines, along and across a limb's core, that meet the chair."""
    axis = direction(minus(end, start))
    first, share = direction(cross(axis, (0.0, 0.7, 0.7))), 0.0
    for sideways in (first, cross(axis, first)):
        for out in (0.55 * radius, -0.55 * radius):
            begin = add_scaled(start, sideways, out)
            along = segment_hits(bvh, stack, begin, add_scaled(add_scaled(end, sideways, out), axis, 0.5 * radius))
            if along or segment_hits(bvh, stack, begin, add_scaled(end, sideways, -out)):
                share += 0.25
    return share


@kernel
def _shrug(arm: Arm, rise: float) -> float:
    """Return how far the shoulder lifts towards a support that is `rise` above the hanging elbow."""
    return clamp(0.35 * (rise - 0.04 * arm.upper), 0.0, _MAX_SHRUG * arm.upper)


@kernel
def on_armrest(bvh: TriangleTree, skin: BodySurface, arm: Arm, lane_x: float, level: float) -> ArmTarget:
    """Return the target on the armrest whose top is near x = `lane_x` and y = `level`."""
    (x, y, z), stack, not_found = arm.shoulder, new_stack(), ArmTarget(False, ZERO, ZERO, 0.0)
    along, tops, count, above = np.empty(40), np.empty(40), 0, 0.08 * arm.size
    for step in range(40):
        along[count] = z + arm.upper * (0.06 * step - 0.35)
        drop, face = first_hit(bvh, stack, (lane_x, level + above, along[count]), DOWN, 2 * above)
        tops[count] = level + above - drop + _PRESSED_IN * arm.radius
        if face >= 0:
            count += 1
    to_lane = arm.sign * (lane_x - x)
    out = clamp(to_lane, arm.upper * math.sin(0.6 * arm.spread), arm.upper * math.sin(_MAX_SPREAD))
    if count < 5 or abs(out - to_lane) > 0.25 * arm.upper:
        return not_found

    along, tops = along[:count], tops[:count]
    sweep, relaxed = math.sqrt(arm.upper**2 - out**2), max(_RELAXED_SWING, 0.8 * arm.recline)
    swing, shrug, rise = relaxed, 0.0, 0.0
    for _ in range(2):  # the rest may slope
        rise = _interpolate(along, tops, z + sweep * math.sin(swing)) - (y - sweep * math.cos(relaxed))
        shrug = _shrug(arm, rise)
        swing = math.acos(clamp(math.cos(relaxed) - max(rise - shrug, 0.0) / sweep, -1.0, 1.0))
    elbow = x + arm.sign * out, y + shrug - sweep * math.cos(swing), z + sweep * math.sin(swing)
    if rise < -_DROOP * arm.upper or swing - 0.5 * arm.recline > _MAX_SWING or elbow[2] + 0.4 * arm.fore > along[-1]:
        return not_found
    ahead = min(elbow[2] + 0.8 * arm.fore, along[-1])
    wrist = add_scaled(elbow, direction(minus((lane_x, _interpolate(along, tops, ahead), ahead), elbow)), arm.fore)
    collision = _share_in_chair(bvh, stack, arm.shoulder, elbow, arm.radius)
    collision += 15 / arm.size * _depth_in_body(skin, elbow, arm.radius)
    collision += _share_in_chair(bvh, stack, elbow, wrist, 0.8 * arm.radius)
    return ArmTarget(collision < 0.55, elbow, wrist, shrug)


@kernel
def _interpolate(along: Array, tops: Array, z: float) -> float:
    after = 1
    while after < len(along) - 1 and along[after] < z:
        after += 1
    share = clamp((z - along[after - 1]) / (along[after] - along[after - 1]), 0.0, 1.0)
    return tops[after - 1] + share * (tops[after] - tops[after - 1])


@kernel
def on_table(arm: Arm, table: Slab, hands: float, slack: float) -> tuple[ArmTarget, float, float]:
    """Return the target, how far the hand falls short, and the hanging elbow's height over the table."""
    (x, y, z), surface = arm.shoulder, table.top + _OVER_TABLE * arm.radius
    relaxed = max(_RELAXED_SWING, 0.8 * arm.recline)
    wanted = table.rear + hands - 0.93 * arm.fore - z
    ahead = clamp(wanted, arm.upper * math.sin(relaxed), arm.upper * math.sin(_MAX_SWING))
    sweep, behind_edge = math.sqrt(arm.upper**2 - ahead**2), table.rear - z - ahead
    spread = arm.spread + 0.05
    rise = surface - clamp(0.22 * behind_edge, 0.0, slack) - (y - sweep * math.cos(spread))
    shrug = _shrug(arm, rise)
    spread = min(math.acos(clamp(math.cos(spread) - max(rise - shrug, 0.0) / sweep, -1.0, 1.0)), 1.25 * _MAX_SPREAD)
    elbow = x + arm.sign * sweep * math.sin(spread), y + shrug - sweep * math.cos(spread), z + ahead
    # From below, the forearm lies across the edge; from above, it slopes down to the hand.
    run = max(behind_edge, 0.2 * arm.fore) if elbow[1] < surface else 0.9 * arm.fore
    inward = 0.7 * (x - 0.2 * arm.sign * arm.upper - elbow[0]) / arm.fore
    wrist = add_scaled(elbow, direction((inward * run, surface - elbow[1], run)), arm.fore)
    found = wrist[2] > table.rear + 0.1 * arm.fore and abs(wrist[1] - elbow[1]) < 0.8 * arm.fore
    hanging = y - arm.upper * math.cos(arm.spread) * math.cos(relaxed) - surface
    return ArmTarget(found, elbow, wrist, shrug), max(wanted - ahead, 0.0), hanging


@kernel
def in_lap(bvh: TriangleTree, skin: BodySurface, arm: Arm, hip: Vector, knee: Vector, furthest: float) -> ArmTarget:
    """Search spots on the thigh and, for each, the elbow's swivel from behind, through outward, to in front.

    The wrist stays behind z = `furthest` if it can.
    """
    points, stack, straight = skin.points, new_stack(), arm.upper + arm.fore
    best, least, size = ArmTarget(False, ZERO, ZERO, 0.0), np.inf, arm.size
    for step in (7, 8, 6, 9, 5, 10, 4, 11, 3):  # the likeliest first, so that few are tested
        x, y, z = add_scaled(hip, minus(knee, hip), step / 13)
        top = y
        for row in range(len(points)):
            if max(abs(points[row, 0] - x), abs(points[row, 2] - z)) < 0.03 * size and points[row, 1] < y + 0.25 * size:
                top = max(top, points[row, 1])
        to_spot = minus((x, top + 0.03 * size, z), arm.shoulder)
        line, span = direction(to_spot), min(length(to_spot), 0.985 * straight)
        along = (arm.upper**2 - arm.fore**2 + span**2) / (2 * span)
        behind = direction(cross((1.0, 0.0, 0.0), line))
        outward = scaled(direction(add_scaled((1.0, 0.0, 0.0), line, -line[0])), arm.sign)
        wrist, bend = add_scaled(arm.shoulder, line, span), math.sqrt(abs(arm.upper**2 - along**2))
        for degrees in range(10, 140, 7):
            swivel = math.radians(degrees)
            cost = 0.1 * swivel + 2 * abs(length(to_spot) / straight - _RELAXED_REACH)
            cost += (8 * (length(to_spot) - span) + 30 * max(wrist[2] - furthest, 0.0)) / size
            if cost >= least:
                break
            elbow = add_scaled(add_scaled(arm.shoulder, line, along), behind, bend * math.cos(swivel))
            elbow = add_scaled(elbow, outward, bend * math.sin(swivel))
            middle = add_scaled(elbow, minus(wrist, elbow), 0.5)
            in_body = _depth_in_body(skin, elbow, arm.radius) + _depth_in_body(skin, middle, 0.8 * arm.radius)
            cost += 12 * in_body / size
            if cost < least:
                cost += 3 * _share_in_chair(bvh, stack, arm.shoulder, elbow, 1.4 * arm.radius)
                cost += 3 * _share_in_chair(bvh, stack, elbow, wrist, 1.2 * arm.radius)
            if cost < least:
                best, least = ArmTarget(True, elbow, wrist, 0.0), cost
    return best
