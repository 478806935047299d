"""Chooses where each rib crosses a seat or a back, and how it tilts."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from bodyaware_studio.arrays import Array
from bodyaware_studio.fabrication.ribs.shape import CELL_M, HeightField

_MAX_TILT, _MAX_TILT_AWAY = np.radians(24), np.radians(12)  # to follow the surface, and to get past an obstacle
_MAX_TURN = np.radians(4)  # from one rib to the next, so that a tooth of the side is left between their slots
_SAT_ON_M = np.linspace(0, 0.12, 7)  # the distances from the centre line at which the surface's slope is sampled
_CLEARANCE_M = 0.002  # to an obstacle


@dataclass(frozen=True, eq=False)
class Station:
    """The position, tilt and face profile of one rib."""

    point: Array  # the lowest of the rib's face, from the side
    normal: Array  # the rib slides home against it
    onward: Array  # away from the corner
    face: Array  # (n, 2): each x from the middle outward, and its height over that point

    def behind(self, depth: float, further: float = 0.0) -> Array:
        return self.point - depth * self.normal + further * self.onward


def _distances(field: HeightField, thickness: float, pitch: float) -> Array:
    """Return the ribs' distances from the corner, evenly spaced along the surface and ending where it does."""
    fine = np.arange(field.end - thickness / 2, field.start + thickness / 2 - 1e-9, -CELL_M / 2)
    line = np.column_stack([fine, field.height_at(fine, 0.0)])
    travelled = np.concatenate([[0], np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()])
    return np.interp(np.arange(0, travelled[-1] + 1e-9, pitch), travelled, fine)[::-1]


def _clear_tilts(field: HeightField, distances: Array, obstacle: Array, thickness: float) -> Array:
    """Return how far each rib may tilt towards the corner, and still slide in past the obstacle."""
    apart = obstacle - field.points(distances, field.height_at(distances, 0.0))[:, None]
    room = np.arcsin(np.minimum((thickness / 2 + _CLEARANCE_M) / np.linalg.norm(apart, axis=2), 1))
    return (np.arctan2(-apart @ field.along, apart @ field.normal) - room).min(axis=1)


def _limit_turns(tilts: Array) -> Array:
    """Return the tilts, reduced where needed so that neighbours differ by no more than `_MAX_TURN`."""
    places = np.arange(len(tilts))
    return (tilts + _MAX_TURN * np.abs(places[:, None] - places)).min(axis=1)


def _station(field: HeightField, distance: float, tilt: float, half_width: float) -> Station:
    x = np.linspace(0, half_width, int(half_width / (2 * CELL_M)) + 2)
    middle, rises = field.height_at(distance, 0.0), np.zeros(len(x))
    for _ in range(3):  # a leaning rib meets the surface a little further along, where that is higher
        rises = (field.height_at(distance - rises * np.sin(tilt), x) - middle) / np.cos(tilt)
    rotation = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
    normal, onward = rotation @ [field.normal, field.along]
    point = field.points(np.array([distance]), middle)[0] + rises.min() * normal
    return Station(point, normal, onward, np.column_stack([x, rises - rises.min()]))


def corner_station(field: HeightField, half_width: float) -> Station:
    """Return a station at the corner, which has no rib and only guides the sides."""
    return _station(field, 0.0, 0.0, half_width)


def lay_ribs(
    field: HeightField, half_width: float, thickness: float, pitch: float, obstacle: Array | None, parallel: list[float]
) -> tuple[list[Station], list[int]]:
    """Return the ribs' stations, and the indices of those nearest to the distances in `parallel`, which tilt alike."""
    distances = _distances(field, thickness, pitch)
    ahead, behind = (field.height_at(distances[:, None] + side * thickness / 2, _SAT_ON_M) for side in (1, -1))
    tilts = gaussian_filter1d(np.arctan((ahead - behind).mean(axis=1) / thickness), 0.5, mode="nearest")
    tilts = tilts.clip(-_MAX_TILT, _MAX_TILT)
    if obstacle is not None:
        clear = _clear_tilts(field, distances, obstacle, thickness)
        first = np.flatnonzero(np.append(-np.inf, clear) < -_MAX_TILT_AWAY)[-1]
        distances, tilts = distances[first:], np.minimum(tilts, clear)[first:]
    if len(distances) == 0:
        return [], []
    tilts, chosen = _limit_turns(tilts), [int(np.abs(distances - each).argmin()) for each in parallel]
    tilts[chosen] = tilts[chosen].min(initial=np.inf)
    return [_station(field, *each, half_width) for each in zip(distances, _limit_turns(tilts), strict=True)], chosen
