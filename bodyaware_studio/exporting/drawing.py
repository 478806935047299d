"""A dimensioned three-view drawing, on A3."""

from pathlib import Path

import numpy as np
from reportlab.lib.pagesizes import A3, landscape
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from bodyaware_studio.chairs.proportions import label
from bodyaware_studio.exporting.lettering import font_name
from bodyaware_studio.exporting.pen import BOLD_LINE_MM, Pen, cut_to_width
from bodyaware_studio.exporting.rule import Rule
from bodyaware_studio.exporting.subject import Subject
from bodyaware_studio.exporting.three_views import NOTES, ThreeViews
from bodyaware_studio.files.atomic import replacing
from bodyaware_studio.pipeline.dimensions import dimensions
from bodyaware_studio.pipeline.soundness import verdict
from bodyaware_studio.pipeline.units import ANGLES
from bodyaware_studio.render.sheets import chair_picture
from bodyaware_studio.sitting.seat import Seat

_BORDER = np.array([[10, 10], [410, 10], [410, 287], [10, 287], [10, 10]])
_ROOM_MM, _BLOCK_X, _BLOCK_MM = np.array([283.0, 267.0]), 314, 88


def main_sizes(seat: Seat | None, rule: Rule) -> list[tuple[str, str]]:
    return [
        (label(name), f"{value:z.1f}°" if name in ANGLES else f"{rule(value)} {rule.unit}")
        for name, value in (dimensions(seat).items() if seat else ())
    ]


def write_drawing(path: Path, subject: Subject) -> None:
    rule = Rule(subject.units.imperial, tenths=10)
    views = ThreeViews.of(subject.result.chair, subject.result.seat, rule)
    scale = views.scale_in(_ROOM_MM)
    with replacing(path) as stream:
        canvas = Canvas(stream, landscape(A3), invariant=True, initialFontName=font_name())
        canvas.setTitle(subject.title)
        canvas.scale(mm, mm)
        pen = Pen(canvas)
        pen.lines([_BORDER, [(305, 10), (305, 287)], [(305, 58), (410, 58)]], BOLD_LINE_MM)
        views.draw(pen, 15 + (_ROOM_MM - views.size_at(scale)) / 2, scale)
        _title_block(pen, subject, rule, scale)
        canvas.save()


def _title_block(pen: Pen, subject: Subject, rule: Rule, scale: float) -> None:
    result = subject.result
    pen.canvas.drawImage(ImageReader(chair_picture(result.chair, (760, 860))), 310, 172, 95, 107.5, mask="auto")
    for row, (name, value) in enumerate(main_sizes(result.seat, rule)):
        pen.text((_BLOCK_X, 156 - 8 * row), name, 0, size=3.5)
        pen.text((_BLOCK_X + _BLOCK_MM, 156 - 8 * row), value, 1, size=3.5)
    notes = f"Scale 1:{scale:g} on A3. {'Inches' if rule.imperial else 'Millimetres'}. {NOTES} Body-Aware Studio."
    for top, words, size, bold in ((90, verdict(result), 3.1, True), (41, notes, 2.8, False)):
        for row, line in enumerate(simpleSplit(words, font_name(bold), size, _BLOCK_MM)):
            pen.text((_BLOCK_X, top - 1.5 * size * row), line, 0, size=size, bold=bold)
    pen.text((_BLOCK_X, 50), cut_to_width(subject.title, _BLOCK_MM, 3.6, True), 0, size=3.6, bold=True)
