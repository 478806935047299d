"""Reads the user's files as bytes, text or arrays, within a size limit and with a message for each failure."""

import io
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import charset_normalizer
import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError

_MAX_UNPACKED_BYTES = 2e9
# A few names are too little to tell one legacy encoding from another, so only the commonest is tried.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    try:
        if path.stat().st_size > max_megabytes * 1e6:
            raise InputError(f"{path}: the file is over the limit of {max_megabytes} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    if not content.strip():
        raise InputError(f"{path}: the file is empty.")
    return content


def path_within(folder: Path, uri: str) -> Path | None:
    """Return the path to which a relative URI leads, or None unless that is in the folder or below it."""
    # The text is checked first, since resolving a path that names another machine would contact that machine.
    name = Path(unquote(uri).replace("\\", "/"))
    if urlsplit(uri).scheme or name.anchor or ".." in name.parts:
        return None
    return path if (path := (folder / name).resolve()).is_relative_to(folder.resolve()) else None


def read_text(path: Path, max_megabytes: int) -> str:
    if (decoded := decode(read_bytes(path, max_megabytes))) is None:
        raise InputError(f"{path}: this is not a text file.")
    return str(decoded)


def decode(content: bytes) -> charset_normalizer.CharsetMatch | None:
    """Decode text in Unicode or Windows-1252. Return None for any other content."""
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0)
    if (best := matches.best()) and best.encoding == "cp1252":  # a few currency signs can make UTF-8 look less likely
        return next((match for match in matches if match.encoding == "utf_8"), best)
    return best


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


def read_npz(path: Path, content: bytes, names: tuple[str, ...]) -> dict[str, Array]:
    """Return those of the named arrays that an .npz file has. Pickled arrays are refused, never run."""
    try:
        if unpacked_size(zipfile.ZipFile(io.BytesIO(content))) > _MAX_UNPACKED_BYTES:
            raise ValueError("it unpacks to too much")
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            return {name: archive[name].astype(float) for name in names if name in archive}
    except Exception as error:  # zipfile, zlib and numpy each have their own errors
        raise InputError(f"{path}: this is not an archive of number arrays that can be read ({error}).") from error
