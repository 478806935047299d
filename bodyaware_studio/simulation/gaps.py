"""Measures the air between a seated body and what could have supported it."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.geometry.vectors import DOWN
from bodyaware_studio.simulation.footing import Foothold
from bodyaware_studio.simulation.probes import RayProbes
from bodyaware_studio.simulation.samples import SampleGroup
from bodyaware_studio.simulation.sit import Gaps

_CLOSE = 0.045  # of stature
_INSIDE_M = 0.1  # rays start this far up, as the skin may have sunk into the seat
_FAR_M = 0.4


def measure_gaps(probes: RayProbes, pose: Array, joints: Array, foothold: Foothold) -> Gaps:
    sitter, scene = probes.sitter, probes.scene
    feet = probes.skin(SampleGroup.SOLES, pose)[0][:, 1].min() - scene.solids.shoe - foothold.top

    behind = np.sort(np.clip(probes.behind(SampleGroup.LUMBAR, pose, joints[BodyJoint.PELVIS])[0], 0, _FAR_M))
    lumbar = behind[: len(behind) // 3].mean()

    points, normals = probes.skin(SampleGroup.UNDER_THIGHS, pose)
    hip, thigh = joints[BodyJoint.LEFT_HIP, 1:], joints[BodyJoint.LEFT_KNEE, 1:] - joints[BodyJoint.LEFT_HIP, 1:]
    along = (points[:, 1:] - hip) @ thigh / (thigh @ thigh)
    areas = sitter.rough.samples["area"][sitter.rough.part(SampleGroup.UNDER_THIGHS, probes.symmetric)]
    weights = areas * smoothstep(-0.5, -0.9, normals[:, 1])
    weights *= smoothstep(0.0, 0.2, along) * smoothstep(0.85, 0.65, along)
    below = np.maximum(scene.bvh.cast(points + (0, _INSIDE_M, 0), DOWN, _FAR_M)[0] - _INSIDE_M, 0)
    thighs = 1 - np.exp(-below / (_CLOSE * sitter.build.stature)) @ weights / max(weights.sum(), 1e-9)
    return Gaps(max(float(feet), 0.0), float(lumbar), float(thighs))
