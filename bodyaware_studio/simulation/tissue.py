"""A sitter's soft tissue: how stiff it is, and how much of it lies between the skin and the bone."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import BMI_RANGE
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.simulation.ageing import padding_share
from bodyaware_studio.simulation.landmarks import Landmarks
from bodyaware_studio.simulation.skin_layout import Region

_ByBmi = tuple[float, float]  # metres at a BMI of 22, and the change for each point of BMI
_SAG_CENTRE, _SAG_SPAN = 0.135, 0.045  # of stature, ahead of the hip
_AVERAGE_STATURE_M = 1.75


@dataclass(frozen=True)
class Tissue:
    """Soft tissue as a layer of springs: pressure = modulus × (exp(stiffening × strain) - 1).

    The defaults are an adult's. Unless marked, they are calibrated on the flat rigid seat of the evaluation docs.
    A child's layers are thinner and softer in proportion to their size, so they sink as far for their size. That is
    assumed. Each BMI here is that of the body at the model size.
    """

    modulus_pa: float = 1500.0
    stiffening: float = 4.6
    # By `Region`. The first two fall with BMI, since tissue keeps its volume and a broader pad is more confined.
    thickness_m: tuple[_ByBmi, ...] = (
        (0.140, -0.0023),  # buttocks
        (0.145, -0.0016),  # thigh
        (0.040, 0.0008),  # shank; this and the rest are assumed
        (0.012, 0.0001),  # foot
        (0.030, 0.0012),  # trunk
        (0.012, 0.0),  # head
        (0.045, 0.0008),  # upper arm
        (0.012, 0.0002),  # forearm: it rests on the ulna, which lies just under the skin
        (0.008, 0.0),  # hand
    )
    over_sit_bone_m: _ByBmi = (0.038, 0.0011)
    # On the back, muscle is thick beside the spine and there is little over bone. The spine's is tuned, and the
    # others are assumed.
    beside_spine_m: _ByBmi = (0.042, 0.0010)
    over_spine_m: _ByBmi = (0.022, 0.0006)
    over_sacrum_m: _ByBmi = (0.016, 0.0008)
    over_shoulder_blade_m: _ByBmi = (0.020, 0.0008)
    bulge_m: _ByBmi = (0.005, -0.0008)  # of the underside, beyond the measured skin; a heavy thigh is already full
    hamstring_sag_m: _ByBmi = (0.041, -0.0019)  # a further bulge under the middle of the thigh
    spine_bulge_m: float = 0.0075  # by which a rounded back's spine stands out of the standing shape; tuned
    slip_m: float = 0.002  # tissue shears by about this much before it slides; assumed
    back_slip_m: float = 0.02  # on the back, clothing and loose skin give much further; assumed
    # By `Region`. Their order follows Vink and Lips 2017, but their sizes are tuned: see the simulator's manual.
    sensitivities: tuple[float, ...] = (1.0, 3.05, 3.05, 0.0, 1.85, 1.85, 1.85, 0.7, 0.7)  # the feet are in shoes
    behind_knee_sensitivity: float = 4.0
    bone_sensitivity: float = 1.9  # over the sacrum and the shoulder blades
    spine_sensitivity: float = 5.2  # high, because the tips of the spine are sharper than the samples can show

    def bulge(
        self, body: Body, regions: Array, seated_points: Array, seated_normals: Array, landmarks: Landmarks
    ) -> Array:
        """Return how far the skin swells at each point. What the seat displaces spreads, and widens the contact."""
        fat, along = np.array([1.0, min(body.model_bmi, 42) - 22]), seated_points[:, 2] / body.measured("stature")
        sag = self.hamstring_sag_m @ fat * np.exp(-(((along - _SAG_CENTRE) / _SAG_SPAN) ** 2))
        underside = smoothstep(-0.1, -0.7, seated_normals[:, 1])
        return body.size * (
            np.maximum(self.bulge_m @ fat + sag, 0) * underside * (regions <= Region.THIGH)
            + self.spine_bulge_m * landmarks.chest_spine
        )

    def thickness(self, body: Body, regions: Array, landmarks: Landmarks) -> Array:
        """Return the layer's thickness at each point: that of its region, or of the landmark that lies under it."""
        fat, size = (
            np.array([1.0, min(body.model_bmi, BMI_RANGE[1]) - 22]),
            body.at_model_size("stature") / _AVERAGE_STATURE_M,
        )
        stiffness = 1 / _by_region(np.array(self.thickness_m) @ fat, regions, landmarks.buttock)
        for nearness, thickness in (
            (landmarks.back_muscle, self.beside_spine_m),
            (landmarks.shoulder_blade, self.over_shoulder_blade_m),
            (landmarks.sacrum, self.over_sacrum_m),
            (landmarks.spine, self.over_spine_m),
            (landmarks.sit_bone, padding_share(body.person.age) * np.array(self.over_sit_bone_m)),
        ):
            stiffness += nearness * (1 / (thickness @ fat * size) - stiffness)
        return body.size / stiffness

    def sensitivity(self, regions: Array, landmarks: Landmarks) -> Array:
        """Return how strongly a pressure is felt at each point, relative to the same pressure under the sit bones."""
        sensitivity = _by_region(np.array(self.sensitivities), regions, landmarks.buttock**2)
        for nearness, own in (
            (landmarks.thigh, self.sensitivities[Region.THIGH]),
            (landmarks.behind_knee, self.behind_knee_sensitivity),
            (np.maximum(landmarks.sacrum, landmarks.shoulder_blade), self.bone_sensitivity),
            (landmarks.chest_spine, self.spine_sensitivity),
        ):
            sensitivity += nearness * (own - sensitivity)
        return sensitivity


ADULT_TISSUE = Tissue()


def _by_region(values: Array, regions: Array, buttock: Array) -> Array:
    """Return each point's value from its region's. The buttocks blend into the trunk, since a step would be felt."""
    own = values[np.where(regions == Region.RUMP, Region.TRUNK, regions)]
    return own + buttock * (values[Region.RUMP] - own)
