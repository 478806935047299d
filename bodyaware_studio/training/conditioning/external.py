"""Makes anyone's generator body-aware within a budget of time, by the rounds that condition our own."""

import math
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.conditioning import SIZES, condition_features, use_condition
from bodyaware_studio.generators.external import ExternalGenerator, MeshDecoder
from bodyaware_studio.generators.warp import Warp
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.conditioning.for_comfort import UseTrainer
from bodyaware_studio.training.conditioning.requests import invented_adults
from bodyaware_studio.training.conditioning_plans import ConditioningPlan, Round
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.workers import Workers

_LONGEST_MINUTES = 24 * 60
# The proxy starts from that of a shipped generator, which already knows how a chair's sizes feel to a body.
_PLAN = ConditioningPlan(use_starts_from="implicit", appearance_weight=0.004)
_FIRST_ROUND = Round(chairs=12, sitters=4, proxy_steps=20, warp_steps=20)  # it measures how long each step takes
_ROUND_SHARES = (0.25, 0.4, 0.95)  # of the time that is then left
_STEP_SHARES = np.array([0.55, 0.25, 0.2])  # of a round: for the sits, the proxy and the warp


class BodyWarp:
    """Moves a generator's code towards a chair that suits a person. Call it as `warp(z, person, support)`."""

    def __init__(self, generator: ExternalGenerator, network: Warp) -> None:
        self._generator, self._network, self._studio = generator, network, Studio(device="cpu")

    @torch.inference_mode()
    def __call__(self, z: Array, person: Person, support: Support | None = None) -> Array:
        size = self._generator.geometry_size
        if np.shape(z) != (size,) or not np.isfinite(z).all():
            raise InputError(f"z: it must be {size} numbers.")
        features = condition_features([self._studio.body(person)], support or Support())
        condition = use_condition(features, torch.full((1, len(SIZES)), math.nan))
        codes = self._generator.codes_of(torch.tensor(np.array([z]), dtype=torch.float32))
        return np.array(self._network(codes, condition)[0, :size].tolist())


class _Trainer(UseTrainer):
    proxy_rate = 1.5e-3

    def draw_people(self, count: int, random: np.random.Generator) -> list[Person]:
        return invented_adults(count, random)


def affordable_round(last: Round, seconds: Array, budget: float) -> Round:
    """Return the round that takes `budget` seconds, going by those that the three steps of the last one took."""
    rates = np.array([last.chairs, last.proxy_steps, last.warp_steps]) / seconds
    chairs, proxy_steps, warp_steps = np.maximum(rates * _STEP_SHARES * budget, (4, 20, 20)).astype(int).tolist()
    return Round(chairs, last.sitters, proxy_steps, warp_steps)


def condition(generator: MeshDecoder, minutes: float = 5.0, seed: int = 0) -> BodyWarp:
    """Train a warp for a generator of chairs, in about this many minutes, by seating invented adults in its meshes."""
    if not 0 < minutes <= _LONGEST_MINUTES:
        raise InputError(f"minutes: {minutes:g} is outside 0 to {_LONGEST_MINUTES}.")
    deadline = time.monotonic() + 60 * minutes
    # The generator stays in this process, since it may not survive pickling. No survey is read.
    with (
        tempfile.TemporaryDirectory(prefix="bodyaware-") as folder,
        torch.random.fork_rng(devices=[]),
        torch.enable_grad(),
    ):
        torch.manual_seed(seed)
        external, run = ExternalGenerator(generator), Run(Path(), Path(folder), seed, workers=Workers(1), stage="round")
        trainer, size = _Trainer(run, "external", (external, _PLAN)), _FIRST_ROUND
        seconds = trainer.train_round(size)
        for share in _ROUND_SHARES:
            size = affordable_round(size, seconds, share * (deadline - time.monotonic()))
            seconds = trainer.train_round(size)
    return BodyWarp(external, trainer.warp.eval())
