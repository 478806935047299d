"""`evaluate commissions`: what a matching set costs its sitters in comfort, and how good the advice on measuring is."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.proportions import FIT_SIZES
from bodyaware_studio.design.groups import shared_code
from bodyaware_studio.design.measuring import CANDIDATES, KEY_MEASUREMENTS, Sensitivity, worth_measuring
from bodyaware_studio.design.sets import matching_set, overall_height
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.samples import shared_studio
from bodyaware_studio.evaluation.tables import format_change, format_share, print_table
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.surveys import read_ansur
from bodyaware_studio.training.workers import Workers

_USES = ("dining", "everyday")
_FIRST_SEED, _EXTRA_MEASUREMENTS = 1_000_000, 3


def _couple(job: tuple[int, list[Person], str]) -> list[float]:
    """Return the mean discomfort in a set, a shared chair and their own; the set's spread in height; its soundness."""
    (seed, people, use), studio = job, shared_studio()
    design, support = Design(seed=seed), Support(use=use)
    chair_set = matching_set(studio, design, people, support)
    shared = studio.build(design, shared_code(studio, design, people, support), people, support)
    own = [studio.conditioned(design, person, support) for person in people]
    means = [
        np.mean([studio.sit(person, chair, support).discomfort for person, chair in zip(people, chairs, strict=True)])
        for chairs in (chair_set.chairs, [shared] * 2, own)
    ]
    sound = all(each.scores and each.is_sound for each in chair_set.seated(studio))
    return [*map(float, means), float(np.ptp(list(map(overall_height, chair_set.chairs)))), sound]


def _measuring(job: tuple[int, Person]) -> list[list[float]]:
    """Return how far the chair is from the fully measured person's, for each order of measuring and each step."""
    (seed, whole), studio = job, shared_studio()
    design, support = Design(seed=seed), Support(use=_USES[seed % 2])

    def sizes(person: Person) -> dict[str, float]:
        seat = studio.prepared(studio.conditioned(design, person, support)).seat
        return seat.dimensions if seat else {}

    def error(person: Person) -> float:
        own = sizes(person)
        differences = {name: own[name] - true[name] for name in (*FIT_SIZES, "arm_height") if name in own}
        return Sensitivity("", differences).metres

    def advised(person: Person) -> list[str]:
        return [each.measurement for each in worth_measuring(studio, design, person, support)]

    shuffled, true, rows = np.random.default_rng(seed).permutation(CANDIDATES).tolist(), sizes(whole), []
    for order in (advised, lambda _: KEY_MEASUREMENTS, lambda _: shuffled):
        person = replace(whole, entered={"stature": whole.entered["stature"]})
        errors = [error(person)]
        for _ in range(_EXTRA_MEASUREMENTS):
            if lacking := [name for name in order(person) if name not in person.entered]:
                person = replace(person, entered={**person.entered, lacking[0]: whole.entered[lacking[0]]})
            errors.append(error(person))
        rows.append(errors)
    return rows


def evaluate_commissions(data: Path, count: int, workers: Workers) -> None:
    survey, random = read_ansur(data).held_out(), np.random.default_rng(0)
    everyone = [survey.person(row, CANDIDATES) for row in random.permutation(len(survey)).tolist()]
    women, men = ([person for person in everyone if person.sex == sex][:count] for sex in ("female", "male"))
    rows = []
    for use in _USES:
        jobs = [(_FIRST_SEED + number, list(pair), use) for number, pair in enumerate(zip(women, men, strict=False))]
        in_set, together, own, spread, sound = np.array(workers.map(_couple, jobs, "Sets")).T
        changes = format_change(together, in_set), format_change(own, in_set)
        rows.append([use, *changes, f"{1000 * spread.max():.1f} mm", format_share(sound > 0)])
    against = "Against one chair for both", "Against their own"
    header = ["Use", *against, "Heights differ by at most", "Seated, holds and stands"]
    print_table(f"Discomfort in a matching set ({len(jobs)} couples)", header, rows)

    errors = np.array(workers.map(_measuring, list(enumerate(everyone[:count], _FIRST_SEED)), "Measuring")).mean(axis=0)
    orders = ("As advised", "The sheet's", "At random")
    rows = [[order, *(f"{1000 * error:.0f}" for error in row)] for order, row in zip(orders, errors, strict=True)]
    header = ["Order", "Stature alone", *(f"And {taken}" for taken in range(1, _EXTRA_MEASUREMENTS + 1))]
    print_table(f"Millimetres from the fully measured person's chair ({count} people)", header, rows)
