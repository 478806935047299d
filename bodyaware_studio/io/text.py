"""Keeps users' text as text: in file names, and in cells that a spreadsheet will open."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from bodyaware_studio.io.atomic import write_bytes

_JOINERS = "\u200c\u200d"  # part of the spelling in Persian, Sinhala and other scripts
_MOST_CHARACTERS, _MOST_BYTES = 40, 100  # a file's name may hold two stems, and has room for 255 bytes


def file_stem(name: str) -> str:
    """The name's words, joined by hyphens, so that it can never be a path, an option or a hidden file."""
    name = unicodedata.normalize("NFC", name)
    marks = "".join({char for char in name if unicodedata.category(char).startswith("M")})
    letter = rf"[^\W_][{marks}{_JOINERS}]*"
    words = "-".join(re.findall(rf"(?:{letter})+", name))
    stem = ""
    for each in re.findall(rf"{letter}|-", words):  # a letter is never parted from its marks
        if len(stem + each) > _MOST_CHARACTERS or len((stem + each).encode()) > _MOST_BYTES:
            break
        stem += each
    return stem.strip(f"-{_JOINERS}") or "unnamed"


def write_csv(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(
        [
            "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
            for cell in row
        ]
        for row in rows
    )
    write_bytes(path, text.getvalue().encode("utf-8-sig"))  # the mark makes Excel read accents
