"""SMPL's 24 joints, in SMPL's order. The person's left is +X."""

from enum import IntEnum

import numpy as np


class BodyJoint(IntEnum):
    PELVIS = 0
    LEFT_HIP = 1
    RIGHT_HIP = 2
    SPINE1 = 3
    LEFT_KNEE = 4
    RIGHT_KNEE = 5
    SPINE2 = 6
    LEFT_ANKLE = 7
    RIGHT_ANKLE = 8
    SPINE3 = 9
    LEFT_FOOT = 10
    RIGHT_FOOT = 11
    NECK = 12
    LEFT_COLLAR = 13
    RIGHT_COLLAR = 14
    HEAD = 15
    LEFT_SHOULDER = 16
    RIGHT_SHOULDER = 17
    LEFT_ELBOW = 18
    RIGHT_ELBOW = 19
    LEFT_WRIST = 20
    RIGHT_WRIST = 21
    LEFT_HAND = 22
    RIGHT_HAND = 23

    @property
    def opposite(self) -> "BodyJoint":
        """The same joint on the other side; a joint on the midline is its own opposite."""
        side, _, rest = self.name.partition("_")
        return BodyJoint[{"LEFT": "RIGHT_", "RIGHT": "LEFT_"}[side] + rest] if rest else self

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


JOINT_COUNT = len(BodyJoint)
POSED_JOINT_COUNT = 22  # the hands follow the wrists
PARENTS = np.array([-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21])
OPPOSITES = np.array([joint.opposite for joint in BodyJoint])
SPINE = (BodyJoint.SPINE1, BodyJoint.SPINE2, BodyJoint.SPINE3)


def joint_subtree(root: BodyJoint) -> list[int]:
    """Return a joint and all its descendants."""
    joints = [int(root)]
    for joint in range(root + 1, JOINT_COUNT):
        if PARENTS[joint] in joints:
            joints.append(joint)
    return joints


def both_sides(joints: list[int]) -> list[int]:
    return sorted({*joints, *(int(OPPOSITES[joint]) for joint in joints)})
