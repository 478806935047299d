"""Scores how implausible an interpretation of a mesh is as a chair.

The penalty is 0 for an ordinary chair, and each feature that few chairs have adds about 1. Lengths are in metres and
angles in radians. The ranges are calibrated on the 59 published chairs of the evaluations and on generated ones, each
taken in every frame.
"""

import math

import numpy as np
from scipy.ndimage import maximum_filter, minimum_filter

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import Backrest, PreparedChair, Seat, grid
from bodyaware_studio.geometry.vectors import BACKWARD, DOWN

_MAX_OVERHANG = -0.2  # radians; what leans further over a seat is no back
_LONG_SEAT_M = 0.85
_SMALLEST_TABLE_M, _HIGHEST_TABLE_M = 0.5, 1.2
_NO_BACK_PENALTY = 2.5  # nearly anything has a flat side that passes for a stool


def _excess(value: float, low: float = -np.inf, high: float = np.inf, *, step: float, cap: float = np.inf) -> float:
    """Return how many steps the value lies outside its range, up to `cap`."""
    return min(max(low - value, value - high, 0.0) / step, cap)


def back_of(seat: Seat) -> Backrest | None:
    """Return the seat's backrest, unless that overhangs the seat."""
    return seat.back if seat.back and seat.back.recline > _MAX_OVERHANG else None


def orientation_penalty(stability: float, lost_symmetry: float, top_forward: float) -> float:
    """Penalise a chair that topples, is asymmetric or is highest in front. The units are `ShapeAnalysis`'s."""
    return (
        _excess(stability, 0.12, step=0.06, cap=5)
        + _excess(lost_symmetry, high=0.08, step=0.08, cap=4)
        + _excess(top_forward, high=0.1, step=0.12, cap=4)
    )


def size_penalty(extents: Array) -> float:
    """Penalise an unusual overall size. `extents` is the width, height and depth."""
    width, height, depth = extents
    return (
        _excess(height, 0.4, step=0.08)
        + _excess(height, high=1.3, step=0.2)
        + _excess(min(width, depth), 0.27, step=0.04)
    )


def is_too_large(seat: Seat, extents: Array) -> bool:
    """Return whether the sizes are implausible together. A bar stool is high and a sofa deep, but no chair is both."""
    _, height, depth = extents
    if seat.height > 0.86 or height > 1.65 or depth > 2.35:
        return True
    if seat.width > 0.9 and seat.height > 0.53:  # a sofa or a bench
        return True
    # Each size is taken over a dining chair's. Sofas and headrests are common, so width and back count only so far.
    ratios = [seat.depth / 0.42, min(seat.width, 0.68) / 0.45]
    if (back := back_of(seat)) is None:
        return bool(seat.height > 0.55 and np.prod(ratios) ** (1 / 2) > 1.28)
    # Scaling a chair up deepens it too. One that is made for a broad sitter is much wider than it is deep.
    if seat.depth < 0.58 and depth < 0.8 and 1.14 * seat.depth < seat.width < 0.75:
        return False
    bulk = np.prod([*ratios, min(back.height, 0.68) / 0.42]) ** (1 / 3)
    is_lounger = seat.depth >= _LONG_SEAT_M and seat.height < 0.5
    return bool(not is_lounger and bulk > np.interp(seat.height, [0.42, 0.48, 0.53, 0.56], [1.7, 1.48, 1.35, 1.22]))


def is_too_small(seat: Seat, extents: Array) -> bool:
    """Return whether the chair is smaller than any chair or stool for an adult."""
    return bool(seat.height < 0.31 and extents[1] < 0.7 and (seat.depth < 0.32 or back_of(seat) is None))


def is_on_legs(chair: PreparedChair, seat: Seat) -> bool:
    """Return whether one can see through from front to rear anywhere under the seat."""
    across, heights = np.linspace(-0.4, 0.4, 9)[:, None] * seat.width, np.linspace(0.3, 0.7, 5) * seat.height
    origins = grid(seat.middle_x + across, heights, chair.bvh.bounds[5] + 0.01)
    return bool(np.isinf(chair.bvh.cast(origins, BACKWARD)[0]).any())


def has_table_top(chair: PreparedChair, seat: Seat) -> bool:
    """Return whether a level surface well above the seat is too broad for an arm or a writing tablet."""
    left, _, rear, right, top, front = chair.bvh.bounds
    step = max(0.04, (right - left) / 150, (front - rear) / 150)
    origins = grid(np.arange(left, right, step)[:, None], top + 0.01, np.arange(rear, front, step))
    heights = top - np.minimum(chair.bvh.cast(origins, DOWN)[0], top + 1)
    side = math.ceil(_SMALLEST_TABLE_M / step)
    lowest, highest = (each(heights, side, mode="constant") for each in (minimum_filter, maximum_filter))
    return bool(((lowest > seat.height + 0.12) & (lowest < _HIGHEST_TABLE_M) & (highest - lowest < 0.02)).any())


def seat_penalty(seat: Seat, extents: Array, top_forward: float) -> float:
    """Penalise a seat and a back of unusual size or slope."""
    _, height, depth = extents
    penalty = _excess(seat.height, 0.36, step=0.1, cap=2) + _excess(seat.width, 0.3, step=0.06)
    penalty += _excess(seat.depth, 0.28, step=0.08)
    if (back := back_of(seat)) is None:
        # A stool is all seat. The face of a chair that lies on its front has legs sticking out behind.
        return (
            _NO_BACK_PENALTY
            + penalty
            + _excess(seat.height, high=0.55, step=0.2)
            + _excess(seat.depth, high=0.48, step=0.12, cap=3)
            + _excess(abs(seat.slope), high=0.1, step=0.08)
            + _excess(depth - seat.depth, high=0.15, step=0.1, cap=3)
            + _excess(height - seat.height, high=0.15, step=0.15, cap=3)
        )
    if seat.depth < _LONG_SEAT_M or back.recline < 0.25:  # not a lounger
        penalty += _excess(seat.depth, high=0.65, step=0.2, cap=3) + _excess(back.recline, high=0.65, step=0.2)
        # A chair that stands on its arms and its back offers the back's rear as a steep seat.
        penalty += _excess(seat.slope, -0.15, 0.28, step=0.04, cap=4)
    if seat.height < 0.25:  # an upturned stool is like a floor chair, but its legs rise all round
        penalty += _excess(top_forward, high=-0.3, step=0.06, cap=5)
    # A high seat is a bar stool's, and small. High, deep and tall together are a chair at the wrong size.
    penalty += _excess(seat.height, high=0.56, step=0.05, cap=1) * (
        _excess(seat.depth, high=0.52, step=0.05, cap=3) + _excess(back.height, high=0.55, step=0.1, cap=2)
    )
    # Seat and back both tilt rearward. A chair lying on its back has the same two planes, tilted forward.
    return (
        penalty
        + _excess(seat.slope + back.recline, 0.1, step=0.1, cap=4)
        + _excess(seat.height, high=0.55, step=0.2)
        + _excess(back.height, high=0.75, step=0.15)
    )
