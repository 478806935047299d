"""Paints a scene's soft shadow on a round floor, which is far quicker than casting one in the 3D view."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.geometry.vectors import Vector, minus, row_of, store_row
from bodyaware_studio.reporting.rendering.rasteriser import nearest_faces
from bodyaware_studio.reporting.rendering.shading import Drawable, ShadedMesh

_PIXELS, _SIDES = 112, 72
_SLANT = (0.1, -0.14)  # how far a shadow falls aside for each metre of height
# (height, blur, darkness): whatever is lower than the height casts a shadow with that blur. Lengths are in metres.
_LAYERS = ((0.04, 0.012, 0.3), (0.25, 0.022, 0.13), (np.inf, 0.05, 0.24))
# Shadows fade out towards the rim, which must not cut one off.
_FADE = smoothstep(1.0, 0.8, np.hypot(*np.meshgrid(*[np.linspace(-1, 1, _PIXELS)] * 2)))


def floor_under(drawables: Iterable[Drawable], centre: Array, radius: float) -> Drawable:
    """Return a white disc with the drawables' shadow on it. The view tints the disc for its theme."""
    scale, lowest = _PIXELS / (2 * radius), np.full((_PIXELS, _PIXELS), np.inf, np.float32)
    for drawable in drawables:
        shadow = _project_shadow(drawable.mesh.vertices, tuple(centre), scale)
        lowest = np.minimum(lowest, -nearest_faces(shadow, drawable.mesh.faces, _PIXELS, _PIXELS)[1])
    light = np.ones_like(lowest)
    for top, blur, dark in _LAYERS:
        matrix = _blur_matrix(blur * scale)
        light *= 1 - dark * (matrix @ (lowest < top) @ matrix.T)
    grey = (255 * (1 - (1 - light) * _FADE)).astype(np.uint8)
    angles = 2 * np.pi * np.arange(_SIDES) / _SIDES
    rim = np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])
    fan = np.column_stack([np.zeros(_SIDES - 2, int), np.arange(1, _SIDES - 1), np.arange(2, _SIDES)])
    vertices, normals = centre + radius * rim - [0, 0.002, 0], np.tile([0.0, 1, 0], (_SIDES, 1))
    disc = ShadedMesh(vertices, fan, normals, (1 + rim[:, ::2]) / 2)
    return Drawable(disc, "white", np.stack([grey] * 3, axis=2))


@kernel
def _project_shadow(vertices: Array, centre: Vector, scale: float) -> Array:
    """Return the pixel on which each vertex's shadow falls, and the vertex's nearness as seen from under the floor."""
    shadow, middle = np.empty((len(vertices), 3)), (_PIXELS - 1) / 2
    for row in range(len(vertices)):
        x, y, z = minus(row_of(vertices, row), centre)
        store_row(shadow, row, (middle + (x + _SLANT[0] * y) * scale, middle + (z + _SLANT[1] * y) * scale, -y))
    return shadow


@lru_cache(maxsize=2 * len(_LAYERS))
def _blur_matrix(pixels: float) -> Array:
    """Return a Gaussian blur down the columns as a matrix, since multiplying by one is much quicker than filtering."""
    return np.asarray(gaussian_filter1d(np.eye(_PIXELS, dtype=np.float32), pixels, axis=0))
