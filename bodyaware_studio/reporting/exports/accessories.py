"""Describes what must be made or bought beside the chair's own parts: a covering, a cushion and a footrest."""

from dataclasses import dataclass
from typing import NamedTuple

from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.reporting.wording.fitting import covered_parts, footrest_needed
from bodyaware_studio.simulation.footing import FOOTREST_SIZE_M
from bodyaware_studio.simulation.materials import Surface

_FOOTREST_PLYWOOD_M, _TRIM_ALLOWANCE_M = 0.018, 0.01


class AccessoryPiece(NamedTuple):
    """A rectangle to cut. Its size is its length, width and thickness, in metres."""

    name: str
    quantity: int
    size: tuple[float, float, float]

    @property
    def rough(self) -> tuple[float, float, float]:
        """The size with an allowance for trimming."""
        length, width, thickness = self.size
        return length + _TRIM_ALLOWANCE_M, width + _TRIM_ALLOWANCE_M, thickness


@dataclass(frozen=True)
class Accessory:
    """A covering, a cushion or a footrest, whose pieces are all cut from one sheet."""

    material: str
    stock: str  # the sheet, such as "foam of ILD 35"
    pieces: list[AccessoryPiece]
    instructions: str

    def with_sizes(self, fmt: LengthFormat) -> str:
        """Return the instructions for a page that has no cut list."""
        sizes = "; ".join(f"{piece.name} ({piece.quantity}), {fmt(*piece.size)} {fmt.unit}" for piece in self.pieces)
        return f"{self.instructions} Cut from {self.material}: {sizes}."


def _foam(name: str, quantity: int, sides: tuple[float, float], thickness: float) -> AccessoryPiece:
    return AccessoryPiece(name, quantity, (max(sides), min(sides), thickness))


def _covering(foam: Surface, seat: Seat, fmt: LengthFormat) -> Accessory:
    thickness, stock = foam.foam_mm / 1000, f"foam of ILD {foam.ild:g}"
    pieces = [_foam("seat covering", 1, (seat.width, seat.depth), thickness)]
    if seat.back:
        pieces.append(_foam("back covering", 1, (seat.back.length, seat.width), thickness))
    if arms := [arm for arm in seat.arms if arm]:
        length, width = max(arm.front_z - seat.rear_z for arm in arms), max(arm.outer - arm.inner for arm in arms)
        pieces.append(_foam("arm covering", len(arms), (length, width), thickness))
    thick = fmt.with_unit(thickness)
    instructions = (
        f"Covering: {stock}, {thick} thick, on the {covered_parts(seat)}. The chair's sizes are to the outside of the "
        f"foam, and its parts leave no room for it: set the covered surfaces back by {thick}, or the seat will be "
        "that much too high. Any check of strength is of the parts as drawn."
    )
    return Accessory("foam", stock, pieces, instructions)


def _cushion(foam: Surface, seat: Seat, fmt: LengthFormat) -> Accessory:
    thickness, stock = foam.foam_mm / 1000, f"foam of ILD {foam.ild:g}"
    instructions = (
        f"Cushion: {stock}, {fmt.with_unit(thickness)} thick, trimmed to the seat. The chair is meant to be used with "
        f"it: it raises the seat from {fmt.with_unit(seat.height)} to {fmt.with_unit(seat.height + thickness)}."
    )
    return Accessory("foam", stock, [_foam("seat cushion", 1, (seat.width, seat.depth), thickness)], instructions)


def _footrest(height: float, fmt: LengthFormat) -> Accessory:
    (width, depth), sheet = FOOTREST_SIZE_M, _FOOTREST_PLYWOOD_M
    if height < 2 * sheet:
        pieces = [AccessoryPiece("footrest", 1, (width, depth, height))]
        method = "one board, or layers glued to that height"
    else:
        pieces = [
            AccessoryPiece("footrest top", 1, (width, depth, sheet)),
            AccessoryPiece("footrest side", 2, (depth, height - sheet, sheet)),
            AccessoryPiece("footrest rail", 1, (width - 2 * sheet, height - sheet, sheet)),
        ]
        method = "a top, glued and screwed onto two sides with a rail between them"
    instructions = f"Footrest: {fmt.with_unit(height)} high, loose; {method}. Its strength is not checked."
    return Accessory("plywood", f"plywood for a footrest {fmt.with_unit(height)} high", pieces, instructions)


def padding_of(result: Assessment, fmt: LengthFormat) -> list[Accessory]:
    """Return the covering and the cushion, which are the same whoever sits in the chair."""
    if result.seat is None:
        return []
    foams = ((_covering, result.support.surface), (_cushion, result.support.cushion))
    return [describe(foam, result.seat, fmt) for describe, foam in foams if foam.foam_mm]


def footrest_of(result: Assessment, fmt: LengthFormat) -> list[Accessory]:
    """Return this sitter's footrest, if they need one."""
    height = footrest_needed(result)
    return [_footrest(height, fmt)] if height else []
