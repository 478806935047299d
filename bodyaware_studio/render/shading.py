"""Normals for display."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit, vertex_area_vectors

_CREASE_COSINE = 0.8


@dataclass(frozen=True, eq=False)
class Shaded:
    vertices: Array
    faces: Array
    normals: Array


def smooth(mesh: Mesh) -> Shaded:
    return Shaded(mesh.vertices, mesh.faces, unit(vertex_area_vectors(mesh.vertices, mesh.faces)))


def creased(mesh: Mesh) -> Shaded:
    """Smooth, but a corner that leans far from its face gets a vertex of its own, to keep edges sharp."""
    normals, of_faces = smooth(mesh).normals, unit(face_area_vectors(mesh.vertices, mesh.faces))
    rows, corners = np.nonzero(np.einsum("fcd,fd->fc", normals[mesh.faces], of_faces) < _CREASE_COSINE)
    faces = mesh.faces.copy()
    faces[rows, corners] = len(normals) + np.arange(len(rows))
    return Shaded(
        np.concatenate([mesh.vertices, mesh.vertices[mesh.faces[rows, corners]]]),
        faces,
        np.concatenate([normals, of_faces[rows]]),
    )
