"""Measures the material between a seat's top and whatever lies next below it. The mesh may be open or in pieces."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.carving import ABOVE_SEAT_M, SPACING_M, Carving, control_grid, depth_below, seat_top
from bodyaware_studio.chairs.seat import Seat, grid
from bodyaware_studio.geometry.triangle_tree import TriangleTree

SUBDIVISIONS = 4  # the stock is sampled this much more finely than a carving's control points
# These lengths are assumed, and follow the chair's scale.
_STEP_M = SPACING_M / SUBDIVISIONS
_SKIN_M = 0.0015  # surfaces this close under the top are the top: a cover, a duplicate, or a sheet's other side
_PROUD_M = 0.008  # what stands this little above the top, such as a button or a scan's noise, sinks with it
_GAP_SAMPLES = 17  # a gap between slats that is narrower than this many samples does not end the seat
_BUTTON_SAMPLES = 8  # the widest button
_SIDEWAYS = ((1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), (0.0, 0.0, 1.0), (0.0, 0.0, -1.0))


@dataclass(frozen=True, eq=False)
class SeatStock:
    """Heights on a grid whose rows run forward from the back's line, and whose columns span both sides of the seat.

    Where no seat was measured, each holds the nearest value that was. A single sheet has no underside, so its `bottom`
    is the part below it, or else is far enough down to set no limit.
    """

    x: Array
    z: Array
    top: Array
    bottom: Array  # the underside, or the top of a part that is let into the seat
    is_measured: Array  # false in gaps, on buttons, and where the top is steep
    nearest: tuple[Array, ...]  # the row and the column of the nearest sample that was measured
    is_seat: Array  # true within the seat's outline, gaps included
    scale: float

    @classmethod
    def of(cls, bvh: TriangleTree, seat: Seat, rear_z: float) -> Self | None:
        """Return the seat's stock, or None if none of its top is level."""
        scale = seat.scale
        outward, z = control_grid(rear_z, SUBDIVISIONS, scale)
        x, z = seat.middle_x + np.hstack([-outward[:, :0:-1], outward]), np.hstack([z[:, :0:-1], z])
        top = seat_top(bvh, x, z, max(seat.height, seat.level_at(rear_z)), scale)
        top[top < seat.level_at(0.0) + z * np.tan(seat.slope) - scale * ABOVE_SEAT_M] = np.nan
        bottom = top - scale * _SKIN_M - depth_below(bvh, x, top - scale * _SKIN_M, z)
        # A rail that shows between slats is no higher than their undersides.
        undersides = _close_gaps(np.nan_to_num(bottom, nan=-np.inf), -np.inf)
        is_measured = top > undersides + scale * _SKIN_M / 2
        is_measured &= ~_small_patches(is_measured & (top - bottom < scale * _PROUD_M))  # buttons
        if not is_measured.any():
            return None
        nearest = tuple(ndimage.distance_transform_edt(~is_measured, return_distances=False, return_indices=True))
        top, bottom = top[nearest], bottom[nearest]
        # A gap is part of the seat, but the hole that a post comes through is not.
        above, reach = grid(x, top + 2 * scale * _PROUD_M, z), scale * _STEP_M
        by_post = np.any([np.isfinite(bvh.cast(above, along, reach)[0]) for along in _SIDEWAYS], axis=0)
        is_seat = is_measured | (_close_gaps(is_measured, False) & ~by_post)
        return cls(x, z, top, bottom, is_measured, nearest, is_seat, scale)

    def shares(self, points: Array, carved: Carving | None = None) -> Array:
        """Return the share of a carving's depth by which each point sinks: 1 on the top, and 0 from the bottom down.

        What lies between is compressed, so that rounded slats do not fold and no layer passes through another.
        If the seat has been `carved` already, these are the shares by which its points sank.
        """
        shares, heights = np.zeros(len(points)), self._heights(carved)
        near = (points[:, 1] > heights[0].min()) & (points[:, 1] < heights[-1].max())
        x, y, z = points[near].T
        places = np.array([z - self.z[0, 0], x - self.x[0, 0]]) / (self.scale * _STEP_M)
        bottom, low, high, clear = (ndimage.map_coordinates(each, places, order=1, mode="nearest") for each in heights)
        sunk = carved.depth_at(x, z) if carved else 0.0
        rising = (y - bottom) / np.maximum(low - sunk - bottom, 1e-6)
        shares[near] = np.minimum(rising, (clear - y) / (clear - high + sunk)).clip(0, 1)
        return shares

    def _heights(self, carved: Carving | None) -> tuple[Array, Array, Array, Array]:
        """Return the heights in the uncarved seat at which the shares leave 0, reach 1, leave 1 and reach 0 again."""
        top = self.top + carved.depth_at(self.x, self.z)[self.nearest] if carved else self.top
        skin, proud = self.scale * _SKIN_M, self.scale * _PROUD_M
        # The edge of a rail or of a step lies somewhere between two samples, so the safer of them counts.
        high = ndimage.maximum_filter(top, 3) + proud
        return ndimage.maximum_filter(self.bottom, 3) + skin, ndimage.minimum_filter(top, 3) - skin, high, high + proud

    @property
    def travel(self) -> Array:
        """How far the top can sink before it passes what stays. At a step, such as a pad's edge, this is nothing."""
        bottom, low, *_ = self._heights(None)
        return low - bottom

    @property
    def bounds(self) -> Array:
        """The lowest and the highest corner of the space in which points may sink."""
        bottom, *_, clear = self._heights(None)
        return np.array([[self.x.min(), bottom.min(), self.z.min()], [self.x.max(), clear.max(), self.z.max()]])


def _small_patches(mask: Array) -> Array:
    labels = ndimage.label(_close_gaps(mask, False))[0]
    return np.array([False, *(max(labels[box].shape) <= _BUTTON_SAMPLES for box in ndimage.find_objects(labels))])[
        labels
    ]


def _close_gaps(values: Array, outside: float) -> Array:
    margin = _GAP_SAMPLES // 2
    closed = ndimage.grey_closing(np.pad(values, margin, constant_values=outside), _GAP_SAMPLES)
    return closed[margin:-margin, margin:-margin]
