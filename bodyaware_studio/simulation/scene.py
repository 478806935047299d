"""Everything that a sitter can touch: the chair, a cushion, the floor, a footrest and a table."""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_edt, grey_closing

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.foam import PADDED_PLACES, Layer
from bodyaware_studio.chairs.membrane import Elements, Membrane, elements_of, values_at
from bodyaware_studio.chairs.seat import PreparedChair, Seat, grid
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.geometry.vectors import DOWN, Vector
from bodyaware_studio.simulation.materials import (
    CUSHION_MATERIAL,
    FRAME_MATERIAL,
    ContactMaterial,
    SupportMaterials,
    Surface,
)
from bodyaware_studio.simulation.posture_intent import PostureIntent, Strategy
from bodyaware_studio.simulation.seat_foam import SeatFoam

TABLE_THICKNESS_M = 0.035  # of its top, which is all that a table without an apron has
_CELLS = 24  # along each side of a cushion
_INSET_M = 0.003  # from the seat's edges
_STRAY_M = 0.07  # how far the seat may lie from its own plane
_BRIDGED_CELLS = 3  # foam spans the gaps between slats
_ON_SEAT = 0.75  # of a sitter's weight, in a usual sit
_FOLLOWS_SAG = 0.97  # the hips' drop over the usual sag; calibrated on the simulated hips

# The change of pose during settling, in the previous sit of a slider's drag. The solver updates it.
WarmStart = dict[tuple[PostureIntent, Strategy], Array]


class SupportKind(IntEnum):
    CHAIR = 0
    CUSHION = 1
    FLOOR = 2
    FOOTREST = 3
    TABLE = 4


class Slab(NamedTuple):
    """A level, rectangular board. The default stands for no board."""

    top: float = -np.inf
    bottom: float = -np.inf
    left: float = 0.0  # the lesser x
    right: float = 0.0
    rear: float = 0.0
    front: float = 0.0

    @property
    def present(self) -> bool:
        return self.top > 0


class Rail(NamedTuple):
    """A rail on which the feet stand. The default stands for no rail.

    A shoe's stiff sole bears on it along one line, which is given in the body's rest pose.
    """

    top: float = -np.inf
    z: float = 0.0
    sole_y: float = 0.0
    sole_z: float = 0.0


class Sag(NamedTuple):
    """The state of a woven seat. The default stands for any other seat."""

    elements: Elements = Elements()
    depths: Array = np.zeros(0)  # of the nodes, under the unloaded weave; `rest_on_weave` changes them in place
    tension: float = 0.0  # N/m
    padding: float = 0.0  # the thickness of the foam on it, which sags with the weave

    @property
    def present(self) -> bool:
        return len(self.depths) > 0

    def lowered(self, mesh: Mesh) -> Mesh:
        """Return a mesh that lies on the unloaded weave, as it lies now."""
        return Mesh(mesh.vertices + np.outer(values_at(self.elements, self.depths, mesh.vertices), DOWN), mesh.faces)


class Colliders(NamedTuple):
    """A scene as the kernels take it. The BVH holds the chair's faces, then the cushion's."""

    bvh: TriangleTree
    face_materials: Array  # (faces,) int8: indices into `materials`
    materials: SupportMaterials
    seat_frame: tuple[Vector, Vector, Vector]  # the middle of the seat's rear edge, the seat's normal and the back's
    shoe: float
    footrest: Slab = Slab()
    table: Slab = Slab()
    rail: Rail = Rail()
    sag: Sag = Sag()
    seat_foam: SeatFoam = SeatFoam()


@dataclass(frozen=True, eq=False)
class Scene:
    """A chair in its setting. The footrest and the table are only heights, since each sit places them anew."""

    colliders: Colliders
    seat: Seat  # with its cushion on
    symmetric: bool
    cushion: Mesh | None
    footrest_height: float
    table_height: float | None
    apron: float = TABLE_THICKNESS_M  # from the table's top down to its lowest edge
    warm_start: WarmStart | None = None
    membrane: Membrane | None = None  # of a woven seat

    @classmethod
    def of(
        cls,
        chair: PreparedChair,
        surface: Surface,
        cushion: Surface,
        shoe: float,
        footrest: float,
        table: float | None,
        apron: float = TABLE_THICKNESS_M,
    ) -> "Scene":
        assert chair.seat is not None
        bvh, seat, pad, covering = chair.bvh, chair.seat, None, surface.material
        padding, loose = chair.padding, Layer(cushion.foam_mm / 1000, cushion.ild)
        own = [covering.over(ContactMaterial.of(getattr(padding, where) if padding else ())) for where in PADDED_PLACES]
        materials = SupportMaterials(own[0], own[1], own[2], cushion.material.over(own[0]), covering)
        face_materials = np.full(len(chair.mesh.faces), FRAME_MATERIAL, np.int8)
        if padding:
            np.copyto(face_materials, padding.places, where=padding.places >= 0)
        if loose.thickness:
            bvh, seat, pad = _add_cushion(chair, loose.thickness)
            face_materials = np.pad(face_materials, (0, len(pad.faces)), constant_values=CUSHION_MATERIAL)
        recline = seat.back.recline if seat.back else 0.0
        corner = seat.middle_x, seat.level_at(seat.rear_z), seat.rear_z
        up, ahead = (0.0, math.cos(seat.slope), -math.sin(seat.slope)), (0.0, math.sin(recline), math.cos(recline))
        colliders = Colliders(bvh, face_materials, materials, (corner, up, ahead), float(shoe))
        seat_foam = SeatFoam.of(padding, covering, loose)
        colliders = colliders._replace(sag=Sag(padding=seat_foam.thickness or loose.thickness), seat_foam=seat_foam)
        return cls(colliders, seat, chair.symmetric, pad, float(footrest), table, apron, membrane=chair.membrane)

    @property
    def bvh(self) -> TriangleTree:
        return self.colliders.bvh

    @property
    def materials(self) -> SupportMaterials:
        return self.colliders.materials

    @property
    def table_underside(self) -> float | None:
        return self.table_height and round(self.table_height - self.apron, 6)

    @property
    def seat_material(self) -> ContactMaterial:
        """The material that is sat on, with any loose cushion, and away from any insert."""
        return self.materials.cushion

    @property
    def pelvis_material(self) -> ContactMaterial:
        """The even material into which the pelvis would sink as far as it does in this seat, with its insert."""
        return self.colliders.seat_foam.under_pelvis(self.seat_material)

    def sink_in_weave(self, weight: float) -> float:
        """Return about how far a woven seat lowers the hips of a sitter of this many newtons. Other seats give 0."""
        return sink_in_weave(self.membrane, weight)

    def sink(self, weight: float) -> float:
        """Return roughly how much lower than on a hard seat such a sitter's buttocks lie."""
        return self.pelvis_material.sink + self.sink_in_weave(weight)

    def first_sag(self, weight: float, symmetric: bool) -> Sag:
        """Return the state from which a woven seat's sag is solved, for a sitter of this many newtons."""
        if self.membrane is None:
            return self.colliders.sag
        elements = elements_of(self.membrane.span, symmetric)
        depths, tension = self.membrane.under(elements, _ON_SEAT * weight * self.membrane.usual_loads(elements))
        return self.colliders.sag._replace(elements=elements, depths=depths, tension=tension)


def sink_in_weave(membrane: Membrane | None, weight: float) -> float:
    return _FOLLOWS_SAG * membrane.usual_sag(_ON_SEAT * weight) if membrane else 0.0


def _cushion_mesh(bvh: TriangleTree, seat: Seat, thickness: float) -> Mesh:
    """Return the top and the four sides of a loose cushion that is cut to a seat and draped over it."""
    half_width = seat.width / 2 - _INSET_M
    behind = thickness * np.tan(np.clip(seat.back.recline, 0, 1)) if seat.back else 0.0  # up to a leaning back
    x = seat.middle_x + np.linspace(-half_width, half_width, _CELLS + 1)[:, None]
    z = np.linspace(seat.rear_z - behind + _INSET_M, seat.front_z - _INSET_M, _CELLS + 1)
    plane = seat.front_y - (seat.front_z - z) * np.tan(seat.slope)
    drops, normals = bvh.cast(grid(x, plane + _STRAY_M, np.maximum(z, seat.rear_z + 0.02)), DOWN, 2 * _STRAY_M)
    missed = normals[..., 1] < 0.7
    if missed.all():
        relief = np.zeros(missed.shape)
    else:
        nearest = distance_transform_edt(missed, return_distances=False, return_indices=True)
        relief = grey_closing(_STRAY_M - drops[tuple(nearest)], _BRIDGED_CELLS, mode="nearest")
    top = grid(x, plane + relief + thickness, z)
    # A ring of nodes round the top, dropped to the seat, makes the sides.
    nodes = np.pad(top, ((1, 1), (1, 1), (0, 0)), mode="edge")
    nodes[..., 1] -= np.pad(np.zeros(relief.shape), 1, constant_values=thickness)
    indices = np.arange(nodes[..., 0].size).reshape(nodes.shape[:2])
    quads = np.stack([indices[:-1, :-1], indices[:-1, 1:], indices[1:, 1:], indices[1:, :-1]], axis=-1)
    quads[len(quads) // 2 :] = np.roll(quads[len(quads) // 2 :], 1, axis=-1)  # so that the diagonals mirror
    quads = quads.reshape(-1, 4)
    return Mesh(nodes.reshape(-1, 3), np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]))


@lru_cache(maxsize=4)
def _add_cushion(chair: PreparedChair, thickness: float) -> tuple[TriangleTree, Seat, Mesh]:
    seat = chair.seat
    assert seat is not None
    pad = _cushion_mesh(chair.bvh, seat, thickness)
    back = seat.back and replace(seat.back, height=seat.back.height - thickness)
    raised = replace(seat, front_y=seat.front_y + thickness, height=seat.height + thickness, back=back)
    return TriangleTree.of(join([chair.mesh, pad])), raised, pad
