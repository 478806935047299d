"""The rounds in which a proxy and its warp learn.

A warp will exploit its proxy, so the simulator labels the warp's own chairs, and both learn again from all the sits
so far.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.arrays import Array
from bodyaware_studio.generators.warp import Condition, Warp
from bodyaware_studio.training.conditioning.sits import Round, Sits, gather_sits
from bodyaware_studio.training.recipes import RECIPES
from bodyaware_studio.training.run import Run

_WARP_RATE = 3e-3


class Examples(Protocol):
    """All the sits so far, as losses."""

    count: int

    def proxy_loss(self, done: float, /) -> Tensor: ...

    def warp_loss(self, done: float, /) -> Tensor: ...


@dataclass(frozen=True, eq=False)
class Learners:
    proxy: nn.Module
    warp: Warp
    consulted: tuple[nn.Module, ...]  # the networks that the losses read and do not change
    proxy_rate: float
    proxy_decay: float


def learn_in_rounds(
    run: Run,
    name: str,
    condition: Condition,
    plans: Sequence[Round],
    learners: Learners,
    examples_of: Callable[[list[Sits]], Examples],
    poses: Callable[[], Array | None] = lambda: None,
) -> None:
    """Trains and publishes the pair. The first round's chairs are unconditioned."""
    proxy, warp, rounds = learners.proxy, learners.warp, list[Sits]()
    for number, plan in enumerate(plans):
        step = f"{run.stage}-{number}"
        rounds.append(gather_sits(run, step, name, plan, warp if number else None, condition, poses()))
        examples = examples_of(rounds)
        proxy.requires_grad_(True)
        for network in learners.consulted:
            network.requires_grad_(False)
        steps = run.scaled(plan.proxy_steps)
        run.optimise(f"{step}-proxy", proxy, examples.proxy_loss, steps, learners.proxy_rate, learners.proxy_decay)
        proxy.requires_grad_(False)
        run.optimise(f"{step}-warp", warp, examples.warp_loss, run.scaled(plan.warp_steps), _WARP_RATE)
        for network in (proxy, *learners.consulted):
            network.cpu()

    data = f"{examples.count} simulated sits of ANSUR II and NHANES training subjects in the {name} generator's chairs"
    run.device = torch.device("cpu")  # ten batches are not worth a GPU's failing at the last step
    scores = {"proxy_training_loss": round(float(np.mean([examples.proxy_loss(1).item() for _ in range(10)])), 3)}
    for resource, network in zip(RECIPES[run.stage].makes, (proxy, warp), strict=True):
        run.publish(resource, network, data, scores)
