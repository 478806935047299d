"""Finds the orientations in which a mesh could rest on a floor: along an axis of its file, or levelled on its feet."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.geometry.rotations import rotation_between
from bodyaware_studio.geometry.sampled_mesh import perpendicular_axes
from bodyaware_studio.io.chairs.shape import ShapeAnalysis, margin_inside

UP_AXES = ("x", "y", "z", "-x", "-y", "-z")
_SLIGHT_TILT = np.radians(20)  # within this of an axis, a chair is taken to be meant to stand along it
_COPLANAR, _UNEVEN, _ROCKING = np.radians([0.5, 4, 15])
_DRAWN_SQUARE = np.radians(0.1)
_MAX_PLANES = 12
# These lengths are in the units of `ShapeAnalysis`, in which a dining chair is about 2.5 high.
_MIN_MARGIN = 0.08  # of the centroid inside the feet
_UNNOTICED_LIFT = 0.008  # of one foot over another
_LEG_HEIGHT = 0.8
_ROCKER_OFF_CENTRE = 0.45


def direction(name: str) -> Array:
    """Return the unit vector of an axis such as "y" or "-z"."""
    return np.eye(3)["xyz".index(name[-1])] * (-1 if name[0] == "-" else 1)


@dataclass(frozen=True, eq=False)
class RestingOrientation:
    """A way for a mesh to stand, given by its up direction."""

    up: Array  # in the file's coordinates
    is_supported: bool = True  # by feet, rockers or a floor

    @classmethod
    def on_floor(cls, shape: ShapeAnalysis, up: Array) -> "RestingOrientation":
        """Return the orientation on a floor. A model with some feet just off the floor is set down on them."""
        near = [each for each in _stable_sides(shape) if each.up @ up > np.cos(_UNEVEN)]
        if near and not any(_is_level(shape, each, up) for each in near):
            up = near[0].up
        orientation = cls(up)
        return cls(direction(orientation.axis)) if orientation.tilt < _DRAWN_SQUARE / 2 else orientation

    @property
    def axis(self) -> str:
        """The name of the file's axis that is nearest to `up`."""
        return max(UP_AXES, key=lambda name: direction(name) @ self.up)

    @property
    def tilt(self) -> float:
        """The angle between `up` and `axis`, in radians."""
        return float(np.arccos(min(np.abs(self.up).max(), 1.0)))

    @property
    def is_exact(self) -> bool:
        """Whether the mesh stands this way without being levelled."""
        return self.is_supported and not self.tilt

    @property
    def follows_axis(self) -> bool:
        return self.tilt <= _SLIGHT_TILT

    @property
    def levelling(self) -> Array:
        """The smallest (3, 3) rotation, for row vectors, that takes `up` to `axis`."""
        return rotation_between(self.up, direction(self.axis)).T


@dataclass(frozen=True, eq=False)
class _StableSide:
    """A side of the convex hull on which the mesh would stay standing."""

    up: Array
    feet: Array  # (n, 3) float


def resting_orientations(shape: ShapeAnalysis) -> list[RestingOrientation]:
    """Return an orientation for each of `UP_AXES`, in that order, and then the other stable ones."""
    sides, found = _stable_sides(shape), []
    for axis in map(direction, UP_AXES):
        if _stands_flat(shape, axis):
            found.append(RestingOrientation(axis))
        elif near := [each for each in sides if each.up @ axis > np.cos(_SLIGHT_TILT)]:
            is_level = any(_is_level(shape, each, axis) for each in near)
            found.append(RestingOrientation(axis if is_level else near[0].up))
        else:
            found.append(RestingOrientation(axis, _rocks_level(shape, axis)))
    others = (RestingOrientation(side.up) for side in sides)
    return found + [each for each in others if not each.follows_axis]


def _stable_sides(shape: ShapeAnalysis) -> list[_StableSide]:
    """Return the stable sides of the convex hull, the largest first."""
    try:
        hull = ConvexHull(shape.corners)
    except QhullError:  # the mesh is flat
        return []
    ups, triangles = -hull.equations[:, :3], hull.points[hull.simplices]
    areas = np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1)
    # A flat base may be many slivers, so the facets are sampled by area and ranked by all that is in their plane.
    seeds = np.unique(np.searchsorted(np.cumsum(areas), (np.arange(300) + 0.5) / 300 * areas.sum()))
    seeds = seeds[np.argsort([-areas @ (ups @ ups[seed] > np.cos(_COPLANAR)) for seed in seeds], kind="stable")]
    found: list[_StableSide] = []
    for _ in range(3 * _MAX_PLANES):
        if not len(seeds) or len(found) == _MAX_PLANES:
            break
        cosines = ups @ ups[seeds[0]]
        seeds = seeds[cosines[seeds] < np.cos(_UNEVEN)]
        if areas @ (cosines > np.cos(_UNEVEN)) < 0.5 * areas @ (cosines > np.cos(_ROCKING)):
            continue  # the hull is curved here, like a rocker
        for spread in (_COPLANAR, _UNEVEN):  # a short leg folds the feet's plane in two
            facets = cosines > np.cos(spread)
            up, feet = unit(areas[facets] @ ups[facets]), hull.points[np.unique(hull.simplices[facets])]
            if margin_inside(feet @ perpendicular_axes(up)) > _MIN_MARGIN:
                found.append(_StableSide(up, feet))
                break
    return found


def _is_level(shape: ShapeAnalysis, side: _StableSide, axis: Array) -> bool:
    """Return whether the mesh is meant to stand along this axis, although its feet may not all reach the floor."""
    if np.ptp(side.feet @ (axis - side.up)) < _UNNOTICED_LIFT:
        return True
    # A model whose boards are exactly level and whose legs are exactly upright has legs that end unevenly.
    heights = shape.points @ axis
    legs = shape.normals[heights < heights.min() + _LEG_HEIGHT]
    return all(
        _share_at(angle, normals, axis) > _share_at(angle, normals, side.up) + 0.02
        for angle, normals in ((0.0, shape.normals), (np.pi / 2, legs))
    )


def _share_at(angle: float, normals: Array, up: Array) -> float:
    """Return the share of the normals that are at exactly this angle to `up`."""
    return float((np.abs(np.arccos(np.minimum(np.abs(normals @ up), 1)) - angle) < _DRAWN_SQUARE).mean())


def _contact(shape: ShapeAnalysis, up: Array, within: float) -> Array:
    """Return the (n, 2) positions on the floor of the hull's lowest corners."""
    heights = shape.corners @ up
    return shape.corners[heights < heights.min() + within] @ perpendicular_axes(up)


def _stands_flat(shape: ShapeAnalysis, up: Array) -> bool:
    """Return whether the feet are exactly level, which is no accident even if the chair would topple off them."""
    contact = _contact(shape, up, _UNNOTICED_LIFT / 10)
    return margin_inside(contact - contact.mean(axis=0)) > 2 * _MIN_MARGIN


def _rocks_level(shape: ShapeAnalysis, up: Array) -> bool:
    """Return whether the mesh touches the floor around a point nearly under its centroid, like a rocker or a ball."""
    contact = _contact(shape, up, _UNNOTICED_LIFT)
    middle = (contact.min(axis=0) + contact.max(axis=0)) / 2
    along = np.linalg.svd(contact - middle, full_matrices=False)[2][0]
    return bool(abs(middle @ along) < _MIN_MARGIN * 2 and np.linalg.norm(middle) < _ROCKER_OFF_CENTRE)
