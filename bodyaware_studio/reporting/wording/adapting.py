"""Says what is to be done to a real chair, what its sitter gains, and what was and was not checked."""

from bodyaware_studio.chairs.legs import UNDER_JOINT_M, BaseKind
from bodyaware_studio.design.adapt import Adaptation
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.length_format import LengthFormat
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import legs_warning
from bodyaware_studio.reporting.wording.gaps import describe_gaps
from bodyaware_studio.reporting.wording.setting import arms_warning
from bodyaware_studio.reporting.wording.structure import verdict_with_warning
from bodyaware_studio.reporting.wording.unmet import unmet_warning
from bodyaware_studio.text import join_and

_NO_GAPS = "Gaps that could trap a head or a finger are not checked, since the chair's shape is not known."
_WITHOUT_LEGS = {
    BaseKind.PEDESTAL: "it stands on a pedestal",
    BaseKind.CASTORS: "it has castors, or other feet that are not the plain ends of legs",
    BaseKind.OTHER: "it does not stand on separate front and rear legs",
}


def leg_changes(adaptation: Adaptation) -> dict[str, float]:
    """Return the metres by which legs are to be lengthened, by a name for them such as "the front legs"."""
    front, rear = adaptation.changes.front_legs_mm, adaptation.changes.rear_legs_mm
    named = {"all the legs": front} if front == rear else {"the front legs": front, "the rear legs": rear}
    return {name: length / 1000 for name, length in named.items() if length}


def describe_changes(original: Assessment, adaptation: Adaptation, units: Units | None = None) -> str:
    """Return the whole prescription as one sentence."""
    fmt, changes = LengthFormat(bool(units and units.imperial), tenths=10), adaptation.changes
    phrases = [
        f"cut {fmt.with_unit(-length)} off {legs}" if length < 0 else f"raise {legs} by {fmt.with_unit(length)}"
        for legs, length in leg_changes(adaptation).items()
    ]
    pads = {"seat": changes.seat_pad_mm, "back": changes.back_pad_mm}
    phrases += [f"add a {where} pad of {fmt.with_unit(fmt.nominal(mm / 1000))}" for where, mm in pads.items() if mm]
    if changes.footrest_mm:
        phrases.append(f"use a footrest of {fmt.with_unit(changes.footrest_mm / 1000)}")
    elif original.support.footrest:
        phrases.append("take the footrest away")
    if not phrases:
        return "Leave the chair as it is: no change that was tried helps enough to be worth making."
    sentence = join_and(phrases)
    return f"{sentence[0].upper()}{sentence[1:]}."


def describe_gain(original: Assessment, adaptation: Adaptation) -> str:
    """Compare the two sits, or say why someone cannot sit."""
    after = adaptation.result
    if after.scores is None:
        return f"In the simulation, this person cannot sit in the chair: {after.sit.reason}."
    if original.scores is None:
        return f"In the simulation, this person can then sit in the chair. As it is now, {original.sit.reason}."
    if after.discomfort == original.discomfort:
        return f"Simulated discomfort is {after.discomfort:.1f}; lower is better."
    fall = 100 * (1 - after.discomfort / original.discomfort)
    return f"Simulated discomfort falls by {fall:.0f} %, from {original.discomfort:.1f} to {after.discomfort:.1f}."


def summarise_adaptation(original: Assessment, adaptation: Adaptation, units: Units) -> str:
    """Return the prescription, with what must not be missed by someone who does not read its page."""
    tipping = _tipping(original, adaptation) if adaptation.base.kind is BaseKind.UNKNOWN else ""
    return " ".join(filter(None, [describe_changes(original, adaptation, units), _base(adaptation, units), tipping]))


def _base(adaptation: Adaptation, units: Units) -> str:
    """Say what the chair was taken to stand on, since that limits what is prescribed for its legs."""
    if (base := adaptation.base).kind is BaseKind.UNKNOWN and leg_changes(adaptation):
        return (
            "Only the chair's sizes are known, so it is taken to have four plain legs. Do not cut or raise a sled, a "
            f"pedestal, rockers or castors, and leave {units.size('', UNDER_JOINT_M)} of leg under any stretcher."
        )
    if not base.has_legs:
        return f"The chair's base is left alone, as {_WITHOUT_LEGS[base.kind]}."
    if not base.longest_cut:
        return "The legs are too short, or joined too near the floor, to be cut."
    return ""


def _tipping(original: Assessment, adaptation: Adaptation) -> str:
    tipping = adaptation.result.tipping
    if tipping is None:
        return "Tipping is not checked."
    if adaptation.base.kind is BaseKind.UNKNOWN and tipping.passes:
        return "Tipping is not checked, since it is not known where the chair's feet stand. Try it with care."
    if tipping.passes:
        passes = "The adapted chair passes a calculated tipping check. That is not a test, and no claim of compliance."
        if original.tipping and not original.tipping.passes:
            now = f"As it is now, it FAILS: it tips {original.tipping.worst_case}."
            return f"{passes} {now} Do not count on a pad to cure that."
        return passes
    already = " It fails as it is now, too." if not original.is_stable and adaptation.result is not original else ""
    return f"The chair FAILS the calculated tipping check: it tips {tipping.worst_case}.{already}"


def describe_checks(original: Assessment, adaptation: Adaptation, units: Units) -> list[str]:
    """Return, in short paragraphs, all that was checked or assumed and all that was not."""
    after, changes = adaptation.result, adaptation.changes
    strength = "The strength of the chair is not checked, nor that of any blocks or footrest."
    if after.strength:
        failure = "" if after.strength.holds else f"The chair {after.warning}"
        strength = f"Strength: {verdict_with_warning(after, failure, units)} A footrest's is not checked."
    comfort = "Comfort is simulated, not measured, and this is not medical advice."
    if not original.support.surface.foam_mm and (changes.seat_pad_mm or changes.back_pad_mm):
        comfort += " The chair was taken to be hard. If it is upholstered, pads will help less than this."
    sentences = [
        _tipping(original, adaptation),
        strength,
        _base(adaptation, units),
        comfort,
        legs_warning(after, units),
        arms_warning(after, units),
        _NO_GAPS if after.seeks_gaps and adaptation.base.kind is BaseKind.UNKNOWN else describe_gaps(after.gaps, units),
        unmet_warning(after.body, units, show_private=False),
    ]
    if after.body.person.is_child:
        sentences.append(
            "Pads do not hold a child in, and falling off is not checked. This does not replace a high chair."
        )
    if changes.footrest_mm:
        sentences.append("A footrest can trip someone, and is not a step. Move it aside before standing up.")
    return [each for each in sentences if each]
