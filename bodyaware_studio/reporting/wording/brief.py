"""Describes whom and what a kept chair was made for."""

from bodyaware_studio.project.brief import DesignBrief
from bodyaware_studio.reporting.units import Units


def describe_brief(brief: DesignBrief, units: Units) -> str:
    purpose = "a pose" if brief.design.pose else f"{brief.support.use} use"
    if brief.design.aim == "paper":
        purpose = "the paper's loss"
    table = brief.support.table_height
    return f"{brief.sitters}: {purpose}" + (f", at a table of {units.size('', table)}" if table else "")
