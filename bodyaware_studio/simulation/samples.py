"""The skin as samples: a record for each small patch, and the groups of samples that the solver asks for."""

from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, inner_kernel, kernel
from bodyaware_studio.body.builder import Body
from bodyaware_studio.body.figure import corrective_weights
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import BONES_PER_POINT, bone_transforms
from bodyaware_studio.geometry.mesh import smoothstep, sparse_dot, unit
from bodyaware_studio.geometry.vectors import (
    ZERO,
    Vector,
    add_scaled,
    direction,
    rotate,
    row_of,
    store_row,
    to_world,
    vector,
)
from bodyaware_studio.simulation.coupling import Neighbourhoods
from bodyaware_studio.simulation.landmarks import Landmarks
from bodyaware_studio.simulation.skin_layout import Region, SkinLayout
from bodyaware_studio.simulation.tissue import Tissue

Record = Any  # one row of a structured array, as a kernel sees it
_MODEL_MASS_PER_M = 47.0  # kg of the mean body per metre of stature; a limb's depth goes with its square root
_RUMP, _THIGH, _SHANK, _FOOT, _TRUNK, _HEAD, _UPPER_ARM, *_ = map(int, Region)

SAMPLE = np.dtype(
    [
        ("rest", float, 3),  # in the rest pose
        ("normal", float, 3),
        ("correctives", float, (2, 3)),
        ("leftness", float),
        ("bones", np.int32, BONES_PER_POINT),
        ("weights", float, BONES_PER_POINT),
        ("area", float),
        ("thickness", float),  # this and the next four are of the `Tissue`
        ("sensitivity", float),
        ("modulus_pa", float),
        ("stiffening", float),
        ("slip", float),
        ("bulge", float),  # by which `rest` stands proud of the skin
        ("probe_depth", float),  # under the skin, where its contact ray starts
        ("region", np.int64),
    ],
    align=True,
)


class SampleGroup(IntEnum):
    ALL = auto()  # that a support may touch
    ARMS = auto()
    ARMS_AND_HEAD = auto()
    ALL_BUT_ARMS = auto()
    FRONT = auto()  # of the trunk, and the tops of the thighs and knees
    BACK = auto()  # from the sacrum to the shoulders
    BACK_OF_HEAD = auto()
    BEHIND = auto()  # all that a backrest or a headrest may touch
    UNDER_RUMP = auto()
    UNDERSIDE = auto()  # all that a seat may touch
    CALVES = auto()  # and heels
    SOLES = auto()


class Flesh(NamedTuple):
    """Skin samples and the links between them, as the kernels take them."""

    samples: Array
    neighbourhoods: Neighbourhoods


@dataclass(frozen=True, eq=False)
class SampledSkin:
    """A body's skin samples, left side first. `points` (from between the hips) and `normals` are as it sits erect."""

    samples: Array
    points: Array
    normals: Array
    stature: float
    size: float
    left_count: int
    neighbourhoods: Neighbourhoods
    _masks: dict[tuple[SampleGroup, bool], Array] = field(default_factory=dict)

    @property
    def flesh(self) -> Flesh:
        return Flesh(self.samples, self.neighbourhoods)

    def group(self, group: SampleGroup, left_only: bool = False) -> Array:
        """Return the mask of a group. Copying its records instead would cost a tenth of a sit."""
        if (group, left_only) not in self._masks:
            count = self.left_count if left_only else len(self.samples)
            points, stature = self.points / self.size, self.stature / self.size
            mask = _group_mask(int(group), self.samples, points, self.normals, stature, count)
            self._masks[group, left_only] = mask
        return self._masks[group, left_only]

    def with_buttock_lowered(self, metres: float) -> "SampledSkin":
        """Return a copy with the left buttock lowered or, for a negative length, the right."""
        samples, (x, _, z) = self.samples.copy(), self.points.T
        drop = abs(metres) * (metres * x > 0) * (samples["region"] <= Region.THIGH)
        drop *= smoothstep(0.0, -0.6, self.normals[:, 1]) * smoothstep(0.1, 0.02, z / self.stature)
        samples["rest"] += drop[:, None] * samples["normal"]
        samples["bulge"] += drop
        samples["probe_depth"] += drop
        return replace(self, samples=samples)


@kernel
def _is_in_group(group: int, region: int, point: Vector, normal: Vector, stature: float) -> bool:
    (x, y, _), (_, up, ahead) = point, normal
    # Nothing holds a sitter down or pushes on their front, so such skin is not searched.
    may_touch = region >= _UPPER_ARM or up < (0.9 if region == _FOOT else 0.6) and (ahead < 0.6 or up < -0.3)
    if group == SampleGroup.ALL.value:
        return may_touch
    if group == SampleGroup.ARMS.value:
        return region >= _UPPER_ARM
    if group == SampleGroup.ARMS_AND_HEAD.value:
        return region >= _HEAD
    if group == SampleGroup.ALL_BUT_ARMS.value:
        return may_touch and region < _UPPER_ARM
    if group == SampleGroup.FRONT.value:
        return region <= _TRUNK and region != _FOOT and up > -0.5 and ahead > -0.5
    if group == SampleGroup.BACK.value:
        return (region == _TRUNK or region == _RUMP and abs(x) < 0.08 * stature) and ahead < -0.45 and y > -0.02
    if group == SampleGroup.BACK_OF_HEAD.value:
        return region == _HEAD and ahead < -0.5
    if group == SampleGroup.BEHIND.value:
        return (region == _RUMP or _TRUNK <= region <= _UPPER_ARM) and ahead < -0.3
    if group == SampleGroup.UNDER_RUMP.value:
        return region == _RUMP and (up < -0.6 or ahead < -0.3 and y < 0.02)
    if group == SampleGroup.UNDERSIDE.value:
        return region <= _THIGH and up < -0.1 or region == _SHANK and ahead < -0.45
    if group == SampleGroup.CALVES.value:
        return _SHANK <= region <= _FOOT and ahead < -0.45
    return region == _FOOT and up < -0.3


@kernel
def _group_mask(group: int, samples: Array, points: Array, normals: Array, stature: float, count: int) -> Array:
    chosen = np.zeros(len(samples), np.bool_)
    for row in range(count):
        chosen[row] = _is_in_group(group, samples[row].region, row_of(points, row), row_of(normals, row), stature)
    return chosen


def sample_skin(body: Body, layout: SkinLayout, seated: Array, area_vectors: Array, tissue: Tissue) -> SampledSkin:
    """Sample a body, given the vertices and the faces' area vectors of its seated mesh."""
    figure, mean, stature = body.figure, layout.from_vertices, body.measured("stature")
    patch_vectors = sparse_dot(layout.from_faces, area_vectors)
    points = sparse_dot(mean, seated) - body.reading.seated_joints[BodyJoint.LEFT_HIP] * [0, 1, 1]
    normals = unit(patch_vectors)
    rest_normals = np.einsum("nij,nj->ni", layout.to_rest, normals)
    landmarks = Landmarks.of(body, layout.regions, points, normals)
    swelling = tissue.bulge(body, layout.regions, points, normals, landmarks)
    samples = np.empty(len(points), SAMPLE)
    samples["rest"], samples["normal"] = sparse_dot(mean, figure.rest) + swelling[:, None] * rest_normals, rest_normals
    samples["correctives"] = (mean @ figure.correctives.reshape(-1, 6)).reshape(-1, 2, 3)
    samples["leftness"], samples["region"] = mean @ figure.leftness, layout.regions
    samples["bones"], samples["weights"] = layout.binding
    samples["area"], samples["bulge"] = np.einsum("ij,ij->i", patch_vectors, normals), swelling
    samples["thickness"] = tissue.thickness(body, layout.regions, landmarks)
    samples["sensitivity"] = tissue.sensitivity(layout.regions, landmarks)
    samples["modulus_pa"], samples["stiffening"] = body.size * tissue.modulus_pa, tissue.stiffening
    samples["slip"] = body.size * np.where(layout.regions == _TRUNK, tissue.back_slip_m, tissue.slip_m)
    samples["probe_depth"] = swelling + layout.core_depths * (body.mass / stature / _MODEL_MASS_PER_M) ** 0.5
    return SampledSkin(samples, points, normals, stature, body.size, layout.left_count, layout.neighbourhoods)


@inner_kernel
def pose_sample(sample: Record, transforms: Array, amounts: Array) -> tuple[Vector, Vector]:
    """Return a sample's posed point and outward normal. `amounts` are the pose's `corrective_weights`."""
    left = sample.leftness
    rest = add_scaled(vector(sample.rest), row_of(sample.correctives, 0), left * amounts[0] + (1 - left) * amounts[1])
    rest = add_scaled(rest, row_of(sample.correctives, 1), left * amounts[2] + (1 - left) * amounts[3])
    point = normal = ZERO
    for slot in range(BONES_PER_POINT):
        weight = sample.weights[slot]
        if weight > 0:
            point = add_scaled(point, to_world(transforms, sample.bones[slot], rest), weight)
            normal = add_scaled(normal, rotate(transforms, sample.bones[slot], vector(sample.normal)), weight)
    return point, direction(normal)


@kernel
def pose_samples(samples: Array, chosen: Array, rest_joints: Array, pose: Array) -> tuple[Array, Array]:
    """Return the (n, 3) posed points and outward normals of the samples in a mask."""
    transforms, amounts = bone_transforms(rest_joints, pose)[0], corrective_weights(pose)[0]
    rows = np.flatnonzero(chosen)
    points, normals = np.empty((len(rows), 3)), np.empty((len(rows), 3))
    for slot, row in enumerate(rows):
        point, normal = pose_sample(samples[row], transforms, amounts)
        store_row(points, slot, point)
        store_row(normals, slot, normal)
    return points, normals
