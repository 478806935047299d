"""`evaluate generators`: the chair paper's Tables 1 and 2, validity, the swap test and variety."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.pipeline.assessment import UNSEATED_DISCOMFORT
from bodyaware_studio.pipeline.request import Design
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.render.sheets import Tile, chair_picture, contact_sheet, write_picture
from bodyaware_studio.training.evaluation.generator_trials import PAIRS_PER_JOB, TrialJob, run_trials
from bodyaware_studio.training.evaluation.published import MAN
from bodyaware_studio.training.evaluation.shape_distances import (
    StyleClassifier,
    corpus_clouds,
    mean_chamfer_distance,
    moulded_clouds,
    point_cloud,
)
from bodyaware_studio.training.evaluation.sitting import real_chairs
from bodyaware_studio.training.evaluation.tables import change, print_table, share
from bodyaware_studio.training.surveys import TAILORS_SEVEN, read_ansur
from bodyaware_studio.training.workers import Workers

_VARIANTS = ("Unconditioned", "Shape-conditioned", "Pose-conditioned", "Best of ten")
_VARIETY_SEEDS, _SHEET_SEEDS = 50, 24


def trials(data: Path, generator: str, count: int, workers: Workers) -> dict[str, Array]:
    survey = read_ansur(data).held_out().sample(count, 0)
    people = [survey.person(row, TAILORS_SEVEN) for row in range(len(survey))]
    jobs = [
        TrialJob(generator, people[first : first + PAIRS_PER_JOB], first)
        for first in range(0, len(people), PAIRS_PER_JOB)
    ]
    results = workers.map(run_trials, jobs, f"Evaluating {generator}")
    return {name: np.concatenate([each[name] for each in results]) for name in results[0]}


def headlines(found: dict[str, Array]) -> dict[str, str]:
    discomfort, peak, paper, pose, feet = found["numbers"].transpose(2, 1, 0)
    ranked, agreed = np.nan_to_num(discomfort, nan=UNSEATED_DISCOMFORT), found["proxies"].sum(axis=0)
    before = mean_chamfer_distance(found["clouds"][:_VARIETY_SEEDS, 0])
    variety = [100 * mean_chamfer_distance(found["swap_clouds"][:_VARIETY_SEEDS, person]) / before for person in (0, 1)]
    legs, seats = found["heights"][np.isfinite(found["heights"][:, 1])].T
    rises = f"{np.nanmean(found['rise']):.2f} / {np.polyfit(legs, seats, 1)[0]:.2f}"
    return {
        "One watertight solid that passes the pre-checks": share(found["valid"].ravel()),
        "Seated, unconditioned": share(np.isfinite(discomfort[0])),
        "Seated, conditioned": share(np.isfinite(discomfort[1])),
        "Feet carry over 8 %, conditioned": share(feet[1] > 0.08),
        "Proxy orders pairs correctly, comfort / pose": "{:.1f} / {:.1f} %".format(*100 * agreed[:, 0] / agreed[:, 1]),
        "Mean discomfort": change(discomfort[0], discomfort[1]),
        "Mean peak pressure": change(peak[0], peak[1]),
        "The paper's comfort loss": change(paper[0], paper[1]),
        "Pairs in which the conditioned chair is better": share(ranked[1] < ranked[0]),
        "Pose loss, pose-conditioned": change(pose[0], pose[2]),
        "Swap test": share(found["swap"]),
        "Rise in seat height over rise in popliteal height: swap pair / all people": rises,
        "Variety kept, for the small woman / the large man": "{:.0f} / {:.0f} %".format(*variety),
    }


def _draw_sheet(generator: str, out: Path) -> None:
    studio, tiles = Studio(device="cpu"), list[Tile]()
    for design in (Design(generator, seed) for seed in range(_SHEET_SEEDS)):
        tiles.append((chair_picture(studio.unconditioned(design)), f"{design.seed} unconditioned"))
        tiles.append((chair_picture(studio.conditioned(design, MAN)), f"{design.seed} for a {MAN.name}"))
    write_picture(out / f"{generator}.jpg", contact_sheet(tiles, 8))


def evaluate_generators(data: Path, generators: Sequence[str], count: int, workers: Workers, out: Path | None) -> None:
    found = {generator: trials(data, generator, count, workers) for generator in generators}
    lines = [headlines(each) for each in found.values()]
    print_table(
        f"Conditioned against unconditioned ({count} pairs each)",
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
                classifier.frechet_distance(each["clouds"][:, slot], others)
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
            _draw_sheet(generator, out)
    print_table(
        "The paper's Table 2",
        ["", "", "Discomfort", "Comfort loss, kPa", "Pose loss, cm", "Fréchet: corpus", "Fréchet: real chairs"],
        rows,
    )
