"""Meshes signed distance fields of shapes that are symmetric about x = 0 and stand on y = 0."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from skimage.measure import marching_cubes

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh, join, pieces, volume

CELL_M = 0.008
_FAR_M = 0.05
_MIN_PIECE_M3 = 2e-5  # a loose piece smaller than this is noise, not a part
_MAX_EXTENT_M = 1.8


class DistanceBlock(NamedTuple):
    """Signed distances in a box of cells from `first` on. Cell i is at (i + ½) × CELL_M; only x > 0 is stored."""

    first: Array
    distances: Array


def cells_around(points: Array, margin: float) -> tuple[Array, list[Array]]:
    """Return the first cell of a block that holds these points, and the coordinates of its cells on each axis."""
    points = np.clip(points, -_MAX_EXTENT_M, _MAX_EXTENT_M)
    first = np.maximum(np.floor((points.min(axis=0) - margin) / CELL_M), [0, -1, -np.inf]).astype(int)
    last = np.maximum(np.ceil((points.max(axis=0) + margin) / CELL_M).astype(int), first + 1)
    return first, [(np.arange(low, high) + 0.5) * CELL_M for low, high in zip(first, last, strict=True)]


@kernel
def _splat(points: Array, normals: Array, first: Array, shape: Array, blur: float) -> Array:
    sums = np.zeros((shape[0], shape[1], shape[2], 2), np.float32)
    radius = 2.6 * blur
    for point in range(len(points)):
        low = np.maximum(np.ceil((points[point] - radius) / CELL_M - 0.5).astype(np.int64) - first, 0)
        high = np.minimum(np.floor((points[point] + radius) / CELL_M - 0.5).astype(np.int64) - first + 1, shape)
        for i in range(low[0], high[0]):
            x = (first[0] + i + 0.5) * CELL_M - points[point, 0]
            for j in range(low[1], high[1]):
                y = (first[1] + j + 0.5) * CELL_M - points[point, 1]
                for k in range(low[2], high[2]):
                    z = (first[2] + k + 0.5) * CELL_M - points[point, 2]
                    weight = max(1 - (x * x + y * y + z * z) / (radius * radius), 0.0) ** 8
                    sums[i, j, k, 0] += weight * (x * normals[point, 0] + y * normals[point, 1] + z * normals[point, 2])
                    sums[i, j, k, 1] += weight
    return sums


def moving_least_squares(points: Array, normals: Array) -> DistanceBlock:
    """Return the signed distance to the left half's point cloud, as a weighted mean of nearby tangent planes."""
    blur = max(1.05 * float(np.quantile(KDTree(points).query(points[::8], k=5)[0][:, -1], 0.9)), 0.011)
    first, axes = cells_around(points, 2 * blur)
    seam = points[:, 0] < 3 * blur
    points, normals = (np.concatenate([values, values[seam] * [-1, 1, 1]]) for values in (points, normals))
    sums = _splat(points, normals, first, np.array([len(axis) for axis in axes]), blur)
    # Far from every point nothing is known. A thick limb is then hollow, and meshing drops the void.
    return DistanceBlock(first, np.where(sums[..., 1] > 1e-4, sums[..., 0] / np.maximum(sums[..., 1], 1e-4), np.inf))


def mesh_smooth_union(blocks: list[DistanceBlock], fillet: float) -> Mesh:
    """Mesh the smooth union of the blocks and their mirror images, cut off at the floor."""
    low = np.min([block.first for block in blocks], axis=0) * [0, 1, 1] - [0, 1, 1]
    high = np.max([block.first + block.distances.shape for block in blocks], axis=0) + 1
    field = np.full(high - low, _FAR_M, np.float32)
    for first, distances in blocks:
        view = field[tuple(map(slice, first - low, first - low + distances.shape))]
        clipped = np.minimum(distances, _FAR_M)
        overlap = np.maximum(fillet - np.abs(view - clipped), 0)
        view[:] = np.minimum(view, clipped) - overlap**2 / (4 * fillet) * (clipped < _FAR_M)
    heights = (np.arange(low[1], high[1]) + 0.5) * CELL_M
    np.maximum(field, -heights[:, None].astype(np.float32), out=field)
    # A value near zero would put two vertices in one place, and single precision would weld them.
    field[np.abs(field) < 5e-5] = 5e-5
    vertices, faces, _, _ = marching_cubes(np.concatenate([field[::-1], field]), 0.0)
    vertices = (vertices.astype(float) + [-len(field), low[1], low[2]] + 0.5) * CELL_M
    vertices[:, 1] -= vertices[:, 1].min()
    shells = pieces(Mesh(vertices, faces.astype(np.int64)))
    return join(shell for shell in shells if volume(shell.vertices, shell.faces) > _MIN_PIECE_M3)
