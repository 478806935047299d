"""Searches among chairs with the simulator as the objective. Refining and fitting an existing chair both use it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from cmaes import CMA

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.cores import usable_cores
from bodyaware_studio.design.assessment import Assessment, assess, with_advised_footrest
from bodyaware_studio.design.balancing import rests_well
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.scoring.objective import FAILED_COST, group_cost
from bodyaware_studio.scoring.support import Support

# The budget counts chairs, not seconds or cores, so that the same input always gives the same chair.
_POPULATION = 8
_FINALISTS = 3  # the number of candidates that are sized and evaluated in full


class Candidate(NamedTuple):
    cost: float
    score: float  # the figure that the user sees, which must not get worse even if the cost falls
    chair: Chair
    is_usable: bool = True  # false if the foam bottoms out, or if a rocker rests badly


class Effort(NamedTuple):
    """How long and how widely CMA-ES searches. The last two are in standard deviations of each size."""

    generations: int
    first_sigma: float
    bound: float


class ChairSearch:
    """Judges chairs for some people in a setting. The `design` gives the target and the locks."""

    def __init__(self, studio: Studio, design: Design, people: Sequence[Person], support: Support) -> None:
        self.studio, self.design, self.people, self.support = studio, design, people, support
        self._sitters = [studio.sitter(each) for each in people]

    def evaluate(self, chair: Chair) -> Candidate:
        return self._candidate(chair, [self.studio.sit(person, chair, self.support) for person in self.people], True)

    def estimate(self, chair: Chair, prepared: PreparedChair | None = None) -> Candidate:
        """Evaluate a chair quickly, on any thread. The structural checks are skipped if it will be sized later."""
        prepared = prepared or chair.prepare()
        results = [
            assess(sitter, chair, prepared, with_advised_footrest(self.support, sitter, prepared))
            for sitter in self._sitters
        ]
        return self._candidate(chair, results, checked=chair.construction is None)

    def _candidate(self, chair: Chair, results: Sequence[Assessment], checked: bool) -> Candidate:
        cost = group_cost([result.cost(self.design, checked) for result in results])
        score = sum(result.target_score(self.design) for result in results)
        bottoms_out = any(each.scores.bottoms_out for each in results if each.scores)
        is_balanced = all(rests_well(each.rocking) for each in results if each.rocking)
        return Candidate(cost, score, chair, is_balanced and not bottoms_out)

    def evolve(
        self, moved: Callable[[dict[str, float]], Chair], names: Sequence[str], effort: Effort, progress: Progress
    ) -> Iterator[Candidate]:
        """Yield every candidate of a CMA-ES search over these sizes. Each generation is spread over the cores."""
        size, generations = max(len(names), 2), effort.generations if names else 0  # CMA-ES needs two dimensions
        bounds = np.tile([-effort.bound, effort.bound], (size, 1))
        optimiser = CMA(np.zeros(size), effort.first_sigma, bounds, seed=0, population_size=_POPULATION)
        with ThreadPoolExecutor(usable_cores()) as pool:
            for generation in range(generations):
                progress.step("Refining", generation / generations)
                vectors = [optimiser.ask() for _ in range(_POPULATION)]
                moves = [dict(zip(names, vector, strict=False)) for vector in vectors]
                candidates = list(pool.map(lambda each: self.estimate(moved(each)), moves))
                optimiser.tell([(vector, each.cost) for vector, each in zip(vectors, candidates, strict=True)])
                yield from candidates

    def best(self, first: Chair, candidates: Iterable[Candidate]) -> Chair:
        """Return the best candidate, sized for the sitters, if it is in no way worse than `first`, or else `first`.

        Only mending foam that bottoms out, or a rocker that rests badly, may cost any comfort.
        """
        studio, locks = self.studio, self.design.locks
        baseline, finalists = self.evaluate(first), list[Candidate]()
        worst_allowed, unmet = (
            self.estimate(first, studio.prepared(first)).score,
            studio.unmet_locks(first, locks).keys(),
        )

        def mends(candidate: Candidate) -> bool:
            return candidate.is_usable and not baseline.is_usable

        allowed = (each for each in candidates if each.is_usable >= baseline.is_usable)
        for candidate in (each for each in allowed if mends(each) or each.score <= worst_allowed):
            finalists = sorted([*finalists, candidate], key=lambda each: (not each.is_usable, each.cost))
            del finalists[_FINALISTS:]  # meshes can be large
        for candidate in finalists:
            load = studio.design_load(self.people, self.support, candidate.chair.scale)
            final = self.evaluate(candidate.chair.sized_for(load, locks.values, studio.prepared))
            is_better = final.cost <= baseline.cost and final.score <= baseline.score
            is_better &= final.is_usable >= baseline.is_usable
            is_better |= mends(final) and final.cost < baseline.cost + FAILED_COST / 2  # it has not begun to fail
            if is_better and studio.unmet_locks(final.chair, locks).keys() <= unmet:
                return final.chair
        return first
