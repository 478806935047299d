"""Searches plain chairs within absurdly wide bounds, to expose any bad chair that the score fails to penalise."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cmaes import CMA

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.design.assessment import Assessment, assess
from bodyaware_studio.evaluation.samples import WITHIN_DEGREES, WITHIN_M, shared_studio
from bodyaware_studio.evaluation.tables import print_table
from bodyaware_studio.reporting.rendering.pictures import contact_sheet, sit_picture, write_picture
from bodyaware_studio.scoring.fit_rules import seat_depths, seat_heights
from bodyaware_studio.scoring.support import HIGHEST_FOOTREST_M, Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.training.workers import Workers

SEARCHERS = (
    Person("small woman", "female", {"stature": 1.52, "weight": 50.0}),
    Person("average man", "male", {"stature": 1.76, "weight": 82.0}),
    Person("large man", "male", {"stature": 1.92, "weight": 110.0}),
)
_BOUNDS = {
    "height": (0.2, 0.8),
    "depth": (0.2, 0.7),
    "slope": (-10.0, 30.0),
    "back_angle": (80.0, 160.0),
    "back_height": (0.0, 0.9),
    "arm_height": (0.0, 0.45),
    "footrest": (-0.15, HIGHEST_FOOTREST_M),  # at a table only; under 0 is none
}
_MIN_PART_M = 0.04  # a back or an arm that is lower than this is left out
_POPULATION, _GENERATIONS = 20, 45


@dataclass(frozen=True)
class FreeSearch:
    """The search for one person's best plain chair in one use."""

    use: str
    person: Person

    def sizes(self, shares: Array) -> dict[str, float]:
        """Return the sizes that lie at these fractions of their bounds."""
        low, high = np.array(list(_BOUNDS.values())).T
        sizes = dict(zip(_BOUNDS, low + shares * (high - low), strict=True))
        return sizes | {"footrest": max(sizes["footrest"], 0.0) if USES[self.use].table else 0.0}

    def sit(self, sizes: dict[str, float]) -> Assessment:
        sitter = shared_studio().sitter(self.person)
        width = 1.2 * sitter.body.measured("seated_hip_breadth") + 0.02
        back = sizes["back_angle"] if sizes["back_height"] > _MIN_PART_M else None
        arms = sizes["arm_height"] if sizes["arm_height"] > _MIN_PART_M else None
        chair = plain_chair(sizes["height"], sizes["depth"], width, back, arms, sizes["slope"], sizes["back_height"])
        return assess(sitter, chair, chair.prepare(), Support(footrest=sizes["footrest"], use=self.use))

    def misses(self, sizes: dict[str, float]) -> dict[str, float]:
        """Return how far each size lies outside the use's range, in metres and degrees."""
        body, use, support = shared_studio().body(self.person), USES[self.use], Support()
        ranges = {
            "height": seat_heights(body, use.size_rules, support.shoe, 0.0, use.table),
            "depth": seat_depths(body),
            "slope": use.size_rules.slope,
            "back_angle": use.size_rules.back_angle,
        }
        return {name: sizes[name] - min(max(sizes[name], low), high) for name, (low, high) in ranges.items()}


def best_sizes(search: FreeSearch) -> dict[str, float]:
    """Return the best sizes that CMA-ES finds, starting from the middle of the bounds."""
    count, tried = len(_BOUNDS), []
    optimiser = CMA(np.full(count, 0.5), 0.25, np.tile([0.0, 1.0], (count, 1)), seed=0, population_size=_POPULATION)
    for _ in range(_GENERATIONS):
        asked = [optimiser.ask() for _ in range(_POPULATION)]
        tried += [(shares, search.sit(search.sizes(shares)).discomfort) for shares in asked]
        optimiser.tell(tried[-_POPULATION:])
    return search.sizes(min(tried, key=lambda each: each[1])[0])


def print_free_search(workers: Workers, out: Path | None) -> None:
    searches = [FreeSearch(use, person) for use in USES for person in SEARCHERS]
    rows, tiles = [], []
    for search, sizes in zip(searches, workers.map(best_sizes, searches, "Free search"), strict=True):
        misses, cells = search.misses(sizes), []
        for name, value in sizes.items():
            scale, within = (1, WITHIN_DEGREES) if name in ("slope", "back_angle") else (1000, WITHIN_M)
            miss = misses.get(name, 0.0)
            verdict = ", **outside**" if abs(miss) > within else ""
            note = f" ({scale * miss:+.0f}{verdict})" if abs(scale * miss) >= 0.5 else ""
            cells.append(f"{scale * value:z.0f}{note}")
        result = search.sit(sizes)
        rows.append([search.use, search.person.name, *cells, f"{result.discomfort:.2f}"])
        tiles.append((sit_picture(result), f"{search.use}\n{search.person.name}"))
    header = ["Use", "Sitter", "Height", "Depth", "Slope", "Back angle", "Back height", "Arms", "Footrest", "Score"]
    print_table("The free search, in mm and degrees (brackets: outside the use's range by this much)", header, rows)
    if out:
        write_picture(out / "free-search.jpg", contact_sheet(tiles, 2 * len(SEARCHERS)))
