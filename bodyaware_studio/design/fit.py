"""Reshapes a chair that already exists, so that it fits a person or a group and stays the same design."""

from collections.abc import Sequence
from itertools import chain
from statistics import mean
from weakref import WeakKeyDictionary

from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.proportions import PROPORTIONS, scaled_value
from bodyaware_studio.design.balancing import roughly_balanced
from bodyaware_studio.design.foam import refilled
from bodyaware_studio.design.groups import representatives
from bodyaware_studio.design.handbook import handbook_sizes, set_by_handbook
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.search import ChairSearch, Effort
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.fabrication.reshaped_chair import ReshapedChair
from bodyaware_studio.generators.conditioning import chair_scale
from bodyaware_studio.scoring.support import Support

# The sizes that are searched, with their standard deviations. The contours are part of the design, and are kept.
_SPREADS = {
    "seat_height": 0.02, "seat_depth": 0.025, "seat_width": 0.02, "seat_slope": 2.5, "back_angle": 4.0,
    "back_height": 0.025, "arm_height": 0.02, "lumbar_height": 0.025, "headrest_reach": 0.03,
}  # fmt: skip
_EFFORT = Effort(generations=7, first_sigma=0.8, bound=3.0)
_HEIGHT_AND_DEPTH = ("seat_height", "seat_depth", "foot_rail_drop")
_SAME_SCALE = 0.06  # a chair that is this near its sitter's scale keeps its sections
_PLAINLY_A_CHILDS = 0.75  # a mesh's scale is inferred from its seat, and any more may be a small chair for an adult
_reshapable: WeakKeyDictionary[Chair, Chair] = WeakKeyDictionary()  # solving a mesh's modes takes a moment


def _at_scale(studio: Studio, chair: Chair, bodies: Sequence[Body]) -> Chair:
    """Return the chair in a form that keeps its design as its sizes change, and at its sitters' scale."""
    if chair.tree is None and not isinstance(chair, ReshapedChair) and (prepared := studio.prepared(chair)).seat:
        if chair not in _reshapable:
            _reshapable[chair] = ReshapedChair.of(chair, prepared)
        chair = _reshapable[chair]
    scale = chair_scale(bodies)
    is_too_large = chair.scale > scale + _SAME_SCALE
    is_too_small = chair.scale < min(scale - _SAME_SCALE, _PLAINLY_A_CHILDS)
    return chair.scaled(scale) if chair.parameters and (is_too_large or is_too_small) else chair


def handbook_fit(studio: Studio, chair: Chair, person: Person, support: Support) -> Chair:
    """Return the control that has the handbook's sizes, as far as its design allows."""
    chair = _at_scale(studio, chair, [body := studio.body(person)])
    return set_by_handbook(chair, body, support, Locks(), studio.design_load([person], support, chair.scale))


def draft_fit(
    studio: Studio, fitted: Chair, was: tuple[Body, Support], now: tuple[Body, Support], locks: Locks
) -> Chair:
    """Change a fitted chair by as much as the handbook's sizes have changed, quickly enough to follow a slider."""
    prepared = studio.prepared(fitted)
    before, after = (handbook_sizes(body, prepared, support) for body, support in (was, now))
    sizes = fitted.parameters if fitted.tree else fitted.sizes(prepared.seat)
    values = {name: sizes[name] + after[name] - before[name] for name in after if name in sizes}
    return _at_scale(studio, fitted, [now[0]]).with_parameters(values | locks.values, locks.values)


def first_fit(studio: Studio, chair: Chair, person: Person, support: Support, locks: Locks) -> Chair:
    """Return the best of the few chairs from which `fit` would start. It makes the same promises, and is quick."""
    return _fit(studio, chair, [person], support, locks, _EFFORT._replace(generations=0), Progress())


def fit(
    studio: Studio,
    chair: Chair,
    people: Sequence[Person],
    support: Support | None = None,
    locks: Locks | None = None,
    progress: Progress | None = None,
) -> Chair:
    """Return the chair reshaped for these people by a search with the simulator, or itself if it has no seat.

    The result is no less comfortable than the original with the same locks, and passes the checks if that does. If
    the setting has a pose, the chair is fitted to it.
    """
    return _fit(studio, chair, people, support or Support(), locks or Locks(), _EFFORT, progress or Progress())


def _fit(
    studio: Studio,
    chair: Chair,
    people: Sequence[Person],
    support: Support,
    locks: Locks,
    effort: Effort,
    progress: Progress,
) -> Chair:
    if studio.prepared(chair).seat is None:
        return chair
    people = representatives(studio, people) if len(people) > 1 else people
    search, locked = ChairSearch(studio, Design(pose=support.pose, locks=locks), people, support), locks.values
    bodies = [studio.body(person) for person in people]
    scaled = _at_scale(studio, chair, bodies)
    trials = [search.estimate(each) for each in _starts(studio, scaled, bodies, support, locks)]
    best = min(trials, key=lambda each: each.cost).chair
    if (start := refilled(best, [*map(studio.sitter, people)], support, locked)) is not best:
        trials = [search.estimate(start)]

    def moved(moves: dict[str, float]) -> Chair:
        steps = {name: move * scaled_value(name, _SPREADS[name], start.scale) for name, move in moves.items()}
        values = {name: PROPORTIONS[name].unit.rounded(start.parameters[name] + step) for name, step in steps.items()}
        return start.with_parameters(values, locked)

    names = [name for name in _SPREADS if name in start.parameters and name not in locked]
    unfitted = scaled.with_parameters(locked, locked, studio.prepared) if locked else chair
    unfitted = unfitted.sized_for(studio.design_load(people, support, unfitted.scale), locked, studio.prepared)
    return search.best(unfitted, chain(trials, search.evolve(moved, names, effort, progress)))


def _starts(studio: Studio, chair: Chair, bodies: Sequence[Body], support: Support, locks: Locks) -> list[Chair]:
    """Return the chair as it is, with the handbook's sizes, halfway to those, and with only its height and depth."""
    own = [handbook_sizes(body, studio.prepared(chair), support) for body in bodies]
    present = {name: value for name, value in chair.parameters.items() if name not in locks.values}
    handbook = {name: mean(each[name] for each in own) for name in own[0] if name in present}
    if "seat_width" in handbook:
        handbook["seat_width"] = max(each["seat_width"] for each in own)
    halfway = {name: (value + present[name]) / 2 for name, value in handbook.items()}
    of_legs = {name: handbook[name] for name in _HEIGHT_AND_DEPTH if name in handbook}
    rounded = ({x: PROPORTIONS[x].unit.rounded(each[x]) for x in each} for each in ({}, handbook, halfway, of_legs))
    starts = [chair.with_parameters(each | locks.values, locks.values) for each in rounded]
    # The handbook's sizes are those in which to sit, and a rocker has yet to roll to them.
    return [starts[0], *(roughly_balanced(each, bodies, support, locks.values) for each in starts[1:])]
