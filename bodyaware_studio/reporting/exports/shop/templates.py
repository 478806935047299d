"""Curved parts at full size, tiled over as many pages as each needs."""

import math
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from string import ascii_uppercase

import numpy as np
from reportlab.platypus import Flowable, PageBreak

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.fabrication.workshop.items import Item, JointAngles, Process
from bodyaware_studio.reporting.exports.pen import (
    BLACK,
    BLUE,
    BOLD_LINE_MM,
    CENTRE_LINE,
    DASHED,
    FINE_LINE_MM,
    GREY,
    RED,
    DrawingFlowable,
    Pen,
    inside,
)
from bodyaware_studio.reporting.exports.shop.job import ShopJob
from bodyaware_studio.reporting.exports.shop.reliefs import contours, depths, drill_step
from bodyaware_studio.reporting.exports.shop.sketch import Sketch, pattern, sketches

SCALE_BAR_MM = 100
_HEAD_MM, _OVERLAP_MM, _BORDER_MM, _BETWEEN_VIEWS_M, _SIGHTLINE_M = 17.0, 14.0, 5.0, 0.014, 0.045
_STYLES: dict[str, tuple[float, str, tuple[float, ...]]] = {
    "contour": (FINE_LINE_MM, RED, ()),
    "guide": (FINE_LINE_MM, GREY, CENTRE_LINE),
    "hidden": (1.5 * FINE_LINE_MM, BLUE, DASHED),
    "sightline": (1.5 * FINE_LINE_MM, BLUE, ()),
    "seen": (BOLD_LINE_MM, BLACK, ()),
}


@dataclass(eq=False)
class _Template:
    """In metres."""

    about: str
    lines: dict[str, list[Array]] = field(default_factory=lambda: {style: [] for style in _STYLES})
    marks: list[tuple[Array, str]] = field(default_factory=list)
    depths: list[tuple[Array, str]] = field(default_factory=list)

    def add(self, sketch: Sketch, lift: float = 0.0, from_x: float = -1.0) -> None:
        for style, lines in (("seen", sketch.seen), ("hidden", sketch.hidden)):
            self.lines[style] += [line + [0, lift] for line in inside(lines, (from_x, -9, 9, 9))]
        self.marks += [
            (point + [0, lift], letter) for letter, point in sketch.marks.items() if point[0] > from_x - 1e-4
        ]


def _template(job: ShopJob, item: Item) -> _Template:
    face, edge = sketches(item)
    if not isinstance(item.part.shape, Panel) or item.process is Process.SHEET:
        template = _Template("Its face, with its edge beside it.")
        template.add(face, edge.size[1] + _BETWEEN_VIEWS_M)
        if item.process in (Process.SHEET, Process.TUBE):
            template.about = "Its face."
        else:
            template.add(edge)
        return template
    face, lies = pattern(item), "to lay on its curved face" if item.process is Process.PRESSED else "seen from above"
    template, middle = _Template(f"Half, {lies}: turn it over on the middle line."), face.size[0] / 2
    template.add(face, from_x=middle)
    template.lines["guide"].append(np.array([[middle, 0], [middle, face.size[1]]]))
    template.lines["contour"] = [line for lines in contours(job, item).values() for line in lines]
    for mark in item.marks:
        if (
            mark.tenon
            and mark.is_host
            and mark.point[0] > middle - 1e-4
            and (aim := JointAngles.of(mark.outward)).resultant > 0.5
        ):
            way = np.array([np.cos(np.radians(aim.sightline)), np.sin(np.radians(aim.sightline))])
            template.lines["sightline"].append(mark.point[:2] + np.outer([0, _SIGHTLINE_M], way))
    if grid := depths(item, drill_step(job)):
        template.about += " Red: depths."
        for row, column in np.argwhere(np.nan_to_num(grid.values) > job.half_rule.division / 2):
            point = np.array([middle + grid.outward[column], grid.ys[row]])
            template.depths.append((point, job.half_rule(grid.values[row, column])))
    return template


def _head(pen: Pen, job: ShopJob, title: str, about: str, tiles: list[tuple[int, int]], this: tuple[int, int]) -> None:
    (width, top), cell = job.room - [0, 1], np.array([2.6, 3.2])
    pen.text((0, top - 2.5), title, 0, size=3.6, bold=True)
    pen.text((0, top - 7.2), f"{about} Print at 100 %, and match the crosses.", 0, size=2.3)
    bar = np.array([[0, -1.2], [0, 0], [SCALE_BAR_MM, 0], [SCALE_BAR_MM, -1.2]]) + [0.5, top - 11.5]
    pen.lines([bar], BOLD_LINE_MM)
    pen.text(bar[2] + [2, -0.5], f"{SCALE_BAR_MM} mm" + ", or 3 15/16 in" * job.rule.imperial, 0)
    cell = np.minimum(cell, [30, _HEAD_MM - 3] / (np.max(tiles, axis=0) + 1))
    corner = np.array([width - 0.5, top - 0.5]) - cell * (np.max(tiles, axis=0) + 1)
    for tile in tiles:  # a small map of the pages
        pen.canvas.setLineWidth(FINE_LINE_MM)
        pen.canvas.setFillColor(GREY)
        pen.canvas.rect(*(corner + cell * tile), *cell, fill=tile == this)


def _tile(pen: Pen, template: _Template, to_page: Array, shift: Array, window: Array) -> None:
    def placed(points: Array) -> Array:
        return points @ to_page + shift

    for style, (width, colour, dash) in _STYLES.items():
        pen.lines(inside([placed(line) for line in template.lines[style]], (0, 0, *window)), width, colour, dash)
    for corner in product(*((_OVERLAP_MM / 2, side - _OVERLAP_MM / 2) for side in window)):
        pen.cross(corner, 5)
        pen.circle(corner, 2.5)
        pen.keep_clear(np.subtract(corner, 3), np.add(corner, 3))
    within = np.array([[0, 0], window])
    for things, colour, arm in ((template.marks, BLUE, 2.0), (template.depths, RED, 1.0)):
        shown = [(at, words) for point, words in things if ((at := placed(point)) > 0).all() and (at < window).all()]
        for at, _ in shown:
            pen.cross(at, arm, colour)
            pen.keep_clear(at - 0.6, at + 0.6)
        for at, words in shown:
            pen.tag(at, words, within, colour, bold=colour == BLUE)


def template_pages(job: ShopJob, item: Item) -> list[Flowable]:
    template, window = _template(job, item), job.room - [0, _HEAD_MM + 1]
    drawn = [line for lines in template.lines.values() for line in lines]
    layouts = []
    for to_page in 1000 * np.array([np.eye(2), [[0, 1], [-1, 0]]]):
        points, step = np.concatenate(drawn) @ to_page, window - _OVERLAP_MM
        counts = [math.ceil(each) for each in (np.ptp(points, axis=0) + 2 * _BORDER_MM - _OVERLAP_MM) / step]
        shift = (np.maximum(counts, 1) * step + _OVERLAP_MM - points.min(axis=0) - points.max(axis=0)) / 2
        tiles = {
            (x, y): shift - step * [x, y] for y in reversed(range(max(counts[1], 1))) for x in range(max(counts[0], 1))
        }
        layouts.append((tiles, to_page))
    tiles, to_page = min(layouts, key=lambda layout: len(layout[0]))

    def paint(tile: tuple[int, int], pen: Pen) -> None:
        name = f"{ascii_uppercase[max(y for _, y in tiles) - tile[1]]}{tile[0] + 1}"
        title = f"Template for the {item.title}" + f": sheet {name} of {len(tiles)}" * (len(tiles) > 1)
        _head(pen, job, title, template.about, list(tiles), tile)
        _tile(pen, template, to_page, tiles[tile], window)

    return [each for tile in tiles for each in (PageBreak(), DrawingFlowable(job.room - [0, 1], partial(paint, tile)))]
