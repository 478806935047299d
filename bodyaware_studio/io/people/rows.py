"""Builds a person from one row of a table."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from bodyaware_studio.body.measurements import MEASUREMENTS, Person, is_child
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.ages import parse_years, refuse_recent_birth, time_unit
from bodyaware_studio.io.people.cells import (
    ANY_AGE,
    Ages,
    is_in_range,
    is_missing,
    parse_measurement,
    parse_sex,
    refuse_ditto,
)
from bodyaware_studio.io.people.columns import Column, header_words
from bodyaware_studio.io.people.tables import SPACES, Row, UnreadableCell
from bodyaware_studio.io.quantities import SUBUNITS, UNIT_WORDS, units_for

_Value = TypeVar("_Value")
_FieldCells = list[tuple[Column, str]]  # the cells that give one field
_MAX_ASYMMETRY = 1.25  # the ratio of the sides beyond which one is more likely mistyped; assumed


def parse_person(row: Row, columns: Sequence[Column], default_name: str) -> Person:
    """Return the row's person, or raise one error that lists all that is wrong with the row."""
    cells_by_field = _cells_by_field(row, columns)
    name, sex, age, entered, problems = default_name, None, None, {}, {}
    for field, cells in cells_by_field.items():
        try:
            for column, text in cells:
                _check_cell(column, text)
            if field in MEASUREMENTS:
                entered[field] = _field_value(field, cells, cells_by_field.get("unit", []))
            elif field == "age":
                age = _age(cells, cells_by_field.get("unit", []))
            elif field == "birth" and "age" not in cells_by_field:
                refuse_recent_birth(cells[0][1])
            elif field == "sex":
                sex = _parse_agreeing(cells, parse_sex)
            elif field == "name part":
                name = " ".join(each for _, each in cells)
            elif field in ("name", "label"):
                name = _parse_agreeing(cells, str)
        except InputError as error:
            problems[field] = f"{column.header}: {error}"
    # Each round finds one bad value. The ranges depend on the age, so none is judged if that could not be read.
    while not problems.keys() & {"age", "birth"}:
        try:
            person = Person(name, sex, entered, age)
            break
        except InputError as error:
            field, _, problem = str(error).partition(":")
            problems[field] = f"{cells_by_field[field][0][0].header}:{problem}"
            entered.pop(field, None)
    if problems:
        raise InputError(" ".join(problems.values()))
    return person


def ages_of(row: Row, columns: Sequence[Column]) -> Ages:
    """Return the ages at which to judge what the row's cells may be: a child's own, or else an adult's."""
    cells_by_field = _cells_by_field(row, columns)
    try:
        age = _age(cells_by_field.get("age", []), cells_by_field.get("unit", []))
    except InputError:
        return ANY_AGE
    return [age if is_child(age) else None]


def _cells_by_field(row: Row, columns: Sequence[Column]) -> dict[str, _FieldCells]:
    cells_by_field: dict[str, _FieldCells] = {}
    for column, text in zip(columns, row.cells, strict=False):
        if text and column.field and column.is_used and (column.field.startswith("name") or not is_missing(text)):
            cells_by_field.setdefault(column.field, []).append((column, text))
    return cells_by_field


def _check_cell(column: Column, text: str) -> None:
    if isinstance(text, UnreadableCell):
        raise InputError(f"{text}.")
    refuse_ditto(text)
    if column.field == "name" and re.search(r"[,;\t].*\n", text):
        raise InputError('it runs over several rows: is there a stray quote (")?')


def _age(cells: _FieldCells, unit_cells: _FieldCells) -> float | None:
    """Return the age in years. It may be split into years and months, or be given twice, exactly or as a band."""
    stated = time_unit([word for source, text in unit_cells if source.about == "age" for word in header_words(text)])
    ages = [parse_years(text, column.unit or stated) for column, text in cells]
    exact = [age.years for age in ages if age.is_exact and age.years is not None]
    if not exact:
        return ages[0].years if ages else None
    if len(exact) == len(cells) == 2 and cells[1][0].unit == "months" and exact[1] < 1:
        return round(sum(exact), 3)
    if max(exact) - min(exact) >= 1:
        raise _duplicate_error(cells)
    return max(exact)  # the other may count only completed years


def _duplicate_error(cells: _FieldCells) -> InputError:
    return InputError(f"it gives the {cells[0][0].field} a second time, after {cells[0][0].header}.")


def _parse_agreeing(cells: _FieldCells, read: Callable[[str], _Value]) -> _Value:
    """Parse the cells of one field, which must all give the same value."""
    first, *others = (read(text) for _, text in cells)
    if any(other != first for other in others):
        raise _duplicate_error(cells)
    return first


def _field_value(field: str, cells: _FieldCells, unit_cells: _FieldCells) -> float:
    sides = {column.side for column, _ in cells}
    if sides == {"left", "right"} and len(cells) == 2:
        return _mean_of_sides(field, cells, unit_cells)
    column, text = cells[0]
    if column.unit_is_final:
        unit_cells = []
    stated = [each.lower() for source, each in unit_cells if source.about == field]
    general = [each.lower() for source, each in unit_cells if not source.about]
    general = [each for each in general if UNIT_WORDS.get(each) in units_for(field)]
    units = {UNIT_WORDS.get(each, each) for each in stated or general} | ({column.unit} if column.unit else set())
    if len(units) > 1:
        raise InputError(f"its unit is given as both {' and '.join(sorted(units))}.")
    unit = next(iter(units), None)
    return _combine_two_columns(field, cells) if len(cells) > 1 else parse_measurement(text, field, unit)


def _mean_of_sides(field: str, cells: _FieldCells, unit_cells: _FieldCells) -> float:
    """Return the mean of the left and the right, since the body model is symmetric."""
    smaller, larger = sorted(_field_value(field, [cell], unit_cells) for cell in cells)
    if larger > _MAX_ASYMMETRY * smaller:
        raise InputError(f"it is too far from {cells[0][0].header} to take their mean: correct one, or leave it empty.")
    return (smaller + larger) / 2


def _combine_two_columns(field: str, cells: _FieldCells) -> float:
    """Combine a column each of feet and inches, stones and pounds, or metres and centimetres."""
    texts = {column.unit: text for column, text in cells}
    for unit, (subunit, _) in SUBUNITS.items():
        if len(cells) == 2 and texts.keys() == {unit, subunit}:
            with suppress(InputError):
                whole = re.sub(r"[.,]0*$|\s*[^\d.,]+$", "", texts[unit])
                rest = texts[subunit] + (" cm" if subunit == "cm" and texts[subunit][-1].isdigit() else "")
                return parse_measurement(f"{whole} {unit} {rest}", field, unit)
    raise _duplicate_error(cells)


def refuse_unknown(row: Row, columns: Sequence[Column]) -> None:
    """Refuse a record that has only unknown fields, since it would pass for an average adult."""
    filled = [column for column, text in zip(columns, row.cells, strict=False) if text]
    if filled and not any(column.field for column in filled):
        keys = ", ".join(column.header for column in filled)[:200]
        raise InputError(f"no field is one that we know, such as stature_cm: {keys}.")


def refuse_shifted(row: Row, columns: Sequence[Column], header_cells: int, delimiter: str) -> None:
    """Refuse a row of delimited text in which an extra or missing delimiter may have moved the cells."""
    if delimiter == SPACES and len(row.cells) != header_cells:
        raise InputError(
            f"it has {len(row.cells)} cells between spaces, for {header_cells} columns. Put quotes round a cell that "
            "has a space in it, and write - for one that is empty."
        )
    has_split_decimal = len(row.cells) > header_cells and any(
        column.is_measurement and re.fullmatch(r"\d+,\d", f"{cell},{following}")
        for column, cell, following in zip(columns, row.cells, row.cells[1:], strict=False)
    )
    if any(row.cells[len(columns) :]) or has_split_decimal:
        raise InputError(
            "there are more cells than columns. A decimal comma needs quotes, or semicolons between cells."
        )
    lacking = [column for column in columns[len(row.cells) :] if column.is_measurement]
    if lacking and len(row.cells) == 1 and not columns[0].is_measurement:
        raise InputError(
            f"'{row.cells[0][:40]}' could be a person or a heading: give it its empty cells, or start it with #."
        )
    # A stature or a weight is taken where it stands: those come first, and are the last to be left out.
    last = columns[: len(row.cells)][-1]
    is_movable = last.is_measurement and last.field not in ("stature", "weight")
    if is_movable and any(
        is_in_range(row.cells[-1], column.field or "", column.unit, ages_of(row, columns)) for column in lacking
    ):
        raise InputError(
            "there are fewer cells than columns, and it is unclear which is left out: keep the delimiters of "
            "empty cells."
        )
