"""Raises a conditioned chair to a high table, sets its foot rail to the leg, and brings its headrest to a stoop.

All are plain arithmetic. A generator has seen few chairs so tall, and would make them large all over.
"""

from collections.abc import Mapping, Sequence

from bodyaware_studio.body.builder import Body
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.proportions import PROPORTIONS
from bodyaware_studio.scoring.loaded_seat import sinkage_at_front
from bodyaware_studio.scoring.support import Support

_RAIL_DROP_SHARE = 0.86  # of popliteal height: less than for the floor, because the shins are tucked back to the rail
_REACH_SHARE = 0.8  # of the stoop; the rest is taken up as the sitter leans back further


def rail_drop(body: Body, support: Support) -> float:
    """Return the distance from the bare seat down to a rail that takes the weight of this body's legs."""
    padding = support.cushion.foam_mm / 1000 - sinkage_at_front(body, support.seat_material)
    return _RAIL_DROP_SHARE * body.measured("popliteal_height") + support.shoe - padding


def raised(
    chair: Chair, bodies: Sequence[Body], support: Support, locked: Mapping[str, float], strength: float = 1.0
) -> Chair:
    """Return the chair with the setting's `lift`, for the shortest leg and the least stoop. Locks prevail."""
    lift = chair.scale * support.at_model_size(chair.scale).lift
    changes = {"seat_height": lift} if lift else {}
    if stoop := min(body.measured("occiput_to_wall") for body in bodies):
        changes["headrest_reach"] = _REACH_SHARE * stoop
    if "foot_rail_drop" in chair.parameter_ranges:
        drop = min(rail_drop(body, support) for body in bodies)
        changes["foot_rail_drop"] = drop - chair.parameters["foot_rail_drop"]
    values = {
        name: PROPORTIONS[name].unit.rounded(chair.parameters[name] + strength * change)
        for name, change in changes.items()
        if name in chair.parameters and name not in locked  # a generated mesh may have no seat
    }
    return chair.with_parameters({**values, **locked}, locked) if values else chair
