"""Says how one chair differs from another, what the sitter gains by that, and what else they need."""

from dataclasses import dataclass

from bodyaware_studio.chairs.proportions import ANGLES
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.looks import describe_looks
from bodyaware_studio.scoring.advice import suggested_footrest, to_5_mm
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.text import join_and

# These thresholds are assumed.
_NOTICEABLE_M, _NOTICEABLE_DEGREES = 0.01, 2.0
_NOTICEABLE_GAIN = 0.05  # in discomfort
_MIN_FOOTREST_M = 0.04
_MAX_REASONED = 3  # the smaller changes are named without their reasons
_MINOR_SIZES = ("back_height", "seat_width")  # mentioned last, as even large changes matter little
_Reasons = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class _Change:
    """A phrase for a change to a chair. `reasons` maps each possible benefit to the components that show it."""

    template: str
    reasons: _Reasons


_RISING: _Reasons = {"to ease getting up": ("rising",)}
_SPREAD: _Reasons = {"to spread your weight": ("buttock_pressure",)}
_TABLE: _Reasons = {"to bring your elbows to the table": ("reach", "shoulder_posture")}
_BACK: _Reasons = {"so that the back carries you": ("back_effort", "lumbar_posture", "back_pressure")}
_GRIP: _Reasons = {"so that you do not slide": ("shear",)}
_ELBOWS: _Reasons = {"for your elbows": ("shoulder_posture", "shoulder_effort")}
# For each size, the change in which it grows and the one in which it shrinks.
_CHANGES = {
    "seat_height": (
        _Change(
            "the seat is {} higher",
            _TABLE | _RISING | {"to unfold your legs": ("hip_posture", "leg_effort")},
        ),
        _Change(
            "the seat is {} lower",
            {"for your shins": ("thigh_pressure",), "to clear the table": ("thigh_room",)},
        ),
    ),
    "seat_depth": (
        _Change("the seat is {} deeper", {"to carry your thighs": ("leg_effort", "thigh_pressure")}),
        _Change("the seat is {} shallower", _BACK | _RISING | {"to clear your knees": ("knee_room",)}),
    ),
    "seat_slope": (
        _Change("the seat tilts back {} more", _GRIP | _BACK),
        _Change("the seat tilts back {} less", _RISING | {"to open your hips": ("hip_posture", "lumbar_posture")}),
    ),
    "back_angle": (
        _Change("the back reclines {} more", _BACK | _SPREAD),
        _Change("the back reclines {} less", _RISING | _GRIP | {"to spare your neck": ("neck_effort", "neck_posture")}),
    ),
    "back_height": (_Change("the back is {} higher", _BACK), _Change("the back is {} lower", {})),
    "arm_height": (_Change("the arms are {} higher", _ELBOWS | _RISING), _Change("the arms are {} lower", _ELBOWS)),
    "seat_width": (_Change("the seat is {} wider", {}), _Change("the seat is {} narrower", {})),
}
_CARVING = _Change("the seat is carved {} deep", _SPREAD)
_PARTS = {
    "back": _Change("there is a back", {"to lean on": ("back_effort",)}),
    "arms": _Change("there are arms", {"to push on as you get up": ("rising",)}),
    "headrest": _Change("there is a headrest", {"to spare your neck": ("neck_effort", "neck_posture")}),
    "foot_rail": _Change("there is a foot rail", {"to rest your feet on": ("thigh_pressure",)}),
}


def _parts_of(result: Assessment) -> set[str]:
    style, seat = result.chair.tree.blueprint.style if result.chair.tree else Style(), result.seat
    has = {"back": seat and seat.back, "arms": seat and any(seat.arms)}
    has |= {"headrest": style.headed, "foot_rail": style.foot_rail != "none"}
    return {name for name, present in has.items() if present}


def _is_cramped(result: Assessment) -> bool:
    return any(rule.dimension == "seat_width" and rule.value < rule.low for rule in result.fit)


def _felt_sizes(result: Assessment) -> dict[str, float]:
    """Return the chair's dimensions as its sitter finds them, which for a rocker are not those of the empty chair."""
    seat = result.rocking.seated if result.rocking else result.seat
    return seat.dimensions if seat else {}


def _gains(before: Assessment, after: Assessment) -> dict[str, float]:
    if before.scores is None or after.scores is None:
        return {}
    return {name: before.scores.components[name] - value for name, value in after.scores.components.items()}


def what_was_fitted(before: Assessment, after: Assessment, units: Units | None = None) -> str:
    """Name every change that can be seen in the second chair. A reason is given only if the simulation shows it."""
    if before.seat is None or after.seat is None:
        return ""
    units, old, new = units or Units(), _felt_sizes(before), _felt_sizes(after)
    gains, withheld = _gains(before, after), set[str]()
    # These reasons would be untrue, whatever was gained.
    if after.seat.back is None:
        withheld.update(_BACK)
    if after.legs_do_not_fit or not after.support.table_height:
        withheld.update(_TABLE)

    def phrase(change: _Change, amount: str = "") -> str:
        reasons = {why: terms for why, terms in change.reasons.items() if why not in withheld}
        gain_of = {why: sum(gains.get(term, 0) for term in terms) for why, terms in reasons.items()}
        best = max(gain_of, key=gain_of.__getitem__, default="")
        why = best if best and gain_of[best] > _NOTICEABLE_GAIN else ""
        withheld.add(why)  # so that each reason is given once
        return ", ".join(filter(None, [change.template.format(amount), why]))

    phrases = [phrase(change) for part, change in _PARTS.items() if part in _parts_of(after) - _parts_of(before)]
    if after.chair.carving and after.chair.carving != before.chair.carving:
        phrases.append(phrase(_CARVING, units.size("", after.chair.carving.deepest)))
        # The hollow would be measured as slope, and as a lower seat under the arms and the back.
        old = {name: size for name, size in old.items() if name not in ("seat_slope", "arm_height", "back_height")}
    shared = [name for name in _CHANGES if name in old and name in new]
    moves = {name: units.rounded(name, new[name]) - units.rounded(name, old[name]) for name in shared}
    steps = {name: abs(moves[name]) / (_NOTICEABLE_DEGREES if name in ANGLES else _NOTICEABLE_M) for name in shared}
    for name in sorted(steps, key=lambda name: (name in _MINOR_SIZES, -steps[name])):
        if steps[name] >= 1 - 1e-9:
            change, amount = _CHANGES[name][int(moves[name] < 0)], units.size(name, abs(moves[name]))
            text = phrase(change, amount) if len(phrases) < _MAX_REASONED else change.template.format(amount)
            roomier = name == "seat_width" and moves[name] > 0 and _is_cramped(before)
            phrases.append(f"{text}, to give you room" if roomier else text)
    sentence = "; ".join(phrases)
    sentence += " (all as it rests when sat in)" if sentence and (before.rocking or after.rocking) else ""
    sentences = [f"{sentence[0].upper()}{sentence[1:]}."] if sentence else []
    if before.chair.tree and after.chair.tree:
        sentences += describe_looks(before.chair.tree, after.chair.tree, follows=bool(sentence))
    return " ".join(sentences)


def covered_parts(seat: Seat) -> str:
    """Name the parts that a covering of foam lies on, such as "seat and back"."""
    has = {"seat": True, "back": seat.back, "arms": any(seat.arms)}
    return join_and([name for name, present in has.items() if present])


def footrest_needed(result: Assessment) -> float:
    """Return the height of the footrest that was simulated or, failing that, advised; 0 for none.

    Advice for a very low footrest is ignored, as is advice under a seat that is high on purpose, as for getting up.
    """
    if result.support.footrest or result.scores is None:
        return float(result.support.footrest)
    height_fits = any(rule.dimension == "seat_height" and rule.verdict == "fits" for rule in result.fit)
    suits_legs = height_fits and USES[result.support.use].size_rules.height_over_leg
    advised = result.scores.advice.footrest
    return 0.0 if suits_legs or advised < _MIN_FOOTREST_M else advised


def legs_warning(result: Assessment, units: Units) -> str:
    """Return the warning that the thighs do not go under the table, or "" if they do."""
    if not (result.scores and (edge := result.support.table_underside) and result.legs_do_not_fit):
        return ""
    advice = result.scores.advice
    return (
        f"The legs do not fit under the table: they need {units.size('', advice.under_table)} clear, and its lowest "
        f"edge is taken to be at {units.size('', edge)}. This chair needs a table of {units.size('', advice.table)}."
    )


def table_conflict(result: Assessment, units: Units) -> str:
    """Warn that the legs do not fit, or give the two remedies if a seat for this table leaves the feet hanging."""
    if result.legs_do_not_fit:
        return legs_warning(result, units)
    if not (result.scores and result.scene and result.support.table_height and result.scores.advice.footrest):
        return ""
    advice, too_high = result.scores.advice, suggested_footrest(result.body, result.scene)
    if not too_high or advice.table - too_high > result.support.table_height - _NOTICEABLE_M:
        return ""
    lowered = min(advice.table, result.support.table_height) - too_high  # the table goes down as far as the seat does
    table = units.size("", to_5_mm(lowered))
    return (
        "No seat suits both your legs and this table: "
        f"use a footrest of {units.size('', advice.footrest)}, or a table of {table} with a lower seat."
    )
