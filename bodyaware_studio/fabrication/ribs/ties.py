"""Ties a kit's legs together: a stretcher in each side, and two boards that cross between the sides."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Geometry

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.fabrication.ribs.kit import Branch, Lap, Member
from bodyaware_studio.fabrication.ribs.layout import Layout
from bodyaware_studio.fabrication.ribs.routing import fillet, hull

_HEIGHT_SHARE = 0.26  # of the way from the floor to the rail, at which a stretcher's underside lies
_LOWEST_M = 0.045  # of a stretcher's underside
_CHILDS_OPENING_M = 0.24  # over a stretcher: a smaller one could trap a child's head
_LEAST_OPENING_M, _LEAST_SPAN_M = 0.08, 0.14
_FROM_LEG_M = 0.008  # of a slot for a tie
_AT_TIES = [1, 4]
_UP = np.array([0.0, 1, 0])


@dataclass(frozen=True, eq=False)
class Stretcher:
    """The bar between the legs of a side. It deepens into a haunch at each end, where a tie twists it."""

    bottom: float
    top: float
    area: Geometry
    line: Array  # (6, 2): from the rear leg to the front one, over the slots, which are at its second and fifth points

    @classmethod
    def between(cls, layout: Layout, rear: Array, front: Array, outline: Geometry) -> "Stretcher | None":
        """Return the stretcher between the centre lines of two legs, or None if there is no room or no need for one."""
        depth, haunch, under_rail = layout.sizes["tie"], layout.sizes["haunch"], min(rear[0, 1], front[0, 1])
        bottom = max(_HEIGHT_SHARE * under_rail, _LOWEST_M)
        top, y = bottom + depth, bottom + 0.75 * depth
        opening = _CHILDS_OPENING_M if layout.shape.scale < 1 else _LEAST_OPENING_M
        ends = np.array([np.interp(y, leg[::-1, 1], leg[::-1, 0]) for leg in (rear, front)])
        span = shapely.LineString([(z, top) for z in ends]) - outline
        if not depth or layout.sizes["outrigger"] or under_rail - top < opening or span.length < _LEAST_SPAN_M:
            return None
        inward, half = np.array([1, -1]), layout.plywood.slot / 2
        edges = np.array(span.bounds[::2])
        ties = edges + inward * (half + _FROM_LEG_M)
        feet = ties + inward * min(haunch + depth / 2, span.length / 4)
        peak = min(bottom + depth / 2 + haunch, under_rail - _LEAST_OPENING_M)
        haunches = [
            hull(*np.array([(end, y), (edge - way * _FROM_LEG_M, peak), (tie, peak), (foot, top)]))
            for end, edge, tie, foot, way in zip(ends, edges, ties, feet, inward, strict=True)
        ]
        zs = np.sort(np.concatenate([edges, ties, feet]))
        area = shapely.union_all([shapely.box(ends[0], bottom, ends[1], top), *haunches])
        return cls(bottom, top, area, np.column_stack([zs, np.full(len(zs), y)]))

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2

    def slots(self, width: float) -> list[Geometry]:
        return [shapely.box(z - width / 2, -1, z + width / 2, self.middle) for z in self.line[_AT_TIES, 0]]

    def member(self, layout: Layout, rear: Member, front: Member) -> Member:
        member = layout.member(rear.piece, "stretcher", self.line, Role.FRAME, "haunch")
        layout.branches += [Branch(member, rear, 0.0), Branch(member, front, 0.0, end=-1)]
        return member


def draft_ties(layout: Layout, stretcher: Stretcher, hosts: list[Member]) -> None:
    """Add the ties, which slide up into the `hosts`, the stretchers of the sides."""
    half, reach = layout.plywood.slot / 2, stretcher.middle - stretcher.bottom
    finger = layout.sizes["finger"]
    end = layout.side_xs[0] + half + finger
    board = fillet(shapely.box(-end, stretcher.bottom, end, stretcher.top), layout.plywood.cutter)
    slots = shapely.union_all([shapely.box(x - half, stretcher.middle, x + half, 1) for x in layout.side_xs])
    # Each span has a point just clear of either slot, where the board has its whole depth.
    xs = (layout.side_xs[:, None] + [3 * half, 0, -3 * half]).ravel()[1:-1]
    line = np.column_stack([xs, np.full(len(xs), stretcher.bottom + reach / 2)])
    for number, place in enumerate(_AT_TIES, 1):
        z = stretcher.line[place, 0]
        piece = layout.add(f"tie_{number}", board - slots, np.array([0, 0, z]), np.eye(3), _UP)
        tie = layout.member(piece, "", line, Role.FRAME, "tie")
        for side, host in enumerate(hosts):
            layout.laps.append(Lap(tie, host, (3 * side, place), (min(reach, finger), reach), ("tie",)))
