"""Settles what a people table's columns hold, from all of their headers and cells together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bodyaware_studio.body.measurements import CORE_MEASUREMENTS, is_child
from bodyaware_studio.io.people.ages import served_age
from bodyaware_studio.io.people.cells import ANY_AGE, TENTHS_OF_KG, Ages, mostly_in_range, sample
from bodyaware_studio.io.people.column_overrides import HeaderResolver
from bodyaware_studio.io.people.columns import Column, header_words, is_time_unit, is_unit, parse_header
from bodyaware_studio.io.people.freesewing import apply_freesewing_names
from bodyaware_studio.io.people.layout import Table
from bodyaware_studio.io.people.measurement_names import NAMES, SELF_REPORTED, UNMODELLED
from bodyaware_studio.io.people.tables import MAX_COLUMNS
from bodyaware_studio.io.quantities import SUBUNITS, UNIT_WORDS

# Whichever of these a table has first gives the names.
_NAME_SOURCES = ("name", "name part", "label")
_RUN_TOGETHER = {"".join(words) for name in (*NAMES, *UNMODELLED, "weight kg") if len(words := header_words(name)) > 1}


@dataclass(frozen=True)
class TableSchema:
    """A table with its columns identified. `values` has the non-empty cells of each column."""

    table: Table
    columns: list[Column]
    values: list[list[str]]

    @property
    def describes_bodies(self) -> bool:
        return any(column.is_measurement or column.field == "sex" for column in self.columns)

    @property
    def ages(self) -> Ages:
        return _ages(self.columns, self.values)


def _ages(columns: Sequence[Column], values: Sequence[Sequence[str]]) -> Ages:
    """Return the ages at which a column's values are judged: an adult's, unless the table has a child."""
    ages = (
        served_age(text, column.unit)
        for column, cells in zip(columns, values, strict=True)
        if column.field == "age"
        for text in sample(cells)
    )
    return ANY_AGE if any(age and is_child(age.years) for age in ages) else [None]


def infer_schema(table: Table, resolver: HeaderResolver) -> TableSchema:
    headers = table.headers[:MAX_COLUMNS]
    while table.delimiter and any(headers) and not headers[-1] and not resolver.override("", len(headers)):
        headers.pop()
    values = [[text for row in table.rows if (text := row.cell(index))] for index in range(len(headers))]
    overrides = [resolver.override(header, number) for number, header in enumerate(headers, start=1)]
    columns = table.columns or _from_headers(headers, overrides, values)
    columns = [_apply_override(column, override) for column, override in zip(columns, overrides, strict=False)]
    return TableSchema(table, _drop_redundant(columns, values), values)


def _apply_override(column: Column, override: Column | None) -> Column:
    """Return the column as the user named it, keeping the file's unit if they gave none."""
    return replace(override, unit=override.unit or column.unit) if override else column


def _from_headers(
    headers: Sequence[str], overrides: Sequence[Column | None], values: Sequence[Sequence[str]]
) -> list[Column]:
    columns = [parse_header(header) for header in headers]
    is_survey = any(column.header.lower() in _RUN_TOGETHER or column.field == "unmodelled" for column in columns)
    columns = list(map(_apply_override, columns, overrides))
    columns = apply_freesewing_names(columns, values, _ages(columns, values))
    for index, (before, column) in enumerate(zip(columns, columns[1:], strict=False), start=1):
        # "Height (ft)" and then "(in)", or nothing, as under a merged header
        follows = column.field is None and before.is_measurement and (not column.header or is_unit(column.header))
        if follows and before.unit in ("ft", "st") and column.unit in (None, subunit := SUBUNITS[before.unit][0]):
            columns[index] = Column(column.header or before.header, before.field, subunit)
        elif before.field == "age" and column.unit == "months" and not column.field and is_time_unit(column.header):
            columns[index] = replace(column, field="age")
    return _in_survey_units(columns, values) if is_survey else columns


def _drop_redundant(columns: list[Column], values: Sequence[Sequence[str]]) -> list[Column]:
    """Mark as unused a second source of names, and a "unit" column that holds no units."""
    fields = {column.field for column, cells in zip(columns, values, strict=True) if cells}
    source = next((field for field in _NAME_SOURCES if field in fields), None)
    first_label = next((column for column in columns if column.field == "label"), None)

    def is_unused(column: Column, cells: Sequence[str]) -> bool:
        if column.field == "unit" and not column.about:  # it may be a department
            return not any(cell.lower() in UNIT_WORDS for cell in cells)
        is_chosen = column.field == source and (source != "label" or column == first_label)
        return column.field in _NAME_SOURCES[1:] and not is_chosen

    return [
        Column(each.header) if is_unused(each, cells) else each for each, cells in zip(columns, values, strict=True)
    ]


def _survey_unit(column: Column) -> str | None:
    if column.header.lower() == "weightkg":
        return TENTHS_OF_KG
    if column.unit:
        return None
    if column.field != "weight":
        return "mm"
    return "kg" if header_words(column.header) == ["body", "mass", "weight"] else None  # ISO 7250's exact name


def _in_survey_units(columns: list[Column], values: Sequence[Sequence[str]]) -> list[Column]:
    """Apply the standards' unstated units: millimetres, and tenths of a kilogram for ANSUR II's `weightkg`.

    No length of the surveys spans a factor of ten, so those that fit in millimetres fit in no other unit. Weights do,
    so they stay in kilograms if they fit.
    """
    settled = []
    for column, cells in zip(columns, values, strict=True):
        if column.field in CORE_MEASUREMENTS and (unit := _survey_unit(column)):
            fits_as_stated = column.unit and mostly_in_range(cells, column.field, column.unit, 0.5)
            if not fits_as_stated and mostly_in_range(cells, column.field, unit, 0.5):
                column = replace(column, unit=unit)
        settled.append(column)
    measured_fields = {
        column.field
        for column, cells in zip(settled, values, strict=True)
        if cells and column.header.lower() in ("stature", "weightkg")
    }
    return [
        Column(each.header) if each.header.lower() in SELF_REPORTED and each.field in measured_fields else each
        for each in settled
    ]
