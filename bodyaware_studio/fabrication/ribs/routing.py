"""Builds 2D outlines that a round cutter can follow."""

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import unit

_ARC_STEPS = 8  # to a quarter turn
_SPARE_M = 0.0001  # on a dog-bone's radius, or a toolpath would not quite enter it
_SHARP = np.sin(np.radians(50))  # the sine of the least turn that gets a dog-bone
_EASED_M = 0.005  # the radius of outside corners


def strip(start: Array, end: Array, width: float) -> Polygon:
    return LineString([start, end]).buffer(width / 2, cap_style="flat")


def hull(*points: Array) -> Geometry:
    return shapely.multipoints(np.array(points)).convex_hull


def fillet(shape: Geometry, inside: float) -> Geometry:
    """Return the shape with its inside corners filleted to this radius, and its outside corners eased."""
    grown = shape.buffer(inside, _ARC_STEPS).buffer(-inside - _EASED_M, _ARC_STEPS).buffer(_EASED_M, _ARC_STEPS)
    return grown.simplify(2e-5)


def with_round_openings(shape: Geometry, radius: float) -> Geometry:
    """Return the shape with its openings' corners rounded to this radius, or to less in a small opening."""
    whole = _largest(shape)
    rounded = Polygon(whole.exterior)
    for opening in map(Polygon, whole.interiors):
        fitting = min(radius, 0.8 * shapely.maximum_inscribed_circle(opening, 0.002).length)
        rounded -= opening.buffer(-fitting).buffer(fitting, 3 * _ARC_STEPS)
    return rounded


def with_dog_bones(shape: Geometry, cutter: float) -> Polygon:
    """Return the shape with a relief hole at each sharp inside corner, so that a square piece can enter it."""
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
