"""Finds, for each sample, the plane of the support that it presses on or is about to.

A ray runs from deep in the flesh out through the skin, and the first face it meets is the support.
That needs no inside and outside, so open meshes and thin shells serve; and a sample beside an edge
meets nothing, so no load counts twice.
"""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel
from bodyaware_studio.body.figure import corrective_amounts
from bodyaware_studio.body.skinning import BONES_PER_POINT, bone_transforms
from bodyaware_studio.geometry.triangle_tree import TriangleTree, facing, first_hit, new_stack
from bodyaware_studio.geometry.vectors import (
    DOWN,
    UP,
    ZERO,
    Vector,
    carried,
    carried_back,
    direction,
    dot,
    ease,
    length,
    minus,
    moved,
    row_of,
    scaled,
    store,
    store_row,
    turned,
)
from bodyaware_studio.simulation.materials import BACK_SETTLING_M, BACK_SLIP_M, SLIP_M
from bodyaware_studio.simulation.samples import Record, posed_sample
from bodyaware_studio.simulation.scene import Slab, Solids, SupportKind
from bodyaware_studio.simulation.skin_layout import Region

_FOOT, _TRUNK, _HEAD, _FOREARM = int(Region.FOOT), int(Region.TRUNK), int(Region.HEAD), int(Region.FOREARM)
_NOTHING = -1
_CHAIR, _CUSHION, _FLOOR, _FOOTREST, _TABLE = map(int, SupportKind)
_SPREAD_REACH_M = 0.016
_WRIGGLE_M = 0.003  # more than the body moves after its contacts were last found
_DEEPEST_IN_SLAB_M = 0.05  # skin further under a level support than this is beneath it, not pressed into it
_LEANING = np.isin(np.arange(len(Region)), (Region.TRUNK, Region.HEAD, Region.UPPER_ARM))
# A body sinks deep into foam, so its rays start further up and forward, by these shares of the travel.
_OUT_OF_FOAM = np.zeros((len(Region), 2))
_OUT_OF_FOAM[[Region.RUMP, Region.THIGH, Region.SHANK, Region.TRUNK]] = (0.6, 0.15), (0.6, 0), (0.15, 0.15), (0, 0.4)

# Each sample is bound anew in the present pose. Bound in the rest pose, the buttocks would shrink as
# the hip bends, and the seat would seem to twist the pelvis.
CONTACT = np.dtype(
    [
        ("bones", np.int32, BONES_PER_POINT),
        ("weights", float, BONES_PER_POINT),
        ("on_bones", float, (BONES_PER_POINT, 3)),  # the point where the force acts, as each bone sees it
        ("normal", float, 3),  # of the support, towards the body
        ("level", float),  # along the normal, at which that point would carry no load
        ("area", float),  # as the support sees it
        ("thickness", float),
        ("travel", float),
        ("knee_pa", float),
        ("anchor", float, 3),  # friction holds the point near it
        ("friction", float),
        ("slip", float),
        ("pressing", float),  # the normal force, the whole force and the point, as last worked out
        ("force", float, 3),
        ("point", float, 3),
        ("spot", float, 3),  # on the support
        ("dent", float, 3),  # from the undisturbed skin to the point
        ("thing", np.int32),
        ("region", np.int32),
    ],
    align=True,
)
_Skinning = tuple[Array, Array]  # of one pose: the bones' transforms and the correctives' amounts


class ContactSearch(NamedTuple):
    margin: float  # supports are looked for this far outside the skin
    copies: float  # 2 if each sample stands for its mirror image too
    grips: bool  # whether level supports hold by friction; until then the sitter is still wriggling into place


@kernel
def _over_slab(slab: Slab, point: Vector, margin: float) -> bool:
    within = slab.left <= point[0] <= slab.right and slab.rear <= point[2] <= slab.front
    return within and slab.top - _DEEPEST_IN_SLAB_M < point[1] < slab.top + margin


@inner_kernel
def _under_foot(bvh: TriangleTree, stack: Array, footrest: Slab, sole: Vector, margin: float) -> tuple[int, float]:
    """What lies straight under a point of the sole, and its height. A sole folds over a rail, so all is level."""
    drop, face = first_hit(bvh, stack, moved(sole, UP, _DEEPEST_IN_SLAB_M), DOWN, _DEEPEST_IN_SLAB_M + margin)
    if face >= 0 and sole[1] + _DEEPEST_IN_SLAB_M - drop > max(footrest.top, 0.001):
        return _CHAIR, sole[1] + _DEEPEST_IN_SLAB_M - drop
    if _over_slab(footrest, sole, margin):
        return _FOOTREST, footrest.top
    return _FLOOR if sole[1] < margin else _NOTHING, 0.0


@inner_kernel
def _spread(bvh: TriangleTree, stack: Array, sunken: Vector, spot: Vector, normal: Vector) -> Vector:
    """Where the support lies square over the sunken skin point, if it reaches that far.

    Rays fan out from the limb's core, so their own hits would crowd the load into too small a patch.
    """
    depth = dot(minus(spot, sunken), normal)
    if depth > -_SPREAD_REACH_M:
        start = moved(sunken, normal, depth + _SPREAD_REACH_M)
        along, face = first_hit(bvh, stack, start, scaled(normal, -1.0), 2 * _SPREAD_REACH_M)
        if face >= 0:
            return moved(start, normal, -along)
    return spot


@inner_kernel
def _on_chair(
    bvh: TriangleTree, stack: Array, sample: Record, skin: Vector, outward: Vector, foam: Vector, margin: float
) -> tuple[int, Vector, Vector]:
    """The face that a sample meets, or -1; and the spot and the normal there. `foam` is its travel on each axis."""
    out_of_foam = 0.0, foam[1] * _OUT_OF_FOAM[sample.region, 0], foam[2] * _OUT_OF_FOAM[sample.region, 1]
    ray = minus(scaled(outward, sample.probe_depth), out_of_foam)
    along, face = first_hit(bvh, stack, minus(skin, ray), ray, 1 + margin / (length(ray) + 1e-4))
    if face < 0:
        return -1, ZERO, ZERO
    normal = facing(bvh.normals, face, ray)
    # Nothing holds a sitter down or pushes on their chest: such a ray began behind the support.
    if normal[1] < -0.6 or (normal[2] < -0.3 and _LEANING[sample.region]):
        return -1, ZERO, ZERO
    spot = _spread(bvh, stack, moved(skin, outward, -sample.bulge), moved(skin, ray, along - 1), normal)
    # Flesh slips out from under an overhang, which can then only push it sideways.
    return face, spot, direction((normal[0], max(normal[1], 0.0), normal[2]))


@kernel
def find_contacts(
    solids: Solids, samples: Array, rest_joints: Array, pose: Array, anchored: Array, search: ContactSearch, near: Array
) -> Array:
    """The contacts in `pose`, gripped where the skin was in the pose `anchored`.

    Only the samples marked `near` are tried, and those that meet nothing lose their mark.
    """
    now = bone_transforms(rest_joints, pose)[0], corrective_amounts(pose)[0]
    first = bone_transforms(rest_joints, anchored)[0], corrective_amounts(anchored)[0]
    contacts, has_moved = np.empty(near.sum(), CONTACT), (pose != anchored).any()
    return contacts[: _fill(contacts, solids, new_stack(), samples, near, search, now, first, has_moved)]


@inner_kernel
def _fill(
    contacts: Array,
    solids: Solids,
    stack: Array,
    samples: Array,
    near: Array,
    search: ContactSearch,
    now: _Skinning,
    first: _Skinning,
    has_moved: bool,
) -> int:
    (transforms, amounts), (first_transforms, first_amounts), bvh, count = now, first, solids.bvh, 0
    foam = 0.0, solids.materials[_CUSHION].travel, solids.materials[_CHAIR].travel
    for row in range(len(samples)):
        if not near[row]:
            continue
        sample = samples[row]
        skin, outward = posed_sample(sample, transforms, amounts)
        thing, spot, normal, shod = _NOTHING, ZERO, UP, ZERO
        if sample.region == _FOOT and outward[1] < -0.1:
            shod = turned(transforms, sample.bones[0], scaled(DOWN, solids.shoe * ease(0.0, -0.3, sample.normal[1])))
            skin = moved(skin, shod, 1.0)
            thing, height = _under_foot(bvh, stack, solids.footrest, skin, search.margin)
            spot = skin[0], height, skin[2]
        elif sample.region >= _FOREARM and outward[1] < 0 and _over_slab(solids.table, skin, search.margin):
            thing, spot = _TABLE, (skin[0], solids.table.top, skin[2])
        else:
            face, spot, normal = _on_chair(bvh, stack, sample, skin, outward, foam, search.margin)
            if face >= 0:
                thing = _CHAIR if bvh.faces[face] < solids.chair_faces else _CUSHION
        if thing == _NOTHING:
            near[row] = False
            continue

        contact, depth = contacts[count], dot(minus(spot, skin), normal)
        count += 1
        material = solids.materials[_FLOOR if sample.region == _FOOT else thing]  # nobody pads a rail
        contact.thing, contact.region, contact.thickness = thing, sample.region, sample.thickness
        contact.travel, contact.knee_pa = material.travel, material.knee_pa
        contact.area = search.copies * sample.area * max(-dot(outward, normal), 0.0)
        # Flesh that is pressed in meets the support on its surface, and that is where the force acts.
        point = spot if depth > 0 else skin
        contact.level = dot(point, normal) + depth
        store(contact.normal, normal)
        store(contact.spot, spot)
        store(contact.dent, minus(point, skin))
        for slot in range(BONES_PER_POINT):
            contact.bones[slot], contact.weights[slot] = sample.bones[slot], sample.weights[slot]
            store_row(contact.on_bones, slot, carried_back(transforms, sample.bones[slot], point))

        anchor = point
        if search.grips and has_moved:
            since = minus(skin, moved(posed_sample(sample, first_transforms, first_amounts)[0], shod, 1.0))
            anchor = minus(point, since)
        if sample.region == _TRUNK:
            contact.friction, contact.slip = material.friction, BACK_SLIP_M
            # A back never drags a sitter down: they would wriggle free before its friction outdid its lift.
            lowest = point[1] - BACK_SLIP_M * normal[1] / material.friction + _WRIGGLE_M
            anchor = anchor[0], max(anchor[1] + BACK_SETTLING_M, lowest), anchor[2]
        else:  # people wriggle until steep supports hold them no more
            gripped = search.grips and sample.region != _HEAD
            contact.friction, contact.slip = material.friction * gripped * ease(0.3, 0.7, normal[1]), SLIP_M
        store(contact.anchor, anchor)
    return count


@inner_kernel
def contact_point(contact: Record, transforms: Array) -> Vector:
    """Where a contact's force acts under these bone transforms."""
    point = ZERO
    for slot in range(BONES_PER_POINT):
        weight = contact.weights[slot]
        if weight > 0:
            point = moved(point, carried(transforms, contact.bones[slot], row_of(contact.on_bones, slot)), weight)
    return point
