"""Letters each joint, and finds where and in which direction its two parts meet."""

from itertools import product
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Assembly, Joint, JointKind
from bodyaware_studio.chairs.rods import Rod
from bodyaware_studio.fabrication.joinery.tenons import Tenon, fit_tenons
from bodyaware_studio.geometry.mesh import face_area_vectors, unit
from bodyaware_studio.geometry.solids import to_mesh, to_solid
from bodyaware_studio.geometry.triangle_tree import TriangleTree

_LETTERS = "ABCDEFGHJKLMNPQRSTUVW"  # none that reads as a digit or an axis
_NAMES = [*_LETTERS, *map("".join, product(_LETTERS, repeat=2))]
_ONE_FACE = np.cos(np.radians(25))  # normals that agree this well belong to one face
_LEAD_M = 0.02  # rays start this far outside a mortise


class JointContact(NamedTuple):
    """A joint's letter, position and direction, in the chair's coordinates."""

    letter: str
    point: Array
    inward: Array  # into its host
    tenon: Tenon | None


def _contact_patch(joint: Joint) -> tuple[Array, Array]:
    """Return the centre of the contact patch nearest to the joint, and the direction into the joint's host."""
    part, host = (to_solid(each.shape.mesh).as_original() for each in (joint.part, joint.host))
    shared = part ^ host
    for size in (0.04, 0.08, 0.16, 2.0):
        patch = shared ^ Manifold.cube((size, size, size), True).translate(joint.point)
        if patch.volume() > 1e-11:
            mesh, runs = to_mesh(patch), patch.to_mesh64()
            of_host = np.repeat(runs.run_original_id, np.diff(runs.run_index).astype(int) // 3) == host.original_id()
            areas = face_area_vectors(mesh.vertices, mesh.faces[of_host])
            if len(areas):
                # Only the face of the host with the most contact counts, and not the edges round it.
                alike = unit(areas) @ unit(areas).T > _ONE_FACE
                weights = np.linalg.norm(areas, axis=1)
                weights *= alike[(alike @ weights).argmax()]
                middle = weights @ mesh.triangles[of_host].mean(axis=1) / weights.sum()
                sides = np.array([joint.paired, 1, 1])
                return middle * sides, unit(-weights @ unit(areas) * sides)
    return joint.point, unit(joint.host.shape.mesh.vertices.mean(axis=0) - joint.point)


def _contact(joint: Joint, tenon: Tenon | None) -> tuple[Array, Array]:
    if tenon:
        return tenon.root, tenon.axes[0]
    if joint.kind in (JointKind.WELD, JointKind.SPLICE) and isinstance(rod := joint.part.shape, Rod):
        at_start = np.linalg.norm(rod.path[[0, -1]] - joint.point, axis=1).argmin() == 0
        return joint.point, -rod.directions[0] if at_start else rod.directions[-1]
    return _contact_patch(joint)


def contacts_of(assembly: Assembly) -> dict[Joint, JointContact]:
    """Return the contact of each joint that is cut, screwed or welded. Weaving is none of these."""
    tenons, joints = fit_tenons(assembly), [each for each in assembly.joints if each.kind is not JointKind.WRAPPED]
    return {
        joint: JointContact(letter, *_contact(joint, tenons.get(joint)), tenons.get(joint))
        for letter, joint in zip(_NAMES, joints, strict=False)
    }


def shoulder_angles(joint: Joint, tenon: Tenon) -> Array:
    """Return the degrees by which a tenon's shoulders are off square, across its width and across its thickness."""
    sizes = np.array([tenon.width, tenon.thickness])
    edges = np.array([-0.5, 0.5])[:, None, None] * sizes[:, None] * tenon.axes[1:]
    starts = tenon.root - _LEAD_M * tenon.axes[0] + edges
    entries = TriangleTree.of(joint.host.shape.mesh).cast(starts, tenon.axes[0])[0].clip(0, 2 * _LEAD_M)
    return np.degrees(np.arctan(np.abs(entries[1] - entries[0]) / sizes))
