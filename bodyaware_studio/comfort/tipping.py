"""A calculated tipping pre-check after EN 1022. It is no test, and never says that a chair complies."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.sitting.scene import Thing
from bodyaware_studio.sitting.seat import Seat
from bodyaware_studio.sitting.sit import Rest

_DOWN_N, _OUTWARD_N, _INSIDE_EDGE_M = 600.0, 20.0, 0.06
_CHAIR_WEIGHT_N = 30.0  # a light chair; its own weight steadies it, so this errs on the safe side
_ON_FLOOR_M = 0.01  # the legs of real models are seldom quite level


@dataclass(frozen=True)
class Tipping:
    """How far inside the feet the load's line meets the floor, in metres. Negative tips."""

    forward: float
    sideways: float
    rearward: float | None  # needs a sitter

    @property
    def passes(self) -> bool:
        return min(self.forward, self.sideways, np.inf if self.rearward is None else self.rearward) > 0


def check_tipping(mesh: Mesh, seat: Seat, rest: Rest | None = None) -> Tipping:
    try:
        edges = ConvexHull(_footprint(mesh)).equations
    except (QhullError, ValueError):  # it stands on a point or a line
        return Tipping(-1.0, -1.0, None)
    middle = np.array([seat.middle_x, (seat.front_z + seat.rear_z) / 2])

    def margin(moment: Array, load: float) -> float:
        spot = (moment + _CHAIR_WEIGHT_N * middle) / (load + _CHAIR_WEIGHT_N)
        return float(-(edges[:, :2] @ spot + edges[:, 2]).max())

    def at_edge(direction: Array, half_size: float) -> float:
        point = middle + direction * (half_size - _INSIDE_EDGE_M)
        return margin(_DOWN_N * point + _OUTWARD_N * seat.height * direction, _DOWN_N)

    rearward = None
    if rest is not None:
        on_chair = rest.loads.things <= Thing.CUSHION
        forces, positions = rest.loads.forces[on_chair], rest.loads.positions[on_chair]
        rearward = margin(forces[:, 1] @ positions[:, [0, 2]] - positions[:, 1] @ forces[:, [0, 2]], forces[:, 1].sum())
    sideways = min(at_edge(np.array([side, 0.0]), seat.width / 2) for side in (1, -1))
    return Tipping(at_edge(np.array([0.0, 1.0]), seat.depth / 2), sideways, rearward)


def _footprint(mesh: Mesh) -> Array:
    """The x and z at which edges come down to the floor."""
    low = (mesh.vertices[:, 1] < _ON_FLOOR_M)[mesh.faces]
    faces = mesh.faces[low[:, 0] | low[:, 1] | low[:, 2]]
    starts, ends = mesh.vertices[faces.ravel()], mesh.vertices[np.roll(faces, 1, axis=1).ravel()]
    crossing = (starts[:, 1] < _ON_FLOOR_M) != (ends[:, 1] < _ON_FLOOR_M)
    starts, ends = starts[crossing], ends[crossing]
    along = (_ON_FLOOR_M - starts[:, 1:2]) / (ends - starts)[:, 1:2]
    return (starts + along * (ends - starts))[:, [0, 2]]
