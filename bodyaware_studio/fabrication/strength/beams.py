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
from bodyaware_studio.chairs.rods import cross, orthogonal
from bodyaware_studio.geometry.mesh import unit

_TETHER = 10.0  # N/m, a weak spring at each foot; it keeps a free chair from drifting or overturning
_SPRING = np.array([[1, -1], [-1, 1]])
_BENDING = np.array([[12, 6, -12, 6], [6, 4, -6, 2], [-12, -6, 12, -6], [6, 2, -6, 4]])


class BoundaryCondition(NamedTuple):
    """A one-way support on one node."""

    node: int
    axis: int
    sign: int  # the direction in which it can push


@dataclass(frozen=True, eq=False)
class SpaceFrame:
    """A frame of beams. A beam's local x runs from its first node to its second, and its y is near `width_axis`."""

    nodes: Array  # (n, 3)
    ends: Array  # (m, 2) int
    width_axis: Array  # (m, 3)
    properties: Array  # (m, 6): E, G, the area, the second moments about y and z, and the torsion constant
    feet: Array  # int: nodes
    hinges: Array | None = None  # (m, 3) bool: the local axes about which each beam's first end turns freely

    @cached_property
    def axes(self) -> Array:
        """The (m, 3, 3) local axes of each beam, in rows."""
        along = unit(self.nodes[self.ends[:, 1]] - self.nodes[self.ends[:, 0]])
        width_axis = orthogonal(along, self.width_axis)
        return np.stack([along, width_axis, cross(along, width_axis)], axis=1)

    @cached_property
    def _dofs(self) -> Array:
        return (6 * self.ends[:, :, None] + np.arange(6)).reshape(-1, 12)

    @cached_property
    def _rotations(self) -> Array:
        return np.einsum("ab,mij->maibj", np.eye(4), self.axes).reshape(-1, 12, 12)

    @cached_property
    def _force_matrices(self) -> Array:
        """The (m, 12, 12) matrices from each beam's global displacements to its end forces in local axes."""
        lengths = np.linalg.norm(self.nodes[self.ends[:, 1]] - self.nodes[self.ends[:, 0]], axis=1)
        stiffnesses = _local_stiffnesses(lengths, self.properties)
        if self.hinges is not None:
            for axis in range(3):
                _release(stiffnesses, self.hinges[:, axis], 3 + axis)
        return stiffnesses @ self._rotations

    @cached_property
    def _factorised(self) -> SuperLU:
        blocks, size = self._rotations.transpose(0, 2, 1) @ self._force_matrices, 6 * len(self.nodes)
        tethered = (6 * self.feet[:, None] + np.arange(3)).ravel()
        rows = np.concatenate([self._dofs.repeat(12, axis=1).ravel(), tethered])
        columns = np.concatenate([np.tile(self._dofs, 12).ravel(), tethered])
        values = np.concatenate([blocks.ravel(), np.full(len(tethered), _TETHER)])
        stiffness = sparse.csc_array((values, (rows, columns)), shape=(size, size))
        return splu(stiffness, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def nearest_beams(self, points: Array, beams: Array) -> tuple[Array, Array]:
        """Return the nearest of these beams to each of the (n, 3) points, and the share of the way along it."""
        starts, runs = self.nodes[self.ends[beams, 0]], np.diff(self.nodes[self.ends[beams]], axis=1)[:, 0]
        lengths_squared = (runs**2).sum(axis=1)
        reach = points @ runs.T - (starts * runs).sum(axis=1)
        along = (reach / lengths_squared).clip(0, 1)
        # This is the squared distance to each beam, less a term that is the same for all of them.
        apart = (starts**2).sum(axis=1) - 2 * points @ starts.T + along * (along * lengths_squared - 2 * reach)
        nearest = apart.argmin(axis=1)
        return beams[nearest], along[np.arange(len(points)), nearest]

    def displacements(self, loads: Array, supports: list[list[BoundaryCondition]]) -> Array:
        """Return the (cases, n, 6) displacements under (cases, n, 6) loads. Each case has its own supports."""
        distinct = sorted({support for of_case in supports for support in of_case})
        unit_loads = np.zeros((6 * len(self.nodes), len(distinct)))
        for column, (node, axis, sign) in enumerate(distinct):
            unit_loads[6 * node + axis, column] = sign
        moved = self._factorised.solve(np.column_stack([loads.reshape(len(loads), -1).T, unit_loads]))
        free, unit_response = moved[:, : len(loads)], moved[:, len(loads) :]
        flexibility, gaps = unit_loads.T @ unit_response, unit_loads.T @ free
        by_supports = defaultdict(list)
        for case, of_case in enumerate(supports):
            by_supports[tuple(of_case)].append(case)
        for shared, cases in by_supports.items():
            own = [distinct.index(support) for support in shared]
            root = cholesky(flexibility[np.ix_(own, own)], check_finite=False)
            wanted = -solve_triangular(root, gaps[np.ix_(own, cases)], trans="T", check_finite=False)
            free[:, cases] += unit_response[:, own] @ np.transpose([nnls(root, each)[0] for each in wanted.T])
        return free.T.reshape(loads.shape)

    def end_forces(self, displacements: Array) -> Array:
        """Return the (cases, m, 2, 6) forces and moments on both ends of each beam, in its local axes."""
        moved = displacements.reshape(len(displacements), -1).T[self._dofs]
        return (self._force_matrices @ moved).transpose(2, 0, 1).reshape(len(displacements), -1, 2, 6)


def _local_stiffnesses(lengths: Array, properties: Array) -> Array:
    """Return the (m, 12, 12) stiffness matrices in local axes. Each end has three translations, then rotations."""
    modulus, shear_modulus, area, inertia_y, inertia_z, torsion = properties.T
    matrices, ones = np.zeros((len(lengths), 12, 12)), np.ones_like(lengths)
    for dof, spring in ((0, modulus * area / lengths), (3, shear_modulus * torsion / lengths)):
        matrices[:, dof::6, dof::6] = spring[:, None, None] * _SPRING
    # A positive rotation about z raises y, and one about y lowers z.
    for shift, rotation, second_moment, sign in ((1, 5, inertia_z, 1), (2, 4, inertia_y, -1)):
        rows = np.array([shift, rotation, shift + 6, rotation + 6])
        levers = np.column_stack([ones, sign * lengths, ones, sign * lengths])
        scale = (modulus * second_moment / lengths**3)[:, None, None]
        matrices[:, rows[:, None], rows] = scale * _BENDING * levers[:, :, None] * levers[:, None, :]
    return matrices


def _release(matrices: Array, hinged: Array, dof: int) -> None:
    """Free one degree of freedom of the `hinged` beams, in place, by static condensation."""
    column = matrices[hinged, :, dof]
    matrices[hinged] -= column[:, :, None] * column[:, None, :] / column[:, dof, None, None]
