"""Stretches a chair's mesh to change its main dimensions."""

import math

import numpy as np

from bodyaware_studio.chairs.proportions import scaled_value
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.geometry.mesh import Mesh, smoothstep

_SEAT_BULK_M = 0.1  # the depth under a seat's top that moves with it; only the legs below that stretch
_SHORTEST_STRETCH_M = 0.08
_FEET_FOLLOW = 0.3  # metres that the rear feet go back for each unit of the back's added lean


def stretch_mesh(mesh: Mesh, seat: Seat, changes: dict[str, float]) -> Mesh:
    """Return the mesh with these changes to its dimensions, each limited so that the mesh cannot fold."""
    factor = 1 / seat.scale
    enlarged = {name: scaled_value(name, change, factor) for name, change in changes.items()}
    return _stretch_adult(mesh.scaled(factor), seat.scaled(factor), enlarged).scaled(seat.scale)


def _stretch_adult(mesh: Mesh, seat: Seat, changes: dict[str, float]) -> Mesh:
    x, y, z = mesh.vertices.T
    new_x, new_y, new_z = moved = mesh.vertices.T.copy()

    def change(name: str, span: float) -> float:
        return max(changes.get(name, 0.0), -0.6 * span)

    def steeper(name: str, radians: float) -> float:
        return math.tan(radians + math.radians(changes.get(name, 0.0))) - math.tan(radians)

    level = seat.level_at(seat.rear_z)
    legs = max(min(level, seat.front_y) - _SEAT_BULK_M, 0.4 * level)
    lifted, forward = np.clip(y / legs, 0, 1), np.clip((z - seat.rear_z) / seat.depth, 0, 1)
    new_x += (x - seat.middle_x) * change("seat_width", seat.width) / seat.width
    new_y += lifted * (change("seat_height", legs) - steeper("seat_slope", seat.slope) * seat.depth * (1 - forward))
    new_z += forward * change("seat_depth", seat.depth)
    if seat.back:
        above, behind = y - level, smoothstep(1.0, 0.3, forward)
        lean = steeper("back_angle", seat.back.recline)
        new_z -= behind * (lean * np.maximum(above, 0) + _FEET_FOLLOW * max(lean, 0) * (1 - lifted))
        arms = (seat.arm_height or 0.09) + 0.15 * math.tan(seat.slope)
        upper = max(seat.back.height - arms - 0.03, _SHORTEST_STRETCH_M)
        # Where the arms are as high as the back, only what is close to the back may rise with it.
        ahead = z - seat.rear_z + above * math.tan(seat.back.recline)
        of_back = np.maximum(smoothstep(0.16, 0.06, ahead), smoothstep(arms, arms + 0.03, above))
        higher = np.clip((above - seat.back.height) / upper + 1, 0, 1) * of_back * change("back_height", upper)
        if seat.arm_height:
            at_arms = np.interp(above, [0.07, max(arms - 0.04, 0.1), arms + 0.03, arms + 0.03 + upper], [0, 1, 1, 0])
            higher += at_arms * min(change("arm_height", arms - 0.11), 0.6 * upper)
        new_y += higher
        new_z -= behind * higher * math.tan(seat.back.recline)
    return Mesh(np.ascontiguousarray(moved.T), mesh.faces)
