"""Writes any export, for the window, the command line and the Python API."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.exporting.kinds import EXPORTS, check_ending
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.files.meshes import write_mesh, write_parts
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.groups import Standing
from bodyaware_studio.pipeline.soundness import export_warning, verdict
from bodyaware_studio.pipeline.units import Units


@dataclass(frozen=True, eq=False)
class Subject:
    """The last of `results` is exported; a report or a pressure picture compares it with one before."""

    results: Sequence[Assessment]
    titles: Sequence[str]
    units: Units = field(default_factory=Units)
    model_scale: float = 10.0
    standings: Sequence[Standing] = ()


def obstacle(kind: str, result: Assessment) -> str:
    """Why this export cannot be made, or nothing."""
    if EXPORTS[kind].needs_parts and not result.chair.has_parts:
        return "only chairs of the parts generator have parts"
    return f"nobody is seated ({result.sit.reason})" if EXPORTS[kind].needs_sit and not result.scores else ""


def export(kind: str, path: Path, subject: Subject) -> None:
    """The same subject gives the same content, with no date in it: that is how `--out` knows its own files."""
    if kind not in EXPORTS:
        raise InputError(f"There is no export '{kind}'. The kinds are {', '.join(EXPORTS)}.")
    check_ending(path, EXPORTS[kind].suffixes)
    if problem := obstacle(kind, subject.results[-1]):
        raise InputError(f"{EXPORTS[kind].label}: {problem}.")
    _WRITERS[kind](path, subject, subject.results[-1])


# The writers that import inside themselves bring in plotting and PDF libraries, which take a second.


def _drawing(path: Path, subject: Subject, result: Assessment) -> None:
    from bodyaware_studio.exporting.drawing import write_drawing

    write_drawing(path, result.chair, result.seat, subject.titles[-1], verdict(result))


def _template(path: Path, _: Subject, result: Assessment) -> None:
    from bodyaware_studio.exporting.template import write_dxf, write_svg

    (write_dxf if path.suffix.lower() == ".dxf" else write_svg)(path, result.chair, result.seat, verdict(result))


def _cut_list(path: Path, _: Subject, result: Assessment) -> None:
    from bodyaware_studio.exporting.cut_list import write_cut_list

    write_cut_list(path, result.chair, verdict(result))


def _seated_body(path: Path, _: Subject, result: Assessment) -> None:
    assert result.seated_body is not None
    write_mesh(path, result.seated_body)


def _pressure_table(path: Path, _: Subject, result: Assessment) -> None:
    from bodyaware_studio.exporting.tables import write_pressures

    assert result.mats is not None
    write_pressures(path, result.mats)


def _pressure_picture(path: Path, subject: Subject, _: Assessment) -> None:
    from bodyaware_studio.render.plots import figure_png, pressure_figure

    write_bytes(path, figure_png(pressure_figure(subject.results, subject.titles, subject.units)))


def _report(path: Path, subject: Subject, _: Assessment) -> None:
    from bodyaware_studio.exporting.report import write_report

    write_report(path, subject.results[-2:], subject.titles[-2:], subject.units, subject.standings)


_WRITERS: dict[str, Callable[[Path, Subject, Assessment], None]] = {
    "chair": lambda path, _, result: write_mesh(path, result.chair.solid, warning=export_warning(result)),
    "parts": lambda path, _, result: write_parts(path, result.chair.parts, export_warning(result)),
    "model": lambda path, subject, result: write_mesh(
        path, result.chair.solid, 1 / subject.model_scale, export_warning(result)
    ),
    "program": lambda path, _, result: write_bytes(
        path, f"# As exported: {verdict(result)}\n{result.chair.program}".encode()
    ),
    "drawing": _drawing,
    "dxf": _template,
    "svg": _template,
    "cut-list": _cut_list,
    "standing": lambda path, _, result: write_mesh(path, result.body.standing),
    "body": _seated_body,
    "pressure-csv": _pressure_table,
    "pressure-png": _pressure_picture,
    "report": _report,
}
