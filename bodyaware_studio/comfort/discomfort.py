"""The score that the product optimises: named terms, each read from the simulated sit.

It is a model, not a clinical assessment. docs/sitting.md gives the reason for each weight.
"""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.body.pose import rotations
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.comfort.pressure import PressureSummary
from bodyaware_studio.geometry.mesh import smoothstep, unit
from bodyaware_studio.sitting.sit import ARMS, BACK, SEAT, Rest
from bodyaware_studio.sitting.skin_layout import Region

TIE = 0.10  # people feel no smaller difference in peak pressure (repub.eur.nl/pub/67742)


@dataclass(frozen=True)
class Term:
    label: str
    weight: float
    complaint: str


TERMS = {
    "peak_pressure": Term("Peak pressure", 1.5, "the seat presses hard under the sit bones"),
    "behind_knee": Term("Behind the knee", 1.0, "the seat's front presses behind the knees"),
    "foot_support": Term("Foot support", 1.5, "the feet do not rest their weight on the floor"),
    "thigh_support": Term("Thigh support", 1.5, "much of the thighs hangs in the air"),
    "back_support": Term("Back support", 1.5, "the small of the back is not supported"),
    "back_pressure": Term("Back pressure", 0.5, "the backrest presses on one spot"),
    "effort": Term("Effort", 0.5, "muscles must work to hold the trunk"),
    "shear": Term("Shear", 0.8, "the sitter tends to slide on the seat"),
    "folded_hips": Term("Folded hips", 1.0, "the knees are high, which folds the hips"),
    "pinching": Term("Pinching", 1.0, "the sides squeeze the hips"),
}

_PEAK_KPA = 50.0  # about what a bare, flat seat gives
_CAPILLARY_PA = 4300.0  # 32 mmHg
_FULL_FOOT_SHARE = 0.195  # the least that Mbada (2016) found on chairs that fit


def _ramp(value: float, rounding: float) -> float:
    """max(value, 0), with its corner rounded."""
    return float(rounding * np.logaddexp(0, value / rounding))


def discomfort_terms(rest: Rest, seat: PressureSummary, back: PressureSummary, stature: float) -> dict[str, float]:
    """Each term's weighted part of the score. Before weighting, 1 is a plain fault."""
    loads = rest.loads
    pressing = loads.pressures * loads.areas / rest.weight
    on_seat = loads.supports == SEAT
    sliding = loads.forces[on_seat].sum(axis=0) / rest.weight - pressing[on_seat] @ loads.normals[on_seat]
    leaning = pressing[loads.supports == BACK].sum()
    torques = rotations(rest.torques)[:, 0] / (0.02 * rest.weight * stature)
    trunk = unit(rest.joints[Joint.NECK] - rest.joints[Joint.PELVIS])
    thighs = unit(
        (rest.joints[[Joint.LEFT_KNEE, Joint.RIGHT_KNEE]] - rest.joints[[Joint.LEFT_HIP, Joint.RIGHT_HIP]]).sum(axis=0)
    )
    unloaded_feet = _ramp(1 - rest.load_shares["feet"] / _FULL_FOOT_SHARE, 0.1)
    lumbar_fit = 0.4 + 0.6 / (1 + (rest.gaps.lumbar / 0.035) ** 2)
    strengths = {
        "peak_pressure": seat.peak_kpa / _PEAK_KPA,
        "behind_knee": _behind_knee(rest, stature),
        "foot_support": (unloaded_feet + np.tanh(rest.gaps.feet / 0.15)) * (1 - _legs_carried(rest)),
        "thigh_support": rest.gaps.thighs,
        "back_support": 1
        - (1 - np.exp(-leaning / 0.02)) * lumbar_fit * (1 - 0.55 * smoothstep(0.2, 1.0, rest.gaps.overreach)),
        "back_pressure": back.peak_kpa / _PEAK_KPA,
        "effort": np.hypot(torques[Joint.SPINE1], torques[Joint.LEFT_HIP] + torques[Joint.RIGHT_HIP]),
        "shear": np.hypot(np.linalg.norm(sliding), 0.01) / 0.15,
        "folded_hips": _ramp((90 - np.degrees(np.arccos(trunk @ thighs))) / 15, 0.25),
        "pinching": pressing[(loads.supports == ARMS) & (loads.regions <= Region.TRUNK)].sum() / 0.15,
    }
    return {name: TERMS[name].weight * float(strength) for name, strength in strengths.items()}


def _behind_knee(rest: Rest, stature: float) -> float:
    """The root mean square pressure near the knees, over a patch of fixed size for the body."""
    loads = rest.loads
    knees = rest.joints[[Joint.LEFT_KNEE, Joint.RIGHT_KNEE]]
    from_knee = np.linalg.norm(loads.skin_points[:, None] - knees, axis=2).min(axis=1) / stature
    near = smoothstep(0.125, 0.075, from_knee) * (loads.supports == SEAT)
    return float(np.sqrt((near * loads.areas) @ loads.pressures**2 / (0.007 * stature**2))) / _CAPILLARY_PA


def _legs_carried(rest: Rest) -> float:
    """1 on a lounger, whose sitter needs no floor; 0 where the shins hang."""
    shin = unit(rest.joints[Joint.LEFT_ANKLE] - rest.joints[Joint.LEFT_KNEE])
    calves = rest.loads.forces[np.isin(rest.loads.regions, (Region.SHANK, Region.FOOT)), 1].sum() / rest.weight
    return float(smoothstep(0.85, 0.95, shin[2]) * smoothstep(0.0, 0.06, calves))
