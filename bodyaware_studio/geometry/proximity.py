"""Finds the faces that rays hit, and the places where a mesh's pieces come near each other."""

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel
from bodyaware_studio.geometry.box_tree import WIDTH, unpack_link
from bodyaware_studio.geometry.triangle_tree import TriangleTree, first_hit, new_stack
from bodyaware_studio.geometry.vectors import Vector, add_scaled, clamp, dot, minus, row_of, store_row, vector


@kernel
def faces_hit(tree: TriangleTree, origins: Array, directions: Array, reach: float) -> tuple[Array, Array]:
    """Return how far each of the (n, 3) rays goes, and the mesh's face that it hits, or -1."""
    distances, faces, stack = np.empty(len(origins)), np.empty(len(origins), np.int64), new_stack()
    for ray in range(len(origins)):
        distances[ray], slot = first_hit(tree, stack, row_of(origins, ray), row_of(directions, ray), reach)
        faces[ray] = tree.faces[slot] if slot >= 0 else -1
    return distances, faces


@kernel
def _nearest_on_segment(start: Vector, along: Vector, point: Vector) -> Vector:
    return add_scaled(start, along, clamp(dot(minus(point, start), along) / (dot(along, along) + 1e-30), 0.0, 1.0))


@inner_kernel
def _nearest_on_triangle(triangles: Array, slot: int, point: Vector) -> Vector:
    corner = row_of(triangles, slot)
    a = triangles[slot, 3], triangles[slot, 4], triangles[slot, 5]
    b = triangles[slot, 6], triangles[slot, 7], triangles[slot, 8]
    aa, ab, bb, offset = dot(a, a), dot(a, b), dot(b, b), minus(point, corner)
    determinant = aa * bb - ab * ab + 1e-30
    u = (bb * dot(offset, a) - ab * dot(offset, b)) / determinant
    v = (aa * dot(offset, b) - ab * dot(offset, a)) / determinant
    if u > 0 and v > 0 and u + v < 1:
        return add_scaled(add_scaled(corner, a, u), b, v)
    nearest = _nearest_on_segment(add_scaled(corner, a, 1.0), minus(b, a), point)
    for other in (_nearest_on_segment(corner, a, point), _nearest_on_segment(corner, b, point)):
        if dot(minus(other, point), minus(other, point)) < dot(minus(nearest, point), minus(nearest, point)):
            nearest = other
    return nearest


@kernel
def nearest_on_others(
    tree: TriangleTree, pieces: Array, points: Array, own_pieces: Array, reach: float
) -> tuple[Array, Array]:
    """Return the nearest point within reach on any piece but each point's own, and its face, or -1.

    `pieces` labels the mesh's faces.
    """
    found, faces, stack = np.zeros((len(points), 3)), np.full(len(points), -1), new_stack()
    for row in range(len(points)):
        point, least = row_of(points, row), reach * reach
        local = minus(point, vector(tree.bounds))
        stack[0], size = 0, 1
        while size:
            size -= 1
            first, count = unpack_link(stack[size])
            for slot in range(0 if count else WIDTH):
                is_near = True
                for axis in range(3):
                    low, high = tree.boxes[first, axis, slot], tree.boxes[first, 3 + axis, slot]
                    is_near &= (low - reach < local[axis]) & (local[axis] < high + reach)
                if is_near:
                    stack[size], size = tree.links[first, slot], size + 1
            for slot in range(first, first + count):
                if pieces[tree.faces[slot]] != own_pieces[row]:
                    nearest = _nearest_on_triangle(tree.triangles, slot, point)
                    squared = dot(minus(nearest, point), minus(nearest, point))
                    if squared < least:
                        least, faces[row] = squared, tree.faces[slot]
                        store_row(found, row, nearest)
    return found, faces
