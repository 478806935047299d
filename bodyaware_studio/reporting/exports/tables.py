"""Writes pressure maps and group rankings as CSV."""

from collections.abc import Sequence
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
    rows: list[_Row] = [("support", "across_mm", "along_mm", "pressure_kpa")]
    for name, mat in zip(("seat", "back"), subject.result.mats or (), strict=True):
        for row, column in zip(*np.nonzero(mat.kpa >= 0.005), strict=True):
            across, along = round(mat.across_mm[column], 1), round(mat.along_mm[row], 1)
            rows.append((name, across, along, round(mat.kpa[row, column], 2)))
    write_csv(path, rows)


def write_ranking(path: Path, ranking: Sequence[RankedChair]) -> None:
    check_ending(path, RANKING_FORMATS)
    rows: list[_Row] = [("rank", "chair", "person", "discomfort", "fit", "share_fitted", "warning", "unmet")]
    for rank, ranked in enumerate(ranking, start=1):
        share = round(ranked.fit_share, 3)
        for sit in ranked.outcomes:
            discomfort = None if sit.discomfort is None else round(sit.discomfort, 3)
            unmet = unmet_sizes(sit.unmet, Units())
            rows.append((rank, ranked.chair, sit.person, discomfort, sit.note or "fits", share, sit.warning, unmet))
    write_csv(path, rows)
