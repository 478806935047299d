"""Checks a padded chair's cover patterns: their seams on the templates as drawn, and their sizes on its own mesh."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.fabrication.upholstering.covers import FAR, Cover, Fixing, covers_of, panel_of
from bodyaware_studio.geometry.mesh import face_area_vectors, unit
from bodyaware_studio.reporting.exports.shop.cover_templates import cover_template
from bodyaware_studio.reporting.exports.shop.tiling import Template

_ON_LINE_M = 1e-4


class CoverChecks(NamedTuple):
    """The worst of each measure, over all of a chair's covers."""

    seam_mm: float  # between a seam's two sides, from its first notch to any other
    girth_share: float  # by which the flat pieces miss the distance over the cushion, across it or along it
    area_share: float  # by which they miss its area; a cover of one piece is pleated, and is left out
    seams: int  # that were measured


def seam_distances(template: Template, notches: tuple[str, ...]) -> Array:
    """Return the distances from the first notch to each of the others, along the template's sewing line."""
    line = shapely.line_merge(shapely.MultiLineString(template.lines["hidden"]))
    places = {label: shapely.Point(at) for at, label in template.marks}
    if any(line.distance(places[label]) > _ON_LINE_M for label in notches):
        return np.full(len(notches) - 1, np.inf)
    steps = np.array([abs(line.project(places[b]) - line.project(places[a])) for a, b in pairwise(notches)])
    return np.cumsum(np.minimum(steps, line.length - steps) if line.is_closed else steps)


def _on_mesh(cover: Cover) -> tuple[Array, float]:
    """Return the girths across and along, and the area, of what a cover must cover, from the cushion's mesh.

    Unless it is a sleeve, the cover leaves the mesh where the wall ends, and falls straight to where it is stapled.
    """
    panel = panel_of(cover.cushion.part)
    places, mesh = panel.places, panel.mesh
    depths, is_outermost = (places[:, 2] + 1) / 2 * panel.thickness, np.abs(places[:, :2]).max(axis=1) > 1 - 1e-9
    last = panel.thickness if cover.fixing is Fixing.SLEEVE else depths[is_outermost].max()
    edges = np.unique(np.sort(mesh.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    lengths, is_covered = np.linalg.norm(np.diff(mesh.vertices[edges], axis=1)[:, 0], axis=1), depths < last + 1e-9
    on_middles = (is_covered[:, None] & (np.abs(places[:, 1::-1]) < 1e-9))[edges].all(axis=1)
    rim, fall = lengths @ (np.abs(depths - last) < 1e-9)[edges].all(axis=1), cover.depth - last
    areas = np.linalg.norm(face_area_vectors(mesh.vertices, mesh.faces), axis=1)
    return lengths @ on_middles + 2 * fall, float(areas @ is_covered[mesh.faces].all(axis=1) + rim * fall)


def _flat(cover: Cover) -> tuple[Array, float]:
    """Return the same, from the flat pieces. Each girth is measured as a rule would lie on them."""
    face, *strips = cover.pieces
    grid = face.patch.flat
    x, y = np.array(grid.shape[:2]) // 2
    rules = [grid[x, y] + np.outer([-1, 1], unit(line[-1] - line[0])) for line in (grid[:, y], grid[x])]
    girths = shapely.length(shapely.intersection(shapely.linestrings(rules), face.finished))
    if not strips:
        return girths, np.nan
    notched = zip(strips, cover.middles, strict=True)
    heights = [np.linalg.norm(strip.notches[label] - strip.notches[label + FAR]) for strip, label in notched]
    if cover.fixing is Fixing.SLEEVE:
        girths *= 2
    area = sum(piece.quantity * piece.finished.area for piece in cover.pieces) / cover.cushion.part.quantity
    return girths + [heights[1] + heights[3 if heights[3:] else 1], heights[0] + heights[2]], area


def check_covers(chair: Chair) -> CoverChecks:
    """Measure the covers of a chair that has cushions."""
    assert (assembly := chair.tree) is not None
    seams, girths, areas = [], [], [0.0]
    for cover in covers_of(assembly):
        drawn = {piece: cover_template(assembly, cover, piece) for piece in cover.pieces}
        for sides in cover.seams:
            first, second = (seam_distances(drawn[side.piece], side.notches) for side in sides)
            seams.append(np.inf if np.isinf([*first, *second]).any() else np.abs(first - second).max())
        (true_girths, true_area), (flat_girths, flat_area) = _on_mesh(cover), _flat(cover)
        girths.append(np.abs(flat_girths / true_girths - 1).max())
        areas += [abs(flat_area / true_area - 1)] if cover.seams else []
    return CoverChecks(1000 * float(max(seams, default=0.0)), float(max(girths)), max(areas), len(seams))
