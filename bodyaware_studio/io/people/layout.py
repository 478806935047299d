"""Finds the tables of people on a sheet: their headers, their units, and whether people are rows or columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.io.people.cells import SEX_WORDS, is_missing
from bodyaware_studio.io.people.column_overrides import HeaderResolver
from bodyaware_studio.io.people.columns import Column, is_time_unit, is_unit, parse_header
from bodyaware_studio.io.people.tables import MAX_COLUMNS, Row, Sheet, usual_width
from bodyaware_studio.io.people.transposed import transpose_table
from bodyaware_studio.io.quantities import is_quantity

_HEADER_WITHIN_ROWS = 100
_RULED_LINE = re.compile(r"[-=:+_ |]*|```\w*")


@dataclass(frozen=True)
class Table:
    """A header and the rows under it. `above` is whatever came before the sheet's first header."""

    headers: list[str]
    rows: list[Row]
    above: list[Row] = field(default_factory=list)
    delimiter: str = ""
    may_have_notes: bool = True  # or totals, among its rows
    columns: list[Column] | None = None  # if the file's format defines them
    left_out: list[str] = field(default_factory=list)  # the headings of columns that held no person


def is_comment(row: Row) -> bool:
    return bool(re.match(r"#(?!\d)|//", row.first_text)) and not _has_values(row)


def _has_values(row: Row) -> bool:
    return any(is_quantity(cell) or cell.lower() in SEX_WORDS for cell in row.cells)


def score_header(resolver: HeaderResolver, rows: Iterable[Sequence[str]]) -> tuple[int, int]:
    """Return the most known columns that an early row, or the first column, names, and that row's length."""
    known_count = resolver.known_count
    first_rows = [cells[:MAX_COLUMNS] for cells in islice(rows, _HEADER_WITHIN_ROWS)]
    plain_rows = [cells for cells in first_rows if not is_comment(Row("", list(cells)))]
    across = max(((known_count(cells), len(cells)) for cells in plain_rows), default=(0, 0))
    if not across[0] and plain_rows and (comments := first_rows.index(plain_rows[0])):
        header = first_rows[comments - 1]  # numpy writes the header as a comment
        across = (count, len(header)) if (count := known_count(header)) else across
    return max(across, (known_count(cells[0] for cells in plain_rows if len(cells) > 1), 0))


def find_tables(sheet: Sheet, resolver: HeaderResolver) -> list[Table]:
    """Return a table for each header, since files that are pasted together may differ in their columns and units."""
    rows, delimiter, left_out = _without_ruled_lines(sheet), sheet.delimiter, list[str]()
    if transposition := transpose_table(rows, delimiter, resolver):
        (rows, left_out), delimiter = transposition, ""
    width = usual_width(row.cells for row in rows[:_HEADER_WITHIN_ROWS])
    counts = [_header_count(row, width, resolver) for row in rows[:_HEADER_WITHIN_ROWS]]
    for index, (row, following) in enumerate(pairwise(rows[: len(counts)])):
        if is_comment(row) and is_comment(following):  # only the last line of a comment can be the header
            counts[index] = 0
    if not any(counts):
        return []
    enough = min(max(counts), 2)
    candidates = [index for index, count in enumerate(counts) if count >= enough]
    if enough == 1:  # prefer "stature_cm" to a title such as "Staff"
        candidates.sort(key=lambda at: (not _names_a_measurement(rows[at], resolver), rows[at].filled_count < 2))
    start = next((index for index in candidates if not is_comment(rows[index])), candidates[-1])
    headers = _merge_header_rows(rows[start].cells, rows[start - 1].cells if start else [])
    tables = [Table(headers, [], rows[:start], delimiter, left_out=left_out)]
    for row in rows[start + 1 :]:
        table = tables[-1]
        if row.cells == table.headers or _is_header(row, enough, resolver):
            tables.append(Table(_merge_header_rows(row.cells, [] if table.rows else table.headers), [], [], delimiter))
        elif not table.rows and (with_units := _with_units(table.headers, row, resolver)):
            tables[-1] = replace(table, headers=with_units)
        else:
            table.rows.append(row)
    return _join_repeated_headers(tables)


def plain_table(sheet: Sheet) -> Table:
    """Return the table of a sheet that has no known header. If the sheet starts with values, the headers are empty."""
    rows = _without_ruled_lines(sheet)
    plain = [index for index, row in enumerate(rows[:_HEADER_WITHIN_ROWS]) if not is_comment(row)]
    widest = max((rows[index].filled_count for index in plain), default=0)
    start = next((index for index in plain if 2 * rows[index].filled_count > widest or _has_values(rows[index])), None)
    if start is None:
        return Table([], [])
    under = rows[min(start + 1, len(rows) - 1)]
    # W over a number heads a column of weights, and is no sex.
    cells = [
        cell for index, cell in enumerate(rows[start].cells) if not (cell.isalpha() and is_quantity(under.cell(index)))
    ]
    if _has_values(Row("", cells)) or any(map(is_missing, filter(None, rows[start].cells))):
        headers = [""] * max(len(rows[index].cells) for index in plain if index >= start)
        return Table(headers, rows[start:], rows[:start], sheet.delimiter)
    return Table(rows[start].cells, rows[start + 1 :], rows[:start], sheet.delimiter)


def _without_ruled_lines(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.rows if not all(_RULED_LINE.fullmatch(cell) for cell in row.cells)]


def _header_count(row: Row, width: int, resolver: HeaderResolver) -> int:
    is_title = row.filled_count == 1 and width > 1 and not _names_a_measurement(row, resolver)
    return 0 if is_title else resolver.header_count(row.cells)


def _merge_header_rows(headers: list[str], upper: list[str]) -> list[str]:
    """Merge a header with the row above, which fills its blanks or adds to it, as "Knee" does to "Height"."""

    def joined(header: str, over: str) -> str:
        if not header:
            return over if parse_header(over).field not in (None, "label") else ""
        both = (f"{over} {header}", f"{header} {over}") if over else ()
        return next((each for each in both if parse_header(each).field in (*MEASUREMENTS, "unmodelled", "age")), header)

    return [joined(header, Row("", upper).cell(index)) for index, header in enumerate(headers)]


def _names_a_measurement(row: Row, resolver: HeaderResolver) -> bool:
    return any(resolver.resolve(cell).is_measurement for cell in row.cells[:MAX_COLUMNS])


def _is_header(row: Row, enough: int, resolver: HeaderResolver) -> bool:
    if any(cell[:1].isdigit() and cell[-1].isdigit() for cell in row.cells) or is_comment(row):
        return False
    return _names_a_measurement(row, resolver) and resolver.known_count(row.cells) >= enough and not _has_values(row)


def _with_units(headers: list[str], row: Row, resolver: HeaderResolver) -> list[str] | None:
    """Return the headers with this row's units added, or None if the row is not a row of units."""
    headers = headers + [""] * (len(row.cells) - len(headers))
    unit_cells = [row.cell(index) for index, header in enumerate(headers) if resolver.resolve(header).is_measurement]
    if not any(map(is_unit, unit_cells)) or any(re.search(r"\d", cell) for cell in unit_cells):
        return None

    def with_unit(header: str, unit: str) -> str:
        field = resolver.resolve(header).field
        applies = is_time_unit(unit) if field == "age" else is_unit(unit) and field != "sex"
        return f"{header} ({unit.strip('()[]')})".strip() if applies else header

    return [with_unit(header, row.cell(index)) for index, header in enumerate(headers)]


def _join_repeated_headers(tables: list[Table]) -> list[Table]:
    joined = tables[:1]
    for table in tables[1:]:
        if table.headers == joined[-1].headers:
            joined[-1].rows.extend(table.rows)
        else:
            joined.append(table)
    return joined
