"""The `design` command."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from torch import Tensor

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.cli.batch import for_each_person
from bodyaware_studio.cli.common import build_body, open_studio, report_unmet
from bodyaware_studio.cli.edits import design_of
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.output import Column, name_column
from bodyaware_studio.cli.setting import support_of
from bodyaware_studio.cli.sit_output import SIT_FAILED, Report, Seating, SitOutput, SitReporter
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.records import Record, as_shown
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.dimensions import sizes_of
from bodyaware_studio.pipeline.groups import representatives, shared_code
from bodyaware_studio.pipeline.locks import Locks, complaints
from bodyaware_studio.pipeline.refine import refine
from bodyaware_studio.pipeline.request import VARIANTS, Design, Support
from bodyaware_studio.pipeline.safe_ranges import safe_ranges
from bodyaware_studio.pipeline.studio import Studio

_log = logging.getLogger(__name__)
_Variants = dict[str, Chair | Failure]
_NOT_MADE = "the chair could not be made"


def _group(studio: Studio, people: Sequence[Person]) -> list[Person]:
    built = [person for person in people if not isinstance(build_body(studio, person), Failure)]
    return representatives(studio, built) if built else []


def _fitted(studio: Studio, design: Design, people: Sequence[Person], support: Support, refining: bool) -> _Variants:
    @cache
    def code() -> Tensor:
        return studio.code(design, people[0]) if len(people) == 1 else shared_code(studio, design, people, support)

    variants = {"conditioned": attempt(_NOT_MADE, lambda: studio.build(design, code(), people))}
    if refining:
        variants["refined"] = attempt(_NOT_MADE, lambda: refine(studio, design, people, code(), support, Locks()).chair)
    return variants


def _ranges(result: Assessment, locks: Locks) -> Record:
    found = safe_ranges(result.chair, locks, result.body.mass)
    return {name: span and [as_shown(name, end) for end in span] for name, span in found.items()}


def _seating(
    studio: Studio, person: Person, design: Design, support: Support, variant: str, made: Chair | Failure
) -> Seating:
    title = f"{design.generator}-{design.seed}-{variant}"
    extra: Record = {"generator": design.generator, "seed": design.seed, "variant": variant}
    if isinstance(made, Failure):
        return Seating(title, title, made, extra)
    result = attempt(SIT_FAILED, studio.sit, person, made, support)
    if isinstance(result, Failure):
        return Seating(title, title, result, extra)
    if design.target is not None and (error := result.pose_error_cm(design.target)) is not None:
        extra["pose_error_cm"] = round(error, 2)
    if design.locks.values:
        extra["unmet_locks"] = list(unmet := design.locks.unmet(sizes_of(made, result.seat)))
        for complaint in complaints(unmet) if variant == "refined" else ():
            _log.warning("Seed %d: %s", design.seed, complaint)
    return Seating(title, title, result, extra)


class _DesignForEach:
    def __init__(self, arguments: Namespace, people: Sequence[Person]) -> None:
        self._people_file, self._support = arguments.people, support_of(arguments)
        self._first = first = design_of(arguments)
        self._seeds = range(first.seed, replace(first, seed=first.seed + arguments.count - 1).seed + 1)
        self._refining, self._wants_ranges = bool(arguments.refine or arguments.lock), arguments.ranges
        self._studio, self._reporter = open_studio(arguments), SitReporter(arguments)
        group = _group(self._studio, people) if arguments.together else []
        self._shared = {seed: self._fitted(seed, group) for seed in (self._seeds if group else ())}

    def _fitted(self, seed: int, people: Sequence[Person]) -> _Variants:
        return _fitted(self._studio, replace(self._first, seed=seed), people, self._support, self._refining)

    def __call__(self, number: int, person: Person) -> list[Report]:
        report_unmet(self._people_file, body := build_body(self._studio, person))
        reports: list[Report] = []
        for place, seed in enumerate(self._seeds, number * len(self._seeds)):
            design = replace(self._first, seed=seed)
            variants: _Variants
            if isinstance(body, Failure):
                variants = dict.fromkeys([*VARIANTS, *["refined"] * self._refining], body)
            else:
                variants = {"unconditioned": attempt(_NOT_MADE, self._studio.unconditioned, design, person)}
                variants |= self._shared.get(seed) or self._fitted(seed, [person])
            seatings = []
            for variant, made in variants.items():
                seating = _seating(self._studio, person, design, self._support, variant, made)
                # The unconditioned chair is everyone's, unless it had to be made stouter for this person.
                heavy = not isinstance(body, Failure) and body.mass > STANDARD_SITTER_KG and design.generator == "parts"
                seatings.append(
                    replace(seating, shared=not heavy if variant == "unconditioned" else bool(self._shared))
                )
            if self._wants_ranges and isinstance(last := seatings[-1].result, Assessment):
                seatings[-1].extra["ranges"] = _ranges(last, design.locks)
            reports += self._reporter.report(number, person, seatings, place * len(seatings))
        return reports


def run(arguments: Namespace) -> None:
    people = read_people(arguments.people)
    leading = [
        name_column("person", [person.name for person in people]),
        Column("seed", lambda record: record["seed"], form="d"),
        name_column("variant", ["unconditioned"]),
    ]
    make_job, output = partial(_DesignForEach, arguments, people), SitOutput(arguments, leading)
    for reports in for_each_person(make_job(), make_job, people, arguments.processes):
        output.add(reports)
    output.finish()
