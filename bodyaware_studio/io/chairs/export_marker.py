"""The mark by which an exported chair says that it is at its true size, in its format's own frame.

A mesh editor may keep a file's comments, so the mark holds a measure of the mesh. It stops matching when the mesh is
scaled, turned, moved or added to.
"""

import re

import numpy as np

from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.sampled_mesh import SampledMesh

_MARK = re.compile(rb"\[1:1/(\d{1,9})\]")
_VIEWPOINT_M = np.array([-1.0, -2.0, 3.0])  # on no axis or plane of symmetry
_STEP_M = 1e-5


def _measure(mesh: Mesh) -> float:
    """Return the mean distance of the surface from a fixed point, in steps."""
    distances = np.linalg.norm(mesh.vertices - _VIEWPOINT_M, axis=1)[mesh.faces].mean(axis=1)
    return float(np.average(distances, weights=SampledMesh(mesh).areas)) / _STEP_M


def true_size_mark(chair: Mesh) -> str:
    """Return the mark for a chair in metres, Y up and facing +Z. It may stand in any comment of the chair's file."""
    return f"[1:1/{_measure(chair):.0f}]"


def is_marked(content: bytes, chair: Mesh) -> bool:
    """Return whether a file's content holds this chair's mark, to within the rounding of the file's numbers."""
    found = _MARK.search(content)
    return found is not None and abs(int(found[1]) - _measure(chair)) < 1
