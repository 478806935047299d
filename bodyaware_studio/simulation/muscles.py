"""The joint springs of each stage of sitting down. Stiffness is in N·m/rad for a `muscle_scale` of 1, and assumed."""

import math
from functools import cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import POSE_SIZE, dof_of, rotations
from bodyaware_studio.body.skeleton import PARENTS, SPINE, BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.simulation.equilibrium import DofMap, Springs
from bodyaware_studio.simulation.placement import InitialPlacement
from bodyaware_studio.simulation.sitter import Sitter

X, Y, Z = 0, 1, 2
_TILT, _ROLL = dof_of(BodyJoint.PELVIS, X), dof_of(BodyJoint.PELVIS, Z)
_SIDE_BENDS = [dof_of(joint, Z) for joint in SPINE[:2]]
_ROLL_DAMPING, _RIGHTING = 300.0, 3.0  # the second is the spine's side bend for each radian of roll
_TRUNK_STIFFNESS = 260.0
_LEANING_TORQUE = 3.0  # N·m with which people settle against a back
# N·m with which the stretched buttocks and hamstrings open both hips. It costs no effort, and moves
# weight from the sit bones to the thighs and the feet. Calibrated on the feet's share.
PASSIVE_HIP_TORQUE = 13.0
_MAX_LEAN_BACK = math.radians(7)  # of the trunk towards the back, beyond its first placement
_HOLDING_STIFFNESS = 1200.0
_NECK_STIFFNESS = 30.0
_BUTTOCKS_STIFFNESS = 1.5e4  # N/m
_SETTLING_JOINTS = {
    (BodyJoint.PELVIS, Y): 3000.0,
    (BodyJoint.PELVIS, Z): 1500.0,
    **{(joint, X): 900.0 for joint in SPINE},
    (BodyJoint.NECK, X): _NECK_STIFFNESS,
    (BodyJoint.LEFT_HIP, X): 3.0,
    (BodyJoint.LEFT_HIP, Z): 150.0,
    (BodyJoint.LEFT_KNEE, X): 3.0,
    (BodyJoint.LEFT_ANKLE, X): 2.0,
    (BodyJoint.LEFT_ANKLE, Z): 4.0,
}
_SHIN_AND_SOLE = {BodyJoint.LEFT_KNEE: 400.0, BodyJoint.LEFT_ANKLE: 30.0}
_MUSCLE_JOINTS = {
    **{(joint, X): _HOLDING_STIFFNESS for joint in (*SPINE, BodyJoint.LEFT_HIP)},
    **{(joint, Z): _HOLDING_STIFFNESS for joint in SPINE[:2]},
    (BodyJoint.LEFT_HIP, Z): _HOLDING_STIFFNESS / 2,
    (BodyJoint.NECK, X): _NECK_STIFFNESS,
    (BodyJoint.LEFT_KNEE, X): 25.0,
    (BodyJoint.LEFT_ANKLE, X): 25.0,
}
_UPPER_SPINE = [dof_of(joint, X) for joint in (*SPINE, BodyJoint.NECK)]
_Resting = tuple[bool, ...]  # whether the left arm, and the right, lies on an armrest or the table


def _on_both_sides(stiffness: dict[tuple[BodyJoint, int], float]) -> dict[int, float]:
    return {dof_of(each, axis): value for (joint, axis), value in stiffness.items() for each in (joint, joint.opposite)}


def _diagonal(stiffness: dict[int, float]) -> Array:
    values = np.zeros(POSE_SIZE)
    values[list(stiffness)] = list(stiffness.values())
    return np.diag(values)


@cache
def _pitch(joint: int) -> Array:
    """Return the row that gives a bone's forward pitch in the world, as the sum of the pitches along its chain."""
    row = np.zeros(POSE_SIZE)
    while joint >= 0:
        row[dof_of(joint, X)] = 1
        joint = PARENTS[joint]
    return row


@cache
def _settling_stiffness(symmetric: bool, shins_keep_pitch: bool, raised_hip: BodyJoint | None) -> tuple[DofMap, Array]:
    joints = {X: 2e4, Y: 0.0, Z: 0.0, _TILT: 0.0} | _on_both_sides(_SETTLING_JOINTS)
    if raised_hip:
        joints[dof_of(raised_hip, X)] = _HOLDING_STIFFNESS
    stiffness = _diagonal(joints)
    for joint, value in _SHIN_AND_SOLE.items():
        for each in (joint, joint.opposite):
            row = _pitch(each) if shins_keep_pitch else np.eye(POSE_SIZE)[dof_of(each, X)]
            stiffness += value * np.outer(row, row)
    return DofMap.of(joints, symmetric), stiffness


class SettlingSprings:
    """Springs that guide the body into its posture. The hips are slack, so the legs lie under their own weight."""

    def __init__(self, sitter: Sitter, placement: InitialPlacement, gravity: Array, symmetric: bool) -> None:
        muscle_scale, self._leans_back = sitter.muscle_scale, placement.leans_back
        self._tilt_stiffness = muscle_scale * _TRUNK_STIFFNESS * (1 if placement.leans_back else 4)
        self._first_tilt = placement.pose[_TILT]
        hips = [hip for hip in (BodyJoint.LEFT_HIP, BodyJoint.RIGHT_HIP) if hip != placement.raised_hip]
        self._thighs = sum(_pitch(hip) for hip in hips) / len(hips)
        # Behind the balance point the trunk falls onto the back; in front of it, it must be drawn there.
        joints = bone_transforms(sitter.skeleton.joints, placement.pose)[1]
        about_hips = gravity[_TILT] - sitter.weight * (joints[BodyJoint.LEFT_HIP, Z] - joints[BodyJoint.PELVIS, Z])
        toppling = about_hips - sum(gravity[dof_of(hip, X)] for hip in hips)
        settling = max(toppling + muscle_scale * _LEANING_TORQUE, muscle_scale * PASSIVE_HIP_TORQUE)
        self._lean_torque = settling if placement.leans_back else toppling

        dof_map, stiffness = _settling_stiffness(symmetric, placement.shins_keep_pitch, placement.raised_hip)
        stiffness = muscle_scale * stiffness
        # The seat holds the buttocks, not the pelvis's centre, so the pelvis rolls about them.
        buttocks = np.array([1, -sitter.sizes.pelvis_over_seat])
        stiffness[Z : _TILT + 1, Z : _TILT + 1] += muscle_scale * _BUTTOCKS_STIFFNESS * np.outer(buttocks, buttocks)
        stiffness[_TILT, _TILT] += self._tilt_stiffness
        preload = np.zeros(POSE_SIZE)
        preload[_UPPER_SPINE] = np.maximum(gravity[_UPPER_SPINE], 0)  # the back's muscles keep it from sagging
        self._springs = Springs(dof_map, placement.pose, stiffness, preload)

    def springs_at(self, pose: Array) -> Springs:
        tilt = self._first_tilt
        if self._leans_back:  # the trunk is let down until the back, not a muscle, stops it
            tilt = min(max(pose[_TILT], tilt - _MAX_LEAN_BACK), tilt)
        on_trunk = self._lean_torque + self._tilt_stiffness * (self._first_tilt - tilt)
        # Only hip muscles can tilt the trunk, so the thighs get the opposite torque.
        on_thighs = self._lean_torque + self._tilt_stiffness * (pose[_TILT] - tilt)
        preload = self._springs.preload + on_trunk * _pitch(BodyJoint.PELVIS) - on_thighs * self._thighs
        return self._springs._replace(preload=preload)


def _arm_stiffness(resting: _Resting) -> dict[int, float]:
    stiffness: dict[int, float] = {}
    for side, supported in enumerate(resting):
        stiffness |= {dof_of(BodyJoint.LEFT_SHOULDER + side, axis): 25.0 if supported else 60.0 for axis in (X, Y, Z)}
        stiffness |= {dof_of(BodyJoint.LEFT_ELBOW + side, Y): 10.0, dof_of(BodyJoint.LEFT_WRIST + side, Z): 2.5}
        if supported:  # the shoulder lets go, so that the rest takes the arm's weight
            stiffness[dof_of(BodyJoint.LEFT_COLLAR + side, Z)] = 25.0
    return stiffness


@cache
def _slack_stiffness(symmetric: bool, resting: _Resting) -> tuple[DofMap, Array]:
    return DofMap.of(_arm_stiffness(resting), symmetric), _diagonal(_arm_stiffness(resting))


def slack_arm_springs(pose: Array, gravity: Array, resting: _Resting, muscle_scale: float, symmetric: bool) -> Springs:
    """Return the springs that let the arms down. An unsupported arm keeps its place, unless the chair pushes it."""
    (dof_map, stiffness), preload = _slack_stiffness(symmetric, resting), np.zeros(POSE_SIZE)
    for side, supported in enumerate(resting):
        if not supported:
            joints = [joint + side for joint in (BodyJoint.LEFT_SHOULDER, BodyJoint.LEFT_ELBOW, BodyJoint.LEFT_WRIST)]
            rotations(preload)[joints] = rotations(gravity)[joints]
    return Springs(dof_map, pose, muscle_scale * stiffness, preload)


@cache
def _muscle_stiffness(symmetric: bool, resting: _Resting) -> tuple[DofMap, Array]:
    joints = _on_both_sides(_MUSCLE_JOINTS) | {key: 2 * value for key, value in _arm_stiffness(resting).items()}
    return DofMap.of([*range(6), *joints], symmetric), _diagonal(joints | {_ROLL: _ROLL_DAMPING})


class MuscleSprings:
    """Springs that stand for muscles alone. They carry the `load` on each joint, and at rest none acts on the root."""

    def __init__(self, pose: Array, load: Array, resting: _Resting, muscle_scale: float, symmetric: bool) -> None:
        dof_map, stiffness = _muscle_stiffness(symmetric, resting)
        preload = load * (stiffness.diagonal() > 0)
        preload[_ROLL] = 0
        self._springs = Springs(dof_map, pose, muscle_scale * stiffness, preload)

    def springs_at(self, pose: Array) -> Springs:
        """Return the springs, with the spine bent against the pelvis's roll, since two sit bones are a narrow base.

        The spring on the roll is reset to each pose, so it only damps the motion, and ends slack.
        """
        rest = self._springs.rest.copy()
        rest[_SIDE_BENDS] -= _RIGHTING * (pose[_ROLL] - rest[_ROLL]) / len(_SIDE_BENDS)
        rest[_ROLL] = pose[_ROLL]
        return self._springs._replace(rest=rest)
