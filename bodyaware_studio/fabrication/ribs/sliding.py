"""Checks that a kit can be assembled in its stated order."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely

from bodyaware_studio.fabrication.ribs.kit import Kit, Piece
from bodyaware_studio.geometry.solids import to_solid

_SLIDE_M, _OVERLAP_M3 = 2.0, 1e-9  # the length of the slide, and the overlap that blocks it


def _swept(piece: Piece) -> Piece:
    """Return the volume that the piece sweeps as it slides into place."""
    assert piece.slide is not None
    way = -_SLIDE_M * piece.axes @ piece.slide
    if abs(way[2]) > 1e-6:
        origin = piece.origin - piece.slide * _SLIDE_M / 2
        return replace(piece, origin=origin, thickness=piece.thickness + _SLIDE_M)
    edges = np.array(list(pairwise(shapely.get_coordinates(piece.outline.exterior))))
    trails = shapely.convex_hull(shapely.multipoints(np.concatenate([edges, edges + way[:2]], axis=1)))
    outline = shapely.union_all([piece.outline, *trails[shapely.area(trails) > 1e-10]])
    return replace(piece, outline=outline.buffer(1e-7, 1))


def blocked_pieces(kit: Kit) -> list[str]:
    """Return the names of the pieces that cannot slide straight into place past the earlier ones."""
    placed, blocked = [to_solid(piece.mesh) for piece in kit.pieces], []
    for number, piece in enumerate(kit.pieces):
        if piece.slide is not None:
            path = to_solid(_swept(piece).mesh)
            if path.volume() <= 0 or any((path ^ other).volume() > _OVERLAP_M3 for other in placed[:number]):
                blocked.append(piece.name)
    return blocked
