"""Says how a rocker rests and swings, in a record, in table cells and in sentences."""

from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.design.balancing import LEAST_SWING_DEGREES, LOUNGE
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.simulation.rocking import Rocking

ROCKING_NOTES = {
    "Seat, empty": "The seat's slope where the rocker rests with nobody in it. Its sizes are measured there.",
    "Seat, sat in": "The seat's slope where it rests with this person, whose feet are on the floor if they reach it.",
    "Back, sat in": "The back's angle from the level there; 90° is upright.",
    "Period": "The time of one swing to and fro, with the feet lifted.",
    "Swing left": "How much further back it can rock before the runners' tails touch the floor.",
    "Runners' radius": "Of their undersides.",
}


def rocking_record(rocking: Rocking) -> dict[str, float | None]:
    """Return the `rocking` object of a sit's record."""
    figures = {
        "empty_deg": rocking.empty_deg,
        "seated_deg": rocking.seated_deg,
        "period_s": rocking.period_s,
        "radius_mm": 1000 * rocking.runners.radius,
        "margin_deg": rocking.margin_deg,
        "front_margin_deg": rocking.front_margin_deg,
        "seated_back_deg": rocking.seated_back_deg,
        "seated_height_mm": 1000 * rocking.seated.height,
        "empty_period_s": rocking.empty_period_s,
        "axis_z_mm": 1000 * rocking.runners.centre_z,
        "imbalance_mm": 1000 * rocking.imbalance,
    }
    return {name: None if value is None else round(float(value), 2) + 0.0 for name, value in figures.items()}


def rocking_cells(result: Assessment, units: Units) -> dict[str, str]:
    """Return a cell for each of `ROCKING_NOTES`, with dashes unless someone is seated in a rocker."""
    if (rocking := result.rocking) is None:
        return dict.fromkeys(ROCKING_NOTES, "–")
    angles = (rocking.empty_deg, rocking.seated_deg, rocking.seated_back_deg)
    cells = (
        *("–" if angle is None else f"{angle:z.0f}°" for angle in angles),
        "–" if rocking.period_s is None else f"{rocking.period_s:.1f} s",
        f"{rocking.margin_deg:z.0f}°",
        units.size("", rocking.runners.radius),
    )
    return dict(zip(ROCKING_NOTES, cells, strict=True))


def describe_rocking(result: Assessment, units: Units) -> str:
    """Tell a client how their rocker behaves. Return "" for any other chair."""
    if (rocking := result.rocking) is None:
        return ""
    text = f"It rocks on runners of {units.size('', rocking.runners.radius)} radius."
    if (back := rocking.seated_back_deg) is not None:
        text += f" When you sit back, it settles with its back {back - 90:z.0f}° from upright."
    if rocking.period_s:
        text += f" It swings about {60 / rocking.period_s:.0f} times a minute"
        text += f", and can go {rocking.margin_deg:z.0f}° further back before the runners end."
    return text


def rocking_warning(result: Assessment) -> str:
    """Say how a rocker rests badly with this sitter. Return "" if it rests well, or for any other chair."""
    if (rocking := result.rocking) is None:
        return ""
    faults, back = [], rocking.seated_back_deg
    if rocking.period_s is None:
        faults.append("It is top-heavy on its runners with this sitter, and would not swing back.")
    if rocking.seated_deg < LOUNGE.slope[0]:
        faults.append(f"It rests with its seat sloping {-rocking.seated_deg:.1f}° forward under this sitter.")
    if back is not None and back > LOUNGE.back_angle[1]:
        faults.append(
            f"It rests with its back at {back:.0f}° under this sitter, which is lying down more than sitting."
        )
    if rocking.margin_deg < LEAST_SWING_DEGREES:
        faults.append(f"Only {rocking.margin_deg:z.1f}° of swing is left before the runners' tails.")
    return " ".join(faults)
