"""The curve that a rocker rolls on, and the rigid motion of rolling on it.

A rocker is drafted as it rests empty. Its tilt is the angle by which it has rolled from there, positive backward.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh


class Roll(NamedTuple):
    """A rigid motion in the side view: a turn about the x axis that raises the front, and then a shift."""

    tilt: float = 0.0  # radians
    shift: tuple[float, float, float] = (0.0, 0.0, 0.0)

    @property
    def rotation(self) -> Array:
        cos, sin = math.cos(self.tilt), math.sin(self.tilt)
        return np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])

    @property
    def inverse(self) -> "Roll":
        x, y, z = -self.rotation.T @ self.shift
        return Roll(-self.tilt, (x, y, z))

    def vectors(self, vectors: Array) -> Array:
        return vectors @ self.rotation.T

    def points(self, points: Array) -> Array:
        return self.vectors(points) + self.shift

    def side_view(self, y: float, z: float) -> tuple[float, float]:
        """Return the y and the z to which a point moves."""
        _, y, z = self.points(np.array([0.0, y, z])).tolist()
        return y, z

    def mesh(self, mesh: Mesh) -> Mesh:
        return Mesh(self.points(mesh.vertices), mesh.faces)


@dataclass(frozen=True)
class Runners:
    """The undersides of a pair of runners. They lie on one cylinder, whose axis crosses the chair."""

    radius: float
    centre_z: float  # of that axis, which is over the empty chair's centre of mass
    half_track: float  # the left runner's x under the axis
    toe: float  # the x that it gains for each metre forward, as it follows the legs
    front: float = 0.0  # the tilt at which the runners' noses touch the floor, which is negative
    rear: float = 0.0  # and that at which their tails do

    def at(self, tilt: Array | float, above: Array | float = 0.0) -> Array:
        """Return the (..., 3) points of the left runner that touch the floor at these tilts, or lie `above` those."""
        reach = self.radius - above
        ahead = -reach * np.sin(tilt)
        x, y = self.half_track + self.toe * ahead, self.radius - reach * np.cos(tilt)
        return np.stack([x, y, self.centre_z + ahead], axis=-1)

    def tilt_under(self, point: Array) -> float:
        """Return the tilt at which a point of the chair is straight over the runners' contact with the floor."""
        return math.atan2(self.centre_z - point[2], self.radius - point[1])

    def contact_z(self, tilt: float) -> float:
        """Return the z in the room at which the runners touch the floor at this tilt."""
        return self.centre_z - self.radius * tilt

    def roll(self, tilt: float) -> Roll:
        """Return the motion that takes the empty chair to this tilt, without slipping."""
        y, z = Roll(tilt).side_view(self.radius, self.centre_z)
        return Roll(tilt, (0.0, self.radius - y, self.contact_z(tilt) - z))

    def tilt_carrying(self, points: Array, forces: Array) -> float:
        """Return the tilt, within the runners' ends, whose contact is on the line of (n, 3) forces on the chair."""
        tilts = np.linspace(self.front, self.rear, 40)
        moments = [backward_moment(points - contact, forces) for contact in self.at(tilts)]
        return float(np.interp(0.0, -np.array(moments), tilts))


def fit_circle(points: Array) -> tuple[Array, float]:
    """Return the centre and the radius of the circle that passes nearest to (n, 2) points."""
    solution = np.linalg.lstsq(np.column_stack([2 * points, np.ones(len(points))]), (points**2).sum(axis=1), None)[0]
    return solution[:2], math.sqrt(solution[2] + solution[:2] @ solution[:2])


def backward_moment(levers: Array, forces: Array) -> float:
    """Return the moment with which (n, 3) forces, at these offsets from a pivot, would tilt a chair backward."""
    return float(levers[:, 2] @ forces[:, 1] - levers[:, 1] @ forces[:, 2])
