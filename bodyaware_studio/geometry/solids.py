"""Boolean operations on closed meshes."""

from collections.abc import Iterable

import manifold3d
import numpy as np

from bodyaware_studio.geometry.mesh import Mesh

_TOLERANCE_M = 2e-5  # features smaller than this would not survive a file's single precision


def to_solid(mesh: Mesh) -> manifold3d.Manifold:
    vertices, faces = np.array(mesh.vertices, np.float64, order="C"), np.array(mesh.faces, np.uint64, order="C")
    return manifold3d.Manifold(manifold3d.Mesh64(vertices, faces))


def to_mesh(solid: manifold3d.Manifold) -> Mesh:
    mesh = solid.to_mesh64()
    return Mesh(np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, np.int64))


def above_floor(solid: manifold3d.Manifold) -> manifold3d.Manifold:
    return solid.trim_by_plane((0.0, 1.0, 0.0), 0.0)


def fuse(meshes: Iterable[Mesh]) -> list[Mesh]:
    """The connected pieces of the union, largest first. Voids are filled."""
    union = manifold3d.Manifold.batch_boolean([to_solid(mesh) for mesh in meshes], manifold3d.OpType.Add)
    pieces = [piece for piece in union.as_original().simplify(_TOLERANCE_M).decompose() if piece.volume() > 1e-8]
    return [to_mesh(piece) for piece in sorted(pieces, key=lambda piece: -piece.volume())]
