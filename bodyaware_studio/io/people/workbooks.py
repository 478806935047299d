"""Reads the sheets of Excel and OpenDocument workbooks as text."""

import io
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from pathlib import Path
from typing import cast
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.people.tables import MAX_COLUMNS, MAX_ROWS, Row, Sheet, UnreadableCell, cell_text
from bodyaware_studio.io.people.workbook_markup import Position, SheetMarkup, read_markup
from bodyaware_studio.io.reading import unpacked_size

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_CELLS, _MAX_UNPACKED_MEGABYTES = 5_000_000, 500  # calamine takes 32 bytes for a cell, even an empty one
_UNCALCULATED = UnreadableCell(
    "it is a formula that was never calculated; open the workbook in a spreadsheet and save it"
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(path: Path, content: bytes, remark: Callable[[str], None]) -> list[Sheet]:
    """Return the visible sheets. `remark` is called about each hidden one."""
    try:
        markups = _markups(path, content)
        book, sheets, cells = CalamineWorkbook.from_filelike(io.BytesIO(content)), [], 0
        for each in book.sheets_metadata:
            if each.visible != SheetVisibleEnum.Visible:
                remark(f"{path}: the hidden sheet '{each.name}' is not read.")
            elif each.typ == SheetTypeEnum.WorkSheet:
                markup = markups.get(each.name, SheetMarkup())
                sheet = book.get_sheet_by_name(each.name, load_merged_cells=not markup.merges_known)
                cells = _count_cells(path, each.name, sheet.total_height + 1, sheet.total_width + 1, cells)
                sheets.append(Sheet(_rows(sheet, markup), each.name))
        return sheets
    except InputError:
        raise
    except PasswordError:
        raise InputError(f"{path}: the workbook has a password; save a copy without one.") from None
    except BaseException as error:  # each parser has its own errors, and a panic in calamine is no Exception
        if isinstance(error, KeyboardInterrupt | SystemExit):
            raise
        raise InputError(f"{path}: this is not a workbook that can be read.") from error


def _markups(path: Path, content: bytes) -> dict[str, SheetMarkup]:
    if not content.startswith(_ZIP):
        return {}
    archive = ZipFile(io.BytesIO(content))
    if unpacked_size(archive) > 1e6 * _MAX_UNPACKED_MEGABYTES:
        raise InputError(f"{path}: the workbook unpacks to more than {_MAX_UNPACKED_MEGABYTES} MB.")
    markups, cells = read_markup(archive), 0
    for name, markup in markups.items():
        cells = _count_cells(path, name, markup.height, markup.width, cells)
    return markups


def _count_cells(path: Path, name: str, height: int, width: int, cells: int) -> int:
    """Add a sheet's cells to the workbook's running count, and refuse a sheet or a count that is over the limit."""
    if height > MAX_ROWS:
        raise InputError(
            f"{path}, sheet '{name}': its values or formulas go past the limit of {MAX_ROWS:,} rows. Delete the "
            f"rows below the last person: row {height:,} has a formula that was filled down, or a stray cell."
        )
    if width > MAX_COLUMNS or cells + height * width > _MAX_CELLS:
        raise InputError(
            f"{path}, sheet '{name}': its values reach to row {height:,} and column {width:,}. The limits are "
            f"{MAX_COLUMNS} columns and {_MAX_CELLS:,} cells in all: is there a stray cell?"
        )
    return cells + height * width


def _text(value: object) -> str:
    if isinstance(value, str):
        return cell_text(value)
    if isinstance(value, CellError):
        return UnreadableCell(f"it holds the spreadsheet error {value.value}")
    if isinstance(value, float):
        return f"{value:.15g}"  # as the spreadsheet shows it, without floating-point noise
    return str(value)


def _rows(sheet: CalamineSheet, markup: SheetMarkup) -> list[Row]:
    all_rows = cast(list[list[object]], sheet.to_python(skip_empty_area=False, preserve_errors=True))
    grid = {
        number: [_text(value) for value in values]
        for number, values in enumerate(all_rows)
        if values.count("") < len(values)
    }
    for number, column in markup.uncalculated:
        cells = grid.setdefault(number, [])
        cells += [""] * (column + 1 - len(cells))
        cells[column] = cells[column] or _UNCALCULATED
    numbers = sorted(number for number, cells in grid.items() if any(cells))
    for first, last in markup.merged if markup.merges_known else sheet.merged_cell_ranges:
        if first[0] in grid:
            _fill_merged(grid, numbers[bisect_left(numbers, first[0]) : bisect_right(numbers, last[0])], first, last)
    hidden = {number for rows in markup.hidden_rows for number in range(rows.start, min(rows.stop, MAX_ROWS))}
    return [Row(f"row {number + 1}", grid[number], number in hidden) for number in numbers]


def _fill_merged(grid: dict[int, list[str]], numbers: list[int], first: Position, last: Position) -> None:
    """Copy a merged cell's value to each row that it spans and, if the value is a number, to each column too."""
    (top, left), right = first, last[1]
    if left >= len(grid[top]) or not (text := grid[top][left]):
        return
    if right > left and sum(map(bool, grid[top])) == 1 and not text[0].isdigit():
        grid[top][left] = f"# {text}"  # a heading across the table
        return
    for cells in map(grid.__getitem__, numbers):
        for column in range(left, min(len(cells), (right if text[0].isdigit() else left) + 1)):
            cells[column] = text
