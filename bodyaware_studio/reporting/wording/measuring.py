"""Says which measurement to take next."""

from collections.abc import Sequence

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.chairs.proportions import label
from bodyaware_studio.design.measuring import Sensitivity
from bodyaware_studio.reporting.units import Units


def describe_next_measurement(sensitivities: Sequence[Sensitivity], units: Units) -> str:
    if not sensitivities:
        return "No further measurement would change this chair much."
    first = sensitivities[0]
    size, move = label(first.most_moved).lower(), units.size(first.most_moved, first.moves[first.most_moved])
    return f"Measure next: {MEASUREMENTS[first.measurement].label.lower()}. It may move the {size} by about {move}."
