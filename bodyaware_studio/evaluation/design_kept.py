"""Checks that a reshaped mesh is still the same design, by measuring the mesh before and after."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.reshaping.features import ON_FLOOR_M, sections
from bodyaware_studio.chairs.reshaping.pieces import Pieces
from bodyaware_studio.chairs.reshaping.thicknesses import Thicknesses
from bodyaware_studio.geometry.creases import bows, straight_creases
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.proximity import nearest_on_others
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_SECTION_SAMPLES = 20_000
_SHORTEST_MEMBER_M = 0.15
_PROBE_SPACING_M, _MOST_PROBES = 0.001, 400_000
_TOUCHING_M, _APART_M = 0.001, 0.002
_MOST_BOW_M, _MOST_STRAIN, _MOST_LIFT_M = 0.002, 0.1, 0.001


@dataclass(frozen=True)
class DesignKept:
    loose: int  # pairs of pieces that touched, and are now apart
    colliding: int  # pairs that were apart, and now touch
    bow: float  # the worst of each of these three
    strain: float
    lift: float

    @property
    def checks(self) -> dict[str, bool]:
        return {
            "No part comes loose": not self.loose,
            "No part runs into another": not self.colliding,
            "No straight line bows by over 2 mm": self.bow <= _MOST_BOW_M,
            "No section changes by over 10 %": self.strain <= _MOST_STRAIN,
            "The feet are level within 1 mm": self.lift <= _MOST_LIFT_M,
        }

    @classmethod
    def of(cls, before: Mesh, after: Mesh) -> "DesignKept":
        pieces = Pieces(before, TriangleTree.of(before))
        was, now = (
            _distances(Pieces(mesh, TriangleTree.of(mesh)), pieces.connected.of_faces) for mesh in (before, after)
        )
        loose, colliding = (int(((a <= _TOUCHING_M) & (b > _APART_M)).sum()) // 2 for a, b in ((was, now), (now, was)))
        lifts = (after.vertices - before.vertices)[before.vertices[:, 1] < ON_FLOOR_M, 1]
        bow = float(
            bows(after.vertices[straight_creases(before, pieces.edges, _SHORTEST_MEMBER_M).vertices]).max(initial=0)
        )
        checked = Thicknesses(before, sections(pieces, pieces.sample_evenly(_SECTION_SAMPLES)))
        strain = float(np.abs(checked.strains((after.vertices - before.vertices)[checked.vertices])).max(initial=0))
        return cls(loose, colliding, bow, strain, float(np.abs(lifts).max()))


def _distances(pieces: Pieces, labels: Array) -> Array:
    """Return the least distance between each two pieces, or infinity where they are clearly apart."""
    points, faces = pieces.sample_edges(_PROBE_SPACING_M, _MOST_PROBES)
    distances = np.full((labels.max() + 1,) * 2, np.inf)
    for piece in range(len(distances)):  # each in turn, since a third piece may be nearer
        own = pieces.mesh.vertices[pieces.mesh.faces[labels == piece]].reshape(-1, 3)
        near = ((points > own.min(axis=0) - 0.01) & (points < own.max(axis=0) + 0.01)).all(axis=1)
        near &= labels[faces] != piece
        is_it, none = (labels == piece).astype(np.int64), np.zeros(near.sum(), np.int64)
        nearest, found = nearest_on_others(pieces.bvh, is_it, points[near], none, 1.5 * _APART_M)
        gaps = np.linalg.norm(nearest - points[near], axis=1)[found >= 0]
        np.minimum.at(distances[piece], labels[faces[near]][found >= 0], gaps)
    return np.minimum(distances, distances.T)
