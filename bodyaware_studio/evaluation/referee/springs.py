"""Presses patches of skin into a support with the simulator's own springs and coupling."""

from collections.abc import Sequence

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.simulation.coupling import Neighbourhoods, couple
from bodyaware_studio.simulation.materials import ContactMaterial, compress, foam_depth

Spring = tuple[float, float, float, ContactMaterial]  # the tissue's thickness, modulus and stiffening, and the support


def spring_pressures(
    springs: Sequence[Spring], rows: Array, depths: Array, neighbourhoods: Neighbourhoods | None
) -> Array:
    """Return the pressure of each spring, which is that of one of the patches `rows`. They may be left uncoupled."""
    offsets, factors, firmer = np.zeros(len(rows)), np.ones(len(rows)), np.ones(len(rows))
    if neighbourhoods:
        in_foam = np.array([foam_depth(depth, *spring) for depth, spring in zip(depths, springs, strict=True)])
        offsets, factors, firmer = couple(neighbourhoods, rows, depths, in_foam, False)
    pressures = np.zeros(len(rows))
    for index in np.flatnonzero(depths + offsets > 0).tolist():
        (thickness, modulus, stiffening, foam), factor = springs[index], firmer[index]
        foam = foam._replace(upper_knee_pa=factor * foam.upper_knee_pa, lower_knee_pa=factor * foam.lower_knee_pa)
        pressures[index] = compress(
            depths[index] + offsets[index], thickness / factors[index], modulus, stiffening, foam
        )[0]
    return pressures
