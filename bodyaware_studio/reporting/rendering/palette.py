"""The colours and the pressure scale that every picture shares."""

from functools import cache
from typing import Final

import numpy as np

from bodyaware_studio.arrays import Array

SKIN_COLOUR, TARGET_COLOUR, TAPE_COLOUR, STEEL_COLOUR = "#b9bec6", "#e6b422", "#e5484d", "#565b62"
JUMPER_COLOUR, TROUSERS_COLOUR, UNCHECKED_COLOUR, SELECTION_COLOUR = "#7f9fa8", "#4c566a", "#a9adb3", "#1aa3e0"
CHILD_JUMPER_COLOUR = "#8fb56a"
WOOD_COLOURS = {
    "white-oak": "#d2a872", "red-oak": "#d8a27a", "ash": "#e8d0a4", "beech": "#dfb485", "walnut": "#916a4b",
    "maple": "#ead6ae", "cherry": "#bb7852", "birch": "#e4ca9f", "white-pine": "#f2d8a2",
}  # fmt: skip
WOVEN_TAPE_COLOURS, CORD_COLOUR = ("#8c2f2c", "#e6d9bb"), "#f4d9a4"  # the first two are the warp's and the weft's
WEBBING_COLOURS = ("#41464d", "#5f9a6c")  # a strap's, and that of the stripes along it
END_GRAIN_SHADE = 0.72  # of a wood's colour
# How strongly each wood's grain shows.
WOOD_FIGURES = {
    "white-oak": 0.27, "red-oak": 0.28, "ash": 0.28, "beech": 0.12, "walnut": 0.42, "maple": 0.1, "cherry": 0.22,
    "birch": 0.12, "white-pine": 0.24,
}  # fmt: skip
MAX_UTILISATION = 1.25  # the top of the colour scale for stress; 1 is all that a place may carry
MARK_COLOURS = {"weakest": "#f08c1a", "failing": "#e0241b"}
SETTING_COLOURS = {"cushion": "#7f9c96", "footrest": "#9a7b58", "table": "#e2dacb", "shoes": "#4b5058"}
COLOUR_MAP: Final = "viridis"
THRESHOLD_KPA = 0.667  # 5 mmHg, below which pressure mats read nothing
CONTOUR_STEP_M = 0.005


def scale_position(kpa: Array | float, top: float) -> Array:
    """Return the position on the colour map, from 0 to 1. The square root keeps the thighs' low pressures distinct."""
    return np.sqrt(np.clip(np.asarray(kpa) / top, 0, 1))


def scale_ticks(top: float) -> list[float]:
    """Return round numbers that are about evenly spread along the scale, in the unit of `top`."""
    rounds = np.array([1, 2, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500])
    rounds = rounds[rounds <= top]
    nearest = {float(rounds[np.abs(np.sqrt(rounds / top) - share).argmin()]) for share in (0.2, 0.4, 0.6, 0.8, 1.0)}
    return [0.0, *sorted(nearest)]


@cache
def colour_table() -> Array:
    """Return the pressure colour map as (256, 4) uint8."""
    from matplotlib import colormaps

    return np.asarray(colormaps[COLOUR_MAP](np.arange(256), bytes=True))


@cache
def stress_table() -> Array:
    """Return (250, 3) uint8 colours up to `MAX_UTILISATION`: pale blue to orange, then red for all that fails."""
    utilisation = (np.arange(250) + 0.5) / 250 * MAX_UTILISATION
    stops = np.array([(190, 214, 232), (84, 158, 196), (244, 214, 96), (240, 140, 26)])
    colours = np.column_stack([np.interp(utilisation, [0, 0.35, 0.7, 1], channel) for channel in stops.T])
    return np.where(utilisation[:, None] > 1, (200, 20, 28), colours).astype(np.uint8)


def pressure_colours(kpa: Array, top: float) -> Array:
    """Return RGBA bytes for the pressures, transparent where a mat would read nothing."""
    colours = colour_table()[(255 * scale_position(kpa, top)).astype(int)]
    colours[..., 3] = 255 * np.clip(2 * kpa / THRESHOLD_KPA - 1, 0, 1)
    return colours
