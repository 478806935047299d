"""A free-form deformation: each piece of a mesh lies in a grid of its own, and follows that grid's nodes."""

from itertools import product

import numpy as np
from scipy import sparse

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.reshaping.pieces import Pieces

_CORNERS = np.array(list(product((0, 1), repeat=3)))
_CELL_M, _CELLS_PER_PIECE, _MOST_CELLS = (0.04, 0.1), 150, 1000


def cell_sizes(pieces: Pieces) -> Array:
    """Return the size of each piece's cells. A frame needs small ones to tell its members apart, and a cushion not."""
    sizes = np.clip(np.sqrt(pieces.areas / _CELLS_PER_PIECE), *_CELL_M)
    return np.asarray(sizes * max(np.sqrt((pieces.areas / sizes**2).sum() / _MOST_CELLS), 1.0))


class Lattice:
    """The nodes of the cells that hold any of the given points. Mirrored pieces get mirrored grids."""

    def __init__(self, pieces: Pieces, points: Array, labels: Array) -> None:
        extents = np.maximum(np.ptp(pieces.bounds, axis=0), 0.01)
        self._counts = np.ceil(extents / cell_sizes(pieces)[:, None] - 1e-3).astype(np.int64)
        self._low, self._cell = pieces.bounds.mean(axis=0) - extents / 2, extents / self._counts
        self._side = int(self._counts.max()) + 1
        self._strides = self._side ** np.array([2, 1, 0])
        self._cells = np.unique(self._locate(points, labels)[0])
        self._nodes, corners = np.unique(self._cells[:, None] + _CORNERS @ self._strides, return_inverse=True)
        self._corners = corners.reshape(-1, 8)

    def __len__(self) -> int:
        return len(self._nodes)

    def _locate(self, points: Array, labels: Array) -> tuple[Array, Array]:
        """Return each point's cell, as the number of its first node, and its place in that cell."""
        places = (points - self._low[labels]) / self._cell[labels]
        cells = np.clip(places.astype(np.int64), 0, self._counts[labels] - 1)
        return cells @ self._strides + labels * self._side**3, places - cells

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
