"""Chooses the one reading of a mesh that is clearly a chair, or asks the user what the best ones differ in."""

import numpy as np

from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.io.chairs.interpretations import ODDEST, OTHER_FRONT, UNITS, ChairFile, Interpretation
from bodyaware_studio.io.chairs.plausibility import is_on_legs, is_too_large, is_too_small

CLEAR_LEAD, _SLIGHT_LEAD = 1.0, 0.05
_ODDEST_TURNED_CHAIR, _ODDEST_TURNED_STOOL = 2.0, 3.7  # to be stood another way up without asking
_ODDEST_FALLEN_CHAIR = 1.0  # to ask whether a mesh that stands level is a chair that has fallen over
_STAND_IT_UP = "Stand it upright in a mesh editor."


def choose(file: ChairFile, readings: list[Interpretation]) -> Interpretation:
    """The one reading that stands out and has a believable size, or else a question."""
    best = _clearly_best(file, readings)
    if file.is_sized or (seat := best.seat) is None:
        return best
    if is_too_large(seat, best.extents):
        raise _unbelievable(file, best, seat, "large")
    if best.units == "cm" and is_too_small(seat, best.extents):  # what is too large in inches is small in centimetres
        raise _unbelievable(file, best, seat, "small")
    return best


def _clearly_best(file: ChairFile, readings: list[Interpretation]) -> Interpretation:
    """The one reading that stands out, or a question about what the best ones differ in."""
    usual, contenders = readings[0], contenders_among(readings)
    if not contenders:
        return _without_a_chair(file, readings)
    best, *rivals = contenders
    if not (best.stance.is_supported or file.frame.up):
        raise _not_standing(file, best)
    if best.stance is usual.stance and usual.doubt < best.doubt + OTHER_FRONT and _same_stool(best, usual):
        best = usual  # a stool keeps the front that it was saved with, unless another is clearly better
    if best.units is None:
        if usual.backed and usual.oddness <= ODDEST and usual.stance is best.stance:
            return usual  # it may be built that large or small on purpose
        raise _out_of_scale(file, best, "is no chair")
    # A stool has no front, and is the same stool if its seat comes out the same.
    rivals = [each for each in rivals if each.units and not _same_stool(best, each)]
    if others := [each.up for each in rivals if each.up != best.up]:
        raise _unclear(file, f"its up axis could be {_either(best.up, *others)}.", "Say which with --up.")
    if any(each.stance is not best.stance for each in rivals):
        raise _unclear(file, "it is tilted, and could stand in more than one way.", _STAND_IT_UP)
    if others := [str(each.units) for each in rivals if each.units != best.units]:
        raise _unclear(file, f"it could be in {_either(best.units, *others)}.", "Say which with --units.")
    if rivals:
        fronts = _either(*(each.front for each in (best, *rivals)))
        raise _unclear(file, f"it could face {fronts}.", "Say which with --front.")
    if best.stance is not usual.stance and not file.frame.up and not _worth_turning_over(best, usual):
        finding = f"it is most like {'a chair' if best.backed else 'a stool'} with {best.up} up, but not clearly."
        raise _unclear(file, finding, "Say which way is up with --up.")
    return best


def _without_a_chair(file: ChairFile, readings: list[Interpretation]) -> Interpretation:
    usual, sizeable = readings[0], any(each.units and each.least_oddness < np.inf for each in readings)
    if usual.least_oddness == np.inf and (sizeable or file.stated_unit):
        raise _out_of_scale(file, usual, "gives no seat at a sitter's height")
    if not (usual.stance.is_supported or file.frame.up):
        raise _not_standing(file, usual)
    if usual.seat is None and not file.is_sized and any(_is_shrunk_stool(each, usual) for each in readings):
        raise _out_of_scale(file, usual, "gives no seat at a sitter's height")
    if usual.seat:
        finding = f"with {usual.up} up it is not like a chair, and no other way up is clearly better."
        raise _unclear(file, finding, "Say which way is up with --up, and check --units.")
    return usual


def _is_shrunk_stool(reading: Interpretation, usual: Interpretation) -> bool:
    """Return whether this reading is the usual stance made smaller, and shows a seat on legs. Any block has a top."""
    is_shrunk = reading.units is None and reading.stance is usual.stance and reading.scale < usual.scale
    return is_shrunk and reading.seat is not None and is_on_legs(reading.chair, reading.seat)


def _unbelievable(file: ChairFile, reading: Interpretation, seat: Seat, fault: str) -> UnclearFrameError:
    finding = (
        f"read in {reading.units}, it is {reading.extents[1] * 1000:.0f} mm high, with a seat "
        f"{seat.height * 1000:.0f} high, {seat.depth * 1000:.0f} deep and {seat.width * 1000:.0f} wide. "
        f"Together these sizes are too {fault} to be believed of a chair."
    )
    return _unclear(file, finding, "Give its real height with --height-mm, or give --units if they are right.")


def _not_standing(file: ChairFile, reading: Interpretation) -> UnclearFrameError:
    finding = f"with {reading.up} up it does not stand level, and it has no feet or floor to be levelled by."
    return _unclear(file, finding, f"{_STAND_IT_UP} If it is meant to stand as it is, give --up.")


def _out_of_scale(file: ChairFile, reading: Interpretation, verdict: str) -> UnclearFrameError:
    size = " × ".join(f"{extent:.4g}" for extent in np.ptp(reading.source.vertices, axis=0))
    units = f"the unit that it states, {file.stated_unit * 1000:g} mm" if file.stated_unit else ", ".join(UNITS)
    finding = f"it measures {size}, which {verdict} in {units}."
    return _unclear(file, finding, "Give --units, or its real height with --height-mm.")


def _unclear(file: ChairFile, finding: str, option: str) -> UnclearFrameError:
    return UnclearFrameError(f"{file.path}: {finding}", option)


def _either(*names: str) -> str:
    return " or ".join(dict.fromkeys(names))


def _worth_turning_over(reading: Interpretation, usual: Interpretation) -> bool:
    """Anything with a flat side is a stool one way up, so only the two common up axes are believed of a stool."""
    if reading.stance.tilt and usual.stance.is_exact:  # a mesh is not exactly level by chance
        return False
    if reading.backed:
        return reading.oddness <= _ODDEST_TURNED_CHAIR
    return reading.up in ("y", "z") and reading.stance.follows_axis and reading.oddness <= _ODDEST_TURNED_STOOL


def _same_stool(one: Interpretation, other: Interpretation) -> bool:
    if one.backed or other.backed or not (one.seat and other.seat):
        return False
    return one.units == other.units and (one.stance is other.stance or abs(one.seat.height - other.seat.height) < 0.002)


def contenders_among(readings: list[Interpretation]) -> list[Interpretation]:
    """The least doubtful reading, then those that it does not clearly beat. Empty if none is believable."""
    usual, best = readings[0], None
    if usual.stance.is_exact and usual.backed and usual.oddness <= _ODDEST_TURNED_CHAIR:
        # A high chair is like a low one when it is stood on its head, but it is not exactly level by chance.
        readings = [each for each in readings if not each.stance.tilt or each.stance.up @ usual.stance.up > 0]
    for each in sorted(readings, key=lambda each: each.rarity + each.least_oddness):
        if best and each.rarity + each.least_oddness >= best.doubt:
            break
        if (
            each.least_oddness <= each.oddest
            and each.oddness <= each.oddest
            and (best is None or each.doubt < best.doubt)
        ):
            best = each
    if best is None:
        return []

    def contends(rival: Interpretation, oddness: float) -> bool:
        """The format's own frame wins a tie, but not against what is clearly more like a chair."""
        stands_as_saved = best.stance is usual.stance and usual.stance.is_exact
        if stands_as_saved and rival.stance.tilt and oddness > _ODDEST_FALLEN_CHAIR:
            return False
        close = best is not usual and rival.rarity + oddness < best.doubt + CLEAR_LEAD
        chair_for_stool = not best.backed and oddness <= ODDEST and rival.backed
        # A tilted file may owe nothing to its axes, so its stance must be the most like a chair's.
        lead = -_SLIGHT_LEAD if best.stance.tilt and rival.stance is not best.stance else CLEAR_LEAD
        return close or oddness < best.oddness - lead or chair_for_stool

    others = (each for each in readings if each is not best and each.units and contends(each, each.least_oddness))
    return [best, *(each for each in others if contends(each, each.oddness))]
