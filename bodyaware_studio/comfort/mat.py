"""Pressure on a regular grid, as if a mat lay on the seat or hung on the back."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.sitting.seat import Seat
from bodyaware_studio.sitting.sit import BACK, SEAT, Loads

CELL_M = 0.006
_WIDTH_M = 0.66
_BEHIND_SEAT_M = 0.06  # buttocks can reach under a back
_BLUR_M = {SEAT: 0.007, BACK: 0.011}  # a little under the spacing of the skin's samples there
_DENT_REACH_M = 0.035


@dataclass(frozen=True, eq=False)
class Mat:
    """Rows run forward from just behind the seat, or up the back; columns from the sitter's right to left."""

    kpa: Array
    points: Array  # (rows, columns, 3) float, on the chair
    normal: Array

    @property
    def across_mm(self) -> Array:
        return (np.arange(self.kpa.shape[1]) - (self.kpa.shape[1] - 1) / 2) * CELL_M * 1000

    @property
    def along_mm(self) -> Array:
        return (np.arange(self.kpa.shape[0]) + 0.5) * CELL_M * 1000


def pressure_mats(loads: Loads, seat: Seat) -> tuple[Mat, Mat]:
    """The seat's mat and the back's."""
    rear = np.array([seat.middle_x, seat.level_at(seat.rear_z), seat.rear_z])
    forward = np.array([0.0, np.sin(seat.slope), np.cos(seat.slope)])
    recline = seat.back.recline if seat.back else 0.0
    upward = np.array([0.0, np.cos(recline), -np.sin(recline)])
    return (
        _mat(
            loads,
            SEAT,
            rear - _BEHIND_SEAT_M * forward,
            forward,
            np.cross(forward, [1.0, 0, 0]),
            max(0.66, seat.depth + 0.08),
        ),
        _mat(loads, BACK, rear, upward, np.cross([1.0, 0, 0], upward), 0.72),
    )


@kernel
def _blurred(places: Array, values: Array, along: Array, across: Array, blur: float) -> Array:
    """A grid for each column of `values`: its density, with each place spread as a Gaussian."""
    grids, reach = np.zeros((values.shape[1], len(along), len(across))), 4.5 * blur
    for place in range(len(places)):
        a, b = places[place, 0], places[place, 1]
        first, last = np.searchsorted(across, b - reach), np.searchsorted(across, b + reach)
        by_column = np.exp(-0.5 * ((across[first:last] - b) / blur) ** 2) / (2 * np.pi * blur**2)
        for row in range(np.searchsorted(along, a - reach), np.searchsorted(along, a + reach)):
            by_row = np.exp(-0.5 * ((along[row] - a) / blur) ** 2)
            for which in range(len(grids)):
                for column in range(first, last):
                    grids[which, row, column] += values[place, which] * by_row * by_column[column - first]
    return grids


def _mat(loads: Loads, support: int, origin: Array, along: Array, normal: Array, length: float) -> Mat:
    frame = np.array([along, [1.0, 0.0, 0.0], normal])
    own = loads.supports == support
    local, areas = (loads.positions[own] - origin) @ frame.T, loads.areas[own]
    shape = round(length / CELL_M), round(_WIDTH_M / CELL_M)
    along_m, across_m = (
        np.arange(count) * CELL_M + CELL_M / 2 - start for count, start in zip(shape, (0, _WIDTH_M / 2), strict=True)
    )
    values = np.column_stack([areas, areas * loads.pressures[own], areas * local[:, 2]])
    cover, pressed, raised = _blurred(local, values, along_m, across_m, _BLUR_M[support])
    points = np.stack(np.broadcast_arrays(along_m[:, None], across_m, raised / np.maximum(cover, 1e-9)), axis=-1)
    return Mat(pressed / np.maximum(cover, 0.75) / 1000, origin + points @ frame, normal)


def dented(body: Mesh, loads: Loads) -> Mesh:
    """The posed skin, flattened where it presses on the seat and the back."""
    near = np.zeros(len(body.vertices), bool)
    for points in (loads.skin_points[loads.supports == support] for support in (SEAT, BACK)):
        low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
        near |= ((body.vertices > low - _DENT_REACH_M) & (body.vertices < high + _DENT_REACH_M)).all(axis=1)
    rows = np.flatnonzero(near)
    gaps, nearest = KDTree(loads.skin_points, balanced_tree=False).query(
        body.vertices[rows], distance_upper_bound=_DENT_REACH_M
    )
    rows, nearest = rows[np.isfinite(gaps)], nearest[np.isfinite(gaps)]
    normals, vertices = loads.normals[nearest], body.vertices.copy()
    depths = np.einsum("ij,ij->i", loads.positions[nearest] - vertices[rows], normals)
    deepest = np.einsum("ij,ij->i", loads.positions[nearest] - loads.skin_points[nearest], normals)
    vertices[rows] += np.clip(depths, 0, deepest + 0.003)[:, None] * normals
    return Mesh(vertices, body.faces)
