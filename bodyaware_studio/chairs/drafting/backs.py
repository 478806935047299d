"""Drafts the back: a pad, rungs, slats or spindles between the posts, and a headrest."""

import math
from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, rod_of, turned_rod
from bodyaware_studio.chairs.drafting.stick import socket_point
from bodyaware_studio.chairs.guides import ARM_LAP_M, SUNK_M, BackGuide
from bodyaware_studio.chairs.materials import VENEERS
from bodyaware_studio.chairs.panels import Panel, PressedBack
from bodyaware_studio.chairs.rods import FORWARD, SIDEWAYS, Rod, orthogonal
from bodyaware_studio.chairs.seat import grid
from bodyaware_studio.geometry.mesh import unit

_GRADING = 0.09  # the share of the top slat's height that each lower one of a Shaker chair loses
_LOW_RAIL_M, LOW_RAIL_UP_M = 0.038, 0.075  # the low rail's own height, and that of its middle above the seat
_HOUSED_M = 0.005  # how far a slat's blank runs into its rails
_SLAT_ENDS_M = 0.003  # of a plank's thickness, taken by the slanting ends that run on into their housings
_HEADREST_CUP_M, _PILLOW_M = 0.022, 0.03
_BLOCK_SPAN = (0.15, 0.7)  # of the headrest's height
_NO_BLOCK_M = 0.002  # a headrest that stands no further forward still touches what it is screwed to


def draft_back(builder: ChairBuilder, seat: Part, post: Part | None) -> None:
    blueprint, style, top = builder.blueprint, builder.style, builder.back.top
    if post is None:
        if style.headed:
            _pillow(builder, seat)
        return
    if style.panel_backed:
        form = PressedBack(builder.back, builder.back.pad_bottom, top, _overhang(builder))
        _screw_on(builder, "back_board" if style.cushioned_back else "back_pad", form, blueprint["back_corner"], post)
    elif style.slatted:
        (middle,), height = builder.back_rails
        crest = _rail(builder, "top_rail", post, middle, height, blueprint["rail_arch"])
        low = seat if style.stick else _rail(builder, "low_rail", post, LOW_RAIL_UP_M, _LOW_RAIL_M, 0.0)
        add_slats(builder, low, crest, height)
    else:
        middles, height = builder.back_rails
        for number, middle in enumerate(middles):
            graded = builder.whole_mm(height * (1 - _GRADING * number)) if style.shaker else height
            _rail(builder, "slat" if style.shaker else "rung", post, middle, graded, blueprint["rail_arch"])
    if style.headed:
        _headrest(builder, post)


def _post_width(builder: ChairBuilder) -> float:
    return builder.blueprint["post_size" if builder.style.stick else "leg_size"]


def _overhang(builder: ChairBuilder) -> float:
    """Return how far a piece that is screwed to the posts reaches past their centres. It stops short of the arms."""
    return _post_width(builder) / 2 + (-ARM_LAP_M - 0.002 if builder.style.armed else 0.016)


def _clear_of_arm(builder: ChairBuilder, up: float, lowest: float) -> float:
    """Return a screw's height above the seat, moved if it would meet the notch that an arm needs in a back's board."""
    if not (builder.style.cushioned_back and builder.style.armed):
        return up
    arm, apart = builder.post_under_arm[1] - builder.back.foot_y, builder.blueprint["arm_thickness"] / 2 + 0.025
    if abs(up - arm) >= apart:
        return up
    return arm - apart if up < arm and arm - apart > lowest + 0.04 else arm + apart


def _screw_on(builder: ChairBuilder, name: str, form: PressedBack, corner: float, post: Part) -> Part:
    thickness = builder.blueprint["shell_thickness"]
    edge = (0.15 + 0.3 * builder.blueprint["edge_roundness"]) * thickness
    rows = 2 * builder.steps_up((form.high - form.low) / 2, 6)
    shape = Panel(form, thickness, (corner, corner), edge, (16, rows), -builder.blueprint.values.get("back_foam", 0.0))
    panel = builder.add(name, shape, "shell_thickness", role=Role.BACK, material=VENEERS)
    for share in (0.25, 0.7):
        point = builder.post_at(_clear_of_arm(builder, form.low + share * (form.high - form.low), form.low))
        part, host = (panel, post) if builder.style.tubular else (post, panel)
        builder.join(JointKind.SCREWS, part, host, point)
    return panel


def _headrest(builder: ChairBuilder, post: Part) -> None:
    """Add a headrest that is flatter than the back, so that its middle stands forward to meet the head."""
    blueprint, back, rod = builder.blueprint, builder.back, rod_of(post)
    top = blueprint["back_height"]
    middle = rod.nearest(builder.post_at(top - 0.7 * blueprint["headrest_height"]))
    (_, y, z), (width, depth, _) = rod.at(middle), rod.section_at(middle)
    slant = 0.6 * _HEADREST_CUP_M / back.post_x * width if builder.style.framed else 0.0
    face = z + (depth / 2 + slant + blueprint["shell_thickness"] - SUNK_M) * math.hypot(1, back.lean)
    foam = blueprint.values.get("back_foam", 0.0) * math.hypot(1, back.lean)
    foot_z = face + foam + back.lean * (y - back.foot_y) - _HEADREST_CUP_M + blueprint["headrest_reach"]
    guide = replace(back, cup=_HEADREST_CUP_M, lumbar=0.0, post_lumbar=0.0, foot_z=foot_z)
    low = top - blueprint["headrest_height"] / math.hypot(1, back.lean)
    headrest = _screw_on(builder, "headrest", PressedBack(guide, low, top, width / 2 + 0.016), 0.04, post)
    on_post = rod.at(np.array([rod.nearest(builder.post_at(low + share * (top - low))) for share in _BLOCK_SPAN]))
    _headrest_block(builder, on_post + (face - z - blueprint["shell_thickness"]) * FORWARD, 0.7 * width, post, headrest)


def _headrest_block(builder: ChairBuilder, ends: Array, width: float, host: Part, headrest: Part) -> None:
    """Add the block through which a headrest is screwed, if it stands forward. `ends` are on the face of its host."""
    reach = builder.blueprint["headrest_reach"]
    if reach > _NO_BLOCK_M:
        depth = reach / math.hypot(1, builder.back.lean) + 2 * SUNK_M
        shape = Rod.along(ends + reach / 2 * FORWARD, SIDEWAYS, width, depth, builder.edge_radius / 2)
        block = builder.add("headrest_block", shape, role=Role.INFILL)
        builder.join(JointKind.SCREWS, block, host, ends.mean(axis=0))
        builder.clear(block, host, headrest)


def _pillow(builder: ChairBuilder, shell: Part) -> None:
    """Add the headrest of a one-piece shell, which is a pad on its face."""
    back, height = builder.back, builder.blueprint["headrest_height"]
    high = back.top - 0.03 - _PILLOW_M * back.lean - 0.1 * builder.blueprint["back_corner"]
    forward = replace(back, foot_z=back.foot_z + builder.blueprint["headrest_reach"])
    form = PressedBack(forward, high - height / math.hypot(1, back.lean), high, -0.34 * back.half(high))
    shape = Panel(form, _PILLOW_M, (0.05, 0.05), 0.012, (12, 8), forward=_PILLOW_M - 0.003)
    pillow = builder.add("headrest", shape, role=Role.INFILL, material=VENEERS)
    builder.join(JointKind.SCREWS, pillow, shell, shape.middle(0.0, 0.5))
    x, ups = 0.35 * back.half(high), form.low + np.array(_BLOCK_SPAN) * (form.high - form.low)
    _headrest_block(builder, grid(x, back.foot_y + ups, back.z(x, ups)), _PILLOW_M, shell, pillow)


def up_the_back(builder: ChairBuilder, up: Array | float) -> Array:
    """Return the (..., 3) direction of the posts where a rail at this height meets them."""
    return unit(grid(0.0, 1.0, -builder.back.lean_at(builder.back.rail_end(up))))


def _behind_face(builder: ChairBuilder, x: Array, up: Array | float, behind: float) -> Array:
    """Return points behind the back's face, offset so that each rail lies in a plane and can be bent on one form."""
    back, meeting, (_, cosine, minus_sine) = builder.back, builder.back.rail_end(up), up_the_back(builder, up).T
    on_tangent = grid(x, back.foot_y + up, back.profile_z(meeting) + back.lean_at(meeting) * (meeting - up))
    # The hollow is the same at every height, and the rest of the cup's lean is taken up by where the rail lies.
    hollow = (back.z(x, up) - back.profile_z(up) - back.cup) / math.hypot(1, back.lean)
    forward = hollow + back.cup * cosine - behind
    return on_tangent + forward[:, None] * grid(0.0, -minus_sine, cosine)


def band_path(back: BackGuide, x: Array, ups: Array, behind: Array | float) -> Array:
    """Return the centre line of a crest that is bent to the back's hollow, and sawn to any outline."""
    slant = 2 * back.cup * x / back.post_x**2
    return grid(x, back.foot_y + ups, back.z(x, ups) - behind * np.sqrt(1 + back.lean**2 + slant**2))


def _rail(builder: ChairBuilder, name: str, post: Part, up: float, height: float, arch: float) -> Part:
    style, thickness = builder.style, builder.blueprint["back_thickness"]
    overhang = _overhang(builder) if style.tubular else 0.0
    reach = builder.back.half(up) + (0.03 if style.crested else overhang)
    shares, upward = np.linspace(1, -1, 15), up_the_back(builder, up)
    heights = height * (1 - arch * shares**2)
    path = _behind_face(builder, reach * shares, up, thickness / 2)
    path -= np.outer(height - heights, upward) / 2
    rod = Rod.along(path, upward, heights, thickness, min(builder.edge_radius, thickness / 3))
    rail = builder.add_curved(name, rod, "back_thickness")
    if style.crested:
        builder.join(JointKind.ROUND_TENON, post, rail, rod_of(post).path[-1])
    elif style.tubular:
        builder.join(JointKind.SCREWS, rail, post, builder.post_at(up))
    else:
        builder.span(JointKind.HOUSING if style.shaker else JointKind.TENON, rail, post)
    return rail


def add_slats(builder: ChairBuilder, low: Part, crest: Part, crest_height: float) -> None:
    blueprint, back = builder.blueprint, builder.back
    count, thickness = int(blueprint["slat_count"]), blueprint["slat_thickness"]
    clear = 2 * min(back.post_x, back.half(back.top)) - _post_width(builder)
    if builder.style.stick:
        count = min(count, int(clear / (thickness + 0.014)) - 1)
    width = thickness if builder.style.stick else builder.whole_mm(min(blueprint["slat_share"] * clear / count, 0.14))
    pitch = (clear - count * width) / (count + 1) + width

    def edge_of(rail: Part, x: float, side: int) -> tuple[Array, Array]:
        """Return a point just inside a rail's lower (-1) or upper (1) edge, and the rail's direction there."""
        rod = rod_of(rail)
        distance = rod.distance_at_x(x)
        inside = rod.section_at(distance)[0] / 2 - _HOUSED_M
        return rod.at(distance) + side * inside * rod.normal, rod.at(distance - 0.02) - rod.at(distance + 0.02)

    for x in pitch * np.arange((count - 1) / 2, -0.25, -1):
        share = x / min(back.post_x, back.half(back.top))
        top, along_rail = edge_of(crest, share * back.half(back.top - crest_height), -1)
        if builder.style.stick:
            behind = blueprint["back_thickness"] / 2
            on_seat = _behind_face(builder, np.array([share * back.post_x]), np.zeros(1), behind)[0]
            top = top - back.bow(top[1] - back.foot_y) * FORWARD  # it is drawn straight, and then bowed
            foot = socket_point(builder, top, top - on_seat, thickness)
            shape = turned_rod(foot, top, thickness, {0.0: 0.92, 0.25: 1.0, 0.6: 0.9, 1.0: 0.72})
            spindle = builder.add_back_stick("spindle", shape, "slat_thickness", "slat_count", role=Role.BACK)
            builder.span(JointKind.ROUND_TENON, spindle, low, crest)
        else:
            foot = edge_of(low, x, 1)[0]
            shares = np.linspace(0, 1, 1 + builder.steps_up(top[1] - foot[1], 14 if builder.style.traditional else 8))
            ups = LOW_RAIL_UP_M + _LOW_RAIL_M / 2 + shares * (top[1] - foot[1])
            path = _behind_face(builder, np.full(len(ups), x), ups, 0.0)
            path += np.outer(1 - shares, foot - path[0]) + np.outer(shares, top - path[-1])
            wide = orthogonal(rod_of(crest).normal, along_rail)
            rod = Rod.along(path, wide, width, thickness, 0.5 * builder.edge_radius)
            builder.span(
                JointKind.HOUSING, builder.add_curved("slat", rod, "slat_thickness", spare=_SLAT_ENDS_M), low, crest
            )
