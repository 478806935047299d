"""Writes any export, for the window, the command line and the Python API."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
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
from bodyaware_studio.reporting.wording.prices import why_no_price


def why_unavailable(kind: str, result: Assessment) -> str:
    """Return the reason that this export cannot be made of the result, or "" if it can."""
    needs, chair = EXPORTS[kind].needs, result.chair
    if needs in (Requirement.PARTS, Requirement.JOINTS) and not chair.has_parts:
        return "the chair is not divided into parts"
    if needs is Requirement.PARTS and chair.construction and not chair.tree:
        return "the parts of a plywood chair are exported with `cnc`"
    if needs is Requirement.JOINTS and not chair.tree:
        return "the chair has parts but no joints"
    if needs is Requirement.SEAT and not result.seat:
        return "no seat was found in the chair"
    if kind == "seat" and chair.tree and chair.tree.weave and not chair.carving:
        is_woven = chair.tree.blueprint.style.woven
        return "a woven seat has no block to carve" if is_woven else "a webbed seat has no board, and its foam is flat"
    if needs is Requirement.SIT and not result.scores:
        return f"nobody is seated ({result.sit.reason})"
    return EXPORTS[kind].missing_extra


def warnings_for(kinds: Sequence[str], subject: Subject) -> str:
    """Return the checks that these exports' chairs fail, the prices that they lack, and what they cannot show."""
    asked = [EXPORTS[kind] for kind in kinds]
    warnings = []
    if subject.warning and any(not kind.shows_person or kind.offers_chair for kind in asked):
        warnings.append(f"The chair {subject.warning}")
    if any(kind.uses_ribs for kind in asked):
        warnings.append(subject.rib_version.warning)
    warnings.append(price_warning(kinds, subject))
    if any(kind.suffixes[0] in ("pdf", "png") for kind in asked):
        warnings.append(font_warning(subject))
    return " ".join(filter(None, warnings))


def price_warning(kinds: Sequence[str], subject: Subject) -> str:
    """Return the reason that these exports have no price, although there is a price list."""
    priced = (EXPORTS[kind] for kind in kinds if subject.prices and EXPORTS[kind].uses_prices)
    reasons = (why_no_price(subject.rib_quote if kind.uses_ribs else subject.quote) for kind in priced)
    return " ".join(dict.fromkeys(filter(None, reasons)))


def font_warning(subject: Subject) -> str:
    """Return a warning if the subject's names contain characters that no installed font has."""
    from bodyaware_studio.reporting.rendering.fonts import missing_font_warning

    names = [result.body.person.name for result in (*subject.results, *subject.household)]
    for ranked in subject.standings:
        names += [ranked.chair, *(sit.person for sit in ranked.outcomes)]
    if subject.prices:
        names += [subject.prices.maker, subject.prices.currency, *subject.prices.terms]
    return missing_font_warning(" ".join([*names, *subject.titles]))


def writer_of(kind: str) -> Callable[[Path, Subject], None]:
    module, function = EXPORTS[kind].writer.split(":")
    return getattr(import_module(module, __package__), function)


def export(kind: str, path: Path, subject: Subject) -> None:
    """Write one export. A subject always gives the same bytes, which is how `--out` recognises its own files."""
    check_ending(path, kind_named(kind).suffixes)
    if problem := why_unavailable(kind, subject.result):
        raise InputError(f"{EXPORTS[kind].label}: {problem}.")
    writer_of(kind)(path, subject)


def export_pack(
    folder: Path, kinds: Iterable[str], subject: Subject, mesh_format: str = "glb", progress: Progress | None = None
) -> Path:
    """Write all the exports, or none, into a new folder, and return it. A name that is taken gets a number."""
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
