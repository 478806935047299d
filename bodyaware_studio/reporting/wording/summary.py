"""Presents a comparison of two chairs as table rows and as sentences, for the window and the report."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.proportions import MEASURED, label
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import table_conflict, what_was_fitted
from bodyaware_studio.reporting.wording.rocking import ROCKING_NOTES, rocking_cells
from bodyaware_studio.reporting.wording.setting import (
    arms_warning,
    describe_arms_at_table,
    describe_loaded_seat,
    sitting_warning,
)
from bodyaware_studio.reporting.wording.upholstery import FOAM_NOTES, foam_cells
from bodyaware_studio.scoring.discomfort import COMPONENTS, TERMS, TIE_THRESHOLD
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.text import join_and

MAX_COMPLAINTS = 2
_NOTICEABLE_EXCESS, _NOTICEABLE_BACK_KPA = 0.6, 2.0  # assumed
_UNSEATED = {"cannot_sit": "They cannot sit", "not_converged": "No result"}
_FITS = {True: "yes", False: "NO", None: "–"}
_WOULD_SUIT = "What would suit this person in this chair."
_ADVISED_SIZES = (
    ("Footrest", "footrest", _WOULD_SUIT),
    ("Table height", "table", _WOULD_SUIT),
    ("Clear under it", "under_table", "The least height of a table's lowest edge, apron included, for these thighs."),
)
_CM2_PER_IN2, _NM_PER_LBF_FT = 6.4516, 1.35582
_Pair = tuple[Assessment, ...]  # the left and the right chair's results
_Values = Sequence[float | None]  # for the left and the right chair; None where nobody is seated


@dataclass(frozen=True)
class SummaryRow:
    group: str
    label: str
    cells: tuple[str, str]
    change: str = ""
    better: int = 0  # 1 if the right side is noticeably better, -1 if noticeably worse
    note: str = ""


def _difference_row(group: str, label: str, values: _Values, spec: str) -> SummaryRow:
    left, right = values
    first, second = ("–" if value is None else format(value, spec) for value in values)
    change = "" if left is None or right is None else format(right - left, f"+z{spec.removeprefix('z')}")
    return SummaryRow(group, label, (first, second), change)


def _ranked_row(group: str, label: str, values: _Values, digits: int, note: str, min_change: float = 0.0) -> SummaryRow:
    """Return a row in which lower is better. The change is a percentage, unless there is a `min_change` to exceed."""
    left, right = values
    row = replace(_difference_row(group, label, values, f".{digits}f"), note=note)
    if left is None or right is None:
        return row
    if abs(right - left) > max(TIE_THRESHOLD * left, min_change):
        row = replace(row, better=1 if right < left else -1)
    return row if min_change or not left else replace(row, change=f"{right / left - 1:+z.0%}")


def _rows_of(group: str, notes: Mapping[str, str], cells: Sequence[Mapping[str, str]]) -> Iterator[SummaryRow]:
    """Yield a row for each label in `notes` for which either chair has a cell."""
    left, right = cells
    for name, note in notes.items():
        if name in left or name in right:
            yield SummaryRow(group, name, (left.get(name, "–"), right.get(name, "–")), note=note)


def comparison_rows(
    results: _Pair, units: Units, target: Array | None = None, paper_loss: bool = False, checked: bool = True
) -> list[SummaryRow]:
    """Return the comparison table. `target` is a pose, and `checked=False` leaves the slow structural cells pending."""
    scores = [result.scores for result in results]
    rows = [*_score_rows(results, units, target, paper_loss), *_size_rows(results, units)]
    rows += _rows_of("Foam", FOAM_NOTES, [foam_cells(result, units) for result in results])
    if any(result.chair.is_rocker for result in results):
        rows += _rows_of("Rocking", ROCKING_NOTES, [rocking_cells(result, units) for result in results])
    moment, nm_per_moment = ("lbf·ft", _NM_PER_LBF_FT) if units.imperial else ("N·m", 1.0)
    for title, joint in ((f"Knee, {moment}", "knee_nm"), (f"Hip, {moment}", "hip_nm")):
        moments = [getattr(each.rising, joint) / nm_per_moment if each else None for each in scores]
        rows.append(_ranked_row("Getting up", title, moments, 0, "The most that one joint must give."))
    rows += _advice_rows(results, units)
    for support in ("seat", "back", "arms", "feet"):
        shares = [each.load_shares[support] if each else None for each in scores]
        rows.append(_difference_row("Share of the weight", support.capitalize(), shares, "z.0%"))
    at_table = any(result.support.table_height for result in results)
    for name, part in COMPONENTS.items():
        if at_table or not part.needs_table:
            values, group = [each.components[name] if each else None for each in scores], TERMS[part.term].lower()
            rows.append(
                _ranked_row(f"Discomfort: {group}", part.label, values, 2, f"High when {part.complaint}.", 0.15)
            )
    for rules in zip(*(result.fit for result in results), strict=False):
        low, high = (units.size(rules[1].dimension, limit) for limit in (rules[1].low, rules[1].high))
        note = f"Rule of thumb: {low} or more." if math.isinf(rules[1].high) else f"Rule of thumb: {low} to {high}."
        rows.append(SummaryRow("Fit rules", label(rules[0].dimension), (rules[0].verdict, rules[1].verdict), note=note))
    return [*rows, *_structure_rows(results, units, checked)]


def _score_rows(results: _Pair, units: Units, target: Array | None, paper_loss: bool) -> Iterator[SummaryRow]:
    scores, row = [result.scores for result in results], partial(_ranked_row, "Scores")
    discomforts = [each.discomfort if each else None for each in scores]
    yield row("Discomfort", discomforts, 2, "Lower is better. A model, not a clinical assessment.")
    peaks = [each.seat.peak_kpa * units.per_kpa if each else None for each in scores]
    yield row(f"Peak, {units.pressure_name}", peaks, 0, "The highest mean over 10 cm² of the seat.")
    means = [each.seat.mean_kpa * units.per_kpa if each else None for each in scores]
    yield row(f"Mean, {units.pressure_name}", means, 1, "Over the seat's contact area.")
    area, cm2_per_area = ("in²", _CM2_PER_IN2) if units.imperial else ("cm²", 1.0)
    areas = [each.seat.area_cm2 / cm2_per_area if each else None for each in scores]
    yield _difference_row("Scores", f"Area, {area}", areas, ".0f")
    if target is not None:
        yield row("Pose error, cm", [result.pose_error_cm(target) for result in results], 0, "Summed over the joints.")
    if paper_loss:
        losses = [result.paper_comfort_loss for result in results]
        yield row("Paper's loss", losses, 0, "The chair paper's comfort loss, in kPa.")


def _size_rows(results: _Pair, units: Units) -> Iterator[SummaryRow]:
    old, new = (result.seat.dimensions if result.seat else {} for result in results)
    for name in MEASURED:
        if name in old or name in new:
            left, right = (units.size(name, sizes[name]) if name in sizes else "–" for sizes in (old, new))
            change = ""
            if name in old and name in new:
                change = units.size(name, units.rounded(name, new[name]) - units.rounded(name, old[name]), "+")
            yield SummaryRow("Sizes", label(name), (left, right), change)
    if any(loaded := [result.loaded_seat_height for result in results]):
        left, right = (units.size("", height) if height else "–" for height in loaded)
        note = "The seat's height with any padding, less what this person sinks in. The fit rules judge this height."
        yield SummaryRow("Sizes", "Height, sat on", (left, right), note=note)


def _advice_rows(results: _Pair, units: Units) -> Iterator[SummaryRow]:
    def size(metres: float) -> str:
        return units.size("", metres) if metres else "none"

    advice = [result.scores.advice if result.scores else None for result in results]
    if any(result.support.table_height for result in results):
        left, right = (_FITS[each.legs_fit if each else None] for each in advice)
        yield SummaryRow("Advice", "Legs fit", (left, right), note="Whether the thighs go under this table.")
    if any(each and each.over_arms for each in advice):
        left, right = (_FITS[each.arms_fit if each else None] for each in advice)
        yield SummaryRow("Advice", "Arms go under", (left, right), note="Whether the chair's arms go under this table.")
    for title, name, note in _ADVISED_SIZES:
        left, right = (size(getattr(each, name)) if each else "–" for each in advice)
        yield SummaryRow("Advice", title, (left, right), note=note)


def _structure_rows(results: _Pair, units: Units, checked: bool) -> Iterator[SummaryRow]:
    def cells(result: Assessment) -> tuple[str, ...]:
        if not checked:
            return ("…",) * 4
        tipping, strength, construction = result.tipping, result.strength, result.chair.construction
        return (
            "–" if strength is None else "holds" if strength.holds else "fails",
            "–" if strength is None else f"{strength.utilisation:.0%}",
            "–" if tipping is None else "passes" if tipping.passes else "fails",
            units.size("weight", construction.mass) if construction else "–",
        )

    notes = {
        "Strength": "A calculation of members and joints after EN 12520, not a test. Only for chairs of parts.",
        "Weakest place": "Its load over what it may carry, for this sitter.",
        "Tipping": "A calculated pre-check after EN 1022, not a test. A young child also climbs on the chair.",
        "Mass": "",
    }
    for (name, note), left, right in zip(notes.items(), cells(results[0]), cells(results[1]), strict=True):
        yield SummaryRow("Structure", name, (left, right), note=note)
    if any(result.seeks_gaps for result in results):
        left, right = (_gaps_cell(result) if checked else "…" for result in results)
        note = "Gaps that could trap a child's head or finger. They are calculated, and show no compliance."
        yield SummaryRow("Structure", "Gaps for a child", (left, right), note=note)


def _gaps_cell(result: Assessment) -> str:
    if result.gaps is None:
        return "–"
    trapped = {gap.traps for gap in result.gaps}
    return "both" if len(trapped) > 1 else next(iter(trapped), "0 found")


def describe_comparison(results: _Pair, units: Units) -> str:
    """Say what differs in the second chair, what effect that has, and what could still be better."""
    left, right = results
    fitted = what_was_fitted(left, right, units)
    sentences = [fitted and f"In the second chair {fitted[0].lower()}{fitted[1:]}"]
    for place, result in (("first", left), ("second", right)):
        if not result.scores:
            sentences.append(f"{_UNSEATED[result.sit.status]} in the {place} chair: {result.sit.reason}.")
    if left.scores and right.scores:
        change = right.discomfort / left.discomfort - 1
        peak = right.scores.seat.peak_kpa / left.scores.seat.peak_kpa - 1
        effects = [
            f"{name} is {abs(share):.0%} {'lower' if share < 0 else 'higher'}"
            for name, share in (("discomfort", change), ("the peak pressure", peak))
            if abs(share) >= TIE_THRESHOLD
        ]
        if any(result.seat and result.seat.back for result in results):
            effects += _back_peaks(left.scores.back.peak_kpa, right.scores.back.peak_kpa, units)
        text = join_and(effects) or "the two would feel alike"
        sentences.append(f"{text[0].upper()}{text[1:]}.")
    if right.pose_note:
        sentences.append(f"{right.pose_note.capitalize()}.")
    sentences += [sitting_warning(right), table_conflict(right, units), arms_warning(right, units)]
    return " ".join(filter(None, [*sentences, describe_complaints(right)]))


def _back_peaks(left: float, right: float, units: Units) -> list[str]:
    """Describe the back's peak pressure only if it doubles or halves and is noticeable, as it is small and noisy."""
    if max(left, right) < max(2 * min(left, right), _NOTICEABLE_BACK_KPA):
        return []
    before, after = (f"{each * units.per_kpa:.0f}" for each in (left, right))
    return [f"the peak on the back goes from {before} to {after} {units.pressure_name}"]


def describe_advice(result: Assessment, units: Units) -> str:
    """Say what footrest and table would suit the sitter in this chair."""
    if result.scores is None:
        return ""
    advice = result.scores.advice
    footrest = f"a footrest of {units.size('', advice.footrest)}" if advice.footrest else "no footrest"
    table = f"a table of {units.size('', advice.table)}"
    if result.legs_do_not_fit:
        needs = f"Their legs do not fit under this table. In this chair they need {table}, and then {footrest}."
    else:
        needs = f"In this chair they need {footrest}, and {table} would suit them."
    clear = f"Their thighs need {units.size('', advice.under_table)} clear under it."
    notes = describe_arms_at_table(result, units), describe_loaded_seat(result, units)
    return " ".join(filter(None, [needs, clear, *notes]))


def excess_discomfort(result: Assessment) -> dict[str, float]:
    """Return by how much each component of discomfort exceeds what a well-fitted hard chair scores."""
    assert result.scores is not None
    use = USES[result.support.use]
    usual = {name: part.usual + (part.more_at_table if use.table else 0) for name, part in COMPONENTS.items()}
    usual["rising"] *= use.rising * (0.65 + 0.35 / use.knee_strength**2)  # the knees give about a third of it
    return {name: value - usual[name] for name, value in result.scores.components.items()}


def dominant_components(result: Assessment) -> list[str]:
    """Return the names of the components of discomfort that stand out, the worst first."""
    excess = excess_discomfort(result) if result.scores else {}
    return sorted((name for name in excess if excess[name] > _NOTICEABLE_EXCESS), key=lambda name: -excess[name])


def describe_complaints(result: Assessment) -> str:
    if complaints := [COMPONENTS[name].complaint for name in dominant_components(result)[:MAX_COMPLAINTS]]:
        return f"What could be better: {join_and(complaints)}."
    return "Nothing stands out as uncomfortable." if result.scores else ""
