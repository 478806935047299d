"""How unlike a chair one reading of a mesh is.

Oddness is 0 for an ordinary chair, and each thing that few chairs have adds about 1. The ranges were set on the 59
published chairs of the evaluations and on generated ones, each read in every frame.
"""

import math

import numpy as np
from scipy.ndimage import maximum_filter, minimum_filter

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import Backrest, PreparedChair, Seat, grid
from bodyaware_studio.geometry.vectors import BACKWARD, DOWN

_MOST_OVERHANG = -0.2  # radians; what leans further over a seat is no back
_LONG_SEAT_M = 0.85
_SMALLEST_TABLE_M, _HIGHEST_TABLE_M = 0.5, 1.2
_NO_BACK = 2.5  # nearly anything has a flat side that passes for a stool


def _outside(value: float, low: float = -np.inf, high: float = np.inf, *, step: float, most: float = np.inf) -> float:
    return min(max(low - value, value - high, 0.0) / step, most)


def back_of(seat: Seat) -> Backrest | None:
    return seat.back if seat.back and seat.back.recline > _MOST_OVERHANG else None


def stance_oddness(steadiness: float, lost_symmetry: float, top_forward: float) -> float:
    """A chair stands, is alike on its left and its right, and is highest at the rear. See `Shape` for the units."""
    return (
        _outside(steadiness, 0.12, step=0.06, most=5)
        + _outside(lost_symmetry, high=0.08, step=0.08, most=4)
        + _outside(top_forward, high=0.1, step=0.12, most=4)
    )


def size_oddness(extents: Array) -> float:
    """`extents` is the width, height and depth over all, in metres."""
    width, height, depth = extents
    return (
        _outside(height, 0.4, step=0.08)
        + _outside(height, high=1.3, step=0.2)
        + _outside(min(width, depth), 0.27, step=0.04)
    )


def is_too_large(seat: Seat, extents: Array) -> bool:
    """Whether its sizes cannot be believed together. A bar stool is high and a sofa is deep, but no chair is both."""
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
    """Whether it is smaller than any chair or stool for an adult."""
    return bool(seat.height < 0.31 and extents[1] < 0.7 and (seat.depth < 0.32 or back_of(seat) is None))


def is_on_legs(chair: PreparedChair, seat: Seat) -> bool:
    """Return whether one can see through from front to rear anywhere under the seat."""
    across, heights = np.linspace(-0.4, 0.4, 9)[:, None] * seat.width, np.linspace(0.3, 0.7, 5) * seat.height
    origins = grid(seat.middle_x + across, heights, chair.bvh.bounds[5] + 0.01)
    return bool(np.isinf(chair.bvh.cast(origins, BACKWARD)[0]).any())


def has_table_top(chair: PreparedChair, seat: Seat) -> bool:
    """Whether there is a level top, well above the seat, that is too broad for an arm or a writing tablet."""
    left, _, rear, right, top, front = chair.bvh.bounds
    step = max(0.04, (right - left) / 150, (front - rear) / 150)
    origins = grid(np.arange(left, right, step)[:, None], top + 0.01, np.arange(rear, front, step))
    heights = top - np.minimum(chair.bvh.cast(origins, DOWN)[0], top + 1)
    side = math.ceil(_SMALLEST_TABLE_M / step)
    lowest, highest = (each(heights, side, mode="constant") for each in (minimum_filter, maximum_filter))
    return bool(((lowest > seat.height + 0.12) & (lowest < _HIGHEST_TABLE_M) & (highest - lowest < 0.02)).any())


def seat_oddness(seat: Seat, extents: Array, top_forward: float) -> float:
    _, height, depth = extents
    oddness = _outside(seat.height, 0.36, step=0.1, most=2) + _outside(seat.width, 0.3, step=0.06)
    oddness += _outside(seat.depth, 0.28, step=0.08)
    if (back := back_of(seat)) is None:
        # A stool is all seat. The face of a chair that lies on its front has legs sticking out behind.
        return (
            _NO_BACK
            + oddness
            + _outside(seat.height, high=0.55, step=0.2)
            + _outside(seat.depth, high=0.48, step=0.12, most=3)
            + _outside(abs(seat.slope), high=0.1, step=0.08)
            + _outside(depth - seat.depth, high=0.15, step=0.1, most=3)
            + _outside(height - seat.height, high=0.15, step=0.15, most=3)
        )
    if seat.depth < _LONG_SEAT_M or back.recline < 0.25:  # not a lounger
        oddness += _outside(seat.depth, high=0.65, step=0.2, most=3) + _outside(back.recline, high=0.65, step=0.2)
        # A chair that stands on its arms and its back offers the back's rear as a steep seat.
        oddness += _outside(seat.slope, -0.15, 0.28, step=0.04, most=4)
    if seat.height < 0.25:  # an upturned stool is like a floor chair, but its legs rise all round
        oddness += _outside(top_forward, high=-0.3, step=0.06, most=5)
    # A high seat is a bar stool's, and small. High, deep and tall together are a chair at the wrong size.
    oddness += _outside(seat.height, high=0.56, step=0.05, most=1) * (
        _outside(seat.depth, high=0.52, step=0.05, most=3) + _outside(back.height, high=0.55, step=0.1, most=2)
    )
    # Seat and back both tilt rearward. A chair lying on its back has the same two planes, tilted forward.
    return (
        oddness
        + _outside(seat.slope + back.recline, 0.1, step=0.1, most=4)
        + _outside(seat.height, high=0.55, step=0.2)
        + _outside(back.height, high=0.75, step=0.15)
    )
