"""A rod's centre line, along which a turned or bent part is measured while it is still straight."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod, cross
from bodyaware_studio.geometry.mesh import unit

_RUN_ON_M = 0.2  # past each end of the path, which is further than any tenon reaches


@dataclass(frozen=True, eq=False)
class CentreLine:
    """A rod's path, flattened into the plane of its bend and carried straight on past its ends.

    Distances count from the start of the finished part, whose tenons reach beyond the path.
    """

    points: Array  # (n + 2, 3), in the chair
    normal: Array
    start: float = 0.0  # the distance from the first point to the start of the part

    @classmethod
    def of(cls, rod: Rod, finished: Array) -> "CentreLine":
        """Return the line of a rod whose finished part has these vertices."""
        heights = rod.path @ rod.normal
        path = rod.path - np.outer(heights - heights.mean(), rod.normal)
        ends = path[[0, -1]] + _RUN_ON_M * unit(path[[0, -1]] - path[[1, -2]])
        line = cls(np.vstack([ends[0], path, ends[1]]), rod.normal)
        return cls(line.points, rod.normal, float(line.along(finished).min()))

    @cached_property
    def distances(self) -> Array:
        return np.append(0, np.linalg.norm(np.diff(self.points, axis=0), axis=1).cumsum()) - self.start

    @cached_property
    def directions(self) -> Array:
        return unit(np.diff(self.points, axis=0))

    @property
    def turns(self) -> Array:
        """The angle about the normal by which the line turns at each point of the rod's path."""
        before, after = self.directions[:-1], self.directions[1:]
        return np.arctan2(cross(before, after) @ self.normal, (before * after).sum(axis=1))

    @property
    def swell(self) -> Array:
        """The greatest offset of the rod's path from the straight line between its ends."""
        offsets = self.points[1:-1] - self.points[1]
        offsets -= np.outer(offsets @ unit(offsets[-1]), unit(offsets[-1]))
        return offsets[np.linalg.norm(offsets, axis=1).argmax()]

    def along(self, points: Array) -> Array:
        """Return the distance at which the line comes nearest to each of the (n, 3) points."""
        offsets = points[:, None] - self.points[:-1]
        runs = (offsets * self.directions).sum(axis=2).clip(0, np.diff(self.distances))
        nearest = ((offsets - runs[..., None] * self.directions) ** 2).sum(axis=2).argmin(axis=1)
        return self.distances[nearest] + runs[np.arange(len(points)), nearest]

    def along_outside(self, points: Array, offset: float) -> Array:
        """Return the same distances as a tape measures them that lies `offset` out on the convex side of the bend."""
        along, turned = self.along(points), np.append(0, self.turns.cumsum())
        middles = (self.distances[:-1] + self.distances[1:]) / 2
        return along + offset * np.sign(turned[-1]) * np.interp(along, middles[1:-1], turned[1:-1] - turned[1])

    def at(self, distance: float) -> Array:
        return np.array([np.interp(distance, self.distances, column) for column in self.points.T])

    def direction_at(self, distance: float) -> Array:
        return self.directions[np.searchsorted(self.distances[1:-1], distance)]
