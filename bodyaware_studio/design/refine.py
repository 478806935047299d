"""Refines a conditioned chair by searching near it, with the simulator as the objective."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from cmaes import CMA
from torch import Tensor

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks, describe_unmet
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
_FIRST_SIGMA, _BOUND = 0.25, 2.0  # in standard deviations; staying near the start keeps the style
_OPTIONAL_PARTS = {"arms": "open", "headrest": "pad", "foot_rail": "bar"}
_MIN_GAIN_OF_A_PART = 0.03  # as a share of the cost
_FINALISTS = 3  # the number of candidates that are sized and evaluated in full


@dataclass(frozen=True, eq=False)
class Refined:
    chair: Chair
    unmet_locks: dict[str, float | None]  # the value that was reached instead, or None if the chair has no such part

    @property
    def complaints(self) -> list[str]:
        return describe_unmet(self.unmet_locks)


class _Candidate(NamedTuple):
    cost: float
    score: float  # the figure that the user sees, which must not get worse even if the cost falls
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
    """Optimise the sizes that neither `locks` nor the design lock. The result is never worse than `start`'s chair."""
    design = replace(design, locks=Locks(design.locks.values | locks.values))
    search = _Search(studio, design, people, support, progress or Progress())
    first = studio.build(design, start, people, support)
    code, chair = search.add_useful_parts(start, first)
    baseline, worst_allowed = search.evaluate(first), search.estimate(first).score
    candidates = [each for each in [search.estimate(chair), *search.evolve(code, chair)] if each.score <= worst_allowed]
    unmet_at_first, load = studio.unmet_locks(first, design.locks), studio.design_load(people, support, first.scale)
    for candidate in sorted(candidates, key=lambda each: each.cost)[:_FINALISTS]:
        final = search.evaluate(candidate.chair.sized_for(load, design.locks.values, studio.prepared))
        unmet = studio.unmet_locks(final.chair, design.locks)
        if final.cost <= baseline.cost and final.score <= baseline.score and unmet.keys() <= unmet_at_first.keys():
            return Refined(final.chair, unmet)
    return Refined(first, unmet_at_first)


class _Search:
    def __init__(
        self, studio: Studio, design: Design, people: Sequence[Person], support: Support, progress: Progress
    ) -> None:
        self.studio, self.design, self.people, self.support, self.progress = studio, design, people, support, progress
        self._generator, self._sitters = load_generator(design.generator), [studio.sitter(each) for each in people]

    def evaluate(self, chair: Chair) -> _Candidate:
        return self._candidate(chair, [self.studio.sit(person, chair, self.support) for person in self.people], True)

    def estimate(self, chair: Chair) -> _Candidate:
        """Evaluate a chair quickly, on any thread. The structural checks are skipped if it will be sized later."""
        prepared = chair.prepare()
        results = [
            assess(sitter, chair, prepared, with_advised_footrest(self.support, sitter, prepared))
            for sitter in self._sitters
        ]
        return self._candidate(chair, results, checked=chair.construction is None)

    def _candidate(self, chair: Chair, results: Sequence[Assessment], checked: bool) -> _Candidate:
        cost = group_cost([result.cost(self.design, checked) for result in results])
        return _Candidate(cost, sum(result.target_score(self.design) for result in results), chair)

    def add_useful_parts(self, code: Tensor, chair: Chair) -> tuple[Tensor, Chair]:
        """Add arms, a headrest or a foot rail, where the user has left that open and the part lowers the cost."""
        studio, design = self.studio, self.design
        lowest, bodies = self.estimate(chair).cost, [studio.body(person) for person in self.people]
        for slot, choice in _OPTIONAL_PARTS.items():
            self.progress.step("Refining", 0.0)
            style = self._generator.style_of(code)
            wanted = style._replace(**{slot: choice})
            is_open = slot not in design.style and getattr(style, slot) == "none"
            if is_open and style.backed and wanted in self._generator.styles:
                other = studio.warped_codes(replace(design, style=wanted._asdict()), bodies, self.support).mean(0, True)
                draft = studio.draft_chair(design, other, scale=chair.scale)
                trial = self.estimate(studio.raised(design, draft, bodies, self.support))
                if trial.cost < (1 - _MIN_GAIN_OF_A_PART) * lowest:
                    lowest, code, chair = trial.cost, other, trial.chair
        return code, chair

    def evolve(self, code: Tensor, chair: Chair) -> Iterator[_Candidate]:
        """Yield every candidate of a CMA-ES search over the free sizes. Each generation is spread over the cores."""
        locked, present = self.design.locks.values, self._generator.searchable(self.studio.sizes(chair))
        names = [name for name in SEARCH_SPREADS if name in present and name not in locked]

        def estimate(vector: Array) -> _Candidate:
            moves = dict(zip(names, vector, strict=False))
            moved = self.studio.with_generator(self.design, lambda each: each.perturbed(code, chair, moves, locked))
            return self.estimate(moved)

        size = max(len(names), 2)  # CMA-ES needs two dimensions
        generations = self._generator.search_generations if names else 0
        bounds = np.tile([-_BOUND, _BOUND], (size, 1))
        optimiser = CMA(np.zeros(size), _FIRST_SIGMA, bounds, seed=0, population_size=_POPULATION)
        with ThreadPoolExecutor(usable_cores()) as pool:
            for generation in range(generations):
                self.progress.step("Refining", generation / generations)
                vectors = [optimiser.ask() for _ in range(_POPULATION)]
                candidates = list(pool.map(estimate, vectors))
                optimiser.tell([(vector, each.cost) for vector, each in zip(vectors, candidates, strict=True)])
                yield from candidates
