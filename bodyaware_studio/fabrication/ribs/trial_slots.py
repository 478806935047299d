"""Drafts the piece that is cut first, to try how the plywood fits its slots."""

import shapely
from shapely import Polygon

from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.routing import with_dog_bones

_STEP_M = 0.0002  # from one slot's width to the next
_DEPTH_M, _TOOTH_M, _CLIPPED_M = 0.025, 0.016, 0.01


def trial_widths(plywood: Plywood) -> list[float]:
    """Return the widths of a tighter slot than the chair's, of the chair's own, and of a looser one."""
    return [max(plywood.slot + step, plywood.cutter) for step in (-_STEP_M, 0, _STEP_M)]


def trial_piece(plywood: Plywood) -> Polygon:
    """Return a comb with a slot of each width. The corner beside the tightest one is clipped."""
    tooth, height = _TOOTH_M + plywood.cutter / 3, 2 * _DEPTH_M + plywood.cutter / 3
    slots, x = [], tooth
    for width in trial_widths(plywood):
        slots.append(shapely.box(x, height - _DEPTH_M, x + width, 1))
        x += width + tooth
    comb = Polygon([(0, _CLIPPED_M), (_CLIPPED_M, 0), (x, 0), (x, height), (0, height)])
    return with_dog_bones(comb - shapely.union_all(slots), plywood.cutter)
