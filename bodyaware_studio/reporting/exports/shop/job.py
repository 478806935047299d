"""What every page of one shop pack reads."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from reportlab.lib.units import mm
from reportlab.platypus import Flowable

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.fabrication.workshop.items import Item, items_of
from bodyaware_studio.fabrication.workshop.stock import Blank, blank_of
from bodyaware_studio.reporting.exports.page import PAPER, paragraph
from bodyaware_studio.reporting.exports.rule import LengthFormat
from bodyaware_studio.reporting.exports.subject import Subject

MARGIN_MM, FOOTER_MM = 12.0, 6.0


@dataclass(frozen=True, eq=False)
class ShopJob:
    subject: Subject

    @property
    def tree(self) -> Assembly:
        tree = self.subject.result.chair.tree
        assert tree is not None
        return tree

    @cached_property
    def items(self) -> dict[Part, Item]:
        return {item.part: item for item in items_of(self.subject.result.chair)}

    @cached_property
    def blanks(self) -> dict[Item, Blank]:
        return {item: blank_of(item) for item in self.items.values()}

    @property
    def rule(self) -> LengthFormat:
        return LengthFormat(self.subject.units.imperial)

    @property
    def rough_rule(self) -> LengthFormat:
        return replace(self.rule, tenths=10)

    @property
    def half_rule(self) -> LengthFormat:
        return replace(self.rule, tenths=5)

    @property
    def page(self) -> Array:
        return np.array(PAPER[self.subject.page]) / mm

    @property
    def room(self) -> Array:
        """Of a page, that may be drawn in."""
        return self.page - 2 * MARGIN_MM - [0, FOOTER_MM]

    def columns(self, *widths: float) -> list[float]:
        """The one that is 0 takes the rest of the page."""
        return [width or self.room[0] - sum(widths) for width in widths]


def heading(words: str, size: float = 13, before: float = 10) -> Flowable:
    text = paragraph(words, size, True, before)
    text.keepWithNext = True
    return text


def note(words: str) -> Flowable:
    return paragraph(words, 8.3)
