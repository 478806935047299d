"""Draws a chair's upholstery: its cushions in their fabric, any piped seams, and the boards that the fabric wraps."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Part, both_sides
from bodyaware_studio.chairs.covered_boards import covered_boards
from bodyaware_studio.chairs.fabrics import FABRICS
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import cross
from bodyaware_studio.chairs.runners import Roll
from bodyaware_studio.chairs.upholstery import cushions_of
from bodyaware_studio.fabrication.upholstering.covers import is_boxed
from bodyaware_studio.geometry.mesh import Mesh, join, unit
from bodyaware_studio.geometry.rounded_box import grid_boundary, triangulate_grid
from bodyaware_studio.reporting.rendering.cloth import CLOTH_TILE_M, cloth_tile
from bodyaware_studio.reporting.rendering.denting import Dents
from bodyaware_studio.reporting.rendering.shading import Drawable, ShadedMesh, shade_smooth
from bodyaware_studio.simulation.scene import Sag

_CELLS_M = {"seat": 0.019, "back": 0.028}  # of a cushion's mesh in an adult's chair, fine enough to show a dent
_TUCKED_EDGE_M = 0.003  # the radius at which a cover leaves the foam for its board or its frame
_AT_REST = Roll()
_PIPING_M, _PIPING_SIDES = 0.004, 5  # its radius


class _Cover(NamedTuple):
    """A piece of the fabric, with no sitter on it."""

    part: str
    where: str  # one of `PADDED_PLACES`, or empty if it lies on a board
    mesh: Mesh
    uv: Array


def _finer(panel: Panel, cell: float) -> Panel:
    across, along = np.maximum(2 * np.ceil(np.array(panel.form.size) / (2 * cell)), panel.cells)
    return replace(panel, cells=(int(across), int(along)))


def _drawn_down(panel: Panel, scale: float) -> Mesh:
    """Return the cushion in a cover that runs straight from the rounded edge of its face down to what carries it."""
    square = replace(panel, edge=scale * _TUCKED_EDGE_M).mesh
    return Mesh(np.where(panel.places[:, 2:] > 1e-9, square.vertices, panel.mesh.vertices), square.faces)


def _unfolded(panel: Panel) -> Array:
    """Return texture coordinates that run on from the panel's face down its sides."""
    places = panel.places
    depths = (places[:, 2:] + 1) / 2 * panel.thickness
    return places[:, :2] * (np.array(panel.form.size) / 2 + depths) / CLOTH_TILE_M


def _seams(panel: Panel) -> Array:
    """Return the (2, n, 3) loops that run round the middle of the panel's two rounded edges."""
    grid = np.arange((panel.cells[0] + 1) * (panel.cells[1] + 1)).reshape(panel.cells[0] + 1, -1)
    rings = panel.mesh.vertices[2 * grid.size :].reshape(-1, len(grid_boundary(grid)), 3)
    return (rings[[0, -1]] + rings[[1, -2]]) / 2


def _piping(seam: Array, radius: float) -> Mesh:
    """Return a cord along a closed, nearly flat loop."""
    along = unit(np.roll(seam, -1, axis=0) - np.roll(seam, 1, axis=0))
    outward = unit(cross(along, cross(seam - seam.mean(axis=0), along).sum(axis=0)))
    turns = 2 * np.pi * np.arange(_PIPING_SIDES)[:, None, None] / _PIPING_SIDES
    points = seam + radius * (np.cos(turns) * outward + np.sin(turns) * cross(along, outward))
    nodes = np.pad(np.arange(points[..., 0].size).reshape(points.shape[:2]), (0, 1), mode="wrap")
    return Mesh(points.reshape(-1, 3), triangulate_grid(nodes))


@lru_cache(maxsize=4)
def _covers(assembly: Assembly) -> list[_Cover]:
    scale, covers = assembly.blueprint.scale, list[_Cover]()

    def add(part: Part, where: str, mesh: Mesh, uv: Array) -> None:
        covers.extend(_Cover(part.name, where, each, uv) for each in both_sides(part, mesh))

    for cushion in cushions_of(assembly):
        part, panel = cushion.part, cushion.part.shape
        assert isinstance(panel, Panel)
        is_side = part.name == "side_cushion"
        panel = panel if cushion.where == "arms" else _finer(panel, scale * _CELLS_M[cushion.where])
        add(part, cushion.where, panel.mesh if is_side else _drawn_down(panel, scale), _unfolded(panel))
        for seam in _seams(panel)[: 2 if is_side else 1] if is_boxed(assembly, cushion) else ():
            cord = _piping(seam, scale * _PIPING_M)
            add(part, cushion.where, cord, np.zeros((len(cord.vertices), 2)))
    for board in covered_boards(assembly):
        assert isinstance(board.shape, Panel)
        add(board, "", board.shape.mesh, _unfolded(board.shape))
    return covers


def in_fabric(mesh: ShadedMesh, fabric: str) -> Drawable:
    return Drawable(mesh, FABRICS[fabric].colour, cloth_tile(FABRICS[fabric].cloth))


def loaded(mesh: Mesh, where: str, dents: Dents | None, sag: Sag | None) -> Mesh:
    """Return a cushion's mesh as it lies under the sitter. One on the seat also follows any weave's sag."""
    if sag and sag.present and where == "seat":
        mesh = sag.lowered(mesh)
    return Mesh(dents.pressed(mesh.vertices, where), mesh.faces) if dents and where else mesh


def fabric_drawable(
    assembly: Assembly, dents: Dents | None = None, sag: Sag | None = None, roll: Roll = _AT_REST
) -> Drawable:
    """Return all that the fabric covers, empty or under a sitter."""
    covers = _covers(assembly)
    shaded = shade_smooth(join(loaded(roll.mesh(cover.mesh), cover.where, dents, sag) for cover in covers))
    parts = np.repeat([cover.part for cover in covers], [len(cover.mesh.faces) for cover in covers])
    uv = np.concatenate([cover.uv for cover in covers])
    return in_fabric(replace(shaded, uv=uv, parts=parts), assembly.blueprint.fabric)
