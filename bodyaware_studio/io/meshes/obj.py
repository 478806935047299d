"""Reads OBJ with VTK, and the names of its objects and groups. Its material library is not opened."""

import re

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance, Catalogue, FaceGroup, Node
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.meshes.common import (
    CUT_SHORT,
    DECIMAL_COMMAS,
    MAX_PARTS,
    MeshFile,
    check_face_count,
    normalise_text,
    triangulate,
)

_NAMING_LINE = re.compile(rb"\n[ \t]*([og])(?![^\s])(.*)")
_FREE_FORM = re.compile(rb"\n[ \t]*(?:surf|bzp|bsp|cdp)[ \t]")  # a surface, and the older kinds of patch


def _geometry_lines(text: bytes) -> bytes:
    """Keep only positions and faces. VTK crashes on a missing texture coordinate, and stops at a + or a comment."""
    text = re.sub(rb"/[/\d-]*", b"", re.sub(rb"#.*", b"", text))
    text = b"\n%b\n" % text.replace(b"\\\n", b" ").replace(b"\t", b" ").replace(b"+", b"")
    text = re.sub(rb"\n(?:(?! *[vf]\s).+| +)", b"\n", text)  # other kinds of line, and indents
    return re.sub(rb"(\nv +\S+ +\S+ +\S+) .*", rb"\1", text)


def _named_parts(keywords: list[bytes], names: list[bytes], run_of_face: Array) -> Appearance:
    """Return the parts that the naming lines make. Each line starts a run of faces, and run 0 comes before any."""
    numbers: dict[Node, int] = {Node(): 0}
    node_of_run, current_object = [0], 0
    for keyword, text in zip(keywords, names, strict=True):
        name, parent = text.decode().strip(), current_object if keyword == b"g" else 0
        node_of_run.append(numbers.setdefault(Node(name, parent=parent or None), len(numbers)) if name else parent)
        if keyword == b"o":
            current_object = node_of_run[-1]
    catalogue = Catalogue(tuple(numbers), tuple(map(FaceGroup, numbers.values())))
    return Appearance(np.array(node_of_run, np.int32)[run_of_face], {}, catalogue)


def read_obj(content: bytes) -> MeshFile:
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkCommonCore import vtkCommand
    from vtkmodules.vtkIOCore import vtkMemoryResourceStream
    from vtkmodules.vtkIOGeometry import vtkOBJReader

    text = normalise_text(content)
    if text[text.rfind(b"\n") + 1 :].startswith((b"vn", b"vt")):
        raise InputError(CUT_SHORT)
    if patch := _FREE_FORM.search(text):
        line = text.count(b"\n", 0, patch.end()) + 1
        raise InputError(
            f"line {line} is a free-form (NURBS) surface, which cannot be read. Export it again as a polygon mesh."
        )
    sections = _NAMING_LINE.split(b"\n" + text, MAX_PARTS)
    runs = [_geometry_lines(each) for each in sections[::3]]
    lines = b"".join(runs)
    check_face_count(lines.count(b"\nf "))
    if b"," in lines:
        raise InputError(DECIMAL_COMMAS)
    reader, stream, failures = vtkOBJReader(), vtkMemoryResourceStream(), []
    stream.SetBuffer(lines, len(lines), False)
    reader.SetStream(stream)
    for source in (reader, reader.GetExecutive()):  # VTK does not print an error that has an observer
        for event in (vtkCommand.ErrorEvent, vtkCommand.WarningEvent):
            source.AddObserver(event, lambda _, name: failures.append(name))
    reader.Update()
    if failures:
        raise ValueError("VTK could not read a line")
    points, polygons = reader.GetOutput().GetPoints(), reader.GetOutput().GetPolys()
    corners, offsets = vtk_to_numpy(polygons.GetConnectivityArray()), vtk_to_numpy(polygons.GetOffsetsArray())
    mesh, places = triangulate(vtk_to_numpy(points.GetData()), corners, np.diff(offsets))
    polygons_before = np.cumsum([each.count(b"\nf ") for each in runs[:-1]], dtype=int)
    run_of_face = np.searchsorted(offsets.take(polygons_before, mode="clip"), places[:, 0], side="right")
    return MeshFile(mesh, _named_parts(sections[1::3], sections[2::3], run_of_face))
