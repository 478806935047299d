"""Rules of thumb for a chair's sizes in its use. They are checks beside the score, and never part of it."""

import math
from dataclasses import dataclass

from bodyaware_studio.body.builder import Body
from bodyaware_studio.scoring.advice import THIGH_ROOM_M
from bodyaware_studio.scoring.loaded_seat import loaded_seat_height
from bodyaware_studio.scoring.objective import MIN_DEPTH_OVER_THIGH, WIDTH_OVER_HIPS
from bodyaware_studio.scoring.uses import Range, SizeRules
from bodyaware_studio.simulation.scene import TABLE_THICKNESS_M, Scene

_ANGLES_READ_WITHIN = 0.5  # degrees


@dataclass(frozen=True)
class FitRule:
    """One of a chair's dimensions and its recommended range, in metres or degrees."""

    dimension: str
    value: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        return "too small" if self.value < self.low else "too large" if self.value > self.high else "fits"


def seat_heights(
    body: Body,
    size_rules: SizeRules,
    shoe: float,
    footrest: float,
    table: float | None,
    apron: float = TABLE_THICKNESS_M,
) -> Range:
    """Return the recommended range of seat height, from the table if the use has a rule for one, else from the leg."""
    if table and (wanted := _under_table_top(body, size_rules)):
        highest = table - wanted[0]
        # The trade's rule for dining allows for a plain top, but not for an apron.
        if size_rules.table_over_elbow or apron > TABLE_THICKNESS_M:
            highest = min(highest, table - apron - body.size * THIGH_ROOM_M - body.measured("thigh_clearance"))
        return min(table - wanted[1], highest), highest
    assert size_rules.height_over_leg is not None
    low, high = (share * (body.measured("popliteal_height") + shoe) + footrest for share in size_rules.height_over_leg)
    return low, high


def _under_table_top(body: Body, size_rules: SizeRules) -> Range | None:
    """Return how far under the table's top the use wants the seat, if it has a rule for that."""
    if over_elbow := size_rules.table_over_elbow:
        elbow = body.measured("elbow_rest_height")
        return elbow + body.size * over_elbow[0], elbow + body.size * over_elbow[1]
    under = size_rules.seat_under_table
    return under and (body.size * under[0], body.size * under[1])


def seat_depths(body: Body) -> Range:
    """Return the recommended range of seat depth."""
    thigh = body.measured("buttock_popliteal_length")
    return MIN_DEPTH_OVER_THIGH * thigh, 0.95 * thigh


def fit_rules(body: Body, scene: Scene, size_rules: SizeRules) -> tuple[FitRule, ...]:
    """Return the rules for this body in this scene. The seat counts at its height when sat on."""
    seat, shoe = scene.seat, scene.colliders.shoe
    heights = seat_heights(body, size_rules, shoe, scene.footrest_height, scene.table_height, scene.apron)
    rules = [
        FitRule("seat_height", loaded_seat_height(body, scene), *heights),
        FitRule("seat_depth", seat.depth, *seat_depths(body)),
        FitRule("seat_width", seat.width, WIDTH_OVER_HIPS[0] * body.measured("seated_hip_breadth"), math.inf),
        _angle_rule("seat_slope", seat.slope, *size_rules.slope),
    ]
    if seat.back:
        rules.append(_angle_rule("back_angle", seat.back.recline + math.pi / 2, *size_rules.back_angle))
    return tuple(rules)


def _angle_rule(name: str, radians: float, low: float, high: float) -> FitRule:
    return FitRule(name, math.degrees(radians), low - _ANGLES_READ_WITHIN, high + _ANGLES_READ_WITHIN)
