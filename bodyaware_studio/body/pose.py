"""Poses, their joint limits, and the posture angles that people think in.

A pose is 69 numbers: the root's translation in metres, then the axis-angle rotations, in radians, of the root and of
joints 1 to 21. All zeros is the T-pose.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import OPPOSITES, POSED_JOINT_COUNT, SPINE, BodyJoint

POSE_SIZE = 3 + 3 * POSED_JOINT_COUNT
_MIRROR_AXES = np.array([1.0, -1.0, -1.0])

# Degrees, for the axis-angle components (x, y, z) of the left and the middle joints. Hip, knee,
# ankle, elbow, trunk and neck follow clinical ranges of motion (Soucie et al. 2011, read at second
# hand); the trunk's and the neck's are shared among their joints. The rest are our own estimates.
_LIMITS_DEGREES = {
    BodyJoint.PELVIS: ((-180, 180), (-180, 180), (-180, 180)),
    BodyJoint.LEFT_HIP: ((-130, 17), (-33, 33), (-30, 39)),
    BodyJoint.LEFT_KNEE: ((0, 138), (-10, 10), (-10, 10)),
    BodyJoint.LEFT_ANKLE: ((-13, 55), (-25, 25), (-25, 25)),
    BodyJoint.LEFT_FOOT: ((-45, 30), (-5, 5), (-5, 5)),
    **dict.fromkeys(SPINE, ((-10, 30), (-10, 10), (-10, 10))),
    BodyJoint.NECK: ((-25, 25), (-40, 40), (-25, 25)),
    BodyJoint.HEAD: ((-20, 20), (-40, 40), (-20, 20)),
    BodyJoint.LEFT_COLLAR: ((-15, 15), (-25, 20), (-15, 35)),
    BodyJoint.LEFT_SHOULDER: ((-90, 90), (-110, 50), (-100, 79)),
    BodyJoint.LEFT_ELBOW: ((-60, 60), (-145, 0), (-45, 45)),
    BodyJoint.LEFT_WRIST: ((-80, 80), (-30, 30), (-70, 70)),
}


def _joint_limits() -> Array:
    limits = np.zeros((2, POSED_JOINT_COUNT, 3))
    for joint, ranges in _LIMITS_DEGREES.items():
        limits[:, joint] = np.radians(ranges).T
        limits[:, joint.opposite] = np.sort(limits[:, joint] * _MIRROR_AXES, axis=0)
    return limits


JOINT_LIMITS = _joint_limits()  # (2, 22, 3) radians: the lowest and the highest value of each rotation component


def rotations(pose: Array) -> Array:
    """Return a view of the pose's (22, 3) rotations."""
    return pose[3:].reshape(POSED_JOINT_COUNT, 3)


def dof_of(joint: int, axis: int) -> int:
    """Return the index in a pose of one component of a joint's rotation."""
    return 3 + 3 * joint + axis


def clamp_to_limits(pose: Array) -> Array:
    limited = np.array(pose, dtype=float)
    rotations(limited)[:] = np.clip(rotations(limited), *JOINT_LIMITS)
    return limited


def mirror_pose(pose: Array) -> Array:
    """Return the pose with left and right exchanged."""
    swapped = rotations(pose)[OPPOSITES[:POSED_JOINT_COUNT]] * _MIRROR_AXES
    return np.concatenate([pose[:3] * [-1, 1, 1], swapped.ravel()])


def set_both_sides(pose: Array, joint: BodyJoint, rotation: Array | Sequence[float]) -> None:
    """Give a joint this rotation and the opposite joint its mirror image."""
    (x, y, z), own, opposite = rotation, dof_of(joint, 0), dof_of(int(OPPOSITES[joint]), 0)
    pose[opposite], pose[opposite + 1], pose[opposite + 2] = x, -y, -z
    pose[own], pose[own + 1], pose[own + 2] = x, y, z


@lru_cache(maxsize=16)  # the arms' rotations are the same in all the poses that a sit tries
def _compose(*steps: tuple[int, float]) -> tuple[float, ...]:
    """Return the axis-angle vector of successive rotations about fixed axes, each given as (axis, radians)."""
    real, vector = 1.0, [0.0, 0.0, 0.0]  # a quaternion, in plain floats: the solver makes several poses a sit
    for axis, angle in steps:
        cosine, sine, after, before = math.cos(angle / 2), math.sin(angle / 2), (axis + 1) % 3, (axis + 2) % 3
        real, vector[axis] = cosine * real - sine * vector[axis], cosine * vector[axis] + sine * real
        u, v = vector[after], vector[before]
        vector[after], vector[before] = cosine * u - sine * v, cosine * v + sine * u
    length = math.hypot(*vector)
    return tuple(each * 2 * math.atan2(length, real) / (length or 1.0) for each in vector)


@dataclass(frozen=True)
class PoseAngles:
    """A symmetric pose as posture angles in degrees. The defaults sit bolt upright."""

    recline: float = 0.0  # of the trunk, backwards from the vertical
    slump: float = 8.0  # the pelvis rolls back by this much more, and the lumbar spine rounds
    thigh_rise: float = 0.0  # knees above the level; -90 is standing
    thigh_spread: float = 0.0
    shin_forward: float = 0.0  # feet ahead of the knees
    toes_up: float = 0.0
    arm_spread: float = 8.0  # upper arms out from the sides
    arm_forward: float = 0.0
    arm_inward: float = 0.0  # forearms swung towards the lap
    elbow_bend: float = 90.0
    palm_down: float = 0.0

    def pose(self) -> Array:
        rad = math.radians
        pose = np.zeros(POSE_SIZE)
        pelvis = rad(self.recline + self.slump)
        pose[dof_of(BodyJoint.PELVIS, 0)] = -pelvis
        pose[dof_of(BodyJoint.SPINE1, 0)] = 0.65 * rad(self.slump)
        pose[dof_of(BodyJoint.SPINE2, 0)] = 0.35 * rad(self.slump)
        # A reclining person tips the head forward to keep looking ahead.
        pose[dof_of(BodyJoint.NECK, 0)] = 0.4 * rad(self.recline)
        pose[dof_of(BodyJoint.HEAD, 0)] = 0.25 * rad(self.recline)
        hip = _compose((2, rad(self.thigh_spread)), (0, pelvis - rad(90 + self.thigh_rise)))
        set_both_sides(pose, BodyJoint.LEFT_HIP, hip)
        set_both_sides(pose, BodyJoint.LEFT_KNEE, (rad(90 + self.thigh_rise - self.shin_forward), 0, 0))
        level_sole = -rad(self.thigh_spread) * math.sin(rad(self.shin_forward - self.thigh_rise))
        set_both_sides(pose, BodyJoint.LEFT_ANKLE, (rad(self.shin_forward - self.toes_up), 0, level_sole))
        shoulder = _compose((0, rad(self.arm_inward)), (2, rad(self.arm_spread - 90)), (0, -rad(self.arm_forward)))
        set_both_sides(pose, BodyJoint.LEFT_SHOULDER, shoulder)
        set_both_sides(pose, BodyJoint.LEFT_ELBOW, _compose((0, rad(self.palm_down) / 2), (1, -rad(self.elbow_bend))))
        set_both_sides(pose, BodyJoint.LEFT_WRIST, (rad(self.palm_down) / 2, 0, 0))
        return pose


# The posture in which girths are taken: upright, with the arms clear of the trunk.
STANDING = PoseAngles(slump=0, thigh_rise=-90, thigh_spread=3.5, arm_spread=48, elbow_bend=0)

_HANDS_IN_LAP = {"arm_spread": 14.0, "arm_forward": 14.0, "arm_inward": 22.0, "palm_down": 60.0}
PRESETS = {
    "upright": PoseAngles(recline=3, thigh_spread=3, elbow_bend=58, **_HANDS_IN_LAP),
    "relaxed": PoseAngles(14, 12, 3, 5, shin_forward=8, elbow_bend=50, **_HANDS_IN_LAP),
    "reclined": PoseAngles(28, 12, 10, 5, shin_forward=20, elbow_bend=42, **_HANDS_IN_LAP),
    "perched": PoseAngles(-2, 4, -14, 6, elbow_bend=46, **_HANDS_IN_LAP),
}


@dataclass(frozen=True)
class PostureAngle:
    """An angle that can be read from any pose and set on it, leaving the rest of the pose alone."""

    degrees: tuple[float, float]  # the range that is offered
    axis: int
    offset: float  # degrees
    read_from: dict[BodyJoint, float]  # how much each joint's rotation counts
    moves: dict[BodyJoint, float]  # how far each turns, on both sides, for one more radian

    def of(self, pose: Array) -> float:
        """Return the angle in radians, averaged over the pose's two sides."""
        both = (rotations(pose) + rotations(mirror_pose(pose))) / 2
        total = sum(share * both[joint, self.axis] for joint, share in self.read_from.items())
        return math.radians(self.offset) + float(total)

    def set(self, pose: Array, radians: float) -> Array:
        change = np.zeros(POSE_SIZE)
        for joint, share in self.moves.items():
            set_both_sides(change, joint, np.eye(3)[self.axis] * share * (radians - self.of(pose)))
        return pose + change


_PELVIS, _HIP, _KNEE, _ANKLE = BodyJoint.PELVIS, BodyJoint.LEFT_HIP, BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ANKLE
_RECLINING = {_PELVIS: -1, _HIP: 1, BodyJoint.NECK: 0.4, BodyJoint.HEAD: 0.25}
POSTURE_ANGLES = {
    "Recline": PostureAngle((-15, 50), 0, 0, dict.fromkeys((_PELVIS, *SPINE), -1), _RECLINING),
    "Knees raised": PostureAngle((-35, 30), 0, -90, {_PELVIS: -1, _HIP: -1}, {_HIP: -1, _KNEE: 1}),
    "Feet forward": PostureAngle((-13, 55), 0, 0, {_PELVIS: -1, _HIP: -1, _KNEE: -1}, {_KNEE: -1, _ANKLE: 1}),
    "Arms out": PostureAngle((0, 70), 2, 90, {BodyJoint.LEFT_SHOULDER: 1}, {BodyJoint.LEFT_SHOULDER: 1}),
    "Elbows bent": PostureAngle((0, 130), 1, 0, {BodyJoint.LEFT_ELBOW: -1}, {BodyJoint.LEFT_ELBOW: -1}),
}
