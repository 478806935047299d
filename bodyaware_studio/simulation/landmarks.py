"""Locates the bones and muscles under a seated body's skin, which decide how the skin bears a load and feels it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.sit_bones import AVERAGE_STATURE_M
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.simulation.skin_layout import Region

# The thin patch over a sit bone: across, ahead and behind. It is longer behind, where the bone curves up.
_SIT_BONE_HALF_SIZE_M = (0.035, 0.048, 0.062)
# Patches on the back, assumed from anatomical drawings: the centre's distance from the midline and its height, then
# the half width and the half height. The unit is the height of the neck above the hip joints, about 0.58 m.
_SPINE = (0.0, 0.6, 0.026, 0.5)
_SACRUM = (0.0, 0.08, 0.06, 0.1)
_BACK_MUSCLE = (0.075, 0.45, 0.06, 0.4)
_SHOULDER_BLADE = (0.18, 0.73, 0.075, 0.12)
# The heights, in the same unit, over which the buttocks thicken and the spine rises out of its furrow. Both are tuned.
_TOP_OF_BUTTOCKS, _TOP_OF_FURROW = (0.5, -0.05), (0.32, 0.54)
_GLUTEAL_FOLD, _BEHIND_KNEE = (0.1, 0.3), (0.52, 1.0)  # shares of the way from the hip to the knee


@dataclass(frozen=True, eq=False)
class Landmarks:
    """For each point of the skin, its nearness to each landmark: 1 right over it, and 0 far from it."""

    buttock: Array  # and the soft waist above it, which thins out towards the ribs
    sit_bone: Array
    sacrum: Array
    spine: Array  # the tips of the spinous processes
    chest_spine: Array  # the same, where they stand proud; in the small of the back they lie in a furrow
    back_muscle: Array  # the erector spinae
    shoulder_blade: Array
    thigh: Array  # from the fold of the buttock forward
    behind_knee: Array  # where nerves and vessels come near the skin

    @classmethod
    def of(cls, body: Body, regions: Array, points: Array, normals: Array) -> Self:
        """Locate the landmarks on the erect, seated skin, whose `points` are measured from between the hips."""
        joints = body.reading.seated_joints - body.reading.seated_joints[BodyJoint.LEFT_HIP]
        aside, up = np.abs(points[:, 0]) / joints[BodyJoint.NECK, 1], points[:, 1] / joints[BodyJoint.NECK, 1]
        behind = np.isin(regions, (Region.RUMP, Region.TRUNK)) * smoothstep(-0.1, -0.5, normals[:, 2])

        def on_back(x: float, y: float, half_width: float, half_height: float) -> Array:
            return behind * np.exp(-(((aside - x) / half_width) ** 2) - (((up - y) / half_height) ** 2) ** 2)

        to_knee = points[:, 2] / joints[BodyJoint.LEFT_KNEE, 2]
        return cls(
            buttock=np.isin(regions, (Region.RUMP, Region.TRUNK)) * smoothstep(*_TOP_OF_BUTTOCKS, up),
            sit_bone=_over_sit_bone(body, points) * (regions <= Region.THIGH) * (normals[:, 1] < 0),
            sacrum=on_back(*_SACRUM),
            spine=on_back(*_SPINE),
            chest_spine=on_back(*_SPINE) * smoothstep(*_TOP_OF_FURROW, up),
            back_muscle=on_back(*_BACK_MUSCLE),
            shoulder_blade=on_back(*_SHOULDER_BLADE),
            thigh=smoothstep(*_GLUTEAL_FOLD, to_knee) * (regions <= Region.THIGH),
            behind_knee=smoothstep(*_BEHIND_KNEE, to_knee) * (regions <= Region.THIGH),
        )


def _over_sit_bone(body: Body, points: Array) -> Array:
    behind_hips = 0.012 * body.measured("stature") / float(np.interp(body.maleness, (0, 1), AVERAGE_STATURE_M))
    aside, along = np.abs(points[:, 0]) - body.sit_bone_spacing / 2, points[:, 2] + behind_hips
    across, ahead, behind = body.size * np.array(_SIT_BONE_HALF_SIZE_M)
    return np.exp(-((aside / across) ** 2) - (along / np.where(along > 0, ahead, behind)) ** 2)
