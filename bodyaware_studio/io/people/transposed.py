"""Transposes a table that has a row for each measurement and a column for each person."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from bodyaware_studio.io.people.column_overrides import HeaderResolver
from bodyaware_studio.io.people.columns import IGNORED, SIDES, header_words, is_unit, word_set
from bodyaware_studio.io.people.tables import MAX_COLUMNS, SPACES, Row
from bodyaware_studio.io.quantities import UNIT_WORDS, is_quantity

_FIRST_ROWS = 100
_VALUE_WORDS = word_set("value values measurement measurements measure measured size sizes result amount actual body")
_DESCRIPTION_WORDS = word_set("note notes comment comments remark remarks description definition how formula")
# Stones, feet and a capital M are left out, since a name may end in them.
_UNIT = r"(?:(?i:[cm]m|kg|lbs?|inch(?:es)?|(?:centi|milli)met(?:re|er)s)|in|m)"
_HEADING = re.compile(rf"(?P<text>.*?)(?:^|[\s_,(\[]+)(?:in )?(?P<units>{_UNIT}(?:\W+(?:and |or )?{_UNIT})?)[.)\]]*")


@dataclass(frozen=True)
class _SheetColumn:
    """One column of the sheet: its number from 1, its heading, and the cells under the heading."""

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
        return [UNIT_WORDS[word] for word in header_words(match["units"]) if word in UNIT_WORDS] if match else []

    @property
    def name(self) -> str:
        """The person's name, or "" for a generic heading such as "Value"."""
        return "" if set(header_words(self.text)) <= _VALUE_WORDS else self.text


def transpose_table(rows: list[Row], delimiter: str, resolver: HeaderResolver) -> tuple[list[Row], list[str]] | None:
    """Return a header and a row for each person, and the headings of the columns that hold no one.

    Return None for a table that does not have a row for each measurement.
    """
    left = min((index for row in rows[:_FIRST_ROWS] for index, cell in enumerate(row.cells) if cell), default=0)
    if not _has_fields_in_rows(rows, left, resolver):
        return None
    rows = [row for row in rows if any(row.cells[left + 1 :])]  # not titles and headings
    if delimiter == SPACES and len({len(row.cells) for row in rows}) > 1:
        return None
    headings, rows = _split_headings(rows, left, resolver)
    labels, *columns = (
        _SheetColumn(index + 1, headings.cell(index), [row.cell(index) for row in rows])
        for index in range(left, max(len(row.cells) for row in (headings, *rows)))
    )
    measurement_mask = [resolver.resolve(label).is_measurement for label in labels.cells]
    units, people, left_out = [], list[_SheetColumn](), []
    for column in columns:
        measures = [cell for cell, is_measurement in zip(column.cells, measurement_mask, strict=True) if is_measurement]
        if any(map(is_unit, measures)) and not any(re.search(r"\d", cell) for cell in measures):
            units.append(Row(f"column {column.number}", column.cells))
        elif _holds_no_one(column, measures, resolver):
            left_out.append(column.heading)
        elif people and _is_in_other_units(column, people[-1]):
            people[-1] = _fill_gaps(people[-1], column)
        elif column.name or any(column.cells):
            people.append(column)
    new_rows = _transpose(labels, people, resolver)
    return _join_sides([new_rows[0], *units, *new_rows[1:]], people), left_out


def _has_fields_in_rows(rows: list[Row], left: int, resolver: HeaderResolver) -> bool:
    """Return whether the first column names more known fields than any row does."""
    if len(rows) > MAX_COLUMNS or any(is_quantity(row.cell(left)) for row in rows):
        return False
    measures = any(resolver.resolve(row.cell(left)).is_measurement and any(row.cells[left + 1 :]) for row in rows)
    across = max((resolver.header_count(row.cells) for row in rows[:_FIRST_ROWS]), default=0)
    return measures and resolver.known_count(row.cell(left) for row in rows) > across


def _split_headings(rows: list[Row], left: int, resolver: HeaderResolver) -> tuple[Row, list[Row]]:
    """Return the row of headings over the values, which is empty if there is none, and the rows under it."""
    first, *rest = rows
    corner = first.cell(left)
    is_heading = resolver.resolve(corner).field in (None, "name", "label") and not _is_note(corner)
    if not is_heading or any(map(is_quantity, first.cells)):
        return Row("", []), rows
    if rest and not rest[0].cell(left) and all(map(is_unit, filter(None, rest[0].cells))):
        units = rest.pop(0)
        pairs = zip_longest(first.cells, units.cells, fillvalue="")
        first = Row(first.place, [" ".join(pair).strip() for pair in pairs])
    return first, rest


def _is_note(text: str) -> bool:
    return bool(_DESCRIPTION_WORDS.intersection(header_words(text)[:1]))


def _holds_no_one(column: _SheetColumn, measures: list[str], resolver: HeaderResolver) -> bool:
    """Return whether the column only describes the measurements, or the user said to ignore it."""
    if (named := resolver.override(column.heading)) and named.field == IGNORED:
        return True
    return _is_note(column.text) and (column.text.lower() == "formula" or not any(map(is_quantity, measures)))


def _is_in_other_units(column: _SheetColumn, before: _SheetColumn) -> bool:
    """Return whether the column repeats the one before in other units, as "inches" does beside "cm"."""
    return bool(column.units and before.units) and column.units != before.units and column.name == before.name


def _fill_gaps(column: _SheetColumn, other: _SheetColumn) -> _SheetColumn:
    """Return the column with its empty cells filled from the other, whose values keep their own unit."""
    fallbacks = [f"{cell} {other.units[0]}" if cell[-1:].isdigit() else cell for cell in other.cells]
    return replace(column, cells=[cell or each for cell, each in zip(column.cells, fallbacks, strict=True)])


def _transpose(labels: _SheetColumn, people: list[_SheetColumn], resolver: HeaderResolver) -> list[Row]:
    """Return the transposed rows, with extra columns for what the headings give: the name and up to two units."""
    names = [person.name for person in people]
    has_name_row = any(resolver.resolve(label).field in ("name", "name part") for label in labels.cells)
    is_headed = has_name_row or resolver.resolve(labels.heading).field == "name"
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


def _join_sides(rows: list[Row], people: list[_SheetColumn]) -> list[Row]:
    """Join two columns headed Left and Right into one person. Where they differ, each side gets its own header."""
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
