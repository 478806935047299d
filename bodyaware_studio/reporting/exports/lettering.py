"""Measures and draws a line of text on a PDF page, in any script.

ReportLab sets what DejaVu Sans can show letter by letter. Other text is shaped and drawn as outlines, since ReportLab
cannot embed the CFF fonts in which most systems have Chinese, Japanese and Korean.
"""

import re
from functools import cache
from itertools import groupby

import numpy as np
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from bodyaware_studio.reporting.rendering import fonts

_INVISIBLE = 3  # PDF's text rendering mode that neither fills nor strokes


@cache
def font_name(bold: bool = False) -> str:
    """Register the main font with ReportLab, and return its name there."""
    path = fonts.main_font(bold)
    registerFont(TTFont(path.stem, path))
    return path.stem


@cache
def _invisible_font() -> str:
    """Register a font that accepts every 16-bit character, and return its name. Its one glyph is never seen."""
    font = TTFont("Invisible", fonts.FONT_FOLDER / "LastResortHE-Regular.ttf")
    font.face.charToGlyph, font.face.charWidths = dict.fromkeys(range(0x10000), 1), {}
    registerFont(font)
    return str(font.fontName)


def line_width(text: str, size: float, bold: bool = False) -> float:
    if not fonts.needs_shaping(text, bold):
        return float(stringWidth(text, font_name(bold), size))
    from bodyaware_studio.reporting.rendering.shaping import shaped_width

    return shaped_width(fonts.printable(text, bold), size, bold)


def draw_line(canvas: Canvas, x: float, y: float, text: str, size: float, bold: bool = False) -> None:
    """Draw the text with its baseline starting at (x, y), in the canvas's fill colour."""
    if not fonts.needs_shaping(text, bold):
        canvas.setFont(font_name(bold), size)
        canvas.drawString(x, y, text)
        return
    canvas.saveState()
    canvas.translate(x, y)
    _draw_outlines(canvas, fonts.printable(text, bold), size, bold)
    _draw_searchable_copy(canvas, text, size, line_width(text, size, bold))
    canvas.restoreState()


def _draw_outlines(canvas: Canvas, text: str, size: float, bold: bool) -> None:
    from bodyaware_studio.reporting.rendering.shaping import outline

    glyphs, path, start = outline(text, size, bold), canvas.beginPath(), np.zeros(2)
    for coordinates, code in glyphs.iter_segments(simplify=False):
        if code == glyphs.MOVETO:
            path.moveTo(*coordinates)
        elif code == glyphs.LINETO:
            path.lineTo(*coordinates)
        elif code == glyphs.CURVE4:
            path.curveTo(*coordinates)
        elif code == glyphs.CURVE3:  # PDF has only cubic curves.
            control, end = coordinates[:2], coordinates[2:]
            path.curveTo(*(start + 2 * control) / 3, *(end + 2 * control) / 3, *end)
        else:
            path.close()
        start = coordinates[-2:]
    if path.getCode():
        canvas.drawPath(path, stroke=0, fill=1, fillMode=FILL_NON_ZERO)


def _draw_searchable_copy(canvas: Canvas, text: str, size: float, width: float) -> None:
    """Lay invisible text over the outlines, so that it can be found and copied."""
    font, words = _invisible_font(), []
    # A PDF holds its characters in the order in which they are seen, from the left.
    for backwards, run in groupby(text.split(), lambda word: fonts.is_right_to_left(word[0])):
        phrase = " ".join(run)
        words.append(phrase[::-1] if backwards else phrase)
    visual_order = re.sub("[^\0-\uffff]", "\N{REPLACEMENT CHARACTER}", " ".join(words))
    copy = canvas.beginText()
    copy.setFont(font, size)
    copy.setTextRenderMode(_INVISIBLE)
    copy.setHorizScale(100 * width / max(stringWidth(visual_order, font, size), size))
    copy.textOut(visual_order)
    canvas.drawText(copy)
