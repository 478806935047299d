"""Lists the pieces of foam that a chair's cushions are built from."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.chairs.foam import BEVEL_M, SHEETS_MM, Insert
from bodyaware_studio.fabrication.upholstering.covers import SEAM_ALLOWANCE_M, Cover, Fixing, covers_of, panel_of

OVERSIZE_M = 0.006  # all round, so that the foam fills its cover; assumed
_PACKING_ILD = 65  # firm enough to give the foam over it the hard backing that is simulated; assumed
_Sides = tuple[float, float]


class FoamPiece(NamedTuple):
    """A piece to cut from a sheet. Its sides are a length and a width, in metres."""

    cushion: Part
    kind: str  # such as "top layer"; empty for a cushion's main piece
    quantity: int  # in the whole chair
    ild: float
    thickness: float
    finished: _Sides
    rough: _Sides

    @property
    def label(self) -> str:
        return f"{self.cushion.label} {self.kind}".strip()

    @property
    def area(self) -> float:
        """The square metres of sheet for all of them."""
        return self.quantity * self.rough[0] * self.rough[1]


def _sides(outline: shapely.Polygon) -> _Sides:
    width, length = sorted(np.ptp(shapely.get_coordinates(outline), axis=0).tolist())
    return length, width


def _piece(cushion: Part, kind: str, quantity: int, ild: float, thickness: float, sides: _Sides) -> FoamPiece:
    """Return a piece whose blank is large enough to be cut oversize, or to its cover's cutting line."""
    length, width = sorted((round(each, 3) for each in sides), reverse=True)
    spare = 2 * max(OVERSIZE_M, SEAM_ALLOWANCE_M)
    return FoamPiece(cushion, kind, quantity, ild, thickness, (length, width), (length + spare, width + spare))


def insert_ovals(insert: Insert) -> tuple[shapely.Polygon, shapely.Polygon]:
    """Return the insert's outlines about its middle, on its top and underneath. The second may be empty."""
    angles = np.linspace(0, 2 * np.pi, 180, endpoint=False)
    middle = shapely.Polygon(np.column_stack([insert.width * np.cos(angles), insert.length * np.sin(angles)]) / 2)
    return middle.buffer(BEVEL_M / 2), middle.buffer(-BEVEL_M / 2)


def _round_frame(assembly: Assembly, cover: Cover) -> list[FoamPiece]:
    """Return the foam of the side cushions: a sheet on each face, a border, and packing under them."""
    part, (thickness, ild), named = cover.cushion.part, cover.cushion.layers[0], {p.name: p for p in assembly.parts}
    sides, frame, infill = _sides(cover.foam_outline), cover.depth - 2 * thickness, panel_of(named["side_panel"])
    border = sum(each.finished.bounds[2] - each.finished.bounds[0] for each in cover.pieces[2:])
    packing = next((each / 1000 for each in SHEETS_MM if each / 1000 >= frame - infill.thickness), SHEETS_MM[-1] / 1000)
    return [
        _piece(part, "", 2, ild, thickness, sides),
        _piece(part, "inside", 2, ild, thickness, sides),
        _piece(part, "border", 2, ild, thickness, (math.ceil(100 * border) / 100, frame)),
        _piece(part, "packing", 2, _PACKING_ILD, packing, infill.laid_flat),
    ]


def _pieces_of(assembly: Assembly, cover: Cover) -> list[FoamPiece]:
    if cover.fixing is Fixing.SLEEVE:
        return _round_frame(assembly, cover)
    part, (*upper, lowest), insert = cover.cushion.part, cover.cushion.layers, cover.cushion.insert
    sides = (
        panel_of(cover.base).laid_flat if cover.base and cover.fixing is Fixing.BOARD else _sides(cover.foam_outline)
    )
    pieces = [_piece(part, "", part.quantity, lowest.ild, lowest.thickness, sides)]
    if insert:
        pieces.append(_piece(part, "insert", 1, insert.ild, lowest.thickness, _sides(insert_ovals(insert)[0])))
    return pieces + [_piece(part, "top layer", 1, layer.ild, layer.thickness, sides) for layer in upper]


def foam_pieces_of(assembly: Assembly) -> list[FoamPiece]:
    """Return each cushion's pieces, with its main piece first."""
    return [piece for cover in covers_of(assembly) for piece in _pieces_of(assembly, cover)]
