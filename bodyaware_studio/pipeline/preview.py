"""A quick result for a slider that is on the move. It starts from the last result, and is never kept or exported."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.catalogue import load_generator
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.generators.parts import PartsGenerator
from bodyaware_studio.pipeline.assessment import Assessment, assess
from bodyaware_studio.pipeline.comparison import Comparison, chair_named, compare
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.pipeline.locks import STRUCTURAL
from bodyaware_studio.pipeline.making import prepared_afresh
from bodyaware_studio.pipeline.reshaping import reshaped
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.pipeline.watch import Watch
from bodyaware_studio.sitting.seat import PreparedChair
from bodyaware_studio.sitting.sitter import Sitter

_SAMPLE_SPACING_M = 0.013


def preview(studio: Studio, document: Document, seated: bool, watch: Watch) -> Comparison:
    """The body is tuned one step further, a chair keeps its sections and stance, and the skin has fewer samples."""
    if (last := studio.last) is None:
        return compare(studio, document, seated, watch)
    body = last.body if document.person == last.document.person else studio.builder.nudged(last.body, document.person)
    with ThreadPoolExecutor(2) as pool:
        sitter = pool.submit(Sitter.of, body, _SAMPLE_SPACING_M) if seated else None

        def side(number: int) -> tuple[Chair, PreparedChair, Assessment | None]:
            chair = _chair(studio, document, body, last, number)
            prepared = last.prepared[number] if chair is last.chairs[number] else prepared_afresh(chair)
            result = assess(sitter.result(), chair, prepared, document.setting) if sitter else None
            if result:
                result.mats, result.seated_body  # noqa: B018 - worked out here, beside the other side's sit
            return chair, prepared, result

        later, right = pool.submit(side, 0), side(1)
        left = later.result()
    results = tuple(result for result in (left[2], right[2]) if result)
    studio.last = Comparison(document, body, (left[0], right[0]), (left[1], right[1]), results, is_preview=True)
    return studio.last


def _chair(studio: Studio, document: Document, body: Body, last: Comparison, side: int) -> Chair:
    name, design, before = document.sides[side], document.design, last.chairs[side]
    if name == last.document.sides[side] and document.chair_identity(name) == last.document.chair_identity(name):
        return before
    if isinstance(document.chair_identity(name), Chair):
        return chair_named(studio, document, name)
    code = studio.warped_codes(design, [body]) if name == "conditioned" else studio.code(design, None)
    if not isinstance(generator := load_generator(design.generator), PartsGenerator):
        return reshaped(studio.proposed(design.generator, code), design.locks)
    plan, kept = replace(generator.blueprint(code), wood=design.wood), {}
    if before.tree and before.tree.blueprint.style == plan.style:
        kept = {key: value for key, value in before.tree.blueprint.values.items() if key in STRUCTURAL}
    return Chair.of(draft(plan.changed(kept | design.locks.values, design.locks.values)))
