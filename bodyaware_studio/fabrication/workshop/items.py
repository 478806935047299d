"""A cut list's items: each part numbered, in its own coordinates, with the positions of its joints."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Joint, JointKind, Part, Role, mirror_mesh
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import CORD, FOAM, PLYWOOD, TAPE, WEBBING
from bodyaware_studio.chairs.panels import Panel, Plank
from bodyaware_studio.chairs.rods import Rod, cross, orthogonal
from bodyaware_studio.fabrication.joinery.cutting import cut_parts
from bodyaware_studio.fabrication.joinery.tenons import Tenon
from bodyaware_studio.fabrication.workshop.centre_line import CentreLine
from bodyaware_studio.fabrication.workshop.contacts import JointContact, contacts_of
from bodyaware_studio.fabrication.workshop.runner_layout import before_tapering
from bodyaware_studio.geometry.mesh import Mesh

ON_THE_RIGHT = "′"  # added to a joint's letter for its mirror image
_STRAIGHT_M = 0.0005  # a rod that strays less than this from a line is straight


class Process(Enum):
    """How a part is made."""

    SAWN, TURNED, GLUED_UP, LAMINATED, STEAM_BENT, PRESSED, SHEET, TUBE, WOVEN, PADDED = (auto() for _ in range(10))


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
    plug: Mesh | None  # the solid of the tenon that enters it
    overburden: float = 0.0  # of a hole in a seat: the length of it that is carved away after it is drilled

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
    is_under_cushion: bool = False  # as a seat's board is, which is cut from one sheet and stays flat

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
        if self.process is Process.TURNED:  # its first hole faces the reader
            holes = [each for joint, each in self.contacts.items() if joint.host is self.part and each.tenon]
            facing = next((orthogonal(grain, -each.inward) for each in holes if abs(each.inward @ grain) < 0.9), thick)
            return np.array([grain, cross(facing, grain), facing])
        width, thickness = np.ptp(self.finished.vertices @ np.transpose([wide, thick]), axis=0)
        is_turned_over = thickness > width + 1e-4 or (self.is_round and self.is_bent)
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
        return isinstance(shape, Panel) or bool(np.ptp(shape.path @ shape.stock_axes[1:].T, axis=0).max() > _STRAIGHT_M)

    @cached_property
    def is_round(self) -> bool:
        """Whether it is of wood, and round from end to end."""
        shape = self.part.shape
        return (
            isinstance(shape, Rod) and not shape.wall and np.allclose(shape.sections[:, :2], 2 * shape.sections[:, 2:])
        )

    @property
    def has_blank(self) -> bool:
        """Whether it is cut from wood or tube, as all but weaving and cushions are."""
        return self.process not in (Process.WOVEN, Process.PADDED)

    @property
    def is_bent(self) -> bool:
        return self.process in (Process.LAMINATED, Process.STEAM_BENT)

    @property
    def is_measured_along(self) -> bool:
        """Whether its joints are set out along it and round it, because it never has a flat face."""
        return self.is_round and (self.is_bent or self.process is Process.TURNED)

    @property
    def is_disc(self) -> bool:
        return self.process is Process.TURNED and bool(self.size[0] < self.size[1])

    @property
    def crosses_the_chair(self) -> bool:
        """Whether it runs from side to side, so that its two halves are mirror images."""
        return not self.part.paired and abs(self.axes[0, 0]) > 0.99

    @cached_property
    def centre_line(self) -> CentreLine:
        assert isinstance(self.part.shape, Rod)
        bent = before_tapering(self.part.shape) if self.part.role is Role.RUNNER else self.part.shape
        return CentreLine.of(bent, self.finished.vertices)

    @cached_property
    def straight_length(self) -> float:
        """A rod's length along its centre line, with its tenons."""
        return float(self.centre_line.along(self.finished.vertices).max())

    def along(self, mark: JointMark) -> float:
        """Return the distance along a rod's centre line to a joint."""
        return float(self.centre_line.along(self.in_chair(mark.point)[None])[0])

    @property
    def horns(self) -> dict[int, float]:
        """The spare length to leave on its start (0) or its end (1), so that a mortise there cannot burst it."""
        mortises = [(mark, mark.tenon) for mark in self.marks if mark.is_host and mark.tenon]
        return {int(mark.point[0] > self.size[0] / 2): tenon.horn for mark, tenon in mortises if tenon.horn}

    @cached_property
    def process(self) -> Process:
        shape, material = self.part.shape, self.part.material
        if material in (TAPE, CORD, WEBBING):
            return Process.WOVEN
        if material is FOAM:
            return Process.PADDED
        if isinstance(shape, Panel):
            if isinstance(shape.form, Plank) and not self.is_under_cushion:
                return Process.GLUED_UP
            return Process.SHEET if material is PLYWOOD else Process.PRESSED
        if shape.wall:
            return Process.TUBE
        if material.splitting is None and self.is_curved:
            return Process.STEAM_BENT if material.name.startswith("steam-bent") else Process.LAMINATED
        return Process.TURNED if self.is_round and not self.is_curved else Process.SAWN

    @cached_property
    def marks(self) -> list[JointMark]:
        marks = []
        for joint, (letter, point, inward, tenon) in self.contacts.items():
            if self.part not in (joint.part, joint.host):
                continue
            is_host = self.part is joint.host
            plug = tenon.mesh if tenon and is_host and joint.kind is not JointKind.SPLICE else None
            sides = [(letter, np.ones(3), plug)]
            if joint.paired and not self.part.paired:
                sides.append((letter + ON_THE_RIGHT, MIRROR, plug and mirror_mesh(plug)))
            for name, side, solid in sides:
                outward = self.axes @ (side * (-inward if is_host else inward))
                place, wide = self.local(side * point), self.axes @ (side * tenon.axes[1]) if tenon else np.zeros(3)
                local_plug = self.to_local(solid) if solid else None
                overburden = 0.0
                if tenon and is_host and self.process is Process.GLUED_UP:  # it is drilled while its faces are flat
                    overburden = float((self.size[2] * (outward[2] > 0) - place[2]) / outward[2])
                place = place + overburden * outward
                marks.append(JointMark(name, joint, is_host, place, outward, wide, tenon, local_plug, overburden))
        return marks


def items_of(chair: Chair) -> list[Item]:
    """Return an item for each part of a chair that has an assembly. Of a pair, it is the left one."""
    assert chair.tree is not None
    contacts, board = contacts_of(chair.tree), chair.tree.seat if chair.tree.blueprint.style.cushioned_seat else None
    numbered = enumerate(cut_parts(chair.tree).items(), 1)
    return [Item(number, part, mesh, contacts, part is board) for number, (part, mesh) in numbered]
