"""What a warp is told: about a body, a use, a setting and the locks, or about a body and a pose."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.pose import PRESETS, mirrored
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.scoring.pose_loss import COUNTED_JOINTS, joints_from_root
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES, Use

USUAL_POSE = PRESETS["relaxed"].pose()
_USUAL_SHIFT_M = 0.15

# Each with its usual value and its spread, by which a network's inputs are scaled.
_MEASUREMENTS = {
    "stature": (1.7, 0.12), "popliteal_height": (0.41, 0.04), "buttock_popliteal_length": (0.49, 0.04),
    "buttock_knee_length": (0.6, 0.05), "seated_hip_breadth": (0.39, 0.05), "elbow_rest_height": (0.24, 0.03),
    "sitting_height": (0.89, 0.06), "thigh_clearance": (0.175, 0.025), "seated_knee_height": (0.53, 0.045),
    "chest": (1.03, 0.16), "waist": (0.93, 0.19),
}  # fmt: skip
BODY_FEATURES = _MEASUREMENTS | {"bmi": (27.0, 7.0), "maleness": (0.5, 0.5)}
# A use is told by what the sitter does, not by its name, so that a new one is served before it is trained on.
SETTING_FEATURES = {
    "leaning_forward": (0.1, 0.2), "head_down": (4.0, 6.0), "forearms_on_table": (0.3, 0.4),
    "resting_head": (0.5, 0.5), "rising": (0.8, 0.5),
    "at_table": (0.5, 0.5), "table": (0.74, 0.08), "shoe": (0.025, 0.025), "footrest": (0.0, 0.08),
    "best_footrest": (0.5, 0.5), "foam": (0.0, 0.03), "foam_sink": (0.0, 0.012), "cushion": (0.0, 0.03),
    "cushion_sink": (0.0, 0.012),
}  # fmt: skip
FEATURES = BODY_FEATURES | SETTING_FEATURES
SIZES = {
    "seat_height": (0.44, 0.05), "seat_depth": (0.43, 0.05), "seat_width": (0.47, 0.06), "seat_slope": (4.0, 3.5),
    "back_angle": (104.0, 6.0), "back_height": (0.47, 0.12), "arm_height": (0.22, 0.035),
}  # fmt: skip


def symmetric(pose: Array) -> Array:
    """Chairs are symmetric, so they can serve only this part of a pose."""
    return (pose + mirrored(pose)) / 2


def condition_features(bodies: Sequence[Body], support: Support) -> Tensor:
    """A row for each body, as in `FEATURES`."""
    setting = setting_features(support)
    rows = [[*map(body.measured, _MEASUREMENTS), body.bmi, body.maleness, *setting] for body in bodies]
    return torch.tensor(rows, dtype=torch.float32)


def setting_features(support: Support) -> Array:
    table, best_footrest = support.table_height, support.footrest == "auto"
    foam, cushion = support.surface, support.cushion
    facts = _use_facts(USES[support.use]) | {
        "at_table": table is not None,
        "table": table or SETTING_FEATURES["table"][0],
        "shoe": support.shoe,
        "footrest": 0.0 if best_footrest else support.footrest,
        "best_footrest": best_footrest,
        "foam": foam.foam_mm / 1000,
        "foam_sink": foam.material.sink,
        "cushion": cushion.foam_mm / 1000,
        "cushion_sink": cushion.material.sink,
    }
    return np.array([facts[name] for name in SETTING_FEATURES], float)


def _use_facts(use: Use) -> dict[str, float]:
    postures = use.postures.items()
    return {
        "leaning_forward": sum(share for manner, share in postures if manner.forward_lean is not None),
        "head_down": sum(share * manner.head_down for manner, share in postures),
        "forearms_on_table": sum(share for manner, share in postures if manner.elbow_slack is not None),
        "resting_head": sum(share for manner, share in postures if manner.rests_head),
        "rising": use.rising,
    }


def locked_sizes(locks: Locks) -> Tensor:
    """NaN where a size is free."""
    return torch.tensor([locks.values.get(name, np.nan) for name in SIZES], dtype=torch.float32)


def scaled(values: Tensor, table: dict[str, tuple[float, float]]) -> Tensor:
    usual, spread = values.new_tensor(list(table.values())).T
    return (values - usual) / spread


def use_condition(facts: Tensor, locked: Tensor) -> Tensor:
    return torch.cat([scaled(facts, FEATURES), locked.isfinite(), scaled(locked, SIZES).nan_to_num()], dim=1)


def joint_shifts(rest_joints: Array, poses: Array) -> Tensor:
    """How far each pose moves the joints that count from where the relaxed pose has them."""
    rest_joints, usual = rest_joints.astype(float), np.tile(USUAL_POSE, (len(poses), 1))
    shifts = joints_from_root(rest_joints, poses.astype(float)) - joints_from_root(rest_joints, usual)
    return torch.tensor(shifts[:, COUNTED_JOINTS]).float()


def pose_condition(shape_vectors: Array, rest_joints: Array, poses: Array) -> Tensor:
    """With symmetric poses. A pose is told by where it puts the joints, as many sets of angles come to the same.

    A pose alone cannot fix a seat's height, so the body is there too.
    """
    return torch.cat(
        [torch.tensor(shape_vectors).float(), joint_shifts(rest_joints, poses).flatten(1) / _USUAL_SHIFT_M], 1
    )
