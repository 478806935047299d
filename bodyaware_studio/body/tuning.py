"""Regularised least squares, which adjusts a body's controls until its measurements meet their targets."""

from collections.abc import Callable

import numpy as np

from bodyaware_studio.arrays import Array


def numeric_jacobian(function: Callable[[Array], Array], at: Array) -> Array:
    """Return the Jacobian of a function of the controls, by central differences over one standard deviation."""
    return np.column_stack([function(at + step) - function(at - step) for step in 0.5 * np.eye(len(at))])


def gain_matrix(jacobian: Array, covariance: Array, tolerances: Array) -> Array:
    """Return the matrix that turns errors into the likeliest change of the controls that corrects them."""
    weighted = jacobian.T / tolerances**2
    return np.linalg.solve(weighted @ jacobian + np.linalg.inv(covariance), weighted)


def gauss_newton(
    measure: Callable[[Array], Array], targets: Array, start: Array, jacobian: Array, gains: Array, rounds: int
) -> Array:
    """Return the controls after Gauss-Newton steps with a fixed Jacobian, and with `start` as the prior's mean.

    The number of rounds is fixed so that the result is continuous in `targets`.
    """
    controls = start
    for _ in range(rounds):
        controls = start + gains @ (targets - measure(controls) + jacobian @ (controls - start))
    return controls
