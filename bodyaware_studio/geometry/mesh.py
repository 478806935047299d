"""Triangle meshes, and basic operations on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.vectors import ZERO, add_scaled, row_of, store_row

_ONES = np.ones(3)  # a product with it sums short rows far faster than `sum` does


@dataclass(frozen=True, eq=False)
class Mesh:
    """A triangle mesh: (n, 3) `vertices` in metres, and (m, 3) `faces` that are anticlockwise from outside."""

    vertices: Array
    faces: Array

    @property
    def triangles(self) -> Array:
        return self.vertices[self.faces]

    @property
    def bounds(self) -> Array:
        """The lowest and the highest corner, as a (2, 3) array."""
        return np.array([self.vertices.min(axis=0), self.vertices.max(axis=0)])

    def scaled(self, factor: float) -> "Mesh":
        return Mesh(factor * self.vertices, self.faces)


def unit(vectors: Array) -> Array:
    return vectors / np.sqrt((vectors * vectors) @ _ONES[: vectors.shape[-1]] + 1e-30)[..., None]


def smoothstep(low: float, high: float, value: Array | float) -> Array:
    """Return a smooth ramp from 0 at `low` to 1 at `high`. `low` may be the greater."""
    along = np.clip((np.asarray(value) - low) / (high - low), 0.0, 1.0)
    return along * along * (3 - 2 * along)


@kernel
def face_area_vectors(vertices: Array, faces: Array) -> Array:
    """Return each face's outward normal times its area, as an (m, 3) array."""
    result = np.empty((len(faces), 3))
    for face in range(len(faces)):
        a, b, c = np.uint64(faces[face, 0]), np.uint64(faces[face, 1]), np.uint64(faces[face, 2])
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            result[face, axis] = 0.5 * (
                (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
                - (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            )
    return result


@kernel
def vertex_area_vectors(vertices: Array, faces: Array) -> Array:
    """Return each vertex's outward normal times its share of the area, as an (n, 3) array."""
    of_faces = face_area_vectors(vertices, faces)
    result = np.zeros((len(vertices), 3))
    for face in range(len(faces)):
        for corner in range(3):
            vertex = np.uint64(faces[face, corner])  # unsigned, so that numba does not test for a negative index
            for axis in range(3):
                result[vertex, axis] += of_faces[face, axis] / 3
    return result


@kernel
def volume(vertices: Array, faces: Array) -> float:
    """Return the volume inside a closed mesh."""
    total = 0.0
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        total += (
            vertices[a, 0] * (vertices[b, 1] * vertices[c, 2] - vertices[b, 2] * vertices[c, 1])
            + vertices[a, 1] * (vertices[b, 2] * vertices[c, 0] - vertices[b, 0] * vertices[c, 2])
            + vertices[a, 2] * (vertices[b, 0] * vertices[c, 1] - vertices[b, 1] * vertices[c, 0])
        )
    return total / 6


def neighbour_mean(faces: Array, vertex_count: int) -> sparse.csr_array:
    """Return the sparse matrix that replaces each vertex's value by the mean of its neighbours' values."""
    starts, ends = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
    links = sparse.csr_array((np.ones(len(starts)), (starts, ends)), shape=(vertex_count, vertex_count))
    links = ((links + links.T) > 0).astype(float)
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(links.sum(axis=1), 1)) @ links)


def sparse_dot(weights: sparse.csr_array, vectors: Array) -> Array:
    """Return `weights @ vectors` for (n, 3) vectors, in half the time that SciPy's loop for any width takes."""
    return _sparse_dot(weights.indptr, weights.indices, weights.data, vectors)


@kernel
def _sparse_dot(starts: Array, columns: Array, weights: Array, vectors: Array) -> Array:
    result = np.empty((len(starts) - 1, 3))
    for row in range(len(result)):
        total = ZERO
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total = add_scaled(total, row_of(vectors, np.uint64(columns[entry])), weights[entry])
        store_row(result, row, total)
    return result


def diffuse(values: Array, neighbours: sparse.csr_array, rounds: int) -> Array:
    """Blur per-vertex values over about the square root of `rounds` edges."""
    for _ in range(rounds):
        values = 0.3 * values + 0.7 * (neighbours @ values)
    return values


def join(meshes: Iterable[Mesh]) -> Mesh:
    """Concatenate meshes into one, without removing their overlaps."""
    parts = list(meshes)
    firsts = np.cumsum([0] + [len(piece.vertices) for piece in parts])
    faces = [piece.faces + first for piece, first in zip(parts, firsts, strict=False)]
    return Mesh(np.concatenate([piece.vertices for piece in parts]), np.concatenate(faces))


def box(low: Sequence[float], high: Sequence[float]) -> Mesh:
    corners = np.array(list(product(*zip(low, high, strict=True))), float)
    sides = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    return Mesh(corners, np.concatenate([sides[:, [0, 1, 2]], sides[:, [0, 2, 3]]]))


def convex_hull(points: Array) -> Array:
    """Return the (m, 3) faces of the points' convex hull, anticlockwise from outside."""
    hull = ConvexHull(points)
    faces = hull.simplices.astype(np.int64)
    inward = np.einsum("ij,ij->i", face_area_vectors(points, faces), hull.equations[:, :3]) < 0
    return np.where(inward[:, None], faces[:, ::-1], faces)


def pieces(mesh: Mesh) -> list[Mesh]:
    """Split a mesh into its connected pieces."""
    links = (np.ones(2 * len(mesh.faces), bool), (mesh.faces[:, :2].ravel(), mesh.faces[:, 1:].ravel()))
    count, piece_of = connected_components(sparse.coo_array(links, shape=(len(mesh.vertices),) * 2), directed=False)
    kept = (piece_of == piece for piece in range(count))
    return [Mesh(mesh.vertices[keep], (np.cumsum(keep) - 1)[mesh.faces[keep[mesh.faces[:, 0]]]]) for keep in kept]
