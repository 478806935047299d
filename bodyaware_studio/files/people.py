"""Reads people from delimited text, workbooks and JSON. No row, sheet or value is lost in silence."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.people_columns import Column, columns_of, why_refused
from bodyaware_studio.files.people_json import read_json_table
from bodyaware_studio.files.people_layout import Table, header_merit, is_comment, tables_of
from bodyaware_studio.files.people_rows import could_be_shifted, is_note, is_summary, person_of
from bodyaware_studio.files.reading import read_bytes, read_text
from bodyaware_studio.files.tables import MOST_COLUMNS, Row, Sheet, read_delimited
from bodyaware_studio.files.workbooks import is_workbook, read_workbook

_log = logging.getLogger(__name__)
SUFFIXES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xlsb", "xls", "ods", "json")
MOST_PEOPLE, _MOST_MEGABYTES = 100_000, 50
_MOST_EXPLAINED, _MOST_LISTED = 30, 200


def read_people(path: Path, remark: Callable[[str], None] = _log.warning) -> list[Person]:
    """Everyone in the file, or one error that lists every bad row. `remark` is told of all that is not used."""
    reader = _Reader(path)
    if path.suffix.lower() == ".json":
        reader.read_table(read_json_table(path, read_text(path, _MOST_MEGABYTES), remark), "")
    elif is_workbook(content := read_bytes(path, _MOST_MEGABYTES)):
        reader.read_sheets(read_workbook(path, content, remark))
    else:
        reader.read_sheets([read_delimited(path, read_text(path, _MOST_MEGABYTES), header_merit)])
    if reader.problems:
        raise InputError("\n".join(_bounded(path, reader.problems, "bad")))
    if not reader.people:
        raise InputError(f"{path}: there is no one in the file.")
    for line in _bounded(path, reader.remarks, "of note"):
        remark(line)
    if reader.unused:
        remark(f"{path}: these columns are not used: {', '.join(reader.unused)}.")
    return reader.people


def _bounded(path: Path, findings: Sequence[tuple[str, str]], verdict: str) -> list[str]:
    """The first in full, the next by place alone, and the rest as a count."""
    lines = [f"{path}, {place}{text}"[:1000] for place, text in findings[:_MOST_EXPLAINED]]
    if rest := findings[_MOST_EXPLAINED:]:
        more = f" and {len(rest) - _MOST_LISTED:,} more" if len(rest) > _MOST_LISTED else ""
        lines.append(f"{path}: also {verdict}: {', '.join(place[:60] for place, _ in rest[:_MOST_LISTED])}{more}.")
    return lines


@dataclass
class _Reader:
    """Gathers the people of one file. A problem or a remark is a place, and the text that follows it."""

    path: Path
    people: list[Person] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    remarks: list[tuple[str, str]] = field(default_factory=list)
    unused: dict[str, None] = field(default_factory=dict)
    rows_read: int = 0

    def read_sheets(self, sheets: list[Sheet]) -> None:
        layouts = [(sheet, tables_of(sheet)) for sheet in sheets if sheet.rows]
        if not any(tables for _, tables in layouts):
            first = ", ".join(filter(None, layouts[0][0].rows[0].cells))[:200] if layouts else ""
            raise InputError(
                f"{self.path}: no header row names a column that we know, such as name, sex or stature_cm."
                + (f" The first row is: {first}" if first else "")
            )
        headed = [_columns(table)[0] for _, tables in layouts for table in tables]
        model = next((columns for columns in headed if _describe_bodies(columns)), None)
        sheet_of: dict[str, str] = {}
        for sheet, tables in layouts:
            place, count = f"sheet '{sheet.name}'", len(self.people)
            prefix = f"{place}, " if len(layouts) > 1 else ""
            if tables and (len(layouts) == 1 or not model or any(_describe_bodies(_columns(t)[0]) for t in tables)):
                for table in tables:
                    self.read_table(table, prefix)
                if prefix:
                    self.remarks.append((place, f": {len(self.people) - count} read from it."))
            else:
                self._pass_over(sheet, tables, model or [])
            names = {person.name for person in self.people[count:]}
            if again := sorted(names & sheet_of.keys()):
                where = sheet_of[again[0]]
                self.problems.append((place, f": '{again[0][:40]}' is on '{where}' too. Give each person one row."))
            sheet_of |= dict.fromkeys(names, sheet.name)

    def _pass_over(self, sheet: Sheet, tables: list[Table], model: Sequence[Column]) -> None:
        """A sheet that names no measurement, beside one that does."""
        place = f"sheet '{sheet.name}'"
        if any(_is_someone(row, model) for row in sheet.rows[:_MOST_LISTED]):
            self.problems.append((place, ": it seems to hold people, but no header names their measurements."))
        elif any(table.rows for table in tables):
            self.remarks.append((place, ": it has names but no measurement that we know, and is not read."))
        else:
            self.remarks.append((place, ": it names no column that we know, and is not read."))

    def read_table(self, table: Table, prefix: str) -> None:
        if len(table.headers) > MOST_COLUMNS and any(table.headers[MOST_COLUMNS:]):
            raise InputError(f"{self.path}: there are more than the limit of {MOST_COLUMNS} columns.")
        columns, values = _columns(table)
        fields = {column.field for column, cells in zip(columns, values, strict=True) if cells}
        for number, (column, cells) in enumerate(zip(columns, values, strict=True), start=1):
            if not column.is_used and (column.header or cells):
                self.unused[column.header or f"column {number}"] = None
                if why := why_refused(column, cells, fields):
                    self.problems.append(
                        (f"{prefix}column {repr(column.header) if column.header else number}", f": {why}")
                    )
        for row in table.above:
            if _is_someone(row, columns):
                self.problems.append((prefix + row.place, ": this person is above the header."))
            elif sum(map(bool, row.cells)) > 1 and not is_comment(row):
                self.remarks.append((prefix + row.place, ": it is above the header, and is not read."))
        table = replace(table, rows=[replace(row, place=prefix + row.place) for row in table.rows]) if prefix else table
        people: list[Person] = []
        for row in table.rows:
            if person := self._read_row(row, columns, table, people):
                people.append(person)
        self.people += people

    def _read_row(self, row: Row, columns: list[Column], table: Table, above: list[Person]) -> Person | None:
        try:
            if table.has_asides and (is_note(row, columns) or is_summary(row, columns, above, row is table.rows[-1])):
                text = next(filter(None, row.cells))[:40]
                self.remarks.append((row.place, f": '{text}' is taken as a note or a statistic, not as a person."))
                return None
            if table.delimited:
                self._check_length(row, columns)
        except InputError as error:
            self.problems.append((row.place, f": {error}"))
            return None
        self.rows_read += 1
        if self.rows_read > MOST_PEOPLE:
            raise InputError(f"{self.path}: there are more than the limit of {MOST_PEOPLE:,} people.")
        try:
            person = person_of(row, columns, f"person {self.rows_read}")
        except InputError as error:
            self.problems.append((row.place, f", {error}"))
            return None
        if row.hidden:
            self.remarks.append((row.place, f": it is hidden, but '{person.name[:40]}' is read."))
        if not person.entered and not person.sex:
            self.remarks.append(
                (row.place, f": '{person.name[:40]}' has no measurements, and is taken as an average adult.")
            )
        return person

    def _check_length(self, row: Row, columns: list[Column]) -> None:
        if any(row.cells[len(columns) :]):
            raise InputError(
                "there are more cells than columns. A decimal comma needs quotes, or semicolons between cells."
            )
        if lacking := [column.header for column in columns[len(row.cells) :] if column.is_used]:
            if could_be_shifted(row, columns):
                raise InputError(
                    "there are fewer cells than columns, and it is unclear which is left out. Keep the delimiters "
                    "of empty cells."
                )
            self.remarks.append((row.place, f": it ends early, with no {', '.join(lacking)}."))


def _columns(table: Table) -> tuple[list[Column], list[list[str]]]:
    """The table's columns, and the cells of each that hold anything."""
    headers = table.headers[:MOST_COLUMNS]
    while table.delimited and not headers[-1]:
        headers.pop()
    values = [[text for row in table.rows if (text := row.cell(index))] for index in range(len(headers))]
    return columns_of(headers, values), values


def _describe_bodies(columns: Sequence[Column]) -> bool:
    return any(column.is_measurement or column.field == "sex" for column in columns)


def _is_someone(row: Row, columns: Sequence[Column]) -> bool:
    """Whether any cell of a row from outside the table would pass as its column's measurement."""
    for column, text in zip(columns, row.cells, strict=False):
        with suppress(InputError):
            if column.is_measurement and person_of(Row("", [text]), [column], "").entered:
                return True
    return False
