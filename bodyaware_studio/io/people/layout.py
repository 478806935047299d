"""Finds the tables of people on a sheet: their headers, their units and which way they run."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.io.people.cells import SEX_WORDS, is_missing
from bodyaware_studio.io.people.column_overrides import Vocabulary
from bodyaware_studio.io.people.columns import Column, column_of, is_unit
from bodyaware_studio.io.people.tables import MOST_COLUMNS, Row, Sheet, usual_width
from bodyaware_studio.io.people.transposed import transposed
from bodyaware_studio.io.quantities import is_quantity

_HEADER_WITHIN_ROWS = 100
_RULE = re.compile(r"[-=:+_ |]*|```\w*")


@dataclass(frozen=True)
class Table:
    """A header and the rows under it. `above` is whatever came before the sheet's first header."""

    headers: list[str]
    rows: list[Row]
    above: list[Row] = field(default_factory=list)
    delimiter: str = ""
    has_asides: bool = True  # notes and totals may stand among the rows
    columns: list[Column] | None = None  # if the file's format defines them
    left_out: list[str] = field(default_factory=list)  # the headings of columns that held no person


def is_comment(row: Row) -> bool:
    first = next(filter(None, row.cells), "")
    if not re.match(r"#(?!\d)|//", first):
        return False
    return not _has_values(row)


def _has_values(row: Row) -> bool:
    return any(is_quantity(cell) or cell.lower() in SEX_WORDS for cell in row.cells)


def header_merit(vocabulary: Vocabulary, rows: Iterable[Sequence[str]]) -> tuple[int, int]:
    """The most known columns that one of the first rows names, or that their first cells do, and that row's length."""
    known_count = vocabulary.known_count
    first_rows = [cells[:MOST_COLUMNS] for cells in islice(rows, _HEADER_WITHIN_ROWS)]
    plain_rows = [cells for cells in first_rows if not is_comment(Row("", list(cells)))]
    across = max(((known_count(cells), len(cells)) for cells in plain_rows), default=(0, 0))
    if not across[0] and plain_rows and (comments := first_rows.index(plain_rows[0])):
        header = first_rows[comments - 1]  # numpy writes it as a comment
        across = (count, len(header)) if (count := known_count(header)) else across
    return max(across, (known_count(cells[0] for cells in plain_rows if len(cells) > 1), 0))


def tables_of(sheet: Sheet, vocabulary: Vocabulary) -> list[Table]:
    """One for each header, since files that are pasted together may differ in their columns' order and units."""
    rows, delimiter, left_out = _without_rules(sheet), sheet.delimiter, list[str]()
    if turned := transposed(rows, delimiter, vocabulary):
        (rows, left_out), delimiter = turned, ""
    width = usual_width(row.cells for row in rows[:_HEADER_WITHIN_ROWS])
    counts = [_header_count(row, width, vocabulary) for row in rows[:_HEADER_WITHIN_ROWS]]
    for index, (row, following) in enumerate(pairwise(rows[: len(counts)])):
        if is_comment(row) and is_comment(following):  # only the last line of a comment can be the header
            counts[index] = 0
    if not any(counts):
        return []
    enough = min(max(counts), 2)
    candidates = [index for index, count in enumerate(counts) if count >= enough]
    if enough == 1:  # rather "stature_cm" than a title such as "Staff"
        candidates.sort(key=lambda index: (not _names_a_measurement(rows[index], vocabulary), _filled(rows[index]) < 2))
    start = next((index for index in candidates if not is_comment(rows[index])), candidates[-1])
    headers = _completed(rows[start].cells, rows[start - 1].cells if start else [])
    tables = [Table(headers, [], rows[:start], delimiter, left_out=left_out)]
    for row in rows[start + 1 :]:
        table = tables[-1]
        if row.cells == table.headers or _is_header(row, enough, vocabulary):
            tables.append(Table(_completed(row.cells, [] if table.rows else table.headers), [], [], delimiter))
        elif not table.rows and (with_units := _with_units(table.headers, row, vocabulary)):
            tables[-1] = replace(table, headers=with_units)
        else:
            table.rows.append(row)
    return _with_repeats_joined(tables)


def plain_table(sheet: Sheet) -> Table:
    """The table of a sheet that has no header that we know. If it starts with values, its headers are empty."""
    rows = _without_rules(sheet)
    plain = [index for index, row in enumerate(rows[:_HEADER_WITHIN_ROWS]) if not is_comment(row)]
    widest = max((_filled(rows[index]) for index in plain), default=0)
    start = next((index for index in plain if 2 * _filled(rows[index]) > widest or _has_values(rows[index])), None)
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


def _without_rules(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.rows if not all(_RULE.fullmatch(cell) for cell in row.cells)]


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _header_count(row: Row, width: int, vocabulary: Vocabulary) -> int:
    is_title = _filled(row) == 1 and width > 1 and not _names_a_measurement(row, vocabulary)
    return 0 if is_title else vocabulary.header_count(row.cells)


def _completed(headers: list[str], upper: list[str]) -> list[str]:
    """A header in two rows: the upper names what the lower leaves blank, or adds to it, as Knee does to Height."""

    def joined(header: str, over: str) -> str:
        if not header:
            return over if column_of(over).field not in (None, "label") else ""
        both = (f"{over} {header}", f"{header} {over}") if over else ()
        return next((each for each in both if column_of(each).field in (*MEASUREMENTS, "unmodelled")), header)

    return [joined(header, Row("", upper).cell(index)) for index, header in enumerate(headers)]


def _names_a_measurement(row: Row, vocabulary: Vocabulary) -> bool:
    return any(vocabulary.column_of(cell).is_measurement for cell in row.cells[:MOST_COLUMNS])


def _is_header(row: Row, enough: int, vocabulary: Vocabulary) -> bool:
    if any(cell[:1].isdigit() and cell[-1].isdigit() for cell in row.cells) or is_comment(row):
        return False
    return (
        _names_a_measurement(row, vocabulary) and vocabulary.known_count(row.cells) >= enough and not _has_values(row)
    )


def _with_units(headers: list[str], row: Row, vocabulary: Vocabulary) -> list[str] | None:
    """The headers with this row's units, if it is a row of units."""
    headers = headers + [""] * (len(row.cells) - len(headers))
    measured = [row.cell(index) for index, header in enumerate(headers) if vocabulary.column_of(header).is_measurement]
    if not any(map(is_unit, measured)) or any(re.search(r"\d", cell) for cell in measured):
        return None
    return [
        f"{header} ({unit.strip('()[]')})".strip()
        if is_unit(unit := row.cell(index)) and vocabulary.column_of(header).field != "sex"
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
