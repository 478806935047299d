"""Trains the two warps that fit chairs to a body, each with a comfort proxy: for a use, and for the paper's loss."""

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.conditioning import BODY_FEATURES, SIZES, setting_features, standardise, use_condition
from bodyaware_studio.generators.warp import Warp
from bodyaware_studio.networks import load_weights
from bodyaware_studio.scoring.objective import FAILED_COST, PAPER_KPA_PER_COST, chair_cost
from bodyaware_studio.shipped import load_arrays
from bodyaware_studio.training.conditioning.comfort_proxy import (
    ComfortPrediction,
    ComfortProxy,
    by_name,
    discomfort_of,
    expected_cost,
    shared_style,
)
from bodyaware_studio.training.conditioning.requests import CHILD_SHARE, random_locks, random_support
from bodyaware_studio.training.conditioning.rounds import WarpTrainer
from bodyaware_studio.training.conditioning.sits import CHOSEN_SHARE, EQUIPPED_SHARE, Sits, concatenate_sits
from bodyaware_studio.training.conditioning_plans import ConditioningPlan
from bodyaware_studio.training.run import Run

_USE_PROXY_BATCH, _BATCH, _SETTINGS = 384, 256, 4000
_SMALL_TERM = 0.3  # added to each term before its logarithm is taken, so that errors in tiny terms count little
_PAPER_WEIGHT = 0.008  # the paper's pull towards the seed, without which every chair becomes one high, upright back


class _ComfortTrainer(WarpTrainer):
    proxy: ComfortProxy

    def set_sits(self, rounds: list[Sits]) -> None:
        self._sits = {name: torch.tensor(column) for name, column in concatenate_sits(rounds).items()}
        self._sits["traits"] = self.generator.descriptors(self._sits["codes"])
        self.count = len(self._sits["codes"])

    def _predict_batch(self, size: int) -> tuple[dict[str, Tensor], ComfortPrediction]:
        """Return a random batch of sits, and the proxy's prediction of them."""
        rows = torch.randint(self.count, (size,))
        batch = {name: column[rows].to(self.run.device) for name, column in self._sits.items()}
        style = shared_style(self.generator, batch["codes"])
        return batch, self.proxy(batch["traits"], style, batch["sizes"], batch["facts"])


class UseTrainer(_ComfortTrainer):
    """Trains the comfort proxy, and the warp that lowers the discomfort in a use and a setting."""

    condition, proxy_rate, proxy_decay = "shape", 3e-3, 0.3

    def __init__(self, run: Run, name: str, unregistered: tuple[Generator, ConditioningPlan] | None = None) -> None:
        super().__init__(run, name, unregistered)
        self.proxy, self.warp = ComfortProxy(self.generator), Warp.for_condition(self.generator, "shape")
        if other := self.plan.use_starts_from:
            _copy_matching_layers(self.proxy, f"{other}-comfort-proxy")
            _copy_matching_layers(self.warp, f"{other}-shape-warp")
        random = np.random.default_rng(run.seed)
        sizes = np.where(random.random(_SETTINGS) < CHILD_SHARE, random.uniform(0.55, 1, _SETTINGS), 1.0)
        supports = [random_support(random, size).at_model_size(size) for size in sizes]
        self._settings = torch.tensor(np.array([setting_features(support) for support in supports])).float()
        styles = [tuple(support.default_style.items()) for support in supports]
        self._default_styles = {
            style: torch.tensor([each == style for each in styles]) for style in sorted(set(styles))
        }

    def proxy_loss(self, _: float) -> Tensor:
        batch, prediction = self._predict_batch(_USE_PROXY_BATCH)

        def error(predicted: Tensor, true: Tensor, beta: float) -> Tensor:
            return nn.functional.smooth_l1_loss(predicted, true, beta=beta, reduction="sum") / _USE_PROXY_BATCH

        measured, seated = batch["sizes"].isfinite(), batch["terms"][:, 0].isfinite()
        sizes, true_sizes = standardise(self.proxy.sizes(batch["traits"]), SIZES), standardise(batch["sizes"], SIZES)
        size_loss = error(sizes[measured], true_sizes[measured], 0.05)
        predicted, true, features = prediction.terms[seated], batch["terms"][seated], batch["facts"][seated]
        term_loss = error((predicted + _SMALL_TERM).log(), (true + _SMALL_TERM).log(), 0.15)
        sum_loss = error(discomfort_of(predicted, features).log(), discomfort_of(true, features).log(), 0.08)
        return term_loss + 4 * sum_loss + size_loss + prediction.failure_loss(batch["failed"])

    def _random_requests(self) -> tuple[Tensor, Tensor, Tensor]:
        """Return codes, features and locks, each drawn independently."""
        generator, rows = self.generator, torch.randint(_SETTINGS, (_BATCH,))
        bodies = self._sits["facts"][torch.randint(self.count, (_BATCH,)), : len(BODY_FEATURES)]
        codes, takes_default = generator.random_codes(_BATCH, 1.0, CHOSEN_SHARE), torch.rand(len(rows)) < EQUIPPED_SHARE
        for style, applies in self._default_styles.items():
            own = takes_default & applies[rows]
            codes[own] = generator.with_default_style(codes[own], dict(style))
        return codes, torch.cat([bodies, self._settings[rows]], dim=1).to(codes), random_locks(len(rows)).to(codes)

    def warp_loss(self, _: float) -> Tensor:
        generator, proxy = self.generator.to(self.run.device), self.proxy.to(self.run.device)
        codes, features, locked = self._random_requests()
        warped = self.warp(codes, use_condition(features, locked))
        prediction, sizes, lock_loss = proxy.with_locks(generator, warped, features, locked)
        return (expected_cost(prediction, sizes, features).log() + self.drift_penalty(warped, codes) + lock_loss).mean()


def _copy_matching_layers(network: nn.Module, resource: str) -> None:
    """Copy whatever layers of another generator's network have the same shape."""
    own = network.state_dict()
    others = {key: torch.from_numpy(value) for key, value in load_arrays(resource).items()}
    matching = {key: value for key, value in others.items() if value.shape == own[key].shape}
    network.load_state_dict(matching, strict=False)


class PaperTrainer(_ComfortTrainer):
    """Fine-tunes the comfort proxy so that its terms sum to `paper_positive_loss`, and trains a warp on that.

    The paper knows no use and no setting, so everyone sits in the default one, and a chair keeps its seed's style.
    """

    condition, proxy_rate, proxy_decay = "paper", 6e-4, 1.0

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.warp = Warp.for_condition(self.generator, "paper")
        self.proxy = load_weights(ComfortProxy(self.generator), f"{name}-comfort-proxy")
        self.frozen.append(self.proxy.gauge)  # it already predicts a chair's sizes

    def proxy_loss(self, _: float) -> Tensor:
        """Return the deviance of a gamma distribution. It is least at the mean, which is what the paper reports."""
        batch, prediction = self._predict_batch(_BATCH)
        seated = batch["pushes"].isfinite()
        ratio = batch["pushes"][seated].clamp(min=1.0) / PAPER_KPA_PER_COST / prediction.terms[seated].sum(dim=1)
        return (ratio - ratio.log() - 1).mean() + prediction.failure_loss(batch["failed"])

    def warp_loss(self, _: float) -> Tensor:
        generator, proxy = self.generator.to(self.run.device), self.proxy.to(self.run.device)
        codes = generator.random_codes(_BATCH, 1.0, CHOSEN_SHARE)
        features = self._sits["facts"][torch.randint(self.count, (_BATCH,))].to(codes)
        locked = random_locks(_BATCH).to(codes)
        warped = self.warp(codes, use_condition(features, locked))
        prediction, sizes, lock_loss = proxy.with_locks(generator, warped, features, locked)
        cost = chair_cost(prediction.terms.sum(dim=1), *by_name(sizes, features))
        cost = cost + prediction.failure.sigmoid() * FAILED_COST
        drift = self.drift_penalty(warped, codes) + _PAPER_WEIGHT * (warped - codes).square().sum(dim=1)
        return (cost.log() + drift + lock_loss).mean()
