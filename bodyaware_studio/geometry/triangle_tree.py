"""A bounding-box tree over triangles, for rays cast from inside compiled loops."""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.geometry.mesh import Mesh, face_area_vectors, unit

_LEAF_SIZE = 4
STACK_SIZE = 128


class TriangleTree(NamedTuple):
    boxes: Array  # (nodes, 6) float: the low corner, then the high one
    spans: Array  # (nodes, 2) int: a leaf's first triangle and count, or a branch's first child and 0
    triangles: Array  # (m, 9) float: a corner and the two edges from it
    normals: Array  # (m, 3) float; their sign means nothing, as meshes may be wound any way

    @classmethod
    def of(cls, mesh: Mesh) -> "TriangleTree":
        vertices, faces = np.ascontiguousarray(mesh.vertices, float), np.ascontiguousarray(mesh.faces, np.int64)
        corners = vertices[faces]
        boxes, spans, order = _build(corners)
        corners = corners[order]
        corners[:, 1:] -= corners[:, :1]
        return cls(boxes, spans, corners.reshape(-1, 9), unit(face_area_vectors(vertices, faces))[order])

    def cast(
        self, origins: Array, direction: Array | tuple[float, float, float], reach: float = 5.0
    ) -> tuple[Array, Array]:
        """Distances, inf for a miss, and the normals met, facing the rays. `origins` is (..., 3)."""
        directions = np.array(np.broadcast_to(direction, origins.shape), float).reshape(-1, 3)
        distances, normals = _cast_all(self, np.ascontiguousarray(origins, float).reshape(-1, 3), directions, reach)
        return distances.reshape(origins.shape[:-1]), normals.reshape(origins.shape)

    def crossings(self, starts: Array, ends: Array) -> Array:
        """Whether each segment meets a triangle. `starts` and `ends` broadcast to (..., 3)."""
        starts, ends = np.broadcast_arrays(starts, ends)
        return _cross_all(self, np.array(starts, float).reshape(-1, 3), (ends - starts).reshape(-1, 3)).reshape(
            starts.shape[:-1]
        )


@kernel
def _build(corners: Array) -> tuple[Array, Array, Array]:
    count = len(corners)
    bounds = np.empty((count, 6))
    for face in range(count):
        for axis in range(3):
            a, b, c = corners[face, 0, axis], corners[face, 1, axis], corners[face, 2, axis]
            bounds[face, axis], bounds[face, 3 + axis] = min(a, b, c) - 1e-9, max(a, b, c) + 1e-9
    order = np.arange(count)
    boxes, spans = np.empty((2 * count, 6)), np.empty((2 * count, 2), np.int64)
    depths = np.zeros(2 * count, np.int64)
    spans[0, 0], spans[0, 1] = 0, count
    node, used = 0, 1
    while node < used:
        first, size = spans[node, 0], spans[node, 1]
        widest, split_axis, middle = -1.0, 0, 0.0
        for axis in range(3):
            low, high, lowest_centre, highest_centre = np.inf, -np.inf, np.inf, -np.inf
            for slot in range(first, first + size):
                start, end = bounds[order[slot], axis], bounds[order[slot], 3 + axis]
                low, high = min(low, start), max(high, end)
                lowest_centre, highest_centre = min(lowest_centre, start + end), max(highest_centre, start + end)
            boxes[node, axis], boxes[node, 3 + axis] = low, high
            if highest_centre - lowest_centre > widest:
                widest, split_axis, middle = highest_centre - lowest_centre, axis, (highest_centre + lowest_centre) / 2
        if size > _LEAF_SIZE:
            left = 0
            for slot in range(first, first + size):
                if bounds[order[slot], split_axis] + bounds[order[slot], 3 + split_axis] < middle:
                    order[slot], order[first + left] = order[first + left], order[slot]
                    left += 1
            if left in (0, size) or depths[node] > STACK_SIZE // 2:  # halving bounds the depth
                left = size // 2
            spans[used, 0], spans[used, 1] = first, left
            spans[used + 1, 0], spans[used + 1, 1] = first + left, size - left
            depths[used] = depths[used + 1] = depths[node] + 1
            spans[node, 0], spans[node, 1] = used, 0
            used += 2
        node += 1
    return boxes[:used].copy(), spans[:used].copy(), order


@kernel
def first_hit(
    tree: TriangleTree, stack: Array, x: float, y: float, z: float, dx: float, dy: float, dz: float, reach: float
) -> tuple[float, int]:
    """How many of the ray's lengths away the first triangle is, and that triangle; -1 if none is in reach."""
    boxes, spans, triangles, _ = tree
    ix = 1 / (dx if abs(dx) > 1e-12 else 1e-12)
    iy = 1 / (dy if abs(dy) > 1e-12 else 1e-12)
    iz = 1 / (dz if abs(dz) > 1e-12 else 1e-12)
    nearest, hit = reach, -1
    stack[0], size = 0, 1
    while size:
        size -= 1
        node = stack[size]
        x0, x1 = (boxes[node, 0] - x) * ix, (boxes[node, 3] - x) * ix
        y0, y1 = (boxes[node, 1] - y) * iy, (boxes[node, 4] - y) * iy
        z0, z1 = (boxes[node, 2] - z) * iz, (boxes[node, 5] - z) * iz
        if max(min(x0, x1), min(y0, y1), min(z0, z1), 0.0) > min(max(x0, x1), max(y0, y1), max(z0, z1), nearest):
            continue
        first, count = spans[node, 0], spans[node, 1]
        if count == 0:
            stack[size], stack[size + 1] = first, first + 1
            size += 2
        for face in range(first, first + count):  # Möller and Trumbore's test
            ax, ay, az = triangles[face, 3], triangles[face, 4], triangles[face, 5]
            bx, by, bz = triangles[face, 6], triangles[face, 7], triangles[face, 8]
            px, py, pz = dy * bz - dz * by, dz * bx - dx * bz, dx * by - dy * bx
            determinant = ax * px + ay * py + az * pz
            if abs(determinant) < 1e-14:
                continue
            sx, sy, sz = x - triangles[face, 0], y - triangles[face, 1], z - triangles[face, 2]
            u = (sx * px + sy * py + sz * pz) / determinant
            if u < -1e-7 or u > 1 + 1e-7:
                continue
            qx, qy, qz = sy * az - sz * ay, sz * ax - sx * az, sx * ay - sy * ax
            v = (dx * qx + dy * qy + dz * qz) / determinant
            distance = (bx * qx + by * qy + bz * qz) / determinant
            if v >= -1e-7 and u + v <= 1 + 1e-7 and 0 <= distance < nearest:
                nearest, hit = distance, face
    return nearest, hit


@kernel
def _cross_all(tree: TriangleTree, starts: Array, spans: Array) -> Array:
    crossed, stack = np.empty(len(starts), np.bool_), np.empty(STACK_SIZE, np.int64)
    for i in range(len(starts)):
        crossed[i] = (
            first_hit(
                tree, stack, starts[i, 0], starts[i, 1], starts[i, 2], spans[i, 0], spans[i, 1], spans[i, 2], 1.0
            )[1]
            >= 0
        )
    return crossed


@kernel
def _cast_all(tree: TriangleTree, origins: Array, directions: Array, reach: float) -> tuple[Array, Array]:
    distances, normals = np.full(len(origins), np.inf), np.zeros((len(origins), 3))
    stack = np.empty(STACK_SIZE, np.int64)
    for ray in range(len(origins)):
        dx, dy, dz = directions[ray, 0], directions[ray, 1], directions[ray, 2]
        distance, face = first_hit(tree, stack, origins[ray, 0], origins[ray, 1], origins[ray, 2], dx, dy, dz, reach)
        if face >= 0:
            distances[ray] = distance
            along = tree.normals[face, 0] * dx + tree.normals[face, 1] * dy + tree.normals[face, 2] * dz
            for axis in range(3):
                normals[ray, axis] = -np.sign(along) * tree.normals[face, axis]
    return distances, normals
