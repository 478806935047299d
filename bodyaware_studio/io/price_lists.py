"""Writes an empty price list, and reads one that a maker has filled in and saved from a spreadsheet."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.quoting.price_list import (
    ASSUMPTIONS,
    PRICED_ITEMS,
    TEXTS,
    UNITS,
    Measure,
    Price,
    PriceList,
)
from bodyaware_studio.io.money import decimal_marks, is_currency, parse_number, split_number
from bodyaware_studio.io.people.cells import is_missing
from bodyaware_studio.io.people.tables import Row, Sheet, UnreadableCell, check_limit, read_delimited
from bodyaware_studio.io.people.workbooks import is_workbook, read_workbook
from bodyaware_studio.io.quantities import normalise
from bodyaware_studio.io.reading import read_bytes, read_text
from bodyaware_studio.io.text import write_csv
from bodyaware_studio.text import join_and, single_line

_log = logging.getLogger(__name__)
_HEADER = ("item", "unit", "price", "value", "note")
_MAX_MEGABYTES, _MAX_ROWS, _MAX_NUMBER, _MAX_NAMED = 5, 2000, 1e12, 5
_MAX_CHARACTERS = {"maker": 200, "currency": 8, "terms": 10_000}
# Other ways to write each unit, after `_unit_words` has made it singular.
_SPELLINGS = {
    "cubic metre": "m3|cubic meter|cu m|cbm",
    "board foot": "bf|bd ft|bdft|board ft",
    "cubic foot": "ft3|cu ft|cubic ft",
    "square metre": "m2|square meter|sq m|sqm",
    "square foot": "ft2|sq ft|sqft|square ft",
    "metre": "m|meter",
    "foot": "ft",
    "yard": "yd",
    "mm": "millimetre|millimeter",
    "inch": "in|inche",
    "litre": "l|liter",
    "US quart": "us quart|quart|qt",
    "US gallon": "us gallon|us gal",
    "each": "ea|piece|pc|chair|count|",
    "hour": "h|hr",
    "minute": "min",
    "%": "percent|per cent",
}


class _Entry(NamedTuple):
    place: str
    item: str
    unit: str
    price: str
    value: str


def write_price_list(path: Path, imperial: bool = False) -> None:
    """Write a list with empty prices and the usual assumptions. A file that exists is never replaced."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the name must end in .csv.")
    if os.path.lexists(path):
        raise InputError(f"{path} exists already, and may hold your prices. Give a new name.")
    rows: list[tuple[str | float | None, ...]] = [_HEADER]
    rows += [(name, item.unit(imperial), None, None, item.note) for name, item in PRICED_ITEMS.items()]
    for name, each in ASSUMPTIONS.items():
        unit = "minutes" if each.measure is Measure.TIME else each.unit
        rows.append((name, f"{unit} per {each.per}" if each.per else unit, None, each.default, each.note))
    write_csv(path, [*rows, *((name, "text", None, None, note) for name, note in TEXTS.items())])


def _key(text: str) -> str:
    return "".join(re.findall(r"[^\W_]", normalise(text)))


_NAMES = {_key(name): name for name in (*PRICED_ITEMS, *ASSUMPTIONS, *TEXTS)} | {"labor": "labour"}


def _columns(cells: list[str]) -> list[str]:
    """Return each header without a currency or anything else in brackets."""
    return [_key(re.sub(r"[(\[].*", "", cell[:80])) for cell in cells]


def _score_header(rows: Iterable[list[str]]) -> tuple[int, int]:
    return max(((len(set(_HEADER) & set(_columns(cells))), len(cells)) for cells in rows), default=(0, 0))


def _find_list(path: Path, sheets: list[Sheet]) -> tuple[Sheet, list[str], list[Row]]:
    """Return the sheet that holds the list, its columns, and the rows under its header."""
    found = []
    for sheet in sheets:
        check_limit(path, len(sheet.rows), _MAX_ROWS, "rows")
        headers = (n for n, row in enumerate(sheet.rows) if {"item", "unit", "price"} <= set(_columns(row.cells)))
        if (start := next(headers, None)) is not None:
            found.append((sheet, _columns(sheet.rows[start].cells), sheet.rows[start + 1 :]))
    if not found:
        raise InputError(
            f"{path}: no row has the headers item, unit and price. `bodyaware-studio prices FILE` writes a new list."
        )
    if found[1:]:
        raise InputError(
            f"{path}: the sheets '{found[0][0].name}' and '{found[1][0].name}' both hold a list. Keep one."
        )
    if twice := [name for name in _HEADER[:4] if found[0][1].count(name) > 1]:
        raise InputError(f"{path}: two columns are headed {twice[0]}.")
    return found[0]


def _entries(path: Path, sheet: Sheet, columns: list[str], rows: list[Row]) -> Iterator[_Entry]:
    for row in rows:
        cells = [row.cell(columns.index(name)) if name in columns else "" for name in _HEADER[:4]]
        if _columns(cells[:3]) == list(_HEADER[:3]):  # the header again
            continue
        if sheet.delimiter and any(row.cells[len(columns) :]):
            raise InputError(
                f"{path}, {row.place}: it has more cells than the header. "
                f"Put quotes round a number or a text that has a '{sheet.delimiter}' in it."
            )
        yield _Entry(row.place, *cells)


def _unit_words(text: str) -> str:
    words = re.sub(r"[.^]", "", normalise(text)).replace("feet", "foot").split()
    return " ".join(word if word == "us" else word.removesuffix("s") for word in words)


def _unit_size(text: str, measure: Measure) -> float:
    """Return the size of a unit such as "board feet", "per m³", "minutes per part" or "box of 200"."""
    words = re.sub(r"^(per |/ ?|\w+ of )|( per (?!cent)| ?/).*", "", _unit_words(text[:80]))
    count, unit = re.fullmatch(r"(\d+(?:[.,]\d\d?)?(?![\d.,]))? ?(.*)", words).groups()  # type: ignore[union-attr]
    for name, size in UNITS[measure].items():
        if unit in (name, *_SPELLINGS.get(name, name).split("|")) and (many := parse_number(count or "1", "")):
            return many * size
    raise InputError(f"the unit '{text[:40]}' is not one of {', '.join(UNITS[measure])}.")


class _Reader:
    """Reads the rows of one list."""

    def __init__(self, path: Path, sheet: Sheet, entries: list[_Entry], remark: Callable[[str], None]) -> None:
        self._path, self._remark = path, remark
        self._currencies: dict[str, None] = {}
        self._rows: dict[str, list[_Entry]] = {}
        for entry in entries:
            if name := _NAMES.get(_key(entry.item)):
                self._rows.setdefault(name, []).append(entry)
            elif entry.price or entry.value:
                like = get_close_matches(_key(entry.item[:80]), _NAMES, 1, 0.75)
                hint = f" Is it {_NAMES[like[0]]}?" if like else ""
                item = single_line(entry.item[:40])
                remark(f"{path}, {entry.place}: '{item}' is not an item that a quote uses, and is left out.{hint}")
        marks = decimal_marks(self._numbers()) if sheet.delimiter else {"."}
        self._decimal_mark = marks.pop() if len(marks) == 1 else ""

    def _numbers(self) -> Iterator[str]:
        for name, entries in self._rows.items():
            for entry in entries if name not in TEXTS else ():
                with suppress(InputError):  # it is refused later, with its row
                    yield split_number(entry.price if name in PRICED_ITEMS else entry.value)[0]

    @contextmanager
    def _at(self, entry: _Entry) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._path}, {entry.place}, {single_line(entry.item)}: {error}") from None

    def _number(self, text: str) -> tuple[float, str]:
        if isinstance(text, UnreadableCell):
            raise InputError(f"{text}.")
        digits, word = split_number(text)
        if (number := parse_number(digits, self._decimal_mark)) > _MAX_NUMBER:
            raise InputError(f"'{text}' is over the limit of {_MAX_NUMBER:,.0f}.")
        return number, word

    def _single(self, name: str, column: str) -> _Entry:
        """Return the item's row. Two rows that disagree are refused."""
        filled = [entry for entry in self._rows[name] if not is_missing(getattr(entry, column))]
        if other := next((entry for entry in filled if entry[2:] != filled[0][2:]), None):
            raise InputError(f"{self._path}: {filled[0].place} and {other.place} both give {name}. Keep one.")
        return (filled or self._rows[name])[0]

    def _price(self, name: str) -> Price:
        with self._at(entry := self._single(name, "price")):
            unit, size = single_line(entry.unit) or "each", _unit_size(entry.unit, PRICED_ITEMS[name].measure)
            if is_missing(entry.price):
                return Price(None, unit, size)
            money, word = self._number(entry.price)
            if word and not is_currency(word):
                raise InputError(
                    f"'{entry.price}' is not an amount of money. Write the number, and its unit under unit."
                )
            self._currencies |= {word: None} if word else {}
            return Price(money, unit, size)

    def _assumption(self, name: str) -> float | None:
        measure = ASSUMPTIONS[name].measure
        with self._at(entry := self._single(name, "value")):
            if is_missing(entry.value):
                return None
            number, word = self._number(entry.value)
            amount = number * _unit_size(word or entry.unit, measure)
            if measure is Measure.SHARE and not word and 0 < number < 1:  # as a workbook stores a cell that shows 15%
                self._remark(f"{self._path}, {entry.place}: {name} of {entry.value} is read as {100 * number:g} %.")
                amount = number
            if name == "margin" and amount >= 1:
                raise InputError("it is a share of the price, so it must be under 100 %.")
            if measure is Measure.LENGTH and amount < 1e-4:
                raise InputError("it must be 0.1 mm or more.")
            return amount

    def _paragraphs(self, name: str) -> tuple[str, ...]:
        entries = self._rows.get(name, [])
        for entry in entries:
            if isinstance(entry.value, UnreadableCell):
                raise InputError(f"{self._path}, {entry.place}, {name}: {entry.value}.")
        lines = tuple(filter(None, (single_line(line) for entry in entries for line in entry.value.splitlines())))
        check_limit(f"{self._path}, {name}", sum(map(len, lines)), _MAX_CHARACTERS[name], "characters")
        return lines

    def _remark_on(self, names: list[str], text: str) -> None:
        if names:
            rest = [f"{len(names) - _MAX_NAMED} more"] if names[_MAX_NAMED:] else []
            self._remark(f"{self._path}: {text.format(join_and([*names[:_MAX_NAMED], *rest]))}")

    def read(self, has_values: bool) -> PriceList:
        rows = self._rows
        prices = {name: self._price(name) for name in PRICED_ITEMS if name in rows}
        assumptions = {name: self._assumption(name) for name in ASSUMPTIONS if name in rows and has_values}
        if len(self._currencies) > 1:
            raise InputError(f"{self._path}: its prices are in {join_and(list(self._currencies))}. Use one currency.")
        for names, column, text in (
            ((*ASSUMPTIONS, *TEXTS), "price", "the price of {} is not used, as only their value counts."),
            (PRICED_ITEMS, "value", "the value of {} is not used, as only their price counts."),
        ):
            self._remark_on([name for name in names if any(getattr(row, column) for row in rows.get(name, ()))], text)
        absent = [name for name in ASSUMPTIONS if name not in assumptions]
        self._remark_on(absent, "it has no value for {}, so those of a new list are used.")
        currency = "".join(self._paragraphs("currency")) or "".join(self._currencies)
        return PriceList(prices, assumptions, ", ".join(self._paragraphs("maker")), currency, self._paragraphs("terms"))


def read_price_list(path: Path, remark: Callable[[str], None] = _log.warning) -> PriceList:
    """Read a price list from a text table or a workbook. `remark` is told of anything that is left out or assumed."""
    if is_workbook(content := read_bytes(path, _MAX_MEGABYTES)):
        sheets = read_workbook(path, content, remark)
    else:
        sheets = [read_delimited(path, read_text(path, _MAX_MEGABYTES), _score_header)]
    sheet, columns, rows = _find_list(path, sheets)
    return _Reader(path, sheet, list(_entries(path, sheet, columns, rows)), remark).read("value" in columns)
