"""`evaluate targets`: the warps for the chair paper's comfort loss, and for the poses that users set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.tables import change, print_table, share
from bodyaware_studio.evaluation.use_trials import Pair, discomfort_or_nan, held_out_pairs, shared_studio
from bodyaware_studio.reporting.rendering.sheets import contact_sheet, sit_picture, write_picture
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.poses import slider_poses
from bodyaware_studio.training.workers import Workers

_PER_JOB, _REFINED_PER_JOB = 10, 1  # a job's ten unconditioned chairs are each of its people's "best of ten"
_POSE_SEED = 7_000_001  # not one of training's
_Job = list[tuple[Pair, Array]]


def _paper_loss(result: Assessment) -> float:
    return np.nan if result.paper_comfort_loss is None else result.paper_comfort_loss


def _variants(pair: Pair, pose: Array) -> tuple[Design, Design]:
    return replace(pair.design, aim="paper"), replace(pair.design, pose=tuple(pose.tolist()))


def _trials(job: _Job) -> list[dict[str, float]]:
    studio, first = shared_studio(), job[0][0].design
    ten = [studio.unconditioned(replace(first, seed=first.seed + number)) for number in range(_PER_JOB)]
    rows = []
    for slot, (pair, pose) in enumerate(job):
        person, (for_paper, for_pose) = pair.person, _variants(pair, pose)
        plain = [studio.sit(person, chair) for chair in ten]
        paper, posed = (studio.sit(person, studio.conditioned(design, person)) for design in (for_paper, for_pose))
        errors = [each.aimed_at(for_pose) for each in (*plain, posed)]
        refined = np.nan
        if slot < _REFINED_PER_JOB:
            chair = refine(studio, for_pose, [person], studio.code(for_pose, person), Support(), Locks()).chair
            refined = studio.sit(person, chair).aimed_at(for_pose)
        rows.append(
            {
                "plain": _paper_loss(plain[slot]),
                "fitted": _paper_loss(paper),
                "best": np.nanmin([_paper_loss(each) for each in plain]),
                "average": _paper_loss(studio.sit(person, studio.for_average(for_paper, person))),
                "plain pushes": plain[slot].paper_pushes or np.nan,
                "fitted pushes": paper.paper_pushes or np.nan,
                "plain discomfort": discomfort_or_nan(plain[slot]),
                "fitted discomfort": discomfort_or_nan(paper),
                "plain pose": errors[slot],
                "fitted pose": errors[-1],
                "best pose": min(errors[:-1]),
                "refined pose": refined,
            }
        )
    return rows


def _lines(found: dict[str, Array]) -> tuple[dict[str, str], dict[str, str]]:
    losses = " / ".join(f"{np.nanmean(found[name]):.0f}" for name in ("plain", "fitted", "average", "best"))
    errors = " / ".join(
        f"{np.ma.masked_invalid(found[f'{name} pose']).mean():.0f}" for name in ("plain", "fitted", "best")
    )
    return {
        "Loss, kPa: unconditioned / fitted / fitted to the average person / best of ten": losses,
        "Fitted, against unconditioned": change(found["plain"], found["fitted"]),
        "Best of ten, against unconditioned": change(found["plain"], found["best"]),
        "Seated, fitted": share(np.isfinite(found["fitted"])),
        "Its pushes alone, fitted against unconditioned": change(found["plain pushes"], found["fitted pushes"]),
        "Discomfort, fitted against unconditioned": change(found["plain discomfort"], found["fitted discomfort"]),
    }, {
        "Pose loss, cm: unconditioned / fitted / best of ten": errors,
        "Fitted, against unconditioned": change(found["plain pose"], found["fitted pose"]),
        "Pairs that it helps": share(found["fitted pose"] < found["plain pose"]),
        "Refined, against fitted (a tenth of the pairs)": change(found["fitted pose"], found["refined pose"]),
    }


def _draw(jobs: list[_Job], out: Path) -> None:
    """The first pairs of each generator: unconditioned, for the paper's loss, and for a pose."""
    studio, tiles = shared_studio(), []
    for pair, pose in (each for job in jobs for each in job[:4]):
        for_paper, for_pose = _variants(pair, pose)
        for title, design in (
            ("unconditioned", replace(pair.design, strength=0.0)),
            ("paper", for_paper),
            ("pose", for_pose),
        ):
            result = studio.sit(pair.person, studio.conditioned(design, pair.person))
            figures = f"{_paper_loss(result):.0f} kPa, {result.aimed_at(for_pose):.0f} cm"
            tiles.append((sit_picture(result, (170, 220)), f"{design.generator} {design.seed}, {title}\n{figures}"))
    write_picture(out / "targets.jpg", contact_sheet(tiles, 12))


def evaluate_targets(data: Path, generators: Sequence[str], count: int, workers: Workers, out: Path | None) -> None:
    poses, columns, firsts = slider_poses(count, np.random.default_rng(_POSE_SEED)), [], []
    for generator in generators:
        pairs = list(zip(held_out_pairs(data, generator, count), poses, strict=True))
        jobs = [pairs[first : first + _PER_JOB] for first in range(0, count, _PER_JOB)]
        rows = [row for job in workers.map(_trials, jobs, f"Evaluating {generator}") for row in job]
        columns.append(_lines({name: np.array([row[name] for row in rows]) for name in rows[0]}))
        firsts.append(jobs[0])
    for place, title in enumerate(("The paper's comfort loss", "Poses from the sliders")):
        lines = [[name, *(column[place][name] for column in columns)] for name in columns[0][place]]
        print_table(f"{title} ({count} pairs each)", ["", *generators], lines)
    if out:
        _draw(firsts, out)
