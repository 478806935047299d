"""Adjusts a figure's controls until the tape reads what is wanted."""

from collections.abc import Callable

import numpy as np

from bodyaware_studio.arrays import Array


def slopes(function: Callable[[Array], Array], at: Array, step: float = 0.5) -> Array:
    """The Jacobian of a function of the controls, by central differences."""
    nudges = step * np.eye(len(at))
    return np.column_stack([(function(at + nudge) - function(at - nudge)) / (2 * step) for nudge in nudges])


def gain(jacobian: Array, covariance: Array, tolerances: Array) -> Array:
    """The matrix that turns misses into the likeliest change of the controls that mends them."""
    weighted = jacobian.T / tolerances**2
    return np.linalg.solve(weighted @ jacobian + np.linalg.inv(covariance), weighted)


def tune(
    read: Callable[[Array], Array], wanted: Array, start: Array, jacobian: Array, gains: Array, rounds: int
) -> Array:
    """Gauss-Newton with a fixed Jacobian, and with `start` as the prior's mean.

    The number of rounds is fixed so that the result is continuous in `wanted`.
    """
    controls = start
    for _ in range(rounds):
        controls = start + gains @ (wanted - read(controls) + jacobian @ (controls - start))
    return controls
