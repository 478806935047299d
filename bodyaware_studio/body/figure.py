"""One person's rigged body, and how it is posed."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.pose import STANDING, PoseAngles
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import Binding, bone_transforms, skin
from bodyaware_studio.geometry.mesh import Mesh

CORRECTED_JOINTS = np.array([BodyJoint.LEFT_HIP, BodyJoint.RIGHT_HIP, BodyJoint.LEFT_KNEE, BodyJoint.RIGHT_KNEE])
FLEXION_SIGNS = np.array([-1.0, -1.0, 1.0, 1.0])
SEATED_FLEXIONS = np.radians([90 - PoseAngles().slump] * 2 + [90] * 2)
STANDING_POSE = STANDING.pose()


@kernel
def corrective_amounts(pose: Array) -> tuple[Array, Array]:
    """How much of each corrective a pose takes, 1 when seated, and its slope with the x rotation."""
    amounts, slopes = np.empty(4), np.empty(4)
    for slot in range(4):
        flexion = max(FLEXION_SIGNS[slot] * pose[3 + 3 * CORRECTED_JOINTS[slot]], 0.0)
        seated = 1 - np.cos(SEATED_FLEXIONS[slot])
        amounts[slot] = (1 - np.cos(flexion)) / seated
        slopes[slot] = FLEXION_SIGNS[slot] * np.sin(flexion) / seated
    return amounts, slopes


@kernel
def corrected(rest: Array, correctives: Array, leftness: Array, amounts: Array) -> Array:
    """Add (n, 2, 3) hip and knee correctives to (n, 3) rest points."""
    result = np.empty((len(rest), 3))
    for point in range(len(rest)):
        left = leftness[point]
        hip = left * amounts[0] + (1 - left) * amounts[1]
        knee = left * amounts[2] + (1 - left) * amounts[3]
        for axis in range(3):
            result[point, axis] = (
                rest[point, axis] + hip * correctives[point, 0, axis] + knee * correctives[point, 1, axis]
            )
    return result


@dataclass(frozen=True, eq=False)
class RiggedBody:
    """A rigged skin. Correctives restore the flesh that skinning loses at a bent hip or knee."""

    rest: Array  # (n, 3) float, in the T-pose
    faces: Array
    joints: Array  # (24, 3) float
    binding: Binding
    correctives: Array  # (n, 2, 3) float
    leftness: Array  # (n,) float: how far a vertex follows the left leg's correctives

    def posed(self, pose: Array) -> tuple[Array, Array]:
        """The (n, 3) skin and the (24, 3) joints in a pose."""
        transforms, joints = bone_transforms(self.joints, pose)
        rest = corrected(self.rest, self.correctives, self.leftness, corrective_amounts(pose)[0])
        return skin(rest, self.binding, transforms), joints

    def mesh(self, pose: Array) -> Mesh:
        return Mesh(self.posed(pose)[0], self.faces)
