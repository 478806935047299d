"""Opens what a user names, with one message for each way that can fail."""

from pathlib import Path

import charset_normalizer

from bodyaware_studio.errors import InputError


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
    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    match = charset_normalizer.from_bytes(
        read_bytes(path, most_megabytes), cp_isolation=encodings, threshold=1.0
    ).best()
    if match is None:
        raise InputError(f"{path}: this is not a text file.")
    return str(match)
