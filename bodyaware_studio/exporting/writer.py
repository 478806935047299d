"""Writes any export, for the window, the command line and the Python API."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.exporting.kinds import EXPORTS
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.files.meshes import write_mesh, write_parts
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.groups import Standing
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
    if EXPORTS[kind].needs_parts and not result.chair.parts:
        return "only chairs of the parts generator have parts"
    return f"nobody is seated ({result.sit.reason})" if EXPORTS[kind].needs_sit and not result.scores else ""


def export(kind: str, path: Path, subject: Subject) -> None:
    result, suffixes = subject.results[-1], EXPORTS[kind].suffixes
    if path.suffix.lower().lstrip(".") not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join('.' + suffix for suffix in suffixes)}.")
    if problem := obstacle(kind, result):
        raise InputError(f"{EXPORTS[kind].label}: {problem}.")
    if kind in ("chair", "model"):
        write_mesh(path, result.chair.solid, 1 / subject.model_scale if kind == "model" else 1.0)
    elif kind == "parts":
        write_parts(path, result.chair.parts)
    elif kind == "program":
        write_bytes(path, result.chair.program.encode())
    elif kind in ("standing", "body"):
        write_mesh(path, (kind == "body" and result.seated_body) or result.body.standing)
    else:
        _export_paperwork(kind, path, subject)


def _export_paperwork(kind: str, path: Path, subject: Subject) -> None:
    # These bring in plotting and PDF libraries, which take a second to import.
    from bodyaware_studio.exporting import drawing, report, tables, template
    from bodyaware_studio.render.plots import figure_png, pressure_figure

    result = subject.results[-1]
    if kind == "drawing":
        drawing.write_drawing(path, result.chair, result.seat, subject.titles[-1])
    elif kind in ("dxf", "svg"):
        (template.write_dxf if kind == "dxf" else template.write_svg)(path, result.chair, result.seat)
    elif kind == "cut-list":
        tables.write_cut_list(path, result.chair)
    elif kind == "pressure-csv" and result.mats:
        tables.write_pressures(path, result.mats)
    elif kind == "pressure-png":
        write_bytes(path, figure_png(pressure_figure(subject.results, subject.titles, subject.units)))
    else:
        report.write_report(path, subject.results, subject.titles, subject.units, subject.standings)
