"""Draws lines, labels and dimensions on a page, in millimetres, and keeps the labels clear of each other."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
from numpy.typing import ArrayLike
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable
from scipy.optimize import isotonic_regression

from bodyaware_studio.arrays import Array
from bodyaware_studio.reporting.exports.ink import BLACK, BLUE, GREY, THIN_MM
from bodyaware_studio.reporting.exports.lettering import draw_line, line_width
from bodyaware_studio.reporting.length_format import LengthFormat

TEXT_MM = 2.5
_ROW_MM, _JOG_MM = 1.3 * TEXT_MM, 3.5  # a jog is the bend in the leader of a label that had to move
_SCALES = (1, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100)
_Point = Array | tuple[float, ...]
_Polyline = Array | Sequence[_Point]


def _oriented(points: Array, axis: int) -> Array:
    """Turn points given as (along the axis, across it) into (x, y)."""
    return points[..., ::-1] if axis else points


def truncate_to_width(text: str, width: float, size: float) -> str:
    """Return the text, or as much of its start as fits with an ellipsis."""
    kept = text[: int(4 * width / size)]
    while line_width(line := text if kept == text else f"{kept}…", size) > width:
        kept = kept[:-1]
    return line


def scale_to_fit(metres: Sequence[float] | Array, room: Sequence[float] | Array) -> float:
    """Return N for the largest usual scale 1:N at which these lengths fit the room, which is in millimetres."""
    least = float(np.max(1000 * np.asarray(metres) / room))
    return next((each for each in _SCALES if each >= least), float(np.ceil(least)))


def clip_lines(lines: list[Array], box: tuple[float, ...]) -> list[Array]:
    """Return the parts of the polylines that lie in a box, given by its left, bottom, right and top."""
    cut = shapely.clip_by_rect([shapely.LineString(line) for line in lines], *box) if lines else []
    return [shapely.get_coordinates(each) for each in shapely.get_parts(cut) if not each.is_empty]


def spread(places: Array, sizes: Array | float) -> Array:
    """Return the positions nearest to `places`, in the same order, at which items of these sizes do not overlap."""
    widths = np.broadcast_to(sizes, len(places))
    packed = widths.cumsum() - widths / 2
    return isotonic_regression(places - packed).x + packed


@dataclass(frozen=True, eq=False)
class DrawingView:
    """Maps metres on the object to millimetres on the page, at a scale of 1:`scale`."""

    origin: Array
    scale: float = 1.0

    def __call__(self, points: ArrayLike) -> Array:
        return self.origin + 1000 * np.asarray(points) / self.scale

    def along(self, axis: int, places: Array) -> Array:
        return self.origin[axis] + 1000 * places / self.scale


class Pen:
    """Draws on a canvas whose unit is the millimetre.

    Dimensions run along an `axis` (0 is horizontal, 1 vertical). `level` is the dimension line's other coordinate on
    the page, and `side` (1 or -1) points from there away from the drawing.
    """

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self._occupied: list[Array] = []  # the lower left and upper right corners of each label

    def lines(
        self, lines: Iterable[_Polyline], width: float = THIN_MM, colour: str = BLACK, dash: Sequence[float] = ()
    ) -> None:
        path, canvas = self.canvas.beginPath(), self.canvas
        for first, *others in (np.asarray(line).round(3).tolist() for line in lines):
            path.moveTo(*first)
            for point in others:
                path.lineTo(*point)
        if path.getCode():
            canvas.setLineWidth(width)
            canvas.setLineJoin(1)
            canvas.setStrokeColor(colour)
            canvas.setDash(list(dash))
            canvas.drawPath(path)

    def cross(self, at: _Point, arm: float, colour: str = BLACK) -> None:
        self.lines([at + np.outer([-arm, arm], axis) for axis in np.eye(2)], colour=colour)

    def circle(self, at: _Point, radius: float, filled: bool = False) -> None:
        self.canvas.setLineWidth(THIN_MM)
        self.canvas.setDash([])
        self.canvas.setStrokeColor(BLACK)
        self.canvas.setFillColor(BLACK)
        self.canvas.circle(*at, radius, fill=filled)

    def text(
        self,
        at: _Point,
        text: str,
        anchor: float = 0.5,
        vertical: bool = False,
        size: float = TEXT_MM,
        bold: bool = False,
        colour: str = BLACK,
    ) -> None:
        """Draw a label. `at` is halfway up the letters and `anchor` of the way along. `vertical` text reads upward."""
        width, canvas = line_width(text, size, bold), self.canvas
        box = np.array([[-anchor * width - 0.2, -0.55 * size], [(1 - anchor) * width + 0.2, 0.55 * size]])
        self._occupied.append(at + (box[:, ::-1] if vertical else box))
        canvas.saveState()
        canvas.translate(*at)
        canvas.rotate(90 if vertical else 0)
        canvas.setFillColor("white")
        canvas.rect(*box[0], *(box[1] - box[0]), stroke=0, fill=1)
        canvas.setFillColor(colour)
        draw_line(canvas, -anchor * width, -0.35 * size, text, size, bold)
        canvas.restoreState()

    def keep_clear(self, low: _Point, high: _Point) -> None:
        self._occupied.append(np.array([low, high]))

    def _is_free(self, at: Array, half: Array) -> bool:
        occupied = np.reshape(self._occupied, (-1, 2, 2))
        return not ((at + half > occupied[:, 0]) & (at - half < occupied[:, 1])).all(axis=1).any()

    def label_at(self, at: Array, text: str, colour: str) -> bool:
        """Draw a label centred on the point if there is room, and return whether there was."""
        if is_free := self._is_free(at, np.array([line_width(text, TEXT_MM) / 2 + 0.6, 0.7 * TEXT_MM])):
            self.text(at, text, colour=colour)
        return is_free

    def label_near(self, point: Array, text: str, within: Array, colour: str = BLUE, bold: bool = True) -> None:
        """Draw a label as near to the point as there is room, inside the (2, 2) corners `within`."""
        half = np.array([line_width(text, TEXT_MM, bold) / 2 + 0.4, 0.6 * TEXT_MM])
        for distance, angle in product(np.arange(1.5, 40, 2), np.radians([45, 135, -45, -135, 90, 0, 180, -90])):
            direction = np.array([np.cos(angle), np.sin(angle)])
            at = point + direction * distance + half * np.sign(direction.round(3))
            if (at - half > within[0]).all() and (at + half < within[1]).all() and self._is_free(at, half):
                if distance > 2:
                    self.lines([(point, point + direction * distance)], colour=colour)
                self.text(at, text, bold=bold, colour=colour)
                return

    def _leaders(self, axis: int, level: float, side: int, targets: Array, labels: list[str], parallel: bool) -> float:
        """Draw labels along a dimension line, with leaders if any had to move. Return how far out they reach."""
        widths = np.array([line_width(label, TEXT_MM) for label in labels])
        moved = spread(targets, widths + 1.5 if parallel else _ROW_MM)
        has_leaders = np.abs(moved - targets).max() > 0.5
        jog = _JOG_MM if has_leaders else 1.2
        offset, anchor = (jog + _ROW_MM / 2, 0.5) if parallel else (jog, (1 - side) / 2)
        for target, place, label in zip(targets, moved, labels, strict=True):
            if has_leaders:
                points = np.array([[target, level], [target, level + side * 0.8], [place, level + side * (jog - 0.5)]])
                self.lines([_oriented(points, axis)], colour=GREY)
            at = _oriented(np.array([place, level + side * offset]), axis)
            self.text(at, label, anchor, vertical=bool(axis) == parallel)
        return jog + (_ROW_MM if parallel else float(widths.max()))

    def _dimension_line(self, axis: int, level: float, ticks: Array) -> None:
        points = _oriented(np.column_stack([ticks, np.full(len(ticks), level)]), axis)
        self.lines([points[[0, -1]], *(point + np.outer([-0.9, 0.9], np.eye(2)[1 - axis]) for point in points)])

    def chain(
        self, view: DrawingView, axis: int, level: float, side: int, places: Iterable[float], fmt: LengthFormat
    ) -> float:
        """Draw chain dimensions between the places, then their total. Return the level at which the labels end."""
        distinct = {fmt.divisions(place): place for place in sorted(places)}
        divisions, points = np.array(list(distinct)), np.array(list(distinct.values()))
        ticks, total = view.along(axis, points), fmt.format_divisions(int(divisions[-1] - divisions[0]))
        if len(divisions) > 2:
            steps = [fmt.format_divisions(int(step)) for step in np.diff(divisions)]
            parallel = sum(line_width(step, TEXT_MM) + 1.5 for step in steps) < 0.55 * np.diff(ticks).sum()
            self._dimension_line(axis, level, ticks)
            middles = view.along(axis, (points[1:] + points[:-1]) / 2)
            level += side * (1.5 + self._leaders(axis, level, side, middles, steps, parallel))
            total += " overall"
        self._dimension_line(axis, level, ticks[[0, -1]])
        parallel = axis == 0 or len(divisions) > 2 or 1000 * np.ptp(points) / view.scale > line_width(total, TEXT_MM)
        middle = view.along(axis, points[[0, -1]].mean(keepdims=True))
        return level + side * self._leaders(axis, level, side, middle, [total], parallel)

    def ordinates(
        self, view: DrawingView, axis: int, level: float, side: int, named: Mapping[str, float], fmt: LengthFormat
    ) -> None:
        """Draw ordinate dimensions: each named place's distance from 0."""
        names = sorted(named, key=named.__getitem__)
        ticks = view.along(axis, np.array([named[name] for name in names]))
        self._dimension_line(axis, level, ticks)
        self._leaders(axis, level, side, ticks, [f"{fmt(named[name])}  {name}" for name in names], False)


class DrawingFlowable(Flowable):
    """An area of a page, in millimetres, with the function that draws in it."""

    def __init__(self, size: Array | tuple[float, float], paint: Callable[[Pen], None]) -> None:
        super().__init__()
        self.width, self.height, self._paint = size[0] * mm, size[1] * mm, paint

    def draw(self) -> None:
        self.canv.scale(mm, mm)
        self._paint(Pen(self.canv))
