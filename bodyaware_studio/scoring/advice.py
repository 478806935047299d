"""The footrest and the table that would suit one person in one chair."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.seat import Armrest, grid
from bodyaware_studio.geometry.vectors import DOWN
from bodyaware_studio.scoring.loaded_seat import loaded_seat_height, sinkage_at_front
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import BodyAtRest, Posture
from bodyaware_studio.simulation.sitter import Sitter

_BEST_HEIGHT_SHARE = 0.97  # of popliteal height, above the heel: just under the best in the simulator's sweeps
_MIN_FOOTREST_M = 0.015
_MIN_ON_LEDGE = 0.08  # of the weight: a rail or a board of the chair that carries this much makes a footrest needless
_ABOVE_ARM_M = 0.15
_TABLE_OVER_ELBOW_M, THIGH_ROOM_M = 0.025, 0.02  # assumed


@dataclass(frozen=True)
class Advice:
    """The heights that would suit a sitter, in metres."""

    footrest: float  # 0 for none
    table: float
    under_table: float  # the least height of a table's lowest edge that lets the thighs in
    legs_fit: bool | None  # whether the scene's table gives that room; None without a table
    over_arms: float | None  # the least height of a lowest edge that lets the armrests in; None without arms or a table
    arms_fit: bool | None


def suggested_footrest(body: Body, scene: Scene) -> float:
    """Return how high the feet need a support in this chair, or 0 if the floor is near enough."""
    leg = _BEST_HEIGHT_SHARE * body.measured("popliteal_height") + scene.colliders.shoe
    wanted = scene.seat.height - sinkage_at_front(body, scene.seat_material) - leg
    return wanted if wanted >= body.size * _MIN_FOOTREST_M else 0.0


def advise(sitter: Sitter, scene: Scene, rests: Sequence[BodyAtRest]) -> Advice:
    """Advise from the first of the use's postures. The thighs must go under the table in all of them."""
    rest, loaded = rests[0], loaded_seat_height(sitter.body, scene)
    measured, seat, shoe = sitter.body.measured, scene.seat, scene.colliders.shoe
    wanted = suggested_footrest(sitter.body, scene)
    on_ledge = rest.foothold.top != scene.footrest_height and rest.load_shares["feet"] > _MIN_ON_LEDGE
    footrest = 0.0 if on_ledge or rest.posture is Posture.LEGS_UP else wanted

    level = seat.level_at(float(rest.joints[BodyJoint.LEFT_HIP, 2])) + loaded - seat.height
    feet = rest.foothold.top if on_ledge else footrest
    lap = max(level + measured("thigh_clearance"), feet + shoe + measured("seated_knee_height"))
    simulated = [each.at_table.table.bottom - each.at_table.clearance for each in rests if each.at_table]
    under_table = _up_to_1_mm(max(simulated, default=lap))
    over_thighs = max([lap, *simulated]) + sitter.size * THIGH_ROOM_M + scene.apron
    table = max(level + measured("elbow_rest_height") + sitter.size * _TABLE_OVER_ELBOW_M, over_thighs)
    legs_fit = over_arms = arms_fit = None
    if edge := scene.table_underside:
        legs_fit = under_table <= edge
        if tops := [_armrest_top(scene, arm, side) for arm, side in zip(seat.arms, (1, -1), strict=True) if arm]:
            over_arms = _up_to_1_mm(max(tops))
            arms_fit = over_arms <= edge
    return Advice(to_5_mm(footrest), to_5_mm(table), under_table, legs_fit, over_arms, arms_fit)


def _armrest_top(scene: Scene, arm: Armrest, side: int) -> float:
    """Return the highest point of an armrest ahead of the seat's middle, which is the part that a table must clear."""
    seat, start = scene.seat, arm.top_y + _ABOVE_ARM_M
    x = seat.middle_x + side * np.linspace(arm.inner, arm.outer, 7)[:, None]
    z = np.linspace(min(seat.front_z - seat.depth / 2, arm.front_z - 0.03), arm.front_z, 12)
    drop = scene.bvh.cast(grid(x, start, z), DOWN, 2 * _ABOVE_ARM_M)[0].min()
    return float(start - drop) if np.isfinite(drop) else arm.top_y


def _up_to_1_mm(metres: float) -> float:
    return math.ceil(1000 * metres) / 1000


def to_5_mm(metres: float) -> float:
    return round(200 * metres) / 200
