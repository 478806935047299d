"""The lines of a technical drawing: a mesh's outlines and sharp edges, as far as they can be seen."""

from dataclasses import dataclass

import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_SHARP = -np.cos(np.radians(37))
_WELD_M, _LIFT_M = 2e-6, 3e-4
_ASKEW = np.array([[1, 0, 3e-4], [0, 1, 2e-4], [-3e-4, -2e-4, 1]])  # so that no face is seen exactly edge on
_PIECES_ACROSS = 300


@dataclass(frozen=True, eq=False)
class Edges:
    """It need be neither closed, nor welded, nor wound one way."""

    bvh: TriangleTree
    ends: Array  # (n, 2, 3)
    wings: Array  # (n, 2, 3): square to each edge, into its two faces; the same twice where it has only one

    @classmethod
    def of(cls, mesh: Mesh) -> "Edges":
        _, first, welded = np.unique(np.round(mesh.vertices / _WELD_M), axis=0, return_index=True, return_inverse=True)
        vertices, faces = mesh.vertices[first], welded.reshape(-1)[mesh.faces]
        faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
        pairs = np.sort(np.stack([faces, np.roll(faces, 1, axis=1)], axis=2).reshape(-1, 2))
        order = np.argsort(keys := pairs[:, 0] * len(vertices) + pairs[:, 1], kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        sides = order[np.column_stack([starts, np.append(starts[1:], len(order)) - 1])]
        ends = vertices[pairs[sides[:, 0]]]
        along = unit(ends[:, 1:] - ends[:, :1])
        wings = vertices[np.roll(faces, 2, axis=1).ravel()[sides]] - ends[:, :1]
        return cls(TriangleTree.of(mesh), ends, unit(wings - along * (wings * along).sum(axis=2, keepdims=True)))

    def seen(self, axes: Array) -> list[Array]:
        """(n, 2) lines in metres. The (3, 3) `axes` point right, up and at the viewer."""
        towards = (_ASKEW @ axes)[2]
        across = unit(np.cross(self.ends[:, 1] - self.ends[:, 0], towards))
        sides = (self.wings * across[:, None]).sum(axis=2)
        is_outline = sides[:, 0] * sides[:, 1] > 0
        drawn = is_outline | ((self.wings[:, 0] * self.wings[:, 1]).sum(axis=1) > _SHARP)
        ends, aside = self.ends[drawn], (-np.sign(sides[:, :1]) * across * is_outline[:, None])[drawn]
        step = np.ptp(self.bvh.bounds.reshape(2, 3), axis=0).max() / _PIECES_ACROSS
        counts = np.ceil(np.linalg.norm((ends[:, 1] - ends[:, 0]) @ axes[:2].T, axis=1) / step - 1e-3).astype(int)
        edge = np.repeat(np.arange(len(ends)), counts)
        shares = ((np.arange(len(edge)) - (counts.cumsum() - counts)[edge])[:, None] + [0, 1]) / counts[edge, None]
        pieces = ends[edge, :1] * (1 - shares[..., None]) + ends[edge, 1:] * shares[..., None]
        clear = np.isinf(self.bvh.cast(pieces.mean(axis=1) + _LIFT_M * (towards + 0.3 * aside[edge]), towards)[0])
        lines = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(pieces[clear] @ axes[:2].T)))
        return [shapely.get_coordinates(line) for line in shapely.get_parts(lines.simplify(5e-5))]
