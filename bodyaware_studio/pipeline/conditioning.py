"""What a warp is told about a body and a pose."""

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import PRESETS, mirrored

USUAL_POSE = PRESETS["relaxed"].pose()
_POSE_SCALE = np.array([0.0] * 3 + [4.0] * 66)  # where the body stands says nothing about the chair


def symmetric(pose: Array) -> Array:
    """Chairs are symmetric, so they can serve only this part of a pose."""
    return (pose + mirrored(pose)) / 2


def condition_vector(shape_vectors: Array, poses: Array | None = None) -> Tensor:
    """(n, 18), or (n, 87) with symmetric poses: a pose alone cannot fix a seat's height."""
    columns = [shape_vectors] if poses is None else [shape_vectors, (poses - USUAL_POSE) * _POSE_SCALE]
    return torch.tensor(np.concatenate(columns, axis=1), dtype=torch.float32)
