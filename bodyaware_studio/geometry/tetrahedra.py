"""Tetrahedral meshes, as (m, 4) indices into (n, 3) points."""

import numpy as np

from bodyaware_studio.arrays import Array


def tetrahedron_volumes(points: Array, tetrahedra: Array) -> Array:
    return np.linalg.det(points[tetrahedra[:, 1:]] - points[tetrahedra[:, :1]]) / 6


def boundary_faces(tetrahedra: Array) -> Array:
    """Return the faces that belong to one tetrahedron only. They face outward if the volumes are positive."""
    faces = tetrahedra[:, [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]].reshape(-1, 3)
    _, firsts, counts = np.unique(np.sort(faces, axis=1), axis=0, return_index=True, return_counts=True)
    return faces[firsts[counts == 1]]
