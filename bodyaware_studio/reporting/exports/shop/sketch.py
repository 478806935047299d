"""A part seen on its face and on its edge, which its drawing and its template share."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.fabrication.workshop.items import Item, Process
from bodyaware_studio.fabrication.workshop.unrolling import Unrolled
from bodyaware_studio.geometry.edges import Edges
from bodyaware_studio.geometry.solids import to_mesh, to_solid

_FACE, _EDGE = np.eye(3), np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


@dataclass(frozen=True, eq=False)
class Sketch:
    """In metres, from the part's corner."""

    size: Array
    seen: list[Array]
    hidden: list[Array]  # round each mortise and hole
    marks: dict[str, Array]


@lru_cache(maxsize=32)
def sketches(item: Item) -> tuple[Sketch, Sketch]:
    edges, blank, found = Edges.of(item.mesh), to_solid(item.on_bench(item.part.shape.mesh)), []
    hollows = [to_mesh(blank ^ to_solid(mark.plug)).vertices for mark in item.marks if mark.is_host and mark.plug]
    for axes in (_FACE, _EDGE):
        size, flat = item.size @ np.abs(axes[:2]).T, axes[:2].T
        hidden = [
            shapely.get_coordinates(shapely.multipoints(each @ flat).convex_hull) for each in hollows if len(each)
        ]
        found.append(Sketch(size, edges.seen(axes), hidden, {mark.letter: mark.point @ flat for mark in item.marks}))
    return found[0], found[1]


@lru_cache(maxsize=32)
def pattern(item: Item) -> Sketch:
    """A panel's face as its template shows it. A pressed one is unrolled."""
    if not isinstance(panel := item.part.shape, Panel) or item.process is not Process.PRESSED:
        return sketches(item)[0]
    unrolled = Unrolled.of(panel)
    size = np.ptp(outline := unrolled.outline, axis=0)
    middle = np.array([size[0] / 2, 0])
    marks = {mark.letter: middle + unrolled.nearest(item.in_chair(mark.point)) for mark in item.marks}
    return Sketch(size, [middle + outline], [], marks)
