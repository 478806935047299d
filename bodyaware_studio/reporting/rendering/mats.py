"""A pressure map as a coloured surface that lies on the chair or on the body."""

from functools import cache

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.vectors import minus, moved, row_of, store_row
from bodyaware_studio.reporting.rendering.look import FAINTEST_KPA, colour_table, scale_position
from bodyaware_studio.reporting.rendering.shading import Drawable, Shaded
from bodyaware_studio.scoring.mat import Mat


@cache
def _ramp() -> Array:
    return colour_table()[None, :, :3]


def mat_thing(mat: Mat, lift: float, top_kpa: float) -> Drawable | None:
    """It ends where a real mat would read nothing: a node past that line is drawn in to it, for a smooth edge."""
    faces, used = _felt_faces(mat.kpa > FAINTEST_KPA)
    if not len(faces):
        return None
    kpa = mat.kpa.take(used)
    drawn = _drawn_in(mat.points.reshape(-1, 3).take(used, axis=0), kpa, faces) + lift * mat.normal
    along = np.clip(scale_position(np.maximum(kpa, FAINTEST_KPA), top_kpa), 0.003, 0.997)
    normals, uv = np.tile(mat.normal, (len(used), 1)), np.column_stack([along, np.full(len(used), 0.5)])
    return Drawable(Shaded(drawn, faces, normals, uv), "white", _ramp())


@kernel
def _felt_faces(felt: Array) -> tuple[Array, Array]:
    """The grid's triangles that have a felt corner, and the node that each of their vertices is."""
    (rows, columns), is_felt = felt.shape, felt.ravel()
    faces, used, vertex_of = (
        np.empty((2 * felt.size, 3), np.int64),
        np.empty(felt.size, np.int64),
        np.full(felt.size, -1),
    )
    face = vertex = 0
    for row in range(rows - 1):
        for here in range(row * columns, (row + 1) * columns - 1):
            below = here + columns
            for nodes in ((here, below, below + 1), (here, below + 1, here + 1)):
                if not (is_felt[nodes[0]] or is_felt[nodes[1]] or is_felt[nodes[2]]):
                    continue
                for corner, node in enumerate(nodes):
                    if vertex_of[node] < 0:
                        vertex_of[node], used[vertex], vertex = vertex, node, vertex + 1
                    faces[face, corner] = vertex_of[node]
                face += 1
    return faces[:face].copy(), used[:vertex]


@kernel
def _drawn_in(points: Array, kpa: Array, faces: Array) -> Array:
    """Each point that is not felt goes to the mean of the places where its edges cross into what is."""
    steps, counts = np.zeros_like(points), np.zeros(len(points))
    for face in range(len(faces)):
        for corner in range(3):
            outer = faces[face, corner]
            if kpa[outer] > FAINTEST_KPA:
                continue
            for turn in range(1, 3):
                inner = faces[face, (corner + turn) % 3]
                if kpa[inner] > FAINTEST_KPA:
                    share = (FAINTEST_KPA - kpa[outer]) / (kpa[inner] - kpa[outer])
                    edge = minus(row_of(points, inner), row_of(points, outer))
                    store_row(steps, outer, moved(row_of(steps, outer), edge, share))
                    counts[outer] += 1
    for row in range(len(points)):
        store_row(steps, row, moved(row_of(points, row), row_of(steps, row), 1 / max(counts[row], 1)))
    return steps
