"""Collects the materials that a file's surfaces use, with their textures. Images are copied and never decoded."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Json, Texture, image_type
from bodyaware_studio.errors import InputError
from bodyaware_studio.io.meshes.common import MAX_MEGABYTES, MeshFile
from bodyaware_studio.io.reading import path_within, read_bytes

GAMMA = 2.2  # glTF's colours are linear, except in its images
IMAGE_EXTENSIONS = {
    "image/webp": "EXT_texture_webp",
    "image/avif": "EXT_texture_avif",
    "image/ktx2": "KHR_texture_basisu",
}
_MAX_NAMED = 3  # in the remark on what was left out


def flipped_uv(coordinates: Array) -> Array:
    """Convert texture coordinates that start at an image's bottom edge to glTF's, which start at its top."""
    return coordinates * [1, -1] + [0, 1]


def plain_material(
    name: str,
    colour: ArrayLike | None = None,
    texture: int | None = None,
    roughness: float = 0.8,
    metalness: float = 0.0,
) -> Json:
    """Return the glTF definition of a material with a linear RGB colour, or a texture."""

    def bounded(values: ArrayLike) -> list[float]:
        return np.nan_to_num(np.array(values, float)).clip(0, 1).round(6).tolist()

    surface: Json = dict(zip(("roughnessFactor", "metallicFactor"), bounded([roughness, metalness]), strict=True))
    if colour is not None:
        red, green, blue = bounded(colour)
        surface["baseColorFactor"] = [red, green, blue, 1.0]
    if texture is not None:
        surface["baseColorTexture"] = {"index": texture}
    return {"name": name, "pbrMetallicRoughness": surface, "doubleSided": True}  # a scan is seldom closed


def read_image_file(folder: Path, uri: str) -> bytes:
    if (path := path_within(folder, uri)) is None:
        raise InputError("it is not beside the file or in a folder below it")
    if not path.is_file():
        raise InputError("it is missing")
    return read_bytes(path, MAX_MEGABYTES)


class MaterialCollection:
    """Numbers materials, textures and images as they are first used. What cannot be read is left out, and noted."""

    def __init__(self) -> None:
        self._materials: list[Json] = []
        self._textures: list[Texture] = []
        self._images: list[bytes] = []
        self._image_names: list[str] = []
        self._image_bytes = 0
        self._numbers: dict[Hashable, int | None] = {}
        self._left_out: dict[str, None] = {}

    def leave_out(self, what: str) -> None:
        self._left_out[what] = None

    def _number(self, key: Hashable, items: list, read: Callable[[], object], what: str) -> int | None:
        if key not in self._numbers:
            self._numbers[key] = None
            try:
                if (item := read()) is not None:
                    self._numbers[key] = len(items)
                    items.append(item)
            except InputError as error:
                self.leave_out(f"{what} ({str(error).rstrip('.')})")
            except Exception:  # a chair with a damaged material can still be sat in
                self.leave_out(f"{what} (it is damaged)")
        return self._numbers[key]

    def material(self, key: Hashable, read: Callable[[], Json]) -> int | None:
        """Return the number of a material, whose glTF definition is read if its `key` is new."""
        return self._number(("material", key), self._materials, read, "a material")

    def texture(self, key: Hashable, read: Callable[[], Texture | None]) -> int | None:
        return self._number(("texture", key), self._textures, read, "a texture")

    def image(self, key: Hashable, name: str, read: Callable[[], bytes]) -> int | None:
        def checked() -> bytes:
            if self._image_bytes <= MAX_MEGABYTES * 1e6:
                # Nothing but a picture is taken, so a file cannot have its neighbours copied into an export.
                if not image_type(content := read()):
                    raise InputError("it is not a PNG, JPEG, WebP, AVIF or KTX2 image")
                self._image_bytes += len(content)
            if self._image_bytes > MAX_MEGABYTES * 1e6:
                raise InputError(f"the textures are over the limit of {MAX_MEGABYTES} MB")
            self._image_names.append(name)
            return content

        return self._number(("image", key), self._images, checked, f"the texture '{name}'" if name else "a texture")

    def texture_of_image(self, key: Hashable, name: str, read: Callable[[], bytes]) -> int | None:
        """Return the number of a texture that simply repeats an image."""
        if (image := self.image(key, name, read)) is None:
            return None
        extension = IMAGE_EXTENSIONS.get(image_type(self._images[image]) or "", "")
        return self.texture(key, lambda: Texture({extension: image}))

    def added_to(self, file: MeshFile, credits: Json | None = None) -> MeshFile:
        assert file.appearance is not None
        catalogue = replace(
            file.appearance.catalogue,
            materials=tuple(self._materials),
            textures=tuple(self._textures),
            image_names=tuple(self._image_names),
            credits=credits or {},
        )
        left_out = list(self._left_out)
        if len(left_out) > _MAX_NAMED + 1:
            left_out[_MAX_NAMED:] = [f"{len(left_out) - _MAX_NAMED} other materials or textures"]
        appearance = replace(file.appearance, catalogue=catalogue, images=tuple(self._images))
        return replace(file, appearance=appearance, left_out=(*file.left_out, *left_out))
