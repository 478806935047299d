"""A woven seat: tape, cord or webbing that is stretched over four rails.

Tape is woven as the Shakers did. Each strand passes right round two opposite rails, so the seat has a top and a bottom
layer, both in a checkerboard. Cord is woven as the Danes do, in one layer of basket weave that is hooked on L-shaped
nails inside the rails. Webbing lies under a cushion, in spaced straps that are stapled on top of the rails. In all,
the warp runs from front to back and the weft from side to side.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.materials import CORD, TAPE, WEBBING, Material
from bodyaware_studio.chairs.membrane import Membrane, Span

TAPE_WIDTH_M, CORD_DIAMETER_M = 0.025, 0.0035
WEBBING_WIDTH_M, _WEBBING_PITCH_M = 0.05, 0.08
_WEBBING_GRIP_M = 0.05  # at each end of a strap, to pull it tight by; assumed
# Cord's warp is laid in groups, and the front and rear rails are wrapped between them. Its weft is laid in pairs.
CORDS_IN_WARP_GROUP, WRAPS_BETWEEN_GROUPS, CORDS_IN_WEFT_GROUP = 2, 4, 2
_TAKE_UP = 1.04  # the weft's length over the width that it crosses, as it goes over and under; assumed
_SPARE = 1.1  # for knots, tacked ends and offcuts; assumed


class _Strand(NamedTuple):
    """All assumed. The last two give a sag of 20 to 35 mm under an adult, and allow for the rails' own give."""

    section: float  # m²
    pretension: float  # N/m, of the finished seat
    stretch_stiffness: float  # see `Membrane`


_STRANDS = {
    TAPE: _Strand(TAPE_WIDTH_M * 0.0013, 2000.0, 55e3),
    CORD: _Strand(math.pi / 4 * CORD_DIAMETER_M**2, 2200.0, 70e3),
    WEBBING: _Strand(WEBBING_WIDTH_M * 0.002, 1800.0, 40e3),
}


@dataclass(frozen=True, eq=False)
class Weave:
    """The flat, unloaded top of a woven seat. Its corners lie over the points where the rails' centre lines cross."""

    material: Material  # `TAPE`, `CORD` or `WEBBING`
    rear: Array  # (3,): the left rear corner; the right one is its mirror image
    front: Array  # (3,)
    rail_width: float  # from the inside of a rail to its outside
    rail_height: float
    front_leg: float = 0.0  # its thickness where the rails enter it
    rear_leg: float = 0.0
    scale: float = 1.0  # of the chair. A child's seat is woven less tightly in proportion, to spare its slim rails.

    def scaled(self, factor: float) -> "Weave":
        lengths = ("rear", "front", "rail_width", "rail_height", "front_leg", "rear_leg", "scale")
        return replace(self, **{name: factor * getattr(self, name) for name in lengths})

    @property
    def depth(self) -> float:
        return math.hypot(*(self.front - self.rear)[1:])

    @cached_property
    def membrane(self) -> Membrane:
        """The part that can sag. It leaves each rail where the rail's top begins to round over."""
        inset, strand = max(self.rail_width - self.rail_height, 0.0) / 2, _STRANDS[self.material]
        (rear_half, rear_y, rear_z), (front_half, front_y, front_z) = self.rear.tolist(), self.front.tolist()
        depth, rise = front_z - rear_z, (front_y - rear_y) / (front_z - rear_z)
        span = Span(
            rear_z + inset, depth - 2 * inset, rear_half - inset, front_half - inset, rear_y + rise * inset, rise
        )
        return Membrane(span, self.scale * strand.pretension, self.scale * strand.stretch_stiffness)

    @property
    def clear_lengths(self) -> tuple[float, float, float]:
        """The room between the legs: on the front rail, on the rear rail, and from front to back."""
        front, rear = max(self.front_leg, self.rail_width), max(self.rear_leg, self.rail_width)
        return float(2 * self.front[0] - front), float(2 * self.rear[0] - rear), self.depth - (front + rear) / 2

    @property
    def pitches(self) -> tuple[float, float]:
        """The room that one warp takes on its rail, and one row of weft."""
        if self.material is WEBBING:
            return _WEBBING_PITCH_M, _WEBBING_PITCH_M
        if self.material is TAPE:
            return TAPE_WIDTH_M, TAPE_WIDTH_M
        return (CORDS_IN_WARP_GROUP + WRAPS_BETWEEN_GROUPS) * CORD_DIAMETER_M, CORDS_IN_WEFT_GROUP * CORD_DIAMETER_M

    @property
    def full_warps(self) -> int:
        """The number of tapes, or of groups of cords, that run from the front rail to the rear one."""
        return math.floor(min(self.clear_lengths[:2]) / self.pitches[0])

    @property
    def corner_warps(self) -> int:
        """The number on each side that end on the side rail, since only the longer front rail has room for them."""
        if self.material is WEBBING:  # its straps fan out instead
            return 0
        return math.floor((self.clear_lengths[0] / self.pitches[0] - self.full_warps) / 2)

    @property
    def warps(self) -> int:
        """The number that run from the front rail."""
        return self.full_warps + 2 * self.corner_warps

    @property
    def wefts(self) -> int:
        """The number of tapes, or of pairs of cords, that run from side to side."""
        return math.floor(self.clear_lengths[2] / self.pitches[1])

    @property
    def nails(self) -> int:
        """The number of L-shaped nails: one at each end of a warp group, and one for two weft pairs on each side."""
        return 2 * (self.warps + math.ceil(self.wefts / 2)) if self.material is CORD else 0

    @property
    def _woven_lengths(self) -> tuple[float, float]:
        """The metres of warp and of weft in the finished seat."""
        thin, broad = sorted((self.rail_width, self.rail_height))
        girth, width = math.pi * thin + 2 * (broad - thin), _TAKE_UP * float(self.rear[0] + self.front[0])
        if self.material is WEBBING:
            ends = self.rail_width + 2 * _WEBBING_GRIP_M
            return self.warps * (self.depth + ends), self.wefts * (width + ends)
        if self.material is TAPE:
            return self.warps * (2 * self.depth + girth), self.wefts * (2 * width + girth)
        girth += math.pi * CORD_DIAMETER_M
        # A cord goes three quarters of the way round each rail to its nail.
        warp = CORDS_IN_WARP_GROUP * (self.depth + 1.5 * girth) + 2 * WRAPS_BETWEEN_GROUPS * girth
        return self.warps * warp, self.wefts * CORDS_IN_WEFT_GROUP * (width + 1.5 * girth)

    @property
    def lengths(self) -> tuple[int, int]:
        """The whole metres to buy for the warp and for the weft."""
        warp, weft = (math.ceil(_SPARE * each) for each in self._woven_lengths)
        return warp, weft

    @property
    def length(self) -> float:
        """The metres of tape or cord to buy."""
        return float(sum(self.lengths))

    @property
    def specification(self) -> str:
        """What to buy."""
        if self.material is WEBBING:
            return f"{1000 * WEBBING_WIDTH_M:g} mm elastic seat webbing"
        if self.material is TAPE:
            return f"{1000 * TAPE_WIDTH_M:g} mm cotton chair tape, in two colours"
        return f"{1000 * CORD_DIAMETER_M:g} mm three-ply Danish paper cord"

    @property
    def mass(self) -> float:
        return sum(self._woven_lengths) * _STRANDS[self.material].section * self.material.density
