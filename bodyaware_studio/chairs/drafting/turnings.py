"""The patterns to which legs, posts, stretchers and finials are turned.

A pattern maps shares of a part's length to its diameter, as a share of its greatest. A smooth curve joins them.
"""

from functools import cache

import numpy as np
from scipy.interpolate import PchipInterpolator

from bodyaware_studio.arrays import Array

Pattern = tuple[tuple[float, float], ...]
SWELL = 0.36  # the share of a Windsor leg's length at which its pattern takes the stretchers
_LONGEST_STEP, _GREATEST_CHANGE = 0.06, 0.12  # between the points of a smoothed pattern

# Each of these lists has a pattern for each value of `turning`. A leg's begins above its foot.
# fmt: off
LEGS: tuple[Pattern, ...] = (
    ((SWELL, 0.8), (0.7, 0.98), (0.8, 1.0), (0.88, 0.92), (0.93, 0.74), (1.0, 0.7)),
    ((0.15, 0.6), (0.28, 0.76), (0.345, 1.0), (SWELL, 0.88), (0.375, 1.0), (0.43, 0.8), (0.53, 0.72), (0.63, 0.78),
     (0.685, 0.98), (0.7, 0.84), (0.715, 0.98), (0.77, 0.78), (0.88, 0.7), (1.0, 0.7)),
    ((0.2, 0.7), (SWELL, 0.96), (0.41, 0.97), (0.44, 0.66), (0.46, 0.6), (0.48, 0.86), (0.495, 0.9), (0.51, 0.86),
     (0.525, 0.64), (0.56, 0.92), (0.61, 1.0), (0.68, 0.87), (0.77, 0.63), (0.815, 0.6), (0.83, 0.8), (0.845, 0.8),
     (0.86, 0.62), (0.9, 0.78), (1.0, 0.68)),
)
STRETCHERS: tuple[Pattern, ...] = (
    ((0.0, 0.62), (0.5, 1.0), (1.0, 0.62)),
    ((0.0, 0.6), (0.3, 0.7), (0.47, 1.0), (0.5, 0.95), (0.53, 1.0), (0.7, 0.7), (1.0, 0.6)),
    ((0.0, 0.58), (0.17, 0.58), (0.19, 0.76), (0.21, 0.56), (0.34, 0.7), (0.5, 1.0), (0.66, 0.7), (0.79, 0.56),
     (0.81, 0.76), (0.83, 0.58), (1.0, 0.58)),
)
ARM_POSTS: tuple[Pattern, ...] = (
    ((0.0, 0.8), (0.15, 0.84), (0.55, 0.66), (1.0, 0.48)),
    ((0.0, 0.8), (0.15, 0.78), (0.34, 0.7), (0.4, 0.82), (0.42, 0.7), (0.44, 0.82), (0.52, 0.62), (1.0, 0.48)),
    ((0.0, 0.8), (0.12, 0.8), (0.16, 0.72), (0.19, 0.84), (0.22, 0.7), (0.3, 0.84), (0.38, 0.8), (0.54, 0.62),
     (0.68, 0.5), (0.74, 0.48), (0.77, 0.64), (0.8, 0.48), (0.86, 0.55), (1.0, 0.48)),
)
BACK_POSTS: tuple[Pattern, ...] = (
    ((0.0, 0.92), (0.15, 1.0), (0.55, 0.84), (1.0, 0.45)),
    ((0.0, 0.9), (0.12, 0.88), (0.25, 1.0), (0.26, 0.92), (0.27, 1.0), (0.42, 0.8), (0.58, 0.86), (0.59, 0.78),
     (0.6, 0.86), (0.75, 0.62), (1.0, 0.45)),
    ((0.0, 0.9), (0.06, 0.92), (0.08, 0.8), (0.095, 1.0), (0.11, 0.8), (0.15, 1.0), (0.19, 0.98), (0.29, 0.75),
     (0.305, 0.95), (0.32, 0.75), (0.38, 0.88), (0.6, 0.72), (1.0, 0.45)),
)
FINIALS: tuple[Pattern, ...] = (
    ((0.0, 1.0), (0.08, 0.92), (0.22, 0.6), (0.34, 0.56), (0.46, 0.8), (0.68, 1.0), (0.9, 0.74), (1.0, 0.25)),
    ((0.0, 1.0), (0.06, 0.92), (0.18, 0.56), (0.28, 0.56), (0.34, 0.92), (0.42, 0.96), (0.46, 0.8), (0.62, 0.86),
     (0.86, 0.56), (1.0, 0.16)),
    ((0.0, 1.0), (0.05, 0.92), (0.14, 0.56), (0.2, 0.56), (0.23, 0.74), (0.27, 0.56), (0.36, 0.8), (0.48, 0.88),
     (0.75, 0.56), (1.0, 0.12)),
)
SHAKER_ARM_POST: Pattern = (
    (0.0, 1.0), (0.05, 1.0), (0.1, 0.82), (0.16, 0.95), (0.28, 1.0), (0.7, 0.66), (0.82, 0.6), (0.87, 0.78),
    (0.93, 0.6), (1.0, 0.58),
)
# fmt: on
FINIAL_LENGTHS = (1.35, 1.7, 2.2)  # in diameters
SPINDLE: Pattern = ((0.0, 1.0), (0.15, 1.0), (0.62, 0.84), (1.0, 0.55))
RUNG: Pattern = ((0.0, 0.8), (0.5, 1.0), (1.0, 0.8))


@cache
def smoothed(pattern: Pattern) -> tuple[Array, Array]:
    """Return shares of the length, and the diameters there, on a curve that never overshoots the pattern."""
    shares, diameters = np.array(pattern).T
    steps = np.ceil(
        np.maximum(np.diff(shares) / _LONGEST_STEP, np.abs(np.diff(diameters)) / _GREATEST_CHANGE) - 1e-9
    ).astype(int)
    spans = [np.linspace(shares[at], shares[at + 1], count, endpoint=False) for at, count in enumerate(steps)]
    finer = np.concatenate([*spans, shares[-1:]])
    return finer, PchipInterpolator(shares, diameters)(finer)


def profile_of(pattern: Pattern, widest_end: float = 1.0) -> dict[float, float]:
    """Return the smoothed pattern as `turned_rod` takes it. Its ends are thinned, if need be, to enter their hosts."""
    shares, diameters = smoothed(pattern)
    limit = np.interp(np.minimum(shares, 1 - shares), [0.05, 0.3], [min(widest_end, 1.0), 1.0])
    return dict(zip(shares.tolist(), np.minimum(diameters, limit).tolist(), strict=True))
