"""Opens what a user names, with one message for each way that can fail."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError

_MOST_UNPACKED_BYTES = 2e9
# A few names are too little to tell one legacy encoding from another, so only the commonest is tried.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


@dataclass(frozen=True)
class Decoded:
    """`assumed` names the encoding that was taken, if the bytes did not settle it."""

    text: str
    assumed: str | None = None


def read_bytes(path: Path, most_megabytes: int) -> bytes:
    try:
        if path.stat().st_size > most_megabytes * 1e6:
            raise InputError(f"{path}: the file is over the limit of {most_megabytes} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    if not content.strip():
        raise InputError(f"{path}: the file is empty.")
    return content


def read_text(path: Path, most_megabytes: int) -> str:
    if (decoded := decode(read_bytes(path, most_megabytes))) is None:
        raise InputError(f"{path}: this is not a text file.")
    return decoded.text


def decode(content: bytes) -> Decoded | None:
    """The text of a file in Unicode or Windows-1252, or None for any other."""
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        return None
    return Decoded(str(match), None if match.bom or match.encoding == "utf_8" else match.encoding.replace("_", "-"))


def read_archive(path: Path, content: bytes, names: tuple[str, ...]) -> dict[str, Array]:
    """The named arrays of an .npz file, those that it has. Pickled ones are refused, never run."""
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MOST_UNPACKED_BYTES:
            raise ValueError("it unpacks to too much")
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            return {name: archive[name].astype(float) for name in names if name in archive}
    except Exception as error:  # zipfile, zlib and numpy each have their own
        raise InputError(f"{path}: this is not an archive of number arrays that can be read ({error}).") from error
