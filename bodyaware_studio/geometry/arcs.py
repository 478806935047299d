"""Fits straight lines and tangent arcs to a polyline, and keeps its corners."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from bodyaware_studio.arrays import Array

CORNER = math.radians(32)  # a sharper turn at one point is a corner
_BOW = 4.0  # how far a curve may bow out between two of its points, in tolerances
_STRAIGHT_RATIO = 4.0  # an edge that is this much longer than its neighbours is a straight line
_KINK = math.radians(1)  # the most by which one arc may miss a tangent, before two are used
_SHORTEST_PAIR = 12.0  # in tolerances: a shorter span is not split into two arcs
_GREATEST_HALF_SWEEP = 2.0  # radians
_Arc = tuple[complex, float]  # its start, and half the angle through which it turns to the left


@dataclass(frozen=True, eq=False)
class ArcPath:
    """Lines and arcs, end to end. A closed path ends with its first point again."""

    points: Array  # (n + 1, 2)
    bulges: Array  # (n,): as in DXF, the tangent of a quarter of each arc's anticlockwise sweep; 0 for a line

    @property
    def sweeps(self) -> Array:
        return 4 * np.arctan(self.bulges)

    @property
    def lengths(self) -> Array:
        return np.linalg.norm(np.diff(self.points, axis=0), axis=1) / np.sinc(self.sweeps / (2 * np.pi))

    def at(self, segment: int, shares: Array) -> Array:
        """Return the (n, 2) points at these shares of the way along one segment."""
        start, end = _as_complex(self.points[segment : segment + 2])
        half = self.sweeps[segment] / 2
        chords = shares * np.sinc(shares * half / np.pi) / np.sinc(half / np.pi) * np.exp(1j * half * (shares - 1))
        return _as_points(start + (end - start) * chords)

    def flattened(self, tolerance: float) -> Array:
        """Return (n, 2) points along the path, whose chords stay within the tolerance of it."""
        counts = 1 + np.sqrt(self.lengths * np.abs(self.sweeps) / (8 * tolerance)).astype(int)
        runs = [self.at(segment, np.arange(count) / count) for segment, count in enumerate(counts)]
        return np.concatenate([*runs, self.points[-1:]])


def _as_complex(points: Array) -> Array:
    return points[:, 0] + 1j * points[:, 1]


def _as_points(numbers: Array) -> Array:
    return np.column_stack([numbers.real, numbers.imag])


def fit_arcs(points: Array, tolerance: float, closed: bool = True) -> ArcPath:
    """Return lines and arcs that pass within the tolerance of the (n, 2) points.

    Corners stay where they are, and so does a straight edge between two of them. The points are taken to be samples of
    a curve, which may bow out between two of them by up to four tolerances.
    """
    line = _as_complex(_from_an_extreme(points) if closed else np.asarray(points, float))
    kept = _significant(line, tolerance / 4)
    edges = np.diff(line[kept])
    turns = np.angle(edges / np.roll(edges, 1))  # at the start of each edge
    # Between two tiny edges, a sharper bend can still be part of a small rounding.
    tiny = np.abs(edges) < _SHORTEST_PAIR * tolerance
    corners = np.abs(turns) > np.where(tiny & np.roll(tiny, 1), 2 * CORNER, CORNER)
    corners[0] |= not closed
    straight = straight_edges(np.abs(edges), turns, corners, tolerance)
    corners |= straight & np.roll(straight, 1)
    # A tangent lies along a straight edge, and otherwise leans towards the longer of its two edges.
    weighted = edges * np.where(straight, 1e9, 1.0)
    tangents = np.where(corners, 0, weighted + np.roll(weighted, 1))
    breaks = np.flatnonzero(corners | straight | np.roll(straight, 1)).tolist() or [0]
    # A closed line is laid out twice, so that a run can pass its first point.
    line, kept = np.concatenate([line, line[1:]]), np.concatenate([kept, kept[-1] + kept[1:]])
    tangents = np.tile(tangents, 2)
    arcs = []
    for start, end in pairwise([*breaks, breaks[0] + len(edges)]):
        if straight[start]:
            arcs.append((line[kept[start]], 0.0))
        else:
            arcs += _fit_run(line, kept[start : end + 1], tangents[start : end + 1].tolist(), tolerance)
    starts, halves = zip(*arcs, strict=True)
    return ArcPath(_as_points(np.array([*starts, line[kept[end]]])), np.tan(np.array(halves) / 2))


def _from_an_extreme(loop: Array) -> Array:
    """Return the loop from its outermost point round to that point again, since simplifying keeps the first point."""
    first = int(((loop - np.mean(loop, axis=0)) ** 2).sum(axis=1).argmax())
    return np.concatenate([loop[first:], loop[: first + 1]], dtype=float)


def _significant(line: Array, tolerance: float) -> Array:
    """Return the indices of the points without which the line would move by more than the tolerance."""
    numbered = shapely.LineString(np.column_stack([line.real, line.imag, np.arange(len(line))]))
    kept = shapely.get_coordinates(numbered.simplify(tolerance), include_z=True)[:, 2].astype(int)
    return kept[np.append(np.diff(line[kept]) != 0, True)]


def straight_edges(lengths: Array, turns: Array, corners: Array, tolerance: float) -> Array:
    """Return which edges are true lines, and not the chords of a curve. `turns` and `corners` are at their starts."""
    smooth = np.array([~corners, ~np.roll(corners, -1)])  # at each edge's start and end
    bows = lengths * (np.abs([turns, np.roll(turns, -1)]) * smooth).max(axis=0) / 8
    neighbours = (np.array([np.roll(lengths, 1), np.roll(lengths, -1)]) * smooth).max(axis=0)
    return np.asarray((bows > _BOW * tolerance) | (lengths > _STRAIGHT_RATIO * neighbours))


def _fit_run(line: Array, kept: Array, tangents: list[complex], tolerance: float) -> list[_Arc]:
    """Cover a smooth run of the line's kept points with the longest spans that fit. A tangent of 0 is free."""
    arcs: list[_Arc] = []
    z, start, heading = line[kept], 0, tangents[0]
    while start < len(z) - 1:
        end, best = start + 1, [(complex(z[start]), 0.0)]
        low, high, trial = start, len(z), len(z) - 1
        while high - low > 1:
            span = line[kept[start] : kept[trial] + 1]
            spans = _candidates(z[start : trial + 1], heading, tangents[trial], tolerance)
            if found := next((each for each in spans if _fits(each, span, tolerance)), None):
                low, end, best = trial, trial, found
            else:
                high = trial
            trial = (low + high) // 2
        arcs += best
        start, heading = end, (z[end] - best[-1][0]) * cmath.exp(1j * best[-1][1])
    return arcs


def _candidates(z: Array, heading: complex, tangent: complex, tolerance: float) -> Iterator[list[_Arc]]:
    """Yield a line, an arc and a pair of arcs across the points, where they meet the tangents at both ends."""
    start, middle, chord = complex(z[0]), complex(z[len(z) // 2]), complex(z[-1] - z[0])
    if abs(chord) < 1e-6 * tolerance:
        return
    through = cmath.phase((z[-1] - middle) / (middle - start)) if len(z) > 2 else 0.0
    leaving, arriving = cmath.phase(heading / chord), cmath.phase(tangent / chord)
    is_short = abs(chord) < _SHORTEST_PAIR * tolerance
    for half in (0.0, -leaving if heading else arriving if tangent else through, through):
        misses = abs(leaving + half) if heading else 0, abs(arriving - half) if tangent else 0
        if is_short or max(misses) < _KINK:
            yield [(start, half)]
    if not is_short:
        leaving, arriving = leaving if heading else -through, arriving if tangent else through
        lean = (leaving - arriving) / 4
        joint = start + chord / 2 * (1 + 1j * math.tan(lean))
        yield [(start, lean - leaving), (joint, lean + arriving)]


def _fits(arcs: list[_Arc], z: Array, tolerance: float) -> bool:
    """Return whether the arcs pass near enough to the points, and to the edges between them."""
    if max(abs(half) for _, half in arcs) > _GREATEST_HALF_SWEEP:
        return False
    probes = np.concatenate([z, *(z[:-1] + share * np.diff(z) for share in (0.25, 0.5, 0.75))])
    nearest = np.full(len(probes), np.inf)
    for (start, half), end in zip(arcs, [*(each for each, _ in arcs[1:]), z[-1]], strict=True):
        length = abs(end - start)
        # Seen from the arc's middle, looking along it. This form holds for a line too.
        local = (probes - (start + end) / 2) * length / (end - start) + 0.5j * length * math.tan(half / 2)
        curvature = 2 * math.sin(half) / length
        from_centre = 1 + 1j * curvature * local
        distances = np.abs(curvature * np.abs(local) ** 2 - 2 * local.imag) / (1 + np.abs(from_centre))
        beside = np.abs(np.angle(from_centre)) <= abs(half) if half else np.abs(local.real) <= length / 2
        to_ends = np.minimum(np.abs(probes - start), np.abs(probes - end))
        nearest = np.minimum(nearest, np.where(beside, distances, to_ends))
    return bool(nearest[: len(z)].max() <= tolerance and nearest[len(z) :].max() <= (_BOW - 0.5) * tolerance)
