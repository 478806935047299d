"""One person's rigged body, and the correctives with which it is posed."""

from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.pose import STANDING, PoseAngles
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import Binding, bone_transforms, skin
from bodyaware_studio.geometry.mesh import Mesh

_CORRECTED_JOINTS = np.array([BodyJoint.LEFT_HIP, BodyJoint.RIGHT_HIP, BodyJoint.LEFT_KNEE, BodyJoint.RIGHT_KNEE])
_FLEXION_SIGNS = np.array([-1.0, -1.0, 1.0, 1.0])
SEATED_FLEXIONS = np.radians([90 - PoseAngles().slump] * 2 + [90] * 2)
STANDING_POSE = STANDING.pose()


@kernel
def corrective_weights(pose: Array) -> tuple[Array, Array]:
    """Return the weights of the four correctives, 1 when seated, and their derivatives in the joints' x rotations."""
    weights, derivatives = np.empty(4), np.empty(4)
    for slot in range(4):
        flexion = max(_FLEXION_SIGNS[slot] * pose[3 + 3 * _CORRECTED_JOINTS[slot]], 0.0)
        seated = 1 - np.cos(SEATED_FLEXIONS[slot])
        weights[slot] = (1 - np.cos(flexion)) / seated
        derivatives[slot] = _FLEXION_SIGNS[slot] * np.sin(flexion) / seated
    return weights, derivatives


@kernel
def apply_correctives(rest: Array, correctives: Array, leftness: Array, weights: Array) -> Array:
    """Add the weighted (n, 2, 3) hip and knee correctives to (n, 3) rest points."""
    moved = np.empty((len(rest), 3))
    for i in range(len(rest)):
        left = leftness[i]
        hip = left * weights[0] + (1 - left) * weights[1]
        knee = left * weights[2] + (1 - left) * weights[3]
        for axis in range(3):
            moved[i, axis] = rest[i, axis] + hip * correctives[i, 0, axis] + knee * correctives[i, 1, axis]
    return moved


@dataclass(frozen=True, eq=False)
class RiggedBody:
    """A rigged skin. Correctives restore the flesh that skinning loses at a bent hip or knee."""

    rest: Array  # (n, 3) float, in the T-pose
    faces: Array
    joints: Array  # (24, 3) float
    binding: Binding
    correctives: Array  # (n, 2, 3) float
    leftness: Array  # (n,) float: how far a vertex follows the left leg's correctives
    size: float = 1.0  # see `body_size`
    # If the body has been given a stoop: the pose in which that is measured, and the same body without it.
    at_wall: Array | None = None
    upright: "RiggedBody | None" = None

    def scaled(self, size: float) -> "RiggedBody":
        """Return a body of the model size at this scale."""
        if size == 1:
            return self
        scaled = replace(self, rest=size * self.rest, joints=size * self.joints, correctives=size * self.correctives)
        return replace(scaled, size=size, upright=self.upright and self.upright.scaled(size))

    def posed(self, pose: Array) -> tuple[Array, Array]:
        """Return the (n, 3) skin and the (24, 3) joints in a pose."""
        transforms, joints = bone_transforms(self.joints, pose)
        rest = apply_correctives(self.rest, self.correctives, self.leftness, corrective_weights(pose)[0])
        return skin(rest, self.binding, transforms), joints

    def mesh(self, pose: Array) -> Mesh:
        return Mesh(self.posed(pose)[0], self.faces)
