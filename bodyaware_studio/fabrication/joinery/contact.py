"""Finds where two parts that are screwed together touch."""

import numpy as np
from manifold3d import Manifold

from bodyaware_studio.arrays import Array
from bodyaware_studio.chairs.assembly import Joint
from bodyaware_studio.geometry.mesh import face_area_vectors, unit
from bodyaware_studio.geometry.solids import to_mesh, to_solid

_ONE_FACE = np.cos(np.radians(25))  # normals that agree this well belong to one face


def contact_patch(joint: Joint) -> tuple[Array, Array]:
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
