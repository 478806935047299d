"""Draws one fair curve past a lumpy edge, so that a piece keeps all the wood that it needs."""

from collections.abc import Iterable

import numpy as np
from scipy.interpolate import BSpline
from scipy.optimize import linprog

from bodyaware_studio.arrays import Array


def fair_curve_under(x: Array, limits: Array, knots: Iterable[float] = (), pinned: bool = False) -> BSpline:
    """Return the highest cubic spline that stays under the limits, and never changes the way that it bends.

    `x` ascends. The curve can bend tightly between its inner `knots`. If it is `pinned`, it starts at the first limit.
    """
    all_knots = np.pad([x[0], *(knot for knot in knots if x[0] < knot < x[-1]), x[-1]], 3, "edge")
    basis = BSpline(all_knots, np.eye(len(all_knots) - 4), 3)
    heights, bends = basis(x), basis(np.unique(all_knots), 2)
    bounds = [(limits[0] if pinned else None, None)] + [(None, None)] * (heights.shape[1] - 1)
    rows, most = np.vstack([heights, bends]), np.append(limits, np.zeros(len(bends)))
    return BSpline(all_knots, linprog(-heights.sum(axis=0), rows, most, bounds=bounds).x, 3)
