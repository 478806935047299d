"""The colours and the pressure scale that every picture shares."""

from functools import cache
from typing import Final

import numpy as np

from bodyaware_studio.arrays import Array

MANNEQUIN, GOLD, TAPE, STEEL_COLOUR = "#b9bec6", "#e6b422", "#e5484d", "#565b62"
WOOD_COLOURS = {
    "white-oak": "#c49660", "red-oak": "#c68f68", "ash": "#d9bd8f", "beech": "#d6a878", "walnut": "#7d573c",
    "maple": "#e3cda3", "cherry": "#ad6a45", "birch": "#dcc094", "white-pine": "#e6c78e",
}  # fmt: skip
MARK_COLOURS = {"weakest": "#f08c1a", "failing": "#e0241b"}
SETTING_COLOURS = {"cushion": "#7f9c96", "footrest": "#9a7b58", "table": "#d8c7ab", "shoes": "#4b5058"}
COLOUR_MAP: Final = "viridis"
FAINTEST_KPA = 0.667
CONTOUR_STEP_M = 0.005
_SCALE_TOPS_KPA = (16, 25, 36, 64, 100, 144, 256)


def scale_top(peaks_kpa: list[float]) -> float:
    """The top of one colour scale for several sits. It moves in steps, so that it holds still during a drag."""
    return float(next((top for top in _SCALE_TOPS_KPA if top >= max(peaks_kpa, default=0)), _SCALE_TOPS_KPA[-1]))


def scale_position(kpa: Array | float, top: float) -> Array:
    """0 to 1 along the colour map. It goes by the root, or the thighs would be one dark blot beside the sit bones."""
    return np.sqrt(np.clip(np.asarray(kpa) / top, 0, 1))


def scale_ticks(top: float) -> list[float]:
    """Round numbers, about evenly spread along the scale, in whatever unit `top` is."""
    rounds = np.array([1, 2, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500])
    rounds = rounds[rounds <= top]
    return [
        0.0,
        *sorted({float(rounds[np.abs(np.sqrt(rounds / top) - share).argmin()]) for share in (0.2, 0.4, 0.6, 0.8, 1.0)}),
    ]


@cache
def colour_table() -> Array:
    """(256, 4) uint8."""
    from matplotlib import colormaps

    return np.asarray(colormaps[COLOUR_MAP](np.arange(256), bytes=True))


def pressure_colours(kpa: Array, top: float) -> Array:
    """RGBA bytes, clear where a mat would read nothing."""
    colours = colour_table()[(255 * scale_position(kpa, top)).astype(int)]
    colours[..., 3] = 255 * np.clip(2 * kpa / FAINTEST_KPA - 1, 0, 1)
    return colours
