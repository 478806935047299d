"""Reads OBJ with VTK."""

import re

import numpy as np

from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.common import CUT_SHORT, DECIMAL_COMMAS, check_face_count, normalise_text, triangulate

_FREE_FORM = re.compile(rb"\n[ \t]*(?:surf|bzp|bsp|cdp)[ \t]")  # a surface, and the older kinds of patch


def _geometry_lines(text: bytes) -> bytes:
    """Keep only positions and faces. VTK crashes on a missing texture coordinate, and stops at a + or a comment."""
    text = re.sub(rb"/[/\d-]*", b"", re.sub(rb"#.*", b"", text))
    text = b"\n%b\n" % text.replace(b"\\\n", b" ").replace(b"\t", b" ").replace(b"+", b"")
    text = re.sub(rb"\n(?:(?! *[vf]\s).+| +)", b"\n", text)  # other kinds of line, and indents
    return re.sub(rb"(\nv +\S+ +\S+ +\S+) .*", rb"\1", text)


def read_obj(content: bytes) -> Mesh:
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
    lines = _geometry_lines(text)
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
    return triangulate(vtk_to_numpy(points.GetData()), corners, np.diff(offsets))
