"""`evaluate rating`: whether a chair holds and stands under other people who weigh no more than its rating."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.body.measurements import BMI_RANGE, MEASUREMENTS, SEXES, Person
from bodyaware_studio.chairs.materials import STACKED_PLYWOOD, STANDARD_SITTER_KG, WOODS
from bodyaware_studio.chairs.style import EVERY_STYLE
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.building import fitted_sit, person_for
from bodyaware_studio.evaluation.tables import print_table
from bodyaware_studio.evaluation.use_trials import shared_studio
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.training.workers import Workers

_FIRST_SEED, _SITTERS = 21_000, 6
_CUSHION = Surface(60, 35)


@dataclass(frozen=True)
class RatingTrial:
    rated_kg: float
    plywood_seat: bool
    seated: int
    highest_utilisation: float
    failures: list[str]


def heaviest_sitters(rated_kg: float, count: int, random: np.random.Generator) -> list[Person]:
    """Return people of statures from the least to the most, each as heavy as the rating and the range served allow."""
    known = MEASUREMENTS["stature"]
    statures = known.low + (np.arange(count) + random.random(count)) / count * (known.high - known.low)
    people = []
    for stature in [*statures[:-1].tolist(), known.high]:
        weight = min(math.floor(rated_kg), MEASUREMENTS["weight"].high, math.floor(BMI_RANGE[1] * stature**2))
        sex = SEXES[random.integers(len(SEXES))]
        people.append(Person(f"{sex}, {stature:.2f} m, {weight} kg", sex, {"stature": stature, "weight": weight}))
    return people


def try_rating(made: Assessment, seed: int) -> RatingTrial:
    """Seat the heaviest people that a chair is rated for, in every use. Some get a cushion, and some a footrest."""
    assert made.strength is not None
    studio, random, rated_kg = shared_studio(), np.random.default_rng(seed), made.strength.rated_kg
    results = []
    for person in heaviest_sitters(rated_kg, _SITTERS, random) if rated_kg else ():
        for use in USES:
            support = Support(use=use, footrest=0.08 if random.random() < 0.25 else 0.0)
            support = replace(support, cushion=_CUSHION) if random.random() < 0.25 else support
            results.append(studio.sit(person, made.chair, support))
    seated = [each for each in results if each.scores]
    failures = [
        f"Seed {seed}, rated for {rated_kg:.0f} kg; {each.body.person.name}, {each.support.use}: {each.warning}"
        for each in results
        if not each.is_sound
    ]
    highest = max((each.strength.utilisation for each in seated if each.strength), default=0.0)
    stacked = bool(made.chair.tree and made.chair.tree.blueprint.seat_grain == STACKED_PLYWOOD)
    return RatingTrial(rated_kg, stacked, len(seated), highest, failures)


def _trial(design: Design) -> RatingTrial:
    if design.strength:
        return try_rating(fitted_sit(design), design.seed)
    person = person_for(design.seed)
    return try_rating(shared_studio().sit(person, shared_studio().unconditioned(design, person)), design.seed)


def _column(trials: list[RatingTrial]) -> dict[str, str]:
    ratings = np.array([each.rated_kg for each in trials])
    return {
        f"Rated for {STANDARD_SITTER_KG:.0f} kg or more": f"{(ratings >= STANDARD_SITTER_KG).sum()} of {len(trials)}",
        "Median rating, kg": f"{np.median(ratings):.0f}",
        "Seats of stacked plywood": str(sum(each.plywood_seat for each in trials)),
        "Sits": str(sum(each.seated for each in trials)),
        "Sits in which the chair breaks or tips": str(sum(len(each.failures) for each in trials)),
        "The highest utilisation": f"{max(each.highest_utilisation for each in trials):.3f}",
    }


def evaluate_rating(count: int, workers: Workers) -> None:
    seeds, woods, random = range(_FIRST_SEED, _FIRST_SEED + count), list(WOODS), np.random.default_rng(_FIRST_SEED)
    styles = [style for style in EVERY_STYLE if style.backed or style.headrest == "none"]
    groups = {
        "Conditioned": [Design(seed=seed) for seed in seeds],
        "Unconditioned": [Design(seed=seed + count, strength=0.0) for seed in seeds],
        "Any style, in each wood by turns": [
            Design(seed=seed + 2 * count, style=styles[choice]._asdict(), wood=woods[seed % len(woods)])
            for seed, choice in zip(seeds, random.integers(len(styles), size=count), strict=True)
        ],
    }
    trials = [workers.map(_trial, designs, name) for name, designs in groups.items()]
    columns = [_column(each) for each in trials]
    print_table("Ratings", ["", *groups], [[name, *(column[name] for column in columns)] for name in columns[0]])
    print("\n".join(failure for group in trials for trial in group for failure in trial.failures))
