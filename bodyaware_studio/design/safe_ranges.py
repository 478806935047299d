"""How far each proportion can go while the chair still stands and holds."""

import numpy as np

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.proportions import PROPORTIONS, Range, ranges
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.fabrication.parts_chair import make_chair, prepared_afresh
from bodyaware_studio.fabrication.strength.check import check_strength
from bodyaware_studio.fabrication.tipping import check_tipping

_HALVINGS, _PROBES = 5, 5


def safe_range(
    plan: Blueprint, name: str, locks: Locks, sitter_kg: float, progress: Progress | None = None
) -> Range | None:
    """With the other locks kept, and all that is not locked free to give way. None if no value was found to do.

    Its ends were tried, to within a thirty-second of the whole range; what lies between them was not.
    """
    unit, (low, high) = PROPORTIONS[name].unit, ranges(plan.style)[name]
    others = {other: plan[other] for other in locks.values if other in plan.values}

    def is_safe(value: float) -> bool:
        (progress or Progress()).step("Finding the safe ranges", 0.5)
        wanted = others | {name: value}
        if Locks(wanted).unmet(plan.changed(wanted, wanted).values):
            return False
        return is_sound(make_chair(plan, Locks(wanted), sitter_kg), sitter_kg)

    probes = sorted(
        map(unit.rounded, np.linspace(low, high, _PROBES).tolist()), key=lambda each: abs(each - plan[name])
    )
    if (start := next(filter(is_safe, [plan[name], *probes]), None)) is None:
        return None

    def furthest(bad: float) -> float:
        if is_safe(bad):
            return bad
        good = start
        for _ in range(_HALVINGS):
            if (middle := unit.rounded((good + bad) / 2)) in (good, bad):
                break
            good, bad = (middle, bad) if is_safe(middle) else (good, middle)
        return good

    return furthest(low), furthest(high)


def is_sound(chair: Chair, sitter_kg: float) -> bool:
    """Under the standard loads."""
    assert chair.tree is not None
    if not check_strength(chair.tree, sitter_kg).holds:
        return False
    prepared = prepared_afresh(chair)
    return prepared.seat is not None and check_tipping(chair, prepared, sitter_kg).passes


def safe_ranges(chair: Chair, locks: Locks, sitter_kg: float) -> dict[str, Range | None]:
    """For each proportion of a chair of parts; any other chair has none."""
    plan = chair.tree.blueprint if chair.tree else None
    return {name: safe_range(plan, name, locks, sitter_kg) for name in plan.values} if plan else {}
