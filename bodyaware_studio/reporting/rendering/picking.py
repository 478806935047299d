"""Finds the part of a chair that was clicked on, and highlights a part."""

import math

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.reporting.rendering.shading import ShadedMesh
from bodyaware_studio.reporting.rendering.staging import StagedChair

_OVER_SEAT_M, _UNDER_SEAT_M, _BACK_REACH_M, _PROUD_M = 0.07, 0.07, 0.1, 0.0015


def part_at(stage: StagedChair, name: str, face: int, point: Array) -> str:
    """Return the name of the part at this face and point or, if the chair has no parts, the name of its region."""
    if (parts := stage.drawables[name].mesh.parts) is not None:
        return str(parts[face])
    if (seat := stage.seat) is None:
        return ""
    above = point[1] - seat.level_at(float(np.clip(point[2], seat.rear_z, seat.front_z)))
    if above < _OVER_SEAT_M:
        return "seat" if above > -_UNDER_SEAT_M else "base"
    at_back = seat.back and point[2] < seat.rear_z - above * math.tan(seat.back.recline) + _BACK_REACH_M
    return "back" if at_back or not any(seat.arms) else "arm"


def part_highlight(part: str, stage: StagedChair) -> ShadedMesh | None:
    """Return the part's faces, moved out a little so that they are drawn over it, or None if it is not shown."""
    for mesh in (drawable.mesh for drawable in stage.drawables.values()):
        if mesh.parts is not None and (own := mesh.parts == part).any():
            return ShadedMesh(mesh.vertices + _PROUD_M * mesh.normals, mesh.faces[own], mesh.normals)
    return None
