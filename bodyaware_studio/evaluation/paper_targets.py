"""`evaluate targets`: the warps for Blinn et al.'s comfort loss, and for the poses that users set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.samples import (
    BASELINE_SEEDS,
    Pair,
    conditioned_sit,
    discomfort_or_nan,
    held_out_pairs,
    refined_sit,
    shared_studio,
)
from bodyaware_studio.evaluation.tables import batches, format_change, format_share, print_columns, stack_rows
from bodyaware_studio.reporting.rendering.pictures import contact_sheet, sit_picture, write_picture
from bodyaware_studio.training.conditioning.requests import slider_poses
from bodyaware_studio.training.workers import Workers

_REFINED_PER_JOB = 1
_POSE_SEED = 7_000_001  # not one of training's
_Job = Sequence[tuple[Pair, Array]]  # each with a target pose


def _paper_loss(result: Assessment) -> float:
    return np.nan if result.paper_comfort_loss is None else result.paper_comfort_loss


def _variants(pair: Pair, pose: Array) -> tuple[Design, Design]:
    return replace(pair.design, aim="paper"), replace(pair.design, pose=tuple(pose.tolist()))


def _trials(job: _Job) -> list[dict[str, float]]:
    studio, rows = shared_studio(), []
    ten = list(map(studio.unconditioned, job[0][0].baseline_designs()))
    for slot, (pair, pose) in enumerate(job):
        person, (for_paper, for_pose) = pair.person, _variants(pair, pose)
        plain = [studio.sit(person, chair) for chair in ten]
        paper, posed = conditioned_sit(for_paper, person), conditioned_sit(for_pose, person)
        errors = [each.target_score(for_pose) for each in plain]
        row = {
            "plain": _paper_loss(plain[slot]),
            "fitted": _paper_loss(paper),
            "best": np.nanmin([_paper_loss(each) for each in plain]),
            "average": _paper_loss(studio.sit(person, studio.for_average(for_paper, person))),
            "plain pushes": plain[slot].paper_positive_loss or np.nan,
            "fitted pushes": paper.paper_positive_loss or np.nan,
            "plain discomfort": discomfort_or_nan(plain[slot]),
            "fitted discomfort": discomfort_or_nan(paper),
            "plain pose": errors[slot],
            "fitted pose": posed.target_score(for_pose),
            "best pose": min(errors),
            "refined pose": refined_sit(for_pose, person).target_score(for_pose) if slot < _REFINED_PER_JOB else np.nan,
        }
        rows.append(row)
    return rows


def _paper_column(results: dict[str, Array]) -> dict[str, str]:
    losses = " / ".join(f"{np.nanmean(results[name]):.0f}" for name in ("plain", "fitted", "average", "best"))
    pushes, discomfort = ((results[f"plain {name}"], results[f"fitted {name}"]) for name in ("pushes", "discomfort"))
    return {
        "Loss, kPa: unconditioned / fitted / fitted to the average person / best of ten": losses,
        "Fitted, against unconditioned": format_change(results["plain"], results["fitted"]),
        "Best of ten, against unconditioned": format_change(results["plain"], results["best"]),
        "Seated, fitted": format_share(np.isfinite(results["fitted"])),
        "Its pushes alone, fitted against unconditioned": format_change(*pushes),
        "Discomfort, fitted against unconditioned": format_change(*discomfort),
    }


def _pose_column(results: dict[str, Array]) -> dict[str, str]:
    plain, fitted, best, refined = (results[f"{name} pose"] for name in ("plain", "fitted", "best", "refined"))
    errors = " / ".join(f"{np.ma.masked_invalid(each).mean():.0f}" for each in (plain, fitted, best))
    return {
        "Pose loss, cm: unconditioned / fitted / best of ten": errors,
        "Fitted, against unconditioned": format_change(plain, fitted),
        "Pairs that it helps": format_share(fitted < plain),
        "Refined, against fitted (a tenth of the pairs)": format_change(fitted, refined),
    }


def _draw(pairs: _Job, out: Path) -> None:
    """Draw each pair in its unconditioned chair, the chair for the paper's loss, and the chair for its pose."""
    tiles = []
    for pair, pose in pairs:
        for_paper, for_pose = _variants(pair, pose)
        designs = {"unconditioned": replace(pair.design, strength=0.0), "paper": for_paper, "pose": for_pose}
        for title, design in designs.items():
            result = conditioned_sit(design, pair.person)
            figures = f"{_paper_loss(result):.0f} kPa, {result.target_score(for_pose):.0f} cm"
            tiles.append((sit_picture(result, (170, 220)), f"{design.generator} {design.seed}, {title}\n{figures}"))
    write_picture(out / "targets.jpg", contact_sheet(tiles, 12))


def evaluate_targets(data: Path, generators: Sequence[str], count: int, workers: Workers, out: Path | None) -> None:
    poses, results, drawn = slider_poses(count, np.random.default_rng(_POSE_SEED)), {}, []
    for generator in generators:
        pairs = list(zip(held_out_pairs(data, generator, count), poses, strict=True))
        jobs = workers.map(_trials, batches(pairs, BASELINE_SEEDS), f"Evaluating {generator}")
        results[generator] = stack_rows([row for rows in jobs for row in rows])
        drawn += pairs[:4]
    for title, column in (("The paper's comfort loss", _paper_column), ("Poses from the sliders", _pose_column)):
        print_columns(f"{title} ({count} pairs each)", {name: column(each) for name, each in results.items()})
    if out:
        _draw(drawn, out)
