"""The names of the exports. Apart from `writer`, so that menus and --help need no heavy import."""

from dataclasses import dataclass

MESH_FORMATS = ("glb", "obj", "ply", "stl", "3mf")


@dataclass(frozen=True)
class ExportKind:
    label: str
    suffixes: tuple[str, ...]
    needs_parts: bool = False
    needs_sit: bool = False


EXPORTS = {
    "chair": ExportKind("Chair mesh", MESH_FORMATS),
    "parts": ExportKind("Chair as named parts", ("glb", "obj", "3mf"), needs_parts=True),
    "model": ExportKind("Scale model for printing", ("stl", "3mf")),
    "program": ExportKind("Chair program", ("txt",), needs_parts=True),
    "drawing": ExportKind("Three-view drawing", ("pdf",)),
    "dxf": ExportKind("Side template (DXF)", ("dxf",)),
    "svg": ExportKind("Side template (SVG)", ("svg",)),
    "cut-list": ExportKind("Cut list", ("csv",), needs_parts=True),
    "standing": ExportKind("Body, standing", MESH_FORMATS),
    "body": ExportKind("Body, seated in the chair", MESH_FORMATS, needs_sit=True),
    "pressure-csv": ExportKind("Pressure table", ("csv",), needs_sit=True),
    "pressure-png": ExportKind("Pressure picture", ("png",), needs_sit=True),
    "report": ExportKind("Report", ("pdf",)),
}
