"""Reads people from delimited text, workbooks, JSON and Seamly's files. No row, sheet or value is silently lost."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.ages import served_age
from bodyaware_studio.io.people.cells import SEX_HEADINGS
from bodyaware_studio.io.people.columns import IGNORED, Column
from bodyaware_studio.io.people.layout import is_comment
from bodyaware_studio.io.people.non_person_rows import RowClassifier
from bodyaware_studio.io.people.rows import parse_person, refuse_shifted, refuse_unknown
from bodyaware_studio.io.people.schema import TableSchema
from bodyaware_studio.io.people.sources import PeopleFile, SheetTables, open_people_file
from bodyaware_studio.io.people.tables import MAX_COLUMNS, Row, Sheet, check_limit
from bodyaware_studio.io.people.unclear_columns import UnclearColumnsError, suspect_column, why_refused

_log = logging.getLogger(__name__)
MAX_PEOPLE = 100_000
_MAX_EXPLAINED, _MAX_LISTED = 30, 200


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
    """Return everyone in the file, or raise one error that lists every bad row.

    `remark` is called about whatever is not used. `columns` says what columns are, by header or number:
    {"Ht": "stature_in", "3": "ignore"}. `encoding` is that of a text file that is not Unicode.
    """
    file = open_people_file(path, columns or {}, encoding)
    try:
        result = extract_people(file)
    except InputError as error:
        # A sheet that was not read, or the encoding, may be the cause.
        error.args = ("\n".join([str(error), *file.remarks, *_encoding_remarks(file)]),)
        raise
    for line in (*_encoding_remarks(file), *result.remarks):
        remark(line)
    if result.unused:
        remark(f"{path}: unless --column says what they are, these columns are not used: {', '.join(result.unused)}.")
    return result.people


def _encoding_remarks(file: PeopleFile) -> list[str]:
    if not file.assumed_encoding:
        return []
    return [
        f"{file.path}: this does not seem to be UTF-8, and is read in the encoding {file.assumed_encoding}. "
        "If a name comes out wrong, give --encoding, such as cp1250, cp1251 or cp932."
    ]


def extract_people(file: PeopleFile) -> PeopleImport:
    """Read the people of an opened file. Raise `UnclearColumnsError` if naming the columns might solve a problem."""
    path, schemas = file.path, file.schemas
    headers = ", ".join(dict.fromkeys(header for each in schemas for header in each.table.headers if header))[:300]
    if file.unmatched:
        raise InputError(f"{path}: there is no column '{file.unmatched[0]}'. Its headers are: {headers or 'none'}.")
    if schemas and not any(column.field for each in schemas for column in each.columns):
        finding = f"{path}: no header row names a column that we know, such as name, sex or stature_cm."
        raise UnclearColumnsError(f"{finding} Its headers are: {headers}." if headers else finding, _example(schemas))
    reader = _PeopleReader(path)
    reader.read_sheets(file.sheets)
    if reader.problems:
        finding = "\n".join(_listing(path, reader.problems, "bad"))
        raise UnclearColumnsError(finding, reader.unclear[0]) if reader.unclear else InputError(finding)
    if not reader.people:
        raise InputError(f"{path}: there is no one in the file.")
    if not any(person.entered or person.age for person in reader.people):
        finding = f"{path}: no one in the file has a measurement that we know. Give at least one, such as stature_cm."
        if reader.unused:
            raise UnclearColumnsError(f"{finding} Its headers are: {headers}.", _example(schemas))
        raise InputError(finding)
    return PeopleImport(reader.people, [*file.remarks, *_listing(path, reader.remarks, "of note")], list(reader.unused))


def _example(schemas: Sequence[TableSchema]) -> Column:
    """Return a column with which a message can show --column: the first unused one that holds numbers."""
    unused = (
        Column(column.header or str(number))
        for each in schemas
        for number, (column, cells) in enumerate(zip(each.columns, each.values, strict=True), start=1)
        if not column.is_used and cells and cells[0][0].isdigit()
    )
    return next(unused, Column("HEADER"))


def _listing(path: Path, findings: Sequence[tuple[str, str]], description: str) -> list[str]:
    """Return lines that give the first findings in full, the next ones by place alone, and the rest as a count."""
    lines = [f"{path}, {place}{text}"[:1000] for place, text in findings[:_MAX_EXPLAINED]]
    if rest := findings[_MAX_EXPLAINED:]:
        more = f" and {len(rest) - _MAX_LISTED:,} more" if len(rest) > _MAX_LISTED else ""
        lines.append(f"{path}: also {description}: {', '.join(place[:60] for place, _ in rest[:_MAX_LISTED])}{more}.")
    return lines


@dataclass
class _PeopleReader:
    """Gathers the people of one file. A problem or a remark is a place, and the text that follows it."""

    path: Path
    people: list[Person] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    remarks: list[tuple[str, str]] = field(default_factory=list)
    unused: dict[str, None] = field(default_factory=dict)
    unclear: list[Column] = field(default_factory=list)
    rows_read: int = 0

    def read_sheets(self, sheets: Sequence[SheetTables]) -> None:
        body_columns = next((each.columns for _, schemas in sheets for each in schemas if each.describes_bodies), [])
        sheet_of: dict[str, str] = {}
        for sheet, schemas in sheets:
            place, count = f"sheet '{sheet.name}'", len(self.people)
            if not schemas or (body_columns and not any(each.describes_bodies for each in schemas)):
                self._skip_sheet(sheet, body_columns)
                continue
            for schema in schemas:
                self._read_table(schema, f"{place}, " if len(sheets) > 1 else "", sheet.name)
            if len(sheets) > 1:
                self.remarks.append((place, f": {len(self.people) - count} read from it."))
            names = {person.name for person in self.people[count:]}
            if repeated := sorted(names & sheet_of.keys()):
                where = sheet_of[repeated[0]]
                self.problems.append((place, f": '{repeated[0][:40]}' is on '{where}' too. Give each person one row."))
            sheet_of |= dict.fromkeys(names, sheet.name)

    def _skip_sheet(self, sheet: Sheet, body_columns: Sequence[Column]) -> None:
        """Report a sheet that names no measurement, in a workbook where another sheet does."""
        place = f"sheet '{sheet.name}'"
        if any(_is_person(row, body_columns) for row in sheet.rows[:_MAX_LISTED]):
            self.problems.append((place, ": it seems to hold people, but no header names measurements that we know."))
        else:
            self.remarks.append((place, ": it names no measurement that we know, and is not read."))

    def _read_table(self, schema: TableSchema, prefix: str, sheet_name: str) -> None:
        table, columns, problem_count = schema.table, schema.columns, len(self.problems)
        check_limit(self.path, len(table.rows) - _MAX_LISTED, MAX_PEOPLE, "people")  # some rows may be notes
        if any(table.headers[MAX_COLUMNS:]):
            raise InputError(f"{self.path}: there are more than the limit of {MAX_COLUMNS} columns.")
        self._check_unused_columns(schema, prefix)
        self._remark_on_ages(schema, prefix)
        for row in table.above:
            if _is_person(row, columns):
                self.problems.append((prefix + row.place, ": this person is above the header."))
            elif row.filled_count > 1 and not is_comment(row):
                self.remarks.append((prefix + row.place, ": it is above the header, and is not read."))
        people, classifier = list[Person](), RowClassifier(table.rows, columns)
        for index, row in enumerate(table.rows):
            place = prefix + row.place
            try:
                if not table.may_have_notes:
                    refuse_unknown(row, columns)
                elif classifier.is_non_person(index, bool(people or self.people)):
                    kinds = "a note, a statistic or a spare row"
                    self.remarks.append((place, f": '{row.first_text[:40]}' is taken as {kinds}, not as a person."))
                    continue
                if table.delimiter:
                    refuse_shifted(row, columns, len(table.headers), table.delimiter)
            except InputError as error:
                self.problems.append((place, f": {error}"))
                continue
            if person := self._read_person(row, columns, place, bool(table.delimiter)):
                people.append(person)
                if table.may_have_notes and (label := classifier.labels[index]):
                    self.remarks.append((place, f": '{label[0][:40]}' could be a statistic, but is read as a person."))
        if len(self.problems) > problem_count and (suspect := suspect_column(columns, schema.values)):
            self.unclear.append(suspect)
        titles = [sheet_name, *("".join(row.cells) for row in table.above)]
        sexes = {SEX_HEADINGS.get(title.strip("#: ").lower()) for title in titles} - {None}
        if len(sexes) == 1 and not any(column.field == "sex" for column in columns):  # a sheet or a title "Women"
            people = [replace(person, sex=sex) for sex in sexes for person in people]
        self.people += people

    def _check_unused_columns(self, schema: TableSchema, prefix: str) -> None:
        columns, values, ages = schema.columns, schema.values, schema.ages
        self.unused |= dict.fromkeys(schema.table.left_out)
        fields = {column.field for column, cells in zip(columns, values, strict=True) if cells}
        for number, (column, cells) in enumerate(zip(columns, values, strict=True), start=1):
            if not column.is_used and column.field != IGNORED and (column.header or cells):
                self.unused[column.header or f"column {number}"] = None
                if why := why_refused(column, cells, fields, ages):
                    which = f"'{column.header}'" if column.header else number
                    self.problems.append((f"{prefix}column {which}", f": {why}"))
                    self.unclear.append(Column(column.header or str(number)))

    def _remark_on_ages(self, schema: TableSchema, prefix: str) -> None:
        """Say once for each column that it gives bands of ages, or dates of birth in place of ages."""
        has_ages = any(column.field == "age" for column in schema.columns)
        for column, cells in zip(schema.columns, schema.values, strict=True):
            place = f"{prefix}column '{column.header}'"
            if column.field == "birth" and cells and not has_ages:
                self.remarks.append((place, ": a date of birth is not an age, and is not used. Give the age in years."))
            elif column.field == "age":
                ages = ((text, served_age(text, column.unit)) for text in dict.fromkeys(cells))
                bands = [
                    f"'{text[:40]}' as {f'{age.years:g}' if age.years else 'an adult of no stated age'}"
                    for text, age in ages
                    if age and not age.is_exact
                ]
                if bands:
                    self.remarks.append((place, f": where no exact age is given, it is read so: {', '.join(bands)}."))

    def _read_person(self, row: Row, columns: list[Column], place: str, delimited: bool) -> Person | None:
        self.rows_read += 1
        check_limit(self.path, self.rows_read, MAX_PEOPLE, "people")
        try:
            person = parse_person(row, columns, f"person {self.rows_read}")
        except InputError as error:
            self.problems.append((place, f", {error}"))
            return None
        if delimited and (lacking := [column.header for column in columns[len(row.cells) :] if column.is_used]):
            self.remarks.append((place, f": it ends early, with no {', '.join(lacking)}."))
        if row.hidden:
            self.remarks.append((place, f": it is hidden, but '{person.name[:40]}' is read."))
        if not person.entered:
            average = "an average adult" if person.age is None else "average for their age"
            self.remarks.append((place, f": '{person.name[:40]}' has no measurements, and is taken as {average}."))
        return person


def _is_person(row: Row, columns: Sequence[Column]) -> bool:
    """Return whether a row from outside the table would be a person inside it. A lone weight could be any number."""
    try:
        person = parse_person(row, columns, "")
    except InputError:
        return False
    needed = 2 if sum(column.is_measurement for column in columns) > 1 else 1
    return "stature" in person.entered or len(person.entered) + bool(person.sex) >= needed
