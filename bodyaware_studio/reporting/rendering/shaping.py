"""Sets one line of text in any script.

Matplotlib does the work: it carries HarfBuzz for the shaping, SheenBidi for the direction, and FreeType, which reads
every kind of font file. Text that is measured or drawn must have been through `fonts.printable`.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.textpath import TextPath, text_to_path
from PIL import Image

from bodyaware_studio.reporting.rendering.fonts import fonts_for, printable
from bodyaware_studio.text import elide_middle

_LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT MARK}"


@cache
def _family(path: Path) -> str:
    """Register the file as a family of its own, so that Matplotlib cannot take another file in its place."""
    fontManager.ttflist.append(FontEntry(str(path), name=str(path), weight=400, size="scalable"))
    return str(path)


def font_properties(text: str, size: float, bold: bool = False) -> FontProperties:
    return FontProperties(family=[_family(path) for path in fonts_for(text, bold)], weight=400, size=size)


def force_left_to_right(text: str) -> str:
    """Keep a right-to-left name from turning the line round, or from drawing in the number that follows it."""
    return _LEFT_TO_RIGHT + re.sub(r"(?<=[:,;·] )(?=\d)", _LEFT_TO_RIGHT, text)


@lru_cache(maxsize=4096)
def shaped_width(text: str, size: float, bold: bool = False) -> float:
    font = font_properties(text, size, bold)
    return float(text_to_path.get_text_width_height_descent(force_left_to_right(text), font, False)[0])


def shorten_to_width(text: str, width: float, size: float) -> str:
    """Return the text as it can be printed, with as much of its middle left out as it takes to fit."""
    for most in range(min(len(text), int(4 * width / size)), 1, -1):
        if shaped_width(line := printable(elide_middle(text, most)), size) <= width:
            return line
    return printable(text[:1])


def outline(text: str, size: float, bold: bool = False) -> TextPath:
    """Return the outlines of the glyphs, starting at the origin on the baseline."""
    # Matplotlib would read what lies between two dollar signs as a formula.
    return TextPath((0, 0), force_left_to_right(text).replace("$", r"\$"), prop=font_properties(text, size, bold))


def text_mask(text: str, size: float, box: tuple[int, int], baseline: float) -> Image.Image:
    """Return the line's coverage of a box of pixels. The baseline is measured from the top."""
    renderer = RendererAgg(*box, 72)
    renderer.draw_text(renderer.new_gc(), 0, baseline, force_left_to_right(text), font_properties(text, size), 0)
    return Image.fromarray(np.array(renderer.buffer_rgba())[..., 3])
