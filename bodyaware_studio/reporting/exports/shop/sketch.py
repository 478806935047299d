"""Projects a part onto its face and its edge, or lays it flat, for its drawing and its templates."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.fabrication.workshop.forms import bent_thickness
from bodyaware_studio.fabrication.workshop.items import Item, Process
from bodyaware_studio.fabrication.workshop.turning import Profile
from bodyaware_studio.fabrication.workshop.unrolling import FlatPattern
from bodyaware_studio.geometry.arcs import fit_arcs
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.outlines import Edges, silhouette
from bodyaware_studio.geometry.solids import to_mesh, to_solid

FACE, EDGE = 0, 1
_VIEWS = np.array([np.eye(3), [[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]])
_FEATHER_MM = 1.6  # what is thinner than this would not survive the saw, and is left off a template
_PANEL_FAIRING_M = 0.0008  # a pressed panel's corners have few facets
_FAIRING_M, _CHORD_M = 0.0003, 0.00002  # how far a fair line may stray from the mesh, and its chords from the line


@dataclass(frozen=True, eq=False)
class Sketch:
    """One view of a part, as polylines and lettered joints, in metres from the part's corner."""

    size: Array
    visible: list[Array]
    hidden: list[Array]  # round each mortise and hole
    marks: dict[str, Array]


def faired(line: Array, closed: bool = False, tolerance: float = _FAIRING_M) -> Array:
    """Return the line as smooth curves between its corners."""
    return fit_arcs(line, tolerance, closed).flattened(_CHORD_M)


def outline(mesh: Mesh, view: int = FACE) -> Array:
    """Return the one fair line round the mesh's shadow, to which it is sawn."""
    shadow = max(map(shapely.Polygon, silhouette(mesh, _VIEWS[view, :2])), key=lambda each: each.area)
    solid = shadow.buffer(-_FEATHER_MM / 2, join_style="mitre").buffer(_FEATHER_MM / 2, join_style="mitre")
    loop = max(shapely.get_parts(solid), key=lambda each: each.area).exterior
    return faired(shapely.get_coordinates(loop)[:-1] / 1000, closed=True)


@lru_cache(maxsize=32)
def _holes(item: Item) -> list[Mesh]:
    blank = to_solid(item.to_local(item.part.shape.mesh))
    holes = [to_mesh(blank ^ to_solid(mark.plug)) for mark in item.marks if mark.is_host and mark.plug]
    return [hole for hole in holes if len(hole.vertices)]


def unjointed(item: Item) -> Mesh:
    """Return the part with its tenons, but before its holes are drilled and its fingers are cut."""
    is_spliced = any(mark.joint.kind is JointKind.SPLICE for mark in item.marks)
    return join([item.mesh, *([item.to_local(item.part.shape.mesh)] if is_spliced else _holes(item))])


def _sketch(item: Item, view: int, visible: list[Array]) -> Sketch:
    flat = _VIEWS[view, :2].T
    hidden = [shapely.get_coordinates(shapely.multipoints(hole.vertices @ flat).convex_hull) for hole in _holes(item)]
    return Sketch(item.size @ np.abs(flat), visible, hidden, {mark.letter: mark.point @ flat for mark in item.marks})


def drawn_views(item: Item) -> list[Sketch]:
    """Return the part's face and its edge, with every edge that shows."""
    edges = Edges.of(item.mesh)
    face = pattern(item) if item.process is Process.GLUED_UP else _sketch(item, FACE, edges.seen(_VIEWS[FACE]))
    return [face, _sketch(item, EDGE, edges.seen(_VIEWS[EDGE]))]


@lru_cache(maxsize=32)
def pattern(item: Item, view: int = FACE) -> Sketch:
    """Return the part's outline as its template shows it. A pressed panel is unrolled."""
    if not isinstance(panel := item.part.shape, Panel) or item.process is not Process.PRESSED:
        return _sketch(item, view, [outline(unjointed(item), view)])
    unrolled = FlatPattern.of(panel)
    size = np.ptp(rim := unrolled.outline, axis=0)
    middle = np.array([size[0] / 2, 0])
    marks = {mark.letter: middle + unrolled.nearest(item.in_chair(mark.point)) for mark in item.marks}
    return Sketch(size, [faired(middle + rim[:-1], True, _PANEL_FAIRING_M)], [], marks)


def flat_pattern(item: Item) -> Sketch:
    """Return the outline of a bent part's convex face, unrolled."""
    line, mesh = item.centre_line, unjointed(item)
    vertices = item.in_chair(mesh.vertices)
    upward = line.normal if line.normal[1] >= 0 else -line.normal
    lowest = (vertices @ upward).min()

    def laid_flat(points: Array) -> Array:
        along = line.along_outside(points, bent_thickness(item) / 2)
        return np.column_stack([along, points @ upward - lowest, np.zeros(len(points))])

    flat = Mesh(laid_flat(vertices), mesh.faces)
    marks = {mark.letter: laid_flat(item.in_chair(mark.point)[None])[0, :2] for mark in item.marks}
    return Sketch(flat.vertices.max(axis=0)[:2], [outline(flat)], [], marks)


def turned_pattern(item: Item) -> Sketch:
    """Return a round part's profile, as it is in the lathe."""
    profile = Profile.of(item)
    middle = profile.rows[:, 1].max() / 2
    side = np.vstack([profile.tenons[0] * [1, 0.5], faired(profile.body * [1, 0.5]), profile.tenons[1] * [1, 0.5]])
    loop = np.vstack([side, side[::-1] * [1, -1], side[:1]]) + [0, middle]
    shoulders = [
        np.array([[x, middle - diameter / 2], [x, middle + diameter / 2]])
        for (x, diameter), tenon in zip(profile.body[[0, -1]], profile.tenons, strict=True)
        if len(tenon)
    ]
    marks = {mark.letter: np.array([item.along(mark), middle]) for mark in item.marks}
    return Sketch(np.array([item.straight_length, 2 * middle]), [loop, *shoulders], [], marks)
