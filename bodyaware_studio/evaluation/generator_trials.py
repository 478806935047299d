"""The sits behind `evaluate generators`: each held-out person with a seed of their own."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import torch
import trimesh
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.shape_distances import point_cloud
from bodyaware_studio.evaluation.use_trials import Pair, shared_studio
from bodyaware_studio.generators.conditioning import condition_features, joint_shifts, symmetric
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.geometry.mesh import pieces
from bodyaware_studio.networks import load_weights
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.conditioning.comfort_proxy import ComfortProxy, discomfort_of
from bodyaware_studio.training.conditioning.for_pose import predicted_pose_loss
from bodyaware_studio.training.conditioning.pose_proxy import PoseProxy

PAIRS_PER_JOB = 10  # their ten unconditioned chairs are also each person's "best of ten"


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
    studio = shared_studio()
    people = studio.builder.population.percentile("female", 5), studio.builder.population.percentile("male", 95)
    chairs = [studio.conditioned(design, person) for person in people]
    (her_own, her_other), (his_other, his_own) = ([studio.sit(person, chair) for chair in chairs] for person in people)
    rise = (his_own.seat.height - her_own.seat.height) if his_own.seat and her_own.seat else np.nan
    return {
        "swap": her_own.discomfort < her_other.discomfort and his_own.discomfort < his_other.discomfort,
        "rise": rise / (his_own.body.measured("popliteal_height") - her_own.body.measured("popliteal_height")),
        "swap_clouds": [point_cloud(chair.surface) for chair in chairs],
    }


@cache
def _proxies(generator: str) -> tuple[ComfortProxy, PoseProxy]:
    comfort = load_weights(ComfortProxy(load_generator(generator)), f"{generator}-comfort-proxy")
    return comfort, load_weights(PoseProxy(), f"{generator}-pose-proxy")


def _predictions(name: str, codes: Tensor, body: Body, target: Array) -> tuple[Array, Array]:
    """What the proxies make of each chair: the discomfort, and the pose loss."""
    generator, (comfort, pose), facts = (
        load_generator(name),
        _proxies(name),
        condition_features([body] * len(codes), Support()),
    )
    terms = comfort.of_codes(generator, codes, facts)[0].terms
    shifts = pose(generator.surface_points(codes), torch.tensor(body.shape_vector).float().expand(len(codes), -1))
    missed = predicted_pose_loss(shifts, joint_shifts(body.figure.joints[None], target[None]))
    return discomfort_of(terms, facts).numpy(), missed.numpy()


def run_trials(pairs: list[Pair]) -> dict[str, Array]:
    studio, first = shared_studio(), pairs[0].design
    designs = [replace(first, seed=first.seed + number) for number in range(PAIRS_PER_JOB)]
    ten, codes = list(map(studio.unconditioned, designs)), torch.cat([studio.code(each, None) for each in designs])
    rows = []
    for slot, pair in enumerate(pairs):
        design, person, body = pair.design, pair.person, studio.body(pair.person)
        # Half of the targets are presets. Half are, as in the paper, another sit: someone else's in a chair outside
        # the ten.
        other = (
            studio.sit(
                pairs[slot - 1].person, studio.unconditioned(replace(design, seed=design.seed + 1_000_000))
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
        discomforts, misses = _predictions(design.generator, codes, body, target)
        rows.append(
            {
                "numbers": [
                    *(_numbers(result, target) for result in own),
                    of_ten[[best[0], best[0], *best[2:4], best[0]], range(5)],
                ],
                "valid": [_is_valid(result) for result in own],
                "clouds": [point_cloud(result.chair.surface) for result in (*own, unconditioned[best[0]])],
                "proxies": [
                    _agreement(discomforts, of_ten[:, 0]),
                    _agreement(misses, of_ten[:, 3]),
                ],
                "heights": [body.measured("popliteal_height"), own[1].seat.height if own[1].seat else np.nan],
            }
            | _swap(design)
        )
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
