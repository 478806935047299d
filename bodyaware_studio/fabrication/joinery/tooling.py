"""The drills and chisels that joints are sized for."""

import math
from collections.abc import Sequence
from itertools import combinations

from bodyaware_studio.chairs.materials import CHISELS_MM

# Sizes in millimetres that are sold, each with the size in inches that lies within 0.6 mm of it.
DRILLS = {
    5: "3/16", 6: "1/4", 8: "5/16", 10: "3/8", 11: "7/16", 13: "1/2", 14: "9/16", 16: "5/8", 19: "3/4",
    22: "7/8", 25: "1", 28: "1 1/8", 32: "1 1/4", 35: "1 3/8", 38: "1 1/2", 40: "1 9/16", 45: "1 3/4",
}  # fmt: skip
_DRILLS_M = tuple(size / 1000 for size in DRILLS)
CHISELS = {size: DRILLS[size] for size in CHISELS_MM}
MOST_DRILLS = 4  # for the tenons of one chair
REAMER_DEGREES = 6.0  # the included angle of a chairmaker's tapered reamer


def floor_mm(size: float) -> float:
    """Round a length in metres down to whole millimetres."""
    return math.floor(1000 * size + 1e-3) / 1000


def largest_drill(size: float, drills: Sequence[float] = _DRILLS_M) -> float:
    """Return the largest of the sorted drills that is no larger than this, or else the smallest."""
    return max((each for each in drills if each <= size + 1e-6), default=drills[0])


def choose_drills(holes: Sequence[tuple[float, float]], count: int) -> list[float]:
    """Return at most `count` drills for holes that are given as their greatest diameter and their importance.

    No hole is drilled too large, so the smallest keeps its drill. The rest are chosen to lose the least strength.
    """
    importance: dict[float, float] = {}
    for size, weight in holes:
        drill = largest_drill(size)
        importance[drill] = importance.get(drill, 0.0) + weight
    if len(wanted := sorted(importance)) <= count:
        return wanted

    def loss(drills: list[float]) -> float:
        return sum(weight * ((size / largest_drill(size, drills)) ** 3 - 1) for size, weight in importance.items())

    return min(([wanted[0], *others] for others in combinations(wanted[1:], count - 1)), key=loss)
