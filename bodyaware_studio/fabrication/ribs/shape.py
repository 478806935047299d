"""What a slotted chair keeps of its design. Seen from the side, a point is a z and a y; the middle is at x = 0."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import map_coordinates

from bodyaware_studio.arrays import Array

CELL_M = 0.005


def in_space(points: Array, x: Array | float = 0.0) -> Array:
    """(..., 3), from (..., 2) as seen from the side."""
    return np.stack(np.broadcast_arrays(x, points[..., 1], points[..., 0]), axis=-1)


@dataclass(frozen=True, eq=False)
class Relief:
    """A seat or a back, as heights over a plane that runs from the corner between the two."""

    corner: Array
    along: Array
    normal: Array  # towards the sitter
    start: float  # how far along it begins, and ends
    end: float
    heights: Array  # in cells: rows from the corner, and columns from the middle outward

    def height_at(self, distances: Array | float, x: Array | float) -> Array:
        places = np.array(np.broadcast_arrays(np.atleast_1d(distances), np.abs(x))) / CELL_M
        return np.asarray(map_coordinates(self.heights, places, order=1, mode="nearest"))

    def points(self, distances: Array, heights: Array) -> Array:
        return self.corner + distances[..., None] * self.along + heights[..., None] * self.normal

    def outline(self, nearest: bool) -> Array:
        """From the side: the line that is nearest to the sitter, or furthest from them."""
        heights = self.heights.max(axis=1) if nearest else self.heights.min(axis=1)
        return self.points(CELL_M * np.arange(len(heights)), heights)


class Arms(NamedTuple):
    inner: float  # from the middle
    top_y: float
    front_z: float


@dataclass(frozen=True, eq=False)
class TracedShape:
    width: float
    seat: Relief
    back: Relief | None
    arms: Arms | None

    def raised(self, rise: float) -> "TracedShape":
        seat, back = (each and replace(each, corner=each.corner + [0, rise]) for each in (self.seat, self.back))
        assert seat is not None
        return TracedShape(self.width, seat, back, self.arms and self.arms._replace(top_y=self.arms.top_y + rise))
