"""The distance between the sit bones, and the flesh that moves with them."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.growth import maturity
from bodyaware_studio.body.measurements import INDEX
from bodyaware_studio.body.population import Estimate
from bodyaware_studio.body.pose import PoseAngles
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import bone_transforms, skin
from bodyaware_studio.geometry.mesh import diffuse, smoothstep

# Between the bones' centres, for women and men of average stature. Men's is a measured distance between pressure peaks
# (doi:10.1007/978-981-13-5977-4_45); women's is assumed from their wider pelvis.
_SPACING_M, AVERAGE_STATURE_M = (0.126, 0.112), (1.62, 1.75)
# The flesh is deepest outside the bones, at a share of the hips' breadth, and draws the peaks of pressure part of the
# way there. Both shares are fitted to the simulator's sits on a flat board, upright and leaning back.
_DEEPEST_AT, _DRAWN_OUT = 0.7, 0.108
_FOLLOWING = {0.0: 0.0, 0.06: 1.0, 0.1: 1.0, 0.19: 0.0}  # by the distance from the midline, in the mean body
_FARTHEST_M = (-0.03, 0.04)  # any further, and the skin would fold


def _usual_spacing(estimate: Estimate) -> float:
    """Return the spacing for this stature. A child's is in proportion, and the sexes part only in adolescence."""
    maleness = 0.5 + (estimate.maleness - 0.5) * maturity(estimate.age)
    spacing, average = (float(np.interp(maleness, (0, 1), each)) for each in (_SPACING_M, AVERAGE_STATURE_M))
    return float(spacing * (estimate.values[INDEX["stature"]] * estimate.size / average) ** 0.5)


def _deepest_flesh(estimate: Estimate) -> float:
    return float(_DEEPEST_AT * estimate.values[INDEX["hip_breadth"]])


def bone_spacing(width: float | None, estimate: Estimate) -> float:
    """Return the distance between the bones that leave dents this far apart in card, or else the usual one."""
    if width is None:
        return _usual_spacing(estimate)
    return (width - _DRAWN_OUT * _deepest_flesh(estimate)) / (1 - _DRAWN_OUT)


def dent_spacing(bones: float, estimate: Estimate) -> float:
    """Return the distance between the dents that bones this far apart leave in card, which is `sit_bone_width`."""
    return bones + _DRAWN_OUT * (_deepest_flesh(estimate) - bones)


class SitBones:
    """Finds the skin under the sit bones once on the mean body. It moves with them, and so stays lowest there."""

    def __init__(self, anatomy: Anatomy) -> None:
        model = anatomy.model
        transforms, joints = bone_transforms(model.joints, PoseAngles().pose())
        x, above, ahead = (skin(model.vertices, model.binding, transforms) - joints[BodyJoint.LEFT_HIP] * [0, 1, 1]).T
        under = smoothstep(0.02, -0.06, above) * smoothstep(0.22, 0.05, np.abs(ahead)) * ~anatomy.arms
        following = np.sign(x) * np.interp(np.abs(x), list(_FOLLOWING), list(_FOLLOWING.values()))
        self._outward = np.outer(diffuse(under * following, anatomy.neighbours, 2), [1, 0, 0])

    def displacement(self, width: float, estimate: Estimate) -> Array:
        """Return how the rest skin moves, at the model size, for this `sit_bone_width`."""
        outward = (bone_spacing(width, estimate) - _usual_spacing(estimate)) / 2 / estimate.size
        return np.clip(outward, *_FARTHEST_M) * self._outward
