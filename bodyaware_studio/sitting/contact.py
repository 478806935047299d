"""Finds, for each sample, the plane of the chair or the floor that it presses on or is about to.

A ray runs from deep in the flesh out through the skin, and the first face it meets is the support.
That needs no inside and outside, so open meshes and thin shells serve; and a sample beside an edge
meets nothing, so no load counts twice.
"""

from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.skinning import BONES_PER_POINT
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.geometry.triangle_tree import STACK_SIZE, TriangleTree, first_hit
from bodyaware_studio.sitting.materials import BACK_DRAG, Surface
from bodyaware_studio.sitting.sitter import PosedSamples
from bodyaware_studio.sitting.skin_layout import Region

_FOOT = int(Region.FOOT)
_SPREAD_REACH_M = 0.016
_LEANING = np.isin(np.arange(len(Region)), (Region.TRUNK, Region.HEAD, Region.UPPER_ARM))
# A body sinks deep into foam, so its rays start further up and forward, by these shares of the travel.
_OUT_OF_FOAM = np.zeros((len(Region), 2))
_OUT_OF_FOAM[[Region.RUMP, Region.THIGH, Region.SHANK, Region.TRUNK]] = (0.6, 0.15), (0.6, 0), (0.15, 0.15), (0, 0.4)


class World(NamedTuple):
    tree: TriangleTree
    surface: Surface
    floor_y: float  # a footrest raises it


class Contacts(NamedTuple):
    """A row for each sample that is near a support.

    Each sample is bound anew in the present pose. Bound in the rest pose, the buttocks would shrink
    as the hip bends, and the seat would seem to twist the pelvis.
    """

    samples: Array  # which sample
    bones: Array  # (n, 4) int
    weights: Array  # (n, 4) float
    on_bones: Array  # (n, 4, 3) float: the point where the force acts, as each of its bones sees it
    dents: Array  # from the undisturbed skin to that point
    spots: Array  # on the support
    points: Array  # on the plane where that point would carry no load
    normals: Array  # of the support, towards the body
    areas: Array  # as the support sees them
    thickness: Array
    travel: Array  # of the foam
    knee_pa: float


@kernel
def _spread(
    tree: TriangleTree, stack: Array, x: float, y: float, z: float, spots: Array, normals: Array, row: int
) -> None:
    """Moves a spot to where the support lies square over the sunken skin point, if it reaches that far.

    Rays fan out from the limb's core, so their own hits would crowd the load into too small a patch.
    """
    nx, ny, nz = normals[row, 0], normals[row, 1], normals[row, 2]
    depth = (spots[row, 0] - x) * nx + (spots[row, 1] - y) * ny + (spots[row, 2] - z) * nz
    if depth > -_SPREAD_REACH_M:
        start = depth + _SPREAD_REACH_M
        along, face = first_hit(
            tree, stack, x + start * nx, y + start * ny, z + start * nz, -nx, -ny, -nz, 2 * _SPREAD_REACH_M
        )
        if face >= 0:
            start -= along
            spots[row, 0], spots[row, 1], spots[row, 2] = x + start * nx, y + start * ny, z + start * nz


@kernel
def _supports(
    tree: TriangleTree,
    floor_y: float,
    travel: float,
    skin: Array,
    outward: Array,
    depths: Array,
    bulges: Array,
    regions: Array,
    chosen: Array,
    margin: float,
) -> tuple[Array, Array, Array, Array]:
    count = 0
    samples, travels = np.empty(len(skin), np.int64), np.empty(len(skin))
    spots, normals = np.empty((len(skin), 3)), np.empty((len(skin), 3))
    stack = np.empty(STACK_SIZE, np.int64)
    for sample in chosen:
        x, y, z, region = skin[sample, 0], skin[sample, 1], skin[sample, 2], regions[sample]
        if region == _FOOT and outward[sample, 1] < 0 and y < floor_y + margin:
            spots[count, 0], spots[count, 1], spots[count, 2] = x, floor_y, z
            normals[count, 0], normals[count, 1], normals[count, 2] = 0.0, 1.0, 0.0
            samples[count], travels[count] = sample, 0.0
            count += 1
            continue
        dx = depths[sample] * outward[sample, 0]
        dy = depths[sample] * outward[sample, 1] - travel * _OUT_OF_FOAM[region, 0]
        dz = depths[sample] * outward[sample, 2] - travel * _OUT_OF_FOAM[region, 1]
        along, face = first_hit(
            tree, stack, x - dx, y - dy, z - dz, dx, dy, dz, 1 + margin / np.sqrt(dx * dx + dy * dy + dz * dz + 1e-8)
        )
        if face >= 0:
            spots[count, 0], spots[count, 1], spots[count, 2] = (
                x + (along - 1) * dx,
                y + (along - 1) * dy,
                z + (along - 1) * dz,
            )
            side = -np.sign(tree.normals[face, 0] * dx + tree.normals[face, 1] * dy + tree.normals[face, 2] * dz)
            for axis in range(3):
                normals[count, axis] = side * tree.normals[face, axis]
            samples[count], travels[count] = sample, travel
            # Nothing holds a sitter down or pushes on their chest: such a ray began behind the support.
            if normals[count, 1] > -0.6 and (normals[count, 2] > -0.3 or not _LEANING[region]):
                proud = bulges[sample]
                _spread(
                    tree,
                    stack,
                    x - proud * outward[sample, 0],
                    y - proud * outward[sample, 1],
                    z - proud * outward[sample, 2],
                    spots,
                    normals,
                    count,
                )
                count += 1
    return samples[:count], spots[:count], normals[:count], travels[:count]


@kernel
def _unposed(points: Array, bones: Array, transforms: Array) -> Array:
    result = np.zeros((len(points), BONES_PER_POINT, 3))
    for row in range(len(points)):
        for slot in range(BONES_PER_POINT):
            bone = bones[row, slot]
            for axis in range(3):
                for inner in range(3):
                    result[row, slot, axis] += transforms[bone, inner, axis] * (
                        points[row, inner] - transforms[bone, inner, 3]
                    )
    return result


def find_contacts(world: World, posed: PosedSamples, chosen: Array, margin: float) -> Contacts:
    """The supports of the `chosen` samples that lie within `margin` of the skin, or inside it."""
    samples = posed.samples
    found = _supports(
        world.tree,
        world.floor_y,
        world.surface.travel,
        posed.points,
        posed.normals,
        samples.probe_depths,
        samples.bulges,
        samples.regions,
        chosen,
        margin,
    )
    return contacts_with(posed, *found, world.surface.knee_pa)


def contacts_with(
    posed: PosedSamples, rows: Array, spots: Array, normals: Array, travel: Array, knee_pa: float
) -> Contacts:
    """Binds these samples to the planes through `spots`."""
    samples, skin = posed.samples, posed.points[rows]
    depths = np.einsum("ij,ij->i", spots - skin, normals)[:, None]
    areas = samples.areas[rows] * np.maximum(-np.einsum("ij,ij->i", posed.normals[rows], normals), 0)
    # A steady upward drag on the back is the same as a support tipped by the friction angle.
    backs = samples.regions[rows] == Region.TRUNK
    normals[backs] = unit(normals[backs] + BACK_DRAG * ([0, 1, 0] - normals[backs] * normals[backs, 1:2]))
    # Flesh that is pressed in meets the support on its surface, and that is where the force acts.
    handles = np.where(depths > 0, spots, skin)
    bones, weights = samples.binding.bones[rows], samples.binding.weights[rows]
    on_bones = _unposed(handles, bones, posed.transforms)
    return Contacts(
        rows,
        bones,
        weights,
        on_bones,
        handles - skin,
        spots,
        handles + depths * normals,
        normals,
        areas,
        samples.thickness[rows],
        travel,
        knee_pa,
    )


@kernel
def carried(transforms: Array, bone: int, x: float, y: float, z: float) -> tuple[float, float, float]:
    return (
        transforms[bone, 0, 0] * x + transforms[bone, 0, 1] * y + transforms[bone, 0, 2] * z + transforms[bone, 0, 3],
        transforms[bone, 1, 0] * x + transforms[bone, 1, 1] * y + transforms[bone, 1, 2] * z + transforms[bone, 1, 3],
        transforms[bone, 2, 0] * x + transforms[bone, 2, 1] * y + transforms[bone, 2, 2] * z + transforms[bone, 2, 3],
    )


@kernel
def skin_points(contacts: Contacts, transforms: Array) -> Array:
    """Where the contacts' forces act under these bone transforms."""
    points, on_bones = np.zeros((len(contacts.samples), 3)), contacts.on_bones
    for row in range(len(points)):
        for slot in range(BONES_PER_POINT):
            weight = contacts.weights[row, slot]
            x, y, z = carried(
                transforms,
                contacts.bones[row, slot],
                on_bones[row, slot, 0],
                on_bones[row, slot, 1],
                on_bones[row, slot, 2],
            )
            points[row, 0] += weight * x
            points[row, 1] += weight * y
            points[row, 2] += weight * z
    return points
