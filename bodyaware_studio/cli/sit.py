"""The `sit` command."""

import time
from argparse import Namespace
from pathlib import Path

import numpy as np

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.cli.common import open_studio, person_stem, report_unmet
from bodyaware_studio.cli.output import Column, Printer, name_column
from bodyaware_studio.cli.sit_output import PAPER_LOSS, STATUS, SitOutput, support_of
from bodyaware_studio.comfort.paper_loss import comfort_loss
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.chair_import import FileFrame, read_chair
from bodyaware_studio.files.meshes import write_mesh
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.records import Record
from bodyaware_studio.files.text import file_stem
from bodyaware_studio.networks import choose_device
from bodyaware_studio.pipeline.assessment import assess
from bodyaware_studio.pipeline.groups import Outcome, ranked
from bodyaware_studio.pipeline.request import Support
from bodyaware_studio.sitting.reference import reference_grid, sit_by_reference
from bodyaware_studio.sitting.seat import PreparedChair


def run(arguments: Namespace) -> None:
    support, people = support_of(arguments), read_people(arguments.people)
    default_only = support != Support() or arguments.export or arguments.sheet or arguments.ranking
    if arguments.solver == "reference" and default_only:
        raise InputError(
            "--solver reference knows no foam, floor or pressure map: leave out --surface, --footrest-mm, "
            "--export, --sheet and --ranking."
        )
    if arguments.solver != "reference" and arguments.without:
        raise InputError("--without needs --solver reference.")
    frame = FileFrame(
        arguments.units, arguments.up, arguments.front, arguments.height_mm and arguments.height_mm / 1000
    )
    chairs = [read_chair(Path(name), frame) for name in arguments.chairs]
    stems = [f"{number + 1:02d}-{file_stem(Path(name).stem)}" for number, name in enumerate(arguments.chairs)]
    columns = [name_column("person", [person.name for person in people]), name_column("chair", arguments.chairs)]
    (_by_reference if arguments.solver == "reference" else _by_default)(arguments, people, chairs, stems, columns)


def _by_default(
    arguments: Namespace, people: list[Person], chairs: list[Chair], stems: list[str], columns: list[Column]
) -> None:
    studio, output, support = open_studio(arguments), SitOutput(arguments, columns), support_of(arguments)
    prepared = [PreparedChair.of(chair.surface) for chair in chairs]
    outcomes: list[tuple[str, list[Outcome]]] = [(name, []) for name in arguments.chairs]
    for number, person in enumerate(people):
        report_unmet(arguments.people, studio.body(person))
        for chair, ready, stem, (name, its_outcomes) in zip(chairs, prepared, stems, outcomes, strict=True):
            result = assess(studio.sitter(person), chair, ready, support)
            output.add([result], [name], f"{person_stem(number, person)}-{stem}", stem, {})
            its_outcomes.append(Outcome.of(result))
    output.finish()
    if arguments.ranking:
        from bodyaware_studio.exporting.tables import write_ranking

        write_ranking(arguments.ranking, ranked(outcomes))


def _by_reference(
    arguments: Namespace, people: list[Person], chairs: list[Chair], stems: list[str], columns: list[Column]
) -> None:
    studio, printer = (
        open_studio(arguments),
        Printer(
            [*columns, Column("seconds", lambda record: record["seconds"], form=".1f"), PAPER_LOSS, STATUS],
            arguments.json,
        ),
    )
    prepared = [(ready := PreparedChair.of(chair.surface), reference_grid(ready)) for chair in chairs]
    for number, person in enumerate(people):
        sitter = studio.sitter(person)
        for name, stem, (ready, grid) in zip(arguments.chairs, stems, prepared, strict=True):
            started = time.perf_counter()
            sit = sit_by_reference(sitter, ready, grid, arguments.without, choose_device(arguments.device))
            record: Record = {
                "person": person.name,
                "chair": name,
                "status": sit.status,
                "pose": np.round(sit.pose, 6).tolist(),
                "steps": sit.steps,
            }
            if sit.status == "seated":
                record |= {
                    "comfort_loss_kpa": round(comfort_loss(sitter.body, sit.pose, sit.touching), 3),
                    "energies": sit.energies,
                }
            else:
                record["reason"] = sit.reason
            record["seconds"] = round(time.perf_counter() - started, 3)
            if arguments.out:
                record["files"] = {}
                for kind, mesh in (("body", sitter.body.figure.mesh(sit.pose)), ("chair", ready.mesh)):
                    write_mesh(
                        path := arguments.out / f"{person_stem(number, person)}-{stem}-{kind}.{arguments.format}", mesh
                    )
                    record["files"][kind] = str(path)
            printer.print(record)
