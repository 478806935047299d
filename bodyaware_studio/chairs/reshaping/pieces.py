"""Splits a mesh into its connected pieces and its parts, and samples their surfaces."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.creases import SharedEdges
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit
from bodyaware_studio.geometry.proximity import faces_hit
from bodyaware_studio.geometry.sampled_mesh import SampledMesh, components
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_MOST_PIECES = 150  # the smallest of any more, such as the strands of wicker, count as one
_TINY_FACE_M2 = 1e-5
_SHARP = np.cos(np.radians(50))
_APART_M = 0.5  # between the pieces when they are drawn apart, which is further than any ray is cast


class Samples(NamedTuple):
    points: Array  # (n, 3)
    faces: Array
    areas: Array  # that each stands for


class Partition(NamedTuple):
    """A division of a mesh, numbered from the largest share down."""

    of_faces: Array
    of_vertices: Array
    areas: Array
    bounds: Array  # (2, shares, 3): the low and high corners


@kernel
def _bounds(vertices: Array, faces: Array, labels: Array) -> Array:
    bounds = np.full((2, labels.max() + 1, 3), np.inf)
    bounds[1] = -np.inf
    for face, label in enumerate(labels):
        for vertex in faces[face]:
            for axis in range(3):
                bounds[0, label, axis] = min(bounds[0, label, axis], vertices[vertex, axis])
                bounds[1, label, axis] = max(bounds[1, label, axis], vertices[vertex, axis])
    return bounds


@dataclass(frozen=True, eq=False)
class Pieces:
    """A mesh, which may be open and wound either way, with its connected pieces and the parts of those."""

    mesh: Mesh
    bvh: TriangleTree

    @cached_property
    def _sampled(self) -> SampledMesh:
        return SampledMesh(self.mesh)

    @cached_property
    def edges(self) -> SharedEdges:
        return SharedEdges.of(self.mesh)

    @cached_property
    def connected(self) -> Partition:
        return self._partition(self._sampled.pieces)

    @cached_property
    def parts(self) -> Partition:
        """The pieces, cut along their sharp inside corners, as where a spindle meets the rail that it is fused with."""
        first, second = faces = self.edges.faces
        normals = unit(1e6 * self._outward)
        sharp = np.flatnonzero(np.einsum("ij,ij->i", *normals[faces]) < _SHARP)
        across = np.diff(self.mesh.vertices[self.mesh.faces[faces[:, sharp]]].mean(axis=2), axis=0)[0]
        is_kept = np.ones(len(first), bool)
        is_kept[sharp] = np.einsum("ij,ij->i", across, normals[first[sharp]]) <= 0
        return self._partition(components(len(normals), first[is_kept], second[is_kept]))

    def _partition(self, labels: Array) -> Partition:
        rank = np.argsort(np.argsort(-np.bincount(labels, self._sampled.areas), kind="stable"))
        of_faces = np.minimum(rank, _MOST_PIECES - 1)[labels]
        # A seam goes with the smaller of its sides, and all the vertices in one place go together.
        of_welded, of_vertices = (np.zeros(len(self.mesh.vertices), np.int64) for _ in range(2))
        np.maximum.at(of_welded, self.edges.welded.ravel(), np.repeat(of_faces, 3))
        of_vertices[self.mesh.faces] = of_welded[self.edges.welded]
        bounds = _bounds(self.mesh.vertices, self.mesh.faces, of_faces)
        return Partition(of_faces, of_vertices, np.bincount(of_faces, self._sampled.areas), bounds)

    @cached_property
    def _outward(self) -> Array:
        """Each face's area vector, reversed in the pieces that are wound inside out."""
        vectors, labels = face_area_vectors(self.mesh.vertices, self.mesh.faces), self.connected.of_faces
        offsets = self.mesh.vertices[self.mesh.faces[:, 0]] - self.connected.bounds.mean(axis=0)[labels]
        volumes = np.bincount(labels, np.einsum("ij,ij->i", vectors, offsets))
        return vectors * np.where(volumes < 0, -1.0, 1.0)[labels, None]

    def normals(self, faces: Array) -> Array:
        return unit(1e6 * self._outward[faces])

    def sample(self, area_each: Array) -> Samples:
        """Spread points over the surface, each of which stands for this area of its part."""
        count, labels = int((self.parts.areas / area_each).sum()), self.parts.of_faces
        points, faces = self._sampled.sample(count, (area_each.min() / area_each)[labels])
        return Samples(points, faces, area_each[labels[faces]])

    def sample_evenly(self, count: int) -> Samples:
        return Samples(*self._sampled.sample(count), np.full(count, self._sampled.areas.sum() / count))

    def sample_faces(self, most: int) -> Samples:
        """Return the centres of all but the tiniest faces, or of an even share of those if there are too many."""
        faces = np.flatnonzero(self._sampled.areas > _TINY_FACE_M2)
        faces = faces[:: 1 + len(faces) // most]
        return Samples(self.mesh.vertices[self.mesh.faces[faces]].mean(axis=1), faces, self._sampled.areas[faces])

    def sample_edges(self, spacing: float, most: int) -> tuple[Array, Array]:
        """Return points along all the faces' edges, at this spacing unless there would be too many, and their faces."""
        vertices, corners = self.mesh.vertices, self.mesh.faces
        # Most edges belong to two faces, so two of each face's three edges cover nearly all of them.
        along = vertices[corners[:, 1:].ravel()] - vertices[corners[:, :2].ravel()]
        ends = np.cumsum(lengths := np.sqrt(np.einsum("ij,ij->i", along, along)))
        places = np.arange(spacing / 2, ends[-1], max(spacing, ends[-1] / most))
        edges = np.searchsorted(ends, places)
        short_of_end = (ends[edges] - places) / lengths[edges]
        return vertices[corners[edges // 2, 1 + edges % 2]] - short_of_end[:, None] * along[edges], edges // 2

    @cached_property
    def _drawn_apart(self) -> tuple[TriangleTree, Array]:
        """The tree of the pieces when they are set out on a grid, and how far each has moved."""
        if (count := len(self.connected.areas)) == 1:
            return self.bvh, np.zeros((1, 3))
        places = np.column_stack(np.unravel_index(np.arange(count), (int(count ** (1 / 3)) + 1,) * 3))
        shifts = places * (np.ptp(self.bvh.bounds.reshape(2, 3), axis=0) + _APART_M)
        return TriangleTree.of(Mesh(self.mesh.vertices + shifts[self.connected.of_vertices], self.mesh.faces)), shifts

    def cast_at_own(self, faces: Array, origins: Array, directions: Array, reach: float) -> tuple[Array, Array]:
        """Cast each ray at the piece of one of these faces alone. The result is as for `faces_hit`."""
        tree, shifts = self._drawn_apart
        return faces_hit(
            tree, origins + shifts[self.connected.of_faces[faces]], np.ascontiguousarray(directions), reach
        )
