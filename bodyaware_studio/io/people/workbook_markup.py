"""Reads what calamine omits from a workbook's XML, before calamine lays out every cell in memory."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import chain
from typing import Any
from zipfile import ZipFile

from lxml import etree

from bodyaware_studio.io.people.tables import MAX_ROWS

Position = tuple[int, int]  # row and column, from 0
_CHUNK_BYTES = 1 << 16
_ROW_START = re.compile(rb'<row r="(\d+)"')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class SheetMarkup:
    """What the XML says of one sheet. `height` and `width` reach to the last value; formatting does not count.

    A sheet with more than `MAX_ROWS` is not read to its end, since it will be refused.
    """

    height: int = 0
    width: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    uncalculated: list[Position] = field(default_factory=list)
    merged: list[tuple[Position, Position]] = field(default_factory=list)
    merges_known: bool = False  # OpenDocument's are listed here; calamine has Excel's


def read_markup(archive: ZipFile) -> dict[str, SheetMarkup]:
    """Return each sheet's markup by the sheet's name, or nothing for a workbook that is not XML."""
    if "content.xml" in archive.namelist():
        return _open_document_sheets(archive)
    parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        return {}
    targets = {
        link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target"))).lstrip("/").lower()
        for link in _elements(archive, parts["xl/_rels/workbook.xml.rels"], "{*}Relationship")
    }
    return {
        sheet.get("name"): _excel_sheet(archive, parts[targets[link]])
        for sheet in _elements(archive, parts["xl/workbook.xml"], "{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and targets.get(link) in parts
    }


def _elements(archive: ZipFile, part: str, tag: str) -> Iterator[Any]:
    """Yield the elements with this tag, and discard each one afterwards so that memory stays small."""
    with archive.open(part) as stream:
        for _, element in etree.iterparse(stream, tag=tag, resolve_entities=False):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def _column_index(cell: Any) -> int:
    if letters := re.match(r"[A-Z]+", cell.get("r", "").upper()):
        return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters[0], 0) - 1
    return int(cell.getparent().index(cell))


def _filled_rows(archive: ZipFile, part: str) -> Iterator[tuple[int, Any]]:
    """Yield each row that holds a value, with its number. Rows that are merely formatted are skipped in bulk."""
    parser, rows, passed = etree.XMLPullParser(["start"], tag="{*}sheetData", resolve_entities=False), None, 0
    with archive.open(part) as stream:
        for chunk in chain(iter(partial(stream.read, _CHUNK_BYTES), b""), [b""]):
            parser.feed(chunk)
            rows = next((element for _, element in parser.read_events()), rows)
            if rows is None:
                continue
            whole = max(len(rows) - 1, 0) if chunk else len(rows)  # a chunk may end in the middle of a row
            for row in rows.xpath("*[position() <= $whole][*/*]", whole=whole):
                yield int(row.get("r") or passed + rows.index(row) + 1), row
            del rows[:whole]
            passed += whole


def _filled_row_past_limit(archive: ZipFile, part: str) -> int | None:
    """Return the number of a filled row past the limit, if any, without parsing the XML, which would take seconds."""
    with archive.open(part) as stream:
        for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
            last_value = max(chunk.rfind(b"</v>"), chunk.rfind(b"</f>"))
            row = _ROW_START.match(chunk, chunk.rfind(b"<row ", 0, last_value)) if last_value > 0 else None
            if row and int(row[1]) > MAX_ROWS:
                return int(row[1])
    return None


def _excel_sheet(archive: ZipFile, part: str) -> SheetMarkup:
    if number := _filled_row_past_limit(archive, part):
        return SheetMarkup(height=number)
    markup = SheetMarkup()
    for number, row in _filled_rows(archive, part):
        last = next(cell for cell in reversed(row) if len(cell))
        markup.height, markup.width = max(markup.height, number), max(markup.width, _column_index(last) + 1)
        if row.get("hidden") in ("1", "true"):
            markup.hidden_rows.append(range(number - 1, number))
        for cell in (formula.getparent() for formula in row.iter("{*}f")):
            result = cell.findtext("{*}v")
            if result is None or (not result and cell.get("t") != "str"):  # a formula may well give ""
                markup.uncalculated.append((number - 1, _column_index(cell)))
    return markup


def _open_document_sheets(archive: ZipFile) -> dict[str, SheetMarkup]:
    sheets: dict[str, SheetMarkup] = {}
    next_rows: dict[str, int] = {}
    for row in _elements(archive, "content.xml", f"{_TABLE}table-row"):
        name = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name")
        markup, top, left = sheets.setdefault(name, SheetMarkup(merges_known=True)), next_rows.get(name, 0), 0
        next_rows[name] = top + int(row.get(f"{_TABLE}number-rows-repeated", 1))
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            markup.hidden_rows.append(range(top, next_rows[name]))
        for cell in row:
            right = left + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if len(cell) or cell.get(_VALUE_TYPE) or cell.get(f"{_TABLE}formula"):
                markup.height, markup.width = next_rows[name], max(markup.width, right)
                down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
                if down * across > 1:
                    markup.merged.append(((top, left), (top + down - 1, left + across - 1)))
                if not len(cell) and not cell.get(_VALUE_TYPE):
                    markup.uncalculated.append((top, left))
            left = right
        if markup.height > MAX_ROWS:
            break
    return sheets
