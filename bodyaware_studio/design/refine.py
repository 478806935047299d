"""Refines a conditioned chair by searching near it, with the simulator as the objective."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from torch import Tensor

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks, describe_unmet
from bodyaware_studio.design.balancing import roughly_balanced
from bodyaware_studio.design.foam import with_foam_like
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.search import ChairSearch, Effort
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.generators.base import SEARCH_SPREADS
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.scoring.support import Support

_FIRST_SIGMA, _BOUND = 0.25, 2.0  # staying near the start keeps the style
_OPTIONAL_PARTS = {"arms": "open", "headrest": "pad", "foot_rail": "bar"}
_MIN_GAIN_OF_A_PART = 0.03  # as a share of the cost


@dataclass(frozen=True, eq=False)
class Refined:
    chair: Chair
    unmet_locks: dict[str, float | None]  # the value that was reached instead, or None if the chair has no such part

    @property
    def complaints(self) -> list[str]:
        return describe_unmet(self.unmet_locks)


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
    design, progress = replace(design, locks=Locks(design.locks.values | locks.values)), progress or Progress()
    search, generator = ChairSearch(studio, design, people, support), load_generator(design.generator)
    first, locked = studio.build(design, start, people, support), design.locks.values
    code, chair = _with_useful_parts(search, start, first, progress)

    def moved(moves: dict[str, float]) -> Chair:
        return studio.with_generator(design, lambda each: each.perturbed(code, chair, moves, locked))

    present = generator.searchable(studio.sizes(chair))
    names = [name for name in SEARCH_SPREADS if name in present and name not in locked]
    evolved = search.evolve(moved, names, Effort(generator.search_generations, _FIRST_SIGMA, _BOUND), progress)
    best = search.best(first, chain([search.estimate(chair)], evolved))
    return Refined(best, studio.unmet_locks(best, design.locks))


def _with_useful_parts(search: ChairSearch, code: Tensor, chair: Chair, progress: Progress) -> tuple[Tensor, Chair]:
    """Add arms, a headrest or a foot rail, where the user has left that open and the part lowers the cost."""
    studio, design, support = search.studio, search.design, search.support
    generator, bodies = load_generator(design.generator), [studio.body(person) for person in search.people]
    lowest = search.estimate(chair).cost
    for slot, choice in _OPTIONAL_PARTS.items():
        progress.step("Refining", 0.0)
        style = generator.style_of(code)
        wanted = style._replace(**{slot: choice})
        is_open = slot not in design.style and getattr(style, slot) == "none"
        if is_open and style.backed and wanted in generator.styles:
            other = studio.warped_codes(replace(design, style=wanted._asdict()), bodies, support).mean(0, True)
            draft = studio.draft_chair(design, other, scale=chair.scale)
            draft = with_foam_like(studio.raised(design, draft, bodies, support), [chair], bodies, support, design)
            trial = search.estimate(roughly_balanced(draft, bodies, support, design.locks.values))
            if trial.cost < (1 - _MIN_GAIN_OF_A_PART) * lowest:
                lowest, code, chair = trial.cost, other, trial.chair
    return code, chair
