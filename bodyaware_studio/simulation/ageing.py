"""How strength and soft tissue change with age. All the figures are assumed; docs/evaluation/simulator.md says why."""

import numpy as np

# Relative to a young adult of the same weight and stature. A child's strength is taken to follow their size alone.
_STRENGTH = {45: 1.0, 65: 0.82, 80: 0.65, 100: 0.45}
# The buttocks' muscle wastes, and leaves less over the sit bones.
_OVER_SIT_BONE = {55: 1.0, 100: 0.8}


def _at(table: dict[int, float], age: float | None) -> float:
    return 1.0 if age is None else float(np.interp(age, list(table), list(table.values())))


def strength_share(age: float | None) -> float:
    """Return the share of a young adult's muscle strength that is left at this age."""
    return _at(_STRENGTH, age)


def padding_share(age: float | None) -> float:
    """Return the share of a young adult's tissue over the sit bones that is left at this age."""
    return _at(_OVER_SIT_BONE, age)
