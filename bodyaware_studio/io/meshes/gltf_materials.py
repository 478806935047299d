"""Reads the materials of a glTF file, whose definitions are kept as they are."""

import json
from collections.abc import Callable
from pathlib import PurePosixPath
from urllib.parse import unquote

from bodyaware_studio.chairs.appearance import Json, Texture, renumber_textures
from bodyaware_studio.io.meshes.materials import IMAGE_EXTENSIONS, MaterialCollection

VARIANTS = "KHR_materials_variants"
_SELF_CONTAINED = ("KHR_materials_", "EXT_materials_")  # other extensions may refer to the rest of the file


def name_of(entry: Json) -> str:
    """Return an entry's name, as text that can be encoded."""
    return str(entry.get("name") or "").encode(errors="replace").decode()


def _plain(entry: Json) -> Json:
    """Return a copy that is sure to be valid JSON, which has no NaN and no half of a surrogate pair."""
    return dict(json.loads(json.dumps(entry, allow_nan=False, ensure_ascii=False).encode(errors="replace")))


class GltfMaterials(MaterialCollection):
    def __init__(self, header: Json, read_image: Callable[[Json], bytes]) -> None:
        super().__init__()
        self._header, self._read_image = header, read_image

    def of_primitive(self, primitive: Json) -> tuple[int | None, tuple[tuple[str, int], ...]]:
        """Return the number of a primitive's material, and the name and material of each of its variants."""
        own = self._material(primitive.get("material"))
        variants: dict[str, int] = {}
        try:
            for mapping in primitive.get("extensions", {}).get(VARIANTS, {}).get("mappings", []):
                if (material := self._material(mapping["material"])) is not None:
                    offered = self._header["extensions"][VARIANTS]["variants"]
                    variants |= {name_of(offered[each]): material for each in mapping["variants"]}
        except (LookupError, TypeError, AttributeError):
            self.leave_out("a variant of its materials (it is damaged)")
        return own, tuple(variants.items())

    def credits(self) -> Json:
        asset = self._header.get("asset", {})
        try:
            return _plain({key: asset[key] for key in ("copyright", "extras") if key in asset})
        except ValueError:
            return {}

    def _material(self, index: int | None) -> int | None:
        def read() -> Json:
            definition = _plain(self._header["materials"][index])
            extensions = definition.pop("extensions", {})
            if kept := {name: each for name, each in extensions.items() if name.startswith(_SELF_CONTAINED)}:
                definition["extensions"] = kept
            return renumber_textures(definition, self._texture)

        return None if index is None else self.material(str(index), read)

    def _texture(self, index: int) -> int | None:
        def read() -> Texture | None:
            texture = self._header["textures"][index]
            sources = {"": texture} | {
                name: texture.get("extensions", {}).get(name, {}) for name in IMAGE_EXTENSIONS.values()
            }
            found = {name: self._image(each["source"]) for name, each in sources.items() if "source" in each}
            images = {name: number for name, number in found.items() if number is not None}
            sampler = _plain(self._header["samplers"][texture["sampler"]]) if "sampler" in texture else {}
            return Texture(images, sampler, name_of(texture)) if images else None

        return self.texture(index, read)

    def _image(self, index: int) -> int | None:
        image = self._header["images"][index]
        file_name = "" if (uri := image.get("uri", "")).startswith("data:") else PurePosixPath(unquote(uri)).name
        return self.image(index, name_of(image) or name_of({"name": file_name}), lambda: self._read_image(image))
