"""The meshes of what stands round a chair and its sitter: the cushion, the footrest, the table and the shoes."""

from functools import lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.body.skinning import Binding, bone_transforms, skin
from bodyaware_studio.geometry.mesh import Mesh, box, convex_hull, join
from bodyaware_studio.pipeline.assessment import Assessment
from bodyaware_studio.render.shading import Shaded, creased
from bodyaware_studio.sitting.scene import Slab

_LEG_M = 0.04
_LEATHER_M = 0.004


def setting_meshes(result: Assessment) -> dict[str, Shaded]:
    """By their names in `look.SETTING_COLOURS`; what is absent is left out."""
    rest, meshes = result.sit.rest, {}
    if result.scene and result.scene.cushion:
        meshes["cushion"] = result.scene.cushion
    if rest and rest.footrest.present:
        meshes["footrest"] = _board(rest.footrest)
    if rest and rest.at_table:
        meshes["table"] = _table(rest.at_table.table)
    if rest and result.support.shoe:
        meshes["shoes"] = _shoes(result.body, rest.pose, result.support.shoe)
    return {name: creased(mesh) for name, mesh in meshes.items()}


def _board(slab: Slab) -> Mesh:
    return box((slab.left, slab.bottom, slab.rear), (slab.right, slab.top, slab.front))


def _table(top: Slab) -> Mesh:
    corners = [(x, z) for x in (top.left, top.right - _LEG_M) for z in (top.rear + _LEG_M, top.front - 2 * _LEG_M)]
    return join([_board(top), *(box((x, 0, z), (x + _LEG_M, top.bottom, z + _LEG_M)) for x, z in corners)])


@lru_cache(maxsize=2)
def _lasts(anatomy: Anatomy) -> list[tuple[Array, Array]]:
    """For each foot, the vertices and the faces of its hull."""
    x, y, _ = anatomy.model.vertices.T
    low = (anatomy.carried_by(Joint.LEFT_ANKLE) > 0.5) & (y < anatomy.model.joints[Joint.LEFT_ANKLE, 1])
    feet = [np.flatnonzero(low & (side * x > 0)) for side in (1, -1)]
    return [(foot, convex_hull(anatomy.model.vertices[foot])) for foot in feet]


def _shoes(body: Body, pose: Array, sole: float) -> Mesh:
    figure, shoes = body.figure, []
    transforms = bone_transforms(figure.joints, pose)[0]
    for rows, faces in _lasts(body.anatomy):
        points = figure.rest[rows] + _LEATHER_M * body.anatomy.rest_normals[rows] * [1, 0, 1]
        points[:, 1] += np.where(body.anatomy.rest_normals[rows, 1] < -0.2, -sole, _LEATHER_M)
        shoes.append(Mesh(skin(points, Binding(*(each[rows] for each in figure.binding)), transforms), faces))
    return join(shoes)
