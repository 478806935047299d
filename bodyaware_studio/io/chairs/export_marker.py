"""The marker by which an exported chair says that it is at its true size, in its format's usual frame.

A mesh editor may keep a file's comments, so the marker holds a fingerprint of the mesh, which stops matching when the
mesh is scaled, rotated, moved or added to.
"""

import re

import numpy as np

from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.sampled_mesh import SampledMesh

_MARKER = re.compile(rb"\[1:1/(\d{1,9})\]")
_VIEWPOINT_M = np.array([-1.0, -2.0, 3.0])  # on no axis or plane of symmetry
_STEP_M = 1e-5


def _fingerprint(mesh: Mesh) -> float:
    """Return the surface's mean distance from a fixed point, in units of `_STEP_M`."""
    distances = np.linalg.norm(mesh.vertices - _VIEWPOINT_M, axis=1)[mesh.faces].mean(axis=1)
    return float(np.average(distances, weights=SampledMesh(mesh).areas)) / _STEP_M


def true_size_marker(chair: Mesh) -> str:
    """Return the marker for a chair in metres, Y up and facing +Z. Any comment of the chair's file may hold it."""
    return f"[1:1/{_fingerprint(chair):.0f}]"


def find_fingerprint(content: bytes) -> int | None:
    """Return the fingerprint in a file's marker, or None if the file has no marker."""
    return int(match[1]) if (match := _MARKER.search(content)) else None


def has_fingerprint(chair: Mesh, fingerprint: int) -> bool:
    return abs(fingerprint - _fingerprint(chair)) < 1  # the file's coordinates are rounded
