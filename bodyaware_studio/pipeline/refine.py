"""Searches near a conditioned chair against the simulator itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.generators.moulded import FORM_AXES
from bodyaware_studio.pipeline.assessment import Assessment, assess
from bodyaware_studio.pipeline.dimensions import sizes_of
from bodyaware_studio.pipeline.locks import Locks, complaints
from bodyaware_studio.pipeline.making import make_chair, prepared_afresh
from bodyaware_studio.pipeline.request import Design, Support
from bodyaware_studio.pipeline.studio import Studio
from bodyaware_studio.pipeline.watch import Watch

# The budget counts chairs built, not seconds, so that the same input always gives the same chair.
_BUILDS = {"parts": 70, "implicit": 14, "points": 14}
# What a sitter feels, most telling first, with about one standard deviation of each among chairs of parts.
_SEARCHED = {
    "seat_height": 0.035, "seat_depth": 0.04, "seat_dish": 0.006, "back_angle": 6.0, "seat_slope": 2.8,
    "seat_cup": 0.01, "back_lumbar": 0.008, "lumbar_height": 0.026, "arm_height": 0.027, "seat_roll": 0.006,
    "seat_width": 0.045, "back_cup": 0.015,
}  # fmt: skip
_OF_BACK = {"back_angle", "back_lumbar", "lumbar_height", "back_cup"}
_FIRST_STEP, _FURTHEST = 0.6, 2.0  # in standard deviations; staying near keeps the style
_POSE_CM_PER_DISCOMFORT = 20.0
_UNSOUND_PENALTY, _CRAMPED_PENALTY = 100.0, 20.0

_Moves = dict[str, float]  # in standard deviations


@dataclass(frozen=True, eq=False)
class Refined:
    chair: Chair
    unmet_locks: dict[str, float | None]  # the value reached instead; None if the chair has no such part

    @property
    def complaints(self) -> list[str]:
        return complaints(self.unmet_locks)


def group_cost(results: Sequence[Assessment], design: Design, finished: bool = True) -> float:
    """Half the mean and half the worst, so that a group's chair abandons no one.

    A chair that is not `finished` has yet to be sized and steadied, so it is not blamed for that.
    """
    costs = []
    for result in results:
        pose_error = None if design.target is None else result.pose_error_cm(design.target)
        cost = (
            result.discomfort if pose_error is None else 0.25 * result.discomfort + pose_error / _POSE_CM_PER_DISCOMFORT
        )
        # A seat narrower than the hips can score well, and is still no chair to hand to a client.
        room = [rule for rule in result.fit if rule.dimension in ("seat_depth", "seat_width")]
        cost += _CRAMPED_PENALTY * sum(max(1 - rule.value / rule.low, 0) for rule in room)
        costs.append(cost + _UNSOUND_PENALTY * (result.scores is None or (finished and not result.is_sound)))
    return float(np.mean(costs) + np.max(costs)) / 2


def refine(
    studio: Studio,
    design: Design,
    people: Sequence[Person],
    start: Tensor,
    support: Support,
    locks: Locks,
    watch: Watch | None = None,
) -> Refined:
    """Moves what is not locked, here or in `design`. The result is never worse than the chair of `start`."""
    design = replace(design, locks=Locks(design.locks.values | locks.values))
    sitters = [studio.sitter(person) for person in people]
    first = studio.build(design, start, people, support)
    tree, sizes = first.tree, sizes_of(first, studio.prepared(first).seat)

    def judged(chair: Chair, finished: bool) -> tuple[float, float]:
        """The cost, and what the user reads: it must not be traded away for a roomier seat."""
        prepared = prepared_afresh(chair)
        results = [assess(sitter, chair, prepared, support) for sitter in sitters]
        shown = (each.discomfort if design.target is None else each.pose_error_cm(design.target) for each in results)
        return group_cost(results, design, finished), sum(np.inf if value is None else value for value in shown)

    def moved(moves: _Moves) -> Chair:
        if tree:
            plan = tree.blueprint
            values = {
                name: round(plan[name] + move * _SEARCHED[name], 1 if _SEARCHED[name] > 1 else 3)
                for name, move in moves.items()
            }
            return Chair.of(draft(plan.changed(values, design.locks.values)))
        code = start.clone()
        for name, move in moves.items():
            code[0, FORM_AXES[name]] += move
        return studio.build(design, code, people)

    absent = (
        _SEARCHED.keys() - sizes.keys()
        if tree
        else {"arm_height"} - sizes.keys() | (set() if "back_angle" in sizes else _OF_BACK)
    )
    free = [name for name in _SEARCHED if name not in absent and name not in design.locks.values]
    moves = _pattern_search(
        lambda moves: judged(moved(moves), not tree), free, _BUILDS[design.generator], watch or Watch()
    )
    best = moved(moves)
    if best.tree:
        best = make_chair(best.tree.blueprint, design.locks, *studio.heaviest(people, support), studio.prepared)
    (cost, shown), (cost_before, shown_before) = judged(best, True), judged(first, True)
    unmet, unmet_before = (design.locks.unmet(sizes_of(each, studio.prepared(each).seat)) for each in (best, first))
    better = cost <= cost_before and shown <= shown_before and unmet.keys() <= unmet_before.keys()
    return Refined(best, unmet) if better else Refined(first, unmet_before)


def _pattern_search(
    judge: Callable[[_Moves], tuple[float, float]], names: list[str], budget: int, watch: Watch
) -> _Moves:
    best, steps, builds = dict.fromkeys(names, 0.0), dict.fromkeys(names, _FIRST_STEP), 0
    lowest, shown_at_start = judge(best)
    while builds < budget and max(map(abs, steps.values()), default=0) > 0.05:
        for name in names:
            for _ in range(2):  # this way, then the other
                trial = best | {name: best[name] + steps[name]}
                if builds < budget and abs(trial[name]) <= _FURTHEST:
                    watch.step("Refining", builds / budget)
                    builds, (cost, shown) = builds + 1, judge(trial)
                    if cost < lowest and shown <= shown_at_start:
                        best, lowest = trial, cost
                        break
                steps[name] *= -1
            else:
                steps[name] /= 2
    return best
