"""Reads people from CSV, Excel and JSON files."""

import csv
import io
import json
import logging
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bodyaware_studio.body.measurements import MEASUREMENTS, Person, Sex
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.quantities import UNIT_WORDS, parse_quantity, units_of
from bodyaware_studio.files.reading import read_bytes, read_text

_log = logging.getLogger(__name__)
MOST_PEOPLE, _MOST_MEGABYTES = 100_000, 50
_HEADER_WITHIN_ROWS = 30
_ALIASES = {
    "height": "stature",
    "body_height": "stature",
    "mass": "weight",
    "body_weight": "weight",
    "hips": "hip",
    "bust": "chest",
    "gender": "sex",
    "crotch_height": "inseam",
}
_SEXES: dict[str, Sex] = {
    "f": "female",
    "female": "female",
    "woman": "female",
    "w": "female",
    "m": "male",
    "male": "male",
    "man": "male",
}
_BLANKS = {"", "-", "–", "—", "na", "n/a", "#n/a", "null", "none"}
_OTHER_UNITS = {"g", "st", "stone", "oz", "dm", "yd"}  # known, so that they are refused rather than ignored


@dataclass(frozen=True)
class _Column:
    header: str
    field: str | None  # None if unused
    unit: str | None = None

    @classmethod
    def of(cls, header: str) -> "_Column":
        words = [
            word
            for word in re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", header).lower())
            if word not in ("circumference", "girth")
        ]
        unit = words.pop() if len(words) > 1 and (words[-1] in UNIT_WORDS or words[-1] in _OTHER_UNITS) else None
        if unit and words[-1] == "in" and len(words) > 1:  # "Height in cm"
            words.pop()
        name = _ALIASES.get("_".join(words), "_".join(words))
        known = name in MEASUREMENTS or (name in ("name", "sex") and not unit)
        return cls(header.strip(), name if known else None, UNIT_WORDS.get(unit, unit) if unit else None)


def read_people(path: Path, remark: Callable[[str], None] = _log.warning) -> list[Person]:
    """Everyone in the file. `remark` is told of unused columns and of rows with only a name."""
    unused: dict[str, None] = {}
    people: list[Person] = []
    for place, cells in _json_rows(path) if path.suffix.lower() == ".json" else _table_rows(path):
        unused |= dict.fromkeys(column.header for column, _ in cells if column.field is None and column.header)
        try:
            people.append(_person(cells, f"person {len(people) + 1}"))
        except InputError as error:
            raise InputError(f"{path}, {place}, {error}") from None
        if not people[-1].entered and not people[-1].sex:
            remark(f"{path}, {place}: '{people[-1].name[:40]}' has no measurements, and is taken as an average adult.")
        if len(people) > MOST_PEOPLE:
            raise InputError(f"{path}: there are more than the limit of {MOST_PEOPLE:,} people.")
    if not people:
        raise InputError(f"{path}: there is no one in the file.")
    if unused:
        remark(f"{path}: these columns are not used: {', '.join(unused)}.")
    return people


def _person(cells: Sequence[tuple[_Column, str]], unnamed: str) -> Person:
    name, sex, entered = unnamed, None, {}
    headers: dict[str, str] = {}
    for column, text in cells:
        text = text.strip()
        if column.field is None or not text or (text.lower() in _BLANKS and column.field != "name"):
            continue
        if column.field in headers:
            raise InputError(
                f"{column.header}: it gives the {column.field} a second time, after {headers[column.field]}."
            )
        headers[column.field] = column.header
        if column.field == "name":
            name = text
        elif column.field == "sex":
            if (sex := _SEXES.get(text.lower())) is None:
                raise InputError(f"{column.header}: '{text}' is neither female nor male; leave it empty if unknown.")
        else:
            try:
                entered[column.field] = parse_quantity(
                    text, units_of(column.field), column.unit, MEASUREMENTS[column.field].allows
                )
            except InputError as error:
                raise InputError(f"{column.header}: {error}") from None
    try:
        return Person(name, sex, entered)
    except InputError as error:
        field, _, problem = str(error).partition(":")
        raise InputError(f"{headers[field]}:{problem}") from None


def _json_rows(path: Path) -> Iterable[tuple[str, list[tuple[_Column, str]]]]:
    try:
        content = json.loads(read_text(path, _MOST_MEGABYTES), parse_float=str, parse_int=str, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid JSON: {error}.") from None
    for number, pairs in enumerate(content if isinstance(content, list) else [content], start=1):
        if not isinstance(pairs, tuple):
            raise InputError(f'{path}, person {number}: expected an object such as {{"stature_cm": 170}}.')
        cells = [(_Column.of(key), "" if value is None else str(value)) for key, value in pairs]
        if cells and not any(column.field for column, _ in cells):
            raise InputError(f"{path}, person {number}: no field is one that we know, such as stature_cm.")
        yield f"person {number}", cells


def _excel_rows(path: Path) -> list[list[str]]:
    import openpyxl

    content = io.BytesIO(read_bytes(path, _MOST_MEGABYTES))
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(content).infolist()) > 10e6 * _MOST_MEGABYTES:
            raise InputError(f"{path}: the workbook unpacks to more than {10 * _MOST_MEGABYTES} MB.")
        sheets = (
            [
                ["" if cell is None else str(cell) for cell in row]
                for row in islice(sheet.iter_rows(max_col=500, values_only=True), 2 * MOST_PEOPLE)
            ]
            for sheet in openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
        )
        return max(sheets, key=lambda rows: _find_header(rows)[0])
    except InputError:
        raise
    except Exception as error:  # openpyxl lets its parsers' own errors through
        raise InputError(f"{path}: this is not an Excel workbook that can be read.") from error


def _find_header(rows: Iterable[list[str]]) -> tuple[int, int]:
    """How many known columns the best of the first rows names, and which row that is."""
    counts = [
        sum(_Column.of(cell).field is not None for cell in row if cell) for row in islice(rows, _HEADER_WITHIN_ROWS)
    ] or [0]
    return max(counts), counts.index(max(counts))


def _csv_rows(path: Path) -> list[list[str]]:
    text = read_text(path, _MOST_MEGABYTES)

    def rows(delimiter: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)

    try:
        # With one column every delimiter ties, and the first leaves decimal commas whole.
        return list(rows(max(";\t|,", key=lambda delimiter: _find_header(rows(delimiter))[0])))
    except csv.Error as error:
        raise InputError(f"{path}: this is not a table that can be read: {error}.") from None


def _table_rows(path: Path) -> Iterable[tuple[str, list[tuple[_Column, str]]]]:
    rows = _excel_rows(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _csv_rows(path)
    known, header = _find_header(rows)
    if not known:
        raise InputError(f"{path}: no header row names a column that we know, such as name, sex or stature_cm.")
    if len(rows) > header + 1 + 2 * MOST_PEOPLE:
        raise InputError(f"{path}: there are more than the limit of {MOST_PEOPLE:,} people.")
    columns = [_Column.of(cell) for cell in rows[header]]
    while not columns[-1].header:
        columns.pop()
    for number, row in enumerate(rows[header + 1 :], start=header + 2):
        if any(cell.strip() for cell in row[len(columns) :]):
            raise InputError(
                f"{path}, row {number}: there are more cells than columns. A decimal comma needs quotes, or "
                "semicolons between cells."
            )
        if any(cell.strip() for cell in row) and row != rows[header]:
            yield f"row {number}", list(zip(columns, row, strict=False))
