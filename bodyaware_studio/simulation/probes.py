"""Measures how far a posed body is from the chair: behind its back and calves, and under its buttocks and thighs."""

import math

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.pose import dof_of
from bodyaware_studio.body.skeleton import SPINE, BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.chairs.seat import grid
from bodyaware_studio.geometry.triangle_tree import TriangleTree, first_hit, new_stack
from bodyaware_studio.geometry.vectors import BACKWARD, DOWN, Vector, add_scaled, dot, minus, row_of
from bodyaware_studio.simulation.samples import SampleGroup, pose_samples
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sitter import Sitter

_INSIDE = 0.065  # of stature: rays start this far inside the body, as the skin may have sunk into the chair
_CALF_CLEARANCE_M = 0.012
_BACK_COMPRESSION_M, _RUMP_COMPRESSION_M = 0.004, 0.035  # first guesses of how far the tissue compresses
_CLEAR_OF_SEAT_M = 0.03
_TRUNK_PITCH = [dof_of(joint, 0) for joint in (BodyJoint.PELVIS, *SPINE)]
_Pair = tuple[float, float]


def recline_of(pose: Array) -> float:
    """Return the chest's angle behind the vertical, in radians."""
    return -float(pose[_TRUNK_PITCH].sum())


@kernel
def _cast_behind(
    bvh: TriangleTree, points: Array, recline: float, pivot: Vector, depths: _Pair, seat_plane: _Pair, size: float
) -> tuple[Array, Array]:
    """Cast the rays of `RayProbes.behind`. Hits under the seat's plane, y = level + rise × z, are ignored."""
    (inside, gives), (level, rise) = depths, seat_plane
    backward, upward = (0.0, -math.sin(recline), -math.cos(recline)), (0.0, math.cos(recline), -math.sin(recline))
    gaps, heights, stack = np.full(len(points), np.inf), np.empty(len(points)), new_stack()
    for row in range(len(points)):
        point = row_of(points, row)
        heights[row], start = dot(minus(point, pivot), upward), add_scaled(point, backward, -inside)
        distance, face = first_hit(bvh, stack, start, backward, 1.0)
        _, y, z = add_scaled(start, backward, distance)
        if face >= 0 and y >= level + rise * z:
            flank = min(max(0.2 * (abs(point[0] - pivot[0]) - 0.1 * size), 0.0), 0.02 * size)  # the flanks give further
            gaps[row] = distance - inside + gives + flank
    return gaps, heights


class RayProbes:
    """Casts rays from one sitter into one scene. If the sit is `symmetric`, only the left side's are cast."""

    def __init__(self, sitter: Sitter, scene: Scene, symmetric: bool) -> None:
        self.sitter, self.scene, self.symmetric = sitter, scene, symmetric
        self._inside, self._size = _INSIDE * sitter.sizes.stature, sitter.size
        self._calf_clearance = _CALF_CLEARANCE_M * sitter.size

    def skin(self, group: SampleGroup, pose: Array) -> tuple[Array, Array]:
        skin = self.sitter.coarse
        return pose_samples(skin.samples, skin.group(group, self.symmetric), self.sitter.skeleton.joints, pose)

    def joints(self, pose: Array) -> Array:
        return bone_transforms(self.sitter.skeleton.joints, pose)[1]

    def with_hips_at(self, pose: Array, y: float, z: float) -> Array:
        joints, placed = self.joints(pose), pose.copy()
        placed[:3] += (self.scene.seat.middle_x, y, z) - (joints[BodyJoint.LEFT_HIP] + joints[BodyJoint.RIGHT_HIP]) / 2
        return placed

    def behind(self, group: SampleGroup, pose: Array, pivot: Array | Vector) -> tuple[Array, Array]:
        """Return each sample's gap to the back, square to the trunk, and its height along the trunk from `pivot`."""
        seat, gives = self.scene.seat, self._size * _BACK_COMPRESSION_M + 0.2 * self.scene.materials.back.travel
        # Any hit below this level is on the seat.
        level = seat.level_at(0.0) + self._size * _CLEAR_OF_SEAT_M if group is SampleGroup.BACK else -1e3
        points, recline = self.skin(group, pose)[0], max(recline_of(pose), 0.0)
        origin, plane = (seat.middle_x, float(pivot[1]), float(pivot[2])), (level, math.tan(seat.slope))
        return _cast_behind(self.scene.bvh, points, recline, origin, (self._inside, gives), plane, self._size)

    def room_for_calves(self, pose: Array) -> float:
        """Return how far the body can slide back before the seat's front meets the backs of the knees."""
        points, knee = self.skin(SampleGroup.CALVES, pose)[0], self.joints(pose)[BodyJoint.LEFT_KNEE]
        under_knee = (np.linalg.norm(points[:, 1:] - knee[1:], axis=1) / self.sitter.sizes.shank - 0.26) / 0.075
        weights = np.exp(-(under_knee**2) - (points[:, 2] - knee[2]) / (0.01 * self._size))
        return float(weights @ points[:, 2] / weights.sum()) - self.scene.seat.front_z - self._calf_clearance

    def shin_swing(self, pose: Array) -> float:
        """Return the degrees by which the shins must swing forward to clear whatever stands under the seat."""
        points, shank = self.skin(SampleGroup.CALVES, pose)[0], self.sitter.sizes.shank
        under_knee = self.joints(pose)[BodyJoint.LEFT_KNEE, 1] - points[:, 1]
        low, run_up = under_knee > 0.35 * shank, 0.7 * shank
        overlaps = run_up + self._calf_clearance - self.scene.bvh.cast(points[low] + (0, 0, run_up), BACKWARD, 1.0)[0]
        return math.degrees(math.atan((overlaps / under_knee[low]).max(initial=0)))

    def lift(self, pose: Array) -> float:
        """Return how far to raise the hips for the buttocks to press about as they will at rest."""
        points, normals = self.skin(SampleGroup.UNDER_RUMP, pose)
        inside, sinks = 0.08 * self._size, self._size * _RUMP_COMPRESSION_M + self.scene.sink(self.sitter.weight)
        overlaps = inside - self.scene.bvh.cast(points[normals[:, 1] < -0.6] + (0, inside, 0), DOWN, 2.5 * inside)[0]
        deepest = np.sort(overlaps[np.isfinite(overlaps)])[-6 if self.symmetric else -12 :]
        return float(deepest.mean() - sinks) if len(deepest) else 0.0

    def hips_too_wide_by(self, hip_z: float) -> float:
        """Return the most by which the hips exceed the room between the chair's sides, at any level."""
        seat, (rises, breadths) = self.scene.seat, self.sitter.hip_outline
        if not any(seat.arms) and seat.width > breadths.max():
            return 0.0
        origins = grid(
            seat.middle_x, seat.level_at(hip_z) + rises[:, None], hip_z + np.linspace(0, 0.12 * self._size, 5)
        )
        sides = (self.scene.bvh.cast(origins, (side, 0, 0), 0.5) for side in ((1,) if self.symmetric else (1, -1)))
        # The flank of a dished seat is a slope to sit on, not a wall.
        walls = [np.where(np.abs(normals[..., 0]) > 0.75, gaps, np.inf) for gaps, normals in sides]
        return float((breadths - (walls[0] + walls[-1]).min(axis=1)).max())

    def feet_above(self, pose: Array, level: float) -> float:
        """Return how far the shoes hang above a level."""
        return max(float(self.skin(SampleGroup.SOLES, pose)[0][:, 1].min()) - self.scene.colliders.shoe - level, 0.0)
