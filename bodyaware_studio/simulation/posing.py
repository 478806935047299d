"""Places a body in a posture that was asked for, changing only what the chair and the floor forbid."""

import math
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import PLAIN_ANGLES, PoseAngles, number, rotations, within_limits
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.simulation.footing import Foothold, find_foothold
from bodyaware_studio.simulation.placement import (
    AHEAD_OF_BALANCE,
    InitialPlacement,
    first_guess,
    hip_level,
    room_behind,
)
from bodyaware_studio.simulation.posture_intent import SHIFTS, Shift
from bodyaware_studio.simulation.probes import RayProbes, recline_of
from bodyaware_studio.simulation.samples import SampleGroup, posed
from bodyaware_studio.simulation.sit import Posture
from bodyaware_studio.simulation.sitter import Sitter

_MOST_SLOUCH = 0.03  # of stature: how far the hips come forward to make room for a reclined trunk
_RAISED = 0.035  # of stature: a knee this far above the other is crossed over it, or held up
_BACK_TO_BALANCE = math.radians(3)
_KNEE_OFF_MIDDLE = 0.035  # of stature
_LEANS_WITHIN = math.radians(4)  # a back as near as this is leaned on


def with_sit_bones_level(sitter: Sitter, asked: Array) -> Sitter:
    """Skinning lifts a buttock with its thigh, by 25 mm if the leg is crossed. But sit bones belong to the pelvis."""
    samples, rump, pose = sitter.rough.samples, sitter.rough.part(SampleGroup.UNDER_RUMP), within_limits(asked)
    pose[number(BodyJoint.PELVIS, 1) : number(BodyJoint.PELVIS, 3)] = 0
    heights, on_left = posed(samples, rump, sitter.skeleton.joints, pose)[0][:, 1], samples["rest"][rump, 0] > 0
    left_higher = float(heights[on_left].min() - heights[~on_left].min())
    return replace(
        sitter, rough=sitter.rough.with_buttock_lowered(left_higher), fine=sitter.fine.with_buttock_lowered(left_higher)
    )


def place_as_asked(probes: RayProbes, asked: Array, shift: Shift) -> InitialPlacement:
    build, seat, (y, z) = probes.sitter.build, probes.scene.seat, first_guess(probes)
    pose, foothold = within_limits(asked), find_foothold(PoseAngles(), build, probes.scene, (y, z), uses_rails=False)
    if not shift.leans:
        balance = math.radians(build.balance - AHEAD_OF_BALANCE)
        pose = _reclined_by(pose, min(balance - recline_of(pose), 0))
    left, right = probes.joints(pose)[[BodyJoint.LEFT_KNEE, BodyJoint.RIGHT_KNEE], 1]
    held_up = None
    if abs(left - right) > _RAISED * build.stature:
        held_up = BodyJoint.LEFT_HIP if left > right else BodyJoint.RIGHT_HIP
        pose = pose if shift == SHIFTS[0] else _over_lower_leg(probes, pose, held_up)
    pose = _with_legs_clear(probes, probes.with_hips_at(pose, y, z), foothold)

    along_back = max(seat.back.recline if seat.back else 0.0, 0.0)
    upright = probes.with_hips_at(_reclined_by(pose, min(along_back - recline_of(pose), 0)), y, z)
    slide = room_behind(probes, upright, (y, z), probes.room_for_calves(pose))
    if seat.back:
        for_trunk = probes.behind(SampleGroup.BACK, pose, (0.0, y, z))[0].min() / math.cos(min(along_back, 1.1))
        slide = min(slide, max(for_trunk, slide - _MOST_SLOUCH * build.stature))
    z -= slide - shift.forward * build.stature
    y = hip_level(build, probes.scene, z)
    y += probes.lift(probes.with_hips_at(pose, y, z))

    leans_back = False
    for _ in range(3 * (seat.back is not None)):
        gaps, heights = probes.behind(SampleGroup.BACK, pose := probes.with_hips_at(pose, y, z), (0.0, y, z))
        closing = math.atan((gaps / np.maximum(heights, 0.06 * build.stature)).min())
        if leans_back := closing < _LEANS_WITHIN and shift.leans:
            pose = _reclined_by(pose, closing)
    pose = _with_legs_clear(probes, probes.with_hips_at(pose, y, z), foothold)
    swing = math.radians(probes.shin_swing(pose))
    pose[[number(BodyJoint.LEFT_KNEE, 0), number(BodyJoint.RIGHT_KNEE, 0)]] -= swing
    return InitialPlacement(
        within_limits(pose), Posture.AS_ASKED, leans_back, foothold, shins_steered=False, held_up=held_up
    )


def _over_lower_leg(probes: RayProbes, pose: Array, raised: BodyJoint) -> Array:
    """If they cannot balance with one foot off the floor, people draw the other knee in and sit back a little."""
    build, hip, side = probes.sitter.build, raised.twin, 1 if raised is BodyJoint.LEFT_HIP else -1
    pose = _reclined_by(pose, max(math.radians(build.balance) + _BACK_TO_BALANCE - recline_of(pose), 0))
    joints = probes.joints(pose)
    outward = side * (joints[BodyJoint.PELVIS, 0] - joints[hip + 3, 0]) - _KNEE_OFF_MIDDLE * build.stature
    inward = Rotation.from_rotvec([0, side * max(outward, 0) / build.thigh, 0])
    rotations(pose)[hip] = (inward * Rotation.from_rotvec(rotations(pose)[hip])).as_rotvec()
    return pose


def _reclined_by(pose: Array, radians: float) -> Array:
    return PLAIN_ANGLES["Recline"].set(pose, recline_of(pose) + radians)


def _with_legs_clear(probes: RayProbes, pose: Array, foothold: Foothold) -> Array:
    """Raises the thighs out of the seat and the feet out of the floor. The shins keep their pitch."""
    build, scene = probes.sitter.build, probes.scene
    for _ in range(3):
        joints = probes.joints(pose)
        _, up, ahead = (
            joints[[BodyJoint.LEFT_KNEE, BodyJoint.RIGHT_KNEE]] - joints[[BodyJoint.LEFT_HIP, BodyJoint.RIGHT_HIP]]
        ).T
        in_seat = scene.seat.slope - math.radians(4) - np.arctan2(up, ahead).min()
        in_floor = foothold.top + scene.solids.shoe - probes.skin(SampleGroup.SOLES, pose)[0][:, 1].min()
        if (rise := max(in_seat, in_floor / build.thigh)) < 0.002:
            break
        pose = within_limits(PLAIN_ANGLES["Knees raised"].set(pose, PLAIN_ANGLES["Knees raised"].of(pose) + rise))
    return pose
