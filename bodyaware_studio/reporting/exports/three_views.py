"""Draws a chair from the front, side and top in third-angle projection, dimensioned from the floor and a datum."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.outlines import Edges, side_section
from bodyaware_studio.reporting.exports import ink
from bodyaware_studio.reporting.exports.pen import DrawingView, Pen, scale_to_fit
from bodyaware_studio.reporting.length_format import LengthFormat

# For each view: the directions that point right, up and at the reader.
_FRONT = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1]])
_SIDE = np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]])
_TOP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
_ON_FLOOR_M = 0.002
_BETWEEN_MM, _LEFT_MM, _RIGHT_MM, _BELOW_MM, _ABOVE_MM = 9.0, 4.0, 56.0, 52.0, 6.0
_MARGINS_MM = _BETWEEN_MM + np.array([_LEFT_MM + _RIGHT_MM, _BELOW_MM + _ABOVE_MM])
NOTES = (
    "Third-angle projection. Heights are from the floor, and depths run back from the datum: a plumb line at its "
    "front. The red line is the section through the seat's middle."
)


@dataclass(frozen=True, eq=False)
class ThreeViews:
    """A chair's mesh and dimensions, moved so that the seat's middle is at x = 0 and the datum at z = 0."""

    mesh: Mesh
    heights: dict[str, float]
    depths: dict[str, float]
    widths: list[float]
    fmt: LengthFormat

    @classmethod
    def of(cls, chair: Chair, seat: Seat | None, fmt: LengthFormat) -> "ThreeViews":
        vertices, (low, high) = chair.solid.vertices, chair.solid.bounds
        middle = seat.middle_x if seat else (low[0] + high[0]) / 2
        feet = vertices[vertices[:, 1] < low[1] + _ON_FLOOR_M, 2]
        heights = {"floor": 0.0, "top": high[1]}
        depths = {"datum": 0.0, "back": high[2] - low[2]}
        if not chair.is_rocker:
            depths |= {"front feet": high[2] - feet.max(), "rear feet": high[2] - feet.min()}
        widths = list(fmt.span(low[0] - middle, high[0] - middle))
        if seat:
            heights |= {"seat": seat.height, "seat, at the back": seat.level_at(seat.rear_z)}
            depths["seat's front"], depths["seat's back"] = fmt.span(high[2] - seat.front_z, high[2] - seat.rear_z)
            widths += np.clip(fmt.span(-seat.width / 2, seat.width / 2), widths[0], widths[1]).tolist()
            if tops := [arm.top_y for arm in seat.arms if arm]:
                heights["arm"] = max(tops)
        depths = {name: float(np.clip(depth, 0, depths["back"])) for name, depth in depths.items()}
        return cls(Mesh(vertices - [middle, 0, high[2]], chair.solid.faces), heights, depths, widths, fmt)

    def scale_in(self, room: Array) -> float:
        width, height, depth = np.ptp(self.mesh.bounds, axis=0)
        return scale_to_fit([width + depth, height + depth], room - _MARGINS_MM)

    def size_at(self, scale: float) -> Array:
        width, height, depth = 1000 * np.ptp(self.mesh.bounds, axis=0) / scale
        return np.array([width + depth, height + depth]) + _MARGINS_MM

    def draw(self, pen: Pen, corner: Array, scale: float) -> None:
        (width, height, depth), edges = 1000 * np.ptp(self.mesh.bounds, axis=0) / scale, Edges.of(self.mesh)
        floor, views = corner + [_LEFT_MM, _BELOW_MM], []
        for name, axes, shift, size in (
            ("FRONT", _FRONT, (0, 0), (width, height)),
            ("SIDE", _SIDE, (width + _BETWEEN_MM, 0), (depth, height)),
            ("TOP", _TOP, (0, height + _BETWEEN_MM), (width, depth)),
        ):
            view = DrawingView(floor + shift - 1000 * (self.mesh.bounds @ axes[:2].T).min(axis=0) / scale, scale)
            views.append(view)
            pen.lines(map(view, edges.seen(axes)), 0.7 * ink.THICK_MM)
            pen.text(floor + shift + [size[0] / 2, size[1] + 3.5], name, bold=True)
        front, side, _ = views
        sections = (side(np.vstack([loop, loop[:1]]) * [-0.001, 0.001]) for loop in side_section(self.mesh, 0.0))
        pen.lines(sections, 1.5 * ink.THIN_MM, ink.RED)
        right, datum = floor[0] + width + _BETWEEN_MM + depth + 3, side.origin[0]
        pen.lines([[floor, (right, floor[1])]], colour=ink.GREY)
        pen.lines([[(datum, floor[1] - 3), (datum, floor[1] + height)]], colour=ink.GREY, dash=ink.CENTRE_LINE)
        pen.chain(front, 0, floor[1] - 4, -1, self.widths, self.fmt)
        for axis, level, outward, named in ((0, floor[1] - 4, -1, self.depths), (1, right, 1, self.heights)):
            past_chain = pen.chain(side, axis, level, outward, named.values(), self.fmt) + 2 * outward
            pen.ordinates(side, axis, past_chain, outward, named, self.fmt)
