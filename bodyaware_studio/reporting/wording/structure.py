"""Says in words whether a chair holds and stands, and what would mend it."""

from bodyaware_studio.chairs.materials import (
    FRONT_TO_BACK,
    SIDE_TO_SIDE,
    SPECIFICATIONS,
    STACKED_PLYWOOD,
    STANDARD_SITTER_KG,
)
from bodyaware_studio.chairs.proportions import PROPORTIONS, label
from bodyaware_studio.design.assessment import Assessment, describe_failures
from bodyaware_studio.fabrication.stance import stabilising_angle
from bodyaware_studio.fabrication.strength.check import check_strength
from bodyaware_studio.fabrication.strength.sizing import sized_to_hold
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.text import listed

NOT_CHECKED = "Its strength is not checked."
_SEAT_GRAINS = {
    SIDE_TO_SIDE: "the seat's grain running from side to side",
    FRONT_TO_BACK: "the seat's grain running from front to back",
    STACKED_PLYWOOD: "a seat of stacked plywood",
}


def export_warning(result: Assessment) -> str:
    """The checks that the chair fails, or nothing. A bare mesh, whose files all share, has the standard sitter."""
    if result.chair.construction:
        return result.warning
    return describe_failures(
        None, check_tipping(result.chair, result.prepared, STANDARD_SITTER_KG) if result.seat else None
    )


def assumed_materials(result: Assessment, brief: bool = False) -> str:
    """Return a sentence that names the steel and the plywood that the strength check assumes, if the chair has any."""
    used = construction.materials if (construction := result.chair.construction) else frozenset()
    named = list(dict.fromkeys(names[brief] for material, names in SPECIFICATIONS.items() if material in used))
    return f"The check assumes {listed(named)}." if named else ""


def verdict(result: Assessment, units: Units | None = None) -> str:
    """Return the verdict that exports carry. For a chair that passes, it is the same whoever sits in it."""
    warning = export_warning(result)
    if result.strength is None:
        return f"{warning} {NOT_CHECKED}".strip()
    rating = (units or Units()).weight_limit(result.strength.rated_kg)
    outcome = warning or f"Calculated to hold a sitter of up to {rating}. Not tested."
    return f"{outcome} {assumed_materials(result)}".strip()


def mend(result: Assessment, units: Units) -> str:
    """What would make a failing chair pass, or a passing one stronger. Only a chair of parts can be told."""
    tree, strength, tipping = result.chair.tree, result.strength, result.tipping
    if tree is None or strength is None:
        return ""
    plan, advice = tree.blueprint, []
    if not strength.holds:
        stouter = sized_to_hold(tree, result.body.mass, (), result.contacts)
        changed = [name for name, value in stouter.blueprint.values.items() if value != plan[name]]
        grown = {
            name: stouter.blueprint[name]
            for name in sorted(changed, key=lambda name: name not in strength.weakest.sized_by[:1])
        }
        if check_strength(stouter, result.body.mass, result.contacts).holds:
            sizes = [f"{label(name).lower()} {units.size(name, value)}" for name, value in grown.items()]
            if stouter.blueprint.seat_grain != plan.seat_grain:
                sizes.append(_SEAT_GRAINS[stouter.blueprint.seat_grain])
            advice.append(f"It would hold with {listed(sizes)}.")
        else:
            advice.append("No section that comes out of the stock is enough: try a stronger wood, or another base.")
    if tipping and not tipping.passes:
        name = stabilising_angle(tipping.worst_case)
        advice.append(f"It needs {f'more {label(name).lower()}' if name in plan.values else 'another base'} to stand.")
    names = [label(name).lower() for name in strength.weakest.sized_by if PROPORTIONS[name].is_section][:2]
    return " ".join(advice) or f"More {' or '.join(names)} would strengthen it."


def in_brief(result: Assessment, units: Units) -> str:
    if (strength := result.strength) is None:
        return f"{describe_failures(strength, result.tipping)} {NOT_CHECKED}".strip()
    weakest = strength.weakest
    used = f"{100 * weakest.utilisation:.0f} % of what it may carry ({weakest.case})"
    holds = f"It holds. The weakest place is the {weakest.where}, at {used}."
    return f"{describe_failures(strength, result.tipping) or holds} {mend(result, units)}"
