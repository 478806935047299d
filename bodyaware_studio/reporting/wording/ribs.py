"""Describes the plywood rib version of a chair."""

from bodyaware_studio.design.rib_version import RibVersion
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.gaps import gaps_warning
from bodyaware_studio.reporting.wording.structure import verdict


def describe_ribs(ribs: RibVersion, units: Units) -> str:
    original, result, count = ribs.original, ribs.result, ribs.sheets
    sheets = "1 sheet" if count == 1 else f"{count} sheets"
    kit = f"{len(ribs.kit.pieces)} pieces on {sheets}, {units.size('weight', ribs.kit.mass)}."
    checks = f"{verdict(result, units)} {gaps_warning(result.gaps, units)}".strip()
    if not (result.scores and result.seat):
        return f"{kit} NOBODY IS SEATED in it: {result.sit.reason}. {checks}"
    peak = units.per_kpa * result.scores.seat.peak_kpa
    comfort = f"Discomfort {result.discomfort:.2f}, peak {peak:.0f} {units.pressure_name}"
    if original.scores:
        comfort += f" (the design: {original.discomfort:.2f} and {units.per_kpa * original.scores.seat.peak_kpa:.0f})"
    return f"{kit} Seat height {units.size('seat_height', result.seat.height)}. {comfort}. {checks}"
