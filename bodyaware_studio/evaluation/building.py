"""`evaluate building`: whether chairs of parts can be made, are sound, keep their locks and can be read back."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.materials import THICKEST_WOOD_M, WOODS
from bodyaware_studio.chairs.proportions import MEASURED, PROPORTIONS
from bodyaware_studio.chairs.style import STYLES
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.making_checks import MakingChecks, check_making
from bodyaware_studio.evaluation.random_people import random_person
from bodyaware_studio.evaluation.samples import BUILDABLE_STYLES, person_for, seeded_sit, shared_studio
from bodyaware_studio.evaluation.solid_checks import SolidChecks, check_solids
from bodyaware_studio.evaluation.tables import format_count, print_columns, print_table
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.reporting.rendering.pictures import chair_picture, contact_sheet, exploded_picture, write_picture
from bodyaware_studio.reporting.wording.structure import export_warning
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.training.workers import Workers

_FIRST_SEED, _SHEET_CHAIRS, _EXPLODED_CHAIRS = 6000, 48, 8
_MAX_OVERLAP = 0.001
# The ranges of locks for a chair that states none of its own: sizes that chairs really have, in metres and degrees.
_USUAL_RANGES = {
    "seat_height": (0.34, 0.56), "seat_depth": (0.36, 0.55), "seat_width": (0.40, 0.60), "seat_slope": (0.0, 10.0),
    "back_angle": (93.0, 118.0), "back_height": (0.36, 0.65), "arm_height": (0.17, 0.27),
}  # fmt: skip


@dataclass(frozen=True)
class _BuildChecks:
    tradition: str
    solids: SolidChecks
    making: MakingChecks
    seated: bool
    utilisation: float
    stands: bool
    read_back_m: float
    failure: str


def _check_adult(design: Design) -> _BuildChecks:
    return _check(design, seeded_sit(design))


def _check_any_age(design: Design) -> _BuildChecks:
    """Check the seed's chair for a random child or adult of its own. Seeds take the uses by turns."""
    studio, person = shared_studio(), random_person(np.random.default_rng(design.seed))
    support = Support(use=list(USES)[design.seed % len(USES)])
    return _check(design, studio.sit(person, studio.conditioned(design, person, support), support))


def _check(design: Design, result: Assessment) -> _BuildChecks:
    assembly, strength = result.chair.tree, result.strength
    assert assembly is not None and strength is not None
    read_back = draft(parse_program(result.chair.program)).surface.vertices
    solids, making = check_solids(assembly), check_making(assembly)
    warning = " ".join(filter(None, [export_warning(result), *making.faults]))
    if solids.pieces != 1 or not solids.closed:
        warning += " Its parts do not join into one chair."
    if solids.overlap >= _MAX_OVERLAP:
        warning += f" Its parts overlap by {100 * solids.overlap:.2f} %."
    description = " ".join([*assembly.blueprint.style, design.wood])
    return _BuildChecks(
        assembly.blueprint.style.tradition,
        solids,
        making,
        seated=result.scores is not None,
        utilisation=strength.utilisation,
        stands=bool(result.tipping and result.tipping.passes),
        read_back_m=float(np.abs(read_back - assembly.surface.vertices).max()),
        failure=f"Seed {design.seed}, {description}, {result.body.mass:.0f} kg: {warning}" if warning else "",
    )


def random_locks(chair: Chair, sizes: dict[str, float], random: np.random.Generator) -> Locks:
    """Draw one to eight locks that can hold together, each from anywhere in its range. Half are measured sizes."""
    spans = chair.parameter_ranges or {name: _USUAL_RANGES[name] for name in sizes}
    chances = np.array([(len(spans) / len(MEASURED) if name in MEASURED else 1.0) for name in spans])
    blueprint = chair.tree.blueprint if chair.tree else None
    while True:
        names = random.choice(list(spans), min(int(random.integers(1, 9)), len(spans)), False, chances / chances.sum())
        values = {str(name): PROPORTIONS[name].unit.rounded(random.uniform(*spans[name])) for name in names}
        changed = blueprint and Blueprint.of(blueprint.style, {**blueprint.values, **values}, locked=values)
        if not changed or not Locks(values).unmet(changed.values):
            return Locks(values)


def _locks_missed(design: Design) -> str:
    """Describe the random locks that the design's chair misses, or return an empty string if they all hold."""
    studio, person = shared_studio(), person_for(design.seed)
    free = studio.conditioned(design, person)
    locks = random_locks(free, studio.sizes(free), np.random.default_rng(design.seed))
    chair = studio.conditioned(replace(design, locks=locks), person)
    unmet = locks.unmet(studio.sizes(chair))
    return f"{design.generator}, seed {design.seed}: {locks.values} gave {unmet}" if unmet else ""


def _column(checks: list[_BuildChecks]) -> dict[str, str]:
    solids, stock = [each.solids for each in checks], THICKEST_WOOD_M + 4e-4
    making = [each.making for each in checks]
    moved_mm = 1000 * max(each.read_back_m for each in checks)
    return {
        "No part shows through a surface that is sat on": format_count(not each.showing for each in solids),
        "Closed parts that join into one chair": format_count(each.closed and each.pieces == 1 for each in solids),
        "Parts overlap by under 0.1 % of their volume": format_count(each.overlap < _MAX_OVERLAP for each in solids),
        "The greatest overlap": f"{100 * max(each.overlap for each in solids):.3f} %",
        "All solid wood comes out of 50 mm stock": format_count(each.thickest_wood < stock for each in solids),
        "Seated": format_count(each.seated for each in checks),
        "Holds": format_count(each.utilisation <= 1 for each in checks),
        "Passes every tipping case": format_count(each.stands for each in checks),
        "Holds and stands": format_count(each.utilisation <= 1 and each.stands for each in checks),
        "Goes together with nothing sprung": format_count(not each.sprung for each in making),
        "And with no stick guided by hand": format_count(not (each.sprung or each.guided) for each in making),
        "Every mortise has wood all round it": format_count(not each.breaking_out for each in making),
        "At most four drills for its tenons, all standard": format_count(each.few_standard_drills for each in making),
        "Every tube is a size that is sold": format_count(each.tubes_are_sold for each in making),
        "No tube is bent tighter than 2.5 diameters": format_count(each.bends_are_wide for each in making),
        "The most that a point moves, written and read back": f"{moved_mm:.3f} mm",
    }


def _draw(seeds: range, out: Path) -> None:
    chairs = {seed: shared_studio().conditioned(Design(seed=seed), person_for(seed)) for seed in seeds[:_SHEET_CHAIRS]}
    captions = {seed: "{stature:.2f} m, {weight:.0f} kg".format(**person_for(seed).entered) for seed in chairs}
    tiles = [(chair_picture(chairs[seed]), captions[seed]) for seed in chairs]
    write_picture(out / "built.jpg", contact_sheet(tiles, 8))
    tiles = [(exploded_picture(chairs[seed]), captions[seed]) for seed in seeds[:_EXPLODED_CHAIRS]]
    write_picture(out / "exploded.jpg", contact_sheet(tiles, 4))


def print_all_ages(count: int, workers: Workers) -> None:
    """Print the checks of unpicked seeds for people of every age, by the tradition that each seed turns out to have."""
    designs = [Design(seed=seed) for seed in range(_FIRST_SEED, _FIRST_SEED + count)]
    checks = workers.map(_check_any_age, designs, "All ages")
    groups = {name: [each for each in checks if each.tradition == name] for name in STYLES["tradition"]}
    columns = {name: _column(group) for name, group in {"All": checks, **groups}.items() if group}
    print_columns("Fitted chairs for people of all ages, by tradition", columns)
    print("\n".join(each.failure for each in checks if each.failure))


def evaluate_building(count: int, workers: Workers, out: Path | None) -> None:
    print_all_ages(count, workers)
    seeds, woods = range(_FIRST_SEED, _FIRST_SEED + count), list(WOODS)
    styled = [
        Design(seed=seeds.stop + number, style=style._asdict(), wood=woods[number % len(woods)])
        for number, style in enumerate(BUILDABLE_STYLES[:: max(200 // count, 1)])
    ]
    groups = {
        "Conditioned": workers.map(_check_adult, [Design(seed=seed) for seed in seeds], "Conditioned"),
        "Unconditioned": workers.map(
            _check_adult, [Design(seed=seed, strength=0.0) for seed in seeds], "Unconditioned"
        ),
        "Every style, in each wood by turns": workers.map(_check_adult, styled, "Every style"),
    }
    print_columns("Chairs of parts", {name: _column(checks) for name, checks in groups.items()})

    failures, cells = [each.failure for checks in groups.values() for each in checks], []
    for generator, spec in GENERATORS.items():
        tried = seeds if spec.has_construction else seeds[: count // 2]  # other chairs are slow to mesh
        misses = workers.map(_locks_missed, [Design(generator, seed) for seed in tried], "Locks")
        cells.append(format_count(not miss for miss in misses))
        failures += misses
    print_table("Random sets of locks that all hold", list(GENERATORS), [cells])
    print("\n".join(filter(None, failures)))
    if out:
        _draw(seeds, out)
