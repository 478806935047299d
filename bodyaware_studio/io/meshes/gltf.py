"""Reads the surfaces of a glTF scene. Neither trimesh nor VTK reads instanced, quantised or sparse data."""

import base64
import json
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import ATTRIBUTE_WIDTHS, Node
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.meshes.common import CUT_SHORT, MAX_MEGABYTES, MeshFile, check_face_count, validated_mesh
from bodyaware_studio.io.meshes.gltf_materials import GltfMaterials, name_of
from bodyaware_studio.io.meshes.instances import MeshInstance, MeshPrimitive, SceneNode, flatten
from bodyaware_studio.io.meshes.materials import read_image_file
from bodyaware_studio.io.reading import path_within, read_bytes

_DRACO, _INSTANCING = "KHR_draco_mesh_compression", "EXT_mesh_gpu_instancing"
_VISIBILITY = "KHR_node_visibility"
_SUPPORTED = (_DRACO, _INSTANCING, _VISIBILITY, "KHR_mesh_quantization")
_APPEARANCE_ONLY = ("_materials_", "_texture_", "_lights_")
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_TRIANGLES, _FAN = 4, 6

_Entry = dict[str, Any]


def _parse_number(text: str) -> float:
    """Parse a JSON decimal, as an integer if it is whole, since glTF lets an index be written as 1.0."""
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


def _trs_matrices(translation: Any = (0, 0, 0), rotation: Any = (0, 0, 0, 1), scale: Any = (1, 1, 1)) -> Array:
    """Return (n, 4, 4) transforms for row vectors. Each argument is one value or n values."""
    linear = Rotation.from_quat(np.array(rotation, float, ndmin=2)).as_matrix().mT * np.reshape(scale, (-1, 3, 1))
    matrices = np.tile(np.eye(4), (max(len(linear), np.size(translation) // 3), 1, 1))
    matrices[:, :3, :3], matrices[:, 3, :3] = linear, translation
    return matrices


def _node_matrix(node: _Entry) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(1, 4, 4)
    return _trs_matrices(**{name: node[name] for name in ("translation", "rotation", "scale") if name in node})


def _triangles(corners: Array, mode: int) -> Array:
    if mode == _TRIANGLES:
        return corners.reshape(-1, 3)
    step = np.arange(len(corners) - 2)
    if mode == _FAN:
        return corners[np.column_stack([0 * step, step + 1, step + 2])]
    return corners[np.column_stack([step, step + 1 + step % 2, step + 2 - step % 2])]  # a strip


def _skin(vertices: Array, matrices: Array, joints: Array, weights: Array) -> Array:
    """Apply linear blend skinning. `joints` and `weights` have a row for each vertex."""
    weights = weights / weights.sum(axis=1, keepdims=True)
    moved = np.zeros((len(vertices), 3))
    for joint, weight in zip(np.where(weights > 0, joints, 0).T, weights.T, strict=True):
        moved += weight[:, None] * (np.einsum("ni,nij->nj", vertices, matrices[joint, :3, :3]) + matrices[joint, 3, :3])
    return moved


class _GltfScene:
    def __init__(self, header: _Entry, own_buffer: list[memoryview], folder: Path) -> None:
        self._header, self._folder = header, folder
        self._buffers = dict(enumerate(own_buffer))
        self.materials = GltfMaterials(header, self._image)

    def _image(self, image: _Entry) -> bytes:
        if "bufferView" in image:
            return bytes(self._view(image["bufferView"]))
        return self._fetch(uri) if (uri := image["uri"]).startswith("data:") else read_image_file(self._folder, uri)

    def _fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition("base64,")[2])
        if (path := path_within(self._folder, uri)) is None:
            raise InputError(f"its buffer '{uri}' is not a file beside it or in a folder below it, and is not read.")
        if not path.is_file():
            raise InputError(f"its buffer '{unquote(uri)}' is missing. Keep the two files together, or export a GLB.")
        if path.stat().st_size + sum(map(len, self._buffers.values())) > MAX_MEGABYTES * 1e6:
            raise InputError(f"its buffers are over the limit of {MAX_MEGABYTES} MB.")
        return read_bytes(path, MAX_MEGABYTES)

    def _view(self, index: int) -> memoryview:
        view = self._header["bufferViews"][index]
        if (buffer := view["buffer"]) not in self._buffers:
            self._buffers[buffer] = memoryview(self._fetch(self._header["buffers"][buffer]["uri"]))
        content = self._buffers[buffer][view.get("byteOffset", 0) :][: view["byteLength"]]
        if len(content) < view["byteLength"]:
            raise InputError("one of its buffers is cut short.")
        return content

    def _stored_values(self, source: _Entry, kind: np.dtype, shape: tuple[int, int]) -> Array:
        stride = self._header["bufferViews"][source["bufferView"]].get("byteStride") or shape[1] * kind.itemsize
        content = np.frombuffer(self._view(source["bufferView"]), np.uint8)
        return np.ndarray(shape, kind, content, source.get("byteOffset", 0), (stride, kind.itemsize))

    def _count(self, accessor: int) -> int:
        if not isinstance(count := self._header["accessors"][accessor]["count"], int) or count < 0:
            raise ValueError("an accessor's count is no count")
        return count

    def _accessor(self, index: int, decoded: Array | None = None) -> Array:
        """Return an accessor's (count, width) numbers. `decoded`, from Draco, replaces the stored ones."""
        check_face_count(self._count(index) // 3)
        accessor = self._header["accessors"][index]
        kind, width = np.dtype(_COMPONENTS[accessor["componentType"]]), _WIDTHS[accessor["type"]]
        if decoded is not None:
            values = decoded
        elif "bufferView" in accessor:
            values = self._stored_values(accessor, kind, (accessor["count"], width))
        else:
            values = np.zeros((accessor["count"], width), kind)
        if sparse := accessor.get("sparse"):
            row_kind = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows, values = self._stored_values(sparse["indices"], row_kind, (sparse["count"], 1))[:, 0], values.copy()
            values[rows] = self._stored_values(sparse["values"], kind, (sparse["count"], width))
        return np.maximum(values / np.iinfo(kind).max, -1) if accessor.get("normalized") else values

    def _surface(self, primitive: _Entry, weights: Sequence[float], skin: int | None) -> MeshPrimitive:
        attributes, mode = primitive["attributes"], primitive.get("mode", _TRIANGLES)
        decoded: dict[str, Array] = {}
        if draco := primitive.get("extensions", {}).get(_DRACO):
            import DracoPy

            packed = DracoPy.decode(bytes(self._view(draco["bufferView"])))
            decoded = {
                name: packed.get_attribute_by_unique_id(identifier)["data"]
                for name, identifier in draco["attributes"].items()
                if name.startswith(("POSITION", "JOINTS_", "WEIGHTS_", *ATTRIBUTE_WIDTHS))
            }

        def attribute(name: str) -> Array:
            return self._accessor(attributes[name], decoded.get(name))

        vertices = attribute("POSITION")
        if draco:
            faces = packed.faces
        else:
            corners = self._accessor(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(len(vertices))
            faces = _triangles(corners, mode)
        names = [name for name in ATTRIBUTE_WIDTHS if name in attributes]
        values = self._vertex_values(names, attribute, len(vertices))
        for weight, target in zip(weights, primitive.get("targets", []), strict=False):
            if weight and "POSITION" in target:
                vertices = vertices + weight * self._accessor(target["POSITION"]).astype(float)
            if weight and "NORMAL" in target and "NORMAL" in values:
                values["NORMAL"] += weight * self._accessor(target["NORMAL"])
        if skin is not None:
            sets = [name.removeprefix("JOINTS_") for name in attributes if name.startswith("JOINTS_")]
            joints, shares = (np.hstack([attribute(kind + each) for each in sets]) for kind in ("JOINTS_", "WEIGHTS_"))
            pose = partial(_skin, matrices=self._joint_matrices(skin), joints=joints.astype(int), weights=shares)
            for name in values.keys() & {"NORMAL", "TANGENT"}:
                values[name][:, :3] = pose(values[name][:, :3]) - pose(0 * vertices)
            vertices = pose(vertices)
        mesh = validated_mesh(vertices, faces)
        corner_values = {name: each.take(faces, axis=0) for name, each in values.items()}
        return MeshPrimitive(mesh, corner_values, *self.materials.of_primitive(primitive))

    def _vertex_values(self, names: list[str], attribute: Callable[[str], Array], count: int) -> dict[str, Array]:
        """Return those of the attributes that can be read, as (count, k) float32."""
        values = {}
        for name in names:
            try:
                each = attribute(name).astype(np.float32)
                if name == "COLOR_0" and each.shape[1] == 3:
                    each = np.pad(each, ((0, 0), (0, 1)), constant_values=1)
                values[name] = each.reshape(count, ATTRIBUTE_WIDTHS[name])
            except (InputError, LookupError, TypeError, ValueError):
                self.materials.leave_out(f"the attribute {name} (it is damaged)")
        return values

    @cached_property
    def _parents(self) -> dict[int, int]:
        return {child: index for index, node in enumerate(self._header["nodes"]) for child in node.get("children", [])}

    def _world_matrix(self, index: int) -> Array:
        matrix = np.eye(4)
        for _ in self._header["nodes"]:
            matrix = matrix @ _node_matrix(self._header["nodes"][index])[0]
            if index not in self._parents:
                return matrix
            index = self._parents[index]
        raise ValueError("a node is its own ancestor")

    def _joint_matrices(self, index: int) -> Array:
        """Return (joints, 4, 4) transforms for row vectors, from the bind pose to the scene's pose."""
        skin = self._header["skins"][index]
        matrices = np.array([self._world_matrix(joint) for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            return self._accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[: len(matrices)] @ matrices
        return matrices

    def _instance_matrices(self, attributes: dict[str, int]) -> Array:
        names = [name for name in ("TRANSLATION", "ROTATION", "SCALE") if name in attributes]
        return _trs_matrices(**{name.lower(): self._accessor(attributes[name]) for name in names})

    def _primitive(self, primitive: _Entry, weights: Sequence[float], skin: int | None) -> SceneNode:
        if (mode := primitive.get("mode", _TRIANGLES)) < _TRIANGLES or "POSITION" not in primitive["attributes"]:
            return SceneNode()  # points and lines have no surface
        corners = self._count(primitive.get("indices", primitive["attributes"]["POSITION"]))
        count = corners // 3 if mode == _TRIANGLES else max(corners - 2, 0)
        return SceneNode([], count, partial(self._surface, primitive, weights, skin))

    def _is_skinned(self, node: _Entry) -> bool:
        primitives = self._header["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []
        return "skin" in node and any("JOINTS_0" in each["attributes"] for each in primitives)

    def _mesh_key(self, node: _Entry) -> tuple[Any, ...]:
        weights = node.get("weights", self._header["meshes"][node["mesh"]].get("weights", []))
        return "mesh", node["mesh"], tuple(weights), node["skin"] if self._is_skinned(node) else None

    def _node(self, node: _Entry) -> SceneNode:
        instances = self._node_instances(node.get("children", []))
        if "mesh" not in node or self._is_skinned(node):
            return SceneNode(instances, part=Node(name_of(node)))
        if instancing := node.get("extensions", {}).get(_INSTANCING):
            (copies,) = {self._count(accessor) for accessor in instancing["attributes"].values()}
            own = MeshInstance(self._mesh_key(node), partial(self._instance_matrices, instancing["attributes"]), copies)
        else:
            own = MeshInstance(self._mesh_key(node))
        return SceneNode([*instances, own], part=self._names(node))

    def _names(self, node: _Entry) -> Node:
        return Node(name_of(node), name_of(self._header["meshes"][node["mesh"]]))

    def _visible(self, nodes: list[int]) -> list[int]:
        def is_visible(node: _Entry) -> bool:
            return bool(node.get("extensions", {}).get(_VISIBILITY, {}).get("visible", True))

        return [each for each in nodes if is_visible(self._header["nodes"][each])]

    def _node_instances(self, nodes: list[int]) -> list[MeshInstance]:
        return [
            MeshInstance(("node", each), partial(_node_matrix, self._header["nodes"][each]))
            for each in self._visible(nodes)
        ]

    def _skinned_meshes(self, roots: list[int]) -> list[MeshInstance]:
        """Return the visible skinned meshes. Their joints alone place them, so they belong to the scene's root."""
        shown: set[int] = set()
        pending = self._visible(roots)
        while pending:
            if (index := pending.pop()) not in shown:
                shown.add(index)
                pending += self._visible(self._header["nodes"][index].get("children", []))
        skinned = [index for index in sorted(shown) if self._is_skinned(self._header["nodes"][index])]
        return [MeshInstance(("skinned", index)) for index in skinned]

    def describe(self, key: tuple[Any, ...]) -> SceneNode:
        match key:
            case ("node", index):
                return self._node(self._header["nodes"][index])
            case ("skinned", index):
                node = self._header["nodes"][index]
                return SceneNode([MeshInstance(self._mesh_key(node))], part=self._names(node))
            case ("mesh", index, weights, skin):
                count = len(self._header["meshes"][index]["primitives"])
                return SceneNode([MeshInstance(("primitive", index, number, weights, skin)) for number in range(count)])
            case ("primitive", index, number, weights, skin):
                return self._primitive(self._header["meshes"][index]["primitives"][number], weights, skin)
        scenes = self._header.get("scenes") or [{}]
        roots = scenes[self._header.get("scene", 0)].get("nodes", [])
        return SceneNode(self._node_instances(roots) + self._skinned_meshes(roots))


def read_gltf(content: bytes, folder: Path) -> MeshFile:
    """Read a glTF or GLB file that lies in `folder`. No buffer or image outside that folder is read."""
    text, *own_buffer = _glb_chunks(content) if content.startswith(b"glTF") else [memoryview(content)]
    try:
        header = json.loads(bytes(text), parse_float=_parse_number)
    except json.JSONDecodeError as error:
        raise InputError(f"its JSON is damaged or cut short at line {error.lineno}: {error.msg}.") from error
    if not str(version := header.get("asset", {}).get("version", 2)).startswith("2"):
        raise InputError(f"it is glTF {version}, and only glTF 2 is read.")
    if unknown := [
        name
        for name in header.get("extensionsRequired", [])
        if name not in _SUPPORTED and not any(word in name for word in _APPEARANCE_ONLY)
    ]:
        raise InputError(f"it needs {' and '.join(unknown)}, which cannot be read. Export it again without that.")
    scene = _GltfScene(header, own_buffer, folder)
    return scene.materials.added_to(flatten(("scene",), scene.describe), scene.materials.credits())
