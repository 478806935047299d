"""Chooses the one interpretation of a mesh that is clearly a chair, or asks the user for the option that settles it."""

import numpy as np

from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.errors import UnclearFrameError
from bodyaware_studio.io.chairs.interpretations import MAX_PENALTY, OTHER_FRONT, UNITS, ChairFile, Interpretation
from bodyaware_studio.io.chairs.plausibility import is_on_legs, is_too_large, is_too_small

CLEAR_LEAD, _SLIGHT_LEAD = 1.0, 0.05  # differences in penalty
_MAX_REORIENTED_CHAIR_PENALTY, _MAX_REORIENTED_STOOL_PENALTY = 2.0, 3.7  # to be stood another way up without asking
_MAX_FALLEN_CHAIR_PENALTY = 1.0  # to ask whether a mesh that stands level is a chair that has fallen over
_STAND_IT_UP = "Stand it upright in a mesh editor."


def choose_interpretation(file: ChairFile, candidates: list[Interpretation]) -> Interpretation:
    """Return the interpretation that stands out and has a plausible size, or raise `UnclearFrameError`."""
    best = _clearly_best(file, candidates)
    if file.is_sized or (seat := best.seat) is None:
        return best
    if is_too_large(seat, best.extents):
        raise _size_error(file, best, seat, "large")
    if best.units == "cm" and is_too_small(seat, best.extents):  # what is too large in inches is small in centimetres
        raise _size_error(file, best, seat, "small")
    return best


def _clearly_best(file: ChairFile, candidates: list[Interpretation]) -> Interpretation:
    """Return the interpretation that stands out, or raise a question about what the best ones differ in."""
    usual, contenders = candidates[0], contenders_among(candidates)
    if not contenders:
        return _fall_back_to_usual(file, candidates)
    best, *rivals = contenders
    if not (best.orientation.is_supported or file.frame.up):
        raise _not_level_error(file, best)
    stands_as_usual = best.orientation is usual.orientation
    if stands_as_usual and usual.total_penalty < best.total_penalty + OTHER_FRONT and _same_stool(best, usual):
        best = usual  # a stool keeps the front that it was saved with, unless another is clearly better
    if best.units is None:
        if usual.has_back and usual.penalty <= MAX_PENALTY and stands_as_usual:
            return usual  # the chair may be that large or small on purpose
        raise _scale_error(file, best, "is no chair")
    # A stool has no front, and is the same stool if its seat comes out the same.
    rivals = [each for each in rivals if each.units and not _same_stool(best, each)]
    if others := [each.up for each in rivals if each.up != best.up]:
        raise _frame_error(file, f"its up axis could be {_either(best.up, *others)}.", "Say which with --up.")
    if any(each.orientation is not best.orientation for each in rivals):
        raise _frame_error(file, "it is tilted, and could stand in more than one way.", _STAND_IT_UP)
    if others := [str(each.units) for each in rivals if each.units != best.units]:
        raise _frame_error(file, f"it could be in {_either(best.units, *others)}.", "Say which with --units.")
    if rivals:
        fronts = _either(*(each.front for each in (best, *rivals)))
        raise _frame_error(file, f"it could face {fronts}.", "Say which with --front.")
    if not stands_as_usual and not file.frame.up and not _may_reorient(best, usual):
        finding = f"it is most like {'a chair' if best.has_back else 'a stool'} with {best.up} up, but not clearly."
        raise _frame_error(file, finding, "Say which way is up with --up.")
    return best


def _fall_back_to_usual(file: ChairFile, candidates: list[Interpretation]) -> Interpretation:
    """Raise a question if an option might reveal a chair. Otherwise return the usual interpretation, with no seat."""
    usual, has_fitting_unit = candidates[0], any(each.units and each.min_penalty < np.inf for each in candidates)
    if usual.min_penalty == np.inf and (has_fitting_unit or file.stated_unit):
        raise _scale_error(file, usual, "gives no seat at a sitter's height")
    if not (usual.orientation.is_supported or file.frame.up):
        raise _not_level_error(file, usual)
    if usual.seat is None and not file.is_sized and any(_is_shrunk_stool(each, usual) for each in candidates):
        raise _scale_error(file, usual, "gives no seat at a sitter's height")
    if usual.seat:
        finding = f"with {usual.up} up it is not like a chair, and no other way up is clearly better."
        raise _frame_error(file, finding, "Say which way is up with --up, and check --units.")
    return usual


def _is_shrunk_stool(candidate: Interpretation, usual: Interpretation) -> bool:
    """Return whether the candidate is the usual one made smaller, with a seat on legs. Any block has a flat top."""
    is_shrunk = candidate.units is None and candidate.orientation is usual.orientation and candidate.scale < usual.scale
    return is_shrunk and candidate.seat is not None and is_on_legs(candidate.chair, candidate.seat)


def _size_error(file: ChairFile, candidate: Interpretation, seat: Seat, fault: str) -> UnclearFrameError:
    finding = (
        f"read in {candidate.units}, it is {candidate.extents[1] * 1000:.0f} mm high, with a seat "
        f"{seat.height * 1000:.0f} high, {seat.depth * 1000:.0f} deep and {seat.width * 1000:.0f} wide. "
        f"Together these sizes are too {fault} to be believed of a chair."
    )
    return _frame_error(file, finding, "Give its real height with --height-mm, or give --units if they are right.")


def _not_level_error(file: ChairFile, candidate: Interpretation) -> UnclearFrameError:
    finding = f"with {candidate.up} up it does not stand level, and it has no feet or floor to be levelled by."
    return _frame_error(file, finding, f"{_STAND_IT_UP} If it is meant to stand as it is, give --up.")


def _scale_error(file: ChairFile, candidate: Interpretation, verdict: str) -> UnclearFrameError:
    size = " × ".join(f"{extent:.4g}" for extent in np.ptp(candidate.source.vertices, axis=0))
    units = f"the unit that it states, {file.stated_unit * 1000:g} mm" if file.stated_unit else ", ".join(UNITS)
    finding = f"it measures {size}, which {verdict} in {units}."
    return _frame_error(file, finding, "Give --units, or its real height with --height-mm.")


def _frame_error(file: ChairFile, finding: str, option: str) -> UnclearFrameError:
    return UnclearFrameError(f"{file.path}: {finding}", option)


def _either(*names: str) -> str:
    return " or ".join(dict.fromkeys(names))


def _may_reorient(candidate: Interpretation, usual: Interpretation) -> bool:
    """Return whether the candidate is plausible enough to replace the usual orientation without asking."""
    if candidate.orientation.tilt and usual.orientation.is_exact:  # a mesh is not exactly level by chance
        return False
    if candidate.has_back:
        return candidate.penalty <= _MAX_REORIENTED_CHAIR_PENALTY
    # Anything with a flat side is a stool one way up, so a stool is accepted only with Y or Z up.
    return candidate.has_common_up and candidate.penalty <= _MAX_REORIENTED_STOOL_PENALTY


def _same_stool(one: Interpretation, other: Interpretation) -> bool:
    if one.has_back or other.has_back or not (one.seat and other.seat) or one.units != other.units:
        return False
    return one.orientation is other.orientation or abs(one.seat.height - other.seat.height) < 0.002


def contenders_among(candidates: list[Interpretation]) -> list[Interpretation]:
    """Return the best interpretation and then those that it does not clearly beat, or [] if none is plausible."""
    usual, best = candidates[0], None
    if usual.orientation.is_exact and usual.has_back and usual.penalty <= _MAX_REORIENTED_CHAIR_PENALTY:
        # A high chair is like a low one when it is stood on its head, but it is not exactly level by chance.
        up = usual.orientation.up
        candidates = [each for each in candidates if not each.orientation.tilt or each.orientation.up @ up > 0]
    for each in sorted(candidates, key=lambda each: each.rarity + each.min_penalty):
        if best and each.rarity + each.min_penalty >= best.total_penalty:
            break
        is_plausible = each.min_penalty <= each.max_penalty and each.penalty <= each.max_penalty  # the cheap test first
        if is_plausible and (best is None or each.total_penalty < best.total_penalty):
            best = each
    if best is None:
        return []

    def contends(rival: Interpretation, penalty: float) -> bool:
        """Return whether the rival is too good to dismiss. The usual frame wins a tie, but not a clear contest."""
        stands_as_saved = best.orientation is usual.orientation and usual.orientation.is_exact
        if stands_as_saved and rival.orientation.tilt and penalty > _MAX_FALLEN_CHAIR_PENALTY:
            return False
        close = best is not usual and rival.rarity + penalty < best.total_penalty + CLEAR_LEAD
        chair_for_stool = not best.has_back and penalty <= MAX_PENALTY and rival.has_back
        # A tilted file may owe nothing to its axes, so its orientation must be the most like a chair's.
        lead = -_SLIGHT_LEAD if best.orientation.tilt and rival.orientation is not best.orientation else CLEAR_LEAD
        return close or penalty < best.penalty - lead or chair_for_stool

    others = (each for each in candidates if each is not best and each.units and contends(each, each.min_penalty))
    return [best, *(each for each in others if contends(each, each.penalty))]
