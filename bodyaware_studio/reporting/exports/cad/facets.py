"""Builds a closed mesh as a solid of flat faces."""

from collections.abc import Iterable

import numpy as np
from OCP.BRep import BRep_Builder
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge, BRepBuilderAPI_MakeFace, BRepBuilderAPI_MakeVertex
from OCP.gp import gp_Dir, gp_Pln, gp_Pnt
from OCP.ShapeUpgrade import ShapeUpgrade_UnifySameDomain
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FACE, TopAbs_VERTEX
from OCP.TopoDS import TopoDS_Shape, TopoDS_Shell, TopoDS_Solid, TopoDS_Wire

from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit
from bodyaware_studio.geometry.solids import to_mesh, to_solid
from bodyaware_studio.reporting.exports.cad.faces import subshapes

# Each facet costs a kilobyte, so meshes are simplified to these tolerances. A carved seat has very many facets.
_TOLERANCE_M, _CARVED_TOLERANCE_M, _MANY_FACES = 5e-5, 2.5e-4, 8000


def faceted_solid(mesh: Mesh) -> TopoDS_Shape:
    """Convert a mesh to a solid whose faces share their edges from the start, so that they need no sewing."""
    tolerance = _CARVED_TOLERANCE_M if len(mesh.faces) > _MANY_FACES else _TOLERANCE_M
    mesh, builder = to_mesh(to_solid(mesh).as_original().simplify(tolerance)), BRep_Builder()
    points = mesh.vertices
    places = [gp_Pnt(*point) for point in points.tolist()]
    corners, edges = [BRepBuilderAPI_MakeVertex(place).Vertex() for place in places], {}
    normals = unit(face_area_vectors(points, mesh.faces))
    normals[np.linalg.norm(normals, axis=1) < 0.5] = 1  # of a face with no area
    builder.MakeShell(shell := TopoDS_Shell())
    for face, normal in zip(mesh.faces.tolist(), normals.tolist(), strict=True):
        builder.MakeWire(wire := TopoDS_Wire())
        for start, end in zip(face, [*face[1:], face[0]], strict=True):
            if (end, start) not in edges:
                edges[start, end] = BRepBuilderAPI_MakeEdge(corners[start], corners[end]).Edge()
            builder.Add(wire, edges[start, end] if (start, end) in edges else edges[end, start].Reversed())
        wire.Closed(True)
        builder.Add(shell, BRepBuilderAPI_MakeFace(gp_Pln(places[face[0]], gp_Dir(*normal)), wire, False).Face())
    shell.Closed(True)
    builder.MakeSolid(solid := TopoDS_Solid())
    builder.Add(solid, shell)
    return _merge_coplanar_faces(solid, list(edges.values()))


def _merge_coplanar_faces(solid: TopoDS_Shape, edges: list[TopoDS_Shape]) -> TopoDS_Shape:
    """Merge coplanar facets into one face, unless a hole touches its rim: readers would tear the solid open there."""

    def merged(kept: Iterable[TopoDS_Shape]) -> TopoDS_Shape:
        merger = ShapeUpgrade_UnifySameDomain(solid, False, True, False)
        for edge in kept:
            merger.KeepShape(edge)
        merger.Build()
        return merger.Shape()

    result = merged(())
    pinched = [
        corners
        for face in subshapes(result, TopAbs_FACE)
        if (corners := subshapes(face, TopAbs_VERTEX)).Extent() < subshapes(face, TopAbs_EDGE).Extent()
    ]
    if not pinched:
        return result
    kept = (edge for rim in pinched for edge in edges if all(map(rim.Contains, subshapes(edge, TopAbs_VERTEX))))
    return merged(kept)
