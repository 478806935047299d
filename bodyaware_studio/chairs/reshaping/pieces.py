"""Splits a mesh into its connected pieces, and samples their surfaces."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit
from bodyaware_studio.geometry.proximity import faces_hit
from bodyaware_studio.geometry.sampled_mesh import SampledMesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_MOST_PIECES = 150  # the smallest of any more, such as the strands of wicker, count as one
_APART_M = 0.5  # between the pieces when they are drawn apart, which is further than any ray is cast


class Samples(NamedTuple):
    points: Array  # (n, 3)
    faces: Array
    areas: Array  # that each stands for


@dataclass(frozen=True, eq=False)
class Pieces:
    """A mesh, which may be open and wound either way, with its faces labelled by piece."""

    mesh: Mesh
    bvh: TriangleTree

    @cached_property
    def _sampled(self) -> SampledMesh:
        return SampledMesh(self.mesh)

    @cached_property
    def of_faces(self) -> Array:
        pieces = self._sampled.pieces
        rank = np.argsort(np.argsort(-np.bincount(pieces, self._sampled.areas), kind="stable"))
        return np.minimum(rank, _MOST_PIECES - 1)[pieces]

    @cached_property
    def of_vertices(self) -> Array:
        pieces = np.zeros(len(self.mesh.vertices), np.int64)
        pieces[self.mesh.faces] = self.of_faces[:, None]
        return pieces

    @cached_property
    def areas(self) -> Array:
        return np.bincount(self.of_faces, self._sampled.areas)

    @cached_property
    def bounds(self) -> Array:
        """The (2, pieces, 3) low and high corners."""
        bounds = np.full((2, 3, len(self.areas)), np.inf)
        for axis, coordinates in enumerate(self.mesh.vertices.T):
            np.minimum.at(bounds[0, axis], self.of_vertices, coordinates)
            np.minimum.at(bounds[1, axis], self.of_vertices, -coordinates)
        return np.nan_to_num(bounds.transpose(0, 2, 1) * [[[1]], [[-1]]], posinf=0, neginf=0)

    @cached_property
    def _outward(self) -> Array:
        """Each face's area vector, reversed in the pieces that are wound inside out."""
        vectors = face_area_vectors(self.mesh.vertices, self.mesh.faces)
        offsets = self.mesh.vertices[self.mesh.faces[:, 0]] - self.bounds.mean(axis=0)[self.of_faces]
        volumes = np.bincount(self.of_faces, np.einsum("ij,ij->i", vectors, offsets))
        return vectors * np.where(volumes < 0, -1.0, 1.0)[self.of_faces, None]

    def normals(self, faces: Array) -> Array:
        return unit(1e6 * self._outward[faces])

    def sample(self, area_each: Array) -> Samples:
        """Spread points over the surface, each of which stands for this area of its piece."""
        count = int((self.areas / area_each).sum())
        points, faces = self._sampled.sample(count, (area_each.min() / area_each)[self.of_faces])
        return Samples(points, faces, area_each[self.of_faces[faces]])

    def sample_edges(self, spacing: float, most: int) -> tuple[Array, Array]:
        """Return points along all the faces' edges, at this spacing unless there would be too many, and their faces."""
        vertices, corners = self.mesh.vertices, self.mesh.faces
        # Each edge has two faces, so one in three is left out.
        along = vertices[corners[:, 1:].ravel()] - vertices[corners[:, :2].ravel()]
        ends = np.cumsum(lengths := np.sqrt(np.einsum("ij,ij->i", along, along)))
        places = np.arange(spacing / 2, ends[-1], max(spacing, ends[-1] / most))
        edges = np.searchsorted(ends, places)
        short_of_end = (ends[edges] - places) / lengths[edges]
        return vertices[corners[edges // 2, 1 + edges % 2]] - short_of_end[:, None] * along[edges], edges // 2

    @cached_property
    def _drawn_apart(self) -> tuple[TriangleTree, Array]:
        """The tree of the pieces when they are set out on a grid, and how far each has moved."""
        if (count := len(self.areas)) == 1:
            return self.bvh, np.zeros((1, 3))
        places = np.column_stack(np.unravel_index(np.arange(count), (int(count ** (1 / 3)) + 1,) * 3))
        shifts = places * (np.ptp(self.bvh.bounds.reshape(2, 3), axis=0) + _APART_M)
        return TriangleTree.of(Mesh(self.mesh.vertices + shifts[self.of_vertices], self.mesh.faces)), shifts

    def cast_at_own(self, faces: Array, origins: Array, directions: Array, reach: float) -> tuple[Array, Array]:
        """Cast each ray at the piece of one of these faces alone. The result is as for `faces_hit`."""
        tree, shifts = self._drawn_apart
        return faces_hit(tree, origins + shifts[self.of_faces[faces]], np.ascontiguousarray(directions), reach)
