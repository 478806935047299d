"""Prices the chairs of an order. Nothing that is missing from the price list is ever taken as zero."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bodyaware_studio.fabrication.quoting.copies import check_copies
from bodyaware_studio.fabrication.quoting.price_list import OPERATIONS, PRICED_ITEMS, SET_UPS, Price, PriceList
from bodyaware_studio.fabrication.quoting.takeoff import Takeoff, Usage


class Line(NamedTuple):
    """A material or an operation, for one chair."""

    item: str
    quantity: float | None  # in the price's unit; None if an assumption is missing
    price: Price
    count: float = 0.0  # of an operation: how often it is done
    detail: str = ""  # of a material: its sizes
    allowances: tuple[str, ...] = ()  # of a material: the assumptions in its quantity

    @property
    def cost(self) -> float | None:
        return None if self.quantity is None or self.price.money is None else self.quantity * self.price.money


class Sums(NamedTuple):
    """Money. `net` and `tax` are rounded to cents, so that the figures that a client sees add up."""

    materials: float
    labour: float
    overhead: float
    margin: float
    net: float
    tax: float

    @property
    def total(self) -> float:
        return round(self.net + self.tax, 2)


@dataclass(frozen=True)
class ChairQuote:
    """The price of one chair, with its share of the order's set-up."""

    materials: tuple[Line, ...]
    operations: tuple[Line, ...]
    missing: tuple[str, ...]  # the rows that this chair needs, and that are empty
    sums: Sums | None  # None if anything is missing

    @property
    def hours(self) -> float | None:
        each = [line.quantity for line in self.operations]
        return None if None in each else sum(filter(None, each))

    @property
    def total(self) -> float | None:
        return self.sums.total if self.sums else None


@dataclass(frozen=True)
class Quote:
    """The price of an order: `copies` of each of its chairs."""

    prices: PriceList
    chairs: tuple[ChairQuote, ...]
    copies: int

    @property
    def count(self) -> int:
        return self.copies * len(self.chairs)

    @property
    def missing(self) -> list[str]:
        return list(dict.fromkeys(name for chair in self.chairs for name in chair.missing))

    @property
    def hours(self) -> float | None:
        each = [chair.hours for chair in self.chairs]
        return None if None in each else self.copies * sum(filter(None, each))

    @property
    def sums(self) -> Sums | None:
        if self.missing:
            return None
        each = [chair.sums for chair in self.chairs if chair.sums]
        sums = Sums(*(self.copies * sum(column) for column in zip(*each, strict=True)))
        return sums._replace(tax=round(sums.net * (self.prices.assumption("tax") or 0.0), 2))  # rounded only once

    @property
    def total(self) -> float | None:
        return self.sums.total if self.sums else None


def _with_allowances(usage: Usage, prices: PriceList) -> float | None:
    """Return the amount to buy, or None if the list leaves one of its allowances empty."""
    waste = prices.assumption(usage.waste) if usage.waste else 0.0
    times, over = (prices.assumption(name) if name else 1.0 for name in (usage.times, usage.over))
    return None if waste is None or times is None or over is None else usage.amount * (1 + waste) * times / over


def _material_lines(takeoff: Takeoff, prices: PriceList, imperial: bool) -> Iterator[Line]:
    for item in filter(takeoff.materials.__contains__, PRICED_ITEMS):
        usage, price = takeoff.materials[item], prices.price(item, imperial)
        amount = _with_allowances(usage, prices)
        yield Line(item, amount and amount / price.size, price, detail=usage.detail, allowances=usage.allowances)


def _operation_lines(counts: dict[str, float], prices: PriceList) -> Iterator[Line]:
    rate = prices.price("labour")
    hourly = Price(rate.money and rate.money / rate.size, "hour", 1.0)
    for name in filter(counts.get, (*OPERATIONS, *SET_UPS)):
        hours = prices.assumption(name)
        yield Line(name, hours and hours * counts[name], hourly, counts[name])


def _quote_chair(takeoff: Takeoff, set_up: dict[str, float], prices: PriceList, imperial: bool) -> ChairQuote:
    materials = tuple(_material_lines(takeoff, prices, imperial))
    operations = tuple(_operation_lines(takeoff.operations | set_up, prices))
    allowances = (name for line in materials for name in line.allowances)
    needed = dict.fromkeys([*(line.item for line in operations), *allowances, "overhead", "margin", "tax"])
    missing = [item for item in ("labour", *(line.item for line in materials)) if prices.price(item).money is None]
    missing += [name for name in needed if prices.assumption(name) is None]
    if missing:
        return ChairQuote(materials, operations, tuple(missing), None)
    bought, labour = (sum(line.cost or 0.0 for line in lines) for lines in (materials, operations))
    overhead, margin, tax = (prices.assumption(name) or 0.0 for name in ("overhead", "margin", "tax"))
    cost = (bought + labour) * (1 + overhead)
    net = round(cost / (1 - margin), 2)
    sums = Sums(bought, labour, (bought + labour) * overhead, net * margin, net, round(net * tax, 2))
    return ChairQuote(materials, operations, (), sums)


def price_order(takeoffs: Sequence[Takeoff], prices: PriceList, copies: int = 1, imperial: bool = False) -> Quote:
    """Price chairs that are made together. `imperial` gives the units of the items that the list lacks."""
    check_copies(copies)
    forms = Counter[str]()
    for takeoff in takeoffs:
        forms |= takeoff.bent_shapes  # the chairs of a set are alike enough to be bent over the same forms
    count = copies * len(takeoffs)
    set_up = {"set-up": 1 / count, "forms": forms.total() / count}
    return Quote(prices, tuple(_quote_chair(each, set_up, prices, imperial) for each in takeoffs), copies)
