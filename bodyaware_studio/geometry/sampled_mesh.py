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
_MOST_CELLS = 2**20  # along an axis, so that a cell's three numbers fit one integer


def components(count: int, starts: Array, ends: Array) -> Array:
    """(count,) int: the number of the connected group that each item is in, given the links between items."""
    links = sparse.coo_array((np.ones(len(starts), bool), (starts, ends)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def principal_extents(points: Array) -> Array:
    """(3,) float: how far the points spread along their principal axes, the least first."""
    centred = points - points.mean(axis=0)
    return np.sort(np.ptp(np.linalg.eigh(centred.T @ centred)[1].T @ centred.T, axis=1))


def distance_outside(points: Array, others: Array) -> Array:
    """How far each point lies outside the convex hull of the others, in two or three dimensions. Negative is inside."""
    centre = others.mean(axis=0)
    planes = ConvexHull(others - centre, qhull_options="QJ").equations
    return ((points - centre) @ planes[:, :-1].T + planes[:, -1]).max(axis=1)


def axes_about(normal: Array) -> Array:
    """(3, 2) float: two directions that are square to `normal` and to each other, as columns."""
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
        """Points spread evenly over the faces that the mask `among` marks, and the face that each lies on."""
        running = np.cumsum(self.areas if among is None else self.areas * among)
        faces = np.searchsorted(running, (np.arange(count) + 0.5) / count * running[-1])
        # The R2 sequence fills a large triangle more evenly than random numbers would.
        along = np.arange(1, count + 1)[:, None] * [0.7548776662, 0.5698402910] % 1
        along = np.where(along.sum(axis=1, keepdims=True) > 1, 1 - along, along)
        a, b, c = self.mesh.vertices[self.mesh.faces[faces]].transpose(1, 0, 2)
        return a + along[:, :1] * (b - a) + along[:, 1:] * (c - a), faces

    @cached_property
    def hull_corners(self) -> Array:
        """(n, 3) float: the vertices on the convex hull, or all of them if the mesh is flat."""
        try:
            return self.mesh.vertices[ConvexHull(self.mesh.vertices).vertices]
        except QhullError:
            return self.mesh.vertices

    def welded_faces(self, cell: float) -> Array:
        """The faces, with one number for all the corners in each cube of this size. An STL shares no corners."""
        cells = np.floor((self.mesh.vertices - self.mesh.vertices[0]) / cell + 0.5).astype(np.int64) % _MOST_CELLS
        return np.unique(cells @ [1, _MOST_CELLS, _MOST_CELLS**2], return_inverse=True)[1][self.mesh.faces]

    @cached_property
    def pieces(self) -> Array:
        """(faces,) int: the connected piece that each face is in. Corners that nearly coincide are connected."""
        return pieces_of(self.welded_faces(_WELD * np.sqrt(self.areas.sum())))


def pieces_of(faces: Array) -> Array:
    """(faces,) int: the connected piece that each face is in."""
    return components(faces.max() + 1, faces[:, :2].ravel(), faces[:, 1:].ravel())[faces[:, 0]]
