"""Fills the mean body with tetrahedra, once, for the chair paper's comfort loss."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.model import BodyModel
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.errors import StudioError
from bodyaware_studio.geometry.tetrahedra import boundary_faces, tetrahedron_volumes
from bodyaware_studio.scoring.paper_loss import TETRAHEDRA_RESOURCE
from bodyaware_studio.training.run import Run

_FACES = 200  # as in the paper
_FIRST_TOLERANCE = 0.0115  # of the body's diagonal
_MOST_TRIES = 100


def _fill(vertices: Array, faces: Array, scratch: str) -> tuple[Array, Array]:
    """Runs in a process of its own: pytetwild holds the GIL and writes into the working folder."""
    try:
        import pytetwild
    except ImportError as error:
        raise StudioError('This stage needs pytetwild: run `pip install ".[train]"` in the clone.') from error
    import pyvista

    os.chdir(scratch)
    coarse = pyvista.PolyData.from_regular_faces(vertices, faces).decimate(
        1 - _FACES / len(faces), volume_preservation=True
    )
    points, triangles = np.array(coarse.points, float), coarse.regular_faces.astype(np.int32)
    # fTetWild remeshes the surface too, and at random, so its tolerance is steered back to the paper's count.
    tolerance, tried = _FIRST_TOLERANCE, []
    for _ in range(_MOST_TRIES):
        corners, cells = pytetwild.tetrahedralize(
            points, triangles, edge_length_fac=0.2, coarsen=True, epsilon=tolerance, num_threads=1
        )
        count = len(boundary_faces(cells))
        tried.append((abs(count - _FACES), corners, cells))
        if count == _FACES:
            break
        tolerance *= (count / _FACES) ** 0.5
    return min(tried, key=lambda each: each[0])[1:]


def tetrahedra(run: Run) -> None:
    anatomy = Anatomy(BodyModel.load())
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        corners, cells = process.submit(_fill, anatomy.standing, anatomy.model.faces, scratch).result()
    inside_out = tetrahedron_volumes(corners, cells) < 0
    cells[inside_out] = cells[inside_out][:, [1, 0, 2, 3]]
    arrays = {
        "corners_over_stature": (corners - anatomy.joints[BodyJoint.PELVIS] * [1, 0, 1]) / anatomy.stature,
        "tetrahedra": cells.astype(np.int32),
    }
    scores = {
        "tetrahedra": len(cells),
        "surface_faces": len(boundary_faces(cells)),
        "litres": round(1000 * float(tetrahedron_volumes(corners, cells).sum()), 1),
    }
    run.publish(TETRAHEDRA_RESOURCE, arrays, "The mean of the body model, meshed by fTetWild", scores)
