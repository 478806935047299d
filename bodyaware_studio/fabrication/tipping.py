"""Calculates a tipping pre-check after EN 1022. It is not a test, and never shows that a chair complies."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair, Contacts
from bodyaware_studio.chairs.materials import standard_sitter_kg
from bodyaware_studio.chairs.runners import Roll, Runners
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.fabrication import climbing
from bodyaware_studio.fabrication.strength.load_cases import load_scale
from bodyaware_studio.fabrication.tipping_loads import (
    GETTING_OUT,
    foot_rail_point,
    getting_out_loads,
    standard_loads,
    tall_sitter_loads,
)
from bodyaware_studio.geometry.mesh import Mesh

_UNKNOWN_CHAIR_KG = 3.0  # assumed; a chair's own weight steadies it, so a light one errs on the safe side
_ON_FLOOR_M = 0.01  # the legs of real models are seldom quite level
REARWARD_CASES = ("rearward", "under a tall sitter", "under the sitter", climbing.OVER_BACK, climbing.ON_REAR)
FORWARD_CASES = ("forward", "over a front corner", GETTING_OUT, climbing.ON_FRONT, climbing.ON_RAIL)


@dataclass(frozen=True)
class TippingCheck:
    """The result of the tipping check."""

    margins: dict[str, float]  # by case: how far inside the feet the resultant meets the floor, in m; negative tips
    rated_kg: float  # the heaviest sitter that the fixed cases allow; 0 if the standard sitter is too heavy

    @property
    def worst_case(self) -> str:
        return min(self.margins, key=self.margins.__getitem__)

    @property
    def passes(self) -> bool:
        return self.margins[self.worst_case] > 0


def check_tipping(
    chair: Chair, prepared: PreparedChair, sitter_kg: float, contacts: Contacts | None = None, climber_kg: float = 0.0
) -> TippingCheck:
    """Check a chair that has a seat, under the fixed cases and any given sitter's contacts or climbing child."""
    seat = prepared.seat
    assert seat is not None
    runners = chair.runners
    try:
        bases = _rocker_bases(runners) if runners else [(Roll(), ConvexHull(_footprint(chair.surface)).equations)]
    except (QhullError, ValueError):  # it stands on a point or a line
        return TippingCheck({"sideways": -1.0}, 0.0)
    weight, centre = GRAVITY * _UNKNOWN_CHAIR_KG, np.array([seat.middle_x, 0, (seat.front_z + seat.rear_z) / 2])
    weight *= seat.scale**3
    # The fixed cases are an adult's chair's, so they are placed on the chair enlarged, and then brought back.
    bvh, enlarged = prepared.bvh.scaled(1 / seat.scale), seat.scaled(1 / seat.scale)
    rail = None if runners else foot_rail_point(bvh, enlarged)
    cases = standard_loads(bvh, enlarged, rail)
    if construction := chair.construction:
        weight, centre = GRAVITY * construction.mass, construction.centre_of_mass
        cases |= tall_sitter_loads(enlarged, runners.rear if runners else 0.0)
    if runners:
        cases |= getting_out_loads(enlarged)

    def overturning(points: Array, forces: Array) -> Array:
        """Return the moment about each edge on which the chair can stand, which is positive where it overturns."""
        moments = []
        for roll, edges in bases:
            rolled = roll.points(points)
            moment = rolled[:, 1] @ forces[:, ::2] - forces[:, 1] @ rolled[:, ::2]
            moments.append(edges[:, :2] @ moment - edges[:, 2] * forces[:, 1].sum())
        return np.concatenate(moments)

    steadying = -overturning(centre[None], np.array([[0.0, -weight, 0.0]]))

    def margin(points: Array, forces: Array) -> float:
        return float((steadying - overturning(points, forces)).min() / (weight - forces[:, 1].sum()))

    def greatest_scale(points: Array, forces: Array) -> float:
        moments = overturning(points, forces)
        return float((steadying[moments > 0] / moments[moments > 0]).min(initial=math.inf))

    to_scale = np.array([seat.scale, seat.scale**2])[:, None, None]  # the factors on the points and on the forces
    sides = {name: [to_scale * np.swapaxes(loads, 0, 1) for loads in each] for name, each in cases.items()}
    scale = load_scale(sitter_kg, seat.scale)
    margins = {name: min(margin(points, scale * forces) for points, forces in each) for name, each in sides.items()}
    if contacts:
        points, forces = contacts
        if runners and len(points):  # they are given in the chair, and the forces keep their direction in the room
            forces = runners.roll(runners.tilt_carrying(points, forces)).vectors(forces)
        margins["under the sitter"] = margin(points, forces)
    if climber_kg:
        true_rail = rail and (seat.scale * rail[0], seat.scale * rail[1], seat.scale * rail[2])
        for name, each in climbing.climbing_loads(seat, true_rail, climber_kg).items():
            margins[name] = min(margin(*np.swapaxes(loads, 0, 1)) for loads in each)
    max_scale = min(greatest_scale(*loads) for each in sides.values() for loads in each)
    return TippingCheck(margins, standard_sitter_kg(seat.scale) * max_scale if max_scale > 1 else 0.0)


def _rocker_bases(runners: Runners) -> list[tuple[Roll, Array]]:
    """Return the edges that a rocker tips over, each after the roll that brings it down: its sides and its ends."""
    slant = math.hypot(1, runners.toe)
    offset = runners.toe * runners.centre_z - runners.half_track
    bases = [(Roll(), np.array([[side, -runners.toe, offset] for side in (1, -1)]) / slant)]
    for way, tilt in ((1, runners.front), (-1, runners.rear)):
        bases.append((runners.roll(tilt), np.array([[0, way, -way * runners.contact_z(tilt)]])))
    return bases


def _footprint(mesh: Mesh) -> Array:
    """Return the (n, 2) x and z at which the mesh's edges reach the floor."""
    low = (mesh.vertices[:, 1] < _ON_FLOOR_M)[mesh.faces]
    faces = mesh.faces[low[:, 0] | low[:, 1] | low[:, 2]]
    starts, ends = mesh.vertices[faces.ravel()], mesh.vertices[np.roll(faces, 1, axis=1).ravel()]
    crossing = (starts[:, 1] < _ON_FLOOR_M) != (ends[:, 1] < _ON_FLOOR_M)
    starts, ends = starts[crossing], ends[crossing]
    along = (_ON_FLOOR_M - starts[:, 1:2]) / (ends - starts)[:, 1:2]
    return (starts + along * (ends - starts))[:, [0, 2]]
