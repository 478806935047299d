"""The contact area, mean pressure and peak pressure that a pressure mat would report."""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.vectors import ease, length, minus, row_of
from bodyaware_studio.simulation.sit import Loads

THRESHOLD_PA = 667.0  # 5 mmHg, below which mats read nothing
_PEAK_AREA_M2 = 10e-4
_PEAK_RADIUS_M = (_PEAK_AREA_M2 / np.pi) ** 0.5
_RIM_M = 0.007  # the disc's edge is blurred, so that a sample does not fall in or out at once
_FULL_COVER = 0.9  # samples tile a disc only roughly, so this share counts as full coverage
_PEAK_CANDIDATES = 160


@dataclass(frozen=True)
class PressureSummary:
    area_cm2: float
    mean_kpa: float
    peak_kpa: float  # the highest mean over 10 cm²


@kernel
def local_means(centres: Array, positions: Array, pressures: Array, areas: Array) -> Array:
    """Return the mean pressure over 10 cm² round each centre. Unloaded gaps count as zero."""
    means, reach = np.empty(len(centres)), _PEAK_RADIUS_M + _RIM_M
    order = np.argsort(positions[:, 2])  # so that those in reach of a centre lie in one unbroken run
    x, y, z = positions[:, 0][order], positions[:, 1][order], positions[:, 2][order]
    pressures, areas = pressures[order], areas[order]
    for row in range(len(centres)):
        centre, force, area = row_of(centres, row), 0.0, 0.0
        first, last = np.searchsorted(z, centre[2] - reach), np.searchsorted(z, centre[2] + reach)
        for column in range(np.uint64(first), np.uint64(last)):
            apart = length(minus((x[column], y[column], z[column]), centre))
            covered = areas[column] * ease(reach, _PEAK_RADIUS_M - _RIM_M, apart)
            force, area = force + covered * pressures[column], area + covered
        means[row] = force / max(area, _FULL_COVER * _PEAK_AREA_M2)
    return means


def summarise_pressure(loads: Loads, support: int) -> PressureSummary:
    """Summarise the pressure on one of the `SUPPORTS`, given by its index."""
    sensed = (loads.supports == support) & (loads.pressures > THRESHOLD_PA)
    if not sensed.any():
        return PressureSummary(0.0, 0.0, 0.0)
    positions, pressures, areas = loads.positions[sensed], loads.pressures[sensed], loads.areas[sensed]
    hottest = positions[np.argpartition(-pressures, min(_PEAK_CANDIDATES, len(pressures) - 1))[:_PEAK_CANDIDATES]]
    mean = float(pressures @ areas / areas.sum())
    peak = float(local_means(hottest, positions, pressures, areas).max())
    return PressureSummary(float(areas.sum() * 1e4), mean / 1000, peak / 1000)
