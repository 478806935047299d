"""Reads a STEP file back, as another CAD program would. It needs the extra `[cad]`."""

import re
from pathlib import Path
from typing import NamedTuple

from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.STEPControl import STEPControl_Reader
from OCP.TopAbs import TopAbs_FACE, TopAbs_SOLID
from OCP.TopoDS import TopoDS

from bodyaware_studio.reporting.exports.cad.booleans import solid_volume
from bodyaware_studio.reporting.exports.cad.faces import subshapes

_MOST_FLAT_FACES = 100  # a part with more, and with no curved face, is made of facets


class StepSolid(NamedTuple):
    volume: float  # in cubic metres, or 0 if Open CASCADE does not find one valid solid
    surfaces: list[str]  # the kind of each face, such as "Plane" or "Cylinder"

    @property
    def is_faceted(self) -> bool:
        return set(self.surfaces) == {"Plane"} and len(self.surfaces) > _MOST_FLAT_FACES


def read_solids(path: Path) -> dict[str, StepSolid]:
    reader, solids = STEPControl_Reader(), {}
    reader.ReadFile(str(path))
    reader.TransferRoots()
    for number, name in enumerate(re.findall(r"=PRODUCT\(\s*'([^']*)'", path.read_text("utf-8")), 1):
        shape = reader.Shape(number)
        is_valid = subshapes(shape, TopAbs_SOLID).Extent() == 1 and BRepCheck_Analyzer(shape).IsValid()
        kinds = [BRepAdaptor_Surface(TopoDS.Face(face)).GetType().name for face in subshapes(shape, TopAbs_FACE)]
        volume = solid_volume(shape) / 1e9 if is_valid else 0.0
        solids[name] = StepSolid(volume, [kind.removeprefix("GeomAbs_") for kind in kinds])
    return solids
