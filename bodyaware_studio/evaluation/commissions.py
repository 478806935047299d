"""What a matching set costs its sitters, and what the advice on measuring is worth."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.proportions import FIT_SIZES
from bodyaware_studio.design.groups import shared_code
from bodyaware_studio.design.measuring import CANDIDATES, KEY_MEASUREMENTS, Sensitivity, worth_measuring
from bodyaware_studio.design.sets import matching_set, overall_height
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.tables import change, print_table, share
from bodyaware_studio.evaluation.use_trials import shared_studio, usual_support
from bodyaware_studio.training.surveys import read_ansur
from bodyaware_studio.training.workers import Workers

_USES = ("dining", "everyday")
_FIRST_SEED, _TAKEN = 1_000_000, 3


def _couple(job: tuple[int, list[Person], str]) -> list[float]:
    """Mean discomfort in the set, in one chair for both and in their own; the heights' spread; and soundness."""
    (seed, people, use), studio = job, shared_studio()
    design, support = Design(seed=seed), usual_support(use)
    made = matching_set(studio, design, people, support)
    shared = studio.build(design, shared_code(studio, design, people, support), people, support)
    own = [studio.conditioned(design, person, support) for person in people]
    means = [
        np.mean([studio.sit(person, chair, support).discomfort for person, chair in zip(people, chairs, strict=True)])
        for chairs in (made.chairs, [shared] * 2, own)
    ]
    sound = all(each.scores and each.is_sound for each in made.seated(studio))
    return [*map(float, means), float(np.ptp(list(map(overall_height, made.chairs)))), sound]


def _measuring(job: tuple[int, Person]) -> list[list[float]]:
    """For each order of measuring, how far the chair is from that of the fully measured person, at each step."""
    (seed, whole), studio = job, shared_studio()
    design, support = Design(seed=seed), usual_support(_USES[seed % 2])

    def sizes(person: Person) -> dict[str, float]:
        seat = studio.prepared(studio.conditioned(design, person, support)).seat
        return seat.dimensions if seat else {}

    def advised(person: Person) -> list[str]:
        return [each.measurement for each in worth_measuring(studio, design, person, support)]

    shuffled, true, found = np.random.default_rng(seed).permutation(CANDIDATES).tolist(), sizes(whole), []
    for order in (advised, lambda _: KEY_MEASUREMENTS, lambda _: shuffled):
        person, misses = replace(whole, entered={"stature": whole.entered["stature"]}), []
        for step in range(_TAKEN + 1):
            now = sizes(person)
            misses.append(
                Sensitivity(
                    "", {name: now[name] - true[name] for name in (*FIT_SIZES, "arm_height") if name in now}
                ).metres
            )
            for name in [name for name in order(person) if name not in person.entered][: step < _TAKEN]:
                person = replace(person, entered={**person.entered, name: whole.entered[name]})
        found.append(misses)
    return found


def evaluate_commissions(data: Path, count: int, workers: Workers) -> None:
    survey, random = read_ansur(data).held_out(), np.random.default_rng(0)
    everyone = [survey.person(row, CANDIDATES) for row in random.permutation(len(survey)).tolist()]
    women, men = ([person for person in everyone if person.sex == sex][:count] for sex in ("female", "male"))
    rows = []
    for use in _USES:
        jobs = [(_FIRST_SEED + number, list(pair), use) for number, pair in enumerate(zip(women, men, strict=False))]
        in_set, together, own, spread, sound = np.array(workers.map(_couple, jobs, "Sets")).T
        rows.append(
            [use, change(together, in_set), change(own, in_set), f"{1000 * spread.max():.1f} mm", share(sound > 0)]
        )
    header = [
        "Use",
        "Against one chair for both",
        "Against their own",
        "Heights differ by at most",
        "Seated, holds and stands",
    ]
    print_table(f"Discomfort in a matching set ({len(jobs)} couples)", header, rows)
    misses = np.array(workers.map(_measuring, list(enumerate(everyone[:count], _FIRST_SEED)), "Measuring")).mean(axis=0)
    print_table(
        f"Millimetres from the fully measured person's chair ({count} people)",
        ["Order", "Stature alone", *(f"And {taken}" for taken in range(1, _TAKEN + 1))],
        [
            [order, *(f"{1000 * miss:.0f}" for miss in row)]
            for order, row in zip(("As advised", "The sheet's", "At random"), misses, strict=True)
        ],
    )
