"""Searches near a conditioned chair against the simulator itself."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from cmaes import CMA
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks, complaints
from bodyaware_studio.cores import usable_cores
from bodyaware_studio.design.assessment import Assessment, assess, with_advised_footrest
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.generators.base import SEARCH_SPREADS
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.scoring.objective import group_cost
from bodyaware_studio.scoring.support import Support

# The budget counts chairs, not seconds or cores, so that the same input always gives the same chair.
_POPULATION = 8
# What a sitter feels, with about one standard deviation of each among chairs of parts.
_FIRST_SPREAD, _FURTHEST = 0.25, 2.0  # in standard deviations; staying near keeps the style
_ADDITIONS = {"arms": "open", "headrest": "pad", "foot_rail": "bar"}
_FINALISTS = 3
_WORTH_A_PART = 0.03  # of the cost


@dataclass(frozen=True, eq=False)
class Refined:
    chair: Chair
    unmet_locks: dict[str, float | None]  # the value reached instead; None if the chair has no such part

    @property
    def complaints(self) -> list[str]:
        return complaints(self.unmet_locks)


class _Judged(NamedTuple):
    cost: float
    shown: float  # what the user reads, which must not be traded away for a roomier seat
    chair: Chair


def refine(
    studio: Studio,
    design: Design,
    people: Sequence[Person],
    start: Tensor,
    support: Support,
    locks: Locks,
    progress: Progress | None = None,
) -> Refined:
    """Moves what is not locked, here or in `design`. The result is never worse than the chair of `start`."""
    design, progress = replace(design, locks=Locks(design.locks.values | locks.values)), progress or Progress()
    search = _Search(studio, design, people, support)
    first = studio.build(design, start, people, support)
    code, chair = _with_useful_parts(search, start, first, progress)
    names = search.free_names(chair)
    found = _evolved(lambda moves: search.tried(search.moved(code, chair, names, moves)), len(names), design, progress)

    def unmet(chair: Chair) -> dict[str, float | None]:
        return studio.unmet_locks(chair, design.locks)

    before, most = search.judged(first), search.tried(first).shown
    hopeful = [each for each in [search.tried(chair), *found] if each.shown <= most]
    for each in sorted(hopeful, key=lambda each: each.cost)[:_FINALISTS]:
        after = search.judged(search.finished(each.chair))
        is_better = after.cost <= before.cost and after.shown <= before.shown
        if is_better and unmet(after.chair).keys() <= unmet(first).keys():
            return Refined(after.chair, unmet(after.chair))
    return Refined(first, unmet(first))


class _Search:
    def __init__(self, studio: Studio, design: Design, people: Sequence[Person], support: Support) -> None:
        self.studio, self.design, self.people, self.support = studio, design, people, support
        self._sitters = [studio.sitter(person) for person in people]

    def judged(self, chair: Chair) -> _Judged:
        return self._summed(chair, [self.studio.sit(person, chair, self.support) for person in self.people], True)

    def tried(self, chair: Chair) -> _Judged:
        """Quicker, and safe on any thread. A chair of parts has yet to be sized and steadied, so it is not checked."""
        prepared = chair.prepare()
        results = [
            assess(sitter, chair, prepared, with_advised_footrest(self.support, sitter.body, prepared))
            for sitter in self._sitters
        ]
        return self._summed(chair, results, chair.construction is None)

    def _summed(self, chair: Chair, results: Sequence[Assessment], checked: bool) -> _Judged:
        cost = group_cost([result.cost(self.design, checked) for result in results])
        return _Judged(cost, sum(result.aimed_at(self.design) for result in results), chair)

    def free_names(self, chair: Chair) -> list[str]:
        present = load_generator(self.design.generator).searchable(self.studio.sizes(chair))
        return [name for name in SEARCH_SPREADS if name in present and name not in self.design.locks.values]

    def moved(self, code: Tensor, chair: Chair, names: list[str], moves: Array) -> Chair:
        by_name, locked = dict(zip(names, moves, strict=True)), self.design.locks.values
        return self.studio.with_generator(self.design, lambda each: each.perturbed(code, chair, by_name, locked))

    def finished(self, chair: Chair) -> Chair:
        load = self.studio.design_load(self.people, self.support)
        return chair.sized_for(load, self.design.locks.values, self.studio.prepared)


def _with_useful_parts(search: _Search, code: Tensor, chair: Chair, progress: Progress) -> tuple[Tensor, Chair]:
    """Adds arms, a headrest or a foot rail, where the user has not chosen and the part earns its place."""
    studio, design, generator = search.studio, search.design, load_generator(search.design.generator)
    lowest, bodies = search.tried(chair).cost, [studio.body(person) for person in search.people]
    for slot, choice in _ADDITIONS.items():
        progress.step("Refining", 0.0)
        own = generator.style_of(code)
        wanted = own._replace(**{slot: choice})
        if slot in design.style or getattr(own, slot) != "none" or not own.backed or wanted not in generator.styles:
            continue
        other = studio.warped_codes(replace(design, style=wanted._asdict()), bodies, search.support).mean(0, True)
        trial = search.tried(studio.drafted(design, other))
        if trial.cost < (1 - _WORTH_A_PART) * lowest:
            lowest, code, chair = trial.cost, other, trial.chair
    return code, chair


def _evolved(judge: Callable[[Array], _Judged], count: int, design: Design, progress: Progress) -> Iterator[_Judged]:
    """CMA-ES over moves in standard deviations. Each generation is shared out among the cores."""
    size, generations = max(count, 2), load_generator(design.generator).search_generations if count else 0
    bounds = np.tile([-_FURTHEST, _FURTHEST], (size, 1))
    optimiser = CMA(np.zeros(size), _FIRST_SPREAD, bounds, seed=0, population_size=_POPULATION)
    with ThreadPoolExecutor(usable_cores()) as pool:
        for generation in range(generations):
            progress.step("Refining", generation / generations)
            asked = [optimiser.ask() for _ in range(_POPULATION)]
            judged = list(pool.map(judge, (moves[:count] for moves in asked)))
            optimiser.tell([(moves, each.cost) for moves, each in zip(asked, judged, strict=True)])
            yield from judged
