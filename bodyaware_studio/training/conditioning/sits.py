"""Simulates people in a generator's own chairs, which gives the proxies their training data."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body, BodyBuilder
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import POSE_SIZE
from bodyaware_studio.design.assessment import Assessment, assess, with_advised_footrest
from bodyaware_studio.design.raising import raised
from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.conditioning import (
    before_lift,
    chair_scale,
    condition_features,
    pose_condition,
    symmetrise,
    use_condition,
)
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.warp import Condition, Warp
from bodyaware_studio.scoring.discomfort import COMPONENTS
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.training.conditioning.requests import random_locks, random_support
from bodyaware_studio.training.run import Run

CHOSEN_SHARE = 0.2  # of the styles are drawn evenly, as a user may choose one that no seed would
EQUIPPED_SHARE = 0.85  # of the chairs get what their use needs; a user may refuse it
_PEOPLE_PER_JOB, _CHAIRS_PER_JOB = 30, 150
_OTHER_SETTING_SHARE = 0.3  # of a conditioned chair's other sitters sit in a setting that it was not made for
_body_builder = cache(BodyBuilder)  # one for each process

Sits = dict[str, Array]  # columns with a row for each sit; see `_record`
DrawPeople = Callable[[int, np.random.Generator], list[Person]]


@dataclass(frozen=True, eq=False)
class SitJob:
    """One worker's share of a round. With a `warp`, each chair is conditioned on its first sitter, then perturbed.

    The use and the setting vary only for the shape warp. The pose warp is asked for one of the `poses`.
    """

    generator: str | Generator  # a registered one travels by its name
    people: list[Person]
    chairs: int
    sitters_each: int
    seed: int
    condition: Condition = "shape"
    warp: Warp | None = None
    poses: Array | None = None

    @property
    def network(self) -> Generator:
        return load_generator(self.generator) if isinstance(self.generator, str) else self.generator


def gather_sits(run: Run, name: str, round_job: SitJob, draw_people: DrawPeople) -> Sits:
    """Share a round's job among the workers, with its people, or read its sits from the checkpoint of this name."""

    def sit_all() -> Sits:
        random, chairs = np.random.default_rng([run.seed, *name.encode()]), round_job.chairs
        count = math.ceil(chairs / _CHAIRS_PER_JOB)
        people = draw_people(count * min(_PEOPLE_PER_JOB, chairs), random)
        jobs = [
            replace(round_job, people=people[job::count], chairs=chairs // count, seed=int(seed))
            for job, seed in enumerate(random.integers(1 << 62, size=count))
        ]
        return concatenate_sits(run.workers.map(run_sits, jobs, "Sitting"))

    return run.cached_arrays(f"{name}-sits", sit_all)


def concatenate_sits(several: list[Sits]) -> Sits:
    return {name: np.concatenate([each[name] for each in several]) for name in several[0]}


@torch.no_grad()
def _code(job: SitJob, body: Body, support: Support, random: np.random.Generator) -> Tensor:
    generator, scale = job.network, chair_scale([body])
    code = generator.random_codes(1, 1.0 if job.warp else random.uniform(0.9, 1.6), CHOSEN_SHARE)
    if job.condition == "shape" and random.random() < EQUIPPED_SHARE:
        code = generator.with_default_style(code, support.at_model_size(scale).default_style)
    if job.warp is None:
        return code
    if job.poses is None:
        code = job.warp(code, use_condition(condition_features([body], support, scale), random_locks(1)))
    else:
        pose = job.poses[[random.integers(len(job.poses))]]
        code = job.warp(code, pose_condition(body.shape_vector[None], body.figure.joints[None] / body.size, pose))
    moved = job.warp.step.out_features
    code[:, :moved] += random.uniform(0.05, 0.7) * torch.randn(moved)
    return code


def _terms(result: Assessment) -> list[float]:
    if result.scores is None:
        return [np.nan] * len(COMPONENTS)
    rising = USES[result.support.use].rising or 1.0  # with no weight, the term is zero already
    return [result.scores.components[name] / (rising if name == "rising" else 1) for name in COMPONENTS]


def _record(result: Assessment, support: Support, job: SitJob) -> dict[str, object]:
    body, sizes, rest = result.body, result.seat.dimensions if result.seat else {}, result.sit.rest
    scale = result.chair.scale
    return {
        "facts": condition_features([body], support, scale)[0].numpy(),  # the `FEATURES` of the body and the setting
        "sizes": before_lift(sizes, support.at_model_size(scale).lift, scale),
        "terms": _terms(result),
        "pushes": (result.paper_positive_loss or 0.0) / scale if rest and job.condition == "paper" else np.nan,
        "failed": result.scores is None or (job.network.must_stand and not result.is_sound),
        "shapes": body.shape_vector,
        "rest_joints": body.figure.joints / body.size,
        "poses": symmetrise(rest.pose) if rest else np.full(POSE_SIZE, np.nan),
    }


def run_sits(job: SitJob) -> Sits:
    random, generator = np.random.default_rng(job.seed), job.network
    sitters = [Sitter.of(_body_builder().build(person)) for person in job.people]
    leg_lengths = "popliteal_height", "buttock_popliteal_length"
    legs = np.array([[each.body.at_model_size(name) for name in leg_lengths] for each in sitters])
    rows, varied = [], job.condition == "shape"
    torch.manual_seed(job.seed)  # only now, as loading a network draws random numbers
    for number in range(job.chairs):
        first = number % len(sitters)
        support = random_support(random, sitters[first].size) if varied else Support()
        chair = generator.build(code := _code(job, sitters[first].body, support, random))
        prepare = cache(lambda each: each.prepare())
        # A chair teaches most through people of about the size that it was made for.
        distances = np.linalg.norm(legs - legs[first], axis=1) * random.uniform(0.5, 2, len(sitters))
        for who in np.argsort(distances if job.warp else random.random(len(sitters)))[: job.sitters_each]:
            other = who != first and varied and (job.warp is None or random.random() < _OTHER_SETTING_SHARE)
            sitter, scale = sitters[who], chair_scale([sitters[who].body])
            is_alike = scale == chair_scale([sitters[first].body])  # or else the table would not be the same to them
            asked = random_support(random, sitter.size) if other or varied and not is_alike else support
            own = raised(chair.scaled(scale), [sitter.body], asked, {}) if varied else chair.scaled(scale)
            result = assess(sitter, own, prepare(own), with_advised_footrest(asked, sitter, prepare(own)))
            rows.append({"codes": code[0].numpy()} | _record(result, asked, job))
    return {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
