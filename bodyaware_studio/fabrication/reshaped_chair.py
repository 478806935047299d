"""A mesh that changes its main dimensions by its modes, and so stays the same design."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.optimize import nnls

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.chairs.chair import Chair, DesignLoad, Prepare
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.proportions import ANGLES
from bodyaware_studio.chairs.reshaping.modes import STANCE, Modes, solve_modes, unit_of
from bodyaware_studio.chairs.reshaping.pieces import Pieces
from bodyaware_studio.chairs.seat import PreparedChair, Seat, find_seat
from bodyaware_studio.chairs.size_solver import CLOSE_ENOUGH, Correction, SizingRound, solve_sizes
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.geometry.creases import bows
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_STEPS = (1.0, 1.0, 1.0, 0.5, 1.3, 0.3, 0.8, 1.7, 0.5, 0.2)  # uneven, because a back is measured in small jumps
_LOCK_WEIGHT, _DAMPING = 100.0, 0.1  # relative to a free dimension; damping restrains a mode that achieves little
# The exact limits on a bow and on a section's strain, and the factor by which a change that exceeds them is reduced.
_MOST_BOW_M, _MOST_STRAIN, _RETREAT = 0.0018, 0.08, 0.92
_SPREADS_M = (0.0, 0.03, 0.06, 0.09, 0.12)  # of each foot; any more, and it is another design
_LIMITS_AT_ONCE = 200
_USUAL_AMOUNT = 6.0  # a limit that this much of every mode would not reach is dropped


@dataclass(frozen=True, eq=False)
class _Original:
    """What is known of a chair before it is reshaped, enlarged to an adult's scale."""

    mesh: Mesh
    bvh: TriangleTree
    seat: Seat
    appearance: Appearance | None

    @cached_property
    def modes(self) -> Modes:
        return solve_modes(Pieces(self.mesh, self.bvh), self.seat)

    @cached_property
    def limits(self) -> Array:
        return self.modes.limits[_USUAL_AMOUNT * np.abs(self.modes.limits).sum(axis=1) > 1]

    def moved(self, amounts: Array) -> Mesh:
        moves = self.modes.displacements.reshape(-1, len(amounts)) @ amounts.astype(np.float32)
        return Mesh(self.mesh.vertices + moves.reshape(-1, 3), self.mesh.faces)

    @cached_property
    def _watched_moves(self) -> list[Array]:
        watched = self.modes.creases.ravel(), self.modes.sections.vertices
        return [self.modes.displacements[each].reshape(-1, len(self.modes.names)).astype(float) for each in watched]

    def distortion(self, amounts: Array) -> float:
        """Return the worst bow or change of section, as a share of what is allowed."""
        of_creases, of_sections = (each @ amounts for each in self._watched_moves)
        bow = bows(self.mesh.vertices[self.modes.creases] + of_creases.reshape(-1, 3, 3)).max(initial=0)
        strain = np.abs(self.modes.sections.strains(of_sections.reshape(-1, 3))).max(initial=0)
        return float(max(bow / _MOST_BOW_M, strain / _MOST_STRAIN))

    @cached_property
    def responses(self) -> Array:
        """For each mode, a column of the changes that it makes to the measured dimensions, in their units."""
        before, responses = self.seat.dimensions, np.eye(len(self.modes.names))
        for mode, amounts in enumerate(responses.copy()):
            after = seat.dimensions if (seat := find_seat(self.bvh.refitted(self.moved(amounts)), 1.0)) else {}
            for row, name in enumerate(before):
                # A change of over two units is a jump in the measuring, as when an arm is taken for the seat's edge.
                if abs(change := (after.get(name, np.inf) - before[name]) / unit_of(name)) < 2:
                    responses[row, mode] = change
        return responses


class ReshapedChair(MeshChair):
    """An existing mesh with some amount of each of its modes, at some scale. It has the faces that it came with."""

    def __init__(self, original: _Original, amounts: Array, scale: float) -> None:
        mesh = original.moved(amounts) if amounts.any() else original.mesh
        super().__init__(mesh if scale == 1 else mesh.scaled(scale), None, scale, original.appearance)
        self._original, self._amounts = original, amounts

    @classmethod
    def of(cls, chair: Chair, prepared: PreparedChair) -> Self:
        """Return a chair that has a seat, as it is. Its modes are solved when they are first needed."""
        assert prepared.seat is not None
        factor = 1 / prepared.seat.scale
        enlarged = prepared.mesh.scaled(factor), prepared.bvh.scaled(factor), prepared.seat.scaled(factor)
        return cls(
            _Original(*enlarged, chair.appearance), np.zeros(len(prepared.seat.dimensions) + 1), prepared.seat.scale
        )

    def scaled(self, scale: float) -> "ReshapedChair":
        return self if scale == self.scale else ReshapedChair(self._original, self._amounts, scale)

    def prepare(self) -> PreparedChair:
        bvh = self._original.bvh.refitted(self.surface)
        return PreparedChair(self.surface, bvh, find_seat(bvh, self.scale))

    def with_parameters(
        self, values: Mapping[str, float], locked: Mapping[str, float], prepare: Prepare | None = None
    ) -> Chair:
        """Move towards these values as far as the design allows. Locks are met whatever that does to it."""

        def correct(measured: SizingRound) -> Correction:
            if measured.worst_error < CLOSE_ENOUGH:
                return Correction((measured.worst_error,), None)
            assert isinstance(measured.chair, ReshapedChair)
            changes = {name: -measured.step * error for name, error in measured.errors.items()}
            return Correction((measured.worst_error,), measured.chair._changed(changes, locked))

        if not (wanted := {**values, **locked}):
            return self
        sizes = self.parameters
        changed = self._changed({name: wanted[name] - sizes[name] for name in wanted if name in sizes}, locked)
        best = solve_sizes(changed, locked, correct, _STEPS, prepare) if locked else None
        return best.chair if best else changed

    def sized_for(self, load: DesignLoad, locked: Mapping[str, float], prepare: Prepare | None = None) -> Chair:
        """Spread the feet as little as lets the chair stand under a child who climbs, if any such stance does."""
        for spread in _SPREADS_M if load.climber_kg else ():
            chair = self._changed({STANCE: self.scale * spread}, locked).with_parameters({}, locked, prepare)
            if (prepared := prepare(chair) if prepare else chair.prepare()).seat is None:
                break
            if check_tipping(chair, prepared, load.sitter_kg, None, load.climber_kg).passes:
                return chair
        return self

    def _within_locks(self, cut: Chair, locked: Mapping[str, float]) -> Chair:
        prepared = cut.prepare() if locked else None
        return ReshapedChair.of(cut, prepared).with_parameters({}, locked) if prepared and prepared.seat else cut

    def _changed(self, changes: Mapping[str, float], locked: Collection[str]) -> "ReshapedChair":
        if not any(changes.values()):
            return self
        original, names = self._original, self._original.modes.names
        wanted = np.array([changes.get(name, 0.0) / unit_of(name) for name in names])
        wanted /= np.where(np.isin(names, ANGLES), 1.0, self.scale)
        is_locked = np.isin(names, list(locked))
        weights = np.where(is_locked, _LOCK_WEIGHT, 1.0)
        matrix = np.vstack([weights[:, None] * original.responses, _DAMPING * np.eye(len(names))])

        def targets(of_dimensions: Array) -> Array:
            return np.concatenate([weights * of_dimensions, np.zeros(len(names))])

        # The limits give way by as much as the locks alone would need.
        for_locks = np.linalg.lstsq(matrix, targets((original.responses @ self._amounts + wanted) * is_locked))[0]
        allowed = np.maximum(original.limits @ for_locks, 1.0)
        step = _constrained_least_squares(
            matrix, targets(wanted), original.limits, allowed - original.limits @ self._amounts
        )
        # The limits are linear, and miss what happens to a member that is both turned and stretched.
        amounts, most = self._amounts + step, max(1.0, 1.1 * original.distortion(for_locks))
        while original.distortion(amounts) > most:
            amounts = for_locks + _RETREAT * (amounts - for_locks)
        return ReshapedChair(original, amounts, self.scale)


def _constrained_least_squares(matrix: Array, targets: Array, limits: Array, allowed: Array) -> Array:
    """Return the x that minimises |matrix x - targets| with limits x <= allowed, as Lawson and Hanson solve it."""
    q, r = np.linalg.qr(matrix)
    inverse = np.linalg.inv(r)
    best = free = inverse @ q.T @ targets
    active, last = np.zeros(len(limits), bool), np.eye(len(free) + 1)[-1]
    # Of the many limits, few bind, so only the most violated are added each time.
    while len(violated := np.flatnonzero(((excess := limits @ best - allowed) > 1e-9) & ~active)):
        active[violated[np.argsort(-excess[violated])[:_LIMITS_AT_ONCE]]] = True
        columns = np.column_stack([-limits[active] @ inverse, limits[active] @ free - allowed[active]]).T
        residual = columns @ nnls(columns, last)[0] - last
        best = free - inverse @ residual[:-1] / residual[-1]
    return np.asarray(best)
