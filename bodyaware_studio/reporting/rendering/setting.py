"""Makes drawables of what surrounds a chair: the cushion, the footrest, the table, and the sitter in their shoes."""

from functools import lru_cache

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import Binding, bone_transforms, skin
from bodyaware_studio.chairs.adapted_chair import AdaptedChair
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.geometry.mesh import Mesh, box, convex_hull, join
from bodyaware_studio.reporting.rendering.chairs import chair_drawables
from bodyaware_studio.reporting.rendering.denting import dents_of, seated_skin
from bodyaware_studio.reporting.rendering.mannequin import clothed_drawable, shape_drawable
from bodyaware_studio.reporting.rendering.palette import SETTING_COLOURS
from bodyaware_studio.reporting.rendering.rocking import as_sat_in, sag_in_chair
from bodyaware_studio.reporting.rendering.shading import Drawable, shade_creased
from bodyaware_studio.reporting.rendering.upholstery import fabric_drawable, loaded
from bodyaware_studio.reporting.rendering.weaving import weave_drawable
from bodyaware_studio.simulation.scene import TABLE_THICKNESS_M, Slab

_LEG_M = 0.04
_APRON_M, _APRON_INSET_M = 0.02, 0.006
_LEATHER_M = 0.004


def _cushion_drawable(cushion: Mesh) -> Drawable:
    return Drawable(shade_creased(cushion), SETTING_COLOURS["cushion"])


def setting_drawables(result: Assessment) -> dict[str, Drawable]:
    """Return those of the cushion, the footrest and the table that are present."""
    rest, drawables = result.sit.rest, {}
    if result.scene and result.scene.cushion:
        drawables["cushion"] = _cushion_drawable(result.roll.inverse.mesh(result.scene.cushion))  # on the empty chair
    if rest and rest.footrest.present:
        drawables["footrest"] = Drawable(shade_creased(board_of(rest.footrest)), SETTING_COLOURS["footrest"])
    if rest and rest.at_table:
        drawables["table"] = table_drawable(rest.at_table.table)
    return drawables


def sitter_drawables(result: Assessment, shows_shape: bool = False) -> dict[str, Drawable]:
    """Return the seated figure and its shoes, or nothing if nobody is seated."""
    if not (result.sit.rest and (seated := seated_skin(result))):
        return {}
    drawables = {"sitter": (shape_drawable if shows_shape else clothed_drawable)(result.body, seated)}
    if sole := result.support.shoe:
        shoes = _shoes(result.body, result.sit.rest.pose, sole)
        drawables["shoes"] = Drawable(shade_creased(shoes), SETTING_COLOURS["shoes"])
    return drawables


def occupied_drawables(result: Assessment, shows_shape: bool = False) -> dict[str, Drawable]:
    """Return the setting and the sitter. Whatever sags or dents is returned too, to replace the unloaded one."""
    drawables = setting_drawables(result) | sitter_drawables(result, shows_shape)
    if not (result.sit.rest and result.scene):
        return drawables
    chair, sag, dents = result.chair, result.sit.rest.sag, dents_of(result)
    if result.tilt:  # all of a rocker has moved
        drawables |= as_sat_in(chair_drawables(chair), result)
    if chair.tree and sag.present:
        drawables |= as_sat_in({"weave": weave_drawable(chair.tree, sag_in_chair(sag, result))}, result)
    if chair.tree and chair.tree.blueprint.style.padded:
        drawables["fabric"] = fabric_drawable(chair.tree, dents, sag, result.roll)
    if result.scene.cushion:
        drawables["cushion"] = _cushion_drawable(loaded(result.scene.cushion, "seat", dents, sag))
    if isinstance(chair, AdaptedChair) and chair.back_pad:
        drawables["back_pad"] = _cushion_drawable(loaded(chair.back_pad.mesh, "back", dents, sag))
    return drawables


def board_of(slab: Slab) -> Mesh:
    return box((slab.left, slab.bottom, slab.rear), (slab.right, slab.top, slab.front))


def table_drawable(table: Slab) -> Drawable:
    """Return a top on four legs. An apron runs round it, where the table is deeper than a plain top."""
    top = table._replace(bottom=max(table.bottom, table.top - TABLE_THICKNESS_M))
    corners = [(x, z) for x in (top.left, top.right - _LEG_M) for z in (top.rear, top.front - _LEG_M)]
    legs = (box((x, 0, z), (x + _LEG_M, top.bottom, z + _LEG_M)) for x, z in corners)
    apron = _apron(table._replace(top=top.bottom)) if top.bottom - table.bottom > _APRON_INSET_M else []
    points = join([board_of(top), *legs, *apron]).triangles.reshape(-1, 3)  # unshared, or thin boards would look round
    return Drawable(shade_creased(Mesh(points, np.arange(len(points)).reshape(-1, 3))), SETTING_COLOURS["table"])


def _apron(space: Slab) -> list[Mesh]:
    """Return four boards round the edge of this space, set in just enough to show the top's edge."""
    left, right = space.left + _APRON_INSET_M, space.right - _APRON_INSET_M
    rear, front = space.rear + _APRON_INSET_M, space.front - _APRON_INSET_M
    long_sides = (space._replace(left=left, right=right, rear=z, front=z + _APRON_M) for z in (rear, front - _APRON_M))
    ends = space._replace(rear=rear + _APRON_M, front=front - _APRON_M)
    short_sides = (ends._replace(left=x, right=x + _APRON_M) for x in (left, right - _APRON_M))
    return [*map(board_of, long_sides), *map(board_of, short_sides)]


@lru_cache(maxsize=2)
def _foot_hulls(anatomy: Anatomy) -> list[tuple[Array, Array]]:
    """Return the vertex indices and the faces of each foot's convex hull."""
    x, y, _ = anatomy.model.vertices.T
    low = (anatomy.skin_weight(BodyJoint.LEFT_ANKLE) > 0.5) & (y < anatomy.model.joints[BodyJoint.LEFT_ANKLE, 1])
    feet = [np.flatnonzero(low & (side * x > 0)) for side in (1, -1)]
    return [(foot, convex_hull(anatomy.model.vertices[foot])) for foot in feet]


def _shoes(body: Body, pose: Array, sole: float) -> Mesh:
    figure, shoes = body.figure, []
    transforms = bone_transforms(figure.joints, pose)[0]
    for rows, faces in _foot_hulls(body.anatomy):
        points = figure.rest[rows] + _LEATHER_M * body.anatomy.rest_normals[rows] * [1, 0, 1]
        points[:, 1] += np.where(body.anatomy.rest_normals[rows, 1] < -0.2, -sole, _LEATHER_M)
        shoes.append(Mesh(skin(points, Binding(*(each[rows] for each in figure.binding)), transforms), faces))
    return join(shoes)
