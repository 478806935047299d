"""Seats a document's current person in its left and its right chair, either exactly or as a quick preview."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.design.fit import draft_fit
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.request import Request
from bodyaware_studio.design.run import run, unfitted_sit
from bodyaware_studio.design.sets import seat_each
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.project.document import Document
from bodyaware_studio.simulation.scene import WarmStart
from bodyaware_studio.simulation.sitter import Sitter

_PREVIEW_SAMPLE_SPACING_M = 0.016


@dataclass(frozen=True, eq=False)
class Comparison:
    document: Document
    body: Body
    chairs: tuple[Chair, ...]
    prepared: tuple[PreparedChair, ...]
    results: tuple[Assessment, ...]  # empty if the body has not been sat down
    is_preview: bool = False


def chair_named(studio: Studio, document: Document, name: str) -> Chair:
    """Return the kept chair or the variant of this name. A variant is generated unless the project stores it."""
    return document.existing_chair(name) or run(document.request([document.person], name), studio).chair()


def seat_household(studio: Studio, document: Document, names: Sequence[str]) -> tuple[Assessment, ...]:
    """Seat each named chair's own sitter in it, in its own setting. Skip a chair whose sitter has been removed."""
    members = tuple(
        (document.people[index], document.kept_chairs[name], document.briefs[name].support)
        for name in names
        if (index := document.sitter_of(name)) is not None
    )
    return seat_each(studio, members)


def unfitted_version(studio: Studio, document: Document, name: str) -> Assessment | None:
    """Seat the current person in the unconditioned version of the named chair, if that chair was fitted to them."""
    brief = document.brief(for_group=False) if name == "conditioned" else None
    if document.sitter_of(name) == document.current and not document.changed_since(name):
        brief = document.briefs[name]
    if brief is None:
        return None
    original = brief.original.chair if brief.original else None
    # The seed is upholstered for the use that the chair was made for, which need not be the one that it is tried in.
    request = Request([document.person], brief.design, brief.support, original=original)
    unfitted = unfitted_sit(studio, request, document.person)
    return unfitted and studio.sit(document.person, unfitted.chair, document.setting)


def compare(studio: Studio, document: Document, seated: bool = True, progress: Progress | None = None) -> Comparison:
    progress = progress or Progress()
    progress.step("Building the body", 0.0)
    body = studio.body(document.person)
    progress.step("Making the chairs and sitting down", 0.3)
    lazy_chairs = (chair_named(studio, document, name) for name in document.sides)
    results = studio.sit_in_each(document.person, lazy_chairs, document.setting) if seated else ()
    chairs = tuple(result.chair for result in results) or tuple(lazy_chairs)
    return Comparison(document, body, chairs, tuple(map(studio.prepared, chairs)), results)


def preview(studio: Studio, last: Comparison, document: Document, seated: bool) -> Comparison:
    """Approximate the comparison during a drag, starting from the `last` one. A preview is never kept or exported.

    The body is tuned one step further, has fewer samples on its skin and starts from its last posture. Each chair
    keeps its sections, its stance and its footrest. The steps are too short to gain from a second thread.
    """
    body = last.body if document.person == last.document.person else studio.builder.retune(last.body, document.person)
    chairs = tuple(_draft_chair(studio, document, body, last, side) for side in (0, 1))
    prepared = tuple(
        last.prepared[side] if chair is last.chairs[side] else chair.prepare_roughly()
        for side, chair in enumerate(chairs)
    )
    results = []
    if seated:
        sitter = Sitter.of(body, _PREVIEW_SAMPLE_SPACING_M)
        for side in (0, 1):
            setting = document.setting
            if setting.footrest == "auto" and last.results:
                setting = replace(setting, footrest=last.results[side].support.footrest)
            before = last.results[side] if last.results else None
            results.append(assess(sitter, chairs[side], prepared[side], setting, _warm_start(last, side), before))
    return Comparison(document, body, chairs, prepared, tuple(results), is_preview=True)


def _warm_start(last: Comparison, side: int) -> WarmStart:
    scene = last.results[side].scene if last.results else None
    return dict(scene.warm_start or {}) if scene else {}


def _draft_chair(studio: Studio, document: Document, body: Body, last: Comparison, side: int) -> Chair:
    name, design, before = document.sides[side], document.design, last.chairs[side]
    if name == last.document.sides[side] and document.chair_identity(name) == last.document.chair_identity(name):
        return before
    if chair := document.existing_chair(name):
        return chair
    if document.original:
        return draft_fit(studio, before, (last.body, last.document.support), (body, document.support), design.locks)
    return studio.draft_variant(name, design, body, document.support, [before])
