"""Curves a body's spine until the back of its head stands a given distance from a wall.

At a wall, people straighten as far as they can, and a healthy spine then lets the head touch. The distance that is
left is a fixed stoop. It is built into the body's rest shape, so that it stays in every pose.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.figure import STANDING_POSE, RiggedBody
from bodyaware_studio.body.pose import POSE_SIZE, dof_of
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import Binding, bone_transforms, skin


def _bends(shares: dict[BodyJoint, float]) -> Array:
    pose = np.zeros(POSE_SIZE)
    pose[[dof_of(joint, 0) for joint in shares]] = list(shares.values())
    return pose


# How a stoop is shared among the joints is assumed, after side views of kyphosis: the lower back leans away, the chest
# curls forward, and the head tips up to look ahead. The collars turn back, so that the arms still hang straight.
_CURL = _bends(
    {
        BodyJoint.SPINE1: -0.05,
        BodyJoint.SPINE2: 0.4,
        BodyJoint.SPINE3: 0.55,
        BodyJoint.NECK: 0.3,
        BodyJoint.HEAD: -1.0,
        BodyJoint.LEFT_COLLAR: -0.9,
        BodyJoint.RIGHT_COLLAR: -0.9,
    }
)
# The chest curls only so far. Any more comes from the lower back, which loses its hollow.
_LEAN = _bends(
    {
        BodyJoint.SPINE1: 0.7,
        BodyJoint.SPINE2: 0.3,
        BodyJoint.HEAD: -0.5,
        BodyJoint.LEFT_COLLAR: -0.5,
        BodyJoint.RIGHT_COLLAR: -0.5,
    }
)
# To reach the wall, people draw the chest up and tuck the chin in.
_STRAIGHTENING = _bends({BodyJoint.SPINE1: -0.3, BodyJoint.NECK: -0.7, BodyJoint.HEAD: 1.0})
_MAX_CURL, _MAX_LEAN, _MAX_STRAIGHTENING = 0.75, 0.4, 1.0  # radians
_HEIGHT_LOST = 0.22, 2.5  # terms in the distance, and in its square over the stature; fitted to these bodies


def height_lost(occiput_to_wall: float, stature: float) -> float:
    """Return about how much of a person's sitting height their stoop takes."""
    return occiput_to_wall * (_HEIGHT_LOST[0] + _HEIGHT_LOST[1] * occiput_to_wall / stature)


def _stooped(radians: float) -> Array:
    return min(radians, _MAX_CURL) * _CURL + max(radians - _MAX_CURL, 0.0) * _LEAN


def _root(rising: Callable[[float], float], most: float) -> float:
    """Return where a rising function crosses zero, or the end of its range, from 0 to `most`, that is nearest."""
    return 0.0 if rising(0.0) >= 0 else most if rising(most) <= 0 else brentq(rising, 0.0, most, xtol=1e-5)


class Stoop:
    """Finds the back of the head and of the trunk once on the mean body, and then bends any body of that model."""

    def __init__(self, anatomy: Anatomy) -> None:
        x, y, _ = anatomy.standing.T
        behind = ~anatomy.arms & (anatomy.normals[:, 2] < -0.6) & (x >= 0) & (y > anatomy.crotch_height)
        self._rows = np.flatnonzero(behind)
        self._is_head = anatomy.skin_weight(BodyJoint.HEAD)[self._rows] > 0.5
        binding = anatomy.model.binding
        self._binding = Binding(binding.bones[self._rows], binding.weights[self._rows])

    def occiput_to_wall(self, standing: Array) -> float:
        """Return how far the back of the head stands ahead of the rearmost point of the trunk."""
        return max(self._gap(standing[self._rows]), 0.0)

    def applied(self, figure: RiggedBody, occiput_to_wall: float) -> RiggedBody:
        """Return the figure with this stoop, standing as it would against the wall."""
        rest = figure.rest[self._rows]

        def gap(pose: Array) -> float:
            return self._gap(skin(rest, self._binding, bone_transforms(figure.joints, pose)[0]))

        straightened = _root(lambda radians: -gap(STANDING_POSE + radians * _STRAIGHTENING), _MAX_STRAIGHTENING)
        at_wall = STANDING_POSE + straightened * _STRAIGHTENING
        bend = _root(lambda radians: gap(at_wall + _stooped(radians)) - occiput_to_wall, _MAX_CURL + _MAX_LEAN)
        transforms, joints = bone_transforms(figure.joints, _stooped(bend))
        bent = skin(figure.rest, figure.binding, transforms)
        return replace(figure, rest=bent, joints=joints, at_wall=at_wall, upright=figure)

    def _gap(self, points: Array) -> float:
        return float(points[self._is_head, 2].min() - points[~self._is_head, 2].min())
