"""Makes matching sets: chairs that look alike, but whose hidden sizes each fit one member of a household."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import repeat

import numpy as np
import torch

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import STRUCTURAL, Locks, round_for_lock
from bodyaware_studio.chairs.proportions import FOAM_PROPORTIONS, scaled_value
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.balancing import roughly_balanced
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.refine import refine
from bodyaware_studio.design.request import check_household
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.scoring.support import Support

# These may differ within a set, because the table hides the seats and the sitters hide the lumbar curves.
# Covers hide the foam.
HIDDEN_SIZES = (
    "seat_height", "seat_depth", "seat_slope", "seat_cup", "seat_dish", "dish_position", "seat_roll", "back_lumbar",
    "lumbar_height", "arm_height", "foot_rail_drop", "headrest_reach", "runner_radius", *FOAM_PROPORTIONS,
)  # fmt: skip
_CHILDS_EXTRAS = {"foot_rail_drop", "foot_rail_size", "leg_splay"}  # which the adults' chairs of a set may lack
_ROUNDS, _HEIGHT_TOLERANCE_M = 8, 0.0007
_LEAST_FULL_SCALE = 0.95  # a smaller chair is plainly a child's, and is not brought to the others' height


@dataclass(frozen=True, eq=False)
class MatchingSet:
    """A chair for each person. `design` has the style that they share, and the user's locks."""

    design: Design
    people: tuple[Person, ...]
    support: Support
    chairs: tuple[Chair, ...]
    shared: dict[str, float] = field(default_factory=dict)  # the visible sizes of an adult's chair in the set

    def design_at(self, scale: float) -> Design:
        """Return the design of a chair of this scale, with the shared sizes locked in proportion."""
        locks = {name: round_for_lock(name, scaled_value(name, value, scale)) for name, value in self.shared.items()}
        return replace(self.design, locks=Locks(locks | self.design.locks.values))

    def seated(self, studio: Studio) -> tuple[Assessment, ...]:
        """Seat each person in their own chair."""
        return seat_each(studio, tuple(zip(self.people, self.chairs, repeat(self.support))))


@lru_cache(maxsize=3)
def seat_each(studio: Studio, members: tuple[tuple[Person, Chair, Support], ...]) -> tuple[Assessment, ...]:
    return tuple(studio.sit(*member) for member in members)


def matching_set(
    studio: Studio,
    design: Design,
    people: Sequence[Person],
    support: Support | None = None,
    progress: Progress | None = None,
) -> MatchingSet:
    """Make a set whose visible sizes are the mean of the members' own chairs, and whose width is the largest."""
    check_household(people)
    support, progress = support or Support(), progress or Progress()
    design = design.for_setting(support)
    codes = torch.cat([studio.code(design, person, support) for person in people])
    mean, bodies = studio.draft_chair(design, codes.mean(dim=0, keepdim=True)), [*map(studio.body, people)]
    visible = studio.sizes(
        roughly_balanced(mean, [max(bodies, key=lambda body: body.size)], support, design.locks.values)
    )
    visible["seat_width"] = max(
        studio.sizes(studio.draft_chair(design, code)).get("seat_width", 0) for code in codes.split(1)
    )
    # A stool has no back to take up the difference, so its arms' height shows.
    own = {*HIDDEN_SIZES, *STRUCTURAL, "back_height"} - (set() if "back_height" in visible else {"arm_height"})
    style = (mean.tree.blueprint.style if mean.tree else load_generator(design.generator).style_of(codes[:1]))._asdict()
    del style["foot_rail"]  # at one table, a child needs a rail and an adult does not
    shared = {name: value for name, value in visible.items() if name not in own}
    made = MatchingSet(replace(design, style=style | design.style), tuple(people), support, (), shared)
    chairs = []
    for done, person in enumerate(people):
        progress.step("Making the set", done / len(people))
        chairs.append(studio.conditioned(made.design_at(studio.scale(design, [studio.body(person)])), person, support))
    return _harmonised(studio, replace(made, chairs=tuple(chairs)))


def refined_set(studio: Studio, made: MatchingSet, progress: Progress | None = None) -> MatchingSet:
    """Refine the hidden sizes of each chair. The set is returned unchanged unless its total cost falls."""
    chairs, support = [], made.support
    for person, chair in zip(made.people, made.chairs, strict=True):
        # The common overall height will set the back's height again, so the search must not rely on moving it.
        back, design = studio.sizes(chair).get("back_height"), made.design_at(chair.scale)
        locks = Locks({"back_height": round_for_lock("back_height", back)} | design.locks.values if back else {})
        code = studio.code(design, person, support)
        chairs.append(refine(studio, design, [person], code, support, locks, progress).chair)

    def cost(each: MatchingSet) -> float:
        return sum(sit.cost(made.design) for sit in each.seated(studio))

    return min(made, _harmonised(studio, replace(made, chairs=tuple(chairs))), key=cost)


def carved_set(studio: Studio, made: MatchingSet, progress: Progress | None = None) -> MatchingSet:
    def style_of(chair: Chair) -> tuple[frozenset[str], bool]:
        return frozenset(chair.parameter_ranges.keys() - _CHILDS_EXTRAS), "back_height" in studio.sizes(chair)

    if len(set(map(style_of, made.chairs))) > 1:
        raise InputError("The chairs of a matching set must be of one style.")
    pairs = zip(made.people, made.chairs, strict=True)
    chairs = tuple(
        carve(studio, chair, [person], made.support, made.design_at(chair.scale).locks, progress)
        for person, chair in pairs
    )
    # Only a seat whose construction is known can have been thickened.
    return _harmonised(studio, replace(made, chairs=chairs)) if chairs[0].construction else replace(made, chairs=chairs)


def overall_height(chair: Chair) -> float:
    return float(chair.surface.bounds[1, 1])


def _harmonised(studio: Studio, made: MatchingSet) -> MatchingSet:
    """Give the full-sized chairs one overall height, and all the largest sections and widest stance that any needs."""
    chairs = made.chairs
    heights = ("back_height", "seat_height") if "back_height" in studio.sizes(chairs[0]) else ("seat_height",)
    adjusted = next((name for name in heights if name not in made.design.locks.values), None)
    full_sized = [row for row, chair in enumerate(chairs) if chair.scale >= _LEAST_FULL_SCALE]
    for _ in range(_ROUNDS):
        matched = tuple(chair.with_structure_of(chairs) for chair in chairs)
        lifts = np.zeros(len(chairs))
        if adjusted and full_sized:
            lifts[full_sized] = _height_changes([chairs[row] for row in full_sized], adjusted)
        if np.ptp(lifts) < 2 * _HEIGHT_TOLERANCE_M and matched == chairs:
            break
        harmonised = []
        for person, chair, lift in zip(made.people, matched, lifts.tolist(), strict=True):
            locked = made.design_at(chair.scale).locks.values
            values = {adjusted: chair.parameters[adjusted] + lift} if adjusted and adjusted in chair.parameters else {}
            lifted = chair.with_parameters(values, locked, studio.prepared)
            load = studio.design_load([person], made.support, chair.scale)
            harmonised.append(lifted.sized_for(load, locked, studio.prepared))
        chairs = tuple(harmonised)
    return replace(made, chairs=chairs)


def _height_changes(chairs: Sequence[Chair], name: str) -> list[float]:
    """Return the change in this parameter that brings each chair to their mean height, or as near as all can come."""
    tops = np.array([overall_height(chair) for chair in chairs])
    wanted = tops.mean()
    if name in chairs[0].parameter_ranges:
        base_heights = tops - [chair.parameters[name] for chair in chairs]
        highest = (base_heights + chairs[0].parameter_ranges[name][1]).min()
        wanted = max(min(wanted, highest), (base_heights + [_least_value(chair, name) for chair in chairs]).max())
    return [float(wanted - top) for top in tops]


def _least_value(chair: Chair, name: str) -> float:
    """Return the lowest value that the other parameters allow. The arms, for example, must still meet the posts."""
    others = {other: value for other, value in chair.parameters.items() if other != name}
    return chair.with_parameters({name: 0.0}, others).parameters[name]
