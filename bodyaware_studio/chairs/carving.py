"""A hollow carved into a seat for one sitter: a smooth surface of depths, the same on both sides."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.ndimage import map_coordinates

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.geometry.vectors import DOWN

# These lengths are an adult's chair's, and follow a chair's scale.
MAX_DEPTH_M = 0.025
SPACING_M = 0.02  # between control points
ROWS, COLUMNS = 24, 13
ABOVE_SEAT_M = 0.07  # anything higher than this above the seat's height is not part of the seat
_MIN_NORMAL_Y = 0.8  # the least upward component of a normal on the seat's top
_DEPTH_SHARES = (1.0, 0.8, 0.6, 0.4)
_THICKEST_M = 0.2  # a seat's underside is not looked for any further down


@dataclass(frozen=True)
class Carving:
    """A cubic B-spline of depths in metres, which is never deeper than its control points."""

    depths: tuple[tuple[float, ...], ...]  # rows forward from the back's line, columns outward from the centre line
    rear_z: float = field(default=0.0, compare=False)  # of the back's line
    scale: float = field(default=1.0, compare=False)  # of the chair
    middle_x: float = field(default=0.0, compare=False)  # of the centre line

    @classmethod
    def of(cls, depths: Array, rear_z: float, scale: float = 1.0) -> Self:
        """Round the depths down to tenths of a millimetre, as a program stores them."""
        return cls(tuple(map(tuple, (np.floor(1e4 * depths + 1e-6) / 1e4).tolist())), rear_z, scale)

    def rounded(self) -> Self:
        return replace(self, depths=self.of(np.array(self.depths), self.rear_z).depths)

    def ever_shallower(self) -> Iterator[Self]:
        """Yield this carving and then shallower ones, in case a deep hollow weakens the seat or sinks the sitter."""
        for share in _DEPTH_SHARES:
            yield replace(self, depths=self.of(share * np.array(self.depths), self.rear_z).depths)

    def scaled(self, factor: float) -> Self:
        depths = tuple(tuple(factor * depth for depth in row) for row in self.depths)
        return type(self)(depths, factor * self.rear_z, factor * self.scale, factor * self.middle_x)

    @property
    def spacing(self) -> float:
        return self.scale * SPACING_M

    def at_back_line(self, rear_z: float) -> Self:
        return replace(self, rear_z=rear_z)

    def depth_at(self, x: Array | float, z: Array | float) -> Array:
        half, outward = np.array(self.depths), np.abs(x - self.middle_x)
        places = np.broadcast_arrays((z - self.rear_z) / self.spacing, outward / self.spacing + COLUMNS - 1)
        whole = np.concatenate([half[:, :0:-1], half], axis=1)
        depths = map_coordinates(whole, np.reshape(places, (2, -1)), order=3, mode="grid-constant", prefilter=False)
        return np.reshape(depths, places[0].shape)

    @property
    def _sampled_depths(self) -> Array:
        outward, z = control_grid(self.rear_z, 4, self.scale)
        return self.depth_at(self.middle_x + outward, z)

    @property
    def deepest(self) -> float:
        return float(self._sampled_depths.max())

    @property
    def tightest_radius(self) -> float:
        """The smallest radius of its hollows, across or along the seat: the largest cutter that can follow them."""
        depths, step = self._sampled_depths, self.spacing / 4
        return step**2 / max(1e-9, *(float(-np.diff(depths, 2, axis).min()) for axis in (0, 1)))

    def cut(self, vertices: Array, shares: Array, offset: tuple[float, float] = (0.0, 0.0)) -> Array:
        """Return the vertices, each lowered by its share of the depth. `offset` moves the hollow in x and z."""
        lowered, moving = vertices.copy(), shares > 0
        x, _, z = vertices[moving].T
        lowered[moving, 1] -= shares[moving] * self.depth_at(x - offset[0], z - offset[1])
        return lowered

    def filled(self, mesh: Mesh, shares: Array) -> Mesh:
        """Return the mesh as it was before this carving was cut."""
        return Mesh(2 * mesh.vertices - self.cut(mesh.vertices, shares), mesh.faces)


def control_grid(rear_z: float, finer: int = 1, scale: float = 1.0) -> tuple[Array, Array]:
    """Return the x and the z of the control points, or of a grid that is `finer` times as dense."""
    rows, columns = np.indices(((ROWS - 1) * finer + 1, (COLUMNS - 1) * finer + 1)) * (scale * SPACING_M) / finer
    return columns, rear_z + rows


def seat_top(bvh: TriangleTree, x: Array, z: Array, seat_height: float, scale: float = 1.0) -> Array:
    """Return the height of the seat's top at these points, or NaN where there is no level seat."""
    ceiling = seat_height + scale * ABOVE_SEAT_M
    drops, normals = bvh.cast(np.stack([x, np.full_like(x, ceiling), z], axis=-1), DOWN, scale * 0.3)
    return np.where(np.isfinite(drops) & (normals[..., 1] > _MIN_NORMAL_Y), ceiling - drops, np.nan)


def stock_depth(bvh: TriangleTree, x: Array, z: Array, seat_height: float, scale: float = 1.0) -> Array:
    """Return the distance from the seat's top down to its underside, or to a part that is let into it."""
    top = seat_top(bvh, x, z, seat_height, scale)
    return depth_below(bvh, x, top - 2e-4, z)


def depth_below(bvh: TriangleTree, x: Array, y: Array, z: Array) -> Array:
    """Return the distance from each point down to the mesh, up to the thickest stock, or NaN where `y` is NaN."""
    drops = bvh.cast(np.stack([x, np.nan_to_num(y), z], axis=-1), DOWN, _THICKEST_M)[0]
    return np.where(np.isfinite(y), np.minimum(drops, _THICKEST_M), np.nan)


def top_mask(mesh: Mesh, bvh: TriangleTree, seat_height: float, scale: float = 1.0) -> Array:
    """Return 1 for each vertex that lies on the seat's top, and otherwise 0."""
    x, y, z = mesh.vertices.T
    # The rays are offset slightly, or they would slip between the faces that meet at a vertex.
    return (np.abs(seat_top(bvh, x + 1e-5, z + 2e-5, seat_height, scale) - y) < 5e-4).astype(float)
