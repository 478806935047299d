"""Opens a USDZ package as a stage that refers to nothing outside the package."""

import io
import posixpath
import zipfile
from pathlib import Path

from pxr import Sdf, Usd

from bodyaware_studio.errors import InputError
from bodyaware_studio.io.meshes.common import check_unpacked_size

_LAYER_SUFFIXES = (".usd", ".usda", ".usdc")


class UsdPackage:
    """USD follows any path that a layer holds, so every path is replaced before the layers are composed."""

    def __init__(self, content: bytes, folder: Path) -> None:
        self._archive, self._folder = zipfile.ZipFile(io.BytesIO(content)), folder
        check_unpacked_size(self._archive)
        self._entries = {posixpath.normpath(name): name for name in self._archive.namelist()}
        self._layers: dict[str, Sdf.Layer] = {}
        self._assets: dict[str, tuple[str, str]] = {}  # by stand-in: the path as it was written, and its layer
        if not (root := next((name for name in self._entries if name.lower().endswith(_LAYER_SUFFIXES)), None)):
            raise InputError("it holds no USD scene.")
        self.stage = Usd.Stage.Open(self._layer(root))

    def _find(self, path: str, layer: str) -> str | None:
        """Return the entry that a path in a layer names. It is looked for beside the layer, and then at the root."""
        names = (posixpath.normpath(posixpath.join(start, path)) for start in (posixpath.dirname(layer), ""))
        return next((name for name in names if name in self._entries), None)

    def _layer(self, name: str) -> Sdf.Layer:
        if name in self._layers:
            return self._layers[name]
        (copy := self._folder / f"{len(self._layers)}.usd").write_bytes(self._archive.read(self._entries[name]))
        layer = self._layers[name] = Sdf.Layer.FindOrOpen(str(copy))
        for path in filter(None, layer.GetCompositionAssetDependencies()):
            if not (entry := self._find(path, name)) or not entry.lower().endswith(_LAYER_SUFFIXES):
                raise InputError(
                    f"it refers to '{path}', which is not a scene inside it and is not read. Export it as one scene."
                )
            layer.UpdateCompositionAssetDependency(path, self._layer(entry).identifier)
        paths: list[Sdf.Path] = []
        layer.Traverse(Sdf.Path.absoluteRootPath, paths.append)
        for spec in map(layer.GetObjectAtPath, paths):
            if isinstance(spec, Sdf.PrimSpec) and spec.HasInfo("clips"):  # animation, in further files
                spec.ClearInfo("clips")
            elif isinstance(spec, Sdf.AttributeSpec) and spec.typeName.scalarType == Sdf.ValueTypeNames.Asset:
                self._replace_asset(spec, name)
        return layer

    def _replace_asset(self, spec: Sdf.AttributeSpec, layer: str) -> None:
        asset = spec.default
        spec.ClearInfo("timeSamples")
        spec.ClearDefaultValue()
        if isinstance(asset, Sdf.AssetPath):
            self._assets[stand_in := f"./asset-{len(self._assets)}"] = asset.path, layer
            spec.default = Sdf.AssetPath(stand_in)

    def name_of(self, asset: Sdf.AssetPath) -> str:
        return posixpath.basename(self._assets[asset.path][0])

    def entry_of(self, asset: Sdf.AssetPath) -> str | None:
        return self._find(*self._assets[asset.path])

    def read(self, asset: Sdf.AssetPath) -> bytes:
        if (entry := self.entry_of(asset)) is None:
            raise InputError("it is not inside the file")
        return self._archive.read(self._entries[entry])
