"""Sits people in a generator's own chairs, to give the proxies something to learn from."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import BodyBuilder
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.chairs.catalogue import Condition, load_generator
from bodyaware_studio.chairs.warp import Warp
from bodyaware_studio.pipeline.assessment import Assessment, assess
from bodyaware_studio.pipeline.conditioning import condition_vector, symmetric
from bodyaware_studio.pipeline.request import Support
from bodyaware_studio.sitting.seat import PreparedChair
from bodyaware_studio.sitting.sitter import Sitter

_POSE_WARPED_SHARE, _CHOSEN_SHARE = 0.35, 0.2
_UNSEATED_PAPER_LOSS_KPA = 500.0


@dataclass(frozen=True, eq=False)
class SitJob:
    """`warped_share` of the chairs are conditioned on their first sitter, then nudged at random."""

    generator: str
    people: list[Person]
    chairs: int
    sitters_each: int
    seed: int
    target: str
    warped_share: float
    warps: dict[Condition, Warp]
    poses: Array


@cache
def builder() -> BodyBuilder:
    return BodyBuilder()


def _labels(result: Assessment, target: str) -> list[float]:
    """The loss to lower, the peak, the feet's share, and the seat's depth and width over the fit rules' least."""
    loss = result.discomfort if target == "discomfort" else result.paper_comfort_loss or _UNSEATED_PAPER_LOSS_KPA
    felt = [result.scores.seat.peak_kpa, result.scores.load_shares["feet"]] if result.scores else [np.nan] * 2
    return [loss, *felt, *([rule.value / rule.low for rule in result.fit[1:3]] or [np.nan] * 2)]


def _code(job: SitJob, shape_vector: Array, random: np.random.Generator) -> tuple[Tensor, bool]:
    generator = load_generator(job.generator)
    # Some styles are drawn evenly, as a user may choose one that no seed would.
    style = generator.styles[random.integers(len(generator.styles))]
    chosen = style._asdict() if random.random() < _CHOSEN_SHARE and (style.backed or style.headrest == "none") else {}
    code, form = generator.code(int(random.integers(1 << 40, 1 << 62)), chosen), slice(generator.form_size)
    if random.random() >= job.warped_share:
        code[:, form] *= random.uniform(0.9, 1.5)
        return code, False
    pose = job.poses[random.integers(len(job.poses), size=1)] if random.random() < _POSE_WARPED_SHARE else None
    warp = job.warps["shape" if pose is None else "pose"]
    with torch.no_grad():
        code = warp(code, condition_vector(shape_vector[None], pose))
    code[:, form] += torch.tensor(random.normal(0, random.uniform(0.05, 0.6), generator.form_size))
    return code, True


def run_sits(job: SitJob) -> dict[str, Array]:
    random, generator = np.random.default_rng(job.seed), load_generator(job.generator)
    sitters = [Sitter.of(builder().build(person)) for person in job.people]
    legs = np.array(
        [[each.body.measured(name) for name in ("popliteal_height", "buttock_popliteal_length")] for each in sitters]
    )
    rows = []
    for number in range(job.chairs):
        first = number % len(sitters)
        code, warped = _code(job, sitters[first].body.shape_vector, random)
        chair = generator.build(code)
        prepared = PreparedChair.of(chair.surface)
        # A conditioned chair teaches most through people of about the size that it was made for.
        unlike = np.linalg.norm(legs - legs[first], axis=1) * (random.uniform(0.5, 2, len(sitters)) if warped else 0)
        for who in np.argsort(unlike + 1e-6 * random.random(len(sitters)))[: job.sitters_each]:
            body, result = sitters[who].body, assess(sitters[who], chair, prepared, Support())
            pose = symmetric(result.sit.rest.pose) if result.sit.rest else np.full(POSE_SIZE, np.nan)
            rows.append((code[0].numpy(), body.shape_vector, body.figure.joints, pose, _labels(result, job.target)))
    names = ("codes", "shapes", "rest_joints", "poses", "labels")
    return {name: np.array(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)}
