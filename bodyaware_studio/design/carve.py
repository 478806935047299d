"""Shapes a seat to its sitter's own pressure map."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter, map_coordinates, minimum_filter

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.carving import COLUMNS, DEEPEST_M, ROWS, SPACING_M, Carving, nodes, on_top, stock_under
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.proportions import ranges
from bodyaware_studio.chairs.seat import PreparedChair, Seat, find_seat
from bodyaware_studio.chairs.stretching import reshaped
from bodyaware_studio.design.assessment import Assessment, postures_of, with_advised_footrest
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.request import Support
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.parts_chair import make_chair
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.scoring.mat import CELL_M, Mat, pressure_mats
from bodyaware_studio.scoring.pressure import summarise
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import SEAT
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.simulation.solver import sit_down

# Nobody sits twice in one spot. The hollow is moved under the sitter: sideways, and forward. Both sides are alike.
OFFSETS_M = ((0.0, 0.0), (0.0, 0.015), (0.0, -0.015), (0.01, 0.0))
_ROUNDS = 13
_STEP_M = 0.0075  # flesh gives about this much more for each e-fold of pressure
_AIMED_SHARE = 0.25  # of the worst peak: the seat is lowered where it presses harder, and raised elsewhere
_LEAST_FELT_KPA = 6.0
_SMOOTHING = 0.7  # in spacings of the control points
_LEFT_M, _RIM_M, _STEEPEST = 0.01, 0.015, 0.45  # under the hollow; round it; and its fall for each metre inward
_FINER = 4
_SAT_ON_M, _COARSEST_M = 0.2, 0.012
_WORTH_IT = 0.03  # of the peak
_DEPTH_SHARES = (1.0, 0.8, 0.6, 0.4)  # of the best carving, tried in turn until the seat is strong enough


@dataclass(frozen=True, eq=False)
class CarvingProgress:
    """A carving on its way."""

    mat: Mat
    carving: Carving


@dataclass(frozen=True, eq=False)
class _Blank:
    """A chair that is ready to be carved."""

    chair: Chair
    seat: Seat
    rear_z: float
    tops: Array  # for each vertex
    stock: Array  # over the finer grid

    def cut(self, carving: Carving, offset: tuple[float, float]) -> Mesh:
        return Mesh(carving.cut(self.chair.surface.vertices, self.tops, offset), self.chair.surface.faces)

    @property
    def limits(self) -> Array:
        """Of the control points: within the stock, and falling gently from the seat's edges."""
        x, z = nodes(self.rear_z, _FINER)
        inside = np.isfinite(self.stock) & (z > self.rear_z) & (x < self.seat.width / 2)
        from_edge = distance_transform_edt(np.pad(inside, ((1, 1), (0, 1))))[1:-1, :-1] * SPACING_M / _FINER
        room = minimum_filter(np.where(inside, self.stock - _LEFT_M, DEEPEST_M), 2 * _FINER + 1, mode="nearest")
        return np.minimum(room, _STEEPEST * (from_edge - _RIM_M)).clip(0, DEEPEST_M)[::_FINER, ::_FINER]


def _blank(chair: Chair) -> _Blank | None:
    tree = TriangleTree.of(chair.surface)
    if (seat := find_seat(tree)) is None:
        return None
    rear_z = chair.tree.guides.seat.z(0.0) if chair.tree else seat.rear_z
    stock = stock_under(tree, *nodes(rear_z, _FINER), seat.height)
    return _Blank(chair, seat, rear_z, on_top(chair.surface, tree, seat.height), stock)


def _blank_of_mesh(chair: Chair) -> _Blank | None:
    """A hollow that it has already is filled first."""
    if (blank := _blank(Chair(chair.solid))) is None:
        return None
    seat, (x, _, z) = blank.seat, blank.chair.surface.vertices[blank.tops > 0].T
    under_sitter = (np.abs(x) < _SAT_ON_M / 2) & (np.abs(z - seat.rear_z - 0.05 - _SAT_ON_M / 2) < _SAT_ON_M / 2)
    is_fine = under_sitter.sum() > (_SAT_ON_M / _COARSEST_M) ** 2
    if not is_fine or abs(seat.middle_x) > _COARSEST_M or not PreparedChair.of(blank.chair.surface).symmetric:
        raise InputError(
            f"To be carved, a mesh must be symmetric, with a seat of faces under {1000 * _COARSEST_M:g} mm."
        )
    return _blank(Chair(chair.carving.filled(blank.chair.surface, blank.tops))) if chair.carving else blank


def _felt(blank: _Blank, carving: Carving, sitter: Sitter, support: Support) -> list[tuple[float, Mat]] | None:
    """The peak and the map at each offset, in the use's first posture; None if any sit fails."""
    found, seat = [], None
    for offset in OFFSETS_M:
        tree = TriangleTree.of(mesh := blank.cut(carving, offset))
        if (seat := seat or find_seat(tree)) is None:
            return None
        prepared = PreparedChair(mesh, tree, seat, symmetry=not offset[0])
        footrest = float(with_advised_footrest(support, sitter.body, prepared).footrest)
        scene = Scene.of(prepared, support.surface, support.cushion, support.shoe, footrest, support.table_height)
        if (rest := sit_down(sitter, scene, next(iter(postures_of(support)))).rest) is None:
            return None
        found.append((summarise(rest.loads, SEAT).peak_kpa, pressure_mats(rest.loads, scene.seat)[0]))
    return found


def _over_nodes(mat: Mat, rear_z: float, offset: tuple[float, float]) -> Array:
    """The higher of the two sides' pressures over each control point."""
    x, z = nodes(rear_z)
    rows = (z + offset[1] - mat.points[0, 0, 2]) / (CELL_M * mat.normal[1])
    sides = [(side * x + offset[0] - mat.points[0, 0, 0]) / CELL_M for side in (1, -1)]
    return np.asarray(np.max([map_coordinates(mat.kpa, [rows, columns], order=1) for columns in sides], axis=0))


def _best_carving(blank: _Blank, sitters: Sequence[Sitter], support: Support, progress: Progress) -> Carving | None:
    depths, limits, tried = np.zeros((ROWS, COLUMNS)), blank.limits, []
    for number in range(_ROUNDS):
        progress.step("Carving", number / _ROUNDS)
        carving, worst, pressed = Carving.of(depths, blank.rear_z), 0.0, np.zeros_like(depths)
        for sitter in sitters:
            if (felt := _felt(blank, carving, sitter, support)) is None:
                break
            worst = max(worst, *(peak for peak, _ in felt))
            for offset, (_, mat) in zip(OFFSETS_M, felt, strict=True):
                pressed = np.maximum(pressed, _over_nodes(mat, blank.rear_z, offset))
        if felt is None:
            break
        tried.append((worst, carving))
        progress.show(CarvingProgress(felt[0][1], carving))
        wanted = np.log((pressed + _LEAST_FELT_KPA) / (_AIMED_SHARE * worst + _LEAST_FELT_KPA))
        depths = np.minimum(
            gaussian_filter(np.maximum(depths + _STEP_M * wanted, 0), _SMOOTHING, mode="mirror"), limits
        )
    least, best = min(tried, key=lambda each: each[0], default=(math.inf, None))
    return best if tried and least < (1 - _WORTH_IT) * tried[0][0] else None


def carve(
    studio: Studio,
    chair: Chair,
    people: Sequence[Person],
    support: Support,
    locks: Locks | None = None,
    progress: Progress | None = None,
) -> Chair:
    """The chair with its seat carved for these people; or the chair itself, if no carving would be felt.

    A seat of parts is made thicker to take the hollow, unless its thickness is locked. If it would then be too weak,
    it gives up some of its own hollow, or is carved less deeply.
    """
    locks, sitters = locks or Locks(), [studio.sitter(person) for person in people]
    if chair.tree is None:
        blank = _blank_of_mesh(chair)
        if blank is None or (carving := _best_carving(blank, sitters, support, progress or Progress())) is None:
            return chair
        held = reshaped(Chair(blank.cut(carving, OFFSETS_M[0])), locks)
        return replace(held, carving=carving)

    plan = replace(chair.tree.blueprint, carving=Carving.of(np.zeros((ROWS, COLUMNS)), 0.0))
    section = "seat_thickness" if plan.style.plank else "shell_thickness"
    thickest = plan[section] if section in locks.values else ranges(plan.style)[section][1]
    blank = _blank(Chair.of(draft(plan.changed({section: thickest}, locks.values))))
    if blank is None or (carving := _best_carving(blank, sitters, support, progress or Progress())) is None:
        return chair
    sitter_kg, seat_in = studio.heaviest(people, support)
    plain = seat_in(chair)
    for share in _DEPTH_SHARES:
        shallower = Carving.of(share * np.array(carving.depths), carving.rear_z)
        depths = shallower.depth_at(*nodes(blank.rear_z, _FINER))
        spare = np.nanmin((blank.stock - _LEFT_M - depths)[depths > 1e-3], initial=thickest)
        thickness = min(max(math.ceil(1000 * (thickest - spare)) / 1000, plan[section]), thickest)
        wanted = replace(plan, carving=shallower).changed({section: thickness}, locks.values)
        carved = make_chair(wanted, locks, sitter_kg, seat_in, studio.prepared)
        if _is_no_worse(seat_in(carved), plain):
            return carved
    return chair


def _is_no_worse(carved: Assessment, plain: Assessment) -> bool:
    """A carving must not make a sound chair fail, nor cost it its seat of solid wood."""
    assert carved.chair.tree is not None and plain.chair.tree is not None
    same_material = carved.chair.tree.seat.material is plain.chair.tree.seat.material
    return same_material and (carved.is_sound or not plain.is_sound)
