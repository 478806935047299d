"""Turns a mesh's shading normals and tangents with its faces, after its vertices have been moved."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit

_SAME_PLACE_M, _SAME_DIRECTION = 1e-6, 1e-3


def row_hashes(values: Array, step: float) -> Array:
    """Return a 64-bit number for each row, which rows share if they round to the same multiples of `step`."""
    hashes = np.zeros(len(values), np.uint64)
    for column in values.T:
        hashes = (hashes + (np.round(column.astype(float) / step) + 0.0).view(np.uint64)) * np.uint64(
            0x9E3779B97F4A7C15
        )
        hashes ^= hashes >> np.uint64(32)
    return hashes


def _turned(vectors: Array, before: Array, after: Array) -> Array:
    """Apply to each vector the smallest rotation from the unit vector `before` to `after`, by Rodrigues' formula."""
    axes, cosines = np.cross(before, after), np.einsum("ij,ij->i", before, after)[:, None]
    along = np.einsum("ij,ij->i", axes, vectors)[:, None] / np.maximum(1 + cosines, 1e-9)
    turned = unit(vectors * cosines + np.cross(axes, vectors) + axes * along)
    for fallback in (unit(vectors), after, np.array([0.0, 1, 0])):  # faces with no area, and normals with no length
        turned = np.where(np.einsum("ij,ij->i", turned, turned)[:, None] > 0.5, turned, fallback)
    return turned


def shaded_values(mesh: Mesh, appearance: Appearance, corners: Array, vertex_of_corner: Array) -> dict[str, Array]:
    """Return the attributes of the vertices that are written, with directions that suit the mesh as it now is.

    `corners` holds one corner of each such vertex. A normal is turned as far as the faces that share it have turned,
    and is not calculated anew, so hard edges stay hard and a mesh that has not changed keeps its author's normals.
    """
    values = {name: each.reshape(-1, each.shape[-1])[corners] for name, each in appearance.corner_values.items()}
    if appearance.face_normals is None:
        return values
    # The two sides of a seam in a texture must turn alike, or the seam would show as a crease.
    normals, places = values["NORMAL"].astype(float), mesh.vertices[mesh.faces.ravel()[corners]]
    keys = row_hashes(np.hstack([places / _SAME_PLACE_M, normals / _SAME_DIRECTION]), 1.0)
    shared = np.unique(keys, return_inverse=True)[1]
    now = face_area_vectors(mesh.vertices, mesh.faces)
    then = appearance.face_normals * np.linalg.norm(now, axis=1, keepdims=True)
    now *= then.any(axis=1, keepdims=True)
    # A face may be wound against its normals.
    sides = np.sign(np.einsum("fcj,fj->fc", appearance.corner_values["NORMAL"], appearance.face_normals))
    owners = shared[vertex_of_corner]
    before, after = (
        unit(np.column_stack([np.bincount(owners, (sides * each[:, None]).ravel()) for each in areas.T]))[shared]
        for areas in (then, now)
    )
    values["NORMAL"] = _turned(normals, before, after)
    if (tangents := values.get("TANGENT")) is not None:
        handedness = np.where(tangents[:, 3] < 0, -1, 1)
        values["TANGENT"] = np.column_stack([_turned(tangents[:, :3].astype(float), before, after), handedness])
    return values
