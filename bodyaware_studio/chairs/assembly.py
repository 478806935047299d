"""The one model of a made chair. Its surface, its solids, its strength and its cut list are all views of this."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.guides import Guides
from bodyaware_studio.chairs.materials import Material
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, join

MIRROR = np.array([-1.0, 1.0, 1.0])


class Role(Enum):
    """What a sitter does with a part, and so which loads come to it."""

    SEAT, BACK, SEAT_AND_BACK, ARM, FOOT_RAIL, FRAME, INFILL = range(7)


class JointKind(Enum):
    TENON = "tenoned into"
    ROUND_TENON = "drilled into"
    HOUSING = "housed in"
    WELD = "welded to"
    SCREWS = "screwed to"


@dataclass(frozen=True, eq=False)
class Part:
    """Its shape is its blank, which runs on into the parts that it is joined to.

    A paired part is the left one, at +x, and has a reflection. `sized_by` names the proportions that strengthen it.
    """

    name: str
    shape: Rod | Panel
    material: Material
    sized_by: tuple[str, ...]
    role: Role = Role.FRAME
    paired: bool = True

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


@dataclass(frozen=True, eq=False)
class Joint:
    """`part` is cut to meet `host`. A joint to the left of the middle has a reflection."""

    kind: JointKind
    part: Part
    host: Part
    point: Array

    @property
    def paired(self) -> bool:
        return self.part.paired or self.host.paired or self.point[0] > 1e-6

    @property
    def label(self) -> str:
        return f"joint of {self.host.label} to {self.part.label}"

    @property
    def sized_by(self) -> tuple[str, ...]:
        # Not a rail's thickness: in a leg that two rails share, a thicker tenon shortens the other.
        return tuple(dict.fromkeys([*self.part.sized_by[:1], *self.host.sized_by]))


@dataclass(frozen=True, eq=False)
class Assembly:
    """`clearances` are pairs of parts that are not joined, of which the first is cut back wherever they meet."""

    blueprint: Blueprint
    guides: Guides
    parts: tuple[Part, ...]
    joints: tuple[Joint, ...]
    clearances: tuple[tuple[Part, Part], ...]

    @property
    def seat(self) -> Part:
        return self.parts[0]

    @property
    def materials(self) -> frozenset[Material]:
        return frozenset(part.material for part in self.parts)

    @property
    def seat_material(self) -> Material:
        return self.seat.material

    @cached_property
    def blanks(self) -> tuple[Mesh, ...]:
        return tuple(mesh for part in self.parts for mesh in both_sides(part, part.shape.mesh))

    @cached_property
    def surface(self) -> Mesh:
        """From outside, the blanks together are the finished chair."""
        return join(self.blanks)

    @cached_property
    def masses(self) -> dict[Part, tuple[float, Array]]:
        """Of one of each part: kilograms, and their centre. What is cut away at the joints is still counted."""
        masses = {}
        for part in self.parts:
            mesh = part.shape.mesh
            middles = mesh.triangles.sum(axis=1) / 3
            volumes = (face_area_vectors(mesh.vertices, mesh.faces) * middles).sum(axis=1) / 3
            density = part.material.density * part.shape.filled_share
            masses[part] = density * float(volumes.sum()), 0.75 * volumes @ middles / volumes.sum()
        return masses

    @property
    def mass(self) -> float:
        return sum(mass * (1 + part.paired) for part, (mass, _) in self.masses.items())

    @property
    def centre_of_mass(self) -> Array:
        moments = [mass * (1 + part.paired) * centre for part, (mass, centre) in self.masses.items()]
        return np.sum(moments, axis=0) * [0, 1, 1] / self.mass


def reflected(mesh: Mesh) -> Mesh:
    return Mesh(mesh.vertices * MIRROR, mesh.faces[:, ::-1].copy())


def both_sides(thing: Part | Joint, mesh: Mesh) -> list[Mesh]:
    return [mesh, reflected(mesh)] if thing.paired else [mesh]
