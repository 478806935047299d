"""The `sit` command."""

import json
import time
from argparse import Namespace
from dataclasses import replace
from functools import partial

import numpy as np

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.cli.batch import for_each_person
from bodyaware_studio.cli.chair_arguments import captions, chair_column, prepare_all, read_chairs
from bodyaware_studio.cli.common import (
    build_body,
    open_studio,
    people_of,
    person_stem,
    report_unmet,
    unmet_names,
    unmet_remark,
)
from bodyaware_studio.cli.design_options import support_of
from bodyaware_studio.cli.export_options import check_exports, units_of
from bodyaware_studio.cli.failures import Failure, attempt
from bodyaware_studio.cli.out_folder import FileSet, OutFolder
from bodyaware_studio.cli.output import Printer, TableColumn, name_column
from bodyaware_studio.cli.sit_output import PAPER_LOSS, SIT_FAILED, STATUS, Seating, SitOutput, SitReport, SitReporter
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.design.few_sizes import SeatRequirements, best_sizes
from bodyaware_studio.design.groups import SitSummary, rank_outcomes
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.distance_grid import DistanceGrid
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.networks import choose_device, with_cpu_fallback
from bodyaware_studio.reporting.records import Record, check_finite, failed_sit_record, group_record
from bodyaware_studio.reporting.rendering.mannequin import exported_colours
from bodyaware_studio.reporting.wording.groups import describe_size_range
from bodyaware_studio.scoring.paper_loss import comfort_loss
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.reference import reference_grid, sit_by_reference


def run(arguments: Namespace) -> None:
    check_exports(arguments)
    support, people = support_of(arguments), people_of(arguments)
    # The reference solver has no floor, so shoes make no difference to it.
    default_only = (
        replace(support, shoe=Support().shoe) != Support()
        or arguments.export
        or arguments.prices
        or arguments.sheet
        or arguments.ranking
        or arguments.group
    )
    if arguments.solver == "reference" and default_only:
        raise InputError(
            "--solver reference knows no use, foam, floor or pressure map: leave out --use, --table-mm, --footrest-mm, "
            "--cushion, --surface, --pose, --export, --prices, --sheet, --ranking and --group."
        )
    if arguments.solver != "reference" and arguments.without:
        raise InputError("--without needs --solver reference.")
    columns = [name_column("person", [person.name for person in people]), chair_column(arguments)]
    if arguments.solver == "reference":
        _run_reference_solver(arguments, people, columns)
    else:
        _run_default_solver(arguments, support, people, columns)


class _SitInEachChair:
    def __init__(self, arguments: Namespace, support: Support) -> None:
        self._arguments, self._support, chairs = arguments, support, read_chairs(arguments)
        self._studio, self._reporter = open_studio(arguments), SitReporter(arguments)
        self._chairs = list(zip(chairs, prepare_all(chairs, lambda chair: chair.prepare()), strict=True))

    def __call__(self, number: int, person: Person) -> tuple[list[SitReport], SeatRequirements | None]:
        report_unmet(self._arguments.people, body := build_body(self._studio, person))
        reports: list[SitReport] = []
        for place, (given, ready) in enumerate(self._chairs, number * len(self._chairs)):
            result = body if isinstance(body, Failure) else attempt(SIT_FAILED, self._sit, person, given.chair, ready)
            seating = Seating(given.argument, given.stem, result, caption=given.caption)
            reports += self._reporter.report(number, person, body, [seating], place)
        if isinstance(body, Failure) or not self._arguments.group:
            return reports, None
        return reports, SeatRequirements.of(body, self._support)

    def _sit(self, person: Person, chair: Chair, ready: PreparedChair) -> Assessment:
        return assess(self._studio.sitter(person), chair, ready, self._support)


def _run_default_solver(
    arguments: Namespace, support: Support, people: list[Person], columns: list[TableColumn]
) -> None:
    make_job, output = partial(_SitInEachChair, arguments, support), SitOutput(arguments, columns)
    outcomes: list[tuple[str, list[SitSummary]]] = [(name, []) for name in arguments.chairs]
    requirements: list[SeatRequirements] = []
    for reports, own in for_each_person(make_job(), make_job, people, arguments.processes):
        requirements += [own] if own else []
        output.add(reports)
        for (_, of_chair), report in zip(outcomes, reports, strict=True):
            of_chair.append(report.outcome)
    if arguments.ranking:
        from bodyaware_studio.reporting.exports.tables import write_ranking

        write_ranking(arguments.ranking, rank_outcomes(outcomes))
    if arguments.group:
        _print_group(arguments, outcomes, requirements)
    output.finish()


def _print_group(
    arguments: Namespace, outcomes: list[tuple[str, list[SitSummary]]], requirements: list[SeatRequirements]
) -> None:
    ranking, sizes, units = rank_outcomes(outcomes), best_sizes(requirements), units_of(arguments)
    if arguments.json:
        print(json.dumps(group_record(ranking, sizes)), flush=True)
        return
    shown = dict(zip(arguments.chairs, captions(arguments.chairs), strict=True))
    print("\nBest chair first:")
    for each in ranking:
        why = f" ({each.commonest_misfit})" if each.commonest_misfit else ""
        score = f"mean discomfort {each.mean_discomfort:.2f}" if each.discomforts else "no one can sit"
        print(f"    {shown[each.chair]}: {score}; fits {each.fit_share:.0%}{why}")
    print(*(describe_size_range(each, units) for each in sizes), sep="\n", flush=True)


def _run_reference_solver(arguments: Namespace, people: list[Person], columns: list[TableColumn]) -> None:
    chairs, studio, device = read_chairs(arguments), open_studio(arguments), choose_device(arguments.device)
    seconds = TableColumn("seconds", lambda record: record["seconds"], spec=".1f")
    printer = Printer([*columns, seconds, PAPER_LOSS, STATUS], arguments.json)
    folder = arguments.out and OutFolder(arguments.out, arguments.format)
    prepared = prepare_all(chairs, lambda chair: (ready := PreparedChair.of(chair.surface), reference_grid(ready)))

    def solve(person: Person, name: str, ready: PreparedChair, grid: DistanceGrid) -> tuple[Record, dict[str, Mesh]]:
        nonlocal device
        sitter, started = studio.sitter(person), time.perf_counter()
        sit, device = with_cpu_fallback(partial(sit_by_reference, sitter, ready, grid, arguments.without), device)
        record: Record = {
            "person": person.name,
            "chair": name,
            "status": sit.status,
            "unmet": sitter.body.unmet,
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
        check_finite(record)
        return record, {"body": sitter.body.figure.mesh(sit.pose), "chair": ready.mesh}

    for number, person in enumerate(people):
        report_unmet(arguments.people, body := build_body(studio, person))
        for given, (ready, grid) in zip(chairs, prepared, strict=True):
            name, stem = given.argument, given.stem
            solved = body if isinstance(body, Failure) else attempt(SIT_FAILED, solve, person, name, ready, grid)
            if isinstance(solved, Failure):
                solved.report(person.name, name)
                solved = failed_sit_record(person, name, solved.reason, unmet_names(body)), {}
            record, meshes = solved
            if folder:
                writers = {kind: partial(write_mesh, mesh=mesh) for kind, mesh in meshes.items()}
                if isinstance(body, Body) and "body" in writers:
                    writers["body"] = partial(writers["body"], colours=exported_colours(body))
                    writers["chair"] = partial(writers["chair"], appearance=given.chair.appearance)
                files = FileSet(f"-{stem}", writers, list(writers))
                _, (record["files"],) = folder.place(person_stem(number, person), [files])
            printer.print(record, unmet_remark(body, units_of(arguments)))
