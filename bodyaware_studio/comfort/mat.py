"""Pressure on a regular grid, as if a mat lay on the seat or hung on the back."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.vectors import dot, minus, moved, row_of, store_row, vector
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
    return Mat(
        pressed / np.maximum(cover, 0.75) / 1000, _laid_out(origin, frame, along_m, across_m, raised, cover), normal
    )


@kernel
def _laid_out(origin: Array, frame: Array, along: Array, across: Array, raised: Array, cover: Array) -> Array:
    points = np.empty((len(along), len(across), 3))
    for row in range(len(along)):
        start = moved(vector(origin), row_of(frame, 0), along[row])
        for column in range(len(across)):
            height = raised[row, column] / max(cover[row, column], 1e-9)
            store_row(
                points[row], column, moved(moved(start, row_of(frame, 1), across[column]), row_of(frame, 2), height)
            )
    return points


def dented(body: Mesh, loads: Loads) -> Mesh:
    """The posed skin, flattened where it presses on the seat and the back."""
    rows = np.flatnonzero((loads.supports == SEAT) | (loads.supports == BACK))
    return Mesh(_dented(body.vertices, loads.skin_points[rows], loads.positions[rows], loads.normals[rows]), body.faces)


@kernel
def _dented(vertices: Array, skin_points: Array, spots: Array, normals: Array) -> Array:
    """Each vertex yields as the nearest loaded sample does."""
    result, order = vertices.copy(), np.argsort(skin_points[:, 2])
    x, y, z = skin_points[order, 0], skin_points[order, 1], skin_points[order, 2]
    firsts, lasts = (
        np.searchsorted(z, vertices[:, 2] - _DENT_REACH_M),
        np.searchsorted(z, vertices[:, 2] + _DENT_REACH_M),
    )
    lowest, highest = (y.min(), y.max()) if len(y) else (np.inf, -np.inf)
    squares = np.empty(len(x))
    for vertex in range(len(vertices)):
        point, least = row_of(vertices, vertex), _DENT_REACH_M**2
        if not lowest - _DENT_REACH_M < point[1] < highest + _DENT_REACH_M:
            continue
        rows = range(np.uint64(firsts[vertex]), np.uint64(lasts[vertex]))
        for row in rows:  # apart from the search for the least, so that it runs on several at once
            squares[row] = (x[row] - point[0]) ** 2 + (y[row] - point[1]) ** 2 + (z[row] - point[2]) ** 2
        nearest = -1
        for row in rows:
            if squares[row] < least:
                nearest, least = order[row], squares[row]
        if nearest >= 0:
            spot, normal = row_of(spots, nearest), row_of(normals, nearest)
            deepest = dot(minus(spot, row_of(skin_points, nearest)), normal) + 0.003
            store_row(result, vertex, moved(point, normal, min(max(dot(minus(spot, point), normal), 0.0), deepest)))
    return result
