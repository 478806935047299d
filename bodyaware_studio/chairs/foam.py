"""Upholstery foam as it is sold, and the layers of it that pad a chair."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array

SHEETS_MM = (13, 25, 38, 50, 75, 100, 125, 150)  # the thicknesses that are sold
# The usual grades, by indentation load deflection (ILD): the pounds-force that press a 203 mm disc a quarter of the way
# into a block 100 mm thick. A supplier's own grades lie within a few pounds of these.
GRADES = (12, 15, 18, 21, 24, 28, 34, 40, 50, 65, 80)
# An upholsterer's table (cityupholstery.com): the thinner the seat, the firmer its foam.
_USUAL_THICKNESS_MM, _USUAL_ILD = (50, 75, 100, 150), (65, 40, 34, 28)
BEVEL_M = 0.04  # the width over which an insert's edge is bevelled into the foam round it, so that no step is felt
# Foam that has lost this share of its thickness has closed its cells, and is felt as hard. The figure is assumed.
BOTTOMED_OUT = 0.8
PADDED_PLACES = ("seat", "back", "arms")


def nearest_sheet(thickness: float) -> float:
    """Return the nearest thickness that is sold, in metres. No foam stays none."""
    return thickness and min(SHEETS_MM, key=lambda each: abs(each / 1000 - thickness)) / 1000


def is_sheet(thickness: float) -> bool:
    return round(1000 * thickness, 3) in SHEETS_MM


def nearest_grade(ild: float) -> int:
    return min(GRADES, key=lambda grade: abs(grade - ild))


def usual_foam(thickness: float) -> dict[str, float]:
    """Return, as proportions, the uniform foam that a rule of thumb gives a seat this thick, whoever sits on it."""
    ild = nearest_grade(float(np.interp(1000 * thickness, _USUAL_THICKNESS_MM, _USUAL_ILD)))
    return {"seat_foam": thickness, "seat_ild": ild, "top_foam": 0.0, "insert_width": 0.0}


class Layer(NamedTuple):
    thickness: float  # m
    ild: float


class Insert(NamedTuple):
    """An oval of softer foam that is let into a seat's lowest layer. Its sizes are to the middle of its bevel."""

    ild: float
    z: float  # of its middle, in the chair
    width: float
    length: float


@dataclass(frozen=True, eq=False)
class Padding:
    """The foam of a chair as the simulator needs it. The chair's mesh shows it uncompressed."""

    places: Array  # (faces,) int8: for each face of the mesh, an index into `PADDED_PLACES`, or -1 if it is hard
    seat: tuple[Layer, ...] = ()  # from the top down
    back: tuple[Layer, ...] = ()
    arms: tuple[Layer, ...] = ()
    insert: Insert | None = None
    seat_base: tuple[float, float] = (0.0, 0.0)  # the plane that the seat's foam lies on: its y at z = 0, and its slope
