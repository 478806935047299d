"""Flattens a mesh for drawings and templates: its silhouette, its side section and its visible edges."""

from dataclasses import dataclass

import manifold3d
import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.geometry.sections import section
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_TOLERANCE_MM = 0.1
_MIN_AREA_MM2 = 4.0
_LINE_MM = 0.02  # half the width that an open mesh's section is given, so that it too is a closed loop
_SHARP = -np.cos(np.radians(37))  # an edge is drawn if the surface bends by more than 37° at it
_WELD_M, _LIFT_M = 2e-6, 3e-4
_SKEW = np.array([[1, 0, 3e-4], [0, 1, 2e-4], [-3e-4, -2e-4, 1]])  # so that no face is seen exactly edge on
_SEGMENTS_ACROSS = 300  # edges are cut this finely, relative to the mesh's size, and a ray tests each segment


def silhouette(mesh: Mesh, axes: Array) -> list[Array]:
    """Return the (n, 2) loops, in millimetres, round the mesh's shadow on the plane of the (2, 3) `axes`."""
    triangles = mesh.triangles @ axes.T * 1000
    sides = triangles[:, 1:] - triangles[:, :1]
    areas = sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]
    triangles[areas < 0] = triangles[areas < 0, ::-1]
    shadow = manifold3d.CrossSection(list(np.ascontiguousarray(triangles[np.abs(areas) > 1e-6])))
    loops = [np.array(loop) for loop in shadow.simplify(_TOLERANCE_MM).to_polygons()]
    return [loop for loop in loops if len(loop) > 2 and shapely.Polygon(loop).area > _MIN_AREA_MM2]


def side_section(mesh: Mesh, x: float) -> list[Array]:
    """Return the (n, 2) loops, as z and y in millimetres, round the mesh's section at this x."""
    frame = np.array([[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]])
    segments = (1000 * section(mesh.vertices, mesh.faces, np.array([x + 1e-6, 0.0, 0.0]), frame)[0]).round(3)
    lines = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(segments)))
    areas = shapely.get_parts(lines.simplify(_TOLERANCE_MM).buffer(_LINE_MM, 1))
    return [shapely.get_coordinates(area.exterior.simplify(_LINE_MM / 2))[:-1] for area in areas if not area.is_empty]


@dataclass(frozen=True, eq=False)
class Edges:
    """The edges of a mesh, which need not be closed, welded or consistently wound."""

    bvh: TriangleTree
    ends: Array  # (n, 2, 3)
    inward: Array  # (n, 2, 3): perpendicular to each edge, into its two faces; the same twice if it has only one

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
        inward = vertices[np.roll(faces, 2, axis=1).ravel()[sides]] - ends[:, :1]
        return cls(TriangleTree.of(mesh), ends, unit(inward - along * (inward * along).sum(axis=2, keepdims=True)))

    def seen(self, axes: Array) -> list[Array]:
        """Return the visible lines, each (n, 2) in metres. The (3, 3) `axes` point right, up and at the viewer."""
        towards = (_SKEW @ axes)[2]
        across = unit(np.cross(self.ends[:, 1] - self.ends[:, 0], towards))
        sides = (self.inward * across[:, None]).sum(axis=2)
        is_outline = sides[:, 0] * sides[:, 1] > 0
        drawn = is_outline | ((self.inward[:, 0] * self.inward[:, 1]).sum(axis=1) > _SHARP)
        ends, aside = self.ends[drawn], (-np.sign(sides[:, :1]) * across * is_outline[:, None])[drawn]
        step = np.ptp(self.bvh.bounds.reshape(2, 3), axis=0).max() / _SEGMENTS_ACROSS
        counts = np.ceil(np.linalg.norm((ends[:, 1] - ends[:, 0]) @ axes[:2].T, axis=1) / step - 1e-3).astype(int)
        edge = np.repeat(np.arange(len(ends)), counts)
        shares = ((np.arange(len(edge)) - (counts.cumsum() - counts)[edge])[:, None] + [0, 1]) / counts[edge, None]
        segments = ends[edge, :1] * (1 - shares[..., None]) + ends[edge, 1:] * shares[..., None]
        visible = np.isinf(self.bvh.cast(segments.mean(axis=1) + _LIFT_M * (towards + 0.3 * aside[edge]), towards)[0])
        lines = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(segments[visible] @ axes[:2].T)))
        return [shapely.get_coordinates(line) for line in shapely.get_parts(lines.simplify(5e-5))]
