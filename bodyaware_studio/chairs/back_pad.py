"""Cuts a pad of foam to a chair's back, and drapes it there."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter, grey_closing

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.geometry.mesh import Mesh

# All of these are assumed.
_RAY_STEP_M, _RAYS_PER_CELL = 0.005, 4  # close enough for no spindle to slip between the rays
_WIDEST_M, _SMALLEST_M = 0.44, 0.06
_STRAY_M = 0.09  # how far the back may lie from its own plane
_WIDEST_GAP_M = 0.075  # foam spans a gap this wide by itself
_CUT_TO_M = 0.01


@dataclass(frozen=True, eq=False)
class BackPad:
    """A rectangle of foam that is tied to a chair's back. Lengths are in metres."""

    mesh: Mesh
    thickness: float
    ild: float
    width: float
    length: float  # up the back
    above_seat: float  # from the seat up the back to its lower edge
    needs_backing: bool  # whether it spans gaps that the foam alone would be pushed through

    def in_front_of(self, seat: Seat) -> Seat:
        """Return the seat as the pad leaves it, which is shallower."""
        assert seat.back is not None
        foot_z = seat.back.foot_z + self.thickness / math.cos(seat.back.recline)
        return replace(seat, rear_z=max(seat.rear_z, foot_z), back=replace(seat.back, foot_z=foot_z))


def cut_back_pad(chair: PreparedChair, thickness: float, ild: float) -> BackPad | None:
    """Return a pad that covers the back from its lowest rail to its top, or None if there is too little back."""
    if (seat := chair.seat) is None or seat.back is None:
        return None
    sine, cosine = math.sin(seat.back.recline), math.cos(seat.back.recline)
    foot = np.array([seat.middle_x, seat.level_at(seat.back.foot_z), seat.back.foot_z])
    axes = np.array([[1.0, 0.0, 0.0], [0.0, cosine, -sine], [0.0, sine, cosine]])  # across, up the back, and ahead

    def points(across: Array, up: Array, ahead: Array | float) -> Array:
        return foot + np.stack(np.broadcast_arrays(across[:, None], up, ahead), axis=-1) @ axes

    half = math.floor(min(seat.width, _WIDEST_M) / 2 / _RAY_STEP_M)
    across, up = _RAY_STEP_M * np.arange(-half, half + 1), np.arange(_RAY_STEP_M, seat.back.length, _RAY_STEP_M)
    distances, normals = chair.bvh.cast(points(across, up, _STRAY_M), -axes[2], 2 * _STRAY_M)
    met = normals @ axes[2] > 0.5
    # The posts alone are no back to lean on, so the pad begins where the middle has something behind it.
    rows = np.flatnonzero(met[half // 2 : -(half // 2)].any(axis=0))
    columns = np.flatnonzero((met & met[::-1]).any(axis=1))
    if not len(rows) or not len(columns):
        return None
    lowest = float(up[rows[0]])
    width, length = (_cut_down(np.ptp(each)) for each in (across[columns], up[rows]))
    if min(width, length) < _SMALLEST_M:
        return None
    kept = np.ix_(np.abs(across) < width / 2 + 1e-6, (up >= lowest) & (up < lowest + length + 1e-6))
    gaps, nearest = distance_transform_edt(~met[kept], _RAY_STEP_M, return_indices=True)
    relief = grey_closing(
        _STRAY_M - distances[kept][tuple(nearest)], round(_WIDEST_GAP_M / _RAY_STEP_M), mode="nearest"
    )
    relief = gaussian_filter(relief, _RAYS_PER_CELL / 2, mode="nearest")
    i, j = (_nodes(count) for count in relief.shape)
    behind = points(across[kept[0].ravel()][i], up[kept[1].ravel()][j], relief[np.ix_(i, j)])
    # The corners of a rounded back are trimmed off, and are no gap.
    needs_backing = gaps[len(gaps) // 4 : -(len(gaps) // 4)].max() > _WIDEST_GAP_M / 2
    return BackPad(_slab(behind, thickness * axes[2]), thickness, ild, width, length, lowest, bool(needs_backing))


def _cut_down(length: float) -> float:
    return math.floor(length / _CUT_TO_M + 1e-6) * _CUT_TO_M


def _nodes(rays: int) -> Array:
    """Return the rays at which the mesh has nodes: both ends, and the same on each side of the middle."""
    half = np.arange(0, rays // 2 - 1, _RAYS_PER_CELL)
    return np.unique([*half, (rays - 1) // 2, rays // 2, *(rays - 1 - half)])


def _slab(behind: Array, offset: Array) -> Mesh:
    """Return the closed solid between an (m, n, 3) grid of points and the same grid moved by `offset`."""
    rear = np.arange(behind[..., 0].size).reshape(behind.shape[:2])
    front = rear + rear.size
    quads = np.stack([front[:-1, :-1], front[1:, :-1], front[1:, 1:], front[:-1, 1:]], axis=-1)
    quads[len(quads) // 2 :] = np.roll(quads[len(quads) // 2 :], 1, axis=-1)  # so that the diagonals mirror
    quads = quads.reshape(-1, 4)
    rim = np.concatenate([rear[:-1, 0], rear[-1, :-1], rear[:0:-1, -1], rear[0, :0:-1]])
    sides = np.column_stack([rim, np.roll(rim, -1), np.roll(rim, -1) + rear.size, rim + rear.size])
    quads = np.concatenate([quads, np.roll(quads[:, ::-1], 1, axis=1) - rear.size, sides])
    vertices = np.concatenate([behind, behind + offset]).reshape(-1, 3)
    return Mesh(vertices, np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]))
