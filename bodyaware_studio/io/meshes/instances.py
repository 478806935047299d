"""Flattens a scene graph with instanced meshes. Faces are counted before any mesh is decoded or copied."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.io.meshes.common import check_face_count, validated_mesh


@dataclass(frozen=True)
class MeshInstance:
    """One or more placements of a child node, given by its key. The matrices are decoded only when needed."""

    child: Hashable
    matrices: Callable[[], Array] = lambda: np.eye(4)[None]  # (copies, 4, 4) float, for row vectors
    copies: int = 1


@dataclass(frozen=True)
class SceneNode:
    """A node of a scene graph: its instanced children, and a function that decodes its own mesh, if it has one."""

    instances: list[MeshInstance] = field(default_factory=list)
    face_count: int = 0  # of its own mesh, as the file declares it
    mesh: Callable[[], Mesh] | None = None


def _place_copies(mesh: Mesh, matrices: Array) -> Mesh:
    vertices = mesh.vertices @ matrices[:, :3, :3] + matrices[:, None, 3, :3]
    mirrored = np.linalg.det(matrices[:, :3, :3]) < 0
    faces = np.where(mirrored[:, None, None], mesh.faces[:, ::-1], mesh.faces)
    faces += len(mesh.vertices) * np.arange(len(matrices))[:, None, None]
    return Mesh(vertices.reshape(-1, 3), faces.reshape(-1, 3))


def flatten(root: Hashable, describe: Callable[..., SceneNode]) -> Mesh:
    """Return everything under `root` as one mesh in world coordinates. `describe` returns the node for a key."""
    nodes: dict[Hashable, SceneNode] = {}
    pending = [root]
    while pending:
        if (key := pending.pop()) not in nodes:
            nodes[key] = describe(key)
            pending += [each.child for each in nodes[key].instances]
    children = {key: [each.child for each in node.instances] for key, node in nodes.items()}
    leaves_first = list(TopologicalSorter(children).static_order())
    totals: dict[Hashable, int] = {}
    for key in leaves_first:
        totals[key] = nodes[key].face_count + sum(each.copies * totals[each.child] for each in nodes[key].instances)
        check_face_count(totals[key])
    if not totals[root]:
        raise InputError("it has no faces.")

    world_matrices, pieces = defaultdict(list, {root: [np.eye(4)[None]]}), {}
    for key in reversed(leaves_first):
        if key not in world_matrices:
            continue
        node, matrices = nodes[key], np.concatenate(world_matrices.pop(key))
        if node.mesh and node.face_count:
            if len((mesh := node.mesh()).faces) > node.face_count:
                raise ValueError("a mesh has more faces than it declares")
            pieces[key] = _place_copies(mesh, matrices)
        for each in node.instances:
            if totals[each.child]:
                world_matrices[each.child].append((each.matrices() @ matrices[:, None]).reshape(-1, 4, 4))
    whole = join(pieces[key] for key in reversed(nodes) if key in pieces)
    return validated_mesh(whole.vertices, whole.faces)
