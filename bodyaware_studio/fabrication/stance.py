"""Spreads a drafted chair's legs until it passes the tipping check."""

import math
from collections.abc import Collection

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.fabrication.tipping import REARWARD_CASES, TippingCheck

_MIN_MARGIN_M, _TARGET_MARGIN_M = 0.006, 0.014


def stabilising_angle(case: str) -> str:
    """Return the name of the legs' angle that resists this tipping case."""
    return "leg_rake" if case in REARWARD_CASES else "leg_splay"


def wider_stance(tipping: TippingCheck, blueprint: Blueprint, seat: Seat, locked: Collection[str]) -> dict[str, float]:
    """Return larger angles for the legs, for those cases whose margin is too small."""
    wider: dict[str, float] = {}
    limits, scale = blueprint.ranges, blueprint.scale
    for case, margin in tipping.margins.items():
        name = stabilising_angle(case)
        can_grow = name in limits and name not in locked and blueprint[name] < limits[name][1]
        if margin < scale * _MIN_MARGIN_M and can_grow:
            degrees = math.degrees((scale * _TARGET_MARGIN_M - margin) / (0.7 * seat.height))
            wider[name] = max(wider.get(name, 0.0), round(blueprint[name] + degrees, 1))
    return wider
