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

# For women and men of average stature. Men's is the measured distance of their pressure peaks
# (doi:10.1007/978-981-13-5977-4_45); women's is assumed from their wider pelvis.
_WIDTH_M, AVERAGE_STATURE_M = (0.126, 0.112), (1.62, 1.75)
_FOLLOWING = {0.0: 0.0, 0.06: 1.0, 0.1: 1.0, 0.19: 0.0}  # by the distance from the midline, in the mean body
_FARTHEST_M = (-0.03, 0.04)  # any further, and the skin would fold


def usual_width(estimate: Estimate) -> float:
    """Return the width for this stature. A child's is in proportion, and the sexes part only in adolescence."""
    maleness = 0.5 + (estimate.maleness - 0.5) * maturity(estimate.age)
    width, average = (float(np.interp(maleness, (0, 1), each)) for each in (_WIDTH_M, AVERAGE_STATURE_M))
    return float(width * (estimate.values[INDEX["stature"]] * estimate.size / average) ** 0.5)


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
        """Return how the rest skin moves, at the model size, if the sit bones are this far apart."""
        return np.clip((width - usual_width(estimate)) / 2 / estimate.size, *_FARTHEST_M) * self._outward
