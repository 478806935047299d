"""A cut list's items: each part numbered, in its own coordinates, with the positions of its joints."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Joint, JointKind, Part, mirror_mesh
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import PLYWOOD, WOODS
from bodyaware_studio.chairs.panels import Panel, Plank
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.fabrication.joinery.tenons import Tenon, fit_tenons
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit
from bodyaware_studio.geometry.solids import to_mesh, to_solid

_LETTERS = "ABCDEFGHJKLMNPQRSTUVW"  # none that reads as a digit or an axis
_NAMES = [*_LETTERS, *map("".join, product(_LETTERS, repeat=2))]
ON_THE_RIGHT = "′"  # added to a joint's letter for its mirror image
_STRAIGHT_M = 0.0005  # a rod that strays less than this from a line is straight
_ONE_FACE = np.cos(np.radians(25))  # normals that agree this well belong to one face


class Process(Enum):
    """How a part is made."""

    SAWN, TURNED, GLUED_UP, LAMINATED, PRESSED, SHEET, TUBE = (auto() for _ in range(7))


class JointAngles(NamedTuple):
    """A direction as it is set out for drilling."""

    face: str  # the face that the direction leaves by, such as +Z
    resultant: float  # degrees from square to that face
    sightline: float  # degrees round in that face, from the first of the other two axes towards the second

    @classmethod
    def of(cls, direction: Array) -> "JointAngles":
        axis = int(np.abs(direction).argmax())
        first, second = np.delete(direction, axis)
        angles = np.degrees([np.arctan2(np.hypot(first, second), abs(direction[axis])), np.arctan2(second, first)])
        sign = "−" if direction[axis] < 0 else "+"
        return cls(sign + "XYZ"[axis], float(angles[0]), float(angles[1] % 360))


class JointContact(NamedTuple):
    """A joint's letter, position and direction, in the chair's coordinates."""

    letter: str
    point: Array
    inward: Array  # into its host
    tenon: Tenon | None


@dataclass(frozen=True, eq=False)
class JointMark:
    """One side of a joint, in an item's coordinates. The mating part has the same letter, facing the other way."""

    letter: str
    joint: Joint
    is_host: bool
    point: Array
    outward: Array
    wide: Array  # along a tenon's width
    tenon: Tenon | None
    plug: Mesh | None  # the tenon's solid

    @property
    def mate(self) -> Part:
        return self.joint.part if self.is_host else self.joint.host


@dataclass(frozen=True, eq=False)
class Item:
    """A numbered part. X runs along its grain, Y across and Z through its thickness, from a corner of its bounding box.

    A panel's X always runs from side to side, so the grain of a seat may run along its Y.
    """

    number: int
    part: Part
    finished: Mesh  # in the chair
    contacts: dict[Joint, JointContact]  # of the whole chair

    @property
    def quantity(self) -> int:
        return self.part.quantity

    @property
    def title(self) -> str:
        return f"{self.part.label} ({self.number})"

    @cached_property
    def axes(self) -> Array:
        if isinstance(self.part.shape, Panel):
            return self.part.shape.axes
        grain, wide, thick = self.part.shape.stock_axes
        width, thickness = np.ptp(self.finished.vertices @ np.transpose([wide, thick]), axis=0)
        is_turned_over = thickness > width + 1e-4
        axes = np.array([grain, -thick, wide] if is_turned_over else [grain, wide, thick])
        is_upside_down = max(axes[1:, 1], key=abs) < -0.5
        return axes * [[1], [-1], [-1]] if is_upside_down else axes

    @cached_property
    def _corner(self) -> Array:
        return (self.finished.vertices @ self.axes.T).min(axis=0)

    def local(self, points: Array) -> Array:
        return points @ self.axes.T - self._corner

    def in_chair(self, points: Array) -> Array:
        return (points + self._corner) @ self.axes

    def to_local(self, mesh: Mesh) -> Mesh:
        return Mesh(self.local(mesh.vertices), mesh.faces)

    @cached_property
    def mesh(self) -> Mesh:
        return self.to_local(self.finished)

    @property
    def size(self) -> Array:
        return self.mesh.vertices.max(axis=0)

    @property
    def grain_runs_along_y(self) -> bool:
        return isinstance(self.part.shape, Panel) and self.part.shape.lengthwise_grain

    @cached_property
    def is_curved(self) -> bool:
        shape = self.part.shape
        return isinstance(shape, Panel) or bool(np.ptp(self.local(shape.path)[:, 1:], axis=0).max() > _STRAIGHT_M)

    @cached_property
    def process(self) -> Process:
        shape, material = self.part.shape, self.part.material
        if isinstance(shape, Panel):
            if isinstance(shape.form, Plank):
                return Process.GLUED_UP
            return Process.SHEET if material is PLYWOOD else Process.PRESSED
        if shape.wall:
            return Process.TUBE
        if material.name not in WOODS:
            return Process.LAMINATED
        is_round = np.allclose(shape.sections[:, :2], 2 * shape.sections[:, 2:])
        return Process.TURNED if is_round and not self.is_curved else Process.SAWN

    @cached_property
    def marks(self) -> list[JointMark]:
        marks = []
        for joint, (letter, point, inward, tenon) in self.contacts.items():
            if self.part not in (joint.part, joint.host):
                continue
            is_host, plug = self.part is joint.host, tenon.mesh if tenon else None
            sides = [(letter, np.ones(3), plug)]
            if joint.paired and not self.part.paired:
                sides.append((letter + ON_THE_RIGHT, MIRROR, plug and mirror_mesh(plug)))
            for name, side, solid in sides:
                outward = self.axes @ (side * (-inward if is_host else inward))
                place, wide = self.local(side * point), self.axes @ (side * tenon.axes[1]) if tenon else np.zeros(3)
                local_plug = self.to_local(solid) if solid else None
                marks.append(JointMark(name, joint, is_host, place, outward, wide, tenon, local_plug))
        return marks


def _contact_patch(joint: Joint) -> tuple[Array, Array]:
    """Return the centre of the contact patch nearest to the joint, and the direction into the joint's host."""
    part, host = (to_solid(each.shape.mesh).as_original() for each in (joint.part, joint.host))
    shared = part ^ host
    for size in (0.04, 0.08, 0.16, 2.0):
        patch = shared ^ Manifold.cube((size, size, size), True).translate(joint.point)
        if patch.volume() > 1e-11:
            mesh, runs = to_mesh(patch), patch.to_mesh64()
            of_host = np.repeat(runs.run_original_id, np.diff(runs.run_index).astype(int) // 3) == host.original_id()
            areas = face_area_vectors(mesh.vertices, mesh.faces[of_host])
            if len(areas):
                # Only the face of the host with the most contact counts, and not the edges round it.
                alike = unit(areas) @ unit(areas).T > _ONE_FACE
                weights = np.linalg.norm(areas, axis=1)
                weights *= alike[(alike @ weights).argmax()]
                middle = weights @ mesh.triangles[of_host].mean(axis=1) / weights.sum()
                sides = np.array([joint.paired, 1, 1])
                return middle * sides, unit(-weights @ unit(areas) * sides)
    return joint.point, unit(joint.host.shape.mesh.vertices.mean(axis=0) - joint.point)


def _contact(joint: Joint, tenon: Tenon | None) -> tuple[Array, Array]:
    if tenon:
        return tenon.root, tenon.axes[0]
    if joint.kind is JointKind.WELD and isinstance(tube := joint.part.shape, Rod):
        at_start = np.linalg.norm(tube.path[[0, -1]] - joint.point, axis=1).argmin() == 0
        return joint.point, -tube.directions[0] if at_start else tube.directions[-1]
    return _contact_patch(joint)


def items_of(chair: Chair) -> list[Item]:
    """Return an item for each part of a chair that has an assembly. Of a pair, it is the left one."""
    assert chair.tree is not None
    tenons = fit_tenons(chair.tree)
    contacts = {
        joint: JointContact(letter, *_contact(joint, tenons.get(joint)), tenons.get(joint))
        for letter, joint in zip(_NAMES, chair.tree.joints, strict=False)
    }
    return [Item(number, part, mesh, contacts) for number, (part, mesh) in enumerate(cut_parts(chair.tree).items(), 1)]
