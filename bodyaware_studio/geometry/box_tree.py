"""Builds a bounding volume hierarchy over triangles. A node holds eight boxes, which a processor tests at once."""

import numpy as np

from bodyaware_studio.arrays import Array, kernel

WIDTH = 8
MAX_DEPTH = 128
_LEAF_SIZE = 4
_SLACK = 1e-4  # of the mesh's size: more than single precision loses of a ray from a hundred times as far
_FAR_AWAY = 1e20  # where a node's unused boxes lie


def box_tree(vertices: Array, faces: Array) -> tuple[Array, Array, Array, Array]:
    """Return the box round all the faces, each node's boxes and links, and the faces in the leaves' order."""
    if not len(faces):  # the kernels check no index
        raise ValueError("the mesh has no faces")
    boxes, spans, order = _binary_tree(vertices, faces)
    return boxes[0].copy(), *_widen(boxes, spans), order


@kernel
def refitted_boxes(vertices: Array, faces: Array, boxes: Array, links: Array, order: Array) -> tuple[Array, Array]:
    """Return the box round all the faces and each node's boxes, after the vertices of a tree's mesh have moved."""
    bounds = np.array([np.inf, np.inf, np.inf, -np.inf, -np.inf, -np.inf])
    for vertex in range(len(vertices)):
        for axis in range(3):
            bounds[axis] = min(bounds[axis], vertices[vertex, axis] - 1e-9)
            bounds[3 + axis] = max(bounds[3 + axis], vertices[vertex, axis] + 1e-9)
    slack, moved = _SLACK * (bounds[3:] - bounds[:3]).max(), boxes.copy()
    for node in range(len(links) - 1, -1, -1):  # a node's children come after it
        for slot in range(WIDTH):
            first, count = unpack_link(links[node, slot])
            for axis in range(3 if boxes[node, 0, slot] < _FAR_AWAY / 2 else 0):
                low, high = np.inf, -np.inf
                for face in range(first, first + count):
                    for corner in range(3):
                        along = vertices[faces[order[face], corner], axis] - bounds[axis]
                        low, high = min(low, along - slack), max(high, along + slack)
                for child in range(0 if count else WIDTH):
                    if boxes[first, 0, child] < _FAR_AWAY / 2:
                        low, high = min(low, moved[first, axis, child]), max(high, moved[first, 3 + axis, child])
                moved[node, axis, slot], moved[node, 3 + axis, slot] = low, high
    return bounds, moved


@kernel
def unpack_link(link: int) -> tuple[int, int]:
    """Return a leaf's first triangle and its count of triangles, or a node's index and 0."""
    return link >> 3, link & 7


@kernel
def _pack_link(first: int, count: int) -> int:
    return first << 3 | count


@kernel
def _binary_tree(vertices: Array, faces: Array) -> tuple[Array, Array, Array]:
    """Build a binary tree, splitting each node at the middle of its triangles' centres. Return boxes, spans and order.

    A leaf's span is its first triangle and its count of triangles. A branch's span is its first child and 0.
    """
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
            if left in (0, size) or depths[node] > MAX_DEPTH // 2:  # halving bounds the depth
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
    """Move the triangles below the middle of the widest axis to the front of both arrays, and return their count."""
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
def _widen(boxes: Array, spans: Array) -> tuple[Array, Array]:
    """Collapse the binary tree into nodes of `WIDTH` children, and return their boxes and links.

    The boxes are relative to the root's low corner, so that single precision serves however far off the mesh is.
    """
    capacity = len(spans) // 2 + 1
    wide, links = np.empty((capacity, 6, WIDTH), np.float32), np.empty((capacity, WIDTH), np.int64)
    roots, children = np.zeros(capacity, np.int64), np.empty(WIDTH, np.int64)
    slack, node, used = _SLACK * (boxes[0, 3:] - boxes[0, :3]).max(), 0, 1
    while node < used:
        count = _gather_children(boxes, spans, roots[node], children)
        for slot in range(count):
            child = children[slot]
            for axis in range(3):
                wide[node, axis, slot] = boxes[child, axis] - boxes[0, axis] - slack
                wide[node, 3 + axis, slot] = boxes[child, 3 + axis] - boxes[0, axis] + slack
            if spans[child, 1]:
                links[node, slot] = _pack_link(spans[child, 0], spans[child, 1])
            else:
                links[node, slot], roots[used], used = _pack_link(used, 0), child, used + 1
        for slot in range(count, WIDTH):
            links[node, slot] = _pack_link(0, 1)
            for side in range(6):
                wide[node, side, slot] = _FAR_AWAY
        node += 1
    return wide[:used].copy(), links[:used].copy()


@kernel
def _gather_children(boxes: Array, spans: Array, root: int, children: Array) -> int:
    """Fill `children` with nodes that make up the root, expanding the largest first, and return their count."""
    children[0] = root
    for count in range(1, WIDTH):
        largest, largest_area = -1, -1.0
        for slot in range(count):
            node = children[slot]
            x, y, z = boxes[node, 3] - boxes[node, 0], boxes[node, 4] - boxes[node, 1], boxes[node, 5] - boxes[node, 2]
            area = x * y + y * z + z * x
            if spans[node, 1] == 0 and area > largest_area:
                largest, largest_area = slot, area
        if largest < 0:
            return count
        for slot in range(count, largest + 1, -1):
            children[slot] = children[slot - 1]
        children[largest] = spans[children[largest], 0]
        children[largest + 1] = children[largest] + 1
    return WIDTH
