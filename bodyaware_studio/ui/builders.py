"""The body models that this window has read. Its threads share them, as a builder never changes."""

import hashlib
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from bodyaware_studio.errors import InputError
from bodyaware_studio.project.brief import ModelFile

if TYPE_CHECKING:
    from bodyaware_studio.body.builder import BodyBuilder

_MOST_MEGABYTES = 1000


class Builders:
    def __init__(self) -> None:
        self._made: dict[ModelFile | None, BodyBuilder] = {}
        self._making_open_body = threading.Lock()

    def has(self, model: ModelFile | None) -> bool:
        return model is None or model in self._made

    def of(self, model: ModelFile | None) -> "BodyBuilder":
        from bodyaware_studio.body.builder import BodyBuilder

        if model is None:
            with self._making_open_body:
                if None not in self._made:
                    self._made[None] = BodyBuilder()
        elif model not in self._made:
            raise InputError(f"This needs the project's body model, the SMPL file {model.name}. Find it first.")
        return self._made[model]

    def read(self, path: Path, wanted: ModelFile | None = None) -> ModelFile:
        """Reads a user's own model. With `wanted`, a file of any other content is refused."""
        from bodyaware_studio.body.builder import BodyBuilder
        from bodyaware_studio.io.reading import read_bytes
        from bodyaware_studio.io.smpl_model import read_smpl_model

        model = ModelFile(path.name, hashlib.sha256(read_bytes(path, _MOST_MEGABYTES)).hexdigest())
        if wanted and model != wanted:
            raise InputError(
                f"{path}: its content is not that of {wanted.name}, which this project was made with. To change the "
                "project's body to it, use File → Body model."
            )
        if model not in self._made:
            self._made[model] = BodyBuilder(read_smpl_model(path))
        return model
