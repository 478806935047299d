"""Builds a rod as a solid: a turning is revolved, and any other rod is lofted through its sections."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from OCP.BRepAlgoAPI import BRepAlgoAPI_Cut
from OCP.BRepPrimAPI import BRepPrimAPI_MakeBox, BRepPrimAPI_MakeRevol
from OCP.gp import gp_Ax1, gp_Dir, gp_Vec
from OCP.TopoDS import TopoDS_Shape
from scipy.interpolate import BSpline

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.rods import Rod, cross, orthogonal
from bodyaware_studio.geometry.arcs import CORNER, straight_edges
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.reporting.exports.cad.faces import EXACT_M, edge, flat_face, patch, point, sewn
from bodyaware_studio.reporting.exports.cad.splines import LINE, QUARTER_ARC, Basis, approximated

_TOLERANCE_M = 4e-4  # see `straight_edges`
_SMOOTHING = 0.004  # how far smoothing may move a surface, as a share of the rod's thickness
_FEW_POLES, _MOST_POLES = 4, 13  # along one face
_NARROWEST_FLAT_M = 4e-4  # where a section is round at some places and not at others
_SEAM = 0.4  # radians round from a turning's normal, so that its seam does not run through the holes drilled in it
_QUADRANTS = np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1]])
_CORNERS = np.array([[[1.0, 0], [1, 1], [0, 1]], [[0, 1], [1, 1], [1, 0]]] * 2) * _QUADRANTS[:, None]


def _spans(rings: Array) -> Iterator[tuple[Array, Basis]]:
    """Split (n, k, 3) rings into straight spans and smooth ones, and yield the control points of each.

    A smooth span is the quadratic B-spline of its rings, which cannot overshoot them as an interpolating curve would.
    """
    turns = _turns(rings)
    rings = rings[np.concatenate([[True], turns > 1e-6, [True]])]
    lengths, turns = np.linalg.norm(np.diff(rings, axis=0), axis=2).max(axis=1), np.append(np.pi, _turns(rings))
    corners = turns > CORNER
    corners |= np.roll(corners, 1) & np.roll(corners, -1)  # one bend alone is a kink, as where a taper starts
    straight = straight_edges(lengths, turns, corners, _TOLERANCE_M)
    corners = np.append(corners | straight & np.roll(straight, 1), True)
    span = [rings[0]]
    for number, (start, end) in enumerate(pairwise(rings)):
        if straight[number]:
            # A curve runs a little way into the straights beside it, and so leaves them at a tangent.
            if not corners[number]:
                span.append(start + (end - start) * min(lengths[number - 1] / 2 / lengths[number], 0.3))
                yield np.array(span), Basis.uniform(len(span), 2)
                span = span[-1:]
            if not corners[number + 1]:
                span.append(end + (start - end) * min(lengths[number + 1] / 2 / lengths[number], 0.3))
                yield np.array(span), LINE
                span = span[-1:]
        span.append(end)
        if corners[number + 1]:
            yield np.array(span), Basis.uniform(len(span), 2)
            span = span[-1:]


def _simplified(spans: Iterable[tuple[Array, Basis]], tolerance: float) -> Iterator[tuple[Array, Basis]]:
    """Yield the spans as smoother splines with the same end tangents, and halve any that needs many control points.

    Cuts through such splines take a fraction of the time, and CAD programs measure them more exactly.
    """
    for poles, basis in spans:
        points = BSpline(basis.knots, poles, basis.degree)(np.linspace(0, 1, 6 * len(poles)))
        inward, half = poles[[1, -2]] - poles[[0, -1]], len(poles) // 2
        if len(poles) <= _FEW_POLES:
            yield poles, basis
        elif smoother := approximated(points, inward, tolerance, _MOST_POLES):
            yield smoother
        else:
            middle = poles[half - 1 : half + 1].mean(axis=0, keepdims=True)  # which lies on the spline
            halves = np.concatenate([poles[:half], middle]), np.concatenate([middle, poles[half:]])
            yield from _simplified([(each, Basis.uniform(len(each), 2)) for each in halves], tolerance)


def _turns(rings: Array) -> Array:
    """Return the greatest angle through which the lines along the rod turn at each inner ring."""
    runs = unit(1000 * np.diff(rings, axis=0))
    return np.asarray(2 * np.arcsin(np.linalg.norm(np.diff(runs, axis=0), axis=2).max(axis=1).clip(max=2) / 2))


def _revolved(centres: Array, radii: Array, outward: Array) -> TopoDS_Shape:
    profile = np.vstack([centres[0], centres + radii[:, None] * outward, centres[-1]])
    edges = []
    for poles, basis in _spans(profile[:, None]):
        poles[1:-1] -= np.diff(poles, 2, axis=0) / 8  # so that a swelling keeps its stated diameter
        edges += [edge(*span) for span in _simplified([(poles[:, 0], basis)], _SMOOTHING * radii.mean())]
    axis = gp_Ax1(point(centres[0]), gp_Dir(gp_Vec(point(centres[0]), point(centres[-1]))))
    return BRepPrimAPI_MakeRevol(flat_face([*edges, edge(centres[[-1, 0]], LINE)]), axis).Shape()


def _lofted(centres: Array, sections: Array, wide: Array, deep: Array) -> TopoDS_Shape:
    halves, radii = sections[:, :2] / 2, sections[:, 2]
    has_flat = (halves - radii[:, None]).max(axis=0) > _NARROWEST_FLAT_M / 2
    flats = np.where(has_flat, np.maximum(halves - radii[:, None], _NARROWEST_FLAT_M / 2), 0)
    outline = _QUADRANTS[:, None] * flats[:, None, None] + _CORNERS * (halves - flats)[:, None, None]
    rings = centres[:, None] + outline.reshape(-1, 12, 2) @ np.stack([wide, deep], axis=1)
    sides = []
    for corner in range(4):
        sides.append((3 * corner + np.arange(3), QUARTER_ARC))
        if has_flat[corner % 2]:
            sides.append(((3 * corner + np.array([2, 3])) % 12, LINE))
    spans = list(_simplified(_spans(rings), _SMOOTHING * sections[:, :2].mean()))
    faces = [patch(poles[:, columns], along, across) for poles, along in spans for columns, across in sides]
    ends = [flat_face(edge(ring[columns], across) for columns, across in sides) for ring in rings[[0, -1]]]
    return sewn([*faces, *ends])


def rod_solid(rod: Rod) -> TopoDS_Shape:
    """Return the rod with its ends chamfered. A foot is drawn on below the floor, and then sawn level."""
    centres, tangents, sections = rod.rings
    for end, inner, outward in ((0, 1, -1), (-1, -2, 1)):
        if rod.path[end, 1] < EXACT_M:
            centres[inner], sections[end] = centres[end], sections[inner]
            centres[end] += outward * tangents[end] * sections[end].max() / max(abs(tangents[end, 1]), 0.2)
    if rod.wall:  # its rings are set square to its straights, which are then true cylinders
        runs = np.diff(centres, axis=0)
        lengths = np.linalg.norm(runs, axis=1, keepdims=True)
        ratios = lengths[1:] / lengths[:-1]
        tangents[1:-1] = unit(np.where(ratios > 2, runs[1:], np.where(ratios < 0.5, runs[:-1], tangents[1:-1])))
    wide = orthogonal(tangents, rod.normal)
    deep = cross(tangents, wide)
    is_round = np.abs(sections[:, :2] / 2 - sections[:, 2:]).max() < _NARROWEST_FLAT_M / 2
    if is_round and np.ptp(tangents, axis=0).max() < 1e-6:
        centres = centres[0] + np.outer((centres - centres[0]) @ tangents[0], tangents[0])
        solid = _revolved(centres, sections[:, 0] / 2, np.cos(_SEAM) * wide[0] + np.sin(_SEAM) * deep[0])
    else:
        solid = _lofted(centres, sections, wide, deep)
    if centres[:, 1].min() > -EXACT_M:
        return solid
    # The block is no larger than it need be, since a sole far from its plane's origin is measured badly.
    near = centres[centres[:, 1] < sections.max()]
    low, high = near.min(axis=0) - sections.max(), (near.max(axis=0) + sections.max()) * [1, 0, 1]
    return BRepAlgoAPI_Cut(solid, BRepPrimAPI_MakeBox(point(low), point(high)).Shape()).Shape()
