"""Says whether a chair is strong enough and stable, and how to fix one that is not."""

from bodyaware_studio.chairs import materials
from bodyaware_studio.chairs.proportions import PROPORTIONS, label
from bodyaware_studio.design.assessment import Assessment, describe_failures
from bodyaware_studio.fabrication.stance import stabilising_size
from bodyaware_studio.fabrication.strength.check import check_strength
from bodyaware_studio.fabrication.strength.sizing import size_to_hold
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.text import join_and

NOT_CHECKED = "Its strength is not checked."
_SEAT_GRAINS = {
    materials.SIDE_TO_SIDE: "the seat's grain running from side to side",
    materials.FRONT_TO_BACK: "the seat's grain running from front to back",
    materials.STACKED_PLYWOOD: "a seat of stacked plywood",
}


def export_warning(result: Assessment) -> str:
    """Return the checks that the chair fails, or "". A bare mesh is checked for its standard sitter, not this one."""
    if result.chair.construction:
        return result.warning
    if result.seat is None:
        return ""
    standard = materials.standard_sitter_kg(result.seat.scale)
    return describe_failures(None, check_tipping(result.chair, result.prepared, standard))


def assumed_materials(result: Assessment, brief: bool = False) -> str:
    """Return a sentence that names the steel and the plywood that the strength check assumes, if the chair has any."""
    used = construction.materials if (construction := result.chair.construction) else frozenset()
    names = [short if brief else full for each, (full, short) in materials.SPECIFICATIONS.items() if each in used]
    return f"The check assumes {join_and(list(dict.fromkeys(names)))}." if names else ""


def verdict(result: Assessment, units: Units | None = None) -> str:
    """Return the verdict that exports carry. For a chair that passes, it is the same whoever sits in it."""
    return verdict_with_warning(result, export_warning(result), units or Units())


def verdict_with_warning(result: Assessment, warning: str, units: Units) -> str:
    """Return the warning or, if it is empty, the rated weight; and say what was assumed or left unchecked."""
    if result.strength is None:
        return f"{warning} {NOT_CHECKED}".strip()
    rating = units.weight_limit(result.strength.rated_kg)
    finding = warning or f"Calculated to hold a sitter of up to {rating}. Not tested."
    return f"{finding} {assumed_materials(result)}".strip()


def structural_advice(result: Assessment, units: Units) -> str:
    """Say what would make a failing chair pass, or a passing one stronger. Return "" if it has no blueprint."""
    assembly, strength, tipping = result.chair.tree, result.strength, result.tipping
    if assembly is None or strength is None:
        return ""
    blueprint, advice = assembly.blueprint, []
    if not strength.holds:
        resized = size_to_hold(assembly, result.body.mass, (), result.contacts)
        changed = [name for name, value in resized.blueprint.values.items() if value != blueprint[name]]
        changed.sort(key=lambda name: name not in strength.weakest.sized_by[:1])  # the weakest place's size first
        if check_strength(resized, result.body.mass, result.contacts).holds:
            sizes = [f"{label(name).lower()} {units.size(name, resized.blueprint[name])}" for name in changed]
            if resized.blueprint.seat_grain != blueprint.seat_grain:
                sizes.append(_SEAT_GRAINS[resized.blueprint.seat_grain])
            advice.append(f"It would hold with {join_and(sizes)}.")
        else:
            advice.append("No section that comes out of the stock is enough: try a stronger wood, or another base.")
    if tipping and not tipping.passes:
        name = stabilising_size(tipping.worst_case, blueprint.style)
        remedy = f"more {label(name).lower()}" if name in blueprint.values else "another base"
        advice.append(f"It needs {remedy} to stand.")
    names = [label(name).lower() for name in strength.weakest.sized_by if PROPORTIONS[name].is_section][:2]
    return " ".join(advice) or f"More {' or '.join(names)} would strengthen it."


def describe_structure(result: Assessment, units: Units) -> str:
    """Summarise the strength and tipping checks, with advice on the weakest place."""
    if (strength := result.strength) is None:
        return f"{describe_failures(strength, result.tipping)} {NOT_CHECKED}".strip()
    weakest = strength.weakest
    used = f"{100 * weakest.utilisation:.0f} % of what it may carry ({weakest.case})"
    holds = f"It holds. The weakest place is the {weakest.where}, at {used}."
    return f"{describe_failures(strength, result.tipping) or holds} {structural_advice(result, units)}"
