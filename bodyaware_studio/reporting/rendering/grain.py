"""Makes a tiling texture of each wood's grain, and maps it onto a part."""

from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod, cross
from bodyaware_studio.reporting.rendering.palette import WOOD_FIGURES

_TILE_M, _TILE_PIXELS, _RINGS = np.array([0.26, 1.3]), (256, 512), 22  # across and along; rows run along
_LATE_WOOD = np.array([0.8, 1.0, 1.25])  # how much of each colour the dark bands take away


def tiling_noise(seed: int, pixels: tuple[int, int], along: float, across: float) -> Array:
    """Return noise of unit spread that repeats seamlessly, blurred by these numbers of pixels."""
    blurred = gaussian_filter(np.random.default_rng(seed).standard_normal(pixels), (along, across), mode="wrap")
    return blurred / blurred.std()


def _noise(seed: int, along: float, across: float) -> Array:
    return tiling_noise(seed, _TILE_PIXELS, along, across)


@cache
def _darkness() -> Array:
    """Return the tile's darkness: wandering growth rings, the fine streaks of pores, and broad bands of tone."""
    rings = (_RINGS * np.arange(_TILE_PIXELS[1]) / _TILE_PIXELS[1] + 0.75 * _noise(0, 26, 34)) % 1
    late = gaussian_filter(rings**3, 1.0, mode="wrap")
    return np.clip(0.28 + 0.62 * late + 0.11 * _noise(1, 5, 0.7) + 0.16 * _noise(2, 50, 9), 0, 1.2)


@cache
def grain_tile(wood: str) -> Array:
    """Return the (rows, columns, 3) uint8 texture by which the wood's colour is multiplied."""
    return (255 * (1 - WOOD_FIGURES[wood] * _darkness()[..., None] * _LATE_WOOD)).astype(np.uint8)


def unbent(points: Array, rod: Rod) -> Array:
    """Return where (n, 3) points of a bent rod lay in its straight stock: along the grain, then across it both ways."""
    offsets = points[:, None] - rod.path[:-1]
    along = (offsets * rod.directions).sum(axis=2).clip(0, np.diff(rod.distances))
    offsets -= along[..., None] * rod.directions
    rows, runs = np.arange(len(points)), (offsets**2).sum(axis=2).argmin(axis=1)
    aside, outward = offsets[rows, runs], cross(rod.directions[runs], rod.normal)
    return np.column_stack([rod.distances[runs] + along[rows, runs], aside @ rod.normal, (aside * outward).sum(axis=1)])


def grain_uv(points: Array, stock_axes: Array, board: int) -> Array:
    """Return (n, 2) texture coordinates. The rings slant, so that every face shows them, and each `board` differs."""
    grain, wide, deep = stock_axes
    return points @ np.array([0.85 * wide + 0.55 * deep, grain]).T / _TILE_M + board * np.array([0.382, 0.271])
