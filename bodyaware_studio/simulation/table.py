"""Draws a table up to a sitter, as far as their body and the chair's arms allow."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.geometry.triangle_tree import foremost
from bodyaware_studio.simulation.probes import RayProbes
from bodyaware_studio.simulation.samples import SampleGroup
from bodyaware_studio.simulation.scene import TABLE_THICKNESS_M, Slab
from bodyaware_studio.simulation.sit import AtTable

_WIDTH_M, _DEPTH_M = 1.0, 0.6
_BREATHING_ROOM = 0.035  # of stature, before the belly
_CLEAR_M = 0.005


def draw_up_table(probes: RayProbes, pose: Array, height: float) -> AtTable:
    build, middle, underside = probes.sitter.build, probes.scene.seat.middle_x, height - TABLE_THICKNESS_M
    left, right = middle - _WIDTH_M / 2, middle + _WIDTH_M / 2
    nearest = probes.joints(pose)[BodyJoint.LEFT_HIP, 2] + build.belly + _BREATHING_ROOM * build.stature
    _, y, z = probes.skin(SampleGroup.FRONT, pose)[0].T
    in_the_way = z[(y > underside) & (y < height + 0.1)].max(initial=-np.inf)
    edge = max(nearest, max(in_the_way, foremost(probes.scene.bvh, left, right, underside, height)) + _CLEAR_M)
    lap = y[(z > nearest) & (y < pose[1] + probes.sitter.skeleton.joints[BodyJoint.PELVIS, 1] + 0.6 * build.thigh)]
    table = Slab(height, underside, left, right, float(edge), float(edge) + _DEPTH_M)
    return AtTable(table, float(underside - lap.max(initial=0)))
