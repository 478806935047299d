"""A real chair after what can be done to it at home: its legs cut or stood on blocks, and a pad tied to its back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance, FaceGroup, Node
from bodyaware_studio.chairs.back_pad import BackPad
from bodyaware_studio.chairs.chair import Chair, Construction, Contacts
from bodyaware_studio.chairs.foam import PADDED_PLACES, Layer, Padding
from bodyaware_studio.chairs.legs import Base, row_z
from bodyaware_studio.chairs.materials import Material
from bodyaware_studio.chairs.membrane import Membrane
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.chairs.upholstery import padding_of
from bodyaware_studio.geometry.mesh import Mesh, box, join
from bodyaware_studio.geometry.triangle_tree import TriangleTree


@dataclass(frozen=True)
class NewFloor:
    """The plane on which a chair will stand, in the frame in which it stands now."""

    y: float
    z: float  # with `y`, a point of it under the front legs
    tilt: float  # radians; positive if the chair will lean further back

    @classmethod
    def of(cls, base: Base, front: float, rear: float) -> "NewFloor":
        """Return the floor for legs that are this much longer. A negative length is a cut."""
        z = row_z(base.front, -front)
        return cls(-front, z, math.atan2(front - rear, z - row_z(base.rear, -rear)))

    def stand(self, points: Array) -> Array:
        """Return where the (..., 3) points of the chair will be."""
        sine, cosine = math.sin(self.tilt), math.cos(self.tilt)
        turn = np.array([[1.0, 0.0, 0.0], [0.0, cosine, -sine], [0.0, sine, cosine]])
        return (points - [0.0, self.y, self.z]) @ turn + [0.0, 0.0, self.z]

    def height_at(self, z: Array) -> Array:
        return self.y + (self.z - z) * math.tan(self.tilt)


@dataclass(frozen=True, eq=False)
class _MovedConstruction:
    mass: float
    centre_of_mass: Array
    materials: frozenset[Material]
    seat_material: Material


class AdaptedChair(MeshChair):
    """A chair with other legs or a back pad. Its surface is the `frame`, then the `blocks`, then the pad."""

    def __init__(
        self,
        original: Chair,
        symmetric: bool,
        frame: Mesh,
        floor: NewFloor | None = None,
        blocks: tuple[Mesh, ...] = (),
        back_pad: BackPad | None = None,
        unpadded: PreparedChair | None = None,
    ) -> None:
        added = [("block", each) for each in blocks] + ([("back pad", back_pad.mesh)] if back_pad else [])
        super().__init__(join([frame, *(mesh for _, mesh in added)]), scale=original.scale)
        self.original, self.frame, self.floor, self.blocks, self.back_pad = original, frame, floor, blocks, back_pad
        self._symmetric, self._unpadded, self._added = symmetric, unpadded, added

    @cached_property
    def appearance(self) -> Appearance | None:
        return self.original.appearance and _with_plain_parts(self.original.appearance, self._added)

    @cached_property
    def construction(self) -> Construction | None:
        if (known := self.original.construction) is None or self.floor is None:
            return known
        centre = self.floor.stand(known.centre_of_mass)
        return _MovedConstruction(known.mass, centre, known.materials, known.seat_material)

    def check_strength(self, sitter_kg: float, contacts: Contacts | None = None) -> StrengthCheck | None:
        """Return the original's check if its legs are untouched. The analysis knows neither a tilt nor blocks."""
        return None if self.floor else self.original.check_strength(sitter_kg, contacts)

    @property
    def _membrane(self) -> Membrane | None:
        weave = self.original.tree and self.original.tree.weave
        if weave and self.floor:
            weave = replace(weave, rear=self.floor.stand(weave.rear), front=self.floor.stand(weave.front))
        return weave.membrane if weave else None

    @property
    def _padding(self) -> Padding | None:
        """The original's cushions where they now stand, and the back pad."""
        own = padding_of(self.original.tree) if self.original.tree else None
        places = np.full(len(self.surface.faces), -1, np.int8)
        if own:
            places[: len(own.places)] = own.places
            own = _stood_on(own, self.floor) if self.floor else own
        if (pad := self.back_pad) is None:
            return own and replace(own, places=places)
        own = own or Padding(places)
        places[-len(pad.mesh.faces) :] = PADDED_PLACES.index("back")
        return replace(own, places=places, back=(Layer(pad.thickness, pad.ild), *own.back))

    def prepare(self) -> PreparedChair:
        if self.back_pad and self._unpadded and self._unpadded.seat:
            seat = self.back_pad.in_front_of(self._unpadded.seat)
            prepared = PreparedChair(self.surface, TriangleTree.of(self.surface), seat)
        else:
            prepared = super().prepare()
        return replace(prepared, known_symmetric=self._symmetric, padding=self._padding, membrane=self._membrane)


def _stood_on(padding: Padding, floor: NewFloor) -> Padding:
    (level, rise), z = padding.seat_base, padding.insert.z if padding.insert else 0.0
    _, y, z = floor.stand(np.array([0.0, level + rise * z, z])).tolist()
    rise = math.tan(math.atan(rise) + floor.tilt)
    return replace(padding, insert=padding.insert and padding.insert._replace(z=z), seat_base=(y - rise * z, rise))


def _with_plain_parts(appearance: Appearance, parts: Sequence[tuple[str, Mesh]]) -> Appearance:
    """Return the appearance of the mesh with these named parts after its own faces. They have no material."""
    catalogue, counts = appearance.catalogue, [len(mesh.faces) for _, mesh in parts]
    nodes = tuple(Node(name) for name, _ in parts)
    groups = tuple(FaceGroup(len(catalogue.nodes) + number) for number in range(len(parts)))
    own = len(appearance.face_groups)
    longer = appearance.of_faces(np.arange(own + sum(counts)) % own)  # the new faces' values are only padding
    longer.face_groups[own:] = len(catalogue.groups) + np.repeat(np.arange(len(parts)), counts)
    return replace(
        longer, catalogue=replace(catalogue, nodes=catalogue.nodes + nodes, groups=catalogue.groups + groups)
    )


def with_back_pad(chair: Chair, prepared: PreparedChair, pad: BackPad) -> AdaptedChair:
    """Return the chair, which may have other legs already, with the pad that was cut to it."""
    if isinstance(chair, AdaptedChair):
        return AdaptedChair(chair.original, prepared.symmetric, chair.frame, chair.floor, chair.blocks, pad, prepared)
    return AdaptedChair(chair, prepared.symmetric, chair.surface, back_pad=pad, unpadded=prepared)


def with_legs(chair: Chair, prepared: PreparedChair, base: Base, front: float, rear: float) -> AdaptedChair | None:
    """Return the chair on legs that are this much longer, or None if some other part would then touch the floor."""
    floor, mesh, legs = NewFloor.of(base, front, rear), chair.surface, (*base.front, *base.rear)
    vertices, on_skids = mesh.vertices.copy(), np.zeros(len(mesh.vertices), bool)
    if base.skids is not None:
        on_skids[mesh.faces[base.skids]] = True
    cut_off = np.flatnonzero((vertices[:, 1] < floor.height_at(vertices[:, 2])) & ~on_skids)
    if (vertices[cut_off, 1] > legs[0].heights[-1]).any():
        return None
    # What is cut off slides up its leg to the cut. This keeps the faces, and a closed mesh stays closed.
    offsets = np.array([vertices[cut_off, ::2] - leg.centre_at(vertices[cut_off, 1]) for leg in legs])
    nearest = np.linalg.norm(offsets, axis=2).argmin(axis=0)
    ends = np.array([leg.centre_at(-front if leg in base.front else -rear) for leg in legs])
    vertices[cut_off, ::2] = ends[nearest] + offsets[nearest, np.arange(len(cut_off))]
    vertices[cut_off, 1] = floor.height_at(vertices[cut_off, 2])
    vertices = floor.stand(vertices)
    vertices[cut_off, 1], vertices[on_skids, 1] = 0.0, mesh.vertices[on_skids, 1]
    blocks = []
    for leg in legs:
        if (height := front if leg in base.front else rear) > 0:
            # Real blocks are wider than the foot, but the tipping check does not count on that.
            low, high = floor.stand(np.insert(leg.boxes[0], 1, 0.0, axis=1))
            blocks.append(box((low[0], 0.0, low[2]), (high[0], height, high[2])))
    return AdaptedChair(chair, prepared.symmetric, Mesh(vertices, mesh.faces), floor, tuple(blocks))
