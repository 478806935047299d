"""Pressure as a mat would read it."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.sitting.sit import Loads

THRESHOLD_PA = 667.0  # 5 mmHg, below which mats read nothing
PEAK_AREA_M2 = 10e-4
_PEAK_RADIUS_M = (PEAK_AREA_M2 / np.pi) ** 0.5
_RIM_M = 0.007  # the disc's edge is blurred, so that a sample does not fall in or out at once
_FULL_COVER = 0.9  # samples tile a disc only roughly: this much counts as all of it
_PEAK_CANDIDATES = 160


@dataclass(frozen=True)
class PressureSummary:
    area_cm2: float
    mean_kpa: float
    peak_kpa: float  # the highest mean over 10 cm²


@kernel
def _pairs_within(centres: Array, positions: Array, reach: float) -> tuple[Array, Array, Array]:
    most, count = len(centres) * len(positions), 0
    rows, columns, squares = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most)
    for row in range(len(centres)):
        for column in range(len(positions)):
            square = 0.0
            for axis in range(3):
                square += (centres[row, axis] - positions[column, axis]) ** 2
            if square < reach**2:
                rows[count], columns[count], squares[count] = row, column, square
                count += 1
    return rows[:count], columns[:count], np.sqrt(squares[:count])


def local_means(centres: Array, positions: Array, pressures: Array, areas: Array) -> Array:
    """The mean pressure over 10 cm² round each centre. Unloaded gaps count as nothing."""
    rows, columns, distances = _pairs_within(centres, positions, _PEAK_RADIUS_M + _RIM_M)
    covered = areas[columns] * smoothstep(_PEAK_RADIUS_M + _RIM_M, _PEAK_RADIUS_M - _RIM_M, distances)
    forces, spans = (np.bincount(rows, values, len(centres)) for values in (covered * pressures[columns], covered))
    return forces / np.maximum(spans, _FULL_COVER * PEAK_AREA_M2)


def summarise(loads: Loads, support: int) -> PressureSummary:
    felt = (loads.supports == support) & (loads.pressures > THRESHOLD_PA)
    if not felt.any():
        return PressureSummary(0.0, 0.0, 0.0)
    positions, pressures, areas = loads.positions[felt], loads.pressures[felt], loads.areas[felt]
    hottest = positions[np.argsort(pressures)[-_PEAK_CANDIDATES:]]
    mean = float(pressures @ areas / areas.sum())
    peak = float(local_means(hottest, positions, pressures, areas).max())
    return PressureSummary(float(areas.sum() * 1e4), mean / 1000, peak / 1000)
