"""Samples a mesh's surface, and finds the pieces that it is made of. The mesh may be open and wound any way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull, QhullError

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit

_WELD = 0.001  # of the square root of the area
_MAX_CELLS = 2**20  # along an axis, so that a cell's three numbers fit one integer


def components(count: int, starts: Array, ends: Array) -> Array:
    """Label each of `count` items with its connected component, given the links between items."""
    links = sparse.coo_array((np.ones(len(starts), bool), (starts, ends)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def principal_extents(points: Array) -> Array:
    """Return how far the points spread along their three principal axes, the least first."""
    centred = points - points.mean(axis=0)
    return np.sort(np.ptp(np.linalg.eigh(centred.T @ centred)[1].T @ centred.T, axis=1))


def distance_outside(points: Array, others: Array) -> Array:
    """Return each point's signed distance outside the convex hull of the others, in two or three dimensions."""
    centre = others.mean(axis=0)
    planes = ConvexHull(others - centre, qhull_options="QJ").equations
    return ((points - centre) @ planes[:, :-1].T + planes[:, -1]).max(axis=1)


def perpendicular_axes(normal: Array) -> Array:
    """Return two directions that are perpendicular to `normal` and to each other, as the columns of a (3, 2) array."""
    first = unit(np.cross(normal, np.eye(3)[np.abs(normal).argmin()]))
    return np.column_stack([first, np.cross(normal, first)])


@dataclass(frozen=True, eq=False)
class SampledMesh:
    mesh: Mesh

    @cached_property
    def _area_vectors(self) -> Array:
        return face_area_vectors(self.mesh.vertices, self.mesh.faces)

    @cached_property
    def areas(self) -> Array:
        return np.sqrt(np.einsum("ij,ij->i", self._area_vectors, self._area_vectors))

    def normals(self, faces: Array) -> Array:
        return unit(self._area_vectors[faces] / self.areas.sum())

    def sample(self, count: int, among: Array | None = None) -> tuple[Array, Array]:
        """Return points spread evenly over the faces in the mask `among`, and the face on which each lies."""
        cumulative = np.cumsum(self.areas if among is None else self.areas * among)
        faces = np.searchsorted(cumulative, (np.arange(count) + 0.5) / count * cumulative[-1])
        # The R2 sequence fills a large triangle more evenly than random numbers would.
        along = np.arange(1, count + 1)[:, None] * [0.7548776662, 0.5698402910] % 1
        along = np.where(along.sum(axis=1, keepdims=True) > 1, 1 - along, along)
        a, b, c = self.mesh.vertices[self.mesh.faces[faces]].transpose(1, 0, 2)
        return a + along[:, :1] * (b - a) + along[:, 1:] * (c - a), faces

    @cached_property
    def hull_corners(self) -> Array:
        """The (n, 3) vertices on the convex hull, or all the vertices if the mesh is flat."""
        try:
            return self.mesh.vertices[ConvexHull(self.mesh.vertices).vertices]
        except QhullError:
            return self.mesh.vertices

    def welded_faces(self, cell: float) -> Array:
        """Return the faces with one index for all corners in each cube of this size, as an STL shares no corners."""
        cells = np.floor((self.mesh.vertices - self.mesh.vertices[0]) / cell + 0.5).astype(np.int64) % _MAX_CELLS
        return np.unique(cells @ [1, _MAX_CELLS, _MAX_CELLS**2], return_inverse=True)[1][self.mesh.faces]

    @cached_property
    def pieces(self) -> Array:
        """Each face's connected component. Corners that nearly coincide are connected."""
        return face_components(self.welded_faces(_WELD * np.sqrt(self.areas.sum())))


def face_components(faces: Array) -> Array:
    """Label each face with its connected component."""
    return components(faces.max() + 1, faces[:, :2].ravel(), faces[:, 1:].ravel())[faces[:, 0]]
