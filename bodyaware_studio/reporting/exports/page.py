"""The paragraphs, tables and page layout that the PDF exports share."""

from collections.abc import Sequence
from pathlib import Path
from unicodedata import category
from xml.sax.saxutils import escape

from reportlab.lib import colors
from reportlab.lib.colors import Color
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Table

from bodyaware_studio.io.atomic import atomic_write
from bodyaware_studio.reporting.exports.lettering import draw_line, font_name, line_width
from bodyaware_studio.reporting.rendering.fonts import needs_shaping

PAPER = {"a4": A4, "letter": LETTER}
_MAX_CHARACTERS = 600  # in a table's cell, because a row cannot be split across pages


class ShapedParagraph(Flowable):
    """A paragraph in a script that ReportLab cannot set. Lines break at spaces, or within a word that is too long."""

    def __init__(self, text: str, style: ParagraphStyle, bold: bool, bullet: str) -> None:
        super().__init__()
        self.style, self._text, self._bold, self._bullet = style, text, bold, bullet
        self._lines: list[str] = []

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        def fits(line: str) -> bool:
            return line_width(line, self.style.fontSize, self._bold) <= width - self.style.leftIndent

        self._lines = []
        for word in self._text.split():
            if self._lines and fits(longer := f"{self._lines[-1]} {word}"):
                self._lines[-1] = longer
            elif fits(word):
                self._lines.append(word)
            else:
                self._lines.append(word[0])
                for character in word[1:]:
                    if category(character).startswith("M") or fits(self._lines[-1] + character):
                        self._lines[-1] += character
                    else:
                        self._lines.append(character)
        self.width, self.height = width, len(self._lines) * self.style.leading
        return self.width, self.height

    def draw(self) -> None:
        style, baseline = self.style, self.height - self.style.fontSize
        self.canv.setFillColor(style.textColor)
        draw_line(self.canv, 0, baseline, self._bullet, style.fontSize)
        for row, line in enumerate(self._lines):
            draw_line(self.canv, style.leftIndent, baseline - row * style.leading, line, style.fontSize, self._bold)


def paragraph(
    text: str, size: float = 9.5, bold: bool = False, before: float = 0, colour: Color = colors.black, bullet: str = ""
) -> Flowable:
    """Return plain text in any script as a paragraph. `size` and the space `before` it are in points."""
    style = ParagraphStyle(
        "text",
        fontName=font_name(bold),
        fontSize=size,
        leading=1.35 * size,
        spaceBefore=before,
        spaceAfter=0.5 * size,
        textColor=colour,
        leftIndent=11 if bullet else 0,
        bulletFontName=font_name(),
    )
    if needs_shaping(text, bold):
        return ShapedParagraph(text, style, bold, bullet)
    return Paragraph(escape(text), style, bullet or None)


def height_mm(story: Sequence[Flowable], width_mm: float) -> float:
    """Return the greatest height that the flowables can take in a column of that width."""
    return sum(each.wrap(width_mm * mm, 0)[1] + each.getSpaceBefore() + each.getSpaceAfter() for each in story) / mm


def write_pages(path: Path, story: list[Flowable], title: str, page: str, margins_mm: tuple[float, float]) -> None:
    """Write the flowables as a PDF. `margins_mm` gives the side margins, then the top and bottom ones."""
    sides, ends = (margin * mm for margin in margins_mm)
    margins = {"leftMargin": sides, "rightMargin": sides, "topMargin": ends, "bottomMargin": ends}
    with atomic_write(path) as stream:
        SimpleDocTemplate(stream, pagesize=PAPER[page], invariant=True, title=title, **margins).build(story)


def table(
    rows: Sequence[Sequence[str]],
    widths: Sequence[float],
    headings: Sequence[int] = (0,),
    longest: int | None = _MAX_CHARACTERS,
) -> Table:
    """Return a table of text. `widths` are in millimetres, and `headings` are the numbers of the bold rows."""
    cells = [[paragraph(cell[:longest], 8, i in headings) for cell in row] for i, row in enumerate(rows)]
    style = [
        ("LINEBELOW", (0, 0), (-1, -1), 0.25, colors.lightgrey),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("TOPPADDING", (0, 0), (-1, -1), 1.2),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 1.2),
    ]
    style += [("BACKGROUND", (0, row), (-1, row), colors.whitesmoke) for row in headings]
    return Table(cells, [width * mm for width in widths], style=style, repeatRows=1, hAlign="LEFT")


def number_grid(rows: Sequence[Sequence[str]], width: float) -> Table:
    """Return a compact table whose first row and first column are headings."""
    style = [
        ("FONT", (0, 0), (-1, -1), font_name(), 6.8, 7.5),
        ("ALIGN", (0, 0), (-1, -1), "CENTER"),
        ("GRID", (0, 0), (-1, -1), 0.25, colors.lightgrey),
        *((f"{side}PADDING", (0, 0), (-1, -1), 1.2) for side in ("TOP", "BOTTOM", "LEFT", "RIGHT")),
        *(("BACKGROUND", (0, 0), end, colors.whitesmoke) for end in ((-1, 0), (0, -1))),
    ]
    return Table(rows, min(width / len(rows[0]), 16) * mm, style=style, repeatRows=1, hAlign="LEFT")
