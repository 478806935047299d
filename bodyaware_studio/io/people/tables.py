"""The rows and sheets of text that every people file is turned into, and the reader of delimited text."""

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

MAX_ROWS, MAX_COLUMNS = 200_100, 500
DELIMITERS = ";\t|,"  # with one column they tie, and the first leaves decimal commas whole
SPACES = " "  # stands for any run of spaces and tabs
_SAMPLE_ROWS = 200
# A cell is in quotes, or else ends at a space, unless a unit in brackets follows.
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: [(\[]\S+[)\]](?!\S))?)')
# In aligned columns a cell ends only at two spaces or a tab.
_ALIGNED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: \S+)*)')
HeaderScore = Callable[[Iterable[list[str]]], tuple[int, int]]  # the known columns in the best header, and its length


class UnreadableCell(str):
    """A cell whose value cannot be read. The text gives the reason, such as 'it holds the error #REF!'."""


@dataclass(frozen=True)
class Row:
    place: str  # for messages: "row 7"
    cells: list[str]
    hidden: bool = False

    @property
    def first_text(self) -> str:
        return next(filter(None, self.cells), "")

    @property
    def filled_count(self) -> int:
        return len(self.cells) - self.cells.count("")

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """The non-empty rows of a worksheet or a text file. Only a text file has a `delimiter`."""

    rows: list[Row]
    name: str = ""
    delimiter: str = ""


def check_limit(place: Path | str, count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise InputError(f"{place}: there are more than the limit of {limit:,} {noun}.")


def cell_text(text: str) -> str:
    """Strip a cell of padding, invisible marks, and the ="..." that keeps a spreadsheet from reformatting it."""
    text = text.strip(" \t\r\n\0\x1a\xa0\u200b\u200e\u200f\u202a\u202c\u2060\ufeff").strip()
    if text[:1] == "#" and re.fullmatch(r"#(N/A|[A-Z/0]+[!?]|#{2,})", text):
        return UnreadableCell(f"it holds the spreadsheet error {text}")
    return text[2:-1] if text[:2] == '="' and text[-1] == '"' else text


def read_delimited(path: Path, text: str, header_score: HeaderScore) -> Sheet:
    """Split text at the delimiter that gives its first rows the highest `header_score`."""
    filled = (line[: csv.field_size_limit()] for line in io.StringIO(text, newline=None) if line.strip())
    lines = list(islice(filled, _SAMPLE_ROWS))
    samples = {
        each: [next(csv.reader([line], delimiter=each, skipinitialspace=True)) for line in lines] for each in DELIMITERS
    }
    delimiter = max(DELIMITERS, key=lambda each: header_score(samples[each]))
    pattern = _cell_pattern(lines, samples[delimiter], header_score)
    all_rows = _spaced_rows(text, pattern) if pattern else _delimited_rows(path, text, delimiter)
    rows = list(islice(all_rows, MAX_ROWS + 1))
    check_limit(path, len(rows), MAX_ROWS, "rows")
    return Sheet(_add_row_number_header(rows), delimiter=SPACES) if pattern else Sheet(rows, delimiter=delimiter)


def usual_width(rows: Iterable[list[str]]) -> int:
    """Return the commonest number of cells among the rows that hold a number."""
    widths = Counter(len(cells) for cells in rows if any(map(is_quantity, cells[:MAX_COLUMNS])))
    return max(widths, key=widths.__getitem__, default=0)


def _cell_pattern(lines: list[str], delimited: list[list[str]], header_score: HeaderScore) -> re.Pattern[str] | None:
    """Return the pattern of a cell if spaces split the lines better than the best delimiter does, or else None."""
    known, header_cells = header_score(delimited)
    if known and header_cells != 1:
        return None

    def score(rows: list[list[str]]) -> tuple[int, int]:
        if (width := usual_width(rows)) < 2:
            return 0, 0
        regular = [cells for cells in rows if len(cells) in (width - 1, width)]  # a title's words are no header
        return header_score(regular)[0], sum(len(cells) == width for cells in regular)

    scores = {each: score([_split(line, each) for line in lines]) for each in (_ALIGNED_CELL, _WORD)}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > (known, len(lines) if known else score(delimited)[1]) else None


def _split(line: str, pattern: re.Pattern[str]) -> list[str]:
    cells = islice(pattern.finditer(line), MAX_COLUMNS + 1)  # enough to refuse a row that is too long
    return [cell_text(cell[2] or cell[1].replace('""', '"')) for cell in cells]


def _spaced_rows(text: str, pattern: re.Pattern[str]) -> Iterator[Row]:
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if any(cells := _split(line, pattern)):
            yield Row(f"row {number}", cells)


def _add_row_number_header(rows: list[Row]) -> list[Row]:
    """Add a header for the row numbers that R and pandas write without one."""
    if len(rows) > 1 and all(len(row.cells) == len(rows[0].cells) + 1 and row.cells[0].isdigit() for row in rows[1:]):
        return [replace(rows[0], cells=["row number", *rows[0].cells]), *rows[1:]]
    return rows


def _delimited_rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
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
    """Return whether a record of several lines is really several rows between two stray quotes."""
    opens_with_ditto = any("\n" in cell and cell[0] in ("\n", delimiter) and delimiter in cell for cell in cells)
    split = (line.replace('"', "").split(delimiter) for line in lines)
    whole_rows = sum(len(pieces) >= len(cells) and any(map(is_quantity, pieces)) for pieces in split)
    return opens_with_ditto or whole_rows > 1
