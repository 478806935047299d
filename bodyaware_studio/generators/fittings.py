"""Gives a generated frame the upholstery that a workshop would give it, before anything is known of its sitter."""

from dataclasses import replace

import numpy as np

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.foam import usual_foam
from bodyaware_studio.chairs.style import Style

# All of these are our judgement. An easy chair's frame is generated without a tradition, so its look is adjusted here.
_SLIP_SEATS_M, _EASY_SEATS_M, _BACKS_M = (0.075,), (0.075, 0.1, 0.1), (0.05, 0.075)
_LOOKS = {
    "danish": {"leg_size": 0.04, "apron_height": 0.048, "apron_thickness": 0.026, "leg_splay": 4.0, "arm_width": 0.06},
    "arts-and-crafts": {
        "leg_size": 0.043,
        "post_size": 0.043,
        "apron_height": 0.052,
        "leg_taper": 0.84,
        "arm_width": 0.09,
    },
}
_CLOSED_ARM_M, _TALLER_BACK = 0.05, 1.2


def with_usual_fittings(frame: Blueprint, style: Style, seed: int) -> Blueprint:
    """Return the frame's blueprint in a padded style, with uniform foam of the usual grades."""
    random, values = np.random.default_rng(seed), dict(frame.values)
    if style.cushioned_seat:
        thickness = float(random.choice(_EASY_SEATS_M if style.cushioned_back else _SLIP_SEATS_M))
        values |= usual_foam(thickness) | {"seat_thickness": 0.012}
    if style.cushioned_back:
        values |= _LOOKS.get(style.tradition, {}) | {"back_foam": float(random.choice(_BACKS_M))}
        values["back_corner"] = round(1.6 * values["back_corner"], 3)
        if not style.headed:
            values["back_height"] = round(_TALLER_BACK * values["back_height"], 3)
    if style.closed_arms:
        values["arm_width"] = _CLOSED_ARM_M
    return replace(Blueprint.of(style, values, frame.wood), seat_grain=frame.seat_grain)
