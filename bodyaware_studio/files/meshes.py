"""Reads and writes mesh files."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bodyaware_studio.errors import InputError
from bodyaware_studio.files.atomic import write_bytes
from bodyaware_studio.files.endings import MESH_FORMATS, READ_FORMATS
from bodyaware_studio.files.mesh_readers.common import MOST_MEGABYTES
from bodyaware_studio.files.mesh_readers.gltf import read_gltf
from bodyaware_studio.files.mesh_readers.obj import read_obj
from bodyaware_studio.files.mesh_readers.ply import read_ply
from bodyaware_studio.files.mesh_readers.stl import read_stl
from bodyaware_studio.files.mesh_readers.three_mf import read_3mf
from bodyaware_studio.files.reading import read_bytes
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors

if TYPE_CHECKING:
    import trimesh

PRINTING_FORMATS = ("stl", "3mf")  # written in millimetres, Z up, facing -Y
PART_FORMATS = ("glb", "obj", "3mf")
_STL_HEADER = 80
FACE_LIMIT = 2_000_000
Y_UP_TO_Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])  # for row vectors


def mesh_format(path: Path, formats: Sequence[str] = MESH_FORMATS) -> str:
    if (suffix := path.suffix.lower().lstrip(".")) not in formats:
        raise InputError(f"{path}: a mesh file must end in {', '.join('.' + each for each in formats)}.")
    return suffix


def _for_file(mesh: Mesh, kind: str, scale: float) -> "trimesh.Trimesh":
    import trimesh

    vertices = mesh.vertices @ Y_UP_TO_Z_UP * 1000 if kind in PRINTING_FORMATS else mesh.vertices
    return trimesh.Trimesh(vertices * scale, mesh.faces, process=False)


def _write(path: Path, geometry: "trimesh.Trimesh | trimesh.Scene", warning: str) -> None:
    """A `warning` goes wherever the format has room for words."""
    if warning:
        geometry.metadata["warning"] = warning
    content = geometry.export(file_type=(kind := mesh_format(path)))
    content = content.encode() if isinstance(content, str) else bytes(content)
    if warning and kind == "obj":
        content = f"# {warning}\n".encode() + content
    elif warning and kind == "ply":
        content = content.replace(b"\nelement ", f"\ncomment {warning}\nelement ".encode(), 1)
    elif warning and kind == "stl":
        content = warning.encode()[:_STL_HEADER].ljust(_STL_HEADER) + content[_STL_HEADER:]
    elif warning and kind == "3mf":
        with zipfile.ZipFile(stream := io.BytesIO(content), "a") as archive:
            archive.comment = warning.encode()
        content = stream.getvalue()
    write_bytes(path, content)


def write_mesh(path: Path, mesh: Mesh, scale: float = 1.0, warning: str = "") -> None:
    _write(path, _for_file(mesh, mesh_format(path), scale), warning)


def named_apart(parts: Sequence[tuple[str, Mesh]]) -> dict[str, Mesh]:
    """Parts that share a name are numbered."""
    names = [name for name, _ in parts]
    return {
        name if names.count(name) == 1 else f"{name}_{names[: row + 1].count(name)}": mesh
        for row, (name, mesh) in enumerate(parts)
    }


def write_parts(path: Path, parts: Sequence[tuple[str, Mesh]], warning: str = "") -> None:
    import trimesh

    if (kind := mesh_format(path)) not in PART_FORMATS:
        raise InputError(f"{path}: only {', '.join(PART_FORMATS)} files can name their parts.")
    scene = trimesh.Scene()
    for name, mesh in named_apart(parts).items():
        scene.add_geometry(_for_file(mesh, kind, 1.0), node_name=name, geom_name=name)
    _write(path, scene, warning)


def _parse(content: bytes, kind: str, folder: Path) -> tuple[Mesh, float | None]:
    if kind == "3mf":
        return read_3mf(content, FACE_LIMIT)
    if kind in ("glb", "gltf"):
        return read_gltf(content, folder, FACE_LIMIT), None
    return {"obj": read_obj, "ply": read_ply, "stl": read_stl}[kind](content, FACE_LIMIT), None


def read_mesh(path: Path) -> tuple[Mesh, float | None]:
    """The file's triangles in its own coordinates, and the metres in its unit if it states one."""
    kind, content = mesh_format(path, READ_FORMATS), read_bytes(path, MOST_MEGABYTES)
    try:
        with np.errstate(all="ignore"):  # numbers that are none are refused by name
            mesh, unit = _parse(content, kind, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # each parser has errors of its own
        raise InputError(f"{path}: this is not a whole {kind.upper()} file; it may be damaged or cut short.") from error
    if not face_area_vectors(mesh.vertices, mesh.faces).any():
        raise InputError(f"{path}: all of its faces have no area.")
    return mesh, unit
