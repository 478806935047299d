"""Reads people from delimited text, workbooks, JSON and Seamly's files. No row, sheet or value is lost in silence."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.cells import SEX_HEADINGS
from bodyaware_studio.io.people.columns import IGNORED, Column
from bodyaware_studio.io.people.layout import is_comment
from bodyaware_studio.io.people.non_person_rows import is_note, is_statistic, is_unfilled
from bodyaware_studio.io.people.rows import person_of, refuse_shifted, refuse_unknown
from bodyaware_studio.io.people.schema import Schema
from bodyaware_studio.io.people.sources import PeopleFile, SheetTables, open_people_file
from bodyaware_studio.io.people.tables import MOST_COLUMNS, Row, Sheet
from bodyaware_studio.io.people.unclear_columns import UnclearColumnsError, suspect_column, why_refused

_log = logging.getLogger(__name__)
MOST_PEOPLE = 100_000
_MOST_EXPLAINED, _MOST_LISTED = 30, 200


@dataclass(frozen=True)
class PeopleImport:
    """The people of a file, what the user should know of it, and the headers of the columns that are not used."""

    people: list[Person]
    remarks: list[str]
    unused: list[str]


def read_people(
    path: Path,
    remark: Callable[[str], None] = _log.warning,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> list[Person]:
    """Everyone in the file, or one error that lists every bad row. `remark` is told of all that is not used.

    `columns` says what columns are, by header or number: {"Ht": "stature_in", "3": "ignore"}. `encoding` is that of a
    text file that is not Unicode.
    """
    file = open_people_file(path, columns or {}, encoding)
    try:
        reading = people_in(file)
    except InputError as error:
        # A sheet that was not read, or the encoding, may be the cause.
        error.args = ("\n".join([str(error), *file.remarks, *_encoding_remarks(file)]),)
        raise
    for line in (*_encoding_remarks(file), *reading.remarks):
        remark(line)
    if reading.unused:
        remark(f"{path}: unless --column says what they are, these columns are not used: {', '.join(reading.unused)}.")
    return reading.people


def _encoding_remarks(file: PeopleFile) -> list[str]:
    if not file.assumed_encoding:
        return []
    return [
        f"{file.path}: this does not seem to be UTF-8, and is read in the encoding {file.assumed_encoding}. "
        "If a name comes out wrong, give --encoding, such as cp1250, cp1251 or cp932."
    ]


def people_in(file: PeopleFile) -> PeopleImport:
    """Raises `UnclearColumnsError` if saying what the columns are might mend the file."""
    path, schemas = file.path, file.schemas
    headers = ", ".join(dict.fromkeys(header for each in schemas for header in each.table.headers if header))[:300]
    if file.unmatched:
        raise InputError(f"{path}: there is no column '{file.unmatched[0]}'. Its headers are: {headers or 'none'}.")
    if schemas and not any(column.field for each in schemas for column in each.columns):
        finding = f"{path}: no header row names a column that we know, such as name, sex or stature_cm."
        raise UnclearColumnsError(f"{finding} Its headers are: {headers}." if headers else finding, _example(schemas))
    reader = _Reader(path)
    reader.read_sheets(file.sheets)
    if reader.problems:
        finding = "\n".join(_bounded(path, reader.problems, "bad"))
        raise UnclearColumnsError(finding, reader.unclear[0]) if reader.unclear else InputError(finding)
    if not reader.people:
        raise InputError(f"{path}: there is no one in the file.")
    if not any(person.entered for person in reader.people):
        finding = f"{path}: no one in the file has a measurement that we know. Give at least one, such as stature_cm."
        if reader.unused:
            raise UnclearColumnsError(f"{finding} Its headers are: {headers}.", _example(schemas))
        raise InputError(finding)
    return PeopleImport(reader.people, [*file.remarks, *_bounded(path, reader.remarks, "of note")], list(reader.unused))


def _example(schemas: Sequence[Schema]) -> Column:
    """A column for the message to show the option with: the first unused one that holds numbers."""
    unused = (
        Column(column.header or str(number))
        for each in schemas
        for number, (column, cells) in enumerate(zip(each.columns, each.values, strict=True), start=1)
        if not column.is_used and cells and cells[0][0].isdigit()
    )
    return next(unused, Column("HEADER"))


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
    unclear: list[Column] = field(default_factory=list)
    rows_read: int = 0

    def read_sheets(self, sheets: Sequence[SheetTables]) -> None:
        model = next((each.columns for _, schemas in sheets for each in schemas if each.describes_bodies), [])
        sheet_of: dict[str, str] = {}
        for sheet, schemas in sheets:
            place, count = f"sheet '{sheet.name}'", len(self.people)
            if not schemas or (model and not any(each.describes_bodies for each in schemas)):
                self._pass_over(sheet, model)
                continue
            for schema in schemas:
                self._read_table(schema, f"{place}, " if len(sheets) > 1 else "", sheet.name)
            if len(sheets) > 1:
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

    def _read_table(self, schema: Schema, prefix: str, sheet_name: str) -> None:
        table, columns, problem_count = schema.table, schema.columns, len(self.problems)
        if len(table.rows) > MOST_PEOPLE + _MOST_LISTED:
            raise self._too_many()
        if any(table.headers[MOST_COLUMNS:]):
            raise InputError(f"{self.path}: there are more than the limit of {MOST_COLUMNS} columns.")
        self._account_for_columns(schema, prefix)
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
                if not table.has_asides:
                    refuse_unknown(row, columns)
                if table.delimiter:
                    refuse_shifted(row, columns, len(table.headers), table.delimiter)
            except InputError as error:
                self.problems.append((place, f": {error}"))
                continue
            if person := self._person(row, columns, place, bool(table.delimiter)):
                people.append(person)
        if len(self.problems) > problem_count and (suspect := suspect_column(columns, schema.values)):
            self.unclear.append(suspect)
        titles = [sheet_name, *("".join(row.cells) for row in table.above)]
        sexes = {SEX_HEADINGS.get(title.strip("#: ").lower()) for title in titles} - {None}
        if len(sexes) == 1 and not any(column.field == "sex" for column in columns):  # a sheet or a title "Women"
            people = [replace(person, sex=sex) for sex in sexes for person in people]
        self.people += people

    def _account_for_columns(self, schema: Schema, prefix: str) -> None:
        columns, values = schema.columns, schema.values
        self.unused |= dict.fromkeys(schema.table.left_out)
        fields = {column.field for column, cells in zip(columns, values, strict=True) if cells}
        for number, (column, cells) in enumerate(zip(columns, values, strict=True), start=1):
            if not column.is_used and column.field != IGNORED and (column.header or cells):
                self.unused[column.header or f"column {number}"] = None
                if why := why_refused(column, cells, fields):
                    which = f"'{column.header}'" if column.header else number
                    self.problems.append((f"{prefix}column {which}", f": {why}"))
                    self.unclear.append(Column(column.header or str(number)))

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
        if not person.entered:
            self.remarks.append(
                (place, f": '{person.name[:40]}' has no measurements, and is taken as an average adult.")
            )
        return person

    def _too_many(self) -> InputError:
        return InputError(f"{self.path}: there are more than the limit of {MOST_PEOPLE:,} people.")


def _is_someone(row: Row, columns: Sequence[Column]) -> bool:
    """Whether a row from outside the table would pass inside it. A lone weight might be any number."""
    try:
        person = person_of(row, columns, "")
    except InputError:
        return False
    needed = 2 if sum(column.is_measurement for column in columns) > 1 else 1
    return "stature" in person.entered or len(person.entered) + bool(person.sex) >= needed
