"""Finds the bends in a tube's path."""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod, cross

_ROUNDING_M = 1e-6


class Bend(NamedTuple):
    start: float  # the distance along the centre line
    length: float
    radius: float
    angle: float  # degrees; its sign is the way that it turns


def _turns(rod: Rod) -> Array:
    before, after = rod.directions[:-1], rod.directions[1:]
    return np.arctan2(cross(before, after) @ rod.normal, (before * after).sum(axis=1))


def _arcs(tube: Rod) -> list[Bend]:
    turns, runs, bends = _turns(tube), np.diff(tube.distances), []
    # An arc is drawn as equal chords, and turns half a step where it meets a straight.
    for arc in np.split(np.arange(len(runs)), np.flatnonzero(np.abs(np.diff(runs)) > 1e-9) + 1):
        if len(arc) > 1 and abs(step := turns[arc[0]]) > 1e-6:
            radius, angle = runs[arc[0]] / (2 * np.sin(abs(step) / 2)), step * len(arc)
            bends.append(Bend(tube.distances[arc[0]], runs[arc].sum(), float(radius), float(np.degrees(angle))))
    return bends


def rolled_from(tube: Rod) -> float | None:
    """Return the distance beyond which a tube is not straights and arcs, and must be rolled to a template, if any."""
    turns, corners = np.abs(_turns(tube)), tube.distances[1:-1]
    for arc in _arcs(tube):
        turns[np.abs(corners - arc.start - arc.length / 2) < arc.length / 2 + _ROUNDING_M] = 0
    return float(tube.distances[np.argmax(turns > 1e-6)]) if np.degrees(turns.sum()) > 0.2 else None


def bends_of(tube: Rod) -> list[Bend]:
    """Return a tube's bends, up to where it is rolled."""
    end = rolled_from(tube)
    return [arc for arc in _arcs(tube) if end is None or arc.start + arc.length < end + _ROUNDING_M]
