"""Lists a people file's columns with a few values of each, so that the user can say what they are."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from bodyaware_studio.io.people.columns import Column
from bodyaware_studio.io.people.schema import TableSchema
from bodyaware_studio.io.people.sources import PeopleFile
from bodyaware_studio.io.people.tables import MAX_COLUMNS
from bodyaware_studio.io.quantities import is_quantity

_SAMPLES, _SEARCHED_CELLS = 4, 1000


@dataclass(frozen=True)
class ColumnPreview:
    """A few values of one column. `key` names the column to `read_people`, and `column` is what it is taken for."""

    key: str
    samples: list[str]
    column: Column


@dataclass(frozen=True)
class PeoplePreview:
    """What the window shows when it asks about a file's columns."""

    problem: str
    columns: list[ColumnPreview] = field(default_factory=list)
    rows: list[ColumnPreview] = field(default_factory=list)  # if the file may have a row for each measurement
    encoding: str | None = None  # as given or assumed; None if the file's bytes settle it


def build_preview(file: PeopleFile, problem: str, encoding: str | None) -> PeoplePreview:
    schemas = [schema for schema in file.schemas if schema.describes_bodies] or file.schemas
    columns: dict[str, ColumnPreview] = {}
    for schema in schemas:
        for each in _columns(schema):
            columns.setdefault(each.key, each)
    is_understood = any(each.column.is_measurement and is_quantity(each.samples[-1]) for each in columns.values())
    rows = [] if is_understood else _rows(file)
    return PeoplePreview(problem, list(columns.values())[:MAX_COLUMNS], rows, encoding or file.assumed_encoding)


def _columns(schema: TableSchema) -> Iterator[ColumnPreview]:
    headers = [" ".join(header.split()) for header in schema.table.headers]
    counts = Counter(headers)
    for number, (header, column, cells) in enumerate(zip(headers, schema.columns, schema.values, strict=False), 1):
        if cells:
            is_distinct = header and counts[header] == 1 and not header.isdigit()
            yield ColumnPreview(header if is_distinct else f"column {number}", _samples(cells), column)


def _rows(file: PeopleFile) -> list[ColumnPreview]:
    rows = [row.cells for sheet, _ in file.sheets for row in sheet.rows[: MAX_COLUMNS + 1] if any(row.cells[1:])]
    if len(rows) > MAX_COLUMNS or not all(label and not label[0].isdigit() for label, *_ in rows):
        return []
    by_label = {label: cells for label, *cells in rows}
    return [ColumnPreview(label, _samples(cells), Column(label)) for label, cells in by_label.items()]


def _samples(cells: list[str]) -> list[str]:
    """Return a few distinct values. Those outside ASCII come first, since they show whether the encoding is right."""
    distinct = dict.fromkeys(filter(None, cells[:_SEARCHED_CELLS]))
    return [" ".join(text[:40].split()) for text in sorted(distinct, key=str.isascii)[:_SAMPLES]]
