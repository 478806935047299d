"""`evaluate rating`: whether a chair is strong and stable under other people who weigh no more than its rating."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.body.measurements import BMI_RANGE, MEASUREMENTS, SEXES, Person
from bodyaware_studio.chairs.materials import STACKED_PLYWOOD, STANDARD_SITTER_KG, WOODS
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.samples import BUILDABLE_STYLES, seeded_sit, shared_studio
from bodyaware_studio.evaluation.tables import format_count, print_columns
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.training.workers import Workers

_FIRST_SEED, _SITTERS = 21_000, 6
_CUSHION = Surface(60, 35)


@dataclass(frozen=True)
class RatingTrial:
    """What happened when the heaviest people whom a chair is rated for sat in it."""

    rated_kg: float
    plywood_seat: bool
    seated: int
    highest_utilisation: float
    failures: list[str]


def heaviest_sitters(rated_kg: float, count: int, random: np.random.Generator) -> list[Person]:
    """Return people of statures from the least to the most, each as heavy as the rating and the range served allow."""
    limits = MEASUREMENTS["stature"]
    statures = limits.low + (np.arange(count) + random.random(count)) / count * (limits.high - limits.low)
    people = []
    for stature in [*statures[:-1].tolist(), limits.high]:
        weight = min(math.floor(rated_kg), MEASUREMENTS["weight"].high, math.floor(BMI_RANGE[1] * stature**2))
        sex = SEXES[random.integers(len(SEXES))]
        people.append(Person(f"{sex}, {stature:.2f} m, {weight} kg", sex, {"stature": stature, "weight": weight}))
    return people


def try_rating(original: Assessment, seed: int) -> RatingTrial:
    """Seat the heaviest people that a chair is rated for, in every use. Some get a cushion, and some a footrest."""
    assert original.strength is not None
    studio, random, rated_kg = shared_studio(), np.random.default_rng(seed), original.strength.rated_kg
    results = []
    for person in heaviest_sitters(rated_kg, _SITTERS, random) if rated_kg else ():
        for use in USES:
            support = Support(use=use, footrest=0.08 if random.random() < 0.25 else 0.0)
            support = replace(support, cushion=_CUSHION) if random.random() < 0.25 else support
            results.append(studio.sit(person, original.chair, support))
    seated = [each for each in results if each.scores]
    failures = [
        f"Seed {seed}, rated for {rated_kg:.0f} kg; {each.body.person.name}, {each.support.use}: {each.warning}"
        for each in results
        if not each.is_sound
    ]
    highest = max((each.strength.utilisation for each in seated if each.strength), default=0.0)
    stacked = bool(original.chair.tree and original.chair.tree.blueprint.seat_grain == STACKED_PLYWOOD)
    return RatingTrial(rated_kg, stacked, len(seated), highest, failures)


def _trial(design: Design) -> RatingTrial:
    return try_rating(seeded_sit(design), design.seed)


def _column(trials: list[RatingTrial]) -> dict[str, str]:
    ratings = np.array([each.rated_kg for each in trials])
    return {
        f"Rated for {STANDARD_SITTER_KG:.0f} kg or more": format_count(ratings >= STANDARD_SITTER_KG),
        "Median rating, kg": f"{np.median(ratings):.0f}",
        "Seats of stacked plywood": str(sum(each.plywood_seat for each in trials)),
        "Sits": str(sum(each.seated for each in trials)),
        "Sits in which the chair breaks or tips": str(sum(len(each.failures) for each in trials)),
        "The highest utilisation": f"{max(each.highest_utilisation for each in trials):.3f}",
    }


def evaluate_rating(count: int, workers: Workers) -> None:
    seeds, woods, random = range(_FIRST_SEED, _FIRST_SEED + count), list(WOODS), np.random.default_rng(_FIRST_SEED)
    styles = [BUILDABLE_STYLES[choice] for choice in random.integers(len(BUILDABLE_STYLES), size=count)]
    groups = {
        "Conditioned": [Design(seed=seed) for seed in seeds],
        "Unconditioned": [Design(seed=seed + count, strength=0.0) for seed in seeds],
        "Any style, in each wood by turns": [
            Design(seed=seed + 2 * count, style=style._asdict(), wood=woods[seed % len(woods)])
            for seed, style in zip(seeds, styles, strict=True)
        ],
    }
    trials = {name: workers.map(_trial, designs, name) for name, designs in groups.items()}
    print_columns("Ratings", {name: _column(group) for name, group in trials.items()})
    print("\n".join(failure for group in trials.values() for trial in group for failure in trial.failures))
