"""The sentences of a client's proposal. Each claim is made only if the simulation supports it."""

from bodyaware_studio.chairs.assembly import Assembly
from bodyaware_studio.chairs.covered_boards import covered_boards
from bodyaware_studio.chairs.materials import CORD, FOAM, STACKED_PLYWOOD, STEEL, TAPE, WEBBING
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import covered_parts, footrest_needed
from bodyaware_studio.reporting.wording.styles import TRADITION_TITLES, describe_slot
from bodyaware_studio.reporting.wording.summary import MAX_COMPLAINTS, dominant_components, excess_discomfort
from bodyaware_studio.reporting.wording.upholstery import padded_blueprint
from bodyaware_studio.scoring.advice import THIGH_ROOM_M
from bodyaware_studio.scoring.discomfort import TIE_THRESHOLD
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.text import join_and

# These thresholds are assumed.
_NEGLIGIBLE_EXCESS = 0.3  # of a component of discomfort, over what is usual
_MIN_FEET_SHARE = 0.12  # of body weight, for the feet to count as resting
_MIN_HAND_HELP = 0.5  # as a share of the most that armrests can help in getting up
_WIDEST_SINGLE_SEAT_M = 0.95
_NAMED_APART = (STEEL, TAPE, CORD, WEBBING, FOAM)
# A caution for each component of discomfort.
_CAUTIONS = {
    "buttock_pressure": "The seat is firm.",
    "thigh_pressure": "You may feel the seat's front edge under your legs.",
    "back_pressure": "You may feel the back in one place more than in others.",
    "hip_pressure": "The sides are close.",
    "arm_pressure": "You may feel an edge under your arms.",
    "shear": "You may tend to slide on the seat.",
    "back_effort": "You will hold yourself upright more than you lean.",
    "leg_effort": "The seat does not carry the full length of your legs.",
    "neck_effort": "Your neck may tire on long sittings.",
    "shoulder_effort": "Your shoulders may tire on long sittings.",
    "lumbar_posture": "A small cushion in the small of the back would help on long sittings.",
    "hip_posture": "You will sit with your knees rather high.",
    "neck_posture": "Your neck may tire on long sittings.",
    "shoulder_posture": "Your elbows will sit a little high.",
    "knee_room": "The seat's front edge is close behind your knees.",
    "reach": "The table is not at its best distance or height for you.",
    "thigh_room": "There is little room for your legs under the table.",
    "rising": "Getting up will take some effort.",
}
_WITHOUT_BACKREST = dict.fromkeys(
    ("lumbar_posture", "back_pressure", "back_effort"), "There is nothing to lean on, so it suits short sittings."
)


def kind_of_chair(result: Assessment) -> str:
    """Return the chair's everyday name, such as "Shaker dining chair" or "easy-rise armchair"."""
    seat, noun = result.seat, "chair"
    if seat and seat.width > _WIDEST_SINGLE_SEAT_M:
        noun = "sofa" if seat.back else "bench"
    elif seat and not seat.back:
        noun = "stool"
    elif seat and any(seat.arms):
        noun = "armchair"
    use = "rocking chair" if result.chair.is_rocker else USES[result.support.use].noun
    tradition = TRADITION_TITLES.get(result.chair.tree.blueprint.style.tradition, "") if result.chair.tree else ""
    return f"{tradition} {use.replace('chair', noun)}".strip()


def _describe_seat(assembly: Assembly) -> str:
    """Return the words for the seat, or "" for a pressed one, which the materials name."""
    blueprint = assembly.blueprint
    if blueprint.style.cushioned_seat:
        return describe_slot(blueprint.style, "seat")
    if assembly.weave:
        return f"a seat of woven {assembly.weave.material.name}"
    if not blueprint.style.plank:
        return ""
    return (
        "a seat of stacked plywood"
        if blueprint.seat_grain == STACKED_PLYWOOD
        else describe_slot(blueprint.style, "seat")
    )


def describe_materials(result: Assessment) -> str:
    """Return a sentence on the chair's materials, base and features, or "" if it has no blueprint."""
    if (assembly := result.chair.tree) is None:
        return ""
    style, wood = assembly.blueprint.style, assembly.blueprint.wood
    possible = [describe_slot(style, slot) for slot in ("back", "arms", "headrest", "foot_rail", "rockers")]
    features = join_and([feature for feature in (_describe_seat(assembly), *possible) if feature])
    # Steel is named with the base, and weaving with the seat. A steel chair may contain none of the chosen wood.
    hidden = covered_boards(assembly)
    used = {part.material.name for part in assembly.parts if part not in hidden and part.material not in _NAMED_APART}
    others = sorted(name for name in used if not name.endswith(wood))
    materials = others if len(others) == len(used) else [wood.replace("-", " "), *others]
    materials += [assembly.blueprint.fabric.replace("-", " ")] if style.padded else []
    return f"In {join_and(materials)}, on {describe_slot(style, 'base')}" + (f", with {features}." if features else ".")


def describe_foam(foam: Surface, units: Units) -> str:
    return f"{units.as_entered('', foam.foam_mm / 1000)} of foam (ILD {foam.ild:g})"


def describe_seat_height(result: Assessment, units: Units) -> str:
    """Return the height at which the client will find the seat, such as "420 mm high with its cushion"."""
    assert result.scene is not None
    height = f"{units.size('', result.scene.seat.height)} high"
    if padded_blueprint(result) and (loaded := result.loaded_seat_height):
        return f"{units.size('', loaded)} high with you on it"
    return f"{height} with its cushion" if result.support.cushion.foam_mm else height


def list_accessories(result: Assessment, units: Units) -> list[str]:
    """List the padding and the footrest that the chair needs in order to fit as described."""
    if result.seat is None:
        return []
    support, items = result.support, []
    if support.surface.foam_mm:
        items.append(
            f"A covering of {describe_foam(support.surface, units)} on the {covered_parts(result.seat)}. "
            "The sizes include it; the pictures do not show it. The maker must make room for it, and any check of "
            "strength is of the bare chair as it is drawn."
        )
    if support.cushion.foam_mm:
        items.append(f"A loose seat cushion of {describe_foam(support.cushion, units)}.")
    if footrest := footrest_needed(result):
        items.append(f"A loose footrest, {units.size('', footrest)} high.")
    return items


def describe_table(result: Assessment, units: Units) -> str:
    """State the clear height that the client's table must give, since its apron and drawers are unknown."""
    if not (result.scores and result.support.table_height):
        return ""
    clearance = result.scores.advice.under_table
    return (
        f"It was simulated at a table {units.size('', result.support.table_height)} high. Your legs need at least "
        f"{units.size('', clearance)} clear under it, and {units.size('', clearance + THIGH_ROOM_M)} to move freely: "
        "measure from the floor to its lowest edge, any apron or drawer included."
    )


def list_benefits(result: Assessment, unfitted: Assessment | None, units: Units) -> list[str]:
    """List the ways in which the chair suits the client. `unfitted` is the same design before fitting."""
    if not (result.scores and result.seat):
        return []
    scores, support, sizes = result.scores, result.support, result.seat.dimensions

    def negligible(component: str) -> bool:
        return excess_discomfort(result)[component] < _NEGLIGIBLE_EXCESS

    def size(name: str) -> str:
        return units.size(name, sizes.get(name, 0.0))

    footrest = float(support.footrest)
    on_footrest = f" on a footrest {units.size('', footrest)} high" if footrest else ""
    feet_rest = scores.load_shares["feet"] > _MIN_FEET_SHARE
    height_suits = feet_rest and footrest == footrest_needed(result)
    width_fits = all(rule.verdict == "fits" for rule in result.fit if rule.dimension == "seat_width")
    back_supports = "back_angle" in sizes and "back_effort" not in dominant_components(result)
    arms_suit = "arm_height" in sizes and negligible("shoulder_posture") and scores.load_shares["arms"] > 0
    arms_help = "arms" in USES[support.use].default_style and scores.rising.armrest_help > _MIN_HAND_HELP
    set_at = "" if result.chair.is_rocker else f"is set at {size('back_angle')}, and "  # a rocker's angle changes
    shaped = "contoured" if "seat_foam" in result.chair.parameters else "carved"
    claims = {
        f"The seat is {describe_seat_height(result, units)}, and your feet rest easily{on_footrest}.": height_suits,
        f"It is {size('seat_depth')} deep, and does not press behind your knees.": negligible("thigh_pressure"),
        "It leaves you room to shift and settle.": negligible("hip_pressure") and width_fits,
        f"The back {set_at}is there when you lean on it.": back_supports,
        "The arms meet your elbows without lifting your shoulders.": arms_suit and not support.table_height,
        "The arms are there to push on as you get up.": arms_help,
        f"The seat is {shaped} to your shape.": result.chair.carving and unfitted,
    }
    if unfitted and unfitted.scores:
        gain = 1 - scores.rising.knee_nm / unfitted.scores.rising.knee_nm
        percent = 5 * round(20 * gain)
        claims[f"Getting up asks about {percent} % less of your knees than before fitting."] = gain > TIE_THRESHOLD
    return [claim for claim, is_true in claims.items() if is_true]


def list_drawbacks(result: Assessment) -> list[str]:
    """List the chair's main drawbacks for the client, the worst first."""
    if result.scores is None:
        return [f"Our simulation could not seat you in this chair: {result.sit.reason}."]
    cautions = _CAUTIONS | ({} if result.seat and result.seat.back else _WITHOUT_BACKREST)
    if not result.chair.carving and result.loaded_seat_height is None:  # a padded or woven seat has such a height
        cautions["buttock_pressure"] += " For long sittings, a cushion or a carved seat would be softer."
    terms = dominant_components(result)
    if result.legs_do_not_fit:
        cautions["thigh_room"], terms = "Your legs do not fit under the table.", ["thigh_room", *terms]
    elif footrest_needed(result) and not result.support.footrest:
        cautions["thigh_pressure"] = "Without the footrest, your feet will not take their full share."
    return list(dict.fromkeys(cautions[name] for name in terms))[:MAX_COMPLAINTS]
