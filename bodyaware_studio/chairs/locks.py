"""Locks: the proportions that a user has fixed, and whether a chair meets them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from bodyaware_studio.chairs.proportions import (
    MEASURED,
    PROPORTIONS,
    RUNNER_ENDS,
    SMALLEST_SCALE,
    Range,
    Unit,
    check_range,
    label,
    ranges,
    scaled_value,
    text,
)
from bodyaware_studio.chairs.style import BARE_STYLES, EVERY_STYLE, styles_with
from bodyaware_studio.errors import InputError

# A mesh can be stretched beyond the ranges in which parts are drafted.
_STRETCH = {"seat_height": (0.2, 0.8), "seat_depth": (0.2, 0.8), "seat_width": (0.25, 1.0), "back_angle": (85.0, 140.0)}
_TOLERANCES = {Unit.LENGTH: 0.002, Unit.ANGLE: 0.5, Unit.SHARE: 0.005, Unit.COUNT: 0.01}


@cache
def widest_ranges(*scales: float) -> dict[str, Range]:
    """Return the range of each proportion that covers every style, and any mesh, at these scales."""
    # This runs at import. Upholstery and rockers have the same ranges with most choices, so a few styles stand for all.
    fitted_out = styles_with(EVERY_STYLE, {"base": "apron", "back": "upholstered", "rockers": "pair"})
    of_styles = [ranges(style, scale) for style in (*BARE_STYLES, *fitted_out) for scale in scales]

    def widest(name: str) -> Range:
        ends = [end for each in of_styles for end in each.get(name, ())]
        ends += [scaled_value(name, end, scale) for end in _STRETCH.get(name, ()) for scale in scales]
        return min(ends), max(ends)

    return {name: widest(name) for name in PROPORTIONS}


LOCK_RANGES = widest_ranges(SMALLEST_SCALE, 1.0)
# The proportions that are adjusted to make a chair strong and stable.
STRUCTURAL = {"leg_splay", "leg_rake", "leg_taper", *RUNNER_ENDS}
STRUCTURAL |= {name for name, each in PROPORTIONS.items() if each.is_section}


@dataclass(frozen=True)
class Locks:
    """The values that a chair must have, by proportion, in metres, degrees, shares and counts."""

    values: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, value in self.values.items():
            if name not in LOCK_RANGES:
                raise InputError(f"lock: '{name}' is not one of {', '.join(LOCK_RANGES)}.")
            check_range("lock", name, value, LOCK_RANGES[name])
            if PROPORTIONS[name].unit is Unit.COUNT and value % 1:
                raise InputError(f"lock: {name} must be a whole number.")

    def __hash__(self) -> int:
        return hash(frozenset(self.values.items()))

    def without_structure(self) -> "Locks":
        return Locks({name: value for name, value in self.values.items() if name not in STRUCTURAL})

    def unmet(self, sizes: Mapping[str, float]) -> dict[str, float | None]:
        """Return each lock that these sizes miss, with the actual value, or None if the chair has no such size."""
        return unmet_values(self.values, sizes)


def unmet_values(wanted: Mapping[str, float], sizes: Mapping[str, float]) -> dict[str, float | None]:
    return {
        name: sizes.get(name)
        for name, value in wanted.items()
        if name not in sizes or abs(sizes[name] - value) > tolerance(name)
    }


def tolerance(name: str) -> float:
    """Return how far a lock may be missed. It is negligible except for dimensions that are measured on the mesh."""
    return _TOLERANCES[PROPORTIONS[name].unit] if name in MEASURED else 0.01 / PROPORTIONS[name].unit.scale


def round_for_lock(name: str, value: float) -> float:
    """Return the value rounded as a maker would write it, and clamped to the range of a lock."""
    low, high = LOCK_RANGES[name]
    return min(max(PROPORTIONS[name].unit.rounded(value), low), high)


def describe_unmet(unmet: Mapping[str, float | None]) -> list[str]:
    """Return a sentence for each lock that cannot be met."""

    def cause(name: str, value: float | None) -> str:
        if value is None:
            return "this chair has none"
        nearest = text(name, PROPORTIONS[name].unit.rounded(value))
        return f"the nearest that this style and the other locks allow is {nearest}"

    return [f"{label(name)} cannot be held: {cause(name, value)}." for name, value in unmet.items()]
