"""Traces a carving's depths as contour lines."""

import numpy as np
from contourpy import contour_generator

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.carving import MAX_DEPTH_M, Carving
from bodyaware_studio.reporting.rendering.palette import CONTOUR_STEP_M
from bodyaware_studio.scoring.mat import PressureMat

Contours = list[Array]


def depth_contours(carving: Carving, mat: PressureMat) -> Contours:
    """Return the contours as (n, 2) lines, in the mat's columns and rows."""
    tracer = contour_generator(z=carving.depth_at(mat.points[..., 0], mat.points[..., 2]))
    levels = np.arange(CONTOUR_STEP_M, MAX_DEPTH_M, CONTOUR_STEP_M)
    return [np.asarray(line) for level in levels for line in tracer.lines(level)]
