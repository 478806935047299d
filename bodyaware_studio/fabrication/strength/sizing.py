"""Grows the sections that nobody has set, until the chair holds its sitter."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.materials import FRONT_TO_BACK, SIDE_TO_SIDE, STACKED_PLYWOOD
from bodyaware_studio.chairs.proportions import PROPORTIONS, ranges
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.fabrication.strength.check import check_strength

_MOST_USED, _AIM = 0.97, 0.92  # a little is left, so that a small change does not size it afresh
_MOST_ROUNDS, _MOST_GROWTH = 14, 1.3
_STOCK_TUBES_MM = (16, 18, 20, 22, 25, 28, 30, 32, 35, 38, 40, 42, 45)
_HOLLOWS = ("seat_dish", "seat_cup")  # the only numbers that strengthen a chair by shrinking
_TUBES = ("leg_size", "arm_post_size", "foot_rail_size")


def stock_size(name: str, size: float, tubular: bool) -> float:
    """The next whole millimetre up, or the next tube that is sold."""
    millimetres = math.ceil(1000 * size - 1e-6)
    if tubular and name in _TUBES:
        millimetres = next((each for each in _STOCK_TUBES_MM if each >= millimetres), _STOCK_TUBES_MM[-1])
    return millimetres / 1000


def _stronger(plan: Blueprint, name: str, growth: float, so_far: float) -> float:
    if name in _HOLLOWS:
        return min(so_far, round(plan[name] - max((growth - 1) * 0.02, 0.001), 3))
    if name == "slat_count":
        return plan[name] + 1
    return max(so_far, stock_size(name, plan[name] * growth, plan.style.tubular))


def sized_to_hold(
    tree: Assembly, sitter_kg: float, held: Collection[str], contacts: tuple[Array, Array] | None = None
) -> Assembly:
    """Return the chair with sections that hold, or as stout as they got if none would do.

    A plank seat that would split has its grain turned, then grows, then gives up its hollow. If it would still split,
    it keeps its hollow and is made of plywood.
    """

    @cache
    def check(tree: Assembly) -> StrengthCheck:
        return check_strength(tree, sitter_kg, contacts)

    def seat_fails(tree: Assembly) -> bool:
        is_solid = tree.blueprint.style.plank and tree.blueprint.seat_grain != STACKED_PLYWOOD
        return is_solid and check(tree).utilisation_of(tree.seat) > _MOST_USED

    def with_best_grain(tree: Assembly) -> Assembly:
        if not seat_fails(tree):
            return tree
        other_way = FRONT_TO_BACK if tree.blueprint.seat_grain == SIDE_TO_SIDE else SIDE_TO_SIDE
        turned = draft(replace(tree.blueprint, seat_grain=other_way))
        return min(tree, turned, key=lambda each: check(each).utilisation_of(each.seat))

    # A thicker or flatter seat may be stronger the other way round, so the grain is chosen before and after growing.
    solid = with_best_grain(_grown(with_best_grain(tree), held, check))
    if not seat_fails(solid):
        return _grown(solid, held, check)
    return _grown(draft(replace(tree.blueprint, seat_grain=STACKED_PLYWOOD)), held, check)


def _grown(tree: Assembly, held: Collection[str], check: Callable[[Assembly], StrengthCheck]) -> Assembly:
    for attempt in range(_MOST_ROUNDS):
        plan, limits = tree.blueprint, ranges(tree.blueprint.style)
        grown: dict[str, float] = {}
        for finding in check(tree).findings:
            if finding.utilisation <= _MOST_USED:
                break
            free = [
                name
                for name in finding.sized_by
                if name not in held and plan[name] != limits[name][name not in _HOLLOWS]
            ]
            # A taper, a seat's hollow and the count of spindles are given up only when no section can grow.
            free = [name for name in free if PROPORTIONS[name].is_section] or free
            # A member's own section first; a joint needs both of its parts.
            chosen = free if isinstance(finding.place, Joint) or attempt > 1 else free[:1]
            growth = min((finding.utilisation / _AIM) ** (1 / (2.2 + 0.5 * len(chosen))), _MOST_GROWTH)
            for name in chosen:
                grown[name] = _stronger(plan, name, growth, grown.get(name, plan[name]))
        if (stouter := plan.changed(grown, held)) == plan:
            break
        tree = draft(stouter)
    return tree
