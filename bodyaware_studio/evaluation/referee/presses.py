"""Presses a case onto its support in two ways: with CalculiX, and with the simulator's springs."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from bodyaware_studio.arrays import Array
from bodyaware_studio.evaluation.referee.calculix import solve
from bodyaware_studio.evaluation.referee.cases import Case
from bodyaware_studio.evaluation.referee.deck import write_deck
from bodyaware_studio.evaluation.referee.patches import Patches, peak_pressure
from bodyaware_studio.evaluation.referee.springs import spring_pressures
from bodyaware_studio.simulation.coupling import Neighbourhoods
from bodyaware_studio.simulation.materials import ContactMaterial
from bodyaware_studio.simulation.sitter import SAMPLE_SPACING_M
from bodyaware_studio.simulation.tissue import ADULT_TISSUE

_SPACING_M = SAMPLE_SPACING_M / 2  # as round the sit bones
_MAT_SPACING_M = 0.0015  # at which CalculiX's pressures are read


@dataclass(frozen=True, eq=False)
class Press:
    """A loaded section. Its arrays run outward from the midline."""

    x: Array
    pressures: Array
    peak: float  # the highest mean over 10 cm², in pascals


def press_with_calculix(case: Case, fineness: float = 1.0) -> Press | None:
    """Return CalculiX's answer, or None if it does not converge."""
    if (solution := solve(write_deck(case, fineness))) is None:
        return None
    mat = Patches.of(solution.skin, case.section.axisymmetric, _MAT_SPACING_M)
    peak = peak_pressure(mat.points, mat.spread(solution.pressures), mat.areas)
    return Press(solution.skin[solution.underside, 0], solution.pressures[solution.underside], peak)


def press_with_springs(case: Case, coupled: bool = True) -> Press:
    """Return the simulator's answer. Depths and areas are taken along the support's normal, as in a sit."""
    section, tissue = case.section, ADULT_TISSUE
    skin = Patches.of(section.skin, section.axisymmetric, _SPACING_M)
    neighbourhoods = Neighbourhoods.of(skin.points, skin.normals, skin.areas)
    x, y = skin.x, skin.points[:, 1]
    slope = (case.height(x + 0.001) - case.height(np.abs(x - 0.001))) / 0.002
    upward = 1 / np.hypot(1, slope)
    support_normals = upward[:, None] * ([0, 1, 0] - slope[:, None] * skin.outward)
    areas = skin.areas * np.maximum(-np.einsum("ij,ij->i", skin.normals, support_normals), 0)
    rows, thickness = np.flatnonzero((areas > 0) & (skin.normals[:, 1] < 0)), skin.spread(section.thickness)
    gaps = y - case.height(x)
    gaps -= gaps.min()
    springs = [
        (thickness[row], tissue.modulus_pa, tissue.stiffening, ContactMaterial.of(case.layers_at(x[row])))
        for row in rows
    ]

    def pressures_at(sink: float) -> Array:
        depths, pressures = ((sink - gaps) * upward)[rows], np.zeros(len(x))
        pressures[rows] = spring_pressures(springs, rows, depths, neighbourhoods if coupled else None)
        return pressures

    sink = brentq(lambda sink: pressures_at(sink) @ (areas * upward) - case.load * skin.length, 0.0, 0.3, xtol=1e-7)
    pressures, positions = pressures_at(sink), skin.points.copy()
    positions[:, 1] = case.height(x)
    _, first, strip = np.unique(skin.along[rows], return_index=True, return_inverse=True)
    profile = np.bincount(strip, pressures[rows]) / np.bincount(strip)
    return Press(x[rows[first]], profile, peak_pressure(positions, pressures, areas))


@dataclass(frozen=True, eq=False)
class PressComparison:
    case: Case
    calculix: Press | None  # None if it did not converge
    springs: Press
    uncoupled: Press

    @property
    def peaks(self) -> Array:
        """CalculiX's peak pressure or NaN, the springs', and the uncoupled springs'."""
        return np.array([self.calculix.peak if self.calculix else np.nan, self.springs.peak, self.uncoupled.peak])


def compare(case: Case) -> PressComparison:
    return PressComparison(case, press_with_calculix(case), press_with_springs(case), press_with_springs(case, False))
