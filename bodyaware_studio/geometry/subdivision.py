"""Subdivides some of a mesh's faces along a grid, without changing its shape or opening it.

Halving edges would cut a long sliver into hundreds of shorter ones. A grid cuts it only where it enters another cell.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.sampled_mesh import SampledMesh

_SEAM_M = 4e-6  # corners that are closer than this are one, though the mesh may number them separately
_SHORTEST_M = 2e-4  # an edge is not cut closer than this to its end


class Subdivision(NamedTuple):
    mesh: Mesh  # the original vertices come first, and the faces keep their parents' order
    parents: Array  # (m,) int: the original face in which each face lies
    corners: Array  # (m, 3, 3) float: the barycentric coordinates of each face's corners in its parent


def subdivide(mesh: Mesh, chosen: Array, planes: Mapping[int, Array]) -> Subdivision:
    """Cut the faces in the mask `chosen` at planes, given for each axis by their coordinates in ascending order.

    A face that shares an edge with a chosen one, even across an unwelded seam, is split to meet the new vertices.
    """
    count = len(mesh.faces)
    whole = Subdivision(mesh, np.arange(count), np.broadcast_to(np.eye(3), (count, 3, 3)))
    for axis, levels in planes.items():
        cut = _slice(whole.mesh, chosen[whole.parents], axis, levels)
        whole = Subdivision(cut.mesh, whole.parents[cut.parents], cut.corners @ whole.corners[cut.parents])
    return whole


def _edge_keys(faces: Array) -> Array:
    """Return a number for the edge from each corner to the next, which is the same in either direction."""
    following = np.roll(faces, -1, axis=1).astype(np.int64)
    return np.minimum(faces, following) << 32 | np.maximum(faces, following)


def _slice(mesh: Mesh, chosen: Array, axis: int, levels: Array) -> Subdivision:
    seams = _edge_keys(SampledMesh(mesh).welded_faces(_SEAM_M))
    is_cut = np.isin(seams, seams[chosen])
    keys, edge_of = np.unique(_edge_keys(mesh.faces)[is_cut], return_inverse=True)
    # Every edge is cut from its lower end, so that the two sides of a seam get the very same points.
    ends, along = np.column_stack([keys >> 32, keys & 0xFFFFFFFF]), mesh.vertices[:, axis]
    low, high = mesh.vertices[np.take_along_axis(ends, along[ends].argsort(axis=1), axis=1).T]
    first_levels = np.searchsorted(levels, low[:, axis] + _SHORTEST_M)
    counts = np.maximum(np.searchsorted(levels, high[:, axis] - _SHORTEST_M) - first_levels, 0)
    starts, edges = np.cumsum(counts) - counts, np.repeat(np.arange(len(keys)), counts)
    crossed, low, high = levels[(first_levels - starts)[edges] + np.arange(len(edges))], low[edges], high[edges]
    points = low + (high - low) * ((crossed - low[:, axis]) / (high[:, axis] - low[:, axis]))[:, None]
    points[:, axis] = crossed

    vertices = np.concatenate([mesh.vertices, points])
    firsts, added = np.zeros((2, *mesh.faces.shape), np.int64)
    firsts[is_cut], added[is_cut] = len(mesh.vertices) + starts[edge_of], counts[edge_of]
    faces, corners = _triangulate(vertices[:, axis].copy(), np.ascontiguousarray(mesh.faces, np.int64), firsts, added)
    return Subdivision(Mesh(vertices, faces), np.repeat(np.arange(len(added)), 1 + added.sum(axis=1)), corners)


@kernel
def _triangulate(along: Array, faces: Array, firsts: Array, added: Array) -> tuple[Array, Array]:
    """Return the pieces of faces whose edges have gained vertices, and their corners' barycentric coordinates.

    Each edge's `added` vertices are numbered from `firsts`, in the ascending order of their coordinates `along`.
    """
    total, longest = len(faces) + added.sum(), 3 + 3 * added.max()
    pieces, corners, row = np.empty((total, 3), np.int64), np.empty((total, 3, 3)), 0
    outline, weights = np.empty(longest, np.int64), np.empty((longest, 3))
    for face in range(len(faces)):
        base, size = added[face].argmax(), 0
        for turn in range(3):
            edge, following = (base + turn) % 3, (base + turn + 1) % 3
            start, end, count = along[faces[face, edge]], along[faces[face, following]], added[face, edge]
            for step in range(count + 1):
                vertex, share = faces[face, edge], 0.0
                if step:
                    vertex = firsts[face, edge] + (step - 1 if start < end else count - step)
                    share = (along[vertex] - start) / (end - start)
                outline[size], weights[size] = vertex, 0.0
                weights[size, edge], weights[size, following] = 1 - share, share
                size += 1
        # The edge with the most vertices is laced to the other two, so no piece has all its corners on one edge.
        last, near, far = added[face, base], 0, size - 1
        sign = np.sign(along[outline[last + 1]] - along[outline[0]])
        for _ in range(size - 2):
            is_behind = sign * along[outline[near + 1]] <= sign * along[outline[far - 1]]
            if near == 0 or far == last + 2 or (near < last and is_behind):
                piece, near = (near, near + 1, far), near + 1
            else:
                piece, far = (near, far - 1, far), far - 1
            for corner in range(3):
                pieces[row, corner], corners[row, corner] = outline[piece[corner]], weights[piece[corner]]
            row += 1
    return pieces, corners
