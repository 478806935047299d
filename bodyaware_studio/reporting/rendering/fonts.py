"""Finds the font files that a text needs: DejaVu Sans, and the system's fonts for the characters that it lacks."""

import logging
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font

from bodyaware_studio.arrays import Array
from bodyaware_studio.text import single_line

_log = logging.getLogger(__name__)
FONT_FOLDER = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
_REGULAR_WEIGHT, _BOLD_WEIGHT = 400, 700
_PLACEHOLDER_FONTS = ("lastresort", "last resort")  # These claim every character, and draw a box for it.
_INKLESS = ("Cc", "Cf", "Cs", "Zl", "Zp", "Zs")  # Unicode categories
_MAX_NAMED = 8
_reported: set[str] = set()  # the missing characters that the user has been told of


@dataclass(frozen=True, eq=False)
class SystemFont:
    path: Path
    weight: int
    is_plain: bool  # upright, of normal width, and without serifs as far as its name tells
    code_points: Array

    def drawable_characters(self, characters: set[str]) -> set[str]:
        """Return those of the characters for which the font has an outline. A colour font has none."""
        font, drawn = FT2Font(str(self.path)), set()
        for character in characters:
            if font.get_char_index(ord(character)):
                font.load_char(ord(character))
                if len(font.get_path()[0]):
                    drawn.add(character)
        return drawn


def main_font(bold: bool = False) -> Path:
    return FONT_FOLDER / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")


@cache
def _main_characters(bold: bool) -> frozenset[str]:
    return frozenset(map(chr, FT2Font(str(main_font(bold))).get_charmap()))


def is_right_to_left(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("R", "AL")


def needs_shaping(text: str, bold: bool = False) -> bool:
    """Return whether the text would be wrong if it were set in the main font, letter by letter from the left."""
    if text.isascii():
        return False
    return any(
        character not in _main_characters(bold)
        or is_right_to_left(character)
        or unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")
        for character in text
        if not character.isspace()
    )


@cache
def system_fonts() -> list[SystemFont]:
    """List the installed fonts. Matplotlib's own list is not used, as it misses those installed after its first run."""
    from matplotlib.font_manager import findSystemFonts, ttfFontProperty

    fonts = []
    for path in sorted(findSystemFonts()):
        try:
            properties = ttfFontProperty(font := FT2Font(path))
        except (OSError, RuntimeError, ValueError):  # The file is damaged, or holds only bitmaps.
            continue
        if not any(name in properties.name.lower() for name in _PLACEHOLDER_FONTS):
            is_plain = properties.style == properties.stretch == "normal" and "serif" not in properties.name.lower()
            code_points = np.fromiter(font.get_charmap(), np.int32)
            fonts.append(SystemFont(Path(path), int(properties.weight), is_plain, code_points))
    return fonts


@lru_cache(maxsize=1024)
def _fallbacks(characters: frozenset[str], bold: bool) -> tuple[list[Path], set[str]]:
    """Return a short list of fonts that cover the characters, and the characters that no font has."""
    weight, code_points = _BOLD_WEIGHT if bold else _REGULAR_WEIGHT, [ord(character) for character in characters]
    counts = {font: np.isin(font.code_points, code_points).sum() for font in system_fonts()}
    best_first = sorted(counts, key=lambda font: (-counts[font], not font.is_plain, abs(font.weight - weight)))
    paths, missing = [], set(characters)
    for font in best_first:
        if missing and counts[font] and (drawn := font.drawable_characters(missing)):
            paths.append(font.path)
            missing -= drawn
    return paths, missing


def _has_ink(character: str) -> bool:
    """Return False for spaces, joiners and variation selectors, which need no glyph."""
    return unicodedata.category(character) not in _INKLESS and "SELECTOR" not in unicodedata.name(character, "")


def _beyond_main_font(text: str, bold: bool) -> tuple[list[Path], set[str]]:
    lacking = frozenset(filter(_has_ink, set(text) - _main_characters(bold)))
    return _fallbacks(lacking, bold) if lacking else ([], set())


def fonts_for(text: str, bold: bool = False) -> list[Path]:
    """Return the fonts in the order in which they are to be tried for each character."""
    return [main_font(bold), *_beyond_main_font(text, bold)[0]]


def missing_font_warning(text: str) -> str:
    """Return a message that names the characters that no installed font has, or ""."""
    missing = sorted(_beyond_main_font(text, False)[1], key=text.index)
    if not missing:
        return ""
    named = " ".join(missing[:_MAX_NAMED]) + (" …" if len(missing) > _MAX_NAMED else "")
    return (
        f"No font on this computer has {named}, so pages and pictures show codes such as {_code(missing[0])} instead. "
        "Install a font for that script, such as Noto Sans, and start the program again."
    )


def _code(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def printable(text: str, bold: bool = False) -> str:
    """Put the text on one line, with its code in place of each character that no font has, and warn of those."""
    text = single_line(unicodedata.normalize("NFC", text))
    if not (missing := _beyond_main_font(text, bold)[1]) <= _reported:
        _reported.update(missing)
        _log.warning("%s", missing_font_warning(text))
    return "".join(_code(character) if character in missing else character for character in text)
