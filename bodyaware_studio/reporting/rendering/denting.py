"""The dents that a sitter leaves in cushions, from what the simulator's foam gives at each contact.

The simulator reports its contacts on the uncompressed foam. One smooth field moves the cushions, the pressure maps and
the skin from there into the dents, so that they still meet.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.chairs.foam import PADDED_PLACES
from bodyaware_studio.chairs.membrane import values_at
from bodyaware_studio.design.assessment import Assessment
from bodyaware_studio.geometry.mesh import Mesh, unit
from bodyaware_studio.geometry.triangle_tree import first_hit, new_stack
from bodyaware_studio.geometry.vectors import UP, ZERO, Vector, add_scaled, dot, minus, row_of, scaled, store_row
from bodyaware_studio.scoring.mat import indent_skin
from bodyaware_studio.simulation.materials import (
    CUSHION_MATERIAL,
    FOAM_MAX_STRAIN,
    FRAME_MATERIAL,
    SEAT_MATERIAL,
    foam_response,
)
from bodyaware_studio.simulation.scene import Colliders, SupportKind
from bodyaware_studio.simulation.seat_foam import material_at
from bodyaware_studio.simulation.sit import FEET, Loads

_SPREAD_M = 0.05  # how far a cover carries a contact's dent to each side, under an adult
_PATCH_SHARE = 0.5  # of that spread
_GIVE, _THICKNESS, _AREA = 6, 7, 8  # columns of a contact or a patch
_PROBE_M = 0.006  # to either side of a contact, within which its face is looked for


@dataclass(frozen=True, eq=False)
class Dents:
    loads: Loads
    places: Array  # for each contact, an index into `PADDED_PLACES`, or -1 if it is not on a cushion
    patches: tuple[Array, ...]  # of each place, as `_patches` gives them
    spread: float

    def pressed(self, points: Array, where: str) -> Array:
        """Return where (n, 3) points of this place's cushions now lie. The nearer the base, the less they move."""
        return _pressed(np.ascontiguousarray(points), self.patches[PADDED_PLACES.index(where)], self.spread)

    def sunken_loads(self) -> Loads:
        """Return the loads with each contact at the bottom of its dent."""
        positions = self.loads.positions.copy()
        for place, where in enumerate(PADDED_PLACES):
            own = self.places == place
            positions[own] = self.pressed(positions[own], where)
        return replace(self.loads, positions=positions)


@lru_cache(maxsize=4)
def dents_of(result: Assessment) -> Dents | None:
    """Return the sitter's dents, or None if there is no cushion. Foam that is only assumed on a surface shows none."""
    rest, scene = result.sit.rest, result.scene
    if not (rest and scene and (scene.cushion or result.prepared.padding)):
        return None
    loads, sag = rest.loads, rest.sag
    lifts = values_at(sag.elements, sag.depths, loads.positions) if sag.present else np.zeros(len(loads.areas))
    pressures = loads.pressures * ((loads.support_kinds <= SupportKind.CUSHION) & (loads.supports != FEET))
    places, gives, thicknesses = _foam_at(scene.colliders, loads.positions, loads.normals, pressures, lifts)
    contacts = np.column_stack([loads.positions, loads.normals, gives, thicknesses, loads.areas])
    spread = _SPREAD_M * result.body.size
    patches = (_patches(contacts[places == place], _PATCH_SHARE * spread) for place in range(len(PADDED_PLACES)))
    return Dents(loads, places, tuple(patches), spread)


def _patches(contacts: Array, size: float) -> Array:
    """Merge the contacts in each cube of this size, so that a drag stays live, and sort the patches by x.

    A row of either holds a position, a normal, the foam's give and its thickness, and an area.
    """
    cubes = np.floor(contacts[:, :3] / size).astype(np.int64) @ [1, 2**16, 2**32]
    keys, owners = np.unique(cubes, return_inverse=True)
    areas = np.bincount(owners, contacts[:, _AREA], len(keys))
    means = (np.bincount(owners, column * contacts[:, _AREA], len(keys)) / areas for column in contacts.T[:_AREA])
    patches = np.column_stack([*means, areas])
    patches[:, 3:6] = unit(patches[:, 3:6])
    return patches[patches[:, 0].argsort()]


def seated_skin(result: Assessment) -> Mesh | None:
    """Return the sitter's skin as it lies in the dents. `Assessment.seated_body` lies on the uncompressed chair."""
    if (dents := dents_of(result)) is None or result.sit.rest is None:
        return result.seated_body
    return indent_skin(result.body.figure.mesh(result.sit.rest.pose), dents.sunken_loads())


@kernel
def _material_under(colliders: Colliders, stack: Array, spot: Vector, normal: Vector) -> int:
    """Return the index into `SupportMaterials` of the unloaded chair's face at this point."""
    start, bvh = add_scaled(spot, normal, _PROBE_M), colliders.bvh
    _, face = first_hit(bvh, stack, start, scaled(normal, -1.0), 2 * _PROBE_M)
    return int(colliders.face_materials[bvh.faces[face]]) if face >= 0 else FRAME_MATERIAL


@kernel
def _foam_at(
    colliders: Colliders, spots: Array, normals: Array, pressures: Array, lifts: Array
) -> tuple[Array, Array, Array]:
    """Return each contact's place, and the give and the thickness of the foam there. `lifts` undo the webbing's sag."""
    places, gives, thicknesses, stack = np.full(len(spots), -1), np.zeros(len(spots)), np.ones(len(spots)), new_stack()
    covering = colliders.materials[FRAME_MATERIAL].travel
    for row in range(len(spots)):
        if pressures[row] == 0:
            continue
        spot, normal = row_of(spots, row), row_of(normals, row)
        unloaded = add_scaled(spot, UP, lifts[row])
        index = _material_under(colliders, stack, unloaded, normal)
        if index in (SEAT_MATERIAL, CUSHION_MATERIAL):
            place, material = SEAT_MATERIAL, material_at(colliders.seat_foam, colliders.materials[index], unloaded)
        else:  # a back or an arm over the webbing does not sag with it
            place = _material_under(colliders, stack, spot, normal)
            material = colliders.materials[place]
        drawn = material.travel - covering
        if place < len(PADDED_PLACES) and drawn > 1e-6:
            places[row], thicknesses[row] = place, drawn / FOAM_MAX_STRAIN
            gives[row] = foam_response(pressures[row], material)[0] * drawn / material.travel
    return places, gives, thicknesses


@kernel
def _pressed(points: Array, patches: Array, spread: float) -> Array:
    """Move each point by the mean give of the patches near it."""
    spots, normals, x = patches[:, :3].copy(), patches[:, 3:6].copy(), patches[:, 0].copy()
    moved, whole_cover = points.copy(), np.pi * spread**2 / 3
    for row in range(len(points)):
        point, shift, cover = row_of(points, row), ZERO, 0.0
        for near in range(np.searchsorted(x, point[0] - spread), np.searchsorted(x, point[0] + spread)):
            offset, normal = minus(row_of(spots, near), point), row_of(normals, near)
            depth = dot(offset, normal)
            nearness = 1 - (dot(offset, offset) - depth * depth) / spread**2
            if nearness > 0 and -spread < depth < patches[near, _THICKNESS]:
                weight = patches[near, _AREA] * nearness * nearness
                give = patches[near, _GIVE] * (1 - max(depth, 0.0) / patches[near, _THICKNESS])
                shift = add_scaled(shift, normal, weight * give)
                cover += weight
        store_row(moved, row, add_scaled(point, shift, -1 / max(cover, 0.8 * whole_cover)))
    return moved
