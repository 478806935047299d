"""Drafts the cushions, once the frame is drafted. Each has no joint, and is cut to fit round whatever it meets."""

from dataclasses import replace

import numpy as np

from bodyaware_studio.chairs.assembly import Part, Role
from bodyaware_studio.chairs.drafting.arms import add_side_panel
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, rod_of
from bodyaware_studio.chairs.drafting.seats import with_carving
from bodyaware_studio.chairs.materials import FOAM
from bodyaware_studio.chairs.panels import FlatForm, Panel, Plank

_EDGE_SHARE, _ROUNDEST_M = 0.42, 0.034  # the radius to which a cover draws the edges: of the thickness, and at most
_SEAT_CELLS = (12, 12)
_BESIDE_PAD_M = 0.004  # by which a cushion overhangs its arm, or is squeezed between two others
_BEHIND_HAND_M, _AHEAD_OF_BACK_M = 0.075, 0.05  # the bare wood at each end of an arm's pad


def draft_cushions(builder: ChairBuilder) -> None:
    style, named = builder.style, {part.name: part for part in builder.parts}
    if style.cushioned_back:  # the board lies behind the foam, so it reaches down past the seat
        builder.clear(named["back_board"], builder.parts[0], named["rear_rail"], named["side_rail"], named.get("arm"))
        if panel := named.get("side_panel"):
            builder.clear(panel, named["back_board"])
    if style.closed_arms:
        post = named.get("rear_post") or named["rear_leg"]
        panel = add_side_panel(builder, builder.parts[0], named["arm"], named["front_leg"], post, beside_post=True)
        builder.clear(panel, named["side_rail"], named["back_board"])
    if style.cushioned_seat:
        _add(builder, "seat_cushion", _seat_cushion(builder))
    if style.cushioned_back:
        for name, board in (("back_cushion", named["back_board"]), ("headrest_cushion", named.get("headrest"))):
            if board:
                _add(builder, name, _on_board(builder, board))
    if style.closed_arms:
        _add(builder, "side_cushion", _side_cushion(builder, named["side_rail"]))
    elif style.cushioned_arms:
        _add(builder, "arm_cushion", _arm_cushion(builder, named["arm"]))


def _add(builder: ChairBuilder, name: str, shape: Panel) -> None:
    (low, high), boxes = shape.mesh.bounds, {part: part.shape.mesh.bounds for part in builder.parts}
    near = [part for part, box in boxes.items() if (box[0] < high).all() and (box[1] > low).all()]
    builder.clear(builder.add(name, shape, role=Role.CUSHION, material=FOAM), *near)


def _edge(thickness: float) -> float:
    return min(_EDGE_SHARE * thickness, _ROUNDEST_M)


def _seat_cushion(builder: ChairBuilder) -> Panel:
    guide, thickness = builder.guides.seat, builder.blueprint["seat_foam"]
    if builder.style.closed_arms:  # it lies between the side cushions
        half = builder.blueprint["seat_width"] / 2 + _BESIDE_PAD_M
        guide = replace(guide, rear_half=half, front_half=half)
    corner = 1.2 * _edge(thickness)
    return with_carving(
        builder, Panel(Plank(guide, thickness, 0.0), thickness, (corner, corner), _edge(thickness), _SEAT_CELLS)
    )


def _on_board(builder: ChairBuilder, board: Part) -> Panel:
    assert isinstance(board.shape, Panel)
    thickness = builder.blueprint["back_foam"]
    return replace(board.shape, thickness=thickness, edge=_edge(thickness), forward=0.0)


def _arm_cushion(builder: ChairBuilder, arm: Part) -> Panel:
    """Return a pad that follows the arm's outline. The hand has bare wood to push on."""
    guide, rod, thickness = builder.guides.arm, rod_of(arm), builder.blueprint["arm_foam"]
    behind = builder.back.z(builder.back.post_x, guide.y(0.0) - builder.back.foot_y) + builder.seat.depth / 2
    ahead = np.linspace(min(behind + _AHEAD_OF_BACK_M, 0.08), guide.reach - _BEHIND_HAND_M, 7)
    z = builder.seat.z(ahead)
    x, width = np.array([np.interp(z, rod.path[:, 2], column) for column in (rod.path[:, 0], rod.sections[:, 1])])
    sides = np.maximum(x[:, None] + np.outer(width / 2 + _BESIDE_PAD_M, [1, -1]), guide.inner)
    corners = np.stack(np.broadcast_arrays(sides, guide.y(ahead)[:, None], z[:, None]), axis=-1)
    return Panel(FlatForm(corners), thickness, (0.02, 0.02), _edge(thickness), (2, 6))


def _side_cushion(builder: ChairBuilder, rail: Part) -> Panel:
    """Return the block that encloses one side of the frame, from under its rail to over its arm."""
    guide, foam, seat = builder.guides.arm, builder.blueprint["arm_foam"], builder.seat
    thickness, under_rail = (
        guide.width + 2 * foam,
        rod_of(rail).path - [0, builder.blueprint["apron_height"] / 2 + 0.004, 0],
    )
    behind = builder.blueprint["leg_size"] / 2 + foam
    rear_top, front = builder.post_under_arm[2] - behind - 0.012, seat.z(guide.reach) + 0.6 * foam
    rear_foot = under_rail[0, 2] - behind
    rows = [
        [(z, under_rail[0, 1] + seat.rise * (z - under_rail[0, 2])) for z in (front, rear_foot)],
        [(z, guide.y(z + seat.depth / 2)) for z in (front, rear_top)],
    ]
    corners = np.array([[(guide.inner - foam, y, z) for z, y in row[::-1]] for row in rows])
    return Panel(FlatForm(corners), thickness, (0.03, 0.05), min(foam + 0.006, _edge(thickness)), (8, 6))
