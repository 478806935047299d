"""Keeps users' text as text: in file names, and in cells that a spreadsheet will open."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from bodyaware_studio.files.atomic import write_bytes


def file_stem(name: str) -> str:
    """Letters and digits only, so that it can never be a path, an option or a hidden file."""
    stem = "-".join(re.findall(r"[^\W_]+", name))[:40]
    # A file's name may hold two stems, and has room for 255 bytes.
    return stem.encode()[:100].decode(errors="ignore").strip("-") or "unnamed"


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
