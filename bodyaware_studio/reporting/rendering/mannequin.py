"""Draws the sitter as a mannequin in a jumper and trousers. The clothes play no part in the simulation."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from PIL import ImageColor
from scipy import sparse
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.geometry.mesh import Mesh, smoothstep, sparse_dot
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.reporting.rendering.palette import JUMPER_COLOUR, SKIN_COLOUR, TROUSERS_COLOUR
from bodyaware_studio.reporting.rendering.shading import Drawable, ShadedMesh, shade_smooth

_CLOTH_M, _SMOOTHING_RADIUS_M, _DRAPING_ROUNDS = 0.004, 0.024, 120
_FLARE_M = 0.016  # trousers hang straight from the knee
_TILE_M, _TILE_PIXELS, _CUFF_M = 0.16, 128, 0.022  # the tile spans this far either side of a hem


@dataclass(frozen=True, eq=False)
class _Outfit:
    smoother: sparse.csr_array  # smooths away what cloth would not show
    offsets: Array  # each vertex's distance from the smoothed skin out to the cloth
    uv: Array


@lru_cache(maxsize=2)
def _outer_faces(anatomy: Anatomy) -> Array:
    """Return all faces but those inside the mouth, which would show through a translucent head."""
    bvh, standing = TriangleTree.of(Mesh(anatomy.standing, anatomy.model.faces)), anatomy.standing
    hidden = (anatomy.skin_weight(BodyJoint.NECK) > 0.5) & (standing[:, 1] < 0.925 * anatomy.stature)
    for outward in ((0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (0, -0.7, 0.7), (0, 0.7, 0.7)):
        hidden[hidden] = np.isfinite(bvh.cast(standing[hidden] + 0.001 * np.array(outward), outward)[0])
    return anatomy.model.faces[~hidden[anatomy.model.faces].all(axis=1)]


@cache
def _cloth_tile() -> Array:
    """Return the clothes' texture. Columns run from cloth to bare skin, and rows from the trousers to the jumper."""
    above_waist, past_hem = np.meshgrid(*[np.linspace(-_TILE_M, _TILE_M, _TILE_PIXELS)] * 2, indexing="ij")
    jumper, trousers, skin = map(ImageColor.getrgb, (JUMPER_COLOUR, TROUSERS_COLOUR, SKIN_COLOUR))
    ribbed = (past_hem > -_CUFF_M) | ((above_waist > 0) & (above_waist < 1.5 * _CUFF_M))
    cloth = np.where(above_waist[..., None] > 0, jumper, trousers) * np.where(ribbed, 0.86, 1)[..., None]
    return np.where(past_hem[..., None] > 0, skin, cloth).astype(np.uint8)


def _hems(anatomy: Anatomy) -> tuple[Array, Array]:
    """Return how far each vertex lies past the collar, a cuff or a turn-up, and how far above the waistband."""
    points, joints = anatomy.model.vertices, anatomy.model.joints
    x, y = np.abs(points[:, 0]), points[:, 1]
    collar = (points - joints[BodyJoint.NECK]) @ [0, 0.92, 0.39] + 0.004 - 2 * np.maximum(x - 0.085, 0)
    cuff, turn_up = x - joints[BodyJoint.LEFT_WRIST, 0] + 0.015, joints[BodyJoint.LEFT_ANKLE, 1] - 0.012 - y
    past = np.max([collar, cuff, turn_up], axis=0)
    return past, y - (joints[BodyJoint.PELVIS, 1] + joints[BodyJoint.SPINE1, 1]) / 2


@lru_cache(maxsize=2)
def _outfit(anatomy: Anatomy) -> _Outfit:
    points, normals, (past, above) = anatomy.model.vertices, anatomy.rest_normals, _hems(anatomy)
    covered = smoothstep(0.0, -0.03, past)
    rows = np.flatnonzero(covered)
    near = KDTree(points[rows]).sparse_distance_matrix(KDTree(points), 2 * _SMOOTHING_RADIUS_M, output_type="ndarray")
    own, other = rows[near["i"]], near["j"]
    # Each neighbour counts by the skin that it stands for, and not at all if it faces the other way.
    spacing = KDTree(points).query(points, 5)[0][:, -1]
    facing = np.maximum((normals[own] * normals[other]).sum(axis=1) + 0.3, 0)
    weights = np.exp(-((near["v"] / _SMOOTHING_RADIUS_M) ** 2)) * spacing[other] ** 2 * facing
    weights *= covered[own] / np.bincount(own, weights)[own]
    smoother = sparse.csr_array((weights, (own, other)), (len(points),) * 2) + sparse.diags_array(1 - covered)

    smoothed = smoother @ points
    offsets = smoother @ ((points - smoothed) * normals).sum(axis=1)
    for _ in range(_DRAPING_ROUNDS):  # cloth spans a hollow, and never sinks into one
        cloth = smoothed + offsets[:, None] * normals
        offsets += covered * np.maximum(((smoother @ cloth - cloth) * normals).sum(axis=1) - 0.00012, 0)
    uv = np.clip(0.5 + np.column_stack([past, above]) / (2 * _TILE_M), 0.02, 0.98)
    knee, ankle = anatomy.model.joints[[BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ANKLE], 1]
    flare = _FLARE_M * smoothstep(knee + 0.04, ankle + 0.12, points[:, 1]) * smoothstep(0.0, -0.02, past)
    offsets = smoother @ offsets + flare + _CLOTH_M * smoothstep(0.004, -0.004, past)
    return _Outfit(sparse.csr_array(smoother), offsets, uv)


def bare_mesh(anatomy: Anatomy, skin: Mesh) -> ShadedMesh:
    return replace(shade_smooth(skin), faces=_outer_faces(anatomy))


def clothed_drawable(anatomy: Anatomy, skin: Mesh) -> Drawable:
    outfit = _outfit(anatomy)
    smoothed = shade_smooth(Mesh(sparse_dot(outfit.smoother, skin.vertices), skin.faces))
    cloth = bare_mesh(anatomy, Mesh(smoothed.vertices + outfit.offsets[:, None] * smoothed.normals, skin.faces))
    normals = sparse_dot(outfit.smoother, cloth.normals)
    return Drawable(replace(cloth, normals=normals, uv=outfit.uv), "white", _cloth_tile())
