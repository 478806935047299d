"""The people whom training sits down."""

from functools import cache
from pathlib import Path

import numpy as np

from bodyaware_studio.body.builder import BodyBuilder
from bodyaware_studio.body.measurements import BMI_RANGE, MEASUREMENTS, SEXES, Person
from bodyaware_studio.training.surveys import read_ansur, read_nhanes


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
