"""Drafts a kit's sides. Each is one piece: a rail under the seat, a post behind the back, two legs and a stretcher."""

from itertools import pairwise

import numpy as np
import shapely
from shapely import Geometry

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.fabrication.ribs.fairing import fair_curve_under
from bodyaware_studio.fabrication.ribs.kit import Branch, Member
from bodyaware_studio.fabrication.ribs.layout import SIZE_RANGES, SUNK_M, UPRIGHT_AXES, Layout
from bodyaware_studio.fabrication.ribs.outriggers import draft_outriggers, lug
from bodyaware_studio.fabrication.ribs.routing import fillet, hull, strip, with_round_openings
from bodyaware_studio.fabrication.ribs.stations import Station, corner_station
from bodyaware_studio.fabrication.ribs.ties import Stretcher, draft_ties

_END_TOOTH_M, _FOOT_M, _POST_TOP_M, _FILLET_M = 0.016, 0.036, 0.022, 0.035
_OPENING_RADIUS_M = 0.09
_SLOT_MOUTH_M = 0.06  # a slot runs on this far towards the sitter, through any fillet
_ABOVE_FLOOR = shapely.box(-9, 0, 9, 9)
_STOOL_HEEL_M = 0.07  # by which a stool's rear feet may stand closer in
_LEG_POINTS, _FAIR_POINTS = 6, 90
_KNEE_M = np.array([-0.12, 0.03, 0.18])  # the heights over the rail between which the rear edge may bend tightly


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


def _edge(outline: Geometry, axis: int, places: Array) -> Array:
    """Return the outline's least other coordinate at each of these places along an axis."""
    ends = np.stack(np.broadcast_arrays(places[:, None], [-9.0, 9.0]), axis=-1)
    lines = shapely.linestrings(ends[..., ::-1] if axis else ends)
    return np.asarray(shapely.bounds(shapely.intersection(lines, outline))[:, 1 - axis])


def _under_rail(band: Geometry, line: Array) -> Geometry:
    """Return the area that gives the rail one fair underside, in place of the seat's every rise and fall."""
    zs = np.linspace(line[1, 0], line[-1, 0], _FAIR_POINTS)
    return shapely.Polygon([*np.column_stack([zs, fair_curve_under(zs, _edge(band, 0, zs))(zs)]), *line[:0:-1]]).buffer(
        0
    )


def _behind_post(layout: Layout, outline: Geometry, knee_y: float, post: Array) -> Geometry:
    """Return the area that gives the rear leg and the post one fair rear edge, from the heel to the top."""
    last = layout.back[-1]
    tip = last.behind(0, layout.plywood.thickness / 2 + _END_TOOTH_M)
    corner = tip + 2 * (post[-1] - last.point) + layout.lap_depth(last) * last.normal
    heights = np.linspace(0, corner[1], _FAIR_POINTS)
    edge = _edge(outline, 1, heights - 1e-9)
    curve = fair_curve_under(heights, edge, knee_y + layout.shape.scale * _KNEE_M, pinned=True)
    further = np.append(heights, corner[1] + _FILLET_M)
    area = shapely.Polygon(
        [
            *np.column_stack([curve(further), further]),
            post[-1],
            *np.column_stack([edge + _POST_TOP_M / 2, heights])[-3::-1],
        ]
    )
    return area.buffer(0) - strip(tip, tip + last.onward, 1.0)


def _frame(layout: Layout) -> tuple[Geometry, dict[str, Array]]:
    """Return the area of a side's rail, post and legs, and the centre line of each by the name of its size."""
    sizes, seat, last = layout.sizes, layout.shape.seat, layout.seat[-1]
    stations = [corner_station(seat, layout.half_width), *layout.seat]
    areas, rail = _band(layout, stations, np.full(len(stations), sizes["rail"]))
    areas.append(_under_rail(shapely.union_all(areas), rail))
    lines, heel_z = {"rail": rail}, seat.corner[0] - sizes["heel"]
    if layout.back:
        behind, lines["post"] = _post(layout, stations[0])
        areas += behind
        rail[0, 0] = (rail[0, 0] + lines["post"][0, 0]) / 2
        hip_z = rail[0, 0] + 0.1 * sizes["rear_leg"]
    else:
        hip_z, heel_z = rail[0, 0] + sizes["rear_leg"] / 2, heel_z + layout.shape.scale * _STOOL_HEEL_M
    front_z = last.point[0] + layout.plywood.thickness / 2
    for name, top_z, foot_z in (
        ("front_leg", front_z - sizes["front_leg"] / 2, front_z + sizes["toe"]),
        ("rear_leg", hip_z, heel_z),
    ):
        leg, lines[name] = _leg(layout, name, rail, top_z, foot_z)
        areas += leg
    # The front edge runs straight from the rail's end to the toe.
    past, toe = layout.plywood.thickness / 2 + _END_TOOTH_M, lines["front_leg"][-1] + [_FOOT_M / 2, 0]
    end = last.behind(SUNK_M, past), last.behind(layout.lap_depth(last) + sizes["rail"], past)
    areas.append(hull(*end, lines["front_leg"][0], lines["front_leg"][-1], toe))
    frame = shapely.union_all(areas)
    return frame | _behind_post(layout, frame, rail[0, 1], lines["post"]) if layout.back else frame, lines


def draft_sides(layout: Layout) -> tuple[list[Member], list[Member]]:
    """Add the sides, ties and any outriggers. Return the rails and posts, whose points after the first are at ribs."""
    (frame, lines), width = _frame(layout), layout.plywood.slot
    ribs, areas, outrigger_zs = layout.seat + layout.back, [frame], []
    slots = [strip(rib.behind(layout.lap_depth(rib)), rib.behind(-_SLOT_MOUTH_M), width) for rib in ribs]
    if stretcher := Stretcher.between(layout, lines["rear_leg"], lines["front_leg"], frame):
        areas.append(stretcher.area)
        slots += stretcher.slots(width)
    for name, inward in (("front_leg", -1), ("rear_leg", 1)) if layout.sizes["outrigger"] else ():
        area, slot, z = lug(layout, lines[name][-1, 0], lines[name][-1, 0] + inward * _FOOT_M / 2)
        areas.append(area)
        slots.append(slot)
        outrigger_zs.append(z)
    whole = fillet(with_round_openings(shapely.union_all(areas), _OPENING_RADIUS_M), _FILLET_M)
    outline = (whole & _ABOVE_FLOOR) - shapely.union_all(slots)

    sides = []
    for number, x in enumerate(layout.side_xs, 1):
        piece = layout.add(f"side_{number}", outline, np.array([x, 0, 0]), UPRIGHT_AXES, None)
        sides.append(side := {name: layout.member(piece, name, line, Role.FRAME, name) for name, line in lines.items()})
        for name in list(side)[1:]:
            layout.branches.append(Branch(side[name], side["rail"], 0.0 if name == "post" else layout.sizes[name] / 2))
    if stretcher:
        draft_ties(layout, stretcher, [stretcher.member(layout, side["rear_leg"], side["front_leg"]) for side in sides])
    draft_outriggers(layout, outrigger_zs)
    return [side["rail"] for side in sides], [side["post"] for side in sides if "post" in side]
