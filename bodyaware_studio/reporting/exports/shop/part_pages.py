"""Draws each part, with its sizes and the letters of its joints."""

import numpy as np
from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.arrays import Array
from bodyaware_studio.fabrication.workshop.items import ON_THE_RIGHT, Item, JointAngles, Process
from bodyaware_studio.fabrication.workshop.turning import Profile
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.cut_list import finished_size
from bodyaware_studio.reporting.exports.lettering import line_width
from bodyaware_studio.reporting.exports.pen import TEXT_MM, DrawingFlowable, DrawingView, Pen, scale_to_fit, spread
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.reporting.exports.shop.joint_tables import is_handed, is_sighted, joint_table
from bodyaware_studio.reporting.exports.shop.shaping_notes import how_to_make
from bodyaware_studio.reporting.exports.shop.sketch import drawn_views, outline, turned_pattern, unjointed

_KEY = (
    "Each part is measured from the corner marked 0: X along the grain, unless its note says otherwise, Y across it "
    "and Z through the thickness. The upper view is its face, seen from +Z; the lower is its edge. Mortises and "
    "holes are dashed. A template has only their mouths, or a tick at each end of one that is in its edge.",
    f"A joint has the same letter on both of its parts, and {ON_THE_RIGHT} marks the same joint on the chair's right. "
    "Its place is the middle of the mouth of the mortise or hole, or the middle of the tenon's shoulder; depths and "
    "lengths count from there. Its angle is how far the part that enters leans from square to the face that is "
    "named, and which way. A mortise's width lies along an axis, or at an angle that turns as a sightline does.",
    "A hole that leans has a sightline, which turns from +X towards +Y on a Z face, from +X towards +Z on a Y face, "
    "and from +Y towards +Z on an end. Draw the sightline through the hole, stand a bevel on it that leans by the "
    "angle given (the resultant), and drill in line with both. On a template, a sightline is an arrow that "
    "points the way that the stick leans.",
)
_ROUND_KEY = (
    "A round part is drawn straight, with its diameters at their distances from 0; two at one place are a shoulder. "
    "If it is also drawn bent, that is from the same side. Its joints are given by their "
    "distance along it, and by how far round it they are: 0° faces you in the drawing, 90° is at the top and 270° at "
    "the bottom. Each is aimed at the part's axis. Size every round tenon to a hole drilled in an offcut, and ease "
    "its shoulder to sit on the other part."
)
_WELD_KEY = "A weld's place is where the tubes' middle lines meet."
_LEFT_MM, _RIGHT_MM, _ABOVE_MM, _BETWEEN_MM, _TALLEST_MM = 9.0, 26.0, 8.0, 9.0, 118.0
# The two senses of each of the chair's axes, as the sitter sees them.
_DIRECTIONS = (("to the left", "to the right"), ("up", "down"), ("forward", "back"))
_SIGHTLINE_MM, _LEADER_MM = 9.0, 5.0
_MOST_CHAINED = 12  # more joints than this are left to their table


def key(job: ShopJob) -> Flowable:
    texts = list(_KEY)
    if any(item.is_measured_along for item in job.blanks):
        texts.append(_ROUND_KEY)
    if any(item.process is Process.TUBE for item in job.blanks):
        texts.append(_WELD_KEY)
    return KeepTogether([heading("Reading the parts' drawings"), *map(note, texts)])


def _direction(axis: Array) -> str:
    positive, negative = _DIRECTIONS[nearest := int(np.abs(axis).argmax())]
    return negative if axis[nearest] < 0 else positive


def _box_figure(job: ShopJob, item: Item) -> tuple[DrawingFlowable, float]:
    """Return the dimensioned views of the part's face and edge, and the N of their scale 1:N."""
    (length, width, thickness), fmt, (face, edge) = item.size, job.fmt, drawn_views(item)
    below, right = (27.0, _RIGHT_MM + 4) if fmt.imperial else (22.0, _RIGHT_MM)  # fractions are longer
    scale = scale_to_fit([length, width + thickness], [job.room[0] - _LEFT_MM - right, _TALLEST_MM])
    long, wide, thick = 1000 * item.size / scale
    views = [DrawingView(np.array([_LEFT_MM, y]), scale) for y in (below + thick + _BETWEEN_MM, below)]
    height = below + thick + _BETWEEN_MM + wide + _ABOVE_MM
    chained = item.marks if len(item.marks) <= _MOST_CHAINED else []
    points = np.reshape([mark.point for mark in chained], (-1, 3))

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
            if is_sighted(mark) and angles.face[1] == "Z":
                angle = np.radians(angles.sightline)
                pen.lines([[start, start + _SIGHTLINE_MM * np.array([np.cos(angle), np.sin(angle)])]], colour=ink.BLUE)
        corners = np.array([[0, below + thick + 1], [_LEFT_MM + long + 3, height]])
        for letter, point in face.marks.items():
            pen.label_near(views[0](point), letter, corners)

    return DrawingFlowable((job.room[0], height), paint), scale


def _round_figure(job: ShopJob, item: Item) -> tuple[DrawingFlowable, float]:
    """Return a round part's profile with its stations, and above that its bend if joints are set out from that."""
    sketch, profile, fmt = turned_pattern(item), Profile.of(item), job.fmt
    scale = scale_to_fit(sketch.size, [job.room[0] - 2 * _LEFT_MM, _TALLEST_MM / 4])
    stations = np.vstack([profile.tenons[0][:1], profile.stations, profile.tenons[1][1:]])
    texts = []
    for x in stations[:, 0]:
        steps = [size for place, size in profile.rows if place == x]  # two, at a shoulder
        texts.append(" to ".join(dict.fromkeys(f"⌀{fmt(size)}" for size in steps)) + f" at {fmt(x)}")
    below = max(line_width(text, TEXT_MM) for text in texts) + _LEADER_MM + 2
    view = DrawingView(np.array([_LEFT_MM, below]), scale)
    top = view(sketch.size)[1] + _ABOVE_MM - 2
    shows_bend = item.is_bent and any(mark.is_host for mark in item.marks)
    bent = DrawingView(np.array([_LEFT_MM, top]), scale)
    height = bent(item.size[:2])[1] + 2 if shows_bend else top

    def paint(pen: Pen) -> None:
        pen.lines(map(view, sketch.visible), ink.THICK_MM)
        if shows_bend:
            pen.lines([bent(outline(unjointed(item)))], ink.THICK_MM)
            pen.text(bent.origin + [-5, 1], "bent")
        ticks, middle = view.along(0, stations[:, 0]), view(sketch.size / 2)[1]
        moved = spread(ticks, 1.25 * TEXT_MM)
        moved += max(2 - moved[0], 0) - max(moved[-1] + 2 - job.room[0], 0)
        for tick, x, text in zip(ticks, moved, texts, strict=True):
            pen.lines([[(tick, middle), (tick, below - 1), (x, below - _LEADER_MM)]], colour=ink.GREY)
            pen.text((x, below - _LEADER_MM - 0.5), text, 1, vertical=True)
        pen.keep_clear(view.origin, view(sketch.size))
        for letter, point in sketch.marks.items():
            pen.cross(view(point), 1.0, ink.BLUE)
            pen.label_near(view(point), letter, np.array([[0, middle], [job.room[0], top + 1]]))

    return DrawingFlowable((job.room[0], height), paint), scale


def _count(item: Item) -> str:
    if not is_handed(item):
        return f"Make {item.quantity}."
    return "Make 2: this one for the sitter's left, and its mirror image."


def part_drawing(job: ShopJob, item: Item) -> list[Flowable]:
    blank, is_round = job.blanks[item], item.is_measured_along
    figure, scale = _round_figure(job, item) if is_round else _box_figure(job, item)
    grain = "" if item.process is Process.TUBE else f" Grain {blank.grain}."
    if item.grain_runs_along_y:
        grain += " That is along Y."
    size = finished_size(blank, job.fmt)
    text = f"{_count(item)} {item.part.material.name.capitalize()}, {size}: {blank.made_from}.{grain}"
    x, y, z = map(_direction, item.axes)
    others = f", Y {y} and Z {z}"
    if is_round:
        others = f", and its bend swells {_direction(item.centre_line.swell)}" if item.is_bent else ""
    text += f" In the chair, X runs {x}{others}."
    title = heading(f"{item.number}  {item.part.label.capitalize()}, at 1:{scale:g}", 11, 12)
    title.keepWithNext = False
    return [KeepTogether([title, note(text), figure, *joint_table(job, item), *how_to_make(job, item)])]
