"""Trains a generator's comfort proxy, and the warp that fits its chairs to a body, a use and a setting."""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from bodyaware_studio.generators.base import Generator
from bodyaware_studio.generators.conditioning import BODY_FEATURES, SIZES, scaled, setting_features, use_condition
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.moulded import MouldedGenerator
from bodyaware_studio.generators.warp import Warp
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.shipped import load_arrays
from bodyaware_studio.training.conditioning.comfort_proxy import (
    ComfortProxy,
    Felt,
    discomfort_of,
    expected_cost,
    shared_style,
    with_absent_parts,
)
from bodyaware_studio.training.conditioning.requests import random_locks, random_support
from bodyaware_studio.training.conditioning.rounds import Learners, learn_in_rounds
from bodyaware_studio.training.conditioning.sits import CHOSEN_SHARE, EQUIPPED_SHARE, Round, Sits, pooled
from bodyaware_studio.training.recipes import COMFORT_STARTS_FROM
from bodyaware_studio.training.run import Run

# A moulded chair is slow to mesh, so more people sit in each.
_ROUNDS = {
    "parts": (
        Round(1500, 4, 2000, 1000),
        Round(4500, 2, 3000, 1500),
        Round(7500, 2, 4000, 2000),
        Round(7500, 2, 9000, 2000),
        Round(4500, 2, 6000, 7000),
    ),
    "implicit": (Round(750, 4, 1500, 1000), Round(1800, 4, 2500, 1500), Round(2700, 3, 5000, 5000)),
    "points": (Round(450, 4, 600, 600), Round(1500, 3, 2000, 1500), Round(1800, 3, 4000, 5000)),
}
_PROXY_BATCH, _WARP_BATCH, _SETTINGS = 384, 256, 4000
_SMALL_TERM = 0.3  # terms are compared in logs, above this
_LOCK_WEIGHT = 0.1
_CODE_WEIGHT, _PARTS_LOOK_WEIGHT, _MOULDED_LOOK_WEIGHT = 0.0002, 0.0015, 0.04


def drift(generator: Generator, warped: Tensor, codes: Tensor) -> Tensor:
    """How far a chair has left its seed. What only the eye sees should stay; what the body feels is nearly free."""
    looks = (generator.looks(warped) - generator.looks(codes)).square().sum(dim=1)
    weight = _MOULDED_LOOK_WEIGHT if isinstance(generator, MouldedGenerator) else _PARTS_LOOK_WEIGHT
    return weight * looks + _CODE_WEIGHT * nn.functional.huber_loss(warped, codes, reduction="none").sum(dim=1)


def with_locks(
    proxy: ComfortProxy, generator: Generator, codes: Tensor, facts: Tensor, locked: Tensor
) -> tuple[Felt, Tensor, Tensor]:
    """A lock will hold whatever the warp does, so the chair is judged with it. Also its sizes, and a loss for the
    locks that the code misses."""
    own = proxy.sizes(traits := generator.traits(codes))
    held = torch.where(locked.isfinite(), locked, own)
    sizes = with_absent_parts(generator, codes, held)
    missed = nn.functional.huber_loss(scaled(own, SIZES), scaled(held, SIZES), reduction="none", delta=0.5)
    felt = proxy(traits, shared_style(generator, codes), sizes, facts)
    return felt, sizes, _LOCK_WEIGHT * (missed * sizes.isfinite()).sum(dim=1)


class _TrainingSet:
    def __init__(self, run: Run, generator: Generator, proxy: ComfortProxy, warp: Warp, rounds: list[Sits]) -> None:
        self._run, self._generator, self._proxy, self._warp = run, generator, proxy, warp
        sits = pooled(rounds)
        self._sits = {name: torch.tensor(sits[name]) for name in ("codes", "facts", "sizes", "terms", "failed")}
        self._sits["traits"] = generator.traits(self._sits["codes"])
        self.count = len(sits["codes"])
        random = np.random.default_rng(run.seed)
        supports = [random_support(random) for _ in range(_SETTINGS)]
        self._settings = torch.tensor(np.array([setting_features(support) for support in supports])).float()
        self._uses = torch.tensor([list(USES).index(support.use) for support in supports])

    def proxy_loss(self, _: float) -> Tensor:
        rows = torch.randint(self.count, (_PROXY_BATCH,))
        codes, facts, sizes, terms, failed, traits = (each[rows].to(self._run.device) for each in self._sits.values())
        felt, seated = self._proxy(traits, shared_style(self._generator, codes), sizes, facts), terms[:, 0].isfinite()

        def wrong(predicted: Tensor, true: Tensor, rounding: float) -> Tensor:
            return nn.functional.smooth_l1_loss(predicted, true, beta=rounding, reduction="sum") / len(rows)

        measured = sizes.isfinite()
        of_sizes = wrong(scaled(self._proxy.sizes(traits), SIZES)[measured], scaled(sizes, SIZES)[measured], 0.05)
        predicted, true, facts = felt.terms[seated], terms[seated], facts[seated]
        of_terms = wrong((predicted + _SMALL_TERM).log(), (true + _SMALL_TERM).log(), 0.15)
        of_sum = wrong(discomfort_of(predicted, facts).log(), discomfort_of(true, facts).log(), 0.08)
        return of_terms + 4 * of_sum + of_sizes + nn.functional.binary_cross_entropy_with_logits(felt.failure, failed)

    def _requests(self) -> tuple[Tensor, Tensor, Tensor]:
        """Codes, facts and locks, each drawn by itself."""
        generator, rows = self._generator, torch.randint(_SETTINGS, (_WARP_BATCH,))
        bodies = self._sits["facts"][torch.randint(self.count, (_WARP_BATCH,)), : len(BODY_FEATURES)]
        codes, equipped = generator.random_codes(_WARP_BATCH, 1.0, CHOSEN_SHARE), torch.rand(len(rows)) < EQUIPPED_SHARE
        for number, use in enumerate(USES.values()):
            own = equipped & (self._uses[rows] == number)
            codes[own] = generator.equipped(codes[own], use.needs)
        return codes, torch.cat([bodies, self._settings[rows]], dim=1).to(codes), random_locks(len(rows)).to(codes)

    def warp_loss(self, _: float) -> Tensor:
        generator, proxy = self._generator.to(self._run.device), self._proxy.to(self._run.device)
        codes, facts, locked = self._requests()
        warped = self._warp(codes, use_condition(facts, locked))
        felt, sizes, missed = with_locks(proxy, generator, warped, facts, locked)
        return (expected_cost(felt, sizes, facts).log() + drift(generator, warped, codes) + missed).mean()


def _take_over(network: nn.Module, resource: str) -> None:
    """Copies whatever layers of another generator's network have the same shape."""
    own = network.state_dict()
    others = {key: torch.from_numpy(value) for key, value in load_arrays(resource).items()}
    fits = {key: value for key, value in others.items() if value.shape == own[key].shape}
    network.load_state_dict(fits, strict=False)


def condition_on_use(run: Run, name: str) -> None:
    generator = load_generator(name)
    proxy, warp = ComfortProxy(generator), Warp.for_condition(generator, "shape")
    if teacher := COMFORT_STARTS_FROM.get(name):
        _take_over(proxy, f"{teacher}-comfort-proxy")
        _take_over(warp, f"{teacher}-shape-warp")
    learners = Learners(proxy, warp, (generator,), proxy_rate=3e-3, proxy_decay=0.3)
    learn_in_rounds(run, name, "shape", _ROUNDS[name], learners, partial(_TrainingSet, run, generator, proxy, warp))
