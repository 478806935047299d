"""Turns round a table that has a row for each measurement and a column of values for each person."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from bodyaware_studio.io.people.column_overrides import Vocabulary
from bodyaware_studio.io.people.columns import IGNORED, SIDES, is_unit, word_set, words_of
from bodyaware_studio.io.people.tables import MOST_COLUMNS, SPACES, Row
from bodyaware_studio.io.quantities import UNIT_WORDS, is_quantity

_FIRST_ROWS = 100
_VALUE_WORDS = word_set("value values measurement measurements measure measured size sizes result amount actual body")
_DESCRIPTION_WORDS = word_set("note notes comment comments remark remarks description definition how formula")
# Stones, feet and a capital M are left out, since a name may end in them.
_UNIT = r"(?:(?i:[cm]m|kg|lbs?|inch(?:es)?|(?:centi|milli)met(?:re|er)s)|in|m)"
_HEADING = re.compile(rf"(?P<text>.*?)(?:^|[\s_,(\[]+)(?:in )?(?P<units>{_UNIT}(?:\W+(?:and |or )?{_UNIT})?)[.)\]]*")


@dataclass(frozen=True)
class _Values:
    """One column of the sheet: its number from 1, what its heading says, and its cells under the heading."""

    number: int
    heading: str
    cells: list[str]

    @cached_property
    def _with_units(self) -> re.Match[str] | None:
        return _HEADING.fullmatch(unicodedata.normalize("NFKC", self.heading[:200]))

    @property
    def text(self) -> str:
        """The heading without its units."""
        match = self._with_units
        return match["text"] if match else self.heading

    @property
    def units(self) -> list[str]:
        match = self._with_units
        return [UNIT_WORDS[word] for word in words_of(match["units"]) if word in UNIT_WORDS] if match else []

    @property
    def name(self) -> str:
        """The person's name, which a heading such as "Value" is not."""
        return "" if set(words_of(self.text)) <= _VALUE_WORDS else self.text


def transposed(rows: list[Row], delimiter: str, vocabulary: Vocabulary) -> tuple[list[Row], list[str]] | None:
    """A header and a row a person, and the headings of the columns that hold no one. None for any other table."""
    left = min((index for row in rows[:_FIRST_ROWS] for index, cell in enumerate(row.cells) if cell), default=0)
    if not _runs_down(rows, left, vocabulary):
        return None
    rows = [row for row in rows if any(row.cells[left + 1 :])]  # not titles and headings
    if delimiter == SPACES and len({len(row.cells) for row in rows}) > 1:
        return None
    headings, rows = _headings(rows, left, vocabulary)
    labels, *columns = (
        _Values(index + 1, headings.cell(index), [row.cell(index) for row in rows])
        for index in range(left, max(len(row.cells) for row in (headings, *rows)))
    )
    measured = [vocabulary.column_of(label).is_measurement for label in labels.cells]
    units, people, left_out = [], list[_Values](), []
    for column in columns:
        measures = [cell for cell, is_measurement in zip(column.cells, measured, strict=True) if is_measurement]
        if any(map(is_unit, measures)) and not any(re.search(r"\d", cell) for cell in measures):
            units.append(Row(f"column {column.number}", column.cells))
        elif _holds_no_one(column, measures, vocabulary):
            left_out.append(column.heading)
        elif people and _is_in_other_units(column, people[-1]):
            people[-1] = _with_gaps_filled(people[-1], column)
        elif column.name or any(column.cells):
            people.append(column)
    turned = _turned(labels, people, vocabulary)
    return _with_sides_joined([turned[0], *units, *turned[1:]], people), left_out


def _runs_down(rows: list[Row], left: int, vocabulary: Vocabulary) -> bool:
    """Whether the first column names more that we know than any row does."""
    if len(rows) > MOST_COLUMNS or any(is_quantity(row.cell(left)) for row in rows):
        return False
    measures = any(vocabulary.column_of(row.cell(left)).is_measurement and any(row.cells[left + 1 :]) for row in rows)
    across = max((vocabulary.header_count(row.cells) for row in rows[:_FIRST_ROWS]), default=0)
    return measures and vocabulary.known_count(row.cell(left) for row in rows) > across


def _headings(rows: list[Row], left: int, vocabulary: Vocabulary) -> tuple[Row, list[Row]]:
    """The row over the columns of values, which is empty if there is none, and the rows under it."""
    first, *rest = rows
    corner = first.cell(left)
    is_heading = vocabulary.column_of(corner).field in (None, "name", "label") and not _is_note(corner)
    if not is_heading or any(map(is_quantity, first.cells)):
        return Row("", []), rows
    if rest and not rest[0].cell(left) and all(map(is_unit, filter(None, rest[0].cells))):
        units = rest.pop(0)
        first = Row(
            first.place, [" ".join(pair).strip() for pair in zip_longest(first.cells, units.cells, fillvalue="")]
        )
    return first, rest


def _is_note(text: str) -> bool:
    return bool(_DESCRIPTION_WORDS.intersection(words_of(text)[:1]))


def _holds_no_one(column: _Values, measures: list[str], vocabulary: Vocabulary) -> bool:
    """Whether it describes the measurements, or the user has it ignored."""
    if (named := vocabulary.named(column.heading)) and named.field == IGNORED:
        return True
    return _is_note(column.text) and (column.text.lower() == "formula" or not any(map(is_quantity, measures)))


def _is_in_other_units(column: _Values, before: _Values) -> bool:
    """Whether it is the same person's as the column before, as "inches" is beside "cm"."""
    return bool(column.units and before.units) and column.units != before.units and column.name == before.name


def _with_gaps_filled(column: _Values, other: _Values) -> _Values:
    """The column, with the other's values, in their own unit, where it has none."""
    spare = [f"{cell} {other.units[0]}" if cell[-1:].isdigit() else cell for cell in other.cells]
    return replace(column, cells=[cell or each for cell, each in zip(column.cells, spare, strict=True)])


def _turned(labels: _Values, people: list[_Values], vocabulary: Vocabulary) -> list[Row]:
    """What the headings say is added after the measurements: the name, and the units of lengths and of weight."""
    names = [person.name for person in people]
    has_name_row = any(vocabulary.column_of(label).field in ("name", "name part") for label in labels.cells)
    is_headed = has_name_row or vocabulary.column_of(labels.heading).field == "name"
    added = [(labels.heading if is_headed else "name", names)] if any(names) else []
    for index in range(2):
        units = [Row("", person.units or labels.units).cell(index) for person in people]
        if any(units):
            added.append(("unit", units))
    header = Row(f"column {labels.number}", [*labels.cells, *(label for label, _ in added)])
    rows = [
        Row(f"column {person.number}", [*person.cells, *(cells[index] for _, cells in added)])
        for index, person in enumerate(people)
    ]
    return [header, *rows]


def _with_sides_joined(rows: list[Row], people: list[_Values]) -> list[Row]:
    """Two columns headed Left and Right are one person. Where they differ, each side gets a header of its own."""
    sides = [SIDES.get(person.text.lower(), "") for person in people]
    if sorted(sides) != ["left", "right"]:
        return rows
    joined: list[tuple[str, ...]] = []
    for index, label in enumerate(rows[0].cells):
        *units, one, other = (row.cell(index) for row in rows[1:])
        if (one, other) == (people[0].name, people[1].name):
            continue
        if one and other and one != other:
            joined += [(f"{sides[0]} {label}", *units, one), (f"{sides[1]} {label}", *units, other)]
        else:
            joined.append((label, *units, one or other))
    return [Row(row.place, list(cells)) for row, cells in zip(rows, zip(*joined, strict=True), strict=False)]
