"""Reads and writes the five mesh formats."""

import io
import json
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import trimesh

from bodyaware_studio.errors import InputError
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.files.reading import read_bytes
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors

FORMATS = ("glb", "obj", "ply", "stl", "3mf")
PRINTING_FORMATS = ("stl", "3mf")  # written in millimetres, Z up, facing -Y
PART_FORMATS = ("glb", "obj", "3mf")
FACE_LIMIT, _MOST_MEGABYTES = 2_000_000, 500
Y_UP_TO_Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])  # for row vectors
_STL_HEADER, _STL_FACE = 84, 50


def mesh_format(path: Path) -> str:
    if (suffix := path.suffix.lower().lstrip(".")) not in FORMATS:
        raise InputError(f"{path}: a mesh file must end in {', '.join('.' + each for each in FORMATS)}.")
    return suffix


def _for_file(mesh: Mesh, kind: str, scale: float) -> trimesh.Trimesh:
    vertices = mesh.vertices @ Y_UP_TO_Z_UP * 1000 if kind in PRINTING_FORMATS else mesh.vertices
    return trimesh.Trimesh(vertices * scale, mesh.faces, process=False)


def _write(path: Path, geometry: trimesh.Trimesh | trimesh.Scene) -> None:
    content = geometry.export(file_type=mesh_format(path))
    write_bytes(path, content.encode() if isinstance(content, str) else bytes(content))


def write_mesh(path: Path, mesh: Mesh, scale: float = 1.0) -> None:
    _write(path, _for_file(mesh, mesh_format(path), scale))


def write_parts(path: Path, parts: Sequence[tuple[str, Mesh]]) -> None:
    if (kind := mesh_format(path)) not in PART_FORMATS:
        raise InputError(f"{path}: only {', '.join(PART_FORMATS)} files can name their parts.")
    names = [name for name, _ in parts]
    numbered = [
        name if names.count(name) == 1 else f"{name}_{names[: row + 1].count(name)}" for row, name in enumerate(names)
    ]
    scene = trimesh.Scene()
    for name, (_, mesh) in zip(numbered, parts, strict=True):
        scene.add_geometry(_for_file(mesh, kind, 1.0), node_name=name, geom_name=name)
    _write(path, scene)


def _declared_faces(content: bytes, kind: str) -> int:
    """How many faces the file says that it has, found without parsing it."""
    if kind == "obj":
        return content.count(b"\nf ")
    if kind == "ply":
        return int(match[1]) if (match := re.search(rb"element face (\d+)", content[:5000])) else 0
    if kind == "stl":
        return content.count(b"endfacet") or max(len(content) - _STL_HEADER, 0) // _STL_FACE
    if kind == "glb":
        header = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])
        counted = (
            part.get("indices", part["attributes"]["POSITION"])
            for mesh in header.get("meshes", [])
            for part in mesh["primitives"]
        )
        return sum(header["accessors"][accessor]["count"] for accessor in counted) // 3
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(entry.file_size for entry in archive.infolist()) > _MOST_MEGABYTES * 1e6:
        return FACE_LIMIT
    return sum(archive.read(name).count(b"<triangle ") for name in archive.namelist() if name.endswith(".model"))


def _cut_short(content: bytes, kind: str) -> bool:
    """The text formats parse without complaint when their end is missing."""
    if kind == "stl":
        is_text = b"endfacet" in content[:2000]
        return (
            b"endsolid" not in content[-500:]
            if is_text
            else len(content) < _STL_HEADER + _STL_FACE * int.from_bytes(content[80:84], "little")
        )
    last = content[-500:].rstrip().splitlines()[-1].split() if kind == "obj" else []
    return bool(last) and last[0] in (b"v", b"f", b"vn") and len(last) < 4


def read_mesh(path: Path) -> tuple[Mesh, str | None]:
    """The file's triangles in its own coordinates, and its unit if it states one."""
    kind, content = mesh_format(path), read_bytes(path, _MOST_MEGABYTES)
    try:
        declared = _declared_faces(content, kind)
        if declared < FACE_LIMIT:
            text = content.removeprefix(b"\xef\xbb\xbf")
            scene = trimesh.load_scene(io.BytesIO(text), file_type=kind, process=False, skip_materials=True)
            loaded = scene.to_mesh()
            declared, unit = max(declared * (kind != "obj"), len(loaded.faces)), scene.units if kind == "3mf" else None
    except Exception as error:  # trimesh lets each of its parsers' own errors through
        raise InputError(f"{path}: this is not a whole {kind.upper()} file; it may be damaged or cut short.") from error
    if declared >= FACE_LIMIT:
        raise InputError(f"{path}: it has {FACE_LIMIT:,} faces or more, which is over the limit. Decimate it first.")
    mesh = Mesh(np.array(loaded.vertices, float), np.array(loaded.faces, np.int64))
    if _cut_short(content, kind) or (kind == "ply" and len(mesh.faces) < declared):
        raise InputError(f"{path}: the file is cut short.")
    if not len(mesh.faces) or mesh.faces.min() < 0 or mesh.faces.max() >= len(mesh.vertices):
        raise InputError(f"{path}: it has no faces, or faces whose corners are missing.")
    if not (np.abs(mesh.vertices) < 1e12).all():
        raise InputError(f"{path}: some of its coordinates are not numbers (NaN or infinite).")
    used, faces = np.unique(mesh.faces, return_inverse=True)
    mesh = Mesh(mesh.vertices[used], faces.reshape(-1, 3))
    if not face_area_vectors(mesh.vertices, mesh.faces).any():
        raise InputError(f"{path}: all of its faces have no area.")
    return mesh, unit
