"""Tells the notes, headings and totals of a people table from its people."""

import re
import statistics
from collections.abc import Callable, Sequence

from bodyaware_studio.body.measurements import MEASUREMENTS, Person
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.cells import SEX_HEADINGS, SEX_WORDS, fits, is_missing, measured
from bodyaware_studio.io.people.columns import Column
from bodyaware_studio.io.people.layout import is_comment
from bodyaware_studio.io.people.tables import Row, Unreadable

_NOTE = re.compile(
    r".*:.*|(\S+ ){5}.*|[*†].*|\(?\d+ (rows?|records?|people)\b.*|(page|floor|room|team|group) [a-z]?\d*( of \d+)?"
    r"|(notes?|source|generated|exported|printed|created|updated|measured|end of|all|confidential)( .*)?",
    re.IGNORECASE | re.DOTALL,
)
_WHOLE_ROW = re.compile(r"[;\t|] ?\d|[^\d ],\d|\d,[^\d ]|[a-z] +\d{2,3}[\d.,]* +\d")
_STATISTIC = re.compile(
    r"(?:grand |sub-? ?|overall |group |team )?"
    r"(?:(?P<total>totals?|sum|summe|gesamt|count|s\.?d|st\.? ?dev|std(?:\.? ?dev)?|standard deviation|variance|range)"
    r"|(?P<middle>mean|averages?|avg|median|mittelwert|durchschnitt|moyenne|ø)|(?P<extreme>m(?:in|ax)(?:imum)?))"
    r"(?!\w)\W*(?P<more>.*)",
    re.IGNORECASE,
)
_WAYS: dict[str, tuple[Callable[[list[float]], float], ...]] = {
    "total": (sum,),
    "middle": (statistics.fmean, statistics.median),
    "extreme": (min, max),
}
_ROUNDING = 0.01  # as a share: a mean may be shown to the whole kilogram
_MOST_COMPARED, _LAST_ROWS = 1000, 20  # further down a long table, only its last rows are compared with the rest


def is_note(row: Row, columns: Sequence[Column]) -> bool:
    """A comment, a heading or a footer. Refuses a lone cell that hides a row, or says something of the rows below."""
    if row.cells.count("") != len(row.cells) - 1 or not any(column.is_measurement for column in columns):
        return is_comment(row)
    index, text = next((index, text) for index, text in enumerate(row.cells) if text)
    field = columns[index].field if index < len(columns) else None
    if field == "sex" or isinstance(text, Unreadable):
        return False
    if text.strip("#: ").lower() in SEX_HEADINGS:
        if any(column.field == "sex" for column in columns):
            return True
        raise InputError(f"'{text}' is a heading for the rows below: put what it says in a column named sex.")
    if is_comment(row):
        return True
    if field in MEASUREMENTS and re.search(r"\d", text):
        return False
    if _WHOLE_ROW.search(text[:200]):
        raise InputError(f"'{text[:40]}' seems to be a whole row in one cell: use the header's delimiter.")
    return bool(_NOTE.fullmatch(text))


def is_unfilled(row: Row, columns: Sequence[Column]) -> bool:
    """A form's spare row: it has its running number or its formulas, but no name and nothing else that is used."""
    said = (text for column, text in zip(columns, row.cells, strict=False) if column.is_used)
    return not any(said) and not any(row.cells[len(columns) :]) and any(column.field == "name" for column in columns)


def _label(row: Row, columns: Sequence[Column]) -> re.Match[str] | None:
    names = [text for column, text in zip(columns, row.cells, strict=False) if column.field in ("name", "label")]
    return _STATISTIC.match(next(filter(None, [*names, *row.cells]), ""))


def is_statistic(rows: Sequence[Row], index: int, columns: Sequence[Column], above: Sequence[Person]) -> bool:
    """Whether a row sums up the people above. Max, SD and 'average man' may be people: the values must say."""
    label, rows_below = _label(rows[index], columns), len(rows) - 1 - index
    if label is None and rows_below:
        return False
    cells = list(zip(columns, rows[index].cells, strict=False))
    names = [text for column, text in cells if column.field in ("name", "label")]
    sex = next((SEX_WORDS.get(text.lower()) for column, text in cells if column.field == "sex"), None)
    given = [(column.field, column.unit, text) for column, text in cells if column.field in MEASUREMENTS]
    given = [each for each in given if not is_missing(each[2])]
    if not given or not all(fits(text, field, unit) for field, unit, text in given):
        return bool(label and label["total"] and not sex and (given or not label["more"][:1].isalpha()))
    values = {field: measured(text, field, unit) for field, unit, text in given}
    is_compared = len(above) > 1 and (len(above) < _MOST_COMPARED or rows_below < _LAST_ROWS)
    if label is None:
        stands_out = (names and not any(names)) or (not sex and all(person.sex for person in above))
        if is_compared and stands_out and _matches(values, above, (statistics.fmean,), _ROUNDING / 4):
            raise InputError("it holds the average of the rows above: delete it or, if it is a person, move it up.")
        return False
    kind = next(kind for kind in _WAYS if label[kind])
    peers = [person for person in above if person.sex == sex] if is_compared and sex else []
    matches = is_compared and any(
        _matches(values, group, _WAYS[kind], 1e-9 if kind == "extreme" else _ROUNDING)
        for group in (above, peers)
        if len(group) > 1
    )
    if kind == "extreme" and (sex or label["more"] or not matches):
        return False
    has_company = sum(bool(_label(row, columns)) for row in rows[max(index - 1, 0) : index + 2]) > 1
    if matches and not sex and (kind != "extreme" or has_company):
        return True
    is_bare_label = any(names) and not sex and not label["more"] and len(label[0]) > 2  # two letters are initials
    if is_bare_label and "total" in label[0].lower():  # that of one person has values that could be anyone's
        return True
    if matches or (above and is_bare_label):
        raise InputError(f"'{label[0][:40]}' could be a person or a statistic: delete the row, or rename it.")
    return False


def _matches(
    values: dict[str, float], people: Sequence[Person], ways: Sequence[Callable[[list[float]], float]], within: float
) -> bool:
    theirs = {field: [person.entered[field] for person in people if field in person.entered] for field in values}
    differ = any(len(set(each)) > 1 for each in theirs.values())
    return (
        differ
        and all(theirs.values())
        and any(all(abs(way(theirs[field]) / value - 1) <= within for field, value in values.items()) for way in ways)
    )
