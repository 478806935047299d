"""Projects a part onto its face and its edge, for its drawing and its template."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.fabrication.workshop.items import Item, Process
from bodyaware_studio.fabrication.workshop.unrolling import FlatPattern
from bodyaware_studio.geometry.outlines import Edges
from bodyaware_studio.geometry.solids import to_mesh, to_solid

_FACE, _EDGE = np.eye(3), np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


@dataclass(frozen=True, eq=False)
class Sketch:
    """One view of a part, as polylines and lettered joints, in metres from the part's corner."""

    size: Array
    visible: list[Array]
    hidden: list[Array]  # round each mortise and hole
    marks: dict[str, Array]


@lru_cache(maxsize=32)
def sketches(item: Item) -> tuple[Sketch, Sketch]:
    """Return the views of the part's face and of its edge."""
    edges, blank, views = Edges.of(item.mesh), to_solid(item.to_local(item.part.shape.mesh)), []
    holes = [to_mesh(blank ^ to_solid(mark.plug)).vertices for mark in item.marks if mark.is_host and mark.plug]
    for axes in (_FACE, _EDGE):
        size, flat = item.size @ np.abs(axes[:2]).T, axes[:2].T
        hidden = [shapely.get_coordinates(shapely.multipoints(hole @ flat).convex_hull) for hole in holes if len(hole)]
        views.append(Sketch(size, edges.seen(axes), hidden, {mark.letter: mark.point @ flat for mark in item.marks}))
    return views[0], views[1]


@lru_cache(maxsize=32)
def pattern(item: Item) -> Sketch:
    """Return a panel's face as its template shows it. A pressed panel is unrolled."""
    if not isinstance(panel := item.part.shape, Panel) or item.process is not Process.PRESSED:
        return sketches(item)[0]
    unrolled = FlatPattern.of(panel)
    size = np.ptp(outline := unrolled.outline, axis=0)
    middle = np.array([size[0] / 2, 0])
    marks = {mark.letter: middle + unrolled.nearest(item.in_chair(mark.point)) for mark in item.marks}
    return Sketch(size, [middle + outline], [], marks)
