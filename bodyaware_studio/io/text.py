"""Makes the user's text safe for file names and for CSV cells that a spreadsheet will open."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from bodyaware_studio.io.atomic import write_bytes

_JOINERS = "\u200c\u200d"  # part of the spelling in Persian, Sinhala and other scripts
_MAX_CHARACTERS, _MAX_BYTES = 40, 100  # a file's name may hold two stems, and has room for 255 bytes


def file_stem(name: str) -> str:
    """Return the name's words joined by hyphens, which can never be a path, an option or a hidden file."""
    name = unicodedata.normalize("NFC", name)
    marks = "".join({char for char in name if unicodedata.category(char).startswith("M")})
    letter = rf"[^\W_][{marks}{_JOINERS}]*"
    words = "-".join(re.findall(rf"(?:{letter})+", name))
    stem = ""
    for grapheme in re.findall(rf"{letter}|-", words):  # a letter is never parted from its marks
        if len(stem + grapheme) > _MAX_CHARACTERS or len((stem + grapheme).encode()) > _MAX_BYTES:
            break
        stem += grapheme
    return stem.strip(f"-{_JOINERS}") or "unnamed"


def write_csv(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    """Write a CSV file in which no text can be taken for a spreadsheet formula."""
    text = io.StringIO(newline="")
    csv.writer(text).writerows(map(_escape_formula, row) for row in rows)
    write_bytes(path, text.getvalue().encode("utf-8-sig"))  # the byte order mark makes Excel read accents


def _escape_formula(cell: str | float | None) -> str | float | None:
    return "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
