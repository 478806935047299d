"""A kit: flat plywood pieces, and the members and joints by which its strength is checked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from manifold3d import CrossSection
from shapely import Polygon

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.chairs.materials import PLYWOOD
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.shape import TracedShape
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.solids import to_mesh


@dataclass(frozen=True, eq=False)
class Piece:
    name: str
    outline: Polygon  # in metres, along its first two axes
    origin: Array  # halfway through its thickness
    axes: Array  # (3, 3)
    thickness: float
    slide: Array | None  # the direction in which it is pushed home; None for those that stand first

    def placed(self, points: Array) -> Array:
        """Return the (..., 3) positions in the chair of these (..., 2) points of the outline."""
        return self.origin + np.asarray(points) @ self.axes[:2]

    @cached_property
    def mesh(self) -> Mesh:
        oriented = shapely.orient_polygons(self.outline)
        rings = [shapely.get_coordinates(ring)[:-1] * 1000 for ring in shapely.get_rings(oriented)]
        flat = to_mesh(CrossSection(rings).extrude(1000 * self.thickness))
        return Mesh(self.origin + (flat.vertices / 1000 - [0, 0, self.thickness / 2]) @ self.axes, flat.faces)


@dataclass(frozen=True, eq=False)
class Member:
    """A line through a piece, along which the piece carries load."""

    label: str
    sized_by: tuple[str, ...]
    role: Role
    piece: Piece
    points: Array  # (n, 2) in the piece


@dataclass(frozen=True, eq=False)
class Lap:
    """A cross-lap joint, in which two slots pass each other."""

    part: Member
    host: Member
    points: tuple[int, int]  # the index of the joint in each member's points
    reaches: tuple[float, float]  # the length over which each slot grips the other piece
    sized_by: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"joint of {self.host.piece.name} to {self.part.piece.name}".replace("_", " ")


@dataclass(frozen=True, eq=False)
class Branch:
    """A branch within one piece: one end of `member` is fixed to the points of `stem` within `spread`."""

    member: Member
    stem: Member
    spread: float
    end: int = 0  # the index of that point: 0 or -1


@dataclass(frozen=True, eq=False)
class Kit:
    shape: TracedShape
    plywood: Plywood
    pieces: tuple[Piece, ...]  # in the order of assembly
    steps: tuple[str, ...]  # that order, in words
    members: tuple[Member, ...]
    laps: tuple[Lap, ...]
    branches: tuple[Branch, ...]

    materials = frozenset([PLYWOOD])
    seat_material = PLYWOOD

    @cached_property
    def surface(self) -> Mesh:
        return join(piece.mesh for piece in self.pieces)

    @property
    def mass(self) -> float:
        return PLYWOOD.density * self.plywood.thickness * sum(piece.outline.area for piece in self.pieces)

    @property
    def centre_of_mass(self) -> Array:
        centres = [piece.placed(piece.outline.centroid.coords[0]) for piece in self.pieces]
        return np.average(centres, axis=0, weights=[piece.outline.area for piece in self.pieces])
