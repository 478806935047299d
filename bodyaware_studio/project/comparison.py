"""A document's result: its person in the chairs on its two sides."""

from collections.abc import Sequence
from dataclasses import dataclass

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.request import Request
from bodyaware_studio.design.run import run, unfitted_sit
from bodyaware_studio.design.sets import seat_each
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.project.document import Document


@dataclass(frozen=True, eq=False)
class Comparison:
    document: Document
    body: Body
    chairs: tuple[Chair, ...]
    prepared: tuple[PreparedChair, ...]
    results: tuple[Assessment, ...]  # empty if the body has not been sat down
    is_preview: bool = False


def chair_named(studio: Studio, document: Document, name: str) -> Chair:
    if name in document.shelf:
        return document.shelf[name]
    if chair := document.remembered.get(document.origin(name)):
        return chair
    return run(Request([document.person], document.design, document.support, variants=[name]), studio).chair()


def household(studio: Studio, document: Document, names: Sequence[str]) -> tuple[Assessment, ...]:
    """Each of these chairs with its own sitter, in its own setting. One whose sitter has gone is left out."""
    sitters = {name: document.sitter_of(name) for name in names}
    return seat_each(
        studio,
        tuple(
            (document.people[place], document.shelf[name], document.briefs[name].support)
            for name, place in sitters.items()
            if place is not None
        ),
    )


def unfitted_twin(studio: Studio, document: Document, name: str) -> Assessment | None:
    """The seated person in the unconditioned chair of the same design, if this one was fitted to their body."""
    design = document.design if name == "conditioned" else None
    if document.sitter_of(name) == document.current and not document.changed_since(name):
        design = document.briefs[name].design
    if design is None:
        return None
    return unfitted_sit(studio, Request([document.person], design, document.setting), document.person)


def compare(studio: Studio, document: Document, seated: bool = True, progress: Progress | None = None) -> Comparison:
    progress = progress or Progress()
    progress.step("Building the body", 0.0)
    body = studio.body(document.person)
    progress.step("Making the chairs and sitting down", 0.3)
    made = (chair_named(studio, document, name) for name in document.sides)
    results = studio.sit_in_each(document.person, made, document.setting) if seated else ()
    chairs = tuple(result.chair for result in results) or tuple(made)
    return Comparison(document, body, chairs, tuple(map(studio.prepared, chairs)), results)
