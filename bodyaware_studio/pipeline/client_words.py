"""What a client is told of their chair. Each claim is made only if the simulator finds it so."""

from bodyaware_studio.chairs.style import Style
from bodyaware_studio.comfort.discomfort import TERMS, TIE
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.pipeline.dimensions import dimensions
from bodyaware_studio.pipeline.summary import MOST_COMPLAINTS, noticed_terms
from bodyaware_studio.pipeline.units import Units
from bodyaware_studio.pipeline.wording import listed

_UNFELT = 0.35  # of a term before its weight, where 1 is a plain fault
_FEET_REST = 0.08  # of the weight
_HANDS_HELP = 0.5  # of the most that armrests can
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
    "foot_support": "Your feet will not take their full share; a footrest would help.",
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


def kind_of_chair(result: Assessment) -> str:
    """Such as "dining chair" or "easy-rise armchair"."""
    seat, kind = result.seat, _KINDS.get(result.support.use, "chair")
    return kind.replace(
        "chair", "stool" if seat and not seat.back else "armchair" if seat and any(seat.arms) else "chair"
    )


def made_of(result: Assessment) -> str:
    if (tree := result.chair.tree) is None:
        return ""
    style: Style = tree.blueprint.style
    back = "a spindle back" if style.stick and style.slatted else _BACKS.get(style.back)
    parts = [back, {"open": "open arms", "solid": "panelled arms"}.get(style.arms)]
    parts += ["a headrest" * style.headed, "a foot rail" * (style.foot_rail != "none")]
    having = listed([each for each in parts if each]) if any(parts) else "no back"
    return f"In {tree.blueprint.wood.replace('-', ' ')}, on {_BASES[style.base]}, with {having}."


def what_suits(result: Assessment, unfitted: Assessment | None, units: Units) -> list[str]:
    if not (result.scores and result.seat):
        return []
    scores, support, sizes = result.scores, result.support, dimensions(result.seat)

    def unfelt(*terms: str) -> bool:
        return all(scores.terms[name] < _UNFELT * TERMS[name].weight for name in terms)

    def size(name: str) -> str:
        return units.size(name, sizes.get(name, 0.0))

    on = f" on a footrest {units.size('', footrest)} high" if (footrest := float(support.footrest)) else ""
    table = units.size("", support.table_height or 0.0)
    claims = {
        f"The seat is {size('seat_height')} high, and your feet rest easily{on}.": unfelt("foot_support")
        and scores.load_shares["feet"] > _FEET_REST,
        f"It brings you to a table of {table} with room for your legs.": support.table_height and unfelt("thigh_room"),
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
    softened = result.chair.carving or result.support.cushion.foam_mm or result.support.surface.foam_mm
    remedies = {} if softened else {"peak_pressure": " For long sittings, a cushion or a carved seat would be softer."}
    return [_CAUTIONS[name] + remedies.get(name, "") for name in noticed_terms(result)[:MOST_COMPLAINTS]]
