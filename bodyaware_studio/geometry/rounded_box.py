"""A closed box mesh whose corners and edges can be rounded by any amount without changing its topology."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from bodyaware_studio.arrays import Array, Numbers

_EDGE_ANGLES = np.radians([0, 35, 65, 90])


def limited_radii(
    least_half_size: Numbers, thickness: Numbers, corner: Numbers, edge: Numbers, xp: Any = np
) -> tuple[Numbers, Numbers]:
    """Return the radii of a box's corners and edges, changed as far as is needed for them to fit it."""
    edge = xp.minimum(edge, xp.minimum(0.48 * thickness, 0.8 * least_half_size))
    return xp.minimum(xp.maximum(corner, 1.15 * edge), least_half_size), edge


@dataclass(frozen=True, eq=False)
class BoxPattern:
    """A rounded box's topology. `nodes` is (n, 5): two plan coordinates in -1..1, an outset, a drop and a level.

    A node's depth under the top is level × (thickness - 2 edge) + drop × edge.
    """

    nodes: Array
    faces: Array

    def places(self, half_sizes: Numbers, thickness: Numbers, corner: Numbers, edge: Numbers, xp: Any = np) -> Numbers:
        """Return the nodes' (batch, n, 3) positions, in -1..1, on boxes of (batch, 2) half sizes.

        `thickness` and the radii are (batch, 1); `corner` may also have a column for each node. `xp` is numpy or torch.
        """
        nodes = xp.asarray(self.nodes, dtype=half_sizes.dtype)
        smallest, half_sizes = xp.amin(half_sizes, axis=1, keepdims=True), half_sizes[:, None]
        corner, edge = limited_radii(smallest, thickness, corner, edge, xp)
        plan = nodes[:, :2] * (half_sizes - (edge * (1 - nodes[:, 2]))[..., None])
        beyond = (abs(plan) - half_sizes + corner[..., None]).clip(min=0)
        across, along = beyond[..., :1], beyond[..., 1:]
        pulled_in = beyond * xp.maximum(across, along) / (across**2 + along**2 + 1e-14) ** 0.5
        depths = nodes[:, 4] * (thickness - 2 * edge) + nodes[:, 3] * edge
        shares = (plan - xp.sign(plan) * (beyond - pulled_in)) / half_sizes
        return xp.concatenate([shares, (2 * depths / thickness - 1)[..., None]], axis=2)


@cache
def box_pattern(across: int, along: int, levels: int = 1, crowding: float = 0.0) -> BoxPattern:
    """Return a grid of cells on top and bottom, joined by walls. `crowding` packs nodes towards the corners."""

    def spaced(cells: int) -> Array:
        even = np.linspace(-1, 1, cells + 1)
        return (1 - crowding) * even + crowding * np.sin(even * np.pi / 2)

    plan = np.stack(np.meshgrid(spaced(across), spaced(along), indexing="ij"), axis=-1).reshape(-1, 2)
    grid = np.arange(len(plan)).reshape(across + 1, along + 1)
    rim = grid_boundary(grid)
    upper = [(np.sin(angle), 1 - np.cos(angle), 0.0) for angle in _EDGE_ANGLES[1:]]
    wall = [(1.0, 1.0, level / levels) for level in range(1, levels)]
    rings = upper + wall + [(outset, 2 - drop, 1.0) for outset, drop, _ in reversed(upper)]

    layers = [(plan, (0.0, 0.0, 0.0)), (plan, (0.0, 2.0, 1.0))] + [(plan[rim], ring) for ring in rings]
    nodes = np.concatenate([np.column_stack([xy, np.tile(rest, (len(xy), 1))]) for xy, rest in layers])
    loops = np.vstack([rim, 2 * len(plan) + np.arange(len(rings) * len(rim)).reshape(len(rings), -1), rim + len(plan)])
    walls = np.column_stack([loops, loops[:, 0]])
    top = triangulate_grid(grid)
    return BoxPattern(nodes, np.concatenate([top, top[:, ::-1] + len(plan), triangulate_grid(walls)]))


def grid_boundary(grid: Array) -> Array:
    """Return the node indices round a grid's boundary, each once."""
    return np.concatenate([grid[:-1, 0], grid[-1, :-1], grid[:0:-1, -1], grid[0, :0:-1]])


def triangulate_grid(grid: Array) -> Array:
    """Triangulate a grid of node indices, with diagonals that mirror about both of its centre lines."""
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1)
    rows, columns = np.indices(quads.shape[:2])
    flipped = (2 * rows < quads.shape[0]) != (2 * columns < quads.shape[1])
    quads = np.where(flipped[..., None], np.roll(quads, 1, axis=-1), quads).reshape(-1, 4)
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
