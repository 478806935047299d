"""How an imported mesh looks: its parts' names, its materials and its textures. None of it affects a sit.

The terms, the attributes' names and the materials' definitions are glTF's.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np
import safetensors.numpy

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError

ATTRIBUTE_WIDTHS = {"NORMAL": 3, "TANGENT": 4, "COLOR_0": 4} | {f"TEXCOORD_{number}": 2 for number in range(4)}
_MAX_DESCRIPTION_BYTES = 32e6
_IMAGE_SIGNATURES = {  # the bytes that mark each kind of image, and their offset
    "image/png": (b"\x89PNG", 0),
    "image/jpeg": (b"\xff\xd8\xff", 0),
    "image/webp": (b"WEBP", 8),
    "image/avif": (b"ftypavi", 4),
    "image/ktx2": (b"\xabKTX 20", 0),
}

Json = dict[str, Any]


def image_type(content: bytes) -> str | None:
    """Return an image's media type, from its first bytes alone, or None if it is no image that glTF can hold."""
    return next((kind for kind, mark in _IMAGE_SIGNATURES.items() if content.startswith(*mark)), None)


def renumber_textures(definition: Json, renumber: Callable[[Any], int | None]) -> Json:
    """Return a material's definition with new numbers for its textures, and without those that get None."""
    result = {}
    for key, value in definition.items():
        if isinstance(value, dict) and key.endswith("Texture") and "index" in value:
            if (index := renumber(value["index"])) is not None:
                result[key] = value | {"index": index}
        else:
            result[key] = renumber_textures(value, renumber) if isinstance(value, dict) and key != "extras" else value
    return result


@dataclass(frozen=True)
class Node:
    """A part, or an assembly of parts. It has no transform, since the chair's vertices are all in place."""

    name: str = ""
    mesh_name: str = ""
    parent: int | None = None  # an earlier node


@dataclass(frozen=True)
class FaceGroup:
    """The faces of one part that have the same material."""

    node: int = 0
    material: int | None = None
    attributes: tuple[str, ...] = ()  # the corner values that these faces have; their others are padding
    variants: tuple[tuple[str, int], ...] = ()  # the name of each other finish that is offered, and its material


@dataclass(frozen=True)
class Texture:
    images: dict[str, int]  # by the extension that each needs, which is "" for PNG and JPEG
    sampler: Json = field(default_factory=dict)
    name: str = ""


@dataclass(frozen=True)
class Catalogue:
    """Everything that the faces refer to by number."""

    nodes: tuple[Node, ...] = (Node(),)
    groups: tuple[FaceGroup, ...] = (FaceGroup(),)
    materials: tuple[Json, ...] = ()
    textures: tuple[Texture, ...] = ()
    image_names: tuple[str, ...] = ()
    credits: Json = field(default_factory=dict)  # the file's copyright notice, author and licence


@dataclass(frozen=True, eq=False)
class Appearance:
    """Everything is stored by face or by corner, so it stays valid however the vertices are moved or welded."""

    face_groups: Array  # (m,) int: the group of each face
    corner_values: dict[str, Array]  # by attribute, such as the texture coordinates: (m, 3, k) float
    catalogue: Catalogue = field(default_factory=Catalogue)
    images: tuple[bytes, ...] = field(default=(), repr=False)  # as they were in the file; they are never decoded
    # (m, 3): the way that each face pointed when its corners' normals were right. Those follow it as it turns.
    face_normals: Array | None = None

    def of_faces(self, faces: Array) -> Self:
        """Return the appearance of the faces with these indices."""
        return replace(
            self,
            face_groups=self.face_groups[faces],
            corner_values={name: each[faces] for name, each in self.corner_values.items()},
            face_normals=None if self.face_normals is None else self.face_normals[faces],
        )

    def subdivided(self, parents: Array, corners: Array) -> Self:
        """Return the appearance of faces that were cut from these `parents`.

        `corners` is (m, 3, 3): for each new face, the barycentric coordinates of its corners in its parent.
        """
        whole = self.of_faces(parents)
        values = {name: (corners @ each).astype(each.dtype) for name, each in whole.corner_values.items()}
        return replace(whole, corner_values=values)

    def with_part(self, name: str, face_count: int) -> Self:
        """Return the appearance of the mesh with a new part, of no material, whose faces come after its own."""

        def padded(values: Array, fill: int = 0) -> Array:
            return np.concatenate([values, np.full((face_count, *values.shape[1:]), fill, values.dtype)])

        nodes, groups = self.catalogue.nodes, self.catalogue.groups
        return replace(
            self,
            face_groups=padded(self.face_groups, len(groups)),
            corner_values={attribute: padded(each) for attribute, each in self.corner_values.items()},
            catalogue=replace(self.catalogue, nodes=(*nodes, Node(name)), groups=(*groups, FaceGroup(len(nodes)))),
            face_normals=None if self.face_normals is None else padded(self.face_normals),
        )

    def rotated(self, rotation: Array) -> Self:
        """Return the appearance of the mesh after a (3, 3) rotation, for row vectors."""
        if self.face_normals is None:
            return self
        values, matrix = dict(self.corner_values), np.eye(4, dtype=np.float32)
        matrix[:3, :3] = rotation
        for name in values.keys() & {"NORMAL", "TANGENT"}:
            width = ATTRIBUTE_WIDTHS[name]
            values[name] = (values[name].reshape(-1, width) @ matrix[:width, :width]).reshape(-1, 3, width)
        return replace(self, corner_values=values, face_normals=self.face_normals @ matrix[:3, :3])

    def to_bytes(self) -> bytes:
        """Return the appearance as an uncompressed safetensors file. The same appearance gives the same bytes."""
        floats = self.corner_values | ({} if self.face_normals is None else {"face_normals": self.face_normals})
        opaque = {f"image_{number}": each for number, each in enumerate(self.images)}
        opaque["catalogue"] = json.dumps(asdict(self.catalogue)).encode()
        return safetensors.numpy.save(
            {"face_groups": np.ascontiguousarray(self.face_groups, np.int32)}
            | {name: np.ascontiguousarray(each, np.float32) for name, each in floats.items()}
            | {name: np.frombuffer(each, np.uint8) for name, each in opaque.items()}
        )

    @classmethod
    def from_bytes(cls, content: bytes, face_count: int) -> Self:
        """Read what `to_bytes` wrote for a mesh of this many faces. Raise `InputError` for any other content."""
        from pydantic import TypeAdapter  # slow to import

        try:
            arrays = safetensors.numpy.load(content)
            _require(arrays["catalogue"].nbytes <= _MAX_DESCRIPTION_BYTES)
            catalogue = TypeAdapter(Catalogue).validate_json(arrays.pop("catalogue").tobytes(), strict=True)
            images = tuple(arrays.pop(f"image_{number}").tobytes() for number in range(len(catalogue.image_names)))
            face_groups, face_normals = arrays.pop("face_groups"), arrays.pop("face_normals", None)
            appearance = cls(face_groups, arrays, catalogue, images, face_normals)
            appearance._check_arrays(face_count)
            appearance._check_references()
        except Exception as error:  # safetensors and pydantic have errors of their own
            raise InputError("the names, materials and textures of a chair's mesh are damaged.") from error
        return appearance

    def _check_arrays(self, face_count: int) -> None:
        _require(self.face_groups.dtype == np.int32 and self.face_groups.shape == (face_count,))
        _require(self.face_groups.min() >= 0 and self.face_groups.max() < len(self.catalogue.groups))
        _require((self.face_normals is not None) == ("NORMAL" in self.corner_values))
        shapes = [(each, (3, ATTRIBUTE_WIDTHS[name])) for name, each in self.corner_values.items()]
        for values, shape in shapes if self.face_normals is None else [*shapes, (self.face_normals, (3,))]:
            _require(values.dtype == np.float32 and values.shape == (face_count, *shape) and np.isfinite(values).all())

    def _check_references(self) -> None:
        catalogue = self.catalogue
        for number, node in enumerate(catalogue.nodes):
            _require_indices([node.parent], number)
        for group in catalogue.groups:
            _require_indices([group.node], len(catalogue.nodes))
            _require_indices([group.material, *dict(group.variants).values()], len(catalogue.materials))
            _require(set(group.attributes) <= self.corner_values.keys())
        textures: list[Any] = []
        for material in catalogue.materials:
            renumber_textures(material, textures.append)
        _require(None not in textures)
        _require_indices(textures, len(catalogue.textures))
        for texture in catalogue.textures:
            _require_indices(texture.images.values(), len(self.images))
        _require(all(map(image_type, self.images)))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the appearance is not consistent")


def _require_indices(indices: Iterable[int | None], count: int) -> None:
    _require(all(each is None or (isinstance(each, int) and 0 <= each < count) for each in indices))
