"""Lists a padded chair's foam, and draws the seat's: its layers, its insert and any contour."""

import math

import numpy as np
import shapely
from contourpy import contour_generator
from reportlab.platypus import Flowable, KeepTogether

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.foam import BEVEL_M, Insert
from bodyaware_studio.fabrication.upholstering.covers import Cover, Fixing, panel_of
from bodyaware_studio.fabrication.upholstering.foam_pieces import OVERSIZE_M, FoamPiece, insert_ovals
from bodyaware_studio.fabrication.upholstering.needs import UpholsteryNeeds
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, DrawingView, Pen, clip_lines, scale_to_fit
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.reporting.exports.shop.reliefs import PanelGrid, drill_step
from bodyaware_studio.reporting.exports.shop.tiling import Template

_PLAN_MM, _CONTOUR_STEP_M, _FINE_M = 105.0, 0.003, 0.005
_SHAPES = {
    "insert": "To its template",
    "packing": "To the side panel's outline",
}


def _shape(job: ShopJob, cover: Cover, piece: FoamPiece) -> str:
    if piece.kind == "border":
        return f"A strip {job.fmt(piece.finished[1])} wide; it may be joined"
    if piece.kind in _SHAPES:
        return _SHAPES[piece.kind]
    if cover.base and cover.fixing is Fixing.BOARD:
        return f"{job.fmt(OVERSIZE_M)} outside the {job.items[cover.base].title}, all round"
    if cover.fixing is Fixing.ARM:
        return "To the grey line on its cover's template"
    return "To the cutting line of its cover's face" + (", without the tail" if cover.fixing is Fixing.SLEEVE else "")


def foam_table(job: ShopJob, needs: UpholsteryNeeds) -> list[Flowable]:
    covers = {cover.cushion.part: cover for cover in needs.covers}
    rows = [
        (
            f"{job.items[each.cushion].number}",
            each.label,
            str(each.quantity),
            f"{each.ild:g}",
            job.fmt(job.fmt.nominal(each.thickness)),
            job.fmt(*each.rough),
            _shape(job, covers[each.cushion], each),
        )
        for each in needs.foam
    ]
    header = "No.", "Piece", "Qty", "ILD", "Thick", "Cut from", "Shape"
    text = (
        "ILD is the firmness, in pounds at 25 % indentation. Use high-resilience foam within a few pounds of each "
        "figure. Cut every edge square: the foam is a little oversize, and its cover rounds it."
    )
    return [heading("Foam", 11), note(text), table([header, *rows], job.columns(10, 44, 10, 10, 13, 32, 0))]


def _insert_place(job: ShopJob) -> float:
    """Return how far the insert's middle lies behind the cushion's front edge."""
    blueprint = job.assembly.blueprint
    return (blueprint["seat_depth"] - blueprint["insert_position"]) * math.hypot(1, job.assembly.guides.seat.rise)


def _depths(job: ShopJob, cover: Cover, step: float) -> PanelGrid | None:
    """Return the contour's depths, outward from the middle line and back from the front edge."""
    panel, seat = panel_of(cover.cushion.part), job.assembly.guides.seat
    if panel.carving is None:
        return None
    outward, ys = np.arange(0, panel.mesh.bounds[1, 0], step), np.arange(0, panel.form.size[1], step)
    z = seat.z(seat.depth) - ys / math.hypot(1, seat.rise)
    return PanelGrid(outward, ys, panel.carving.depth_at(outward, z[:, None]))


def _section(cover: Cover, length: float, place: float) -> list[Array]:
    """Return the lines of a section through the seat's middle, with Y from its front edge as the second coordinate."""
    layers, insert = cover.cushion.layers, cover.cushion.insert
    levels = np.cumsum([0, *(layer.thickness for layer in layers[::-1])])
    lines = [shapely.get_coordinates(shapely.box(0, 0, level, length)) for level in levels[1:]]
    if insert:
        reaches = np.array([max(insert.length - BEVEL_M, 0), insert.length + BEVEL_M]) / 2
        lines += [np.column_stack([levels[:2], place + way * reaches]) for way in (-1, 1)]
    return clip_lines(lines, (-1, -1e-6, 1, length + 1e-6))


def _plan(job: ShopJob, cover: Cover) -> DrawingFlowable:
    """Draw the seat's foam from above, with its front at the bottom, beside a section through its middle."""
    item, (*upper, lowest), insert = job.items[cover.cushion.part], cover.cushion.layers, cover.cushion.insert
    panel, fine = panel_of(item.part), _depths(job, cover, _FINE_M)
    rim = cover.foam_outline
    edge = shapely.get_coordinates(rim) - [0, rim.bounds[1]]
    (width, length), place = np.ptp(edge, axis=0), _insert_place(job)
    scale = scale_to_fit([width + panel.thickness, length], [job.room[0] - 70, _PLAN_MM])
    view = DrawingView(np.array([6 + 500 * width / scale, 14.0]), scale)
    side = DrawingView(view([width / 2, 0]) + [26, 0], scale)

    def paint(pen: Pen) -> None:
        pen.lines([view(edge), *map(side, _section(cover, length, place))], ink.THICK_MM)
        pen.lines([view([[0, 0], [0, length]])], colour=ink.GREY, dash=ink.CENTRE_LINE)
        pen.text(view([0, 0]) + [0, 3], "front")
        pen.chain(view, 0, 10, -1, [-width / 2, width / 2], job.fmt)
        pen.chain(view, 1, view([width / 2, 0])[0] + 4, 1, [0, *([place] if insert else []), length], job.fmt)
        grades = [(lowest.thickness / 2, 0.18 * length, lowest.ild)]
        grades += [(lowest.thickness + each.thickness / 2, 0.06 * length, each.ild) for each in upper]
        if insert:
            top, under = (view(shapely.get_coordinates(each) + [0, place]) for each in insert_ovals(insert))
            pen.lines([top], ink.THICK_MM, ink.BLUE)
            pen.lines([under] if len(under) else [], colour=ink.BLUE, dash=ink.DASHED)
            pen.cross(view([0, place]), 2.0, ink.BLUE)
            grades.append((lowest.thickness / 2, place, insert.ild))
        for height, y, ild in grades:
            end = side([panel.thickness, y]) + [4, 0]
            pen.lines([[side([height, y]), end]], colour=ink.GREY)
            pen.circle(side([height, y]), 0.4, filled=True)
            pen.text(end + [1, 0], f"ILD {ild:g}", 0)
        if fine:
            both = np.concatenate([-fine.outward[:0:-1], fine.outward]), np.hstack([fine.values[:, :0:-1], fine.values])
            tracer = contour_generator(both[0], fine.ys, both[1])
            levels = np.arange(_CONTOUR_STEP_M, fine.values.max(), _CONTOUR_STEP_M)
            pen.lines([view(np.asarray(line)) for level in levels for line in tracer.lines(level)], colour=ink.RED)

    return DrawingFlowable((job.room[0], view([0, length])[1] + 3), paint)


def seat_foam_pages(job: ShopJob, cover: Cover) -> list[Flowable]:
    """Draw the seat's foam, unless it is one plain sheet."""
    fmt, (*upper, lowest), insert = job.fmt, cover.cushion.layers, cover.cushion.insert
    grid, texts = (
        _depths(job, cover, drill_step(job)),
        ["From above, at its finished size, and cut through its middle."],
    )
    if not (upper or insert or grid):
        return []
    layer = "the lower layer" if upper else "the foam"
    if insert:
        angle = math.degrees(math.atan2(lowest.thickness, BEVEL_M))
        texts.append(
            f"The insert's middle is {fmt(_insert_place(job))} behind the finished front edge, on the middle line. "
            f"Mark the template's full line on top of {layer}, and its dashed line underneath. Cut from one to the "
            f"other, which is a bevel {fmt(BEVEL_M)} wide at {angle:.0f}° to the face. Cut the insert in the "
            "same way, glue it in flush, and trim any that passes the edge."
        )
    if grid:
        texts.append(
            f"{'Then cut' if insert else 'Cut'} the hollow into the top of {layer}, with an electric knife and a rasp. "
            f"The red lines are {fmt(_CONTOUR_STEP_M)} apart in depth. The table has the depths: Y runs back from the "
            "front edge, and the columns count from the middle line, to either side."
        )
    if upper:
        texts.append("Glue the top layer on last" + (", and press it down into the hollow." if grid else "."))
    title = heading(f"Building up the {job.items[cover.cushion.part].title}", 11)
    story = [KeepTogether([title, note(" ".join(texts)), _plan(job, cover)])]
    return [*story, KeepTogether([grid.table(job)])] if grid else story


def insert_template(insert: Insert) -> Template:
    template = Template("seat cushion, foam insert", "half: flip it on the middle line")
    top, under = insert_ovals(insert)
    for style, oval in (("visible", top), ("hidden", under)):
        template.lines[style] += clip_lines([shapely.get_coordinates(oval)] if oval.area else [], (0, -9, 9, 9))
    _, low, reach, high = top.bounds
    template.lines["guide"] += [np.array([[0, low], [0, high]]), np.array([[0, 0], [reach, 0]])]
    template.labels.append((np.array([reach / 3, 0]), "Foam insert: the straight edge is the seat's middle line"))
    return template
