"""A table as text, whatever it was saved in, and the reader of delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.quantities import is_quantity

MOST_ROWS, MOST_COLUMNS = 200_100, 500
DELIMITERS = ";\t|,"  # with one column they tie, and the first leaves decimal commas whole
SPACES = " "  # stands for any run of spaces and tabs
_SAMPLE_ROWS = 200
# A cell is in quotes, or else ends at a space, unless a unit in brackets follows.
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: [(\[]\S+[)\]](?!\S))?)')
# In aligned columns it ends only at two spaces or a tab.
_ALIGNED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: \S+)*)')
Merit = Callable[[Iterable[list[str]]], tuple[int, int]]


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
    """The rows that hold anything. Only text has a `delimiter`, and a stray or missing one can shift its cells."""

    rows: list[Row]
    name: str = ""
    delimiter: str = ""


def cell_text(text: str) -> str:
    """Without padding, invisible marks, or the ="..." that keeps a spreadsheet from reformatting it."""
    text = text.strip(" \t\r\n\0\x1a\xa0\u200b\u200e\u200f\u202a\u202c\u2060\ufeff").strip()
    if text[:1] == "#" and re.fullmatch(r"#(N/A|[A-Z/0]+[!?]|#{2,})", text):
        return Unreadable(f"it holds the spreadsheet error {text}")
    return text[2:-1] if text[:2] == '="' and text[-1] == '"' else text


def read_delimited(path: Path, text: str, merit: Merit) -> Sheet:
    """Split at the delimiter whose first rows have the most `merit`: the columns known, and the header's length."""
    filled = (line[: csv.field_size_limit()] for line in io.StringIO(text, newline=None) if line.strip())
    lines = list(islice(filled, _SAMPLE_ROWS))
    samples = {
        each: [next(csv.reader([line], delimiter=each, skipinitialspace=True)) for line in lines] for each in DELIMITERS
    }
    delimiter = max(DELIMITERS, key=lambda each: merit(samples[each]))
    pattern = _spacing(lines, samples[delimiter], merit)
    rows = list(islice(_spaced_rows(text, pattern) if pattern else _rows(path, text, delimiter), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"{path}: there are more than the limit of {MOST_ROWS:,} rows.")
    return Sheet(_with_row_numbers_headed(rows), delimiter=SPACES) if pattern else Sheet(rows, delimiter=delimiter)


def usual_width(rows: Iterable[list[str]]) -> int:
    """The commonest number of cells in the rows that hold a number."""
    widths = Counter(len(cells) for cells in rows if any(map(is_quantity, cells[:MOST_COLUMNS])))
    return max(widths, key=widths.__getitem__, default=0)


def _spacing(lines: list[str], delimited: list[list[str]], merit: Merit) -> re.Pattern[str] | None:
    """The pattern of a cell, if spaces make a better table of the lines than their best delimiter does."""
    known, header_cells = merit(delimited)
    if known and header_cells != 1:
        return None

    def score(rows: list[list[str]]) -> tuple[int, int]:
        if (width := usual_width(rows)) < 2:
            return 0, 0
        regular = [cells for cells in rows if len(cells) in (width - 1, width)]  # a title's words are no header
        return merit(regular)[0], sum(len(cells) == width for cells in regular)

    scores = {each: score([_split(line, each) for line in lines]) for each in (_ALIGNED_CELL, _WORD)}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > (known, len(lines) if known else score(delimited)[1]) else None


def _split(line: str, pattern: re.Pattern[str]) -> list[str]:
    cells = islice(pattern.finditer(line), MOST_COLUMNS + 1)  # enough to refuse a row that is too long
    return [cell_text(cell[2] or cell[1].replace('""', '"')) for cell in cells]


def _spaced_rows(text: str, pattern: re.Pattern[str]) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if any(cells := _split(line, pattern)):
            yield Row(f"row {number}", cells)


def _with_row_numbers_headed(rows: list[Row]) -> list[Row]:
    """R and pandas number the rows, and leave that column out of the header."""
    if len(rows) > 1 and all(len(row.cells) == len(rows[0].cells) + 1 and row.cells[0].isdigit() for row in rows[1:]):
        return [replace(rows[0], cells=["row number", *rows[0].cells]), *rows[1:]]
    return rows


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
