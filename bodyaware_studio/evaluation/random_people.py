"""Builds and seats random people of every age, including many of whom no survey has the like."""

from collections import Counter
from functools import partial

import numpy as np

from bodyaware_studio.body.measurements import (
    ADULT_AGE,
    AGE_RANGE,
    MEASUREMENTS,
    SEXES,
    SKELETON_MEASUREMENTS,
    Person,
    bmi_range,
)
from bodyaware_studio.chairs.proportions import SMALLEST_SCALE
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.evaluation.random_sits import outcome_of, print_outcomes, random_setting
from bodyaware_studio.evaluation.samples import shared_studio
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.registry import DEFAULT_GENERATOR
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.workers import Workers

_PEOPLE = 50  # in a job, who share a chair at each of the scales
_SCALES = np.linspace(SMALLEST_SCALE, 1, 4)
_EXTREME_SHARE, _ENTERED_SHARE, _SKELETON_SHARE = 0.25, 0.1, 0.3


def random_person(random: np.random.Generator) -> Person:
    """Return a child or an adult with equal chances. One in four has any stature and BMI that their age allows."""
    age = random.uniform(AGE_RANGE[0], ADULT_AGE) if random.random() < 0.5 else random.uniform(ADULT_AGE, AGE_RANGE[1])
    sex, population = (*SEXES, None)[random.integers(3)], shared_studio().builder.population
    usual_stature, usual_weight = population.complete(Person("", sex, {}, age)).values[:2]
    statures, bmis = MEASUREMENTS["stature"].limits(age), bmi_range(age)
    if random.random() < _EXTREME_SHARE:
        stature, bmi = random.uniform(*statures), random.uniform(*bmis)
    else:
        stature = np.clip(usual_stature * random.lognormal(0, 0.05), *statures)
        bmi = np.clip(usual_weight / usual_stature**2 * random.lognormal(0, 0.18), *bmis)
    entered = {
        "stature": float(stature),
        "weight": float(np.clip(bmi * stature**2, *MEASUREMENTS["weight"].limits(age))),
    }
    likely = dict(zip(MEASUREMENTS, population.complete(Person("", sex, entered, age)).values, strict=False))
    for name, measurement in MEASUREMENTS.items():
        if name in SKELETON_MEASUREMENTS:
            if random.random() < _SKELETON_SHARE:
                entered[name] = random.uniform(*measurement.limits(age))
        elif name not in entered and random.random() < _ENTERED_SHARE:
            entered[name] = float(np.clip(likely[name] * random.lognormal(0, 0.05), *measurement.limits(age)))
    return Person("", sex, entered, age)


def _outcomes(seed: int) -> Counter[str]:
    random, studio, generator = np.random.default_rng(seed), shared_studio(), load_generator(DEFAULT_GENERATOR)
    chairs = [generator.build(generator.code(seed)).scaled(round(scale, 2)) for scale in _SCALES]

    def sit(person: Person, support: Support) -> Assessment:
        sitter = studio.sitter(person)
        chair = chairs[int(np.abs(_SCALES - sitter.size).argmin())]
        return assess(sitter, chair, studio.prepared(chair), support)

    return Counter(outcome_of(partial(sit, random_person(random), random_setting(random))) for _ in range(_PEOPLE))


def print_random_people(count: int, workers: Workers) -> None:
    seeds = range(max(count // _PEOPLE, 1))
    print_outcomes("random people of all ages", workers.map(_outcomes, seeds, "Random people"))
