"""Draws the pieces of each cushion's cover as full-size templates."""

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.fabrication.upholstering.covers import Cover, CoverPiece, Fixing, Symmetry
from bodyaware_studio.fabrication.upholstering.release_cuts import openings_in
from bodyaware_studio.reporting.exports.pen import clip_lines
from bodyaware_studio.reporting.exports.shop.tiling import Template

_ARROW_M, _BARB = 0.05, 0.005 * np.exp(0.4j)
_PAST_FOLD_M = 0.004


def how_to_cut(piece: CoverPiece) -> str:
    if piece.symmetry is Symmetry.SYMMETRICAL:
        return "cut 1, flipping this half on the middle line"
    return "cut 2, one of them reversed" if piece.quantity == 2 else f"cut {piece.quantity}, half of them reversed"


def _arrow(middle: Array, way: Array, length: float) -> Array:
    heading = complex(*way)
    points = heading * (length / 2 - np.array([length, 0, _BARB, 0, _BARB.conjugate()]))
    return middle + np.column_stack([points.real, points.imag])


def _tick(piece: CoverPiece, notch: Array) -> Array:
    """Return the line that carries a notch out through the allowance, square to the seam."""
    inside = shapely.get_coordinates(piece.finished.intersection(shapely.Point(notch).buffer(0.003)).centroid)[0]
    return np.array([notch, notch + piece.allowance * (notch - inside) / np.linalg.norm(notch - inside)])


def cover_template(assembly: Assembly, cover: Cover, piece: CoverPiece) -> Template:
    """Return a piece's template. Of a symmetrical one, only the half towards the sitter's left is drawn."""
    template = Template(f"{cover.cushion.part.label}, {piece.name}", how_to_cut(piece))
    is_halved, (_, low, _, high) = piece.symmetry is Symmetry.SYMMETRICAL, piece.cut.bounds
    # The top or rear boxing is seen from behind the chair, so its left half lies towards -X.
    side = -1.0 if sum(x for x, _ in piece.notches.values()) < 0 else 1.0
    left, right = sorted([0.0, 9 * side]) if is_halved else (-9.0, 9.0)
    shown = (left, -9.0, right, 9.0)
    lines = {"visible": [piece.cut], "hidden": [piece.finished], "opening": []}
    if cover.fixing is Fixing.ARM:
        lines["station"] = [cover.foam_outline]
    for opening in openings_in(assembly, cover, piece):
        lines["opening"].append(opening.outline)
        template.lines["contour"] += opening.cuts
        seen = shapely.clip_by_rect(opening.outline, *shown)
        template.depths += [(at, opening.part.label) for at in shapely.get_coordinates(seen.centroid)]
    for style, shapes in lines.items():
        template.lines[style] += clip_lines([shapely.get_coordinates(each) for each in shapes], shown)
    if is_halved:
        template.lines["guide"].append(np.array([[0, low - _PAST_FOLD_M], [0, high + _PAST_FOLD_M]]))
    for label, notch in piece.notches.items():
        template.lines["sightline"].append(_tick(piece, notch))
        template.marks.append((notch, label))
    inside = shapely.clip_by_rect(piece.finished, *shown)
    middle, room = shapely.get_coordinates(inside.centroid)[0], np.ptp(shapely.get_coordinates(inside), axis=0)
    template.lines["station"].append(_arrow(middle, piece.nap, min(_ARROW_M, 0.6 * float(room @ np.abs(piece.nap)))))
    template.labels.append((middle, f"{template.name.capitalize()}: {template.caption}"))
    return template


def cover_templates(assembly: Assembly, covers: list[Cover]) -> list[Template]:
    return [cover_template(assembly, cover, piece) for cover in covers for piece in cover.pieces]
