"""The poses that users ask for, at random."""

from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import (
    JOINT_LIMITS,
    PLAIN_ANGLES,
    POSE_SIZE,
    PRESETS,
    rotations,
    set_both_sides,
    within_limits,
)
from bodyaware_studio.body.skeleton import SPINE, BodyJoint

_MOVED_SLIDERS, _MOVED_JOINTS, _JOINT_SPREAD = 0.6, 0.2, 0.12  # shares: of each, and of a joint's range
_POSTURE_SPREADS = {
    "recline": 6.0,
    "slump": 4.0,
    "thigh_rise": 5.0,
    "thigh_spread": 2.0,
    "shin_forward": 5.0,
    "arm_spread": 5.0,
    "elbow_bend": 12.0,
}


def varied_presets(count: int, random: np.random.Generator) -> Array:
    """(count, 69) poses, such as a user makes by picking a preset and moving its sliders."""
    poses = []
    for row in range(count):
        preset, boldness = list(PRESETS.values())[row % len(PRESETS)], random.uniform(0, 1.3)
        changes = {
            name: getattr(preset, name) + boldness * random.normal(0, spread)
            for name, spread in _POSTURE_SPREADS.items()
        }
        poses.append(replace(preset, **changes).pose())
    return np.array(poses)


def _by_plain_sliders(random: np.random.Generator) -> Array:
    pose = list(PRESETS.values())[random.integers(len(PRESETS))].pose()
    for angle in PLAIN_ANGLES.values():
        if random.random() < _MOVED_SLIDERS:
            pose = angle.set(pose, np.radians(random.uniform(*angle.degrees)))
    return pose


def _joint_by_joint(random: np.random.Generator) -> Array:
    """From nothing: the pelvis, hips and knees about one axis, and the arms let down."""
    pose, back = np.zeros(POSE_SIZE), random.uniform(-0.1, 0.75)
    rise, forward = np.radians([random.uniform(-25, 25), random.uniform(-13, 40)])
    rotations(pose)[BodyJoint.PELVIS, 0], rotations(pose)[list(SPINE), 0] = -back, max(random.uniform(-0.1, 0.1), 0)
    set_both_sides(pose, BodyJoint.LEFT_HIP, (back - np.pi / 2 - rise, 0, 0))
    set_both_sides(pose, BodyJoint.LEFT_KNEE, (np.pi / 2 + rise - forward, 0, 0))
    set_both_sides(pose, BodyJoint.LEFT_SHOULDER, (0, 0, -random.uniform(1.15, np.pi / 2)))
    set_both_sides(pose, BodyJoint.LEFT_ELBOW, (0, -max(random.uniform(-1, 1.6), 0), 0))
    return pose


def slider_poses(count: int, random: np.random.Generator) -> Array:
    """(count, 69) seated poses from the whole of the plain sliders' ranges, or set joint by joint. In half of them,
    some other joints are then turned as well, on one side alone."""
    poses = []
    for row in range(count):
        pose = (_by_plain_sliders, _joint_by_joint)[row % 2](random)
        turns = _JOINT_SPREAD * (JOINT_LIMITS[1] - JOINT_LIMITS[0]) * random.normal(size=JOINT_LIMITS[0].shape)
        moved = (random.random((len(turns), 1)) < _MOVED_JOINTS) & (random.random() < 0.5)
        rotations(pose)[1:] += (turns * moved)[1:]
        poses.append(within_limits(pose))
    return np.array(poses)
