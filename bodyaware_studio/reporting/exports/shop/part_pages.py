"""A drawing of each part, with the place, the size and the angles of every joint on it."""

import numpy as np
from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.items import ON_THE_RIGHT, Item, JointAngles, Mark, Process
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.pen import (
    BLUE,
    BOLD_LINE_MM,
    DASHED,
    GREY,
    DrawingFlowable,
    DrawingView,
    Pen,
    scale_to_fit,
)
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.reporting.exports.shop.making import how_to_make
from bodyaware_studio.reporting.exports.shop.sketch import sketches

KEY = (
    "Each part is measured from one corner of the box that holds it, marked 0: X along the grain, unless its note "
    "says otherwise, Y across it and Z through the thickness. The upper view is its face, seen from +Z; the lower is "
    "its edge. Mortises and holes are dashed.",
    "A joint has the same letter on both of its parts. Its X, Y and Z are where its middle line crosses the surface "
    "of the part that has the mortise or the hole; a tenon's length and a hole's depth count from there. Cut each "
    f"shoulder to lie on that surface. A weld is where the tubes' middle lines meet. {ON_THE_RIGHT} marks the same "
    "joint on the chair's right.",
    "A joint points out of the face that is named. Its resultant is how far it leans from square to that face. Its "
    "sightline is the way that it leans, turning from +X towards +Y on a Z face, from +X towards +Z on a Y face, and "
    "from +Y towards +Z on an end. Draw the sightline through the hole, set a bevel to the resultant, and drill in "
    "line with both. A flat tenon's or a mortise's width lies along an axis, or at an angle that turns in the same "
    "way.",
)
_LEFT_MM, _RIGHT_MM, _ABOVE_MM, _BETWEEN_MM, _TALLEST_MM = 9.0, 26.0, 8.0, 9.0, 118.0
_WAYS = (("to the left", "to the right"), ("up", "down"), ("forward", "back"))  # the sitter's
_SQUARE_DEGREES, _SIGHTLINE_MM = 0.05, 9.0


def _lie(mark: Mark) -> str:
    """Of a flat tenon's width, in the face that it points out of."""
    face = "XYZ".index(JointAngles.of(mark.outward).face[1])
    first, second = np.delete(mark.wide, face)
    turn = round(np.degrees(np.arctan2(second, first))) % 180
    return f" at {turn}°" if turn % 90 else f" along {'XYZ'.replace('XYZ'[face], '')[turn // 90]}"


def _what(job: ShopJob, item: Item, mark: Mark) -> str:
    rule, tenon, mate = job.rule, mark.tenon, job.items[mark.mate].title
    if tenon is None:
        tube, along = item.part.shape, ""
        if isinstance(tube, Rod) and tube.wall and (mark.is_host or mark.joint.kind is JointKind.SCREWS):
            place = tube.nearest(item.in_chair(mark.point))
            along = f", {rule(place)} along"
        doing = (
            "Screw to" if mark.joint.kind is JointKind.SCREWS else "Weld for" if mark.is_host else "Cope and weld to"
        )
        return f"{doing} {mate}{along}"
    size = f"⌀{rule(tenon.width)}" if tenon.is_round else rule(tenon.width, tenon.thickness)
    if not tenon.is_round:
        size += _lie(mark)
    if mark.is_host:
        return f"{'Hole' if tenon.is_round else 'Mortise'} {size}, {rule(tenon.length)} deep, for {mate}"
    return (
        f"{'End' if mark.joint.kind is JointKind.HOUSING else 'Tenon'} {size}, {rule(tenon.length)} long, into {mate}"
    )


def _joint_table(job: ShopJob, item: Item) -> Flowable:
    rows = [("", "Joint", "X", "Y", "Z", "Face", "Resultant", "Sightline")]
    for mark in item.marks:
        (x, y, z), aim = map(job.rule, mark.point), JointAngles.of(mark.outward)
        sightline = f"{round(aim.sightline, 1) % 360:.1f}°" if aim.resultant >= _SQUARE_DEGREES else "–"
        rows.append((mark.letter, _what(job, item, mark), x, y, z, aim.face, f"{aim.resultant:.1f}°", sightline))
    place = 19 if job.rule.imperial else 15
    return table(rows, job.columns(10, 0, place, place, place, 12, 20, 19))


def _figure(job: ShopJob, item: Item) -> tuple[DrawingFlowable, float]:
    (length, width, thickness), rule, (face, edge) = item.size, job.rule, sketches(item)
    below, right = 22.0 + 5 * rule.imperial, _RIGHT_MM + 4 * rule.imperial
    scale = scale_to_fit([length, width + thickness], [job.room[0] - _LEFT_MM - right, _TALLEST_MM])
    long, wide, thick = 1000 * item.size / scale
    views = (
        DrawingView(np.array([_LEFT_MM, below + thick + _BETWEEN_MM]), scale),
        DrawingView(np.array([_LEFT_MM, below]), scale),
    )
    height = below + thick + _BETWEEN_MM + wide + _ABOVE_MM
    points = np.reshape([mark.point for mark in item.marks], (-1, 3))

    def stations(axis: int) -> Array:
        return np.append(points[:, axis].clip(0, item.size[axis]), [0, item.size[axis]])

    def paint(pen: Pen) -> None:
        for view, sketch, name, tall in zip(views, (face, edge), "YZ", (wide, thick), strict=True):
            pen.lines([[view.origin + [0, tall], view.origin, view.origin + [long, 0]]], colour=GREY)
            pen.lines(map(view, sketch.seen), BOLD_LINE_MM)
            pen.lines(map(view, sketch.hidden), colour=BLUE, dash=DASHED)
            pen.text(view.origin + [-2.5, 0], "0")
            pen.text(view.origin + [-2.5, max(tall, 3.2)], name)
            for point in map(view, sketch.marks.values()):
                pen.cross(point, 1.0, BLUE)
                pen.keep_clear(point - 1, point + 1)
        pen.chain(views[1], 0, below - 3, -1, stations(0), rule)
        pen.chain(views[0], 1, _LEFT_MM + long + 4, 1, stations(1) if wide > 40 else [0, width], rule)
        pen.chain(views[1], 1, _LEFT_MM + long + 4, 1, [0, thickness], rule)
        for mark in item.marks:
            aim, start = JointAngles.of(mark.outward), views[0](mark.point[:2])
            if mark.is_host and mark.tenon and mark.tenon.is_round and aim.face[1] == "Z" and aim.resultant > 1:
                turn = np.radians(aim.sightline)
                pen.lines([[start, start + _SIGHTLINE_MM * np.array([np.cos(turn), np.sin(turn)])]], colour=BLUE)
        corners = np.array([[0, below + thick + 1], [_LEFT_MM + long + 3, height]])
        for letter, point in face.marks.items():
            pen.tag(views[0](point), letter, corners)

    return DrawingFlowable((job.room[0], height), paint), scale


def part_drawing(job: ShopJob, item: Item) -> list[Flowable]:
    blank, (figure, scale) = job.blanks[item], _figure(job, item)
    count = "Make 1." if item.quantity == 1 else "Make 2: this one for the sitter's left, and its mirror image."
    grain = f" Grain {blank.grain}." * (item.process is not Process.TUBE)
    if item.grain_runs_along_y:
        grain += " That is along Y."
    facts = f"{count} {item.part.material.name.capitalize()}, {job.rule(*blank.finished)}: {blank.made_from}.{grain}"
    x, y, z = (_WAYS[int(np.abs(axis).argmax())][int(max(axis, key=abs) < 0)] for axis in item.axes)
    facts += f" In the chair, X runs {x}, Y {y} and Z {z}."
    title = heading(f"{item.number}  {item.part.label.capitalize()}, at 1:{scale:g}", 11, 12)
    title.keepWithNext = False
    whole = [title, note(facts), figure, *([_joint_table(job, item)] if item.marks else []), *how_to_make(job, item)]
    return [KeepTogether(whole)]
