"""Grows the sections that are not locked until the chair holds its sitter."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache

from bodyaware_studio.chairs.assembly import Assembly, Joint
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Contacts
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.materials import FRONT_TO_BACK, SIDE_TO_SIDE, STACKED_PLYWOOD, THICKEST_WOOD_M
from bodyaware_studio.chairs.proportions import PROPORTIONS, stock_size
from bodyaware_studio.chairs.strength_check import StrengthCheck
from bodyaware_studio.fabrication.strength.check import check_strength

_MAX_UTILISATION, _TARGET_UTILISATION = 0.97, 0.92  # the margin keeps a small change from resizing the chair
_MAX_ROUNDS, _MAX_GROWTH = 14, 1.3
_HOLLOWS = ("seat_dish", "seat_cup")  # the only numbers that strengthen a chair by shrinking
_LEAST_HOLLOW_KEPT = 2 / 3  # a seat that would keep less of its hollow is made of plywood instead


def _hollow(blueprint: Blueprint) -> float:
    return sum(blueprint[name] for name in _HOLLOWS)


def _stronger(blueprint: Blueprint, name: str, growth: float, so_far: float) -> float:
    """Return a stronger value for one proportion, which is no weaker than `so_far`."""
    if name in _HOLLOWS:  # each gives up its share, so that the hollow keeps its shape
        share = blueprint[name] / _hollow(blueprint)
        return min(so_far, round(blueprint[name] - max((growth - 1) * 0.03 * blueprint.scale * share, 0.001), 3))
    if name == "slat_count":
        return blueprint[name] + 1
    return max(so_far, stock_size(name, blueprint[name] * growth, blueprint.style.tubular))


def size_to_hold(
    assembly: Assembly, sitter_kg: float, locked: Collection[str], contacts: Contacts | None = None
) -> Assembly:
    """Return the chair with sections that hold, or with the largest that were reached if none would do.

    A plank seat that would split has its grain turned, then grows as far as its stock allows, and only then gives up
    some of its hollow. If that is not enough, it keeps its hollow and is made of plywood.
    """

    @cache
    def check(assembly: Assembly) -> StrengthCheck:
        return check_strength(assembly, sitter_kg, contacts)

    def seat_fails(assembly: Assembly) -> bool:
        is_solid = assembly.blueprint.style.plank and assembly.blueprint.seat_grain != STACKED_PLYWOOD
        return is_solid and check(assembly).utilisation_of(assembly.seat) > _MAX_UTILISATION

    def with_best_grain(assembly: Assembly) -> Assembly:
        if not seat_fails(assembly):
            return assembly
        other_way = FRONT_TO_BACK if assembly.blueprint.seat_grain == SIDE_TO_SIDE else SIDE_TO_SIDE
        turned = draft(replace(assembly.blueprint, seat_grain=other_way))
        return min(assembly, turned, key=lambda each: check(each).utilisation_of(each.seat))

    def grown(assembly: Assembly) -> Assembly:
        # A thicker seat may be stronger the other way round, so the grain is chosen again before anything is given up.
        one_plank = _grow(with_best_grain(assembly), {*locked, *_HOLLOWS}, check, THICKEST_WOOD_M)
        return _grow(with_best_grain(one_plank), locked, check)

    solid, blueprint = grown(assembly), assembly.blueprint
    is_flattened = _hollow(solid.blueprint) < _LEAST_HOLLOW_KEPT * _hollow(blueprint)
    if blueprint.seat_grain == STACKED_PLYWOOD or not (is_flattened or seat_fails(solid)):
        return solid
    return grown(draft(replace(blueprint, seat_grain=STACKED_PLYWOOD)))


def _grow(
    assembly: Assembly,
    locked: Collection[str],
    check: Callable[[Assembly], StrengthCheck],
    thickest_seat: float = math.inf,
) -> Assembly:
    strongest = {name: low if name in _HOLLOWS else high for name, (low, high) in assembly.blueprint.ranges.items()}
    if "seat_thickness" in strongest:
        thickest_seat = max(thickest_seat, assembly.blueprint["seat_thickness"])
        strongest["seat_thickness"] = min(strongest["seat_thickness"], thickest_seat)
    for attempt in range(_MAX_ROUNDS):
        blueprint = assembly.blueprint
        grown: dict[str, float] = {}
        for finding in check(assembly).findings:
            if finding.utilisation <= _MAX_UTILISATION:
                break
            free = [name for name in finding.sized_by if name not in locked and blueprint[name] != strongest[name]]
            # A taper, a seat's hollow and the count of spindles are given up only when no section can grow.
            free = [name for name in free if PROPORTIONS[name].is_section] or free
            # A part first tries its own main section; a joint needs both of its parts to grow.
            chosen = free if isinstance(finding.place, Joint) or attempt > 1 or set(free) <= {*_HOLLOWS} else free[:1]
            # A part's holes do not grow with it, so one that they hollow out gains strength faster.
            power = 4.5 if finding.is_hollowed else 2.2 + 0.5 * len(chosen)
            growth = min((finding.utilisation / _TARGET_UTILISATION) ** (1 / power), _MAX_GROWTH)
            for name in chosen:
                grown[name] = _stronger(blueprint, name, growth, grown.get(name, blueprint[name]))
        if "seat_thickness" in grown:
            grown["seat_thickness"] = min(grown["seat_thickness"], thickest_seat)
        if (stronger := blueprint.with_values(grown, locked)) == blueprint:
            break
        assembly = draft(stronger)
    return assembly
