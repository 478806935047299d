"""Flat, closed outlines of a mesh, in millimetres."""

import manifold3d
import numpy as np
import shapely

from bodyaware_studio.arrays import Array
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.sections import section

_TOLERANCE_MM = 0.1
_SPECK_MM2 = 4.0
_LINE_MM = 0.02  # half the width that an open mesh's section is given, so that it too is a closed loop


def silhouette(mesh: Mesh, axes: Array) -> list[Array]:
    """(n, 2) loops round the mesh's shadow on the plane of two (2, 3) `axes`."""
    triangles = mesh.triangles @ axes.T * 1000
    sides = triangles[:, 1:] - triangles[:, :1]
    areas = sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]
    triangles[areas < 0] = triangles[areas < 0, ::-1]
    shadow = manifold3d.CrossSection(list(np.ascontiguousarray(triangles[np.abs(areas) > 1e-6])))
    loops = [np.array(loop) for loop in shadow.simplify(_TOLERANCE_MM).to_polygons()]
    return [loop for loop in loops if len(loop) > 2 and shapely.Polygon(loop).area > _SPECK_MM2]


def side_section(mesh: Mesh, x: float) -> list[Array]:
    """(n, 2) loops, as z and y, round what the plane at this x cuts."""
    frame = np.array([[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]])
    segments = (1000 * section(mesh.vertices, mesh.faces, np.array([x + 1e-6, 0.0, 0.0]), frame)[0]).round(3)
    lines = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(segments)))
    areas = shapely.get_parts(lines.simplify(_TOLERANCE_MM).buffer(_LINE_MM, 1))
    return [shapely.get_coordinates(area.exterior.simplify(_LINE_MM / 2))[:-1] for area in areas if not area.is_empty]
