"""How much flesh lies between the skin and the bone."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.simulation.skin_layout import Region

# The thickness of a layer of springs that gives as the flesh does: in metres at a BMI of 22, and its
# growth with each point of BMI. The rump's and the thigh's fall, since flesh keeps its volume and a
# broader pad is more confined. Those two and the sit bone's are calibrated as docs/validation.md says;
# the rest are estimates.
_THICKNESS_M = {
    Region.RUMP: (0.104, -0.0008),
    Region.THIGH: (0.100, -0.0008),
    Region.SHANK: (0.040, 0.0008),
    Region.FOOT: (0.012, 0.0001),
    Region.TRUNK: (0.030, 0.0012),
    Region.HEAD: (0.012, 0.0),
    Region.UPPER_ARM: (0.045, 0.0008),
    Region.FOREARM: (0.028, 0.0004),
    Region.HAND: (0.030, 0.0),  # fingers bend, which the rig cannot
}
_OVER_SIT_BONE_M = (0.030, 0.0009)
# How far the underside stands proud of the measured skin, and how much further under the middle of
# the thigh, where slack hamstrings hang. A heavy thigh's skin is already full. Calibrated likewise.
_BULGE_M, _HAMSTRINGS_HANG_M = (0.015, -0.0005), (0.012, -0.0009)
_HANG_AT, _HANG_SPAN = 0.135, 0.045  # of stature, ahead of the hip
# Of the thin patch: across, ahead and behind. The bone curves up behind, so a pelvis that rolls back stays on it.
_SIT_BONE_HALF_SIZE_M = (0.032, 0.042, 0.055)
# Between the sit bones, for women and men of average stature. Men's is the measured distance of
# their pressure peaks (doi:10.1007/978-981-13-5977-4_45); women's is assumed from their wider pelvis.
_SIT_BONE_SPACING_M = (0.126, 0.112)
_AVERAGE_STATURE_M = (1.62, 1.75)


def _sit_bones(body: Body) -> tuple[float, float]:
    """The left sit bone's x and z on the seated skin, from between the hips."""
    size = body.measured("stature") / float(np.interp(body.maleness, (0, 1), _AVERAGE_STATURE_M))
    return float(np.interp(body.maleness, (0, 1), _SIT_BONE_SPACING_M)) * size**0.5 / 2, -0.012 * size


def bulge(body: Body, regions: Array, seated_points: Array, seated_normals: Array) -> Array:
    """Flesh cannot shrink: what the seat displaces swells out beside it and widens the contact."""
    fat, along = np.array([1.0, min(body.bmi, 42) - 22]), seated_points[:, 2] / body.measured("stature")
    swelling = _BULGE_M @ fat + _HAMSTRINGS_HANG_M @ fat * np.exp(-(((along - _HANG_AT) / _HANG_SPAN) ** 2))
    return np.maximum(swelling, 0) * smoothstep(-0.1, -0.7, seated_normals[:, 1]) * (regions <= Region.THIGH)


def tissue_thickness(body: Body, regions: Array, seated_points: Array, seated_normals: Array) -> Array:
    fat, (x, z) = np.array([1.0, body.bmi - 22]), _sit_bones(body)
    thickness = (np.array(list(_THICKNESS_M.values())) @ fat)[regions]
    across, ahead, behind = _SIT_BONE_HALF_SIZE_M
    aside, along = np.abs(seated_points[:, 0]) - x, seated_points[:, 2] - z
    over_bone = np.exp(-((aside / across) ** 2) - (along / np.where(along > 0, ahead, behind)) ** 2)
    over_bone *= (regions <= Region.THIGH) * (seated_normals[:, 1] < 0)
    on_bone = _OVER_SIT_BONE_M @ fat * body.measured("stature") / _AVERAGE_STATURE_M[1]
    return 1 / ((1 - over_bone) / thickness + over_bone / on_bone)
