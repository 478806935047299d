"""A body prepared for sitting: its masses, its sizes, and its skin as contact samples."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.body.skeleton import JOINT_COUNT, PARENTS, BodyJoint, both_sides, joint_subtree
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.geometry.mesh import face_area_vectors, vertex_area_vectors
from bodyaware_studio.geometry.vectors import ZERO, add_scaled, row_of, scaled, store_row, to_local, to_world
from bodyaware_studio.simulation.ageing import strength_share
from bodyaware_studio.simulation.samples import SampledSkin, sample_skin
from bodyaware_studio.simulation.skin_layout import skin_layout
from bodyaware_studio.simulation.tissue import ADULT_TISSUE, Tissue

SAMPLE_SPACING_M, _COARSE_SPACING_M = 0.009, 0.020  # on the parts that sit
_WIDE_SPACING_M = 0.032  # where nothing presses
# Relative to water, after Dempster 1955: limbs are mostly bone and muscle, and the chest holds air.
_DENSITIES = np.full(JOINT_COUNT, 1.1)
_DENSITIES[[BodyJoint.PELVIS, BodyJoint.SPINE1]], _DENSITIES[both_sides([BodyJoint.LEFT_HIP])] = 1.01, 1.05
_DENSITIES[both_sides([BodyJoint.SPINE2, BodyJoint.SPINE3, BodyJoint.LEFT_COLLAR])] = 0.92
_UPPER_BODY = np.setdiff1d(np.arange(JOINT_COUNT), both_sides(joint_subtree(BodyJoint.LEFT_HIP)))


class Skeleton(NamedTuple):
    joints: Array  # (24, 3) float, at rest
    weights: Array  # (24,) float: each bone's, in newtons
    centres: Array  # (24, 3) float: each bone's centre of mass, at rest
    size: float = 1.0  # the body's scale

    def centre_of_mass(self, pose: Array, bones: Array | slice = slice(None)) -> Array:
        centres, weights = _posed_centres(self, pose)[bones], self.weights[bones]
        return weights @ centres / weights.sum()


@kernel
def _posed_centres(skeleton: Skeleton, pose: Array) -> Array:
    transforms, centres = bone_transforms(skeleton.joints, pose)[0], np.empty((JOINT_COUNT, 3))
    for bone in range(JOINT_COUNT):
        store_row(centres, bone, to_world(transforms, bone, row_of(skeleton.centres, bone)))
    return centres


@kernel
def transfer_weight(skeleton: Skeleton, pose: Array, bone: int, share: float, carrier: int) -> Skeleton:
    """Return the skeleton with a `share` of one bone's weight moved to the bone that it lies on."""
    transforms = bone_transforms(skeleton.joints, pose)[0]
    weights, centres, handed = skeleton.weights.copy(), skeleton.centres.copy(), share * skeleton.weights[bone]
    where = to_local(transforms, carrier, to_world(transforms, bone, row_of(centres, bone)))
    moment = add_scaled(add_scaled(ZERO, row_of(centres, carrier), weights[carrier]), where, handed)
    weights[bone] -= handed
    weights[carrier] += handed
    store_row(centres, carrier, scaled(moment, 1 / weights[carrier]))
    return Skeleton(skeleton.joints, weights, centres, skeleton.size)


@dataclass(frozen=True)
class BodySizes:
    """Lengths of the body sitting erect, in metres."""

    size: float  # the body's scale, which is no length
    stature: float
    rump: float  # behind the hip joints
    belly: float  # ahead of the hip joints
    hip_over_seat: float
    pelvis_over_seat: float
    thigh: float
    shank: float
    ankle: float  # above the sole
    heel: float  # behind the ankle
    toe: float  # ahead of the ankle
    upper_arm: float
    forearm: float
    upper_weight: float  # newtons, of all above the hips
    upper_height: float  # of that weight's centre, above the hips
    balance: float  # the degrees of recline at which that centre is over the hips
    balanced_trunk: float  # the degrees by which the line from the hips to the neck then leans back


@dataclass(frozen=True, eq=False)
class Sitter:
    """A body prepared for sitting. The `coarse` skin finds the posture, and the `fine` one gives the pressure."""

    body: Body
    skeleton: Skeleton
    sizes: BodySizes
    coarse: SampledSkin
    fine: SampledSkin
    tissue: Tissue
    right_tissue: Tissue

    @classmethod
    def of(
        cls,
        body: Body,
        spacing: float = SAMPLE_SPACING_M,
        tissue: Tissue = ADULT_TISSUE,
        right_tissue: Tissue | None = None,
    ) -> "Sitter":
        """Prepare a body. Both sides have `tissue`, unless the right side is given its own."""
        seated, joints = body.figure.posed(body.reading.seated_posture.pose())
        seated += body.reading.seated_joints[0] - joints[0]
        area_vectors, skeleton, skins = face_area_vectors(seated, body.figure.faces), _skeleton(body), []
        for closest, close in ((_COARSE_SPACING_M, _COARSE_SPACING_M), (spacing / 2, spacing)):
            layout = skin_layout(body.anatomy, closest, close, _WIDE_SPACING_M)
            skins.append(sample_skin(body, layout, seated, area_vectors, tissue))
            if right_tissue:
                right = sample_skin(body, layout, seated, area_vectors, right_tissue)
                skins[-1].samples[layout.left_count :] = right.samples[layout.left_count :]
        return cls(body, skeleton, _body_sizes(body, skeleton), skins[0], skins[1], tissue, right_tissue or tissue)

    @property
    def weight(self) -> float:
        return self.body.mass * GRAVITY

    @property
    def size(self) -> float:
        return self.skeleton.size

    @property
    def strength(self) -> float:
        """The muscles' strength, as a share of that of a young adult with this weight and stature."""
        return strength_share(self.body.person.age)

    @property
    def muscle_scale(self) -> float:
        """The scale of muscle stiffness, which goes with mass × stature, and is 1 for 79 kg at 1.75 m."""
        return self.body.mass * self.sizes.stature / (79 * 1.75)

    @cached_property
    def hip_outline(self) -> tuple[Array, Array]:
        """Heights above the seat, and the breadth of the hips at each."""
        reading, size = self.body.reading, self.size
        x, y, z = reading.seated[self.body.anatomy.hips].T
        beside_hips = np.abs(z - reading.seated_joints[BodyJoint.LEFT_HIP, 2] - 0.05 * size) < 0.1 * size
        rises = size * np.arange(0.05, 0.24, 0.006)
        near_level = np.abs(y[beside_hips] - reading.seat_level - rises[:, None]) < 0.02 * size
        return rises, 2 * (near_level * np.abs(x[beside_hips])).max(axis=1)


def _body_sizes(body: Body, skeleton: Skeleton) -> BodySizes:
    reading, upright = body.reading, replace(PRESETS["upright"], recline=0).pose()
    joints, pelvis = reading.seated_joints, reading.seated_joints[BodyJoint.PELVIS]
    hip, knee, ankle = joints[[BodyJoint.LEFT_HIP, BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ANKLE]]
    shoulder, elbow, wrist = joints[[BodyJoint.LEFT_SHOULDER, BodyJoint.LEFT_ELBOW, BodyJoint.LEFT_WRIST]]
    feet, waist = reading.seated[body.anatomy.feet, 2], reading.seated[body.anatomy.girth_planes["waist"].vertices, 2]
    upper_centre = skeleton.centre_of_mass(upright, _UPPER_BODY)
    upright_hip, upright_neck = bone_transforms(skeleton.joints, upright)[1][[BodyJoint.LEFT_HIP, BodyJoint.NECK]]
    (_, up, ahead), (_, neck_up, neck_ahead) = upper_centre - upright_hip, upright_neck - upright_hip
    return BodySizes(
        size=body.size,
        stature=body.measured("stature"),
        rump=float(hip[2] - reading.seated[:, 2].min()),
        belly=float(waist.max() - hip[2]),
        hip_over_seat=float(hip[1] - reading.seat_level),
        pelvis_over_seat=float(pelvis[1] - reading.seat_level),
        thigh=float(knee[2] - hip[2]),
        shank=float(knee[1] - ankle[1]),
        ankle=float(ankle[1]),
        heel=float(ankle[2] - feet.min()),
        toe=float(feet.max() - ankle[2]),
        upper_arm=float(np.linalg.norm(elbow - shoulder)),
        forearm=float(np.linalg.norm(wrist - elbow)),
        upper_weight=float(skeleton.weights[_UPPER_BODY].sum()),
        upper_height=float(up),
        balance=float(np.degrees(np.arctan2(ahead, up))),
        balanced_trunk=float(np.degrees(np.arctan2(ahead, up) - np.arctan2(neck_ahead, neck_up))),
    )


def _skeleton(body: Body) -> Skeleton:
    """Share the mass among the bones by volume and density. Each vertex owns the column from itself to z = 0."""
    figure = body.figure
    # Toes and fingers are cut across the columns, so they count with their parents.
    owners = np.arange(JOINT_COUNT)
    ends = [BodyJoint.LEFT_FOOT, BodyJoint.RIGHT_FOOT, BodyJoint.LEFT_HAND, BodyJoint.RIGHT_HAND]
    owners[ends] = PARENTS[ends]
    areas = vertex_area_vectors(figure.rest, figure.faces)
    volumes, moments = _bone_volumes(figure.rest, areas, figure.binding.bones, figure.binding.weights, owners)
    centres = moments / np.where(volumes == 0, 1, volumes)[:, None]
    masses = volumes * _DENSITIES
    return Skeleton(figure.joints, masses / masses.sum() * body.mass * GRAVITY, centres, body.size)


@kernel
def _bone_volumes(rest: Array, areas: Array, bones: Array, weights: Array, owners: Array) -> tuple[Array, Array]:
    volumes, moments = np.zeros(JOINT_COUNT), np.zeros((JOINT_COUNT, 3))
    for vertex in range(len(rest)):
        x, y, z = row_of(rest, vertex)
        for slot in range(bones.shape[1]):
            bone, volume = owners[bones[vertex, slot]], weights[vertex, slot] * z * areas[vertex, 2]
            volumes[bone] += volume
            store_row(moments, bone, add_scaled(row_of(moments, bone), (x, y, z / 2), volume))
    return volumes, moments
