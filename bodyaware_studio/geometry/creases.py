"""Finds a mesh's long, straight creases: the arrises of a rail, or the edges between the facets along a tube."""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit
from bodyaware_studio.geometry.sampled_mesh import SampledMesh, components

_CREASE, _IN_LINE = np.cos(np.radians(3)), np.cos(np.radians(0.3))
_WELD_M, _STRAIGHT_WITHIN_M = 1e-5, 0.0005
_MOST_AT_A_VERTEX = 6


class StraightCreases(NamedTuple):
    """A row for each vertex inside a crease. The columns are the crease's first vertex, that one, and its last."""

    vertices: Array  # (n, 3) int
    faces: Array  # (n, 3) int: one that has each of those vertices


def bows(points: Array) -> Array:
    """Return how far the middle one of each of the (n, 3, 3) triples of points lies off the line through the others."""
    return np.linalg.norm(np.cross(points[:, 1] - points[:, 0], unit(points[:, 2] - points[:, 0])), axis=1)


class SharedEdges(NamedTuple):
    """The edges at which two faces meet. Corners in the same place count as one, since a file may not share them."""

    welded: Array  # (m, 3) int: the faces, with one index for all such corners
    faces: Array  # (2, n) int
    starts: Array  # (n,) int: the corner of the first face at which the edge begins

    @classmethod
    def of(cls, mesh: Mesh) -> "SharedEdges":
        welded = SampledMesh(mesh).welded_faces(_WELD_M)
        following = np.roll(welded, -1, axis=1)
        keys = (np.minimum(welded, following) * (welded.max() + 1) + np.maximum(welded, following)).ravel()
        order = np.argsort(keys)
        shared = np.flatnonzero(keys[order[1:]] == keys[order[:-1]])
        return cls(welded, order[[shared, shared + 1]] // 3, order[shared] % 3)


def straight_creases(mesh: Mesh, edges: SharedEdges, shortest: float) -> StraightCreases:
    normals = unit(1e6 * face_area_vectors(mesh.vertices, mesh.faces))
    turns = np.abs(np.einsum("ij,ij->i", *normals[edges.faces])) < _CREASE
    faces, starts = edges.faces[0, turns], edges.starts[turns]
    # From here on there are two entries for each edge, one for each of its ends.
    faces, corners = np.repeat(faces, 2), np.column_stack([starts, (starts + 1) % 3]).ravel()
    vertices = mesh.faces[faces, corners]
    along = unit(1e3 * (mesh.vertices[vertices[1::2]] - mesh.vertices[vertices[::2]]))
    creases = np.repeat(_chains(edges.welded[faces, corners], along), 2)
    one_edge = np.zeros(len(along), np.int64)
    one_edge[creases] = np.arange(len(creases)) // 2
    order = np.lexsort([np.einsum("ij,ij->i", mesh.vertices[vertices], along[one_edge[creases]]), creases])
    first, beyond = (np.searchsorted(creases[order], creases[order], side) for side in ("left", "right"))
    entries = np.column_stack([order[first], order, order[beyond - 1]])[(np.arange(len(order)) - first) % 2 == 1]
    entries = entries[entries[:, 1] != entries[:, 2]]
    points = mesh.vertices[vertices[entries]]
    is_bent = np.bincount(creases[entries[:, 1]], bows(points) > _STRAIGHT_WITHIN_M)[creases[entries[:, 1]]] > 0
    entries = entries[~is_bent & (np.linalg.norm(points[:, 2] - points[:, 0], axis=1) > shortest)]
    return StraightCreases(vertices[entries], faces[entries])


def _chains(ends: Array, along: Array) -> Array:
    """Label each edge with the chain of those that continue it in a straight line."""
    order, links = np.argsort(ends, kind="stable"), []
    for apart in range(1, _MOST_AT_A_VERTEX):
        pairs = np.array([order[:-apart], order[apart:]])
        first, second = pairs[:, ends[pairs[0]] == ends[pairs[1]]] // 2
        is_in_line = np.abs(np.einsum("ij,ij->i", along[first], along[second])) > _IN_LINE
        links.append([first[is_in_line], second[is_in_line]])
    return components(len(along), *np.hstack(links))
