"""The exports' work, which runs on the worker. The writers return the path, and any warning about the chair."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bodyaware_studio.design.groups import heaviest_kg
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.request import VARIANTS
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.price_lists import read_price_list, write_price_list
from bodyaware_studio.io.text import file_stem
from bodyaware_studio.project.comparison import compare, seat_household, unfitted_version
from bodyaware_studio.project.ranking import rank_document
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export, export_pack, price_warning, warnings_for, why_unavailable
from bodyaware_studio.reporting.wording.prices import describe_price
from bodyaware_studio.ui.export_tasks import ExportRequest

if TYPE_CHECKING:
    from bodyaware_studio.reporting.exports.previews import ExportPreview

_MAX_REMARKS = 5


def _subject(studio: Studio, progress: Progress, request: ExportRequest, kinds: Sequence[str] = ()) -> Subject:
    document = request.revision.document
    titles = [document.variant_title(name) if name in VARIANTS else document.label(name) for name in document.sides]
    results = compare(studio, document, progress=progress).results
    options = (request.units, request.model_scale, request.standings, request.page, request.plywood, request.sizes)
    subject, right = Subject(results, titles, *options, personal=request.personal), document.sides[1]
    if (brief := document.briefs.get(right)) and brief.for_group and any(EXPORTS[kind].uses_ribs for kind in kinds):
        subject = replace(subject, heaviest_kg=heaviest_kg(studio, document.people))
    if not any(EXPORTS[kind].uses_prices for kind in kinds):
        return subject
    prices = read_price_list(request.price_list, lambda remark: None) if request.price_list else None
    names = document.set_of(right) if document.sitter_of(right) == document.current else []
    subject = replace(subject, prices=prices, copies=request.copies, household=seat_household(studio, document, names))
    if {"proposal", "set-proposal"} & set(kinds):
        subject = replace(subject, unfitted=unfitted_version(studio, document, right))
    if "set-proposal" in kinds:
        members = (name for name in names if document.sitter_of(name) is not None)
        unfitted = [unfitted_version(studio, document.as_made_for(name), name) for name in members]
        subject = replace(subject, household_unfitted=unfitted)
    return subject


def check_price_list(studio: Studio, progress: Progress, path: Path) -> tuple[Path, str]:
    remarks: list[str] = []
    read_price_list(path, remarks.append)
    return path, " ".join(remarks[:_MAX_REMARKS])


def start_price_list(studio: Studio, progress: Progress, path: Path, imperial: bool) -> tuple[Path, str]:
    write_price_list(path, imperial)
    return path, ""


def describe_quote(studio: Studio, progress: Progress, request: ExportRequest) -> str:
    """Return the price of the chair on the right, or of its set, with any remarks on the list; or why there is none."""
    assert request.price_list is not None
    try:
        subject = _subject(studio, progress, request, ["quote"])
        _, remarks = check_price_list(studio, progress, request.price_list)
    except InputError as error:
        return str(error)
    return f"{describe_price(subject.quote, subject.order)} {remarks}".strip()


def export_obstacles(studio: Studio, progress: Progress, request: ExportRequest) -> dict[str, str]:
    """Return, for each kind of export, the reason that it cannot be made, or "" if it can."""
    result = _subject(studio, progress, request).result
    return {kind: why_unavailable(kind, result) for kind in EXPORTS}


def export_preview(studio: Studio, progress: Progress, kind: str, request: ExportRequest) -> "ExportPreview":
    from bodyaware_studio.reporting.exports.previews import preview

    subject = _subject(studio, progress, request, [kind])
    if why := why_unavailable(kind, subject.result):
        raise InputError(f"This cannot be made, as {why}.")
    shown = preview(kind, subject)
    return replace(shown, caption=f"{shown.caption} {price_warning([kind], subject)}".strip())


def write_export(studio: Studio, progress: Progress, kind: str, path: Path, request: ExportRequest) -> tuple[Path, str]:
    progress.step("Exporting", 0.2)
    export(kind, path, subject := _subject(studio, progress, request, [kind]))
    return path, warnings_for([kind], subject)


def export_ranking(studio: Studio, progress: Progress, path: Path, request: ExportRequest) -> tuple[Path, str]:
    from bodyaware_studio.reporting.exports.tables import write_ranking

    write_ranking(path, request.standings or rank_document(studio, request.revision.document, progress).standings)
    return path, ""


def export_measuring_sheet(studio: Studio, progress: Progress, path: Path, request: ExportRequest) -> tuple[Path, str]:
    from bodyaware_studio.reporting.exports.measuring_sheet import write_measuring_sheet

    progress.step("Exporting", 0.2)
    write_measuring_sheet(path, studio, request.units, request.page)
    return path, ""


def write_pack(
    studio: Studio, progress: Progress, kinds: Sequence[str], parent: Path, request: ExportRequest
) -> tuple[Path, str]:
    """Write a folder for the right chair or, for a whole set, a folder for each chair with its own sitter."""
    document, folders, warnings = request.revision.document, [], []
    members = document.set_of(document.sides[1]) if request.whole_set else []
    if gone := [name for name in members if document.sitter_of(name) is None]:
        raise InputError(
            f"The sitter of “{gone[0]}” is no longer in the project. Remove that chair, or untick the set."
        )
    for each in [document.as_made_for(name).with_side(0, "unconditioned") for name in members] or [document]:
        personal = request.personal and each.current == document.current  # one client's consent is not another's
        member_request = replace(request, revision=replace(request.revision, document=each), personal=personal)
        own = [kind for kind in kinds if not (folders and EXPORTS[kind].covers_set)]  # those go with the first chair
        if not own:
            break
        subject = _subject(studio, progress, member_request, own)
        folder = parent / f"{file_stem(each.person.name)}-chair"
        folders.append(export_pack(folder, own, subject, request.mesh_format, progress))
        if warning := warnings_for(own, subject):
            warnings.append(f"{each.sides[1]}: {warning}" if members else warning)
    return parent if members else folders[0], " ".join(warnings)
