"""Lays outlines on sheets: the largest first, each as far to the left as it goes.

Nesting libraries search for a set time, and so give another layout on each run. Exports must repeat exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import shapely
from scipy import fft
from shapely import Polygon, affinity

from bodyaware_studio.arrays import Array

_CELL_M = 0.004  # outlines are rasterised at this resolution
_TURNS = (0, 180, 90, 270)  # in degrees
_CROSS_GRAIN_CELLS = 60  # the length of sheet that must be saved before a piece is turned across the grain


class TooLargeError(Exception):
    """The outline with this index fits on no sheet."""

    def __init__(self, number: int) -> None:
        self.number = number


@dataclass(frozen=True, eq=False)
class SheetPlacement:
    sheet: int
    outline: Polygon  # from the sheet's corner


def _rasterise(outline: Polygon, gap: float) -> tuple[Array, Array]:
    """Return a mask of the cells within half the gap of the outline, and the corner of the first cell."""
    grown = Polygon(outline.exterior).buffer(gap / 2 + 0.73 * _CELL_M)
    low, high = np.reshape(outline.bounds, (2, 2)) + [[-gap / 2], [gap / 2]]
    x, y = (np.arange(start, end, _CELL_M) + _CELL_M / 2 for start, end in zip(low, high, strict=True))
    shapely.prepare(grown)
    return shapely.contains_xy(grown, x[:, None], y).astype(np.float32), low


def _free_corner(taken: Array, cells: Array) -> tuple[int, int] | None:
    """Return the leftmost cell at which the mask overlaps nothing that is taken, or None if there is none."""
    room = np.subtract(taken.shape, cells.shape) + 1
    if room.min() < 1:
        return None
    size = [fft.next_fast_len(each, True) for each in taken.shape]
    clashes = fft.irfft2(fft.rfft2(taken, size) * fft.rfft2(cells, size).conj(), size)[: room[0], : room[1]]
    free = clashes < 0.5
    return divmod(int(free.argmax()), int(room[1])) if free.any() else None


def nest(outlines: Sequence[Polygon], sheet: tuple[float, float], gap: float, edge: float) -> list[SheetPlacement]:
    """Place the outlines on sheets of this size, `gap` from each other and at least `edge` from the edges."""
    shape, placed = tuple(int((side - 2 * edge) / _CELL_M) for side in sheet), {}
    sheets: list[Array] = []
    for number in sorted(range(len(outlines)), key=lambda number: -round(outlines[number].envelope.area, 4)):
        turned = {turn: affinity.rotate(outlines[number], turn, (0, 0)) for turn in _TURNS}
        masks = {turn: _rasterise(outline, gap) for turn, outline in turned.items()}
        for index in count():
            if is_new := index == len(sheets):
                sheets.append(np.zeros(shape, np.float32))
            spots = []
            for turn, (cells, _) in masks.items():
                if corner := _free_corner(sheets[index], cells):
                    penalty = _CROSS_GRAIN_CELLS if len(cells) < cells.shape[1] else 0
                    spots.append((corner[0] + len(cells) // 2 + penalty, corner, turn))
            if spots:
                break
            if is_new:
                raise TooLargeError(number)
        _, (x, y), turn = min(spots)
        cells, low = masks[turn]
        sheets[index][x : x + cells.shape[0], y : y + cells.shape[1]] += cells
        shift = edge + _CELL_M * np.array([x, y]) - low
        placed[number] = SheetPlacement(index, affinity.translate(turned[turn], *shift))
    return [placed[number] for number in range(len(outlines))]
