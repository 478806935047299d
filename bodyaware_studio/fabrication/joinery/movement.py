"""How far solid wood swells and shrinks across its grain with the seasons."""

import math
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind, Part
from bodyaware_studio.chairs.materials import Material
from bodyaware_studio.chairs.rods import Rod

MOISTURE_SWING = 4.0  # points of moisture content between a heated winter and a damp summer indoors; assumed
_GLUED_MOVEMENT_M = 0.0012  # that a glue line across the grain is taken to bear; assumed


def seasonal_movement(material: Material, width: float) -> float:
    """Return how much a flat-sawn board of this width changes over a year."""
    return material.movement * MOISTURE_SWING * width


def widest_glued(material: Material) -> float:
    """Return the greatest width of a tenon that may be glued across its host's grain."""
    return _GLUED_MOVEMENT_M / seasonal_movement(material, 1.0) if material.movement else math.inf


@dataclass(frozen=True, eq=False)
class SeatMovement:
    """A plank seat on rails. It is screwed to one of them, and slides over the others."""

    fixed: Joint
    sliding: tuple[Joint, ...]
    across: Array  # the direction across the seat's grain
    total: float  # the change in the whole seat's width over a year

    def travel_at(self, point: Array) -> float:
        """Return the room that the seat needs each way at this point, if it is fitted halfway between the seasons."""
        seat = self.fixed.part if isinstance(self.fixed.host.shape, Rod) else self.fixed.host
        distance = abs(float((point - self.fixed.point * [0, 1, 1]) @ self.across))
        return math.ceil(1000 * seasonal_movement(seat.material, distance) / 2) / 1000


def rail_of(joint: Joint) -> Part:
    """Return the rail in a joint between a rail and the seat."""
    return joint.part if isinstance(joint.part.shape, Rod) else joint.host


def seat_movement(assembly: Assembly) -> SeatMovement | None:
    """Return how the seat moves on its rails, or None if it has no rails or is not of solid wood."""
    seat = assembly.seat
    joints = [each for each in assembly.joints if each.kind is JointKind.SCREWS and seat in (each.part, each.host)]
    crossing = [joint for joint in joints if not rail_of(joint).paired]
    if not (seat.material.movement and crossing):
        return None
    # It is held at the rear, where it is notched round the posts, so that no gap opens there.
    fixed, across = min(crossing, key=lambda joint: joint.point[2]), seat.shape.stock_axes[1]
    total = seasonal_movement(seat.material, float(np.ptp(seat.shape.mesh.vertices @ across)))
    return SeatMovement(fixed, tuple(joint for joint in joints if joint is not fixed), across, total)
