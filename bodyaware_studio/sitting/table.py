"""Draws a table up to a sitter, as far as their body and the chair's arms allow."""

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.geometry.triangle_tree import foremost
from bodyaware_studio.sitting.feeling import Feelers
from bodyaware_studio.sitting.samples import Part
from bodyaware_studio.sitting.scene import TABLE_THICKNESS_M, Slab
from bodyaware_studio.sitting.sit import AtTable

_WIDTH_M, _DEPTH_M = 1.0, 0.6
_BREATHING_ROOM = 0.035  # of stature, before the belly
_CLEAR_M = 0.005


def draw_up_table(feelers: Feelers, pose: Array, height: float) -> AtTable:
    build, middle, underside = feelers.sitter.build, feelers.scene.seat.middle_x, height - TABLE_THICKNESS_M
    left, right = middle - _WIDTH_M / 2, middle + _WIDTH_M / 2
    nearest = feelers.joints(pose)[Joint.LEFT_HIP, 2] + build.belly + _BREATHING_ROOM * build.stature
    _, y, z = feelers.skin(Part.FRONT, pose)[0].T
    in_the_way = z[(y > underside) & (y < height + 0.1)].max(initial=-np.inf)
    edge = max(nearest, max(in_the_way, foremost(feelers.scene.tree, left, right, underside, height)) + _CLEAR_M)
    lap = y[(z > nearest) & (y < pose[1] + feelers.sitter.skeleton.joints[Joint.PELVIS, 1] + 0.6 * build.thigh)]
    table = Slab(height, underside, left, right, float(edge), float(edge) + _DEPTH_M)
    return AtTable(table, float(underside - lap.max(initial=0)))
