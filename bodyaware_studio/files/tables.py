"""A table as text, whatever it was saved in, and the reader of delimited text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.files.quantities import is_quantity

MOST_ROWS, MOST_COLUMNS = 200_100, 500
DELIMITERS = ";\t|,"  # with one column they tie, and the first leaves decimal commas whole
_SAMPLE_ROWS = 200


class Unreadable(str):
    """Stands in a cell whose value cannot be had. Its text says why, as in 'it holds the error #REF!'."""


@dataclass(frozen=True)
class Row:
    place: str  # for messages: "row 7"
    cells: list[str]
    hidden: bool = False

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """The rows that hold anything. Only in `delimited` text can a stray or missing delimiter shift the cells."""

    rows: list[Row]
    name: str = ""
    delimited: bool = False


def cell_text(text: str) -> str:
    """Without padding, invisible marks, or the ="..." that keeps a spreadsheet from reformatting it."""
    text = text.strip(" \t\r\n\0\x1a\xa0\u200b\u200e\u200f\u202a\u202c\u2060\ufeff").strip()
    if text[:1] == "#" and re.fullmatch(r"#(N/A|[A-Z/0]+[!?]|#{2,})", text):
        return Unreadable(f"it holds the spreadsheet error {text}")
    return text[2:-1] if text[:2] == '="' and text[-1] == '"' else text


def read_delimited(path: Path, text: str, merit: Callable[[Iterable[list[str]]], tuple[int, int]]) -> Sheet:
    """Split at the delimiter whose first rows have the most `merit`."""

    def sample(delimiter: str) -> Iterator[list[str]]:
        lines = (line[: csv.field_size_limit()] for line in io.StringIO(text, newline=None) if line.strip())
        for line in islice(lines, _SAMPLE_ROWS):
            yield next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))

    delimiter = max(DELIMITERS, key=lambda each: merit(sample(each)))
    rows = list(islice(_rows(path, text, delimiter), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"{path}: there are more than the limit of {MOST_ROWS:,} rows.")
    return Sheet(rows, delimited=True)


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    unpadded = re.sub(rf'" +(?=[{delimiter}\r\n]|\Z)', '"', text)
    lines = io.StringIO(unpadded, newline=None).readlines()
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 0
    try:
        for number, cells in enumerate(reader, start=1):
            if reader.line_num > start + 1 and _swallows_rows(cells, lines[start : reader.line_num], delimiter):
                raise csv.Error("it runs on into the next rows")
            start = reader.line_num
            if any(cells) and any(cells := [cell_text(cell) for cell in cells]):
                yield Row(f"row {number}", cells)
    except csv.Error as error:
        raise InputError(
            f'{path}, line {start + 1}: a quote (") is not closed at the end of its cell ({error}). '
            "Write out what a ditto mark stands for, and double a quote that is inside quotes."
        ) from None


def _swallows_rows(cells: list[str], lines: list[str], delimiter: str) -> bool:
    """Whether a record of several lines is really several rows, between two stray quotes."""
    opens_with_ditto = any("\n" in cell and cell[0] in ("\n", delimiter) and delimiter in cell for cell in cells)
    split = (line.replace('"', "").split(delimiter) for line in lines)
    whole_rows = sum(len(pieces) >= len(cells) and any(map(is_quantity, pieces)) for pieces in split)
    return opens_with_ditto or whole_rows > 1
