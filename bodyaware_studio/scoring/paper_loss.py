"""Blinn et al.'s comfort loss (their section 5.1): least-squares forces in a coarse body of tetrahedra."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.figure import STANDING_POSE
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.geometry.mesh import face_area_vectors
from bodyaware_studio.geometry.tetrahedra import boundary_faces, tetrahedron_volumes
from bodyaware_studio.shipped import load_arrays
from bodyaware_studio.simulation.scene import SupportKind
from bodyaware_studio.simulation.sit import BodyAtRest

TETRAHEDRA_RESOURCE = "body-tetrahedra"
_FOLLOWED_VERTICES = 24
_RIDGE = 1e-8  # picks the smallest forces where the equations leave a choice


@dataclass(frozen=True, eq=False)
class _TetMesh:
    """Tetrahedra made once, in the mean standing body, whose corners follow the skin near them."""

    tetrahedra: Array
    faces: Array
    blend: sparse.csr_array  # gives the corners from the vertices of the skin


@lru_cache(maxsize=2)
def _tet_mesh(anatomy: Anatomy) -> _TetMesh:
    arrays = load_arrays(TETRAHEDRA_RESOURCE)
    corners = arrays["corners_over_stature"] * anatomy.stature + anatomy.joints[BodyJoint.PELVIS] * [1, 0, 1]
    distances, nearest = KDTree(anatomy.standing).query(corners, _FOLLOWED_VERTICES)
    # These are moving least squares weights: they reproduce each corner exactly, and favour the nearer vertices.
    offsets = np.concatenate([anatomy.standing[nearest] - corners[:, None], np.ones((*nearest.shape, 1))], axis=2)
    closeness = 1 / (distances**2 + 0.01**2)
    gram = np.einsum("nk,nki,nkj->nij", closeness, offsets, offsets) + np.diag([0.05, 0.05, 0.05, 0])
    weights = closeness * np.einsum("nki,ni->nk", offsets, np.linalg.inv(gram)[:, 3])
    rows = np.arange(len(corners)).repeat(_FOLLOWED_VERTICES)
    blend = sparse.csr_array((weights.ravel(), (rows, nearest.ravel())), shape=(len(corners), len(anatomy.standing)))
    return _TetMesh(arrays["tetrahedra"].astype(np.int64), boundary_faces(arrays["tetrahedra"].astype(np.int64)), blend)


def _balance_rows(corners: Array, groups: Array, members: Array, centres: Array) -> sparse.csr_array:
    """Return, for each group of corners, the rows that sum their forces and their torques about its centre."""
    levers = corners[members] - centres[groups]
    rows, columns, values = [], [], []
    for axis in range(3):
        after, before = (axis + 1) % 3, (axis + 2) % 3
        for row, column, value in (
            (axis, axis, np.ones(len(members))),
            (3 + axis, before, levers[:, after]),
            (3 + axis, after, -levers[:, before]),
        ):
            rows.append(6 * groups + row)
            columns.append(3 * members + column)
            values.append(value)
    entries = np.concatenate(values), (np.concatenate(rows), np.concatenate(columns))
    return sparse.csr_array(entries, shape=(6 * len(centres), corners.size))


def face_pressures(body: Body, pose: Array, touching: Array) -> Array:
    """Return the signed pressure on each face in contact, in kPa. `touching` is (n, 3) points of the skin."""
    mesh = _tet_mesh(body.anatomy)
    corners = mesh.blend @ body.figure.posed(pose)[0]
    sizes = np.abs(tetrahedron_volumes(mesh.blend @ body.figure.posed(STANDING_POSE)[0], mesh.tetrahedra))
    weights, centres = body.mass * GRAVITY * sizes / sizes.sum(), corners[mesh.tetrahedra].mean(axis=1)
    faces = mesh.faces[np.unique(KDTree(corners[mesh.faces].mean(axis=1)).query(touching)[1])]
    in_contact = np.unique(faces)

    element_rows = _balance_rows(corners, np.arange(len(centres)).repeat(4), mesh.tetrahedra.ravel(), centres)
    body_rows = _balance_rows(corners, np.zeros_like(in_contact), in_contact, (weights @ centres / weights.sum())[None])
    system = sparse.vstack([element_rows, body_rows])
    rhs = np.outer(np.append(weights, weights.sum()), [0, 1, 0, 0, 0, 0]).ravel()
    normal_equations = sparse.csc_array(system.T @ system + _RIDGE * sparse.eye_array(corners.size))
    forces = spsolve(normal_equations, system.T @ rhs).reshape(-1, 3)
    area_vectors = face_area_vectors(corners, faces)
    normal_force = -np.einsum("ij,ij->i", forces[faces].sum(axis=1), area_vectors)  # into the body counts as positive
    return normal_force / (area_vectors**2).sum(axis=1) / 1000


def comfort_loss(body: Body, pose: Array, touching: Array) -> float:
    return float(face_pressures(body, pose, touching).sum())


def pressures_at_rest(body: Body, rest: BodyAtRest) -> Array:
    """Return the `face_pressures` of a seated body. The paper has no floor, so only the chair's contacts count."""
    return face_pressures(body, rest.pose, rest.loads.skin_points[rest.loads.support_kinds <= SupportKind.CUSHION])
