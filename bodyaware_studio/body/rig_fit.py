"""Fits the rigged body to predicted slices, which gives them a head, hands, feet and a skeleton."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.measurements import CROSS_SECTIONS, GIRTHS, INDEX, QUANTITIES
from bodyaware_studio.body.shaper import Shaper
from bodyaware_studio.body.slices import BODY_PARTS, Slicer, Slices, flatten_slices
from bodyaware_studio.body.tape import Tape
from bodyaware_studio.body.tuning import gain_matrix, numeric_jacobian
from bodyaware_studio.geometry.mesh import diffuse

JACOBIAN_RESOURCE = "rig-slopes"
# The slices give the body's thickness, and these quantities give its lengths.
_LENGTHS = [INDEX[name] for name in QUANTITIES if name not in (*GIRTHS, *CROSS_SECTIONS, "weight")]
_LENGTH_TOLERANCE_M = 0.004
_RADIUS_TOLERANCE_M = 0.012  # loose, since there are thousands of radii and their errors are correlated
_BLUR_M = 0.022


def _measure(shaper: Shaper, tape: Tape, slicer: Slicer, controls: Array, age: float | None = None) -> Array:
    reading = tape.read(shaper.figure(controls, age=age))
    return np.concatenate([reading.values, flatten_slices(slicer.cut(reading.standing))])


def rig_jacobian(anatomy: Anatomy, mean: Array) -> Array:
    """Return the Jacobian of the quantities and radii in the controls. It takes a second, so our model's is shipped."""
    return numeric_jacobian(partial(_measure, Shaper(anatomy), Tape(anatomy), Slicer(anatomy)), mean)


class RigFit:
    """A linear least-squares fit of a `Shaper`'s controls, linearised about the `mean` controls."""

    def __init__(
        self, shaper: Shaper, tape: Tape, slicer: Slicer, mean: Array, covariance: Array, jacobian: Array
    ) -> None:
        self._shaper, self._tape, self._slicer = shaper, tape, slicer
        at_mean = _measure(shaper, tape, slicer, mean)
        rows = np.concatenate([_LENGTHS, np.arange(len(QUANTITIES), len(at_mean))])
        self._rows = rows
        self._mean, self._at_mean, self._jacobian = mean, at_mean[rows], jacobian[rows]
        alignments, self._spread = self._correspondence(tape.stand(shaper.figure(mean)))
        tolerances = np.concatenate([np.full(len(_LENGTHS), _LENGTH_TOLERANCE_M), _RADIUS_TOLERANCE_M / alignments])
        self._gain = gain_matrix(self._jacobian, covariance, tolerances)

    def fit(self, slices: Slices, values: Array, prior: Array, age: float | None) -> tuple[Array, Array]:
        """Return the controls that best give these slices and lengths, and the smooth (n, 3) residual of the skin."""
        radii = flatten_slices(slices)
        at_prior = self._at_mean + self._jacobian @ (prior - self._mean)
        if age is not None:  # the Jacobian does not cover the change with age
            at_prior = _measure(self._shaper, self._tape, self._slicer, prior, age)[self._rows]
        controls = prior + self._gain @ (np.concatenate([values[_LENGTHS], radii]) - at_prior)
        errors = radii - flatten_slices(self._slicer.cut(self._tape.stand(self._shaper.figure(controls, age=age))))
        anatomy = self._shaper.anatomy
        return controls, diffuse(self._spread @ errors, anatomy.neighbours, 3)[:, None] * anatomy.rest_normals

    def _correspondence(self, standing: Array) -> tuple[Array, sparse.csr_array]:
        """Return how well each radius aligns with the skin's normal, and the matrix that spreads radii to vertices."""
        anatomy, slices = self._shaper.anatomy, self._slicer.cut(standing)
        mirrored = np.column_stack([np.abs(standing[:, 0]), standing[:, 1:]])
        normals = anatomy.smooth_normals(standing)
        alignments, blocks = [], []
        for part in BODY_PARTS:
            points = self._slicer.points(part, slices, standing).reshape(-1, 3)
            part_vertices = np.unique(anatomy.part_faces[part.name])
            gaps, nearest = KDTree(standing[part_vertices]).query(points)
            hit_normals = normals[part_vertices[nearest]]
            facing = np.einsum("ij,ij->i", hit_normals, self._slicer.rays(part).reshape(-1, 3))
            alignments.append(np.clip(facing, 0.05, 1) ** 2 * np.where(gaps < 0.025, 1, 0.01))
            points[:, 0] = np.abs(points[:, 0])
            pairs = KDTree(mirrored).sparse_distance_matrix(KDTree(points), 2 * _BLUR_M, output_type="ndarray")
            same_side = np.einsum("ij,ij->i", normals[pairs["i"], 1:], hit_normals[pairs["j"], 1:]) > -0.1
            weights = np.exp(-((pairs["v"] / _BLUR_M) ** 2)) * same_side * alignments[-1][pairs["j"]]
            blocks.append(sparse.csr_array((weights, (pairs["i"], pairs["j"])), shape=(len(standing), len(points))))
        kernel, alignment = sparse.hstack(blocks, format="csr"), np.concatenate(alignments)
        fading = sparse.diags_array(1 / (kernel.sum(axis=1) + 3))  # the 3 fades the residual out where slices end
        return alignment, sparse.csr_array(fading @ kernel.multiply(np.sqrt(alignment)))
