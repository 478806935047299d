"""Finds how far each proportion can change while the chair still passes the strength and tipping checks."""

import numpy as np

from bodyaware_studio.chairs.chair import Chair, DesignLoad
from bodyaware_studio.chairs.locks import Locks, unmet_values
from bodyaware_studio.chairs.proportions import PROPORTIONS, Range
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.fabrication.tipping import check_tipping

_BISECTIONS, _PROBES = 5, 5


def safe_range(
    chair: Chair, name: str, locks: Locks, sitter_kg: float, progress: Progress | None = None, climber_kg: float = 0.0
) -> Range | None:
    """Return one proportion's safe range, or None if no safe value is found. Unlocked proportions may adapt.

    Bisection finds the ends to within 1/32 of the whole range. The values between them are not tried.
    """
    unit, (low, high), own = PROPORTIONS[name].unit, chair.parameter_ranges[name], chair.parameters
    others = {other: own[other] for other in locks.values if other in own}

    def is_safe(value: float) -> bool:
        (progress or Progress()).step("Finding the safe ranges", 0.5)
        wanted = others | {name: value}
        if unmet_values(wanted, chair.with_parameters(wanted, wanted).parameters):
            return False
        return is_sound(chair.sized_for(DesignLoad(sitter_kg, climber_kg=climber_kg), wanted), sitter_kg, climber_kg)

    probes = sorted(map(unit.rounded, np.linspace(low, high, _PROBES).tolist()), key=lambda each: abs(each - own[name]))
    if (start := next(filter(is_safe, [min(max(own[name], low), high), *probes]), None)) is None:
        return None

    def furthest(bad: float) -> float:
        if is_safe(bad):
            return bad
        good = start
        for _ in range(_BISECTIONS):
            if (middle := unit.rounded((good + bad) / 2)) in (good, bad):
                break
            good, bad = (middle, bad) if is_safe(middle) else (good, middle)
        return good

    return furthest(low), furthest(high)


def is_sound(chair: Chair, sitter_kg: float, climber_kg: float = 0.0) -> bool:
    """Check the chair's strength and tipping under the fixed loads and any climber, with no simulated sitter."""
    if (strength := chair.check_strength(sitter_kg)) and not strength.holds:
        return False
    prepared = chair.prepare()
    return prepared.seat is not None and check_tipping(chair, prepared, sitter_kg, None, climber_kg).passes


def safe_ranges(chair: Chair, locks: Locks, sitter_kg: float, climber_kg: float = 0.0) -> dict[str, Range | None]:
    """Return the safe range of each parameter that has limits. A bare mesh has no such parameters."""
    return {name: safe_range(chair, name, locks, sitter_kg, None, climber_kg) for name in chair.parameter_ranges}
