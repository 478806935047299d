"""Reads PartNet's chairs, which are given as cuboids. Their licence allows evaluation, and nothing that is shipped."""

from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, box, join

_FINER = 2  # halvings of each edge: a cuboid with only its eight corners could not bow


def _cuboid(size: Array, centre: Array, axes: Array) -> Mesh:
    from trimesh.remesh import subdivide

    cube = box((-0.5, -0.5, -0.5), (0.5, 0.5, 0.5))
    vertices, faces = cube.vertices, cube.faces
    for _ in range(_FINER):
        vertices, faces = subdivide(vertices, faces)[:2]
    return Mesh(centre + (vertices * size) @ axes, faces if np.linalg.det(axes) > 0 else faces[:, ::-1])


def partnet_chairs(data: Path, count: int) -> list[Mesh]:
    """Return a random sample of the published test split."""
    path = data / "chairs" / "partnet-cuboids.npz"
    try:
        table = dict(np.load(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    rows = np.split(np.arange(table["count"].sum()), np.cumsum(table["count"])[:-1])
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(table["is_test"]))[:count]
    cuboids = [table[name].astype(float) for name in ("size", "centre", "axes")]
    return [join(_cuboid(*(each[row] for each in cuboids)) for row in rows[chair]) for chair in chosen]
