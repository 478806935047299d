"""A chair from the front, the side and the top, in third-angle projection, measured from the floor and one datum."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.exporting.pen import BOLD_LINE_MM, CENTRE_LINE, FINE_LINE_MM, GREY, RED, Pen, View, scale_to_fit
from bodyaware_studio.exporting.rule import Rule
from bodyaware_studio.geometry.edges import Edges
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.outlines import side_section
from bodyaware_studio.sitting.seat import Seat

# For each view: the directions that point right, up and at the reader.
_FRONT = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1]])
_SIDE = np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]])
_TOP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
_ON_FLOOR_M = 0.002
_BETWEEN_MM, _LEFT_MM, _RIGHT_MM, _BELOW_MM, _ABOVE_MM = 9.0, 4.0, 56.0, 52.0, 6.0
_NOT_CHAIR_MM = _BETWEEN_MM + np.array([_LEFT_MM + _RIGHT_MM, _BELOW_MM + _ABOVE_MM])
NOTES = (
    "Third-angle projection. Heights are from the floor, and depths run back from the datum: the front of the feet. "
    "The red line is the section through the seat's middle."
)


@dataclass(frozen=True, eq=False)
class ThreeViews:
    """The mesh is moved so that the seat's middle is at x = 0 and the datum at z = 0."""

    mesh: Mesh
    heights: dict[str, float]
    depths: dict[str, float]
    widths: list[float]

    @classmethod
    def of(cls, chair: Chair, seat: Seat | None) -> "ThreeViews":
        vertices, (low, high) = chair.solid.vertices, chair.solid.bounds
        feet = vertices[vertices[:, 1] < low[1] + _ON_FLOOR_M]
        middle, datum = seat.middle_x if seat else (low[0] + high[0]) / 2, feet[:, 2].max()
        heights = {"floor": 0.0, "top": high[1]}
        forward = {"datum": datum, "back of the feet": feet[:, 2].min(), "front": high[2], "back": low[2]}
        widths = [low[0] - middle, high[0] - middle]
        if seat:
            heights |= {"seat": seat.height, "seat, at the back": seat.level_at(seat.rear_z)}
            forward |= {"seat's front": seat.front_z, "seat's back": seat.rear_z}
            widths += np.clip([-seat.width / 2, seat.width / 2], *widths).tolist()
            if tops := [arm.top_y for arm in seat.arms if arm]:
                heights["arm"] = max(tops)
        depths = {name: float(datum - np.clip(z, low[2], high[2])) for name, z in forward.items()}
        return cls(Mesh(vertices - [middle, 0, datum], chair.solid.faces), heights, depths, widths)

    def scale_in(self, room: Array) -> float:
        width, height, depth = np.ptp(self.mesh.bounds, axis=0)
        return scale_to_fit([width + depth, height + depth], room - _NOT_CHAIR_MM)

    def size_at(self, scale: float) -> Array:
        width, height, depth = 1000 * np.ptp(self.mesh.bounds, axis=0) / scale
        return np.array([width + depth, height + depth]) + _NOT_CHAIR_MM

    def draw(self, pen: Pen, corner: Array, scale: float, rule: Rule) -> None:
        (width, height, depth), edges = 1000 * np.ptp(self.mesh.bounds, axis=0) / scale, Edges.of(self.mesh)
        floor, views = corner + [_LEFT_MM, _BELOW_MM], []
        for name, axes, shift, size in (
            ("FRONT", _FRONT, (0, 0), (width, height)),
            ("SIDE", _SIDE, (width + _BETWEEN_MM, 0), (depth, height)),
            ("TOP", _TOP, (0, height + _BETWEEN_MM), (width, depth)),
        ):
            views.append(
                view := View(floor + shift - 1000 * (self.mesh.bounds @ axes[:2].T).min(axis=0) / scale, scale)
            )
            pen.lines(map(view, edges.seen(axes)), 0.7 * BOLD_LINE_MM)
            pen.text(floor + shift + [size[0] / 2, size[1] + 3.5], name, bold=True)
        front, side, _ = views
        sections = (side(np.vstack([loop, loop[:1]]) * [-0.001, 0.001]) for loop in side_section(self.mesh, 0.0))
        pen.lines(sections, 1.5 * FINE_LINE_MM, RED)
        right, datum = floor[0] + width + _BETWEEN_MM + depth + 3, side.origin[0]
        pen.lines([[floor, (right, floor[1])]], colour=GREY)
        pen.lines([[(datum, floor[1] - 3), (datum, floor[1] + height)]], colour=GREY, dash=CENTRE_LINE)
        pen.chain(front, 0, floor[1] - 4, -1, self.widths, rule)
        pen.ordinates(
            side,
            0,
            pen.chain(side, 0, floor[1] - 4, -1, self.depths.values(), rule) - 2,
            -1,
            self._apart(self.depths, rule),
            rule,
        )
        pen.ordinates(
            side,
            1,
            pen.chain(side, 1, right, 1, self.heights.values(), rule) + 2,
            1,
            self._apart(self.heights, rule),
            rule,
        )

    @staticmethod
    def _apart(named: dict[str, float], rule: Rule) -> dict[str, float]:
        """Without an extreme that something else already marks."""
        marks = [rule.marks(each) for each in named.values()]
        return {
            name: place
            for name, place in named.items()
            if name not in ("front", "back") or marks.count(rule.marks(place)) == 1
        }
