"""Reads USDZ with Pixar's OpenUSD. An animated scene is read at its start, and a subdivision surface as its cage."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdShade

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Node
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.common import MeshFile, check_face_count, ragged_range, triangulate
from bodyaware_studio.io.meshes.instances import MeshInstance, MeshPrimitive, SceneNode, flatten
from bodyaware_studio.io.meshes.materials import flipped_uv
from bodyaware_studio.io.meshes.usd_materials import UsdMaterials, bound_material, texture_mapping
from bodyaware_studio.io.meshes.usd_package import UsdPackage

_START = Usd.TimeCode.EarliestTime()
_MAX_PRIMS = 20_000
_ALL_CHILDREN = Usd.TraverseInstanceProxies(Usd.PrimIsActive)


def _array(attribute: Usd.Attribute, kind: type = int) -> Array:
    return np.array(values if (values := attribute.Get(_START)) is not None else [], kind)


def _is_shown(prim: Usd.Prim) -> bool:
    if prim.GetSpecifier() != Sdf.SpecifierDef or prim.IsA(UsdGeom.Subset) or prim.IsA(UsdShade.NodeGraph):
        return False
    if not (drawn := UsdGeom.Imageable(prim)):
        return True
    return drawn.GetVisibilityAttr().Get(_START) != "invisible" and drawn.GetPurposeAttr().Get() not in (
        "guide",
        "proxy",
    )


def _local_matrix(prim: Usd.Prim) -> Array:
    transforms = UsdGeom.XformCache(_START)
    matrix, is_absolute = transforms.GetLocalTransformation(prim)
    return np.array([matrix * transforms.GetParentToWorldTransform(prim).GetInverse() if is_absolute else matrix])


def _solid(prim: Usd.Prim) -> Mesh:
    """Return the mesh of a cube, a sphere or a cylinder."""
    from trimesh import creation

    def value(name: str) -> Any:
        return prim.GetAttribute(name).Get(_START)

    match prim.GetTypeName():
        case "Cube":
            shape = creation.box([value("size")] * 3)
        case "Sphere":
            shape = creation.icosphere(3, value("radius"))
        case "Cylinder":
            shape = creation.cylinder(value("radius"), value("height"))
            shape.vertices = np.roll(shape.vertices, "ZXY".index(value("axis")), axis=1)
        case kind:
            raise InputError(f"{prim.GetPath()} is a {kind}, which cannot be read. Export it again as a polygon mesh.")
    return Mesh(np.array(shape.vertices), np.array(shape.faces))


def _polygons_by_material(mesh: UsdGeom.Mesh, count: int) -> list[tuple[UsdShade.Material, Array]]:
    """Return each material with the polygons that have it. Holes have none."""
    subsets = UsdShade.MaterialBindingAPI(mesh).GetMaterialBindSubsets()
    owners = np.zeros(count, int)
    for number, subset in enumerate(subsets, 1):
        owners[_array(subset.GetIndicesAttr())] = number
    owners[_array(mesh.GetHoleIndicesAttr())] = -1
    materials = [bound_material(each.GetPrim()) for each in (mesh, *subsets)]
    return [(material, np.flatnonzero(owners == number)) for number, material in enumerate(materials)]


class _UsdScene:
    def __init__(self, package: UsdPackage) -> None:
        self._stage, self.materials = package.stage, UsdMaterials(package)
        self._prims = self._faces = 0
        self._leaves: list[SceneNode] = []

    def _primitive(self, source: UsdGeom.Mesh, material: UsdShade.Material, polygons: Array) -> MeshPrimitive:
        sizes, corners = _array(source.GetFaceVertexCountsAttr()), _array(source.GetFaceVertexIndicesAttr())
        if sizes.sum() != len(corners) or sizes.min() < 0:
            raise ValueError("the polygons' sizes do not match their corners")
        own = np.repeat((np.cumsum(sizes) - sizes)[polygons], sizes[polygons]) + ragged_range(sizes[polygons])
        mesh, places = triangulate(_array(source.GetPointsAttr(), float), corners[own], sizes[polygons])
        if source.GetOrientationAttr().Get() == "leftHanded":
            mesh, places = Mesh(mesh.vertices, mesh.faces[:, ::-1]), places[:, ::-1]
        places, primvars = own[places], UsdGeom.PrimvarsAPI(source)
        rows = {"faceVarying": places, "constant": 0 * places} | dict.fromkeys(("vertex", "varying"), corners[places])
        rows["uniform"] = np.repeat(np.arange(len(sizes)), sizes)[places]
        values = {}
        try:
            if (normals := primvars.GetPrimvar("normals")).HasAuthoredValue():
                values["NORMAL"] = np.array(normals.ComputeFlattened(_START))[rows[normals.GetInterpolation()], :3]
            elif len(given := _array(source.GetNormalsAttr(), np.float32)):
                values["NORMAL"] = given[rows[source.GetNormalsInterpolation()], :3]
            name, affine = texture_mapping(material)
            if (primvar := primvars.FindPrimvarWithInheritance(name)) and primvar.HasAuthoredValue():
                uv = flipped_uv(np.array(primvar.ComputeFlattened(_START))[:, :2] @ affine[:2] + affine[2])
                values["TEXCOORD_0"] = uv[rows[primvar.GetInterpolation()]]
        except (LookupError, TypeError, ValueError):
            self.materials.leave_out("some normals or texture coordinates (they are damaged)")
        return MeshPrimitive(mesh, values, self.materials.number(material))

    def _own_surfaces(self, prim: Usd.Prim) -> list[SceneNode]:
        if mesh := UsdGeom.Mesh(prim):
            counts = np.maximum(_array(mesh.GetFaceVertexCountsAttr()) - 2, 0)
            return [
                SceneNode([], int(counts[polygons].sum()), partial(self._primitive, mesh, material, polygons))
                for material, polygons in _polygons_by_material(mesh, len(counts))
            ]
        if not prim.IsA(UsdGeom.Gprim) or prim.IsA(UsdGeom.Points) or prim.IsA(UsdGeom.Curves):
            return []
        solid = MeshPrimitive(_solid(prim), material=self.materials.number(bound_material(prim)))
        return [SceneNode([], len(solid.mesh.faces), lambda: solid)]

    def _scattered(self, instancer: UsdGeom.PointInstancer) -> list[MeshInstance]:
        """Return the prototypes of a point instancer, each with its placements."""
        prototypes = _array(instancer.GetProtoIndicesAttr())
        if mask := instancer.ComputeMaskAtTime(_START):
            prototypes = prototypes[np.array(mask)]

        def matrices(number: int) -> Array:
            return np.array(instancer.ComputeInstanceTransformsAtTime(_START, _START))[prototypes == number]

        return [
            MeshInstance(path, partial(matrices, number), copies)
            for number, path in enumerate(instancer.GetPrototypesRel().GetTargets())
            if (copies := int((prototypes == number).sum()))
        ]

    def describe(self, key: Sdf.Path | int) -> SceneNode:
        if isinstance(key, int):
            return self._leaves[key]
        if (count := self._prims + 1) > _MAX_PRIMS:
            raise InputError(f"it has over {_MAX_PRIMS:,} objects, copies included, which is over the limit.")
        self._prims, prim = count, self._stage.GetPrimAtPath(key)
        if instancer := UsdGeom.PointInstancer(prim):
            instances = self._scattered(instancer)
        else:
            children = filter(_is_shown, prim.GetFilteredChildren(_ALL_CHILDREN))
            instances = [MeshInstance(each.GetPath(), partial(_local_matrix, each)) for each in children]
        for leaf in self._own_surfaces(prim):
            instances.append(MeshInstance(len(self._leaves)))
            self._leaves.append(leaf)
            self._faces += leaf.face_count
            check_face_count(self._faces)
        return SceneNode(instances, part=None if prim.IsPseudoRoot() else Node(prim.GetName()))


def read_usdz(content: bytes, scratch: Path) -> MeshFile:
    package = UsdPackage(content, scratch)
    stage, scene = package.stage, _UsdScene(package)
    if errors := stage.GetCompositionErrors():
        raise InputError(f"{errors[0].rootSite.path} refers to a part that is missing, or to itself.")
    file = scene.materials.added_to(flatten(Sdf.Path.absoluteRootPath, scene.describe))
    unit = UsdGeom.GetStageMetersPerUnit(stage) if UsdGeom.StageHasAuthoredMetersPerUnit(stage) else None
    return replace(file, unit=unit, up={"Y": "y", "Z": "z"}.get(UsdGeom.GetStageUpAxis(stage)))
