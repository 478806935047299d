"""Projects a part onto its face and its edge, or lays it flat, for its drawing and its templates."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.fabrication.joinery.aiming import FLAT
from bodyaware_studio.fabrication.joinery.tenon import Tenon
from bodyaware_studio.fabrication.workshop.contacts import Mitre, mitre_of
from bodyaware_studio.fabrication.workshop.forms import bent_thickness
from bodyaware_studio.fabrication.workshop.items import Item, JointMark, Process
from bodyaware_studio.fabrication.workshop.turning import Profile
from bodyaware_studio.fabrication.workshop.unrolling import FlatPattern
from bodyaware_studio.geometry.arcs import fit_arcs
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.outlines import Edges, silhouette
from bodyaware_studio.geometry.solids import to_mesh, to_solid
from bodyaware_studio.reporting.exports.pen import clip_lines

FACE, EDGE = 0, 1
_VIEWS = np.array([np.eye(3), [[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]])
_FEATHER_MM = 1.6  # what is thinner than this would not survive the saw, and is left off a template
_TICK_M = 0.006  # of the lines that mark the ends of a mouth which is seen edge on
_PAST_SHOULDER_M = 0.006  # by which an edge runs on where a template has no end
_PANEL_FAIRING_M = 0.0008  # a pressed panel's corners have few facets
_FAIRING_M, _CHORD_M = 0.0003, 0.00002  # how far a fair line may stray from the mesh, and its chords from the line


@dataclass(frozen=True, eq=False)
class Sketch:
    """One view of a part, as polylines and lettered joints, in metres from the part's corner."""

    size: Array
    visible: list[Array]
    hidden: list[Array]  # round each mortise and hole, or on a template round its mouth alone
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


def _mouth(mark: JointMark, tenon: Tenon, view: int) -> list[Array]:
    """Return the line round a mortise's mouth or, if it is in an edge, a tick at each of its ends."""
    flat, towards = _VIEWS[view, :2].T, _VIEWS[view, 2]
    section = shapely.Point(0, 0).buffer(0.5, cap_style="round" if tenon.is_round else "square")
    sizes = np.full(2, tenon.width_at(-mark.overburden)) if tenon.is_round else np.array([tenon.width, tenon.thickness])
    ring = (shapely.get_coordinates(section) * sizes) @ np.array([mark.wide, np.cross(mark.outward, mark.wide)])
    if abs(facing := mark.outward @ towards) > 0.7:
        return [(mark.point + ring - np.outer(ring @ towards / facing, mark.outward)) @ flat]
    across = ring @ np.cross(mark.outward, towards)
    ends = mark.point + ring[[across.argmin(), across.argmax()]]
    return [np.array([end, end - _TICK_M * mark.outward]) @ flat for end in ends]


def _sketch(item: Item, view: int, visible: list[Array], hidden: list[Array]) -> Sketch:
    flat = _VIEWS[view, :2].T
    return Sketch(item.size @ np.abs(flat), visible, hidden, {mark.letter: mark.point @ flat for mark in item.marks})


def drawn_views(item: Item) -> list[Sketch]:
    """Return the part's face and its edge, with every edge that shows, and its mortises as if seen through it."""
    edges = Edges.of(item.mesh)

    def seen(view: int) -> Sketch:
        hulls = (shapely.multipoints(hole.vertices @ _VIEWS[view, :2].T).convex_hull for hole in _holes(item))
        return _sketch(item, view, edges.seen(_VIEWS[view]), [shapely.get_coordinates(hull) for hull in hulls])

    return [pattern(item) if item.process is Process.GLUED_UP else seen(FACE), seen(EDGE)]


@lru_cache(maxsize=32)
def pattern(item: Item, view: int = FACE) -> Sketch:
    """Return the part's outline as its template shows it. A pressed panel is unrolled."""
    if not isinstance(panel := item.part.shape, Panel) or item.process is not Process.PRESSED:
        mouths = [line for mark in item.marks if mark.plug and mark.tenon for line in _mouth(mark, mark.tenon, view)]
        return _sketch(item, view, [outline(unjointed(item), view)], mouths)
    unrolled = FlatPattern.of(panel)
    size = np.ptp(rim := unrolled.outline, axis=0)
    middle = np.array([size[0] / 2, 0])
    marks = {mark.letter: middle + unrolled.nearest(item.in_chair(mark.point)) for mark in item.marks}
    return Sketch(size, [faired(middle + rim[:-1], True, _PANEL_FAIRING_M)], [], marks)


def _is_shouldered(mark: JointMark) -> bool:
    return not mark.is_host and mark.joint.kind in FLAT


def has_shoulders(item: Item) -> bool:
    """Return whether the part ends in flat tenons."""
    return any(map(_is_shouldered, item.marks))


def from_middle(item: Item, mark: JointMark) -> float:
    """Return the distance from a bent part's middle to a joint, round its convex face."""
    line = item.centre_line
    points = np.array([line.at(item.straight_length / 2), item.in_chair(mark.point)])
    return float(np.ptp(line.along_outside(points, bent_thickness(item) / 2)))


def flat_pattern(item: Item) -> Sketch:
    """Return the outline of a bent part's convex face, unrolled.

    A shoulder slopes through the thickness, so it has no one place on this outline, whose ends are then left open.
    """
    line, mesh = item.centre_line, unjointed(item)
    vertices = item.in_chair(mesh.vertices)
    upward = line.normal if line.normal[1] >= 0 else -line.normal
    lowest = (vertices @ upward).min()

    def laid_flat(points: Array) -> Array:
        along = line.along_outside(points, bent_thickness(item) / 2)
        return np.column_stack([along, points @ upward - lowest, np.zeros(len(points))])

    flat = Mesh(laid_flat(vertices), mesh.faces)
    marks = {mark.letter: laid_flat(item.in_chair(mark.point)[None])[0, :2] for mark in item.marks}
    size = flat.vertices.max(axis=0)[:2]
    if not has_shoulders(item):
        return Sketch(size, [outline(flat)], [], marks)
    blank = item.part.shape.mesh
    edges = outline(Mesh(laid_flat(blank.vertices), blank.faces))
    ends = [-9.0, 9.0]
    for place in (marks[mark.letter][0] for mark in item.marks if _is_shouldered(mark)):
        is_far = int(place > size[0] / 2)
        ends[is_far] = place + (-_PAST_SHOULDER_M, _PAST_SHOULDER_M)[is_far]
    mortises = {mark.letter: marks[mark.letter] for mark in item.marks if mark.is_host}
    return Sketch(size, clip_lines([edges], (ends[0], -9, ends[1], 9)), [], mortises)


def _mitre_waste(item: Item, mark: JointMark, mitre: Mitre, middle: float) -> shapely.Polygon:
    """Return what a mitre takes off a round tenon, which is drawn with its short side down."""
    assert mark.tenon is not None
    shoulder, reach = item.along(mark), mark.tenon.width
    way, run = np.sign(shoulder - item.straight_length / 2), reach * np.tan(np.radians(mitre.angle))
    corners = [(mark.tenon.held - run, -reach), (mark.tenon.held + run, reach), (1, reach), (1, -reach)]
    return shapely.Polygon(np.array(corners) * [way, 1] + [shoulder, middle])


def turned_pattern(item: Item) -> Sketch:
    """Return a round part's profile, as it is in the lathe."""
    profile = Profile.of(item)
    middle = profile.rows[:, 1].max() / 2
    side = np.vstack([profile.tenons[0] * [1, 0.5], faired(profile.body * [1, 0.5]), profile.tenons[1] * [1, 0.5]])
    loop = np.vstack([side, side[::-1] * [1, -1], side[:1]]) + [0, middle]
    for mark in item.marks:
        if not mark.is_host and mark.tenon and (mitre := mitre_of(mark.tenon)):
            kept = shapely.Polygon(loop).buffer(0) - _mitre_waste(item, mark, mitre, middle)
            loop = shapely.get_coordinates(max(shapely.get_parts(kept), key=lambda each: each.area))
    shoulders = [
        np.array([[x, middle - diameter / 2], [x, middle + diameter / 2]])
        for (x, diameter), tenon in zip(profile.body[[0, -1]], profile.tenons, strict=True)
        if len(tenon)
    ]
    marks = {mark.letter: np.array([item.along(mark), middle]) for mark in item.marks}
    return Sketch(np.array([item.straight_length, 2 * middle]), [loop, *shoulders], [], marks)
