"""Drafts a kit's arms. Each is an arch that straddles the ends of two ribs, with an armrest on its tabs."""

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.fabrication.ribs.kit import Branch, Lap, Member
from bodyaware_studio.fabrication.ribs.layout import ARMREST_MARGIN_M, UPRIGHT_AXES, Layout
from bodyaware_studio.fabrication.ribs.routing import fillet, strip
from bodyaware_studio.fabrication.ribs.shape import to_3d
from bodyaware_studio.fabrication.ribs.stations import Station

_TAB_M, _TAB_INSIDE_M, _ELBOW_M, _FILLET_M, _OVER_SLOT_M = 0.036, 0.04, 0.035, 0.02, 0.008
_LEVEL_AXES, _DOWN = np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]]), np.array([0.0, -1, 0])


def _at_height(bearer: Station, y: float) -> Array:
    return bearer.behind((bearer.point[1] - y) / bearer.normal[1])


def _armrests(layout: Layout, under_y: float, rear_z: float, front_z: float, tabs: Array) -> None:
    thickness, slot, margin = layout.plywood.thickness, layout.plywood.slot, ARMREST_MARGIN_M
    board = shapely.box(rear_z + margin, -thickness / 2, front_z, thickness / 2).buffer(margin, 6)
    spare = (slot - thickness) / 2
    holes = [shapely.box(start - spare, -slot / 2, end + spare, slot / 2) for start, end in tabs]
    for number, x in enumerate((layout.arm_x, -layout.arm_x), 1):
        origin = np.array([x, under_y + thickness / 2, 0])
        layout.add(f"armrest_{number}", board - shapely.union_all(holes), origin, _LEVEL_AXES, _DOWN)


def draft_arms(layout: Layout, carriers: list[Member]) -> None:
    """Add both arms and their armrests. `carriers` are the members of the two bearers."""
    arms, sizes, bearers, thickness = layout.shape.arms, layout.sizes, layout.bearers, layout.plywood.thickness
    assert arms is not None
    top_y, leg_width = arms.top_y - thickness, thickness + 2 * sizes["arm_leg"]
    heads = np.array([_at_height(bearer, top_y - sizes["arm_rail"] / 2) for bearer in bearers])
    rear_z = heads[0, 0] - leg_width / 2 - _ELBOW_M
    front_z = max(arms.front_z - ARMREST_MARGIN_M, heads[1, 0] + leg_width / 2)
    tabs = np.array([[rear_z + _TAB_INSIDE_M], [front_z - _TAB_INSIDE_M]]) + [-_TAB_M / 2, _TAB_M / 2]

    legs = [strip(each.behind(layout.depth(each)), head, leg_width) for each, head in zip(bearers, heads, strict=True)]
    # The rail is drawn too high and then cut level, so that its top corners are not rounded.
    arch = fillet(shapely.union_all([*legs, shapely.box(rear_z, top_y - sizes["arm_rail"], front_z, 9)]), _FILLET_M)
    tabbed = [arch & shapely.box(-9, -9, 9, top_y), *(shapely.box(a, top_y, b, arms.top_y) for a, b in tabs)]
    slots = [strip(each.behind(layout.arm_lap_depth(each)), each.behind(1), layout.plywood.slot) for each in bearers]
    outline = shapely.union_all(tabbed) - shapely.union_all(slots)

    along = np.vstack([np.linspace(heads[0], heads[1], 5), [front_z - _FILLET_M / 2, heads[1, 1]]])
    for number, (x, end) in enumerate(((layout.arm_x, 0), (-layout.arm_x, -1)), 1):
        piece = layout.add(f"arm_{number}", outline, np.array([x, 0, 0]), UPRIGHT_AXES, -to_3d(bearers[0].normal))
        rail = layout.member(piece, "rail", along, Role.ARM, "arm_rail")
        for bearer, head, carrier in zip(bearers, heads, carriers, strict=True):
            foot = bearer.behind(layout.arm_lap_depth(bearer) - _OVER_SLOT_M)
            leg = layout.member(piece, "leg", head + np.outer([0.15, 0.5, 1], foot - head), Role.FRAME, "arm_leg")
            grip = layout.depth(bearer) - layout.arm_lap_depth(bearer)
            reaches = min(grip, sizes["arm_leg"]), min(grip, sizes["arm_finger"])
            layout.branches.append(Branch(leg, rail, 0.0))
            # A slot grips no further than the bearer is deep, nor than the wood beside it is wide.
            limits = dict.fromkeys(name if sizes[name] < grip else "bearer" for name in ("arm_finger", "arm_leg"))
            layout.laps.append(Lap(leg, carrier, (-1, end), reaches, tuple(limits)))
    _armrests(layout, top_y, rear_z, front_z, tabs)
