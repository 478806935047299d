"""Draws the sitter as a mannequin in a jumper and trousers. The clothes play no part in the simulation.

Every picture of a body is made here, and none shows a child without them.
"""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from PIL import ImageColor
from scipy import sparse
from scipy.spatial import KDTree

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.slices import Slicer
from bodyaware_studio.geometry.mesh import Mesh, smoothstep, sparse_dot
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.reporting.rendering.palette import (
    CHILD_JUMPER_COLOUR,
    JUMPER_COLOUR,
    SKIN_COLOUR,
    TROUSERS_COLOUR,
)
from bodyaware_studio.reporting.rendering.shading import Drawable, ShadedMesh, shade_smooth

_CLOTH_M, _SMOOTHING_RADIUS_M, _DRAPING_ROUNDS = 0.004, 0.024, 120
_CHILD_SMOOTHINGS, _CHILD_CLOTH_M = 6, 0.009  # a child's clothes are looser, and show less of the body's shape
_FLARE_M = 0.016  # trousers hang straight from the knee
_TILE_M, _TILE_PIXELS, _CUFF_M = 0.16, 128, 0.022  # the tile spans this far either side of a hem


@dataclass(frozen=True, eq=False)
class _Outfit:
    smoother: sparse.csr_array  # smooths away what cloth would not show
    smoothings: int
    offsets: Array  # each vertex's distance from the smoothed skin out to the cloth


@lru_cache(maxsize=2)
def _outer_faces(anatomy: Anatomy) -> Array:
    """Return all faces but those inside the mouth, which would show through a translucent head."""
    bvh, standing = TriangleTree.of(Mesh(anatomy.standing, anatomy.model.faces)), anatomy.standing
    hidden = (anatomy.skin_weight(BodyJoint.NECK) > 0.5) & (standing[:, 1] < 0.925 * anatomy.stature)
    for outward in ((0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (0, -0.7, 0.7), (0, 0.7, 0.7)):
        hidden[hidden] = np.isfinite(bvh.cast(standing[hidden] + 0.001 * np.array(outward), outward)[0])
    return anatomy.model.faces[~hidden[anatomy.model.faces].all(axis=1)]


@cache
def _cloth_tile(for_child: bool) -> Array:
    """Return the clothes' texture. Columns run from cloth to bare skin, and rows from the trousers to the jumper."""
    above_waist, past_hem = np.meshgrid(*[np.linspace(-_TILE_M, _TILE_M, _TILE_PIXELS)] * 2, indexing="ij")
    colours = CHILD_JUMPER_COLOUR if for_child else JUMPER_COLOUR, TROUSERS_COLOUR, SKIN_COLOUR
    jumper, trousers, skin = map(ImageColor.getrgb, colours)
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
def _cloth_uv(anatomy: Anatomy) -> Array:
    return np.clip(0.5 + np.column_stack(_hems(anatomy)) / (2 * _TILE_M), 0.02, 0.98)


def _smoothed(points: Array, smoother: sparse.csr_array, times: int) -> Array:
    for _ in range(times):
        points = sparse_dot(smoother, points)
    return points


@lru_cache(maxsize=4)
def _outfit(anatomy: Anatomy, for_child: bool) -> _Outfit:
    points, normals, (past, _) = anatomy.model.vertices, anatomy.rest_normals, _hems(anatomy)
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
    smoother = sparse.csr_array(smoother)

    smoothings, ease = (_CHILD_SMOOTHINGS, _CHILD_CLOTH_M) if for_child else (1, _CLOTH_M)
    smoothed = _smoothed(points, smoother, smoothings)
    offsets = ((points - smoothed) * normals).sum(axis=1)
    for _ in range(smoothings):
        offsets = smoother @ offsets
    for _ in range(_DRAPING_ROUNDS):  # cloth spans a hollow, and never sinks into one
        cloth = smoothed + offsets[:, None] * normals
        offsets += covered * np.maximum(((smoother @ cloth - cloth) * normals).sum(axis=1) - 0.00012, 0)
    knee, ankle = anatomy.model.joints[[BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ANKLE], 1]
    flare = _FLARE_M * smoothstep(knee + 0.04, ankle + 0.12, points[:, 1]) * smoothstep(0.0, -0.02, past)
    offsets = smoother @ offsets + flare + ease * smoothstep(0.004, -0.004, past)
    return _Outfit(smoother, smoothings, offsets)


def clothed_drawable(body: Body, skin: Mesh) -> Drawable:
    anatomy, outfit = body.anatomy, _outfit(body.anatomy, body.person.is_child)
    smoothed = shade_smooth(Mesh(_smoothed(skin.vertices, outfit.smoother, outfit.smoothings), skin.faces))
    cloth = shade_smooth(Mesh(smoothed.vertices + body.size * outfit.offsets[:, None] * smoothed.normals, skin.faces))
    normals = sparse_dot(outfit.smoother, cloth.normals)
    mesh = ShadedMesh(cloth.vertices, _outer_faces(anatomy), normals, _cloth_uv(anatomy))
    return Drawable(mesh, "white", _cloth_tile(body.person.is_child))


def shape_drawable(body: Body, skin: Mesh) -> Drawable:
    """Return the figure for a view of the body's shape: an adult's skin, or a child in clothes."""
    if body.person.is_child:
        return clothed_drawable(body, skin)
    return Drawable(replace(shade_smooth(skin), faces=_outer_faces(body.anatomy)), SKIN_COLOUR)


def slices_drawable(body: Body) -> Drawable:
    """Return the tubes that join the body's slices. A child's are drawn as clothes."""
    tubes = shade_smooth(Slicer(body.anatomy).mesh(body.slices, body.reading.standing))
    if not body.person.is_child:
        return Drawable(tubes, SKIN_COLOUR)
    nearest = KDTree(body.reading.standing).query(tubes.vertices)[1]
    return Drawable(replace(tubes, uv=_cloth_uv(body.anatomy)[nearest]), "white", _cloth_tile(for_child=True))


def exported_colours(body: Body) -> Array | None:
    """Return the (n, 3) uint8 colours that dress a child's exported mesh without reshaping it, or None for an adult."""
    if not body.person.is_child:
        return None
    columns, rows = (_cloth_uv(body.anatomy) * _TILE_PIXELS).astype(int).T
    return _cloth_tile(for_child=True)[rows, columns]
