"""Writes the parts as named STEP solids, in millimetres with Z up."""

import io
import textwrap
import threading
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from OCP.APIHeaderSection import APIHeaderSection_MakeHeader
from OCP.collections import HArray1_TCollection_HAsciiString
from OCP.IFSelect import IFSelect_ReturnStatus
from OCP.Interface import Interface_Static
from OCP.Message import Message, Message_Gravity
from OCP.STEPCAFControl import STEPCAFControl_Writer
from OCP.TCollection import TCollection_ExtendedString, TCollection_HAsciiString
from OCP.TDataStd import TDataStd_Name
from OCP.TDocStd import TDocStd_Document
from OCP.TopoDS import TopoDS_Shape
from OCP.XCAFDoc import XCAFDoc_DocumentTool

from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.errors import ExportError
from bodyaware_studio.fabrication.joinery.cutting import cut_parts, part_recipes
from bodyaware_studio.geometry.csg import MIRRORING
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.meshes.formats import Y_UP_TO_Z_UP, with_unique_names
from bodyaware_studio.reporting.exports.cad.booleans import SolidBuilder, moved
from bodyaware_studio.reporting.exports.cad.compacting import compacted, simplify_edges
from bodyaware_studio.reporting.exports.cad.facets import faceted_solid
from bodyaware_studio.reporting.exports.subject import Subject

_MAX_DESCRIPTION_LENGTH = 256  # characters in each of the header's strings, by the standard
_TO_FILE = np.column_stack([1000 * Y_UP_TO_Z_UP.T, np.zeros(3)])
_OCCT_LOCK = threading.Lock()  # Open CASCADE keeps its settings in globals


def part_solids(chair: Chair) -> dict[str, TopoDS_Shape]:
    """Return the chair's parts by name. Without an assembly, only their facets are known."""
    named = with_unique_names(chair.parts)
    if chair.tree is None:
        return {name: faceted_solid(mesh) for name, mesh in named.items()}
    builder, recipes, solids = SolidBuilder(), part_recipes(chair.tree), []
    for part, mesh in cut_parts(chair.tree).items():
        solids.append(builder.part(recipes[part], mesh))
        if part.paired:
            solids.append(moved(solids[-1], MIRRORING))
    return dict(zip(named, solids, strict=True))


def step_text(parts: Mapping[str, TopoDS_Shape], description: str) -> bytes:
    for printer in Message.DefaultMessenger_s().Printers():  # they would write to standard output
        printer.SetTraceLevel(Message_Gravity.Message_Fail)
    document = TDocStd_Document(TCollection_ExtendedString("XmlOcaf"))
    shapes = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    for name, solid in parts.items():
        simplify_edges(placed := moved(solid, _TO_FILE))
        TDataStd_Name.Set_s(shapes.AddShape(placed, False), TCollection_ExtendedString(name))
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
            return compacted(stream.getvalue().decode()).encode()
    raise ExportError("Open CASCADE could not turn the parts into STEP.")


def write(path: Path, subject: Subject) -> None:
    with _OCCT_LOCK:
        write_bytes(path, step_text(part_solids(subject.result.chair), " ".join(subject.chair_notes)))
