"""All that a sitter can touch: the chair, a cushion, the floor, a footrest and a table."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.simulation.cushion import cushion_mesh
from bodyaware_studio.simulation.materials import ContactMaterial, Surface
from bodyaware_studio.simulation.posture_intent import PostureIntent, Shift

TABLE_THICKNESS_M = 0.035


WarmStart = dict[tuple[PostureIntent, Shift], Array]
"""How far steering moved the body from where it was placed, in the last sit of a drag. The solver updates it."""


class SupportKind(IntEnum):
    CHAIR = 0
    CUSHION = 1
    FLOOR = 2
    FOOTREST = 3
    TABLE = 4


class Slab(NamedTuple):
    """A level board. The default is none at all."""

    top: float = -np.inf
    bottom: float = -np.inf
    left: float = 0.0  # the lesser x
    right: float = 0.0
    rear: float = 0.0
    front: float = 0.0

    @property
    def present(self) -> bool:
        return self.top > 0


class Solids(NamedTuple):
    """A scene as the kernels see it. The tree holds the chair's faces, then the cushion's."""

    bvh: TriangleTree
    chair_faces: int
    materials: tuple[ContactMaterial, ...]  # by Thing
    shoe: float
    footrest: Slab = Slab()
    table: Slab = Slab()


@dataclass(frozen=True, eq=False)
class Scene:
    """The footrest and the table have only their heights: each sitter draws them up to suit."""

    solids: Solids
    seat: Seat  # with its cushion on
    symmetric: bool
    cushion: Mesh | None
    footrest_height: float
    table_height: float | None
    warm: WarmStart | None = None

    @classmethod
    def of(
        cls, chair: PreparedChair, surface: Surface, cushion: Surface, shoe: float, footrest: float, table: float | None
    ) -> "Scene":
        assert chair.seat is not None
        bvh, seat, pad, padding = chair.bvh, chair.seat, None, surface.material
        if cushion.foam_mm:
            (bvh, seat, pad), padding = _cushioned(chair, cushion.foam_mm / 1000), cushion.material.over(padding)
        materials = (surface.material, padding, ContactMaterial(), ContactMaterial(), ContactMaterial())
        solids = Solids(bvh, len(chair.mesh.faces), materials, float(shoe))
        return cls(solids, seat, chair.symmetric, pad, float(footrest), table)

    @property
    def bvh(self) -> TriangleTree:
        return self.solids.bvh

    @property
    def seat_material(self) -> ContactMaterial:
        return self.solids.materials[SupportKind.CUSHION]

    @property
    def back_material(self) -> ContactMaterial:
        return self.solids.materials[SupportKind.CHAIR]


@lru_cache(maxsize=4)
def _cushioned(chair: PreparedChair, thickness: float) -> tuple[TriangleTree, Seat, Mesh]:
    seat = chair.seat
    assert seat is not None
    pad = cushion_mesh(chair.bvh, seat, thickness)
    back = seat.back and replace(seat.back, height=seat.back.height - thickness)
    raised = replace(seat, front_y=seat.front_y + thickness, height=seat.height + thickness, back=back)
    return TriangleTree.of(join([chair.mesh, pad])), raised, pad
