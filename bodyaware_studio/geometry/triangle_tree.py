"""A bounding-box tree over triangles, for rays cast from inside compiled loops."""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.vectors import Vector, cross, direction, dot, minus, row_of, scaled, store_row

_LEAF_SIZE = 4
STACK_SIZE = 128


class TriangleTree(NamedTuple):
    boxes: Array  # (nodes, 6) float: the low corner, then the high one
    spans: Array  # (nodes, 2) int: a leaf's first triangle and count, or a branch's first child and 0
    triangles: Array  # (m, 9) float: a corner and the two edges from it
    normals: Array  # (m, 3) float; their sign means nothing, as meshes may be wound any way
    faces: Array  # (m,) int: where each triangle stands in the mesh

    @classmethod
    def of(cls, mesh: Mesh) -> "TriangleTree":
        vertices, faces = np.ascontiguousarray(mesh.vertices, float), np.ascontiguousarray(mesh.faces, np.int64)
        boxes, spans, order = _build(vertices, faces)
        return cls(boxes, spans, *_triangles(vertices, faces, order), order)

    def cast(self, origins: Array, along: Array | Vector, reach: float = 5.0) -> tuple[Array, Array]:
        """Distances, inf for a miss, and the normals met, facing the rays. `origins` is (..., 3)."""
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
def _build(vertices: Array, faces: Array) -> tuple[Array, Array, Array]:
    """Splits each node at the middle of its triangles' centres. The boxes are then filled in from the leaves up."""
    count = len(faces)
    bounds, centres = np.empty((count, 6)), np.empty((count, 3), np.float32)
    for face in range(count):
        for axis in range(3):
            a, b, c = vertices[faces[face, 0], axis], vertices[faces[face, 1], axis], vertices[faces[face, 2], axis]
            bounds[face, axis], bounds[face, 3 + axis] = min(a, b, c) - 1e-9, max(a, b, c) + 1e-9
            centres[face, axis] = bounds[face, axis] + bounds[face, 3 + axis]
    order, spans, depths = np.arange(count), np.empty((2 * count, 2), np.int64), np.zeros(2 * count, np.int64)
    spans[0, 0], spans[0, 1] = 0, count
    node, used = 0, 1
    while node < used:
        first, size = spans[node, 0], spans[node, 1]
        if size > _LEAF_SIZE:
            left = _split(centres, order, first, size)
            if left in (0, size) or depths[node] > STACK_SIZE // 2:  # halving bounds the depth
                left = size // 2
            spans[used, 0], spans[used, 1] = first, left
            spans[used + 1, 0], spans[used + 1, 1] = first + left, size - left
            depths[used] = depths[used + 1] = depths[node] + 1
            spans[node, 0], spans[node, 1] = used, 0
            used += 2
        node += 1
    boxes = np.empty((used, 6))
    for node in range(used - 1, -1, -1):
        first, size = spans[node, 0], spans[node, 1]
        for axis in range(3):
            low, high = np.inf, -np.inf
            for slot in range(first, first + size):
                low, high = min(low, bounds[order[slot], axis]), max(high, bounds[order[slot], 3 + axis])
            for child in range(first, first + (0 if size else 2)):
                low, high = min(low, boxes[child, axis]), max(high, boxes[child, 3 + axis])
            boxes[node, axis], boxes[node, 3 + axis] = low, high
    return boxes, spans[:used].copy(), order


@kernel
def _split(centres: Array, order: Array, first: int, size: int) -> int:
    """Brings those below the middle of the widest axis to the front, in both arrays, and counts them."""
    widest, split_axis, middle = -1.0, 0, 0.0
    for axis in range(3):
        low = high = centres[first, axis]
        for slot in range(first, first + size, 1 + size // 16):  # a sample finds the middle well enough
            low, high = min(low, centres[slot, axis]), max(high, centres[slot, axis])
        if high - low > widest:
            widest, split_axis, middle = high - low, axis, (high + low) / 2
    front, back = first, first + size - 1
    while True:
        while front <= back and centres[front, split_axis] < middle:
            front += 1
        while front < back and not centres[back, split_axis] < middle:
            back -= 1
        if front >= back:
            return front - first
        order[front], order[back] = order[back], order[front]
        for axis in range(3):
            centres[front, axis], centres[back, axis] = centres[back, axis], centres[front, axis]


@kernel
def new_stack() -> Array:
    """The scratch space of a search through a tree."""
    return np.empty(STACK_SIZE, np.int64)


@kernel
def _meets_box(boxes: Array, node: np.uint64, origin: Vector, inverse: Vector, reach: float) -> bool:
    x0, x1 = (boxes[node, 0] - origin[0]) * inverse[0], (boxes[node, 3] - origin[0]) * inverse[0]
    y0, y1 = (boxes[node, 1] - origin[1]) * inverse[1], (boxes[node, 4] - origin[1]) * inverse[1]
    z0, z1 = (boxes[node, 2] - origin[2]) * inverse[2], (boxes[node, 5] - origin[2]) * inverse[2]
    return bool(max(min(x0, x1), min(y0, y1), min(z0, z1), 0.0) <= min(max(x0, x1), max(y0, y1), max(z0, z1), reach))


@kernel
def first_hit(tree: TriangleTree, stack: Array, origin: Vector, along: Vector, reach: float) -> tuple[float, int]:
    """How many of the ray's lengths away the first triangle is, and that triangle; -1 if none is in reach."""
    boxes, spans, triangles = tree.boxes, tree.spans, tree.triangles
    x, y, z = origin
    ix = 1 / (along[0] if abs(along[0]) > 1e-12 else 1e-12)
    iy = 1 / (along[1] if abs(along[1]) > 1e-12 else 1e-12)
    iz = 1 / (along[2] if abs(along[2]) > 1e-12 else 1e-12)
    nearest, hit, inverse = reach, -1, (ix, iy, iz)
    stack[0], size = 0, int(_meets_box(boxes, np.uint64(0), origin, inverse, nearest))
    while size:
        size -= 1
        node = np.uint64(stack[np.uint64(size)])  # unsigned, or each index is tested for counting from the end
        first, count = spans[node, 0], spans[node, 1]
        if count == 0:  # with no branch on the two tests, whose outcomes no processor can predict
            stack[np.uint64(size)] = first
            size += _meets_box(boxes, np.uint64(first), origin, inverse, nearest)
            stack[np.uint64(size)] = first + 1
            size += _meets_box(boxes, np.uint64(first + 1), origin, inverse, nearest)
        for number in range(first, first + count):  # Möller and Trumbore's test
            face = np.uint64(number)
            a = triangles[face, 3], triangles[face, 4], triangles[face, 5]
            b = triangles[face, 6], triangles[face, 7], triangles[face, 8]
            p = cross(along, b)
            determinant = dot(a, p)
            if abs(determinant) < 1e-14:
                continue
            offset = x - triangles[face, 0], y - triangles[face, 1], z - triangles[face, 2]
            u = dot(offset, p) / determinant
            if u < -1e-7 or u > 1 + 1e-7:
                continue
            q = cross(offset, a)
            v, distance = dot(along, q) / determinant, dot(b, q) / determinant
            if v >= -1e-7 and u + v <= 1 + 1e-7 and 0 <= distance < nearest:
                nearest, hit = distance, number
    return nearest, hit


@kernel
def facing(normals: Array, face: int, along: Vector) -> Vector:
    """A triangle's normal, turned against a ray."""
    normal = row_of(normals, face)
    return normal if dot(normal, along) < 0 else scaled(normal, -1.0)


@kernel
def crosses(tree: TriangleTree, stack: Array, start: Vector, end: Vector) -> bool:
    return first_hit(tree, stack, start, minus(end, start), 1.0)[1] >= 0


@kernel
def foremost(tree: TriangleTree, left: float, right: float, bottom: float, top: float) -> float:
    """The greatest z of the triangles that reach between these planes of x and of y, or -inf."""
    boxes, spans, triangles = tree.boxes, tree.spans, tree.triangles
    front, stack = -np.inf, new_stack()
    stack[0], size = 0, 1
    while size:
        size -= 1
        node = stack[size]
        if boxes[node, 5] <= front or max(boxes[node, 0] - right, left - boxes[node, 3]) >= 0:
            continue
        if max(boxes[node, 1] - top, bottom - boxes[node, 4]) >= 0:
            continue
        first, count = spans[node, 0], spans[node, 1]
        if count == 0:
            stack[size], stack[size + 1] = first, first + 1
            size += 2
        for face in range(first, first + count):
            x, y, z, ax, ay, az, bx, by, bz = triangles[face]
            beside = x + min(0.0, ax, bx) >= right or x + max(0.0, ax, bx) <= left
            if not beside and y + min(0.0, ay, by) < top and y + max(0.0, ay, by) > bottom:
                front = max(front, z + max(0.0, az, bz))
    return front


@kernel
def _cast_all(tree: TriangleTree, origins: Array, directions: Array, reach: float) -> tuple[Array, Array]:
    """`directions` has a row for each ray, or one for all."""
    distances, normals, stack = np.full(len(origins), np.inf), np.zeros((len(origins), 3)), new_stack()
    for ray in range(len(origins)):
        along = row_of(directions, min(ray, len(directions) - 1))
        distance, face = first_hit(tree, stack, row_of(origins, ray), along, reach)
        if face >= 0:
            distances[ray] = distance
            store_row(normals, ray, facing(tree.normals, face, along))
    return distances, normals
