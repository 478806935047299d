"""What is leaned on: a pad, rungs, slats or spindles between the posts, and a headrest."""

import math
from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import JointKind, Part, Role
from bodyaware_studio.chairs.drafting.builder import ChairBuilder, rod_of, turned
from bodyaware_studio.chairs.drafting.stick import in_seat
from bodyaware_studio.chairs.guides import ARM_LAP_M, SUNK_M, rungs
from bodyaware_studio.chairs.materials import VENEERS
from bodyaware_studio.chairs.panels import Panel, PressedBack
from bodyaware_studio.chairs.rods import Rod, square_to
from bodyaware_studio.geometry.mesh import unit

_ARCH = 0.2  # of a top rail's height, that it loses at its ends
_LOW_RAIL_M, _LOW_RAIL_UP_M = 0.038, 0.075
_HOUSED_M = 0.005  # how far a slat's blank runs into its rails
_HEADREST_CUP_M, _PILLOW_M = 0.022, 0.03


def draft_back(bench: ChairBuilder, seat: Part, post: Part | None) -> None:
    plan, style, top = bench.plan, bench.style, bench.back.top
    if post is None:
        if style.headed:
            _pillow(bench, seat)
        return
    cosine = 1 / math.hypot(1, bench.back.lean)
    if style.padded:
        form = PressedBack(bench.back, plan["back_opening"] * top, top, _overhang(bench))
        _screw_on(bench, "back_pad", form, plan["back_corner"], post)
    elif style.slatted:
        height = min(plan["rail_height"], 0.35 * top)
        crest = _rail(bench, "top_rail", post, top - height * cosine / 2, height, _ARCH)
        low = seat if style.stick else _rail(bench, "low_rail", post, _LOW_RAIL_UP_M, _LOW_RAIL_M, 0.0)
        _slats(bench, low, crest, height)
    else:
        first, pitch, height = rungs(plan["slat_count"], plan["rail_height"] * cosine, top)
        for number in reversed(range(int(plan["slat_count"]))):
            _rail(bench, "rung", post, first + number * pitch, height / cosine, _ARCH)
    if style.headed:
        _headrest(bench, post)


def _post_width(bench: ChairBuilder) -> float:
    return bench.plan["post_size" if bench.style.stick else "leg_size"]


def _overhang(bench: ChairBuilder) -> float:
    """Of what is screwed to the front of the posts, past their middles. It stops short of the arms."""
    return _post_width(bench) / 2 + (-ARM_LAP_M - 0.002 if bench.style.armed else 0.016)


def _screw_on(bench: ChairBuilder, name: str, form: PressedBack, corner: float, post: Part) -> None:
    thickness = bench.plan["shell_thickness"]
    shape = Panel(form, thickness, (corner, corner), (0.15 + 0.3 * bench.plan["edge_roundness"]) * thickness, (16, 12))
    panel = bench.add(name, shape, "shell_thickness", role=Role.BACK, material=VENEERS)
    for share in (0.25, 0.7):
        point = bench.post_at(form.low + share * (form.high - form.low))
        bench.join(JointKind.SCREWS, *((panel, post) if bench.style.tubular else (post, panel)), point)


def _headrest(bench: ChairBuilder, post: Part) -> None:
    """Flatter than the back, so that its middle stands forward, where a head is."""
    plan, back, rod = bench.plan, bench.back, rod_of(post)
    top = plan["back_height"]
    middle = rod.nearest(bench.post_at(top - 0.7 * plan["headrest_height"]))
    (_, y, z), (width, depth, _) = rod.at(middle), rod.section_at(middle)
    slant = 0.6 * _HEADREST_CUP_M / back.post_x * width * bench.style.framed
    face = z + (depth / 2 + slant + plan["shell_thickness"] - SUNK_M) * math.hypot(1, back.lean)
    guide = replace(back, cup=_HEADREST_CUP_M, swell=0.0, foot_z=face + back.lean * (y - back.foot_y) - _HEADREST_CUP_M)
    low = top - plan["headrest_height"] / math.hypot(1, back.lean)
    _screw_on(bench, "headrest", PressedBack(guide, low, top, width / 2 + 0.016), 0.04, post)


def _pillow(bench: ChairBuilder, shell: Part) -> None:
    back, height = bench.back, bench.plan["headrest_height"]
    high = back.top - 0.03 - _PILLOW_M * back.lean - 0.1 * bench.plan["back_corner"]
    form = PressedBack(back, high - height / math.hypot(1, back.lean), high, -0.34 * back.half(high))
    shape = Panel(form, _PILLOW_M, (0.05, 0.05), 0.012, (12, 8), forward=_PILLOW_M - 0.003)
    pillow = bench.add("headrest", shape, role=Role.INFILL, material=VENEERS)
    bench.join(JointKind.SCREWS, pillow, shell, shape.middle(0.0, 0.5))


def _up_the_back(bench: ChairBuilder) -> Array:
    return unit(np.array([0, 1, -bench.back.lean]))


def _behind_face(bench: ChairBuilder, x: Array, up: Array, behind: float) -> Array:
    """At right angles to the back's middle line, so that each rail lies in a plane and can be bent on a plain form."""
    back, (_, cosine, minus_sine) = bench.back, _up_the_back(bench)
    on_line = np.column_stack([x, back.foot_y + up + 0 * x, back.foot_z - back.lean * up + 0 * x])
    forward = (back.z(x, up) - on_line[:, 2]) * cosine - behind
    return on_line + np.outer(forward, [0, -minus_sine, cosine])


def _rail(bench: ChairBuilder, name: str, post: Part, up: float, height: float, arch: float) -> Part:
    style, thickness = bench.style, bench.plan["back_thickness"]
    on_top = style.stick and style.slatted and not style.headed  # a comb, drilled for posts and spindles alike
    reach = bench.back.half(up) + (0.03 if on_top else _overhang(bench) if style.tubular else 0.0)
    shares = np.linspace(1, -1, 15)
    heights = height * (1 - arch * shares**2)
    path = _behind_face(bench, reach * shares, np.array(up), thickness / 2)
    path -= np.outer(height - heights, _up_the_back(bench)) / 2
    rod = Rod.along(path, _up_the_back(bench), heights, thickness, bench.ease)
    rail = bench.add_curved(name, rod, "back_thickness")
    if on_top:
        bench.join(JointKind.ROUND_TENON, post, rail, rod_of(post).path[-1])
    elif style.tubular:
        bench.join(JointKind.SCREWS, rail, post, bench.post_at(up))
    else:
        bench.span(JointKind.TENON, rail, post)
    return rail


def _slats(bench: ChairBuilder, low: Part, crest: Part, crest_height: float) -> None:
    plan, back, upward = bench.plan, bench.back, _up_the_back(bench)
    count, thickness = int(plan["slat_count"]), plan["slat_thickness"]
    clear = 2 * min(back.post_x, back.half(back.top)) - _post_width(bench)
    if bench.style.stick:
        count = min(count, int(clear / (thickness + 0.014)) - 1)
    width = thickness if bench.style.stick else min(plan["slat_share"] * clear / count, 0.14)
    pitch = (clear - count * width) / (count + 1) + width

    def edge_of(rail: Part, x: float, side: int) -> tuple[Array, Array]:
        """Just inside a rail's lower (-1) or upper edge, and the rail's direction there."""
        rod = rod_of(rail)
        distance = float(np.interp(-x, -rod.path[:, 0], rod.distances))
        inside = rod.section_at(distance)[0] / 2 - _HOUSED_M
        return rod.at(distance) + side * inside * upward, rod.at(distance - 0.02) - rod.at(distance + 0.02)

    for x in pitch * np.arange((count - 1) / 2, -0.25, -1):
        share = x / min(back.post_x, back.half(back.top))
        top, along_rail = edge_of(crest, share * back.half(back.top - crest_height), -1)
        if bench.style.stick:
            on_seat = _behind_face(bench, np.array([share * back.post_x]), np.zeros(1), plan["back_thickness"] / 2)[0]
            foot = in_seat(bench, top, top - on_seat, thickness)
            shape = turned(foot, top, thickness, {0.0: 0.92, 0.25: 1.0, 0.6: 0.9, 1.0: 0.72})
            bench.span(
                JointKind.ROUND_TENON,
                bench.add("spindle", shape, "slat_thickness", "slat_count", role=Role.BACK),
                low,
                crest,
            )
            continue
        foot, shares = edge_of(low, x, 1)[0], np.linspace(0, 1, 9)
        ups = _LOW_RAIL_UP_M + _LOW_RAIL_M / 2 + shares * (top[1] - foot[1])
        path = _behind_face(bench, np.full(len(ups), x), ups, 0.0)
        path += np.outer(1 - shares, foot - path[0]) + np.outer(shares, top - path[-1])
        rod = Rod.along(path, square_to(upward, along_rail), width, thickness, 0.5 * bench.ease)
        bench.span(JointKind.HOUSING, bench.add_curved("slat", rod, "slat_thickness"), low, crest)
