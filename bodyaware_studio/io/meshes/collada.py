"""Reads COLLADA (DAE) with pycollada. Of each material, the diffuse colour or texture is kept."""

import io
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import collada
import numpy as np
from lxml import etree

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Json, Node
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.meshes.common import NOT_NUMBERS, MeshFile, triangulate
from bodyaware_studio.io.meshes.instances import MeshInstance, MeshPrimitive, SceneNode, flatten
from bodyaware_studio.io.meshes.materials import GAMMA, MaterialCollection, flipped_uv, plain_material, read_image_file

# pycollada refuses a whole file for a fault in any of these, and a chair needs none of them.
_UNUSED = (
    *("library_animations", "library_cameras", "library_lights", "library_controllers"),
    *("instance_camera", "instance_light", "lines", "linestrips", "contributor", "created", "modified"),
)
_MATERIALS = ("library_images", "library_effects", "library_materials", "bind_material")
_DECIMALS = ("float_array", "matrix", "translate", "rotate", "scale", "color", "float")
_UNREADABLE = {
    "instance_controller": "a rigged mesh. Export it again without its skeleton",
    "ph": "polygons with holes. Export it again as triangles",
}


def _parse_xml(content: bytes) -> Any:
    """Return the document's root, without any entity having been expanded."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"its XML is damaged or cut short at line {error.lineno}.") from error
    if (definitions := root.getroottree().docinfo.internalDTD) is not None and definitions.entities():
        raise InputError("it declares XML entities, which are not read. Export it again.")
    if etree.QName(root).localname != "COLLADA":
        raise InputError("it is XML, but not COLLADA.")
    for tag, what in _UNREADABLE.items():
        if root.find(f".//{{*}}{tag}") is not None:
            raise InputError(f"it has {what}.")
    for instance in root.iter("{*}instance_geometry", "{*}instance_node"):
        if not (url := instance.get("url", "#")).startswith("#"):
            raise InputError(f"it refers to another file, '{url}', which is not read. Export it again as one file.")
    return root


def _use_decimal_points(root: Any) -> None:
    """Mend the decimal commas that some exporters write. Numbers are parted by spaces, so a comma is nothing else."""
    for element in root.iter(*(f"{{*}}{tag}" for tag in _DECIMALS)):
        if "," in (text := element.text or ""):
            element.text = text.replace(",", ".")
    for unit in root.iterfind("{*}asset/{*}unit[@meter]"):
        unit.set("meter", unit.get("meter").replace(",", "."))


def _load_without(root: Any, tags: tuple[str, ...]) -> collada.Collada:
    etree.strip_elements(root, *(f"{{*}}{tag}" for tag in tags))
    return collada.Collada(io.BytesIO(etree.tostring(root)))  # given a stream, it opens no file


def _polygon_sizes(polygons: Any) -> Array:
    return polygons.vcounts if hasattr(polygons, "vcounts") else np.full(len(polygons), 3)


class _ColladaScene:
    def __init__(self, folder: Path) -> None:
        self._folder, self.materials = folder, MaterialCollection()

    def _definition(self, material: Any) -> Json:
        diffuse, name = material.effect.diffuse, material.name or material.id
        if not isinstance(diffuse, collada.material.Map):
            return plain_material(name, np.power(diffuse[:3], GAMMA) if diffuse else None)
        uri = diffuse.sampler.surface.image.path.strip()
        image_name = PurePosixPath(unquote(uri)).name
        texture = self.materials.texture_of_image(uri, image_name, partial(read_image_file, self._folder, uri))
        return plain_material(name, texture=texture)

    def _primitive(self, polygons: Any, material: Any) -> MeshPrimitive:
        if "nan" in polygons.sources["VERTEX"][0][4].xmlnode.findtext("{*}float_array").lower():
            raise InputError(NOT_NUMBERS)  # pycollada has made them zero
        if (sizes := _polygon_sizes(polygons)).sum() != polygons.vertex_index.size or sizes.min() < 0:
            raise ValueError("the polygons' sizes do not match their corners")
        mesh, places = triangulate(polygons.vertex, polygons.vertex_index.ravel(), sizes)
        values = {}
        if polygons.normal is not None:
            values["NORMAL"] = polygons.normal[polygons.normal_index.ravel()[places]]
        if polygons.texcoordset:
            values["TEXCOORD_0"] = flipped_uv(polygons.texcoordset[0])[polygons.texcoord_indexset[0].ravel()[places]]
        number = self.materials.material(material, partial(self._definition, material)) if material else None
        return MeshPrimitive(mesh, values, number)

    def _instances(self, children: list[Any]) -> list[MeshInstance]:
        instances = []
        for child in children:
            if isinstance(child, collada.scene.GeometryNode):
                bound = {each.symbol: each.target for each in child.materials}
                instances += [MeshInstance((each, bound.get(each.material))) for each in child.geometry.primitives]
            elif isinstance(child, collada.scene.Node):
                node = child.node if isinstance(child, collada.scene.NodeNode) else child
                instances.append(MeshInstance(node, partial(np.array, [node.matrix.T], float)))
        return instances

    def describe(self, key: Any) -> SceneNode:
        if isinstance(key, collada.scene.Scene):
            return SceneNode(self._instances(key.nodes))
        if isinstance(key, collada.scene.Node):
            return SceneNode(self._instances(key.children), part=Node(key.name or ""))
        return SceneNode([], int(np.maximum(_polygon_sizes(key[0]) - 2, 0).sum()), partial(self._primitive, *key))


def read_collada(content: bytes, folder: Path) -> MeshFile:
    """Read a DAE file that lies in `folder`. No image outside that folder is read."""
    root, scene = _parse_xml(content), _ColladaScene(folder)
    _use_decimal_points(root)
    try:
        document = _load_without(root, _UNUSED)
    except Exception:  # pycollada lets many kinds of error through
        scene.materials.leave_out("its materials (they cannot be read)")
        try:
            document = _load_without(root, _MATERIALS)
        except collada.DaeError as error:
            raise InputError(f"it is damaged, or has something that cannot be read ({error.msg}).") from error
    if (shown := document.scene or next(iter(document.scenes), None)) is None:
        raise InputError("it has no scene.")
    unit, up = document.assetInfo.unitmeter, root.findtext("{*}asset/{*}up_axis", "").strip()
    file = scene.materials.added_to(flatten(shown, scene.describe))
    return replace(file, unit=unit, up={"X_UP": "x", "Y_UP": "y", "Z_UP": "z"}.get(up))
