"""A plain chair of flat boards, from its sizes alone."""

import math

import numpy as np

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.geometry.mesh import Mesh, box, join
from bodyaware_studio.geometry.rotations import rotation_matrix

_BOARD_M = 0.03


def plain_chair(
    height: float,
    depth: float,
    width: float = 0.48,
    back_angle: float | None = 90.0,
    arm_height: float | None = None,
    slope: float = 0.0,
    back_height: float = 0.55,
) -> Chair:
    """In metres and degrees, on four legs, with the seat's front edge at z = 0. The back's angle is from the level."""
    half, board, fall = width / 2, _BOARD_M, math.tan(math.radians(slope))

    def sloped(mesh: Mesh) -> Mesh:
        vertices = mesh.vertices.copy()
        vertices[:, 1] = np.maximum(vertices[:, 1] + fall * vertices[:, 2] * (vertices[:, 1] > 0), 0)
        return Mesh(vertices, mesh.faces)

    parts, rear = [sloped(box((-half, height - board, -depth), (half, height, 0)))], height - fall * depth
    parts += [
        sloped(box((x, 0, z), (x + board, height - board / 2, z + board)))
        for x in (-half, half - board)
        for z in (-depth, -board)
    ]
    if back_angle is not None:
        back = box((-half, -0.02, -board), (half, back_height, 0))
        turned = back.vertices @ rotation_matrix(np.radians([back_angle - 90, 0, 0]))
        parts.append(Mesh(turned + [0, rear, -depth], back.faces))
    if arm_height is not None:
        top = rear + 0.15 * fall + arm_height
        parts += [box((x, top - board, -depth), (x + 0.06, top, -0.08)) for x in (-half - 0.05, half - 0.01)]
    return MeshChair(join(parts))
