"""The quantity take-off: how much of each material and each operation a chair takes, measured on its model."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bodyaware_studio.chairs.assembly import Assembly, JointKind
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import FOAM, STOCK_TUBES_MM, WOODS
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.hardware import hardware_of
from bodyaware_studio.fabrication.quoting.price_list import NAIL, tube_item
from bodyaware_studio.fabrication.ribs.kit import Kit
from bodyaware_studio.fabrication.upholstering.needs import UpholsteryNeeds, upholstery_needs
from bodyaware_studio.fabrication.upholstering.roll import ROLL_WIDTH_M
from bodyaware_studio.fabrication.workshop.bends import bends_of, rolled_from
from bodyaware_studio.fabrication.workshop.forms import forms_of
from bodyaware_studio.fabrication.workshop.items import Process
from bodyaware_studio.fabrication.workshop.stock import Blank, blanks_of, by_stock
from bodyaware_studio.geometry.mesh import face_area_vectors

_FLAT_M = 0.002  # a seat that is hollowed by less needs no saddling
_MADE_BY = {
    Process.TURNED: "turning",
    Process.STEAM_BENT: "steam bending",
    Process.LAMINATED: "laminating",
    Process.PRESSED: "laminating",
}
_CUT_BY = {
    **dict.fromkeys((JointKind.TENON, JointKind.THROUGH_TENON, JointKind.HOUSING, JointKind.SPLICE), "mortises"),
    **dict.fromkeys((JointKind.ROUND_TENON, JointKind.WEDGED), "drilling"),
    JointKind.WELD: "welding",
}


class Usage(NamedTuple):
    """An amount of a material. What is bought is `amount` × (1 + `waste`) × `times` / `over`, which are assumptions."""

    amount: float
    detail: str = ""
    waste: str = ""
    times: str = ""
    over: str = ""

    @property
    def allowances(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.waste, self.times, self.over)))


@dataclass(frozen=True, eq=False)
class Takeoff:
    """One chair's materials and operations, by their names in the price list."""

    materials: dict[str, Usage]
    operations: dict[str, float]  # how often each is done
    bent_shapes: Counter[str]  # the number of forms, by the name of the part


def _stock_usage(blanks: Sequence[Blank]) -> tuple[str, Usage]:
    """Return the item that these blanks, which are all of one stock, are cut from."""
    (material, thickness, wall), amount = blanks[0].stock, sum(each.amount * each.item.quantity for each in blanks)
    size = f"{1000 * thickness:.3g} mm"
    if wall:
        sold = min(STOCK_TUBES_MM, key=lambda each: abs(each - 1000 * thickness))
        return tube_item(sold), Usage(amount, f"{1000 * wall:.3g} mm wall", "tube waste")
    if material in WOODS:
        return material, Usage(amount * thickness, size, "timber waste")
    if blanks[0].item.process is Process.PRESSED:
        return "veneer", Usage(amount * thickness, f"pressed to {size}", "sheet waste", over="veneer thickness")
    return "plywood", Usage(amount, size, "sheet waste")


def _bought_pieces(assembly: Assembly) -> Iterator[tuple[str, Usage]]:
    for each in hardware_of(assembly):
        yield each.kind.value, Usage(each.count, " × ".join(f"{1000 * size:.3g}" for size in each.size) + " mm")
    if weave := assembly.weave:
        yield weave.material.name, Usage(weave.length, weave.specification)
        if weave.nails:
            yield NAIL, Usage(weave.nails)


def _upholstery_usages(needs: UpholsteryNeeds) -> Iterator[tuple[str, Usage]]:
    for piece in needs.foam:
        detail = f"{1000 * piece.thickness:.3g} mm of ILD {piece.ild:g}"
        yield FOAM.name, Usage(piece.area * piece.thickness, detail, "foam waste")
    fabric = needs.assembly.blueprint.fabric
    if needs.is_leather:
        yield "leather", Usage(needs.hide, fabric)
    else:
        yield "fabric", Usage(needs.roll.length, f"{fabric}, {ROLL_WIDTH_M:g} m wide")
    amounts = {"wadding": needs.wadding, "lining": needs.lining, "piping cord": needs.piping, "gimp": needs.gimp}
    yield from ((item, Usage(amount)) for item, amount in (amounts | {"staple": needs.staples}).items() if amount)


def _upholstery_operations(needs: UpholsteryNeeds) -> dict[str, float]:
    return {
        "cutting foam": sum(piece.quantity for piece in needs.foam),
        "cutting covers": sum(cut.quantity for cut in needs.cuts),
        "sewing": needs.seams,
        "covering": sum(cover.cushion.part.quantity for cover in needs.covers),
    }


def _summed(usages: Sequence[tuple[str, Usage]], finished_area: float) -> dict[str, Usage]:
    """Return one usage for each item, with the finish and the sundries that every chair takes."""
    groups = defaultdict(list)
    for item, usage in usages:
        groups[item].append(usage)
    summed = {
        item: group[0]._replace(
            amount=sum(each.amount for each in group), detail=", ".join(dict.fromkeys(each.detail for each in group))
        )
        for item, group in groups.items()
    }
    return summed | {"finish": Usage(finished_area, times="finish needed"), "sundries": Usage(1)}


def _operations_on(blank: Blank) -> Iterator[tuple[str, int]]:
    """Yield what is done to make one part, and how often."""
    item, process, shape = blank.item, blank.item.process, blank.item.part.shape
    yield "preparing stock", 1
    if process in _MADE_BY:
        yield _MADE_BY[process], 1
    if process is Process.TUBE and isinstance(shape, Rod):
        yield "tube bending", len(bends_of(shape)) + (rolled_from(shape) is not None)
    elif process is Process.GLUED_UP or blank.rough[2] > 1.5 * blank.stock.thickness:
        yield "gluing up", 1
    if item.is_bent and item.is_round and process is not Process.TUBE:
        yield "turning", 1
    elif item.is_curved and process not in (Process.TUBE, Process.STEAM_BENT, Process.LAMINATED):
        yield "shaping", 1


def _seat_operations(assembly: Assembly) -> dict[str, int]:
    blueprint, style, weave = assembly.blueprint, assembly.blueprint.style, assembly.weave
    return {
        "saddling": style.plank and style.contoured and blueprint["seat_cup"] + blueprint["seat_dish"] > _FLAT_M,
        "contouring foam" if style.cushioned_seat else "carving": blueprint.carving is not None,
        "weaving": style.woven,
        "fitting webbing": weave.warps + weave.wefts if weave and style.webbed else 0,
    }


def _surface_area(blank: Blank) -> float:
    mesh = blank.item.finished
    return blank.item.quantity * float(np.linalg.norm(face_area_vectors(mesh.vertices, mesh.faces), axis=1).sum())


@lru_cache(maxsize=32)  # a whole set, whose every member's record needs them all
def takeoff_of_parts(chair: Chair) -> Takeoff:
    """Measure a chair that has an assembly."""
    assert (assembly := chair.tree) is not None
    blanks, counts = blanks_of(chair), Counter[str](_seat_operations(assembly))
    for blank in blanks:
        for operation, count in _operations_on(blank):
            counts[operation] += count * blank.item.quantity
    for joint in assembly.joints:
        if joint.kind is not JointKind.WRAPPED:
            counts.update(dict.fromkeys(filter(None, ["assembly", _CUT_BY.get(joint.kind)]), 1 + int(joint.paired)))
    shapes = Counter(form.items[0].part.name for form in forms_of(blank.item for blank in blanks))
    shapes.update(blank.item.part.name for blank in blanks if blank.item.process is Process.PRESSED)
    area = math.fsum(map(_surface_area, blanks))
    usages = [*map(_stock_usage, by_stock(blanks).values()), *_bought_pieces(assembly)]
    operations = {**counts, "finishing": area}
    if needs := upholstery_needs(assembly):
        usages += _upholstery_usages(needs)
        operations |= _upholstery_operations(needs)
    return Takeoff(_summed(usages, area), operations, shapes)


def takeoff_of_kit(kit: Kit, sheets: int) -> Takeoff:
    """Measure a plywood chair that is cut from so many whole sheets."""
    ply = kit.plywood
    size = " × ".join(f"{1000 * side:g}" for side in (ply.length, ply.width, ply.thickness))
    plywood = Usage(sheets * ply.length * ply.width, f"whole sheets of {size} mm: {sheets}")
    area = sum(2 * piece.outline.area + piece.outline.length * piece.thickness for piece in kit.pieces)
    operations = {"routing": sheets, "assembly": len(kit.pieces), "finishing": area}
    return Takeoff(_summed([("plywood", plywood)], area), operations, Counter())
