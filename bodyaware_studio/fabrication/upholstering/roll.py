"""Lays a chair's fabric out on the roll, as rectangles that all have the nap running the same way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array

ROLL_WIDTH_M, SELVEDGE_M = 1.4, 0.02
USABLE_WIDTH_M = ROLL_WIDTH_M - 2 * SELVEDGE_M
_STEP_M, _SOLD_BY_M = 0.01, 0.1


class FabricCut(NamedTuple):
    """A rectangle of fabric. Its length lies along the roll."""

    name: str
    quantity: int
    width: float
    length: float

    @classmethod
    def around(cls, name: str, quantity: int, size: Array | Sequence[float]) -> "FabricCut":
        """Return the rectangle, in whole centimetres, that holds a piece of this size."""
        width, length = (_STEP_M * math.ceil(each / _STEP_M - 1e-6) for each in size)
        return cls(name, quantity, width, length)


@dataclass(frozen=True, eq=False)
class RollPlan:
    places: list[tuple[FabricCut, Array]]  # each rectangle's corner: inside the selvedge, and along the roll

    @property
    def length(self) -> float:
        """The metres to buy."""
        used = max(corner[1] + cut.length for cut, corner in self.places)
        return _SOLD_BY_M * math.ceil(used / _SOLD_BY_M - 1e-6)


def _packed(cuts: Sequence[FabricCut]) -> RollPlan:
    """Put each rectangle in turn as near to the roll's start as it will go."""
    used, places = np.zeros(round(USABLE_WIDTH_M / _STEP_M), int), []
    for cut in cuts:
        width, length = round(cut.width / _STEP_M), round(cut.length / _STEP_M)
        for _ in range(cut.quantity):
            starts = np.lib.stride_tricks.sliding_window_view(used, width).max(axis=1)
            across = int(starts.argmin())
            used[across : across + width] = starts[across] + length
            places.append((cut, _STEP_M * np.array([across, starts[across]])))
    return RollPlan(places)


def plan_roll(cuts: Sequence[FabricCut]) -> RollPlan:
    """Return the shortest of the plans that start with the longest, the widest and the largest rectangles."""
    sizes = np.array([(cut.length, cut.width, cut.length * cut.width) for cut in cuts])
    plans = (_packed([cuts[each] for each in np.argsort(-size, kind="stable")]) for size in sizes.T)
    return min(plans, key=lambda plan: plan.length)
