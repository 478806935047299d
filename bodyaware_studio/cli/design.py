"""The `design` command."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.cli.batch import for_each_person
from bodyaware_studio.cli.common import build_body, open_studio, people_of, report_unmet
from bodyaware_studio.cli.design_options import request_of
from bodyaware_studio.cli.export_options import check_exports, units_of
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.output import TableColumn, name_column
from bodyaware_studio.cli.sit_output import SIT_FAILED, Seating, SitOutput, SitReport, SitReporter
from bodyaware_studio.cli.variants import explain, sit_if_made, variant_fields
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.groups import heaviest_kg
from bodyaware_studio.design.measuring import worth_measuring
from bodyaware_studio.design.request import CONTROLS, VARIANTS, Request
from bodyaware_studio.design.run import Result, unfitted_sit
from bodyaware_studio.design.run import run as run_request
from bodyaware_studio.design.safe_ranges import safe_ranges
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.records import Record, in_display_units, measuring_record
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.scoring.support import Support

_log = logging.getLogger(__name__)
_MAX_SETS_DRAWN = 12
_NOT_MADE = "the chair could not be made"


def _ranges(result: Assessment, locks: Locks) -> Record:
    found = safe_ranges(result.chair, locks, result.body.mass)
    return {name: span and [in_display_units(name, end) for end in span] for name, span in found.items()}


def _seating(
    studio: Studio, person: Person, design: Design, support: Support, variant: str, made: Chair | Failure
) -> Seating:
    title = f"{design.generator}-{design.seed}-{variant}"
    result = sit_if_made(studio, person, made, support)
    extra: Record = {"generator": design.generator, "seed": design.seed}
    extra |= variant_fields(variant, result, design.locks, f"Seed {design.seed}" if variant == "refined" else "")
    target = design.target_pose
    if target is not None and isinstance(result, Assessment) and (error := result.pose_error_cm(target)) is not None:
        extra["pose_error_cm"] = round(error, 2)
    return Seating(title, title, result, extra)


def _explain(seatings: Sequence[Seating], units: Units) -> None:
    """Explain each fitted chair against the unconditioned one, and each later step against the chair before it."""
    for before, seating in pairwise(seatings):
        explain(seatings[0] if seating.extra["variant"] in VARIANTS else before, seating, units)


class _DesignJob:
    """Makes, seats and reports one person's chairs. What a group shares is made once, before the first person."""

    def __init__(self, arguments: Namespace, request: Request) -> None:
        self._arguments, self._request, self._units = arguments, request, units_of(arguments)
        first = request.design.seed  # below, `replace` refuses a last seed that is too large
        self._seeds = range(first, replace(request.design, seed=first + arguments.count - 1).seed + 1)
        self._studio = studio = open_studio(arguments)
        group = [] if request.grouping == "each" else request.people
        group = [person for person in group if not isinstance(build_body(studio, person), Failure)]
        fitted = [name for name in request.variants if name not in CONTROLS]
        self._of_group = {seed: self._run(seed, group, fitted) for seed in self._seeds if group}
        self._unfitted_sets: dict[Result, list[Assessment | None]] = {}
        together = group and request.grouping == "together"
        self._reporter = SitReporter(arguments, heaviest_kg(studio, group) if together else 0.0)

    def _run(self, seed: int, people: Sequence[Person], variants: Sequence[str]) -> Result:
        request = replace(
            self._request, people=people, design=replace(self._request.design, seed=seed), variants=variants
        )
        return run_request(request, self._studio, keep_going=True)

    def __call__(self, number: int, person: Person) -> list[SitReport]:
        report_unmet(self._arguments.people, body := build_body(self._studio, person))
        reports: list[SitReport] = []
        for index, seed in enumerate(self._seeds, number * len(self._seeds)):
            design, support = replace(self._request.design, seed=seed), self._request.support
            if isinstance(body, Failure):
                seatings = [
                    _seating(self._studio, person, design, support, name, body) for name in self._request.variants
                ]
            else:
                seatings = self._seatings(body, design)
            reports += self._reporter.report(number, person, body, seatings, index * len(seatings))
        return reports

    def _seatings(self, body: Body, design: Design) -> list[Seating]:
        studio, person, support = self._studio, body.person, self._request.support
        of_group = self._of_group.get(design.seed)
        own_variants = [name for name in self._request.variants if name in CONTROLS or not of_group]
        own, seatings = self._run(design.seed, [person], own_variants), []
        for variant in self._request.variants:
            result = of_group if of_group and variant not in CONTROLS else own
            seating = _seating(
                studio, person, design, support, variant, attempt(_NOT_MADE, result.chair, variant, person)
            )
            seating = replace(seating, shared=result.serves_everyone(variant, person))
            if isinstance(seating.result, Assessment) and variant not in CONTROLS:
                seating = self._with_context(seating, result, variant, person)
            seatings.append(seating)
        _explain(seatings, self._units)
        if self._arguments.measure_next:
            sensitivities = worth_measuring(studio, design, person, support)
            seatings[-1].extra["measure_next"] = measuring_record(sensitivities, self._units)
        if self._arguments.ranges and isinstance(last := seatings[-1].result, Assessment):
            seatings[-1].extra["ranges"] = _ranges(last, design.locks)
        return seatings

    def _with_context(self, seating: Seating, result: Result, variant: str, person: Person) -> Seating:
        """Add the sits that a proposal or a price needs: those before fitting, and those of the rest of a set."""

        def unfitted(sitter: Person) -> Assessment | None:
            sit = attempt(SIT_FAILED, unfitted_sit, self._studio, result.request, sitter)
            return None if isinstance(sit, Failure) else sit

        exports = self._arguments.export
        if self._arguments.prices or any(EXPORTS[kind].uses_prices for kind in exports):
            seating = replace(seating, household=result.household(variant))
        if {"proposal", "set-proposal"} & set(exports):
            seating = replace(seating, unfitted=unfitted(person))
        if "set-proposal" in exports and seating.household:
            if result not in self._unfitted_sets:
                self._unfitted_sets[result] = list(map(unfitted, result.request.people))
            seating = replace(seating, household_unfitted=self._unfitted_sets[result])
        return seating

    def draw_sets(self, path: Path) -> None:
        """Draw the last variant of each of the first few seeds."""
        from bodyaware_studio.reporting.rendering.pictures import contact_sheet, set_picture, write_picture

        tiles = [
            (set_picture(result.household()), f"{self._request.design.generator} {seed}")
            for seed, result in list(self._of_group.items())[:_MAX_SETS_DRAWN]
            if not result.errors
        ]
        if tiles:
            write_picture(path, contact_sheet(tiles, 2))
        else:
            _log.warning("%s is not written, as no set could be made.", path)


def run(arguments: Namespace) -> None:
    check_exports(arguments)
    arguments.paper_loss |= arguments.target == "paper"
    people = people_of(arguments)
    if arguments.set_picture and arguments.grouping != "matching":
        raise InputError("--set-picture needs --matching.")
    leading = [
        name_column("person", [person.name for person in people]),
        TableColumn("seed", lambda record: record["seed"], spec="d"),
        name_column("variant", ["unconditioned"]),
    ]
    make_job, output = partial(_DesignJob, arguments, request_of(arguments, people)), SitOutput(arguments, leading)
    for reports in for_each_person(job := make_job(), make_job, people, arguments.processes):
        output.add(reports)
    if arguments.set_picture:
        job.draw_sets(arguments.set_picture)
    output.finish()
