"""`evaluate shop`: whether what is exported for a workshop can be cut, read and put together."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Chair, DesignLoad
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.rib_version import drop_without_foam
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import AVERAGE_PERSON
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.pack_checks import check_dimension_chains, read_pages, rebuild_errors
from bodyaware_studio.evaluation.rib_checks import examine_assembled, examine_sheets, short_segment_share
from bodyaware_studio.evaluation.samples import real_chairs, seeded_sit, shared_studio
from bodyaware_studio.evaluation.tables import format_count, print_columns
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.ribs.sliding import blocked_pieces
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.geometry.mesh import volume
from bodyaware_studio.io.meshes.formats import with_unique_names
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.shop.tiling import SCALE_BAR_MM
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export, export_pack, why_unavailable
from bodyaware_studio.reporting.rendering.pictures import chair_picture, contact_sheet, write_picture
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.training.parts_corpus import FAMILIES, sample_corpus
from bodyaware_studio.training.workers import Workers

_FIRST_SEED, _DRAWN, _CARVED_EVERY = 7000, 12, 3
_SITTER_KG, _CHAIRS_FOR_EACH_OF_A_FAMILY = 110, 17
_Checks = dict[str, bool | float]  # checks are counted, and numbers are given by their median and their greatest


@contextmanager
def _pack(subject: Subject, kinds: list[str]) -> Iterator[tuple[Path, float]]:
    """Export into a temporary folder, and yield the folder and the seconds that the export took."""
    with TemporaryDirectory() as scratch:
        started = time.perf_counter()
        yield export_pack(Path(scratch) / "pack", kinds, subject), time.perf_counter() - started


def check_ribs(subject: Subject) -> _Checks:
    """Export the chair as plywood ribs, and check the files and the ribbed chair."""
    with _pack(subject, ["cnc"]) as (folder, seconds):
        sheets = examine_sheets(folder / "cnc.dxf", subject.plywood)
        short = short_segment_share(folder / "cnc.dxf")
        whole, overlap, pieces = examine_assembled(folder / "cnc-assembled.glb")
    rib_version, design = subject.rib_version, subject.result
    result = rib_version.result
    well_formed = sheets.audited and sheets.closed and sheets.labelled and sheets.inside
    cuttable = sheets.cuttable and sheets.least_gap_mm >= 1000 * subject.plywood.cutter
    assembles = abs(whole / sheets.volume - 1) < 1e-3 and pieces == 1 and overlap < 1e-5 * whole
    checks: _Checks = {
        "The DXF passes its audit; outlines are closed, labelled and on a sheet": bool(well_formed),
        "The cutter fits between the pieces, and into every corner": bool(cuttable),
        "The assembled pieces are those on the sheets, touch and do not overlap": bool(assembles),
        "Each slides home in the stated order": not blocked_pieces(rib_version.kit),
        "At most two sheets": sheets.sheets <= 2,
        "Seat height within 5 mm of the design's": bool(
            result.seat
            and design.seat
            and abs(result.seat.height + drop_without_foam(design) - design.seat.height) <= 0.005
        ),
        "Holds and stands": result.is_sound,
        "Under 5 % of the DXF's segments are shorter than 1 mm": short < 0.05,
        "Segments under 1 mm, %": 100 * short,
        "The legs are tied": any(piece.name.startswith(("tie_", "outrigger_")) for piece in rib_version.kit.pieces),
        "Mass, kg": rib_version.kit.mass,
        "Seconds": seconds,
    }
    if design.scores:
        checks["Seated, of those who sit in the design"] = bool(result.scores)
    if design.scores and result.scores:
        checks["Discomfort over the design's"] = result.discomfort / design.discomfort
        checks["Peak pressure over the design's"] = result.scores.seat.peak_kpa / design.scores.seat.peak_kpa
    return checks


def _generated_ribs(design: Design) -> _Checks:
    return check_ribs(Subject([seeded_sit(design)], [""]))


def _real_ribs(result: Assessment) -> _Checks:
    try:
        return {"Not refused": True} | check_ribs(Subject([result], [""]))
    except InputError:
        return {"Not refused": False}


def check_shop_pack(subject: Subject) -> _Checks:
    """Export the shop pack, and check it from its files. Its labels are also checked in inches, on Letter paper."""
    with _pack(subject, ["shop", "cut-list"]) as (folder, seconds):
        pages = read_pages(folder / "shop.pdf")
        errors = rebuild_errors(subject.result.chair, pages, folder / "cut-list.csv")
        export("shop", folder / "inches.pdf", replace(subject, units=Units(imperial=True), page="letter"))
        every = pages + read_pages(folder / "inches.pdf")
    templates = [page for page in every if page.texts[2].startswith("Template")]
    bars = [np.abs(np.subtract(page.path_widths, SCALE_BAR_MM)).min() for page in templates]
    return {
        "Rebuilt within 5 mm": max(errors.values()) <= 0.005,
        "Greatest error in rebuilding, mm": 1000 * max(errors.values()),
        "Every chain sums to its total": all(sums := [each for page in every for each in check_dimension_chains(page)])
        and bool(sums),
        "No label overlaps another or leaves the page": not any(page.overlapping or page.clipped for page in every),
        "Every template's bar measures 100 mm": bool(bars) and bool(max(bars) < 0.01),
        "Pages, on A4": float(len(pages)),
        "Seconds for the PDF and the cut list": seconds,
    }


def check_step(path: Path, chair: Chair) -> _Checks:
    """Check a STEP file against the chair's parts."""
    from bodyaware_studio.evaluation.step_checks import read_solids

    solids, parts, megabytes = read_solids(path), with_unique_names(chair.parts), path.stat().st_size / 1e6
    error = max(abs(solids[name].volume / volume(mesh.vertices, mesh.faces) - 1) for name, mesh in parts.items())
    checks: _Checks = {
        "STEP: valid, named solids, each within 2.5 % of its mesh's volume": bool(error < 0.025),
        "STEP: no part is made of facets": not any(solid.is_faceted for solid in solids.values()),
    }
    if not chair.carving:
        checks["STEP: under 2 MB, unless it is carved"] = megabytes < 2
    return checks | {"STEP: MB": megabytes, "STEP: the greatest difference in volume, %": 100 * error}


def _parts_pack(seed: int) -> _Checks:
    subject = Subject([seeded_sit(Design(seed=seed), seed % _CARVED_EVERY == 0)], [f"Seed {seed}"])
    checks = check_shop_pack(subject)
    if not EXPORTS["step"].missing_extra:
        kinds = ["shop", "cut-list", "cnc", "step", "seat", "drawing", "dxf", "svg", "parts", "chair"]
        kinds = [kind for kind in kinds if not why_unavailable(kind, subject.result)]
        assert (assembly := subject.result.chair.tree)
        afresh = replace(subject.result, chair=PartsChair(assembly.blueprint))  # with no joints cut yet
        with _pack(Subject([afresh], [""]), kinds) as (folder, seconds):
            checks |= check_step(folder / "step.step", afresh.chair)
        checks["Seconds for those, `cnc`, `step` and the six other files of the chair"] = seconds
    return checks


def _true_curves(blueprint: Blueprint) -> _Checks:
    chair = PartsChair(blueprint).sized_for(DesignLoad(_SITTER_KG), {})
    subject = Subject([shared_studio().sit(AVERAGE_PERSON, chair)], [""])
    with _pack(subject, ["dxf"]) as (folder, _):
        checks: _Checks = {"Side template: segments under 1 mm, %": 100 * short_segment_share(folder / "dxf.dxf")}
    if not EXPORTS["step"].missing_extra:
        started = time.process_time()
        with _pack(subject, ["step"]) as (folder, _):
            checks["STEP: seconds of processor time"] = time.process_time() - started
            checks |= check_step(folder / "step.step", chair)
    return checks


def _print_true_curves(count: int, workers: Workers) -> None:
    """Print a column for each family of designs, of this many chairs."""
    drawn = {family.name: sample_corpus(count, _FIRST_SEED, (family,))[0] for family in FAMILIES}
    print_columns("True curves", {name: _column(workers.map(_true_curves, each, name)) for name, each in drawn.items()})


def _column(rows: list[_Checks]) -> dict[str, str]:
    column = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row[name] for row in rows if name in row]
        is_check = all(isinstance(value, bool) for value in values)
        column[name] = format_count(values) if is_check else f"{np.median(values):.3g} / {max(values):.3g}"
    return column


def _draw(designs: list[Design], out: Path) -> None:
    tiles = []
    for design in designs:
        subject = Subject([seeded_sit(design)], [""])
        rib_version = subject.rib_version
        tiles.append((chair_picture(subject.result.chair, (280, 330)), f"{design.generator}, seed {design.seed}"))
        tiles.append((chair_picture(rib_version.result.chair, (280, 330)), f"{rib_version.kit.mass:.0f} kg of ribs"))
    write_picture(out / "ribs.jpg", contact_sheet(tiles, 6))


def evaluate_shop(data: Path | None, count: int, workers: Workers, out: Path | None) -> None:
    seeds = range(_FIRST_SEED, _FIRST_SEED + count)
    designs = [Design(list(GENERATORS)[seed % len(GENERATORS)], seed) for seed in seeds]
    ribs = {"Generated": workers.map(_generated_ribs, designs, "Ribs")}
    if data:
        ribs["Real"] = [_real_ribs(shared_studio().sit(AVERAGE_PERSON, each.chair)) for each in real_chairs(data)]
    print_columns("Plywood ribs", {name: _column(rows) for name, rows in ribs.items()})
    print_columns("Shop packs", {"Chairs of parts": _column(workers.map(_parts_pack, seeds, "Shop packs"))})
    _print_true_curves(math.ceil(count / _CHAIRS_FOR_EACH_OF_A_FAMILY), workers)
    if out:
        _draw(designs[:_DRAWN], out)
