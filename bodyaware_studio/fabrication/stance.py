"""Spreads a drafted chair's legs, or lengthens its runners, until it passes the tipping check."""

import math
from collections.abc import Collection

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.proportions import RUNNER_ENDS
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.fabrication.tipping import FORWARD_CASES, REARWARD_CASES, TippingCheck

_MIN_MARGIN_M, _TARGET_MARGIN_M = 0.006, 0.014
_GAIN_OF_RUNNER = 0.5  # the margin that a metre more of runner gives, since the chair then rolls further too


def stabilising_size(case: str, style: Style) -> str:
    """Return the name of the proportion that resists this tipping case: the legs' angle, or a runner's end."""
    if style.rocking and case in (*REARWARD_CASES, *FORWARD_CASES):
        return "runner_tail" if case in REARWARD_CASES else "runner_nose"
    return "leg_rake" if case in REARWARD_CASES else "leg_splay"


def wider_stance(tipping: TippingCheck, blueprint: Blueprint, seat: Seat, locked: Collection[str]) -> dict[str, float]:
    """Return larger angles for the legs, and longer runners, for those cases whose margin is too small."""
    wider: dict[str, float] = {}
    limits, scale = blueprint.ranges, blueprint.scale
    for case, margin in tipping.margins.items():
        name = stabilising_size(case, blueprint.style)
        can_grow = name in limits and name not in locked and blueprint[name] < limits[name][1]
        if margin < scale * _MIN_MARGIN_M and can_grow:
            short = scale * _TARGET_MARGIN_M - margin
            if name in RUNNER_ENDS:
                grown = round(blueprint[name] + short / _GAIN_OF_RUNNER, 3)
            else:
                grown = round(blueprint[name] + math.degrees(short / (0.7 * seat.height)), 1)
            wider[name] = max(wider.get(name, 0.0), grown)
    return wider
