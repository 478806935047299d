"""Rules of thumb for a seat's size. They are in common use; we have not traced them to a primary source."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.body.builder import Body
from bodyaware_studio.sitting.seat import Seat


@dataclass(frozen=True)
class FitRule:
    dimension: str
    value: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        return "too small" if self.value < self.low else "too large" if self.value > self.high else "fits"


def fit_rules(body: Body, seat: Seat, footrest: float) -> tuple[FitRule, ...]:
    lower_leg, thigh = body.measured("popliteal_height"), body.measured("buttock_popliteal_length")
    lowest, highest = lower_leg * np.cos(np.radians([30, 5])) + footrest
    return (
        FitRule("seat_height", seat.height, float(lowest), float(highest)),
        FitRule("seat_depth", seat.depth, 0.80 * thigh, 0.95 * thigh),
        FitRule("seat_width", seat.width, 1.1 * body.measured("seated_hip_breadth"), np.inf),
    )
