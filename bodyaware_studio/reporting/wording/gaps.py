"""Says which gaps in a chair could trap a child. The window imports this as it starts, so it must stay light."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from bodyaware_studio.reporting.units import Units
from bodyaware_studio.text import join_and

if TYPE_CHECKING:
    from bodyaware_studio.chairs.gaps import Gap

_NO_CLAIM = "This is calculated from the shape, and is no claim of compliance."


def gaps_warning(gaps: "Sequence[Gap] | None", units: Units) -> str:
    """Return a sentence for each kind of trap, or "" if there is none."""
    sentences = []
    for traps, of_kind in groupby(gaps or (), key=lambda gap: gap.traps):
        places = []
        for where, in_place in groupby(of_kind, key=lambda gap: gap.where):
            sizes = [units.size("", gap.size) for gap in in_place]
            places.append(f"{where} ({sizes[0] if sizes[0] == sizes[-1] else f'{sizes[0]} to {sizes[-1]}'})")
        sentences.append(f"A child's {traps} could be trapped {join_and(places)}.")
    return " ".join(sentences)


def describe_gaps(gaps: "Sequence[Gap] | None", units: Units) -> str:
    """Return the outcome of the search for gaps with its caveat, or "" if no search was made."""
    if gaps is None:
        return ""
    return f"{gaps_warning(gaps, units) or 'No gap was found that could trap a head or a finger.'} {_NO_CLAIM}"
