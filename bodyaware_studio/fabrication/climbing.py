"""The loads of a child who climbs on a chair. They are all assumed, and come from no standard.

Unlike the fixed cases, they put the child's whole weight at the chair's very edge, and do not follow its scale.
"""

import math

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.fabrication.tipping_loads import Cases, Load, Point

_CLIMBS_UNTIL_YEARS = 12
_OUTWARD_SHARE = 0.1  # of the child's weight, with which they pull or lurch
_KNEE_INSIDE_M = 0.025  # from an edge to the middle of a small knee on it
_ON_HANDS = 0.5  # the share of the weight that a kneeling child leans on the back or on an arm
_KNEES_AWAY_M, _HIGHEST_LEAN_M = 0.08, 0.45  # from what the child leans on, and above the seat

ON_FRONT, ON_SIDE, ON_REAR = (f"under a child who climbs on at the {edge}" for edge in ("front", "side", "rear"))
ON_RAIL = "under a child who stands on the foot rail"
OVER_BACK, OVER_ARM = (f"under a child who leans over {part}" for part in ("the back", "an arm"))


def climbs(person: Person) -> bool:
    return person.age is not None and person.age < _CLIMBS_UNTIL_YEARS


def climber_kg(body: Body) -> float:
    """Return the mass with which this person may climb on a chair: a young child's own, and otherwise 0."""
    return body.mass if climbs(body.person) else 0.0


def climbing_loads(seat: Seat, foot_rail: Point | None, child_kg: float) -> Cases:
    """Return the ways in which a child of this mass can climb on this chair."""
    weight, x, y, z = GRAVITY * child_kg, seat.middle_x, seat.height, (seat.front_z + seat.rear_z) / 2

    def down(point: Point, share: float = 1.0) -> Load:
        return point, (0.0, -share * weight, 0.0)

    def pull(point: Point, sideways: int, forward: int) -> Load:
        outward = _OUTWARD_SHARE * weight
        return point, (sideways * outward, 0.0, forward * outward)

    def leaning(knees: Point, hands: Point, sideways: int, forward: int) -> list[Load]:
        return [down(knees, 1 - _ON_HANDS), down(hands, _ON_HANDS), pull(hands, sideways, forward)]

    front = (x, y, seat.front_z - _KNEE_INSIDE_M)
    cases: Cases = {ON_FRONT: [[down(front), pull(front, 0, 1)]]}
    for side, arm in zip((1, -1), seat.arms, strict=True):
        if arm:
            hands = (x + side * (arm.inner + arm.outer) / 2, arm.top_y, z)
            knees = (x + side * (arm.inner - _KNEES_AWAY_M), y, z)
            cases.setdefault(OVER_ARM, []).append(leaning(knees, hands, side, 0))
        else:
            knee = (x + side * (seat.width / 2 - _KNEE_INSIDE_M), y, z)
            cases.setdefault(ON_SIDE, []).append([down(knee), pull(knee, side, 0)])
    if seat.back:
        up = min(seat.back.height, _HIGHEST_LEAN_M)
        hands = (x, seat.level_at(seat.rear_z) + up, seat.rear_z - up * math.tan(seat.back.recline))
        cases[OVER_BACK] = [leaning((x, y, seat.rear_z + _KNEES_AWAY_M), hands, 0, -1)]
    else:
        rear = (x, y, seat.rear_z + _KNEE_INSIDE_M)
        cases[ON_REAR] = [[down(rear), pull(rear, 0, -1)]]
    if foot_rail:  # the child stands on it, and pulls at the seat
        cases[ON_RAIL] = [[down(foot_rail), pull(front, 0, 1)]]
    return cases
