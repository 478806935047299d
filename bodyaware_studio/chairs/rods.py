"""Rods: legs, rails, spindles and tubes, each a rounded section that is swept along a path."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.materials import tube_wall
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.geometry.rounded_box import triangulate_grid

SIDEWAYS, UPWARD, FORWARD = np.eye(3)
_SIDES = 16
_ANGLES = (np.arange(_SIDES) + 0.5) * 2 * np.pi / _SIDES
# Scaled so that the flats, and not the corners, lie at the section's stated size.
_ROUND = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / np.cos(np.pi / _SIDES)
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_CHAMFER_M = 0.0015  # the chamfer on a free end
_BEND_STEP = np.radians(13)  # between the points of an arc


def cross(first: Array, second: Array) -> Array:
    """Return the cross product. `np.cross` takes ten times as long on so few vectors."""
    return first.take(_NEXT, -1) * second.take(_LAST, -1) - first.take(_LAST, -1) * second.take(_NEXT, -1)


def orthogonal(axis: Array, wanted: Array | Sequence[float]) -> Array:
    """Return the unit vector nearest to `wanted` that is perpendicular to `axis`."""
    axis = unit(axis)
    return unit(wanted - axis * (axis * wanted).sum(axis=-1, keepdims=True))


def bent_path(corners: Sequence[Array | Sequence[float]], radius: float, step: float = _BEND_STEP) -> Array:
    """Return (n, 3) points along a polyline with rounded corners. An arc shrinks where its runs are too short."""
    points = np.array(corners, float)
    runs = np.diff(points, axis=0)
    lengths, directions = np.linalg.norm(runs, axis=1), unit(runs)
    room = lengths * 0.48
    room[[0, -1]] *= 1.7
    path = [points[:1]]
    for at in range(1, len(points) - 1):
        before, after = directions[at - 1], directions[at]
        turn = np.arccos(np.clip(before @ after, -1, 1))
        if turn < 1e-3:
            continue
        tangent = min(radius * np.tan(turn / 2), room[at - 1], room[at])
        count = 2 + int(turn / step)
        angles = np.linspace(0, turn, count + 1 if turn < 2 * step else count)[:, None]
        arc = np.sin(angles) * before + (1 - np.cos(angles)) * orthogonal(before, after)
        path.append(points[at] - tangent * before + tangent / np.tan(turn / 2) * arc)
    return np.concatenate([*path, points[-1:]])


def tightest_radius(path: Array) -> float:
    """Return the radius of the smallest circle through three points in a row on the path."""
    directions = unit(np.diff(path, axis=0))
    sines = np.linalg.norm(cross(directions[:-1], directions[1:]), axis=1)
    chords = np.linalg.norm(path[2:] - path[:-2], axis=1)
    return float((chords / np.maximum(2 * sines, 1e-9)).min(initial=np.inf))


def points_at_heights(path: Array, heights: Array) -> Array:
    """Return the (n, 3) points at these heights on a path that rises all the way."""
    return np.column_stack([np.interp(heights, path[:, 1], column) for column in path.T])


@cache
def _faces(rings: int) -> Array:
    grid = np.arange(rings * _SIDES).reshape(rings, _SIDES)
    loops = np.column_stack([grid, grid[:, 0]])
    first, last = (
        np.column_stack([loops[ring, :-1], loops[ring, 1:], np.full(_SIDES, grid.size + end)])
        for end, ring in enumerate((0, -1))
    )
    return np.concatenate([triangulate_grid(loops)[:, ::-1], first[:, ::-1], last])


@dataclass(frozen=True, eq=False)
class Rod:
    """A swept part whose path lies in a plane perpendicular to `normal`. An end at y = 0 is sawn level."""

    path: Array  # (n, 3)
    normal: Array  # (3,)
    sections: Array  # (n, 3): the width along the normal, the depth across it, and the corners' radius
    wall: float = 0.0  # a tube's wall thickness, or 0 if the rod is solid

    @classmethod
    def along(
        cls,
        path: Array | Sequence[Array],
        normal: Array | Sequence[float],
        width: Array | float,
        depth: Array | float,
        radius: Array | float = 1.0,
        wall: float = 0.0,
    ) -> "Rod":
        """Sweep a section along the path. By default its corners are as round as they can be."""
        points = np.asarray(path, float)
        sections = np.empty((len(points), 3))
        sections[:, 0], sections[:, 1] = width, depth
        sections[:, 2] = np.minimum(radius, np.minimum(width, depth) / 2)
        return cls(points, unit(np.asarray(normal, float)), sections, wall)

    def scaled(self, factor: float) -> "Rod":
        """Return the rod at another size. A tube gets the wall that is sold with its new diameter."""
        sections = factor * self.sections
        return Rod(factor * self.path, self.normal, sections, tube_wall(sections[0, 0]) if self.wall else 0.0)

    @cached_property
    def distances(self) -> Array:
        """The distance along the path to each of its points."""
        return np.concatenate([[0.0], np.linalg.norm(self.path[1:] - self.path[:-1], axis=1).cumsum()])

    @property
    def length(self) -> float:
        return float(self.distances[-1])

    @cached_property
    def directions(self) -> Array:
        """The (n - 1, 3) unit vectors of the path's segments."""
        return unit(self.path[1:] - self.path[:-1])

    def at(self, distances: Array | float) -> Array:
        return self._interpolate(self.path, distances)

    def section_at(self, distances: Array | float) -> Array:
        return self._interpolate(self.sections, distances)

    def _interpolate(self, rows: Array, distances: Array | float) -> Array:
        place = np.interp(distances, self.distances, np.arange(len(rows)))
        first = np.minimum(place.astype(int), len(rows) - 2)
        return rows[first] + (place - first)[..., None] * (rows[first + 1] - rows[first])

    def distance_at_height(self, y: float) -> float:
        """Return the distance along the path at this height. The rod must rise all the way."""
        return float(np.interp(y, self.path[:, 1], self.distances))

    def distance_at_x(self, x: float) -> float:
        """Return the distance along the path at this x. The rod must cross the chair from its left to its right."""
        return float(np.interp(-x, -self.path[:, 0], self.distances))

    def nearest(self, point: Array) -> float:
        """Return the distance along the path at which it comes closest to the point."""
        runs = self.distances[1:] - self.distances[:-1]
        along = ((point - self.path[:-1]) * self.directions).sum(axis=1).clip(0, runs)
        run = ((self.path[:-1] + along[:, None] * self.directions - point) ** 2).sum(axis=1).argmin()
        return float(self.distances[run] + along[run])

    @property
    def rings(self) -> tuple[Array, Array, Array]:
        """The centres, directions and sections through which the surface passes, with a chamfer at each end."""
        rows = np.concatenate([[0], np.arange(len(self.path)), [-1]])
        runs = self.directions[np.concatenate([[0], np.arange(len(self.directions)), [-1]])]
        tangents = unit(runs[:-1] + runs[1:])[rows]
        centres, sections = self.path[rows], self.sections[rows]
        for end, inner, inward in ((0, 1, 1), (-1, -2, -1)):
            centres[inner] += inward * min(_CHAMFER_M, 0.3 * self.length / len(self.path)) * tangents[end]
            sections[end] = np.maximum(sections[end] - _CHAMFER_M * np.array([2, 2, 1]), 0.3 * sections[end])
        return centres, tangents, sections

    @cached_property
    def mesh(self) -> Mesh:
        centres, tangents, sections = self.rings
        radii = sections[:, None, 2:]
        ring = np.sign(_ROUND) * (sections[:, None, :2] / 2 - radii) + radii * _ROUND
        wide = orthogonal(tangents, self.normal)
        points = centres[:, None] + ring[..., :1] * wide[:, None] + ring[..., 1:] * cross(tangents, wide)[:, None]
        for end, inner in ((0, 1), (-1, -2)):
            if self.path[end, 1] < 1e-9 and abs(tangents[end, 1]) > 0.1:
                for row in (end, inner):
                    points[row] += np.outer((centres[row, 1] - points[row, :, 1]) / tangents[row, 1], tangents[row])
        vertices = np.concatenate([points.reshape(-1, 3), self.path[[0, -1]]])
        vertices[:, 1] = np.maximum(vertices[:, 1], 0)  # a runner lies on a flat
        return Mesh(vertices, _faces(len(centres)))

    @property
    def stock_axes(self) -> Array:
        """The (3, 3) unit vectors along the grain, then across it."""
        grain = unit(self.path[-1] - self.path[0])
        wide = orthogonal(grain, self.normal)
        return np.array([grain, wide, cross(grain, wide)])

    @property
    def filled_share(self) -> float:
        """The share of the mesh's volume that is material, which is less than 1 for a tube."""
        return 1 - (1 - 2 * self.wall / self.sections[0, 0]) ** 2 if self.wall else 1.0
