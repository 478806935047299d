"""The springs that guide a body from its first placement into its posture. Constants are assumed unless marked."""

import math
from functools import cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import POSE_SIZE, dof_of, set_both_sides
from bodyaware_studio.body.skeleton import SPINE, BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.simulation.equilibrium import DofMap, Springs
from bodyaware_studio.simulation.head import NECK_SHARE
from bodyaware_studio.simulation.joint_springs import (
    HOLDING_STIFFNESS,
    NECK,
    NECK_STIFFNESS,
    SPINE_BENDS,
    TILT,
    TRUNK_PITCH,
    X,
    Y,
    Z,
    diagonal,
    on_both_sides,
    pitch_of,
)
from bodyaware_studio.simulation.ligaments import RELAXED_SPINE, passive_torques
from bodyaware_studio.simulation.placement import InitialPlacement
from bodyaware_studio.simulation.sitter import Sitter

_TRUNK_STIFFNESS, _HELD_SPINE = 260.0, 900.0  # the second is of each joint, while muscles keep the spine erect
_LEANING_TORQUE = 3.0  # N·m with which people settle against a back
_MAX_LEAN = math.radians(9)  # by which a leaning trunk may leave its first placement
_BUTTOCKS_STIFFNESS = 1.5e4  # N/m
# Someone who leans back wriggles forward once the backrest presses harder than their grip on the seat.
_GRIP_M = 0.015  # over which the grip builds up
_LONGEST_SLIDE = 0.072  # of stature: by then the sitter resists twice as hard; tuned
_ON_SLOPE = 0.5  # of the weight: what a sloping seat pushes back towards the backrest, for each unit of its sine
_SETTLING_JOINTS = {
    (BodyJoint.PELVIS, Y): 3000.0,
    (BodyJoint.PELVIS, Z): 1500.0,
    (BodyJoint.LEFT_HIP, X): 3.0,
    (BodyJoint.LEFT_HIP, Z): 150.0,
    (BodyJoint.LEFT_KNEE, X): 3.0,
    (BodyJoint.LEFT_ANKLE, X): 2.0,
    (BodyJoint.LEFT_ANKLE, Z): 4.0,
}
_TRUNK_PITCH_SQUARED = np.outer(TRUNK_PITCH, TRUNK_PITCH)
_SHIN_AND_SOLE = {BodyJoint.LEFT_KNEE: 400.0, BodyJoint.LEFT_ANKLE: 30.0}
# How the rest of the body typically follows, for each radian by which the lumbar spine rounds.
_WITH_SLUMP = np.zeros(POSE_SIZE)
_WITH_SLUMP[[Z, TILT, NECK]] = -0.025, -0.58, -0.26
set_both_sides(_WITH_SLUMP, BodyJoint.LEFT_HIP, (0.75, 0.0, 0.0))
set_both_sides(_WITH_SLUMP, BodyJoint.LEFT_KNEE, (-0.19, 0.0, 0.0))
_UPPER_SPINE = [dof_of(joint, X) for joint in (*SPINE, BodyJoint.NECK)]


@cache
def _settling_stiffness(symmetric: bool, shins_keep_pitch: bool, raised_hip: BodyJoint | None) -> tuple[DofMap, Array]:
    joints = {X: 2e4, Y: 0.0, Z: 0.0, TILT: 0.0, NECK: 0.0} | dict.fromkeys(SPINE_BENDS, 0.0)
    joints |= on_both_sides(_SETTLING_JOINTS)
    if raised_hip:
        joints[dof_of(raised_hip, X)] = HOLDING_STIFFNESS
    stiffness = diagonal(joints)
    gaze = np.eye(POSE_SIZE)[NECK] + NECK_SHARE * pitch_of(BodyJoint.SPINE3)  # the neck straightens as the chest sinks
    stiffness += NECK_STIFFNESS * np.outer(gaze, gaze)
    for joint, value in _SHIN_AND_SOLE.items():
        for each in (joint, joint.opposite):
            row = pitch_of(each) if shins_keep_pitch else np.eye(POSE_SIZE)[dof_of(each, X)]
            stiffness += value * np.outer(row, row)
    return DofMap.of(joints, symmetric), stiffness


def _likely_slump(pose: Array) -> Array:
    """Return about how a relaxed sitter's pose will change. Starting from there halves the rounds of settling."""
    change = np.zeros(POSE_SIZE)
    for joint, dof, beyond in zip(SPINE, SPINE_BENDS, (5.0, 3.0), strict=False):
        change[dof] = max(math.radians(RELAXED_SPINE[joint].slack + beyond) - pose[dof], 0.0)
    return change + change.sum() * _WITH_SLUMP


class SettlingSprings:
    """Springs that guide the body into its posture. The hips are slack, so the legs lie under their own weight."""

    def __init__(
        self, sitter: Sitter, placement: InitialPlacement, gravity: Array, slope: float, symmetric: bool
    ) -> None:
        scale, pose, relaxed = sitter.muscle_scale, placement.pose, placement.relaxation
        self._leans_back, self._first_tilt = placement.leans_back, float(TRUNK_PITCH @ pose)
        self._may_sink = relaxed * _MAX_LEAN
        self._tilt_stiffness = scale * _TRUNK_STIFFNESS * (1 if placement.leans_back else 4)
        hips = [hip for hip in (BodyJoint.LEFT_HIP, BodyJoint.RIGHT_HIP) if hip != placement.raised_hip]
        self._thighs = sum(pitch_of(hip) for hip in hips) / len(hips)
        joints = bone_transforms(sitter.skeleton.joints, pose)[1]
        about_hips = gravity[TILT] - sitter.weight * (joints[BodyJoint.LEFT_HIP, Z] - joints[BodyJoint.PELVIS, Z])
        self._toppling = float(about_hips - sum(gravity[dof_of(hip, X)] for hip in hips))
        self._toppling_rate = sitter.sizes.upper_weight * sitter.sizes.upper_height
        passive = passive_torques(pose, scale)
        self._passive, self._pressing = -float(sum(passive[dof_of(hip, X)] for hip in hips)), scale * _LEANING_TORQUE

        dof_map, stiffness = _settling_stiffness(symmetric, placement.shins_keep_pitch, placement.raised_hip)
        stiffness = scale * stiffness + self._tilt_stiffness * _TRUNK_PITCH_SQUARED
        stiffness[X, X] /= sitter.size**2  # it resists a length, and not an angle
        preload = np.zeros(POSE_SIZE)
        preload[_UPPER_SPINE] = np.maximum(gravity[_UPPER_SPINE], 0)  # the back's muscles keep it from sagging
        for joint, dof in zip(SPINE, SPINE_BENDS, strict=True):
            stiffness[dof, dof] += scale / (relaxed / RELAXED_SPINE[joint].stiffness + (1 - relaxed) / _HELD_SPINE)
            preload[dof] = relaxed * passive[dof] + (1 - relaxed) * preload[dof]
        # The seat holds the buttocks, not the pelvis's centre, so the pelvis rolls about them.
        self._buttocks, self._grip = np.zeros(POSE_SIZE), sitter.weight * placement.grip
        self._buttocks[[Z, TILT]] = 1, -sitter.sizes.pelvis_over_seat
        self._sliding = np.outer(self._buttocks, self._buttocks)
        self._longest_slide, self._grip_length = _LONGEST_SLIDE * sitter.sizes.stature, _GRIP_M * sitter.size
        stiffness += scale * ((1 - relaxed) / sitter.size) ** 2 * _BUTTOCKS_STIFFNESS * self._sliding
        preload -= relaxed * _ON_SLOPE * sitter.weight * math.sin(slope) * self._buttocks
        self._springs = Springs(dof_map, pose, stiffness, preload)
        self.likely_change = relaxed * _likely_slump(pose)
        self.likely_change[Z] *= sitter.size

    def springs_at(self, pose: Array) -> Springs:
        tilted, allowed, torque = float(TRUNK_PITCH @ pose) - self._first_tilt, 0.0, self._toppling
        if self._leans_back:  # the trunk is let down until the back, not a muscle, stops it
            allowed = min(max(tilted, -_MAX_LEAN), self._may_sink)
            # Behind the balance point the trunk falls onto the back; in front of it, it must be drawn there.
            torque = max(self._toppling + self._toppling_rate * max(allowed, 0) + self._pressing, self._passive)
        # The hamstrings pull on the pelvis alone. Any further pull comes from muscles all along the trunk.
        on_trunk = torque - self._passive - self._tilt_stiffness * allowed
        # Only hip muscles can tilt the trunk, so the thighs get the opposite torque.
        on_thighs = torque + self._tilt_stiffness * (tilted - allowed)
        preload = on_trunk * TRUNK_PITCH + self._passive * pitch_of(BodyJoint.PELVIS) - on_thighs * self._thighs
        # Like friction, the grip builds up and then stays level. It is linearised about this pose.
        slid = float(self._buttocks @ (pose - self._springs.rest))
        held, slouch = math.tanh(slid / self._grip_length), max(slid, 0.0) / self._longest_slide
        force = self._grip * (held + slouch**4)
        tangent = self._grip * ((1 - held**2) / self._grip_length + 4 * slouch**3 / self._longest_slide)
        preload += self._springs.preload + (force - tangent * slid) * self._buttocks
        return self._springs._replace(stiffness=self._springs.stiffness + tangent * self._sliding, preload=preload)
