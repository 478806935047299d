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
from bodyaware_studio.chairs.assembly import Joint, JointKind, Part, Role
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.aiming import FLAT, ROUND
from bodyaware_studio.fabrication.joinery.tenon import Tenon

PLAY_M = 0.0002  # between a tenon and its mortise; assumed
FINGER_FORCE_N = 20.0  # with which the end of a slender stick is guided into its hole; assumed
_LOOSE_SHARE = 0.2  # of its depth by which a tapered tenon stands out of its socket until it is driven home
_TURNS = np.arange(8) * np.pi / 4
_OCTAGON = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) / np.cos(np.pi / 8)  # which lies inside the unit circle
_COST_OF_MISSING, _COST_OF_GUIDING, _COST_OF_EASING = 1e5, 100.0, 3.0  # against 1 for the length of a push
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
    closed = _attached(joints, closed)
    for may_ease, may_guide in product((False, True), repeat=2):
        closing = _solve(joints, closed, tenons, may_ease, may_guide)
        if not closing.sprung:
            break
    return closing


def _attached(joints: list[Joint], closed: list[Joint]) -> list[Joint]:
    """Return those of the closed joints that are in the pieces which these joints bring together."""
    attached: list[Joint] = []
    while True:
        parts = {part for joint in (*joints, *attached) for part in (joint.part, joint.host)}
        if (more := [joint for joint in closed if joint.part in parts or joint.host in parts]) == attached:
            return attached
        attached = more


def _travel(tenon: Tenon) -> float:
    """Return how far a tenon moves while it is in its mortise."""
    return tenon.held if tenon.is_round else tenon.length


def _give(joint: Joint, tenons: dict[Joint, Tenon]) -> tuple[float, float]:
    """Return how far from its line a tenon's tip can start: by the joints' play, and then by a finger's touch."""
    tenon, rod = tenons[joint], joint.part.shape
    assert isinstance(rod, Rod)
    play = PLAY_M + (tenon.width - tenon.tip_width) / 2
    others = [each for each in tenons if each.part is joint.part and each is not joint]
    if joint.part.role is Role.ARM and joint.kind in ROUND:  # it rocks on its posts, and the first is the stoutest
        others = [each for each in tenons if each.host is joint.part][:1]
    if joint.kind in (*FLAT, JointKind.SPLICE) or not (others or (joint.paired and not joint.part.paired)):
        return play, 0.0
    # A stick rocks in the hole at its other end, and bends as a cantilever from there.
    other = tenons[others[0] if others else joint]
    reach = float(np.linalg.norm(tenon.root - other.root)) if others else rod.length / 2
    slack = PLAY_M + _LOOSE_SHARE * (other.width - other.tip_width)
    rocking = reach * slack / other.held if others or joint.host.paired else 0.0
    width, depth, radius = rod.section_at(np.linspace(0, rod.length, 9)).T
    stout = np.where(2 * radius < 0.9 * np.minimum(width, depth), 1 / 12, math.pi / 64)
    inertia = float((stout * np.maximum(width, depth) * np.minimum(width, depth) ** 3).mean())
    return play + rocking, FINGER_FORCE_N * reach**3 / (3 * joint.part.material.elastic_modulus * inertia)


def _solve(
    joints: list[Joint], closed: list[Joint], tenons: dict[Joint, Tenon], may_ease: bool, may_guide: bool
) -> Closing:
    every = [*joints, *closed]
    parts = list(dict.fromkeys(part for joint in every for part in (joint.part, joint.host)))
    # The unknowns, in millimetres, are the parts' translations, how far each joint is guided, how far each still
    # misses, and the greatest easing.
    guiding, missing, size = (3 * len(parts) + each for each in (0, len(every), 2 * len(every) + 1))
    unknowns, cost, rows, limits, equal = np.eye(size), np.zeros(size), [], [], [np.zeros(size)]
    openings = {}
    for number, joint in enumerate(every):
        tenon, is_new = tenons[joint], number < len(joints)
        host, part = (unknowns[3 * parts.index(each) :][:3] for each in (joint.host, joint.part))
        apart = tenon.axes @ (host - part)
        opening = openings[joint] = apart[0]
        if not (is_new or may_ease):
            equal += list(apart)
            continue
        play, bending = np.array(_give(joint, tenons)) / _travel(tenon)
        guided, missed = unknowns[[guiding + number, missing + number]]
        rows += [*(_OCTAGON @ apart[1:] - play * opening - guided - missed)]
        rows += [guided - (bending * opening if may_guide and is_new else 0), -opening]
        limits += [0.0] * (len(_OCTAGON) + 1) + [-1000 * _travel(tenon) if is_new else 0.0]
        cost += opening + _COST_OF_GUIDING * guided + _COST_OF_MISSING * missed
        if not is_new:  # the greatest easing costs too, so that the two ends of a stretcher share what it needs
            rows.append(opening - unknowns[-1])
            limits.append(0.0)
            cost += _COST_OF_EASING * opening + _COST_OF_MISSING * missed
    cost[-1] = 1.0
    free, none = (None, None), (0.0, 0.0)
    bounds: list[tuple[float | None, float | None]]
    bounds = [each for part in parts for each in (free if part.paired else none, free, free)]
    bounds += [(0.0, None)] * (size - guiding)
    result = linprog(cost, np.array(rows), limits, np.array(equal), np.zeros(len(equal)), bounds)
    if result.x is None:  # some tenon would have to go in while another comes out
        return Closing({}, {}, {}, {joint: _travel(tenons[joint]) for joint in joints})
    solution = result.x / 1000
    # A joint matters only while its tenon is in the mortise, which may be for the last part of the move alone.
    shares = [_travel(tenons[joint]) / (openings[joint] @ solution) for joint in joints]
    return Closing(
        starts=dict(zip(parts, solution[:guiding].reshape(-1, 3), strict=True)),
        eased=_above_nothing({joint: min(openings[joint] @ solution, tenons[joint].held) for joint in closed}),
        guided=_above_nothing(dict(zip(joints, shares * solution[guiding:][: len(joints)], strict=True))),
        sprung=_above_nothing(dict(zip(every, solution[missing:-1], strict=True))),
    )


def _above_nothing(distances: dict[Joint, float]) -> dict[Joint, float]:
    return {joint: float(distance) for joint, distance in distances.items() if distance > _NOTHING_M}
