"""Makes a person of one row of a table, or tells that the row is a note or a total."""

import re
import statistics
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.files import people_cells
from bodyaware_studio.files.people_cells import is_missing, measured
from bodyaware_studio.files.people_columns import Column
from bodyaware_studio.files.people_layout import is_comment
from bodyaware_studio.files.quantities import SUBUNITS, UNIT_WORDS, units_of
from bodyaware_studio.files.tables import Row, Unreadable

_Value = TypeVar("_Value")
_Given = list[tuple[Column, str]]
_NOTE = re.compile(
    r".*:.*|(\S+ ){5}.*|[*†].*|\(?\d+ (rows?|records?|people)\b.*"
    r"|(page|notes?|source|generated|exported|printed|created|updated|measured|end of|all|confidential)\b.*[ .\d].*",
    re.IGNORECASE | re.DOTALL,
)
_SUMMARY = re.compile(
    r"(?:grand |sub-? ?|overall |group |team )?"
    r"(?:(?P<total>totals?|sum|summe|gesamt|count|s\.?d|st\.? ?dev|std(?:\.? ?dev)?|standard deviation|variance|range)"
    r"|(?P<middle>mean|averages?|avg|median|mittelwert|moyenne)|(?P<extreme>m(?:in|ax)(?:imum)?))"
    r"\W*(?:\(.*\)|n ?= ?\d+)?\W*",
    re.IGNORECASE,
)
_STATISTICS = {"middle": (statistics.fmean, statistics.median), "extreme": (min, max)}
_ROUNDING = {"middle": 0.01, "extreme": 1e-9}  # as a share: a mean may be shown to the whole kilogram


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
    column, text = cells[0]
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


def could_be_shifted(row: Row, columns: Sequence[Column]) -> bool:
    """Whether a short row's last girth or length would pass as one of those that it lacks.

    A stature or a weight is taken where it stands: those come first, and are the last to be left out.
    """
    last = columns[len(row.cells) - 1]
    if not last.is_measurement or last.field in ("stature", "weight"):
        return False
    for column in columns[len(row.cells) :]:
        with suppress(InputError):
            if column.field in MEASUREMENTS and MEASUREMENTS[column.field].allows(
                measured(row.cells[-1], column.field, column.unit)
            ):
                return True
    return False


def is_note(row: Row, columns: Sequence[Column]) -> bool:
    """A comment or a footer. Refuses a lone cell that hides a row, or that says something of the rows below."""
    if is_comment(row):
        return True
    filled = [(index, text) for index, text in enumerate(row.cells) if text]
    if len(filled) != 1 or not any(column.is_measurement for column in columns):
        return False
    index, text = filled[0]
    if index < len(columns) and columns[index].field == "sex" or isinstance(text, Unreadable):
        return False
    if re.fullmatch(r"(wo)?men|(fe)?males?|ladies|gents|children|kids", text.rstrip(":"), re.IGNORECASE) and index == 0:
        raise InputError(f"'{text}' is a heading for the rows below: put what it says in a column, such as sex.")
    if len(columns) > 1 and re.search(r"[;\t|] ?\d|[^\d ],\d|\d,\D|[a-z] +\d{2,3}[\d.,]* +\d", text):
        raise InputError(f"'{text[:40]}' seems to be a whole row in one cell: use the header's delimiter.")
    return bool(_NOTE.fullmatch(text)) and not (
        index < len(columns) and columns[index].is_measurement and re.search(r"\d", text)
    )


def is_summary(row: Row, columns: Sequence[Column], above: Sequence[Person], is_last: bool) -> bool:
    """Whether it is a total or a statistic of the people above. Max and Min may be people, and so may 'Average'."""
    cells = list(zip(columns, row.cells, strict=False))
    names = [text for column, text in cells if column.field in ("name", "label")]
    if any(column.field == "sex" and text.lower() in people_cells.SEX_WORDS for column, text in cells):
        return False
    label = _SUMMARY.fullmatch(next(filter(None, [*names, *row.cells]), "")[:60])
    if label and label["total"]:
        return True
    if len(above) < 2:
        return False
    if label and _matches(cells, above, label.lastgroup or ""):
        return True
    if label and label["middle"] and any(names):
        raise InputError(f"'{label[0]}' could be a person or a statistic: delete the row, or give it another name.")
    if is_last and names and not any(names) and _matches(cells, above, "middle"):
        raise InputError("it has no name, and holds the average of the rows above: delete it, or give it a name.")
    return False


def _matches(cells: _Given, above: Sequence[Person], kind: str) -> bool:
    """Whether all of the row's measurements are one statistic of that kind."""
    pairs = []
    for column, text in cells:
        if column.field in MEASUREMENTS and not is_missing(text):
            try:
                value = measured(text, column.field, column.unit)
            except InputError:
                return False
            pairs.append((value, [each.entered[column.field] for each in above if column.field in each.entered]))
    return bool(pairs) and any(
        all(others and abs(statistic(others) - value) <= _ROUNDING[kind] * value for value, others in pairs)
        for statistic in _STATISTICS[kind]
    )
