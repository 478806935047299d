"""The `body` command."""

import time
from argparse import Namespace

from bodyaware_studio.cli.common import open_studio, person_stem, report_unmet
from bodyaware_studio.cli.output import Column, Printer, name_column
from bodyaware_studio.files.meshes import write_mesh
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.records import body_record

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


def _achieved(title: str, key: str) -> Column:
    return Column(title, lambda record: record["achieved"][key], 5, ".1f" if key.endswith("kg") else ".0f")


def run(arguments: Namespace) -> None:
    people = read_people(arguments.people)
    studio = open_studio(arguments)
    printer = Printer(
        [name_column("person", [person.name for person in people]), *map(_achieved, _SHOWN, _SHOWN.values())],
        arguments.json,
    )
    for number, person in enumerate(people):
        started = time.perf_counter()
        body = studio.builder.build(person)
        record = body_record(body, time.perf_counter() - started)
        report_unmet(arguments.people, body)
        if arguments.out:
            record["files"] = {}
            for posture, mesh in (("standing", body.standing), ("seated", body.seated)):
                path = arguments.out / f"{person_stem(number, person)}-{posture}.{arguments.format}"
                write_mesh(path, mesh)
                record["files"][posture] = str(path)
        printer.print(record)
