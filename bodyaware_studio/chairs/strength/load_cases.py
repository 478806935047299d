"""The loads that a chair is checked under. They follow EN 12520 for domestic seating, from memory and unverified."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.joinery.rods import cross
from bodyaware_studio.chairs.joinery.tree import Role, Tree
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.chairs.strength.beams import Frame, Support

SEAT_POINT_M, BACK_POINT_M = 0.175, 0.30  # ahead of the back, and above the seat
DROP_FACTOR = 1.5  # on a simulated sitter's loads, for sitting down hard
_SEAT_N, _BACK_N, _ARM_N, _FOOT_RAIL_N = 1300.0, 450.0, 700.0, 1000.0
_STEADYING_N, _FORWARD_N, _SIDEWAYS_N = 1000.0, 400.0, 300.0
# Ours: someone who drops into a chair and leans back weighs on it further back than the standard's load does.
_REAR_POINT_M, _REAR_OF_STOOL_M = 0.06, 0.1
_PAD_HALF_M = (0.105, 0.125)  # of the pad that presses on the back
_SEATS, _BACKS = (Role.SEAT, Role.SEAT_AND_BACK), (Role.BACK, Role.SEAT_AND_BACK)
_DOWN = np.array([0.0, -1.0, 0.0])


class Model(Protocol):
    @property
    def frame(self) -> Frame: ...

    @property
    def roles(self) -> Sequence[Role]:
        """Of the nodes."""


class BackLine(NamedTuple):
    foot_y: float
    top: float  # above its foot
    lean: float  # metres back for each metre up


@dataclass(frozen=True, eq=False)
class Places:
    """Where the loads come on one chair."""

    seat_depth: float
    on_seat: Callable[[float], Array]  # the (n, 3) points that share a load so far ahead of the back
    back: BackLine | None
    on_arms: Sequence[Array]  # for each case, (2, 3)

    @classmethod
    def of(cls, tree: Tree) -> "Places":
        seat, back, arm, style = tree.guides.seat, tree.guides.back, tree.guides.arm, tree.blueprint.style
        return cls(
            seat.depth,
            lambda ahead: np.array([[0.0, seat.y(0.0, ahead), seat.z(ahead)]]),
            BackLine(back.foot_y, back.top, back.lean) if style.backed else None,
            [
                np.array([[side * arm.middle, arm.y(ahead), seat.z(ahead)] for side in (1, -1)])
                for ahead in (arm_stations(arm.reach) if style.armed else ())
            ],
        )


def arm_stations(reach: float) -> tuple[float, float]:
    """How far ahead of the back an arm is loaded."""
    return 0.45 * reach, reach - 0.1


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    loads: Array  # (nodes, 6)
    supports: list[Support]


def load_scale(sitter_kg: float) -> float:
    return max(sitter_kg / STANDARD_SITTER_KG, 1.0)


def design_weight(sitter_kg: float) -> float:
    """In steps, so that a chair's sections do not change with every gram."""
    return max(5.0 * math.ceil(sitter_kg / 5 - 1e-6), STANDARD_SITTER_KG)


def _nodes_of(model: Model, *roles: Role) -> Array:
    return np.flatnonzero([role in roles for role in model.roles])


def _carried(model: Model, candidates: Array, points: Array, forces: Array) -> Array:
    """Each force goes to the nearest of these nodes, with its moment about that node."""
    nodes, loads = model.frame.nodes, np.zeros((len(model.frame.nodes), 6))
    nearest = candidates[((points[:, None] - nodes[candidates]) ** 2).sum(axis=2).argmin(axis=1)]
    np.add.at(loads, nearest, np.column_stack([forces, cross(points - nodes[nearest], forces)]))
    return loads


def _standing(model: Model, push: tuple[int, int] | None = None) -> list[Support]:
    """The feet are free to lift and to slide. Pushed along an axis, the two that lead are stopped."""
    feet, supports = model.frame.feet, [Support(int(foot), 1, 1) for foot in model.frame.feet]
    if push:
        axis, sign = push
        points = model.frame.nodes[feet]
        other = points[:, 2 - axis]
        for beside in (other > other.mean(), other < other.mean()):
            supports.append(Support(int(feet[beside][(sign * points[beside, axis]).argmax()]), axis, -sign))
    return supports


def _on_back(back: BackLine, model: Model) -> Array:
    """Shared by what a pad would touch, so that it acts at the pad's height if there is anything there."""
    nodes, candidates = model.frame.nodes, _nodes_of(model, *_BACKS)
    above = nodes[candidates, 1] - back.foot_y - min(BACK_POINT_M, back.top - 0.1)
    apart = np.maximum(np.abs(nodes[candidates, 0]) / _PAD_HALF_M[0], np.abs(above) / _PAD_HALF_M[1])
    weights = (apart <= max(apart.min(), 1)).astype(float)
    over, under = (weights @ np.maximum(sign * above, 0) for sign in (1, -1))
    if min(over, under) > 1e-4:
        weights *= np.where(above > 0, under, over)
    loads = np.zeros((len(nodes), 6))
    loads[candidates, :3] = np.outer(weights / weights.sum(), [0, -back.lean, -1]) / math.hypot(1, back.lean)
    return loads


def standard_cases(places: Places, model: Model) -> list[Case]:
    """For the standard sitter."""
    depth, back = places.seat_depth, places.back

    def on(roles: tuple[Role, ...], points: Array | list[list[float]], force: Array) -> Array:
        return _carried(model, _nodes_of(model, *roles), np.array(points), np.tile(force, (len(points), 1)))

    def on_seat(ahead: float, force: Array) -> Array:
        return on(_SEATS, points := places.on_seat(ahead), force / len(points))

    sat = on_seat(SEAT_POINT_M if back else depth / 2, _DOWN)
    forward, sideways = (on_seat(depth / 2, push) for push in (np.eye(3)[2], np.eye(3)[0]))
    cases = [
        Case("seat load", _SEAT_N * sat, _standing(model)),
        Case(
            "rear seat load",
            _SEAT_N * on_seat(_REAR_POINT_M if back else _REAR_OF_STOOL_M, _DOWN),
            _standing(model),
        ),
        Case("front edge load", _SEAT_N * on_seat(depth - 0.1, _DOWN), _standing(model)),
        Case("forward load", _STEADYING_N * sat + _FORWARD_N * forward, _standing(model, (2, 1))),
        Case("sideways load", _STEADYING_N * sat + _SIDEWAYS_N * sideways, _standing(model, (0, 1))),
    ]
    if back:
        cases.append(Case("back load", _SEAT_N * sat + _BACK_N * _on_back(back, model), _standing(model, (2, -1))))
    for points in places.on_arms:
        cases.append(Case("arm load", _ARM_N * on((Role.ARM,), points, _DOWN), _standing(model)))
    if len(rail := _nodes_of(model, Role.FOOT_RAIL)):
        middle = model.frame.nodes[rail].mean(axis=0) * [0, 1, 1]
        loads = on((Role.FOOT_RAIL,), middle + [[0.08, 0, 0], [-0.08, 0, 0]], _DOWN) / 2
        cases.append(Case("foot rail load", _FOOT_RAIL_N * loads, _standing(model)))
    return cases


def sitter_case(model: Model, points: Array, forces: Array) -> Case:
    """From the (n, 3) forces that a simulated sitter puts on the chair."""
    touched = _nodes_of(model, Role.SEAT, *_BACKS, Role.ARM, Role.FOOT_RAIL)
    push = (2, 1 if forces[:, 2].sum() > 0 else -1)
    return Case(
        "the sitter dropping in", DROP_FACTOR * _carried(model, touched, points, forces), _standing(model, push)
    )
