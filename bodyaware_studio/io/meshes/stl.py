"""Reads STL. The libraries trust a binary file's face count and a text file's keywords, which writers get wrong."""

import re

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.io.meshes.common import (
    CUT_SHORT,
    DECIMAL_COMMAS,
    MAX_MEGABYTES,
    check_face_count,
    normalise_text,
    triangulate,
    validated_mesh,
)

_HEADER_BYTES = 84
_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_PADDING = b"\0\t\n\r \x1a"
_FACES_OF_A_BOX = 12
_START_OF_LOOP = re.compile(rb"outer\s*loop\s+vertex", re.IGNORECASE)
_LOOP = re.compile(rb"outer\s*loop([^d]*)d\s*loop")  # no number or keyword has a d before "endloop" does
_END_OF_SOLID = re.compile(rb"end\s*solid")


def read_stl(content: bytes) -> Mesh:
    # A binary file may begin with "solid" too. Zero bytes are dropped so that UTF-16 is seen to be text.
    if _START_OF_LOOP.search(content[:10_000].replace(b"\0", b"")):
        return _read_text(normalise_text(content).lower())
    return _read_binary(content)


def _read_text(text: bytes) -> Mesh:
    check_face_count(text.count(b"loop") // 2)
    if not _END_OF_SOLID.search(text, text.rfind(b"outer")):
        raise InputError("it has no last line 'endsolid', so it may be cut short. If it is whole, add that line.")
    loops = _LOOP.findall(text)
    numbers = b"".join(loops).replace(b"vertex", b" ").replace(b"en", b" ")
    if b"," in numbers:
        raise InputError(DECIMAL_COMMAS)
    vertices, sizes = np.fromstring(numbers, sep=" ").reshape(-1, 3), np.array([each.count(b"x") for each in loops])
    if len(vertices) != sizes.sum() or len(loops) != len(_START_OF_LOOP.findall(text)):
        raise ValueError("a facet is incomplete")
    return triangulate(vertices, np.arange(len(vertices)), sizes)[0]


def _read_binary(content: bytes) -> Mesh:
    declared = int.from_bytes(content[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    stored = (len(content) - _HEADER_BYTES) // _RECORD.itemsize
    check_face_count(min(declared or stored, stored))
    records = np.frombuffer(content, _RECORD, stored, _HEADER_BYTES)
    tail = content[_HEADER_BYTES + records.nbytes :]
    count = declared
    if declared > stored:
        if tail or not _is_miscounted(records, declared):
            raise InputError(f"it holds {stored:,} of the {declared:,} faces that it declares, so {CUT_SHORT}")
        count = stored
    elif len(further := np.flatnonzero(_are_faces(records[declared:]))):
        count = declared + int(further[-1]) + 1
        if count == stored and tail.strip(_PADDING):
            raise InputError(CUT_SHORT)
    if count != declared and _are_faces(records[:count]).mean() < 0.5:
        raise ValueError("its records are not faces")
    check_face_count(count)
    return validated_mesh(records["corners"][:count].reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))


def _are_faces(records: Array) -> Array:
    """Return which records are faces and not padding: a face has an area, and a zero or perpendicular normal."""
    corners, normals = records["corners"].astype(float), records["normal"].astype(float)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_perpendicular = np.abs(np.einsum("ij,ij->i", unit(areas), normals)) > 0.9 * np.linalg.norm(normals, axis=1)
    has_normal = is_perpendicular & (np.abs(np.linalg.norm(normals, axis=1) - 1) < 0.01)
    return (has_normal | ~normals.any(axis=1)) & areas.any(axis=1) & (np.abs(corners) < 1e9).all(axis=(1, 2))


def _is_miscounted(records: Array, declared: int) -> bool:
    """Return whether a count that is too high is the writer's mistake, and not a sign of a truncated file."""
    if declared * _RECORD.itemsize > MAX_MEGABYTES * 1e6:
        return True
    # The mesh must be closed. A cut can fall between closed parts, so the missing faces must also be too few for a
    # part, unless the writer counted corners.
    if declared - len(records) >= _FACES_OF_A_BOX and declared != 3 * len(records):
        return False
    corners = np.unique(records["corners"].reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = np.sort(np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2))
    return bool((np.unique(edges, axis=0, return_counts=True)[1] % 2 == 0).all())
