"""Finds the plane of the support that each skin sample presses on, or is about to, and reports the loads there.

A ray runs from deep in the tissue out through the skin, and the first face that it meets is the support.
Rays need no inside and outside, so open meshes and thin shells work; and a sample beside an edge
meets nothing, so no load counts twice.
"""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel
from bodyaware_studio.body.figure import corrective_weights
from bodyaware_studio.body.skinning import BONES_PER_POINT, bone_transforms
from bodyaware_studio.chairs.membrane import Span, locate, slopes_at, value_at
from bodyaware_studio.geometry.triangle_tree import TriangleTree, first_hit, new_stack, normal_against
from bodyaware_studio.geometry.vectors import (
    DOWN,
    UP,
    ZERO,
    Vector,
    add_scaled,
    direction,
    dot,
    ease,
    length,
    minus,
    rotate,
    row_of,
    scaled,
    store,
    store_row,
    to_local,
    to_world,
    vector,
)
from bodyaware_studio.simulation.coupling import couple
from bodyaware_studio.simulation.materials import CUSHION_MATERIAL, SEAT_MATERIAL, ContactMaterial, compress, foam_depth
from bodyaware_studio.simulation.samples import Flesh, Record, pose_sample
from bodyaware_studio.simulation.scene import Colliders, Sag, Slab, SupportKind
from bodyaware_studio.simulation.seat_foam import material_at
from bodyaware_studio.simulation.sit import ARMS, BACK, FEET, SEAT, Loads
from bodyaware_studio.simulation.skin_layout import Region

_, _, _SHANK, _FOOT, _TRUNK, _HEAD, _UPPER_ARM, _FOREARM, _ = map(int, Region)
_NOTHING, _HARD = -1, ContactMaterial()
_CHAIR, _CUSHION, _FLOOR, _FOOTREST, _TABLE = map(int, SupportKind)
_SPREAD_REACH_M = 0.016  # how far `_spread` looks for the support
_RIM_M = 0.055  # a wall higher than this above the seat is an arm
_BACK_SETTLING_M = 0.002  # the buttocks sink this far after the back has touched; calibrated on recline
_WRIGGLE_M = 0.005  # more than the body moves after its contacts were last found
_DEEPEST_IN_SLAB_M = 0.05  # skin further under a level support than this is beneath it, not pressed into it
_TABLE_RAMP_M = 0.03
_OVER_WEAVE_M = 0.02  # a support that is higher than this over a woven seat, or its cushion, does not sag with it
_UNDER_HAND_M = 0.005  # a sample is the mean of a patch, and a finger's underside lies this much lower
_LEANING = np.isin(np.arange(len(Region)), (Region.TRUNK, Region.HEAD, Region.UPPER_ARM))
# A body sinks deep into foam, so its rays start further up and forward, by these shares of the travel.
_OUT_OF_FOAM = np.zeros((len(Region), 2))
_OUT_OF_FOAM[[Region.RUMP, Region.THIGH, Region.SHANK, Region.TRUNK]] = (0.6, 0.15), (0.6, 0), (0.15, 0.15), (0, 0.4)

# Each sample is bound to its bones again in the current pose. Bound in the rest pose, the buttocks would shrink as
# the hip bends, and the seat would seem to twist the pelvis.
CONTACT = np.dtype(
    [
        ("bones", np.int32, BONES_PER_POINT),
        ("weights", float, BONES_PER_POINT),
        ("on_bones", float, (BONES_PER_POINT, 3)),  # the point where the force acts, in each bone's frame
        ("normal", float, 3),  # of the support, towards the body
        ("level", float),  # along the normal, at which that point would carry no load
        ("area", float),  # projected onto the support
        ("thickness", float),  # this and the next three are the tissue's
        ("sensitivity", float),
        ("modulus_pa", float),
        ("stiffening", float),
        ("travel", float),  # this and the next three are the support material's
        ("upper_knee_pa", float),
        ("lower_share", float),
        ("lower_knee_pa", float),
        ("anchor", float, 3),  # friction holds the point near here
        ("friction", float),
        ("slip", float),
        ("normal_force", float),  # this and the next two are set by `load_and_stiffness`
        ("force", float, 3),
        ("point", float, 3),
        ("spot", float, 3),  # on the support
        ("dent", float, 3),  # from the undisturbed skin to the point
        ("support", np.int32),  # an index into SUPPORTS
        ("kind", np.int32),  # a SupportKind
        ("region", np.int32),
    ],
    align=True,
)


class ContactSearch(NamedTuple):
    margin: float  # supports are looked for this far outside the skin
    copies: float  # 2 if each sample stands for its mirror image too
    has_friction: bool  # whether level supports have friction; they have none while the sitter settles into place
    size: float = 1.0  # the sitter's scale


@kernel
def _over_slab(slab: Slab, point: Vector, margin: float, size: float) -> bool:
    within = slab.left <= point[0] <= slab.right and slab.rear <= point[2] <= slab.front
    return within and slab.top - size * _DEEPEST_IN_SLAB_M < point[1] < slab.top + margin


@inner_kernel
def _under_foot(
    bvh: TriangleTree, stack: Array, footrest: Slab, sole: Vector, search: ContactSearch
) -> tuple[int, float]:
    """Return the kind and the height of the support straight under a point of the sole, taking its top as level."""
    margin, deepest = search.margin, search.size * _DEEPEST_IN_SLAB_M
    drop, face = first_hit(bvh, stack, add_scaled(sole, UP, deepest), DOWN, deepest + margin)
    if face >= 0 and sole[1] + deepest - drop > max(footrest.top, 0.001):
        return _CHAIR, sole[1] + deepest - drop
    if _over_slab(footrest, sole, margin, search.size):
        return _FOOTREST, footrest.top
    return _FLOOR if sole[1] < margin else _NOTHING, 0.0


@inner_kernel
def _spread(bvh: TriangleTree, stack: Array, sunken: Vector, spot: Vector, normal: Vector, reach: float) -> Vector:
    """Return the support's point along its normal from the sunken skin, or `spot` if the support is not there.

    Rays fan out from the limb's core, so their own hits would crowd the load into too small a patch.
    """
    depth = dot(minus(spot, sunken), normal)
    if depth > -reach:
        start = add_scaled(sunken, normal, depth + reach)
        along, face = first_hit(bvh, stack, start, scaled(normal, -1.0), 2 * reach)
        if face >= 0:
            return add_scaled(start, normal, -along)
    return spot


@inner_kernel
def _on_chair(
    bvh: TriangleTree, stack: Array, sample: Record, skin: Vector, outward: Vector, foam: Vector, search: ContactSearch
) -> tuple[int, Vector, Vector]:
    """Return the face that a sample meets (or -1), the point and the normal. `foam` is the travel along each axis."""
    out_of_foam = 0.0, foam[1] * _OUT_OF_FOAM[sample.region, 0], foam[2] * _OUT_OF_FOAM[sample.region, 1]
    ray = minus(scaled(outward, sample.probe_depth), out_of_foam)
    along, face = first_hit(bvh, stack, minus(skin, ray), ray, 1 + search.margin / (length(ray) + 1e-4))
    if face < 0:
        return -1, ZERO, ZERO
    normal = normal_against(bvh.normals, face, ray)
    # Nothing holds a sitter down or pushes on their chest: such a ray began behind the support.
    if normal[1] < -0.6 or (normal[2] < -0.3 and _LEANING[sample.region]):
        return -1, ZERO, ZERO
    sunken, hit = add_scaled(skin, outward, -sample.bulge), add_scaled(skin, ray, along - 1)
    spot = _spread(bvh, stack, sunken, hit, normal, search.size * _SPREAD_REACH_M)
    # Tissue slips out from under an overhang, which can then only push it sideways.
    return face, spot, direction((normal[0], max(normal[1], 0.0), normal[2]))


@inner_kernel
def _above(span: Span, point: Vector) -> float:
    return point[1] - span.rear_y - span.rise * (point[2] - span.rear_z)


@kernel
def is_on_weave(span: Span, padding: float, spot: Vector, normal: Vector) -> bool:
    """Return whether a point of a support lies on the part of a woven seat that sags, or on a cushion over it."""
    is_low = _above(span, spot) < padding + _OVER_WEAVE_M
    return is_low and normal[1] > 0.5 and locate(span, False, spot[0], spot[2]).node >= 0


@inner_kernel
def _sag_under(sag: Sag, point: Vector) -> float:
    mirrored = sag.elements.mirrored
    return value_at(sag.depths, mirrored, locate(sag.elements.span, mirrored, point[0], point[2]))


@inner_kernel
def _sagged(sag: Sag, spot: Vector, normal: Vector) -> tuple[Vector, Vector]:
    """Return where a point of the unloaded weave now lies, and its normal."""
    span, mirrored = sag.elements.span, sag.elements.mirrored
    cell = locate(span, mirrored, spot[0], spot[2])
    along_x, along_z = slopes_at(span, sag.depths, mirrored, cell)
    slopes = -along_x if mirrored and spot[0] < 0 else along_x, 0.0, along_z
    lowered = add_scaled(spot, DOWN, value_at(sag.depths, mirrored, cell))
    return lowered, direction(add_scaled(normal, slopes, normal[1]))


@inner_kernel
def _on_sagging_chair(
    colliders: Colliders,
    stack: Array,
    sample: Record,
    skin: Vector,
    outward: Vector,
    foam: Vector,
    search: ContactSearch,
) -> tuple[int, Vector, Vector]:
    """Return what `_on_chair` would if the mesh sagged. What is not weave is sought again without the lift."""
    sag = colliders.sag
    lift = _sag_under(sag, skin) if len(sag.depths) and sample.region != _SHANK else 0.0
    is_lifted = lift > 0
    while True:
        start = add_scaled(skin, UP, lift) if is_lifted else skin
        face, spot, normal = _on_chair(colliders.bvh, stack, sample, start, outward, foam, search)
        if face >= 0 and len(sag.depths) and is_on_weave(sag.elements.span, sag.padding, spot, normal):
            spot, normal = _sagged(sag, spot, normal)
            return face, spot, normal
        if not is_lifted:
            # Sunken flesh lies within the flat mesh, where its rays meet sides that the weave keeps it from.
            is_inward = len(sag.depths) > 0 and (lift > 0 or normal[2] < -0.3)
            is_covered = is_inward and normal[1] <= 0.5 and _above(sag.elements.span, spot) < sag.padding
            return -1 if is_covered else face, spot, normal
        is_lifted = False


@inner_kernel
def _material_at(colliders: Colliders, index: int, spot: Vector) -> ContactMaterial:
    """Return the material at a point of a face that has this one of the `SupportMaterials`."""
    if index != SEAT_MATERIAL and index != CUSHION_MATERIAL:
        return colliders.materials[index]
    sunk = _sag_under(colliders.sag, spot) if len(colliders.sag.depths) else 0.0
    return material_at(colliders.seat_foam, colliders.materials[index], add_scaled(spot, UP, sunk))


@kernel
def _classify_support(region: int, kind: int, normal: Vector, above_seat: float, before_back: float) -> int:
    """Return the index into `SUPPORTS` of the one that bears a contact. The lengths are at the model size."""
    if region == _FOOT:
        return FEET
    if kind == _TABLE:
        return ARMS
    if region >= _UPPER_ARM:
        return BACK if before_back < 0.08 and normal[2] > 0.35 else ARMS
    if kind == _CUSHION or region == _SHANK:
        return SEAT
    is_front_of_arm = normal[2] > 0.9 and before_back > above_seat and region < _TRUNK
    if (abs(normal[0]) > 0.75 or is_front_of_arm) and above_seat > _RIM_M:
        return ARMS
    return BACK if region >= _TRUNK or above_seat > max(before_back, 0.01) else SEAT


@kernel
def find_contacts(
    colliders: Colliders, flesh: Flesh, joints: Array, pose: Array, anchor: Array, search: ContactSearch, near: Array
) -> Array:
    """Return the contacts in `pose`, with friction anchored where the skin was in the pose `anchor`.

    `joints` are at rest. Only the samples in the mask `near` are tried, and those that meet nothing are cleared.
    """
    now = bone_transforms(joints, pose)[0], corrective_weights(pose)[0]
    has_moved = (pose != anchor).any()
    first = (bone_transforms(joints, anchor)[0], corrective_weights(anchor)[0]) if has_moved else now
    contacts = np.empty(near.sum(), CONTACT)
    count = _fill_contacts(contacts, colliders, new_stack(), flesh.samples, near, search, now, first, has_moved)
    depths, in_foam = np.empty(count), np.empty(count)
    for row in range(count):
        contact = contacts[row]
        depths[row] = contact_depth(contact)
        in_foam[row] = foam_depth(
            depths[row], contact.thickness, contact.modulus_pa, contact.stiffening, _foam_of(contact)
        )
    offsets, factors, firmer = couple(flesh.neighbourhoods, np.flatnonzero(near), depths, in_foam, search.copies == 2)
    for row in range(count):
        contact = contacts[row]
        contact.level += offsets[row]
        contact.thickness /= factors[row]
        contact.upper_knee_pa *= firmer[row]
        contact.lower_knee_pa *= firmer[row]
    return contacts[:count]


@inner_kernel
def contact_depth(contact: Record) -> float:
    """Return how far a contact is pressed in, in the pose in which it was found. A gap is negative."""
    return contact.level - dot(vector(contact.point), vector(contact.normal))


@inner_kernel
def _fill_contacts(
    contacts: Array,
    colliders: Colliders,
    stack: Array,
    samples: Array,
    near: Array,
    search: ContactSearch,
    now: tuple[Array, Array],  # the pose's bone transforms and corrective amounts
    first: tuple[Array, Array],  # the same, of the anchor pose
    has_moved: bool,
) -> int:
    (transforms, amounts), (first_transforms, first_amounts), bvh, count = now, first, colliders.bvh, 0
    materials, (corner, up, ahead), rail = colliders.materials, colliders.seat_frame, colliders.rail
    # A ramp leads up to a table's edge, or skin that slid over the edge would be pressed deep all at once.
    top, bottom, left, right, rear, front = colliders.table
    size = search.size
    table, under_hand = Slab(top, bottom, left, right, rear - size * _TABLE_RAMP_M, front), size * _UNDER_HAND_M
    foam = 0.0, materials.cushion.travel, materials.back.travel
    for row in range(len(samples)):
        if not near[row]:
            continue
        sample = samples[row]
        skin, outward = pose_sample(sample, transforms, amounts)
        kind, spot, normal, skin_offset, material = _NOTHING, ZERO, UP, ZERO, _HARD
        if sample.region == _FOOT and rail.top > 0:
            if sample.normal[1] < -0.5:
                to_line = 0.0, rail.sole_y - sample.rest[1], rail.sole_z - sample.rest[2]
                skin_offset = rotate(transforms, sample.bones[0], to_line)
                skin = add_scaled(skin, skin_offset, 1.0)
                kind, spot = _CHAIR, (skin[0], rail.top, rail.z)
        elif sample.region == _FOOT and outward[1] < -0.1:
            sole = colliders.shoe * ease(0.0, -0.3, sample.normal[1])
            skin_offset = rotate(transforms, sample.bones[0], scaled(DOWN, sole))
            skin = add_scaled(skin, skin_offset, 1.0)
            kind, height = _under_foot(bvh, stack, colliders.footrest, skin, search)
            spot = skin[0], height, skin[2]
        elif sample.region >= _FOREARM and outward[1] < 0 and _over_slab(table, skin, search.margin + under_hand, size):
            skin_offset = scaled(DOWN, 0.0 if sample.region == _FOREARM else under_hand)
            skin = add_scaled(skin, skin_offset, 1.0)
            kind, spot = _TABLE, (skin[0], table.top - max(colliders.table.rear - skin[2], 0.0), skin[2])
        else:
            face, spot, normal = _on_sagging_chair(colliders, stack, sample, skin, outward, foam, search)
            if face >= 0:
                index = colliders.face_materials[bvh.faces[face]]
                kind = _CUSHION if index == CUSHION_MATERIAL else _CHAIR
                material = _HARD if sample.region == _FOOT else _material_at(colliders, index, spot)
        if kind == _NOTHING:
            near[row] = False
            continue

        contact, depth = contacts[count], dot(minus(spot, skin), normal)
        count += 1
        offset = scaled(minus(spot, corner), 1 / size)
        contact.support = _classify_support(sample.region, kind, normal, dot(offset, up), dot(offset, ahead))
        contact.kind, contact.region, contact.thickness = kind, sample.region, sample.thickness
        contact.modulus_pa, contact.stiffening, contact.slip = sample.modulus_pa, sample.stiffening, sample.slip
        contact.sensitivity = sample.sensitivity
        contact.travel, contact.upper_knee_pa, _, contact.lower_share, contact.lower_knee_pa = material
        contact.area = search.copies * sample.area * max(-dot(outward, normal), 0.0)
        # Tissue that is pressed in meets the support on its surface, and that is where the force acts.
        point = spot if depth > 0 else skin
        contact.level = dot(point, normal) + depth
        store(contact.normal, normal)
        store(contact.spot, spot)
        store(contact.point, point)
        store(contact.dent, minus(point, skin))
        for slot in range(BONES_PER_POINT):
            contact.bones[slot], contact.weights[slot] = sample.bones[slot], sample.weights[slot]
            store_row(contact.on_bones, slot, to_local(transforms, sample.bones[slot], point))

        anchor = point
        if search.has_friction and has_moved:
            since = minus(skin, add_scaled(pose_sample(sample, first_transforms, first_amounts)[0], skin_offset, 1.0))
            anchor = minus(point, since)
        if sample.region == _TRUNK:
            contact.friction = material.friction
            # A back never drags a sitter down: they would wriggle free before its friction outdid its lift.
            lowest = point[1] - sample.slip * normal[1] / material.friction + size * _WRIGGLE_M
            anchor = anchor[0], max(anchor[1] + size * _BACK_SETTLING_M, lowest), anchor[2]
        else:  # people wriggle until steep supports exert no friction
            has_friction = search.has_friction and sample.region != _HEAD
            contact.friction = material.friction * ease(0.3, 0.7, normal[1]) if has_friction else 0.0
        store(contact.anchor, anchor)
    return count


@inner_kernel
def contact_point(contact: Record, transforms: Array) -> Vector:
    """Return the point at which a contact's force acts, under these bone transforms."""
    point = ZERO
    for slot in range(BONES_PER_POINT):
        weight = contact.weights[slot]
        if weight > 0:
            point = add_scaled(point, to_world(transforms, contact.bones[slot], row_of(contact.on_bones, slot)), weight)
    return point


@inner_kernel
def contact_response(contact: Record, depth: float) -> tuple[float, float, float]:
    """Return the pressure, stiffness and stored energy per area of a contact that is pressed in by `depth`."""
    return compress(depth, contact.thickness, contact.modulus_pa, contact.stiffening, _foam_of(contact))


@inner_kernel
def _foam_of(contact: Record) -> ContactMaterial:
    return ContactMaterial(contact.travel, contact.upper_knee_pa, 0.0, contact.lower_share, contact.lower_knee_pa)


def collect_loads(contacts: Array, middle_x: float, copies: int) -> Loads:
    """Return the loaded contacts. With two `copies`, each is split between itself and its mirror image."""
    vectors, sizes, labels = _load_columns(contacts, middle_x, copies)
    return Loads(*vectors, *sizes, *labels)


@kernel
def _load_columns(contacts: Array, middle_x: float, copies: int) -> tuple[Array, Array, Array]:
    loaded = [row for row in range(len(contacts)) if contacts[row].normal_force > 1e-6]
    count, slot = copies * len(loaded), 0
    vectors, sizes, labels = np.empty((4, count, 3)), np.empty((2, count)), np.empty((3, count), np.int64)
    positions, forces, normals, skin_points = vectors[0], vectors[1], vectors[2], vectors[3]
    for row in loaded:
        contact = contacts[row]
        spot, force, normal = vector(contact.spot), vector(contact.force), vector(contact.normal)
        skin = minus(vector(contact.point), vector(contact.dent))
        for side in range(1, 1 - 2 * copies, -2):  # 1, then -1 for the mirror image
            store_row(positions, slot, (middle_x + side * (spot[0] - middle_x), spot[1], spot[2]))
            store_row(skin_points, slot, (middle_x + side * (skin[0] - middle_x), skin[1], skin[2]))
            store_row(forces, slot, (side * force[0] / copies, force[1] / copies, force[2] / copies))
            store_row(normals, slot, (side * normal[0], normal[1], normal[2]))
            sizes[0, slot], sizes[1, slot] = contact.area / copies, contact.normal_force / contact.area
            labels[0, slot], labels[1, slot], labels[2, slot] = contact.support, contact.kind, contact.region
            slot += 1
    return vectors, sizes, labels
