"""Puts forces on a chair's frame, and says how its feet are supported."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.chairs.rods import cross
from bodyaware_studio.fabrication.strength.beams import BoundaryCondition, Frame

SEATS, BACKS = (Role.SEAT, Role.SEAT_AND_BACK), (Role.BACK, Role.SEAT_AND_BACK)
DOWN = np.array([0.0, -1.0, 0.0])


class LoadableFrame(Hashable, Protocol):
    @property
    def frame(self) -> Frame: ...

    @property
    def roles(self) -> Sequence[Role]:
        """The role of the part that each node belongs to."""


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    loads: Array  # (nodes, 6)
    supports: list[BoundaryCondition]


@lru_cache(maxsize=8)
def nodes_of(model: LoadableFrame, *roles: Role) -> Array:
    return np.flatnonzero([role in roles for role in model.roles])


def at_nodes(frame: Frame, nodes: Array, points: Array, forces: Array) -> Array:
    """Return the (all nodes, 6) loads when each force is moved to its node, with its moment about that node."""
    loads = np.zeros((len(frame.nodes), 6))
    np.add.at(loads, nodes, np.column_stack([forces, cross(points - frame.nodes[nodes], forces)]))
    return loads


def shared_load(model: LoadableFrame, roles: tuple[Role, ...], points: Array, force: Array) -> Array:
    """Return the loads when the (n, 3) points share a force evenly, each through the nearest node of these roles."""
    candidates = nodes_of(model, *roles)
    nearest = candidates[((points[:, None] - model.frame.nodes[candidates]) ** 2).sum(axis=2).argmin(axis=1)]
    return at_nodes(model.frame, nearest, points, np.broadcast_to(force, points.shape) / len(points))


def standing(model: LoadableFrame, push: tuple[int, int] | None = None) -> list[BoundaryCondition]:
    """The feet are free to lift and to slide. Under a `push`, an axis and a sign, the two that lead are stopped."""
    feet, supports = model.frame.feet, [BoundaryCondition(int(foot), 1, 1) for foot in model.frame.feet]
    if push:
        axis, sign = push
        points = model.frame.nodes[feet]
        other = points[:, 2 - axis]
        for beside in (other > other.mean(), other < other.mean()):
            supports.append(BoundaryCondition(int(feet[beside][(sign * points[beside, axis]).argmax()]), axis, -sign))
    return supports
