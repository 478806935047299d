"""Writes a page to take to a client: the key measurements, each with a picture and a box to write in."""

import io
from pathlib import Path

from PIL import ImageDraw
from reportlab.lib import colors
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Image, Spacer, Table

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import MEASUREMENTS, SKELETON_MEASUREMENTS, Person
from bodyaware_studio.design.measuring import KEY_MEASUREMENTS
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.reporting.exports.kinds import check_ending, check_page
from bodyaware_studio.reporting.exports.page import paragraph, write_pages
from bodyaware_studio.reporting.rendering.palette import TAPE_COLOUR
from bodyaware_studio.reporting.rendering.pictures import encode
from bodyaware_studio.reporting.rendering.tape_guide import tape_guide
from bodyaware_studio.reporting.units import Units

_PICTURE_PIXELS, _PICTURE_MM, _CELL_MM, _COLUMNS = (660, 780), (43, 51), 46, 4
_STOOPED = Person(entered={"occiput_to_wall": 0.09}, age=80)  # an upright figure would leave no gap to measure
_INSTRUCTIONS = (
    "Shoes off, in light clothes. For the seated ones, use a hard, level seat such as a table, and pile books under "
    "the feet until the thighs are level and the shins upright. Sit erect. Hold a book square against the body, and "
    "measure to it with a straight rule. A child's age is needed; leave out anything else that the client would "
    "rather not give. Occiput to wall is 0 if the head touches the wall."
)


def _picture(body: Body, name: str) -> Image:
    guide = tape_guide(body, name, _PICTURE_PIXELS)
    pen = ImageDraw.Draw(guide.picture)
    pen.line(guide.tape.ravel().tolist(), TAPE_COLOUR, 9)
    for end in guide.tape[[0, -1]]:
        pen.circle(end.tolist(), 13, TAPE_COLOUR)
    return Image(io.BytesIO(encode(guide.picture)), *(side * mm for side in _PICTURE_MM))


def _blanks(*titles: str) -> Table:
    style = [("LINEBELOW", (0, 0), (-1, -1), 0.5, colors.grey), ("VALIGN", (0, 0), (-1, -1), "BOTTOM")]
    return Table([[paragraph(title, 8.5) for title in titles]], _COLUMNS * _CELL_MM / len(titles) * mm, 10 * mm, style)


def _box(unit: str) -> Table:
    style = [("BOX", (0, 0), (0, 0), 0.7, colors.grey), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    return Table([["", paragraph(unit)]], [28 * mm, 12 * mm], 9 * mm, style, hAlign="LEFT")


def write_measuring_sheet(path: Path, studio: Studio, units: Units | None = None, page: str = "a4") -> None:
    """Write the blank sheet as a PDF. It shows average bodies, and holds no personal data."""
    check_ending(path, ("pdf",))
    check_page(page)
    length, mass = ("in", "lb") if units and units.imperial else ("cm", "kg")
    rows: list[list[object]] = []
    asked, bodies = (*KEY_MEASUREMENTS, *SKELETON_MEASUREMENTS), {"occiput_to_wall": studio.body(_STOOPED)}
    for names in (asked[:_COLUMNS], asked[_COLUMNS:]):
        rows += [
            [_picture(bodies.get(name, studio.average_body), name) for name in names],
            [[paragraph(MEASUREMENTS[name].label, 9.5, True), paragraph(MEASUREMENTS[name].how, 8)] for name in names],
            [_box(mass if name == "weight" else length) for name in names],
        ]
    story: list[Flowable] = [
        paragraph("Measuring for a chair", 18, True),
        _blanks("Name", "Date"),
        _blanks("Female or male", "Age, in years"),
        paragraph(_INSTRUCTIONS, 8.5, before=8),
        Table(rows, _CELL_MM * mm, style=[("VALIGN", (0, 0), (-1, -1), "TOP")]),
        Spacer(0, 1 * mm),
        _blanks("What it is for", f"Top of the table, {length}", f"Soles of their shoes, {length}"),
    ]
    write_pages(path, story, "Measuring for a chair", page, (12, 11))
