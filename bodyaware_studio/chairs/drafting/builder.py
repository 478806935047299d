"""Collects the parts and joints of one chair while it is drafted."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.blueprint import MIDDLE_ONLY, Blueprint, runner_rise
from bodyaware_studio.chairs.guides import guides_of, rung_layout
from bodyaware_studio.chairs.materials import (
    STEEL,
    THICKEST_WOOD_M,
    WOODS,
    Material,
    laminated,
    nearest_chisel,
    steam_bent,
)
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import FORWARD, SIDEWAYS, Rod, cross, orthogonal
from bodyaware_studio.chairs.weave import Weave

_CURVE_STEP_M = 0.025  # between the points of a part that follows the lumbar curve
_OVER_RUNNER_M = 0.02  # from a rocker's runners up to its stretchers
_SLIGHT_BOW_M = 0.004  # a stick that strays no further from a line is shaved from solid wood, and is not laminated


class Uprights(NamedTuple):
    """The left-hand posts that a base provides for the back and the arms."""

    post: Part | None  # of the back, if `Style.posted`
    front_arm_post: Part | None = None  # if the chair has arms
    rear_arm_post: Part | None = None  # if it has arms but no back post


class ChairBuilder:
    """A chair being drafted. Only its left half (+x) and the parts that cross the centre line are added.

    Every chair is drafted at adult scale, so a drafting function's lengths suit an adult. `build` shrinks a child's.
    """

    def __init__(self, true_size: Blueprint) -> None:
        self._true_size, blueprint = true_size, true_size.enlarged()
        self.is_childs = true_size.scale < 1
        self.thickest_wood = THICKEST_WOOD_M / true_size.scale
        self.blueprint, self.style, self.guides = blueprint, blueprint.style, guides_of(blueprint)
        # The seat and the arm are those of the frame, which lie under any foam. The back's guide has its own setback.
        seat, self.back, arm, foam = self.guides.seat, self.guides.back, self.guides.arm, blueprint.values.get
        self.seat = replace(seat, level=seat.level - foam("seat_foam", 0.0) * math.hypot(1, seat.rise))
        self.arm = replace(arm, level=arm.level - foam("arm_foam", 0.0))
        self.edge_radius = 0.002 + 0.005 * blueprint["edge_roundness"]  # of a square part
        self.splay = math.tan(math.radians(blueprint["leg_splay"]))
        self.rake = math.tan(math.radians(blueprint["leg_rake"]))
        # A child's chair may be climbed on, so its splay also spreads the bases that it leaves alone in an adult's.
        self.childs_splay = self.splay if self.is_childs else 0.0
        self.weave: Weave | None = None
        self.parts: list[Part] = []
        self._joints: list[Joint] = []
        self._clearances: list[tuple[Part, Part]] = []

    def add(
        self, name: str, shape: Rod | Panel, *sized_by: str, role: Role = Role.FRAME, material: Material | None = None
    ) -> Part:
        """Add a part, by default of the chair's wood or of steel tube. One that lies to the left becomes a pair."""
        if material is None:
            material = STEEL if isinstance(shape, Rod) and shape.wall else self.wood
        ends = shape.path[[0, -1]] if isinstance(shape, Rod) else shape.middle(np.array([-1.0, 1.0]), 0.5)
        self.parts.append(Part(name, shape, material, sized_by, role, paired=bool(ends[:, 0].sum() > 1e-3)))
        return self.parts[-1]

    def add_curved(self, name: str, rod: Rod, *sized_by: str, spare: float = 0.0) -> Part:
        """Add a part of the back. A tradition steams it; otherwise it is sawn if a plank will do, or else laminated."""
        if self.style.traditional:
            material = self.bent_if_curved(rod)
        else:
            is_sawn = np.ptp(rod.mesh.vertices @ rod.stock_axes[2]) + spare <= self.thickest_wood
            material = self.wood if is_sawn else laminated(self.wood)
        return self.add(name, rod, *sized_by, role=Role.BACK, material=material)

    def whole_mm(self, size: float, least: float = 0.0) -> float:
        """Return the nearest size that comes out in whole millimetres, and no less than `least`, at the true scale."""
        scale = self._true_size.scale
        return max(round(size * scale, 3), least) / scale

    def chisel_for(self, width: float) -> float:
        """Return the width of the mortise chisel that is nearest to this one at the true scale."""
        scale = self._true_size.scale
        return nearest_chisel(width * scale) / scale

    def join(
        self,
        kind: JointKind,
        part: Part,
        host: Part,
        point: Array,
        tenon: Rod | None = None,
        limited_by: tuple[str, ...] = (),
    ) -> None:
        self._joints.append(Joint(kind, part, host, np.asarray(point, float), tenon, limited_by))

    def span(self, kind: JointKind, part: Part, *hosts: Part) -> Part:
        """Join a rod's start to the first host, and its end to the second if there is one. Return the rod's part."""
        for host, end in zip(hosts, rod_of(part).path[[0, -1]], strict=False):
            self.join(kind, part, host, end)
        return part

    def clear(self, part: Part, *obstacles: Part | None) -> None:
        """Have the part cut back wherever it meets these obstacles."""
        self._clearances += [(part, obstacle) for obstacle in obstacles if obstacle]

    def post_at(self, up: float) -> Array:
        """Return the point on the back post's centre line at this height above the seat."""
        return np.array([self.back.half(up), self.back.foot_y + up, self.back.post_z(up)])

    def straight_post_at(self, up: float) -> Array:
        """Return the point at this height on the line along which the post leaves the seat. See `bowed`."""
        back = self.back
        return np.array([back.half(up), back.foot_y + up, back.post_z(0.0) - back.lean_at(0.0) * up])

    def steps_up(self, rise: float, if_straight: int) -> int:
        """Return the number of steps in which to draw a part that rises this far up the back."""
        return max(math.ceil(rise / _CURVE_STEP_M), if_straight) if self.back.post_lumbar else if_straight

    def bowed(self, path: Array) -> Array:
        """Return a path whose last run leaves the seat as the posts do, bent from there on to the lumbar curve."""
        last_run = np.linspace(path[-2], path[-1], 1 + self.steps_up(path[-1, 1] - path[-2, 1], 1))
        points = np.concatenate([path[:-2], last_run])
        return points + np.outer(self.back.bow(points[:, 1] - self.back.foot_y), FORWARD)

    def add_back_stick(self, name: str, turned: Rod, *sized_by: str, role: Role = Role.FRAME) -> Part:
        """Add a round post or spindle that is `bowed` from this straight one. A marked curve is laminated."""
        if not self.back.post_lumbar:
            return self.add(name, turned, *sized_by, role=role)
        path, wood = self.bowed(turned.path[[0, -1]]), self.wood
        sizes = turned.section_at(np.linspace(0, turned.length, len(path)))[:, 0]
        rod = Rod.along(path, cross(path[-1] - path[0], FORWARD), sizes, sizes)
        is_slight = np.ptp(path @ rod.stock_axes[2]) <= _SLIGHT_BOW_M
        return self.add(name, rod, *sized_by, role=role, material=wood if is_slight else laminated(wood))

    @property
    def wood(self) -> Material:
        return WOODS[self.blueprint.wood]

    def bent_if_curved(self, rod: Rod) -> Material:
        """Return the material of a slender part: steam-bent, unless it is straight enough to be shaved to shape."""
        return self.wood if np.ptp(rod.path @ rod.stock_axes[2]) <= _SLIGHT_BOW_M else steam_bent(self.wood)

    @property
    def seat_rail(self) -> tuple[float, float]:
        """The width and the height of the seat's rails in a post-and-rail frame."""
        height = self.blueprint["apron_height"]
        return height if self.style.shaker else self.blueprint["apron_thickness"], height

    @property
    def seat_rail_radius(self) -> float:
        """The radius of those rails' edges. Weaving would wear through on a sharp one."""
        return 0.45 * min(self.seat_rail) if self.style.woven or self.style.danish else 0.4 * self.edge_radius

    @property
    def back_rails(self) -> tuple[list[float], float]:
        """The heights above the seat of the top rail's middle or of each rung's, from the top down, and their own."""
        back, wanted = self.back, self.blueprint["rail_height"]
        if self.style.slatted:
            height = self.whole_mm(min(wanted, 0.35 * back.top))
            return [back.top - height / 2 / math.hypot(1, back.lean_at(back.rail_end(back.top - height / 2)))], height
        count, secant = int(self.blueprint["slat_count"]), math.hypot(1, back.lean)
        first, pitch, height = rung_layout(count, wanted / secant, back.top)
        return [first + number * pitch for number in reversed(range(count))], self.whole_mm(height * secant)

    @property
    def post_top(self) -> float:
        """The height of the posts' tops above the seat: just over the rails, or hidden behind or inside one."""
        blueprint, style, back = self.blueprint, self.style, self.back
        if style.headed:
            return blueprint["back_height"] - 0.3 * blueprint["headrest_height"]
        behind_top = back.top - back.setback * back.lean_at(back.top)
        if style.panel_backed:
            return behind_top - 0.012 - 0.5 * blueprint["back_corner"]
        if blueprint.lumbar_span == MIDDLE_ONLY:  # format 1 did not allow for the lift of a rail's ends
            if style.crested:
                return back.top - 0.6 * blueprint["rail_height"]
            return behind_top - 0.02 if style.tubular else back.top + 0.004
        (middle, *_), height = self.back_rails
        end, rise = back.rail_end(middle), height / math.hypot(1, back.lean_at(middle))
        if style.crested:
            return end - 0.15 * rise
        return end + 0.2 * rise if style.tubular else max(back.top, end + 0.4 * rise) + 0.004 + blueprint["post_rise"]

    @property
    def post_under_arm(self) -> Array:
        """The point on the back post's centre line that is level with the middle of the arm."""
        point = self.post_at(0.2)
        for _ in range(3):
            level = self.arm.y(point[2] + self.seat.depth / 2) - self.blueprint["arm_thickness"] / 2
            point = self.post_at(level - self.back.foot_y)
        return point

    def arm_underside(self, ahead: float) -> Array:
        """Return the point just inside the arm's underside at which a post ends."""
        y = self.arm.y(ahead) - self.blueprint["arm_thickness"] + 0.007
        return np.array([self.arm.middle, y, self.seat.z(ahead)])

    @property
    def foot_rail_top(self) -> float:
        return self.blueprint["seat_height"] - self.blueprint["foot_rail_drop"]

    def clear_of_foot_rail(self, height: float, size: float) -> float:
        """Return a stretcher's height, moved if it would enter a leg where the foot rail or a runner does."""
        if self.style.rocking:
            rise = runner_rise(self.seat.depth, self.blueprint["runner_radius"])
            return max(height, rise + self.blueprint["runner_height"] + _OVER_RUNNER_M + size / 2)
        rail_size = self.blueprint["foot_rail_size"]
        rail, apart = self.foot_rail_top - rail_size / 2, (rail_size + size) / 2 + 0.006
        if self.style.foot_rail == "none" or abs(height - rail) >= apart:
            return height
        return rail - apart if rail - apart > 0.07 and height < rail else rail + apart

    def build(self) -> Assembly:
        """Return the assembly at its true size."""
        if (scale := self._true_size.scale) == 1:
            drafted = tuple(self.parts), tuple(self._joints), tuple(self._clearances)
            return Assembly(self.blueprint, self.guides, *drafted, self.weave)
        parts = {part: replace(part, shape=part.shape.scaled(scale)) for part in self.parts}
        joints = tuple(
            replace(
                each,
                part=parts[each.part],
                host=parts[each.host],
                point=scale * each.point,
                tenon=each.tenon and each.tenon.scaled(scale),
            )
            for each in self._joints
        )
        clearances = tuple((parts[part], parts[obstacle]) for part, obstacle in self._clearances)
        weave = self.weave and self.weave.scaled(scale)
        return Assembly(self._true_size, self.guides.scaled(scale), tuple(parts.values()), joints, clearances, weave)


def rod_of(part: Part) -> Rod:
    assert isinstance(part.shape, Rod)
    return part.shape


def at_height(leg: Part, y: float) -> tuple[Array, float]:
    """Return the point on a leg's centre line at this height, and the leg's least thickness there."""
    rod = rod_of(leg)
    distance = rod.distance_at_height(y)
    return rod.at(distance), float(rod.section_at(distance)[:2].min())


def across(left: Array) -> tuple[Array, Array]:
    """Return the ends of a rod that runs from this point across the chair to its mirror image."""
    return left, left * MIRROR


def turned_rod(start: Array, end: Array, size: float, profile: dict[float, float]) -> Rod:
    """Return a straight, round rod. `profile` maps shares of its length to its diameter, as a share of `size`."""
    shares, sizes = np.array(list(profile)), size * np.array(list(profile.values()))
    run = end - start
    normal = orthogonal(run, FORWARD if abs(run[0]) > np.abs(run[1:]).max() else SIDEWAYS)
    return Rod.along(start + np.outer(shares, run), normal, sizes, sizes)
