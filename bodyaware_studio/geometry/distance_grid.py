"""A signed distance grid for any mesh, open or closed."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh

_MAX_CELLS = 6e6  # about 300 MB while the grid is made; a three-metre sofa has 4.5 million at 10 mm


@dataclass(frozen=True, eq=False)
class DistanceGrid:
    corner: Array  # the position of cell (0, 0, 0)
    spacing: float
    distances: Array


@kernel
def _mark(triangles: Array, marked: Array) -> None:
    """Mark the cells that the triangles pass through. Coordinates are in cells."""
    for a, b, c in triangles:
        steps = int(2 * max(np.abs(b - a).max(), np.abs(c - a).max(), np.abs(c - b).max())) + 1
        for i in range(steps + 1):
            for j in range(steps + 1 - i):
                x = a[0] + (i * (b[0] - a[0]) + j * (c[0] - a[0])) / steps
                y = a[1] + (i * (b[1] - a[1]) + j * (c[1] - a[1])) / steps
                z = a[2] + (i * (b[2] - a[2]) + j * (c[2] - a[2])) / steps
                marked[round(x), round(y), round(z)] = True


def distance_grid(mesh: Mesh, spacing: float, margin: float, min_thickness: float) -> DistanceGrid:
    """Return the mesh's signed distances. Thin parts are padded downward and backward, away from a sitter.

    Enclosed space counts as inside. A mesh too large for `spacing` gets the finest grid that fits in memory.
    """
    sides = np.ptp(mesh.bounds, axis=0) + 2 * margin
    while np.prod(sides / spacing + 2) > _MAX_CELLS:
        spacing *= 1.1
    corner = mesh.bounds[0] - margin
    solid = np.zeros(np.ceil((mesh.bounds[1] + margin - corner) / spacing).astype(int) + 1, bool)
    _mark((mesh.triangles - corner) / spacing, solid)
    solid = ndimage.binary_fill_holes(solid)
    for axis in (1, 2):
        for _ in range(round(min_thickness / spacing)):
            solid |= np.roll(solid, -1, axis)
    cells = ndimage.distance_transform_edt(~solid) - np.maximum(ndimage.distance_transform_edt(solid) - 1, 0)
    return DistanceGrid(corner, spacing, (cells * spacing).astype(np.float32))
