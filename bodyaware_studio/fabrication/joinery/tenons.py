"""Sizes each tenon by a joiner's rules, and makes it as long as its host and the tenons already there allow."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part, Role
from bodyaware_studio.chairs.materials import nearest_chisel
from bodyaware_studio.chairs.rods import Rod, cross, orthogonal
from bodyaware_studio.fabrication.joinery.aiming import ROUND, Aim, aim_tenons, direction_at, end_at, grain_at
from bodyaware_studio.fabrication.joinery.tenon import Tenon
from bodyaware_studio.fabrication.joinery.tooling import (
    MOST_DRILLS,
    REAMER_DEGREES,
    choose_drills,
    floor_mm,
    largest_drill,
)
from bodyaware_studio.geometry.mesh import join, unit
from bodyaware_studio.geometry.triangle_tree import TriangleTree

__all__ = ["Tenon", "fit_tenons"]

# These lengths are an adult's chair's, and follow a chair's scale.
SHOULDER_M = 0.006  # at each edge of a flat tenon
END_GRAIN_M = 0.010  # the least wood between a flat mortise and the end of its host
_HORN_M = 0.025  # a mortise that is nearer than this to its host's end could burst it while it is chopped or glued
COVER_M = 0.006  # of wood left under the corners of a blind mortise
_LONGEST_M = {JointKind.TENON: 0.045, JointKind.ROUND_TENON: 0.04, JointKind.HOUSING: 0.012}
_SLAT_IN_POST_M = 0.022  # the depth of a housing whose slat has to hold the posts together
_LONG_ENOUGH_M = 0.022  # a tenon that another would leave shorter is mitred with it
_THINNEST_REAMED_M = 0.02

_APART_M = 0.0015  # between two tenons in one part
_SHORTEST_M = 0.003
_GLUE_ROOM_M = 0.001  # under a flat tenon, so that its shoulders close
_LONGEST_ROUND = 1.5  # in diameters, beyond which a deeper hole only weakens its host
_LONG_ROUND_M = 0.022  # which a slim tenon may have even so, for its glue
_NOTCH_STEP_M = 0.002
_FLAT_SHARE = 0.36  # of a rail's thickness that its tenon keeps, to the nearest chisel
_HOLE_SHARE = 0.72  # of its host's width that a hole may take
_SLIM_HOLE_SHARE = 0.56  # the same where two holes meet, or an arm enters a post, which is bent hardest there
_MET_HOLE_M, _LEAST_HOLE_SHARE = 0.019, 0.46  # holes that meet are no wider than the first, except in a stout post
# How much a hole's strength counts when drills are shared out. A reamer opens any pilot hole to the full size.
_PILOT_WEIGHT, _IN_SEAT_WEIGHT = 0.01, 6.0
# The offsets of the rays that probe the host, over a flat and a round tenon's section.
_SQUARE = np.array([(0, 0)] + [(wide, thick) for wide in np.linspace(-1, 1, 7) for thick in (-1, 1)], float)
_CIRCLE = np.array([(0, 0)] + [(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6])


@lru_cache(maxsize=16)
def fit_tenons(assembly: Assembly) -> dict[Joint, Tenon]:
    """Return the tenon of each glued joint.

    Through tenons have the right of way, and housed slats give way to all. Otherwise the first drafted has it.
    """
    aims, scale = aim_tenons(assembly), assembly.blueprint.scale
    tenons = _round_tenons(assembly, {joint: aim for joint, aim in aims.items() if joint.kind in ROUND})
    for joint, aim in aims.items():
        if joint.kind is JointKind.SPLICE:
            tenons[joint] = _splice(joint, aim)
        elif joint not in tenons:
            tenons[joint] = _flat_tenon(joint, aim, scale)
    in_host: dict[Part, list[Joint]] = defaultdict(list)
    for joint in sorted(aims, key=lambda joint: (not tenons[joint].is_through, joint.kind is JointKind.HOUSING)):
        if joint.kind in _LONGEST_M:
            near = [each for each in in_host[joint.host] if _may_meet(tenons[each], tenons[joint])]
            tenons |= _clear_of(joint, near, tenons, scale)
        in_host[joint.host].append(joint)
    return {joint: tenons[joint] for joint in aims}


def _offsets(axes: Array, sizes: Array | float, is_round: bool) -> Array:
    return ((_CIRCLE if is_round else _SQUARE) * sizes / 2) @ axes[1:]


def _axes(aim: Aim, wide: Array) -> Array:
    wide = orthogonal(aim.inward, wide)
    return np.array([aim.inward, wide, cross(aim.inward, wide)])


def _section(rod: Rod, section: Array, aim: Aim) -> tuple[float, float, Array]:
    """Return the greater and the lesser size of a section of the rod, and the axes of a tenon that lies as they do."""
    width, depth = float(section[0]), float(section[1])
    return (
        max(width, depth),
        min(width, depth),
        _axes(aim, cross(aim.inward, rod.normal) if depth > width else rod.normal),
    )


def _skew(joint: Joint, aim: Aim) -> float:
    return math.degrees(math.acos(min(abs(float(grain_at(joint.part, aim.root) @ aim.inward)), 1)))


def _sunk(joint: Joint, aim: Aim, axes: Array, width: float, thickness: float, scale: float) -> Tenon:
    """Return a tenon of this section that passes through its host, or is as long as can be hidden in it."""
    is_round, is_through = joint.kind in ROUND, joint.kind not in _LONGEST_M
    entries, exits = aim.probe(_offsets(axes, np.array([width, thickness]), is_round))
    glue_room = _GLUE_ROOM_M if joint.kind is JointKind.TENON else 0.0
    if joint.tenon:
        length = round(float((joint.tenon.path[-1] - aim.root) @ aim.inward), 3)
        held = min(float(exits[0]), length)
    elif is_through:
        held = float(exits[0]) if np.isfinite(exits[0]) else _SHORTEST_M
        length = floor_mm(exits[exits < 2 * held].max(initial=held)) + 0.001
    else:
        is_in_post = joint.kind is JointKind.HOUSING and abs(aim.inward[0]) > 0.7
        longest = scale * (_SLAT_IN_POST_M if is_in_post else _LONGEST_M[joint.kind])
        if is_round:
            longest = min(longest, max(_LONGEST_ROUND * width, scale * _LONG_ROUND_M))
        length = held = max(floor_mm(min(exits.min() - scale * COVER_M - glue_room, longest)), _SHORTEST_M)
    slant, shoulder = max(-float(entries.min()), 0.0), max(float(aim.section[:2].min()) - thickness, 0.0) / 2
    sizes = width, thickness, length, held, slant, shoulder
    return Tenon(aim.root, axes, *sizes, is_round, is_through=is_through, skew=_skew(joint, aim), glue_room=glue_room)


def _round_tenons(assembly: Assembly, aims: dict[Joint, Aim]) -> dict[Joint, Tenon]:
    """Return the round tenons, sized so that a few drills bore all their holes."""
    scale, reamed, holes = assembly.blueprint.scale, {}, {}
    # A wedge pushes along the host's grain, where it cannot split it.
    axes = {joint: _axes(aim, cross(aim.inward, grain_at(joint.host, aim.root)) + 1e-9) for joint, aim in aims.items()}
    for joint, aim in aims.items():
        size, host = float(aim.section[:2].min()), joint.host.shape
        if isinstance(host, Rod):
            size = min(size, _widest_hole(joint, aims, _width_round(aim, axes[joint][1], scale), scale))
        if joint.kind is JointKind.WEDGED and joint.host.role is Role.SEAT and size >= scale * _THINNEST_REAMED_M:
            tenon = replace(_sunk(joint, aim, axes[joint], size, size, scale), taper=REAMER_DEGREES)
            # The taper runs out into the leg, with no shoulder that would stop it from tightening.
            mouth = floor_mm(tenon.width_at(tenon.slant + 0.004))
            reamed[joint] = replace(tenon, width=mouth, thickness=mouth, shoulder=0.0)
            holes[joint] = reamed[joint].width_at(tenon.length), _PILOT_WEIGHT
        else:
            holes[joint] = size, 1.0 if isinstance(host, Rod) else _IN_SEAT_WEIGHT
    drills, tenons = choose_drills(list(holes.values()), MOST_DRILLS), {}
    for joint, (size, _) in holes.items():
        drill = largest_drill(size, drills)
        tenons[joint] = replace(
            reamed.get(joint) or _sunk(joint, aims[joint], axes[joint], drill, drill, scale), drill=drill
        )
    return tenons


def _widest_hole(joint: Joint, joints: Iterable[Joint], host_width: float, scale: float) -> float:
    """Return the widest hole that leaves a rod enough of its strength."""
    others = (each.point for each in joints if each.host is joint.host and each is not joint)
    if any(math.dist(joint.point, each) < host_width / 4 for each in others):
        return float(np.clip(scale * _MET_HOLE_M, _LEAST_HOLE_SHARE * host_width, _SLIM_HOLE_SHARE * host_width))
    return (_SLIM_HOLE_SHARE if joint.part.role is Role.ARM else _HOLE_SHARE) * host_width


def _width_round(aim: Aim, across: Array, scale: float) -> float:
    """Return twice the distance from a hole's middle to its host's nearer side."""
    depth = min(float(aim.probe(np.zeros((1, 3)))[1][0]), scale * _LONGEST_M[JointKind.ROUND_TENON]) / 2
    return 2 * float(
        aim.host.cast(np.tile(aim.root + depth * aim.inward, (2, 1)), np.array([across, -across]))[0].min()
    )


def _flat_tenon(joint: Joint, aim: Aim, scale: float) -> Tenon:
    if joint.tenon:
        width, thickness, axes = _section(joint.tenon, joint.tenon.sections[0], aim)
    elif joint.kind is JointKind.HOUSING:
        width, thickness, axes = _section(aim.rod, aim.section, aim)
        width, thickness = floor_mm(width + 0.0002), floor_mm(thickness + 0.0002)
    else:
        width, depth, axes = _section(aim.rod, aim.section, aim)
        width, thickness = max(width - 2 * scale * SHOULDER_M, width / 2), nearest_chisel(_FLAT_SHARE * depth)
        aim, width = _set_out(joint.host, aim, axes[1], width, scale)
    tenon = _sunk(joint, aim, axes, width, thickness, scale)
    is_near_end = min(_room_to_ends(joint.host, aim, axes[1])) - width / 2 < scale * _HORN_M
    return replace(tenon, horn=round(scale * _HORN_M, 3)) if is_near_end else tenon


def _room_to_ends(host: Part, aim: Aim, wide: Array) -> tuple[float, float]:
    """Return the length of the host before and after the root, going along `wide`, if the mortise lies that way."""
    rod = host.shape
    if not isinstance(rod, Rod) or abs(along := float(direction_at(rod, aim.root) @ wide)) < 0.7:
        return math.inf, math.inf
    before = rod.nearest(aim.root)
    return (before, rod.length - before) if along > 0 else (rod.length - before, before)


def _set_out(host: Part, aim: Aim, wide: Array, width: float, scale: float) -> tuple[Aim, float]:
    """Keep a mortise away from its host's ends, and put it a whole number of millimetres along the host."""
    before, after = (min(width / 2, room - scale * END_GRAIN_M) for room in _room_to_ends(host, aim, wide))
    shift, grain = (after - before) / 2, host.shape.stock_axes[0]
    if abs(along := float(grain @ wide)) > 0.7:
        place = float((aim.root + shift * wide) @ grain - (host.shape.mesh.vertices @ grain).min())
        shift += (round(place, 3) - place) / along
    # An even width puts the mortise's ends on whole millimetres too.
    return replace(aim, root=aim.root + shift * wide), 2 * floor_mm(max(before + after, width / 2) / 2)


def _splice(joint: Joint, aim: Aim) -> Tenon:
    width, thickness, axes = _section(aim.rod, aim.section, aim)
    length = max(floor_mm(float((end_at(aim.rod, joint.point)[0] - aim.root) @ aim.inward)), _SHORTEST_M)
    return Tenon(aim.root, axes, width, thickness, length, length, 0.0, 0.0, False, skew=_skew(joint, aim))


def _may_meet(first: Tenon, second: Tenon) -> bool:
    apart = first.root + first.length / 2 * first.axes[0] - second.root - second.length / 2 * second.axes[0]
    return bool(apart @ apart < (sum(math.hypot(each.length, each.width) for each in (first, second)) / 2 + 0.004) ** 2)


def _room_at(tenon: Tenon, others: list[Tenon], offsets: Array) -> Array:
    """Return the lengths at which the tenon would come too near to another, at (..., 3) offsets from its root."""
    back = tenon.slant + 0.01
    starts = tenon.root - back * tenon.axes[0] + offsets
    return TriangleTree.of(join(each.mesh for each in others)).cast(starts, tenon.axes[0])[0] - back - _APART_M


def _room_before(tenon: Tenon, others: list[Tenon]) -> float:
    sizes = np.array([tenon.width, tenon.thickness]) + _APART_M
    return float(_room_at(tenon, others, _offsets(tenon.axes, sizes, tenon.is_round)).min()) if others else math.inf


def _notched(tenon: Tenon, others: list[Tenon]) -> Tenon:
    """Return a slat's end, cut away only where it meets the other tenons."""
    half, step = tenon.width / 2, _NOTCH_STEP_M
    wide, thick = np.arange(-half, half + step, step), np.linspace(-0.5, 0.5, 7) * (tenon.thickness + _APART_M)
    offsets = wide[:, None, None] * tenon.axes[1] + thick[:, None] * tenon.axes[2]
    room = _room_at(tenon, others, offsets).min(axis=1)
    if not len(met := wide[room < tenon.length]):
        return tenon
    # No sliver is left between the notch and an edge.
    start = float(met[0] - 1.5 * step) if met[0] > 4 * step - half else -half
    end = float(met[-1] + 1.5 * step) if met[-1] < half - 4 * step else half
    left = max(floor_mm(room.min()), _SHORTEST_M)
    held = tenon.length - (tenon.length - left) * (end - start) / tenon.width
    return replace(tenon, held=held, notch=(start, end, left))


def _clear_of(joint: Joint, near: list[Joint], tenons: dict[Joint, Tenon], scale: float) -> dict[Joint, Tenon]:
    """Return the tenons that change so that this joint's stops short of its neighbours, or is cut to fit one."""
    tenon = tenons[joint]
    if joint.kind is JointKind.HOUSING and near:
        return {joint: _notched(tenon, [tenons[each] for each in near])}
    if (room := _room_before(tenon, [tenons[each] for each in near])) >= tenon.length:
        return {}
    length = max(floor_mm(room), _SHORTEST_M)
    met = [each for each in near if _room_before(tenon, [tenons[each]]) < tenon.length]
    other = tenons[met[0]]
    can_mitre = len(met) == 1 and not other.is_through and other.mitre is None
    if can_mitre and length < scale * _LONG_ENOUGH_M and abs(tenon.axes[0] @ other.axes[0]) < 0.7:
        return {joint: _mitred(tenon, other), met[0]: _mitred(other, tenon)}
    return {joint: replace(tenon, length=length, held=length)}


def _mitred(tenon: Tenon, other: Tenon) -> Tenon:
    """Return the tenon cut off at the plane that halves its angle with the other, where their middle lines cross."""
    own, theirs = tenon.axes[0], other.axes[0]
    to_crossing = float(np.linalg.lstsq(np.column_stack([own, -theirs]), other.root - tenon.root, rcond=None)[0][0])
    normal = unit(own - theirs)
    held = to_crossing - _APART_M / 3 / float(normal @ own)
    offsets = _offsets(tenon.axes, np.array([tenon.width, tenon.thickness]), tenon.is_round)
    length = max(min(floor_mm(held - float((offsets @ normal).min() / (normal @ own))), tenon.length), _SHORTEST_M)
    return replace(tenon, length=length, held=max(min(held, length), _SHORTEST_M), mitre=normal)
