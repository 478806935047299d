"""Trains a generator's pose proxy, and the warp that fits its chairs to a body in a pose."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.generators.conditioning import joint_shifts, pose_condition, symmetric
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.warp import Warp
from bodyaware_studio.networks import load_weights
from bodyaware_studio.training.conditioning.comfort_proxy import (
    ComfortProxy,
    expected_cost,
)
from bodyaware_studio.training.conditioning.for_use import drift
from bodyaware_studio.training.conditioning.pose_proxy import PoseProxy
from bodyaware_studio.training.conditioning.rounds import Learners, learn_in_rounds
from bodyaware_studio.training.conditioning.sits import CHOSEN_SHARE, Round, Sits, pooled
from bodyaware_studio.training.poses import slider_poses, varied_presets
from bodyaware_studio.training.recipes import POSE_STARTS_FROM
from bodyaware_studio.training.run import Run

_BATCH, _TARGETS = 64, 8000
_PARTS_ROUNDS = (Round(1200, 3, 1800, 500), Round(1200, 2, 1300, 600), Round(1200, 2, 1500, 1300))
_MOULDED_ROUNDS = (Round(300, 5, 700, 600), Round(750, 3, 1500, 1400))  # their proxies start from another's
_CODE_WEIGHT = 0.0012  # this proxy has seen fewer chairs, and is not trusted as far


def predicted_pose_loss(shifts: Tensor, wanted: Tensor) -> Tensor:
    """In metres. The small constant stands for what no prediction can know, and keeps it smooth."""
    return ((shifts - wanted).square().sum(dim=2) + 0.005**2).sqrt().sum(dim=1)


class _TrainingSet:
    def __init__(self, run: Run, name: str) -> None:
        self._run, self._random = run, np.random.default_rng([run.seed, *name.encode()])
        self._generator, self._proxy, self._warp = (
            load_generator(name),
            PoseProxy(),
            Warp.for_condition(load_generator(name), "pose"),
        )
        self._comfort = load_weights(ComfortProxy(self._generator), f"{name}-comfort-proxy")
        if other := POSE_STARTS_FROM.get(name):
            load_weights(self._proxy, f"{other}-pose-proxy")
        self.learners = Learners(
            self._proxy, self._warp, (self._generator, self._comfort), proxy_rate=3e-3, proxy_decay=0.05
        )
        self._poses = varied_presets(4, self._random)

    def taking(self, rounds: list[Sits]) -> "_TrainingSet":
        sits, generator, random = pooled(rounds), self._generator, self._random
        self._sits = sits = {name: each[np.isfinite(sits["poses"][:, 0])] for name, each in sits.items()}
        self.count = len(sits["codes"])
        self._chairs = torch.cat([generator.surface_points(codes) for codes in torch.tensor(sits["codes"]).split(512)])
        self._shifts = joint_shifts(sits["rest_joints"], sits["poses"])
        natural = rounds[0]["poses"][np.isfinite(rounds[0]["poses"][:, 0])]
        self._poses = np.concatenate(
            [
                natural[random.integers(len(natural), size=_TARGETS // 4)],
                varied_presets(_TARGETS // 4, random),
                *([symmetric(pose)] for pose in slider_poses(_TARGETS // 2, random)),
            ]
        )
        return self

    def poses(self, count: int) -> Array:
        return self._poses[self._random.integers(len(self._poses), size=count)]

    def _column(self, name: str, rows: Array) -> Tensor:
        return torch.tensor(self._sits[name][rows], device=self._run.device)

    def proxy_loss(self, _: float) -> Tensor:
        rows, device = self._random.integers(self.count, size=_BATCH), self._run.device
        shifts = self._proxy(self._chairs[rows].to(device), self._column("shapes", rows))
        return predicted_pose_loss(shifts, self._shifts[rows].to(device)).mean()

    def warp_loss(self, _: float) -> Tensor:
        rows, poses, device = self._random.integers(self.count, size=_BATCH), self.poses(_BATCH), self._run.device
        generator, proxy, comfort = self._generator.to(device), self._proxy.to(device), self._comfort.to(device)
        codes, facts = generator.random_codes(_BATCH, 1.0, CHOSEN_SHARE), self._column("facts", rows)
        rest_joints = self._sits["rest_joints"][rows]
        warped = self._warp(codes, pose_condition(self._sits["shapes"][rows], rest_joints, poses).to(device))
        shifts = proxy(generator.surface_points(warped), self._column("shapes", rows))
        missed = predicted_pose_loss(shifts, joint_shifts(rest_joints, poses).to(device))
        cost = expected_cost(*comfort.of_codes(generator, warped, facts), facts, 100 * missed)
        return (
            cost.log() + drift(generator, warped, codes) + _CODE_WEIGHT * (warped - codes).square().sum(dim=1)
        ).mean()


def condition_on_pose(run: Run, name: str) -> None:
    examples, plans = _TrainingSet(run, name), _PARTS_ROUNDS if name == "parts" else _MOULDED_ROUNDS
    learn_in_rounds(run, name, "pose", plans, examples.learners, examples.taking, partial(examples.poses, 300))
