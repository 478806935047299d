"""The `body` command."""

import time
from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.cli.common import build_body, open_studio, people_of, person_stem, report_unmet, unmet_remark
from bodyaware_studio.cli.failures import Failure
from bodyaware_studio.cli.out_folder import FileSet, OutFolder
from bodyaware_studio.cli.output import Printer, TableColumn, name_column
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.reporting.records import body_record, failed_body_record
from bodyaware_studio.reporting.rendering.mannequin import exported_colours
from bodyaware_studio.reporting.units import Units

_SHOWN = {
    "stature": "stature_mm",
    "kg": "weight_kg",
    "chest": "chest_mm",
    "waist": "waist_mm",
    "hip": "hip_mm",
    "inseam": "inseam_mm",
    "sitting height": "sitting_height_mm",
    "popliteal": "popliteal_height_mm",
    "buttock-popliteal": "buttock_popliteal_length_mm",
    "seated hips": "seated_hip_breadth_mm",
}
_SHOWN_IF_ENTERED = {"occiput to wall": "occiput_to_wall", "sit bones": "sit_bone_width"}


def _achieved(title: str, key: str) -> TableColumn:
    return TableColumn(title, lambda record: record["achieved"][key], 5, ".1f" if key.endswith("kg") else ".0f")


def _columns(people: Sequence[Person]) -> list[TableColumn]:
    """Return the usual sizes, with the age and the skeleton's measurements if anyone has given them."""
    entered = {name for person in people for name in person.entered}
    shown = _SHOWN | {title: f"{name}_mm" for title, name in _SHOWN_IF_ENTERED.items() if name in entered}
    age = [TableColumn("age", lambda record: record["age"], 4, ".3g")] if any(each.age for each in people) else []
    return [*age, *map(_achieved, shown, shown.values())]


def run(arguments: Namespace) -> None:
    people = people_of(arguments)
    studio = open_studio(arguments)
    columns = [name_column("person", [person.name for person in people]), *_columns(people)]
    printer = Printer([*columns, TableColumn("", lambda record: record["reason"])], arguments.json)
    folder = arguments.out and OutFolder(arguments.out, arguments.format)
    for number, person in enumerate(people):
        started = time.perf_counter()
        body = build_body(studio, person)
        seconds = time.perf_counter() - started
        report_unmet(arguments.people, body)
        if isinstance(body, Failure):
            body.report(arguments.people, person.name)
            printer.print(failed_body_record(person, body.reason) | ({"files": {}} if folder else {}))
            continue
        record = body_record(body, seconds)
        if folder:
            colours = exported_colours(body)
            meshes = {"standing": body.standing, "seated": body.seated}
            writers = {posture: partial(write_mesh, mesh=mesh, colours=colours) for posture, mesh in meshes.items()}
            _, (record["files"],) = folder.place(person_stem(number, person), [FileSet("", writers, list(writers))])
        printer.print(record, unmet_remark(body, Units()))
