"""What the window's exports do on the worker. Like `ui.work`, it is imported there."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bodyaware_studio.design.groups import heaviest_kg
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.request import VARIANTS
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.text import file_stem
from bodyaware_studio.project.comparison import compare, household, unfitted_twin
from bodyaware_studio.project.document import side_label
from bodyaware_studio.project.ranking import rank_document
from bodyaware_studio.reporting.exports.kinds import EXPORTS
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.writer import export, export_pack, obstacle, warnings_for
from bodyaware_studio.ui.export_order import Order

if TYPE_CHECKING:
    from bodyaware_studio.reporting.exports.previews import ExportPreview


def _subject(studio: Studio, progress: Progress, order: Order, kinds: Sequence[str] = ()) -> Subject:
    document = order.revision.document
    titles = [
        f"{side_label(name)}, {document.generator} {document.seed}" if name in VARIANTS else document.label(name)
        for name in document.sides
    ]
    results = compare(studio, document, progress=progress).results
    options = (order.units, order.model_scale, order.standings, order.page, order.plywood, order.sizes)
    subject, right = Subject(results, titles, *options, personal=order.personal), document.sides[1]
    if (brief := document.briefs.get(right)) and brief.for_group and any(EXPORTS[kind].of_ribs for kind in kinds):
        subject = replace(subject, heaviest_kg=heaviest_kg(studio, document.people))
    if "proposal" not in kinds:
        return subject
    members = (
        household(studio, document, document.set_of(right)) if document.sitter_of(right) == document.current else ()
    )
    return replace(subject, unfitted=unfitted_twin(studio, document, right), household=members)


def export_obstacles(studio: Studio, progress: Progress, order: Order) -> dict[str, str]:
    result = _subject(studio, progress, order).result
    return {kind: obstacle(kind, result) for kind in EXPORTS}


def export_preview(studio: Studio, progress: Progress, kind: str, order: Order) -> "ExportPreview | str":
    """Or why there is none."""
    from bodyaware_studio.reporting.exports.previews import preview

    subject = _subject(studio, progress, order, [kind])
    try:
        return f"This cannot be made, as {why}." if (why := obstacle(kind, subject.result)) else preview(kind, subject)
    except InputError as error:
        return str(error)


def write_export(studio: Studio, progress: Progress, kind: str, path: Path, order: Order) -> tuple[Path, str]:
    """Also gives the checks that an exported chair fails."""
    progress.step("Exporting", 0.2)
    export(kind, path, subject := _subject(studio, progress, order, [kind]))
    return path, warnings_for([kind], subject)


def export_ranking(studio: Studio, progress: Progress, path: Path, order: Order) -> tuple[Path, str]:
    from bodyaware_studio.reporting.exports.tables import write_ranking

    write_ranking(path, order.standings or rank_document(studio, order.revision.document, progress).standings)
    return path, ""


def export_measuring_sheet(studio: Studio, progress: Progress, path: Path, order: Order) -> tuple[Path, str]:
    from bodyaware_studio.reporting.exports.measuring_sheet import write_measuring_sheet

    progress.step("Exporting", 0.2)
    write_measuring_sheet(path, studio, order.units, order.page)
    return path, ""


def write_pack(
    studio: Studio, progress: Progress, kinds: Sequence[str], parent: Path, order: Order
) -> tuple[Path, str]:
    """A folder for the chair on the right or, of a whole set, one for each chair with its own sitter in it."""
    document, folders, warnings = order.revision.document, [], []
    members = document.set_of(document.sides[1]) if order.whole_set else []
    if gone := [name for name in members if document.sitter_of(name) is None]:
        raise InputError(
            f"The sitter of “{gone[0]}” is no longer in the project. Remove that chair, or untick the set."
        )
    for each in [document.as_made_for(name).with_side(0, "unconditioned") for name in members] or [document]:
        personal = order.personal and each.current == document.current  # one client's leave is not another's
        own = replace(order, revision=replace(order.revision, document=each), personal=personal)
        right = each.sides[1]
        subject = _subject(studio, progress, own, kinds)
        folders.append(
            export_pack(parent / f"{file_stem(each.person.name)}-chair", kinds, subject, order.mesh_format, progress)
        )
        warnings += [f"{right}: " * bool(members) + warning for warning in [warnings_for(kinds, subject)] if warning]
    return parent if members else folders[0], " ".join(warnings)
