"""Divides a cushion's surface into the patches that its cover is cut in: a face, and four strips of boxing round it.

The seam between them runs halfway round the rounded edge. The strips meet in the middle of each corner, so their ends
can be shaped to take up what the edge draws in.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.panels import Panel
from bodyaware_studio.fabrication.upholstering.flattening import flatten
from bodyaware_studio.fabrication.workshop.unrolling import arc_lengths
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.geometry.rounded_box import grid_boundary, limited_radii

_CELL_M, _CORNER_CELLS, _EDGE_CELLS = 0.025, 5, 3
_SEAM_ANGLE = math.pi / 4
_ROUNDEST = 0.9  # a corner's radius over the half width; two corners that met would leave the grid no cell between them
_Index = tuple[int | slice, int | slice]
# The face's four sides, anticlockwise from the one at the start of the panel's form.
SIDES: tuple[_Index, ...] = (np.s_[:, 0], np.s_[-1, :], np.s_[::-1, -1], np.s_[0, ::-1])


@dataclass(frozen=True, eq=False)
class ClothPatch:
    """A grid of points on a cushion, and the same points laid flat, right side up. Its first index runs along X."""

    points: Array  # (x, y, 3)
    flat: Array  # (x, y, 2)

    @property
    def outline(self) -> Array:
        return self.flat.reshape(-1, 2)[grid_boundary(np.arange(self.flat[..., 0].size).reshape(self.flat.shape[:2]))]


def _from_middle(points: Array) -> Array:
    lengths = arc_lengths(points)
    return lengths - lengths[..., [lengths.shape[-1] // 2]]


@dataclass(frozen=True, eq=False)
class CushionSurface:
    """A panel's surface, in the plan and the depth of the rounded box that its form bends."""

    panel: Panel

    @property
    def _half(self) -> Array:
        return np.array(self.panel.form.size) / 2

    @cached_property
    def _radii(self) -> tuple[Array, float]:
        """Those of the corners at the start and at the end, and that of the edges."""
        panel = self.panel
        corners, edge = limited_radii(self._half.min(), panel.thickness, np.array(panel.corners), panel.edge)
        return np.minimum(corners, _ROUNDEST * self._half.min()), float(edge)

    @property
    def edge_radius(self) -> float:
        return self._radii[1]

    @property
    def plan(self) -> shapely.Polygon:
        """The outline of the foam before its edges are rounded, on the flat face."""
        return shapely.Polygon(self.face.outline).buffer(self.edge_radius * (1 - _SEAM_ANGLE), quad_segs=4)

    def drop_to(self, depth: float) -> float:
        """Return the length of cloth from the seam, round the rest of the edge and down to this depth."""
        return self.edge_radius * (math.pi / 2 - _SEAM_ANGLE - 1) + depth

    def _at(self, plan: Array, depth: Array) -> Array:
        shares = plan / self._half
        face, behind = self.panel.faces_at(shares[..., 0], (shares[..., 1] + 1) / 2)
        return face + (depth / self.panel.thickness)[..., None] * (behind - face)

    @cached_property
    def _nodes(self) -> tuple[Array, Array, Array]:
        """For each node of the face: where its slope begins in plan, the way out from there, and its angle of slope."""
        corners, edge = self._radii
        reaches = corners - edge + edge * _SEAM_ANGLE  # over the cloth, from a corner's centre to the seam

        def stations(half: float, ends: tuple[int, int]) -> tuple[Array, Array]:
            """Return each line's place on the straight, and how far it goes on from there, as a share of the reach."""
            low, high = half - corners[list(ends)]
            straight = np.linspace(-low, high, 1 + 2 * math.ceil((low + high) / _CELL_M / 2))
            beyond = np.arange(1, _CORNER_CELLS + 1) / _CORNER_CELLS
            return np.pad(straight, _CORNER_CELLS, "edge"), np.concatenate([-beyond[::-1], 0 * straight, beyond])

        y, past_y = stations(self._half[1], (0, 1))
        x, past_x = stations(self._half[0], (int(corners.argmin()),) * 2)
        corner, reach = (np.interp(y, y[[0, -1]], each) for each in (corners, reaches))
        x = np.outer(x / x[-1], self._half[0] - corner)
        past = np.stack(np.broadcast_arrays(past_x[:, None], past_y), axis=-1)
        outward = past / np.maximum(np.linalg.norm(past, axis=-1, keepdims=True), 1e-12)
        distance = np.abs(past).max(axis=-1) * reach
        level = np.minimum(distance, corner - edge)
        starts = np.stack(np.broadcast_arrays(x, y), axis=-1) + level[..., None] * outward
        return starts, outward, (distance - level) / edge

    @cached_property
    def face(self) -> ClothPatch:
        (starts, outward, angles), edge = self._nodes, self.edge_radius
        points = self._at(starts + edge * np.sin(angles)[..., None] * outward, edge * (1 - np.cos(angles)))
        unbent = starts + edge * angles[..., None] * outward
        true_widths, widths = (arc_lengths(each.swapaxes(0, 1))[:, -1] for each in (points, unbent))
        unbent[..., 0] *= true_widths / widths
        return ClothPatch(points, flatten(points, unbent))

    def strip(self, side: int, depth: float | None) -> ClothPatch:
        """Return the boxing below one of the `SIDES`, with the seam along its top.

        It falls straight to this depth behind the face. Without one, it curves in again to the other face's seam.
        """
        (starts, outward, _), edge, thickness = self._nodes, self.edge_radius, self.panel.thickness
        angles = np.linspace(_SEAM_ANGLE, math.pi / 2, _EDGE_CELLS + 1)
        shoulder = edge * np.column_stack([np.sin(angles), 1 - np.cos(angles)])
        foot = thickness - edge if depth is None else depth
        wall = [(edge, each) for each in np.linspace(edge, foot, 1 + math.ceil((foot - edge) / _CELL_M))[1:]]
        heel = shoulder[-2::-1] * [1, -1] + [0, thickness] if depth is None else np.empty((0, 2))
        outset, depths = np.vstack([shoulder, wall, heel])[::-1].T
        plan = starts[SIDES[side]][:, None] + outset[:, None] * outward[SIDES[side]][:, None]
        points = self._at(plan, depths)
        guess = np.stack([_from_middle(points.swapaxes(0, 1)).T, arc_lengths(points)], axis=-1)
        flat = flatten(points, guess)
        x, y = unit(flat[-1, -1] - flat[0, -1])  # the threads run square to the seam
        return ClothPatch(points, flat @ [[x, -y], [y, x]])
