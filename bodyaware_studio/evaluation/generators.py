"""`evaluate generators`: the chair paper's Tables 1 and 2, the uses, validity, the swap test and variety."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.evaluation.generator_trials import PAIRS_PER_JOB, run_trials
from bodyaware_studio.evaluation.shape_distances import (
    StyleClassifier,
    corpus_clouds,
    frechet_distance,
    mean_chamfer_distance,
    moulded_clouds,
    point_cloud,
)
from bodyaware_studio.evaluation.sitting import real_chairs
from bodyaware_studio.evaluation.tables import change, print_table, share
from bodyaware_studio.evaluation.use_trials import Pair, held_out_pairs, shared_studio, usual_support
from bodyaware_studio.evaluation.uses import print_uses
from bodyaware_studio.reporting.rendering.sheets import chair_picture, contact_sheet, write_picture
from bodyaware_studio.scoring.objective import FAILED_COST
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.training.workers import Workers

_VARIANTS = ("Unconditioned", "Shape-conditioned", "Pose-conditioned", "Best of ten")
_VARIETY_SEEDS, _SHEET_SEEDS = 50, 10


def trials(pairs: list[Pair], workers: Workers) -> dict[str, Array]:
    jobs = [pairs[first : first + PAIRS_PER_JOB] for first in range(0, len(pairs), PAIRS_PER_JOB)]
    results = workers.map(run_trials, jobs, f"Evaluating {pairs[0].design.generator}")
    return {name: np.concatenate([each[name] for each in results]) for name in results[0]}


def headlines(found: dict[str, Array]) -> dict[str, str]:
    discomfort, _, paper, pose, feet = found["numbers"].transpose(2, 1, 0)
    ranked, agreed = np.nan_to_num(discomfort, nan=FAILED_COST), found["proxies"].sum(axis=0)
    before = mean_chamfer_distance(found["clouds"][:_VARIETY_SEEDS, 0])
    variety = [100 * mean_chamfer_distance(found["swap_clouds"][:_VARIETY_SEEDS, person]) / before for person in (0, 1)]
    own = 100 * mean_chamfer_distance(found["clouds"][:_VARIETY_SEEDS, 1]) / before
    legs, seats = found["heights"][np.isfinite(found["heights"][:, 1])].T
    rises = f"{np.nanmean(found['rise']):.2f} / {np.polyfit(legs, seats, 1)[0]:.2f}"
    return {
        "One watertight solid that passes the pre-checks": share(found["valid"].ravel()),
        "Seated, unconditioned": share(np.isfinite(discomfort[0])),
        "Seated, conditioned": share(np.isfinite(discomfort[1])),
        "Feet carry over 8 %, conditioned": share(feet[1] > 0.08),
        "Proxy orders pairs correctly, comfort / pose": "{:.1f} / {:.1f} %".format(*100 * agreed[:, 0] / agreed[:, 1]),
        "The paper's comfort loss": change(paper[0], paper[1]),
        "Pairs in which the conditioned chair is better": share(ranked[1] < ranked[0]),
        "Pose loss, pose-conditioned": change(pose[0], pose[2]),
        "Swap test": share(found["swap"]),
        "Rise in seat height over rise in popliteal height: swap pair / all people": rises,
        "Variety kept, for the small woman / the large man": "{:.0f} / {:.0f} %".format(*variety),
        "Variety kept, with each seed for its own person": f"{own:.0f} %",
    }


def _draw_sheet(pairs: list[Pair], out: Path) -> None:
    """A column for each pair: the unconditioned chair, and under it the one for each use."""
    studio, pairs = shared_studio(), pairs[:_SHEET_SEEDS]
    tiles = [
        (chair_picture(studio.unconditioned(pair.design)), f"seed {pair.design.seed}, unconditioned") for pair in pairs
    ]
    for use, pair in product(USES, pairs):
        chair = studio.conditioned(pair.design, pair.person, usual_support(use))
        tiles.append((chair_picture(chair), f"{use}, {100 * pair.person.entered['stature']:.0f} cm"))
    write_picture(out / f"{pairs[0].design.generator}.jpg", contact_sheet(tiles, len(pairs)))


def evaluate_generators(data: Path, generators: Sequence[str], count: int, workers: Workers, out: Path | None) -> None:
    pairs = {generator: held_out_pairs(data, generator, count) for generator in generators}
    print_uses(data, pairs, workers)
    found = {generator: trials(own, workers) for generator, own in pairs.items()}
    lines = [headlines(each) for each in found.values()]
    print_table(
        f"In everyday use, against the unconditioned chair ({count} pairs each)",
        ["", *generators],
        [[name, *(each[name] for each in lines)] for name in lines[0]],
    )

    classifier, rows = StyleClassifier(4 * count), []
    real = np.array(
        [
            point_cloud(chair.surface)
            for _, kind, chair in real_chairs(data)
            if kind in ("chair", "armchair", "office", "stool")
        ]
    )
    corpora = {
        moulded: moulded_clouds(2 * count, 202) if moulded else corpus_clouds(2 * count, 202)[0]
        for moulded in {name != "parts" for name in generators}
    }
    for generator, each in found.items():
        for slot, variant in enumerate(_VARIANTS):
            discomfort, _, paper, pose, _ = np.nanmean(each["numbers"][:, slot], axis=0)
            distances = (
                frechet_distance(classifier.features(each["clouds"][:, slot]), classifier.features(others))
                for others in (corpora[generator != "parts"], real)
            )
            rows.append(
                [
                    generator,
                    variant,
                    f"{discomfort:.2f}",
                    f"{paper:.0f}",
                    f"{pose:.0f}",
                    *(f"{value:.1f}" for value in distances),
                ]
            )
        if out:
            _draw_sheet(pairs[generator], out)
    print_table(
        "The paper's Table 2",
        ["", "", "Discomfort", "Comfort loss, kPa", "Pose loss, cm", "Fréchet: corpus", "Fréchet: real chairs"],
        rows,
    )
