"""The upholsterer's part of the shop pack: the foam, the fabric, the order of work, and the templates of the covers."""

import numpy as np
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable, KeepTogether, PageBreak

from bodyaware_studio.fabrication.upholstering.needs import UpholsteryNeeds, upholstery_needs
from bodyaware_studio.fabrication.upholstering.roll import ROLL_WIDTH_M, SELVEDGE_M
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.page import table
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, DrawingView, Pen, scale_to_fit
from bodyaware_studio.reporting.exports.shop.cover_templates import cover_templates
from bodyaware_studio.reporting.exports.shop.foam_pages import foam_table, insert_template, seat_foam_pages
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.reporting.exports.shop.tiling import tiled_pages
from bodyaware_studio.reporting.exports.shop.upholstery_steps import upholstery_steps
from bodyaware_studio.reporting.exports.shop.weaving import webbing
from bodyaware_studio.reporting.exports.supplies import describe_fabric_purchase
from bodyaware_studio.reporting.rendering.chairs import chair_drawables
from bodyaware_studio.reporting.rendering.rasteriser import THREE_QUARTER_VIEW, Camera, render

_TALLEST_ROLL_MM, _PICTURE_MM = 95, 56
_KEY = (
    "The U templates are seen from the right side of the cloth, and include their allowances. Cut on the full black "
    "line. The dashed blue line is sewn on or, where a wide tail runs on past it, meets the edge at which the cover "
    "is stapled. Numbers are notches, which count afresh on each cushion. The grey arrow lies along the roll, and "
    "points the way that a nap is stroked. Dashed red is where wood is in the way. A red Y is cut only as the cover is "
    "fitted, and on through the boxing if no open corner leads to it: offer it up first, and stop short if in doubt."
)


def _picture(job: ShopJob) -> DrawingFlowable:
    def paint(pen: Pen) -> None:
        chair, pixels = job.subject.result.chair, (7 * _PICTURE_MM,) * 2
        low, high = chair.surface.bounds
        camera = Camera(tuple((low + high) / 2), THREE_QUARTER_VIEW, 0.95 * float(np.linalg.norm(high - low)), pixels)
        picture = ImageReader(render(chair_drawables(chair).values(), camera, shadow=False))
        pen.canvas.drawImage(picture, (job.room[0] - _PICTURE_MM) / 2, 0, _PICTURE_MM, _PICTURE_MM, mask="auto")

    return DrawingFlowable((job.room[0], _PICTURE_MM), paint)


def _roll(job: ShopJob, needs: UpholsteryNeeds) -> DrawingFlowable:
    """Draw the roll with its length across the page, and each rectangle with its number in the table."""
    size = np.array([needs.roll.length, ROLL_WIDTH_M])
    view = DrawingView(np.array([2.0, 10.0]), scale_to_fit(size, [job.room[0] - 20, _TALLEST_ROLL_MM]))
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])

    def paint(pen: Pen) -> None:
        pen.lines([view(corners * size)], ink.THICK_MM)
        for cut, (across, along) in needs.roll.places:
            box = view(corners * [cut.length, cut.width] + [along, SELVEDGE_M + across])
            pen.lines([box], colour=ink.BLUE)
            pen.label_at(box[[0, 2]].mean(axis=0), str(needs.cuts.index(cut) + 1), ink.BLUE)
        pen.chain(view, 0, 7, -1, [0, size[0]], job.fmt)
        pen.chain(view, 1, view(size)[0] + 4, 1, [0, size[1]], job.fmt)

    return DrawingFlowable((job.room[0], view(size)[1] + 3), paint)


def _fabric(job: ShopJob, needs: UpholsteryNeeds) -> list[Flowable]:
    sides = ("Width", "Length") if needs.is_leather else ("Across the roll", "Along the roll")
    rows = [
        (str(number), cut.name, str(cut.quantity), job.fmt(cut.width), job.fmt(cut.length))
        for number, cut in enumerate(needs.cuts, 1)
    ]
    listed = table([("", "Piece", "Qty", *sides), *rows], job.columns(8, 0, 12, 32, 32))
    text = f"Buy {describe_fabric_purchase(needs, job.fmt)}. Each piece is cut from a rectangle of this size."
    if needs.is_leather:
        return [heading("Leather", 11), note(text), listed]
    text += " The plan is for plain cloth, with its nap running one way. A pattern that must match needs more."
    return [KeepTogether([heading("Fabric", 11), note(text), _roll(job, needs)]), listed]


def upholstery(job: ShopJob) -> list[Flowable]:
    if (needs := upholstery_needs(job.assembly)) is None:
        return []
    story = [PageBreak(), heading("Upholstery", before=0), _picture(job), *foam_table(job, needs)]
    templates, seat = cover_templates(job.assembly, needs.covers), needs.covers[0]
    if seat.cushion.where == "seat":
        story += seat_foam_pages(job, seat)
        templates += [insert_template(seat.cushion.insert)] if seat.cushion.insert else []
    story += [*_fabric(job, needs), heading("Reading the covers' templates", 11), note(_KEY)]
    story += [heading("Order of upholstering", 11), job.step_table(upholstery_steps(job, needs)), *webbing(job)]
    return story + tiled_pages(job, templates, "U")
