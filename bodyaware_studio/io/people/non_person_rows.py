"""Tells the notes, spare rows and statistics of a people table from its people.

A row with a statistic's label is judged by that label and its place. It is always reported: it is left out, refused, or
read as a person with a remark.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from math import isclose
from statistics import fmean

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.cells import (
    ANY_AGE,
    SEX_HEADINGS,
    SEX_WORDS,
    is_in_range,
    is_missing,
    parse_measurement,
)
from bodyaware_studio.io.people.columns import Column
from bodyaware_studio.io.people.layout import is_comment
from bodyaware_studio.io.people.rows import ages_of
from bodyaware_studio.io.people.tables import Row, UnreadableCell

_NOTE = re.compile(
    r".*:.*|(\S+ ){5}.*|[*†].*|\(?\d+ (rows?|records?|people)\b.*|(page|floor|room|team|group) [a-z]?\d*( of \d+)?"
    r"|(notes?|source|generated|exported|printed|created|updated|measured|end of|all|confidential)( .*)?",
    re.IGNORECASE | re.DOTALL,
)
_WHOLE_ROW = re.compile(r"[;\t|] ?\d|[^\d ],\d|\d,[^\d ]|[a-z] +\d{2,3}[\d.,]* +\d")
# The values of a `total` or a spread are not a body's. `words` follow as in "Max Weber", but not as in "Max (cm)".
_STATISTIC = re.compile(
    r"(?P<statistic>(?:grand |sub-? ?|overall |group |team )?"
    r"(?:(?P<total>totals?|sum|summe|gesamt|count|s\.?d|st\.? ?dev|std(?:\.? ?dev)?|standard deviation|variance|range)"
    r"|mean|averages?|avg|median|mittelwert|durchschnitt|moyenne|ø(?!\.)|m(?:in|ax)(?:imum)?))"
    r"(?!\w)(?:\W*[(\[].*|\W+(?:values?|of .*|(?:wo)?men|(?:fe)?males)|\W*(?P<words>.*))",
    re.IGNORECASE | re.DOTALL,
)
_ALSO_NAMES = ("max", "min", "sd", "s.d")  # first names, or initials
_TYPICAL_PERSON = re.compile(r"average\W+(man|woman|person|adult)", re.IGNORECASE)
_ROUNDING = 0.0025  # the share by which a typed average may differ from the exact one
_NAME_FIELDS = ("name", "name part", "label")


class RowClassifier:
    """Classifies the rows of one table. Its footer is the rows below the last one that is plainly a measured person."""

    def __init__(self, rows: Sequence[Row], columns: Sequence[Column]) -> None:
        self._rows, self._columns = rows, columns
        self.labels = [self._statistic_label(row) for row in rows]  # None for a row without a statistic's label
        plain = (index for index in reversed(range(len(rows))) if not self.labels[index] and self._values(rows[index]))
        self._last_person = next(plain, -1)
        self._footer = Counter(label["statistic"].lower() for label in self.labels[self._last_person + 1 :] if label)

    def is_non_person(self, index: int, has_people_above: bool) -> bool:
        """Return whether the row is to be left out. Raise `InputError` if it is ambiguous."""
        if self._is_note(self._rows[index]) or self._is_spare(self._rows[index]):
            return True
        if label := self.labels[index]:
            return self._is_statistic(index, label, has_people_above and index > self._last_person)
        if index == self._last_person:
            self._refuse_unlabelled_statistic(index)
        return False

    def _cells(self, row: Row, fields: Collection[str]) -> list[str]:
        return [text for column, text in zip(self._columns, row.cells, strict=False) if text and column.field in fields]

    def _values(self, row: Row) -> list[tuple[Column, str]]:
        cells = zip(self._columns, row.cells, strict=False)
        return [(column, text) for column, text in cells if column.is_measurement and not is_missing(text)]

    def _has_sex(self, row: Row) -> bool:
        return any(text.lower() in SEX_WORDS for text in self._cells(row, ["sex"]))

    def _statistic_label(self, row: Row) -> re.Match[str] | None:
        """Match the row's name, or else its first cell. Max with a surname or a sex is a person, as is Average Man."""
        label = _STATISTIC.match(" ".join(self._cells(row, _NAME_FIELDS)) or row.first_text)
        if label is None or _TYPICAL_PERSON.fullmatch(label[0]):
            return None
        is_a_name = label["statistic"].lower() in _ALSO_NAMES and (label["words"] or self._has_sex(row))
        return None if is_a_name else label

    def _is_statistic(self, index: int, label: re.Match[str], is_in_footer: bool) -> bool:
        """Apply the first rule that fits a row with a statistic's label, and refuse the row if none does."""
        row = self._rows[index]
        ages = ages_of(row, self._columns)
        is_a_body = all(is_in_range(text, column.field or "", column.unit, ages) for column, text in self._values(row))
        if self._has_sex(row):
            # "Count Basie" is a person, and so is "average" in a list of sizes.
            if label["words"] or label[0].lower() == "average":
                return False
        elif label["total"] and not is_a_body:
            return True
        elif label["statistic"].lower() in _ALSO_NAMES:
            if not any(self.labels[max(index - 1, 0) : index] + self.labels[index + 1 : index + 2]):
                return False  # a lone Max is a person
            if is_in_footer and self._footer["min"] == self._footer["max"] == 1:
                return True
        elif not label["words"] and (is_in_footer or not self._values(row)):
            return True
        raise InputError(f"'{label[0][:40]}' could be a person or a statistic: delete the row, or rename it.")

    def _refuse_unlabelled_statistic(self, index: int) -> None:
        """Refuse a last row with no name or sex, under rows that all have one, if it is exactly their average."""
        if self._is_identified(self._rows[index]):
            return
        above = [row for row in self._rows[:index] if self._values(row)]
        if len(above) < 2 or not all(map(self._is_identified, above)):
            return
        own, others = self._numbers(self._rows[index]), [self._numbers(row) for row in above]
        columns = {name: [each[name] for each in others if name in each] for name in own}
        if own and all(
            column and isclose(fmean(column), own[name], rel_tol=_ROUNDING) for name, column in columns.items()
        ):
            raise InputError("it could be a person or the average of those above: delete it, or give a name or a sex.")

    def _is_identified(self, row: Row) -> bool:
        return bool(self._cells(row, (*_NAME_FIELDS, "sex")))

    def _numbers(self, row: Row) -> dict[str, float]:
        cells = [(text, column.field or "", column.unit) for column, text in self._values(row)]
        return {cell[1]: parse_measurement(*cell) for cell in cells if is_in_range(*cell, ANY_AGE)}

    def _is_note(self, row: Row) -> bool:
        """Return whether the row is a comment, heading or footnote. Refuse a lone cell that hides data."""
        if row.filled_count != 1 or not any(column.is_measurement for column in self._columns):
            return is_comment(row)
        text = row.first_text
        if self._cells(row, ["sex"]) or isinstance(text, UnreadableCell):
            return False
        if text.strip("#: ").lower() in SEX_HEADINGS:
            if any(column.field == "sex" for column in self._columns):
                return True
            raise InputError(f"'{text}' is a heading for the rows below: put what it says in a column named sex.")
        if is_comment(row):
            return True
        if self._cells(row, MEASUREMENTS) and re.search(r"\d", text):
            return False
        if _WHOLE_ROW.search(text[:200]):
            raise InputError(f"'{text[:40]}' seems to be a whole row in one cell: use the header's delimiter.")
        return bool(_NOTE.fullmatch(text))

    def _is_spare(self, row: Row) -> bool:
        """Return whether the row is a form's unfilled one: a running number or formulas, but nothing that is used."""
        columns = self._columns
        used = (text for column, text in zip(columns, row.cells, strict=False) if column.is_used)
        return not any(used) and not any(row.cells[len(columns) :]) and any(each.field == "name" for each in columns)
