"""The names of the exports. Apart from `writer`, so that menus and --help need no heavy import."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bodyaware_studio.errors import InputError
from bodyaware_studio.files.endings import MESH_FORMATS, PROGRAM_SUFFIX

RANKING_FORMATS = ("csv",)


@dataclass(frozen=True)
class ExportKind:
    label: str
    suffixes: tuple[str, ...]
    needs_parts: bool = False
    needs_sit: bool = False
    shows_person: bool = False  # otherwise it is the same whoever sits in the chair


EXPORTS = {
    "chair": ExportKind("Chair mesh", MESH_FORMATS),
    "parts": ExportKind("Chair as named parts", ("glb", "obj", "3mf"), needs_parts=True),
    "model": ExportKind("Scale model for printing", ("stl", "3mf")),
    "program": ExportKind("Chair program", (PROGRAM_SUFFIX,), needs_parts=True),
    "drawing": ExportKind("Three-view drawing", ("pdf",)),
    "dxf": ExportKind("Side template (DXF)", ("dxf",)),
    "svg": ExportKind("Side template (SVG)", ("svg",)),
    "cut-list": ExportKind("Cut list", ("csv",), needs_parts=True),
    "standing": ExportKind("Body, standing", MESH_FORMATS, shows_person=True),
    "body": ExportKind("Body, seated in the chair", MESH_FORMATS, needs_sit=True, shows_person=True),
    "pressure-csv": ExportKind("Pressure table", ("csv",), needs_sit=True, shows_person=True),
    "pressure-png": ExportKind("Pressure picture", ("png",), needs_sit=True, shows_person=True),
    "report": ExportKind("Report", ("pdf",), shows_person=True),
}
# All that the commands write into `--out`, and how each file's name ends.
OUT_FOLDER_FORMATS = {name: kind.suffixes for name, kind in EXPORTS.items()} | {
    "seated": MESH_FORMATS,
    "contact": ("npz",),
}
OUT_FOLDER_ENDINGS = {
    (kind, suffix): f"-{kind}.{suffix}" for kind, suffixes in OUT_FOLDER_FORMATS.items() for suffix in suffixes
}


def check_ending(path: Path, suffixes: Sequence[str]) -> None:
    """A file holds what its name says, so a name that says something else is refused."""
    if path.suffix.lower().lstrip(".") not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join('.' + suffix for suffix in suffixes)}.")
