"""A quick result for a slider that is on the move. It starts from the last result, and is never kept or exported."""

import math
from dataclasses import replace

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import Armrest, Backrest, PreparedChair, Seat
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.fabrication.parts_chair import prepared_afresh
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.project.comparison import Comparison, chair_named, compare
from bodyaware_studio.project.document import Document
from bodyaware_studio.simulation.scene import WarmStart
from bodyaware_studio.simulation.sitter import Sitter

_SAMPLE_SPACING_M = 0.016


def preview(studio: Studio, document: Document, seated: bool, progress: Progress) -> Comparison:
    """The body is tuned one step further, has fewer samples on its skin and starts from its last posture. Each chair
    keeps its sections, its stance and its footrest.

    Two threads are no quicker here: the steps are too short to pay for handing over the interpreter.
    """
    if (last := studio.last) is None:
        return compare(studio, document, seated, progress)
    body = last.body if document.person == last.document.person else studio.builder.nudged(last.body, document.person)
    chairs = tuple(_chair(studio, document, body, last, side) for side in (0, 1))
    prepared = tuple(
        last.prepared[side] if chair is last.chairs[side] else _prepared(chair) for side, chair in enumerate(chairs)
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
    studio.last = Comparison(document, body, chairs, prepared, tuple(results), is_preview=True)
    return studio.last


def _warm_start(last: Comparison, side: int) -> WarmStart:
    scene = last.results[side].scene if last.results else None
    return dict(scene.warm or {}) if scene else {}


def _prepared(chair: Chair) -> PreparedChair:
    """A drafted chair is taken at its word, which is true to a few millimetres, and is not measured with rays."""
    if (tree := chair.tree) is None:
        return prepared_afresh(chair)
    plan, seat, back, arm = tree.blueprint, tree.guides.seat, tree.guides.back, tree.guides.arm
    slope, rear = math.radians(plan["seat_slope"]), seat.z(0.0)
    backrest = Backrest(math.radians(plan["back_angle"] - 90), rear, plan["back_height"])
    armrest = Armrest(arm.inner, arm.inner + arm.width, arm.y(0.22), seat.z(arm.reach)) if plan.style.armed else None
    front_y = back.foot_y + math.tan(slope) * (seat.depth - max(seat.rear_edge, 0))
    sizes = (seat.z(seat.depth), rear, front_y, slope, plan["seat_height"], plan["seat_width"])
    stated = Seat(0.0, *sizes, backrest if plan.style.backed else None, (armrest, armrest))
    return PreparedChair(chair.surface, TriangleTree.of(chair.surface), stated, symmetry=True)


def _chair(studio: Studio, document: Document, body: Body, last: Comparison, side: int) -> Chair:
    name, design, before = document.sides[side], document.design, last.chairs[side]
    if name == last.document.sides[side] and document.chair_identity(name) == last.document.chair_identity(name):
        return before
    if isinstance(document.chair_identity(name), Chair):
        return chair_named(studio, document, name)
    code = studio.code(design, None)
    if name != "unconditioned":
        code = studio.warped_codes(design, [body if name == "conditioned" else studio.average_body], document.support)
    return studio.drafted(design, code, before)
