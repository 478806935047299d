"""Draws a chair from the side twice: as it is, with any saw cuts marked, and adapted, with its sitter."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from reportlab.pdfgen.canvas import FILL_EVEN_ODD

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.adapted_chair import AdaptedChair
from bodyaware_studio.chairs.legs import Base
from bodyaware_studio.design.adapt import Adaptation
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.geometry.outlines import silhouette
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.pen import DrawingFlowable, DrawingView, Pen
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.reporting.rendering.setting import board_of, sitter_drawables

_SIDE = np.array([[0.0, 0.0, 1.0], [0.0, 1.0, 0.0]])  # the sitter faces right
_WOOD, _SITTER, _ADDED, _TABLE = "#ded3c0", "#eceef1", "#a9c8ea", "#f4f1ea"
_LABELS_MM, _ABOVE_MM, _BELOW_MM = 33.0, 8.0, 9.0  # beside, over and under each view
_TABLE_SHOWN_M, _OVERRUN_M = 0.3, 0.03
_Shape = tuple[list[Array], str]  # loops in metres, and the colour that fills them


def adaptation_drawing(
    original: Assessment, adaptation: Adaptation, fmt: LengthFormat, size: tuple[float, float]
) -> DrawingFlowable:
    """Return the drawing, which fills this many millimetres."""
    return DrawingFlowable(size, partial(_draw, original, adaptation, fmt, size))


def _shape(mesh: Mesh, colour: str) -> _Shape:
    return [loop / 1000 for loop in silhouette(mesh, _SIDE)], colour


def _frame(mesh: Mesh, base: Base) -> _Shape:
    """Return the chair's own shape. A board chair's skids are not part of the real chair."""
    return _shape(mesh if base.skids is None else Mesh(mesh.vertices, mesh.faces[~base.skids]), _WOOD)


def _adapted_shapes(adaptation: Adaptation) -> list[_Shape]:
    """Return the shapes from the furthest to the nearest. The sitter is behind all else, so as to hide nothing."""
    result, chair, shapes = adaptation.result, adaptation.chair, []
    added = [result.scene.cushion] if result.scene and result.scene.cushion else []
    if rest := result.sit.rest:
        if rest.at_table:
            table = rest.at_table.table
            shapes.append(_shape(board_of(table._replace(front=table.rear + _TABLE_SHOWN_M)), _TABLE))
        figure = join(Mesh(each.mesh.vertices, each.mesh.faces) for each in sitter_drawables(result).values())
        shapes.append(([max(_shape(figure, _SITTER)[0], key=len)], _SITTER))  # its outline, without the gaps inside
        added += [board_of(rest.footrest)] if rest.footrest.present else []
    if isinstance(chair, AdaptedChair):
        added += [*chair.blocks, *([chair.back_pad.mesh] if chair.back_pad else [])]
    shapes.append(_frame(chair.frame if isinstance(chair, AdaptedChair) else chair.surface, adaptation.base))
    return shapes + [_shape(mesh, _ADDED) for mesh in added]


def _bounds(shapes: Iterable[_Shape]) -> Array:
    points = np.concatenate([loop for loops, _ in shapes for loop in loops] or [np.eye(2)])
    return np.array([points.min(axis=0), points.max(axis=0)])


def _draw(original: Assessment, adaptation: Adaptation, fmt: LengthFormat, size: tuple[float, float], pen: Pen) -> None:
    panels = {"As it is": [_frame(original.chair.surface, adaptation.base)], "Adapted": _adapted_shapes(adaptation)}
    bounds = np.array([_bounds(shapes) for shapes in panels.values()])
    widths = np.ptp(bounds[..., 0], axis=1)
    room = size[0] - 2 * _LABELS_MM - 8, size[1] - _ABOVE_MM - _BELOW_MM
    scale = 1000 * max(widths.sum() / room[0], bounds[..., 1].max() / room[1])
    spare = size[0] - 2 * _LABELS_MM - 1000 * widths.sum() / scale
    left, views = spare / 3, []
    for (title, shapes), (low, _), width in zip(panels.items(), bounds, 1000 * widths / scale, strict=True):
        views.append(view := DrawingView(np.array([left + _LABELS_MM - 1000 * low[0] / scale, _BELOW_MM]), scale))
        for loops, colour in shapes:
            _fill(pen, map(view, loops), colour)
        start = left + _LABELS_MM
        pen.lines([[(start - 3, _BELOW_MM), (start + width + 3, _BELOW_MM)]], colour=ink.GREY)
        pen.text((start + width / 2, size[1] - 3), title, size=3.2, bold=True)
        pen.ordinates(view, 1, start - 3, -1, _heights(original if title == "As it is" else adaptation.result), fmt)
        left += _LABELS_MM + width + spare / 3
    _mark_legs(pen, views[0], views[1], adaptation, fmt)
    unit = "inches" if fmt.imperial else "millimetres"
    pen.text((size[0], 2), f"Heights from the floor, in {unit}. Loose things are blue.", 1, colour=ink.GREY)


def _fill(pen: Pen, loops: Iterable[Array], colour: str) -> None:
    path, canvas = pen.canvas.beginPath(), pen.canvas
    for first, *others in (loop.round(2).tolist() for loop in loops):
        path.moveTo(*first)
        for point in others:
            path.lineTo(*point)
        path.close()
    if path.getCode():
        canvas.setFillColor(colour)
        canvas.setStrokeColor({_ADDED: ink.BLUE, _WOOD: ink.BLACK}.get(colour, ink.GREY))
        canvas.setLineWidth(ink.THICK_MM if colour in (_ADDED, _WOOD) else ink.THIN_MM)
        canvas.setDash([])
        canvas.drawPath(path, fill=1, fillMode=FILL_EVEN_ODD)


def _heights(result: Assessment) -> dict[str, float]:
    heights = {"floor": 0.0}
    if result.seat:
        heights["seat"] = result.seat.height
    if result.scene and result.scene.cushion:
        heights["on the pad"] = result.scene.seat.height
    given = {"footrest": float(result.support.footrest), "table": result.support.table_height}
    return heights | {name: height for name, height in given.items() if height}


def _mark_legs(pen: Pen, before: DrawingView, after: DrawingView, adaptation: Adaptation, fmt: LengthFormat) -> None:
    """Mark each saw cut on the chair as it is, and label each block on the adapted one."""
    base, changes, chair = adaptation.base, adaptation.changes, adaptation.chair
    if not isinstance(chair, AdaptedChair) or chair.floor is None:
        return
    for legs, length in ((base.front, changes.front_legs_mm / 1000), (base.rear, changes.rear_legs_mm / 1000)):
        z = float(legs[0].centre_at(-length)[1])
        if length < 0:
            ends = z + (np.ptp(legs[0].boxes[0, :, 1]) / 2 + _OVERRUN_M) * np.array([-1, 1])
            pen.lines([before(np.column_stack([ends, chair.floor.height_at(ends)]))], 2 * ink.THICK_MM, ink.RED)
            pen.text(before((z, 0.0)) - [0, 3], f"cut {fmt(-length)}", bold=True, colour=ink.RED)
        elif length > 0:
            foot = chair.floor.stand(np.array([0.0, 0.0, z]))[2]
            pen.text(after((foot, 0.0)) - [0, 3], f"raise {fmt(length)}", bold=True, colour=ink.BLUE)
