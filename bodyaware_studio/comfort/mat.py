"""Pressure on a regular grid, as if a mat lay on the seat or hung on the back."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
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


def _mat(loads: Loads, support: int, origin: Array, along: Array, normal: Array, length: float) -> Mat:
    frame = np.array([along, [1.0, 0.0, 0.0], normal])
    own = loads.supports == support
    local, areas = (loads.positions[own] - origin) @ frame.T, loads.areas[own]
    edges = [
        np.arange(round(length / CELL_M) + 1) * CELL_M,
        np.arange(round(_WIDTH_M / CELL_M) + 1) * CELL_M - _WIDTH_M / 2,
    ]

    def blurred(values: Array) -> Array:
        return gaussian_filter(
            np.histogram2d(local[:, 0], local[:, 1], edges, weights=values)[0], _BLUR_M[support] / CELL_M
        )

    cover = blurred(areas)
    kpa = blurred(areas * loads.pressures[own]) / np.maximum(cover, 0.75 * CELL_M**2) / 1000
    heights = blurred(areas * local[:, 2]) / np.maximum(cover, 1e-12)
    rows, columns = np.meshgrid(*(edge[1:] - CELL_M / 2 for edge in edges), indexing="ij")
    return Mat(kpa, origin + np.stack([rows, columns, heights], axis=-1) @ frame, normal)


def dented(body: Mesh, loads: Loads) -> Mesh:
    """The posed skin, flattened where it presses on the chair and the floor."""
    low, high = loads.skin_points.min(axis=0) - _DENT_REACH_M, loads.skin_points.max(axis=0) + _DENT_REACH_M
    rows = np.flatnonzero(((body.vertices > low) & (body.vertices < high)).all(axis=1))
    gaps, nearest = KDTree(loads.skin_points).query(body.vertices[rows], distance_upper_bound=_DENT_REACH_M)
    rows, nearest = rows[np.isfinite(gaps)], nearest[np.isfinite(gaps)]
    normals, vertices = loads.normals[nearest], body.vertices.copy()
    depths = np.einsum("ij,ij->i", loads.positions[nearest] - vertices[rows], normals)
    deepest = np.einsum("ij,ij->i", loads.positions[nearest] - loads.skin_points[nearest], normals)
    vertices[rows] += np.clip(depths, 0, deepest + 0.003)[:, None] * normals
    return Mesh(vertices, body.faces)
