"""Drafts a kit's outriggers: two bars across the floor, which keep a climbing child from tipping it sideways.

A sitter's load goes down the legs, so the outriggers are not part of the strength check.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry

from bodyaware_studio.fabrication.ribs.layout import Layout
from bodyaware_studio.fabrication.ribs.routing import fillet

_HEIGHT_M, _TOOTH_M = 0.04, 0.014  # of a bar and of the lug that it crosses; and the wood beside the lug's slot
_UP = np.array([0.0, 1, 0])


def lug(layout: Layout, foot_z: float, foot_edge: float) -> tuple[Geometry, Geometry, float]:
    """Return a side's lug, its slot and the z of its bar. It extends from a foot past the edge at `foot_edge`."""
    way, half = np.sign(foot_edge - foot_z), layout.plywood.slot / 2
    z = float(foot_edge + way * (_TOOTH_M + half))
    ends = sorted([foot_z, z + way * (half + _TOOTH_M)])
    # It reaches below the floor, as a leg does, so that its sole is not rounded.
    return shapely.box(ends[0], -_HEIGHT_M, ends[1], _HEIGHT_M), shapely.box(z - half, -1, z + half, _HEIGHT_M / 2), z


def draft_outriggers(layout: Layout, places: Sequence[float]) -> None:
    """Add a bar at each z, which slides up into the lugs of the sides."""
    half = layout.plywood.slot / 2
    end = layout.side_xs[0] + half + max(layout.sizes["outrigger"], _TOOTH_M)
    bar = fillet(shapely.box(-end, -_HEIGHT_M, end, _HEIGHT_M), _TOOTH_M / 2) & shapely.box(-9, 0, 9, 9)
    slots = shapely.union_all([shapely.box(x - half, _HEIGHT_M / 2, x + half, 1) for x in layout.side_xs])
    for number, z in enumerate(places, 1):
        layout.add(f"outrigger_{number}", bar - slots, np.array([0, 0, z]), np.eye(3), _UP)
