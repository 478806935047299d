"""Fits the rigged body to predicted slices, which gives them a head, hands, feet and a skeleton."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.measurements import CROSS_SECTIONS, GIRTHS, INDEX, QUANTITIES
from bodyaware_studio.body.shaper import Shaper
from bodyaware_studio.body.slices import PARTS, Slicer, Slices, flatten
from bodyaware_studio.body.tape import Tape
from bodyaware_studio.body.tuning import gain, slopes
from bodyaware_studio.geometry.mesh import diffuse

SLOPES_RESOURCE = "rig-slopes"
# Slices say how thick the body is; these say how long it is.
_LENGTHS = [INDEX[name] for name in QUANTITIES if name not in (*GIRTHS, *CROSS_SECTIONS, "weight")]
_LENGTH_TOLERANCE_M = 0.004
_RADIUS_TOLERANCE_M = 0.012  # loose, since there are thousands of radii and their errors go together
_BLUR_M = 0.022


def _read(shaper: Shaper, tape: Tape, slicer: Slicer, controls: Array) -> Array:
    reading = tape.read(shaper.figure(controls))
    return np.concatenate([reading.values, flatten(slicer.cut(reading.standing))])


def rig_slopes(anatomy: Anatomy, mean: Array) -> Array:
    """How each measurement and radius moves with each control. It takes over a second, so our model's is shipped."""
    return slopes(partial(_read, Shaper(anatomy), Tape(anatomy), Slicer(anatomy)), mean)


class RigFit:
    def __init__(
        self, shaper: Shaper, tape: Tape, slicer: Slicer, mean: Array, covariance: Array, jacobian: Array
    ) -> None:
        self._shaper, self._tape, self._slicer = shaper, tape, slicer
        at_mean = _read(shaper, tape, slicer, mean)
        self.tape_jacobian = jacobian[: len(QUANTITIES)]
        rows = np.concatenate([_LENGTHS, np.arange(len(QUANTITIES), len(at_mean))])
        self._mean, self._at_mean, self._jacobian = mean, at_mean[rows], jacobian[rows]
        squareness, self._spread = self._correspondence(tape.stand(shaper.figure(mean)))
        tolerances = np.concatenate([np.full(len(_LENGTHS), _LENGTH_TOLERANCE_M), _RADIUS_TOLERANCE_M / squareness])
        self._gain = gain(self._jacobian, covariance, tolerances)

    def fit(self, slices: Slices, values: Array, prior: Array) -> tuple[Array, Array]:
        """The controls that best give these slices and lengths, and the (n, 3) smooth remainder."""
        radii = flatten(slices)
        at_prior = self._at_mean + self._jacobian @ (prior - self._mean)
        controls = prior + self._gain @ (np.concatenate([values[_LENGTHS], radii]) - at_prior)
        missed = radii - flatten(self._slicer.cut(self._tape.stand(self._shaper.figure(controls))))
        anatomy = self._shaper.anatomy
        return controls, diffuse(self._spread @ missed, anatomy.neighbours, 3)[:, None] * anatomy.rest_normals

    def _correspondence(self, standing: Array) -> tuple[Array, sparse.csr_array]:
        """How squarely each radius meets the skin, and the matrix that spreads radii over vertices."""
        anatomy, slices = self._shaper.anatomy, self._slicer.cut(standing)
        folded = np.column_stack([np.abs(standing[:, 0]), standing[:, 1:]])
        normals = anatomy.smooth_normals(standing)
        squareness, blocks = [], []
        for part in PARTS:
            points = self._slicer.points(part, slices, standing).reshape(-1, 3)
            own = np.unique(anatomy.part_faces[part.name])
            gaps, nearest = KDTree(standing[own]).query(points)
            facing = np.einsum("ij,ij->i", normals[own[nearest]], self._slicer.rays(part).reshape(-1, 3))
            squareness.append(np.clip(facing, 0.05, 1) ** 2 * np.where(gaps < 0.025, 1, 0.01))
            points[:, 0] = np.abs(points[:, 0])
            pairs = KDTree(folded).sparse_distance_matrix(KDTree(points), 2 * _BLUR_M, output_type="ndarray")
            same_way = np.einsum("ij,ij->i", normals[pairs["i"], 1:], normals[own[nearest]][pairs["j"], 1:]) > -0.1
            weights = np.exp(-((pairs["v"] / _BLUR_M) ** 2)) * same_way * squareness[-1][pairs["j"]]
            blocks.append(sparse.csr_array((weights, (pairs["i"], pairs["j"])), shape=(len(standing), len(points))))
        kernel, trust = sparse.hstack(blocks, format="csr"), np.concatenate(squareness)
        # The 3 makes the remainder fade out where slices end.
        return trust, sparse.csr_array(
            sparse.diags_array(1 / (kernel.sum(axis=1) + 3)) @ kernel.multiply(np.sqrt(trust))
        )
