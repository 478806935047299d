"""Writes any export, for the window, the command line and the Python API."""

import itertools
import pkgutil
from collections.abc import Callable, Iterable
from pathlib import Path

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.errors import ExportError, InputError
from bodyaware_studio.io.scratch import scratch_folder
from bodyaware_studio.reporting.exports.kinds import (
    EXPORTS,
    Requirement,
    check_ending,
    kind_named,
    suffix_for,
    with_companions,
)
from bodyaware_studio.reporting.exports.subject import Subject


def obstacle(kind: str, result: Assessment) -> str:
    """Why this export cannot be made, or nothing."""
    needs, chair = EXPORTS[kind].needs, result.chair
    if needs in (Requirement.PARTS, Requirement.JOINTS) and not chair.has_parts:
        return "only chairs of the parts generator have parts"
    if needs is Requirement.JOINTS and not chair.tree:
        return "a chair that release 0.1.0 saved has no joints"
    if needs is Requirement.SEAT and not result.seat:
        return "no seat was found in the chair"
    if needs is Requirement.SIT and not result.scores:
        return f"nobody is seated ({result.sit.reason})"
    return EXPORTS[kind].missing_extra


def warnings_for(kinds: Iterable[str], subject: Subject) -> str:
    """Return the checks that the chairs in these exports fail, and the characters that their pages cannot show."""
    asked = [EXPORTS[kind] for kind in kinds]
    warnings = []
    if subject.warning and any(not kind.shows_person or kind.offers_chair for kind in asked):
        warnings.append(f"The chair {subject.warning}")
    if any(kind.of_ribs for kind in asked):
        warnings.append(subject.ribbed.warning)
    if any(kind.suffixes[0] in ("pdf", "png") for kind in asked):
        warnings.append(font_warning(subject))
    return " ".join(filter(None, warnings))


def font_warning(subject: Subject) -> str:
    from bodyaware_studio.reporting.rendering.fonts import missing_font_warning

    names = [result.body.person.name for result in (*subject.results, *subject.household)]
    for standing in subject.standings:
        names += [standing.chair, *(outcome.person for outcome in standing.outcomes)]
    return missing_font_warning(" ".join([*names, *subject.titles]))


def writer_of(kind: str) -> Callable[[Path, Subject], None]:
    return pkgutil.resolve_name(f"{__package__}.{EXPORTS[kind].writer}")


def export(kind: str, path: Path, subject: Subject) -> None:
    """The same subject gives the same content, with no date in it: that is how `--out` knows its own files."""
    check_ending(path, kind_named(kind).suffixes)
    if problem := obstacle(kind, subject.result):
        raise InputError(f"{EXPORTS[kind].label}: {problem}.")
    writer_of(kind)(path, subject)


def export_pack(
    folder: Path, kinds: Iterable[str], subject: Subject, mesh_format: str = "glb", progress: Progress | None = None
) -> Path:
    """Writes them all, or none, into a new folder. If the name is taken it gets a number; that folder is returned."""
    wanted = with_companions(kinds)
    names = itertools.chain([folder], (folder.with_name(f"{folder.name}_{each}") for each in itertools.count(2)))
    try:
        with scratch_folder(folder.parent) as scratch:
            (draft := scratch / "pack").mkdir()
            for done, kind in enumerate(wanted):
                (progress or Progress()).step(f"Exporting: {EXPORTS[kind].label}", done / len(wanted))
                export(kind, draft / f"{kind}.{suffix_for(kind, mesh_format)}", subject)
            return draft.rename(next(name for name in names if not name.exists()))
    except (OSError, ExportError) as error:
        cause = error.__cause__ or error
        raise ExportError(f"{folder} could not be written: {getattr(cause, 'strerror', cause)}.") from error
