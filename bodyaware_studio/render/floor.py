"""A round floor with a scene's soft shadow drawn on it, which is far quicker than casting one in the 3D view."""

from collections.abc import Iterable

import numpy as np
from scipy.ndimage import gaussian_filter

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.render.picture import nearest_faces
from bodyaware_studio.render.shading import Shaded, Thing

_PIXELS, _SIDES = 112, 72
_SLANT = np.array([0.1, -0.14])  # how far a shadow falls aside for each metre of height
# What is lower than each height casts a shadow of this blur, in metres, and this darkness.
_LAYERS = ((0.04, 0.012, 0.3), (0.25, 0.022, 0.13), (np.inf, 0.05, 0.24))


def floor_under(things: Iterable[Thing], centre: Array, radius: float) -> Thing:
    """It is white: the view tints it for its theme."""
    scale, lowest = _PIXELS / (2 * radius), np.full((_PIXELS, _PIXELS), np.inf)
    for thing in things:
        x, y, z = (thing.mesh.vertices - centre).T
        fallen = np.column_stack([(x + _SLANT[0] * y + radius) * scale, (z + _SLANT[1] * y + radius) * scale, -y])
        lowest = np.minimum(lowest, -nearest_faces(fallen - [0.5, 0.5, 0], thing.mesh.faces, _PIXELS, _PIXELS)[1])
    light = np.prod([1 - gaussian_filter(dark * (lowest < top), blur * scale) for top, blur, dark in _LAYERS], axis=0)
    out = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, _PIXELS)] * 2))
    light = 1 - (1 - light) * smoothstep(1.0, 0.8, out)  # the rim must not cut a shadow off
    turns = 2 * np.pi * np.arange(_SIDES) / _SIDES
    rim = np.column_stack([np.sin(turns), 0 * turns, np.cos(turns)])
    fan = np.column_stack([np.zeros(_SIDES - 2, int), np.arange(1, _SIDES - 1), np.arange(2, _SIDES)])
    disc = Shaded(centre + radius * rim - [0, 0.002, 0], fan, np.tile([0.0, 1, 0], (_SIDES, 1)), (1 + rim[:, ::2]) / 2)
    return Thing(disc, "white", np.repeat((255 * light).astype(np.uint8)[..., None], 3, axis=2))
