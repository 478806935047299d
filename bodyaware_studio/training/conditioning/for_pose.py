"""Trains a generator's pose proxy, and the warp that fits its chairs to a body in a pose."""

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.generators.conditioning import joint_shifts, pose_condition, symmetrise
from bodyaware_studio.generators.warp import Warp
from bodyaware_studio.networks import load_weights
from bodyaware_studio.training.conditioning.comfort_proxy import ComfortProxy, expected_cost
from bodyaware_studio.training.conditioning.pose_proxy import PoseProxy, predicted_pose_loss
from bodyaware_studio.training.conditioning.requests import slider_poses, varied_presets
from bodyaware_studio.training.conditioning.rounds import WarpTrainer
from bodyaware_studio.training.conditioning.sits import CHOSEN_SHARE, Sits, concatenate_sits
from bodyaware_studio.training.run import Run

_BATCH, _TARGETS = 64, 8000
_CODE_WEIGHT = 0.0012  # an extra pull towards the seed, as the pose proxy has seen fewer chairs than the comfort proxy


class PoseTrainer(WarpTrainer):
    condition, proxy_rate, proxy_decay = "pose", 3e-3, 0.05

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.proxy, self.warp = PoseProxy(), Warp.for_condition(self.generator, "pose")
        self._comfort = load_weights(ComfortProxy(self.generator), f"{name}-comfort-proxy")
        self.frozen.append(self._comfort)
        if other := self.plan.pose_starts_from:
            load_weights(self.proxy, f"{other}-pose-proxy")
        self._random = np.random.default_rng([run.seed, *name.encode()])
        self._poses = varied_presets(4, self._random)

    def set_sits(self, rounds: list[Sits]) -> None:
        sits, generator, random = concatenate_sits(rounds), self.generator, self._random
        self._sits = sits = {name: each[np.isfinite(sits["poses"][:, 0])] for name, each in sits.items()}
        self.count = len(sits["codes"])
        self._chairs = torch.cat([generator.surface_points(codes) for codes in torch.tensor(sits["codes"]).split(512)])
        self._shifts = joint_shifts(sits["rest_joints"], sits["poses"])
        settled = rounds[0]["poses"][np.isfinite(rounds[0]["poses"][:, 0])]  # in unconditioned chairs
        natural = settled[random.integers(len(settled), size=_TARGETS // 4)]
        presets = varied_presets(_TARGETS // 4, random)
        self._poses = np.vstack([natural, presets, *map(symmetrise, slider_poses(_TARGETS // 2, random))])

    def target_poses(self, count: int = 300) -> Array:
        return self._poses[self._random.integers(len(self._poses), size=count)]

    def _column(self, name: str, rows: Array) -> Tensor:
        return torch.tensor(self._sits[name][rows], device=self.run.device)

    def proxy_loss(self, _: float) -> Tensor:
        rows, device = self._random.integers(self.count, size=_BATCH), self.run.device
        shifts = self.proxy(self._chairs[rows].to(device), self._column("shapes", rows))
        return predicted_pose_loss(shifts, self._shifts[rows].to(device)).mean()

    def warp_loss(self, _: float) -> Tensor:
        rows, poses, device = self._random.integers(self.count, size=_BATCH), self.target_poses(_BATCH), self.run.device
        generator, proxy, comfort = self.generator.to(device), self.proxy.to(device), self._comfort.to(device)
        codes, features = generator.random_codes(_BATCH, 1.0, CHOSEN_SHARE), self._column("facts", rows)
        rest_joints = self._sits["rest_joints"][rows]
        warped = self.warp(codes, pose_condition(self._sits["shapes"][rows], rest_joints, poses).to(device))
        shifts = proxy(generator.surface_points(warped), self._column("shapes", rows))
        pose_loss = predicted_pose_loss(shifts, joint_shifts(rest_joints, poses).to(device))
        cost = expected_cost(*comfort.of_codes(generator, warped, features), features, 100 * pose_loss)
        loss = cost.log() + self.drift_penalty(warped, codes)
        return (loss + _CODE_WEIGHT * (warped - codes).square().sum(dim=1)).mean()
