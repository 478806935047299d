"""Drafts a kit's sides. Each is one piece: a rail under the seat, a post behind the back and two legs."""

from itertools import pairwise

import numpy as np
import shapely
from shapely import Geometry

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.fabrication.ribs.kit import Branch, Member
from bodyaware_studio.fabrication.ribs.layout import SIZE_RANGES, SUNK_M, UPRIGHT_AXES, Layout
from bodyaware_studio.fabrication.ribs.outriggers import draft_outriggers, lug
from bodyaware_studio.fabrication.ribs.routing import fillet, hull, strip
from bodyaware_studio.fabrication.ribs.stations import Station, corner_station

_END_TOOTH_M, _FOOT_M, _POST_TOP_M, _FILLET_M = 0.016, 0.036, 0.022, 0.035
_SLOT_MOUTH_M = 0.06  # a slot runs on this far towards the sitter, through any fillet
_ABOVE_FLOOR = shapely.box(-9, 0, 9, 9)
_STOOL_HEEL_M = 0.07  # by which a stool's rear feet may stand closer in
_LEG_POINTS = 6


def _band(layout: Layout, stations: list[Station], depths: Array) -> tuple[list[Geometry], Array]:
    """Return the areas of a band that leaves these depths behind the stations' slots, and its centre line."""
    lap, past = layout.lap_depth(stations[-1]), layout.plywood.thickness / 2 + _END_TOOTH_M
    ends = [*zip(stations, depths, np.zeros(len(depths)), strict=True), (stations[-1], depths[-1], past)]
    edges = [[each.behind(SUNK_M, further), each.behind(lap + depth, further)] for each, depth, further in ends]
    line = np.array([each.behind(lap + depth / 2) for each, depth, _ in ends[:-1]])
    return [hull(*first, *second) for first, second in pairwise(edges)], line


def _post(layout: Layout, seat_corner: Station) -> tuple[list[Geometry], Array]:
    """Return the areas and the centre line of the post, which tapers upward and fills the corner behind the rail."""
    back, root = layout.shape.back, layout.sizes["post"]
    assert back is not None
    stations = [corner := corner_station(back, layout.half_width), *layout.back]
    ups = np.array([(each.point - corner.point) @ back.along for each in stations])
    top = _POST_TOP_M + 0.2 * (root - SIZE_RANGES["post"][0])
    areas, line = _band(layout, stations, np.interp(ups, [0, ups[-1]], [root, top]))
    inner, outer = corner.behind(SUNK_M), corner.behind(layout.lap_depth(stations[-1]) + root)
    under = seat_corner.behind(layout.lap_depth(layout.seat[0]) + layout.sizes["rail"])
    return [*areas, hull(seat_corner.behind(SUNK_M), inner, outer, under, under + outer - inner)], line


def _leg(layout: Layout, name: str, rail: Array, top_z: float, foot_z: float) -> tuple[list[Geometry], Array]:
    """Return a leg's areas and its centre line. It extends below the floor, so that its sole is not rounded."""
    top, foot = np.array([top_z, np.interp(top_z, *rail.T)]), np.array([foot_z, 0.0])
    wide, narrow = layout.sizes[name] / 2 * layout.shape.seat.along, np.array([_FOOT_M / 2, 0])
    sole = shapely.box(foot_z - _FOOT_M / 2, -_FOOT_M, foot_z + _FOOT_M / 2, 0)
    under_rail = min(layout.sizes["rail"] / 2 / top[1], 0.5)
    line = top + np.outer(np.linspace(under_rail, 1, _LEG_POINTS), foot - top)
    return [hull(top + wide, top - wide, foot + narrow, foot - narrow), sole], line


def draft_sides(layout: Layout) -> tuple[list[Member], list[Member]]:
    """Add the sides and any outriggers. Return the rails and posts, whose points after the first are at the ribs."""
    sizes, seat = layout.sizes, layout.shape.seat
    stations = [corner_station(seat, layout.half_width), *layout.seat]
    areas, rail = _band(layout, stations, np.full(len(stations), sizes["rail"]))
    post, hip_z, heel_z = (
        None,
        rail[0, 0] + sizes["rear_leg"] / 2,
        seat.corner[0] - sizes["heel"] + layout.shape.scale * _STOOL_HEEL_M,
    )
    if layout.back:
        behind, post = _post(layout, stations[0])
        areas += behind
        rail[0, 0] = (rail[0, 0] + post[0, 0]) / 2
        hip_z, heel_z = rail[0, 0] + 0.1 * sizes["rear_leg"], seat.corner[0] - sizes["heel"]
    front_z, legs = layout.seat[-1].point[0] + layout.plywood.thickness / 2, {}
    lug_slots: dict[float, Geometry] = {}
    for name, top_z, foot_z in (
        ("front_leg", front_z - sizes["front_leg"] / 2, front_z + sizes["toe"]),
        ("rear_leg", hip_z, heel_z),
    ):
        leg, legs[name] = _leg(layout, name, rail, top_z, foot_z)
        areas += leg
        if sizes["outrigger"]:
            area, slot, z = lug(layout, foot_z, foot_z + (-_FOOT_M if name == "front_leg" else _FOOT_M) / 2)
            areas.append(area)
            lug_slots[z] = slot
    ribs, width = layout.seat + layout.back, layout.plywood.slot
    slots = [strip(rib.behind(layout.lap_depth(rib)), rib.behind(-_SLOT_MOUTH_M), width) for rib in ribs]
    outline = (fillet(shapely.union_all(areas), _FILLET_M) & _ABOVE_FLOOR) - shapely.union_all(
        [*slots, *lug_slots.values()]
    )

    rails, posts = [], []
    for number, x in enumerate(layout.side_xs, 1):
        piece = layout.add(f"side_{number}", outline, np.array([x, 0, 0]), UPRIGHT_AXES, None)
        rails.append(layout.member(piece, "rail", rail, Role.FRAME, "rail"))
        for name, line in legs.items():
            member = layout.member(piece, name, line, Role.FRAME, name)
            layout.branches.append(Branch(member, rails[-1], sizes[name] / 2))
        if post is not None:
            posts.append(layout.member(piece, "post", post, Role.FRAME, "post"))
            layout.branches.append(Branch(posts[-1], rails[-1], 0.0))
    draft_outriggers(layout, list(lug_slots))
    return rails, posts
