"""Where each rib crosses a seat or a back, and which way it leans."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from bodyaware_studio.arrays import Array
from bodyaware_studio.fabrication.ribs.shape import CELL_M, Relief

_MOST_TILT, _MOST_TILT_AWAY = np.radians(24), np.radians(12)  # to follow the surface, and to get past an obstacle
_MOST_TURN = np.radians(4)  # from one rib to the next, so that a tooth of the side is left between their slots
_SAT_ON_M = np.linspace(0, 0.12, 7)
_PASSES_BY_M = 0.002


@dataclass(frozen=True, eq=False)
class Station:
    point: Array  # the lowest of the rib's face, from the side
    normal: Array  # the rib slides home against it
    onward: Array  # away from the corner
    face: Array  # (n, 2): each x from the middle outward, and its height over that point

    def behind(self, depth: float, further: float = 0.0) -> Array:
        return self.point - depth * self.normal + further * self.onward


def _distances(relief: Relief, thickness: float, pitch: float) -> Array:
    """From the corner outward, evenly along the surface. The last rib ends where the relief does."""
    fine = np.arange(relief.end - thickness / 2, relief.start + thickness / 2 - 1e-9, -CELL_M / 2)
    line = np.column_stack([fine, relief.height_at(fine, 0.0)])
    travelled = np.concatenate([[0], np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()])
    return np.interp(np.arange(0, travelled[-1] + 1e-9, pitch), travelled, fine)[::-1]


def _clear_tilts(relief: Relief, distances: Array, obstacle: Array, thickness: float) -> Array:
    """How far each rib may lean towards the corner, and still be slid in from afar."""
    apart = obstacle - relief.points(distances, relief.height_at(distances, 0.0))[:, None]
    room = np.arcsin(np.minimum((thickness / 2 + _PASSES_BY_M) / np.linalg.norm(apart, axis=2), 1))
    return (np.arctan2(-apart @ relief.along, apart @ relief.normal) - room).min(axis=1)


def _gradual(tilts: Array) -> Array:
    """None leans further towards the corner than it did."""
    places = np.arange(len(tilts))
    return (tilts + _MOST_TURN * np.abs(places[:, None] - places)).min(axis=1)


def _station(relief: Relief, distance: float, tilt: float, half_width: float) -> Station:
    x = np.linspace(0, half_width, int(half_width / (2 * CELL_M)) + 2)
    middle, rises = relief.height_at(distance, 0.0), np.zeros(len(x))
    for _ in range(3):  # a leaning rib meets the surface a little further along, where that is higher
        rises = (relief.height_at(distance - rises * np.sin(tilt), x) - middle) / np.cos(tilt)
    normal, onward = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]]) @ [
        relief.normal,
        relief.along,
    ]
    point = relief.points(np.array([distance]), middle)[0] + rises.min() * normal
    return Station(point, normal, onward, np.column_stack([x, rises - rises.min()]))


def corner_station(relief: Relief, half_width: float) -> Station:
    """It has no rib, and only guides the sides."""
    return _station(relief, 0.0, 0.0, half_width)


def lay_ribs(
    relief: Relief, half_width: float, thickness: float, pitch: float, obstacle: Array | None, parallel: list[float]
) -> tuple[list[Station], list[int]]:
    """Also gives the ribs that are nearest to the distances in `parallel`, which lean alike."""
    distances = _distances(relief, thickness, pitch)
    ahead, behind = (relief.height_at(distances[:, None] + side * thickness / 2, _SAT_ON_M) for side in (1, -1))
    tilts = gaussian_filter1d(np.arctan((ahead - behind).mean(axis=1) / thickness), 0.5, mode="nearest")
    tilts = tilts.clip(-_MOST_TILT, _MOST_TILT)
    if obstacle is not None:
        clear = _clear_tilts(relief, distances, obstacle, thickness)
        first = np.flatnonzero(np.append(-np.inf, clear) < -_MOST_TILT_AWAY)[-1]
        distances, tilts = distances[first:], np.minimum(tilts, clear)[first:]
    if len(distances) == 0:
        return [], []
    tilts, chosen = _gradual(tilts), [int(np.abs(distances - each).argmin()) for each in parallel]
    tilts[chosen] = tilts[chosen].min(initial=np.inf)
    return [_station(relief, *each, half_width) for each in zip(distances, _gradual(tilts), strict=True)], chosen
