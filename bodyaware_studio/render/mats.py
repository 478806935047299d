"""A pressure map as a coloured surface that lies on the chair or on the body."""

from functools import cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.comfort.mat import Mat
from bodyaware_studio.render.look import FAINTEST_KPA, colour_table, scale_position
from bodyaware_studio.render.shading import Shaded, Thing


@cache
def _ramp() -> Array:
    return colour_table()[None, :, :3]


def mat_thing(mat: Mat, lift: float, top_kpa: float) -> Thing | None:
    """It ends where a real mat would read nothing: a node past that line is drawn in to it, for a smooth edge."""
    nodes, kpa, points = np.arange(mat.kpa.size).reshape(mat.kpa.shape), mat.kpa.ravel(), mat.points.reshape(-1, 3)
    quads: Array = np.stack([nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]], axis=-1).reshape(-1, 4)
    felt = kpa > FAINTEST_KPA
    faces = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
    if not len(faces := faces[felt[faces].any(axis=1)]):
        return None
    edges = faces[:, [0, 1, 1, 2, 2, 0, 1, 0, 2, 1, 0, 2]].reshape(-1, 2)
    outer, inner = edges[~felt[edges[:, 0]] & felt[edges[:, 1]]].T
    steps = ((FAINTEST_KPA - kpa[outer]) / (kpa[inner] - kpa[outer]))[:, None] * (points[inner] - points[outer])
    drawn = points + lift * mat.normal
    np.add.at(drawn, outer, steps / np.bincount(outer)[outer, None])
    used, faces = np.unique(faces, return_inverse=True)
    along = np.clip(scale_position(np.maximum(kpa[used], FAINTEST_KPA), top_kpa), 0.003, 0.997)
    normals, uv = np.tile(mat.normal, (len(used), 1)), np.column_stack([along, np.full(len(used), 0.5)])
    return Thing(Shaded(drawn[used], faces.reshape(-1, 3), normals, uv), "white", _ramp())
