"""Reads STEP with Open CASCADE, which divides its curved surfaces into triangles. The parts keep their names."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from OCP.Bnd import Bnd_Box
from OCP.BRep import BRep_Tool
from OCP.BRepBndLib import BRepBndLib
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.collections import Sequence_TCollection_AsciiString, Sequence_TDF_Label
from OCP.IFSelect import IFSelect_ReturnStatus
from OCP.STEPCAFControl import STEPCAFControl_Reader
from OCP.STEPConstruct import STEPConstruct_ExternRefs
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDF import TDF_Label
from OCP.TDocStd import TDocStd_Document
from OCP.TopAbs import TopAbs_FACE, TopAbs_REVERSED
from OCP.TopExp import TopExp_Explorer
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS, TopoDS_Shape
from OCP.XCAFDoc import XCAFDoc_DocumentTool, XCAFDoc_ShapeTool

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Node
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.io.meshes.common import CUT_SHORT, MeshFile, check_face_count, validated_mesh
from bodyaware_studio.io.meshes.instances import MeshInstance, MeshPrimitive, SceneNode, flatten

# How far a triangle may stray from the true surface: 0.2 mm, or more in a part that is over 2 m across.
_DEFLECTION_MM, _DEFLECTION_SHARE, _ANGLE = 0.2, 1e-4, 0.4
_UNITS_MM = {"millimetre": 1.0, "centimetre": 10.0, "metre": 1000.0, "inch": 25.4, "foot": 304.8}


def _matrix(location: TopLoc_Location) -> Array:
    transform, matrix = location.Transformation(), np.eye(4)
    matrix[:, :3] = [[transform.Value(row, column) for row in (1, 2, 3)] for column in (1, 2, 3, 4)]
    return matrix[None]


def _name(label: TDF_Label) -> str:
    name = TDataStd_Name()
    if not (label.IsAttribute(TDataStd_Name.GetID_s()) and label.FindAttribute(TDataStd_Name.GetID_s(), name)):
        return ""
    return str(name.Get().ToExtString())


class _StepScene:
    def __init__(self, document: TDocStd_Document) -> None:
        XCAFDoc_DocumentTool.ShapeTool_s(document.Main()).GetFreeShapes(roots := Sequence_TDF_Label())
        self._roots = list(roots)
        self._labels: dict[int, TDF_Label] = {}
        self._faces = self.lost_surfaces = 0

    def _instance(self, label: TDF_Label) -> MeshInstance:
        """Return the placement of a part or an assembly, whose key is the same wherever it is used."""
        location = TopLoc_Location()
        if XCAFDoc_ShapeTool.GetReferredShape_s(label, referred := TDF_Label()):
            label, location = referred, XCAFDoc_ShapeTool.GetLocation_s(label)
        self._labels[label.Tag()] = label
        return MeshInstance(label.Tag(), partial(_matrix, location))

    def _surfaces(self, shape: TopoDS_Shape) -> list[Mesh]:
        BRepBndLib.Add_s(shape, bounds := Bnd_Box())
        deflection = max(_DEFLECTION_MM, _DEFLECTION_SHARE * bounds.SquareExtent() ** 0.5)
        BRepMesh_IncrementalMesh(shape, deflection, False, _ANGLE)
        explorer, meshes = TopExp_Explorer(shape, TopAbs_FACE), []
        while explorer.More():
            face = TopoDS.Face(explorer.Current())
            explorer.Next()
            if (found := BRep_Tool.Triangulation_s(face, location := TopLoc_Location())) is None:
                self.lost_surfaces += 1
                continue
            self._faces += found.NbTriangles()
            check_face_count(self._faces)
            points = np.array([found.Node(each + 1).Coord() for each in range(found.NbNodes())])
            faces = np.array([found.Triangle(each + 1).Get() for each in range(found.NbTriangles())]) - 1
            (matrix,) = _matrix(location)
            faces = faces[:, ::-1] if face.Orientation() == TopAbs_REVERSED else faces
            meshes.append(Mesh(points @ matrix[:3, :3] + matrix[3, :3], faces))
        return meshes

    def describe(self, key: int | None) -> SceneNode:
        if key is None:
            return SceneNode([self._instance(each) for each in self._roots])
        label = self._labels[key]
        if XCAFDoc_ShapeTool.GetComponents_s(label, components := Sequence_TDF_Label()):
            return SceneNode([self._instance(each) for each in components], part=Node(_name(label)))
        if not (surfaces := self._surfaces(XCAFDoc_ShapeTool.GetShape_s(label))):
            return SceneNode()
        # Each surface has its own copies of the points on its edges.
        joined = join(surfaces)
        vertices, merged = np.unique(joined.vertices.round(6), axis=0, return_inverse=True)
        mesh = validated_mesh(vertices, merged[joined.faces])
        return SceneNode([], len(mesh.faces), partial(MeshPrimitive, mesh), Node(_name(label)))


def _file_unit_mm(reader: STEPCAFControl_Reader) -> float:
    lengths, angles, solid_angles = (Sequence_TCollection_AsciiString() for _ in range(3))
    reader.ChangeReader().FileUnits(lengths, angles, solid_angles)
    return _UNITS_MM.get(lengths.First().ToCString().lower(), 1.0) if lengths.Length() else 1.0


def _check_shapes(reader: STEPCAFControl_Reader) -> None:
    """Refuse damaged geometry, which the transfer would skip. Faults in headers and annotations do no harm."""
    session = reader.Reader().WS()
    (checks := session.ModelCheckList()).Start()
    while checks.More():
        if checks.Value().HasFailed() and checks.Number() > 0:
            entity = session.Model().Value(checks.Number())
            if entity.DynamicType().Name().startswith(("StepShape_", "StepGeom_")):
                raise InputError("some of its geometry is damaged or missing. Export it again.")
        checks.Next()


def read_step(content: bytes, scratch: Path) -> MeshFile:
    if b"ISO-10303-21" not in content[:1000]:
        raise InputError("it is not a STEP file, whose first line is 'ISO-10303-21;'.")
    if b"END-ISO-10303-21" not in content:
        raise InputError(CUT_SHORT)
    (path := scratch / "chair.step").write_bytes(content)
    reader, document = STEPCAFControl_Reader(), TDocStd_Document(TCollection_ExtendedString("XmlOcaf"))
    if reader.ReadFile(str(path)) != IFSelect_ReturnStatus.IFSelect_RetDone:
        raise ValueError("Open CASCADE could not parse it")
    # The transfer would open any file that an assembly names.
    (others := STEPConstruct_ExternRefs(reader.Reader().WS())).LoadExternRefs()
    if others.NbExternRefs():
        raise InputError("it refers to other files, which are not read. Export it again as one file.")
    _check_shapes(reader)
    reader.Transfer(document)
    scene = _StepScene(document)
    file, unit = flatten(None, scene.describe), _file_unit_mm(reader)
    left_out = (f"{scene.lost_surfaces} of its surfaces (they cannot be meshed)",) if scene.lost_surfaces else ()
    # Open CASCADE works in millimetres, but --units describes the file's own numbers.
    return replace(file, mesh=file.mesh.scaled(1 / unit), unit=unit / 1000, left_out=left_out)
