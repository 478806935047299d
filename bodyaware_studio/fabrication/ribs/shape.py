"""The shape that a kit copies from its design. In side view a point is (z, y), and the centre line is x = 0."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import map_coordinates

from bodyaware_studio.arrays import Array

CELL_M = 0.005


def to_3d(points: Array, x: Array | float = 0.0) -> Array:
    """Return the (..., 3) points at this x for (..., 2) points in side view."""
    return np.stack(np.broadcast_arrays(x, points[..., 1], points[..., 0]), axis=-1)


@dataclass(frozen=True, eq=False)
class HeightField:
    """A seat or a back, as heights over a plane that starts at the corner between the two."""

    corner: Array
    along: Array
    normal: Array  # towards the sitter
    start: float  # the distances from the corner at which the surface begins and ends
    end: float
    heights: Array  # in cells: rows from the corner, and columns from the middle outward

    def height_at(self, distances: Array | float, x: Array | float) -> Array:
        places = np.array(np.broadcast_arrays(np.atleast_1d(distances), np.abs(x))) / CELL_M
        return np.asarray(map_coordinates(self.heights, places, order=1, mode="nearest"))

    def points(self, distances: Array, heights: Array) -> Array:
        return self.corner + distances[..., None] * self.along + heights[..., None] * self.normal

    def outline(self, nearest: bool) -> Array:
        """Return the outline in side view that is nearest to the sitter, or else furthest from them."""
        heights = self.heights.max(axis=1) if nearest else self.heights.min(axis=1)
        return self.points(CELL_M * np.arange(len(heights)), heights)


class TracedArms(NamedTuple):
    inner: float  # from the middle
    top_y: float
    front_z: float


@dataclass(frozen=True, eq=False)
class TracedShape:
    width: float
    seat: HeightField
    back: HeightField | None
    arms: TracedArms | None
    scale: float  # of the chair

    def raised(self, rise: float) -> "TracedShape":
        seat, back = (each and replace(each, corner=each.corner + [0, rise]) for each in (self.seat, self.back))
        assert seat is not None
        return replace(self, seat=seat, back=back, arms=self.arms and self.arms._replace(top_y=self.arms.top_y + rise))
