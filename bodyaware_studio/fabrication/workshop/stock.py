"""Works out the rough blank that each part is cut from, and the stock to buy."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import PLYWOOD, THICKEST_WOOD_M, WOODS
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.workshop.forms import bent_thickness, strips_in
from bodyaware_studio.fabrication.workshop.items import Item, Process, items_of

_PLANKS_MM = (13, 19, 25, 32, 38, 50)  # rough-sawn thicknesses
_SQUARE_STEP_MM = 13  # between the sizes of turning squares that are thicker than any plank
_SHEET_MM = 18  # of the plywood that a seat is stacked from
_PLANED_OFF_MM, _SPARE_WIDTH_MM, _SPARE_LENGTH_MM = 3, 6, 25
_KERF_M = 0.003
LEVERAGE_MM = 75  # left on each end of a steam bend, because the last of a blank cannot be pulled to the form
_SPARE_STRIP_MM = 80  # the outer strips of a lamination go further round, and all slip in the glue
LEVELLING_M = 0.01  # of a blank's spare length, which is left on a foot until the chair is levelled
WASTE = 0.3  # of wood, for edges and faults, on top of the rough sizes
_STOCK = {
    Process.SAWN: ("plank", "along its length"),
    Process.TURNED: ("straight-grained square, turned", "along its length"),
    Process.GLUED_UP: ("planks glued edge to edge", "along its length, from side to side of the chair"),
    Process.LAMINATED: ("strips glued over a form; sizes laid flat", "along its length in every strip"),
    Process.STEAM_BENT: ("riven or straight-grained, to steam; sizes laid flat", "along its length, within 1 in 15"),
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

    @property
    def layers(self) -> int:
        """The number of planks that are glued face to face to make up its thickness."""
        is_planks = self.stock.material in WOODS and self.item.process is not Process.LAMINATED
        return round(self.rough[2] / self.stock.thickness) if is_planks else 1


def _finished_size(item: Item) -> Sequence[float]:
    shape = item.part.shape
    if isinstance(shape, Panel):
        if item.process is not Process.GLUED_UP and not item.is_under_cushion:
            return *shape.laid_flat, shape.thickness
        return item.size[[1, 0, 2] if item.grain_runs_along_y else [0, 1, 2]].tolist()
    if item.process is Process.TUBE:
        return shape.length, *shape.sections[0, :2]
    if item.is_disc:
        return *shape.sections[:, :2].max(axis=0), item.straight_length
    if item.is_measured_along:
        return item.straight_length, *shape.sections[:, :2].max(axis=0)
    if item.is_bent:
        return item.straight_length, np.ptp(item.finished.vertices @ shape.normal), bent_thickness(item)
    return item.size.tolist()


def _plank_for(thickness_mm: float) -> float:
    """Return the thickness in metres of the thinnest plank that planes down to this size."""
    return next((each for each in _PLANKS_MM if each >= round(thickness_mm) + _PLANED_OFF_MM), _PLANKS_MM[-1]) / 1000


def _plank_for_strips(item: Item, width: float, thickness: float) -> tuple[float, float]:
    """Return the thickness and the width of a plank for a lamination's strips, which are ripped or else resawn."""
    with_kerfs = thickness + _KERF_M * strips_in(item)
    if width <= THICKEST_WOOD_M:
        return _plank_for(1000 * width), with_kerfs
    return _PLANKS_MM[-1] / 1000, width * math.ceil(with_kerfs / THICKEST_WOOD_M)


def blank_of(item: Item) -> Blank:
    """Return the blank of an item that has one."""
    shape, process, material = item.part.shape, item.process, item.part.material.name
    is_tube = isinstance(shape, Rod) and process is Process.TUBE
    sizes = 1000 * np.array(_finished_size(item))
    length, (width, thickness) = round(sizes[0]), sizes[1:].round(1 if is_tube else 0).tolist()
    spare = {Process.STEAM_BENT: 2 * LEVERAGE_MM, Process.LAMINATED: _SPARE_STRIP_MM}.get(process, _SPARE_LENGTH_MM)
    spare += round(1000 * sum(item.horns.values()))
    rough = np.array([length + spare, width + _SPARE_WIDTH_MM, thickness]) / 1000
    stock, amount = Stock(material, float(rough[2])), rough[0] * rough[1]
    wood, (made_from, grain) = material.split()[-1], _STOCK[process]
    if item.is_disc:
        made_from, grain = "plank, turned on a faceplate", "across the disc"
    if item.grain_runs_along_y:
        grain = "along its length, from front to back of the chair"
    if process is Process.GLUED_UP and item.part.material is PLYWOOD:
        sheets = math.ceil(thickness / _SHEET_MM)
        stock, amount, rough[2] = Stock(material, _SHEET_MM / 1000), sheets * amount, sheets * _SHEET_MM / 1000
        made_from, grain = f"{sheets} sheets glued face to face", _STOCK[Process.SHEET][1]
    elif process in (Process.SAWN, Process.TURNED, Process.GLUED_UP, Process.STEAM_BENT):
        layers = math.ceil(thickness / round(1000 * THICKEST_WOOD_M))
        plank = _plank_for(thickness / layers)
        if layers > 1 and process in (Process.TURNED, Process.STEAM_BENT):  # a glue line would show, or steam apart
            layers, plank = 1, _SQUARE_STEP_MM * math.ceil((thickness + _PLANED_OFF_MM) / _SQUARE_STEP_MM) / 1000
        stock, amount, rough[2] = Stock(wood, plank), layers * amount, layers * plank
        if layers > 1:
            made_from = f"{layers} layers, glued face to face, of {made_from}"
    elif isinstance(shape, Rod) and is_tube:
        stock, amount, rough[1] = stock._replace(wall=shape.wall), rough[0], rough[2]
    elif process is Process.LAMINATED:
        plank, across = _plank_for_strips(item, rough[1], rough[2])
        stock, amount = Stock(wood, plank), rough[0] * across
    finished = (length / 1000, width / 1000, thickness / 1000)
    return Blank(item, finished, (rough[0], rough[1], rough[2]), stock, made_from, grain, float(amount))


def blanks_of(chair: Chair) -> list[Blank]:
    """Return the blanks of a chair that has an assembly. Weaving and cushions have none."""
    return [blank_of(item) for item in items_of(chair) if item.has_blank]


def by_stock(blanks: Sequence[Blank]) -> dict[tuple[Stock, bool], list[Blank]]:
    """Group the blanks by their stock, and by whether they are steamed, for which the wood is bought green."""
    groups = defaultdict(list)
    for blank in blanks:
        groups[blank.stock, blank.item.process is Process.STEAM_BENT].append(blank)
    return dict(sorted(groups.items()))
