"""Translates FreeSewing's names: its `seat` is our hip, its `hips` is a girth higher up, and its lengths are in mm."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bodyaware_studio.body.measurements import CORE_MEASUREMENTS
from bodyaware_studio.io.people.cells import Ages, mostly_in_range
from bodyaware_studio.io.people.columns import Column, header_words, split_units, word_set

_OWN_NAMES = word_set(
    "bustFront bustPointToUnderbust bustSpan crossSeam crossSeamFront crotchDepth highBustFront hpsToBust "
    "hpsToWaistBack hpsToWaistFront seatBack shoulderSlope shoulderToElbow shoulderToShoulder shoulderToWrist "
    "waistBack waistToArmpit waistToFloor waistToHips waistToKnee waistToSeat waistToUnderbust waistToUpperLeg"
)
_UNMODELLED = _OWN_NAMES | {"head", "heel"}
_FIELDS = {"upperLeg": "thigh", "seat": "hip"}
_SET_KEY = "measies."  # the key under which a saved set has its measurements


def apply_freesewing_names(columns: list[Column], values: Sequence[Sequence[str]], ages: Ages) -> list[Column]:
    """Give the columns FreeSewing's meanings if the table has its names, or a tailor's `seat` beside other girths."""
    is_freesewing = any(_name(column) in _OWN_NAMES or column.header.startswith(_SET_KEY) for column in columns)
    hips = next((column for column in columns if _is_girth_called("hips", column)), None)
    has_girths = any(column.field in ("chest", "waist", "hip") for column in columns)
    likely_units = ["mm"] if is_freesewing else []
    if hips:
        likely_units = ["mm", hips.unit] if hips.unit else ["mm", "cm", "in"]
    seats = [
        (is_freesewing or has_girths) and _is_seat(column, cells, likely_units, ages)
        for column, cells in zip(columns, values, strict=True)
    ]
    is_freesewing = is_freesewing or (hips is not None and any(seats))
    settled = []
    for column, cells, is_seat in zip(columns, values, seats, strict=True):
        if is_seat:
            column = replace(column, field="hip")
        settled.append(_translate(column, cells) if is_freesewing else column)
    return settled


def _name(column: Column) -> str:
    """Return the header without its unit, and without the keys that lead to it in JSON."""
    return re.sub(r"[_ (\[]+(mm|cm|m|in)[)\]]?$", "", column.header.rpartition(".")[2])


def _is_girth_called(word: str, column: Column) -> bool:
    stem = split_units(header_words(column.header.rpartition(".")[2]))[0]
    return stem[:1] == [word] and stem[1:] in ([], ["circumference"], ["circ"], ["girth"])


def _is_seat(column: Column, cells: Sequence[str], likely_units: Sequence[str], ages: Ages) -> bool:
    """Return whether a column called seat holds a hip's girth, and not a seat's number or height."""
    units: list[str | None] = [column.unit] if column.unit else [None, *likely_units]
    return (
        column.field in (None, "hip")
        and _is_girth_called("seat", column)
        and any(mostly_in_range(cells, "hip", unit, 0.5, ages) for unit in units)
    )


def _translate(column: Column, cells: Sequence[str]) -> Column:
    name = _name(column)
    if name in _UNMODELLED or _is_girth_called("hips", column):
        return replace(column, field="unmodelled", about=None)
    if not column.field:
        column = replace(column, field=_FIELDS.get(name))
    if column.field in CORE_MEASUREMENTS and not column.unit and mostly_in_range(cells, column.field or "", "mm", 0.5):
        return replace(column, unit="mm")
    return column
