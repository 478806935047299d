"""Axis-angle rotations, compiled so that other kernels can call them."""

import numpy as np

from bodyaware_studio.arrays import Array, kernel


@kernel
def _series(vector: Array, linear: float, quadratic: float) -> Array:
    """Return I + linear K + quadratic K², where K is the matrix of the cross product with `vector`."""
    x, y, z = vector[0], vector[1], vector[2]
    diagonal = 1.0 - quadratic * (x * x + y * y + z * z)
    result = np.empty((3, 3))
    for row in range(3):
        for column in range(3):
            result[row, column] = quadratic * vector[row] * vector[column]
        result[row, row] += diagonal
        after, before = (row + 1) % 3, (row + 2) % 3
        result[row, after] -= linear * vector[before]
        result[row, before] += linear * vector[after]
    return result


@kernel
def _angle(vector: Array) -> float:
    return max(np.sqrt(vector[0] ** 2 + vector[1] ** 2 + vector[2] ** 2), 1e-4)


@kernel
def rotation_matrix(vector: Array) -> Array:
    angle = _angle(vector)
    return _series(vector, np.sin(angle) / angle, (1 - np.cos(angle)) / angle**2)


@kernel
def rotation_jacobian(vector: Array) -> Array:
    """Return the (3, 3) left Jacobian, whose column i is the angular velocity caused by raising `vector[i]`."""
    angle = _angle(vector)
    return _series(vector, (1 - np.cos(angle)) / angle**2, (angle - np.sin(angle)) / angle**3)


@kernel
def compose(first: Array, second: Array) -> Array:
    """Return the product of two 3 × 3 matrices, without the cost of a BLAS call."""
    result = np.zeros((3, 3))
    for row in range(3):
        for column in range(3):
            for inner in range(3):
                result[row, column] += first[row, inner] * second[inner, column]
    return result


@kernel
def rotation_vector(matrix: Array) -> Array:
    """Return the axis-angle vector of a rotation by less than half a turn."""
    axis = np.array([matrix[2, 1] - matrix[1, 2], matrix[0, 2] - matrix[2, 0], matrix[1, 0] - matrix[0, 1]])
    twice_sine = _angle(axis)
    return axis * (np.arctan2(twice_sine, matrix[0, 0] + matrix[1, 1] + matrix[2, 2] - 1) / twice_sine)


def rotation_between(source: Array, target: Array) -> Array:
    """Return the matrix of the smallest rotation that points `source` along `target`."""
    axis = np.cross(source, target)
    sine = np.linalg.norm(axis)
    return rotation_matrix(axis / max(sine, 1e-12) * np.arctan2(sine, source @ target))
