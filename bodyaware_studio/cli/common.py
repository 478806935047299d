"""Steps that the `body`, `sit`, `fit` and `design` commands share."""

import logging
from argparse import Namespace
from pathlib import Path

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.cli.destinations import prepare_destinations
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.reader import read_people
from bodyaware_studio.io.smpl_model import read_smpl_model
from bodyaware_studio.io.text import file_stem
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.reporting.records import check_finite
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.unmet import unmet_sizes

_log = logging.getLogger(__name__)


def open_studio(arguments: Namespace) -> Studio:
    use_one_thread()
    studio = Studio(arguments.body_model and read_smpl_model(arguments.body_model), getattr(arguments, "device", "cpu"))
    prepare_destinations(arguments)
    studio.builder  # noqa: B018 - loads the body's resources now, so that no record's time includes it
    return studio


def person_stem(number: int, person: Person) -> str:
    """Return the start of a person's file names. It is numbered, since two people may share a name."""
    return f"{number + 1:03d}-{file_stem(person.name)}"


def build_body(studio: Studio, person: Person) -> Body | Failure:
    def build() -> Body:
        check_finite((body := studio.body(person)).achieved)
        return body

    return attempt("the body could not be built", build)


def unmet_names(body: Body | Failure) -> list[str]:
    return [] if isinstance(body, Failure) else body.unmet


def unmet_remark(body: Body | Failure, units: Units) -> str:
    """Return the remark that ends this body's rows in a table, or "" if every measurement was met."""
    if isinstance(body, Failure) or not body.unmet:
        return ""
    return f"Not met: {unmet_sizes(body.unmet_values, units)}."


def report_unmet(people_file: Path, body: Body | Failure) -> None:
    if isinstance(body, Failure):
        return
    for name in body.unmet:
        describe = MEASUREMENTS[name].describe
        _log.warning(
            "%s, %s: no real body has a %s of %s with these other measurements; the nearest has %s.",
            people_file,
            body.person.name,
            name,
            describe(body.person.entered[name]),
            describe(body.measured(name)),
        )


def people_of(arguments: Namespace) -> list[Person]:
    columns: dict[str, str] = {}
    for header, field in arguments.column:
        if columns.setdefault(header, field) != field:
            raise InputError(f"--column gives '{header}' as both {columns[header]} and {field}.")
    return read_people(arguments.people, columns=columns, encoding=arguments.encoding)
