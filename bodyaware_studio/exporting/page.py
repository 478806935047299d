"""What every printed page shares."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib import colors
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Table

from bodyaware_studio.files.atomic import replacing
from bodyaware_studio.render.sheets import FONT_FOLDER

PAPER = {"a4": A4, "letter": LETTER}
_LONGEST_CELL = 600  # letters; a row cannot be split across pages


@cache
def fonts() -> tuple[str, str]:
    """A regular and a bold face that cover most people's names."""
    names = ("DejaVuSans", "DejaVuSans-Bold")
    for name in names:
        pdfmetrics.registerFont(TTFont(name, FONT_FOLDER / f"{name}.ttf"))
    return names


def paragraph(
    words: str, size: float = 9.5, bold: bool = False, before: float = 0, colour: colors.Color = colors.black
) -> Paragraph:
    style = ParagraphStyle(
        "text",
        fontName=fonts()[bold],
        fontSize=size,
        leading=1.35 * size,
        spaceBefore=before,
        spaceAfter=0.5 * size,
        textColor=colour,
    )
    return Paragraph(escape(words), style)


def bullet(words: str) -> Paragraph:
    style = ParagraphStyle("bullet", paragraph("").style, leftIndent=11, bulletFontName=fonts()[0])
    return Paragraph(escape(words), style, "•")


def write_pages(path: Path, story: list[Flowable], title: str, page: str, margins_mm: tuple[float, float]) -> None:
    """The margins are those at the sides, and those at the top and the foot."""
    sides, ends = (margin * mm for margin in margins_mm)
    margins = {"leftMargin": sides, "rightMargin": sides, "topMargin": ends, "bottomMargin": ends}
    with replacing(path) as stream:
        SimpleDocTemplate(stream, pagesize=PAPER[page], invariant=True, title=title, **margins).build(story)


def table(rows: Sequence[Sequence[str]], widths: Sequence[float], headings: Sequence[int] = (0,)) -> Table:
    cells = [
        [paragraph(cell[:_LONGEST_CELL], 8, number in headings) for cell in row] for number, row in enumerate(rows)
    ]
    style = [
        ("LINEBELOW", (0, 0), (-1, -1), 0.25, colors.lightgrey),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("TOPPADDING", (0, 0), (-1, -1), 1.2),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 1.2),
    ]
    style += [("BACKGROUND", (0, row), (-1, row), colors.whitesmoke) for row in headings]
    return Table(cells, [width * mm for width in widths], style=style, repeatRows=1, hAlign="LEFT")


def number_grid(rows: Sequence[Sequence[str]], width: float) -> Table:
    """Its first row and its first column are headings."""
    style = [
        ("FONT", (0, 0), (-1, -1), fonts()[0], 6.8, 7.5),
        ("ALIGN", (0, 0), (-1, -1), "CENTER"),
        ("GRID", (0, 0), (-1, -1), 0.25, colors.lightgrey),
        *((f"{side}PADDING", (0, 0), (-1, -1), 1.2) for side in ("TOP", "BOTTOM", "LEFT", "RIGHT")),
        *(("BACKGROUND", (0, 0), end, colors.whitesmoke) for end in ((-1, 0), (0, -1))),
    ]
    return Table(rows, min(width / len(rows[0]), 16) * mm, style=style, repeatRows=1, hAlign="LEFT")
