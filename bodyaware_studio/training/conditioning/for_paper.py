"""Trains the warp that lowers the chair paper's comfort loss, and its proxy. Both learn from the loss's pushes alone.

The paper knows no use and no setting, so everyone sits in the default one, and a chair keeps its seed's style.
"""

from functools import partial

import torch
from torch import Tensor, nn

from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.conditioning import use_condition
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.warp import Warp
from bodyaware_studio.networks import load_weights
from bodyaware_studio.scoring.objective import FAILED_COST, PAPER_KPA_PER_COST, chair_cost
from bodyaware_studio.training.conditioning.comfort_proxy import ComfortProxy, by_name, shared_style
from bodyaware_studio.training.conditioning.for_use import drift, with_locks
from bodyaware_studio.training.conditioning.requests import random_locks
from bodyaware_studio.training.conditioning.rounds import Learners, learn_in_rounds
from bodyaware_studio.training.conditioning.sits import CHOSEN_SHARE, Round, Sits, pooled
from bodyaware_studio.training.run import Run

_PARTS_ROUNDS = (Round(900, 3, 600, 400), Round(1200, 2, 700, 500), Round(1200, 2, 900, 1200))
_MOULDED_ROUNDS = (Round(450, 5, 500, 400), Round(450, 4, 600, 500), Round(450, 4, 700, 1000))
_BATCH = 256
_CODE_WEIGHT = 0.008  # the paper's pull towards the seed, without which every chair becomes one high, upright back


def predicted_cost(terms: Tensor) -> Tensor:
    """The proxy is the comfort proxy taught anew, with all its terms as one."""
    return terms.sum(dim=1)


class _TrainingSet:
    def __init__(self, run: Run, generator: Generator, proxy: ComfortProxy, warp: Warp, rounds: list[Sits]) -> None:
        self._run, self._generator, self._proxy, self._warp = run, generator, proxy, warp
        sits = pooled(rounds)
        self.count = len(sits["codes"])
        self._sits = {name: torch.tensor(sits[name]) for name in ("codes", "facts", "sizes", "pushes", "failed")}
        self._sits["traits"] = generator.traits(self._sits["codes"])

    def proxy_loss(self, _: float) -> Tensor:
        """The deviance of a gamma distribution, which is least at the mean: that is what the paper reports."""
        rows = torch.randint(self.count, (_BATCH,))
        codes, facts, sizes, loss, failed, traits = (each[rows].to(self._run.device) for each in self._sits.values())
        felt, seated = self._proxy(traits, shared_style(self._generator, codes), sizes, facts), loss.isfinite()
        ratio = loss[seated].clamp(min=1.0) / PAPER_KPA_PER_COST / predicted_cost(felt.terms[seated])
        return (ratio - ratio.log() - 1).mean() + nn.functional.binary_cross_entropy_with_logits(felt.failure, failed)

    def warp_loss(self, _: float) -> Tensor:
        generator, proxy = self._generator.to(self._run.device), self._proxy.to(self._run.device)
        codes = generator.random_codes(_BATCH, 1.0, CHOSEN_SHARE)
        facts, locked = (
            self._sits["facts"][torch.randint(self.count, (_BATCH,))].to(codes),
            random_locks(_BATCH).to(codes),
        )
        warped = self._warp(codes, use_condition(facts, locked))
        felt, sizes, missed = with_locks(proxy, generator, warped, facts, locked)
        cost = chair_cost(predicted_cost(felt.terms), *by_name(sizes, facts)) + felt.failure.sigmoid() * FAILED_COST
        strayed = drift(generator, warped, codes) + _CODE_WEIGHT * (warped - codes).square().sum(dim=1)
        return (cost.log() + strayed + missed).mean()


def condition_on_paper(run: Run, name: str) -> None:
    generator, warp = load_generator(name), Warp.for_condition(load_generator(name), "paper")
    proxy = load_weights(ComfortProxy(generator), f"{name}-comfort-proxy")
    # Its gauge knows a chair's sizes already.
    learners = Learners(proxy, warp, (generator, proxy.gauge), proxy_rate=6e-4, proxy_decay=1.0)
    plans = _PARTS_ROUNDS if name == "parts" else _MOULDED_ROUNDS
    learn_in_rounds(run, name, "paper", plans, learners, partial(_TrainingSet, run, generator, proxy, warp))
