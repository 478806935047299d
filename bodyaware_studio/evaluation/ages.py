"""`evaluate ages`: chairs for children and for people who stoop, and the pressure under given sit bones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.body.figure import STANDING_POSE
from bodyaware_studio.body.measurements import ADULT_AGE, MEASUREMENTS, SEXES, Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.random_people import print_random_people
from bodyaware_studio.evaluation.samples import Pair, discomfort_or_nan, shared_studio
from bodyaware_studio.evaluation.size_ranges import is_near, size_misses
from bodyaware_studio.evaluation.tables import format_change, format_count, format_share, print_table, stack_rows
from bodyaware_studio.generators.registry import DEFAULT_GENERATOR, GENERATORS
from bodyaware_studio.reporting.rendering.pictures import body_picture, contact_sheet, sit_picture, write_picture
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.training.surveys import Survey
from bodyaware_studio.training.surveys_by_age import read_all_ages, read_snyder
from bodyaware_studio.training.workers import Workers

# EN 1729-1's size marks 1 to 6, in mm: the least and the greatest popliteal height of each, and its seat's height.
_SIZE_MARKS = ((250, 280, 260), (280, 315, 310), (315, 355, 350), (355, 405, 380), (405, 435, 430), (435, 485, 460))
_CONTROLS = ("unconditioned", "handbook")
_OLD_AGE, _STOOP_M = 65.0, 0.1
_LOUNGING = Support(use="lounge")
_SIT_BONE_SPREAD_M = 0.035  # either way from the estimate, for an adult
_PICTURED_AGES = (3, 6, 10, 14, 40, 90)
_CHILDREN_PER_STOOP, _RANDOM_PEOPLE_PER_CHILD = 5, 100


def _people(survey: Survey, count: int) -> list[Person]:
    """Return held-out subjects, given by their age, sex, stature and weight."""
    chosen = survey.held_out().sample(count, 0)
    return [chosen.person(row, ("stature", "weight")) for row in range(len(chosen))]


def _childs_trial(job: tuple[Pair, str]) -> dict[str, object]:
    (pair, use), studio = job, shared_studio()
    support = Support(use=use)
    *controls, own = (
        studio.sit(pair.person, studio.variant(name, pair.design, pair.person, support), support)
        for name in (*_CONTROLS, "conditioned")
    )
    return {
        "discomfort": list(map(discomfort_or_nan, (*controls, own))),
        "sound": bool(own.scores and own.is_sound),
        "in_range": all(is_near(*miss) for miss in size_misses(own).items()),
        "seat": 1000 * own.seat.dimensions["seat_height"] if own.seat else np.nan,
        "popliteal": 1000 * own.body.measured("popliteal_height"),
    }


def _print_children(children: Sequence[Person], workers: Workers) -> None:
    cases = [(DEFAULT_GENERATOR, use) for use in USES] + [(name, "everyday") for name in GENERATORS]
    results, rows = {}, []
    for generator, use in dict.fromkeys(cases):
        jobs = [(Pair(Design(generator, seed), child), use) for seed, child in enumerate(children)]
        results[generator, use] = figures = stack_rows(
            workers.map(_childs_trial, jobs, f"Children, {generator}, {use}")
        )
        *controls, own = figures["discomfort"].T
        shares = (format_share(figures[name]) for name in ("sound", "in_range"))
        rows.append([generator, use, *shares, *(format_change(each, own) for each in controls)])
    header = ["", "Use", "Seated, holds and stands", "Within the use's ranges", *(f"Against {x}" for x in _CONTROLS)]
    print_table(f"Fitted chairs for {len(children)} children, and the change in discomfort", header, rows)

    figures, rows = results[DEFAULT_GENERATOR, "everyday"], []
    for low, high, seat in _SIZE_MARKS:
        if len(ours := figures["seat"][(low <= figures["popliteal"]) & (figures["popliteal"] < high)]):
            spread = "{:.0f} ({:.0f} to {:.0f})".format(*np.nanquantile(ours, (0.5, 0.05, 0.95)))
            rows.append([f"{low} to {high}", str(len(ours)), str(seat), spread])
    header = ["Popliteal height, mm", "Children", "EN 1729's seat", "Ours: median (5th to 95th percentile)"]
    print_table("Seat heights for everyday use, beside EN 1729", header, rows)


def _upright(stooped: Person) -> Person:
    """Return the same person with a straight back, who is taller, and whose legs are as long as before."""
    body = shared_studio().body(stooped)
    assert body.figure.upright is not None
    legs = {name: body.measured(name) for name in ("popliteal_height", "buttock_popliteal_length")}
    stature = float(np.ptp(body.figure.upright.posed(STANDING_POSE)[0][:, 1]))
    return replace(stooped, entered={"stature": stature, "weight": body.mass, **legs})


def _stooped_trial(pair: Pair) -> list[list[float]]:
    """Seat a stooped person in the lounge chairs for them upright and as they are, both fitted and refined."""
    studio, design, found = shared_studio(), pair.design, []
    for person in (_upright(pair.person), pair.person):
        code = studio.code(design, person, _LOUNGING)
        fitted = studio.conditioned(design, person, _LOUNGING)
        refined = refine(studio, design, [person], code, _LOUNGING, Locks()).chair
        found.append([discomfort_or_nan(studio.sit(pair.person, chair, _LOUNGING)) for chair in (fitted, refined)])
    return found


def _print_stoops(people: Sequence[Person], workers: Workers) -> None:
    stooped = [replace(person, entered={**person.entered, "occiput_to_wall": _STOOP_M}) for person in people]
    pairs = [Pair(Design(seed=seed, style={"headrest": "pad"}), person) for seed, person in enumerate(stooped)]
    by_step = np.array(workers.map(_stooped_trial, pairs, "Stoops")).T
    rows = [
        [step, f"{np.nanmean(upright):.2f}", f"{np.nanmean(own):.2f}", format_change(upright, own)]
        + [format_count(own < upright)]
        for step, (upright, own) in zip(("Fitted", "Refined"), by_step, strict=True)
    ]
    header = ["Discomfort", "Made for them upright", "Made for their stoop", "Change", "Better"]
    print_table(f"Lounge chairs with a headrest, for {len(people)} people with a stoop of 100 mm", header, rows)


def peaks_apart(result: Assessment) -> float:
    """Return the distance between the two peaks of the seat's pressure map, read between its cells."""
    assert result.mats is not None
    across, highest = result.mats[0].across_mm / 1000, result.mats[0].kpa.max(axis=0)

    def peak(side: int) -> float:
        cell = int((highest * (side * across > 0)).argmax())
        curve = np.polyfit(across[cell - 1 : cell + 2], highest[cell - 1 : cell + 2], 2)
        return float(-curve[1] / (2 * curve[0]))

    return peak(1) - peak(-1)


def _peak_error_mm(job: tuple[int, Person]) -> float:
    (seed, person), studio = job, shared_studio()
    body = studio.body(person)
    width = body.measured("sit_bone_width") + body.size * _SIT_BONE_SPREAD_M * np.random.default_rng(seed).uniform(
        -1, 1
    )
    width = float(np.clip(width, *MEASUREMENTS["sit_bone_width"].limits(person.age)))
    chair = plain_chair(body.measured("popliteal_height"), 0.85 * body.measured("buttock_popliteal_length"), 0.6)
    result = studio.sit(replace(person, entered={**person.entered, "sit_bone_width": width}), chair)
    return 1000 * (peaks_apart(result) - width)


def _print_sit_bones(people: Sequence[Person], workers: Workers) -> None:
    errors = np.array(workers.map(_peak_error_mm, list(enumerate(people)), "Sit bones"))
    sizes = np.abs(errors)
    row = [f"{errors.mean():+.1f}", f"{sizes.mean():.1f}", f"{sizes.max():.1f}", format_count(sizes <= 10)]
    header = ["Bias, mm", "Mean, mm", "Worst, mm", "Within 10 mm"]
    print_table("The distance between the pressure peaks, less the entered sit-bone width", header, [row])


def _draw_ages(out: Path) -> None:
    studio, tiles = shared_studio(), []
    for row, sex in enumerate(SEXES):
        people = [
            Person("", sex, {"occiput_to_wall": _STOOP_M} if age > _OLD_AGE else {}, age) for age in _PICTURED_AGES
        ]
        bodies = list(map(studio.body, people))
        captions = [f"{sex}, {body.person.age} years, {body.measured('stature'):.2f} m" for body in bodies]
        tiles += [
            (body_picture(body, body.standing, (240, 300)), text) for body, text in zip(bodies, captions, strict=True)
        ]
        for column, person in enumerate(people):
            result = studio.sit(person, studio.conditioned(Design(seed=row * len(people) + column), person))
            tiles.append((sit_picture(result), f"discomfort {result.discomfort:.1f}"))
    write_picture(out / "ages.jpg", contact_sheet(tiles, len(_PICTURED_AGES)))


def evaluate_ages(data: Path, count: int, workers: Workers, out: Path | None) -> None:
    snyder, everyone = read_snyder(data), read_all_ages(data)
    _print_children(_people(snyder.rows(snyder.ages < ADULT_AGE), count), workers)
    _print_stoops(_people(everyone.rows(everyone.ages >= _OLD_AGE), count // _CHILDREN_PER_STOOP), workers)
    _print_sit_bones(_people(everyone, count), workers)
    print_random_people(_RANDOM_PEOPLE_PER_CHILD * count, workers)
    if out:
        _draw_ages(out)
