"""Reads PLY. trimesh cannot read binary faces of mixed sizes, and VTK ends the process on a file that is cut short."""

import re
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.common import CUT_SHORT, check_face_count, normalise_text, ragged_range, triangulate

_C_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}


@dataclass(frozen=True, eq=False)
class _Property:
    """A property of an element. `values` and `lengths` view the file's body as a number starting at every byte."""

    name: str
    values: Array
    lengths: Array | None  # only a list has them


def _row_offsets(properties: list[_Property], start: int) -> list[int]:
    """Return the byte offset of each property of one row, and then that of the row's end."""
    offsets = [start]
    for each in properties:
        if each.lengths is None:
            start += each.values.itemsize
        else:
            start += each.lengths.itemsize + max(int(each.lengths[start]), 0) * each.values.itemsize
        offsets.append(start)
    return offsets


def _element_offsets(properties: list[_Property], start: int, count: int, size: int) -> Array:
    """Return `_row_offsets` for every row, as (count, properties + 1). Rows of equal length need no loop."""
    rows = [_row_offsets(properties, start)]
    if start + count * (stride := rows[0][-1] - start) <= size:
        regular = np.arange(count)[:, None] * stride + rows[0]
        lists = [(each.lengths, regular[:, at]) for at, each in enumerate(properties) if each.lengths is not None]
        if all((lengths[offsets] == lengths[offsets[0]]).all() for lengths, offsets in lists):
            return regular
    if all(each.lengths is None for each in properties):
        raise InputError(CUT_SHORT)
    while len(rows) < count:
        rows.append(_row_offsets(properties, rows[-1][-1]))
    return np.array(rows)


def read_ply(content: bytes) -> Mesh:
    byte_order = re.search(rb"format\s+binary_(little|big)_endian", content[:1000])
    content = content if byte_order else normalise_text(content)
    head, body = re.split(rb"end_header[ \t]*(?:\r\n|\n|\r)", content, maxsplit=1)
    elements: dict[str, tuple[int, list[list[str]]]] = {}
    for keyword, *words in filter(None, map(str.split, head.decode(errors="replace").splitlines())):
        if keyword == "element":
            elements[words[0]] = (int(words[1]), [])
        elif keyword == "property":
            if len(words) != (4 if words[0] == "list" else 2):
                raise InputError(f"the line 'property {' '.join(words)}' of its header is not a type and a name.")
            next(reversed(elements.values()))[1].append(words)
    check_face_count(elements.get("face", (0,))[0])
    if not byte_order:
        body = np.fromstring(body, sep=" ").tobytes()

    def numbers(type_name: str) -> Array:
        kind = np.dtype(float)  # a text body has been converted to doubles
        if byte_order:
            kind = np.dtype(_C_TYPES.get(type_name, type_name)).newbyteorder(">" if byte_order[1] == b"big" else "<")
        return np.ndarray(len(body) - kind.itemsize + 1, kind, body, strides=(1,))

    columns: dict[tuple[str, str], tuple[_Property, Array]] = {}
    start = 0
    for element, (count, declarations) in elements.items():
        properties = [
            _Property(words[-1], numbers(words[-2]), numbers(words[1]) if words[0] == "list" else None)
            for words in declarations
        ]
        if count > 0 and properties:
            rows = _element_offsets(properties, start, count, len(body))
            columns |= {(element, each.name): (each, rows[:, column]) for column, each in enumerate(properties)}
            start = int(rows[-1, -1])
    if start > len(body):
        raise InputError(CUT_SHORT)
    if body[start:].strip():
        raise ValueError("it holds more than its header says")

    vertices = np.column_stack([each.values[offsets] for each, offsets in (columns["vertex", axis] for axis in "xyz")])
    face_list = columns.get(("face", "vertex_indices")) or columns.get(("face", "vertex_index"))
    if face_list is None or (lengths := face_list[0].lengths) is None:
        raise InputError("it has points but no faces.")
    indices, offsets = face_list
    sizes = lengths[offsets].astype(np.int64)
    corners = np.repeat(offsets + lengths.itemsize, sizes) + ragged_range(sizes) * indices.values.itemsize
    return triangulate(vertices, indices.values[corners].astype(np.int64), sizes)[0]
