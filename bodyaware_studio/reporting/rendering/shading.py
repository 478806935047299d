"""The meshes and materials that are drawn, and the normals that shade them."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, vertex_area_vectors
from bodyaware_studio.geometry.vectors import add_scaled, direction, dot, row_of, store_row

_CREASE_COSINE, _SAME_SIDE_COSINE = 0.8, 0.9
_MOST_FACES = 12  # that are looked at round one vertex, since an imported mesh may have thousands there


@dataclass(frozen=True, eq=False)
class ShadedMesh:
    vertices: Array
    faces: Array
    normals: Array
    uv: Array | None = None  # (n, 2) texture coordinates; textures repeat
    parts: Array | None = None  # the name of each face's part


@dataclass(frozen=True, eq=False)
class Drawable:
    """A mesh with a colour, which is multiplied by its texture if it has one."""

    mesh: ShadedMesh
    colour: str
    texture: Array | None = None  # (rows, columns, 3) uint8


@kernel
def _vertex_normals(vertices: Array, faces: Array) -> Array:
    normals = vertex_area_vectors(vertices, faces)
    for vertex in range(len(normals)):
        store_row(normals, vertex, direction(row_of(normals, vertex)))
    return normals


def shade_smooth(mesh: Mesh) -> ShadedMesh:
    return ShadedMesh(mesh.vertices, mesh.faces, _vertex_normals(mesh.vertices, mesh.faces))


def shade_creased(mesh: Mesh) -> ShadedMesh:
    """Shade smoothly, but split off each corner whose normal is far from its face's, to keep edges sharp.

    Such a corner is still smoothed with the faces on its own side of the edge, so that a turning's bead stays round.
    """
    return ShadedMesh(*_split_creases(mesh.vertices, mesh.faces, shade_smooth(mesh).normals))


@kernel
def _split_creases(vertices: Array, faces: Array, normals: Array) -> tuple[Array, Array, Array]:
    area_vectors, split, count = face_area_vectors(vertices, faces), faces.copy(), len(vertices)
    points, facing = np.empty((count + faces.size, 3)), np.empty((count + faces.size, 3))
    for vertex in range(count):
        store_row(points, vertex, row_of(vertices, vertex))
        store_row(facing, vertex, row_of(normals, vertex))
    # A linked list of the corners at each vertex.
    first, following, flat = np.full(count, -1), np.empty(faces.size, np.int64), np.empty((len(faces), 3))
    for face in range(len(faces)):
        store_row(flat, face, direction(row_of(area_vectors, face)))
        for corner in range(3):
            following[3 * face + corner], first[faces[face, corner]] = first[faces[face, corner]], 3 * face + corner
    for face in range(len(faces)):
        normal = row_of(flat, face)
        for corner in range(3):
            if dot(row_of(normals, faces[face, corner]), normal) < _CREASE_COSINE:
                store_row(points, count, row_of(vertices, faces[face, corner]))
                total, other = normal, first[faces[face, corner]]
                for _ in range(_MOST_FACES):
                    if other < 0:
                        break
                    if other // 3 != face and dot(row_of(flat, other // 3), normal) > _SAME_SIDE_COSINE:
                        total = add_scaled(total, row_of(flat, other // 3), 1.0)
                    other = following[other]
                store_row(facing, count, direction(total))
                split[face, corner], count = count, count + 1
    return points[:count].copy(), split, facing[:count].copy()
