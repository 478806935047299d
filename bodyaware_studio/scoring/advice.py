"""The footrest and the table that would suit one person in one chair."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.simulation.scene import TABLE_THICKNESS_M, Scene
from bodyaware_studio.simulation.sit import BodyAtRest, Posture
from bodyaware_studio.simulation.sitter import Sitter

_BEST_HEIGHT_SHARE = 0.97  # of popliteal height, above the heel: where the simulator's sweeps find the least discomfort
_MIN_FOOTREST_M = 0.015
_TABLE_OVER_ELBOW_M, THIGH_ROOM_M = 0.025, 0.02  # assumed


@dataclass(frozen=True)
class Advice:
    """The heights that would suit a sitter, in metres."""

    footrest: float  # 0 for none
    table: float
    under_table: float  # the least height of a table's lowest edge that lets the thighs in
    legs_fit: bool | None  # whether the scene's table gives that room; None without a table


def table_underside(table: float) -> float:
    """Return the height above the floor of the lowest edge of a table whose top is at that height."""
    return table - TABLE_THICKNESS_M


def suggested_footrest(body: Body, scene: Scene) -> float:
    """Return the height of footrest that this body needs in this chair, or 0 if the floor is near enough."""
    loaded_height = scene.seat.height - scene.seat_material.sink / 2
    wanted = loaded_height - _BEST_HEIGHT_SHARE * body.measured("popliteal_height") - scene.colliders.shoe
    return wanted if wanted >= _MIN_FOOTREST_M else 0.0


def advise(sitter: Sitter, scene: Scene, rests: Sequence[BodyAtRest]) -> Advice:
    """Advise from the first of the use's postures. The thighs must go under the table in all of them."""
    rest = rests[0]
    measured, seat, sink, shoe = sitter.body.measured, scene.seat, scene.seat_material.sink, scene.colliders.shoe
    wanted = suggested_footrest(sitter.body, scene)
    ledge_top = rest.foothold.top if rest.foothold.top != scene.footrest_height else 0.0
    feet_rest = wanted - ledge_top < _MIN_FOOTREST_M * (3 if ledge_top else 1) or rest.posture is Posture.LEGS_UP
    footrest = 0.0 if feet_rest else wanted

    level = seat.level_at(float(rest.joints[BodyJoint.LEFT_HIP, 2])) - sink
    lap = max(level + measured("thigh_clearance"), max(footrest, ledge_top) + shoe + measured("seated_knee_height"))
    simulated = [each.at_table.table.bottom - each.at_table.clearance for each in rests if each.at_table]
    under_table = math.ceil(1000 * max(simulated, default=lap)) / 1000
    over_thighs = max([lap, *simulated]) + THIGH_ROOM_M + TABLE_THICKNESS_M
    table = max(level + measured("elbow_rest_height") + _TABLE_OVER_ELBOW_M, over_thighs)
    legs_fit = under_table <= round(table_underside(scene.table_height), 6) if scene.table_height else None
    return Advice(_to_5_mm(footrest), _to_5_mm(table), under_table, legs_fit)


def _to_5_mm(metres: float) -> float:
    return round(200 * metres) / 200
