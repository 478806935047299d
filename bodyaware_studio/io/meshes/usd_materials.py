"""Reads USD's preview surfaces: the diffuse colour or texture, and a plain roughness and metalness."""

from functools import partial
from typing import Any

import numpy as np
from pxr import Usd, UsdShade

from bodyaware_studio.chairs.appearance import Json
from bodyaware_studio.io.meshes.materials import MaterialCollection, plain_material
from bodyaware_studio.io.meshes.usd_package import UsdPackage


def _input(shader: UsdShade.Shader | None, name: str, default: Any = None) -> Any:
    """Return the value of a shader's input, or the shader that feeds it."""
    sources = port.GetValueProducingAttributes() if shader and (port := shader.GetInput(name)) else []
    if not sources:
        return default
    return UsdShade.Shader(sources[0].GetPrim()) if UsdShade.Output.IsOutput(sources[0]) else sources[0].Get()


def _feeder(shader: UsdShade.Shader | None, name: str) -> UsdShade.Shader | None:
    return found if isinstance(found := _input(shader, name), UsdShade.Shader) else None


def _constant(shader: UsdShade.Shader | None, name: str, default: Any) -> Any:
    return default if _feeder(shader, name) else _input(shader, name, default)


def bound_material(prim: Usd.Prim) -> UsdShade.Material:
    return UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial(UsdShade.Tokens.preview)[0]


def texture_mapping(material: UsdShade.Material) -> tuple[str, np.ndarray]:
    """Return the primvar that places a material's diffuse texture, and the (3, 2) affine map that is applied to it."""
    reader = _feeder(_feeder(material.ComputeSurfaceSource()[0] if material else None, "diffuseColor"), "st")
    affine = np.eye(3, 2)
    if reader and reader.GetShaderId() == "UsdTransform2d":
        angle, scale = np.radians(_constant(reader, "rotation", 0.0)), _constant(reader, "scale", (1, 1))
        affine[:2] = np.diag(scale) @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        affine[2], reader = _constant(reader, "translation", (0, 0)), _feeder(reader, "in")
    return str(_constant(reader, "varname", "st")), affine


class UsdMaterials(MaterialCollection):
    def __init__(self, package: UsdPackage) -> None:
        super().__init__()
        self._package = package

    def number(self, material: UsdShade.Material) -> int | None:
        return self.material(material.GetPath(), partial(self._definition, material)) if material else None

    def _definition(self, material: UsdShade.Material) -> Json:
        surface, texture = material.ComputeSurfaceSource()[0], None
        if asset := _constant(_feeder(surface, "diffuseColor"), "file", None):
            name, read = self._package.name_of(asset), partial(self._package.read, asset)
            texture = self.texture_of_image(self._package.entry_of(asset) or asset.path, name, read)
        colour = _constant(surface, "diffuseColor", None)
        roughness, metalness = _constant(surface, "roughness", 0.5), _constant(surface, "metallic", 0.0)
        return plain_material(material.GetPrim().GetName(), colour, texture, roughness, metalness)
