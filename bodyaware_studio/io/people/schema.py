"""Settles what a people table's columns hold, from all their headers and their cells together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.io.people.cells import TENTHS_OF_KG, mostly_fit
from bodyaware_studio.io.people.column_overrides import Vocabulary
from bodyaware_studio.io.people.columns import Column, column_of, is_unit, words_of
from bodyaware_studio.io.people.freesewing import in_freesewing_terms
from bodyaware_studio.io.people.layout import Table
from bodyaware_studio.io.people.measurement_names import NAMES, SELF_REPORTED, UNMODELLED
from bodyaware_studio.io.people.tables import MOST_COLUMNS
from bodyaware_studio.io.quantities import SUBUNITS, UNIT_WORDS

# Whichever of these a table has first gives the names.
_NAME_SOURCES = ("name", "name part", "label")
_RUN_TOGETHER = {"".join(words) for name in (*NAMES, *UNMODELLED) if len(words := words_of(name)) > 1} | {"weightkg"}


@dataclass(frozen=True)
class Schema:
    """A table with its columns understood. `values` has the cells of each column that hold anything."""

    table: Table
    columns: list[Column]
    values: list[list[str]]

    @property
    def describes_bodies(self) -> bool:
        return any(column.is_measurement or column.field == "sex" for column in self.columns)


def schema_of(table: Table, vocabulary: Vocabulary) -> Schema:
    headers = table.headers[:MOST_COLUMNS]
    while table.delimiter and any(headers) and not headers[-1] and not vocabulary.named("", len(headers)):
        headers.pop()
    values = [[text for row in table.rows if (text := row.cell(index))] for index in range(len(headers))]
    named = [vocabulary.named(header, number) for number, header in enumerate(headers, start=1)]
    columns = table.columns or _from_headers(headers, named, values)
    columns = [_overridden(column, users) for column, users in zip(columns, named, strict=False)]
    return Schema(table, _without_idle(columns, values), values)


def _overridden(column: Column, named: Column | None) -> Column:
    """The column as the user named it. It keeps the file's unit if they gave none."""
    return replace(named, unit=named.unit or column.unit) if named else column


def _from_headers(
    headers: Sequence[str], named: Sequence[Column | None], values: Sequence[Sequence[str]]
) -> list[Column]:
    columns = [column_of(header) for header in headers]
    is_survey = any(column.header.lower() in _RUN_TOGETHER or column.field == "unmodelled" for column in columns)
    columns = in_freesewing_terms(list(map(_overridden, columns, named)), values)
    for index, (before, column) in enumerate(zip(columns, columns[1:], strict=False), start=1):
        # "Height (ft)" and then "(in)", or nothing, as under a merged header
        follows = column.field is None and before.is_measurement and (not column.header or is_unit(column.header))
        if follows and before.unit in ("ft", "st") and column.unit in (None, subunit := SUBUNITS[before.unit][0]):
            columns[index] = Column(column.header or before.header, before.field, subunit)
    return _in_survey_units(columns, values) if is_survey else columns


def _without_idle(columns: list[Column], values: Sequence[Sequence[str]]) -> list[Column]:
    """Leaves unused a second source of names, and a "unit" column that holds no units."""
    fields = {column.field for column, cells in zip(columns, values, strict=True) if cells}
    source = next((field for field in _NAME_SOURCES if field in fields), None)
    first_label = next((column for column in columns if column.field == "label"), None)

    def is_idle(column: Column, cells: Sequence[str]) -> bool:
        if column.field == "unit" and not column.about:  # it may be a unit of the firm
            return not any(cell.lower() in UNIT_WORDS for cell in cells)
        return column.field in _NAME_SOURCES[1:] and (
            column.field != source or (source == "label" and column != first_label)
        )

    return [Column(each.header) if is_idle(each, cells) else each for each, cells in zip(columns, values, strict=True)]


def _survey_unit(column: Column) -> str | None:
    if column.header.lower() == "weightkg":
        return TENTHS_OF_KG
    if column.unit or column.field != "weight":
        return None if column.unit else "mm"
    return "kg" if words_of(column.header) == ["body", "mass", "weight"] else None  # ISO 7250's very words


def _in_survey_units(columns: list[Column], values: Sequence[Sequence[str]]) -> list[Column]:
    """The standards give lengths in unstated millimetres, and ANSUR II `weightkg` in tenths of a kilogram.

    No range spans a factor of ten, so lengths that fit in millimetres fit in no other unit.
    """
    settled = []
    for column, cells in zip(columns, values, strict=True):
        if column.field in MEASUREMENTS:
            unit = _survey_unit(column)
            if unit and mostly_fit(cells, column.field, unit, 0.5):
                column = replace(column, unit=unit)
        settled.append(column)
    taken = {
        column.field
        for column, cells in zip(settled, values, strict=True)
        if cells and column.header.lower() in ("stature", "weightkg")
    }
    return [
        Column(each.header) if each.header.lower() in SELF_REPORTED and each.field in taken else each
        for each in settled
    ]
