"""Traces any chair's seat and back with rays, bridging the gaps between slats, spindles and rungs."""

import numpy as np
from numpy.polynomial.polynomial import polyvander2d
from scipy.ndimage import gaussian_filter, grey_closing

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.fabrication.ribs.shape import CELL_M, HeightField, TracedArms, TracedShape, to_3d
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_FACING = 0.72  # the least cosine to the sitter's direction; below it a face is an edge, or a spindle's side
# The outliers, the grooves and the blurs follow the chair's scale.
_OUTLIER_M = 0.025  # further than this from the fitted surface is a post on the seat, or a rail behind the back
_GROOVE_M, _GROOVE_CELLS = 0.01, 11
_SEAT_BLUR_M, _BACK_BLUR_M = 0.006, np.array([0.014, 0.02])  # along, and across
_FURTHEST_ARM_M = 0.025  # outside the seat, because an arm hangs on the ends of two ribs


def _heights(bvh: TriangleTree, seat: Seat, plane: HeightField, rows: Array, over: float) -> Array:
    """Return the heights of the higher side, or NaN where there is no face. Rays start `over` the plane."""
    columns = CELL_M * np.arange(int(seat.width / 2 / CELL_M) + 2)
    starts = plane.points(rows, np.full(len(rows), over))[:, None]
    origins = to_3d(starts, seat.middle_x + np.array([columns, -columns])[:, None] + 1e-5)
    drops, normals = bvh.cast(origins, -to_3d(plane.normal), over + 0.2 * seat.scale)
    return np.fmax(*np.where(np.isfinite(drops) & (normals @ to_3d(plane.normal) > _FACING), over - drops, np.nan))


def _drop_outliers(heights: Array, scale: float) -> Array:
    """Return the heights, with NaN for grooves and for outliers from a smooth fitted surface."""
    rows, columns = np.indices(heights.shape) / np.reshape(heights.shape, (2, 1, 1))
    terms, kept = polyvander2d(2 * rows - 1, columns**2, (4, 1)), np.isfinite(heights)
    for allowed in (3 * _OUTLIER_M, 1.5 * _OUTLIER_M, _OUTLIER_M):
        fitted = terms @ np.linalg.lstsq(terms[kept], heights[kept], rcond=1e-3)[0]
        kept = np.abs(heights - fitted) < scale * allowed
    bridged = grey_closing(np.where(kept, heights - fitted, -1), (_GROOVE_CELLS, _GROOVE_CELLS))
    return np.where(kept & (heights - fitted > bridged - scale * _GROOVE_M), heights, np.nan)


def _fill_gaps(values: Array) -> Array:
    """Return the values with their NaNs interpolated."""
    known = np.flatnonzero(np.isfinite(values))
    return np.interp(np.arange(len(values)), known, values[known])


def _corner(seat: Seat) -> Array:
    return np.array([seat.rear_z, seat.level_at(seat.rear_z)])


def _trace_surface(
    bvh: TriangleTree, seat: Seat, along: Array, normal: Array, length: float, over: float, blur: Array | float
) -> HeightField | None:
    corner, rows = _corner(seat), np.arange(0, length + CELL_M, CELL_M)
    heights = _heights(bvh, seat, HeightField(corner, along, normal, 0, length, np.empty(0)), rows, over)
    heights[rows < 0.035 * seat.scale] = np.nan  # this close to the corner, the seat and the back would be confused
    heights = _drop_outliers(heights, seat.scale)
    found = np.isfinite(heights[:, : heights.shape[1] // 2]).any(axis=1)  # posts alone are no back
    if found.sum() < 3:
        return None
    heights[found], heights[~found] = np.apply_along_axis(_fill_gaps, 1, heights[found]), np.nan
    smooth = gaussian_filter(
        np.apply_along_axis(_fill_gaps, 0, heights), np.divide(seat.scale * blur, CELL_M), mode="nearest"
    )
    return HeightField(corner, along, normal, float(rows[found][0]), length, smooth)


def trace_seat(bvh: TriangleTree, seat: Seat, blur: float) -> HeightField:
    """Return the seat's surface, which extends all the way to the corner, and is flat if no top is found."""
    cosine, sine = np.cos(seat.slope), np.sin(seat.slope)
    along, normal, length = np.array([cosine, sine]), np.array([-sine, cosine]), seat.depth / cosine
    top = _trace_surface(bvh, seat, along, normal, length, 0.11 * seat.scale, blur)
    flat = np.zeros((int(length / CELL_M) + 2, int(seat.width / 2 / CELL_M) + 2))
    return HeightField(_corner(seat), along, normal, 0.0, length, top.heights if top else flat)


def trace(bvh: TriangleTree, seat: Seat, smoothing: float = 1.0) -> TracedShape:
    """Return the shape of a chair's seat, back and arms. `smoothing` scales the blur of its surfaces."""
    top, back = trace_seat(bvh, seat, smoothing * _SEAT_BLUR_M), None
    if seat.back:
        cosine, sine = np.cos(seat.back.recline), np.sin(seat.back.recline)
        along, normal = np.array([-sine, cosine]), np.array([cosine, sine])
        back = _trace_surface(bvh, seat, along, normal, seat.back.length, 0.14 * seat.scale, smoothing * _BACK_BLUR_M)
    left, right = seat.arms
    if not (left and right):
        return TracedShape(seat.width, top, back, None, seat.scale)
    inner = min((left.inner + right.inner) / 2, seat.width / 2 + _FURTHEST_ARM_M)
    reach = np.clip(min(left.front_z, right.front_z), seat.rear_z + 0.28 * seat.scale, seat.front_z + 0.02)
    return TracedShape(
        seat.width, top, back, TracedArms(float(inner), (left.top_y + right.top_y) / 2, float(reach)), seat.scale
    )
