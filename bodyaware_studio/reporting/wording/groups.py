"""Describes how chairs and seat sizes serve a group of people."""

from bodyaware_studio.design.few_sizes import SeatSize, SizeRange
from bodyaware_studio.design.groups import SitSummary
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.unmet import unmet_sizes


def describe_fit(summary: SitSummary, units: Units) -> str:
    """Say how the chair fits one person, and which of their measurements could not be met."""
    fit = summary.note or "fits"
    return f"{fit}; not met: {unmet_sizes(summary.unmet, units)}" if summary.unmet else fit


def _seat_in_words(size: SeatSize, units: Units) -> str:
    height, depth, width = (units.size("", each) for each in (size.height, size.depth, size.width))
    return f"{height} high, {depth} deep, {width} wide"


def describe_size_range(size_range: SizeRange, units: Units) -> str:
    count = ("One size fits", "Two sizes fit", "Three sizes fit")[len(size_range.sizes) - 1]
    sizes = "; ".join(f"{_seat_in_words(size, units)} ({size.people})" for size in size_range.sizes)
    return f"{count} {size_range.share:.0%}: {sizes}."
