import numpy as np
import pytest
import trimesh

from bodyaware_studio.api import read_chair
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import pieces, volume

pytest.importorskip("OCP")
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCylinder
from OCP.gp import gp_Ax1, gp_Dir, gp_Pnt, gp_Trsf, gp_Vec
from OCP.Interface import Interface_Static
from OCP.STEPCAFControl import STEPCAFControl_Writer
from OCP.STEPControl import STEPControl_AsIs
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDocStd import TDocStd_Document
from OCP.TopLoc import TopLoc_Location
from OCP.XCAFDoc import XCAFDoc_DocumentTool

from bodyaware_studio.io.meshes.step import read_step
from bodyaware_studio.reporting.exports.cad.facets import faceted_solid
from bodyaware_studio.reporting.exports.step import step_text

CHAIR = plain_chair(0.44, 0.42, back_angle=100).surface


def two_legs(path, unit="MM", in_separate_files=False):
    """Write an assembly of one cylinder, 20 mm in radius and 400 long: upright at x = 100, and lying along +x."""
    document = TDocStd_Document(TCollection_ExtendedString("XmlOcaf"))
    shapes = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    leg, frame = shapes.AddShape(BRepPrimAPI_MakeCylinder(20, 400).Shape(), False), shapes.NewShape()
    for label, name in ((leg, "nóżka"), (frame, "frame")):
        TDataStd_Name.Set_s(label, TCollection_ExtendedString(name, True))
    (upright := gp_Trsf()).SetTranslation(gp_Vec(100, 0, 0))
    (lying := gp_Trsf()).SetRotation(gp_Ax1(gp_Pnt(), gp_Dir(0, 1, 0)), np.pi / 2)
    for each in (upright, lying):
        shapes.AddComponent(frame, leg, TopLoc_Location(each))
    shapes.UpdateAssemblies()
    writer = STEPCAFControl_Writer()
    Interface_Static.SetCVal_s("write.step.unit", unit)
    try:
        writer.Transfer(document, STEPControl_AsIs, *(["part-"] if in_separate_files else []))
        writer.Write(str(path))
    finally:
        Interface_Static.SetCVal_s("write.step.unit", "MM")
    return path.read_bytes()


def test_our_own_step_export_is_imported_with_its_names(tmp_path, capfd):
    parts = {f"board {number}": each for number, each in enumerate(pieces(CHAIR))}
    (path := tmp_path / "chair.STP").write_bytes(
        step_text({name: faceted_solid(mesh) for name, mesh in parts.items()}, "")
    )
    capfd.readouterr()
    chair = read_chair(path)
    assert capfd.readouterr() == ("", "")
    catalogue = chair.appearance.catalogue
    assert len(catalogue.groups) == len(parts)
    for number, group in enumerate(catalogue.groups):
        corners = chair.surface.triangles[chair.appearance.face_groups == number].reshape(-1, 3)
        expected = parts[catalogue.nodes[group.node].name].bounds
        assert np.array([corners.min(axis=0), corners.max(axis=0)]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("unit", "metres"), [("MM", 0.001), ("INCH", 0.0254), ("M", 1.0)])
def test_an_assemblys_curved_parts_are_meshed_in_place_and_in_the_files_unit(tmp_path, unit, metres):
    file = read_step(two_legs(tmp_path / "a.step", unit), tmp_path)
    mesh = file.mesh.scaled(1000 * file.unit)
    assert file.unit == pytest.approx(metres)
    assert mesh.bounds == pytest.approx(np.array([[0, -20, -20], [400, 20, 400]]), abs=0.2)
    assert volume(mesh.vertices, mesh.faces) == pytest.approx(2 * np.pi * 20**2 * 400, rel=0.01)
    assert trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).is_watertight
    assert [node.name for node in file.appearance.catalogue.nodes] == ["", "frame", "nóżka", "nóżka"]


def test_an_assembly_of_other_files_is_refused(tmp_path):
    content = two_legs(tmp_path / "a.step", in_separate_files=True)
    assert list(tmp_path.glob("part-*"))
    with pytest.raises(InputError, match="refers to other files"):
        read_step(content, tmp_path)


def test_a_damaged_file_is_refused(tmp_path):
    content = two_legs(tmp_path / "a.step")
    lines = content.splitlines(keepends=True)
    without_a_face = b"".join(line for line in lines if b"CYLINDRICAL_SURFACE" not in line)
    for damaged, message in ((content[:-500], "cut short"), (b"solid", "not a STEP file"), (without_a_face, "damaged")):
        with pytest.raises(InputError, match=message):
            read_step(damaged, tmp_path)
    assert read_step(content.replace(b"APPLICATION_CONTEXT(", b"APPLICATION_CONTEXT(7,"), tmp_path).unit == 0.001
