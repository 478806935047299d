"""Finds the easiest way for a leg to put its sole on a rail: by the heel, by the arch, or with the toes pointed."""

import math
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import kernel
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sitter import BodySizes

# All in degrees, and assumed.
_EASY_RISE = 3.0  # of the thigh, above the seat's slope: the rail then takes the leg's weight from the seat's edge
_RISES = (-4.0, 22.0)  # below the first the seat holds the thigh up; above the second people let the feet hang
_MAX_TUCK, _MAX_TOES_DOWN, _MAX_DORSIFLEXION = 48.0, 50.0, 12.0
_LOW_THIGH, _HIGH_THIGH, _TUCK, _TOES_DOWN = 2.0, 12.0, 25.0, 35.0  # each is as much of a strain as the others
_HEEL, _BALL = -0.4, 0.65  # the ends of the sole that can bear, as shares of its length behind and ahead of the ankle
_CALF = 0.037  # of stature, behind the shin's axis
_SEAT_EDGE_M = 0.04  # the calves meet the seat this far under its top, or under its foam
# As much of a strain again: the rail this far ahead of the ankle or behind it, and the calf this far into the seat.
_LEVER_M, _PRESSED_CALF_M = 0.06, 0.012
_Point = tuple[float, float]  # (y, z)


class RailReach(NamedTuple):
    """A leg with its sole on a rail, in degrees. The strain is infinite if the rail is out of reach."""

    strain: float
    thigh_rise: float
    shin_forward: float
    toes_up: float


def reach_rail(sizes: BodySizes, scene: Scene, hip: _Point, rail: _Point) -> RailReach:
    """Return the least strained leg from the hip to the top of a rail."""
    seat, leg = scene.seat, (sizes.thigh, sizes.shank, _CALF * sizes.stature)
    sole = _HEEL * sizes.heel, _BALL * sizes.toe, sizes.ankle + scene.colliders.shoe
    edge = seat.front_y - scene.seat_material.travel - sizes.size * _SEAT_EDGE_M - hip[0], seat.front_z - hip[1]
    from_hip = rail[0] - hip[0], rail[1] - hip[1]
    return RailReach(*_least_strained(leg, sole, math.degrees(seat.slope), edge, from_hip, sizes.size))


@kernel
def _least_strained(
    leg: tuple[float, float, float],
    sole: tuple[float, float, float],
    slope: float,
    edge: _Point,
    rail: _Point,
    size: float,
) -> tuple[float, float, float, float]:
    """Try each spot of the sole at each pitch of the foot, which fix the ankle and so the leg. The hip is at 0."""
    thigh, shank, calf = leg
    (heel, ball, under_ankle), best = sole, (np.inf, 0.0, 0.0, 0.0)
    for toes_down in np.linspace(0.0, _MAX_TOES_DOWN, 26):
        sine, cosine = math.sin(math.radians(toes_down)), math.cos(math.radians(toes_down))
        for spot in np.linspace(heel, ball, 21):
            lever = spot * cosine - under_ankle * sine
            forward, down = rail[1] - lever, -rail[0] - spot * sine - under_ankle * cosine
            span = math.hypot(forward, down)
            if not abs(thigh - shank) < span < thigh + shank:
                continue
            rise = math.acos((thigh**2 + span**2 - shank**2) / (2 * thigh * span)) - math.atan2(down, forward)
            knee_y, knee_z = thigh * math.sin(rise), thigh * math.cos(rise)
            clearance = ((knee_z - edge[1]) * (down + knee_y) + (knee_y - edge[0]) * (forward - knee_z)) / shank
            lift, shin = math.degrees(rise) - slope, math.degrees(math.atan2(forward - knee_z, down + knee_y))
            if _RISES[0] < lift < _RISES[1] and shin > -_MAX_TUCK and shin + toes_down > -_MAX_DORSIFLEXION:
                strain = ((lift - _EASY_RISE) / (_HIGH_THIGH if lift > _EASY_RISE else _LOW_THIGH)) ** 2
                strain += (shin / _TUCK) ** 2 + (toes_down / _TOES_DOWN) ** 2
                strain += ((lever / _LEVER_M) ** 2 + (max(calf - clearance, 0.0) / _PRESSED_CALF_M) ** 2) / size**2
                if strain < best[0]:
                    best = strain, math.degrees(rise), shin, -toes_down
    return best
