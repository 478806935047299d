"""A solid as a recipe of Boolean operations, which can be followed with meshes or, for STEP, with true surfaces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from manifold3d import Manifold, OpType

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.solids import to_solid

MIRRORING = np.diag([-1.0, 1, 1, 0])[:3]  # in the plane x = 0


class Meshed(Protocol):
    @property
    def mesh(self) -> Mesh: ...


class Csg:
    @cached_property
    def manifold(self) -> Manifold:
        raise NotImplementedError

    def plus(self, *others: "Csg") -> "Csg":
        return Combination(OpType.Add, self, others) if others else self

    def minus(self, *others: "Csg") -> "Csg":
        return Combination(OpType.Subtract, self, others) if others else self

    def within(self, other: "Csg") -> "Csg":
        return Combination(OpType.Intersect, self, (other,))

    def mirrored(self) -> "Csg":
        """Return the solid's reflection in the plane x = 0."""
        return Moved(self, MIRRORING)

    def shifted(self, offset: Array | Sequence[float]) -> "Csg":
        return Moved(self, np.column_stack([np.eye(3), offset]))


@dataclass(frozen=True, eq=False)
class Primitive(Csg):
    shape: Meshed | Mesh  # a mesh stands for a solid whose faces really are flat

    @cached_property
    def manifold(self) -> Manifold:
        return to_solid(self.shape if isinstance(self.shape, Mesh) else self.shape.mesh)


@dataclass(frozen=True, eq=False)
class Moved(Csg):
    solid: Csg
    matrix: Array  # (3, 4), for column vectors

    @cached_property
    def manifold(self) -> Manifold:
        return self.solid.manifold.transform(self.matrix)


@dataclass(frozen=True, eq=False)
class Combination(Csg):
    operation: OpType
    first: Csg
    others: tuple[Csg, ...]

    @cached_property
    def manifold(self) -> Manifold:
        return Manifold.batch_boolean([each.manifold for each in (self.first, *self.others)], self.operation)
