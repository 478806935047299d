"""Casts rays at a mesh through a bounding volume hierarchy, from Python or from inside compiled loops."""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel
from bodyaware_studio.geometry.box_tree import MAX_DEPTH, WIDTH, box_tree, refitted_boxes, unpack_link
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.vectors import Vector, cross, direction, dot, minus, row_of, scaled, store_row, vector


class TriangleTree(NamedTuple):
    bounds: Array  # (6,) float: the low corner, then the high one
    boxes: Array  # (nodes, 6, 8) float32: each child's box, a little enlarged, relative to that low corner
    links: Array  # (nodes, 8) int: to those children
    triangles: Array  # (m, 9) float: a corner and the two edges from it
    normals: Array  # (m, 3) float; their sign means nothing, as meshes may be wound any way
    faces: Array  # (m,) int: each triangle's index in the mesh

    @classmethod
    def of(cls, mesh: Mesh) -> "TriangleTree":
        vertices, faces = np.ascontiguousarray(mesh.vertices, float), np.ascontiguousarray(mesh.faces, np.int64)
        bounds, boxes, links, order = box_tree(vertices, faces)
        return cls(bounds, boxes, links, *_triangles(vertices, faces, order), order)

    def scaled(self, factor: float) -> "TriangleTree":
        """Return the tree of the same mesh scaled about the origin, without building it again."""
        if factor == 1:
            return self
        boxes = np.float32(factor) * self.boxes
        return self._replace(bounds=factor * self.bounds, boxes=boxes, triangles=factor * self.triangles)

    def refitted(self, mesh: Mesh) -> "TriangleTree":
        """Return the tree of the same faces with their vertices moved, which is quicker than building it."""
        vertices, faces = np.ascontiguousarray(mesh.vertices, float), np.ascontiguousarray(mesh.faces, np.int64)
        bounds, boxes = refitted_boxes(vertices, faces, self.boxes, self.links, self.faces)
        return TriangleTree(bounds, boxes, self.links, *_triangles(vertices, faces, self.faces), self.faces)

    def cast(self, origins: Array, along: Array | Vector, reach: float = 5.0) -> tuple[Array, Array]:
        """Cast rays from (..., 3) origins. Return the distances, inf for a miss, and the normals, facing the rays."""
        directions = np.ascontiguousarray(along, float).reshape(-1, 3)
        distances, normals = _cast_all(self, np.ascontiguousarray(origins, float).reshape(-1, 3), directions, reach)
        return distances.reshape(origins.shape[:-1]), normals.reshape(origins.shape)


@kernel
def _triangles(vertices: Array, faces: Array, order: Array) -> tuple[Array, Array]:
    triangles, normals = np.empty((len(order), 9)), np.empty((len(order), 3))
    for slot, face in enumerate(order):
        corner = row_of(vertices, faces[face, 0])
        first, second = minus(row_of(vertices, faces[face, 1]), corner), minus(row_of(vertices, faces[face, 2]), corner)
        for column, value in enumerate(corner + first + second):
            triangles[slot, column] = value
        store_row(normals, slot, direction(cross(first, second)))
    return triangles, normals


@kernel
def new_stack() -> Array:
    """Return the scratch space for a search through a tree."""
    return np.empty(MAX_DEPTH * WIDTH, np.int64)


@kernel
def _as_float32(a: Vector) -> tuple[np.float32, ...]:
    return np.float32(a[0]), np.float32(a[1]), np.float32(a[2])


@inner_kernel
def _boxes_hit(boxes: Array, node: np.uint64, origin: Vector, inverse: Vector, reach: float) -> np.uint32:
    """Return a bit for each of the node's boxes that the ray hits. The loop is 32-bit and branchless, to vectorise."""
    (x, y, z), (ix, iy, iz), mask = _as_float32(origin), _as_float32(inverse), np.uint32(0)
    for slot in range(WIDTH):
        x0, x1 = (boxes[node, 0, slot] - x) * ix, (boxes[node, 3, slot] - x) * ix
        y0, y1 = (boxes[node, 1, slot] - y) * iy, (boxes[node, 4, slot] - y) * iy
        z0, z1 = (boxes[node, 2, slot] - z) * iz, (boxes[node, 5, slot] - z) * iz
        enters = max(min(x0, x1), min(y0, y1), min(z0, z1), np.float32(0))
        leaves = min(max(x0, x1), max(y0, y1), max(z0, z1), np.float32(reach))
        mask = np.uint32(mask | np.uint32(enters <= leaves) << np.uint32(slot))
    return mask


@inner_kernel
def first_hit(tree: TriangleTree, stack: Array, origin: Vector, along: Vector, reach: float) -> tuple[float, int]:
    """Return the distance to the first triangle hit, in lengths of `along`, and its index, or -1 if none is in reach.

    The processor cannot predict what a ray hits, so the code branches on that as little as it can.
    """
    boxes, links, triangles = tree.boxes, tree.links, tree.triangles
    x, y, z = origin
    ix = 1 / (along[0] if abs(along[0]) > 1e-12 else 1e-12)
    iy = 1 / (along[1] if abs(along[1]) > 1e-12 else 1e-12)
    iz = 1 / (along[2] if abs(along[2]) > 1e-12 else 1e-12)
    nearest, hit, start, inverse = reach, -1, minus(origin, vector(tree.bounds)), (ix, iy, iz)
    stack[0], size = 0, 1
    while size:
        size -= 1
        first, count = unpack_link(stack[np.uint64(size)])  # unsigned, so numba skips its negative-index test
        if count == 0:
            node = np.uint64(first)
            mask = np.int64(_boxes_hit(boxes, node, start, inverse, nearest))
            for slot in range(WIDTH):
                stack[np.uint64(size)] = links[node, slot]
                size += int(mask >> slot & 1)
        for number in range(first, first + count):  # Möller and Trumbore's test
            face = np.uint64(number)
            a = triangles[face, 3], triangles[face, 4], triangles[face, 5]
            b = triangles[face, 6], triangles[face, 7], triangles[face, 8]
            offset = x - triangles[face, 0], y - triangles[face, 1], z - triangles[face, 2]
            p, q = cross(along, b), cross(offset, a)
            determinant = dot(a, p)
            u, v, distance = dot(offset, p) / determinant, dot(along, q) / determinant, dot(b, q) / determinant
            within = (u >= -1e-7) & (u <= 1 + 1e-7) & (v >= -1e-7) & (u + v <= 1 + 1e-7)
            if within & (abs(determinant) >= 1e-14) & (distance >= 0) & (distance < nearest):
                nearest, hit = distance, number
    return nearest, hit


@inner_kernel
def normal_against(normals: Array, face: int, along: Vector) -> Vector:
    """Return a triangle's normal, flipped if need be to face the ray."""
    normal = row_of(normals, face)
    return normal if dot(normal, along) < 0 else scaled(normal, -1.0)


@kernel
def segment_hits(tree: TriangleTree, stack: Array, start: Vector, end: Vector) -> bool:
    return first_hit(tree, stack, start, minus(end, start), 1.0)[1] >= 0


@kernel
def max_z_within(tree: TriangleTree, left: float, right: float, bottom: float, top: float) -> float:
    """Return the greatest z of the triangles that reach between these planes of x and of y, or -inf."""
    boxes, links, triangles = tree.boxes, tree.links, tree.triangles
    front, stack, (x0, y0, z0) = -np.inf, new_stack(), vector(tree.bounds)
    stack[0], size = 0, 1
    while size:
        size -= 1
        first, count = unpack_link(stack[size])
        for slot in range(0 if count else WIDTH):
            in_x = x0 + boxes[first, 0, slot] < right and x0 + boxes[first, 3, slot] > left
            in_y = y0 + boxes[first, 1, slot] < top and y0 + boxes[first, 4, slot] > bottom
            if in_x and in_y and z0 + boxes[first, 5, slot] > front:
                stack[size], size = links[first, slot], size + 1
        for face in range(first, first + count):
            x, y, z, ax, ay, az, bx, by, bz = triangles[face]
            beside = x + min(0.0, ax, bx) >= right or x + max(0.0, ax, bx) <= left
            if not beside and y + min(0.0, ay, by) < top and y + max(0.0, ay, by) > bottom:
                front = max(front, z + max(0.0, az, bz))
    return front


@kernel
def _cast_all(tree: TriangleTree, origins: Array, directions: Array, reach: float) -> tuple[Array, Array]:
    """Cast every ray. `directions` has a row for each ray, or one row for all."""
    distances, normals, stack = np.full(len(origins), np.inf), np.zeros((len(origins), 3)), new_stack()
    for ray in range(len(origins)):
        along = row_of(directions, min(ray, len(directions) - 1))
        distance, face = first_hit(tree, stack, row_of(origins, ray), along, reach)
        if face >= 0:
            distances[ray] = distance
            store_row(normals, ray, normal_against(tree.normals, face, along))
    return distances, normals
