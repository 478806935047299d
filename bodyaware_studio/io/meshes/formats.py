"""Reads and writes mesh files."""

import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors
from bodyaware_studio.io.atomic import write_bytes
from bodyaware_studio.io.meshes.common import MAX_MEGABYTES, MeshFile
from bodyaware_studio.io.meshes.glb_writer import glb_bytes
from bodyaware_studio.io.meshes.gltf import read_gltf
from bodyaware_studio.io.meshes.isolated import read_in_child
from bodyaware_studio.io.meshes.materials import GAMMA
from bodyaware_studio.io.meshes.obj import read_obj
from bodyaware_studio.io.meshes.ply import read_ply
from bodyaware_studio.io.meshes.stl import read_stl
from bodyaware_studio.io.meshes.three_mf import read_3mf, three_mf_bytes
from bodyaware_studio.io.reading import read_bytes
from bodyaware_studio.io.suffixes import MESH_FORMATS, READ_FORMATS

PRINTING_FORMATS = ("stl", "3mf")  # written in millimetres, Z up, facing -Y
_PART_FORMATS = ("glb", "obj", "3mf")
_STL_HEADER, _MAX_COMMENT_LENGTH = 80, 240  # in characters
_ONLY_PART = "geometry_0"
_PLACEHOLDER_NAMES = {"", _ONLY_PART, "world"}  # trimesh calls a scene's root "world"
Y_UP_TO_Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])  # for row vectors


def mesh_format(path: Path, formats: Sequence[str] = MESH_FORMATS) -> str:
    if (suffix := path.suffix.lower().lstrip(".")) not in formats:
        raise InputError(f"{path}: a mesh file must end in {', '.join('.' + each for each in formats)}.")
    return suffix


def _to_file_frame(mesh: Mesh, kind: str, scale: float) -> Mesh:
    vertices = mesh.vertices @ Y_UP_TO_Z_UP * 1000 if kind in PRINTING_FORMATS else mesh.vertices
    return Mesh(vertices * scale, mesh.faces)


def _encode(parts: dict[str, Mesh], kind: str, warning: str, colours: Array | None = None) -> bytes:
    """Return the file's content, with the `warning` wherever the format has room for text."""
    import trimesh

    warning = " ".join(warning.split())
    if kind == "3mf":
        return three_mf_bytes(parts, warning, colours)
    scene = trimesh.Scene(metadata={"warning": warning} if warning else None)
    if kind == "glb" and colours is not None:
        colours = np.round(255 * (colours / 255) ** GAMMA).astype(np.uint8)
    for name, mesh in parts.items():
        painted = colours if kind in ("glb", "ply") else None  # neither OBJ nor STL has standard vertex colours
        geometry = trimesh.Trimesh(mesh.vertices, mesh.faces, vertex_colors=painted, process=False)
        scene.add_geometry(geometry, node_name=name, geom_name=name)
    content = scene.export(file_type=kind)
    content = content.encode() if isinstance(content, str) else bytes(content)
    if kind == "glb" or not warning:
        return content
    # Many readers of the other three take only ASCII, and only short lines.
    warning = unicodedata.normalize("NFKD", warning).encode("ascii", "ignore").decode()
    if kind == "stl":
        header = textwrap.shorten(warning, _STL_HEADER, placeholder="...").ljust(_STL_HEADER)
        return header.encode() + content[_STL_HEADER:]
    lines = textwrap.wrap(warning, _MAX_COMMENT_LENGTH)
    if kind == "obj":
        return "".join(f"# {line}\n" for line in lines).encode() + content
    comments = "".join(f"\ncomment {line}" for line in lines)
    return content.replace(b"\nelement ", f"{comments}\nelement ".encode(), 1)


def write_mesh(
    path: Path,
    mesh: Mesh,
    scale: float = 1.0,
    warning: str = "",
    short_warning: str = "",
    colours: Array | None = None,
    appearance: Appearance | None = None,
) -> None:
    """Write a mesh in the format that the path's suffix names, with `warning` as a comment.

    An STL has room for 80 characters, so it takes `short_warning` if `warning` would be cut. `colours` are the
    vertices', as (n, 3) uint8, and are written in GLB, PLY and 3MF. An `appearance` is written in GLB.
    """
    kind = mesh_format(path)
    if kind == "stl" and short_warning and len(warning) > _STL_HEADER:
        warning = short_warning
    mesh = _to_file_frame(mesh, kind, scale)
    if kind == "glb" and appearance:
        write_bytes(path, glb_bytes(mesh, appearance, " ".join(warning.split())))
    else:
        write_bytes(path, _encode({_ONLY_PART: mesh}, kind, warning, colours))


def with_unique_names(parts: Sequence[tuple[str, Mesh]]) -> dict[str, Mesh]:
    """Return the parts by name, numbering those that share a name."""
    names = [name for name, _ in parts]
    return {
        name if names.count(name) == 1 else f"{name}_{names[: row + 1].count(name)}": mesh
        for row, (name, mesh) in enumerate(parts)
    }


def write_parts(path: Path, parts: Sequence[tuple[str, Mesh]], warning: str = "") -> None:
    if (kind := mesh_format(path)) not in _PART_FORMATS:
        raise InputError(f"{path}: only {', '.join(_PART_FORMATS)} files can name their parts.")
    placed = {name: _to_file_frame(mesh, kind, 1.0) for name, mesh in with_unique_names(parts).items()}
    write_bytes(path, _encode(placed, kind, warning))


def read_mesh(path: Path) -> tuple[Mesh, float | None]:
    """Return the file's triangles in its own coordinates, and its unit in metres if it states one."""
    mesh_format(path, READ_FORMATS)  # a wrong suffix is reported before the file is opened
    file = parse_mesh(path, read_bytes(path, MAX_MEGABYTES))
    return file.mesh, file.unit


def _read_with_extra(reader: str, module: str, extra: str, content: bytes) -> MeshFile:
    if not find_spec(module):
        raise InputError(
            f'reading it needs an extra: in the clone, run .venv/bin/pip install -c constraints.txt -e ".[{extra}]"'
        )
    return read_in_child(f"{__package__}.{reader}", content)


def _parse(kind: str, content: bytes, folder: Path) -> MeshFile:
    match kind:
        case "glb" | "gltf":
            return read_gltf(content, folder)
        case "3mf":
            return read_3mf(content)
        case "obj":
            return read_obj(content)
        case "dae":
            from bodyaware_studio.io.meshes.collada import read_collada

            return read_collada(content, folder)
        case "usdz":
            return _read_with_extra("usd:read_usdz", "pxr", "usd", content)
        case "step" | "stp":
            return _read_with_extra("step:read_step", "OCP", "cad", content)
    return MeshFile({"ply": read_ply, "stl": read_stl}[kind](content))


def _is_blank(appearance: Appearance) -> bool:
    """Return whether the appearance says nothing, as that of a plain mesh that we wrote does."""
    catalogue = appearance.catalogue
    names = {name for node in catalogue.nodes for name in (node.name, node.mesh_name)}
    return names <= _PLACEHOLDER_NAMES and not (appearance.corner_values or catalogue.materials or catalogue.credits)


def parse_mesh(path: Path, content: bytes) -> MeshFile:
    """Parse a mesh file whose content is already in memory."""
    kind = mesh_format(path, READ_FORMATS)
    try:
        with np.errstate(all="ignore"):  # NaN and infinity are refused with a message of their own
            file = _parse(kind, content, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # each parser has errors of its own
        raise InputError(f"{path}: this is not a whole {kind.upper()} file; it may be damaged or cut short.") from error
    if not face_area_vectors(file.mesh.vertices, file.mesh.faces).any():
        raise InputError(f"{path}: all of its faces have no area.")
    if file.unit is not None and not 0 < file.unit < np.inf:
        raise InputError(f"{path}: the unit that it states, {file.unit:g} m, is not a length.")
    return replace(file, appearance=None) if file.appearance and _is_blank(file.appearance) else file
