"""The `design` command."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from torch import Tensor

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.cli.batch import for_each_person
from bodyaware_studio.cli.common import build_body, open_studio, report_unmet
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.output import Column, name_column
from bodyaware_studio.cli.setting import pose_of, support_of
from bodyaware_studio.cli.sit_output import SIT_FAILED, Report, Seating, SitOutput, SitReporter
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.quantities import LENGTH_UNITS, parse_quantity
from bodyaware_studio.files.records import Record
from bodyaware_studio.pipeline.groups import representatives, shared_code
from bodyaware_studio.pipeline.refine import refine
from bodyaware_studio.pipeline.request import VARIANTS, Design, Locks, Support
from bodyaware_studio.pipeline.studio import Studio

_log = logging.getLogger(__name__)
_Made = tuple[Chair, Record]  # the chair, and what its record adds
_Variants = dict[str, _Made | Failure]
_NOT_MADE = "the chair could not be made"


def _locks(settings: list[str]) -> Locks:
    values = {}
    for name, _, text in (setting.partition("=") for setting in settings):
        try:
            values[name] = (
                parse_quantity(text, {"deg": 1.0}, "deg")
                if name == "back_angle"
                else parse_quantity(text, LENGTH_UNITS, "mm")
            )
        except InputError as error:
            raise InputError(f"--lock {name}: {error}") from None
    return Locks(values)


def _group(studio: Studio, people: Sequence[Person]) -> list[Person]:
    built = [person for person in people if not isinstance(build_body(studio, person), Failure)]
    return representatives(studio, built) if built else []


def _unconditioned(studio: Studio, design: Design) -> _Made:
    return studio.unconditioned(design), {}


def _fitted(
    studio: Studio, design: Design, people: Sequence[Person], support: Support, locks: Locks | None
) -> _Variants:
    @cache
    def code() -> Tensor:
        return studio.code(design, people[0]) if len(people) == 1 else shared_code(studio, design, people, support)

    def refined(locks: Locks) -> _Made:
        found = refine(studio, design, people, code(), support, locks)
        for complaint in found.complaints:
            _log.warning("Seed %d: %s", design.seed, complaint)
        return found.chair, {"unmet_locks": list(found.unmet_locks)} if locks.values else {}

    variants: _Variants = {"conditioned": attempt(_NOT_MADE, lambda: (studio.build(design.generator, code()), {}))}
    return variants if locks is None else variants | {"refined": attempt(_NOT_MADE, refined, locks)}


def _seating(
    studio: Studio, person: Person, design: Design, support: Support, variant: str, made: _Made | Failure
) -> Seating:
    title = f"{design.generator}-{design.seed}-{variant}"
    extra: Record = {"generator": design.generator, "seed": design.seed, "variant": variant}
    if isinstance(made, Failure):
        return Seating(title, title, made, extra)
    result = attempt(SIT_FAILED, studio.sit, person, made[0], support)
    error = None if isinstance(result, Failure) or design.target is None else result.pose_error_cm(design.target)
    if error is not None:
        extra["pose_error_cm"] = round(error, 2)
    return Seating(title, title, result, made[1] | extra)


class _DesignForEach:
    def __init__(self, arguments: Namespace, people: Sequence[Person]) -> None:
        self._people_file, self._support = arguments.people, support_of(arguments)
        self._first = first = Design(arguments.generator, arguments.seed, arguments.strength, pose_of(arguments))
        self._seeds = range(first.seed, replace(first, seed=first.seed + arguments.count - 1).seed + 1)
        self._locks = _locks(arguments.lock) if arguments.refine or arguments.lock else None
        self._studio, self._reporter = open_studio(arguments), SitReporter(arguments)
        group = _group(self._studio, people) if arguments.together else []
        self._shared = {seed: self._fitted(seed, group) for seed in (self._seeds if group else ())}

    def _fitted(self, seed: int, people: Sequence[Person]) -> _Variants:
        return _fitted(self._studio, replace(self._first, seed=seed), people, self._support, self._locks)

    def __call__(self, number: int, person: Person) -> list[Report]:
        report_unmet(self._people_file, body := build_body(self._studio, person))
        reports: list[Report] = []
        for place, seed in enumerate(self._seeds, number * len(self._seeds)):
            design = replace(self._first, seed=seed)
            variants: _Variants
            if isinstance(body, Failure):
                variants = dict.fromkeys([*VARIANTS, *["refined"] * (self._locks is not None)], body)
            else:
                variants = {"unconditioned": attempt(_NOT_MADE, _unconditioned, self._studio, design)}
                variants |= self._shared.get(seed) or self._fitted(seed, [person])
            seatings = [
                replace(
                    _seating(self._studio, person, design, self._support, variant, made),
                    shared=bool(self._shared) or variant == "unconditioned",
                )
                for variant, made in variants.items()
            ]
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
