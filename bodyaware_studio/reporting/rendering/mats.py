"""Turns a pressure map into a coloured surface that lies on the chair or on the body."""

from functools import cache

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.vectors import add_scaled, minus, row_of, store_row
from bodyaware_studio.reporting.rendering.palette import THRESHOLD_KPA, colour_table, scale_position
from bodyaware_studio.reporting.rendering.shading import Drawable, ShadedMesh
from bodyaware_studio.scoring.mat import PressureMat


@cache
def _ramp() -> Array:
    return colour_table()[None, :, :3]


def cropped(mat: PressureMat, share: float) -> PressureMat:
    """Return this share of the map's length, from its start, and of its width, about its middle."""
    rows, columns = mat.kpa.shape
    margin = round(columns * (1 - share) / 2)
    kept = np.s_[: round(rows * share), margin : columns - margin]
    return PressureMat(mat.kpa[kept], mat.points[kept], mat.normal)


def mat_drawable(mat: PressureMat, lift: float, top_kpa: float) -> Drawable | None:
    """Return the loaded part of the map, or None. Nodes just outside it are moved to its edge, to make that smooth."""
    faces, used = _loaded_faces(mat.kpa > THRESHOLD_KPA)
    if not len(faces):
        return None
    kpa = mat.kpa.take(used)
    points = _snap_to_edge(mat.points.reshape(-1, 3).take(used, axis=0), kpa, faces) + lift * mat.normal
    along = np.clip(scale_position(np.maximum(kpa, THRESHOLD_KPA), top_kpa), 0.003, 0.997)
    normals, uv = np.tile(mat.normal, (len(used), 1)), np.column_stack([along, np.full(len(used), 0.5)])
    return Drawable(ShadedMesh(points, faces, normals, uv), "white", _ramp())


@kernel
def _loaded_faces(loaded: Array) -> tuple[Array, Array]:
    """Return the grid's triangles that have a loaded corner, and the grid node of each of their vertices."""
    (rows, columns), is_loaded = loaded.shape, loaded.ravel()
    faces, used = np.empty((2 * loaded.size, 3), np.int64), np.empty(loaded.size, np.int64)
    vertex_of = np.full(loaded.size, -1)
    face = vertex = 0
    for row in range(rows - 1):
        for here in range(row * columns, (row + 1) * columns - 1):
            below = here + columns
            for nodes in ((here, below, below + 1), (here, below + 1, here + 1)):
                if not (is_loaded[nodes[0]] or is_loaded[nodes[1]] or is_loaded[nodes[2]]):
                    continue
                for corner, node in enumerate(nodes):
                    if vertex_of[node] < 0:
                        vertex_of[node], used[vertex], vertex = vertex, node, vertex + 1
                    faces[face, corner] = vertex_of[node]
                face += 1
    return faces[:face].copy(), used[:vertex]


@kernel
def _snap_to_edge(points: Array, kpa: Array, faces: Array) -> Array:
    """Move each unloaded point to the mean of the places where its edges cross the threshold of pressure."""
    steps, counts = np.zeros_like(points), np.zeros(len(points))
    for face in range(len(faces)):
        for corner in range(3):
            outer = faces[face, corner]
            if kpa[outer] > THRESHOLD_KPA:
                continue
            for turn in range(1, 3):
                inner = faces[face, (corner + turn) % 3]
                if kpa[inner] > THRESHOLD_KPA:
                    share = (THRESHOLD_KPA - kpa[outer]) / (kpa[inner] - kpa[outer])
                    edge = minus(row_of(points, inner), row_of(points, outer))
                    store_row(steps, outer, add_scaled(row_of(steps, outer), edge, share))
                    counts[outer] += 1
    for row in range(len(points)):
        store_row(steps, row, add_scaled(row_of(points, row), row_of(steps, row), 1 / max(counts[row], 1)))
    return steps
