"""Writes the parts as named STEP solids, in millimetres with Z up. Curved surfaces are made of flat facets."""

import io
import textwrap
import threading
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from OCP.APIHeaderSection import APIHeaderSection_MakeHeader
from OCP.BRep import BRep_Builder
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge, BRepBuilderAPI_MakeFace, BRepBuilderAPI_MakeVertex
from OCP.collections import HArray1_TCollection_HAsciiString
from OCP.collections import IndexedMap_TopoDS_Shape_TopTools_ShapeMapHasher as ShapeSet
from OCP.gp import gp_Dir, gp_Pln, gp_Pnt
from OCP.IFSelect import IFSelect_ReturnStatus
from OCP.Interface import Interface_Static
from OCP.Message import Message, Message_Gravity
from OCP.ShapeUpgrade import ShapeUpgrade_UnifySameDomain
from OCP.STEPCAFControl import STEPCAFControl_Writer
from OCP.TCollection import TCollection_ExtendedString, TCollection_HAsciiString
from OCP.TDataStd import TDataStd_Name
from OCP.TDocStd import TDocStd_Document
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FACE, TopAbs_ShapeEnum, TopAbs_VERTEX
from OCP.TopExp import TopExp
from OCP.TopoDS import TopoDS_Shape, TopoDS_Shell, TopoDS_Solid, TopoDS_Wire
from OCP.XCAFDoc import XCAFDoc_DocumentTool

from bodyaware_studio.errors import ExportError
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit
from bodyaware_studio.geometry.solids import to_mesh, to_solid
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.meshes.formats import Y_UP_TO_Z_UP, with_unique_names
from bodyaware_studio.reporting.exports.subject import Subject

# Each facet costs a kilobyte, so meshes are simplified to these tolerances. A carved seat has very many facets.
_TOLERANCE_M, _CARVED_TOLERANCE_M, _MANY_FACES = 5e-5, 2.5e-4, 8000
_MAX_DESCRIPTION_LENGTH = 256  # characters in each of the header's strings, by the standard
_OCCT_LOCK = threading.Lock()  # Open CASCADE keeps its settings in globals


def _solid(mesh: Mesh) -> TopoDS_Shape:
    """Convert a mesh to a solid whose faces share their edges from the start, so that they need no sewing."""
    tolerance = _CARVED_TOLERANCE_M if len(mesh.faces) > _MANY_FACES else _TOLERANCE_M
    mesh, builder = to_mesh(to_solid(mesh).as_original().simplify(tolerance)), BRep_Builder()
    points = 1000 * mesh.vertices @ Y_UP_TO_Z_UP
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


def _subshapes(shape: TopoDS_Shape, kind: TopAbs_ShapeEnum) -> ShapeSet:
    TopExp.MapShapes_s(shape, kind, found := ShapeSet())
    return found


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
        for face in _subshapes(result, TopAbs_FACE)
        if (corners := _subshapes(face, TopAbs_VERTEX)).Extent() < _subshapes(face, TopAbs_EDGE).Extent()
    ]
    if not pinched:
        return result
    kept = (edge for rim in pinched for edge in edges if all(map(rim.Contains, _subshapes(edge, TopAbs_VERTEX))))
    return merged(kept)


def step_text(parts: dict[str, Mesh], description: str) -> bytes:
    for printer in Message.DefaultMessenger_s().Printers():  # they would write to standard output
        printer.SetTraceLevel(Message_Gravity.Message_Fail)
    document = TDocStd_Document(TCollection_ExtendedString("XmlOcaf"))
    shapes = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    for name, mesh in parts.items():
        TDataStd_Name.Set_s(shapes.AddShape(_solid(mesh), False), TCollection_ExtendedString(name))
    writer, stream = STEPCAFControl_Writer(), io.BytesIO()
    Interface_Static.SetIVal_s("write.surfacecurve.mode", 0)
    if writer.Transfer(document):
        header = APIHeaderSection_MakeHeader(writer.ChangeWriter().Model())
        header.SetTimeStamp(TCollection_HAsciiString(""))
        header.SetOriginatingSystem(TCollection_HAsciiString("Body-Aware Studio"))
        lines = textwrap.wrap(description, _MAX_DESCRIPTION_LENGTH) or [""]
        header.SetDescription(HArray1_TCollection_HAsciiString(1, len(lines)))
        for number, line in enumerate(lines, 1):
            header.SetDescriptionValue(number, TCollection_HAsciiString(line))
        if writer.WriteStream(stream) == IFSelect_ReturnStatus.IFSelect_RetDone:
            return stream.getvalue()
    raise ExportError("Open CASCADE could not turn the parts into STEP.")


def write(path: Path, subject: Subject) -> None:
    with _OCCT_LOCK:
        write_bytes(path, step_text(with_unique_names(subject.result.chair.parts), " ".join(subject.chair_notes)))
