"""A loose cushion, cut to a seat and draped over it."""

import numpy as np
from scipy.ndimage import distance_transform_edt, grey_closing

from bodyaware_studio.chairs.seat import Seat, grid
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.geometry.vectors import DOWN

_CELLS = 24
_INSET_M = 0.003  # from the seat's edges
_STRAY_M = 0.07  # how far the seat may lie from its own plane
_BRIDGED_CELLS = 3  # foam spans the gaps between slats


def cushion_mesh(bvh: TriangleTree, seat: Seat, thickness: float) -> Mesh:
    """Its top and its four sides; the underside lies on the seat."""
    half_width = seat.width / 2 - _INSET_M
    behind = thickness * np.tan(np.clip(seat.back.recline, 0, 1)) if seat.back else 0.0  # up to a leaning back
    x = seat.middle_x + np.linspace(-half_width, half_width, _CELLS + 1)[:, None]
    z = np.linspace(seat.rear_z - behind + _INSET_M, seat.front_z - _INSET_M, _CELLS + 1)
    plane = seat.front_y - (seat.front_z - z) * np.tan(seat.slope)
    drops, normals = bvh.cast(grid(x, plane + _STRAY_M, np.maximum(z, seat.rear_z + 0.02)), DOWN, 2 * _STRAY_M)
    missed = normals[..., 1] < 0.7
    if missed.all():
        relief = np.zeros(missed.shape)
    else:
        nearest = distance_transform_edt(missed, return_distances=False, return_indices=True)
        relief = grey_closing(_STRAY_M - drops[tuple(nearest)], _BRIDGED_CELLS, mode="nearest")
    top = grid(x, plane + relief + thickness, z)
    # A ring of nodes round the top, dropped to the seat, makes the sides.
    nodes = np.pad(top, ((1, 1), (1, 1), (0, 0)), mode="edge")
    nodes[..., 1] -= np.pad(np.zeros(relief.shape), 1, constant_values=thickness)
    number = np.arange(nodes[..., 0].size).reshape(nodes.shape[:2])
    quads = np.stack([number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]], axis=-1)
    quads[len(quads) // 2 :] = np.roll(quads[len(quads) // 2 :], 1, axis=-1)  # so that the diagonals mirror
    quads = quads.reshape(-1, 4)
    return Mesh(nodes.reshape(-1, 3), np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]))
