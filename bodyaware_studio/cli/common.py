"""What `body`, `sit` and `design` share."""

import logging
from argparse import Namespace
from pathlib import Path

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.files.atomic import make_folder
from bodyaware_studio.files.smpl_model import read_smpl_model
from bodyaware_studio.files.text import file_stem
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.pipeline.studio import Studio

_log = logging.getLogger(__name__)


def open_studio(arguments: Namespace) -> Studio:
    use_one_thread()
    studio = Studio(arguments.body_model and read_smpl_model(arguments.body_model), getattr(arguments, "device", "cpu"))
    studio.builder  # noqa: B018 - loads the body's resources now, so that no record's time includes it
    if arguments.out:
        make_folder(arguments.out)
    return studio


def person_stem(number: int, person: Person) -> str:
    """Numbered, since two people may share a name."""
    return f"{number + 1:03d}-{file_stem(person.name)}"


def report_unmet(people_file: Path, body: Body) -> None:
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
