"""Says which entered measurements the simulated body does not have, and what it has instead."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bodyaware_studio.body.measurements import GIRTHS, MEASUREMENTS, SKELETON_MEASUREMENTS, UnmetMeasurement
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.text import join_and

if TYPE_CHECKING:
    from bodyaware_studio.body.builder import Body

PRIVATE_MEASUREMENTS = ("weight", "seated_hip_breadth", *GIRTHS, *SKELETON_MEASUREMENTS)


def unmet_sizes(unmet: Sequence[UnmetMeasurement], units: Units, show_private: bool = True) -> str:
    """List the unmet measurements. Without `show_private`, a private one is named but its value is left out."""
    phrases = []
    for name, entered, used in unmet:
        phrase = MEASUREMENTS[name].label.lower()
        if show_private or name not in PRIVATE_MEASUREMENTS:
            phrase += f" ({units.as_entered(name, entered)} entered, {units.size(name, used)} used)"
        phrases.append(phrase)
    return join_and(phrases)


def unmet_warning(body: "Body", units: Units, show_private: bool = True) -> str:
    """Return the warning for a page that is based on this body, or "" if every measurement was met."""
    if not (unmet := body.unmet_values):
        return ""
    return (
        f"Measure again: {unmet_sizes(unmet, units, show_private)} could not be met together with the other "
        "measurements. The fit is that of the nearest real body."
    )
