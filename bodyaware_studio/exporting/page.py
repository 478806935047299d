"""What every printed page shares."""

from functools import cache

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from bodyaware_studio.render.sheets import FONT_FOLDER


@cache
def fonts() -> tuple[str, str]:
    """A regular and a bold face that cover most people's names."""
    names = ("DejaVuSans", "DejaVuSans-Bold")
    for name in names:
        pdfmetrics.registerFont(TTFont(name, FONT_FOLDER / f"{name}.ttf"))
    return names
