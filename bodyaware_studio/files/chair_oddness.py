"""How unlike a chair one reading of a mesh is.

Oddness is 0 for an ordinary chair, and each thing that few chairs have adds about 1. The ranges were set on the 59
published chairs of the evaluations and on generated ones, each read in every frame.
"""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.sitting.seat import Backrest, Seat

_MOST_OVERHANG = -0.2  # radians; what leans further over a seat is no back
_LONG_SEAT_M = 0.85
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


def seat_oddness(seat: Seat, extents: Array) -> float:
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
