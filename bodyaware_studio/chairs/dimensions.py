"""A chair's main dimensions by name, as its seat was read from its mesh."""

import numpy as np

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import Seat


def dimensions(seat: Seat) -> dict[str, float]:
    """Metres, or degrees for the angles. What the chair lacks is left out. An upright back is 90°."""
    found = {
        "seat_height": seat.height,
        "seat_depth": seat.depth,
        "seat_width": seat.width,
        "seat_slope": float(np.degrees(seat.slope)),
    }
    if seat.back:
        found |= {"back_angle": 90 + float(np.degrees(seat.back.recline)), "back_height": seat.back.height}
    return found if seat.arm_height is None else found | {"arm_height": seat.arm_height}


def sizes_of(chair: Chair, seat: Seat | None) -> dict[str, float]:
    """All the proportions that a chair has. The measured ones are as it measures."""
    return dict(chair.tree.blueprint.values if chair.tree else {}) | (dimensions(seat) if seat else {})
