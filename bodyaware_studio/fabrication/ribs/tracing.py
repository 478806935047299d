"""Takes the shape of any chair's seat and back with rays, bridging the gaps between slats, spindles and rungs."""

import numpy as np
from numpy.polynomial.polynomial import polyvander2d
from scipy.ndimage import gaussian_filter, grey_closing

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.fabrication.ribs.shape import CELL_M, Arms, Relief, TracedShape, in_space
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_FACING = 0.72  # a face that is turned further from the sitter is an edge, or the side of a spindle
_STRAY_M = 0.025  # from the sweep of the whole: a post that stands on the seat, or a rail behind the back
_GROOVE_M, _GROOVE_CELLS = 0.01, 11
_SEAT_BLUR_M, _BACK_BLUR_M = 0.006, np.array([0.014, 0.02])  # along, and across
_FURTHEST_ARM_M = 0.025  # outside the seat, as it hangs on the ends of two ribs


def _heights(tree: TriangleTree, seat: Seat, plane: Relief, rows: Array, over: float) -> Array:
    """The higher of the two sides, and NaN where there is no face. Rays start `over` the plane."""
    lanes = CELL_M * np.arange(int(seat.width / 2 / CELL_M) + 2)
    starts = plane.points(rows, np.full(len(rows), over))[:, None]
    origins = in_space(starts, seat.middle_x + np.array([lanes, -lanes])[:, None] + 1e-5)
    drops, normals = tree.cast(origins, -in_space(plane.normal), over + 0.2)
    return np.fmax(*np.where(np.isfinite(drops) & (normals @ in_space(plane.normal) > _FACING), over - drops, np.nan))


def _without_strays(heights: Array) -> Array:
    rows, lanes = np.indices(heights.shape) / np.reshape(heights.shape, (2, 1, 1))
    terms, kept = polyvander2d(2 * rows - 1, lanes**2, (4, 1)), np.isfinite(heights)
    for allowed in (3 * _STRAY_M, 1.5 * _STRAY_M, _STRAY_M):
        sweep = terms @ np.linalg.lstsq(terms[kept], heights[kept], rcond=1e-3)[0]
        kept = np.abs(heights - sweep) < allowed
    bridged = grey_closing(np.where(kept, heights - sweep, -1), (_GROOVE_CELLS, _GROOVE_CELLS))
    return np.where(kept & (heights - sweep > bridged - _GROOVE_M), heights, np.nan)


def _bridged(values: Array) -> Array:
    known = np.flatnonzero(np.isfinite(values))
    return np.interp(np.arange(len(values)), known, values[known])


def _corner(seat: Seat) -> Array:
    return np.array([seat.rear_z, seat.level_at(seat.rear_z)])


def _relief(
    tree: TriangleTree, seat: Seat, along: Array, normal: Array, length: float, over: float, blur: Array | float
) -> Relief | None:
    corner, rows = _corner(seat), np.arange(0, length + CELL_M, CELL_M)
    heights = _heights(tree, seat, Relief(corner, along, normal, 0, length, np.empty(0)), rows, over)
    heights[rows < 0.035] = np.nan  # there each would be taken for the other
    heights = _without_strays(heights)
    found = np.isfinite(heights[:, : heights.shape[1] // 2]).any(axis=1)  # posts alone are no back
    if found.sum() < 3:
        return None
    heights[found], heights[~found] = np.apply_along_axis(_bridged, 1, heights[found]), np.nan
    smooth = gaussian_filter(np.apply_along_axis(_bridged, 0, heights), np.divide(blur, CELL_M), mode="nearest")
    return Relief(corner, along, normal, float(rows[found][0]), length, smooth)


def trace_seat(tree: TriangleTree, seat: Seat, blur: float) -> Relief:
    """It runs all the way to the corner, and is flat if no top can be seen."""
    cosine, sine = np.cos(seat.slope), np.sin(seat.slope)
    along, normal, length = np.array([cosine, sine]), np.array([-sine, cosine]), seat.depth / cosine
    top = _relief(tree, seat, along, normal, length, 0.11, blur)
    flat = np.zeros((int(length / CELL_M) + 2, int(seat.width / 2 / CELL_M) + 2))
    return Relief(_corner(seat), along, normal, 0.0, length, top.heights if top else flat)


def trace(tree: TriangleTree, seat: Seat, smoothing: float = 1.0) -> TracedShape:
    top, back = trace_seat(tree, seat, smoothing * _SEAT_BLUR_M), None
    if seat.back:
        cosine, sine = np.cos(seat.back.recline), np.sin(seat.back.recline)
        back = _relief(
            tree,
            seat,
            np.array([-sine, cosine]),
            np.array([cosine, sine]),
            seat.back.length,
            0.14,
            smoothing * _BACK_BLUR_M,
        )
    left, right = seat.arms
    if not (left and right):
        return TracedShape(seat.width, top, back, None)
    inner = min((left.inner + right.inner) / 2, seat.width / 2 + _FURTHEST_ARM_M)
    reach = np.clip(min(left.front_z, right.front_z), seat.rear_z + 0.28, seat.front_z + 0.02)
    return TracedShape(seat.width, top, back, Arms(float(inner), (left.top_y + right.top_y) / 2, float(reach)))
