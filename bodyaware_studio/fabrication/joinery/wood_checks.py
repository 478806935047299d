"""Finds short grain, and glued joints that are too wide for the wood's movement."""

import math
from typing import NamedTuple

import numpy as np

from bodyaware_studio.chairs.assembly import Assembly, JointKind, Part, Role
from bodyaware_studio.chairs.materials import cut_across
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.movement import widest_glued
from bodyaware_studio.fabrication.joinery.tenons import fit_tenons

STEEPEST_GRAIN = math.degrees(math.atan(1 / 6))  # a slope of grain beyond which hardwood keeps under two thirds


class WoodNote(NamedTuple):
    """Something about a part's wood that its maker must know. The strength check has allowed for it."""

    part: Part
    text: str
    dry_edge: float = 0.0  # the width to leave unglued at each edge of a tenon


def grain_runout(part: Part) -> float:
    """Return the greatest angle in degrees between a sawn rod and its grain. A bent or laminated one has none."""
    rod = part.shape
    if not isinstance(rod, Rod) or part.material.splitting is None:
        return 0.0
    long_enough = np.diff(rod.distances) > 0.004  # a rounded end turns sharply, and carries nothing
    return math.degrees(math.acos(np.abs(rod.directions[long_enough] @ rod.stock_axes[0]).min(initial=1.0)))


def wood_notes(assembly: Assembly) -> list[WoodNote]:
    notes = []
    for part in assembly.parts:
        if part.role is not Role.INFILL and (angle := grain_runout(part)) > STEEPEST_GRAIN:
            advice = "Choose a plank whose grain follows the curve, if you can."
            notes.append(WoodNote(part, f"Short grain: the curve {_runs_out(part, angle)}. {advice}"))
    for joint, tenon in fit_tenons(assembly).items():
        where = f"the tenon into the {joint.host.label}"
        if joint.kind is not JointKind.SPLICE and tenon.skew > STEEPEST_GRAIN:
            notes.append(WoodNote(joint.part, f"Short grain: {where} {_runs_out(joint.part, tenon.skew)}."))
        if tenon.width > (widest := widest_glued(joint.part.material)):
            text = f"Glue only the middle of {where}, or it may split as it moves."
            notes.append(WoodNote(joint.part, text, math.ceil(500 * (tenon.width - widest)) / 1000))
    return list(dict.fromkeys(notes))


def _runs_out(part: Part, angle: float) -> str:
    kept = cut_across(part.material, angle).rupture / part.material.rupture
    return f"crosses the grain at {angle:.0f}°, where the wood keeps {100 * kept:.0f} % of its strength"
