"""Finds where a leg, a post, a rail or an arm passes through a piece of a cover, and how to cut the cloth round it."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.ndimage import map_coordinates

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Part
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.upholstering.covers import Cover, CoverPiece, Fixing
from bodyaware_studio.fabrication.upholstering.patches import ClothPatch
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_FINER = 5
_NARROWEST_M = 0.008  # wood that shows less of itself only dents the foam
_LONGEST_CUT_ROUND_M = 0.35  # round an opening; wood that shows more runs along the cloth, which is stapled to it
_IN_SLEEVE = ("arm", "side_rail", "rear_rail")
_SHORT_OF_WOOD_M = 0.006  # where a cut stops, since cloth gives as it is pulled


class Opening(NamedTuple):
    """The place on a flat piece where a part of the frame is in its way."""

    part: Part
    outline: shapely.Polygon
    cuts: list[Array]  # a Y from the cloth's edge; none if the cloth is only pressed aside, or ends there


def _refined(grid: Array) -> Array:
    places = np.meshgrid(*(np.linspace(0, size - 1, _FINER * (size - 1) + 1) for size in grid.shape[:2]), indexing="ij")
    return np.stack([map_coordinates(each, places, order=1) for each in np.moveaxis(grid, 2, 0)], axis=-1)


def _crossings(patch: ClothPatch, tree: TriangleTree) -> Array:
    """Return the flat points at which the patch's threads meet a surface."""
    found, grid = [], np.concatenate([_refined(patch.points), _refined(patch.flat)], axis=-1)
    for axis in (0, 1):
        starts, runs = np.delete(grid, -1, axis).reshape(-1, 5), np.diff(grid, axis=axis).reshape(-1, 5)
        lengths = np.linalg.norm(runs[:, :3], axis=1)
        shares = tree.cast(starts[:, :3], runs[:, :3] / lengths[:, None], float(lengths.max()))[0] / lengths
        met = shares <= 1
        found.append(starts[met, 3:] + shares[met, None] * runs[met, 3:])
    return np.concatenate(found)


def _breadth(outline: shapely.Polygon) -> float:
    return 2 * float(shapely.maximum_inscribed_circle(outline, 1e-4).length)


def _y_cut(piece: CoverPiece, outline: shapely.Polygon) -> list[Array]:
    """Return a cut in from a stapled edge, which forks towards the wood's two far corners."""
    centre = shapely.get_coordinates(outline.centroid)[0]
    if piece.tails:
        run = min(piece.tails, key=lambda tail: shapely.LineString(tail[0]).distance(outline))[1]
        stem = shapely.LineString([centre, centre + run / np.linalg.norm(run)]).intersection(piece.cut.exterior)
    else:
        stem = piece.cut.exterior
    start = shapely.get_coordinates(shapely.shortest_line(stem, outline.centroid))[0]
    inner = outline.buffer(-min(_SHORT_OF_WOOD_M, 0.3 * _breadth(outline)), join_style="mitre")
    points, way = shapely.get_coordinates(inner) - centre, (centre - start) / np.linalg.norm(centre - start)
    tips = [centre + points[(points @ (way + side * way[::-1] * [1, -1])).argmax()] for side in (-1, 1)]
    return [np.array([start, centre]), np.array([tips[0], centre, tips[1]])]


def openings_in(assembly: Assembly, cover: Cover, piece: CoverPiece) -> list[Opening]:
    """Return the openings in a piece, or in the left half of a symmetrical one.

    A cover that wraps a board is cut only where the board is notched too.
    """
    in_way = [part for cushion, part in assembly.clearances if cushion is cover.cushion.part]
    notched = [part for base, part in assembly.clearances if base is cover.base]
    openings, is_sleeve = [], cover.fixing is Fixing.SLEEVE
    for part in in_way if cover.fixing is not Fixing.ARM else ():
        # A sleeve ends at the back post, and encloses the arm and the side rail.
        is_hidden = is_sleeve and (part.name in _IN_SLEEVE or not (part.paired or piece is cover.pieces[0]))
        if is_hidden or not isinstance(part.shape, Rod):
            continue
        points = _crossings(piece.patch, TriangleTree.of(part.shape.mesh))
        outline = shapely.multipoints(points).convex_hull.simplify(0.0003)
        if outline.area and _breadth(outline) > _NARROWEST_M:
            is_cut = (is_sleeve or part in notched) and outline.length < _LONGEST_CUT_ROUND_M
            openings.append(Opening(part, outline, _y_cut(piece, outline) if is_cut else []))
    return openings
