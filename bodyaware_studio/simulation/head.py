"""Bends the neck: forward to look ahead, or back onto a headrest that is near enough."""

import math
from enum import Enum, auto

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import dof_of
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.geometry.vectors import ease
from bodyaware_studio.simulation.posture_intent import PostureIntent
from bodyaware_studio.simulation.probes import RayProbes, recline_of
from bodyaware_studio.simulation.samples import SampleGroup

NECK_SHARE = 0.65  # of a recline, that the neck makes up for in looking ahead; the eyes do the rest
# In degrees, and assumed.
_MAX_NECK_BEND = 41.0
_CLEAR_OF_AN_EDGE = 7.0  # of neck bend: a back that ends at the nape is no headrest
_NECK, _HEAD = dof_of(BodyJoint.NECK, 0), dof_of(BodyJoint.HEAD, 0)


class HeadSupport(Enum):
    NONE = auto()  # nothing is behind the head
    UNUSED = auto()
    RESTED_ON = auto()


def aim_head(probes: RayProbes, pose: Array, intent: PostureIntent, leans_back: bool) -> tuple[Array, HeadSupport]:
    """Return the pose with its neck bent, and what the head makes of the chair."""
    recline = math.degrees(recline_of(pose))
    bend = looking = min(NECK_SHARE * recline + intent.head_down, _MAX_NECK_BEND)
    if not leans_back:
        return _with_neck_bent(pose, looking), HeadSupport.NONE
    neck = probes.joints(pose)[BodyJoint.NECK]
    for _ in range(4):
        gaps, heights = probes.behind(SampleGroup.BACK_OF_HEAD, _with_neck_bent(pose, bend), neck)
        if math.isinf(closing := (gaps / np.maximum(heights, 0.05 * probes.sitter.size)).min()):
            return _with_neck_bent(pose, looking), HeadSupport.NONE
        bend = min(max(bend - 1.2 * math.degrees(math.atan(closing)), -30.0), _MAX_NECK_BEND)
        if abs(closing) < 0.02:
            break
    resting = ease(0.0, 0.04, _back_above_head(probes, _with_neck_bent(pose, bend)))
    if (clear := bend + _CLEAR_OF_AN_EDGE * (1 - resting)) > looking:
        bend = clear
    else:
        # The further people lie back, the more of the view they will give up for a headrest.
        tolerance = 8 + 3 * max(recline - 20, 0)
        resting *= ease(tolerance + 14, tolerance, looking - bend) if intent.rests_head and closing < 0.06 else 0.0
        bend = looking + (bend - looking) * resting
    return _with_neck_bent(pose, bend), HeadSupport.RESTED_ON if resting > 0.9 else HeadSupport.UNUSED


def _with_neck_bent(pose: Array, degrees: float) -> Array:
    bent = pose.copy()
    bent[_NECK], bent[_HEAD] = 0.6 * math.radians(degrees), 0.4 * math.radians(degrees)
    return bent


def _back_above_head(probes: RayProbes, pose: Array) -> float:
    """Return how far the back extends beyond the base of the skull, as a share of stature."""
    seat, (_, y, z) = probes.scene.seat, probes.joints(pose)[BodyJoint.HEAD]
    assert seat.back is not None
    up, ahead = y - seat.level_at(seat.back.foot_z), z - seat.back.foot_z
    along = up * math.cos(seat.back.recline) - ahead * math.sin(seat.back.recline)
    return float(seat.back.length - along) / probes.sitter.sizes.stature
