"""Asks CalculiX which of two upholstered seats presses less on a buttock."""

import math

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.upholstery import insert_of, layers_of
from bodyaware_studio.evaluation.referee.cases import Case
from bodyaware_studio.evaluation.referee.presses import press_with_calculix


def cushion_case(blueprint: Blueprint, bmi: float) -> Case:
    """Return one buttock on the seat's foam. An insert serves two, so it becomes a disc of half its area."""
    insert = insert_of(blueprint)
    disc = insert and (insert.ild, math.sqrt(insert.width * insert.length / 8))
    return Case("sit bone", "foam", bmi, 1.0, layers=layers_of(blueprint, "seat"), insert=disc)


def calculix_peak(case: Case) -> float:
    """Return the peak pressure in kPa, or NaN if CalculiX does not converge."""
    return press.peak / 1000 if (press := press_with_calculix(case)) else math.nan
