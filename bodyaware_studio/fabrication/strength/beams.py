"""A space frame of Euler-Bernoulli beams, standing on supports that can push and never pull.

The frame is assembled and factorised once. Each case is then a small non-negative least-squares problem in the
supports' forces, where a general solver would start again for every case and every foot that lifts.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.sparse.linalg import SuperLU, splu

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import cross, square_to
from bodyaware_studio.geometry.mesh import unit

# N/m, at each foot. It keeps a free chair from drifting, and holds down one that a case would overturn.
_TETHER = 10.0
_SPRING = np.array([[1, -1], [-1, 1]])
_BENDING = np.array([[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]])


class BoundaryCondition(NamedTuple):
    node: int
    axis: int
    sign: int  # the direction in which it can push


@dataclass(frozen=True, eq=False)
class Frame:
    """A beam's own x runs from its first node to its second, and its y is nearest to `wide`."""

    nodes: Array  # (n, 3)
    ends: Array  # (m, 2) int
    wide: Array  # (m, 3)
    properties: Array  # (m, 6): E, G, the area, the second moments about y and z, and the torsion constant
    feet: Array  # int: nodes
    hinges: Array | None = None  # (m, 3) bool: the own axes about which each beam is free to turn at its first end

    @cached_property
    def axes(self) -> Array:
        """(m, 3, 3): each beam's own, in rows."""
        along = unit(self.nodes[self.ends[:, 1]] - self.nodes[self.ends[:, 0]])
        wide = square_to(along, self.wide)
        return np.stack([along, wide, cross(along, wide)], axis=1)

    @cached_property
    def _freedoms(self) -> Array:
        return (6 * self.ends[:, :, None] + np.arange(6)).reshape(-1, 12)

    @cached_property
    def _turns(self) -> Array:
        return np.einsum("ab,mij->maibj", np.eye(4), self.axes).reshape(-1, 12, 12)

    @cached_property
    def _forces_per_movement(self) -> Array:
        """(m, 12, 12): the forces on each beam's ends in its own axes, for movements in the frame's."""
        lengths = np.linalg.norm(self.nodes[self.ends[:, 1]] - self.nodes[self.ends[:, 0]], axis=1)
        stiffnesses = _own_stiffnesses(lengths, self.properties)
        if self.hinges is not None:
            for axis in range(3):
                _release(stiffnesses, self.hinges[:, axis], 3 + axis)
        return stiffnesses @ self._turns

    @cached_property
    def _factorised(self) -> SuperLU:
        blocks, size = self._turns.transpose(0, 2, 1) @ self._forces_per_movement, 6 * len(self.nodes)
        tethered = (6 * self.feet[:, None] + np.arange(3)).ravel()
        rows = np.concatenate([self._freedoms.repeat(12, axis=1).ravel(), tethered])
        columns = np.concatenate([np.tile(self._freedoms, 12).ravel(), tethered])
        values = np.concatenate([blocks.ravel(), np.full(len(tethered), _TETHER)])
        stiffness = sparse.csc_array((values, (rows, columns)), shape=(size, size))
        return splu(stiffness, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def movements(self, loads: Array, supports: list[list[BoundaryCondition]]) -> Array:
        """(cases, n, 6), under (cases, n, 6) forces and moments. Each case has its own supports."""
        every = sorted({support for of_case in supports for support in of_case})
        pushes = np.zeros((6 * len(self.nodes), len(every)))
        for column, (node, axis, sign) in enumerate(every):
            pushes[6 * node + axis, column] = sign
        moved = self._factorised.solve(np.column_stack([loads.reshape(len(loads), -1).T, pushes]))
        free, per_push = moved[:, : len(loads)], moved[:, len(loads) :]
        flexibility, gaps = pushes.T @ per_push, pushes.T @ free
        alike = defaultdict(list)
        for case, of_case in enumerate(supports):
            alike[tuple(of_case)].append(case)
        for shared, cases in alike.items():
            own = [every.index(support) for support in shared]
            root = cholesky(flexibility[np.ix_(own, own)], check_finite=False)
            wanted = -solve_triangular(root, gaps[np.ix_(own, cases)], trans="T", check_finite=False)
            free[:, cases] += per_push[:, own] @ np.transpose([nnls(root, each)[0] for each in wanted.T])
        return free.T.reshape(loads.shape)

    def end_forces(self, movements: Array) -> Array:
        """(cases, m, 2, 6): the force and the moment on each end of each beam, in its own axes."""
        moved = movements.reshape(len(movements), -1).T[self._freedoms]
        return (self._forces_per_movement @ moved).transpose(2, 0, 1).reshape(len(movements), -1, 2, 6)


def _own_stiffnesses(lengths: Array, properties: Array) -> Array:
    """(m, 12, 12), in each beam's own axes. Each end has three movements and then three turns."""
    stiffness, rigidity, area, about_y, about_z, torsion = properties.T
    matrices, ones = np.zeros((len(lengths), 12, 12)), np.ones_like(lengths)
    for freedom, spring in ((0, stiffness * area / lengths), (3, rigidity * torsion / lengths)):
        matrices[:, freedom::6, freedom::6] = spring[:, None, None] * _SPRING
    # A positive turn about z raises y, and one about y lowers z.
    for movement, turn, second_moment, sign in ((1, 5, about_z, 1), (2, 4, about_y, -1)):
        rows = np.array([movement, turn, movement + 6, turn + 6])
        levers = np.column_stack([ones, sign * lengths, ones, sign * lengths])
        scale = (stiffness * second_moment / lengths**3)[:, None, None]
        matrices[:, rows[:, None], rows] = scale * _BENDING * levers[:, :, None] * levers[:, None, :]
    return matrices


def _release(matrices: Array, hinged: Array, freedom: int) -> None:
    """Free one degree of freedom of the `hinged` beams, in place, by static condensation."""
    column = matrices[hinged, :, freedom]
    matrices[hinged] -= column[:, :, None] * column[:, None, :] / column[:, freedom, None, None]
