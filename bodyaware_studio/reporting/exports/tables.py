"""The tables of pressures and rankings."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from bodyaware_studio.design.groups import RankedChair
from bodyaware_studio.io.text import write_csv
from bodyaware_studio.reporting.exports.kinds import RANKING_FORMATS, check_ending
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.unmet import unmet_sizes

_Row = Sequence[str | float | None]


def write_pressures(path: Path, subject: Subject) -> None:
    def rows() -> Iterator[_Row]:
        yield "support", "across_mm", "along_mm", "pressure_kpa"
        for name, mat in zip(("seat", "back"), subject.result.mats or (), strict=True):
            for row, column in zip(*np.nonzero(mat.kpa >= 0.005), strict=True):
                yield name, round(mat.across_mm[column], 1), round(mat.along_mm[row], 1), round(mat.kpa[row, column], 2)

    write_csv(path, rows())


def write_ranking(path: Path, standings: Sequence[RankedChair]) -> None:
    check_ending(path, RANKING_FORMATS)
    rows = (
        (
            rank,
            standing.chair,
            outcome.person,
            None if outcome.discomfort is None else round(outcome.discomfort, 3),
            outcome.note or "fits",
            round(standing.fit_share, 3),
            outcome.warning,
            unmet_sizes(outcome.unmet, Units()),
        )
        for rank, standing in enumerate(standings, start=1)
        for outcome in standing.outcomes
    )
    write_csv(path, [("rank", "chair", "person", "discomfort", "fit", "share_fitted", "warning", "unmet"), *rows])
