"""`evaluate building`: whether chairs of parts can be made, hold, stand, keep their locks and read back."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bodyaware_studio.body.measurements import SEXES, Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.materials import THICKEST_WOOD_M, WOODS
from bodyaware_studio.chairs.proportions import MEASURED, PROPORTIONS, ranges
from bodyaware_studio.chairs.style import EVERY_STYLE, Style
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.solid_checks import SolidChecks, examine
from bodyaware_studio.evaluation.tables import print_table
from bodyaware_studio.evaluation.use_trials import shared_studio, usual_support
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.reporting.rendering.sheets import chair_picture, contact_sheet, exploded_picture, write_picture
from bodyaware_studio.reporting.wording.structure import export_warning
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.training.workers import Workers

_FIRST_SEED, _SHEET_CHAIRS, _EXPLODED_CHAIRS = 5000, 48, 8
_MOST_OVERLAP = 0.001
# What `implicit` and `points` are locked to: sizes that chairs really have.
_MOULDED_LOCKS = {
    "seat_height": (0.34, 0.56), "seat_depth": (0.36, 0.55), "seat_width": (0.40, 0.60), "seat_slope": (0.0, 10.0),
    "back_angle": (93.0, 118.0), "back_height": (0.36, 0.65), "arm_height": (0.17, 0.27),
}  # fmt: skip


@dataclass(frozen=True)
class _Made:
    solids: SolidChecks
    seated: bool
    utilisation: float
    stands: bool
    read_back_m: float
    failure: str


def person_for(seed: int) -> Person:
    """Evenly from 1.42 to 2.08 m, and from a BMI of 17 to one of 42."""
    random = np.random.default_rng(seed)
    stature = random.uniform(1.42, 2.08)
    return Person(str(seed), SEXES[seed % 2], {"stature": stature, "weight": random.uniform(17, 42) * stature**2})


def _judged(result: Assessment, design: Design) -> _Made:
    tree, strength = result.chair.tree, result.strength
    assert tree is not None and strength is not None
    again = draft(parse_program(result.chair.program)).surface.vertices
    warning, what = export_warning(result), " ".join([*tree.blueprint.style, design.wood])
    solids = examine(tree)
    warning += " Its parts do not join into one chair." * (solids.pieces != 1 or not solids.closed)
    return _Made(
        solids,
        result.scores is not None,
        strength.utilisation,
        bool(result.tipping and result.tipping.passes),
        float(np.abs(again - tree.surface.vertices).max()),
        warning and f"Seed {design.seed}, {what}, {result.body.mass:.0f} kg: {warning}",
    )


def fitted_sit(design: Design, carved: bool = False) -> Assessment:
    """The seed's own person in the chair made for them. Seeds take the uses by turns."""
    studio, person = shared_studio(), person_for(design.seed)
    support = usual_support(list(USES)[design.seed % len(USES)])
    chair = studio.conditioned(design, person, support)
    return studio.sit(person, carve(studio, chair, [person], support) if carved else chair, support)


def _fitted(design: Design) -> _Made:
    return _judged(fitted_sit(design), design)


def _unfitted(design: Design) -> _Made:
    person = person_for(design.seed)
    return _judged(shared_studio().sit(person, shared_studio().unconditioned(design, person)), design)


def random_locks(chair: Chair, sizes: dict[str, float], random: np.random.Generator) -> Locks:
    """One to eight numbers that can be had together, each from anywhere in its range. Half are measured sizes."""
    spans = ranges(chair.tree.blueprint.style) if chair.tree else {name: _MOULDED_LOCKS[name] for name in sizes}
    chances = np.array([(len(spans) / len(MEASURED) if name in MEASURED else 1.0) for name in spans])
    while True:
        names = random.choice(list(spans), min(int(random.integers(1, 9)), len(spans)), False, chances / chances.sum())
        values = {str(name): PROPORTIONS[name].unit.rounded(random.uniform(*spans[name])) for name in names}
        plan = chair.tree and Blueprint.of(
            chair.tree.blueprint.style, {**chair.tree.blueprint.values, **values}, held=values
        )
        if not plan or not Locks(values).unmet(plan.values):
            return Locks(values)


def _locks_missed(design: Design) -> str:
    studio, person = shared_studio(), person_for(design.seed)
    free = studio.conditioned(design, person)
    locks = random_locks(free, studio.sizes(free), np.random.default_rng(design.seed))
    chair = studio.conditioned(replace(design, locks=locks), person)
    unmet = locks.unmet(studio.sizes(chair))
    return f"{design.generator}, seed {design.seed}: {locks.values} gave {unmet}" * bool(unmet)


def _column(made: list[_Made]) -> dict[str, str]:
    def count(passes: list[bool]) -> str:
        return f"{sum(passes)} of {len(passes)}"

    solids = [each.solids for each in made]
    return {
        "No part shows through a surface that is sat on": count([not each.showing for each in solids]),
        "Closed parts that join into one chair": count([each.closed and each.pieces == 1 for each in solids]),
        "Parts overlap by under 0.1 % of their volume": count([each.overlap < _MOST_OVERLAP for each in solids]),
        "The greatest overlap": f"{100 * max(each.overlap for each in solids):.3f} %",
        "All solid wood comes out of 50 mm stock": count(
            [each.thickest_wood < THICKEST_WOOD_M + 4e-4 for each in solids]
        ),
        "Seated": count([each.seated for each in made]),
        "Holds": count([each.utilisation <= 1 for each in made]),
        "Passes every tipping case": count([each.stands for each in made]),
        "The most that a point moves, written and read back": f"{1000 * max(each.read_back_m for each in made):.3f} mm",
    }


def _draw(seeds: range, out: Path) -> None:
    chairs = {seed: shared_studio().conditioned(Design(seed=seed), person_for(seed)) for seed in seeds[:_SHEET_CHAIRS]}
    captions = {seed: "{stature:.2f} m, {weight:.0f} kg".format(**person_for(seed).entered) for seed in chairs}
    write_picture(
        out / "built.jpg", contact_sheet([(chair_picture(chairs[seed]), captions[seed]) for seed in chairs], 8)
    )
    tiles = [(exploded_picture(chairs[seed]), captions[seed]) for seed in seeds[:_EXPLODED_CHAIRS]]
    write_picture(out / "exploded.jpg", contact_sheet(tiles, 4))


def evaluate_building(count: int, workers: Workers, out: Path | None) -> None:
    seeds = range(_FIRST_SEED, _FIRST_SEED + count)
    styles: list[Style] = [style for style in EVERY_STYLE if style.backed or style.headrest == "none"]
    woods = list(WOODS)
    chosen = [
        Design(seed=seeds.stop + number, style=style._asdict(), wood=woods[number % len(woods)])
        for number, style in enumerate(styles[:: max(200 // count, 1)])
    ]
    groups = {
        "Conditioned": workers.map(_fitted, [Design(seed=seed) for seed in seeds], "Conditioned"),
        "Unconditioned": workers.map(_unfitted, [Design(seed=seed) for seed in seeds], "Unconditioned"),
        "Every style, in each wood by turns": workers.map(_fitted, chosen, "Every style"),
    }
    columns = [_column(made) for made in groups.values()]
    print_table(
        "Chairs of parts", ["", *groups], [[name, *(column[name] for column in columns)] for name in columns[0]]
    )

    locked = [
        Design(generator, seed)
        for generator in GENERATORS
        for seed in seeds[: count if generator == "parts" else count // 2]
    ]
    misses = workers.map(_locks_missed, locked, "Locks")
    tried = Counter(design.generator for design in locked)
    held = Counter(design.generator for design, miss in zip(locked, misses, strict=True) if not miss)
    print_table(
        "Random sets of locks that all hold", list(tried), [[f"{held[name]} of {tried[name]}" for name in tried]]
    )
    print("\n".join(filter(None, [*(each.failure for made in groups.values() for each in made), *misses])))
    if out:
        _draw(seeds, out)
