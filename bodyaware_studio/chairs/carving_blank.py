"""A seat that is ready to be carved, with the depth of material that it can lose."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.ndimage import distance_transform_edt, minimum_filter

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.chairs.carving import MAX_DEPTH_M, SPACING_M, Carving
from bodyaware_studio.chairs.seat import PreparedChair, Seat
from bodyaware_studio.chairs.seat_stock import SUBDIVISIONS, SeatStock
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.subdivision import subdivide

# These lengths follow the chair's scale.
_MIN_REMAINING_M = 0.01  # the material that must remain under a hollow
_RIM_M, _STEEPEST = 0.015, 0.45  # the uncarved width at the seat's edge, and the greatest slope inward from it
_COARSEST_M, _CELL_M = 0.014, 0.008  # a face that is wider or longer than the first is cut into cells of the second
_NEGLIGIBLE_M = 0.0006  # a carving fades to less than this at the seat's edge
_MAX_CROSSINGS = 300_000  # of faces with the cells' borders; each adds about three faces


@dataclass(frozen=True, eq=False)
class CarvingBlank:
    mesh: Mesh
    seat: Seat
    symmetric: bool
    stock: SeatStock
    appearance: Appearance | None = None  # of the mesh's faces

    @classmethod
    def of(cls, mesh: Mesh, scale: float | None, rear_z: float | None = None) -> Self | None:
        """Measure the mesh's seat for carving, or return None if it has no seat. See `find_seat` for `scale`."""
        prepared = PreparedChair.of(mesh, scale=scale)
        if (seat := prepared.seat) is None:
            return None
        stock = SeatStock.of(prepared.bvh, seat, seat.rear_z if rear_z is None else rear_z)
        return cls(mesh, seat, prepared.symmetric, stock) if stock else None

    @property
    def rear_z(self) -> float:
        """Where the carving's first row lies."""
        return float(self.stock.z[0, 0])

    def carving(self, depths: Array) -> Carving:
        """Return the carving with these depths at its control points, in its place on this seat."""
        return replace(Carving.of(depths, self.rear_z, self.seat.scale), middle_x=self.seat.middle_x)

    @cached_property
    def _shares(self) -> Array:
        return self.stock.shares(self.mesh.vertices)

    def cut(self, carving: Carving, offset: tuple[float, float] = (0.0, 0.0)) -> Mesh:
        """Return the mesh with the carving cut into it, shifted sideways and forward by `offset`."""
        return Mesh(carving.cut(self.mesh.vertices, self._shares, offset), self.mesh.faces)

    def filled(self, carving: Carving) -> Mesh:
        """Return the mesh as it was before this carving was cut into it. The flanks of round slats are approximate."""
        placed = replace(carving, middle_x=self.seat.middle_x)
        return placed.filled(self.mesh, self.stock.shares(self.mesh.vertices, placed))

    def subdivided(self, appearance: Appearance | None) -> Self:
        """Return the blank with faces that are small enough to follow any carving, wherever one can reach."""
        (low, high), scale = self.stock.bounds, self.seat.scale
        a, b, c = self.mesh.vertices[self.mesh.faces.T]
        least, most = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        spans = (np.minimum(most, high) - np.maximum(least, low))[:, [0, 2]]
        is_coarse = (most - least)[:, [0, 2]].max(axis=1) > scale * _COARSEST_M
        chosen = is_coarse & (least < high).all(axis=1) & (most > low).all(axis=1)
        if not chosen.any() or not self.depth_limits.any():
            return replace(self, appearance=appearance)
        cell = scale * _CELL_M
        if spans[chosen].sum() / cell > _MAX_CROSSINGS:
            raise InputError("The seat has too many long, thin faces to be carved. Decimate the mesh first.")
        planes = {axis: np.arange(low[axis] - cell, high[axis] + 1.5 * cell, cell) for axis in (0, 2)}
        # Only cutting a large face tells whether any of it would sink. The underside and the rails are then left whole.
        trial = subdivide(self.mesh, chosen, planes)
        deepest = replace(self, mesh=trial.mesh).cut(self.carving(self.depth_limits))
        sinks = (trial.mesh.vertices[:, 1] - deepest.vertices[:, 1] > scale * _NEGLIGIBLE_M)[trial.mesh.faces].any(
            axis=1
        )
        fine = subdivide(self.mesh, chosen & (np.bincount(trial.parents, sinks) > 0), planes)
        return replace(
            self, mesh=fine.mesh, appearance=appearance and appearance.subdivided(fine.parents, fine.corners)
        )

    @cached_property
    def depth_limits(self) -> Array:
        """The greatest depth at each control point: within the material, and sloping gently from the seat's edges."""
        stock, scale = self.stock, self.seat.scale
        inside = stock.is_seat & (stock.z > self.rear_z) & (np.abs(stock.x - self.seat.middle_x) < self.seat.width / 2)
        from_edge = distance_transform_edt(np.pad(inside, 1))[1:-1, 1:-1] * SPACING_M / SUBDIVISIONS
        deepest = scale * MAX_DEPTH_M
        available = np.where(inside, np.minimum(self._spare, stock.travel), deepest)
        room = minimum_filter(available, 2 * SUBDIVISIONS + 1, mode="nearest")
        limits = np.minimum(room, scale * _STEEPEST * (from_edge - _RIM_M)).clip(0, deepest)
        # A carving is the same on both sides, so the side with less room decides.
        return np.minimum(limits, limits[:, ::-1])[::SUBDIVISIONS, limits.shape[1] // 2 :: SUBDIVISIONS]

    @property
    def _spare(self) -> Array:
        return self.stock.top - self.stock.bottom - self.seat.scale * _MIN_REMAINING_M

    def spare_thickness(self, carving: Carving) -> float:
        """Return how much thinner the seat could be and still take this carving."""
        depths = carving.depth_at(self.stock.x, self.stock.z)
        return float((self._spare - depths)[self.stock.is_measured & (depths > 1e-3)].min(initial=np.inf))
