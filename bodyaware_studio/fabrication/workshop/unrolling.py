"""Unrolls a pressed panel's face into a flat pattern, measured along its centre line and then square across."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.ndimage import map_coordinates

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel

_ALONG, _ACROSS = np.linspace(0, 1, 241), np.linspace(0, 1, 81)


def arc_lengths(points: Array) -> Array:
    """Return the distances from the first point of each line of (..., n, d) points."""
    return np.linalg.norm(np.diff(points, axis=-2, prepend=points[..., :1, :]), axis=-1).cumsum(axis=-1)


@dataclass(frozen=True, eq=False)
class FlatPattern:
    """A panel's left half, unrolled. A flat point is its distance out from the centre line, and along that line."""

    panel: Panel
    face: Array  # (along, across, 3), before it is carved
    flat: Array  # (along, across, 2)

    @classmethod
    def of(cls, panel: Panel) -> "FlatPattern":
        face = panel.form.points(_ACROSS, _ALONG[:, None], -panel.forward)
        outward, along = arc_lengths(face), arc_lengths(face[:, 0])[:, None]
        return cls(panel, face, np.stack(np.broadcast_arrays(outward, along), axis=-1))

    @property
    def outline(self) -> Array:
        """The (n, 2) flat outline of both halves."""
        rim = shapely.multipoints(self.panel.places[:, :2]).convex_hull.segmentize(0.02)
        across, along = shapely.get_coordinates(rim).T
        cells = [(along + 1) / 2 * (len(_ALONG) - 1), np.abs(across) * (len(_ACROSS) - 1)]
        outward, up = (map_coordinates(self.flat[..., axis], cells, order=1, mode="nearest") for axis in (0, 1))
        return np.column_stack([np.sign(across) * outward, up])

    def nearest(self, point: Array) -> Array:
        """Return the flat point that is nearest to a point of the chair."""
        apart = np.linalg.norm(self.face - [abs(point[0]), *point[1:]], axis=2)
        return self.flat[np.unravel_index(apart.argmin(), apart.shape)] * [np.copysign(1, point[0]), 1]

    def carved_depths(self, outward: Array, along: Array) -> Array:
        """Return the carving's depths on an (along, outward) grid of flat points, with NaN off the panel."""
        carving, rows = self.panel.carving, np.interp(along, self.flat[:, 0, 1], np.arange(len(_ALONG)))
        assert carving is not None
        columns = [np.interp(outward, self.flat[round(row), :, 0], np.arange(len(_ACROSS))) for row in rows]
        cells = np.broadcast_arrays(rows[:, None], columns)
        x, y, z = (map_coordinates(self.face[..., axis], cells, order=1, mode="nearest") for axis in range(3))
        inside = shapely.contains_xy(shapely.Polygon(self.outline), outward, along[:, None])
        return np.where(inside, carving.depth_at(x, z) * (y < self.panel.carved_below), np.nan)
