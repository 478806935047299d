"""What a client is told of their chair. Each claim is made only if the simulator finds it so."""

from bodyaware_studio.chairs.materials import STACKED_PLYWOOD, STEEL, WOODS, laminated
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import covered_parts, footrest_needed
from bodyaware_studio.reporting.wording.summary import MOST_COMPLAINTS, noticed_terms
from bodyaware_studio.scoring.advice import THIGH_ROOM_M
from bodyaware_studio.scoring.discomfort import TERMS, TIE
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.text import listed

_UNFELT = 0.35  # of a term before its weight, where 1 is a plain fault
_FEET_REST = 0.08  # of the weight
_HANDS_HELP = 0.5  # of the most that armrests can
_WIDEST_SINGLE_SEAT_M = 0.95
_KINDS = {"dining": "dining chair", "desk": "desk chair", "lounge": "lounge chair", "easy-rise": "easy-rise chair"}
_BASES = {
    "legs": "round legs",
    "stretchers": "round legs with stretchers",
    "apron": "a tenoned frame",
    "braced": "a tenoned frame with stretchers",
    "sled": "a steel sled",
    "cantilever": "a steel cantilever",
    "pedestal": "a steel pedestal",
}
_BACKS = {
    "shell": "a one-piece laminated shell",
    "pad": "a curved back panel",
    "slats": "a slatted back",
    "ladder": "a ladder back",
}
# One for each term of discomfort.
_CAUTIONS = {
    "peak_pressure": "The seat is firm.",
    "behind_knee": "You may feel the seat's front behind your knees.",
    "front_edge": "You may feel the seat's front edge under your legs.",
    "foot_support": "Your feet will not take their full share.",
    "thigh_support": "The seat does not carry the full length of your legs.",
    "back_support": "Your back is only partly supported.",
    "lumbar_curve": "A small cushion in the small of the back would help on long sittings.",
    "back_pressure": "You may feel the back in one place more than in others.",
    "effort": "You will hold yourself upright more than you lean.",
    "shear": "You may tend to slide on the seat.",
    "folded_hips": "You will sit with your knees rather high.",
    "pinching": "The sides are close.",
    "neck": "Your neck may tire on long sittings.",
    "shoulders": "Your elbows will sit a little high.",
    "reach": "The table is not at its best distance or height for you.",
    "thigh_room": "There is little room for your legs under the table.",
    "rising": "Getting up will take some effort.",
}
_WITHOUT_BACKREST = dict.fromkeys(
    ("back_support", "lumbar_curve", "back_pressure", "effort"),
    "There is nothing to lean on, so it suits short sittings.",
)


def kind_of_chair(result: Assessment) -> str:
    """Such as "dining chair" or "easy-rise armchair"."""
    seat, noun = result.seat, "chair"
    if seat and seat.width > _WIDEST_SINGLE_SEAT_M:
        noun = "sofa" if seat.back else "bench"
    elif seat and not seat.back:
        noun = "stool"
    elif seat and any(seat.arms):
        noun = "armchair"
    return _KINDS.get(result.support.use, "chair").replace("chair", noun)


def made_of(result: Assessment) -> str:
    if (tree := result.chair.tree) is None:
        return ""
    style: Style = tree.blueprint.style
    back = "a spindle back" if style.stick and style.slatted else _BACKS.get(style.back)
    parts = [back, {"open": "open arms", "solid": "panelled arms"}.get(style.arms)]
    if tree.blueprint.seat_grain == STACKED_PLYWOOD:
        parts.insert(0, "a seat of stacked plywood")
    parts += ["a headrest" * style.headed, "a foot rail" * (style.foot_rail != "none")]
    having = f", with {listed([each for each in parts if each])}" if any(parts) else ""
    # A steel chair may have none of the wood that was chosen. Its steel is named with its base.
    wood, used = tree.blueprint.wood, {part.material.name for part in tree.parts} - {STEEL.name}
    others = sorted(used - {wood, laminated(WOODS[wood]).name})
    materials = others if len(others) == len(used) else [wood.replace("-", " "), *others]
    return f"In {listed(materials)}, on {_BASES[style.base]}{having}."


def foam_in_words(foam: Surface, units: Units) -> str:
    return f"{units.as_entered('', foam.foam_mm / 1000)} of foam (ILD {foam.ild:g})"


def seat_height_in_words(result: Assessment, units: Units) -> str:
    """Return the height at which the client will find the seat, such as "420 mm high with its cushion"."""
    assert result.scene is not None
    height = f"{units.size('', result.scene.seat.height)} high"
    return f"{height} with its cushion" if result.support.cushion.foam_mm else height


def what_goes_with_it(result: Assessment, units: Units) -> list[str]:
    """List the padding and the footrest, without which the chair would not fit as it is said to."""
    if result.seat is None:
        return []
    support, things = result.support, []
    if support.surface.foam_mm:
        things.append(
            f"A covering of {foam_in_words(support.surface, units)} on the {covered_parts(result.seat)}. "
            "The sizes include it; the pictures do not show it. The maker must make room for it, and any check of "
            "strength is of the bare chair as it is drawn."
        )
    if support.cushion.foam_mm:
        things.append(f"A loose seat cushion of {foam_in_words(support.cushion, units)}.")
    if footrest := footrest_needed(result):
        things.append(f"A loose footrest, {units.size('', footrest)} high.")
    return things


def table_needed(result: Assessment, units: Units) -> str:
    """State the clear height that the client's table must give. Nothing is known of its apron or its drawers."""
    if not (result.scores and result.support.table_height):
        return ""
    least = result.scores.advice.under_table
    return (
        f"It was simulated at a table {units.size('', result.support.table_height)} high. Your legs need at least "
        f"{units.size('', least)} clear under it, and {units.size('', least + THIGH_ROOM_M)} to move freely: measure "
        "from the floor to its lowest edge, any apron or drawer included."
    )


def what_suits(result: Assessment, unfitted: Assessment | None, units: Units) -> list[str]:
    if not (result.scores and result.seat):
        return []
    scores, support, sizes = result.scores, result.support, result.seat.dimensions

    def unfelt(*terms: str) -> bool:
        return all(scores.terms[name] < _UNFELT * TERMS[name].weight for name in terms)

    def size(name: str) -> str:
        return units.size(name, sizes.get(name, 0.0))

    on = f" on a footrest {units.size('', footrest)} high" if (footrest := float(support.footrest)) else ""
    feet_rest = unfelt("foot_support") and scores.load_shares["feet"] > _FEET_REST
    claims = {
        f"The seat is {seat_height_in_words(result, units)}, and your feet rest easily{on}.": feet_rest
        and footrest == footrest_needed(result),
        f"It is {size('seat_depth')} deep, and does not press behind your knees.": unfelt("behind_knee"),
        "It leaves you room to shift and settle.": unfelt("pinching")
        and all(rule.verdict == "fits" for rule in result.fit if rule.dimension == "seat_width"),
        f"The back is set at {size('back_angle')}, and is there when you lean on it.": "back_angle" in sizes
        and "back_support" not in noticed_terms(result),
        "The arms meet your elbows without lifting your shoulders.": "arm_height" in sizes
        and unfelt("shoulders")
        and not support.table_height
        and scores.load_shares["arms"] > 0,
        "The arms are there to push on as you get up.": support.use == "easy-rise"
        and scores.rising.help_of_hands > _HANDS_HELP,
        "The seat is carved to your shape.": result.chair.carving and unfitted,
    }
    if unfitted and unfitted.scores:
        eased = 1 - scores.rising.knee_nm / unfitted.scores.rising.knee_nm
        claims[f"Getting up asks about {5 * round(20 * eased)} % less of your knees than before fitting."] = eased > TIE
    return [claim for claim, holds in claims.items() if holds]


def worth_knowing(result: Assessment) -> list[str]:
    if result.scores is None:
        return [f"Our simulation could not seat you in this chair: {result.sit.reason}."]
    cautions = _CAUTIONS | ({} if result.seat and result.seat.back else _WITHOUT_BACKREST)
    if not (result.chair.carving or result.support.cushion.foam_mm or result.support.surface.foam_mm):
        cautions["peak_pressure"] += " For long sittings, a cushion or a carved seat would be softer."
    noticed = noticed_terms(result)
    if result.legs_do_not_fit:
        cautions["thigh_room"], noticed = "Your legs do not fit under the table.", ["thigh_room", *noticed]
    elif footrest_needed(result) and not result.support.footrest:
        cautions["foot_support"] = "Without the footrest, your feet will not take their full share."
    return list(dict.fromkeys(cautions[name] for name in noticed))[:MOST_COMPLAINTS]
