"""Plane sections of a mesh: their outline, their girth and their radii."""

import numpy as np

from bodyaware_studio.arrays import Array, kernel


def plane_frame(normal: Array) -> Array:
    """Return a plane's (3, 3) frame, whose rows are its front (towards +Z), its side and its normal."""
    normal = normal / np.linalg.norm(normal)
    front = np.array([0.0, 0.0, 1.0]) - normal[2] * normal
    front /= np.linalg.norm(front)
    return np.array([front, np.cross(normal, front), normal])


@kernel
def section(vertices: Array, faces: Array, origin: Array, frame: Array) -> tuple[Array, Array]:
    """Cut faces with a plane. Return (k, 2, 2) segments in the plane's frame, and the index of each one's face."""
    segments = np.empty((len(faces), 2, 2))
    cut_faces = np.empty(len(faces), np.int64)
    level = origin[0] * frame[2, 0] + origin[1] * frame[2, 1] + origin[2] * frame[2, 2]
    heights = np.empty(3)
    count = 0
    for face in range(len(faces)):
        for corner in range(3):
            v = faces[face, corner]
            heights[corner] = (
                vertices[v, 0] * frame[2, 0] + vertices[v, 1] * frame[2, 1] + vertices[v, 2] * frame[2, 2]
            ) - level
        end = 0
        for corner in range(3):
            following = (corner + 1) % 3
            if (heights[corner] > 0) == (heights[following] > 0):
                continue
            along = heights[corner] / (heights[corner] - heights[following])
            a, b = faces[face, corner], faces[face, following]
            segments[count, end, 0] = segments[count, end, 1] = 0.0
            for axis in range(3):
                offset = vertices[a, axis] + along * (vertices[b, axis] - vertices[a, axis]) - origin[axis]
                segments[count, end, 0] += offset * frame[0, axis]
                segments[count, end, 1] += offset * frame[1, axis]
            end += 1
        if end == 2:
            cut_faces[count] = face
            count += 1
    return segments[:count], cut_faces[:count]


@kernel
def hull_perimeter(points: Array) -> float:
    """Return the perimeter of the convex hull of (n, 2) points, which is what a tape pulled tight reads."""
    order = np.argsort(points[:, 0] + 1e-7 * points[:, 1])
    chain = np.empty(len(points), np.int64)
    length = 0.0
    for side in (1.0, -1.0):  # Andrew's monotone chain: the lower hull, then the upper
        size = 0
        for c in order:
            # A repeated point has no direction from its duplicate, and would keep a dent in the hull.
            last = chain[size - 1] if size else c
            if size and abs(points[c, 0] - points[last, 0]) + abs(points[c, 1] - points[last, 1]) < 1e-7:
                continue
            while size >= 2:
                a, b = chain[size - 2], chain[size - 1]
                ux, uy = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
                vx, vy = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1]
                if side * (ux * vy - uy * vx) > 0:
                    break
                size -= 1
            chain[size] = c
            size += 1
        for link in range(1, size):
            a, b = chain[link - 1], chain[link]
            length += np.hypot(points[b, 0] - points[a, 0], points[b, 1] - points[a, 1])
    return length


@kernel
def section_radii(segments: Array, count: int) -> Array:
    """Return the distances from the origin to the outline at `count` equal angles, or inf through a gap."""
    radii = np.full(count, np.inf)
    for ray in range(count):
        cosine, sine = np.cos(2 * np.pi * ray / count), np.sin(2 * np.pi * ray / count)
        for index in range(len(segments)):
            ax, ay = segments[index, 0, 0], segments[index, 0, 1]
            bx, by = segments[index, 1, 0], segments[index, 1, 1]
            side_a, side_b = cosine * ay - sine * ax + 1e-9, cosine * by - sine * bx + 1e-9
            if (side_a > 0) == (side_b > 0):
                continue
            along = side_a / (side_a - side_b)
            distance = cosine * (ax + along * (bx - ax)) + sine * (ay + along * (by - ay))
            if 0 < distance < radii[ray]:
                radii[ray] = distance
    return radii
