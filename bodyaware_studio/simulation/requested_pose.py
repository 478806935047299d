"""Places a body in a requested pose, changing only what the chair and the floor forbid."""

import math
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import POSTURE_ANGLES, PoseAngles, clamp_to_limits, dof_of, rotations
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.simulation import placement
from bodyaware_studio.simulation.footing import Foothold, find_foothold
from bodyaware_studio.simulation.placement import InitialPlacement
from bodyaware_studio.simulation.posture_intent import STRATEGIES, Strategy
from bodyaware_studio.simulation.probes import RayProbes, recline_of
from bodyaware_studio.simulation.samples import SampleGroup, pose_samples
from bodyaware_studio.simulation.sit import Posture
from bodyaware_studio.simulation.sitter import Sitter

_MAX_SLOUCH = 0.03  # of stature: how far the hips come forward to make room for a reclined trunk
_RAISED = 0.035  # of stature: a knee this far above the other is crossed over it, or held up
_BACK_TO_BALANCE = math.radians(3)
_KNEE_OFF_MIDDLE = 0.035  # of stature
# Of stature: how far a thigh gives over the seat's edge, and how far behind that edge the hips stay. Both are assumed.
_THIGH_GIVE, _LEAST_ON_SEAT = 0.025, 0.1
_LEANS_WITHIN = math.radians(4)  # a back as near as this is leaned on
_HIPS, _KNEES = [BodyJoint.LEFT_HIP, BodyJoint.RIGHT_HIP], [BodyJoint.LEFT_KNEE, BodyJoint.RIGHT_KNEE]


def level_sit_bones(sitter: Sitter, asked: Array) -> Sitter:
    """Undo the skinning's lift of a buttock with its thigh (25 mm if crossed): sit bones belong to the pelvis."""
    samples, rump, pose = sitter.coarse.samples, sitter.coarse.group(SampleGroup.UNDER_RUMP), clamp_to_limits(asked)
    pose[dof_of(BodyJoint.PELVIS, 1) : dof_of(BodyJoint.PELVIS, 3)] = 0
    heights, on_left = pose_samples(samples, rump, sitter.skeleton.joints, pose)[0][:, 1], samples["rest"][rump, 0] > 0
    left_higher = float(heights[on_left].min() - heights[~on_left].min())
    coarse, fine = (skin.with_buttock_lowered(left_higher) for skin in (sitter.coarse, sitter.fine))
    return replace(sitter, coarse=coarse, fine=fine)


def place_as_asked(probes: RayProbes, asked: Array, strategy: Strategy) -> InitialPlacement:
    sizes, seat, (y, z) = probes.sitter.sizes, probes.scene.seat, placement.guess_hips(probes)
    pose, foothold = clamp_to_limits(asked), find_foothold(PoseAngles(), sizes, probes.scene, (y, z), uses_rails=False)
    if not strategy.leans:
        balance = math.radians(sizes.balance - placement.AHEAD_OF_BALANCE)
        pose = _recline(pose, min(balance - recline_of(pose), 0))
    left, right = probes.joints(pose)[_KNEES, 1]
    raised_hip = None
    if abs(left - right) > _RAISED * sizes.stature:
        raised_hip = BodyJoint.LEFT_HIP if left > right else BodyJoint.RIGHT_HIP
        pose = pose if strategy == STRATEGIES[0] else _balance_on_one_leg(probes, pose, raised_hip)
    perch_z = _perch(probes, pose)
    pose = _clear_legs(probes, probes.with_hips_at(pose, y, z), foothold)

    along_back = max(seat.back.recline if seat.back else 0.0, 0.0)
    upright = probes.with_hips_at(_recline(pose, min(along_back - recline_of(pose), 0)), y, z)
    slide = placement.room_behind(probes, upright, (y, z), probes.room_for_calves(pose))
    if seat.back:
        for_trunk = probes.behind(SampleGroup.BACK, pose, (0.0, y, z))[0].min() / math.cos(min(along_back, 1.1))
        slide = min(slide, max(for_trunk, slide - _MAX_SLOUCH * sizes.stature))
    z = max(z - slide + strategy.forward * sizes.stature, perch_z)
    y = placement.hip_level(probes.sitter, probes.scene, z)
    y += probes.lift(probes.with_hips_at(pose, y, z))

    leans_back = False
    for _ in range(3 if seat.back else 0):
        pose = probes.with_hips_at(pose, y, z)
        gaps, heights = probes.behind(SampleGroup.BACK, pose, (0.0, y, z))
        closing = math.atan((gaps / np.maximum(heights, 0.06 * sizes.stature)).min())
        if leans_back := closing < _LEANS_WITHIN and strategy.leans:
            pose = _recline(pose, closing)
    pose = _clear_legs(probes, probes.with_hips_at(pose, y, z), foothold)
    swing = math.radians(probes.shin_swing(pose))
    pose[[dof_of(BodyJoint.LEFT_KNEE, 0), dof_of(BodyJoint.RIGHT_KNEE, 0)]] -= swing
    pose = clamp_to_limits(pose)
    return InitialPlacement(pose, Posture.AS_ASKED, leans_back, foothold, shins_keep_pitch=False, raised_hip=raised_hip)


def _perch(probes: RayProbes, pose: Array) -> float:
    """Return the least z of the hips at which thighs that slope down, as in this pose, clear the seat's front."""
    seat, stature, joints = probes.scene.seat, probes.sitter.sizes.stature, probes.joints(pose)
    _, up, ahead = (joints[_KNEES] - joints[_HIPS]).T
    drop = min(seat.slope, 0.0) - float(np.arctan2(up, ahead).max())
    on_seat = _THIGH_GIVE / math.tan(min(drop, 1.0)) if drop > 0 else math.inf
    return seat.front_z - max(on_seat, _LEAST_ON_SEAT) * stature


def _balance_on_one_leg(probes: RayProbes, pose: Array, raised: BodyJoint) -> Array:
    """Draw the lower knee in and sit back a little, as people do to balance with one foot off the floor."""
    sizes, hip, side = probes.sitter.sizes, raised.opposite, 1 if raised is BodyJoint.LEFT_HIP else -1
    pose = _recline(pose, max(math.radians(sizes.balance) + _BACK_TO_BALANCE - recline_of(pose), 0))
    joints, knee = probes.joints(pose), _KNEES[_HIPS.index(hip)]
    outward = side * (joints[BodyJoint.PELVIS, 0] - joints[knee, 0]) - _KNEE_OFF_MIDDLE * sizes.stature
    inward = Rotation.from_rotvec([0, side * max(outward, 0) / sizes.thigh, 0])
    rotations(pose)[hip] = (inward * Rotation.from_rotvec(rotations(pose)[hip])).as_rotvec()
    return pose


def _recline(pose: Array, radians: float) -> Array:
    return POSTURE_ANGLES["Recline"].set(pose, recline_of(pose) + radians)


def _clear_legs(probes: RayProbes, pose: Array, foothold: Foothold) -> Array:
    """Raise the thighs out of the seat and the feet out of the floor. The shins keep their pitch."""
    sizes, scene = probes.sitter.sizes, probes.scene
    for _ in range(3):
        joints = probes.joints(pose)
        _, up, ahead = (joints[_KNEES] - joints[_HIPS]).T
        in_seat = scene.seat.slope - math.radians(4) - np.arctan2(up, ahead).min()
        in_floor = foothold.top + scene.colliders.shoe - probes.skin(SampleGroup.SOLES, pose)[0][:, 1].min()
        if (rise := max(in_seat, in_floor / sizes.thigh)) < 0.002:
            break
        pose = clamp_to_limits(POSTURE_ANGLES["Knees raised"].set(pose, POSTURE_ANGLES["Knees raised"].of(pose) + rise))
    return pose
