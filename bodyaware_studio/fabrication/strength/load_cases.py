"""The loads that a chair is checked under. They follow EN 12520 for domestic seating, from memory and unverified."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Role
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.fabrication.strength.loading import (
    BACKS,
    DOWN,
    SEATS,
    Case,
    LoadableFrame,
    nodes_of,
    shared_load,
    standing,
)

SEAT_POINT_M, BACK_POINT_M = 0.175, 0.30  # ahead of the back, and above the seat
_SEAT_N, _BACK_N, _ARM_N, _ARM_SIDEWAYS_N, _FOOT_RAIL_N = 1300.0, 450.0, 700.0, 300.0, 1000.0
_STEADYING_N, _FORWARD_N, _SIDEWAYS_N = 1000.0, 400.0, 300.0
# Ours: someone who drops into a chair and leans back weighs on it further back than the standard's load does.
_REAR_POINT_M, _REAR_OF_STOOL_M = 0.06, 0.1
SEAT_PAD_HALF_M = 0.05
_SEAT_PAD_M = np.array([(side * SEAT_PAD_HALF_M, z) for side in (-1, 1) for z in np.linspace(-0.07, 0.07, 8)])
_PAD_HALF_M = (0.105, 0.125)  # of the pad that presses on the back


class BackLine(NamedTuple):
    foot_y: float
    top: float  # above its foot
    lean: float  # metres back for each metre up

    @property
    def inward(self) -> Array:
        """The direction in which a sitter pushes on it."""
        return np.array([0, -self.lean, -1]) / math.hypot(1, self.lean)


@dataclass(frozen=True, eq=False)
class Places:
    """Where the loads come on one chair."""

    seat_depth: float
    seat_width: float
    seat_points: Callable[[Array, Array], Array]  # (n, 3) on the seat, from x and the distance ahead of the back
    back: BackLine | None
    on_arms: Sequence[Array]  # for each case, (2, 3)

    @classmethod
    def of(cls, tree: Assembly) -> "Places":
        seat, back, arm, style = tree.guides.seat, tree.guides.back, tree.guides.arm, tree.blueprint.style

        def seat_points(x: Array, ahead: Array) -> Array:
            ahead = ahead.clip(0, seat.depth)
            return np.column_stack([x, seat.y(x, ahead), seat.z(ahead)])

        return cls(
            seat.depth,
            2 * seat.half(seat.depth / 2),
            seat_points,
            BackLine(back.foot_y, back.top, back.lean) if style.backed else None,
            [
                np.array([[side * arm.middle, arm.y(ahead), seat.z(ahead)] for side in (1, -1)])
                for ahead in (arm_stations(arm.reach) if style.armed else ())
            ],
        )

    def on_seat(self, ahead: float, apart: float = 0.0) -> Array:
        """Return the (n, 3) points of the pad that loads the seat, with each half moved outward by `apart`."""
        x = _SEAT_PAD_M[:, 0]
        return self.seat_points(x + apart * np.sign(x), ahead + _SEAT_PAD_M[:, 1])


def arm_stations(reach: float) -> tuple[float, float]:
    """How far ahead of the back an arm is loaded."""
    return 0.45 * reach, reach - 0.1


def load_scale(sitter_kg: float) -> float:
    return max(sitter_kg / STANDARD_SITTER_KG, 1.0)


def design_weight(sitter_kg: float) -> float:
    """In steps, so that a chair's sections do not change with every gram."""
    return max(5.0 * math.ceil(sitter_kg / 5 - 1e-6), STANDARD_SITTER_KG)


def on_back(back: BackLine, model: LoadableFrame, up: float) -> Array:
    """Return a unit load that is shared by what a pad would touch, `up` above the seat or as near as can be."""
    nodes, candidates = model.frame.nodes, nodes_of(model, *BACKS)
    above = nodes[candidates, 1] - back.foot_y - up
    apart = np.maximum(np.abs(nodes[candidates, 0]) / _PAD_HALF_M[0], np.abs(above) / _PAD_HALF_M[1])
    weights = (apart <= max(apart.min(), 1) + 1e-9).astype(float)
    over, under = (weights @ np.maximum(sign * above, 0) for sign in (1, -1))
    if min(over, under) > 1e-4:
        weights *= np.where(above > 0, under, over)
    loads = np.zeros((len(nodes), 6))
    loads[candidates, :3] = np.outer(weights / weights.sum(), back.inward)
    return loads


def standard_cases(places: Places, model: LoadableFrame) -> list[Case]:
    """Return the cases for the standard sitter."""
    depth, back, free = places.seat_depth, places.back, standing(model)

    def on_seat(ahead: float, force: Array) -> Array:
        return shared_load(model, SEATS, places.on_seat(ahead), force)

    sat = on_seat(SEAT_POINT_M if back else depth / 2, DOWN)
    forward, sideways = (on_seat(depth / 2, push) for push in (np.eye(3)[2], np.eye(3)[0]))
    cases = [
        Case("seat load", _SEAT_N * sat, free),
        Case("rear seat load", _SEAT_N * on_seat(_REAR_POINT_M if back else _REAR_OF_STOOL_M, DOWN), free),
        Case("front edge load", _SEAT_N * on_seat(depth - 0.1, DOWN), free),
        Case("forward load", _STEADYING_N * sat + _FORWARD_N * forward, standing(model, (2, 1))),
        Case("sideways load", _STEADYING_N * sat + _SIDEWAYS_N * sideways, standing(model, (0, 1))),
    ]
    if back:
        leaning = on_back(back, model, min(BACK_POINT_M, back.top - 0.1))
        cases.append(Case("back load", _SEAT_N * sat + _BACK_N * leaning, standing(model, (2, -1))))
    for points in places.on_arms:
        cases.append(Case("arm load", len(points) * _ARM_N * shared_load(model, (Role.ARM,), points, DOWN), free))
        cases.append(Case("sideways arm load", _ARM_SIDEWAYS_N * spreading_arms(model, points), free))
    if len(rail := nodes_of(model, Role.FOOT_RAIL)):
        feet = model.frame.nodes[rail].mean(axis=0) * [0, 1, 1] + [[0.08, 0, 0], [-0.08, 0, 0]]
        cases.append(Case("foot rail load", _FOOT_RAIL_N * shared_load(model, (Role.FOOT_RAIL,), feet, DOWN), free))
    return cases


def spreading_arms(model: LoadableFrame, points: Array) -> Array:
    """Return the loads of a unit force that pushes each arm outward, at these (2, 3) points."""
    return len(points) * shared_load(model, (Role.ARM,), points, np.sign(points) * [1, 0, 0])
