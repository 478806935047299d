"""Measures a mesh's sections exactly, square to the surface, after its vertices have moved."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.reshaping.features import Gauges
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit

_SLIVER = 0.03  # a face's width over its length, below which its normal says little


class Thicknesses:
    """Some sections of a mesh. They depend only on its `vertices`, which are few even if the mesh is dense."""

    def __init__(self, mesh: Mesh, sections: Gauges) -> None:
        corners = mesh.faces[sections.faces]
        is_used = np.bincount(corners.ravel(), minlength=len(mesh.vertices)) > 0
        self.vertices, corners = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[corners]
        self._points, self._directions = mesh.vertices[self.vertices], sections.directions
        self._across = sections.sums(mesh)[:, self.vertices]
        edges = np.diff(self._points[corners[:, :, [0, 1, 2, 0]]], axis=2)
        stoutness = np.linalg.norm(np.cross(edges[:, :, 0], edges[:, :, 1]), axis=2) / (edges**2).sum(axis=3).max(
            axis=2
        )
        self._faces = corners[np.arange(len(corners)), stoutness.argmax(axis=1)]
        self._is_sliver = stoutness.max(axis=1, keepdims=True) < _SLIVER
        self._at_first = self._measure(self._points)

    def _measure(self, points: Array) -> Array:
        normals = np.where(self._is_sliver, self._directions, unit(1e6 * face_area_vectors(points, self._faces)))
        return np.asarray(np.abs(np.einsum("ij,ij->i", self._across @ points, normals)))

    def strains(self, moves: Array) -> Array:
        """Return the share by which each section changes if the `vertices` move by these (n, 3) vectors."""
        return self._measure(self._points + moves) / self._at_first - 1
