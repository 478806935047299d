"""Flattens a scene graph with instanced meshes. Faces are counted before any mesh is decoded or copied."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.appearance import ATTRIBUTE_WIDTHS, Appearance, Catalogue, FaceGroup, Node
from bodyaware_studio.errors import InputError
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, join, unit
from bodyaware_studio.io.meshes.common import MAX_PARTS, MeshFile, check_face_count, validated_mesh


@dataclass(frozen=True, eq=False)
class MeshPrimitive:
    """A mesh of one material, with its attributes as (faces, 3, k) float."""

    mesh: Mesh
    corner_values: dict[str, Array] = field(default_factory=dict)
    material: int | None = None
    variants: tuple[tuple[str, int], ...] = ()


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
    primitive: Callable[[], MeshPrimitive] | None = None
    part: Node | None = None  # its names, if each placement of it is a part in its own right


def _place_directions(name: str, values: Array, linear: Array, mirrored: Array) -> Array:
    """Return (copies, faces, 3, k) normals or tangents under each of the (copies, 3, 3) transforms."""
    signs = np.where(mirrored, -1, 1)[:, None, None]
    if name == "NORMAL":  # the cofactors are the inverse transpose times the determinant, and always exist
        linear = np.cross(np.roll(linear, -1, axis=1), np.roll(linear, -2, axis=1)) * signs
    linear = linear / (np.abs(linear).max(axis=(1, 2), keepdims=True) + 1e-300)
    flat = values.reshape(-1, values.shape[-1])
    placed = flat[:, :3] @ linear.astype(np.float32)
    placed /= np.sqrt(np.einsum("cij,cij->ci", placed, placed) + np.float32(1e-30))[..., None]
    if name == "TANGENT":  # its fourth number is the handedness
        placed = np.concatenate([placed, flat[:, 3:] * signs], axis=2, dtype=np.float32)
    return placed.reshape(-1, *values.shape)


def _place_copies(primitive: MeshPrimitive, matrices: Array) -> MeshPrimitive:
    mesh, linear = primitive.mesh, matrices[:, :3, :3]
    vertices, mirrored = mesh.vertices @ linear + matrices[:, None, 3, :3], np.linalg.det(linear) < 0
    faces = np.where(mirrored[:, None, None], mesh.faces[:, ::-1], mesh.faces)
    faces += len(mesh.vertices) * np.arange(len(matrices))[:, None, None]
    corner_values = {}
    for name, values in primitive.corner_values.items():
        if name in ("NORMAL", "TANGENT"):
            placed = _place_directions(name, values, linear, mirrored)
        else:
            placed = np.repeat(values[None], len(matrices), axis=0)
        placed[mirrored] = placed[mirrored, :, ::-1]
        corner_values[name] = placed.reshape(-1, *values.shape[1:])
    return replace(primitive, mesh=Mesh(vertices.reshape(-1, 3), faces.reshape(-1, 3)), corner_values=corner_values)


def _appearance(whole: Mesh, pieces: list[tuple[MeshPrimitive, Array]], parts: list[Node]) -> Appearance:
    """Join the appearances of the pieces. Each comes with the part to which each of its copies belongs."""
    groups: dict[FaceGroup, int] = {}
    face_groups, start = np.empty(len(whole.faces), np.int32), 0
    names = [name for name in ATTRIBUTE_WIDTHS if any(name in piece.corner_values for piece, _ in pieces)]
    values = {name: np.zeros((len(whole.faces), 3, ATTRIBUTE_WIDTHS[name]), np.float32) for name in names}
    for piece, owners in pieces:
        distinct, which = np.unique(owners, return_inverse=True)
        own = (
            FaceGroup(each, piece.material, tuple(piece.corner_values), piece.variants) for each in distinct.tolist()
        )
        numbers = np.array([groups.setdefault(group, len(groups)) for group in own])
        rows = slice(start, start := start + len(piece.mesh.faces))
        face_groups[rows] = np.repeat(numbers[which], len(piece.mesh.faces) // len(owners))
        for name, each in piece.corner_values.items():
            values[name][rows] = each
    for each in values.values():
        each[~np.isfinite(each)] = 0
    normals = unit(face_area_vectors(whole.vertices, whole.faces)).astype(np.float32) if "NORMAL" in values else None
    return Appearance(face_groups, values, Catalogue(tuple(parts), tuple(groups)), face_normals=normals)


def flatten(root: Hashable, describe: Callable[..., SceneNode]) -> MeshFile:
    """Return everything under `root` as one mesh in world coordinates. `describe` returns the node for a key.

    The appearance has the parts' names and the materials' numbers. The caller adds the materials themselves.
    """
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

    # Each placement has a world matrix and the part that it belongs to. Part 0 holds what belongs to no other.
    placements, pieces, parts = defaultdict(list, {root: [(np.eye(4)[None], np.zeros(1, int))]}), {}, [Node()]
    for key in reversed(leaves_first):
        if key not in placements:
            continue
        node, (matrices, owners) = nodes[key], map(np.concatenate, zip(*placements.pop(key), strict=True))
        if node.part and len(parts) + len(owners) <= MAX_PARTS:
            parts += [replace(node.part, parent=owner or None) for owner in owners.tolist()]
            owners = np.arange(len(parts) - len(owners), len(parts))
        if node.primitive and node.face_count:
            if len((primitive := node.primitive()).mesh.faces) > node.face_count:
                raise ValueError("a mesh has more faces than it declares")
            pieces[key] = _place_copies(primitive, matrices), owners
        for each in node.instances:
            if totals[each.child]:
                placed = each.matrices() @ matrices[:, None]
                placements[each.child].append((placed.reshape(-1, 4, 4), np.repeat(owners, placed.shape[1])))
    in_order = [pieces[key] for key in reversed(nodes) if key in pieces]
    joined = join(piece.mesh for piece, _ in in_order)
    whole = validated_mesh(joined.vertices, joined.faces)
    return MeshFile(whole, _appearance(whole, in_order, parts))
