"""Flat outlines of a mesh, for drawings and templates."""

import manifold3d
import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.sections import section

_TOLERANCE_MM = 0.1
_SPECK_MM2 = 4.0


def silhouette(mesh: Mesh, axes: Array) -> list[Array]:
    """Closed (n, 2) loops in millimetres round the mesh's shadow on the plane of two (2, 3) `axes`."""
    triangles = mesh.triangles @ axes.T * 1000
    sides = triangles[:, 1:] - triangles[:, :1]
    areas = sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]
    triangles[areas < 0] = triangles[areas < 0, ::-1]
    shadow = manifold3d.CrossSection(list(np.ascontiguousarray(triangles[np.abs(areas) > 1e-6])))
    loops = [np.array(loop) for loop in shadow.simplify(_TOLERANCE_MM).to_polygons()]
    return [
        loop
        for loop in loops
        if abs((loop[:, 0] * np.roll(loop[:, 1], 1) - loop[:, 1] * np.roll(loop[:, 0], 1)).sum()) > 2 * _SPECK_MM2
    ]


def side_section(mesh: Mesh, x: float) -> Array:
    """(n, 2, 2) segments in millimetres, as z and y, where the plane at this x cuts the mesh."""
    frame = np.array([[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]])
    return 1000 * section(mesh.vertices, mesh.faces, np.array([x + 1e-6, 0.0, 0.0]), frame)[0]
