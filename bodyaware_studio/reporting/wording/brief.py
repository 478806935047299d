"""Describes whom and what a kept chair was made for."""

from bodyaware_studio.project.brief import Brief
from bodyaware_studio.reporting.units import Units


def brief_in_words(brief: Brief, units: Units) -> str:
    whom, table = brief.sitters, brief.support.table_height
    purpose = "a pose" if brief.design.pose else f"{brief.support.use} use"
    purpose = "the paper's loss" if brief.design.aim == "paper" else purpose
    return f"{whom}: {purpose}" + (f", at a table of {units.size('', table)}" if table else "")
