"""Reads a STEP file back, as another CAD program would."""

import re
from pathlib import Path


def read_step(path: Path) -> dict[str, float]:
    """Return each named solid's volume in cubic metres, or 0 if Open CASCADE finds the solid faulty."""
    from OCP.BRepCheck import BRepCheck_Analyzer
    from OCP.BRepGProp import BRepGProp
    from OCP.GProp import GProp_GProps
    from OCP.STEPControl import STEPControl_Reader

    reader, volumes = STEPControl_Reader(), {}
    reader.ReadFile(str(path))
    reader.TransferRoots()
    for number, name in enumerate(re.findall(r"= ?PRODUCT\(\s*'([^']*)'", path.read_text("utf-8")), 1):
        BRepGProp.VolumeProperties_s(shape := reader.Shape(number), properties := GProp_GProps())
        volumes[name] = properties.Mass() / 1e9 if BRepCheck_Analyzer(shape).IsValid() else 0.0
    return volumes
