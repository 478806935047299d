"""Reads the surfaces of a glTF scene. Neither trimesh nor VTK reads instanced, quantised or sparse data."""

import base64
import json
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.mesh_readers.assembly import Node, Placement, flatten
from bodyaware_studio.files.mesh_readers.common import CUT_SHORT, MOST_MEGABYTES, check_face_count, sound_mesh
from bodyaware_studio.files.reading import read_bytes
from bodyaware_studio.geometry.mesh import Mesh

_DRACO, _INSTANCING = "KHR_draco_mesh_compression", "EXT_mesh_gpu_instancing"
_UNDERSTOOD = (_DRACO, _INSTANCING, "KHR_mesh_quantization")
_ONLY_APPEARANCE = ("_materials_", "_texture_", "_lights_")
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
_TRIANGLES, _FAN = 4, 6

_Entry = dict[str, Any]


def _number(text: str) -> float:
    """glTF lets an index be written as 1.0."""
    return int(value) if (value := float(text)).is_integer() and abs(value) < 2**53 else value


def _glb_chunks(content: bytes) -> list[memoryview]:
    if len(content) < (length := int.from_bytes(content[8:12], "little")):
        raise InputError(CUT_SHORT)
    chunks: list[memoryview] = []
    start = 12
    while start < length and len(chunks) < 2:  # the scene, then its buffer
        size = int.from_bytes(content[start : start + 4], "little")
        chunks.append(memoryview(content)[start + 8 : start + 8 + size])
        start += 8 + size
    return chunks


def _matrices(translation: Any = (0, 0, 0), rotation: Any = (0, 0, 0, 1), scale: Any = (1, 1, 1)) -> Array:
    """(n, 4, 4) float, for row vectors. Each argument is one value or n."""
    linear = Rotation.from_quat(np.array(rotation, float, ndmin=2)).as_matrix().mT * np.reshape(scale, (-1, 3, 1))
    matrices = np.tile(np.eye(4), (max(len(linear), np.size(translation) // 3), 1, 1))
    matrices[:, :3, :3], matrices[:, 3, :3] = linear, translation
    return matrices


def _node_matrix(node: _Entry) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(1, 4, 4)
    return _matrices(**{name: node[name] for name in ("translation", "rotation", "scale") if name in node})


def _triangles(corners: Array, mode: int) -> Array:
    if mode == _TRIANGLES:
        return corners.reshape(-1, 3)
    step = np.arange(len(corners) - 2)
    if mode == _FAN:
        return corners[np.column_stack([0 * step, step + 1, step + 2])]
    return corners[np.column_stack([step, step + 1 + step % 2, step + 2 - step % 2])]  # a strip


class _Scene:
    def __init__(self, header: _Entry, own_buffer: list[memoryview], folder: Path, face_limit: int) -> None:
        self._header, self._folder, self._face_limit = header, folder.resolve(), face_limit
        self._buffers = dict(enumerate(own_buffer))

    def _fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition("base64,")[2])
        # Judged as text first: merely looking at a path that names another machine would reach for it.
        name = Path(unquote(uri).replace("\\", "/"))
        outside = urlsplit(uri).scheme or name.anchor or ".." in name.parts
        if outside or not (path := (self._folder / name).resolve()).is_relative_to(self._folder):
            raise InputError(f"its buffer '{uri}' is not a file beside it or in a folder below it, and is not read.")
        if not path.is_file():
            raise InputError(f"its buffer '{name}' is missing. Keep the two files together, or export a GLB.")
        if path.stat().st_size + sum(map(len, self._buffers.values())) > MOST_MEGABYTES * 1e6:
            raise InputError(f"its buffers are over the limit of {MOST_MEGABYTES} MB.")
        return read_bytes(path, MOST_MEGABYTES)

    def _view(self, index: int) -> memoryview:
        view = self._header["bufferViews"][index]
        if (buffer := view["buffer"]) not in self._buffers:
            self._buffers[buffer] = memoryview(self._fetch(self._header["buffers"][buffer]["uri"]))
        content = self._buffers[buffer][view.get("byteOffset", 0) :][: view["byteLength"]]
        if len(content) < view["byteLength"]:
            raise InputError("one of its buffers is cut short.")
        return content

    def _stored(self, source: _Entry, kind: np.dtype, shape: tuple[int, int]) -> Array:
        stride = self._header["bufferViews"][source["bufferView"]].get("byteStride") or shape[1] * kind.itemsize
        content = np.frombuffer(self._view(source["bufferView"]), np.uint8)
        return np.ndarray(shape, kind, content, source.get("byteOffset", 0), (stride, kind.itemsize))

    def _count(self, accessor: int) -> int:
        if not isinstance(count := self._header["accessors"][accessor]["count"], int) or count < 0:
            raise ValueError("an accessor's count is no count")
        return count

    def _values(self, index: int, decoded: Array | None = None) -> Array:
        """(count, width): an accessor's numbers. `decoded` stands in for what it stores."""
        check_face_count(self._count(index) // 3, self._face_limit)
        accessor = self._header["accessors"][index]
        kind, width = np.dtype(_COMPONENTS[accessor["componentType"]]), _WIDTHS[accessor["type"]]
        if decoded is not None:
            values = decoded
        elif "bufferView" in accessor:
            values = self._stored(accessor, kind, (accessor["count"], width))
        else:
            values = np.zeros((accessor["count"], width), kind)
        if sparse := accessor.get("sparse"):
            row_kind = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows, values = self._stored(sparse["indices"], row_kind, (sparse["count"], 1))[:, 0], values.copy()
            values[rows] = self._stored(sparse["values"], kind, (sparse["count"], width))
        return np.maximum(values / np.iinfo(kind).max, -1) if accessor.get("normalized") else values

    def _surface(self, primitive: _Entry, weights: list[float]) -> Mesh:
        position, mode = primitive["attributes"]["POSITION"], primitive.get("mode", _TRIANGLES)
        if draco := primitive.get("extensions", {}).get(_DRACO):
            import DracoPy

            decoded = DracoPy.decode(bytes(self._view(draco["bufferView"])))
            stored = decoded.get_attribute_by_unique_id(draco["attributes"]["POSITION"])["data"]
            vertices, faces = self._values(position, stored), decoded.faces
        else:
            vertices = self._values(position)
            corners = self._values(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(len(vertices))
            faces = _triangles(corners, mode)
        for weight, target in zip(weights, primitive.get("targets", []), strict=False):
            if weight and "POSITION" in target:
                vertices = vertices + weight * self._values(target["POSITION"]).astype(float)
        return sound_mesh(vertices, faces)

    def _instances(self, attributes: dict[str, int]) -> Array:
        names = [name for name in ("TRANSLATION", "ROTATION", "SCALE") if name in attributes]
        return _matrices(**{name.lower(): self._values(attributes[name]) for name in names})

    def _primitive(self, mesh: _Entry, number: int) -> Node:
        primitive = mesh["primitives"][number]
        if (mode := primitive.get("mode", _TRIANGLES)) < _TRIANGLES or "POSITION" not in primitive["attributes"]:
            return Node()  # points and lines carry nobody
        corners = self._count(primitive.get("indices", primitive["attributes"]["POSITION"]))
        count = corners // 3 if mode == _TRIANGLES else max(corners - 2, 0)
        return Node([], count, partial(self._surface, primitive, mesh.get("weights", [])))

    def _node(self, node: _Entry) -> Node:
        placements = self._placed(node.get("children", []))
        if "mesh" in node and (instancing := node.get("extensions", {}).get(_INSTANCING)):
            (copies,) = {self._count(accessor) for accessor in instancing["attributes"].values()}
            placements.append(
                Placement(("mesh", node["mesh"]), partial(self._instances, instancing["attributes"]), copies)
            )
        elif "mesh" in node:
            placements.append(Placement(("mesh", node["mesh"])))
        return Node(placements)

    def _placed(self, nodes: list[int]) -> list[Placement]:
        return [Placement(("node", each), partial(_node_matrix, self._header["nodes"][each])) for each in nodes]

    def describe(self, key: tuple[Any, ...]) -> Node:
        match key:
            case ("node", index):
                return self._node(self._header["nodes"][index])
            case ("mesh", index):
                count = len(self._header["meshes"][index]["primitives"])
                return Node([Placement(("primitive", index, number)) for number in range(count)])
            case ("primitive", index, number):
                return self._primitive(self._header["meshes"][index], number)
        scenes = self._header.get("scenes") or [{}]
        return Node(self._placed(scenes[self._header.get("scene", 0)].get("nodes", [])))


def read_gltf(content: bytes, folder: Path, face_limit: int) -> Mesh:
    """`folder` is where the file lies. Nothing outside it is read."""
    text, *own_buffer = _glb_chunks(content) if content.startswith(b"glTF") else [memoryview(content)]
    try:
        header = json.loads(bytes(text), parse_float=_number)
    except json.JSONDecodeError as error:
        raise InputError(f"its JSON is damaged or cut short at line {error.lineno}: {error.msg}.") from error
    if not str(version := header.get("asset", {}).get("version", 2)).startswith("2"):
        raise InputError(f"it is glTF {version}, and only glTF 2 is read.")
    if unknown := [
        name
        for name in header.get("extensionsRequired", [])
        if name not in _UNDERSTOOD and not any(word in name for word in _ONLY_APPEARANCE)
    ]:
        raise InputError(f"it needs {' and '.join(unknown)}, which cannot be read. Export it again without that.")
    return flatten(("scene",), _Scene(header, own_buffer, folder, face_limit).describe, face_limit)
