"""Outlines that a round cutter can follow."""

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import unit

_ARC_STEPS = 6  # to a quarter turn
_SPARE_M = 0.0001  # on a dog-bone's radius, or a toolpath would not quite enter it
_SHARP = np.sin(np.radians(50))
_EASED_M = 0.005


def strip(start: Array, end: Array, width: float) -> Polygon:
    return LineString([start, end]).buffer(width / 2, cap_style="flat")


def hull(*points: Array) -> Geometry:
    return shapely.multipoints(np.array(points)).convex_hull


def rounded(shape: Geometry, inside: float) -> Geometry:
    """With its inside corners filled to that radius, and its outside ones eased."""
    grown = shape.buffer(inside, _ARC_STEPS).buffer(-inside - _EASED_M, _ARC_STEPS).buffer(_EASED_M, _ARC_STEPS)
    return grown.simplify(2e-5)


def with_dog_bones(shape: Geometry, cutter: float) -> Polygon:
    """Every sharp inside corner is one that another piece must enter, so the cutter goes right into it."""
    centres = []
    for ring in shapely.get_rings(shapely.orient_polygons(_largest(shape))):
        points = shapely.get_coordinates(ring)[:-1]
        before, after = unit(points - np.roll(points, 1, axis=0)), unit(np.roll(points, -1, axis=0) - points)
        sharp = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0] < -_SHARP
        centres += list((points + cutter / 2 * unit(after - before))[sharp])
    holes = shapely.buffer(shapely.points(np.reshape(centres, (-1, 2))), cutter / 2 + _SPARE_M, quad_segs=_ARC_STEPS)
    return _largest(shape.difference(shapely.union_all(holes)).simplify(1e-6))


def _largest(shape: Geometry) -> Polygon:
    return max(shapely.get_parts(shape), key=lambda part: part.area)
