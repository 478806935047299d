"""Vectors as tuples of three floats. In compiled loops they live in registers, where arrays would be allocated."""

import math

import numpy as np

from bodyaware_studio.arrays import Array, kernel

Vector = tuple[float, float, float]
UP, DOWN, BACKWARD, ZERO = (0.0, 1.0, 0.0), (0.0, -1.0, 0.0), (0.0, 0.0, -1.0), (0.0, 0.0, 0.0)


@kernel
def vector(values: Array) -> Vector:
    return values[0], values[1], values[2]


@kernel
def row_of(values: Array, row: int | np.uint64) -> Vector:
    return values[row, 0], values[row, 1], values[row, 2]


@kernel
def store(values: Array, a: Vector) -> None:
    values[0], values[1], values[2] = a


@kernel
def store_row(values: Array, row: int | np.uint64, a: Vector) -> None:
    values[row, 0], values[row, 1], values[row, 2] = a


@kernel
def add_scaled(a: Vector, along: Vector, amount: float) -> Vector:
    return a[0] + amount * along[0], a[1] + amount * along[1], a[2] + amount * along[2]


@kernel
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def scaled(a: Vector, factor: float) -> Vector:
    return factor * a[0], factor * a[1], factor * a[2]


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def length(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@kernel
def direction(a: Vector) -> Vector:
    """Return the unit vector along `a`."""
    return scaled(a, 1 / math.sqrt(dot(a, a) + 1e-30))


@kernel
def rotate(transforms: Array, index: int, a: Vector) -> Vector:
    """Rotate a vector by one of the (n, 3, 4) rigid transforms, without its translation."""
    return (
        transforms[index, 0, 0] * a[0] + transforms[index, 0, 1] * a[1] + transforms[index, 0, 2] * a[2],
        transforms[index, 1, 0] * a[0] + transforms[index, 1, 1] * a[1] + transforms[index, 1, 2] * a[2],
        transforms[index, 2, 0] * a[0] + transforms[index, 2, 1] * a[1] + transforms[index, 2, 2] * a[2],
    )


@kernel
def to_world(transforms: Array, index: int, a: Vector) -> Vector:
    x, y, z = rotate(transforms, index, a)
    return x + transforms[index, 0, 3], y + transforms[index, 1, 3], z + transforms[index, 2, 3]


@kernel
def to_local(transforms: Array, index: int, a: Vector) -> Vector:
    x, y, z = a[0] - transforms[index, 0, 3], a[1] - transforms[index, 1, 3], a[2] - transforms[index, 2, 3]
    return (
        transforms[index, 0, 0] * x + transforms[index, 1, 0] * y + transforms[index, 2, 0] * z,
        transforms[index, 0, 1] * x + transforms[index, 1, 1] * y + transforms[index, 2, 1] * z,
        transforms[index, 0, 2] * x + transforms[index, 1, 2] * y + transforms[index, 2, 2] * z,
    )


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def ease(low: float, high: float, value: float) -> float:
    """Return the `smoothstep` of one number."""
    along = clamp((value - low) / (high - low), 0.0, 1.0)
    return along * along * (3 - 2 * along)
