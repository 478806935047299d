"""Drafts what Shaker, Arts and Crafts and Danish chairs share: four seat rails between legs that rise past them."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, across, at_height, rod_of, turned_rod
from bodyaware_studio.chairs.drafting.turnings import RUNG, profile_of
from bodyaware_studio.chairs.guides import WRAP_M
from bodyaware_studio.chairs.panels import Panel, Plank
from bodyaware_studio.chairs.rods import SIDEWAYS, UPWARD, Rod, bent_path, cross, points_at_heights
from bodyaware_studio.chairs.weave import Weave

_KNEE_UNDER_RAILS_M, _KNEE_RADIUS_M = 0.09, 0.5
_WIDEST_RUNG_END = 0.66  # as a share of the leg that it enters
_STEP_M = 0.035  # between the points of a shaped leg


class SeatFrame:
    """The left-hand corners of the seat's frame: the points on the legs' centre lines halfway up the rails."""

    def __init__(self, builder: ChairBuilder, seat: Part) -> None:
        assert isinstance(seat.shape, Panel) and isinstance(seat.shape.form, Plank)
        self._builder, self._seat, self._slab = builder, seat, seat.shape.form
        guide = builder.seat
        inset = guide.rear_half - builder.back.post_x
        self.rear = self._corner(builder.back.post_x, guide.rear_edge + inset)
        self.front = self._corner(guide.half(guide.depth - inset) - inset, guide.depth - inset)
        self.underside = min(self.rear[1], self.front[1]) - builder.seat_rail[1] / 2

    def _corner(self, x: float, ahead: float) -> Array:
        guide = self._builder.seat
        top = guide.rim(ahead) - WRAP_M if self._builder.style.woven else float(self._slab.underside(ahead))
        return np.array([x, top - self._builder.seat_rail[1] / 2, guide.z(ahead)])

    def front_leg_path(self, above_seat: float) -> Array:
        """Return the front leg's centre line, up to the arm or else to this far above the seat."""
        builder, style = self._builder, self._builder.style
        ahead = self.front[2] + builder.seat.depth / 2
        above_seat = 0.0 if style.cushioned_seat else above_seat  # the cushion lies over the leg's top
        top_y = builder.arm_underside(ahead)[1] if style.armed else builder.seat.y(self.front[0], ahead) + above_seat
        splay = builder.splay if "leg_splay" in builder.blueprint.values else 0.0
        down = np.array([splay, -1, splay if builder.is_childs else 0.5 * splay])
        if not splay or not (style.armed or style.arts_and_crafts):
            return self.front + np.outer([self.front[1], self.front[1] - top_y], down)
        # This leg must stay upright from the rails on, so it is only bent outward below them.
        knee = np.array([self.front[0], self.underside - _KNEE_UNDER_RAILS_M, self.front[2]])
        foot = self.front + self.front[1] * down
        return bent_path([foot, knee, knee + (top_y - knee[1]) * UPWARD], _KNEE_RADIUS_M)

    def bent_post_path(self, radius: float) -> Array:
        """Return a back post's centre line: raked below the rails, upright past them, and then following the back."""
        builder, (x, y, z) = self._builder, self.rear
        foot, knee = np.array([[x, 0, z - y * builder.rake], [x, self.underside - 0.03, z]])
        corners = [foot, knee, builder.post_at(0.0), builder.straight_post_at(builder.post_top)]
        return builder.bowed(bent_path(corners, radius))

    def add_rails(self, front: Part, rear: Part) -> None:
        """Add the four rails, and fix the seat to them."""
        builder, seat = self._builder, self._seat
        self.rear = at_height(rear, self.rear[1])[0]  # a bent post is not quite where the guides put it
        rails = [
            self._rail("side_rail", (self.rear, self.front), rear, front),  # first, for the longest tenons
            self._rail("front_rail", across(self.front), front),
            self._rail("rear_rail", across(self.rear), rear),
        ]
        builder.clear(seat, front, rear)
        for rail in rails:
            middle = rod_of(rail).path[[0, -1]].mean(axis=0)
            if builder.style.plank:
                builder.join(JointKind.SCREWS, rail, seat, middle)
            else:
                builder.join(JointKind.WRAPPED, seat, rail, middle)
        if not builder.style.plank:
            rise = (builder.seat_rail[1] / 2 + WRAP_M) * UPWARD
            legs = _thickness_at(front, self.front), _thickness_at(rear, self.rear)
            builder.weave = Weave(seat.material, self.rear + rise, self.front + rise, *builder.seat_rail, *legs)

    def _rail(self, name: str, ends: tuple[Array, Array], *legs: Part) -> Part:
        builder, (width, height) = self._builder, self._builder.seat_rail
        if builder.style.shaker:
            return add_rung(builder, name, ends, "apron_height", *legs)
        normal = cross(ends[1] - ends[0], UPWARD)
        shape = Rod.along(ends, normal, width, height, builder.seat_rail_radius)
        return builder.span(JointKind.TENON, builder.add(name, shape, "apron_height", "apron_thickness"), *legs)


def add_rung(
    builder: ChairBuilder, name: str, ends: tuple[Array, Array], section: str, *hosts: Part, role: Role = Role.FRAME
) -> Part:
    """Add a round rail that swells in the middle. Its ends are drilled into the hosts, in order."""
    size, rods = builder.blueprint[section], [rod_of(host) for host in hosts]
    thinnest = min(rod.section_at(rod.nearest(end))[:2].min() for rod, end in zip(rods, ends, strict=False))
    shape = turned_rod(*ends, size, profile_of(RUNG, _WIDEST_RUNG_END * thinnest / size))
    return builder.span(JointKind.ROUND_TENON, builder.add(name, shape, section, "leg_size", role=role), *hosts)


def _thickness_at(leg: Part, point: Array) -> float:
    rod = rod_of(leg)
    return float(rod.section_at(rod.nearest(point))[:2].max())


def add_round_foot_rail(builder: ChairBuilder, front: Part) -> None:
    if builder.style.foot_rail != "none":
        end = at_height(front, builder.foot_rail_top - builder.blueprint["foot_rail_size"] / 2)[0]
        add_rung(builder, "foot_rail", across(end), "foot_rail_size", front, role=Role.FOOT_RAIL)


def heights_along(path: Array, *marks: float) -> Array:
    """Return close heights from a rising path's foot to its top, among which are the marks."""
    even = np.linspace(0, path[-1, 1], 2 + int(path[-1, 1] / _STEP_M))
    if not marks:
        return even
    keep = np.abs(even[:, None] - marks).min(axis=1) > _STEP_M / 4
    keep[[0, -1]] = True
    return np.sort(np.concatenate([even[keep], marks]))


def round_leg(path: Array, heights: Array, diameters: Array) -> Rod:
    """Return a round leg along a rising path that lies in an upright plane, with its diameter at each height."""
    points = points_at_heights(path, heights)
    lean = (path[0] - path[len(path) // 2]) * [1, 0, 1]
    normal = cross(lean, UPWARD) if abs(lean[0]) > 1e-6 else SIDEWAYS
    return Rod.along(points, normal, diameters, diameters)
