"""Plain chairs of flat boards, which stand in for a real chair of which only the main dimensions are known."""

import math
from collections.abc import Mapping
from itertools import product

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.board_sizes import BOARD_DEFAULTS, BOARD_RANGES
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.proportions import MEASURED, check_range
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.chairs.size_solver import Correction, SizingRound, solve_sizes
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, box, join
from bodyaware_studio.geometry.rotations import rotation_matrix

_STEPS = (1.0,) * 4
_BOARD_M, _ARM_WIDTH_M, _SKID_LENGTH_M = 0.03, 0.055, 0.15
_WORST_ERROR = 3.0  # as a multiple of a lock's tolerance
_REDRAWN_WITHIN_M = 0.05


def board_chair(**sizes: float) -> Chair:
    """Return a plain chair that measures these sizes, which are named in `MEASURED` and are in metres and degrees.

    It has arms only if `arm_height` is given, and no back if `back_height` is 0.
    """
    wanted = _validate(sizes)
    drawn = dict(wanted)

    def redraw(measured: SizingRound) -> Correction:
        if measured.errors.keys() != wanted.keys():
            return Correction((math.inf,), None)
        drawn.update({name: value - measured.errors[name] for name, value in drawn.items()})
        return Correction((measured.worst_error,), _draw(drawn))

    best = solve_sizes(_draw(drawn), wanted, redraw, _STEPS)
    if best is None or best.errors.keys() != wanted.keys() or best.worst_error > _WORST_ERROR:
        raise InputError("board: these sizes together give no chair that would measure as they say.")
    return best.chair


def plain_chair(
    height: float,
    depth: float,
    width: float = 0.48,
    back_angle: float | None = 90.0,
    arm_height: float | None = None,
    slope: float = 0.0,
    back_height: float = 0.55,
) -> Chair:
    """Return a four-legged chair drawn to these metres and degrees, with its front edge at z = 0. Upright is 90°."""
    half, board, fall = width / 2, _BOARD_M, math.tan(math.radians(slope))

    def sloped(mesh: Mesh) -> Mesh:
        vertices = mesh.vertices.copy()
        vertices[:, 1] = np.maximum(vertices[:, 1] + fall * vertices[:, 2] * (vertices[:, 1] > 0), 0)
        return Mesh(vertices, mesh.faces)

    parts, rear = [sloped(box((-half, height - board, -depth), (half, height, 0)))], height - fall * depth
    for x, z in product((-half, half - board), (-depth, -board)):
        parts.append(sloped(box((x, 0, z), (x + board, height - board / 2, z + board))))
    if back_angle is not None:
        back = box((-half, -0.02, -board), (half, back_height, 0))
        turned = back.vertices @ rotation_matrix(np.radians([back_angle - 90, 0, 0]))
        parts.append(Mesh(turned + [0, rear, -depth], back.faces))
    if arm_height is not None:
        top = rear + 0.15 * fall + arm_height
        parts += [box((x, top - board, -depth), (x + 0.06, top, -0.08)) for x in (-half - 0.05, half - 0.01)]
    return MeshChair(join(parts))


def find_skids(mesh: Mesh, seat: Seat) -> Array | None:
    """Return a mask of the faces that are a board chair's skids, or None if the mesh is not a board chair.

    A project stores only the mesh, so a board chair is known by being the one that its own sizes give.
    """
    drawn = _draw(seat.dimensions).surface
    if not np.array_equal(mesh.faces, drawn.faces) or mesh.vertices.shape != drawn.vertices.shape:
        return None
    is_same = np.abs(mesh.vertices - drawn.vertices).max() < _REDRAWN_WITHIN_M
    return drawn.triangles[..., 1].max(axis=1) <= _BOARD_M if is_same else None


def _validate(sizes: Mapping[str, float]) -> dict[str, float]:
    """Return the sizes with their defaults filled in, or raise if one is unknown or out of range."""
    wanted = BOARD_DEFAULTS | dict(sizes)
    if wanted["back_height"] == 0:
        del wanted["back_height"], wanted["back_angle"]
    for name, value in wanted.items():
        if name not in MEASURED:
            raise InputError(f"board: '{name}' is not one of {', '.join(MEASURED)}.")
        check_range("board", name, value, BOARD_RANGES[name])
    return wanted


def _draw(sizes: Mapping[str, float]) -> Chair:
    height, depth, width, slope = (sizes[name] for name in ("seat_height", "seat_depth", "seat_width", "seat_slope"))
    chair = plain_chair(height, depth, width, sizes.get("back_angle"), None, slope, sizes.get("back_height", 0.0))
    # The real chair's base is not known. Plumb legs would raise a false alarm of tipping, so it gets skids.
    lean = math.tan(math.radians(max(sizes.get("back_angle", 90) - 90, 0)))
    heel = -depth - _SKID_LENGTH_M - lean * sizes.get("back_height", 0.0)
    skids = [box((x, 0, heel), (x + _BOARD_M, _BOARD_M, _BOARD_M - depth)) for x in (-width / 2, width / 2 - _BOARD_M)]
    boards = [chair.surface, *skids]
    if "arm_height" in sizes:
        top = height - math.tan(math.radians(slope)) * depth + sizes["arm_height"]
        for inner in (width / 2 - 0.002, 0.002 - width / 2):
            left, right = sorted([inner, inner + math.copysign(_ARM_WIDTH_M, inner)])
            boards.append(box((left, top - _BOARD_M, -depth), (right, top, 0)))
            boards += [box((left, 0, z), (right, top - _BOARD_M / 2, z + _BOARD_M)) for z in (-depth, -_BOARD_M)]
    return MeshChair(join(boards))
