"""Adjusts a figure's controls until the tape reads what is wanted."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bodyaware_studio.arrays import Array


def slopes(function: Callable[[Array], Array], at: Array, step: float = 0.5) -> Array:
    """The Jacobian of a function of the controls, by central differences."""
    nudges = step * np.eye(len(at))
    with ThreadPoolExecutor(2) as pool:  # the first body waits for this, and most of it is compiled
        ahead, behind = np.split(np.array(list(pool.map(function, [*(at + nudges), *(at - nudges)]))), 2)
    return (ahead - behind).T / (2 * step)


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
