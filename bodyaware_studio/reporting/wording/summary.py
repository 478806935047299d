"""A comparison as a table and in words, for the window and the report alike."""

import math
from dataclasses import dataclass

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.proportions import MEASURED, label
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import floor_or_table, what_was_fitted
from bodyaware_studio.scoring.discomfort import TERMS, TIE
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.text import listed

MOST_COMPLAINTS = 2
_NOTICED_TERM, _FELT_ON_BACK_KPA = 0.6, 2.0
_UNSEATED = {"cannot_sit": "They cannot sit", "not_converged": "No result"}
_LEGS_FIT = {True: "yes", False: "NO", None: "–"}
_WOULD_SUIT = "What would suit this person in this chair."
_ADVISED_SIZES = (
    ("Footrest", "footrest", _WOULD_SUIT),
    ("Table height", "table", _WOULD_SUIT),
    ("Clear under it", "under_table", "The least height of a table's lowest edge, apron included, for these thighs."),
)
_CM2_PER_IN2, _NM_PER_LBF_FT = 6.4516, 1.35582


@dataclass(frozen=True)
class SummaryRow:
    group: str
    label: str
    cells: tuple[str, str]
    change: str = ""
    better: int = 0  # 1 if the right side is better by enough to feel, -1 if worse
    note: str = ""


def _lower_is_better(
    group: str, label: str, values: list[float | None], digits: int, note: str = "", least: float = 0.0
) -> SummaryRow:
    left, right = values
    first, second = ("–" if value is None else f"{value:.{digits}f}" for value in values)
    if left is None or right is None:
        return SummaryRow(group, label, (first, second), note=note)
    felt = abs(right - left) > max(TIE * left, least)
    change = f"{right - left:+z.{digits}f}" if least or not left else f"{right / left - 1:+z.0%}"
    return SummaryRow(group, label, (first, second), change, felt * (1 if right < left else -1), note)


def comparison_rows(
    results: tuple[Assessment, ...],
    units: Units,
    target: Array | None = None,
    paper_loss: bool = False,
    checked: bool = True,
) -> list[SummaryRow]:
    scores = [result.scores for result in results]

    area, cm2_per_area = ("in²", _CM2_PER_IN2) if units.imperial else ("cm²", 1.0)
    moment, nm_per_moment = ("lbf·ft", _NM_PER_LBF_FT) if units.imperial else ("N·m", 1.0)
    areas = [each.seat.area_cm2 / cm2_per_area if each else None for each in scores]

    def pressures(name: str) -> list[float | None]:
        return [getattr(each.seat, name) * units.per_kpa if each else None for each in scores]

    rows = [
        _lower_is_better(
            "Scores",
            "Discomfort",
            [each.discomfort if each else None for each in scores],
            2,
            "Lower is better. A model, not a clinical assessment.",
        ),
        _lower_is_better(
            "Scores",
            f"Peak, {units.pressure_name}",
            pressures("peak_kpa"),
            0,
            "The highest mean over 10 cm² of the seat.",
        ),
        _lower_is_better(
            "Scores", f"Mean, {units.pressure_name}", pressures("mean_kpa"), 1, "Over the seat's contact area."
        ),
        _plain("Scores", f"Area, {area}", areas, "{:.0f}", "{:+z.0f}"),
    ]
    if target is not None:
        rows.append(
            _lower_is_better(
                "Scores",
                "Pose error, cm",
                [result.pose_error_cm(target) for result in results],
                0,
                "Summed over the joints.",
            )
        )
    if paper_loss:
        rows.append(
            _lower_is_better(
                "Scores",
                "Paper's loss",
                [result.paper_comfort_loss for result in results],
                0,
                "The chair paper's comfort loss, in kPa.",
            )
        )
    sizes = [result.seat.dimensions if result.seat else {} for result in results]
    for name in MEASURED:
        if any(name in each for each in sizes):
            left, right = (units.size(name, each[name]) if name in each else "–" for each in sizes)
            rows.append(
                SummaryRow(
                    "Sizes",
                    label(name),
                    (left, right),
                    units.size(name, units.rounded(name, sizes[1][name]) - units.rounded(name, sizes[0][name]), "+")
                    if all(name in each for each in sizes)
                    else "",
                )
            )
    for title, joint in ((f"Knee, {moment}", "knee_nm"), (f"Hip, {moment}", "hip_nm")):
        moments = [getattr(each.rising, joint) / nm_per_moment if each else None for each in scores]
        rows.append(_lower_is_better("Getting up", title, moments, 0, "The most that one joint must give."))
    rows += _advice_rows(results, units)
    for support in ("seat", "back", "arms", "feet"):
        rows.append(
            _plain(
                "Share of the weight",
                support.capitalize(),
                [each.load_shares[support] if each else None for each in scores],
                "{:z.0%}",
                "{:+z.0%}",
            )
        )
    for name, term in TERMS.items():
        if term.needs_table and not any(result.support.table_height for result in results):
            continue
        values = [each.terms[name] if each else None for each in scores]
        rows.append(
            _lower_is_better("Discomfort's terms", term.label, values, 2, f"High when {term.complaint}.", least=0.15)
        )
    for rules in zip(*(result.fit for result in results), strict=False):
        low, high = (units.size(rules[1].dimension, limit) for limit in (rules[1].low, rules[1].high))
        note = f"Rule of thumb: {low} or more." if math.isinf(rules[1].high) else f"Rule of thumb: {low} to {high}."
        rows.append(SummaryRow("Fit rules", label(rules[0].dimension), (rules[0].verdict, rules[1].verdict), note=note))
    return rows + _structure_rows(results, units, checked)


def _advice_rows(results: tuple[Assessment, ...], units: Units) -> list[SummaryRow]:
    advice, rows = [result.scores.advice if result.scores else None for result in results], []
    if any(result.support.table_height for result in results):
        left, right = (_LEGS_FIT[each.legs_fit if each else None] for each in advice)
        rows.append(SummaryRow("Advice", "Legs fit", (left, right), note="Whether the thighs go under this table."))
    for title, name, note in _ADVISED_SIZES:
        left, right = (_size_or_none(getattr(each, name), units) if each else "–" for each in advice)
        rows.append(SummaryRow("Advice", title, (left, right), note=note))
    return rows


def _structure_rows(results: tuple[Assessment, ...], units: Units, checked: bool) -> list[SummaryRow]:
    def cells(result: Assessment) -> tuple[str, ...]:
        if not checked:
            return ("…",) * 4
        tipping, strength, tree = result.tipping, result.strength, result.chair.tree
        return (
            "–" if strength is None else "holds" if strength.holds else "fails",
            "–" if strength is None else f"{strength.utilisation:.0%}",
            "–" if tipping is None else "passes" if tipping.passes else "fails",
            units.size("weight", tree.mass) if tree else "–",
        )

    notes = {
        "Strength": "A calculation of members and joints after EN 12520, not a test. Only for chairs of parts.",
        "Weakest place": "Its load over what it may carry, for this sitter.",
        "Tipping": "A calculated pre-check after EN 1022, not a test.",
        "Mass": "",
    }
    pairs = zip(*map(cells, results), strict=True)
    return [
        SummaryRow("Structure", name, (left, right), note=note)
        for (name, note), (left, right) in zip(notes.items(), pairs, strict=True)
    ]


def _size_or_none(metres: float, units: Units) -> str:
    return units.size("", metres) if metres else "none"


def _plain(group: str, label: str, values: list[float | None], form: str, change_form: str) -> SummaryRow:
    left, right = values
    first, second = ("–" if value is None else form.format(value) for value in values)
    return SummaryRow(
        group, label, (first, second), "" if left is None or right is None else change_form.format(right - left)
    )


def in_words(results: tuple[Assessment, ...], units: Units) -> str:
    """What differs in the second chair, what that does, and what could be better."""
    left, right = results
    fitted = what_was_fitted(left, right, units)
    sentences = [fitted and f"In the second chair {fitted[0].lower()}{fitted[1:]}"]
    sentences += [
        f"{_UNSEATED[result.sit.status]} in the {place} chair: {result.sit.reason}."
        for place, result in (("first", left), ("second", right))
        if not result.scores
    ]
    if left.scores and right.scores:
        change = right.discomfort / left.discomfort - 1
        peak = right.scores.seat.peak_kpa / left.scores.seat.peak_kpa - 1
        felt = [
            f"{name} is {abs(share):.0%} {'lower' if share < 0 else 'higher'}"
            for name, share in (("discomfort", change), ("the peak pressure", peak))
            if abs(share) >= TIE
        ]
        if any(result.seat and result.seat.back for result in results):
            felt += _back_peaks(left.scores.back.peak_kpa, right.scores.back.peak_kpa, units)
        sentences.append(f"{(told := listed(felt))[0].upper()}{told[1:]}." if felt else "The two would feel alike.")
    sentences += [f"{right.pose_note.capitalize()}."] * bool(right.pose_note)
    return " ".join(filter(None, [*sentences, floor_or_table(right, units), what_could_be_better(right)]))


def _back_peaks(left: float, right: float, units: Units) -> list[str]:
    """A back's peak is small and unsteady, so it is told only if it is doubled or halved, and enough to feel."""
    if max(left, right) < max(2 * min(left, right), _FELT_ON_BACK_KPA):
        return []
    before, after = (f"{each * units.per_kpa:.0f}" for each in (left, right))
    return [f"the peak on the back goes from {before} to {after} {units.pressure_name}"]


def advice_in_words(result: Assessment, units: Units) -> str:
    if result.scores is None:
        return ""
    advice = result.scores.advice
    footrest = f"a footrest of {units.size('', advice.footrest)}" if advice.footrest else "no footrest"
    table = f"a table of {units.size('', advice.table)}"
    clear = f"Their thighs need {units.size('', advice.under_table)} clear under it."
    if result.legs_do_not_fit:
        return f"Their legs do not fit under this table. In this chair they need {table}, and then {footrest}. {clear}"
    return f"In this chair they need {footrest}, and {table} would suit them. {clear}"


def noticed_terms(result: Assessment) -> list[str]:
    """The terms of discomfort that stand out, the worst first."""
    if result.scores is None:
        return []
    # Getting up has a strain of about 1 even from the best of chairs, which is nothing to complain of.
    terms = result.scores.terms | {"rising": result.scores.terms["rising"] - USES[result.support.use].rising}
    worst_first = sorted(terms.items(), key=lambda term: -term[1])
    return [name for name, value in worst_first if value > _NOTICED_TERM * max(TERMS[name].weight, 1)]


def what_could_be_better(result: Assessment) -> str:
    if complaints := [TERMS[name].complaint for name in noticed_terms(result)[:MOST_COMPLAINTS]]:
        return f"What could be better: {listed(complaints)}."
    return "Nothing stands out as uncomfortable." if result.scores else ""
