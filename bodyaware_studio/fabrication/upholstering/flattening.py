"""Lays a curved patch of cloth flat with as little stretch as it can, and with none along its edges."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from bodyaware_studio.arrays import Array

_EDGE_STIFFNESS = 3000.0  # of the threads on the boundary over the others, so that both sides of a seam keep its length
_DAMPING = 1e-3  # fixes the patch's place and direction, which its lengths leave free
_MOST_ROUNDS, _SETTLED_M = 30, 2e-5


def _threads(rows: int, columns: int) -> tuple[Array, Array]:
    """Return the (n, 2) nodes that each side and diagonal of a grid's cells joins, and the stiffness of each."""
    grid = np.arange(rows * columns).reshape(rows, columns)
    along, across = np.ones((rows - 1, columns)), np.ones((rows, columns - 1))
    along[:, [0, -1]] = across[[0, -1]] = _EDGE_STIFFNESS
    diagonal = np.ones((rows - 1, columns - 1))
    families = [
        (grid[:-1], grid[1:], along),
        (grid[:, :-1], grid[:, 1:], across),
        (grid[:-1, :-1], grid[1:, 1:], diagonal),
        (grid[1:, :-1], grid[:-1, 1:], diagonal),
    ]
    starts, ends, stiffness = (np.concatenate([each[column].ravel() for each in families]) for column in range(3))
    return np.column_stack([starts, ends]), stiffness


def flatten(points: Array, guess: Array) -> Array:
    """Return the (rows, columns, 2) flat places of a (rows, columns, 3) grid, by Newton's method from a guess."""
    pairs, stiffness = _threads(*points.shape[:2])
    true = np.linalg.norm(np.diff(points.reshape(-1, 3)[pairs], axis=1)[:, 0], axis=1)
    weights, flat = np.sqrt(stiffness / true), guess.reshape(-1, 2).copy()
    entries = np.repeat(np.arange(len(pairs)), 4), (2 * pairs[:, :, None] + [0, 1]).ravel()
    for _ in range(_MOST_ROUNDS):
        runs = flat[pairs[:, 1]] - flat[pairs[:, 0]]
        lengths = np.linalg.norm(runs, axis=1)
        pulls = (weights / lengths)[:, None] * runs
        # A taut thread also resists being turned. Without that, the steps overshoot at the corners.
        turns = np.sqrt(np.maximum(1 - true / lengths, 0))[:, None] * pulls[:, ::-1] * [1, -1]
        slopes, tautness = (sparse.csr_array((np.hstack([-each, each]).ravel(), entries)) for each in (pulls, turns))
        system = slopes.T @ slopes + tautness.T @ tautness + _DAMPING * sparse.eye_array(flat.size)
        step = spsolve(system.tocsc(), slopes.T @ (weights * (true - lengths)), "MMD_AT_PLUS_A")
        flat += step.reshape(-1, 2)
        if np.abs(step).max() < _SETTLED_M:
            break
    return flat.reshape(guess.shape)
