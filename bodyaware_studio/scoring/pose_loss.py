"""Blinn et al.'s pose loss (their section 5.2)."""

from collections.abc import Sequence

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.skeleton import JOINT_COUNT, BodyJoint, both_sides
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.geometry.mesh import unit

COUNTED_JOINTS = np.setdiff1d(
    np.arange(JOINT_COUNT), both_sides([BodyJoint.PELVIS, BodyJoint.LEFT_FOOT, BodyJoint.LEFT_HAND])
)
_NOTICED_DEGREES = 10.0
_LIMBS = {
    "trunk": (BodyJoint.PELVIS, BodyJoint.NECK),
    "thighs": (BodyJoint.LEFT_HIP, BodyJoint.LEFT_KNEE),
    "shins": (BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ANKLE),
    "upper arms": (BodyJoint.LEFT_SHOULDER, BodyJoint.LEFT_ELBOW),
}


@kernel
def joints_from_root(rest_joints: Array, poses: Array) -> Array:
    """Return (n, 24, 3) posed joints with the root at the origin, for n skeletons and n poses."""
    result = np.empty((len(poses), JOINT_COUNT, 3))
    for row in range(len(poses)):
        joints = bone_transforms(rest_joints[row], poses[row])[1]
        result[row] = joints - joints[0]
    return result


def pose_loss_cm(rest_joints: Array, pose: Array, target: Array) -> float:
    """Return the sum of the distances between matching joints, leaving out the root, hands and feet."""
    taken, wanted = joints_from_root(np.array([rest_joints, rest_joints]), np.array([pose, target]))
    return float(100 * np.linalg.norm((taken - wanted)[COUNTED_JOINTS], axis=1).sum())


def describe_pose_deviation(rest_joints: Array, pose: Array, asked: Sequence[float]) -> str:
    """Return a note on the limbs that point elsewhere than was asked, or an empty string."""
    taken, wanted = joints_from_root(np.array([rest_joints, rest_joints]), np.array([pose, asked]))
    changes = []
    for name, (start, end) in _LIMBS.items():
        starts, ends = [start, start.opposite], [end, end.opposite]
        cosines = (unit(taken[ends] - taken[starts]) * unit(wanted[ends] - wanted[starts])).sum(axis=1)
        if (degrees := np.degrees(np.arccos(min(cosines.min(), 1)))) > _NOTICED_DEGREES:
            changes.append(f"the {name} by {degrees:.0f}°")
    return f"the chair does not allow this posture: it turns {', '.join(changes)}" if changes else ""
