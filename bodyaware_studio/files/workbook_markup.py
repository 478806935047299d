"""What a workbook's XML says that calamine does not, read before calamine lays out every cell in memory."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any
from zipfile import ZipFile

from lxml import etree

Position = tuple[int, int]  # row and column, from 0
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Markup:
    """Of one sheet. `height` and `width` reach to the last cell with a value; mere formatting does not count."""

    height: int = 0
    width: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    uncalculated: list[Position] = field(default_factory=list)
    merged: list[tuple[Position, Position]] = field(default_factory=list)
    merges_known: bool = False  # OpenDocument's are listed here; calamine has Excel's


def read_markup(archive: ZipFile) -> dict[str, Markup]:
    """By sheet name. Empty for a workbook that is not XML."""
    if "content.xml" in archive.namelist():
        return _open_document(archive)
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


def _elements(archive: ZipFile, part: str, *tags: str) -> Iterator[Any]:
    """Each is forgotten once it has been seen, so that memory stays small."""
    with archive.open(part) as stream:
        for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def _column_of(cell: Any) -> int:
    if letters := re.match(r"[A-Z]+", cell.get("r", "").upper()):
        return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters[0], 0) - 1
    return int(cell.getparent().index(cell))


def _excel_sheet(archive: ZipFile, part: str) -> Markup:
    markup, number = Markup(), 0
    for row in _elements(archive, part, "{*}row"):
        number = int(row.get("r", number + 1))
        if not len(row) or (last := next((cell for cell in reversed(row) if len(cell)), None)) is None:
            continue
        markup.height, markup.width = max(markup.height, number), max(markup.width, _column_of(last) + 1)
        if row.get("hidden") in ("1", "true"):
            markup.hidden_rows.append(range(number - 1, number))
        for cell in (formula.getparent() for formula in row.iter("{*}f")):
            result = cell.findtext("{*}v")
            if result is None or (not result and cell.get("t") != "str"):  # a formula may well give ""
                markup.uncalculated.append((number - 1, _column_of(cell)))
    return markup


def _open_document(archive: ZipFile) -> dict[str, Markup]:
    sheets: dict[str, Markup] = {}
    next_rows: dict[str, int] = {}
    for row in _elements(archive, "content.xml", f"{_TABLE}table-row"):
        name = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name")
        markup, top, left = sheets.setdefault(name, Markup(merges_known=True)), next_rows.get(name, 0), 0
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
    return sheets
