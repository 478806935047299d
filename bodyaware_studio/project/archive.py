"""The zip archive that holds a project, and the limits that keep a zip bomb from filling the memory."""

import io
import json
import zipfile
from typing import IO, Any

from bodyaware_studio.errors import InputError

_TEXT, _MESHES = "project.json", "meshes.safetensors"
_CHUNK_BYTES = 1 << 20
_SPARE_TEXT_BYTES, _SPARE_MESH_BYTES = 8_000_000, 64_000_000  # beyond what the limits below allow
# A project of 100,000 people with every measurement has 3.2 million values, of 35 bytes each.
_MAX_VALUES, _MAX_BYTES_PER_VALUE = 4_500_000, 48
_MAX_TEXT_COMPRESSION = 300  # a project is packed at zlib's quickest level, which never reaches 250
_MAX_KEYS = 500  # in one JSON object; the largest real one has a key for each proportion
# The most regular meshes, flat grids of separate triangles, pack to about an eighth of their size.
_MAX_MESH_COMPRESSION = 25
_MAX_MESH_BYTES, _MAX_MESH_HEADER_BYTES = 2_000_000_000, 10_000_000


class PaddedProjectError(InputError):
    def __init__(self) -> None:
        super().__init__("it unpacks to far more than a project holds, so it is damaged or has been padded.")


def pack(fields: dict[str, Any], meshes: bytes, comment: bytes) -> bytes:
    """Return the archive's bytes. They hold no date, so saving an unchanged project gives the same file."""
    # pydantic's own JSON writer would refuse a chair that is named after a file whose name is not Unicode.
    text = json.dumps(fields, indent=1)
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.comment = comment
        for name, content in ((_TEXT, text.encode()), (_MESHES, meshes)):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return stream.getvalue()


def unpack_fields(archive: zipfile.ZipFile, archive_bytes: int) -> Any:
    return json.loads(_unpack_text(archive, archive_bytes), object_hook=_check_key_count)


def _check_key_count(fields: dict[str, Any]) -> dict[str, Any]:
    if len(fields) > _MAX_KEYS:
        raise PaddedProjectError
    return fields


def _unpack_text(archive: zipfile.ZipFile, archive_bytes: int) -> str:
    """Read the JSON text. Stop as soon as it has too many values, or is longer than its values need."""
    content, values, is_ascii = bytearray(), 0, True
    with _open(archive, _TEXT) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            content += chunk
            values += sum(map(chunk.count, (b",", b"[", b"{")))
            # A saved project is ASCII. One wider character would make the whole text take four times the memory.
            is_ascii &= chunk.isascii()
            needed = min(_MAX_BYTES_PER_VALUE * values, _MAX_TEXT_COMPRESSION * archive_bytes) if is_ascii else 0
            if values > _MAX_VALUES or len(content) > _SPARE_TEXT_BYTES + needed:
                raise PaddedProjectError
    return content.decode("utf-8-sig")


def unpack_meshes(archive: zipfile.ZipFile, archive_bytes: int) -> bytes:
    size = archive.getinfo(_MESHES).file_size
    if size > min(_SPARE_MESH_BYTES + _MAX_MESH_COMPRESSION * archive_bytes, _MAX_MESH_BYTES):
        raise PaddedProjectError
    with _open(archive, _MESHES) as stream:
        content = stream.read(size)  # without a size, zipfile unpacks all that there is, whatever the entry claims
    if int.from_bytes(content[:8], "little") > _MAX_MESH_HEADER_BYTES:
        raise PaddedProjectError
    return content


def _open(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    # zipfile cannot unpack the other methods a little at a time.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it has been packed again with a method other than zip's usual one, Deflate.")
    return archive.open(name)
