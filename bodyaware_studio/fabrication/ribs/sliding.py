"""Whether a kit goes together in its stated order."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely

from bodyaware_studio.fabrication.ribs.kit import Kit, Piece
from bodyaware_studio.geometry.solids import to_solid

_SLID_FROM_M, _RUBS_M3 = 2.0, 1e-9


def _swept(piece: Piece) -> Piece:
    """All that it passes through on its way home."""
    assert piece.slide is not None
    way = -_SLID_FROM_M * piece.axes @ piece.slide
    if abs(way[2]) > 1e-6:
        return replace(
            piece, origin=piece.origin - piece.slide * _SLID_FROM_M / 2, thickness=piece.thickness + _SLID_FROM_M
        )
    edges = np.array(list(pairwise(shapely.get_coordinates(piece.outline.exterior))))
    trails = shapely.convex_hull(shapely.multipoints(np.concatenate([edges, edges + way[:2]], axis=1)))
    return replace(
        piece, outline=shapely.union_all([piece.outline, *trails[shapely.area(trails) > 1e-10]]).buffer(1e-7, 1)
    )


def blocked_pieces(kit: Kit) -> list[str]:
    """Those that cannot be slid home in a straight line from afar, with all the earlier ones in place."""
    placed, blocked = [to_solid(piece.mesh) for piece in kit.pieces], []
    for number, piece in enumerate(kit.pieces):
        if piece.slide is not None:
            path = to_solid(_swept(piece).mesh)
            if path.volume() <= 0 or any((path ^ other).volume() > _RUBS_M3 for other in placed[:number]):
                blocked.append(piece.name)
    return blocked
