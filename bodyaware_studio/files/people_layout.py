"""Finds the tables of people on a sheet: their headers, their units and which way they run."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.files.people_cells import SEX_WORDS
from bodyaware_studio.files.people_columns import column_of, is_unit, known_count
from bodyaware_studio.files.quantities import is_quantity
from bodyaware_studio.files.tables import MOST_COLUMNS, Row, Sheet

_HEADER_WITHIN_ROWS = 100
_RULE = re.compile(r"[-=:+_ |]*|```\w*")


@dataclass(frozen=True)
class Table:
    """A header and the rows under it. `above` is whatever came before the sheet's first header."""

    headers: list[str]
    rows: list[Row]
    above: list[Row] = field(default_factory=list)
    delimited: bool = False
    has_asides: bool = True  # notes and totals may stand among the rows


def is_comment(row: Row) -> bool:
    first = next(filter(None, row.cells), "")
    if not re.match(r"#(?!\d)|//", first):
        return False
    return not _has_values(row)


def _has_values(row: Row) -> bool:
    return any(is_quantity(cell) or cell.lower() in SEX_WORDS for cell in row.cells)


def header_merit(rows: Iterable[Sequence[str]]) -> tuple[int, int]:
    """The most known columns that one of the first rows names, or that their first cells do, and that row's length."""
    first_rows = [cells[:MOST_COLUMNS] for cells in islice(rows, _HEADER_WITHIN_ROWS)]
    plain_rows = [cells for cells in first_rows if not is_comment(Row("", list(cells)))]
    across = max(((known_count(cells), len(cells)) for cells in plain_rows), default=(0, 0))
    if not across[0] and plain_rows and (comments := first_rows.index(plain_rows[0])):
        header = first_rows[comments - 1]  # numpy writes it as a comment
        across = (count, len(header)) if (count := known_count(header)) else across
    return max(across, (known_count(cells[0] for cells in plain_rows if len(cells) > 1), 0))


def tables_of(sheet: Sheet) -> list[Table]:
    """One for each header, since files that are pasted together may differ in their columns' order and units."""
    rows = [row for row in sheet.rows if not all(_RULE.fullmatch(cell) for cell in row.cells)]
    transposed = _transposed(rows)
    rows = transposed or rows
    counts = [_header_count(row) for row in rows[:_HEADER_WITHIN_ROWS]]
    for index, (row, following) in enumerate(pairwise(rows[: len(counts)])):
        if is_comment(row) and is_comment(following):  # only the last line of a comment can be the header
            counts[index] = 0
    if not any(counts):
        return []
    enough = min(max(counts), 2)
    candidates = [index for index, count in enumerate(counts) if count >= enough]
    if enough == 1:  # rather "stature_cm" than a title such as "Staff"
        candidates.sort(
            key=lambda index: (not _names_a_measurement(rows[index]), sum(map(bool, rows[index].cells)) < 2)
        )
    start = next((index for index in candidates if not is_comment(rows[index])), candidates[-1])
    headers = _completed(rows[start].cells, rows[start - 1].cells if start else [])
    tables = [Table(headers, [], rows[:start], sheet.delimited and not transposed)]
    for row in rows[start + 1 :]:
        table = tables[-1]
        if row.cells == table.headers or _is_header(row, enough):
            tables.append(Table(_completed(row.cells, [] if table.rows else table.headers), [], [], table.delimited))
        elif not table.rows and (with_units := _with_units(table.headers, row)):
            tables[-1] = replace(table, headers=with_units)
        else:
            table.rows.append(row)
    return _with_repeats_joined(tables)


def _header_count(row: Row) -> int:
    count = known_count(row.cells[:MOST_COLUMNS])
    return 0 if count == 1 and any(map(is_quantity, row.cells)) else count  # not "Ada, stature_cm, 158"


def _completed(headers: list[str], upper: list[str]) -> list[str]:
    """A header in two rows: the upper names what the lower leaves blank, or adds to it, as Knee does to Height."""

    def joined(header: str, over: str) -> str:
        if not header:
            return over if column_of(over).field not in (None, "label") else ""
        both = (f"{over} {header}", f"{header} {over}") if over else ()
        return next((each for each in both if column_of(each).field in (*MEASUREMENTS, "unmodelled")), header)

    return [joined(header, Row("", upper).cell(index)) for index, header in enumerate(headers)]


def _names_a_measurement(row: Row) -> bool:
    return any(column_of(cell).is_measurement for cell in row.cells[:MOST_COLUMNS])


def _is_header(row: Row, enough: int) -> bool:
    if any(cell[:1].isdigit() and cell[-1].isdigit() for cell in row.cells) or is_comment(row):
        return False
    return _names_a_measurement(row) and known_count(row.cells) >= enough and not _has_values(row)


def _with_units(headers: list[str], row: Row) -> list[str] | None:
    """The headers with this row's units, if it is a row of units."""
    headers = headers + [""] * (len(row.cells) - len(headers))
    measured = [row.cell(index) for index, header in enumerate(headers) if column_of(header).is_measurement]
    if not any(map(is_unit, measured)) or any(re.search(r"\d", cell) for cell in measured):
        return None
    return [
        f"{header} ({unit.strip('()[]')})".strip()
        if is_unit(unit := row.cell(index)) and column_of(header).field != "sex"
        else header
        for index, header in enumerate(headers)
    ]


def _with_repeats_joined(tables: list[Table]) -> list[Table]:
    joined = tables[:1]
    for table in tables[1:]:
        if table.headers == joined[-1].headers:
            joined[-1].rows.extend(table.rows)
        else:
            joined.append(table)
    return joined


def _transposed(rows: list[Row]) -> list[Row]:
    """The rows of a table that has a column a person, turned round. Empty for any other table."""
    first_rows = rows[:_HEADER_WITHIN_ROWS]
    left = min((index for row in first_rows for index, cell in enumerate(row.cells) if cell), default=0)
    measures = any(column_of(row.cell(left)).is_measurement and any(row.cells[left + 1 :]) for row in first_rows)
    down = known_count(row.cell(left) for row in first_rows)
    across = max((known_count(row.cells[:MOST_COLUMNS]) for row in first_rows), default=0)
    if not measures or down <= across or len(rows) > MOST_COLUMNS or any(is_quantity(row.cell(left)) for row in rows):
        return []
    rows = [row for row in rows if any(row.cells[left + 1 :])]  # not titles and headings
    labels = [row.cell(left) for row in rows]
    if not any(column_of(label).field == "name" for label in labels) and not column_of(labels[0]).field:
        labels[0] = "name" if not any(map(is_quantity, rows[0].cells)) else labels[0]  # "Measurement, Ada, Bo"
    columns = range(left + 1, max(len(row.cells) for row in rows))
    people = [Row(f"column {index + 1}", [row.cell(index) for row in rows]) for index in columns]
    people = [person for person in people if any(person.cells)]
    people.sort(key=lambda person: _with_units(labels, person) is None)  # a column of units goes first
    return [Row(f"column {left + 1}", labels), *people]
