"""Collects the parts and joints of one chair while it is drafted."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR, Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.guides import guides_of
from bodyaware_studio.chairs.materials import STEEL, THICKEST_WOOD_M, WOODS, Material, laminated
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.chairs.rods import Rod, square_to

SIDEWAYS, UPWARD, FORWARD = np.eye(3)


@dataclass(frozen=True)
class Uprights:
    """What a base offers to the back and the arms."""

    post: Part | None
    front_arm_post: Part | None = None
    rear_arm_post: Part | None = None


class ChairBuilder:
    def __init__(self, plan: Blueprint) -> None:
        self.plan, self.style, self.guides = plan, plan.style, guides_of(plan)
        self.seat, self.back, self.arm = self.guides.seat, self.guides.back, self.guides.arm
        self.ease = 0.002 + 0.005 * plan["edge_roundness"]  # the radius of a square part's edges
        self._parts: list[Part] = []
        self._joints: list[Joint] = []
        self._clearances: list[tuple[Part, Part]] = []

    def add(
        self, name: str, shape: Rod | Panel, *sized_by: str, role: Role = Role.FRAME, material: Material | None = None
    ) -> Part:
        """A part that lies to the left is one of a pair."""
        if material is None:
            material = STEEL if isinstance(shape, Rod) and shape.wall else WOODS[self.plan.wood]
        ends = shape.path[[0, -1]] if isinstance(shape, Rod) else shape.middle(np.array([-1.0, 1.0]), 0.5)
        self._parts.append(Part(name, shape, material, sized_by, role, paired=bool(ends[:, 0].sum() > 1e-6)))
        return self._parts[-1]

    def add_curved(self, name: str, rod: Rod, *sized_by: str) -> Part:
        """A part of the back: sawn from a plank if one is thick enough for its curve, and otherwise laminated."""
        wood, sawn = WOODS[self.plan.wood], np.ptp(rod.mesh.vertices @ rod.stock_axes[2]) <= THICKEST_WOOD_M
        return self.add(name, rod, *sized_by, role=Role.BACK, material=wood if sawn else laminated(wood))

    def join(self, kind: JointKind, part: Part, host: Part, point: Array) -> None:
        self._joints.append(Joint(kind, part, host, np.asarray(point, float)))

    def span(self, kind: JointKind, part: Part, *hosts: Part) -> Part:
        """Joins a rod's start, and its end too if there is a second host. One across the chair starts on the left."""
        for host, end in zip(hosts, rod_of(part).path[[0, -1]], strict=False):
            self.join(kind, part, host, end)
        return part

    def clear(self, part: Part, *obstacles: Part | None) -> None:
        self._clearances += [(part, obstacle) for obstacle in obstacles if obstacle]

    def post_at(self, up: float) -> Array:
        return np.array([self.back.half(up), self.back.foot_y + up, self.back.post_z(up)])

    @property
    def post_top(self) -> float:
        """How far up the posts run: to a hair above the rails, or to hide behind a pad."""
        plan, style = self.plan, self.style
        if style.headed:
            return plan["back_height"] - 0.3 * plan["headrest_height"]
        if style.padded:
            return self.back.top - 0.012 - 0.5 * plan["back_corner"] - self.back.setback * self.back.lean
        return self.back.top + (-0.02 - self.back.setback * self.back.lean if style.tubular else 0.004)

    def arm_underside(self, ahead: float) -> Array:
        """A little way into it, where an arm's post ends."""
        y = self.arm.y(ahead) - self.plan["arm_thickness"] + 0.007
        return np.array([self.arm.middle, y, self.seat.z(ahead)])

    @property
    def foot_rail_top(self) -> float:
        return self.plan["seat_height"] - self.plan["foot_rail_drop"]

    def tree(self) -> Assembly:
        return Assembly(self.plan, self.guides, tuple(self._parts), tuple(self._joints), tuple(self._clearances))


def rod_of(part: Part) -> Rod:
    assert isinstance(part.shape, Rod)
    return part.shape


def at_height(leg: Part, y: float) -> tuple[Array, float]:
    """A leg's middle there, and its least thickness."""
    rod = rod_of(leg)
    distance = rod.distance_at_height(y)
    return rod.at(distance), float(rod.section_at(distance)[:2].min())


def across(left: Array) -> tuple[Array, Array]:
    return left, left * MIRROR


def turned(start: Array, end: Array, size: float, profile: dict[float, float]) -> Rod:
    """A straight, round part. `profile` gives its thickness, as a share of `size`, at shares of its length."""
    shares, sizes = np.array(list(profile)), size * np.array(list(profile.values()))
    run = end - start
    normal = square_to(run, FORWARD if abs(run[0]) > np.abs(run[1:]).max() else SIDEWAYS)
    return Rod.along(start + np.outer(shares, run), normal, sizes, sizes)
