"""The sits behind `evaluate generators`: each held-out person with a seed of their own."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np
import torch
import trimesh

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.chairs.catalogue import load_generator
from bodyaware_studio.geometry.mesh import pieces
from bodyaware_studio.networks import load_weights
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.conditioning import condition_vector, symmetric
from bodyaware_studio.pipeline.request import Design
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.training.conditioning_stage import joint_shifts, new_proxies, predicted_pose_loss
from bodyaware_studio.training.evaluation.shape_distances import point_cloud

PAIRS_PER_JOB = 10  # their ten unconditioned chairs are also each person's "best of ten"


@dataclass(frozen=True)
class TrialJob:
    generator: str
    people: list[Person]
    first_seed: int


@cache
def _studio() -> Studio:
    return Studio(device="cpu")


def _is_valid(result: Assessment) -> bool:
    """One watertight solid, even after a file's single precision, that passes the pre-checks."""
    solid = result.chair.solid
    watertight = trimesh.Trimesh(solid.vertices.astype(np.float32), solid.faces).is_watertight
    return bool(watertight and len(pieces(solid)) == 1 and result.tipping and result.is_sound)


def _numbers(result: Assessment, target: Array) -> list[float]:
    """Discomfort, peak, the paper's loss, the pose loss and the feet's share; NaN if not seated."""
    if result.scores is None:
        return [np.nan] * 5
    return [
        result.discomfort,
        result.scores.seat.peak_kpa,
        result.paper_comfort_loss or np.nan,
        result.pose_error_cm(target) or np.nan,
        result.scores.load_shares["feet"],
    ]


def _agreement(predicted: Array, true: Array) -> list[int]:
    """How many pairs of these chairs the proxy orders as the simulator does, and how many pairs there are."""
    pairs = [(a, b) for a, b in combinations(range(len(true)), 2) if np.isfinite(true[a] + true[b])]
    return [sum((predicted[a] < predicted[b]) == (true[a] < true[b]) for a, b in pairs), len(pairs)]


def _swap(design: Design) -> dict[str, object]:
    studio = _studio()
    people = studio.builder.population.percentile("female", 5), studio.builder.population.percentile("male", 95)
    chairs = [studio.conditioned(design, person) for person in people]
    (her_own, her_other), (his_other, his_own) = ([studio.sit(person, chair) for chair in chairs] for person in people)
    rise = (his_own.seat.height - her_own.seat.height) if his_own.seat and her_own.seat else np.nan
    return {
        "swap": her_own.discomfort < her_other.discomfort and his_own.discomfort < his_other.discomfort,
        "rise": rise / (his_own.body.measured("popliteal_height") - her_own.body.measured("popliteal_height")),
        "swap_clouds": [point_cloud(chair.surface) for chair in chairs],
    }


def run_trials(job: TrialJob) -> dict[str, Array]:
    studio, seeds = _studio(), range(job.first_seed, job.first_seed + PAIRS_PER_JOB)
    ten = [studio.unconditioned(Design(job.generator, seed)) for seed in seeds]
    points = load_generator(job.generator).surface_points(
        torch.cat([studio.code(Design(job.generator, seed), None) for seed in seeds])
    )
    proxies = load_weights(new_proxies(), f"{job.generator}-proxies")
    rows = []
    for slot, person in enumerate(job.people):
        design, body = Design(job.generator, seeds[slot]), studio.body(person)
        # Half of the targets are presets. Half are, as in the paper, another sit: someone else's in a chair outside
        # the ten.
        other = (
            studio.sit(
                job.people[slot - 1], studio.unconditioned(replace(design, seed=design.seed + 1_000_000))
            ).sit.rest
            if slot % 2
            else None
        )
        target = symmetric(other.pose) if other else list(PRESETS.values())[design.seed // 2 % len(PRESETS)].pose()
        unconditioned = [studio.sit(person, chair) for chair in ten]
        own = [
            unconditioned[slot],
            *(
                studio.sit(person, studio.conditioned(each, person))
                for each in (design, replace(design, pose=tuple(target)))
            ),
        ]
        of_ten = np.array([_numbers(result, target) for result in unconditioned])
        best = np.nan_to_num(of_ten, nan=np.inf).argmin(axis=0)
        predicted = proxies(points, condition_vector(np.tile(body.shape_vector, (len(ten), 1))))
        missed = predicted_pose_loss(predicted, joint_shifts(body.figure.joints[None], target[None]))
        rows.append(
            {
                "numbers": [
                    *(_numbers(result, target) for result in own),
                    of_ten[[best[0], best[0], *best[2:4], best[0]], range(5)],
                ],
                "valid": [_is_valid(result) for result in own],
                "clouds": [point_cloud(result.chair.surface) for result in (*own, unconditioned[best[0]])],
                "proxies": [
                    _agreement(predicted.comfort[:, 0].numpy(), of_ten[:, 0]),
                    _agreement(missed.numpy(), of_ten[:, 3]),
                ],
                "heights": [body.measured("popliteal_height"), own[1].seat.height if own[1].seat else np.nan],
            }
            | _swap(design)
        )
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
