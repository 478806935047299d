"""What the mesh readers share: their result, size limits, validation, and the triangulation of polygons."""

import zipfile
from dataclasses import dataclass

import charset_normalizer
import manifold3d
import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import Appearance
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors
from bodyaware_studio.io.reading import unpacked_size

MAX_MEGABYTES, FACE_LIMIT = 500, 2_000_000
MAX_PARTS = 20_000  # further ones are read, but their names are not kept
CUT_SHORT = "the file is cut short."
NOT_NUMBERS = "some of its coordinates are not numbers (NaN or infinite)."
DECIMAL_COMMAS = "its numbers are written with commas. Export it again with decimal points."


@dataclass(frozen=True, eq=False)
class MeshFile:
    """A file's triangles in its own coordinates, and what the file says about them."""

    mesh: Mesh
    appearance: Appearance | None = None
    unit: float | None = None  # in metres
    up: str | None = None  # "x", "y" or "z"
    left_out: tuple[str, ...] = ()  # what could not be read, and is not needed for a sit


def check_face_count(count: int) -> None:
    if count >= FACE_LIMIT:
        raise InputError(
            f"it has {FACE_LIMIT:,} faces or more, copies included, which is over the limit. Decimate it first."
        )


def check_unpacked_size(archive: zipfile.ZipFile) -> None:
    if unpacked_size(archive) > MAX_MEGABYTES * 1e6:
        raise InputError(f"unpacked, it is over the limit of {MAX_MEGABYTES} MB.")


def normalise_text(content: bytes) -> bytes:
    """Return a text file's content as UTF-8, with each line ending in a line feed."""
    text = str(charset_normalizer.from_bytes(content, threshold=1.0).best())
    return text.encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def compact(vertices: Array, faces: Array) -> Mesh:
    """Return the mesh without the vertices that no face uses."""
    used = np.zeros(len(vertices), bool)
    used[faces] = True
    return Mesh(vertices, faces) if used.all() else Mesh(vertices[used], (np.cumsum(used) - 1)[faces])


def validated_mesh(vertices: Array, faces: Array) -> Mesh:
    if not len(faces) or faces.min() < 0 or faces.max() >= len(vertices):
        raise InputError("it has no faces, or faces whose corners are missing.")
    if not (np.abs(vertices) < 1e12).all():
        raise InputError(NOT_NUMBERS)
    return compact(np.array(vertices, float, order="C"), np.array(faces, np.int64, order="C"))


def ragged_range(counts: Array) -> Array:
    """Return `arange(count)` for each count, concatenated."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def triangulate(vertices: Array, corners: Array, sizes: Array) -> tuple[Mesh, Array]:
    """Triangulate polygons. `corners` holds their vertex indices end to end, and `sizes` how many each one has.

    Return the mesh, and the (m, 3) places in `corners` from which its faces' corners come.
    """
    counts = np.maximum(sizes - 2, 0)
    check_face_count(counts.sum())
    if (sizes == 3).all():
        return validated_mesh(vertices, corners.reshape(-1, 3)), np.arange(len(corners)).reshape(-1, 3)
    firsts, steps = np.repeat(np.cumsum(sizes) - sizes, counts), ragged_range(counts)
    places = np.column_stack([firsts, firsts + steps + 1, firsts + steps + 2])
    fans = validated_mesh(vertices, corners[places])

    # A fan from the first corner covers a polygon exactly unless one of its triangles is folded over.
    counts = counts[counts > 0]
    starts, areas = np.cumsum(counts) - counts, face_area_vectors(fans.vertices, fans.faces)
    normals = np.add.reduceat(areas, starts)
    facing = np.minimum.reduceat(np.einsum("ij,ij->i", areas, np.repeat(normals, counts, axis=0)), starts)
    concave = facing < -1e-9 * np.einsum("ij,ij->i", normals, normals)
    is_kept = ~np.repeat(concave, counts)
    faces, sources = [fans.faces[is_kept]], [places[is_kept]]
    for start, count, normal in zip(starts[concave], counts[concave], normals[concave], strict=True):
        outline = np.append(fans.faces[start, :2], fans.faces[start : start + count, 2])
        axis = np.abs(normal).argmax()
        anticlockwise = [(axis + 1) % 3, (axis + 2) % 3] if normal[axis] > 0 else [(axis + 2) % 3, (axis + 1) % 3]
        triangles = manifold3d.triangulate([np.ascontiguousarray(fans.vertices[outline][:, anticlockwise])])
        faces.append(outline[triangles])
        sources.append(firsts[start] + triangles)
    return Mesh(fans.vertices, np.concatenate(faces)), np.concatenate(sources)
