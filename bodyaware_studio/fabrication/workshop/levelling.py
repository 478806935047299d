"""Picks two points on a chair's middle line by whose heights it is levelled."""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.guides import WRAP_M
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_INSET_M = 0.08  # from the seat's front and its back, which clears any bevel or rail


class LevellingMarks(NamedTuple):
    """Two points under a solid seat, or on top of the front and rear rails of a woven one."""

    inset: float  # of the front one, behind the seat's front edge
    apart: float  # from front to back
    front: float  # its height above the floor
    rear: float

    @property
    def slope(self) -> float:
        """The degrees by which the line through them rises to the front."""
        return float(np.degrees(np.arctan2(self.front - self.rear, self.apart)))


def levelling_marks(assembly: Assembly) -> LevellingMarks:
    scale, seat = assembly.blueprint.scale, assembly.guides.seat
    if weave := assembly.weave:
        wrap = scale * WRAP_M
        return LevellingMarks(0.0, weave.front[2] - weave.rear[2], weave.front[1] - wrap, weave.rear[1] - wrap)
    inset = round(scale * _INSET_M, 2)
    apart = round(seat.depth - 2 * inset, 2)
    starts = np.array([[1e-6, 0, seat.z(seat.depth - inset - behind)] for behind in (0, apart)])
    front, rear = TriangleTree.of(assembly.seat.shape.mesh).cast(starts, (0.0, 1.0, 0.0))[0]
    return LevellingMarks(inset, apart, float(front), float(rear))
