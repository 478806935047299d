"""A chair as parts and joints. Its surface, solids, strength check and cut list are all derived from this model."""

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
from bodyaware_studio.chairs.runners import Runners
from bodyaware_studio.chairs.weave import Weave
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, join

MIRROR = np.array([-1.0, 1.0, 1.0])  # reflects a point from the chair's left (+x) to its right


class Role(Enum):
    """How a sitter uses a part, which decides the loads on it. `INFILL` and a `CUSHION` carry no load."""

    SEAT, BACK, SEAT_AND_BACK, ARM, FOOT_RAIL, FRAME, INFILL, CUSHION, RUNNER = range(9)


class JointKind(Enum):
    """A way of joining two parts. Its value is the wording in a chair's program."""

    TENON = "tenoned into"
    THROUGH_TENON = "tenoned through"  # its end stands proud of the host's far face
    ROUND_TENON = "drilled into"
    WEDGED = "wedged through"  # a round tenon that passes through its host, and is wedged and trimmed flush
    SPLICE = "spliced to"  # end to end, by a finger joint
    HOUSING = "housed in"
    WELD = "welded to"
    SCREWS = "screwed to"
    WRAPPED = "woven round"


@dataclass(frozen=True, eq=False)
class Part:
    """One piece of a chair. A `paired` part is the left one of a mirrored pair."""

    name: str
    shape: Rod | Panel  # the blank before its joints are cut, which runs on into the parts that it is joined to
    material: Material
    sized_by: tuple[str, ...]  # the proportions that strengthen it
    role: Role = Role.FRAME
    paired: bool = True

    @property
    def quantity(self) -> int:
        return 2 if self.paired else 1

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")


@dataclass(frozen=True, eq=False)
class Joint:
    """A connection in which `part` is cut to meet `host`. A joint left of the centre line has a mirror image."""

    kind: JointKind
    part: Part
    host: Part
    point: Array
    tenon: Rod | None = None  # of a `THROUGH_TENON`, from `point` to its end. It shows, so the drafter sizes it.
    limited_by: tuple[str, ...] = ()  # the proportions that size it, if they are not those of its two parts

    @property
    def paired(self) -> bool:
        return self.part.paired or self.host.paired or self.point[0] > 1e-6

    @property
    def label(self) -> str:
        return f"joint of {self.host.label} to {self.part.label}"

    @property
    def sized_by(self) -> tuple[str, ...]:
        # A rail's thickness is left out: in a leg that two rails share, a thicker tenon shortens the other one.
        return tuple(dict.fromkeys([*self.part.sized_by[:1], *self.host.sized_by]))


@dataclass(frozen=True, eq=False)
class Assembly:
    """All the parts and joints of one chair, with the seat first."""

    blueprint: Blueprint
    guides: Guides
    parts: tuple[Part, ...]
    joints: tuple[Joint, ...]
    clearances: tuple[tuple[Part, Part], ...]  # pairs that are not joined; the first is cut back where they meet
    weave: Weave | None = None  # of a woven or webbed seat; the seat's part is then the space that the weaving fills
    runners: Runners | None = None  # the curve that a rocker rolls on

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
        """The blanks of the parts, and then the ends of the tenons that show."""
        blanks = [mesh for part in self.parts for mesh in both_sides(part, part.shape.mesh)]
        return (
            *blanks,
            *(mesh for joint in self.joints if joint.tenon for mesh in both_sides(joint, joint.tenon.mesh)),
        )

    @cached_property
    def surface(self) -> Mesh:
        """All the blanks in one mesh, which from outside looks like the finished chair."""
        return join(self.blanks)

    @cached_property
    def masses(self) -> dict[Part, tuple[float, Array]]:
        """The mass in kg and the centre of mass of each part's blank, counting one of each pair."""
        masses = {}
        for part in self.parts:
            mesh = part.shape.mesh
            centroids = mesh.triangles.sum(axis=1) / 3
            volumes = (face_area_vectors(mesh.vertices, mesh.faces) * centroids).sum(axis=1) / 3
            density = part.material.density * part.shape.filled_share
            mass = self.weave.mass if self.weave and part is self.seat else density * float(volumes.sum())
            masses[part] = mass, 0.75 * volumes @ centroids / volumes.sum()
        return masses

    @property
    def mass(self) -> float:
        return sum(mass * part.quantity for part, (mass, _) in self.masses.items())

    @property
    def centre_of_mass(self) -> Array:
        moments = [mass * part.quantity * centre for part, (mass, centre) in self.masses.items()]
        return np.sum(moments, axis=0) * [0, 1, 1] / self.mass


def mirror_mesh(mesh: Mesh) -> Mesh:
    return Mesh(mesh.vertices * MIRROR, mesh.faces[:, ::-1].copy())


def both_sides(component: Part | Joint, mesh: Mesh) -> list[Mesh]:
    """Return the mesh, and its mirror image too if the part or joint is paired."""
    return [mesh, mirror_mesh(mesh)] if component.paired else [mesh]
