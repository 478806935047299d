"""The `design` command."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.cli.common import open_studio, person_stem, report_unmet
from bodyaware_studio.cli.output import Column, name_column
from bodyaware_studio.cli.sit_output import SitOutput, support_of
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.poses import read_pose
from bodyaware_studio.files.quantities import LENGTH_UNITS, parse_quantity
from bodyaware_studio.files.records import Record
from bodyaware_studio.pipeline.groups import shared_code, spokespeople
from bodyaware_studio.pipeline.refine import refine
from bodyaware_studio.pipeline.request import Design, Locks, Support
from bodyaware_studio.pipeline.studio import Studio

_log = logging.getLogger(__name__)
_Made = dict[str, tuple[Chair, Record]]  # by variant: the chair, and what its record adds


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


def _fitted(studio: Studio, design: Design, people: Sequence[Person], support: Support, locks: Locks | None) -> _Made:
    code = studio.code(design, people[0]) if len(people) == 1 else shared_code(studio, design, people, support)
    made: _Made = {"conditioned": (studio.build(design.generator, code), {})}
    if locks is not None:
        refined = refine(studio, design, people, code, support, locks)
        for complaint in refined.complaints:
            _log.warning("Seed %d: %s", design.seed, complaint)
        made["refined"] = (refined.chair, {"unmet_locks": list(refined.unmet_locks)} if locks.values else {})
    return made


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
    group = spokespeople(studio, people) if arguments.together else []
    shared = {
        seed: _fitted(studio, replace(first, seed=seed), group, support, locks) for seed in (seeds if group else ())
    }

    for number, person in enumerate(people):
        report_unmet(arguments.people, studio.body(person))
        for design in (replace(first, seed=seed) for seed in seeds):
            made: _Made = {"unconditioned": (studio.unconditioned(design), {})}
            made |= shared.get(design.seed) or _fitted(studio, design, [person], support, locks)
            results = {
                f"{design.generator}-{design.seed}-{variant}": studio.sit(person, chair, support)
                for variant, (chair, _) in made.items()
            }
            for (title, result), (variant, (_, extra)) in zip(results.items(), made.items(), strict=True):
                extra = extra | {"generator": design.generator, "seed": design.seed, "variant": variant}
                if design.target is not None and (error := result.pose_error_cm(design.target)) is not None:
                    extra["pose_error_cm"] = round(error, 2)
                titles, stem = (
                    list(dict.fromkeys([next(iter(results)), title])),
                    f"{person_stem(number, person)}-{title}",
                )
                output.add(
                    [results[each] for each in titles],
                    titles,
                    stem,
                    title if shared or variant == "unconditioned" else stem,
                    extra,
                )
    output.finish()
