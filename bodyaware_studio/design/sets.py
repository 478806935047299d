"""Matching sets: a chair for each member of a household, alike in all that shows and fitted in all that does not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import repeat

import numpy as np

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.dimensions import dimensions, sizes_of
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import STRUCTURAL, Locks, lockable
from bodyaware_studio.chairs.materials import STACKED_PLYWOOD
from bodyaware_studio.chairs.proportions import ranges
from bodyaware_studio.chairs.stretching import reshaped
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.request import Design, Support
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.parts_chair import make_chair
from bodyaware_studio.generators.loading import load_generator

LARGEST_SET = 24
# What the eye does not compare from chair to chair: the table hides the seats, and the sitter the small of the back.
UNSEEN = (
    "seat_height", "seat_depth", "seat_slope", "seat_cup", "seat_dish", "seat_roll", "back_lumbar", "lumbar_height",
    "arm_height", "foot_rail_drop",
)  # fmt: skip
_ROUNDS, _LEVEL_M = 8, 0.0007


@dataclass(frozen=True, eq=False)
class MatchingSet:
    """`design` has all that the chairs share chosen or locked, but for their sections and their overall height."""

    design: Design
    people: tuple[Person, ...]
    support: Support
    chairs: tuple[Chair, ...]

    def seated(self, studio: Studio) -> tuple[Assessment, ...]:
        """Each person in their own chair."""
        return seat_each(studio, tuple(zip(self.people, self.chairs, repeat(self.support))))


@lru_cache(maxsize=3)
def seat_each(studio: Studio, members: tuple[tuple[Person, Chair, Support], ...]) -> tuple[Assessment, ...]:
    return tuple(studio.sit(*member) for member in members)


def check_household(people: Sequence[Person]) -> None:
    if not 0 < len(people) <= LARGEST_SET:
        raise InputError(f"A matching set is for 1 to {LARGEST_SET} people, and there are {len(people)}.")


def matching_set(
    studio: Studio,
    design: Design,
    people: Sequence[Person],
    support: Support | None = None,
    progress: Progress | None = None,
) -> MatchingSet:
    """What shows is midway between the members' own chairs, but for the width, which is that of the widest."""
    check_household(people)
    support, progress = support or Support(), progress or Progress()
    codes = studio.warped_codes(design, [studio.body(person) for person in people], support)

    def sizes(chair: Chair) -> dict[str, float]:
        return sizes_of(chair, studio.prepared(chair).seat)

    shown = sizes(studio.drafted(design, codes.mean(dim=0, keepdim=True)))
    shown["seat_width"] = max(sizes(studio.drafted(design, code)).get("seat_width", 0) for code in codes.split(1))
    # A stool has no back to take up the difference, so its arms' height shows.
    own = {*UNSEEN, *STRUCTURAL, "back_height"} - (set() if "back_height" in shown else {"arm_height"})
    locks = {name: lockable(name, value) for name, value in shown.items() if name not in own}
    style = load_generator(design.generator).style_of(codes[:1])._asdict()
    shared = replace(design, style=style, locks=Locks(locks | design.locks.values))
    chairs = []
    for done, person in enumerate(people):
        progress.step("Making the set", done / len(people))
        chairs.append(studio.conditioned(shared, person, support))
    return _evened(studio, MatchingSet(shared, tuple(people), support, tuple(chairs)))


def refined_set(studio: Studio, made: MatchingSet, progress: Progress | None = None) -> MatchingSet:
    """Each chair is searched in what does not show. The set is kept as it was unless it gains as a whole."""
    chairs, support = [], made.support
    for person, chair in zip(made.people, made.chairs, strict=True):
        # It is set afterwards by the overall height, so nothing may be gained by it.
        back = sizes_of(chair, studio.prepared(chair).seat).get("back_height")
        free = back and "back_height" not in made.design.locks.values
        locks = Locks({"back_height": lockable("back_height", back)} if back and free else {})
        code = studio.code(made.design, person, support)
        chairs.append(refine(studio, made.design, [person], code, support, locks, progress).chair)

    def cost(each: MatchingSet) -> float:
        return sum(sit.cost(made.design) for sit in each.seated(studio))

    return min(made, _evened(studio, replace(made, chairs=tuple(chairs))), key=cost)


def carved_set(studio: Studio, made: MatchingSet, progress: Progress | None = None) -> MatchingSet:
    pairs = zip(made.people, made.chairs, strict=True)
    chairs = tuple(carve(studio, chair, [person], made.support, made.design.locks, progress) for person, chair in pairs)
    # A moulded seat is only cut into; one of parts may have been thickened.
    return _evened(studio, replace(made, chairs=chairs)) if chairs[0].tree else replace(made, chairs=chairs)


def overall_height(chair: Chair) -> float:
    return float(chair.surface.bounds[1, 1])


def _evened(studio: Studio, made: MatchingSet) -> MatchingSet:
    """Gives all the chairs one overall height, and the stoutest sections and the widest stance that any needs."""
    locks, chairs = made.design.locks, made.chairs
    has_back = "back_height" in sizes_of(chairs[0], studio.prepared(chairs[0]).seat)
    lever = next((name for name in ("back_height", "seat_height")[not has_back :] if name not in locks.values), None)
    for _ in range(_ROUNDS):
        plans = [chair.tree.blueprint for chair in chairs if chair.tree]
        stoutest = (
            {name: max(plan[name] for plan in plans) for name in plans[0].values.keys() & STRUCTURAL} if plans else {}
        )
        lifts, stacked = _lifts(chairs, plans, lever), [plan.seat_grain == STACKED_PLYWOOD for plan in plans]
        alike = len(set(stacked)) < 2 and all(plan[name] == stoutest[name] for plan in plans for name in stoutest)
        if np.ptp(lifts) < 2 * _LEVEL_M and alike:
            break
        if any(stacked):
            chairs = tuple(Chair.of(draft(replace(plan, seat_grain=STACKED_PLYWOOD))) for plan in plans)
        chairs = tuple(
            _lifted(studio, made, person, chair, stoutest, {lever: lift} if lever else {})
            for person, chair, lift in zip(made.people, chairs, lifts, strict=True)
        )
    return replace(made, chairs=chairs)


def _lifts(chairs: Sequence[Chair], plans: Sequence[Blueprint], lever: str | None) -> list[float]:
    """Towards their mean height, or the nearest to it that every chair can reach."""
    tops = np.array([overall_height(chair) for chair in chairs])
    if lever is None:
        return [0.0] * len(chairs)
    wanted = tops.mean()
    if plans:
        # The rules that keep the arms on the posts and a headrest behind the head set a floor of their own.
        lowest = [replace(plan, values={**plan.values, lever: 0.0}) for plan in plans]
        least = [each.changed({}, each.values.keys() - {lever})[lever] for each in lowest]
        rest, most = tops - [plan[lever] for plan in plans], ranges(plans[0].style)[lever][1]
        wanted = max(min(wanted, (rest + most).min()), (rest + least).max())
    return [float(wanted - top) for top in tops]


def _lifted(
    studio: Studio, made: MatchingSet, person: Person, chair: Chair, sections: dict[str, float], lifts: dict[str, float]
) -> Chair:
    locks = made.design.locks
    if chair.tree:
        plan = chair.tree.blueprint
        plan = plan.changed(sections | {name: plan[name] + lift for name, lift in lifts.items()}, locks.values)
        return make_chair(plan, locks, *studio.heaviest([person], made.support), studio.prepared)
    seat = studio.prepared(chair).seat
    sizes = dimensions(seat) if seat else {}
    wanted = {name: lockable(name, sizes[name] + lift) for name, lift in lifts.items() if name in sizes}
    return reshaped(chair, Locks(locks.values | wanted), studio.prepared)
