"""Lays full-size templates side by side, and tiles them over as few pages as they need."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from string import ascii_uppercase

import numpy as np
import shapely
from reportlab.platypus import Flowable, PageBreak

from bodyaware_studio.arrays import Array
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.lettering import line_width
from bodyaware_studio.reporting.exports.pen import TEXT_MM, DrawingFlowable, Pen, clip_lines, truncate_to_width
from bodyaware_studio.reporting.exports.shop.job import ShopJob
from bodyaware_studio.text import join_and

SCALE_BAR_MM = 100
_HEADER_MM, _OVERLAP_MM, _BORDER_MM, _CAPTION_MM, _GAP_MM = 17.0, 14.0, 4.0, 6.0, 4.0
_STYLES: dict[str, tuple[float, str, tuple[float, ...]]] = {
    "contour": (ink.THIN_MM, ink.RED, ()),
    "opening": (1.5 * ink.THIN_MM, ink.RED, ink.DASHED),
    "guide": (ink.THIN_MM, ink.GREY, ink.CENTRE_LINE),
    "station": (ink.THIN_MM, ink.GREY, ()),
    "hidden": (1.5 * ink.THIN_MM, ink.BLUE, ink.DASHED),
    "sightline": (1.5 * ink.THIN_MM, ink.BLUE, ()),
    "visible": (ink.THICK_MM, ink.BLACK, ()),
}
_LABELLED = (  # a template's kinds of labelled point, each with its colour and the arm of its cross
    ("marks", ink.BLUE, 2.0), ("diameters", ink.BLACK, 0.0), ("depths", ink.RED, 1.0), ("labels", ink.BLACK, 0.0),
)  # fmt: skip
_Tile = tuple[int, int]  # a page's column and row


@dataclass(eq=False)
class Template:
    """One full-size outline: its lines by style, and its labelled points, in metres."""

    name: str  # of its part or form
    caption: str
    lines: dict[str, list[Array]] = field(default_factory=lambda: {style: [] for style in _STYLES})
    marks: list[tuple[Array, str]] = field(default_factory=list)
    depths: list[tuple[Array, str]] = field(default_factory=list)
    diameters: list[tuple[Array, str]] = field(default_factory=list)
    labels: list[tuple[Array, str]] = field(default_factory=list)  # written on it, to name it once it is cut out

    @cached_property
    def bounds(self) -> Array:
        """Its lowest and its highest corner, in millimetres, with room for its caption above it."""
        points = 1000 * np.concatenate([line for lines in self.lines.values() for line in lines])
        return np.array([points.min(axis=0), points.max(axis=0) + [0, _CAPTION_MM]])

    @property
    def size(self) -> Array:
        return self.bounds[1] - self.bounds[0]


@dataclass(eq=False)
class _Spread:
    """Templates that share pages, each with the shift in millimetres that puts it in its place."""

    room: Array
    placed: dict[Template, Array] = field(default_factory=dict)
    rows: list[Array] = field(default_factory=list)  # each row's used length, its foot and its height

    def take(self, template: Template) -> bool:
        """Put the template at the end of a row, or in a new one. Return whether there was room."""
        (length, height), top = template.size, sum(self.rows[-1][1:]) + _GAP_MM if self.rows else 0.0
        row = next((each for each in self.rows if each[0] + length <= self.room[0] and height <= each[2]), None)
        if row is None:
            if self.rows and (top + height > self.room[1] or length > self.room[0]):
                return False
            self.rows.append(row := np.array([0.0, top, height]))
        self.placed[template] = row[:2] - template.bounds[0]
        row[0] += length + 2 * _GAP_MM
        return True


def _pages_for(size: Array, window: Array) -> Array:
    return np.maximum(np.ceil((size + 2 * _BORDER_MM - _OVERLAP_MM) / (window - _OVERLAP_MM)), 1).astype(int)


def _spreads(templates: list[Template], window: Array) -> list[_Spread]:
    """Group the templates, longest first. A spread has the room of the pages that its first template needs."""
    spreads: list[_Spread] = []
    for template in sorted(templates, key=lambda each: -each.size[0]):
        if not any(spread.take(template) for spread in spreads):
            page = min((window[::-1], window), key=lambda each: _pages_for(template.size, each).prod())
            room = _pages_for(template.size, page) * (page - _OVERLAP_MM) + _OVERLAP_MM - 2 * _BORDER_MM
            spreads.append(_Spread(room))
            spreads[-1].take(template)
    return sorted(spreads, key=lambda spread: min(map(templates.index, spread.placed)))


def _header(pen: Pen, job: ShopJob, title: str, caption: str, tiles: list[_Tile], current: _Tile) -> None:
    """Draw a template page's title and scale bar, and a map of the pages on which this one is filled in."""
    (width, top), cell = job.room - [0, 1], np.array([2.6, 3.2])
    pen.text((0, top - 2.5), title, 0, size=3.6, bold=True)
    pen.text((0, top - 7.2), f"{caption}Print at 100 %, and match the crosses.", 0, size=2.3)
    bar = np.array([[0, -1.2], [0, 0], [SCALE_BAR_MM, 0], [SCALE_BAR_MM, -1.2]]) + [0.5, top - 11.5]
    pen.lines([bar], ink.THICK_MM)
    pen.text(bar[2] + [2, -0.5], f"{SCALE_BAR_MM} mm" + (", or 3 15/16 in" if job.fmt.imperial else ""), 0)
    cell = np.minimum(cell, [30, _HEADER_MM - 3] / (np.max(tiles, axis=0) + 1))
    corner = np.array([width - 0.5, top - 0.5]) - cell * (np.max(tiles, axis=0) + 1)
    for tile in tiles:
        pen.canvas.setLineWidth(ink.THIN_MM)
        pen.canvas.setFillColor(ink.GREY)
        pen.canvas.rect(*(corner + cell * tile), *cell, fill=tile == current)


@dataclass(frozen=True, eq=False)
class _Page:
    """One page's window onto a spread."""

    spread: _Spread
    turn: Array  # (2, 2): nothing, or a quarter of a turn
    shift: Array
    window: Array

    def place(self, template: Template, metres: Array) -> Array:
        return (1000 * metres + self.spread.placed[template]) @ self.turn + self.shift

    def lines(self, template: Template, style: str, margin: float = 0.0) -> list[Array]:
        lines = [self.place(template, line) for line in template.lines[style]]
        return clip_lines(lines, (margin, margin, *(self.window - margin)))

    @cached_property
    def templates(self) -> list[Template]:
        """Those that have a line on this page, beyond the middle of its overlap with the next."""
        margin = _OVERLAP_MM / 2
        return [each for each in self.spread.placed if any(self.lines(each, style, margin) for style in _STYLES)]

    def _caption(self, pen: Pen, template: Template) -> None:
        """Write the template's caption just above the part of it that is on this page, with a leader to it."""
        lines = self.lines(template, "visible", _OVERLAP_MM)
        if not lines or len(self.spread.placed) == 1 or template.labels:
            return
        points = shapely.get_coordinates(shapely.segmentize(shapely.MultiLineString(lines), 2.0)) @ self.turn.T
        name, room = template.name.capitalize(), np.ptp(points[:, 0])
        text = next((each for each in (f"{name}: {template.caption}", name) if line_width(each, TEXT_MM) < room), "")
        if text:
            left = points[:, 0].min() + (room - (width := line_width(text, TEXT_MM))) / 2
            below = points[np.abs(points[:, 0] - left - width / 2) < width / 2 + 2]
            tip = below[below[:, 1].argmax()] if len(below) else points[points[:, 1].argmax()]
            pen.lines([np.array([tip, tip + [0, _CAPTION_MM / 2]]) @ self.turn], colour=ink.GREY)
            pen.text(np.array([left, tip[1] + 0.6 * _CAPTION_MM]) @ self.turn, text, 0, vertical=self.turn[0, 0] == 0)

    def draw(self, pen: Pen) -> None:
        for style, (width, colour, dash) in _STYLES.items():
            pen.lines([line for each in self.spread.placed for line in self.lines(each, style)], width, colour, dash)
        for corner in product(*((_OVERLAP_MM / 2, side - _OVERLAP_MM / 2) for side in self.window)):
            pen.cross(corner, 5)
            pen.circle(corner, 2.5)
            pen.keep_clear(np.subtract(corner, 3), np.add(corner, 3))
        for template in self.templates:
            self._caption(pen, template)
        within = np.array([[0, 0], self.window])
        for kind, colour, arm in _LABELLED:
            labels = [(self.place(each, at), text) for each in self.spread.placed for at, text in getattr(each, kind)]
            shown = [(at, text) for at, text in labels if (at > 0).all() and (at < self.window).all()]
            for at, _ in shown:
                pen.cross(at, arm, colour)
                pen.keep_clear(at - 0.6, at + 0.6)
            for at, text in shown:
                pen.label_near(at, text, within, colour, bold=colour == ink.BLUE)


def _tiles(spread: _Spread, turn: Array, window: Array) -> dict[_Tile, _Page]:
    corners = np.concatenate([template.bounds + shift for template, shift in spread.placed.items()]) @ turn
    counts, step = _pages_for(np.ptp(corners, axis=0), window), window - _OVERLAP_MM
    shift = (counts * step + _OVERLAP_MM - corners.min(axis=0) - corners.max(axis=0)) / 2
    places = [(x, y) for y in reversed(range(counts[1])) for x in range(counts[0])]
    pages = {place: _Page(spread, turn, shift - step * place, window) for place in places}
    return {place: page for place, page in pages.items() if page.templates}


def _spread_pages(job: ShopJob, spread: _Spread, number: str, window: Array) -> list[Flowable]:
    tiles = min((_tiles(spread, turn, window) for turn in np.array([[[0, 1], [-1, 0]], np.eye(2)])), key=len)
    names = join_and(list(dict.fromkeys(template.name for template in spread.placed)))
    first, *others = spread.placed
    caption = "" if others else f"{first.caption.capitalize()}. "  # otherwise each is written beside its template

    def paint(tile: _Tile, pen: Pen) -> None:
        name = f"{ascii_uppercase[max(y for _, y in tiles) - tile[1]]}{tile[0] + 1}"
        sheet = f", sheet {name} of {len(tiles)}" if len(tiles) > 1 else ""
        title = truncate_to_width(f"Template {number}{sheet}: {names}", job.room[0] - 45, 3.6)
        _header(pen, job, title, caption, list(tiles), tile)
        tiles[tile].draw(pen)

    return [each for tile in tiles for each in (PageBreak(), DrawingFlowable(job.room - [0, 1], partial(paint, tile)))]


def tiled_pages(job: ShopJob, templates: list[Template], series: str = "") -> list[Flowable]:
    """Return the pages of the templates, whose numbers follow the letter of their `series`."""
    window = job.room - [0, _HEADER_MM + 1]
    spreads = enumerate(_spreads(templates, window), 1)
    return [page for number, spread in spreads for page in _spread_pages(job, spread, f"{series}{number}", window)]
