"""The list of what to cut and what to buy, for a spreadsheet."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import trimesh

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.materials import WOODS
from bodyaware_studio.fabrication.workshop.items import items_of
from bodyaware_studio.fabrication.workshop.stock import WASTE, Blank, blank_of, by_stock
from bodyaware_studio.io.text import write_csv
from bodyaware_studio.reporting.exports.accessories import Accessory
from bodyaware_studio.reporting.exports.rule import LengthFormat
from bodyaware_studio.reporting.exports.subject import Subject

_SIZES = ("length_mm", "width_mm", "thickness_mm")
_ROUGH = tuple(f"rough_{size}" for size in _SIZES)
_HEADER = ("part", "quantity", "material", *_SIZES, *_ROUGH, "number", "stock", "grain", "buy")
_INCHES = ("finished_in", "rough_in")
_FOOT_M, _BOARD_FOOT_M3 = 0.3048, 0.3048**2 * 0.0254

_Row = dict[str, str | float | None]


def rough_size(blank: Blank, rule: LengthFormat) -> str:
    length, width, thickness = blank.rough
    return rule(length, width, rule.nominal(thickness) if blank.item.part.material.name in WOODS else thickness)


def _rounded_up(amount: float, decimals: int) -> str:
    return f"{math.ceil(amount * 10**decimals) / 10**decimals:g}"


def _area(square_metres: float, rule: LengthFormat) -> str:
    if rule.imperial:
        return f"{_rounded_up(square_metres / _FOOT_M**2, 1)} sq ft"
    return f"{_rounded_up(square_metres, 2)} m²"


def accessory_to_buy(accessory: Accessory, rule: LengthFormat) -> str:
    area = sum(piece.quantity * piece.rough[0] * piece.rough[1] for piece in accessory.pieces)
    return f"{accessory.stock}, {rule.with_unit(accessory.pieces[0].size[2])} thick: {_area(area, rule)}"


def to_buy(blanks: Sequence[Blank], rule: LengthFormat) -> str:
    """Of blanks that share their stock."""
    (material, thickness, wall), unit = blanks[0].stock, rule.unit
    amount = sum(blank.amount * blank.item.quantity for blank in blanks)
    longest = f"the longest piece is {rule(max(blank.rough[0] for blank in blanks))} {unit}"
    if wall:
        length = f"{_rounded_up(amount / _FOOT_M, 0)} ft" if rule.imperial else f"{_rounded_up(amount, 1)} m"
        return f"{material} tube of {rule.gauge(thickness)}, with a {rule.gauge(wall)} wall: {length}; {longest}"
    amount *= 1 + WASTE * (material in WOODS)
    area = _area(amount, rule)
    if material not in WOODS:
        return f"{material}, to finish {rule(thickness)} {unit} thick: {area}"
    volume = amount * rule.nominal(thickness)
    bulk = f"{_rounded_up(volume / _BOARD_FOOT_M3, 1)} board feet" if rule.imperial else f"{_rounded_up(volume, 4)} m³"
    return f"{material}, sawn {rule(rule.nominal(thickness))} {unit} thick: {area}, or {bulk}; {longest}"


def _rows(chair: Chair, rule: LengthFormat) -> Iterator[_Row]:
    """What to buy stands beside the first part of each stock, so that every row is a part."""
    blanks = [blank_of(item) for item in items_of(chair)]
    purchases = {group[0]: to_buy(group, rule) for group in by_stock(blanks).values()}
    for blank in blanks:
        item, sizes = blank.item, (round(1000 * float(size), 1) for size in (*blank.finished, *blank.rough))
        made_from = f"{blank.made_from}; {rule.gauge(blank.stock.wall)} wall" if blank.stock.wall else blank.made_from
        cells = [item.part.name, item.quantity, item.part.material.name, *sizes, item.number, made_from, blank.grain]
        cells += [purchases.get(blank), rule(*blank.finished), rough_size(blank, rule)]
        yield dict(zip((*_HEADER, *_INCHES), cells, strict=True))  # type: ignore[arg-type]


def _loose_rows(chair: Chair, rule: LengthFormat) -> Iterator[_Row]:
    """Of a chair that release 0.1.0 saved, all that is known is the smallest box round each part."""
    boxes: Counter[tuple[str, tuple[float, ...]]] = Counter()
    for name, mesh in chair.parts:
        vertices = mesh.vertices * [-1 if mesh.vertices[:, 0].max() < 0 else 1, 1, 1]  # a reflection is the same blank
        size = np.sort(trimesh.bounds.oriented_bounds(vertices, angle_digits=2)[1] * 1000).round(1)[::-1]
        boxes[name, tuple(size.tolist())] += 1
    for (name, box), count in boxes.items():
        sizes: _Row = dict(zip(_SIZES, box, strict=True))
        yield sizes | {"part": name, "quantity": count, "finished_in": rule(*(each / 1000 for each in box))}


def _accessory_rows(accessory: Accessory, first_number: int, rule: LengthFormat) -> Iterator[_Row]:
    for number, piece in enumerate(accessory.pieces, first_number):
        sizes = (round(1000 * float(size), 1) for size in (*piece.size, *piece.rough))
        row: _Row = dict(zip((*_SIZES, *_ROUGH), sizes, strict=True))
        yield row | {
            "part": piece.name,
            "quantity": piece.quantity,
            "material": accessory.material,
            "number": number,
            "stock": accessory.instructions,
            "buy": accessory_to_buy(accessory, rule) if number == first_number else None,
            "finished_in": rule(*piece.size),
            "rough_in": rule(*piece.rough),
        }


def write_cut_list(path: Path, subject: Subject) -> None:
    chair, rule = subject.result.chair, LengthFormat(subject.units.imperial)
    header = (*_HEADER, *(_INCHES if rule.imperial else ()), "note", "client")
    on_every_row: _Row = {"note": " ".join([subject.verdict, *subject.cautions]), "client": subject.client}
    rows = list((_rows if chair.tree else _loose_rows)(chair, rule))
    for accessory in subject.accessories:
        rows += _accessory_rows(accessory, len(rows) + 1, rule)
    write_csv(path, [header, *(list(map((row | on_every_row).get, header)) for row in rows)])
