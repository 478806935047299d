"""Linear blend skinning, exactly as SMPL defines it."""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.skeleton import JOINT_COUNT, PARENTS, POSED_JOINT_COUNT
from bodyaware_studio.geometry.rotations import compose, rotation_matrix

BONES_PER_POINT = 4


class Binding(NamedTuple):
    """The skinning weights of n points: their (n, 4) bones, heaviest first, and the (n, 4) weights of those bones."""

    bones: Array
    weights: Array

    @classmethod
    def from_dense(cls, dense: Array) -> "Binding":
        """Keep each point's four largest of the (n, 24) weights."""
        bones = np.argsort(-dense, axis=1, kind="stable")[:, :BONES_PER_POINT]
        weights = np.take_along_axis(dense, bones, axis=1).astype(float)
        return cls(np.ascontiguousarray(bones), weights / weights.sum(axis=1, keepdims=True))

    def dense(self) -> Array:
        weights = np.zeros((len(self.bones), JOINT_COUNT))
        np.put_along_axis(weights, self.bones, self.weights, axis=1)
        return weights


@kernel
def bone_transforms(rest_joints: Array, pose: Array) -> tuple[Array, Array]:
    """Return the bones' (24, 3, 4) transforms from rest to posed space, and the (24, 3) posed joints."""
    transforms = np.empty((JOINT_COUNT, 3, 4))
    joints = np.empty((JOINT_COUNT, 3))
    for joint in range(JOINT_COUNT):
        parent = PARENTS[joint]
        is_posed = joint < POSED_JOINT_COUNT
        turn = rotation_matrix(pose[3 + 3 * joint : 6 + 3 * joint] if is_posed else np.zeros(3))
        if parent >= 0:
            turn = compose(transforms[parent], turn)
        x, y, z = rest_joints[joint, 0], rest_joints[joint, 1], rest_joints[joint, 2]
        for axis in range(3):
            if parent >= 0:
                row = transforms[parent, axis]
                joints[joint, axis] = row[0] * x + row[1] * y + row[2] * z + row[3]
            else:
                joints[joint, axis] = rest_joints[joint, axis] + pose[axis]
            for column in range(3):
                transforms[joint, axis, column] = turn[axis, column]
            transforms[joint, axis, 3] = joints[joint, axis] - turn[axis, 0] * x - turn[axis, 1] * y - turn[axis, 2] * z
    return transforms, joints


@kernel
def skin(points: Array, binding: Binding, transforms: Array) -> Array:
    """Transform (n, 3) rest points into the pose."""
    posed = np.zeros((len(points), 3))
    bones, weights = binding
    for point in range(len(points)):
        x, y, z = points[point, 0], points[point, 1], points[point, 2]
        for slot in range(BONES_PER_POINT):
            weight = weights[point, slot]
            if weight == 0.0:
                break
            bone = bones[point, slot]
            for axis in range(3):
                posed[point, axis] += weight * (
                    transforms[bone, axis, 0] * x
                    + transforms[bone, axis, 1] * y
                    + transforms[bone, axis, 2] * z
                    + transforms[bone, axis, 3]
                )
    return posed


def blended_transforms(binding: Binding, transforms: Array) -> Array:
    """Return the (n, 3, 4) transforms that `skin` applies to the points."""
    return np.einsum("nk,nkij->nij", binding.weights, transforms[binding.bones])
