"""Gives a panel's curves as numbers: a seat's hollow as contours and drill depths, and a pressed panel's form."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely
from contourpy import contour_generator
from reportlab.platypus import Flowable, KeepTogether, Spacer
from scipy.ndimage import gaussian_filter1d

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel, Plank, Saddle
from bodyaware_studio.fabrication.workshop.items import Item, Process
from bodyaware_studio.fabrication.workshop.unrolling import FlatPattern
from bodyaware_studio.geometry.outlines import side_section
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.page import number_grid
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, DrawingView, Pen, clip_lines, scale_to_fit
from bodyaware_studio.reporting.exports.shop.job import ShopJob, heading, note
from bodyaware_studio.reporting.exports.shop.sketch import pattern

_CONTOUR_GRID_M, _MIN_DEPTH_M = 0.004, 0.0003
_SHELL_MARGIN_M = 0.1  # how far a one-piece shell's contour map extends past its seat
_PLANK_EDGE, _SHELL_EDGE = 0.8, 0.2  # a normal with less Z than this is on the rounded edge; a shell lies steeply


@dataclass(frozen=True, eq=False)
class PanelGrid:
    """Values over half of a panel, in columns outward from its middle and rows along its Y. NaN is off the panel."""

    outward: Array
    ys: Array
    values: Array

    def table(self, job: ShopJob) -> Flowable:
        rows, columns = ((np.nan_to_num(self.values) > _MIN_DEPTH_M).any(axis=axis) for axis in (1, 0))
        cells = [["Y", *map(job.fmt, self.outward[columns])]]
        for y, values in zip(self.ys[rows][::-1], self.values[rows][::-1][:, columns], strict=True):
            cells.append([job.fmt(y), *(job.fmt(value) if np.isfinite(value) else "" for value in values)])
        return number_grid(cells, job.room[0])


def _heights(item: Item, panel: Panel, step: float, from_above: bool) -> PanelGrid:
    length, width, thickness = item.size
    outward, ys = np.arange(0, length / 2, step), np.arange(0, width, step)
    start, direction = (thickness + 0.01, -1) if from_above else (-0.01, 1)
    origins = np.stack(np.broadcast_arrays(length / 2 + outward + 1e-6, ys[:, None], start), axis=-1)
    distances, normals = TriangleTree.of(item.to_local(panel.mesh)).cast(origins, (0.0, 0.0, float(direction)))
    on_face = np.isfinite(distances) & (np.abs(normals[..., 2]) > (_PLANK_EDGE if from_above else _SHELL_EDGE))
    return PanelGrid(outward, ys, np.where(on_face, start + direction * distances, np.nan))


@lru_cache(maxsize=4)
def depths(item: Item, step: float) -> PanelGrid | None:
    """Return the depths to cut into a flat plank, or into a pressed seat as it leaves its form; None for neither."""
    if not isinstance(panel := item.part.shape, Panel):
        return None
    if item.process is Process.GLUED_UP:
        face = _heights(item, panel, step, True)
        sawn = shapely.Polygon(pattern(item).visible[0]).buffer(
            -panel.edge - _CONTOUR_GRID_M
        )  # its rounded edge is not hollowed
        is_left = shapely.contains_xy(sawn, item.size[0] / 2 + face.outward, face.ys[:, None])
        return replace(face, values=np.where(is_left, item.size[2] - face.values, np.nan))
    if panel.carving is None:
        return None
    width, length = pattern(item).size
    outward, ys = np.arange(0, width / 2, step), np.arange(0, length, step)
    values = FlatPattern.of(panel).carved_depths(outward, ys)
    return PanelGrid(outward, ys, values) if np.nanmax(values) > _MIN_DEPTH_M else None


def _is_saddled(item: Item) -> bool:
    return isinstance(item.part.shape, Panel) and isinstance(item.part.shape.form, Saddle)


def _saddle_note(job: ShopJob, item: Item) -> str:
    """Give the width of a saddled seat's deck and the height of its pommel, both on its middle line."""
    grid = depths(item, _CONTOUR_GRID_M)
    assert grid is not None
    deck = item.size[1] - grid.ys[np.nan_to_num(grid.values[:, 0]) > _MIN_DEPTH_M].max()
    front = np.flatnonzero(grid.ys < item.size[1] / 2)
    row = front[np.nanargmin(grid.values[front, 0])]
    return (
        f" Leave the deck flat behind the line marked 0: it is {job.fmt(deck)} wide in the middle. The pommel is the "
        f"ridge on the middle line; it is highest at Y {job.fmt(grid.ys[row])}, {job.fmt(grid.values[row, 0])} below "
        "the flat top."
    )


def underside(item: Item) -> list[Array]:
    """Return the line to which a plank's underside is bevelled, if it is."""
    panel = item.part.shape
    if not (isinstance(panel, Panel) and isinstance(panel.form, Plank) and panel.form.bevel):
        return []
    return [shapely.get_coordinates(shapely.Polygon(pattern(item).visible[0]).buffer(-panel.form.bevel).exterior)]


def drill_step(job: ShopJob) -> float:
    return 0.0254 if job.fmt.imperial else 0.025


def contours(job: ShopJob, item: Item) -> dict[float, list[Array]]:
    """Return the hollow's contour lines by depth, over the half of the panel that lies towards +X."""
    if (fine := depths(item, _CONTOUR_GRID_M)) is None:
        return {}
    step = 0.0254 / 8 if job.fmt.imperial else 0.003
    tracer = contour_generator(pattern(item).size[0] / 2 + fine.outward, fine.ys, np.ma.masked_invalid(fine.values))
    levels = np.arange(step, np.nanmax(fine.values), step)
    if _is_saddled(item):
        levels = np.append(_MIN_DEPTH_M, levels)
    return {
        float(level): [_smoothed(np.asarray(line)) for line in tracer.lines(level) if len(line) > 6] for level in levels
    }


def _smoothed(line: Array) -> Array:
    """Return a contour without the facets of the mesh that it was traced on."""
    return gaussian_filter1d(np.pad(line, ((8, 8), (0, 0)), "reflect", reflect_type="odd"), 2.0, axis=0)[8:-8]


def _contour_map(job: ShopJob, item: Item) -> DrawingFlowable:
    sketch = pattern(item)
    width, length = sketch.size
    if job.assembly.blueprint.style.one_piece:  # its back is left out
        length = job.assembly.guides.seat.depth + job.assembly.blueprint.scale * _SHELL_MARGIN_M
    scale = scale_to_fit([width, length], [job.room[0] - 10, 112])
    view, middle = DrawingView(np.array([5.0, 2.0]), scale), width / 2

    def paint(pen: Pen) -> None:
        pen.lines(map(view, clip_lines(sketch.visible, (-1, -1, 9, length + 1e-3))), ink.THICK_MM)
        pen.lines([view([[middle, 0], [middle, length]])], colour=ink.GREY, dash=ink.CENTRE_LINE)
        by_depth = contours(job, item)
        for lines in by_depth.values():
            both_halves = [half for line in lines for half in (line, line * [-1, 1] + [2 * middle, 0])]
            pen.lines(map(view, both_halves), colour=ink.RED)
        for number, (depth, lines) in enumerate(by_depth.items()):
            for line in (line for line in lines if len(line) > 12):
                spots = view(np.roll(line, -int(len(line) * (0.3 + 0.13 * number)), axis=0)[::4])
                for spot in spots:
                    if pen.label_at(spot, job.fmt(depth), ink.RED):
                        break

    return DrawingFlowable((job.room[0], 1000 * length / scale + 5), paint)


def carving_pages(job: ShopJob, item: Item) -> list[Flowable]:
    if (grid := depths(item, drill_step(job))) is None:
        return []
    datum = "below the flat top of the blank"
    if item.process is Process.PRESSED:
        datum = "below its face as it leaves the form, and Y is measured over that face, from the front edge"
    text = (
        f"Depths are {datum}. Drill each point of the grid a little short of its depth, and carve until the holes are "
        "gone. The columns count from the middle line, to either side. The template has the same points at full size."
    )
    if _is_saddled(item):
        text += _saddle_note(job, item)
    title = heading(f"Hollowing the {item.title}", 11, 12)
    return [KeepTogether([title, note(text), _contour_map(job, item), grid.table(job)])]


def _profile(job: ShopJob, item: Item, panel: Panel) -> DrawingFlowable:
    """Draw the section through the panel's middle, as the panel lies on its form."""
    size, mesh = item.size[1:], item.to_local(replace(panel, carving=None).mesh)
    view = DrawingView(np.array([8.0, 10.0]), scale_to_fit(size, [job.room[0] - 30, 60]))

    def paint(pen: Pen) -> None:
        loops = side_section(mesh, item.size[0] / 2)
        pen.lines([view(np.vstack([loop, loop[:1]])[:, ::-1] / 1000) for loop in loops], ink.THICK_MM)
        pen.lines([view([[0, 0], [size[0], 0]])], colour=ink.GREY)
        pen.text(view.origin - [4, 0], "Y 0")
        pen.chain(view, 0, 7, -1, [0, size[0]], job.fmt)
        pen.chain(view, 1, view(size)[0] + 4, 1, [0, size[1]], job.fmt)

    return DrawingFlowable((job.room[0], view(size)[1] + 3), paint)


def form_pages(job: ShopJob, item: Item) -> list[Flowable]:
    if not isinstance(panel := item.part.shape, Panel) or item.process is not Process.PRESSED:
        return []
    text = (
        "The section is through its middle. The table has the heights of the form's face over its base board; the "
        "back of the panel lies on it. Each row is one rib of the form, and the columns count from its middle, to "
        f"either side. Fair the curves, and carry them {job.fmt(0.025)} past the outline. Spring-back is not "
        "allowed for."
    )
    grid = _heights(item, panel, 2 * drill_step(job) if item.size[1] > 0.2 else drill_step(job), False)
    title = heading(f"Form for the {item.title}", 11, 12)
    return [KeepTogether([title, note(text), _profile(job, item, panel), grid.table(job), Spacer(0, 2)])]
