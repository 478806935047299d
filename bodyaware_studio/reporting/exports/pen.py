"""Draws lines, words and dimensions on a page, in millimetres, and keeps the words clear of each other."""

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
from bodyaware_studio.reporting.exports.lettering import draw_line, line_width
from bodyaware_studio.reporting.exports.rule import LengthFormat

BLACK, RED, BLUE, GREY = "#000000", "#b3261e", "#1d4f91", "#777777"
TEXT_MM, BOLD_LINE_MM, FINE_LINE_MM = 2.5, 0.25, 0.1
DASHED, CENTRE_LINE = (1.0, 0.6), (5.0, 1.0, 1.0, 1.0)
_ROW_MM, _JOG_MM = 1.3 * TEXT_MM, 3.5
_SCALES = (1, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100)
_Point = Array | tuple[float, ...]


def text_width(words: str, size: float = TEXT_MM, bold: bool = False) -> float:
    return line_width(words, size, bold)


def cut_to_width(words: str, room: float, size: float, bold: bool = False) -> str:
    kept = words[: int(4 * room / size)]
    while text_width(kept + "…" * (kept != words), size, bold) > room:
        kept = kept[:-1]
    return kept + "…" * (kept != words)


def scale_to_fit(metres: Sequence[float] | Array, room: Sequence[float] | Array) -> float:
    """The N of the largest usual scale of 1:N."""
    least = float(np.max(1000 * np.asarray(metres) / room))
    return next((each for each in _SCALES if each >= least), float(np.ceil(least)))


def inside(lines: list[Array], box: tuple[float, ...]) -> list[Array]:
    """What lies within a box, given by its left, bottom, right and top."""
    cut = shapely.clip_by_rect([shapely.LineString(line) for line in lines], *box) if lines else []
    return [shapely.get_coordinates(each) for each in shapely.get_parts(cut) if not each.is_empty]


def spread(places: Array, sizes: Array | float) -> Array:
    """The nearest that things of these sizes can lie to their places, in the same order, without overlapping."""
    taken = np.broadcast_to(sizes, len(places))
    packed = taken.cumsum() - taken / 2
    return isotonic_regression(places - packed).x + packed


@dataclass(frozen=True, eq=False)
class DrawingView:
    """Maps metres to the page."""

    origin: Array
    scale: float = 1.0

    def __call__(self, points: ArrayLike) -> Array:
        return self.origin + 1000 * np.asarray(points) / self.scale


class Pen:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self._taken: list[Array] = []  # the lowest and highest corner of each text

    def lines(
        self,
        lines: Iterable[Array | Sequence[_Point]],
        width: float = FINE_LINE_MM,
        colour: str = BLACK,
        dash: Sequence[float] = (),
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
        self.canvas.setLineWidth(FINE_LINE_MM)
        self.canvas.setDash([])
        self.canvas.setStrokeColor(BLACK)
        self.canvas.setFillColor(BLACK)
        self.canvas.circle(*at, radius, fill=filled)

    def text(
        self,
        at: _Point,
        words: str,
        anchor: float = 0.5,
        upright: bool = False,
        size: float = TEXT_MM,
        bold: bool = False,
        colour: str = BLACK,
    ) -> None:
        """`at` is halfway up the letters, and `anchor` of the way along them. `upright` words read upward."""
        width, canvas = text_width(words, size, bold), self.canvas
        box = np.array([[-anchor * width - 0.2, -0.55 * size], [(1 - anchor) * width + 0.2, 0.55 * size]])
        self._taken.append(at + (box[:, ::-1] if upright else box))
        canvas.saveState()
        canvas.translate(*at)
        canvas.rotate(90 * upright)
        canvas.setFillColor("white")
        canvas.rect(*box[0], *(box[1] - box[0]), stroke=0, fill=1)
        canvas.setFillColor(colour)
        draw_line(canvas, -anchor * width, -0.35 * size, words, size, bold)
        canvas.restoreState()

    def keep_clear(self, low: _Point, high: _Point) -> None:
        self._taken.append(np.array([low, high]))

    def _is_free(self, at: Array, half: Array) -> bool:
        taken = np.reshape(self._taken, (-1, 2, 2))
        return not ((at + half > taken[:, 0]) & (at - half < taken[:, 1])).all(axis=1).any()

    def inset(self, at: Array, words: str, colour: str) -> bool:
        """Writes on the spot, if there is room."""
        if is_free := self._is_free(at, np.array([text_width(words) / 2 + 0.6, 0.7 * TEXT_MM])):
            self.text(at, words, colour=colour)
        return is_free

    def tag(self, point: Array, words: str, within: Array, colour: str = BLUE, bold: bool = True) -> None:
        """As near to the point as there is room, inside the (2, 2) corners `within`."""
        half = np.array([text_width(words, bold=bold) / 2 + 0.4, 0.6 * TEXT_MM])
        for reach, turn in product(np.arange(1.5, 40, 2), np.radians([45, 135, -45, -135, 90, 0, 180, -90])):
            way = np.array([np.cos(turn), np.sin(turn)])
            at = point + way * reach + half * np.sign(way.round(3))
            if (at - half > within[0]).all() and (at + half < within[1]).all() and self._is_free(at, half):
                self.lines([(point, point + way * reach)] * int(reach > 2), colour=colour)
                self.text(at, words, bold=bold, colour=colour)
                return

    def _leaders(
        self, view: DrawingView, axis: int, level: float, side: int, places: Array, labels: list[str], flat: bool
    ) -> float:
        """Words beside a line along that axis, each led to its place. Gives how far out they reach."""
        widths = np.array([text_width(each) for each in labels])
        targets = view(np.outer(places, [1, 1]))[:, axis]
        moved = spread(targets, widths + 1.5 if flat else _ROW_MM)
        jog = _JOG_MM if np.abs(moved - targets).max() > 0.5 else 1.2
        for target, place, words in zip(targets, moved, labels, strict=True):
            points = np.array([[target, level], [target, level + side * 0.8], [place, level + side * (jog - 0.5)]])
            self.lines([points[:, :: 1 - 2 * axis]] * (jog == _JOG_MM), colour=GREY)
            at = np.array([place, level + side * (jog + flat * _ROW_MM / 2)])[:: 1 - 2 * axis]
            self.text(at, words, 0.5 if flat else (1 - side) / 2, upright=bool(axis) == flat)
        return jog + (_ROW_MM if flat else float(widths.max()))

    def _ticked(self, view: DrawingView, axis: int, level: float, places: Array) -> None:
        points = np.column_stack([view(np.outer(places, [1, 1]))[:, axis], np.full(len(places), level)])[
            :, :: 1 - 2 * axis
        ]
        self.lines([points[[0, -1]], *(point + np.outer([-0.9, 0.9], np.eye(2)[1 - axis]) for point in points)])

    def chain(
        self, view: DrawingView, axis: int, level: float, side: int, places: Iterable[float], rule: LengthFormat
    ) -> float:
        """Steps from the first place to the last, and their total. `side` is the way out from the drawing, in which
        `level` is the line's place. Gives the level at which it ends."""
        at = {rule.marks(each): each for each in sorted(places)}
        marks, points = np.array(list(at)), np.array(list(at.values()))
        if len(marks) > 2:
            steps = [rule.reading(int(each)) for each in np.diff(marks)]
            room = np.diff(view(np.outer(points, [1, 1]))[:, axis]).sum()
            flat = sum(text_width(each) + 1.5 for each in steps) < 0.55 * room
            self._ticked(view, axis, level, points)
            level += side * (1.5 + self._leaders(view, axis, level, side, (points[1:] + points[:-1]) / 2, steps, flat))
        self._ticked(view, axis, level, points[[0, -1]])
        total = rule.reading(int(marks[-1] - marks[0])) + " overall" * (len(marks) > 2)
        flat = axis == 0 or len(marks) > 2 or 1000 * np.ptp(points) / view.scale > text_width(total)
        return level + side * self._leaders(view, axis, level, side, points[[0, -1]].mean(keepdims=True), [total], flat)

    def ordinates(
        self, view: DrawingView, axis: int, level: float, side: int, named: Mapping[str, float], rule: LengthFormat
    ) -> None:
        """How far each place is from 0, and its name."""
        names = sorted(named, key=named.__getitem__)
        places = np.array([named[name] for name in names])
        self._ticked(view, axis, level, places)
        self._leaders(view, axis, level, side, places, [f"{rule(named[name])}  {name}" for name in names], False)


class DrawingFlowable(Flowable):
    """Room on a page, in millimetres, and what is drawn in it."""

    def __init__(self, size: Array | tuple[float, float], paint: Callable[[Pen], None]) -> None:
        super().__init__()
        self.width, self.height, self._paint = size[0] * mm, size[1] * mm, paint

    def draw(self) -> None:
        self.canv.scale(mm, mm)
        self._paint(Pen(self.canv))
