"""Draws each part, with the position, size and angles of every joint on it."""

import numpy as np
from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.items import ON_THE_RIGHT, Item, JointAngles, JointMark, Process
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, DrawingView, Pen, scale_to_fit
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.reporting.exports.shop.shaping_notes import how_to_make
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
# The two senses of each of the chair's axes, as the sitter sees them.
_DIRECTIONS = (("to the left", "to the right"), ("up", "down"), ("forward", "back"))
_SQUARE_DEGREES, _SIGHTLINE_MM = 0.05, 9.0


def _tenon_orientation(mark: JointMark) -> str:
    """Say which way a flat tenon's width runs, in the face that the tenon points out of."""
    normal = JointAngles.of(mark.outward).face[1]
    first, second = np.delete(mark.wide, "XYZ".index(normal))
    angle = round(np.degrees(np.arctan2(second, first))) % 180
    return f"at {angle}°" if angle % 90 else f"along {'XYZ'.replace(normal, '')[angle // 90]}"


def _direction(axis: Array) -> str:
    positive, negative = _DIRECTIONS[nearest := int(np.abs(axis).argmax())]
    return negative if axis[nearest] < 0 else positive


def _describe_joint(job: ShopJob, item: Item, mark: JointMark) -> str:
    fmt, tenon, mate = job.fmt, mark.tenon, job.items[mark.mate].title
    if tenon is None:
        tube, is_screwed = item.part.shape, mark.joint.kind is JointKind.SCREWS
        action = "Screw to" if is_screwed else "Weld for" if mark.is_host else "Cope and weld to"
        if isinstance(tube, Rod) and tube.wall and (mark.is_host or is_screwed):
            return f"{action} {mate}, {fmt(tube.nearest(item.in_chair(mark.point)))} along"
        return f"{action} {mate}"
    if tenon.is_round:
        hole, size = "Hole", f"⌀{fmt(tenon.width)}"
    else:
        hole, size = "Mortise", f"{fmt(tenon.width, tenon.thickness)} {_tenon_orientation(mark)}"
    if mark.is_host:
        return f"{hole} {size}, {fmt(tenon.length)} deep, for {mate}"
    end = "End" if mark.joint.kind is JointKind.HOUSING else "Tenon"
    return f"{end} {size}, {fmt(tenon.length)} long, into {mate}"


def _joint_table(job: ShopJob, item: Item) -> Flowable:
    rows = [("", "Joint", "X", "Y", "Z", "Face", "Resultant", "Sightline")]
    for mark in item.marks:
        (x, y, z), angles = map(job.fmt, mark.point), JointAngles.of(mark.outward)
        joint = _describe_joint(job, item, mark)
        sightline = f"{round(angles.sightline, 1) % 360:.1f}°" if angles.resultant >= _SQUARE_DEGREES else "–"
        rows.append((mark.letter, joint, x, y, z, angles.face, f"{angles.resultant:.1f}°", sightline))
    width = 19 if job.fmt.imperial else 15
    return table(rows, job.columns(10, 0, width, width, width, 12, 20, 19))


def _figure(job: ShopJob, item: Item) -> tuple[DrawingFlowable, float]:
    """Return the dimensioned views of the part's face and edge, and the N of their scale 1:N."""
    (length, width, thickness), fmt, (face, edge) = item.size, job.fmt, sketches(item)
    below, right = (27.0, _RIGHT_MM + 4) if fmt.imperial else (22.0, _RIGHT_MM)  # fractions are longer
    scale = scale_to_fit([length, width + thickness], [job.room[0] - _LEFT_MM - right, _TALLEST_MM])
    long, wide, thick = 1000 * item.size / scale
    views = [DrawingView(np.array([_LEFT_MM, y]), scale) for y in (below + thick + _BETWEEN_MM, below)]
    height = below + thick + _BETWEEN_MM + wide + _ABOVE_MM
    points = np.reshape([mark.point for mark in item.marks], (-1, 3))

    def stations(axis: int) -> Array:
        return np.append(points[:, axis].clip(0, item.size[axis]), [0, item.size[axis]])

    def paint(pen: Pen) -> None:
        for view, sketch, name, tall in zip(views, (face, edge), "YZ", (wide, thick), strict=True):
            pen.lines([[view.origin + [0, tall], view.origin, view.origin + [long, 0]]], colour=ink.GREY)
            pen.lines(map(view, sketch.visible), ink.THICK_MM)
            pen.lines(map(view, sketch.hidden), colour=ink.BLUE, dash=ink.DASHED)
            pen.text(view.origin + [-2.5, 0], "0")
            pen.text(view.origin + [-2.5, max(tall, 3.2)], name)
            for point in map(view, sketch.marks.values()):
                pen.cross(point, 1.0, ink.BLUE)
                pen.keep_clear(point - 1, point + 1)
        pen.chain(views[1], 0, below - 3, -1, stations(0), fmt)
        pen.chain(views[0], 1, _LEFT_MM + long + 4, 1, stations(1) if wide > 40 else [0, width], fmt)
        pen.chain(views[1], 1, _LEFT_MM + long + 4, 1, [0, thickness], fmt)
        for mark in item.marks:
            angles, start = JointAngles.of(mark.outward), views[0](mark.point[:2])
            if mark.is_host and mark.tenon and mark.tenon.is_round and angles.face[1] == "Z" and angles.resultant > 1:
                angle = np.radians(angles.sightline)
                pen.lines([[start, start + _SIGHTLINE_MM * np.array([np.cos(angle), np.sin(angle)])]], colour=ink.BLUE)
        corners = np.array([[0, below + thick + 1], [_LEFT_MM + long + 3, height]])
        for letter, point in face.marks.items():
            pen.label_near(views[0](point), letter, corners)

    return DrawingFlowable((job.room[0], height), paint), scale


def part_drawing(job: ShopJob, item: Item) -> list[Flowable]:
    blank, (figure, scale) = job.blanks[item], _figure(job, item)
    count = "Make 1." if item.quantity == 1 else "Make 2: this one for the sitter's left, and its mirror image."
    grain = "" if item.process is Process.TUBE else f" Grain {blank.grain}."
    if item.grain_runs_along_y:
        grain += " That is along Y."
    text = f"{count} {item.part.material.name.capitalize()}, {job.fmt(*blank.finished)}: {blank.made_from}.{grain}"
    x, y, z = map(_direction, item.axes)
    text += f" In the chair, X runs {x}, Y {y} and Z {z}."
    title = heading(f"{item.number}  {item.part.label.capitalize()}, at 1:{scale:g}", 11, 12)
    title.keepWithNext = False
    joints = [_joint_table(job, item)] if item.marks else []
    return [KeepTogether([title, note(text), figure, *joints, *how_to_make(job, item)])]
