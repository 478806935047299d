"""Nguyen et al.'s description of a body: each part is a stack of slices, and each slice is a row of radii.

The right leg and arm mirror the left, so three of the five parts are stored.
"""

from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.anatomy import Anatomy
from bodyaware_studio.body.measurements import ARM_GIRTHS, LEG_GIRTHS, TORSO_GIRTHS
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.sections import plane_frame, section, section_radii
from bodyaware_studio.geometry.vectors import dot, length, minus, row_of, store_row

SLICES_PER_PART = 50
Slices = dict[str, Array]  # by part, (50, angles) radii in metres; angle 0 points forward


@dataclass(frozen=True)
class BodyPart:
    name: str
    angles: int
    girths: tuple[str, ...]
    primary_rows: tuple[int, ...]  # where each girth's slice stands among the 50

    def interpolation(self) -> Array:
        """Return the (50, girths) weights that interpolate every slice from the primary ones."""
        rows = np.arange(SLICES_PER_PART)
        return np.column_stack([np.interp(rows, self.primary_rows, one) for one in np.eye(len(self.girths))])


BODY_PARTS = (
    BodyPart("torso", 60, TORSO_GIRTHS, (0, 10, 24, 29, 33, 49)),
    BodyPart("leg", 30, LEG_GIRTHS, (0, 9, 19, 22, 30, 49)),
    BodyPart("arm", 20, ARM_GIRTHS, (0, 6, 18, 24, 49)),
)


@kernel
def _radii(vertices: Array, faces: Array, anchors: Array, frames: Array, angles: int) -> Array:
    radii = np.empty((len(anchors), angles))
    all_rays = np.arange(angles).astype(np.float64)
    corners, spans, near = np.empty((len(faces), 3)), np.empty(len(faces)), np.empty_like(faces)
    for face in range(len(faces)):
        a, b, c = row_of(vertices, faces[face, 0]), row_of(vertices, faces[face, 1]), row_of(vertices, faces[face, 2])
        store_row(corners, face, a)
        spans[face] = max(length(minus(b, a)), length(minus(c, a)))
    for row in range(len(anchors)):
        normal, count = row_of(frames[row], 2), 0
        level = dot(row_of(anchors, row), normal)
        for face in range(len(faces)):  # few lie near enough to the plane to be cut
            if abs(dot(row_of(corners, face), normal) - level) <= spans[face]:
                near[count, 0], near[count, 1], near[count, 2] = faces[face, 0], faces[face, 1], faces[face, 2]
                count += 1
        distances = section_radii(section(vertices, near[:count], anchors[row], frames[row])[0], angles)
        # Rays that leave where a limb joins are filled in from their neighbours, as in the paper.
        hit = np.flatnonzero(np.isfinite(distances))
        wrapped = np.concatenate((hit - angles, hit, hit + angles)).astype(np.float64)
        radii[row] = np.interp(all_rays, wrapped, np.concatenate((distances[hit], distances[hit], distances[hit])))
    return radii


class Slicer:
    """Cuts standing skins into slices, and puts slices back in space."""

    def __init__(self, anatomy: Anatomy) -> None:
        self._anatomy = anatomy
        self._weights = {part.name: part.interpolation() for part in BODY_PARTS}
        self._frames = {}
        for part in BODY_PARTS:
            normals = self._weights[part.name] @ [anatomy.girth_planes[name].frame[2] for name in part.girths]
            self._frames[part.name] = np.array([plane_frame(normal) for normal in normals])

    def _anchors(self, part: BodyPart, standing: Array) -> Array:
        return self._weights[part.name] @ [self._anatomy.girth_planes[name].centre(standing) for name in part.girths]

    def cut(self, standing: Array) -> Slices:
        slices = {}
        for part in BODY_PARTS:
            faces, frames = self._anatomy.part_faces[part.name], self._frames[part.name]
            slices[part.name] = _radii(standing, faces, self._anchors(part, standing), frames, part.angles)
        return slices

    def rays(self, part: BodyPart) -> Array:
        """Return the (50, angles, 3) directions of the radii."""
        angles = np.linspace(0, 2 * np.pi, part.angles, endpoint=False)
        return np.column_stack([np.cos(angles), np.sin(angles)]) @ self._frames[part.name][:, :2]

    def points(self, part: BodyPart, slices: Slices, standing: Array) -> Array:
        """Return the (50, angles, 3) points of a part's slices, centred on this skin's girth planes."""
        return self._anchors(part, standing)[:, None] + slices[part.name][..., None] * self.rays(part)

    def mesh(self, slices: Slices, standing: Array) -> Mesh:
        """Return the paper's mesh: five open tubes, in which each slice is joined to the next."""
        vertices: list[Array] = []
        faces = []
        for part in BODY_PARTS:
            points = self.points(part, slices, standing).reshape(-1, 3)
            here = np.arange(len(points)).reshape(SLICES_PER_PART, -1)
            beside = np.roll(here, -1, axis=1)
            quads = np.stack([here[:-1], beside[:-1], beside[1:], here[1:]], axis=-1).reshape(-1, 4)
            tube = np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
            for side in (1,) if part.name == "torso" else (1, -1):
                faces.append(tube + sum(map(len, vertices)))
                vertices.append(points * [side, 1, 1])
        return Mesh(np.concatenate(vertices), np.concatenate(faces))


def flatten_slices(slices: Slices) -> Array:
    return np.concatenate([slices[part.name].ravel() for part in BODY_PARTS])
