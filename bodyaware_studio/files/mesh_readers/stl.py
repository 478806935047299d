"""Reads STL with trimesh."""

import io

from bodyaware_studio.errors import InputError
from bodyaware_studio.files.mesh_readers.common import CUT_SHORT, check_face_count, sound_mesh, text_lines
from bodyaware_studio.geometry.mesh import Mesh

_HEADER_BYTES, _FACE_BYTES = 84, 50


def read_stl(content: bytes, face_limit: int) -> Mesh:
    import trimesh

    # A binary file may begin with "solid" too, so only its length tells it from text.
    declared = int.from_bytes(content[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    if len(content) != _HEADER_BYTES + _FACE_BYTES * declared:
        content = text_lines(content).lower()
        declared = content.count(b"endloop")
        if content.rfind(b"endsolid") <= content.rfind(b"endloop"):
            raise ValueError("neither whole text nor whole binary")
    check_face_count(declared, face_limit)
    loaded = trimesh.load_mesh(io.BytesIO(content), file_type="stl", process=False)
    if len(loaded.faces) < declared:
        raise InputError(CUT_SHORT)
    return sound_mesh(loaded.vertices, loaded.faces)
