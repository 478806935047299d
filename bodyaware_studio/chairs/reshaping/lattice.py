"""A free-form deformation: each part of a mesh lies in a grid of its own, and follows that grid's nodes."""

from itertools import product

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.reshaping.pieces import Partition

_CORNERS = np.array(list(product((0, 1), repeat=3)))
_CELL_M, _CELLS_PER_PART, _MOST_CELLS = (0.04, 0.1), 150, 1000
_MIRRORED_WITHIN_M = 0.01


def cell_sizes(parts: Partition) -> Array:
    """Return the size of each part's cells. A frame needs small ones to tell its members apart, and a cushion not."""
    sizes = np.clip(np.sqrt(parts.areas / _CELLS_PER_PART), *_CELL_M)
    return np.asarray(sizes * max(np.sqrt((parts.areas / sizes**2).sum() / _MOST_CELLS), 1.0))


def _mirror_images(parts: Partition) -> Array:
    """Return the part that mirrors each one, which may be itself, or -1. Parts are known by their boxes and areas."""
    low, high = parts.bounds
    middle = np.quantile((low + high)[:, 0] / 2, 0.5, weights=parts.areas, method="inverted_cdf")
    marks = np.column_stack([(low + high) / 2 - [middle, 0, 0], high - low, 0.1 * np.sqrt(parts.areas)])
    distances, twins = KDTree(marks).query(marks * np.where(np.arange(marks.shape[1]), 1, -1))
    return np.where((distances < _MIRRORED_WITHIN_M) & (twins[twins] == np.arange(len(twins))), twins, -1)


class Lattice:
    """The nodes of the cells that hold any of the given points. Mirrored parts get mirrored grids."""

    def __init__(self, parts: Partition, points: Array, labels: Array) -> None:
        extents = np.maximum(np.ptp(parts.bounds, axis=0), 0.01)
        counts = np.ceil(extents / cell_sizes(parts)[:, None]).astype(np.int64)
        self._twins = _mirror_images(parts)
        self._counts = np.where(self._twins[:, None] >= 0, np.maximum(counts, counts[self._twins]), counts)
        self._low, self._cell = parts.bounds.mean(axis=0) - extents / 2, extents / self._counts
        self._side = int(self._counts.max()) + 1
        self._strides = self._side ** np.array([2, 1, 0])
        cells = np.unique(self._locate(points, labels)[0])
        self._cells = np.union1d(cells, self._mirrored(cells, self._counts[:, 0] - 1))
        self._nodes, corners = np.unique(self._cells[:, None] + _CORNERS @ self._strides, return_inverse=True)
        self._corners = corners.reshape(-1, 8)

    def __len__(self) -> int:
        return len(self._nodes)

    def _locate(self, points: Array, labels: Array) -> tuple[Array, Array]:
        """Return each point's cell, as the number of its first node, and its place in that cell."""
        places = (points - self._low[labels]) / self._cell[labels]
        cells = np.clip(places.astype(np.int64), 0, self._counts[labels] - 1)
        return cells @ self._strides + labels * self._side**3, places - cells

    def _mirrored(self, numbers: Array, last: Array) -> Array:
        """Return the mirror images of these cells or nodes, or themselves. `last` is each part's last index in x."""
        labels, (columns, rest) = numbers // self._side**3, np.divmod(numbers % self._side**3, self._strides[0])
        images = self._twins[labels] * self._side**3 + (last[labels] - columns) * self._strides[0] + rest
        return np.where(self._twins[labels] >= 0, images, numbers)

    def symmetrised(self, moves: Array) -> Array:
        """Return (nodes, 3, k) displacements, averaged with their mirror images. Uneven samples make them differ."""
        images = moves[np.searchsorted(self._nodes, self._mirrored(self._nodes, self._counts[:, 0]))]
        images[self._twins[self._nodes // self._side**3] >= 0, 0] *= -1
        return np.asarray((moves + images) / 2)

    def interpolation(self, points: Array, labels: Array) -> sparse.csr_array:
        """Return the matrix that takes values at the nodes to these points, which must be among those first given."""
        cells, places = self._locate(points, labels)
        x, y, z = np.stack([1 - places.T, places.T], axis=2)
        weights = x[:, :, None, None] * y[:, None, :, None] * z[:, None, None, :]
        nodes = self._corners[np.searchsorted(self._cells, cells)]
        starts = np.arange(0, nodes.size + 1, 8)
        return sparse.csr_array((weights.ravel(), nodes.ravel(), starts), shape=(len(points), len(self)))

    def stretch_energy(self, points: Array, labels: Array, areas: Array) -> sparse.csr_array:
        """Return the quadratic form that sums a value's squared gradient over the surface that these points sample."""
        sizes = self._cell[self._cells // self._side**3]
        held = np.bincount(np.searchsorted(self._cells, self._locate(points, labels)[0]), areas, len(self._cells))
        weights = (held + 0.1 * sizes.mean(axis=1) ** 2)[:, None] / sizes**2 / 4
        starts, axes = np.nonzero(1 - _CORNERS)  # the twelve edges
        ends = np.stack([self._corners[:, starts], self._corners[:, starts + (4 >> axes)]], axis=2)
        values = np.sqrt(weights[:, axes, None]) * [-1, 1]
        edges = sparse.csr_array((values.ravel(), ends.ravel(), np.arange(0, ends.size + 1, 2)))
        return sparse.csr_array(edges.T @ edges)
