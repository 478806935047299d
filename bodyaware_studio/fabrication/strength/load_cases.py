"""The standard load cases, and the means to put loads and supports on a chair's frame.

The cases follow EN 12520 for domestic seating. They are from memory, and have not been checked against the standard.
Their lengths and forces are an adult's chair's. In a child's, lengths follow its scale and forces the square of that.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Role
from bodyaware_studio.chairs.materials import standard_sitter_kg
from bodyaware_studio.chairs.rods import cross
from bodyaware_studio.fabrication.strength.beams import BoundaryCondition, SpaceFrame
from bodyaware_studio.fabrication.strength.weave_loads import WovenSeat

SEATS, BACKS = (Role.SEAT, Role.SEAT_AND_BACK), (Role.BACK, Role.SEAT_AND_BACK)
DOWN = np.array([0.0, -1.0, 0.0])
SEAT_POINT_M, BACK_POINT_M = 0.175, 0.30  # ahead of the back, and above the seat
_SEAT_N, _BACK_N, _ARM_N, _ARM_SIDEWAYS_N, _FOOT_RAIL_N = 1300.0, 450.0, 700.0, 300.0, 1000.0
_STEADYING_N, _FORWARD_N, _SIDEWAYS_N = 1000.0, 400.0, 300.0
# Assumed: someone who drops into a chair and leans back loads it further back than the standard does.
_REAR_POINT_M, _REAR_OF_STOOL_M = 0.06, 0.1
SEAT_PAD_HALF_M = 0.05
_SEAT_PAD_M = np.array([(side * SEAT_PAD_HALF_M, z) for side in (-1, 1) for z in np.linspace(-0.07, 0.07, 8)])
_PAD_HALF_M = (0.105, 0.125)  # half the width and the height of the pad that presses on the back


class LoadableFrame(Hashable, Protocol):
    @property
    def frame(self) -> SpaceFrame: ...

    @property
    def roles(self) -> Sequence[Role]:
        """The role of the part that each node belongs to."""


class LoadCase(NamedTuple):
    name: str
    loads: Array  # (nodes, 6)
    supports: list[BoundaryCondition]


class BackLine(NamedTuple):
    foot_y: float
    top: float  # above its foot
    lean: float  # metres back for each metre up
    scale: float  # of the chair
    pitch: float = math.inf  # of a Windsor's spindles, which are close enough to share any load

    @property
    def inward(self) -> Array:
        """The direction in which a sitter pushes on the back."""
        return np.array([0, -self.lean, -1]) / math.hypot(1, self.lean)


@dataclass(frozen=True, eq=False)
class LoadSites:
    """The places on one chair at which loads are applied."""

    seat_depth: float
    seat_width: float
    seat_points: Callable[[Array, Array], Array]  # (n, 3) on the seat, from x and the distance ahead of the back
    back: BackLine | None
    on_arms: Sequence[Array]  # for each arm load case, the (2, 3) points on the two arms
    scale: float  # of the chair
    weave: WovenSeat | None = None

    @classmethod
    def of(cls, assembly: Assembly, weave: WovenSeat | None = None) -> "LoadSites":
        seat, back, arm = assembly.guides.seat, assembly.guides.back, assembly.guides.arm
        style, scale = assembly.blueprint.style, assembly.blueprint.scale

        def seat_points(x: Array, ahead: Array) -> Array:
            ahead = ahead.clip(0, seat.depth)
            return np.column_stack([x, seat.y(x, ahead), seat.z(ahead)])

        stations = arm_stations(arm.reach, scale) if style.armed else ()
        on_arms = [np.array([[x, arm.y(at), seat.z(at)] for x in (arm.middle, -arm.middle)]) for at in stations]
        pitch = 2 * back.half(back.top / 3) / (assembly.blueprint["slat_count"] + 1) if style.windsor else math.inf
        line = BackLine(back.foot_y, back.top, back.lean, scale, pitch) if style.backed else None
        return cls(seat.depth, 2 * seat.half(seat.depth / 2), seat_points, line, on_arms, scale, weave)

    def on_seat(self, ahead: float, apart: float = 0.0) -> Array:
        """Return the (n, 3) points of the pad that loads the seat, with each half moved outward by `apart`."""
        x, along = self.scale * _SEAT_PAD_M.T
        return self.seat_points(x + apart * np.sign(x), ahead + along)

    def seat_load(self, model: LoadableFrame, points: Array, force: Array) -> Array:
        """Return the loads when the (n, 3) points of the seat share a force evenly."""
        if self.weave:
            return self.weave.loads(points, np.broadcast_to(force, points.shape) / len(points))
        return shared_load(model, SEATS, points, force)


def arm_stations(reach: float, scale: float) -> tuple[float, float]:
    """Return the distances ahead of the back at which an arm is loaded."""
    return 0.45 * reach, reach - 0.1 * scale


def load_scale(sitter_kg: float, scale: float) -> float:
    """Return the factor on the standard loads of a chair of this scale for this sitter, which is never less than 1."""
    return max(sitter_kg / standard_sitter_kg(scale), 1.0)


def design_weight(sitter_kg: float, scale: float = 1.0) -> float:
    """Return the mass to design for, rounded up to 5 kg so that a chair's sections do not change with every gram."""
    return max(5.0 * math.ceil(sitter_kg / 5 - 1e-6), standard_sitter_kg(scale))


@lru_cache(maxsize=8)
def nodes_of(model: LoadableFrame, *roles: Role) -> Array:
    return np.flatnonzero([role in roles for role in model.roles])


def at_nodes(frame: SpaceFrame, nodes: Array, points: Array, forces: Array) -> Array:
    """Return the (all nodes, 6) loads when each force is moved to its node, with its moment about that node."""
    loads = np.zeros((len(frame.nodes), 6))
    np.add.at(loads, nodes, np.column_stack([forces, cross(points - frame.nodes[nodes], forces)]))
    return loads


def shared_load(model: LoadableFrame, roles: tuple[Role, ...], points: Array, force: Array) -> Array:
    """Return the loads when the (n, 3) points share a force evenly, each through the nearest node of these roles."""
    candidates = nodes_of(model, *roles)
    nearest = candidates[((points[:, None] - model.frame.nodes[candidates]) ** 2).sum(axis=2).argmin(axis=1)]
    return at_nodes(model.frame, nearest, points, np.broadcast_to(force, points.shape) / len(points))


def floor_supports(model: LoadableFrame, push: tuple[int, int] | None = None) -> list[BoundaryCondition]:
    """Return supports that let the feet lift and slide. A `push`, as an axis and a sign, stops the two leading feet."""
    feet, supports = model.frame.feet, [BoundaryCondition(int(foot), 1, 1) for foot in model.frame.feet]
    if push:
        axis, sign = push
        points = model.frame.nodes[feet]
        other = points[:, 2 - axis]
        for beside in (other > other.mean(), other < other.mean()):
            supports.append(BoundaryCondition(int(feet[beside][(sign * points[beside, axis]).argmax()]), axis, -sign))
    return supports


def back_load(back: BackLine, model: LoadableFrame, up: float) -> Array:
    """Return a unit load that is shared by what a pad would touch, `up` above the seat or as near as can be."""
    nodes, candidates = model.frame.nodes, nodes_of(model, *BACKS)
    above = nodes[candidates, 1] - back.foot_y - up
    apart = np.maximum(np.abs(nodes[candidates, 0]) / _PAD_HALF_M[0], np.abs(above) / _PAD_HALF_M[1]) / back.scale
    weights = (apart <= max(apart.min(), 1) + 1e-9).astype(float)
    over, under = (weights @ np.maximum(sign * above, 0) for sign in (1, -1))
    if min(over, under) > 1e-4:
        weights *= np.where(above > 0, under, over)
    loads = np.zeros((len(nodes), 6))
    loads[candidates, :3] = np.outer(weights / weights.sum(), back.inward)
    return loads


def standard_cases(sites: LoadSites, model: LoadableFrame) -> list[LoadCase]:
    """Return the cases for the standard sitter."""
    depth, back, free = sites.seat_depth, sites.back, floor_supports(model)
    scale = sites.scale

    def on_seat(ahead: float, force: Array) -> Array:
        return sites.seat_load(model, sites.on_seat(ahead), force)

    sat = on_seat(scale * SEAT_POINT_M if back else depth / 2, DOWN)
    forward, sideways = (on_seat(depth / 2, push) for push in (np.eye(3)[2], np.eye(3)[0]))
    cases = [
        LoadCase("seat load", _SEAT_N * sat, free),
        LoadCase(
            "rear seat load", _SEAT_N * on_seat(scale * (_REAR_POINT_M if back else _REAR_OF_STOOL_M), DOWN), free
        ),
        LoadCase("front edge load", _SEAT_N * on_seat(depth - 0.1 * scale, DOWN), free),
        LoadCase("forward load", _STEADYING_N * sat + _FORWARD_N * forward, floor_supports(model, (2, 1))),
        LoadCase("sideways load", _STEADYING_N * sat + _SIDEWAYS_N * sideways, floor_supports(model, (0, 1))),
    ]
    if back:
        leaning = back_load(back, model, min(scale * BACK_POINT_M, back.top - 0.1 * scale))
        cases.append(LoadCase("back load", _SEAT_N * sat + _BACK_N * leaning, floor_supports(model, (2, -1))))
    for points in sites.on_arms:
        cases.append(LoadCase("arm load", len(points) * _ARM_N * shared_load(model, (Role.ARM,), points, DOWN), free))
        cases.append(LoadCase("sideways arm load", _ARM_SIDEWAYS_N * arm_spreading_load(model, points), free))
    if len(rail := nodes_of(model, Role.FOOT_RAIL)):
        feet = model.frame.nodes[rail].mean(axis=0) * [0, 1, 1] + np.outer([scale, -scale], [0.08, 0, 0])
        cases.append(LoadCase("foot rail load", _FOOT_RAIL_N * shared_load(model, (Role.FOOT_RAIL,), feet, DOWN), free))
    return [case._replace(loads=scale**2 * case.loads) for case in cases]


def arm_spreading_load(model: LoadableFrame, points: Array) -> Array:
    """Return the loads of a unit force that pushes each arm outward, at these (2, 3) points."""
    return len(points) * shared_load(model, (Role.ARM,), points, np.sign(points) * [1, 0, 0])
