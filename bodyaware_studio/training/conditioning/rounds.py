"""Trains a proxy and its warp in alternating rounds.

A warp will exploit its proxy's errors, so in each round the simulator labels the warp's own chairs, and both networks
learn again from all the sits so far.
"""

from abc import ABC, abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.arrays import Array
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.warp import Condition, Warp
from bodyaware_studio.training.conditioning.sits import Sits, gather_sits
from bodyaware_studio.training.conditioning_plans import PLANS
from bodyaware_studio.training.recipes import RECIPES
from bodyaware_studio.training.run import Run

_WARP_RATE = 3e-3
_CODE_WEIGHT = 0.0002


class WarpTrainer(ABC):
    """One conditioning stage of one generator. A subclass makes the two networks, and defines their losses."""

    condition: Condition
    proxy: nn.Module
    warp: Warp
    proxy_rate: float
    proxy_decay: float
    count: int  # of the sits that the losses draw from

    def __init__(self, run: Run, name: str) -> None:
        self.run, self.name, self.plan, self.generator = run, name, PLANS[name], load_generator(name)
        self.frozen: list[nn.Module] = [self.generator]  # the networks that the losses read and do not change

    @abstractmethod
    def set_sits(self, rounds: list[Sits]) -> None:
        """Take the sits of all the rounds so far as the training data."""

    @abstractmethod
    def proxy_loss(self, done: float, /) -> Tensor: ...

    @abstractmethod
    def warp_loss(self, done: float, /) -> Tensor: ...

    def target_poses(self) -> Array | None:
        """Return the poses on which the next round's chairs are conditioned, if the warp takes any."""
        return None

    def drift_penalty(self, warped: Tensor, codes: Tensor) -> Tensor:
        """Penalise leaving the seed's chair: its appearance strongly, and the rest of its code only slightly."""
        appearance = (self.generator.appearance(warped) - self.generator.appearance(codes)).square().sum(dim=1)
        distance = nn.functional.huber_loss(warped, codes, reduction="none").sum(dim=1)
        return self.plan.appearance_weight * appearance + _CODE_WEIGHT * distance

    def train(self) -> None:
        """Train and publish both networks. The first round's chairs are unconditioned."""
        run, proxy, warp, sits = self.run, self.proxy, self.warp, list[Sits]()
        rounds = {"shape": self.plan.use_rounds, "pose": self.plan.pose_rounds, "paper": self.plan.paper_rounds}
        for number, size in enumerate(rounds[self.condition]):
            step, poses = f"{run.stage}-{number}", self.target_poses()
            sits.append(gather_sits(run, step, self.name, size, warp if number else None, self.condition, poses))
            self.set_sits(sits)
            proxy.requires_grad_(True)
            for network in self.frozen:
                network.requires_grad_(False)
            steps = run.scaled(size.proxy_steps)
            run.optimise(f"{step}-proxy", proxy, self.proxy_loss, steps, self.proxy_rate, self.proxy_decay)
            proxy.requires_grad_(False)
            run.optimise(f"{step}-warp", warp, self.warp_loss, run.scaled(size.warp_steps), _WARP_RATE)
            for network in (proxy, *self.frozen):
                network.cpu()

        people = "training subjects of ANSUR II, NHANES and Snyder et al. 1977"
        data = f"{self.count} simulated sits of {people} in the {self.name} generator's chairs"
        run.device = torch.device("cpu")  # ten batches are not worth the risk that a GPU fails at the last step
        scores = {"proxy_training_loss": round(float(np.mean([self.proxy_loss(1).item() for _ in range(10)])), 3)}
        for resource, network in zip(RECIPES[run.stage].makes, (proxy, warp), strict=True):
            run.publish(resource, network, data, scores)
