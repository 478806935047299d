"""A dimensioned three-view drawing, on A3."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from reportlab.lib.pagesizes import A3, landscape
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import FILL_EVEN_ODD, Canvas

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.proportions import label
from bodyaware_studio.exporting.page import fonts
from bodyaware_studio.files.atomic import replacing
from bodyaware_studio.geometry.outlines import side_section, silhouette
from bodyaware_studio.pipeline.dimensions import dimensions
from bodyaware_studio.pipeline.units import Units
from bodyaware_studio.render.sheets import chair_picture
from bodyaware_studio.sitting.seat import Seat

# For each view: the directions that point right, up and at the reader. Third-angle projection.
_FRONT = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1]])
_SIDE = np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]])
_TOP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
_SCALES = (5, 6, 8, 10, 12, 15, 20, 25, 50)
_ROOM_MM, _GAP_MM, _CORNER_MM = np.array([200.0, 205.0]), 42.0, 36.0


@dataclass(frozen=True, eq=False)
class _View:
    """Maps the chair's millimetres, as seen along `axes`, to the page."""

    canvas: Canvas
    axes: Array
    offset: Array
    scale: float

    def on_page(self, points_mm: Array) -> Array:
        return (np.asarray(points_mm) / self.scale + self.offset) * mm

    def outline(self, chair: Chair) -> None:
        meshes = chair.tree.blanks if chair.tree else [mesh for _, mesh in chair.parts] or [chair.surface]
        self.canvas.setFillGray(0.95)
        for mesh in sorted(meshes, key=lambda mesh: float(np.quantile(mesh.vertices @ self.axes[2], 0.8))):
            path = self.canvas.beginPath()
            for loop in silhouette(mesh, self.axes[:2]):
                first, *others = self.on_page(loop)
                path.moveTo(*first)
                for point in others:
                    path.lineTo(*point)
                path.close()
            self.canvas.drawPath(path, stroke=1, fill=1, fillMode=FILL_EVEN_ODD)
        self.canvas.setFillGray(0)

    def dimension(self, start: Array, end: Array, along: int, beside: float, gap_mm: float, text: str = "") -> None:
        """Between two points of the chair, along the view's axis 0 or 1, drawn `gap_mm` past `beside`."""
        canvas, ends = self.canvas, np.array([start, end]) @ self.axes[:2].T * 1000
        line = ends.copy()
        line[:, 1 - along] = beside * 1000 + gap_mm * self.scale
        canvas.saveState()
        canvas.setLineWidth(0.25)
        for point, tip in zip(self.on_page(ends), self.on_page(line), strict=True):
            canvas.line(*point, *(tip + np.sign(tip - point) * 1.5 * mm))
            canvas.line(*(tip - mm), *(tip + mm))
        canvas.line(*self.on_page(line).ravel())
        canvas.translate(*self.on_page(line).mean(axis=0))
        canvas.rotate(90 * along)
        canvas.drawCentredString(0, 1.2 * mm, f"{text} {np.ptp(ends[:, along]):.0f}".strip())
        canvas.restoreState()


def write_drawing(path: Path, chair: Chair, seat: Seat | None, title: str, verdict: str) -> None:
    low, high = chair.surface.bounds
    width, height, depth = (high - low) * 1000
    scale = next(
        (each for each in _SCALES if (np.array([width + depth, height + depth]) / each <= _ROOM_MM).all()), _SCALES[-1]
    )
    with replacing(path) as stream:
        canvas = Canvas(stream, landscape(A3), invariant=True, initialFontName=fonts()[0], initialFontSize=8)
        canvas.setTitle(title)
        canvas.setLineWidth(0.6)
        canvas.rect(10 * mm, 10 * mm, 400 * mm, 277 * mm)
        views = []
        for name, axes, shift in (
            ("FRONT", _FRONT, (0, 0)),
            ("SIDE", _SIDE, (width / scale + _GAP_MM, 0)),
            ("TOP", _TOP, (0, height / scale + 0.5 * _GAP_MM)),
        ):
            corner = _CORNER_MM + np.array(shift)
            views.append(
                _View(canvas, axes, corner - (np.array([low, high]) @ axes[:2].T).min(axis=0) * 1000 / scale, scale)
            )
            views[-1].outline(chair)
            canvas.drawString(corner[0] * mm, (corner[1] - (6 if name == "TOP" else 19)) * mm, name)
        _dimension_views(views, chair, seat)
        _title_block(canvas, chair, seat, title, scale, verdict)
        canvas.save()


def _dimension_views(views: list[_View], chair: Chair, seat: Seat | None) -> None:
    front, side, top = views
    vertices = chair.surface.vertices
    lowest, highest = vertices[vertices.argmin(axis=0)], vertices[vertices.argmax(axis=0)]
    front.dimension(lowest[0], highest[0], 0, 0, -10)
    front.dimension(lowest[1] * [0, 1, 0] + lowest[0] * [1, 0, 0], highest[1], 1, lowest[0, 0], -12)
    side.dimension(lowest[2], highest[2], 0, 0, -10)
    if seat is None:
        return
    middle, centre_z = seat.middle_x, (seat.front_z + seat.rear_z) / 2
    edge, rear = (
        np.array([middle, seat.height, seat.front_z]),
        np.array([middle, seat.level_at(seat.rear_z), seat.rear_z]),
    )
    side.dimension(edge * [1, 0, 1], edge, 1, -highest[2, 2], -10, "seat")
    side.dimension(rear, edge, 0, highest[1, 1], 7, "seat")
    top.dimension(
        *np.array([[middle + sign * seat.width / 2, 0, centre_z] for sign in (-1, 1)]), 0, -lowest[2, 2], 7, "seat"
    )  # type: ignore[call-arg]
    side.canvas.saveState()
    side.canvas.setStrokeColorRGB(0.75, 0.2, 0.2)
    side.canvas.setLineWidth(0.35)
    side.canvas.lines(side.on_page(side_section(chair.solid, middle) * [-1, 1]).reshape(-1, 4).tolist())
    side.canvas.restoreState()


def _title_block(canvas: Canvas, chair: Chair, seat: Seat | None, title: str, scale: int, verdict: str) -> None:
    canvas.line(305 * mm, 10 * mm, 305 * mm, 287 * mm)
    canvas.drawImage(
        ImageReader(chair_picture(chair, (760, 860))), 310 * mm, 172 * mm, 95 * mm, 107.5 * mm, mask="auto"
    )
    for row, (name, value) in enumerate(dimensions(seat).items() if seat else ()):
        canvas.setFontSize(10)
        canvas.drawString(314 * mm, (155 - 8 * row) * mm, label(name))
        canvas.drawRightString(401 * mm, (155 - 8 * row) * mm, Units().size(name, value))
    canvas.setFont(fonts()[1], 9)
    for row, line in enumerate(simpleSplit(verdict, fonts()[1], 9, 88 * mm)):
        canvas.drawString(314 * mm, (88 - 5 * row) * mm, line)
    canvas.line(305 * mm, 58 * mm, 410 * mm, 58 * mm)
    canvas.setFont(fonts()[1], min(12, 12 * 88 * mm / max(canvas.stringWidth(title, fonts()[1], 12), 1)))
    canvas.drawString(314 * mm, 47 * mm, title)
    canvas.setFont(fonts()[0], 8.5)
    notes = (
        f"Scale 1:{scale} on A3. Millimetres. Third-angle projection.",
        "The red line is the section through the seat's middle.",
        "Body-Aware Studio",
    )
    for row, note in enumerate(notes):
        canvas.drawString(314 * mm, (37 - 6 * row) * mm, note)
