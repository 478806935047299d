"""Fits B-splines with as few control points as a tolerance allows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import BSpline, make_interp_spline

from bodyaware_studio.arrays import Array

_COUNTS = (2, 4, 5, 6, 7, 9, 11, 13, 16, 19, 23, 27, 33, 39, 47, 55)  # of control points, tried in turn
_SMOOTH_DEGREE = 4


@dataclass(frozen=True, eq=False)
class Basis:
    """The knots of a clamped B-spline, and its weights if it is rational."""

    degree: int
    knots: Array
    weights: Array | None = None

    @classmethod
    def uniform(cls, count: int, degree: int) -> "Basis":
        """Return the basis for this many control points, of a lower degree if they are too few."""
        degree = min(degree, count - 1)
        return cls(degree, np.pad(np.linspace(0, 1, count - degree + 1), degree, "edge"))

    @property
    def all_weights(self) -> Array:
        return np.ones(len(self.knots) - self.degree - 1) if self.weights is None else self.weights


LINE = Basis.uniform(2, 1)
# Its control points are the arc's ends and, between them, the corner that it rounds.
QUARTER_ARC = Basis(2, np.repeat([0.0, 1.0], 3), np.array([1, 0.5**0.5, 1]))


def interpolated(curves: Callable[[Array], Array], tolerance: float, most: int) -> tuple[Array, Array, Basis]:
    """Return the parameters, control points and basis of the smallest splines that follow some curves closely enough.

    `curves` maps n parameters in 0..1 to (n, ..., 3) points. The splines have `most` control points at most.
    """
    probes = np.linspace(0, 1, 101)
    wanted = curves(probes)
    for count in (each for each in _COUNTS if each <= most):
        places = np.linspace(0, 1, count)
        spline = make_interp_spline(places, curves(places), min(3, count - 1))
        if np.abs(spline(probes) - wanted).max() < tolerance:
            break
    return places, spline.c, Basis(spline.k, spline.t)


def approximated(points: Array, inward: Array, tolerance: float, most: int) -> tuple[Array, Basis] | None:
    """Return the control points and basis of the smallest smooth splines near the (n, ..., 3) points of some curves.

    They keep the ends, and leave them in the (2, ..., 3) directions `inward`. None if `most` points are not enough.
    """
    wanted, inward = points.reshape(len(points), -1), inward.reshape(2, -1)
    distances = np.append(0, np.linalg.norm(np.diff(wanted, axis=0), axis=1).cumsum())
    slopes = distances[-1] * inward / np.linalg.norm(inward, axis=1, keepdims=True)
    for count in (each for each in _COUNTS[1:] if each <= most):
        basis, poles = Basis.uniform(count, _SMOOTH_DEGREE), np.zeros((count, wanted.shape[1]))
        shares = BSpline(basis.knots, np.eye(count), basis.degree)(distances / distances[-1])
        poles[[0, -1]] = wanted[[0, -1]]
        poles[[1, -2]] = wanted[[0, -1]] + slopes / (count - basis.degree) / basis.degree
        poles[2:-2] = np.linalg.lstsq(shares[:, 2:-2], wanted - shares @ poles)[0]
        if np.abs(shares @ poles - wanted).max() < tolerance:
            return poles.reshape(count, *points.shape[1:]), basis
    return None
