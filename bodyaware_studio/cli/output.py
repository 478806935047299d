"""Prints records as they come: as JSON lines, or as a table."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bodyaware_studio.files.records import Record


@dataclass(frozen=True)
class Column:
    """A cell is blank if its record lacks what `read` looks for."""

    title: str
    read: Callable[[Record], object]
    width: int = 0
    form: str = ""

    def cell(self, record: Record | None) -> str:
        width = max(self.width, len(self.title))
        try:
            text = self.title if record is None else format(self.read(record), self.form)
        except KeyError:
            text = ""
        text = "".join(letter if letter.isprintable() else " " for letter in text)
        return text.rjust(width) if self.form else text.ljust(width)


class Printer:
    def __init__(self, columns: Sequence[Column], as_json: bool) -> None:
        self._columns, self._as_json, self._started = columns, as_json, False

    def print(self, record: Record) -> None:
        if self._as_json:
            print(json.dumps(record, allow_nan=False), flush=True)
            return
        for row in (record,) if self._started else (None, record):
            print("  ".join(column.cell(row) for column in self._columns).rstrip(), flush=True)
        self._started = True


def name_column(field: str, names: Sequence[str]) -> Column:
    return Column(field, lambda record: record[field], min(max(map(len, names)), 60))
