"""Says how a chair behaves in use: whether its arms go under its table, and how it sinks or rocks when sat on."""

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.rocking import rocking_warning
from bodyaware_studio.reporting.wording.upholstery import bottoming_warning


def describe_arms_at_table(result: Assessment, units: Units) -> str:
    """Say whether the arms go under the table, or return "" if there are no arms or there is no table."""
    if not (result.scores and (needed := result.scores.advice.over_arms) and (edge := result.support.table_underside)):
        return ""
    return (
        f"The chair's arms {'go' if result.scores.advice.arms_fit else 'do not go'} under the table: they need "
        f"{units.size('', needed)} clear, and its lowest edge is taken to be at {units.size('', edge)}."
    )


def arms_warning(result: Assessment, units: Units) -> str:
    """Return the warning that the arms do not go under the table, or "" if they do."""
    return describe_arms_at_table(result, units) if result.scores and not result.scores.advice.arms_fit else ""


def sitting_warning(result: Assessment) -> str:
    """Warn that the foam bottoms out or that a rocker rests badly under this sitter, or return "" if neither does."""
    return f"{bottoming_warning(result)} {rocking_warning(result)}".strip()


def describe_loaded_seat(result: Assessment, units: Units) -> str:
    """Say how high a padded or woven seat is under its sitter, or return "" if it is hard."""
    height = result.loaded_seat_height
    kind = "woven" if result.chair.tree and result.chair.tree.blueprint.style.woven else "padded"
    return "" if height is None else f"When sat on, the {kind} seat is {units.size('', height)} high."
