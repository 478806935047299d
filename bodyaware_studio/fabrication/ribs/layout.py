"""Places a kit's sides, ribs and arms, and collects its pieces while they are drafted."""

import math
from collections.abc import Mapping

import numpy as np
from shapely import Geometry

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.ribs.kit import Branch, Lap, Member, Piece
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.routing import with_dog_bones
from bodyaware_studio.fabrication.ribs.shape import TracedShape
from bodyaware_studio.fabrication.ribs.stations import Station, lay_ribs

FINGER_M = 0.03  # the least length of a rib outside its last slot
# The range of each size, in metres. A bearer is a rib that carries the arms.
SIZE_RANGES = {
    "seat_rib": (0.042, 0.09),
    "bearer": (0.042, 0.17),
    "back_rib": (0.03, 0.08),
    "finger": (FINGER_M, 0.05),
    "arm_finger": (FINGER_M, 0.08),  # of a bearer, outside the arm
    "rail": (0.04, 0.13),
    "post": (0.04, 0.14),
    "front_leg": (0.07, 0.22),
    "rear_leg": (0.08, 0.24),
    "tie": (0.04, 0.09),  # and the stretchers that the ties cross; at 0 there are none
    "haunch": (0.04, 0.16),  # of a stretcher, over a tie's slot
    "arm_leg": (0.022, 0.08),  # on each side of its slot
    "arm_rail": (0.04, 0.1),
    "spread": (0.0, 0.05),  # by which each side stands further out than the design's seat would put it
    "heel": (0.09, 0.45),  # how far the rear feet stand behind the seat
    "toe": (-0.02, 0.15),  # how far the front feet stand ahead of it
    "outrigger": (0.0, 0.25),  # how far two bars on the floor reach past the sides; at 0 there are none
}
_IN_PROPORTION = ("front_leg", "rear_leg", "heel", "toe")
Sizes = Mapping[str, float]
SUNK_M = 0.003  # the sides stay under the ribs' faces, so that nobody sits on them
ARMREST_MARGIN_M = 0.018
UPRIGHT_AXES = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])  # of a piece that is drawn as seen from the side
_LONGEST_SPAN_M, _MIN_TOOTH_M, _PAST_RIBS_M = 0.65, 0.012, 0.001
_REAR_BEARER_M, _FRONT_BEARER_INSIDE_M, _SHORTEST_ARM_M = 0.07, 0.06, 0.22


def size_ranges(scale: float) -> dict[str, tuple[float, float]]:
    """Return the range of each size in a chair of this scale. What a slot or a cutter needs does not shrink."""
    if scale == 1:
        return SIZE_RANGES
    smaller = {
        name: (round(scale * low, 3), high) for name, (low, high) in SIZE_RANGES.items() if name in _IN_PROPORTION
    }
    return SIZE_RANGES | smaller


class Layout:
    def __init__(self, shape: TracedShape, plywood: Plywood, sizes: Sizes) -> None:
        self.shape, self.plywood, self.sizes, self.half_width = shape, plywood, sizes, shape.width / 2 + sizes["spread"]
        self.pieces: list[Piece] = []
        self.members: list[Member] = []
        self.laps: list[Lap] = []
        self.branches: list[Branch] = []
        seat, back, arms, thickness = shape.seat, shape.back, shape.arms, plywood.thickness
        outermost = self.half_width - sizes["finger"] - thickness / 2
        self.side_xs = np.linspace(outermost, -outermost, 1 + math.ceil(2 * outermost / _LONGEST_SPAN_M))
        self.arm_x = max(arms.inner, self.half_width + _PAST_RIBS_M) + ARMREST_MARGIN_M + thickness / 2 if arms else 0.0
        self.gap = _MIN_TOOTH_M + plywood.cutter / 3  # dog-bones bite into the teeth between the slots

        spacing, under_arms = (self.half_width, thickness, thickness + self.gap), []
        if arms:
            reach, scale = min(arms.front_z - seat.corner[0], seat.end), shape.scale
            under_arms = [scale * _REAR_BEARER_M, max(reach - scale * _FRONT_BEARER_INSIDE_M, scale * _SHORTEST_ARM_M)]
        self.seat, bearers = lay_ribs(seat, *spacing, back.outline(nearest=False) if back else None, under_arms)
        self.back = lay_ribs(back, *spacing, seat.outline(nearest=True), [])[0] if back else []
        if len(self.seat) < 3:
            raise InputError("Its seat is too small to be made of ribs.")
        self.bearers = [self.seat[each] for each in bearers] if arms and np.ptp(bearers) > 2 else []

    def size_of(self, rib: Station) -> str:
        """Return the key in `SIZE_RANGES` of this rib's depth."""
        if rib in self.bearers:
            return "bearer"
        return "seat_rib" if rib in self.seat else "back_rib"

    def lap_depth(self, rib: Station) -> float:
        """Return the depth under a rib's face at which its slots meet those of the sides."""
        return self.sizes["seat_rib" if rib in self.seat else "back_rib"] / 2

    def depth(self, rib: Station) -> float:
        return max(self.sizes[self.size_of(rib)], 2 * self.lap_depth(rib))

    def arm_lap_depth(self, bearer: Station) -> float:
        """Return the depth at which a bearer's slots meet those of the arms, which is halfway down its ends."""
        return float(self.depth(bearer) - bearer.face[-1, 1]) / 2

    def add(self, name: str, outline: Geometry, origin: Array, axes: Array, slide: Array | None) -> Piece:
        cut = with_dog_bones(outline, self.plywood.cutter)
        self.pieces.append(Piece(name, cut, origin, axes, self.plywood.thickness, slide))
        return self.pieces[-1]

    def member(self, piece: Piece, what: str, points: Array, role: Role, *sized_by: str) -> Member:
        label = f"{what} of {piece.name}" if what else piece.name
        self.members.append(Member(label.replace("_", " "), sized_by, role, piece, points))
        return self.members[-1]
