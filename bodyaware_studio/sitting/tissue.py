"""How much flesh lies between the skin and the bone."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.sitting.skin_layout import Region

# Unloaded thickness in metres at a BMI of 22, and its growth with each point of BMI. The rump, the
# thigh and the sit bone are calibrated on the flat rigid seat of docs/validation.md; the rest are
# estimates.
_THICKNESS_M = {
    Region.RUMP: (0.110, 0.0024),
    Region.THIGH: (0.110, 0.0024),
    Region.SHANK: (0.040, 0.0008),
    Region.FOOT: (0.012, 0.0001),
    Region.TRUNK: (0.030, 0.0012),
    Region.HEAD: (0.012, 0.0),
    Region.UPPER_ARM: (0.045, 0.0008),
    Region.FOREARM: (0.028, 0.0004),
    Region.HAND: (0.030, 0.0),  # fingers bend, which the rig cannot
}
_BULGE_M = 0.016
_OVER_SIT_BONE_M = (0.038, 0.0011)
_SIT_BONE_HALF_SIZE_M = np.array([0.032, 0.042])  # of the thin patch, across and fore-and-aft
# Between the sit bones, for women and men of average stature. Men's is the measured distance of
# their pressure peaks (doi:10.1007/978-981-13-5977-4_45); women's is assumed from their wider pelvis.
_SIT_BONE_SPACING_M = (0.126, 0.112)
_AVERAGE_STATURE_M = (1.62, 1.75)


def sit_bones(body: Body) -> Array:
    """The left sit bone's x and z on the seated skin."""
    size = body.measured("stature") / np.interp(body.maleness, (0, 1), _AVERAGE_STATURE_M)
    spacing = np.interp(body.maleness, (0, 1), _SIT_BONE_SPACING_M) * size**0.5
    return np.array([spacing / 2, body.reading.seated_joints[Joint.LEFT_HIP, 2] - 0.012 * size])


def bulge(regions: Array, seated_normals: Array) -> Array:
    """Flesh cannot shrink: what the seat displaces swells out beside it and widens the contact."""
    return _BULGE_M * smoothstep(-0.1, -0.7, seated_normals[:, 1]) * (regions <= Region.THIGH)


def tissue_thickness(body: Body, regions: Array, seated_points: Array, seated_normals: Array) -> Array:
    fat = np.array([1.0, body.bmi - 22])
    thickness = (np.array(list(_THICKNESS_M.values())) @ fat)[regions]
    from_bone = (
        np.column_stack([np.abs(seated_points[:, 0]), seated_points[:, 2]]) - sit_bones(body)
    ) / _SIT_BONE_HALF_SIZE_M
    over_bone = np.exp(-(from_bone**2).sum(axis=1)) * (regions <= Region.THIGH) * (seated_normals[:, 1] < 0)
    return 1 / ((1 - over_bone) / thickness + over_bone / (_OVER_SIT_BONE_M @ fat))
