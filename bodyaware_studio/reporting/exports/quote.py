"""Writes the itemised quote, which is for the maker and not for the client."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from reportlab.lib.units import mm
from reportlab.platypus import Flowable, PageBreak, Spacer

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.fabrication.quoting.price_list import ASSUMPTIONS, SET_UPS, PriceList
from bodyaware_studio.fabrication.quoting.quote import ChairQuote, Line, Quote, Sums
from bodyaware_studio.io.text import write_csv
from bodyaware_studio.reporting.exports.page import PAPER, paragraph, table, write_pages
from bodyaware_studio.reporting.exports.subject import Subject, client_name
from bodyaware_studio.reporting.wording.prices import describe_left_out, money, why_no_price

_MARGIN_MM, _COLUMN_SHARES = 18, (0.18, 0.35, 0.22, 0.12, 0.13)
_SMALL_PRINT = (
    "The quantities come from the model. The times and the allowances come from the price list, and are assumptions "
    "until you have put in your own. Each cost is rounded by itself, so a column may miss its sum by a cent or two."
)


class _Row(NamedTuple):
    """A row of the quote. One without a unit is a sum."""

    item: str
    basis: str = ""
    quantity: float | None = None
    unit: str = ""
    price: float | None = None
    cost: float | None = None


def _assumed(name: str, prices: PriceList) -> str:
    each, amount = ASSUMPTIONS[name], prices.assumption(name)
    if amount is None:
        return "no value"
    unit = "min" if each.unit == "minute" else each.unit
    return f"{amount / each.unit_size:.4g} {unit}" + (f" per {each.per}" if each.per else "")


def _basis(line: Line, prices: PriceList, chairs: int) -> str:
    if line.item not in ASSUMPTIONS:
        return "; ".join(filter(None, [line.detail, *(f"{name} {_assumed(name, prices)}" for name in line.allowances)]))
    if line.item in SET_UPS and chairs > 1:
        return f"{line.count * chairs:.3g} × {_assumed(line.item, prices)}, shared by {chairs} chairs"
    return f"{line.count:.3g} × {_assumed(line.item, prices)}"


def _sum_rows(sums: Sums | None, prices: PriceList) -> Iterator[_Row]:
    if sums:
        yield _Row("Materials", cost=sums.materials)
        yield _Row("Labour", cost=sums.labour)
        yield _Row("Overhead", f"{_assumed('overhead', prices)} of those two", cost=sums.overhead)
        yield _Row("Margin", f"{_assumed('margin', prices)} of the price before tax", cost=sums.margin)
        yield _Row("Before tax", cost=sums.net)
        yield _Row("Tax", _assumed("tax", prices), cost=sums.tax)
    yield _Row("Total", cost=sums.total if sums else None)


def _chair_rows(chair: ChairQuote, quote: Quote) -> Iterator[_Row]:
    for line in (*chair.materials, *chair.operations):
        basis = _basis(line, quote.prices, quote.count)
        yield _Row(line.item, basis, line.quantity, line.price.unit, line.price.money, line.cost)
    yield from _sum_rows(chair.sums, quote.prices)


def _sections(quote: Quote, names: Sequence[str]) -> list[tuple[str, list[_Row]]]:
    """Return the title and the rows of each chair, after those of the whole order if it has several."""
    sections = [(name, list(_chair_rows(chair, quote))) for name, chair in zip(names, quote.chairs, strict=True)]
    if quote.count == 1:
        return sections
    nets = (chair.sums.net if chair.sums else None for chair in quote.chairs)
    chairs = [
        _Row(name, "before tax", quote.copies, "each", net, net and quote.copies * net)
        for name, net in zip(names, nets, strict=True)
    ]
    return [(f"All {quote.count} chairs", [*chairs, *_sum_rows(quote.sums, quote.prices)]), *sections]


def _cells(row: _Row, currency: str) -> list[str]:
    cost = "missing" if row.cost is None else money(row.cost, currency)
    if not row.unit:
        return [row.item, row.basis, "", "", cost]
    quantity = (
        "missing" if row.quantity is None else f"{row.quantity:.3g}" if row.quantity < 100 else f"{row.quantity:.0f}"
    )
    decimals = 2 if row.price is None or round(row.price, 2) == row.price else 4
    price = "missing" if row.price is None else money(row.price, currency, decimals)
    return [row.item, row.basis, f"{quantity} {row.unit}", price, cost]


def _write(path: Path, subject: Subject, quote: Quote, results: Sequence[Assessment], title: str) -> None:
    names = [client_name(each) for each in results] if results[1:] else ["One chair"]
    sections, currency = _sections(quote, names), quote.prices.currency
    failing = [f"{name} {each.warning}" for name, each in zip(names, results, strict=True) if each.warning]
    notes = [note for note in (why_no_price(quote), describe_left_out(results), *failing) if note]
    if path.suffix.lower() == ".csv":
        rounded = (
            (
                name,
                *row[:2],
                row.quantity and round(row.quantity, 5),
                row.unit,
                row.price,
                row.cost and round(row.cost, 2),
            )
            for name, rows in sections
            for row in rows
        )
        write_csv(path, [("chair", *_Row._fields, "note"), *((*row, " ".join(notes)) for row in rounded)])
        return
    width = PAPER[subject.page][0] / mm - 2 * _MARGIN_MM - 5
    story: list[Flowable] = [paragraph("Itemised quote", 17), paragraph(f"{title}. For the maker, not for the client.")]
    story += [paragraph(note, bold=True) for note in notes]
    for number, (name, rows) in enumerate(sections):
        cells = [[name, "Basis", "Quantity", "Price", "Cost"], *(_cells(row, currency) for row in rows)]
        bold = [0, *(place for place, row in enumerate(rows, 1) if row is rows[-1])]
        story += [PageBreak() if number > 1 else Spacer(0, 4 * mm)]
        story += [table(cells, [share * width for share in _COLUMN_SHARES], bold)]
    write_pages(path, [*story, paragraph(_SMALL_PRINT, 7.5, before=8)], title, subject.page, (_MARGIN_MM, _MARGIN_MM))


def write(path: Path, subject: Subject) -> None:
    assert subject.quote is not None
    title = f"A set of {len(subject.order)} chairs" if subject.order[1:] else subject.title
    _write(path, subject, subject.quote, subject.order, title)


def write_ribs(path: Path, subject: Subject) -> None:
    _write(path, subject, subject.rib_quote, [subject.rib_version.result], f"{subject.title}, as plywood ribs")
