"""Reads people from delimited text, workbooks and JSON. No row, sheet or value is lost in silence."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.people_asides import is_note, is_statistic, is_unfilled
from bodyaware_studio.files.people_cells import SEX_HEADINGS
from bodyaware_studio.files.people_columns import Column, columns_of, why_refused
from bodyaware_studio.files.people_json import read_json_table
from bodyaware_studio.files.people_layout import Table, header_merit, is_comment, tables_of
from bodyaware_studio.files.people_rows import person_of, refuse_shifted
from bodyaware_studio.files.reading import read_bytes, read_text
from bodyaware_studio.files.tables import MOST_COLUMNS, Row, Sheet, read_delimited
from bodyaware_studio.files.workbooks import is_workbook, read_workbook

_log = logging.getLogger(__name__)
MOST_PEOPLE, _MOST_MEGABYTES = 100_000, 50
_MOST_EXPLAINED, _MOST_LISTED = 30, 200


def read_people(path: Path, remark: Callable[[str], None] = _log.warning) -> list[Person]:
    """Everyone in the file, or one error that lists every bad row. `remark` is told of all that is not used."""
    reader = _Reader(path)
    if path.suffix.lower() == ".json":
        table = read_json_table(path, read_text(path, _MOST_MEGABYTES), remark)
        reader.read_table(table, *_columns(table))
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
        filled = [sheet for sheet in sheets if sheet.rows]
        layouts = [[(table, *_columns(table)) for table in tables_of(sheet)] for sheet in filled]
        if not any(layouts):
            first = ", ".join(filter(None, filled[0].rows[0].cells))[:200] if filled else "empty"
            raise InputError(
                f"{self.path}: no header row names a column that we know, such as name, sex or stature_cm. "
                f"The first row is: {first}."
            )
        measuring = [[columns for _, columns, _ in tables if _describe_bodies(columns)] for tables in layouts]
        model = next((each[0] for each in measuring if each), [])
        sheet_of: dict[str, str] = {}
        for sheet, tables, measures in zip(filled, layouts, measuring, strict=True):
            place, count = f"sheet '{sheet.name}'", len(self.people)
            if not tables or (model and not measures):
                self._pass_over(sheet, model)
                continue
            for table, columns, values in tables:
                self.read_table(table, columns, values, f"{place}, " if len(filled) > 1 else "", sheet.name)
            if len(filled) > 1:
                self.remarks.append((place, f": {len(self.people) - count} read from it."))
            names = {person.name for person in self.people[count:]}
            if again := sorted(names & sheet_of.keys()):
                where = sheet_of[again[0]]
                self.problems.append((place, f": '{again[0][:40]}' is on '{where}' too. Give each person one row."))
            sheet_of |= dict.fromkeys(names, sheet.name)

    def _pass_over(self, sheet: Sheet, model: Sequence[Column]) -> None:
        """A sheet that names no measurement, beside one that does."""
        place = f"sheet '{sheet.name}'"
        if any(_is_someone(row, model) for row in sheet.rows[:_MOST_LISTED]):
            self.problems.append((place, ": it seems to hold people, but no header names measurements that we know."))
        else:
            self.remarks.append((place, ": it names no measurement that we know, and is not read."))

    def read_table(
        self, table: Table, columns: list[Column], values: list[list[str]], prefix: str = "", sheet_name: str = ""
    ) -> None:
        if len(table.rows) > MOST_PEOPLE + _MOST_LISTED:
            raise self._too_many()
        if any(table.headers[MOST_COLUMNS:]):
            raise InputError(f"{self.path}: there are more than the limit of {MOST_COLUMNS} columns.")
        self._account_for_columns(columns, values, prefix)
        for row in table.above:
            if _is_someone(row, columns):
                self.problems.append((prefix + row.place, ": this person is above the header."))
            elif sum(map(bool, row.cells)) > 1 and not is_comment(row):
                self.remarks.append((prefix + row.place, ": it is above the header, and is not read."))
        people: list[Person] = []
        for index, row in enumerate(table.rows):
            place = prefix + row.place
            try:
                if table.has_asides and (
                    is_note(row, columns)
                    or is_unfilled(row, columns)
                    or is_statistic(table.rows, index, columns, people or self.people)
                ):
                    text = next(filter(None, row.cells))[:40]
                    self.remarks.append(
                        (place, f": '{text}' is taken as a note, a statistic or a spare row, not as a person.")
                    )
                    continue
                if table.delimited:
                    refuse_shifted(row, columns, len(table.headers))
            except InputError as error:
                self.problems.append((place, f": {error}"))
                continue
            if person := self._person(row, columns, place, table.delimited):
                people.append(person)
        titles = [sheet_name, *("".join(row.cells) for row in table.above)]
        sexes = {SEX_HEADINGS.get(title.strip("#: ").lower()) for title in titles} - {None}
        if len(sexes) == 1 and not any(column.field == "sex" for column in columns):  # a sheet or a title "Women"
            people = [replace(person, sex=sex) for sex in sexes for person in people]
        self.people += people

    def _account_for_columns(self, columns: list[Column], values: list[list[str]], prefix: str) -> None:
        fields = {column.field for column, cells in zip(columns, values, strict=True) if cells}
        for number, (column, cells) in enumerate(zip(columns, values, strict=True), start=1):
            if not column.is_used and (column.header or cells):
                self.unused[column.header or f"column {number}"] = None
                if why := why_refused(column, cells, fields):
                    which = f"'{column.header}'" if column.header else number
                    self.problems.append((f"{prefix}column {which}", f": {why}"))

    def _person(self, row: Row, columns: list[Column], place: str, delimited: bool) -> Person | None:
        self.rows_read += 1
        if self.rows_read > MOST_PEOPLE:
            raise self._too_many()
        try:
            person = person_of(row, columns, f"person {self.rows_read}")
        except InputError as error:
            self.problems.append((place, f", {error}"))
            return None
        if delimited and (lacking := [column.header for column in columns[len(row.cells) :] if column.is_used]):
            self.remarks.append((place, f": it ends early, with no {', '.join(lacking)}."))
        if row.hidden:
            self.remarks.append((place, f": it is hidden, but '{person.name[:40]}' is read."))
        if not person.entered and not person.sex:
            self.remarks.append(
                (place, f": '{person.name[:40]}' has no measurements, and is taken as an average adult.")
            )
        return person

    def _too_many(self) -> InputError:
        return InputError(f"{self.path}: there are more than the limit of {MOST_PEOPLE:,} people.")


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
    """Whether a row from outside the table would pass inside it. A lone weight might be any number."""
    try:
        person = person_of(row, columns, "")
    except InputError:
        return False
    needed = 2 if sum(column.is_measurement for column in columns) > 1 else 1
    return "stature" in person.entered or len(person.entered) + bool(person.sex) >= needed
