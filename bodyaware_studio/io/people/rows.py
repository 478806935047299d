"""Makes a person of one row of a table."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people import cells as people_cells
from bodyaware_studio.io.people.cells import fits, is_missing, measured
from bodyaware_studio.io.people.columns import Column
from bodyaware_studio.io.people.tables import SPACES, Row, Unreadable
from bodyaware_studio.io.quantities import SUBUNITS, UNIT_WORDS, units_of

_Value = TypeVar("_Value")
_Given = list[tuple[Column, str]]
_MOST_ASYMMETRY = 1.25  # beyond this, one side is more likely mistyped


def person_of(row: Row, columns: Sequence[Column], unnamed: str) -> Person:
    """Raises one error for all that is wrong with the row."""
    given: dict[str, _Given] = {}
    for column, text in zip(columns, row.cells, strict=False):
        if text and column.field and column.is_used and (column.field.startswith("name") or not is_missing(text)):
            given.setdefault(column.field, []).append((column, text))
    name, sex, entered, problems = unnamed, None, {}, []
    for field, cells in given.items():
        try:
            for column, text in cells:
                _screen(column, text)
            if field in MEASUREMENTS:
                entered[field] = _measurement(field, cells, given.get("unit", []))
            elif field == "sex":
                sex = _agreed(cells, people_cells.sex_of)
            elif field == "name part":
                name = " ".join(each for _, each in cells)
            elif field in ("name", "label"):
                name = _agreed(cells, str)
        except InputError as error:
            problems.append(f"{column.header}: {error}")
    try:
        person = Person(name, sex, entered)
    except InputError as error:
        field, _, problem = str(error).partition(":")
        problems.append(f"{given[field][0][0].header}:{problem}")
    if problems:
        raise InputError(" ".join(problems))
    return person


def _screen(column: Column, text: str) -> None:
    if isinstance(text, Unreadable):
        raise InputError(f"{text}.")
    people_cells.refuse_ditto(text)
    if column.field == "name" and re.search(r"[,;\t].*\n", text):
        raise InputError('it runs over several rows: is there a stray quote (")?')
    if column.field == "age":
        people_cells.refuse_child(text, column.header)
    elif column.field == "birth":
        people_cells.refuse_recent_birth(text)


def _second_time(cells: _Given) -> InputError:
    return InputError(f"it gives the {cells[0][0].field} a second time, after {cells[0][0].header}.")


def _agreed(cells: _Given, read: Callable[[str], _Value]) -> _Value:
    first, *others = (read(text) for _, text in cells)
    if any(other != first for other in others):
        raise _second_time(cells)
    return first


def _measurement(field: str, cells: _Given, unit_cells: _Given) -> float:
    sides = {column.side for column, _ in cells}
    if sides == {"left", "right"} and len(cells) == 2:
        return _mean_of_sides(field, cells, unit_cells)
    column, text = cells[0]
    if column.unit_is_final:
        unit_cells = []
    stated = [each.lower() for source, each in unit_cells if source.about == field]
    general = [each.lower() for source, each in unit_cells if not source.about]
    general = [each for each in general if UNIT_WORDS.get(each) in units_of(field)]
    units = {UNIT_WORDS.get(each, each) for each in stated or general} | ({column.unit} if column.unit else set())
    if len(units) > 1:
        raise InputError(f"its unit is given as both {' and '.join(sorted(units))}.")
    value = _in_two_columns(field, cells) if len(cells) > 1 else measured(text, field, next(iter(units), None))
    if not MEASUREMENTS[field].allows(value):
        try:
            Person(entered={field: value})
        except InputError as error:
            raise InputError(str(error).partition(": ")[2]) from None
    return value


def _mean_of_sides(field: str, cells: _Given, unit_cells: _Given) -> float:
    """The body is symmetric, so it takes the mean of the left and the right."""
    smaller, larger = sorted(_measurement(field, [cell], unit_cells) for cell in cells)
    if larger > _MOST_ASYMMETRY * smaller:
        raise InputError(f"it is too far from {cells[0][0].header} to take their mean: correct one, or leave it empty.")
    return (smaller + larger) / 2


def _in_two_columns(field: str, cells: _Given) -> float:
    """Feet and inches, stones and pounds, or metres and centimetres."""
    texts = {column.unit: text for column, text in cells}
    for unit, (subunit, _) in SUBUNITS.items():
        if len(cells) == 2 and texts.keys() == {unit, subunit}:
            with suppress(InputError):
                whole = re.sub(r"[.,]0*$|\s*[^\d.,]+$", "", texts[unit])
                rest = texts[subunit] + (" cm" if subunit == "cm" and texts[subunit][-1].isdigit() else "")
                return measured(f"{whole} {unit} {rest}", field, unit)
    raise _second_time(cells)


def refuse_unknown(row: Row, columns: Sequence[Column]) -> None:
    """Refuses a record that says something, but nothing that is known, as it would pass for an average adult."""
    filled = [column for column, text in zip(columns, row.cells, strict=False) if text]
    if filled and not any(column.field for column in filled):
        keys = ", ".join(column.header for column in filled)[:200]
        raise InputError(f"no field is one that we know, such as stature_cm: {keys}.")


def refuse_shifted(row: Row, columns: Sequence[Column], header_cells: int, delimiter: str) -> None:
    """Refuses a row of delimited text in which a delimiter too many or too few may have moved the cells."""
    if delimiter == SPACES and len(row.cells) != header_cells:
        raise InputError(
            f"it has {len(row.cells)} cells between spaces, for {header_cells} columns. Put quotes round a cell that "
            "has a space in it, and write - for one that is empty."
        )
    beside = zip(columns, row.cells, row.cells[1:], strict=False)
    if any(row.cells[len(columns) :]) or (
        len(row.cells) > header_cells
        and any(each.is_measurement and re.fullmatch(r"\d+,\d", f"{one},{other}") for each, one, other in beside)
    ):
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
    if is_movable and any(fits(row.cells[-1], column.field or "", column.unit) for column in lacking):
        raise InputError(
            "there are fewer cells than columns, and it is unclear which is left out: keep the delimiters of "
            "empty cells."
        )
