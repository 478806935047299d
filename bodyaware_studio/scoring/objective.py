"""The cost of a chair, which the fit rules, refining, fitting a group and training all share.

A good chair seats its sitter, holds and stands; it gives them room; and of such chairs it has the least
discomfort in its use. The functions take floats and tensors alike.
"""

from collections.abc import Mapping, Sequence

from bodyaware_studio.arrays import Numbers

FAILED_COST = 20.0  # of a chair that cannot be sat in, breaks or tips: worse than nearly any real sit
# The simulated sitter keeps still, so room to move must be asked for by a rule (Gouvali and Boudolos 2006).
WIDTH_OVER_HIPS, LEAST_DEPTH_OVER_THIGH = (1.1, 1.3), 0.8
_CRAMPED_COST, _ROOMY_COST = 20.0, 4.0  # for each hip's breadth or thigh's length
PAPER_KPA_PER_COST = 20.0  # where the chair paper's comfort loss stands in for discomfort
_POSE_CM_PER_COST, _COMFORT_IN_A_POSE = 20.0, 0.25


def _above_zero(amount: Numbers) -> Numbers:
    return (amount + abs(amount)) / 2


def chair_cost(
    discomfort: Numbers, size: Mapping[str, Numbers], body: Mapping[str, Numbers], pose_error_cm: Numbers | None = None
) -> Numbers:
    """Return the cost to minimise. A chair made for a pose is judged mostly by how near the sitter comes to it."""
    width = size["seat_width"] / body["seated_hip_breadth"]
    depth = size["seat_depth"] / body["buttock_popliteal_length"]
    lack = _above_zero(WIDTH_OVER_HIPS[0] - width) + _above_zero(LEAST_DEPTH_OVER_THIGH - depth)
    excess = _above_zero(width - WIDTH_OVER_HIPS[1])
    base = discomfort if pose_error_cm is None else _COMFORT_IN_A_POSE * discomfort + pose_error_cm / _POSE_CM_PER_COST
    return base + _CRAMPED_COST * lack + _ROOMY_COST * excess


def group_cost(costs: Sequence[float]) -> float:
    """Return half the mean cost plus half the worst, so that a group's chair neglects no one."""
    return (sum(costs) / len(costs) + max(costs)) / 2
