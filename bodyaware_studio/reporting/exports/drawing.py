"""Writes a dimensioned three-view drawing on A3."""

from pathlib import Path

import numpy as np
from reportlab.lib.pagesizes import A3, landscape
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Frame, KeepInFrame

from bodyaware_studio.chairs.proportions import ANGLES, label
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.io.atomic import atomic_write
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.lettering import font_name
from bodyaware_studio.reporting.exports.page import paragraph
from bodyaware_studio.reporting.exports.pen import Pen
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.three_views import NOTES, ThreeViews
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.reporting.rendering.pictures import chair_picture
from bodyaware_studio.text import elide_middle

_BORDER = np.array([[10, 10], [410, 10], [410, 287], [10, 287], [10, 10]])
_VIEWS_AREA_MM, _BLOCK_LEFT_MM, _BLOCK_WIDTH_MM = np.array([283.0, 267.0]), 314, 88


def main_sizes(seat: Seat | None, fmt: LengthFormat) -> list[tuple[str, str]]:
    return [
        (label(name), f"{value:z.1f}°" if name in ANGLES else fmt.with_unit(value))
        for name, value in (seat.dimensions.items() if seat else ())
    ]


def write(path: Path, subject: Subject) -> None:
    views = ThreeViews.of(subject.result.chair, subject.result.seat, subject.length_format)
    scale = views.scale_in(_VIEWS_AREA_MM)
    with atomic_write(path) as stream:
        canvas = Canvas(stream, landscape(A3), invariant=True, initialFontName=font_name())
        canvas.setTitle(subject.title)
        canvas.scale(mm, mm)
        pen = Pen(canvas)
        pen.lines([_BORDER, [(305, 10), (305, 287)], [(305, 58), (410, 58)]], ink.THICK_MM)
        views.draw(pen, 15 + (_VIEWS_AREA_MM - views.size_at(scale)) / 2, scale)
        _title_block(pen, subject, scale)
        canvas.save()


def _title_block(pen: Pen, subject: Subject, scale: float) -> None:
    result, fmt = subject.result, subject.length_format
    pen.canvas.drawImage(ImageReader(chair_picture(result.chair, (760, 860))), 320, 198, 76, 86, mask="auto")
    for row, (name, value) in enumerate(main_sizes(result.seat, fmt)):
        pen.text((_BLOCK_LEFT_MM, 191 - 7 * row), name, 0, size=3.5)
        pen.text((_BLOCK_LEFT_MM + _BLOCK_WIDTH_MM, 191 - 7 * row), value, 1, size=3.5)
    warnings = [paragraph(text, 8.5, True) for text in (subject.verdict, *subject.cautions)]
    _fill(pen, 60, 143, [*warnings, *(paragraph(each.with_sizes(fmt), 8) for each in subject.accessories)])
    notes = f"Scale 1:{scale:g} on A3. {'Inches' if fmt.imperial else 'Millimetres'}. {NOTES} Body-Aware Studio."
    _fill(pen, 12, 55, [paragraph(elide_middle(subject.title, 160), 10, True), paragraph(notes, 8)])


def _fill(pen: Pen, bottom: float, top: float, story: list[Flowable]) -> None:
    """Wrap the story into the title block between two heights, and shrink it if it would not fit."""
    pen.canvas.saveState()
    pen.canvas.scale(1 / mm, 1 / mm)
    frame = Frame(_BLOCK_LEFT_MM * mm, bottom * mm, _BLOCK_WIDTH_MM * mm, (top - bottom) * mm, 0, 0, 0, 0)
    frame.addFromList([KeepInFrame(0, 0, story)], pen.canvas)
    pen.canvas.restoreState()
