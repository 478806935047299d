"""A scene whose meshes may each be placed many times. It is counted before anything is decoded or copied."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.io.meshes.common import check_face_count, sound_mesh


@dataclass(frozen=True)
class MeshInstance:
    child: Hashable
    matrices: Callable[[], Array] = lambda: np.eye(4)[None]  # (copies, 4, 4) float, for row vectors
    copies: int = 1


@dataclass(frozen=True)
class Node:
    placements: list[MeshInstance] = field(default_factory=list)
    face_count: int = 0  # of its own mesh, as the file declares it
    mesh: Callable[[], Mesh] | None = None


def _copies(mesh: Mesh, matrices: Array) -> Mesh:
    vertices = mesh.vertices @ matrices[:, :3, :3] + matrices[:, None, 3, :3]
    mirrored = np.linalg.det(matrices[:, :3, :3]) < 0
    faces = np.where(mirrored[:, None, None], mesh.faces[:, ::-1], mesh.faces)
    faces += len(mesh.vertices) * np.arange(len(matrices))[:, None, None]
    return Mesh(vertices.reshape(-1, 3), faces.reshape(-1, 3))


def flatten(root: Hashable, describe: Callable[..., Node], face_limit: int) -> Mesh:
    """All that `root` holds, in place. `describe` gives the node of each key."""
    nodes: dict[Hashable, Node] = {}
    waiting = [root]
    while waiting:
        if (key := waiting.pop()) not in nodes:
            nodes[key] = describe(key)
            waiting += [each.child for each in nodes[key].placements]
    children = {key: [each.child for each in node.placements] for key, node in nodes.items()}
    leaves_first = list(TopologicalSorter(children).static_order())
    totals: dict[Hashable, int] = {}
    for key in leaves_first:
        totals[key] = nodes[key].face_count + sum(each.copies * totals[each.child] for each in nodes[key].placements)
        check_face_count(totals[key], face_limit)
    if not totals[root]:
        raise InputError("it has no faces.")

    placed, pieces = defaultdict(list, {root: [np.eye(4)[None]]}), {}
    for key in reversed(leaves_first):
        if key not in placed:
            continue
        node, matrices = nodes[key], np.concatenate(placed.pop(key))
        if node.mesh and node.face_count:
            if len((mesh := node.mesh()).faces) > node.face_count:
                raise ValueError("a mesh has more faces than it declares")
            pieces[key] = _copies(mesh, matrices)
        for each in node.placements:
            if totals[each.child]:
                placed[each.child].append((each.matrices() @ matrices[:, None]).reshape(-1, 4, 4))
    whole = join(pieces[key] for key in reversed(nodes) if key in pieces)
    return sound_mesh(whole.vertices, whole.faces)
