"""Finds the bends in a rod's path."""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod, cross


class Bend(NamedTuple):
    start: float  # the distance along the centre line
    length: float
    radius: float
    angle: float  # degrees; its sign is the way that it turns


def _turns(rod: Rod) -> Array:
    before, after = rod.directions[:-1], rod.directions[1:]
    return np.arctan2(cross(before, after) @ rod.normal, (before * after).sum(axis=1))


def bends_of(tube: Rod) -> list[Bend] | None:
    """Return a tube's bends, or None if it is not made of straights and arcs, and must be rolled to a template."""
    turns, runs, bends = _turns(tube), np.diff(tube.distances), []
    # An arc is drawn as equal chords, and turns half a step where it meets a straight.
    for arc in np.split(np.arange(len(runs)), np.flatnonzero(np.abs(np.diff(runs)) > 1e-9) + 1):
        if len(arc) > 1 and abs(step := turns[arc[0]]) > 1e-6:
            radius, angle = runs[arc[0]] / (2 * np.sin(abs(step) / 2)), step * len(arc)
            bends.append(Bend(tube.distances[arc[0]], runs[arc].sum(), float(radius), float(np.degrees(angle))))
    unexplained = np.degrees(np.abs(turns).sum()) - sum(abs(bend.angle) for bend in bends)
    return bends if abs(unexplained) < 0.2 else None


def tightest_radius(rod: Rod) -> float:
    """Return the smallest radius of curvature along the rod's path."""
    turns = np.arccos((rod.directions[:-1] * rod.directions[1:]).sum(axis=1).clip(-1, 1))
    runs = np.diff(rod.distances)
    return float(((runs[:-1] + runs[1:]) / 2 / np.maximum(turns, 1e-6)).min(initial=np.inf))
