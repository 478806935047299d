"""Prints records as they come: as JSON lines, or as a table."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from bodyaware_studio.reporting.records import Record
from bodyaware_studio.text import single_line


@dataclass(frozen=True)
class TableColumn:
    """A column of the printed table. A cell is blank if its record lacks the field."""

    title: str
    read: Callable[[Record], object]
    width: int = 0
    spec: str = ""

    def cell(self, record: Record | None) -> str:
        width = max(self.width, len(self.title))
        try:
            text = self.title if record is None else format(self.read(record), self.spec)
        except KeyError:
            text = ""
        text = single_line(text)
        padding = " " * (width - cell_len(text))  # A Chinese character takes two columns, and an accent none.
        return padding + text if self.spec else text + padding


class Printer:
    def __init__(self, columns: Sequence[TableColumn], as_json: bool) -> None:
        self._columns, self._as_json, self._started = columns, as_json, False

    def print(self, record: Record, remarks: str = "") -> None:
        """Print a record. The remarks end its row, and say in words what JSON has in fields."""
        if self._as_json:
            print(json.dumps(record, allow_nan=False), flush=True)
            return
        if not self._started:
            print(self._row(None), flush=True)
        print(f"{self._row(record)}  {remarks}".rstrip(), flush=True)
        self._started = True

    def _row(self, record: Record | None) -> str:
        return "  ".join(column.cell(record) for column in self._columns).rstrip()


def name_column(field: str, names: Sequence[str]) -> TableColumn:
    return TableColumn(field, lambda record: record[field], min(max(map(cell_len, names)), 60))
