"""The user's statements of what a people file's columns are, which take precedence over the headers."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.ages import TIME_WORDS
from bodyaware_studio.io.people.columns import IGNORED, Column, parse_header
from bodyaware_studio.io.people.tables import MAX_COLUMNS
from bodyaware_studio.io.quantities import UNIT_WORDS, is_quantity, units_for

_NUMBER = re.compile(r"(?:column )?([1-9][0-9]{0,2})")
_UNIT_WORDS = UNIT_WORDS | TIME_WORDS
_WITH_UNIT = re.compile(r"(?P<header>.+) \((?P<unit>\w+)\)")


class HeaderResolver:
    """Resolves headers to columns. `columns` holds the user's field for a header, or for a column's number from 1."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        self._fields = {_normalise(header): _parse_field(header, field) for header, field in columns.items()}
        self._numbers = {int(match[1]): key for key in self._fields if (match := _NUMBER.fullmatch(key.lower()))}
        self._keys = {key.casefold(): key for key in self._fields if key not in self._numbers.values()}

    def override(self, header: str, number: int | None = None) -> Column | None:
        """Return the column as the user named it, or None if they did not."""
        key = self._numbers.get(number or 0) or self._key_of(header)
        return replace(self._fields[key], header=" ".join(header.split()) or f"column {number}") if key else None

    def resolve(self, header: str) -> Column:
        return self.override(header) or parse_header(header)

    def known_count(self, cells: Iterable[str]) -> int:
        """Return how many different fields a row would name if it were a header."""
        fields = {self.resolve(cell).field for cell in cells if cell and (not cell[-1].isdigit() or self._key_of(cell))}
        return len(fields - {None, "unit"})

    def header_count(self, cells: list[str]) -> int:
        """Return `known_count`, but 0 for a row of values with one known word, such as "Ada, stature_cm, 158"."""
        count = self.known_count(cells[:MAX_COLUMNS])
        return 0 if count == 1 and any(map(is_quantity, cells)) else count

    def unmatched(self, header_rows: Iterable[list[str]]) -> list[str]:
        """Return the user's headers and column numbers that none of these header rows has."""
        matched = {
            key
            for headers in header_rows
            for number, header in enumerate(headers, start=1)
            for key in (self._numbers.get(number), self._key_of(header))
        }
        return [key for key in self._fields if key not in matched]

    def _key_of(self, header: str) -> str | None:
        if not self._keys:
            return None
        header = _normalise(header)
        # A unit from a second header row is joined to the header, which the user knows without it.
        match = _WITH_UNIT.fullmatch(header)
        for text in [header, match["header"]] if match and match["unit"].lower() in _UNIT_WORDS else [header]:
            if key := self._keys.get(text.casefold()):
                return text if text in self._fields else key  # H and h may be two columns
        return None


def _normalise(header: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", header).split())


def _parse_field(header: str, field: str) -> Column:
    if field.strip().lower() == IGNORED:
        return Column(header, IGNORED)
    column = parse_header(field)
    if not column.is_used:
        raise InputError(
            f"column '{header}': '{field}' is not a field. Give name, sex, age, {IGNORED}, or a measurement with its "
            f"unit, such as stature_cm. The measurements are {', '.join(MEASUREMENTS)}."
        )
    if column.is_measurement and column.unit and column.unit not in (units := units_for(column.field or "")):
        raise InputError(f"column '{header}': the unit of '{field}' must be one of {', '.join(units)}.")
    return replace(column, unit_is_final=bool(column.unit))
