"""The ways in which a mesh could stand on a floor: along one of its file's axes, or levelled on its feet."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.geometry.rotations import turn_between
from bodyaware_studio.geometry.sampled_mesh import axes_about
from bodyaware_studio.io.chairs.shape import ShapeAnalysis, margin_inside

UPS = ("x", "y", "z", "-x", "-y", "-z")
_SLIGHT_TILT = np.radians(20)  # within this of an axis, a chair is taken to be meant to stand along it
_COPLANAR, _UNEVEN, _ROCKING = np.radians([0.5, 4, 15])
_DRAWN_SQUARE = np.radians(0.1)
_MOST_PLANES = 12
# These lengths are in the units of `ShapeAnalysis`, in which a dining chair is about 2.5 high.
_LEAST_MARGIN = 0.08  # of the centroid inside the feet
_UNNOTICED_LIFT = 0.008  # of one foot over another
_LEGS = 0.8  # how high they reach
_ROCKER_OFF_CENTRE = 0.45


def direction(name: str) -> Array:
    return np.eye(3)["xyz".index(name[-1])] * (-1 if name[0] == "-" else 1)


@dataclass(frozen=True, eq=False)
class Stance:
    up: Array  # in the file
    is_supported: bool = True  # by feet, rockers or a floor

    @classmethod
    def on_floor(cls, shape: ShapeAnalysis, up: Array) -> "Stance":
        """Return the stance on a floor. A model with some feet just off the floor is set down on them."""
        near = [each for each in _rests(shape) if each.up @ up > np.cos(_UNEVEN)]
        if near and not any(_is_level(shape, each, up) for each in near):
            up = near[0].up
        stance = cls(up)
        return cls(direction(stance.axis)) if stance.tilt < _DRAWN_SQUARE / 2 else stance

    @property
    def axis(self) -> str:
        """The file's axis that is nearest to its up."""
        return max(UPS, key=lambda name: direction(name) @ self.up)

    @property
    def tilt(self) -> float:
        return float(np.arccos(min(np.abs(self.up).max(), 1.0)))

    @property
    def is_exact(self) -> bool:
        """Whether the mesh stands this way just as it is."""
        return self.is_supported and not self.tilt

    @property
    def follows_axis(self) -> bool:
        return self.tilt <= _SLIGHT_TILT

    @property
    def levelling(self) -> Array:
        """(3, 3) float: the least rotation, for row vectors, that stands it along its axis."""
        return turn_between(self.up, direction(self.axis)).T


@dataclass(frozen=True, eq=False)
class _Rest:
    """A side of the convex hull on which the mesh would stay standing."""

    up: Array
    feet: Array  # (n, 3) float


def stances(shape: ShapeAnalysis) -> list[Stance]:
    """One for each of `UPS`, in that order, and then the others in which it would stay standing."""
    rests, found = _rests(shape), []
    for axis in map(direction, UPS):
        if _stands_flat(shape, axis):
            found.append(Stance(axis))
        elif near := [each for each in rests if each.up @ axis > np.cos(_SLIGHT_TILT)]:
            is_level = any(_is_level(shape, each, axis) for each in near)
            found.append(Stance(axis if is_level else near[0].up))
        else:
            found.append(Stance(axis, _rocks_level(shape, axis)))
    return found + [each for rest in rests if not (each := Stance(rest.up)).follows_axis]


def _rests(shape: ShapeAnalysis) -> list[_Rest]:
    """The largest first."""
    try:
        hull = ConvexHull(shape.corners)
    except QhullError:  # the mesh is flat
        return []
    ups, triangles = -hull.equations[:, :3], hull.points[hull.simplices]
    areas = np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1)
    # A flat base may be many slivers, so the facets are sampled by area and ranked by all that is in their plane.
    seeds = np.unique(np.searchsorted(np.cumsum(areas), (np.arange(300) + 0.5) / 300 * areas.sum()))
    seeds = seeds[np.argsort([-areas @ (ups @ ups[seed] > np.cos(_COPLANAR)) for seed in seeds], kind="stable")]
    found: list[_Rest] = []
    for _ in range(3 * _MOST_PLANES):
        if not len(seeds) or len(found) == _MOST_PLANES:
            break
        cosines = ups @ ups[seeds[0]]
        seeds = seeds[cosines[seeds] < np.cos(_UNEVEN)]
        if areas @ (cosines > np.cos(_UNEVEN)) < 0.5 * areas @ (cosines > np.cos(_ROCKING)):
            continue  # it is curved here, like a rocker
        for spread in (_COPLANAR, _UNEVEN):  # a short leg folds the feet's plane in two
            facets = cosines > np.cos(spread)
            up, feet = unit(areas[facets] @ ups[facets]), hull.points[np.unique(hull.simplices[facets])]
            if margin_inside(feet @ axes_about(up)) > _LEAST_MARGIN:
                found.append(_Rest(up, feet))
                break
    return found


def _is_level(shape: ShapeAnalysis, rest: _Rest, axis: Array) -> bool:
    """Whether the mesh is meant to stand along this axis, although these feet may not all reach the floor."""
    if np.ptp(rest.feet @ (axis - rest.up)) < _UNNOTICED_LIFT:
        return True
    # A model whose boards are exactly level and whose legs are exactly upright has legs that end unevenly.
    heights = shape.points @ axis
    legs = shape.normals[heights < heights.min() + _LEGS]
    return all(
        _share_at(angle, normals, axis) > _share_at(angle, normals, rest.up) + 0.02
        for angle, normals in ((0.0, shape.normals), (np.pi / 2, legs))
    )


def _share_at(angle: float, normals: Array, up: Array) -> float:
    """The share of the normals that are at exactly this angle to `up`."""
    return float((np.abs(np.arccos(np.minimum(np.abs(normals @ up), 1)) - angle) < _DRAWN_SQUARE).mean())


def _contact(shape: ShapeAnalysis, up: Array, within: float) -> Array:
    """(n, 2) float: where on the floor its lowest corners are."""
    heights = shape.corners @ up
    return shape.corners[heights < heights.min() + within] @ axes_about(up)


def _stands_flat(shape: ShapeAnalysis, up: Array) -> bool:
    """Whether its feet are exactly level. That is no accident, even if the chair would topple off them."""
    contact = _contact(shape, up, _UNNOTICED_LIFT / 10)
    return margin_inside(contact - contact.mean(axis=0)) > 2 * _LEAST_MARGIN


def _rocks_level(shape: ShapeAnalysis, up: Array) -> bool:
    """Whether it touches the floor on both sides of its centroid and nearly under it, as a rocker or a ball does."""
    contact = _contact(shape, up, _UNNOTICED_LIFT)
    middle = (contact.min(axis=0) + contact.max(axis=0)) / 2
    along = np.linalg.svd(contact - middle, full_matrices=False)[2][0]
    return bool(abs(middle @ along) < _LEAST_MARGIN * 2 and np.linalg.norm(middle) < _ROCKER_OFF_CENTRE)
