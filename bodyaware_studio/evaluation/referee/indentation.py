"""The test by which foam is graded, run on the simulator's foam: a stiff disc is pressed into a block of it."""

import numpy as np

from bodyaware_studio.evaluation.referee.patches import Patches
from bodyaware_studio.evaluation.referee.springs import spring_pressures
from bodyaware_studio.simulation.coupling import Neighbourhoods
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.simulation.sitter import SAMPLE_SPACING_M

_RADIUS_M, _BLOCK_MM, _N_PER_LBF = 0.1016, 100.0, 4.448
_STIFF = 1e-4, 1e6, 1.0  # as tissue: the disc's thickness, modulus and stiffening


def indentation_load(ild: float, strain: float = 0.25, spacing: float = SAMPLE_SPACING_M) -> float:
    """Return the pounds-force that press the disc this far into foam of this grade."""
    face, rim = np.linspace([0, 0], [_RADIUS_M, 0], 60), np.linspace([_RADIUS_M, 0.001], [_RADIUS_M, 0.08], 40)
    disc = Patches.of(np.vstack([face, rim]), True, spacing)
    rows, spring = np.flatnonzero(disc.normals[:, 1] < -0.1), (*_STIFF, Surface(_BLOCK_MM, ild).material)
    depths, coupling = (
        np.full(len(rows), strain * _BLOCK_MM / 1000),
        Neighbourhoods.of(disc.points, disc.normals, disc.areas),
    )
    pressures = spring_pressures([spring] * len(rows), rows, depths, coupling)
    return float(pressures @ (disc.areas * -disc.normals[:, 1])[rows] / _N_PER_LBF)
