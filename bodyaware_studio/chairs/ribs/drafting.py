"""Draws a slotted chair: upright sides, ribs across them that carry the design's surface, and arms on two ribs."""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import shapely
from shapely import Geometry, Polygon

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.joinery.tree import Role
from bodyaware_studio.chairs.ribs.kit import Kit, Lap, Member, Piece, Root
from bodyaware_studio.chairs.ribs.plywood import Plywood
from bodyaware_studio.chairs.ribs.routing import hull, rounded, strip, with_dog_bones
from bodyaware_studio.chairs.ribs.shape import Shape, in_space
from bodyaware_studio.chairs.ribs.stations import Station, corner_station, lay_ribs
from bodyaware_studio.errors import InputError

# The least and the most of each size, in metres. `heel` and `toe` are how far the feet stand out behind and before.
SIZES = {
    "seat_rib": (0.042, 0.09),
    "bearer": (0.042, 0.12),
    "back_rib": (0.03, 0.08),
    "rail": (0.04, 0.13),
    "post": (0.04, 0.14),
    "front_leg": (0.07, 0.22),
    "rear_leg": (0.08, 0.24),
    "arm_leg": (0.022, 0.06),
    "arm_rail": (0.04, 0.1),
    "heel": (0.09, 0.45),
    "toe": (-0.02, 0.15),
}
Sizes = Mapping[str, float]
_FINGER_M = 0.03  # of a rib, outside the slot that grips a side
_LONGEST_SPAN_M = 0.65
_SUNK_M = 0.003  # the sides stay under the ribs' faces, so that nobody sits on them
_END_TOOTH_M, _FOOT_M, _POST_TOP_M, _FILLET_M = 0.016, 0.036, 0.022, 0.035
_BOARD_MARGIN_M, _TAB_M = 0.018, 0.036
_SIDE_AXES = np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])
_LEVEL_AXES = np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]])
_DOWN = np.array([0.0, -1, 0])


class _Drafter:
    def __init__(self, shape: Shape, plywood: Plywood, sizes: Sizes) -> None:
        self.shape, self.plywood, self.sizes, self.half = shape, plywood, sizes, shape.width / 2
        self.pieces: list[Piece] = []
        self.members: list[Member] = []
        self.laps: list[Lap] = []
        self.roots: list[Root] = []
        thickness, outermost = plywood.thickness, self.half - _FINGER_M - plywood.thickness / 2
        self.side_xs = np.linspace(outermost, -outermost, 1 + math.ceil(2 * outermost / _LONGEST_SPAN_M))
        self.gap = 0.012 + plywood.cutter / 3  # dog-bones bite into the teeth between the slots
        seat, back, arms, pitch = shape.seat, shape.back, shape.arms, thickness + self.gap
        under_arms = [0.07, max(min(arms.front_z - seat.corner[0], seat.end) - 0.06, 0.22)] if arms else []
        self.seat, bearers = lay_ribs(seat, self.half, thickness, pitch, back and back.outline(False), under_arms)
        self.back = lay_ribs(back, self.half, thickness, pitch, seat.outline(True), [])[0] if back else []
        if len(self.seat) < 3:
            raise InputError("Its seat is too small to be made of ribs.")
        self.bearers = [self.seat[each] for each in bearers] if arms and np.ptp(bearers) > 2 else []
        self.arm_x = arms.inner + _BOARD_MARGIN_M + thickness / 2 if arms else 0.0

    def add(self, name: str, outline: Geometry, origin: Array, axes: Array, slide: Array | None) -> Piece:
        cut = with_dog_bones(outline, self.plywood.cutter)
        self.pieces.append(Piece(name, cut, np.asarray(origin, float), axes, self.plywood.thickness, slide))
        return self.pieces[-1]

    def member(self, piece: Piece, what: str, points: Array | list[Array], role: Role, *sized_by: str) -> Member:
        label = f"{what} of {piece.name}" if what else piece.name
        self.members.append(Member(label.replace("_", " "), sized_by, role, piece, np.array(points)))
        return self.members[-1]

    def lap_depth(self, station: Station) -> float:
        """Of the sides' slots under a rib's face."""
        return self.sizes["seat_rib" if station in self.seat else "back_rib"] / 2

    def _band(self, stations: list[Station], inner: Array, lap: float) -> list[Geometry]:
        """The rail or the post, from the corner to past the last rib. `inner` is its depth behind each slot."""
        past = self.plywood.thickness / 2 + _END_TOOTH_M
        ends = [(each, 0.0, depth) for each, depth in zip(stations, inner, strict=True)]
        ends.append((stations[-1], past, inner[-1]))
        edges = [[each.behind(depth, further) for depth in (_SUNK_M, lap + own)] for each, further, own in ends]
        return [hull(*first, *second) for first, second in pairwise(edges)]

    def sides(self) -> list[tuple[Member, Member | None]]:
        """Gives each one's rail and post."""
        sizes, shape, lap = self.sizes, self.shape, self.sizes["seat_rib"] / 2
        seat = [corner_station(shape.seat, self.half), *self.seat]
        rail = np.array([each.behind(lap + sizes["rail"] / 2) for each in seat])
        areas = self._band(seat, np.full(len(seat), sizes["rail"]), lap)
        post, hip = None, rail[0] + [sizes["rear_leg"] / 2, 0]
        if shape.back and self.back:
            back, back_lap = [corner_station(shape.back, self.half), *self.back], sizes["back_rib"] / 2
            ups = np.array([(each.point - back[0].point) @ shape.back.along for each in back])
            depths = np.interp(ups, [0, ups[-1]], [sizes["post"], _POST_TOP_M + 0.2 * (sizes["post"] - 0.04)])
            corner = [seat[0].behind(_SUNK_M), back[0].behind(_SUNK_M), back[0].behind(back_lap + sizes["post"])]
            low = seat[0].behind(lap + sizes["rail"])
            areas += [*self._band(back, depths, back_lap), hull(*corner, low, low + corner[2] - corner[1])]
            line = [each.behind(back_lap + depth / 2) for each, depth in zip(back, depths, strict=True)]
            rail[0] += 0.5 * (line[0] - back[0].point)
            post, hip = np.array(line), rail[0] + [0.2 * sizes["rear_leg"] - 0.012, 0]
        front_z = self.seat[-1].point[0] + self.plywood.thickness / 2
        knee_z = front_z - sizes["front_leg"] / 2
        legs = {}
        for name, top_z, foot_z in (
            ("front_leg", knee_z, front_z + sizes["toe"]),
            ("rear_leg", hip[0], shape.seat.corner[0] - sizes["heel"] + (0.07 if post is None else 0)),
        ):
            top, foot = np.array([top_z, np.interp(top_z, *rail.T)]), np.array([foot_z, 0.0])
            wide, narrow = np.array([sizes[name] / 2, 0]), np.array([_FOOT_M / 2, 0])
            rise = [0, (sizes[name] / 2) * shape.seat.along[1]]
            areas.append(hull(top + wide + rise, top - wide - rise, foot + narrow, foot - narrow))
            areas.append(hull(foot + narrow, foot - narrow, foot + narrow - [0, 0.02], foot - narrow - [0, 0.02]))
            legs[name] = top + np.outer(np.linspace(min(sizes["rail"] / 2 / top[1], 0.5), 1, 6), foot - top)
        slots = [
            strip(each.behind(self.lap_depth(each)), each.behind(-0.06), self.plywood.slot)
            for each in self.seat + self.back
        ]
        blank = rounded(shapely.union_all(areas), _FILLET_M).intersection(shapely.box(-9, 0, 9, 9))
        outline, found = blank.difference(shapely.union_all(slots)), []
        for number, x in enumerate(self.side_xs, 1):
            piece = self.add(f"side_{number}", outline, np.array([x, 0, 0]), _SIDE_AXES, None)
            stem, upright = self.member(piece, "rail", rail, Role.FRAME, "rail"), None
            for name, points in legs.items():
                leg = self.member(piece, name, points, Role.FRAME, name)
                self.roots.append(Root(leg, stem, sizes[name] / 2))
            if post is not None:
                upright = self.member(piece, "post", post, Role.FRAME, "post")
                self.roots.append(Root(upright, stem, 0.0))
            found.append((stem, upright))
        return found

    def rib(self, name: str, station: Station, hosts: list[Member], place: int) -> Member:
        """Straight behind, so that its slots are alike whatever its face does."""
        on_seat, bears = station in self.seat, station in self.bearers
        size = "bearer" if bears else "seat_rib" if on_seat else "back_rib"
        lap, slot = self.lap_depth(station), self.plywood.slot
        depth, face = max(self.sizes[size], 2 * lap), station.face
        xs = np.concatenate([[self.half - 0.01], *(np.linspace(*span, 7)[:-1] for span in pairwise(self.side_xs))])
        xs = np.append(xs, [self.side_xs[-1], 0.01 - self.half])
        if bears:
            face, xs[[0, -1]] = (
                np.vstack([face, [self.arm_x + slot / 2 + _FINGER_M, face[-1, 1]]]),
                [self.arm_x, -self.arm_x],
            )
        half = np.vstack([face, [face[-1, 0], -depth]])
        outline = rounded(Polygon([*half, *(half[:0:-1] * [-1, 1])]), self.plywood.cutter)
        slots = [strip(np.array([x, -lap]), np.array([x, -1]), slot) for x in self.side_xs]
        if bears:
            slots += [strip(np.array([x, self.arm_lap(station)]), np.array([x, 1]), slot) for x in xs[[0, -1]]]
        normal = in_space(station.normal)
        axes = np.array([[1.0, 0, 0], normal, np.cross([1.0, 0, 0], normal)])
        piece = self.add(name, outline.difference(shapely.union_all(slots)), in_space(station.point), axes, -normal)
        line = np.column_stack([xs, np.full(len(xs), -lap / 2)])
        if bears:
            line[[0, -1], 1] = (self.arm_lap(station) - depth) / 2
        member = self.member(piece, "", line, Role.SEAT if on_seat else Role.BACK, size)
        reaches = min(depth - lap, _FINGER_M), min(lap - _SUNK_M, self.gap)
        for number, host in enumerate(hosts):
            helps = (size, "front_leg" if place > len(self.seat) / 2 else "rear_leg") if on_seat else (size,)
            self.laps.append(Lap(member, host, (1 + 6 * number, place), reaches, helps))
        return member

    def arm_lap(self, station: Station) -> float:
        """The level, in a bearer, at which an arm's slot and its own meet."""
        return float(station.face[-1, 1] - max(self.sizes["bearer"], self.sizes["seat_rib"])) / 2

    def arms(self, bearers: list[Member]) -> None:
        arms, sizes, thickness = self.shape.arms, self.sizes, self.plywood.thickness
        assert arms is not None
        top, wide, depth = (
            arms.top_y - thickness,
            thickness + 2 * sizes["arm_leg"],
            max(sizes["bearer"], sizes["seat_rib"]),
        )

        def at_height(station: Station, y: float) -> Array:
            return station.behind((station.point[1] - y) / station.normal[1])

        tops = [at_height(each, top - sizes["arm_rail"] / 2) for each in self.bearers]
        rear_z, front_z = tops[0][0] - wide / 2 - 0.035, max(arms.front_z - _BOARD_MARGIN_M, tops[1][0] + wide / 2)
        areas = [strip(each.behind(depth), end, wide) for each, end in zip(self.bearers, tops, strict=True)]
        blank = rounded(
            shapely.union_all([*areas, shapely.box(rear_z, top - sizes["arm_rail"], front_z, top + 0.1)]), 0.02
        )
        tab_zs = [(z - _TAB_M / 2, z + _TAB_M / 2) for z in (rear_z + 0.04, front_z - 0.04)]
        tabs = [shapely.box(start, top - 0.01, end, top + thickness) for start, end in tab_zs]
        slots = [strip(each.behind(-self.arm_lap(each)), each.behind(0.3), self.plywood.slot) for each in self.bearers]
        outline = shapely.union_all([blank.intersection(shapely.box(-9, -9, 9, top)), *tabs])
        outline = outline.difference(shapely.union_all(slots))
        zs = np.unique([*np.linspace(tops[0][0], tops[1][0], 5), max(front_z - 0.02, tops[1][0] + 0.01)])
        for number, (x, end) in enumerate(((self.arm_x, 0), (-self.arm_x, -1)), 1):
            piece = self.add(
                f"arm_{number}", outline, np.array([x, 0, 0]), _SIDE_AXES, -in_space(self.bearers[0].normal)
            )
            rail = self.member(piece, "rail", np.column_stack([zs, zs * 0 + tops[0][1]]), Role.ARM, "arm_rail")
            for station, head, bearer in zip(self.bearers, tops, bearers, strict=True):
                foot = station.behind(-self.arm_lap(station) - 0.008)
                line = head + np.outer([0.15, 0.5, 1], foot - head)
                leg = self.member(piece, "leg", line, Role.FRAME, "arm_leg")
                grip = self.arm_lap(station) + depth
                reaches = min(grip, sizes["arm_leg"]), min(grip, _FINGER_M)
                self.roots.append(Root(leg, rail, 0.0))
                self.laps.append(Lap(leg, bearer, (-1, end), reaches, ("bearer", "arm_leg")))
        reach, spare = _BOARD_MARGIN_M + thickness / 2, (self.plywood.slot - thickness) / 2
        board = shapely.box(rear_z, -reach, front_z + _BOARD_MARGIN_M, reach).buffer(-0.018).buffer(0.018, 6)
        holes = [shapely.box(a, -thickness / 2, b, thickness / 2).buffer(spare, join_style="mitre") for a, b in tab_zs]
        for number, x in enumerate((self.arm_x, -self.arm_x), 1):
            origin = np.array([x, top + thickness / 2, 0])
            self.add(f"armrest_{number}", board.difference(shapely.union_all(holes)), origin, _LEVEL_AXES, _DOWN)


def draft_kit(shape: Shape, plywood: Plywood, sizes: Sizes) -> Kit:
    drafter = _Drafter(shape, plywood, sizes)
    rails, posts = zip(*drafter.sides(), strict=True)
    seat = [drafter.rib(f"seat_{row:02}", each, list(rails), row) for row, each in enumerate(drafter.seat, 1)]
    for row, station in enumerate(drafter.back, 1):
        drafter.rib(f"back_{row:02}", station, list(posts), row)
    apart = 1000 * (drafter.side_xs[0] - drafter.side_xs[1] - plywood.thickness)
    steps = [
        f"Stand the {len(rails)} sides upright, {apart:.0f} mm apart.",
        f"Push seat_01 to seat_{len(seat):02} down into them, from the rear to the front.",
    ]
    if drafter.back:
        steps.append(f"Push back_01 to back_{len(drafter.back):02} in from the front, from the lowest to the highest.")
    if drafter.bearers:
        drafter.arms(bearers := [seat[drafter.seat.index(each)] for each in drafter.bearers])
        steps.append(f"Push each arm down over the ends of {bearers[0].piece.name} and {bearers[1].piece.name}.")
        steps.append("Press each armrest down onto its arm's tabs.")
    steps.append("Once it all fits dry, ease the edges that are sat on, and glue every slot.")
    found = (drafter.pieces, steps, drafter.members, drafter.laps, drafter.roots)
    return Kit(shape, plywood, *map(tuple, found))  # type: ignore[arg-type]
