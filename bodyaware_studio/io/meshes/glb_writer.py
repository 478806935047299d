"""Writes a mesh with its appearance as GLB. trimesh would decode the textures, and drop what it does not know."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance, FaceGroup, Json, image_type, renumber_textures
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.gltf_materials import VARIANTS
from bodyaware_studio.io.meshes.shading import row_hashes, shaded_values

_FLOAT, _UNSIGNED_INT, _VERTEX_BUFFER, _INDEX_BUFFER = 5126, 5125, 34962, 34963
_SAME_VALUE = 2.0**-20  # a subdivision may round the two sides of an edge differently


def _split_vertices(mesh: Mesh, appearance: Appearance) -> tuple[Array, Array]:
    """Give a vertex a copy for each group and each set of attributes, since glTF stores attributes by vertex.

    Return one corner of each copy, and the copy of each corner. Copies are in the order of their groups, and then of
    the mesh's vertices. Positions play no part, so a chair that is reshaped keeps its faces and its order of vertices.
    """
    keys = (appearance.face_groups[:, None].astype(np.int64) * len(mesh.vertices) + mesh.faces).ravel()
    hashes = np.zeros(len(keys), np.uint64)
    for values in appearance.corner_values.values():
        hashes = hashes * np.uint64(31) + row_hashes(values.reshape(len(keys), -1), _SAME_VALUE)
    order = np.lexsort((hashes, keys))
    is_new = np.append(True, (np.diff(keys[order]) != 0) | (np.diff(hashes[order]) != 0))
    copy_of_corner = np.empty(len(keys), np.int64)
    copy_of_corner[order] = np.cumsum(is_new) - 1
    return order[is_new], copy_of_corner


def _named(name: str, entry: Json) -> Json:
    return {"name": name} | entry if name else entry


def _extensions_in(value: object) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("extensions"), dict):
        yield from value["extensions"]
    if isinstance(value, dict | list):
        for each in [each for key, each in value.items() if key != "extras"] if isinstance(value, dict) else value:
            yield from _extensions_in(each)


class _GlbWriter:
    """Adds each node, material, texture and image when it is first used, so a floor's are left behind with it."""

    def __init__(self, appearance: Appearance) -> None:
        self._images, self._catalogue = appearance.images, appearance.catalogue
        self._lists: dict[str, list[Json]] = defaultdict(list)
        self._buffer = bytearray()
        self._roots: list[int] = []
        self._nodes: dict[int, int] = {}
        self._variants: dict[str, int] = {}
        self._required: set[str] = set()
        self._material, self._texture = cache(self._add_material), cache(self._add_texture)
        self._image = cache(self._add_image)

    def _add(self, kind: str, entry: Json) -> int:
        self._lists[kind].append(entry)
        return len(self._lists[kind]) - 1

    def _add_view(self, content: bytes, **more: int) -> int:
        start = len(self._buffer)
        self._buffer += content + bytes(-len(content) % 4)
        return self._add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(content)} | more)

    def _add_attribute(self, name: str, values: Array) -> int:
        values = values.astype("<f4")
        view = self._add_view(values.tobytes(), target=_VERTEX_BUFFER)
        accessor = {"bufferView": view, "componentType": _FLOAT, "count": len(values), "type": f"VEC{values.shape[1]}"}
        if name == "POSITION":
            accessor |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        return self._add("accessors", accessor)

    def _add_image(self, index: int) -> int:
        image = {"bufferView": self._add_view(self._images[index]), "mimeType": image_type(self._images[index])}
        return self._add("images", _named(self._catalogue.image_names[index], image))

    def _add_texture(self, index: int) -> int:
        texture = self._catalogue.textures[index]
        sources = {extension: {"source": self._image(image)} for extension, image in texture.images.items()}
        entry: Json = sources.pop("", {})
        if not entry:
            self._required.update(sources)
        if sources:
            entry["extensions"] = sources
        if texture.sampler:
            entry["sampler"] = self._add("samplers", texture.sampler)
        return self._add("textures", _named(texture.name, entry))

    def _add_material(self, index: int) -> int:
        return self._add("materials", renumber_textures(self._catalogue.materials[index], self._texture))

    def _node(self, index: int) -> Json:
        """Return a part's entry, adding it and any of its ancestors that are new."""
        new, ancestor = [], index
        while ancestor not in self._nodes:
            new.append(ancestor)
            if (parent := self._catalogue.nodes[ancestor].parent) is None:
                break
            ancestor = parent
        entries = self._lists["nodes"]
        for each in reversed(new):
            node = self._catalogue.nodes[each]
            self._nodes[each] = self._add("nodes", _named(node.name, {}))
            if node.parent is None:
                self._roots.append(self._nodes[each])
            else:
                entries[self._nodes[node.parent]].setdefault("children", []).append(self._nodes[each])
        return entries[self._nodes[index]]

    def add_primitive(self, group: FaceGroup, faces: Array, attributes: dict[str, Array]) -> None:
        view = self._add_view(faces.astype("<u4").tobytes(), target=_INDEX_BUFFER)
        indices = {"bufferView": view, "componentType": _UNSIGNED_INT, "count": faces.size, "type": "SCALAR"}
        primitive: Json = {
            "attributes": {name: self._add_attribute(name, values) for name, values in attributes.items()},
            "indices": self._add("accessors", indices),
        }
        if group.material is not None:
            primitive["material"] = self._material(group.material)
        if mappings := [
            {"material": self._material(material), "variants": [self._variants.setdefault(name, len(self._variants))]}
            for name, material in dict(group.variants).items()
        ]:
            primitive["extensions"] = {VARIANTS: {"mappings": mappings}}
        if "mesh" not in (entry := self._node(group.node)):
            node = self._catalogue.nodes[group.node]
            entry["mesh"] = self._add("meshes", _named(node.mesh_name or node.name, {"primitives": []}))
        self._lists["meshes"][entry["mesh"]]["primitives"].append(primitive)

    def content(self, warning: str) -> bytes:
        # The warning comes first, so that the export marker in it is found before any that a name may hold.
        scene: Json = {"extras": {"warning": warning}} if warning else {}
        header: Json = {"scene": 0, "scenes": [scene | {"nodes": self._roots}]}
        header["asset"] = self._catalogue.credits | {"version": "2.0", "generator": "Body-Aware Studio"}
        header |= self._lists | {"buffers": [{"byteLength": len(self._buffer)}]}
        if self._variants:
            header["extensions"] = {VARIANTS: {"variants": [{"name": name} for name in self._variants]}}
        for key, names in (("extensionsUsed", set(_extensions_in(header))), ("extensionsRequired", self._required)):
            if names:
                header[key] = sorted(names)
        text = json.dumps(header, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        start = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self._buffer), len(text), b"JSON")
        return b"".join([start, text, struct.pack("<I4s", len(self._buffer), b"BIN"), self._buffer])


def glb_bytes(mesh: Mesh, appearance: Appearance, warning: str) -> bytes:
    """Return a GLB file with a node for each part. Copies of an instanced part are written as separate meshes."""
    corners, copy_of_corner = _split_vertices(mesh, appearance)
    values = shaded_values(mesh, appearance, corners, copy_of_corner)
    values["POSITION"] = mesh.vertices[mesh.faces.ravel()[corners]]
    order, writer = np.argsort(appearance.face_groups, kind="stable"), _GlbWriter(appearance)
    numbers, starts = np.unique(appearance.face_groups[order], return_index=True)
    for number, faces in zip(numbers, np.split(copy_of_corner.reshape(-1, 3)[order], starts[1:]), strict=True):
        group, own = appearance.catalogue.groups[number], slice(faces.min(), faces.max() + 1)
        writer.add_primitive(
            group, faces - own.start, {name: values[name][own] for name in ("POSITION", *group.attributes)}
        )
    return writer.content(warning)
