"""A seat that is ready to be carved, with the depth of material that it can lose."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import distance_transform_edt, minimum_filter

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.carving import MAX_DEPTH_M, SPACING_M, Carving, control_grid, stock_depth, top_mask
from bodyaware_studio.chairs.seat import Seat, find_seat
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree

# These lengths follow the chair's scale.
_MIN_REMAINING_M = 0.01  # the material that must remain under a hollow
_RIM_M, _STEEPEST = 0.015, 0.45  # the uncarved width at the seat's edge, and the greatest slope inward from it
_SUBDIVISIONS = 4  # the thickness is sampled this much more finely than the carving's control points


@dataclass(frozen=True, eq=False)
class CarvingBlank:
    mesh: Mesh
    seat: Seat
    rear_z: float  # where the carving's first row lies
    tops: Array  # 1 for each vertex on the seat's top surface, and otherwise 0
    thickness: Array  # of the seat, over the finer grid

    @classmethod
    def of(cls, mesh: Mesh, scale: float | None, rear_z: float | None = None) -> "CarvingBlank | None":
        """Measure the mesh's seat for carving, or return None if it has no seat. See `find_seat` for `scale`."""
        bvh = TriangleTree.of(mesh)
        if (seat := find_seat(bvh, scale)) is None:
            return None
        rear_z = seat.rear_z if rear_z is None else rear_z
        thickness = stock_depth(bvh, *control_grid(rear_z, _SUBDIVISIONS, seat.scale), seat.height, seat.scale)
        return cls(mesh, seat, rear_z, top_mask(mesh, bvh, seat.height, seat.scale), thickness)

    def cut(self, carving: Carving, offset: tuple[float, float] = (0.0, 0.0)) -> Mesh:
        """Return the mesh with the carving cut into it, shifted sideways and forward by `offset`."""
        return Mesh(carving.cut(self.mesh.vertices, self.tops, offset), self.mesh.faces)

    @property
    def depth_limits(self) -> Array:
        """The greatest depth at each control point: within the material, and sloping gently from the seat's edges."""
        scale = self.seat.scale
        (x, z), deepest = control_grid(self.rear_z, _SUBDIVISIONS, scale), scale * MAX_DEPTH_M
        inside = np.isfinite(self.thickness) & (z > self.rear_z) & (x < self.seat.width / 2)
        from_edge = distance_transform_edt(np.pad(inside, ((1, 1), (0, 1))))[1:-1, :-1] * SPACING_M / _SUBDIVISIONS
        available = np.where(inside, self._spare, deepest)
        room = minimum_filter(available, 2 * _SUBDIVISIONS + 1, mode="nearest")
        sloping = scale * _STEEPEST * (from_edge - _RIM_M)
        return np.minimum(room, sloping).clip(0, deepest)[::_SUBDIVISIONS, ::_SUBDIVISIONS]

    @property
    def _spare(self) -> Array:
        return self.thickness - self.seat.scale * _MIN_REMAINING_M

    def spare_thickness(self, carving: Carving) -> float:
        """Return how much thinner the seat could be and still take this carving."""
        depths = carving.depth_at(*control_grid(self.rear_z, _SUBDIVISIONS, self.seat.scale))
        return float(np.nanmin((self._spare - depths)[depths > 1e-3], initial=np.inf))
