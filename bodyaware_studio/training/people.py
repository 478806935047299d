"""The people whom training sits down, and the poses that it asks of them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import BodyBuilder
from bodyaware_studio.body.measurements import BMI_RANGE, MEASUREMENTS, SEXES, Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.training.surveys import read_ansur, read_nhanes

_POSTURE_SPREADS = {
    "recline": 6.0,
    "slump": 4.0,
    "thigh_rise": 5.0,
    "thigh_spread": 2.0,
    "shin_forward": 5.0,
    "arm_spread": 5.0,
    "elbow_bend": 12.0,
}


@cache
def builder() -> BodyBuilder:
    """One for each process."""
    return BodyBuilder()


def training_people(data: Path, count: int, random: np.random.Generator) -> list[Person]:
    """Soldiers and civilians of the training split, and three in ten spread over the whole range served."""
    soldiers, civilians = read_ansur(data).training(), read_nhanes(data).training()
    people = []
    for draw in random.random(count):
        if draw < 0.7:
            survey = soldiers if draw < 0.45 else civilians
            people.append(survey.person(int(random.integers(len(survey)))))
        else:
            stature = random.uniform(MEASUREMENTS["stature"].low, MEASUREMENTS["stature"].high)
            sex = None if draw > 0.96 else SEXES[int(stature + random.normal(0, 0.1) > 1.7)]
            people.append(
                Person("", sex, {"stature": stature, "weight": np.exp(random.uniform(*np.log(BMI_RANGE))) * stature**2})
            )
    return people


def varied_presets(count: int, random: np.random.Generator) -> Array:
    """(count, 69) poses, such as a user makes by picking a preset and moving its sliders."""
    poses = []
    for row in range(count):
        preset, boldness = list(PRESETS.values())[row % len(PRESETS)], random.uniform(0, 1.3)
        changes = {
            name: getattr(preset, name) + boldness * random.normal(0, spread)
            for name, spread in _POSTURE_SPREADS.items()
        }
        poses.append(replace(preset, **changes).pose())
    return np.array(poses)
