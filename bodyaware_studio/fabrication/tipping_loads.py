"""The loads of the tipping check. They follow EN 1022 from memory, and have not been checked against it."""

import math

import numpy as np

from bodyaware_studio.chairs.materials import STANDARD_SITTER_KG
from bodyaware_studio.chairs.seat import Seat, grid
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.fabrication.strength.load_cases import BACK_POINT_M, SEAT_POINT_M
from bodyaware_studio.fabrication.strength.rocker_loads import INSIDE_ENDS_M, ON_FRONT_EDGE, ON_HANDS
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.geometry.vectors import BACKWARD, DOWN

_DOWN_N, _OUTWARD_N, _ON_CORNER_N, _INSIDE_EDGE_M = 600.0, 20.0, 300.0, 0.06
_BACK_N_PER_M, _MIN_BACK_N = 285.7, 80.0  # for each metre by which the seat is under a metre high
_ON_ARM_N, _INSIDE_ARM_M, _BESIDE_MIDDLE_M = 350.0, 0.04, 0.1
_STEP_M, _SEAT_WITHIN_M = 0.004, 0.06
_FOOT_LANES_M, _FOOT_ROOM_M = np.array([[0.09], [-0.09]]), 0.08  # where the feet rest, and the height that they need
_LOWEST_RAIL_M, _RAIL_UNDER_SEAT_M, _RAIL_BEHIND_FRONT_M = 0.05, 0.14, 0.15
# By the back's recline, how far behind its foot the tallest sitter's weight acts; and the share of that weight that the
# chair carries. These are not in the standard: they are calibrated a little past the most that the simulator found.
_RECLINES_DEGREES, _BEHIND_BACK_M, _ON_CHAIR = (4, 12, 24, 36, 48), (0.025, 0.045, 0.12, 0.155, 0.16), 0.8

GETTING_OUT = "as the sitter gets out"

Point = tuple[float, float, float]
Load = tuple[Point, Point]  # the point, and the force
Cases = dict[str, list[list[Load]]]  # each case has a set of loads for each side on which it is tried


def standard_loads(bvh: TriangleTree, seat: Seat, foot_rail: Point | None) -> Cases:
    """Return the cases that apply to this chair, for the standard sitter. Both are of adult scale."""
    x, y, z = seat.middle_x, seat.height, (seat.front_z + seat.rear_z) / 2
    cases: Cases = {
        "forward": [[((x, y, seat.front_z - _INSIDE_EDGE_M), (0, -_DOWN_N, _OUTWARD_N))]],
        "sideways": [
            [((x + side * (seat.width / 2 - _INSIDE_EDGE_M), y, z), (side * _OUTWARD_N, -_DOWN_N, 0))]
            for side in (1, -1)
        ],
        "rearward": [[((x, y, seat.rear_z + _INSIDE_EDGE_M), (0, -_DOWN_N, -_OUTWARD_N))]],
        "over a front corner": [[(_corner_point(bvh, seat, side), (0, -_ON_CORNER_N, 0))] for side in (1, -1)],
    }
    if seat.back:
        push, level = max(_BACK_N_PER_M * (1 - seat.height), _MIN_BACK_N), seat.level_at(seat.rear_z)
        on_back = ((x, level + min(BACK_POINT_M, seat.back.height), seat.rear_z), (0.0, 0.0, -push))
        cases["rearward"] = [[((x, y, seat.rear_z + SEAT_POINT_M), (0, -_DOWN_N, 0)), on_back]]
    for side, arm in zip((1, -1), seat.arms, strict=True):
        if arm:
            out = max(arm.outer - _INSIDE_ARM_M, arm.inner)
            on_seat = ((x + side * _BESIDE_MIDDLE_M, y, z), (0.0, _ON_ARM_N - _DOWN_N, 0.0))
            on_arm = ((x + side * out, arm.top_y, z), (side * _OUTWARD_N, -_ON_ARM_N, 0.0))
            cases.setdefault("over an arm", []).append([on_seat, on_arm])
    if foot_rail:
        cases["by the foot rail"] = [[(foot_rail, (0, -_DOWN_N, _OUTWARD_N))]]
    return cases


def tall_sitter_loads(seat: Seat, rocked: float = 0.0) -> Cases:
    """Return the case that a rating needs: the tallest sitter of the standard weight, leaning back.

    `rocked` is the angle in radians by which a rocker can recline further.
    """
    if seat.back is None:
        return {}
    behind = float(np.interp(math.degrees(seat.back.recline + rocked), _RECLINES_DEGREES, _BEHIND_BACK_M))
    weight = _ON_CHAIR * STANDARD_SITTER_KG * GRAVITY
    return {"under a tall sitter": [[((seat.middle_x, seat.height, seat.rear_z - behind), (0, -weight, 0))]]}


def getting_out_loads(seat: Seat) -> Cases:
    """Return the case of the standard sitter who is leaving a rocker, on its front edge and its arms' ends."""
    weight, arms = STANDARD_SITTER_KG * GRAVITY, [arm for arm in seat.arms if arm]
    on_edge = ON_FRONT_EDGE if arms else ON_FRONT_EDGE + ON_HANDS
    loads: list[Load] = [((seat.middle_x, seat.height, seat.front_z - INSIDE_ENDS_M), (0, -on_edge * weight, 0))]
    for arm in arms:
        loads.append(((seat.middle_x, arm.top_y, arm.front_z - INSIDE_ENDS_M), (0, -ON_HANDS * weight / len(arms), 0)))
    return {GETTING_OUT: [loads]}


def _corner_point(bvh: TriangleTree, seat: Seat, side: int) -> Point:
    """Return the point 60 mm inside the seat's edge, on the line from where a person sits to the front corner."""
    to_front = max(seat.depth - SEAT_POINT_M, seat.depth / 2)
    # On a bench or a sofa, that person sits at the end.
    start = np.array([seat.middle_x + side * max(seat.width / 2 - to_front, 0), seat.front_z - to_front])
    line = np.array([seat.middle_x + side * seat.width / 2, seat.front_z]) - start
    length = float(np.linalg.norm(line))
    distances = np.arange(0, length + _INSIDE_EDGE_M, _STEP_M)  # past the corner, as a seat may widen to the front
    x, z = (start + np.outer(distances, line / length)).T
    drops = bvh.cast(grid(x, seat.height + _SEAT_WITHIN_M, z), DOWN, 3 * _SEAT_WITHIN_M)[0]
    point = start + (distances[np.isfinite(drops)].max(initial=_INSIDE_EDGE_M) - _INSIDE_EDGE_M) * line / length
    return point[0], seat.height, point[1]


def foot_rail_point(bvh: TriangleTree, seat: Seat) -> Point | None:
    """Return where the feet load the foremost rail or board that has room for them above it, if there is one."""
    heights, far = np.arange(_LOWEST_RAIL_M, seat.height - _RAIL_UNDER_SEAT_M + _FOOT_ROOM_M, _STEP_M), seat.front_z + 1
    lanes, room = seat.middle_x + _FOOT_LANES_M, round(_FOOT_ROOM_M / _STEP_M)
    if len(heights) <= room:
        return None
    fronts = far - bvh.cast(grid(lanes, heights, far), BACKWARD, 1 + _RAIL_BEHIND_FRONT_M + _INSIDE_EDGE_M)[0]
    # A step is a place where both feet meet something, and from just above which the way in is free.
    over = np.lib.stride_tricks.sliding_window_view(fronts.max(axis=0)[1:], room).max(axis=1)
    fronts = fronts.min(axis=0)[: len(over)]
    steps = np.flatnonzero(fronts > np.maximum(over + _INSIDE_EDGE_M / 2, seat.front_z - _RAIL_BEHIND_FRONT_M))
    if not len(steps):
        return None
    step = steps[fronts[steps].argmax()]
    z = fronts[step] + np.arange(-2 * _INSIDE_EDGE_M, _INSIDE_EDGE_M, _STEP_M / 2)
    drops = bvh.cast(grid(lanes, heights[step + 1], z), DOWN, _FOOT_ROOM_M / 2)[0]
    met = np.flatnonzero(np.isfinite(drops).all(axis=0))
    if not len(met):
        return None
    top = z[np.split(met, np.flatnonzero(np.diff(met) > 1) + 1)[-1]]  # the foremost bar, if there are several
    return seat.middle_x, heights[step], max(top.mean(), top[-1] - _INSIDE_EDGE_M)
