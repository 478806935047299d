"""Makes a tiling texture of each kind of cloth. None has a regular pattern, which would flicker in a small picture."""

from functools import cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.fabrics import Cloth
from bodyaware_studio.reporting.rendering.grain import tiling_noise

CLOTH_TILE_M, _PIXELS = 0.3, (256, 256)
# The strength of each layer of noise, and its blur in pixels along and across: threads, flecks, or the lie of a pile.
_LAYERS: dict[Cloth, tuple[tuple[float, float, float], ...]] = {
    "linen": ((0.03, 7, 0.5), (0.03, 0.5, 7), (0.015, 0.4, 0.4)),
    "wool": ((0.045, 0.6, 0.6), (0.014, 3, 0.6), (0.014, 0.6, 3)),
    "velvet": ((0.03, 22, 7), (0.018, 4, 2), (0.012, 0.4, 0.4)),
    "leather": ((0.022, 18, 18), (0.012, 4, 4), (0.018, 0.7, 0.7)),
}


@cache
def cloth_tile(cloth: Cloth) -> Array:
    """Return the (rows, columns, 3) uint8 texture by which a fabric's colour is multiplied."""
    noise = sum(strength * tiling_noise(seed, _PIXELS, *blur) for seed, (strength, *blur) in enumerate(_LAYERS[cloth]))
    return np.repeat((255 * np.clip(0.9 + noise, 0, 1)).astype(np.uint8)[..., None], 3, axis=2)
