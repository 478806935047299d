"""A plain board chair that measures the sizes that were typed."""

import math
from collections.abc import Mapping

from bodyaware_studio.chairs.board_sizes import BOARD_RANGES, USUAL_BOARDS
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.proportions import MEASURED, text
from bodyaware_studio.chairs.size_solver import Correction, SizingRound, solve_sizes
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import box, join

_STEPS = (1.0,) * 4
_ARM_M, _BOARD_M, _SKID_M = 0.055, 0.03, 0.15
_WORST_MISS = 3.0  # in tolerances of a lock


def board_chair(**sizes: float) -> Chair:
    """In metres and degrees, by the names in `MEASURED`. It has arms only if `arm_height` is given, and no back if
    `back_height` is 0."""
    wanted = _checked(sizes)
    drawn = dict(wanted)

    def redraw(measured: SizingRound) -> Correction:
        if measured.errors.keys() != wanted.keys():
            return Correction((math.inf,), None)
        drawn.update({name: value - measured.errors[name] for name, value in drawn.items()})
        return Correction((measured.worst_error,), _drawn(drawn))

    best = solve_sizes(_drawn(drawn), wanted, redraw, _STEPS)
    if best is None or best.errors.keys() != wanted.keys() or best.worst_error > _WORST_MISS:
        raise InputError("board: these sizes together give no chair that would measure as they say.")
    return best.chair


def _checked(sizes: Mapping[str, float]) -> dict[str, float]:
    wanted = USUAL_BOARDS | dict(sizes)
    if wanted["back_height"] == 0:
        del wanted["back_height"], wanted["back_angle"]
    for name, value in wanted.items():
        if name not in MEASURED:
            raise InputError(f"board: '{name}' is not one of {', '.join(MEASURED)}.")
        if not BOARD_RANGES[name][0] - 1e-9 <= value <= BOARD_RANGES[name][1] + 1e-9:
            low, high = (text(name, end) for end in BOARD_RANGES[name])
            raise InputError(f"board: {name} of {text(name, value)} is outside {low} to {high}.")
    return wanted


def _drawn(sizes: Mapping[str, float]) -> Chair:
    height, depth, width, slope = (sizes[name] for name in ("seat_height", "seat_depth", "seat_width", "seat_slope"))
    chair = plain_chair(height, depth, width, sizes.get("back_angle"), None, slope, sizes.get("back_height", 0.0))
    # The real chair's base is not known. Plumb legs would raise a false alarm of tipping, so it gets skids.
    lean = math.tan(math.radians(max(sizes.get("back_angle", 90) - 90, 0)))
    heel = -depth - _SKID_M - lean * sizes.get("back_height", 0.0)
    skids = [box((x, 0, heel), (x + _BOARD_M, _BOARD_M, _BOARD_M - depth)) for x in (-width / 2, width / 2 - _BOARD_M)]
    boards = [chair.surface, *skids]
    if "arm_height" not in sizes:
        return MeshChair(join(boards))
    top = height - math.tan(math.radians(slope)) * depth + sizes["arm_height"]
    for inner in (width / 2 - 0.002, 0.002 - width / 2):
        left, right = sorted([inner, inner + math.copysign(_ARM_M, inner)])
        boards.append(box((left, top - _BOARD_M, -depth), (right, top, 0)))
        boards += [box((left, 0, z), (right, top - _BOARD_M / 2, z + _BOARD_M)) for z in (-depth, -_BOARD_M)]
    return MeshChair(join(boards))
