"""A quick result for a slider that is on the move. It starts from the last result, and is never kept or exported."""

from dataclasses import replace

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.project.comparison import Comparison, chair_named
from bodyaware_studio.project.document import Document
from bodyaware_studio.simulation.scene import WarmStart
from bodyaware_studio.simulation.sitter import Sitter

_SAMPLE_SPACING_M = 0.016


def preview(studio: Studio, last: Comparison, document: Document, seated: bool) -> Comparison:
    """The body is tuned one step further, has fewer samples on its skin and starts from its last posture. Each chair
    keeps its sections, its stance and its footrest.

    Two threads are no quicker here: the steps are too short to pay for handing over the interpreter.
    """
    body = last.body if document.person == last.document.person else studio.builder.nudged(last.body, document.person)
    chairs = tuple(_chair(studio, document, body, last, side) for side in (0, 1))
    prepared = tuple(
        last.prepared[side] if chair is last.chairs[side] else chair.prepare_roughly()
        for side, chair in enumerate(chairs)
    )
    results = []
    if seated:
        sitter, setting = Sitter.of(body, _SAMPLE_SPACING_M), document.setting
        for side in (0, 1):
            footrest = (
                last.results[side].support.footrest if setting.footrest == "auto" and last.results else setting.footrest
            )
            results.append(
                assess(
                    sitter, chairs[side], prepared[side], replace(setting, footrest=footrest), _warm_start(last, side)
                )
            )
    return Comparison(document, body, chairs, prepared, tuple(results), is_preview=True)


def _warm_start(last: Comparison, side: int) -> WarmStart:
    scene = last.results[side].scene if last.results else None
    return dict(scene.warm or {}) if scene else {}


def _chair(studio: Studio, document: Document, body: Body, last: Comparison, side: int) -> Chair:
    name, design, before = document.sides[side], document.design, last.chairs[side]
    if name == last.document.sides[side] and document.chair_identity(name) == last.document.chair_identity(name):
        return before
    if isinstance(document.chair_identity(name), Chair):
        return chair_named(studio, document, name)
    return studio.drafted(design, studio.variant_code(name, design, body, document.support), [before])
