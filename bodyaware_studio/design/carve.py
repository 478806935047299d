"""Carves a seat by lowering it, round by round, where the simulated pressure is highest."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.carving import COLUMNS, ROWS, Carving, control_grid
from bodyaware_studio.chairs.carving_blank import CarvingBlank
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.materials import PLYWOOD
from bodyaware_studio.chairs.runners import Roll
from bodyaware_studio.chairs.seat import PreparedChair, find_seat
from bodyaware_studio.design.assessment import Assessment, postures_of, with_advised_footrest
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.scoring.discomfort import TIE_THRESHOLD
from bodyaware_studio.scoring.mat import CELL_M, PressureMat, pressure_mats
from bodyaware_studio.scoring.pressure import summarise_pressure
from bodyaware_studio.scoring.scores import sit_and_score
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.rocking import rolled_chair
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import SEAT, BodyAtRest
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.simulation.solver import sit_down

# The lengths here are for an adult's chair, and follow a chair's scale.
# Nobody sits twice in one spot, so each carving is tried at these (x, z) offsets. One side is enough if the chair
# is symmetric.
OFFSETS_M = ((0.0, 0.0), (0.0, 0.015), (0.0, -0.015), (0.01, 0.0))
_ROUNDS = 13
_SMOOTHING = 0.7  # the Gaussian's sigma, in spacings of the control points
_MIN_GAIN = 0.03  # the share by which the peak must fall, or the seat is left uncarved

_log = logging.getLogger(__name__)


class _StepRule(NamedTuple):
    """How a round of carving turns the pressures into changes of depth."""

    step: float  # the flesh and any foam compress about this much further when the pressure rises by a factor of e
    target_share: float  # of the worst peak: the seat is lowered where it presses harder, and raised elsewhere
    floor_kpa: float  # added to both pressures of a ratio, so that lightly loaded places barely move


_IN_WOOD, _IN_FOAM = _StepRule(0.0075, 0.25, 6.0), _StepRule(0.025, 0.7, 1.0)


@dataclass(frozen=True, eq=False)
class CarvingProgress:
    """An intermediate carving with its pressure map, which the window shows during the search."""

    mat: PressureMat
    carving: Carving


def _offsets(blank: CarvingBlank) -> list[tuple[float, float]]:
    mirrored = [] if blank.symmetric else [(-x, z) for x, z in OFFSETS_M if x]
    return [(blank.seat.scale * x, blank.seat.scale * z) for x, z in (*OFFSETS_M, *mirrored)]


class _Pressures(NamedTuple):
    worst_peak: float
    highest: Array  # over each control point
    mat: PressureMat  # the last sitter's, with the carving in its place


def _at_rest(sitter: Sitter, scene: Scene, support: Support) -> BodyAtRest | None:
    """Seat someone in the use's first posture, in the way in which they will be scored."""
    intent = next(iter(postures_of(support)))
    rest = sit_down(sitter, scene, intent).rest
    if rest and rest.poor_backrest:  # they may prefer to sit upright, and elsewhere on the seat
        return sit_and_score(sitter, scene, {intent: 1.0}, USES[support.use])[0].rest or rest
    return rest


class _Trial(NamedTuple):
    """What a carving is tried on, and by whom."""

    blank: CarvingBlank
    sitters: Sequence[Sitter]
    support: Support
    cushioned: PreparedChair | None  # an upholstered blank, for its foam and its webbing
    roll: Roll  # of a rocker under its sitter


def _pressures(trial: _Trial, carving: Carving) -> _Pressures | None:
    """Seat everyone at each offset, or return None if any sit fails."""
    blank, sitters, support, cushioned, roll = trial
    peaks, at_points, mats, seat = [], [], [], None
    for offset in _offsets(blank):
        tree = blank.bvh.refitted(mesh := blank.cut(carving, offset))
        if (seat := seat or find_seat(tree, blank.seat.scale)) is None:
            return None
        prepared = PreparedChair(mesh, tree, seat, known_symmetric=blank.symmetric and not offset[0])
        if cushioned:
            prepared = replace(prepared, padding=cushioned.padding, membrane=cushioned.membrane)
        prepared = prepared if roll == Roll() else rolled_chair(prepared, roll)
        for sitter in sitters:
            footrest = float(with_advised_footrest(support, sitter, prepared).footrest)
            scene = Scene.of(
                prepared, support.surface, support.cushion, support.shoe, footrest, support.table_height, support.apron
            )
            if (rest := _at_rest(sitter, scene, support)) is None:
                return None
            peaks.append(summarise_pressure(rest.loads, SEAT).peak_kpa)
            mat, back = pressure_mats(rest.loads, scene.seat)[0], roll.inverse
            mats.append(replace(mat, points=back.points(mat.points), normal=back.vectors(mat.normal)))
            at_points.append(_at_control_points(mats[-1], blank, offset))
    return _Pressures(max(peaks), np.max(at_points, axis=0), mats[len(sitters) - 1])


def _at_control_points(mat: PressureMat, blank: CarvingBlank, offset: tuple[float, float]) -> Array:
    """Return the higher of the left and right pressures over each control point."""
    x, z = control_grid(blank.rear_z, scale=blank.seat.scale)
    rows = (z + offset[1] - mat.points[0, 0, 2]) / (CELL_M * mat.normal[1])
    middle = blank.seat.middle_x + offset[0] - mat.points[0, 0, 0]
    sides = [(middle + side * x) / CELL_M for side in (1, -1)]
    return np.asarray(np.max([map_coordinates(mat.kpa, [rows, columns], order=1) for columns in sides], axis=0))


def _best_carving(trial: _Trial, progress: Progress) -> Carving | None:
    blank, is_soft = trial.blank, trial.cushioned and trial.cushioned.padding and trial.cushioned.padding.seat
    step, target_share, floor_kpa = _IN_FOAM if is_soft else _IN_WOOD
    depths, limits, tried = np.zeros((ROWS, COLUMNS)), blank.depth_limits, []
    if not limits.any():
        return None
    scale = blank.seat.scale
    for number in range(_ROUNDS):
        progress.step("Carving", number / _ROUNDS)
        if (pressures := _pressures(trial, carving := blank.carving(depths))) is None:
            break
        worst, highest, mat = pressures
        tried.append((worst, carving))
        progress.show(CarvingProgress(mat, carving))
        log_ratio = np.log((highest + floor_kpa) / (target_share * worst + floor_kpa))
        depths = np.minimum(
            gaussian_filter(np.maximum(depths + scale * step * log_ratio, 0), _SMOOTHING, mode="mirror"), limits
        )
    least, best = min(tried, key=lambda each: each[0], default=(math.inf, None))
    return best if tried and least < (1 - _MIN_GAIN) * tried[0][0] else None


def carve(
    studio: Studio,
    chair: Chair,
    people: Sequence[Person],
    support: Support,
    locks: Locks | None = None,
    progress: Progress | None = None,
) -> Chair:
    """Return the chair with its seat carved for these people, or the same chair if no carving would help.

    A seat whose construction is known is thickened to take the carving, unless its thickness is locked. If it would
    then be too weak, its own contour is flattened, or it is carved less deeply. A woven seat gives way to a plank,
    and an upholstered one has its foam contoured.
    """
    locks = locks or Locks()
    if (solid := chair.with_solid_seat()) is not chair:
        solid = solid.sized_for(studio.design_load(people, support, chair.scale), locks.values, studio.prepared)
        if (carved := carve(studio, solid, people, support, locks, progress)) is solid:
            return chair
        _log.warning("A woven seat cannot be carved, so the carved chair has a plank in its place.")
        return carved
    locked, sitters = locks.values, [studio.sitter(person) for person in people]
    blank = chair.carving_blank(locked)
    if blank is None:
        return chair
    load, heaviest = studio.design_load(people, support, chair.scale), studio.heaviest(people)
    uncarved, cushioned = studio.sit(heaviest, chair, support), None
    if chair.tree and chair.tree.blueprint.style.padded:
        cushioned = next(chair.carved(blank.carving(np.zeros((ROWS, COLUMNS))), blank, locked)).prepare()
    trial = _Trial(blank, sitters, support, cushioned, uncarved.roll)
    if (carving := _best_carving(trial, progress or Progress())) is None:
        return chair
    for candidate in chair.carved(carving, blank, locked):
        carved = candidate.sized_for(load, locked, studio.prepared)
        holds_locks = studio.unmet_locks(carved, locks).keys() <= studio.unmet_locks(chair, locks).keys()
        if holds_locks and _is_no_worse(studio.sit(heaviest, carved, support), uncarved):
            return carved
    return chair


def _is_no_worse(carved: Assessment, uncarved: Assessment) -> bool:
    """Check that carving has not failed a sound chair, changed its seat to plywood, raised its peak or cost comfort."""
    # A sitter who sinks into the hollow meets the back elsewhere, which can cost more than the seat gains.
    if carved.discomfort > (1 + TIE_THRESHOLD) * uncarved.discomfort:
        return False
    if carved.scores and uncarved.scores:
        bottoms_out = carved.scores.bottoms_out and not uncarved.scores.bottoms_out
        if bottoms_out or carved.scores.seat.peak_kpa > uncarved.scores.seat.peak_kpa:
            return False
    before, after = (each.chair.construction and each.chair.construction.seat_material for each in (uncarved, carved))
    return (before is PLYWOOD) == (after is PLYWOOD) and (carved.is_sound or not uncarved.is_sound)
