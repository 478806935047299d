"""Finds straight moves that close a group of joints together, or shows that some would have to be sprung.

Each part gets one translation, from its place in the chair to where it starts. Across each joint, the difference of two
translations must lie along the tenon, to within a narrow cone that stands for the joint's play. That is a linear
program. The chair is symmetric, so only its left half is solved, and a part on the centre line cannot move sideways.
"""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.optimize import linprog

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Joint, JointKind, Part
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.aiming import FLAT
from bodyaware_studio.fabrication.joinery.tenon import Tenon

PLAY_M = 0.0002  # between a tenon and its mortise; assumed
FINGER_FORCE_N = 20.0  # with which the end of a slender stick is guided into its hole; assumed
_TURNS = np.arange(8) * np.pi / 4
_OCTAGON = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) / np.cos(np.pi / 8)  # which lies inside the unit circle
_COST_OF_MISSING, _COST_OF_EASING = 1e4, 10.0  # against 1 for the length of a push
_NOTHING_M = 2e-5


@dataclass(frozen=True, eq=False)
class Closing:
    """How a group of joints goes home in one move."""

    starts: dict[Part, Array]  # each left-hand or central part's offset from its place, as the move begins
    eased: dict[Joint, float]  # earlier joints that are left this far short of home, with wet glue, and close too
    guided: dict[Joint, float]  # slender sticks whose ends are guided this far sideways by hand
    sprung: dict[Joint, float]  # joints that would miss by this much more than all of that allows


def plan_closing(joints: list[Joint], closed: list[Joint], tenons: dict[Joint, Tenon]) -> Closing:
    """Return the simplest way to close these joints after those that are `closed`, or else the least forced one."""
    for may_ease, may_guide in product((False, True), repeat=2):
        closing = _solve(joints, closed, tenons, may_ease, may_guide)
        if not closing.sprung:
            break
    return closing


def _travel(tenon: Tenon) -> float:
    """Return how far a tenon moves while it is in its mortise."""
    return tenon.held if tenon.is_round else tenon.length


def _give(joint: Joint, tenons: dict[Joint, Tenon]) -> tuple[float, float]:
    """Return how far from its line a tenon's tip can start: by the joints' play, and then by a finger's touch."""
    tenon, rod = tenons[joint], joint.part.shape
    assert isinstance(rod, Rod)
    play = PLAY_M + (tenon.width - tenon.tip_width) / 2
    others = [each for each in tenons if each.part is joint.part and each is not joint]
    if joint.kind in (*FLAT, JointKind.SPLICE) or not (others or (joint.paired and not joint.part.paired)):
        return play, 0.0
    # A stick rocks in the hole at its other end, and bends as a cantilever from there.
    other = tenons[others[0] if others else joint]
    reach = float(np.linalg.norm(tenon.root - other.root)) if others else rod.length / 2
    rocking = reach * PLAY_M / other.held if others or joint.host.paired else 0.0
    width, depth, radius = rod.section_at(np.linspace(0, rod.length, 9)).T
    stout = np.where(2 * radius < 0.9 * np.minimum(width, depth), 1 / 12, math.pi / 64)
    inertia = float((stout * np.maximum(width, depth) * np.minimum(width, depth) ** 3).mean())
    return play + rocking, FINGER_FORCE_N * reach**3 / (3 * joint.part.material.elastic_modulus * inertia)


def _solve(
    joints: list[Joint], closed: list[Joint], tenons: dict[Joint, Tenon], may_ease: bool, may_guide: bool
) -> Closing:
    every = [*joints, *closed]
    parts = list(dict.fromkeys(part for joint in every for part in (joint.part, joint.host)))
    # The unknowns, in millimetres, are the parts' translations and then how far each joint misses.
    size = 3 * len(parts) + len(every)
    cost, rows, limits, equal = np.zeros(size), [], [], [np.zeros(size)]
    opening, gives = {}, {joint: _give(joint, tenons) for joint in every}
    for number, joint in enumerate(every):
        tenon, apart = tenons[joint], np.zeros((3, size))
        for part, sign in ((joint.host, 1), (joint.part, -1)):
            apart[:, 3 * parts.index(part) : 3 * parts.index(part) + 3] = sign * tenon.axes
        opening[joint], is_new = apart, number < len(joints)
        if not (is_new or may_ease):
            equal += list(apart)
            continue
        play, bending = gives[joint]
        cone = (play + (bending if may_guide and is_new else 0.0)) / _travel(tenon)
        sideways = _OCTAGON @ apart[1:] - cone * apart[0]
        sideways[:, 3 * len(parts) + number] = -1
        rows += [-apart[0], *sideways]
        limits += [-1000 * _travel(tenon) if is_new else 0.0] + [0.0] * len(sideways)
        cost += apart[0] * (1.0 if is_new else _COST_OF_EASING)
        cost[3 * len(parts) + number] = _COST_OF_MISSING * (1 if is_new else 100)
    free, none = (None, None), (0.0, 0.0)
    bounds = [each for part in parts for each in (free if part.paired else none, free, free)] + [(0, None)] * len(every)
    result = linprog(cost, np.array(rows), limits, np.array(equal), np.zeros(len(equal)), bounds)
    if result.x is None:  # some tenon would have to go in while another comes out
        return Closing({}, {}, {}, {joint: _travel(tenons[joint]) for joint in joints})
    solution = result.x / 1000
    moves = {joint: opening[joint] @ solution for joint in every}
    off_line = {joint: math.hypot(*moves[joint][1:]) * _travel(tenons[joint]) / moves[joint][0] for joint in joints}
    return Closing(
        starts=dict(zip(parts, solution[: 3 * len(parts)].reshape(-1, 3), strict=True)),
        eased=_above_nothing({joint: moves[joint][0] for joint in closed}),
        guided=_above_nothing({joint: off_line[joint] - gives[joint][0] for joint in joints if may_guide}),
        sprung=_above_nothing(dict(zip(every, solution[3 * len(parts) :], strict=True))),
    )


def _above_nothing(distances: dict[Joint, float]) -> dict[Joint, float]:
    return {joint: float(distance) for joint, distance in distances.items() if distance > _NOTHING_M}
