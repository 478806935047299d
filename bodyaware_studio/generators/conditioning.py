"""Encodes a warp's input: a body with its use, setting and locks, or a body with a pose.

A generator makes adults' chairs. A child's chair is one of those, scaled down, so all that a warp is told about a child
is enlarged by as much.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.growth import youth
from bodyaware_studio.body.pose import PRESETS, mirror_pose
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.proportions import SMALLEST_SCALE, scaled_value
from bodyaware_studio.scoring.pose_loss import COUNTED_JOINTS, joints_from_root
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES, Use
from bodyaware_studio.simulation.ageing import strength_share

_USUAL_POSE = PRESETS["relaxed"].pose()
_USUAL_SHIFT_M = 0.15
_SMALLEST_FOR_SCALE = 0.8  # a body that is any smaller for its chair is beyond what the warps have seen

# Each table gives an input's typical value and its standard deviation, by which it is standardised.
_MEASUREMENTS = {
    "stature": (1.7, 0.12), "popliteal_height": (0.41, 0.04), "buttock_popliteal_length": (0.49, 0.04),
    "buttock_knee_length": (0.6, 0.05), "seated_hip_breadth": (0.39, 0.05), "elbow_rest_height": (0.24, 0.03),
    "sitting_height": (0.89, 0.06), "thigh_clearance": (0.175, 0.025), "seated_knee_height": (0.53, 0.045),
    "chest": (1.03, 0.16), "waist": (0.93, 0.19),
}  # fmt: skip
BODY_FEATURES = _MEASUREMENTS | {
    "occiput_to_wall": (0.0, 0.06), "bmi": (27.0, 7.0), "maleness": (0.5, 0.5), "youth": (0.0, 0.4),
    "strength": (1.0, 0.2),
}  # fmt: skip
# A use is encoded by what the sitter does, not by its name, so that a new one works without training.
_SETTING_FEATURES = {
    "leaning_forward": (0.1, 0.2), "head_down": (4.0, 6.0), "forearms_on_table": (0.3, 0.4),
    "resting_head": (0.5, 0.5), "rising": (1.0, 0.9), "knee_strength": (0.9, 0.25),
    "at_table": (0.5, 0.5), "table": (0.74, 0.08), "shoe": (0.025, 0.025), "footrest": (0.0, 0.08),
    "best_footrest": (0.5, 0.5), "foam": (0.0, 0.03), "foam_sink": (0.0, 0.012), "cushion": (0.0, 0.03),
    "cushion_sink": (0.0, 0.012), "apron": (0.035, 0.04), "lift": (0.0, 0.15),
}  # fmt: skip
FEATURES = BODY_FEATURES | _SETTING_FEATURES
SIZES = {
    "seat_height": (0.44, 0.05), "seat_depth": (0.43, 0.05), "seat_width": (0.47, 0.06), "seat_slope": (4.0, 3.5),
    "back_angle": (104.0, 6.0), "back_height": (0.47, 0.12), "arm_height": (0.22, 0.035),
}  # fmt: skip


def symmetrise(pose: Array) -> Array:
    """Return the symmetric part of a pose, which is all that a symmetric chair can serve."""
    return (pose + mirror_pose(pose)) / 2


def chair_scale(bodies: Sequence[Body]) -> float:
    """Return the scale of a chair for these bodies, which is that of the largest."""
    return max(round(max(body.size for body in bodies), 2), SMALLEST_SCALE)


def condition_features(bodies: Sequence[Body], support: Support, scale: float = 1.0) -> Tensor:
    """Return a row of `FEATURES` for each body, in a chair of this scale."""
    setting = setting_features(support.at_model_size(scale))
    return torch.tensor([[*_body_features(body, scale), *setting] for body in bodies], dtype=torch.float32)


def _body_features(body: Body, scale: float) -> list[float]:
    age, scale = body.person.age, min(scale, body.size / _SMALLEST_FOR_SCALE)
    lengths = [body.measured(name) / scale for name in (*_MEASUREMENTS, "occiput_to_wall")]
    return [*lengths, body.bmi / scale, body.maleness, youth(age), strength_share(age)]


def setting_features(support: Support) -> Array:
    """Return the features of a setting. Heights are given less the `lift`, which is added after the warp."""
    table, best_footrest = support.table_height, support.footrest == "auto" or support.wants_rail
    foam, cushion = support.surface, support.cushion
    features = _use_features(USES[support.use]) | {
        "at_table": table is not None,
        "table": table - support.lift if table else _SETTING_FEATURES["table"][0],
        "apron": support.apron,
        "lift": support.lift,
        "shoe": support.shoe,
        "footrest": 0.0 if best_footrest else float(support.footrest) - support.lift,
        "best_footrest": best_footrest,
        "foam": foam.foam_mm / 1000,
        "foam_sink": foam.material.sink,
        "cushion": cushion.foam_mm / 1000,
        "cushion_sink": cushion.material.sink,
    }
    return np.array([features[name] for name in _SETTING_FEATURES], float)


def _use_features(use: Use) -> dict[str, float]:
    postures = use.postures.items()
    return {
        "leaning_forward": sum(share for intent, share in postures if intent.forward_lean is not None),
        "head_down": sum(share * intent.head_down for intent, share in postures),
        "forearms_on_table": sum(share for intent, share in postures if intent.elbow_slack is not None),
        "resting_head": sum(share for intent, share in postures if intent.rests_head),
        "rising": use.rising,
        "knee_strength": use.knee_strength,
    }


def before_lift(sizes: Mapping[str, float], lift: float, scale: float) -> list[float]:
    """Return each of `SIZES` as it is before the chair is scaled and raised, or NaN where it is missing."""
    enlarged = {name: scaled_value(name, sizes.get(name, np.nan), 1 / scale) for name in SIZES}
    return [value - (lift if name == "seat_height" else 0.0) for name, value in enlarged.items()]


def locked_sizes(locks: Locks, lift: float = 0.0, scale: float = 1.0) -> Tensor:
    """Return the locked value of each of `SIZES`, or NaN where it is free. The `lift` is at the model size."""
    return torch.tensor(before_lift(locks.values, lift, scale), dtype=torch.float32)


def standardise(values: Tensor, table: dict[str, tuple[float, float]]) -> Tensor:
    usual, spread = values.new_tensor(list(table.values())).T
    return (values - usual) / spread


def use_condition(features: Tensor, locked: Tensor) -> Tensor:
    """Return the input of the shape warp and of the paper warp."""
    sizes = standardise(locked, SIZES).nan_to_num()
    return torch.cat([standardise(features, FEATURES), locked.isfinite(), sizes], dim=1)


def joint_shifts(rest_joints: Array, poses: Array) -> Tensor:
    """Return the offsets of the `COUNTED_JOINTS` in each pose from their positions in the relaxed pose."""
    rest_joints, usual = rest_joints.astype(float), np.tile(_USUAL_POSE, (len(poses), 1))
    shifts = joints_from_root(rest_joints, poses.astype(float)) - joints_from_root(rest_joints, usual)
    return torch.tensor(shifts[:, COUNTED_JOINTS]).float()


def pose_condition(shape_vectors: Array, rest_joints: Array, poses: Array) -> Tensor:
    """Return the pose warp's input for symmetric poses. It includes the body, which sets the seat's height."""
    # Joint positions encode the pose, since many sets of angles give the same posture.
    shifts = joint_shifts(rest_joints, poses).flatten(1) / _USUAL_SHIFT_M
    return torch.cat([torch.tensor(shape_vectors).float(), shifts], 1)
