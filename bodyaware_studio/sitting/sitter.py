"""A body made ready to sit: its masses, and its skin as samples that feel the chair."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.figure import corrected, corrective_amounts
from bodyaware_studio.body.skeleton import JOINT_COUNT, PARENTS, Joint
from bodyaware_studio.body.skinning import BONES_PER_POINT, Binding, bone_transforms, skin
from bodyaware_studio.geometry.mesh import face_area_vectors, unit, vertex_area_vectors
from bodyaware_studio.sitting.materials import GRAVITY
from bodyaware_studio.sitting.skin_layout import Region, SkinLayout, skin_layout
from bodyaware_studio.sitting.tissue import bulge, tissue_thickness

SAMPLE_SPACING_M = 0.009
_ROUGH_SPACING_M = 0.020
_WIDE_SPACING_M = 0.032
_MODEL_MASS_PER_M = 47.0  # kg of the mean body per metre of stature; thickness goes with its root


class Samples(NamedTuple):
    """A row a patch of skin; points and normals are in the rest pose."""

    rest: Array
    correctives: Array
    leftness: Array
    normals: Array
    binding: Binding
    areas: Array
    thickness: Array
    bulges: Array  # by which `rest` stands proud of the skin
    probe_depths: Array
    regions: Array
    joints: Array  # (24, 3) float

    def posed(self, pose: Array) -> "PosedSamples":
        transforms, joints = bone_transforms(self.joints, pose)
        points = skin(
            corrected(self.rest, self.correctives, self.leftness, corrective_amounts(pose)[0]), self.binding, transforms
        )
        normals = unit(skin(self.normals, self.binding, transforms * [1, 1, 1, 0]))
        return PosedSamples(self, points, normals, transforms, joints)


class PosedSamples(NamedTuple):
    samples: Samples
    points: Array
    normals: Array
    transforms: Array
    joints: Array


class Skeleton(NamedTuple):
    joints: Array  # (24, 3) float, at rest
    weights: Array  # (24,) float: each bone's, in newtons
    centres: Array  # (24, 3) float: each bone's centre of mass, at rest

    def centre_of_mass(self, pose: Array) -> Array:
        transforms = bone_transforms(self.joints, pose)[0]
        centres = np.einsum("bij,bj->bi", transforms[:, :, :3], self.centres) + transforms[:, :, 3]
        return self.weights @ centres / self.weights.sum()


@dataclass(frozen=True, eq=False)
class Sitter:
    """`rough` samples find the posture; `fine` ones give the pressure."""

    body: Body
    skeleton: Skeleton
    rough: Samples
    fine: Samples

    @classmethod
    def of(cls, body: Body, spacing: float = SAMPLE_SPACING_M) -> "Sitter":
        seated, joints = body.figure.posed(body.reading.seated_posture.pose())
        seated += body.reading.seated_joints[0] - joints[0]
        area_vectors = face_area_vectors(seated, body.figure.faces)
        rough, fine = (
            _samples(body, skin_layout(body.anatomy, closest, close, _WIDE_SPACING_M), seated, area_vectors)
            for closest, close in ((_ROUGH_SPACING_M, _ROUGH_SPACING_M), (spacing / 2, spacing))
        )
        return cls(body, _skeleton(body), rough, fine)

    @property
    def weight(self) -> float:
        return self.body.mass * GRAVITY

    @property
    def strength(self) -> float:
        """Muscle stiffness goes with mass × stature; this is 1 for 79 kg at 1.75 m."""
        return self.body.mass * self.body.measured("stature") / (79 * 1.75)


def _samples(body: Body, layout: SkinLayout, seated: Array, area_vectors: Array) -> Samples:
    figure, mean = body.figure, layout.from_vertices
    patch_vectors = layout.from_faces @ area_vectors
    normals = unit(patch_vectors)
    rest_normals = np.einsum("nij,nj->ni", layout.unseat, normals)
    swelling = bulge(layout.regions, normals)
    return Samples(
        rest=mean @ figure.rest + swelling[:, None] * rest_normals,
        correctives=(mean @ figure.correctives.reshape(-1, 6)).reshape(-1, 2, 3),
        leftness=mean @ figure.leftness,
        normals=rest_normals,
        binding=layout.binding,
        areas=np.linalg.norm(patch_vectors, axis=1),
        thickness=tissue_thickness(body, layout.regions, mean @ seated, normals),
        bulges=swelling,
        probe_depths=swelling + layout.core_depths * (body.mass / body.measured("stature") / _MODEL_MASS_PER_M) ** 0.5,
        regions=layout.regions,
        joints=figure.joints,
    )


def _skeleton(body: Body) -> Skeleton:
    """Shares the mass among the bones by volume: each vertex owns the column from it to z = 0."""
    figure = body.figure
    columns = figure.rest[:, 2] * vertex_area_vectors(figure.rest, figure.faces)[:, 2]
    # Toes and fingers are cut across the columns, so they count with their parents.
    owner = np.arange(JOINT_COUNT)
    ends = [Joint.LEFT_FOOT, Joint.RIGHT_FOOT, Joint.LEFT_HAND, Joint.RIGHT_HAND]
    owner[ends] = PARENTS[ends]
    bones, shares = owner[figure.binding.bones].ravel(), (figure.binding.weights * columns[:, None]).ravel()
    volumes = np.bincount(bones, shares, JOINT_COUNT)
    middles = (figure.rest * [1, 1, 0.5]).repeat(BONES_PER_POINT, axis=0)
    moments = np.column_stack([np.bincount(bones, shares * axis, JOINT_COUNT) for axis in middles.T])
    centres = moments / np.where(volumes == 0, 1, volumes)[:, None]
    return Skeleton(figure.joints, volumes / volumes.sum() * body.mass * GRAVITY, centres)


def is_arm(samples: Samples) -> Array:
    return samples.regions >= Region.UPPER_ARM
