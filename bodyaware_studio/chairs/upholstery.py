"""A chair's cushions: which parts they are, and the foam that each is made of."""

from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.chairs.assembly import Assembly, Part, Role
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.foam import PADDED_PLACES, Insert, Layer, Padding

_PLACES = {
    "seat_cushion": "seat", "back_cushion": "back", "headrest_cushion": "back", "arm_cushion": "arms",
    "side_cushion": "arms",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Cushion:
    """A part that is foam in a fabric cover. Its shape is a `Panel`, whose face is the side that is sat against."""

    part: Part
    where: str  # one of `PADDED_PLACES`
    layers: tuple[Layer, ...]  # from the face inward; a side cushion encloses its frame, and this is the foam over it
    insert: Insert | None = None


def layers_of(blueprint: Blueprint, where: str) -> tuple[Layer, ...]:
    """Return the foam of the seat, the back or the arms, from the face inward. A hard one has none."""
    prefix = "arm" if where == "arms" else where
    if (whole := blueprint.values.get(f"{prefix}_foam")) is None:
        return ()
    top = blueprint["top_foam"] if where == "seat" else 0.0
    lowest = Layer(round(whole - top, 6), blueprint[f"{prefix}_ild"])
    return (Layer(top, blueprint["top_ild"]), lowest) if top else (lowest,)


def insert_of(blueprint: Blueprint) -> Insert | None:
    if not blueprint.values.get("insert_width"):
        return None
    z = blueprint["insert_position"] - blueprint["seat_depth"] / 2
    return Insert(blueprint["insert_ild"], z, blueprint["insert_width"], blueprint["insert_length"])


def cushions_of(assembly: Assembly) -> list[Cushion]:
    """Return the chair's cushions, the seat's first. Of a pair, only the left one is given."""
    blueprint = assembly.blueprint
    placed = [(part, _PLACES[part.name]) for part in assembly.parts if part.role is Role.CUSHION]
    return [
        Cushion(part, where, layers_of(blueprint, where), insert_of(blueprint) if where == "seat" else None)
        for part, where in placed
    ]


def padding_of(assembly: Assembly) -> Padding | None:
    """Return the foam under each face of the assembly's `surface`, or None if the chair is hard."""
    if not assembly.blueprint.style.padded:
        return None
    parts, places = assembly.parts, np.full(len(assembly.surface.faces), -1, np.int8)
    ends = np.cumsum([0, *(part.quantity * len(part.shape.mesh.faces) for part in parts)])
    for part, start, end in zip(parts, ends, ends[1:], strict=False):
        if part.role is Role.CUSHION:
            places[start:end] = PADDED_PLACES.index(_PLACES[part.name])
    seat = assembly.guides.seat
    level = seat.rim(seat.depth / 2) - assembly.blueprint.values.get("seat_foam", 0.0) * float(np.hypot(1, seat.rise))
    return with_foam_of(Padding(places, seat_base=(level, seat.rise)), assembly.blueprint)


def with_foam_of(padding: Padding, blueprint: Blueprint) -> Padding:
    """Return the same cushions filled with this blueprint's foam, which must be as thick."""
    seat, back, arms = (layers_of(blueprint, where) for where in PADDED_PLACES)
    return replace(padding, seat=seat, back=back, arms=arms, insert=insert_of(blueprint))
