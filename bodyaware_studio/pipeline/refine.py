"""Searches near a conditioned code against the simulator itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import PROPORTIONS
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.generators.base import CODE_SIZE, STYLE_CODE_SIZE
from bodyaware_studio.pipeline.assessment import Assessment, assess
from bodyaware_studio.pipeline.dimensions import DIMENSION_LABELS, dimensions
from bodyaware_studio.pipeline.request import Design, Locks, Support
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.pipeline.units import Units
from bodyaware_studio.pipeline.watch import Watch
from bodyaware_studio.sitting.seat import PreparedChair

# The budget counts chairs built, not seconds, so that the same input always gives the same chair.
_BUILDS = {"parts": 52, "implicit": 14, "points": 14}
_MOST_LOCKING_BUILDS = 30
# The VAE keeps each number of a form code about one proportion. These are the ones that a sitter feels.
_SEARCHED = (
    "seat_height",
    "seat_depth",
    "seat_dish",
    "back_recline",
    "seat_slope",
    "seat_cup",
    "back_lumbar",
    "lumbar_height",
    "arm_height",
    "seat_roll",
    "seat_width",
    "back_cup",
)
_LOCKED_BY = {
    "seat_height": "seat_height",
    "seat_depth": "seat_depth",
    "seat_width": "seat_width",
    "back_angle": "back_recline",
}
LOCK_TOLERANCES = {
    "seat_height": 0.002,
    "seat_depth": 0.002,
    "seat_width": 0.002,
    "back_angle": 0.25,
}  # 0.25° is 2 mm at a back's top
_FIRST_STEP, _FURTHEST = 0.6, 2.0  # in standard deviations; staying near keeps the style
_POSE_CM_PER_DISCOMFORT = 20.0
_TIPPING_PENALTY, _CRAMPED_PENALTY = 100.0, 20.0


@dataclass(frozen=True, eq=False)
class Refined:
    chair: Chair
    unmet_locks: dict[str, float | None]  # the value reached instead; None if the chair has no such part

    @property
    def complaints(self) -> list[str]:
        return [
            f"{DIMENSION_LABELS[name]} cannot be held: "
            + (
                "this chair has none."
                if value is None
                else f"the nearest that this style reaches is {Units().size(name, value)}."
            )
            for name, value in self.unmet_locks.items()
        ]


def group_cost(results: Sequence[Assessment], design: Design) -> float:
    """Half the mean and half the worst, so that a group's chair abandons no one."""
    costs = []
    for result in results:
        pose_error = None if design.target is None else result.pose_error_cm(design.target)
        cost = (
            result.discomfort if pose_error is None else 0.25 * result.discomfort + pose_error / _POSE_CM_PER_DISCOMFORT
        )
        unseated = result.scores is None
        # A seat narrower than the hips can score well, and is still no chair to hand to a client.
        cost += _CRAMPED_PENALTY * sum(max(1 - rule.value / rule.low, 0) for rule in result.fit[1:3])
        costs.append(cost + _TIPPING_PENALTY * (unseated or result.tipping is None or not result.tipping.passes))
    return float(np.mean(costs) + np.max(costs)) / 2


def _axis(proportion: str) -> Tensor:
    return torch.eye(CODE_SIZE)[None, STYLE_CODE_SIZE + list(PROPORTIONS).index(proportion)]


@dataclass(frozen=True, eq=False)
class _Trial:
    code: Tensor
    chair: Chair
    prepared: PreparedChair
    sizes: dict[str, float]


class _Search:
    def __init__(self, studio: Studio, design: Design, locks: Locks, watch: Watch) -> None:
        self._studio, self._generator, self._watch = studio, design.generator, watch
        self._wanted = dict(locks.values)
        self.builds, self.budget = 0, _BUILDS[design.generator]
        self._correction = torch.zeros(0, CODE_SIZE)

    def build(self, code: Tensor) -> _Trial:
        self._watch.step("Refining", min(self.builds / self.budget, 1.0))
        self.builds += 1
        chair = self._studio.build(self._generator, code)
        prepared = PreparedChair.of(chair.surface)
        return _Trial(code, chair, prepared, dimensions(prepared.seat) if prepared.seat else {})

    def misses(self, trial: _Trial) -> Tensor:
        """In tolerances, for each lock that this chair can have."""
        return torch.tensor(
            [(trial.sizes.get(name, np.inf) - value) / LOCK_TOLERANCES[name] for name, value in self._wanted.items()]
        ).float()

    def worst_miss(self, trial: _Trial) -> float:
        return max(self.misses(trial).abs().tolist(), default=0.0)

    def lock(self, trial: _Trial) -> _Trial:
        """Newton's method on the locked dimensions, with fresh slopes each time that it stalls."""
        self._wanted = {name: value for name, value in self._wanted.items() if name in trial.sizes}
        while self._wanted and self.builds < _MOST_LOCKING_BUILDS:
            axes = torch.cat([_axis(_LOCKED_BY[name]) for name in self._wanted])
            slopes = torch.stack(
                [(self.misses(self.build(trial.code + 0.4 * axis)) - self.misses(trial)) / 0.4 for axis in axes]
            )
            if not slopes.isfinite().all():
                break
            self._correction = torch.linalg.pinv(slopes) @ axes
            before, trial = trial, self.relock(trial, 5)
            if self.worst_miss(trial) < 1 or trial is before:
                break
        return trial

    def relock(self, trial: _Trial, attempts: int) -> _Trial:
        for _ in range(attempts):
            if not 0.7 < self.worst_miss(trial) < np.inf or not len(self._correction):
                break
            moved = self.build(trial.code - (self.misses(trial) @ self._correction).clamp(-2, 2))
            if not self.misses(moved).norm() < self.misses(trial).norm():
                break
            trial = moved
        return trial


def refine(
    studio: Studio,
    design: Design,
    people: Sequence[Person],
    start: Tensor,
    support: Support,
    locks: Locks,
    watch: Watch | None = None,
) -> Refined:
    """A pattern search. Without locks, the result is never worse than `start`."""
    search, sitters = _Search(studio, design, locks, watch or Watch()), [studio.sitter(person) for person in people]

    def judged(trial: _Trial) -> tuple[float, float]:
        """The cost, and what the user reads: it must not be traded away for a roomier seat."""
        results = [assess(sitter, trial.chair, trial.prepared, support) for sitter in sitters]
        shown = (each.discomfort if design.target is None else each.pose_error_cm(design.target) for each in results)
        return group_cost(results, design), sum(np.inf if value is None else value for value in shown)

    best = search.lock(search.build(start))
    home, allowed_miss = best.code, max(search.worst_miss(best), 1.0)
    lowest, shown_at_start = judged(best)
    search.budget += search.builds // 2
    held = {_LOCKED_BY[name] for name in locks.values}
    absent = {"arm_height"} - best.sizes.keys() | (
        set() if "back_angle" in best.sizes else {"back_recline", "back_lumbar", "lumbar_height", "back_cup"}
    )
    steps = {name: _FIRST_STEP for name in _SEARCHED if name not in held | absent}
    while search.builds < search.budget and max(map(abs, steps.values())) > 0.05:
        for name in list(steps):
            for _ in range(2):  # this way, then the other
                code = best.code + steps[name] * _axis(name)
                if search.builds < search.budget and (code - home).abs().max() <= _FURTHEST:
                    trial = search.relock(search.build(code), 2)
                    cost, shown = judged(trial) if search.worst_miss(trial) <= allowed_miss else (np.inf, np.inf)
                    if cost < lowest and shown <= shown_at_start:
                        best, lowest = trial, cost
                        break
                steps[name] *= -1
            else:
                steps[name] /= 2
    unmet = {
        name: best.sizes.get(name)
        for name, value in locks.values.items()
        if abs(best.sizes.get(name, np.inf) - value) > LOCK_TOLERANCES[name]
    }
    return Refined(best.chair, unmet)
