"""Trains a proxy and its warp in alternating rounds.

A warp will exploit its proxy's errors, so in each round the simulator labels the warp's own chairs, and both networks
learn again from all the sits so far.
"""

import time
from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.warp import Condition, Warp
from bodyaware_studio.training.conditioning.requests import training_people
from bodyaware_studio.training.conditioning.sits import SitJob, Sits, gather_sits
from bodyaware_studio.training.conditioning_plans import PLANS, ConditioningPlan, Round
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

    def __init__(self, run: Run, name: str, unregistered: tuple[Generator, ConditioningPlan] | None = None) -> None:
        self.run, self.name, self._is_registered, self._rounds = run, name, unregistered is None, list[Sits]()
        self.generator, self.plan = unregistered or (load_generator(name), PLANS[name])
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

    def draw_people(self, count: int, random: np.random.Generator) -> list[Person]:
        return training_people(self.run.data, count, random)

    def drift_penalty(self, warped: Tensor, codes: Tensor) -> Tensor:
        """Penalise leaving the seed's chair: its appearance strongly, and the rest of its code only slightly."""
        appearance = (self.generator.appearance(warped) - self.generator.appearance(codes)).square().sum(dim=1)
        distance = nn.functional.huber_loss(warped, codes, reduction="none").sum(dim=1)
        return self.plan.appearance_weight * appearance + _CODE_WEIGHT * distance

    def train_round(self, size: Round) -> Array:
        """Run the next round, and return the seconds of its sits, its proxy and its warp. The first has no warp."""
        run, proxy, warp, started = self.run, self.proxy, self.warp, [time.monotonic()]
        step, generator = f"{run.stage}-{len(self._rounds)}", self.name if self._is_registered else self.generator
        job = SitJob(generator, [], run.scaled(size.chairs, 4), size.sitters, 0, self.condition)
        job = replace(job, warp=warp if self._rounds else None, poses=self.target_poses())
        self._rounds.append(gather_sits(run, step, job, self.draw_people))
        self.set_sits(self._rounds)
        proxy.requires_grad_(True)
        for network in self.frozen:
            network.requires_grad_(False)
        started.append(time.monotonic())
        steps = run.scaled(size.proxy_steps)
        run.optimise(f"{step}-proxy", proxy, self.proxy_loss, steps, self.proxy_rate, self.proxy_decay)
        proxy.requires_grad_(False)
        started.append(time.monotonic())
        run.optimise(f"{step}-warp", warp, self.warp_loss, run.scaled(size.warp_steps), _WARP_RATE)
        for network in (proxy, *self.frozen):
            network.cpu()
        return np.diff([*started, time.monotonic()])

    def train(self) -> None:
        """Train both networks by the generator's plan, and publish them."""
        run, proxy, warp = self.run, self.proxy, self.warp
        rounds = {"shape": self.plan.use_rounds, "pose": self.plan.pose_rounds, "paper": self.plan.paper_rounds}
        for size in rounds[self.condition]:
            self.train_round(size)
        people = "training subjects of ANSUR II, NHANES and Snyder et al. 1977"
        data = f"{self.count} simulated sits of {people} in the {self.name} generator's chairs"
        run.device = torch.device("cpu")  # ten batches are not worth the risk that a GPU fails at the last step
        scores = {"proxy_training_loss": round(float(np.mean([self.proxy_loss(1).item() for _ in range(10)])), 3)}
        for resource, network in zip(RECIPES[run.stage].makes, (proxy, warp), strict=True):
            run.publish(resource, network, data, scores)
