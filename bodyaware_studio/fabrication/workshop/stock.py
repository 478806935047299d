"""Works out the rough blank that each part is cut from, and the stock to buy."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.chairs.materials import PLYWOOD, THICKEST_WOOD_M, WOODS
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.bends import tightest_radius
from bodyaware_studio.fabrication.workshop.items import Item, Process

_PLANKS_MM = (13, 19, 25, 32, 38, 50)  # rough-sawn thicknesses
_SHEET_MM = 18  # of the plywood that a seat is stacked from
_PLANED_OFF_MM, _SPARE_WIDTH_MM, _SPARE_LENGTH_MM = 3, 6, 25
_KERF_M, _THICKEST_STRIP_M, _RADIUS_IN_STRIPS = 0.003, 0.003, 100
WASTE = 0.3  # of wood, for edges and faults, on top of the rough sizes
_STOCK = {
    Process.SAWN: ("plank", "along its length"),
    Process.TURNED: ("plank, turned", "along its length"),
    Process.GLUED_UP: ("planks glued edge to edge", "along its length, from side to side of the chair"),
    Process.LAMINATED: ("strips glued over a form; sizes laid flat", "along its length in every strip"),
    Process.PRESSED: ("veneers pressed over a form; sizes laid flat", "crossed, with the faces along its length"),
    Process.SHEET: ("sheet", "faces along its length"),
    Process.TUBE: ("tube; length before bending", ""),
}
_Size = tuple[float, float, float]


class Stock(NamedTuple):
    """A size of plank, sheet or tube to buy, in metres."""

    material: str
    thickness: float  # of a tube, the diameter
    wall: float = 0.0


@dataclass(frozen=True, eq=False)
class Blank:
    """The piece of stock that an item is made from. Sizes are the length, the width and the thickness, in metres."""

    item: Item
    finished: _Size
    rough: _Size
    stock: Stock
    made_from: str
    grain: str
    amount: float  # of stock for one blank: metres of tube, and square metres of anything else


def strips_in(rod: Rod) -> int:
    """Return the number of strips in a lamination, each thin enough to bend cold round its tightest curve."""
    thickest = min(tightest_radius(rod) / _RADIUS_IN_STRIPS, _THICKEST_STRIP_M)
    return math.ceil(rod.sections[:, 1].max() / max(thickest, 0.001) - 1e-6)


def _finished_size(item: Item) -> Sequence[float]:
    shape = item.part.shape
    if isinstance(shape, Panel):
        if item.process is not Process.GLUED_UP:
            return *shape.laid_flat, shape.thickness
        return item.size[[1, 0, 2] if item.grain_runs_along_y else [0, 1, 2]].tolist()
    if item.process is Process.TUBE:
        return shape.length, *shape.sections[0, :2]
    if item.process is Process.LAMINATED:
        straightened = item.size[0] + shape.length - np.linalg.norm(shape.path[-1] - shape.path[0])
        return straightened, *shape.sections[:, :2].max(axis=0)
    return item.size.tolist()


def _plank_for(thickness_mm: float) -> float:
    """Return the thickness in metres of the thinnest plank that planes down to this size."""
    return next((each for each in _PLANKS_MM if each >= round(thickness_mm) + _PLANED_OFF_MM), _PLANKS_MM[-1]) / 1000


def _plank_for_strips(rod: Rod, width: float, thickness: float) -> tuple[float, float]:
    """Return the thickness and the width of a plank for a lamination's strips, which are ripped or else resawn."""
    with_kerfs = thickness + _KERF_M * strips_in(rod)
    if width <= THICKEST_WOOD_M:
        return _plank_for(1000 * width), with_kerfs
    return _PLANKS_MM[-1] / 1000, width * math.ceil(with_kerfs / THICKEST_WOOD_M)


def blank_of(item: Item) -> Blank:
    shape, process, material = item.part.shape, item.process, item.part.material.name
    length, width, thickness = (round(1000 * float(each), 1) for each in _finished_size(item))
    rough = np.array([math.ceil(length) + _SPARE_LENGTH_MM, math.ceil(width) + _SPARE_WIDTH_MM, thickness]) / 1000
    if process in (Process.SAWN, Process.TURNED, Process.GLUED_UP):
        rough[2] = _plank_for(thickness)
    stock, amount = Stock(material, float(rough[2])), rough[0] * rough[1]
    made_from, grain = _STOCK[process]
    is_too_thick = round(thickness) > round(1000 * THICKEST_WOOD_M)  # as a child's leg may be, which bends two ways
    if item.grain_runs_along_y:
        grain = "along its length, from front to back of the chair"
    if process is Process.GLUED_UP and item.part.material is PLYWOOD:
        sheets = math.ceil(thickness / _SHEET_MM)
        stock, amount, rough[2] = Stock(material, _SHEET_MM / 1000), sheets * amount, sheets * _SHEET_MM / 1000
        made_from, grain = f"{sheets} sheets glued face to face", _STOCK[Process.SHEET][1]
    elif (process is Process.GLUED_UP and material not in WOODS) or (process is Process.SAWN and is_too_thick):
        plank = _plank_for(thickness / 2)
        stock, amount, rough[2] = Stock(material.removeprefix("laminated "), plank), 2 * amount, 2 * plank
        made_from = f"2 layers of {made_from}, then face to face"
    elif isinstance(shape, Rod) and process is Process.TUBE:
        stock, amount, rough[1] = stock._replace(wall=shape.wall), rough[0], rough[2]
    elif isinstance(shape, Rod) and process is Process.LAMINATED:
        plank, across = _plank_for_strips(shape, rough[1], rough[2])
        stock, amount = Stock(material.removeprefix("laminated "), plank), rough[0] * across
    finished = (length / 1000, width / 1000, thickness / 1000)
    return Blank(item, finished, (rough[0], rough[1], rough[2]), stock, made_from, grain, float(amount))


def by_stock(blanks: Sequence[Blank]) -> dict[Stock, list[Blank]]:
    groups = defaultdict(list)
    for blank in blanks:
        groups[blank.stock].append(blank)
    return dict(sorted(groups.items()))
