"""Finds and reads the resources: each is a file of arrays, with a JSON card that says how it was made."""

import hashlib
import json
import os
from pathlib import Path

import safetensors.numpy
from safetensors import SafetensorError

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import ResourceError

FOLDER_VARIABLE = "BODYAWARE_RESOURCES"


def resource_folder() -> Path:
    """Return the folder that the environment names, or else the wheel's, or else the checkout's."""
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen)
    package = Path(__file__).parent
    return package / "resources" if (package / "resources").is_dir() else package.parent / "resources"


def weights_path(name: str) -> Path:
    return resource_folder() / f"{name}.safetensors"


def card_path(name: str) -> Path:
    return resource_folder() / f"{name}.card.json"


def load_arrays(name: str) -> dict[str, Array]:
    return read_resource(name)[1]


def read_resource(name: str) -> tuple[dict[str, object], dict[str, Array]]:
    """Return a resource's card and arrays. The card holds the file's digest, as a flipped byte would still parse."""
    try:
        card, content = json.loads(card_path(name).read_bytes()), weights_path(name).read_bytes()
        if card["sha256"] != hashlib.sha256(content).hexdigest():
            raise ValueError("the digest differs")
        return card, safetensors.numpy.load(content)
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise ResourceError(
            f"{weights_path(name)} or its card is missing or damaged. Reinstall Body-Aware Studio, "
            "or rebuild the file with `bodyaware-studio train`."
        ) from error
