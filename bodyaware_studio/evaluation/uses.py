"""The tables of `evaluate generators` that show what the use did, and what the body did."""

from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.evaluation.tables import change, print_table, share
from bodyaware_studio.evaluation.use_trials import (
    CROSSINGS,
    Pair,
    in_every_use,
    shortest_and_tallest,
    three_discomforts,
)
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.training.workers import Workers

_HEADER = [
    "", "Use", "Discomfort: unconditioned / average / own", "Against unconditioned", "Against the average person's",
    "Peak, against unconditioned", "Within the use's ranges", "Seated, holds and stands",
]  # fmt: skip


def _row(found: dict[str, Array], use: int) -> list[str]:
    discomforts, peaks = found["discomfort"][:, use].T, found["peak"][:, use].T
    return [
        " / ".join(f"{np.nanmean(each):.2f}" for each in discomforts),
        change(discomforts[0], discomforts[2]),
        change(discomforts[1], discomforts[2]),
        change(peaks[0], peaks[2]),
        share(found["in_range"][:, use].min(axis=1)),
        share(found["sound"][:, use]),
    ]


def _proofs(found: dict[str, Array], tails: list[Array]) -> dict[str, str]:
    lounge, easy = (found["knee"][:, list(USES).index(use)] for use in ("lounge", "easy-rise"))
    lines = {
        f"In {use} use, its chair beats the {other} chair": share(beats)
        for (use, other), beats in zip(CROSSINGS, found["crossed"].T, strict=True)
    }
    lines["Knee moment, easy-rise against lounge"] = change(lounge, easy)
    for name, tail in zip(("shortest", "tallest"), tails, strict=True):
        lines[f"The {name} tenth ({len(tail)} people), against the average person's chair"] = change(*tail.T[1:])
    return lines


def print_uses(data: Path, pairs: dict[str, list[Pair]], workers: Workers) -> None:
    rows, proofs = [], []
    for generator, own in pairs.items():
        results = workers.map(in_every_use, own, f"Sitting in {generator}, in every use")
        found = {name: np.array([each[name] for each in results]) for name in results[0]}
        rows += [[generator, use, *_row(found, number)] for number, use in enumerate(USES)]
        tails = [workers.map(three_discomforts, tail, "The extremes") for tail in shortest_and_tallest(data, generator)]
        proofs.append(_proofs(found, list(map(np.array, tails))))
    print_table(f"By use ({len(own)} pairs each)", _HEADER, rows)
    lines = [[name, *(each[name] for each in proofs)] for name in proofs[0]]
    print_table("What the use did, and what the body did", ["", *pairs], lines)
