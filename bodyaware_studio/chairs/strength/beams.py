"""A space frame of PyNite's beam elements, standing on supports that can push and never pull.

PyNite's own solver assembles and factorises the frame again for every case and every foot that lifts. Here that is
done once, and each case is a small non-negative least-squares problem in the supports' forces.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.sparse.linalg import SuperLU, splu

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.joinery.rods import cross, square_to
from bodyaware_studio.geometry.mesh import unit

# N/m, at each foot. It keeps a free chair from drifting, and holds down one that a case would overturn.
_TETHER = 10.0


class Support(NamedTuple):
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
        hinges = np.zeros((len(lengths), 3)) if self.hinges is None else self.hinges
        return _own_stiffnesses(np.column_stack([lengths, self.properties, hinges])) @ self._turns

    @cached_property
    def _factorised(self) -> SuperLU:
        blocks, size = self._turns.transpose(0, 2, 1) @ self._forces_per_movement, 6 * len(self.nodes)
        tethered = (6 * self.feet[:, None] + np.arange(3)).ravel()
        rows = np.concatenate([self._freedoms.repeat(12, axis=1).ravel(), tethered])
        columns = np.concatenate([np.tile(self._freedoms, 12).ravel(), tethered])
        values = np.concatenate([blocks.ravel(), np.full(len(tethered), _TETHER)])
        stiffness = sparse.csc_array((values, (rows, columns)), shape=(size, size))
        return splu(stiffness, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def movements(self, loads: Array, supports: list[list[Support]]) -> Array:
        """(cases, n, 6), under (cases, n, 6) forces and moments. Each case has its own supports."""
        every = sorted({support for of_case in supports for support in of_case})
        pushes = np.zeros((6 * len(self.nodes), len(every)))
        for column, (node, axis, sign) in enumerate(every):
            pushes[6 * node + axis, column] = sign
        moved = self._factorised.solve(np.column_stack([loads.reshape(len(loads), -1).T, pushes]))
        free, per_push = moved[:, : len(loads)], moved[:, len(loads) :]
        flexibility, gaps = pushes.T @ per_push, pushes.T @ free
        for case, of_case in enumerate(supports):
            own = [every.index(support) for support in of_case]
            root = cholesky(flexibility[np.ix_(own, own)], check_finite=False)
            reactions = nnls(root, -solve_triangular(root, gaps[own, case], trans="T", check_finite=False))[0]
            free[:, case] += per_push[:, own] @ reactions
        return free.T.reshape(loads.shape)

    def end_forces(self, movements: Array) -> Array:
        """(cases, m, 2, 6): the force and the moment on each end of each beam, in its own axes."""
        moved = movements.reshape(len(movements), -1).T[self._freedoms]
        return (self._forces_per_movement @ moved).transpose(2, 0, 1).reshape(len(movements), -1, 2, 6)


def _own_stiffnesses(beams: Array) -> Array:
    """(m, 12, 12), from rows of a length, the properties and the hinges."""
    from Pynite import FEModel3D  # it brings in pyplot, which takes half a second
    from Pynite.Member3D import Member3D

    model, rows = FEModel3D(), list(map(tuple, beams.tolist()))
    origin, found = model.nodes[model.add_node("origin", 0, 0, 0)], {}
    for number, row in enumerate(dict.fromkeys(rows)):  # a reflection repeats its beam
        name, (length, stiffness, rigidity, *section), hinges = str(number), row[:-3], row[-3:]
        model.add_material(name, stiffness, rigidity, 0.3, 0.0)
        model.add_section(name, *section)
        member = Member3D(model, name, origin, model.nodes[model.add_node(name, length, 0, 0)], name, name)
        member.Releases[3:6] = map(bool, hinges)
        found[row] = member.ke()
    return np.array([found[row] for row in rows])
