"""Boolean operations on closed meshes."""

from collections.abc import Iterable

import manifold3d
import numpy as np
from scipy.spatial import KDTree

from bodyaware_studio.geometry.mesh import Mesh, pieces, volume

_MIN_GAP_M = 1e-5
_MIN_PIECE_M3 = 1e-8


def to_solid(mesh: Mesh) -> manifold3d.Manifold:
    vertices, faces = np.array(mesh.vertices, np.float64, order="C"), np.array(mesh.faces, np.uint64, order="C")
    return manifold3d.Manifold(manifold3d.Mesh64(vertices, faces))


def to_mesh(solid: manifold3d.Manifold) -> Mesh:
    mesh = solid.to_mesh64()
    return Mesh(np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, np.int64))


def _separate_vertices(mesh: Mesh) -> Mesh:
    """Move apart vertices that nearly coincide, because a file's reader would weld them and open the solid."""
    random = np.random.default_rng(0)
    while len(close := KDTree(mesh.vertices, balanced_tree=False).query_pairs(_MIN_GAP_M, output_type="ndarray")):
        mesh.vertices[close[:, 1]] += random.uniform(-2, 2, (len(close), 3)) * _MIN_GAP_M
        mesh.vertices[:, 1] = np.abs(mesh.vertices[:, 1])  # none goes through the floor
    return mesh


def fuse(meshes: Iterable[Mesh]) -> list[Mesh]:
    """Return the connected pieces of the meshes' union, with their voids filled."""
    union = manifold3d.Manifold.batch_boolean([to_solid(mesh) for mesh in meshes], manifold3d.OpType.Add)
    # manifold's own `decompose` can leave a void of a few faces attached to the piece around it.
    shells = pieces(to_mesh(union))
    return [_separate_vertices(shell) for shell in shells if volume(shell.vertices, shell.faces) > _MIN_PIECE_M3]


def largest_piece(solid: manifold3d.Manifold) -> Mesh:
    """Return the solid without the slivers that a cut can leave beside it."""
    shells = pieces(to_mesh(solid.simplify(_MIN_GAP_M)))
    return _separate_vertices(max(shells, key=lambda shell: volume(shell.vertices, shell.faces)))
