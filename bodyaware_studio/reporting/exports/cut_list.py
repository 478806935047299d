"""Writes the list of what to cut and what to buy, for a spreadsheet."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import trimesh

from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import FOAM, WOODS
from bodyaware_studio.fabrication.joinery.hardware import hardware_of
from bodyaware_studio.fabrication.upholstering.covers import panel_of
from bodyaware_studio.fabrication.upholstering.needs import upholstery_needs
from bodyaware_studio.fabrication.workshop.forms import BendingForm
from bodyaware_studio.fabrication.workshop.items import Process
from bodyaware_studio.fabrication.workshop.stock import WASTE, Blank, blank_of, blanks_of, by_stock
from bodyaware_studio.io.text import write_csv
from bodyaware_studio.reporting.exports.accessories import Accessory
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.exports.supplies import (
    FOOT_M,
    area_to_buy,
    describe_cover_purchases,
    describe_foam_purchases,
    describe_weave_purchase,
    hardware_size,
    round_up,
)
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.text import join_and

_SIZES = ("length_mm", "width_mm", "thickness_mm")
_ROUGH = tuple(f"rough_{size}" for size in _SIZES)
_HEADER = ("part", "quantity", "material", *_SIZES, *_ROUGH, "number", "stock", "grain", "buy", "hardware")
_INCHES = ("finished_in", "rough_in")
_FORM_SHEET_M, _BEHIND_FORM_M = 0.018, 0.06  # the second is the sheet on each side of the curve, to clamp on
_BOARD_FOOT_M3 = FOOT_M**2 * 0.0254

_Row = list[str | float | None]  # in the order of `_HEADER` and `_INCHES`


def finished_size(blank: Blank, fmt: LengthFormat) -> str:
    length, diameter, _ = blank.finished
    return f"{fmt(length)} × ⌀{fmt.gauge(diameter)}" if blank.stock.wall else fmt(*blank.finished)


def rough_size(blank: Blank, fmt: LengthFormat) -> str:
    length, width, thickness = blank.rough
    if blank.stock.wall:
        return fmt(length)
    is_planks = blank.stock.material in WOODS and blank.item.process is not Process.LAMINATED
    return fmt(length, width, fmt.nominal(thickness) if is_planks else thickness)


def describe_accessory_purchase(accessory: Accessory, fmt: LengthFormat) -> str:
    area = sum(piece.quantity * piece.rough[0] * piece.rough[1] for piece in accessory.pieces)
    return f"{accessory.stock}, {fmt.with_unit(accessory.pieces[0].size[2])} thick: {area_to_buy(area, fmt)}"


def describe_purchase(blanks: Sequence[Blank], fmt: LengthFormat) -> str:
    """Say how much to buy for blanks that are all cut from the same stock."""
    (material, thickness, wall), unit = blanks[0].stock, fmt.unit
    amount = sum(blank.amount * blank.item.quantity for blank in blanks)
    longest = f"the longest piece is {fmt(max(blank.rough[0] for blank in blanks))} {unit}"
    if wall:
        length = f"{round_up(amount / FOOT_M, 0)} ft" if fmt.imperial else f"{round_up(amount, 1)} m"
        return f"{material} tube of {fmt.gauge(thickness)}, with a {fmt.gauge(wall)} wall: {length}; {longest}"
    if material not in WOODS:
        return f"{material}, to finish {fmt(thickness)} {unit} thick: {area_to_buy(amount, fmt)}"
    kind, uses = "sawn", ""
    if blanks[0].item.process is Process.STEAM_BENT:
        spares = {blank.item.part.label: blank.amount for blank in sorted(blanks, key=lambda each: each.amount)}
        amount += sum(spares.values())
        kind, uses = (
            "green or air-dried for bending, riven or sawn to",
            f"; this includes a spare {join_and(list(spares))}",
        )
    elif laminated := [blank.item.title for blank in blanks if blank.item.process is Process.LAMINATED]:
        uses = f"; the strips for the {join_and(laminated)} are sawn from this"
    amount *= 1 + WASTE
    area, volume = area_to_buy(amount, fmt), amount * fmt.nominal(thickness)
    bulk = f"{round_up(volume / _BOARD_FOOT_M3, 1)} board feet" if fmt.imperial else f"{round_up(volume, 4)} m³"
    return f"{material}, {kind} {fmt(fmt.nominal(thickness))} {unit} thick: {area}, or {bulk}; {longest}{uses}"


def describe_form_purchase(forms: Sequence[BendingForm], fmt: LengthFormat) -> str:
    """Say how much sheet the bending forms take. Each is stacked as thick as its widest blank, and keeps its offcut."""
    area = 0.0
    for form in forms:
        length, rise = np.ptp(form.face, axis=0)
        layers = math.ceil(max(blank_of(item).rough[1] for item in form.items) / _FORM_SHEET_M)
        area += layers * length * (rise + 2 * _BEHIND_FORM_M)
    return f"plywood or MDF for the bending forms, {fmt.with_unit(_FORM_SHEET_M)} thick: {area_to_buy(area, fmt)}"


def _part_rows(chair: Chair, fmt: LengthFormat) -> Iterator[_Row]:
    """Yield a row for each part. What to buy goes beside the first part of each stock, so that every row is a part."""
    assert chair.tree is not None
    blanks, hardware = blanks_of(chair), hardware_of(chair.tree)
    if weave := chair.tree.weave:
        seat: dict[str, str | float] = {"part": chair.tree.seat.name, "quantity": 1, "material": weave.material.name}
        seat |= {"number": 1, "stock": "woven over its rails", "buy": describe_weave_purchase(weave, fmt)}
        size = *sorted((2 * weave.front[0], weave.depth), reverse=True), weave.rail_height
        if chair.tree.blueprint.style.webbed:
            seat["stock"], size = "straps stapled on its rails", (*size[:2], panel_of(chair.tree.seat).thickness)
        seat |= dict(zip(_SIZES + _ROUGH, 2 * [round(1000 * float(each)) for each in size], strict=True))
        yield [*map(seat.get, _HEADER), fmt(*size), fmt(*size)]
    purchases = {group[0]: describe_purchase(group, fmt) for group in by_stock(blanks).values()}
    for blank in blanks:
        item, sizes = blank.item, (round(1000 * float(size), 1) for size in (*blank.finished, *blank.rough))
        made_from = f"{blank.made_from}; {fmt.gauge(blank.stock.wall)} wall" if blank.stock.wall else blank.made_from
        material = blank.stock.material if item.process is Process.STEAM_BENT else item.part.material.name
        cells: _Row = [item.part.name, item.quantity, material, *sizes, item.number, made_from]
        fittings = "; ".join(
            f"{each.count} × {each.kind.value} ({hardware_size(each, fmt)}), {each.where}"
            for each in hardware
            if each.joint.part is item.part
        )
        yield [*cells, blank.grain, purchases.get(blank), fittings, finished_size(blank, fmt), rough_size(blank, fmt)]


def _foam_rows(assembly: Assembly, fmt: LengthFormat) -> Iterator[_Row]:
    """Yield a row for each piece of foam, with its cushion's number. The first also has what the covers need."""
    if (needs := upholstery_needs(assembly)) is None:
        return
    purchases = describe_foam_purchases(needs, fmt)
    purchases[needs.foam[0]] = "; ".join([purchases[needs.foam[0]], *describe_cover_purchases(needs, fmt)])
    for piece in needs.foam:
        finished, rough = ((*sides, piece.thickness) for sides in (piece.finished, piece.rough))
        sizes = (round(1000 * float(size), 1) for size in (*finished, *rough))
        name, number = piece.label.replace(" ", "_"), assembly.parts.index(piece.cushion) + 1
        cells: _Row = [name, piece.quantity, FOAM.name, *sizes, number, f"sheet of ILD {piece.ild:g}", None]
        yield [*cells, purchases.get(piece), None, fmt(*finished), fmt(*rough)]


def _bounding_box_rows(chair: Chair, fmt: LengthFormat) -> Iterator[_Row]:
    """Yield a row for each part of a chair without joints, sized by the smallest box round the part."""
    boxes: Counter[tuple[str, tuple[float, ...]]] = Counter()
    for name, mesh in chair.parts:
        vertices = mesh.vertices * [-1 if mesh.vertices[:, 0].max() < 0 else 1, 1, 1]  # a reflection is the same blank
        size = np.sort(trimesh.bounds.oriented_bounds(vertices, angle_digits=2)[1] * 1000).round(1)[::-1]
        boxes[name, tuple(size.tolist())] += 1
    for (name, box), count in boxes.items():
        cells: dict[str, str | float] = {**dict(zip(_SIZES, box, strict=True)), "part": name, "quantity": count}
        yield [*map(cells.get, _HEADER), fmt(*(each / 1000 for each in box)), None]


def _accessory_rows(accessory: Accessory, first_number: int, fmt: LengthFormat) -> Iterator[_Row]:
    for number, piece in enumerate(accessory.pieces, first_number):
        sizes = (round(1000 * float(size), 1) for size in (*piece.size, *piece.rough))
        purchase = describe_accessory_purchase(accessory, fmt) if number == first_number else None
        cells: _Row = [piece.name, piece.quantity, accessory.material, *sizes, number, accessory.instructions, None]
        yield [*cells, purchase, None, fmt(*piece.size), fmt(*piece.rough)]


def write(path: Path, subject: Subject) -> None:
    chair, fmt = subject.result.chair, subject.length_format
    rows = list(_part_rows(chair, fmt) if chair.tree else _bounding_box_rows(chair, fmt))
    numbered = len(chair.tree.parts) if chair.tree else len(rows)
    rows += _foam_rows(chair.tree, fmt) if chair.tree else []
    for accessory in subject.accessories:
        rows += _accessory_rows(accessory, numbered + 1, fmt)
        numbered += len(accessory.pieces)
    header, note = (*_HEADER, *_INCHES) if fmt.imperial else _HEADER, " ".join([subject.verdict, *subject.cautions])
    write_csv(path, [(*header, "note", "client"), *([*row[: len(header)], note, subject.client] for row in rows)])
