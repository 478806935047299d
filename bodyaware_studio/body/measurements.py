"""The measurements that describe a person, and the range of people who can be served."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from bodyaware_studio.errors import InputError

Sex = Literal["female", "male"]
SEXES: tuple[Sex, Sex] = ("female", "male")
AGE_RANGE = (3.0, 100.0)  # years
ADULT_AGE = 18.0
BMI_RANGE, _LEAST_CHILD_BMI = (16.0, 50.0), 11.0
SHORTEST_M = 0.90
_CHILD_SHARE = 0.55  # the least that any other length may be once an age is given, as a share of an adult's least
_TALLEST_AGES, _TALLEST_M = (3, 6, 10, 14), (1.25, 1.50, 1.85, 2.10)  # well beyond the tallest child of our surveys
BODY_DENSITY = 1020.0  # kg/m³, with air in the lungs


def is_child(age: float | None) -> bool:
    return age is not None and age < ADULT_AGE


def bmi_range(age: float | None) -> tuple[float, float]:
    return (_LEAST_CHILD_BMI, BMI_RANGE[1]) if is_child(age) else BMI_RANGE


@dataclass(frozen=True)
class Measurement:
    """A measurement that a user can enter. `low` and `high` are an adult's limits, in metres or kilograms."""

    name: str
    group: str
    low: float
    high: float
    how: str  # the instruction for taking it

    @property
    def label(self) -> str:
        return self.name.replace("buttock_", "buttock-").replace("sit_bone", "sit-bone").replace("_", " ").capitalize()

    def limits(self, age: float | None = None) -> tuple[float, float]:
        """Return the range that is served at this age. Smaller values than an adult's need an age, but any will do."""
        if age is None:
            return self.low, self.high
        tallest = float(np.interp(age, _TALLEST_AGES, _TALLEST_M))
        if self.name == "stature":
            return SHORTEST_M, tallest
        if self.name == "weight":
            return round(bmi_range(age)[0] * SHORTEST_M**2, 1), min(round(BMI_RANGE[1] * tallest**2 + 0.5), self.high)
        return round(_CHILD_SHARE * self.low, 3), self.high

    def allows(self, value: float, age: float | None = None) -> bool:
        low, high = self.limits(age)
        return low - 1e-9 <= value <= high + 1e-9

    def check(self, value: float, age: float | None = None) -> None:
        """Raise an `InputError` unless the value is served at this age."""
        if self.allows(value, age):
            return
        given, served = f"{self.name}: {self.describe(value)}", " to ".join(map(self.describe, self.limits(age)))
        if age is None and self.allows(value, AGE_RANGE[0]):
            raise InputError(
                f"{given} is outside the range served without an age, {served}. For a child, give the age."
            )
        raise InputError(f"{given} is outside the range served{'' if age is None else f' at age {age:g}'}, {served}.")

    def describe(self, value: float) -> str:
        return f"{value:.4g} kg" if self.name == "weight" else f"{value * 100:.4g} cm"


# The slice networks read these, in this order, so a change here needs retraining. Add to `_ADDED` instead.
_CORE = {
    "Main": (
        ("stature", 1.40, 2.10, "Floor to the top of the head, standing without shoes."),
        ("weight", 31.0, 221.0, "In light clothing."),
        ("chest", 0.62, 1.80, "Level, round the fullest part of the chest or bust."),
        ("waist", 0.48, 1.85, "Level, round the waist at the navel."),
        ("hip", 0.65, 1.85, "Level, round the fullest part of the buttocks."),
        ("thigh", 0.33, 1.05, "Round the thigh, just under the buttock."),
        ("inseam", 0.55, 1.15, "Floor to the crotch, standing without shoes."),
    ),
    "Seated": (
        ("sitting_height", 0.68, 1.15, "A hard, level seat to the top of the head, sitting erect."),
        (
            "popliteal_height",
            0.27,
            0.60,
            "Floor to the underside of the thigh behind the knee, knee at 90°, without shoes.",
        ),
        ("buttock_popliteal_length", 0.35, 0.68, "The back of the buttock to the back of the knee, seated."),
        ("buttock_knee_length", 0.44, 0.82, "The back of the buttock to the front of the knee, seated."),
        ("seated_hip_breadth", 0.25, 0.68, "Across the hips or thighs at their widest, seated."),
        ("elbow_rest_height", 0.12, 0.37, "The seat to the underside of the elbow, forearm level."),
    ),
    "Trunk": (
        ("neck", 0.23, 0.62, "Round the neck, just under the Adam's apple."),
        ("upper_chest", 0.60, 1.75, "Level, round the chest just under the armpits."),
        ("underbust", 0.52, 1.75, "Level, round the ribs just under the bust or chest muscles."),
        ("torso_length", 0.48, 0.88, "The height of the bone at the back of the neck, less the inseam."),
    ),
    "Leg": (
        ("mid_thigh", 0.28, 0.95, "Round the thigh, midway between the thigh and lower thigh girths."),
        ("lower_thigh", 0.25, 0.72, "Round the thigh, just above the kneecap."),
        ("knee", 0.24, 0.66, "Round the middle of the kneecap, standing."),
        ("calf", 0.23, 0.65, "Round the fullest part of the calf."),
        ("ankle", 0.15, 0.35, "Round the narrowest part of the leg, above the ankle bones."),
    ),
    "Arm": (
        ("top_of_arm", 0.18, 0.68, "Round the arm, just clear of the armpit."),
        ("biceps", 0.16, 0.62, "Round the middle of the upper arm, relaxed."),
        ("elbow", 0.16, 0.48, "Round the straight elbow."),
        ("forearm", 0.16, 0.46, "Round the fullest part of the forearm, relaxed."),
        ("wrist", 0.115, 0.25, "Round the wrist at its bony point."),
        ("arm_length", 0.38, 0.78, "The tip of the shoulder to the wrist, arm hanging."),
    ),
}
CORE_MEASUREMENTS = {row[0]: Measurement(row[0], group, *row[1:]) for group, rows in _CORE.items() for row in rows}
# To add a measurement, register it here and measure it in tape.py. It needs no training.
_ADDED: list[Measurement] = []
# These are set on the skeleton directly. No survey of ours has them.
_OF_SKELETON = [
    Measurement(
        "occiput_to_wall",
        "Skeleton",
        0.0,
        0.30,
        "A wall to the back of the head, standing with the heels and back against it and looking straight ahead.",
    ),
    Measurement(
        "sit_bone_width",
        "Skeleton",
        0.07,
        0.18,
        "Between the centres of the two dents left by sitting upright on corrugated card on a hard seat.",
    ),
]
SKELETON_MEASUREMENTS = tuple(each.name for each in _OF_SKELETON)
MEASUREMENTS = CORE_MEASUREMENTS | {each.name: each for each in (*_OF_SKELETON, *_ADDED)}

SEATED_SIZES = tuple(row[0] for row in _CORE["Seated"])
TORSO_GIRTHS = ("hip", "waist", "underbust", "chest", "upper_chest", "neck")
LEG_GIRTHS = ("thigh", "mid_thigh", "lower_thigh", "knee", "calf", "ankle")
ARM_GIRTHS = ("top_of_arm", "biceps", "elbow", "forearm", "wrist")
GIRTHS = TORSO_GIRTHS + LEG_GIRTHS + ARM_GIRTHS

# These need not be entered, but are estimated and measured so that proportions and cross-sections stay realistic.
AUXILIARY_QUANTITIES = (
    "waist_height",
    "chest_height",
    "knee_height",
    "shoulder_height",
    "shoulder_elbow_length",
    "shoulder_breadth",
    "seated_knee_height",
    "thigh_clearance",
    "foot_length",
    "head_girth",
    "seated_waist_depth",
    "seated_volume_share",  # of the standing volume
    "upper_chest_height",
    "thighs_breadth",
)
CROSS_SECTIONS = ("hip_breadth", "hip_depth", "waist_breadth", "waist_depth", "chest_depth")
# All that the population model estimates, in the order of every vector of measured values. A change needs retraining.
QUANTITIES = (*CORE_MEASUREMENTS, *AUXILIARY_QUANTITIES, *CROSS_SECTIONS)
INDEX = {name: index for index, name in enumerate(QUANTITIES)}


@dataclass(frozen=True)
class Person:
    """A person's name, sex, age in years, and any subset of `MEASUREMENTS`, in metres and kilograms."""

    name: str = ""
    sex: Sex | None = None
    entered: Mapping[str, float] = field(default_factory=dict)
    age: float | None = None  # without one, the person is an adult

    def __post_init__(self) -> None:
        if self.sex not in (None, *SEXES):
            raise InputError(f"sex: '{self.sex}' is neither 'female' nor 'male'.")
        if self.age is not None and not AGE_RANGE[0] <= self.age <= AGE_RANGE[1]:
            raise InputError(
                f"age: {self.age:g} is outside the range served, {AGE_RANGE[0]:g} to {AGE_RANGE[1]:g} years."
            )
        for name, value in self.entered.items():
            if name not in MEASUREMENTS:
                raise InputError(f"{name}: there is no such measurement.")
            MEASUREMENTS[name].check(value, self.age)
        if {"stature", "weight"} <= self.entered.keys():
            weight, stature, (low, high) = self.entered["weight"], self.entered["stature"], bmi_range(self.age)
            if not low <= (bmi := round(weight / stature**2, 1)) <= high:
                hint = " For a child, give the age." if self.age is None and _LEAST_CHILD_BMI <= bmi < low else ""
                raise InputError(
                    f"weight: {weight:.4g} kg at a stature of {stature * 100:.4g} cm is a BMI of {bmi:.1f}, "
                    f"outside the range served, {low:g} to {high:g}.{hint}"
                )

    @property
    def is_child(self) -> bool:
        return is_child(self.age)

    def __hash__(self) -> int:
        return hash((self.name, self.sex, frozenset(self.entered.items()), self.age))


class UnmetMeasurement(NamedTuple):
    """A measurement that contradicts the others. The values are in metres or kilograms."""

    name: str
    entered: float
    used: float
