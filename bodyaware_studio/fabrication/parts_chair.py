"""From a proposed blueprint to a chair that has the user's numbers, holds its sitter and stands."""

import math
from collections.abc import Callable, Collection

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.dimensions import dimensions
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks, tolerance
from bodyaware_studio.chairs.proportions import PROPORTIONS, ranges
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.fabrication.strength.sizing import sized_to_hold
from bodyaware_studio.fabrication.tipping import TippingCheck, check_tipping
from bodyaware_studio.fabrication.tipping_loads import REARWARD_CASES

Prepare = Callable[[Chair], PreparedChair]
SeatIn = Callable[[Chair], Assessment]
# The share of a miss that each round corrects. A back is measured in rows, so its sizes move in small jumps, which
# uneven steps find a way between.
_STEPS = (1.0, 1.0, 1.0, 0.5, 1.4, 0.3, 0.8, 1.8, 0.6, 0.2, 1.2, 0.4, 0.7, 1.0)
# If a lock falls inside such a jump, the back's edges are moved a little against those rows.
_NUDGED_AT, _MOVE_THE_ROWS = (6, 10), ("back_height", "back_opening")
_CLOSE_ENOUGH, _GOOD_ENOUGH = 0.4, 0.9  # of a lock's tolerance: at first, and where mending one lock upsets another
_LEAST_MARGIN_M, _AIMED_MARGIN_M = 0.006, 0.014
STEADIED_BY = dict.fromkeys(REARWARD_CASES, "leg_rake")  # every other case by the splay


def prepared_afresh(chair: Chair) -> PreparedChair:
    return PreparedChair.of(chair.surface, True if chair.tree else None)


def make_chair(
    plan: Blueprint, locks: Locks, sitter_kg: float, seat_in: SeatIn | None = None, prepare: Prepare = prepared_afresh
) -> Chair:
    """What is not locked may give way: sections grow, and the legs spread. `seat_in` adds a sitter's own loads."""
    held, tried = locks.values.keys(), []
    plan = plan.changed(locks.values, held)
    for attempt, step in enumerate(_STEPS):
        chair = Chair.of(tree := sized_to_hold(draft(plan), sitter_kg, held))
        if (seat := (prepared := prepare(chair)).seat) is None:
            return chair
        plan, sizes = tree.blueprint, dimensions(seat)
        # The drafting aims at the measured sizes, and may miss them by a few millimetres.
        misses = {
            name: sizes[name] - value for name, value in locks.values.items() if name in sizes and name in plan.values
        }
        missed = {name: abs(miss) / tolerance(name) for name, miss in misses.items()}
        trims = {
            name: PROPORTIONS[name].unit.rounded(plan[name] - miss * step, 1)
            for name, miss in misses.items()
            if missed[name] > (_CLOSE_ENOUGH if attempt < 3 else _GOOD_ENOUGH)
        }
        if trims and attempt in _NUDGED_AT:
            free = (name for name in _MOVE_THE_ROWS if name in plan.values and name not in held)
            trims |= {name: PROPORTIONS[name].unit.rounded(1.025 * plan[name]) for name in free}
        contacts = seat_in(chair).contacts if seat_in and not trims else None
        mends = _wider_stance(check_tipping(chair, prepared, sitter_kg, contacts), plan, seat, held)
        stouter = sized_to_hold(tree, sitter_kg, held, contacts).blueprint if contacts else plan
        tried.append((bool(mends) or stouter != plan, max([_CLOSE_ENOUGH, *missed.values()]), -attempt, chair))
        if (plan := stouter.changed(mends | trims, held)) == tree.blueprint:
            break
    return min(tried, key=lambda each: each[:3])[-1]


def _wider_stance(tipping: TippingCheck, plan: Blueprint, seat: Seat, held: Collection[str]) -> dict[str, float]:
    wider: dict[str, float] = {}
    for case, margin in tipping.margins.items():
        name = STEADIED_BY.get(case, "leg_splay")
        if (
            margin < _LEAST_MARGIN_M
            and name in plan.values
            and name not in held
            and plan[name] < ranges(plan.style)[name][1]
        ):
            degrees = math.degrees((_AIMED_MARGIN_M - margin) / (0.7 * seat.height))
            wider[name] = max(wider.get(name, 0.0), round(plan[name] + degrees, 1))
    return wider
