"""The data and text styles that the pages of a shop pack share."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from reportlab.lib.units import mm
from reportlab.platypus import Flowable

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.fabrication.joinery.hardware import Hardware, hardware_of
from bodyaware_studio.fabrication.joinery.wood_checks import WoodNote, wood_notes
from bodyaware_studio.fabrication.workshop.forms import BendingForm, forms_of
from bodyaware_studio.fabrication.workshop.items import Item, items_of
from bodyaware_studio.fabrication.workshop.stock import Blank, blank_of
from bodyaware_studio.reporting.exports.page import PAPER, paragraph, table
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.text import join_and

MARGIN_MM, FOOTER_MM = 12.0, 6.0


@dataclass(frozen=True, eq=False)
class ShopJob:
    """One chair's parts and blanks, with the length formats and the page size of its shop pack."""

    subject: Subject

    @property
    def assembly(self) -> Assembly:
        assert self.subject.result.chair.tree is not None
        return self.subject.result.chair.tree

    @cached_property
    def items(self) -> dict[Part, Item]:
        return {item.part: item for item in items_of(self.subject.result.chair)}

    @cached_property
    def blanks(self) -> dict[Item, Blank]:
        return {item: blank_of(item) for item in self.items.values() if item.has_blank}

    @property
    def hardware(self) -> list[Hardware]:
        return hardware_of(self.assembly)

    @cached_property
    def wood_notes(self) -> list[WoodNote]:
        return wood_notes(self.assembly)

    @cached_property
    def forms(self) -> list[BendingForm]:
        return forms_of(self.items.values())

    def title_of(self, items: list[Item]) -> str:
        """Return the items' names, each with the numbers of those that have it."""
        numbers = defaultdict(list)
        for item in sorted(items, key=lambda item: item.number):
            numbers[item.part.label].append(str(item.number))
        return join_and([f"{label} ({', '.join(each)})" for label, each in numbers.items()])

    def form_name(self, item: Item) -> str:
        return next(f"form {number}" for number, form in enumerate(self.forms, 1) if item in form.items)

    @property
    def fmt(self) -> LengthFormat:
        """The format for lengths: whole millimetres, or sixteenths of an inch."""
        return self.subject.length_format

    @property
    def page(self) -> Array:
        return np.array(PAPER[self.subject.page]) / mm

    @property
    def room(self) -> Array:
        """The width and height that may be drawn in, in millimetres."""
        return self.page - 2 * MARGIN_MM - [0, FOOTER_MM]

    def columns(self, *widths: float) -> list[float]:
        """Return a table's column widths. A width of 0 takes the rest of the page."""
        return [width or self.room[0] - sum(widths) for width in widths]

    def step_table(self, steps: list[str]) -> Flowable:
        rows = [("", "Step"), *((str(number), step) for number, step in enumerate(steps, 1))]
        return table(rows, self.columns(8, 0), longest=None)


def heading(text: str, size: float = 13, before: float = 10) -> Flowable:
    flowable = paragraph(text, size, True, before)
    flowable.keepWithNext = True
    return flowable


def note(text: str) -> Flowable:
    return paragraph(text, 8.3)
