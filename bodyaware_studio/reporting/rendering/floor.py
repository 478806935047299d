"""A round floor with a scene's soft shadow drawn on it, which is far quicker than casting one in the 3D view."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.geometry.vectors import Vector, minus, row_of, store_row
from bodyaware_studio.reporting.rendering.picture import nearest_faces
from bodyaware_studio.reporting.rendering.shading import Drawable, Shaded

_PIXELS, _SIDES = 112, 72
_SLANT = (0.1, -0.14)  # how far a shadow falls aside for each metre of height
# What is lower than each height casts a shadow of this blur, in metres, and this darkness.
_LAYERS = ((0.04, 0.012, 0.3), (0.25, 0.022, 0.13), (np.inf, 0.05, 0.24))
# Shadows fade out towards the rim, which must not cut one off.
_FADE = smoothstep(1.0, 0.8, np.hypot(*np.meshgrid(*[np.linspace(-1, 1, _PIXELS)] * 2)))


def floor_under(things: Iterable[Drawable], centre: Array, radius: float) -> Drawable:
    """It is white: the view tints it for its theme."""
    scale, lowest = _PIXELS / (2 * radius), np.full((_PIXELS, _PIXELS), np.inf, np.float32)
    for thing in things:
        fallen = _fallen(thing.mesh.vertices, tuple(centre), scale)
        lowest = np.minimum(lowest, -nearest_faces(fallen, thing.mesh.faces, _PIXELS, _PIXELS)[1])
    light = np.ones_like(lowest)
    for top, blur, dark in _LAYERS:
        blurring = _blurring(blur * scale)
        light *= 1 - dark * (blurring @ (lowest < top) @ blurring.T)
    grey = (255 * (1 - (1 - light) * _FADE)).astype(np.uint8)
    turns = 2 * np.pi * np.arange(_SIDES) / _SIDES
    rim = np.column_stack([np.sin(turns), 0 * turns, np.cos(turns)])
    fan = np.column_stack([np.zeros(_SIDES - 2, int), np.arange(1, _SIDES - 1), np.arange(2, _SIDES)])
    disc = Shaded(centre + radius * rim - [0, 0.002, 0], fan, np.tile([0.0, 1, 0], (_SIDES, 1)), (1 + rim[:, ::2]) / 2)
    return Drawable(disc, "white", np.stack([grey] * 3, axis=2))


@kernel
def _fallen(vertices: Array, centre: Vector, scale: float) -> Array:
    """The pixel on which each vertex's shadow falls, and its nearness as seen from under the floor."""
    fallen, middle = np.empty((len(vertices), 3)), (_PIXELS - 1) / 2
    for row in range(len(vertices)):
        x, y, z = minus(row_of(vertices, row), centre)
        store_row(fallen, row, (middle + (x + _SLANT[0] * y) * scale, middle + (z + _SLANT[1] * y) * scale, -y))
    return fallen


@lru_cache(maxsize=2 * len(_LAYERS))
def _blurring(pixels: float) -> Array:
    """A Gaussian blur down the columns, as a matrix: a product with it takes a fraction of the filter's time."""
    return np.asarray(gaussian_filter1d(np.eye(_PIXELS, dtype=np.float32), pixels, axis=0))
