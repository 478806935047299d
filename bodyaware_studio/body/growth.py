"""How a body's scale and maturity follow its age.

A child is built at the *model size*, which is an adult's stature with a child's proportions, and is then scaled down.
One body model, one set of networks and one set of tolerances therefore serve every age.
"""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import AGE_RANGE, MEASUREMENTS, QUANTITIES

GROWN_AGE = 21.0
_ADOLESCENCE = (10.0, GROWN_AGE)
_CHILD_MODEL_STATURE_M = 1.65


def youth(age: float | None) -> float:
    """Return 1 for the youngest child, falling to 0 for someone who is fully grown."""
    return 0.0 if age is None else float(np.interp(age, (AGE_RANGE[0], GROWN_AGE), (1, 0)))


def maturity(age: float | None) -> float:
    """Return 0 before adolescence, rising to 1 for someone who is fully grown."""
    return 1.0 if age is None else float(np.interp(age, _ADOLESCENCE, (0, 1)))


def body_size(stature: float, age: float | None) -> float:
    """Return the scale of a body, relative to the model size. It is 1 for any adult of 1.40 m or more."""
    smallest_model = np.interp(maturity(age), (0, 1), (_CHILD_MODEL_STATURE_M, MEASUREMENTS["stature"].low))
    return min(round(float(stature / smallest_model), 9), 1.0)


def size_power(name: str) -> int:
    """Return the power of the body's scale with which a quantity grows."""
    return {"weight": 3, "seated_volume_share": 0}.get(name, 1)


SIZE_POWERS = np.array([size_power(name) for name in QUANTITIES])


def age_weights(ages: Array, age: float) -> Array:
    """Return the weights that interpolate linearly between values that are tabulated at these ages."""
    return np.array([np.interp(age, ages, one) for one in np.eye(len(ages))])
