"""A calculated tipping pre-check after EN 1022. It is no test, and never says that a chair complies.

The rearward, arm and stool loads are that standard's as we remember them, and are unverified.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.strength.load_cases import BACK_POINT_M, SEAT_POINT_M, load_scale
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.sitting.materials import GRAVITY
from bodyaware_studio.sitting.seat import Seat

_DOWN_N, _OUTWARD_N, _INSIDE_EDGE_M = 600.0, 20.0, 0.06
_BACK_N_PER_M, _LEAST_BACK_N = 285.7, 80.0  # for each metre by which the seat is under a metre high
_ON_ARM_N, _INSIDE_ARM_M, _BESIDE_MIDDLE_M = 350.0, 0.04, 0.1
_UNKNOWN_CHAIR_KG = 3.0  # a light chair; its own weight steadies it, so this errs on the safe side
_ON_FLOOR_M = 0.01  # the legs of real models are seldom quite level

_Load = tuple[tuple[float, float, float], tuple[float, float, float]]  # where, and the force


@dataclass(frozen=True)
class Tipping:
    """For each case, how far inside the feet the loads' line meets the floor, in metres. Negative tips."""

    margins: dict[str, float]

    @property
    def worst_case(self) -> str:
        return min(self.margins, key=self.margins.__getitem__)

    @property
    def passes(self) -> bool:
        return self.margins[self.worst_case] > 0


def _cases(seat: Seat) -> dict[str, list[list[_Load]]]:
    """Each case has a set of loads for each side on which it is tried."""
    x, y, z = seat.middle_x, seat.height, (seat.front_z + seat.rear_z) / 2
    cases: dict[str, list[list[_Load]]] = {
        "forward": [[((x, y, seat.front_z - _INSIDE_EDGE_M), (0, -_DOWN_N, _OUTWARD_N))]],
        "sideways": [
            [((x + side * (seat.width / 2 - _INSIDE_EDGE_M), y, z), (side * _OUTWARD_N, -_DOWN_N, 0))]
            for side in (1, -1)
        ],
        "rearward": [[((x, y, seat.rear_z + _INSIDE_EDGE_M), (0, -_DOWN_N, -_OUTWARD_N))]],
    }
    if seat.back:
        push, level = max(_BACK_N_PER_M * (1 - seat.height), _LEAST_BACK_N), seat.level_at(seat.rear_z)
        on_back = ((x, level + min(BACK_POINT_M, seat.back.height), seat.rear_z), (0.0, 0.0, -push))
        cases["rearward"] = [[((x, y, seat.rear_z + SEAT_POINT_M), (0, -_DOWN_N, 0)), on_back]]
    for side, arm in zip((1, -1), seat.arms, strict=True):
        if arm:
            out = max(arm.outer - _INSIDE_ARM_M, arm.inner)
            on_seat = ((x + side * _BESIDE_MIDDLE_M, y, z), (0.0, _ON_ARM_N - _DOWN_N, 0.0))
            on_arm = ((x + side * out, arm.top_y, z), (side * _OUTWARD_N, -_ON_ARM_N, 0.0))
            cases.setdefault("over an arm", []).append([on_seat, on_arm])
    return cases


def check_tipping(chair: Chair, seat: Seat, sitter_kg: float, contacts: tuple[Array, Array] | None = None) -> Tipping:
    """`contacts` are the (n, 3) points and forces with which a simulated sitter presses on the chair."""
    try:
        edges = ConvexHull(_footprint(chair.surface)).equations
    except (QhullError, ValueError):  # it stands on a point or a line
        return Tipping({"sideways": -1.0})
    weight, centre = GRAVITY * _UNKNOWN_CHAIR_KG, np.array([seat.middle_x, (seat.front_z + seat.rear_z) / 2])
    if made := chair.construction:
        weight, centre = GRAVITY * made.mass, made.centre_of_mass[::2]

    def margin(points: Array, forces: Array) -> float:
        moment = points[:, 1] @ forces[:, ::2] - forces[:, 1] @ points[:, ::2]
        spot = (moment + weight * centre) / (weight - forces[:, 1].sum())
        return float(-(edges[:, :2] @ spot + edges[:, 2]).max())

    scale = load_scale(sitter_kg)
    margins = {
        name: min(margin(loads[:, 0], scale * loads[:, 1]) for loads in map(np.array, sides))
        for name, sides in _cases(seat).items()
    }
    return Tipping(margins | ({"under the sitter": margin(*contacts)} if contacts else {}))


def _footprint(mesh: Mesh) -> Array:
    """The x and z at which edges come down to the floor."""
    low = (mesh.vertices[:, 1] < _ON_FLOOR_M)[mesh.faces]
    faces = mesh.faces[low[:, 0] | low[:, 1] | low[:, 2]]
    starts, ends = mesh.vertices[faces.ravel()], mesh.vertices[np.roll(faces, 1, axis=1).ravel()]
    crossing = (starts[:, 1] < _ON_FLOOR_M) != (ends[:, 1] < _ON_FLOOR_M)
    starts, ends = starts[crossing], ends[crossing]
    along = (_ON_FLOOR_M - starts[:, 1:2]) / (ends - starts)[:, 1:2]
    return (starts + along * (ends - starts))[:, [0, 2]]
