"""The loads of a simulated sitter, and an envelope of those that any sitter of the standard weight may give.

A chair's rating must hold for people whom it was not made for: a tall person leans harder on a back than the
standard's pad does, and a short one, whose feet hang, puts all their weight on the seat. The envelope's figures are
calibrated on the simulator's sits, over statures of 1.40 to 2.10 m in every use. `evaluate rating` tries them on other
chairs and people, and docs/evaluation reports the cases that are known to exceed them.

The lengths are an adult's chair's, and follow a chair's scale, as does its standard sitter.
"""

import math
from itertools import product

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import MIRROR
from bodyaware_studio.chairs.chair import Contacts
from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.fabrication.strength import load_cases
from bodyaware_studio.fabrication.strength.load_cases import BACKS, DOWN, LoadableFrame, LoadCase, shared_load
from bodyaware_studio.fabrication.strength.weave_loads import WovenSeat, bears_down

DROP_FACTOR = 1.5  # on a sitter's loads, for sitting down hard; assumed
_WEIGHT_N = DROP_FACTOR * STANDARD_SITTER_KG * 9.81
# These are shares of the sitter's weight.
_ON_SEAT_OF_TALL, _ON_FRONT_EDGE, _ON_ONE_SLAT, _AGAINST_AN_ARM = 0.8, 0.4, 0.17, 0.26
_ON_SPINDLE_PER_M = 2.8  # of the spindles' pitch
_ON_HEADREST = 0.23  # a tall sitter's shoulders reach it
_BACKWARD_ON_TOP, _DOWNWARD_ON_TOP = 0.38, 0.15  # of a low back, over which the trunk leans
# By the back's recline: the share of the weight that presses on it, and its moment about the seat over the weight.
_RECLINES_DEGREES, _ON_BACK, _BACK_LEVERS_M = (10, 20, 32), (0.42, 0.44, 0.54), (0.13, 0.18, 0.22)
_LOWEST_LEAN_M, _HIGHEST_LEAN_M, _HALF_TRUNK_M, _LOW_BACK_M = 0.15, 0.6, 0.16, 0.45
_SIT_BONES_M, _REARMOST_M, _HIPS_APART_M = 0.13, 0.07, (0.0, 0.07)
_BROADEST_HIPS_M, _INSIDE_RIM_M = 0.22, 0.02  # from the middle, and from the seat's edge
_PERCHED_AT = 0.65  # of the seat's depth: where a sitter whose legs are too short for it comes to rest


def through_foam(contacts: Contacts, on_seat: Array, seat: Seat, thickness: float) -> Contacts:
    """Move each force that bears down on an upholstered seat along its own line, to the underside of the foam.

    That changes no moment. The top of thick foam can be nearer to an arm than to the rails that carry it.
    """
    points, forces = contacts
    bears = on_seat & bears_down(forces)
    underside = seat.level_at(0.0) + points[:, 2] * math.tan(seat.slope) - thickness
    moved = points.copy()
    moved[bears] -= forces[bears] * ((points[:, 1] - underside).clip(0)[bears] / forces[bears, 1])[:, None]
    return moved, forces


def sitter_case(model: LoadableFrame, points: Array, forces: Array, weave: WovenSeat | None = None) -> LoadCase:
    """Return the case for the (n, 3) forces that a simulated sitter puts on the chair, each on the beam it touches."""
    frame, push = model.frame, (2, 1 if forces[:, 2].sum() > 0 else -1)
    woven = weave.carries(points, forces) if weave else np.zeros(len(points), bool)
    beams, along = frame.nearest_beams(points[~woven], np.arange(len(frame.ends)))
    loads = load_cases.at_nodes(frame, frame.ends[beams, along.round().astype(int)], points[~woven], forces[~woven])
    if weave:
        loads += weave.loads(points[woven], forces[woven])
    return LoadCase("the sitter dropping in", DROP_FACTOR * loads, load_cases.floor_supports(model, push))


def envelope_cases(sites: load_cases.LoadSites, model: LoadableFrame) -> list[LoadCase]:
    """Return cases that between them cover any sitter of the standard weight who drops into the chair."""

    def on_seat(ahead: float, apart: float = 0.0) -> Array:
        return sites.seat_load(model, sites.on_seat(ahead, apart), DOWN)

    depth, scale = sites.seat_depth, sites.scale
    sit_bones, loads = scale * _SIT_BONES_M, []
    sat = on_seat(sit_bones)
    for apart in (scale * each for each in _HIPS_APART_M):
        on_edge = on_seat(2 * depth, apart)  # a pad that is past the seat's end lies along its edge
        perched = (1 - _ON_FRONT_EDGE) * on_seat(_PERCHED_AT * depth, apart) + _ON_FRONT_EDGE * on_edge
        loads += [("a short sitter dropping in", each) for each in (on_seat(depth / 2, apart), perched)]
        loads.append(("a short sitter dropping in", on_seat(sit_bones, apart)))
        loads.append(("a tall sitter dropping in", _ON_SEAT_OF_TALL * on_seat(scale * _REARMOST_M, apart)))
    # Hips that are broader than a hollowed seat ride on its sides, and press them apart.
    apart = min(sites.seat_width / 2 - scale * _INSIDE_RIM_M, scale * _BROADEST_HIPS_M)
    apart -= scale * load_cases.SEAT_PAD_HALF_M
    for ahead in (sit_bones, depth / 2, _PERCHED_AT * depth):
        points, further = sites.on_seat(ahead, apart), sites.on_seat(ahead, apart + 0.01 * scale)
        slope = (further - points)[:, 1] / (further - points)[:, 0]
        on_rims = sites.seat_load(model, points, DOWN + np.outer(slope, [1, 0, 0]))
        loads.append(("a broad sitter dropping in", on_rims))
    for points, way in product(sites.on_arms, (1, -1)):
        wedged = _ON_SEAT_OF_TALL * sat + way * _AGAINST_AN_ARM * load_cases.arm_spreading_load(model, points)
        loads.append(("a broad sitter wedged between the arms", wedged))
    if sites.back:
        # The seat's friction holds the sitter against the back, so the floor takes no horizontal force.
        friction = sites.seat_load(model, sites.on_seat(sit_bones), np.array([0.0, 0.0, 1.0]))
        for pushes in _leaning(sites.back, model):
            leaning = _ON_SEAT_OF_TALL * sat + pushes - pushes[:, 2].sum() * friction
            loads.append(("a tall sitter leaning back", leaning))
    supports = load_cases.floor_supports(model)
    return [LoadCase(name, scale**2 * _WEIGHT_N * each, supports) for name, each in loads]


def _leaning(back: load_cases.BackLine, model: LoadableFrame) -> list[Array]:
    """Return loads per unit of body weight: at three heights, on each slat or rung alone, and on a low back's top."""
    slant, nodes = math.hypot(1, back.lean), model.frame.nodes
    recline = math.degrees(math.atan(back.lean))
    push, lever = (float(np.interp(recline, _RECLINES_DEGREES, each)) for each in (_ON_BACK, _BACK_LEVERS_M))
    scale = back.scale
    lever, highest = scale * lever, min(back.top, scale * _HIGHEST_LEAN_M)
    heights = (scale * _LOWEST_LEAN_M, min(lever / push / slant, highest), highest)
    loads = [push * load_cases.back_load(back, model, up) for up in heights]
    candidates = load_cases.nodes_of(model, *BACKS)
    x, up = nodes[candidates, 0], nodes[candidates, 1] - back.foot_y
    on_one = min(_ON_ONE_SLAT, _ON_SPINDLE_PER_M * back.pitch / scale)
    for node in nodes[candidates[(x > -1e-6) & (x < scale * _HALF_TRUNK_M) & (up > scale * _LOWEST_LEAN_M / 2)]]:
        pair = np.array([node, node * MIRROR]) if node[0] > 1e-6 else node[None]
        on_headrest = len(pair) == 1 and node[1] - back.foot_y > scale * _HIGHEST_LEAN_M
        share = _ON_HEADREST if on_headrest else len(pair) * on_one
        loads.append(shared_load(model, BACKS, pair, share * back.inward))
    if back.top < scale * _LOW_BACK_M:
        on_top = load_cases.back_load(back, model, back.top)
        leaning_over = _BACKWARD_ON_TOP * on_top
        leaning_over[:, 1] -= _DOWNWARD_ON_TOP * np.linalg.norm(on_top, axis=1)
        loads.append(leaning_over)
    ups = (nodes[:, 1] - back.foot_y) * slant
    return [each * min(1, lever / max(float(ups @ each[:, :3] @ back.inward), 1e-9)) for each in loads]
