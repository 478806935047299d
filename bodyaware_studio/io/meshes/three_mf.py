"""Reads and writes 3MF.

trimesh misses items in other parts, copies components before counting faces, and writes namespaces that lib3mf refuses.
"""

import io
import re
import zipfile
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Node
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.common import MeshFile, check_unpacked_size, validated_mesh
from bodyaware_studio.io.meshes.instances import MeshInstance, MeshPrimitive, SceneNode, flatten

_METRES = {"micron": 1e-6, "millimeter": 0.001, "centimeter": 0.01, "meter": 1.0, "inch": 0.0254, "foot": 0.3048}
_OTHER_PART = "{http://schemas.microsoft.com/3dmanufacturing/production/2015/06}path"
_SUPPORTED = ("/core/", "/production/", "/material/")  # parts of the namespaces of supported extensions
_MESH_TAG = re.compile(rb"</?(?:\w+:)?mesh(?:\s[^>]*)?(?<!/)>")
_MODEL_PATH = "3D/3dmodel.model"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_CONTENT_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
    "</Types>"
)
_RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    f'<Relationship Id="model" Target="/{_MODEL_PATH}" '
    'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>'
    "</Relationships>"
)


@dataclass(frozen=True, eq=False)
class _ModelPart:
    """One model file of the package. Its meshes are kept unparsed until their faces have been counted."""

    model: ElementTree.Element
    objects: dict[str, ElementTree.Element]
    meshes: list[bytes]

    @classmethod
    def of(cls, content: bytes) -> "_ModelPart":
        pieces = _MESH_TAG.split(content)
        meshes = pieces[1::2]
        pieces[1::2] = [b'<mesh number="%d"/>' % number for number in range(len(meshes))]
        events = list(ElementTree.iterparse(io.BytesIO(b"".join(pieces)), ["start-ns", "end"]))
        extensions, model = dict(found for event, found in events if event == "start-ns"), events[-1][1]
        for prefix in model.get("requiredextensions", "").split():
            if not any(word in extensions[prefix] for word in _SUPPORTED):
                raise InputError(
                    f"it needs the extension {extensions[prefix]}, which cannot be read. Export a plain mesh."
                )
        if (unit := model.get("unit", "millimeter")) not in _METRES:
            raise InputError(f"its unit '{unit}' is not one of {', '.join(_METRES)}.")
        return cls(model, {each.attrib["id"]: each for each in model.iterfind("{*}resources/{*}object")}, meshes)


def _parse_mesh(content: bytes) -> MeshPrimitive:
    vertices, faces = array("d"), array("q")

    def on_element(tag: str, values: dict[str, str]) -> None:
        if tag.endswith("triangle"):
            faces.extend((int(values["v1"]), int(values["v2"]), int(values["v3"])))
        elif tag.endswith("vertex"):
            vertices.extend((float(values["x"]), float(values["y"]), float(values["z"])))

    parser = expat.ParserCreate()
    parser.StartElementHandler = on_element
    parser.Parse(b"<mesh>%b</mesh>" % content, True)
    return MeshPrimitive(validated_mesh(np.reshape(vertices, (-1, 3)), np.reshape(faces, (-1, 3))))


def _matrix(reference: ElementTree.Element, scale: float) -> Array:
    matrix = np.eye(4)
    if transform := reference.get("transform"):
        matrix[:, :3] = np.array(transform.split(), float).reshape(4, 3)
    matrix[:3] *= scale
    return matrix[None]


def read_3mf(content: bytes) -> MeshFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_unpacked_size(archive)
    entries = {unquote(name).lower(): name for name in archive.namelist()}

    def entry(address: str) -> str:
        if (name := unquote(address).lower().lstrip("/")) not in entries:
            raise InputError(f"its part {address} is missing.")
        return entries[name]

    @cache
    def part(name: str) -> _ModelPart:
        return _ModelPart.of(archive.read(name))

    links = ElementTree.fromstring(archive.read(entries["_rels/.rels"]) if "_rels/.rels" in entries else "<none/>")
    targets = (link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/3dmodel"))
    root = entry(next(targets, _MODEL_PATH))
    stated = part(root).model.get("unit")

    def metres(name: str) -> float:
        return _METRES[part(name).model.get("unit", stated or "millimeter")]

    def instance(reference: ElementTree.Element, name: str) -> MeshInstance:
        child_part = entry(reference.get(_OTHER_PART, name))
        scale = metres(child_part) / metres(name)
        return MeshInstance((child_part, reference.attrib["objectid"]), partial(_matrix, reference, scale))

    def describe(key: tuple[str, str | None]) -> SceneNode:
        name, identifier = key
        if identifier is None:
            return SceneNode([instance(item, name) for item in part(name).model.iterfind("{*}build/{*}item")])
        found = part(name).objects[identifier]
        if found.get("type", "model").endswith("support"):  # a printer's scaffolding is no part of the chair
            return SceneNode()
        components = [instance(each, name) for each in found.iterfind("{*}components/{*}component")]
        names = Node(found.get("name", ""))
        if (mesh := found.find("{*}mesh[@number]")) is None:
            return SceneNode(components, part=names)
        text = part(name).meshes[int(mesh.attrib["number"])]
        return SceneNode(components, text.count(b"v3"), partial(_parse_mesh, text), names)  # each triangle has one v3

    return replace(flatten((root, None), describe), unit=_METRES[stated] if stated else None)


def _object_xml(number: int, name: str, mesh: Mesh, group: int, materials: Array | None) -> str:
    """Return a mesh's object. If the vertices have `materials` in that `group`, each face takes its first corner's."""
    a, b, c = mesh.faces.T
    faces = mesh.faces[(a != b) & (b != c) & (c != a)]  # the format forbids a repeated corner
    paints = [""] * len(faces) if materials is None else [f' p1="{index}"' for index in materials[faces[:, 0]]]
    default = "" if materials is None else f' pid="{group}" pindex="0"'
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in mesh.vertices.tolist())
    triangles = "".join(
        f'<triangle v1="{v1}" v2="{v2}" v3="{v3}"{paint}/>'
        for (v1, v2, v3), paint in zip(faces.tolist(), paints, strict=True)
    )
    return (
        f'<object id="{number}" name={quoteattr(name)} type="model"{default}>'
        f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>"
    )


def three_mf_bytes(parts: Mapping[str, Mesh], description: str, colours: Array | None = None) -> bytes:
    """Return a package with a named object for each part, in millimetres. The same parts give the same bytes.

    `colours` are those of the vertices of a single part, as (n, 3) uint8.
    """
    metadata = f'<metadata name="Description">{escape(description)}</metadata>' if description else ""
    objects, group, materials = "", len(parts) + 1, None
    if colours is not None:
        palette, materials = np.unique(colours, axis=0, return_inverse=True)
        codes = (colour.tobytes().hex().upper() for colour in palette)
        bases = "".join(f'<base name="{code}" displaycolor="#{code}"/>' for code in codes)
        objects = f'<basematerials id="{group}">{bases}</basematerials>'
    for number, (name, mesh) in enumerate(parts.items(), 1):
        objects += _object_xml(number, name, mesh, group, materials)
    items = "".join(f'<item objectid="{number}" partnumber={quoteattr(name)}/>' for number, name in enumerate(parts, 1))
    model = (
        '<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
        f"{metadata}<resources>{objects}</resources><build>{items}</build></model>"
    )
    entries = {"[Content_Types].xml": _CONTENT_TYPES, "_rels/.rels": _RELATIONSHIPS, _MODEL_PATH: model}
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in entries.items():
            archive.writestr(zipfile.ZipInfo(name), _DECLARATION + text, zipfile.ZIP_DEFLATED, compresslevel=5)
        archive.comment = description.encode()
    return stream.getvalue()
