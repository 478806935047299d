"""The `design` command."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from torch import Tensor

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.cli.common import build_body, open_studio, report_unmet
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.output import Column, name_column
from bodyaware_studio.cli.sit_output import SIT_FAILED, Seating, SitOutput, support_of
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.poses import read_pose
from bodyaware_studio.files.quantities import LENGTH_UNITS, parse_quantity
from bodyaware_studio.files.records import Record
from bodyaware_studio.pipeline.groups import shared_code, spokespeople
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
    return spokespeople(studio, built) if built else []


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


def run(arguments: Namespace) -> None:
    support, people = support_of(arguments), read_people(arguments.people)
    pose = tuple(read_pose(arguments.pose, arguments.frame).tolist()) if arguments.pose else None
    first = Design(arguments.generator, arguments.seed, arguments.strength, pose)
    seeds = range(first.seed, replace(first, seed=first.seed + arguments.count - 1).seed + 1)
    locks = _locks(arguments.lock) if arguments.refine or arguments.lock else None
    studio = open_studio(arguments)
    leading = [
        name_column("person", [person.name for person in people]),
        Column("seed", lambda record: record["seed"], form="d"),
        name_column("variant", ["unconditioned"]),
    ]
    output = SitOutput(
        arguments, leading, [Column("pose cm", lambda record: record["pose_error_cm"], form=".0f")] if pose else []
    )
    group = _group(studio, people) if arguments.together else []
    shared = {
        seed: _fitted(studio, replace(first, seed=seed), group, support, locks) for seed in (seeds if group else ())
    }

    for number, person in enumerate(people):
        report_unmet(arguments.people, body := build_body(studio, person))
        for design in (replace(first, seed=seed) for seed in seeds):
            variants: _Variants
            if isinstance(body, Failure):
                variants = dict.fromkeys([*VARIANTS, *["refined"] * (locks is not None)], body)
            else:
                variants = {"unconditioned": attempt(_NOT_MADE, _unconditioned, studio, design)}
                variants |= shared.get(design.seed) or _fitted(studio, design, [person], support, locks)
            seatings = [
                replace(
                    _seating(studio, person, design, support, variant, made),
                    shared=bool(shared) or variant == "unconditioned",
                )
                for variant, made in variants.items()
            ]
            output.add(number, person, seatings)
    output.finish()
