"""Measures the air between a seated body and what could have supported it."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.sitting.contact import World
from bodyaware_studio.sitting.seat import BACKWARD, DOWN
from bodyaware_studio.sitting.sit import Gaps
from bodyaware_studio.sitting.sitter import Sitter
from bodyaware_studio.sitting.skin_layout import Region

_CLOSE_M = 0.08
_INSIDE_M = 0.1  # rays start this far back, as the skin may have sunk into the chair


def _share_along(points: Array, start: Array, end: Array) -> Array:
    return (points - start) @ (end - start) / ((end - start) @ (end - start))


def measure_gaps(sitter: Sitter, world: World, pose: Array, overreach: float) -> Gaps:
    samples, points, normals, _, joints = sitter.rough.posed(pose)
    feet = points[samples.regions == Region.FOOT, 1].min() - world.floor_y

    up_spine = _share_along(points, joints[Joint.PELVIS], joints[Joint.SPINE2])
    lumbar = (samples.regions == Region.TRUNK) & (normals[:, 2] < -0.4) & (up_spine > 0.15) & (up_spine < 1.0)
    behind = world.tree.cast(points[lumbar] + [0, 0, _INSIDE_M], BACKWARD, 0.5)[0] - _INSIDE_M
    nearest = np.sort(np.clip(behind, 0, 0.4))[: max(lumbar.sum() // 4, 1)]

    down_thigh = _share_along(points, joints[Joint.LEFT_HIP], joints[Joint.LEFT_KNEE])
    weights = samples.areas * (samples.regions <= Region.THIGH) * smoothstep(-0.5, -0.9, normals[:, 1])
    weights *= smoothstep(0.0, 0.2, down_thigh) * smoothstep(0.8, 0.65, down_thigh)
    below = world.tree.cast(points[weights > 0] + [0, _INSIDE_M, 0], DOWN, 0.4)[0] - _INSIDE_M
    thighs = (1 - np.exp(-np.maximum(below, 0) / _CLOSE_M)) @ weights[weights > 0] / max(weights.sum(), 1e-9)
    return Gaps(max(float(feet), 0.0), float(nearest.mean()) if len(nearest) else 0.4, float(thighs), overreach)
