"""Drafts a kit: upright sides, ribs across them that follow the design's surface, and arms."""

from itertools import pairwise

import numpy as np
import shapely

from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.fabrication.ribs.arms import draft_arms
from bodyaware_studio.fabrication.ribs.kit import Kit, Lap, Member
from bodyaware_studio.fabrication.ribs.layout import FINGER_M, SUNK_M, Layout, Sizes
from bodyaware_studio.fabrication.ribs.plywood import Plywood
from bodyaware_studio.fabrication.ribs.routing import fillet, strip
from bodyaware_studio.fabrication.ribs.shape import TracedShape, to_3d
from bodyaware_studio.fabrication.ribs.sides import draft_sides
from bodyaware_studio.fabrication.ribs.stations import Station

_BEAMS_IN_A_SPAN = 6
_ACROSS = np.array([1.0, 0, 0])


def _outline(layout: Layout, rib: Station) -> shapely.Geometry:
    """Return a rib's outline. Its back is straight, so its slots are alike. A bearer extends under the arms."""
    face, width = rib.face, layout.plywood.slot
    slots = [strip(np.array([x, -layout.lap_depth(rib)]), np.array([x, -1]), width) for x in layout.side_xs]
    if rib in layout.bearers:
        end = layout.arm_x + width / 2 + layout.sizes["arm_finger"]
        face, lap = np.vstack([face, [end, face[-1, 1]]]), layout.arm_lap_depth(rib)
        slots += [strip(np.array([x, -lap]), np.array([x, 1]), width) for x in (layout.arm_x, -layout.arm_x)]
    half = np.vstack([face, [face[-1, 0], -layout.depth(rib)]])
    return fillet(shapely.Polygon([*half, *(half[:0:-1] * [-1, 1])]), layout.plywood.cutter) - shapely.union_all(slots)


def _rib(layout: Layout, name: str, rib: Station, hosts: list[Member], place: int) -> Member:
    """Add a rib and its lap joints to the `hosts`, each of which it meets at the point numbered `place`."""
    normal, lap, size = to_3d(rib.normal), layout.lap_depth(rib), layout.size_of(rib)
    axes = np.array([_ACROSS, normal, np.cross(_ACROSS, normal)])
    piece = layout.add(name, _outline(layout, rib), to_3d(rib.point), axes, -normal)

    spans = [x for span in pairwise(layout.side_xs) for x in np.linspace(*span, _BEAMS_IN_A_SPAN, endpoint=False)]
    end = np.array([layout.half_width - FINGER_M / 3, -lap / 2])
    if rib in layout.bearers:
        end = np.array([layout.arm_x, -(layout.arm_lap_depth(rib) + layout.depth(rib)) / 2])
    line = np.array([end, *((x, -lap / 2) for x in (*spans, layout.side_xs[-1])), end * [-1, 1]])
    # The wood that is left over a bearer's slots depends on the other ribs' size.
    sized_by = (size, "seat_rib") if rib in layout.bearers else (size,)
    member = layout.member(piece, "", line, Role.SEAT if rib in layout.seat else Role.BACK, *sized_by)

    # A wider leg shares a sideways push among more ribs.
    leg = ("front_leg" if place > len(layout.seat) / 2 else "rear_leg",) if rib in layout.seat else ()
    for number, host in enumerate(hosts):
        finger = piece.outline.bounds[2] - abs(host.piece.origin[0]) - layout.plywood.slot / 2
        reaches = min(layout.depth(rib) - lap, finger), min(lap - SUNK_M, layout.gap)
        shortest = "finger" if reaches[0] == finger else size
        layout.laps.append(Lap(member, host, (1 + _BEAMS_IN_A_SPAN * number, place), reaches, (shortest, *leg)))
    return member


def draft_kit(shape: TracedShape, plywood: Plywood, sizes: Sizes) -> Kit:
    layout = Layout(shape, plywood, sizes)
    rails, posts = draft_sides(layout)
    seat = {rib: _rib(layout, f"seat_{row:02}", rib, rails, row) for row, rib in enumerate(layout.seat, 1)}
    back = [_rib(layout, f"back_{row:02}", rib, posts, row) for row, rib in enumerate(layout.back, 1)]
    apart = 1000 * (layout.side_xs[0] - layout.side_xs[1] - plywood.thickness)
    ties = [piece.name for piece in layout.pieces if piece.name.startswith("tie_")]
    steps = [
        f"Stand the {len(rails)} sides upright, {apart:.0f} mm apart.",
        *([f"Push {' and '.join(ties)} up into the slots under their stretchers."] if ties else []),
        *(["Lower them onto outrigger_1 at the front and outrigger_2 at the rear."] if sizes["outrigger"] else []),
        f"Push seat_01 to seat_{len(seat):02} down into them, from the rear to the front.",
    ]
    if back:
        steps.append(f"Push back_01 to back_{len(back):02} in from the front, from the lowest to the highest.")
    if carriers := [seat[bearer] for bearer in layout.bearers]:
        draft_arms(layout, carriers)
        steps.append(f"Push each arm down over the ends of {carriers[0].piece.name} and {carriers[1].piece.name}.")
        steps.append("Press each armrest down onto its arm's tabs.")
    steps.append("Once it all fits dry, ease the edges that are sat on, and glue every slot.")
    members, laps, branches = tuple(layout.members), tuple(layout.laps), tuple(layout.branches)
    return Kit(shape, plywood, tuple(layout.pieces), tuple(steps), members, laps, branches)
