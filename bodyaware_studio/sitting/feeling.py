"""How far a posed body is from the chair: behind its back, behind its calves and under its buttocks."""

import math

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import number
from bodyaware_studio.body.skeleton import SPINE, Joint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.geometry.vectors import BACKWARD, DOWN
from bodyaware_studio.sitting.samples import Part, posed
from bodyaware_studio.sitting.scene import Scene
from bodyaware_studio.sitting.seat import grid
from bodyaware_studio.sitting.sitter import Sitter

_INSIDE = 0.065  # of stature: rays start this far inside the body, as the skin may have sunk into the chair
_CALF_CLEARANCE_M = 0.012
_BACK_GIVES_M = 0.004
_RUMP_GIVES_M = 0.035
_CLEAR_OF_SEAT_M = 0.03
_TRUNK_PITCH = [number(joint, 0) for joint in (Joint.PELVIS, *SPINE)]


def recline_of(pose: Array) -> float:
    """Of the chest, in radians behind the vertical."""
    return -float(pose[_TRUNK_PITCH].sum())


class Feelers:
    """One sitter's rays into one scene. In a symmetric sit the left side speaks for both."""

    def __init__(self, sitter: Sitter, scene: Scene, symmetric: bool) -> None:
        self.sitter, self.scene, self.symmetric = sitter, scene, symmetric
        self._inside = _INSIDE * sitter.build.stature

    def skin(self, part: Part, pose: Array) -> tuple[Array, Array]:
        return posed(self.sitter.rough.part(part, self.symmetric), self.sitter.skeleton.joints, pose)

    def joints(self, pose: Array) -> Array:
        return bone_transforms(self.sitter.skeleton.joints, pose)[1]

    def with_hips_at(self, pose: Array, y: float, z: float) -> Array:
        joints, placed = self.joints(pose), pose.copy()
        placed[:3] += (self.scene.seat.middle_x, y, z) - (joints[Joint.LEFT_HIP] + joints[Joint.RIGHT_HIP]) / 2
        return placed

    def behind(self, part: Part, pose: Array, pivot: Array | tuple[float, float, float]) -> tuple[Array, Array]:
        """Each sample's gap to the back, square to the trunk, and how far up the trunk it is from the pivot."""
        seat, recline = self.scene.seat, max(recline_of(pose), 0.0)
        sine, cosine = math.sin(recline), math.cos(recline)
        points, backward = self.skin(part, pose)[0], np.array([0.0, -sine, -cosine])
        gaps = self.scene.tree.cast(points - self._inside * backward, backward, 1.0)[0] - self._inside
        with np.errstate(invalid="ignore"):  # a miss
            y, z = points[:, 1] - gaps * sine, points[:, 2] - gaps * cosine
            on_seat = y < seat.front_y - (seat.front_z - z) * math.tan(seat.slope) + _CLEAR_OF_SEAT_M
        flanks = np.interp(np.abs(points[:, 0] - seat.middle_x), (0.1, 0.2), (0, 0.02))  # which are soft
        gaps += _BACK_GIVES_M + 0.2 * self.scene.back_material.travel + flanks
        return np.where(on_seat & (part is Part.BACK), np.inf, gaps), (points - pivot) @ (0.0, cosine, -sine)

    def room_for_calves(self, pose: Array) -> float:
        """How far the body can slide back before the seat's front meets the backs of the knees."""
        points, knee = self.skin(Part.CALVES, pose)[0], self.joints(pose)[Joint.LEFT_KNEE]
        under_knee = (np.linalg.norm(points[:, 1:] - knee[1:], axis=1) / self.sitter.build.shank - 0.26) / 0.075
        weights = np.exp(-(under_knee**2) - (points[:, 2] - knee[2]) / 0.01)
        return float(weights @ points[:, 2] / weights.sum()) - self.scene.seat.front_z - _CALF_CLEARANCE_M

    def shin_swing(self, pose: Array) -> float:
        """The degrees by which the shins must swing forward to clear whatever stands under the seat."""
        points, shank = self.skin(Part.CALVES, pose)[0], self.sitter.build.shank
        under_knee = self.joints(pose)[Joint.LEFT_KNEE, 1] - points[:, 1]
        low, run_up = under_knee > 0.35 * shank, 0.7 * shank
        overlaps = run_up + _CALF_CLEARANCE_M - self.scene.tree.cast(points[low] + (0, 0, run_up), BACKWARD, 1.0)[0]
        return math.degrees(math.atan((overlaps / under_knee[low]).max(initial=0)))

    def lift(self, pose: Array) -> float:
        """How far to raise the hips for the buttocks to press about as they will at rest."""
        points, normals = self.skin(Part.UNDER_RUMP, pose)
        overlaps = 0.08 - self.scene.tree.cast(points[normals[:, 1] < -0.6] + (0, 0.08, 0), DOWN, 0.2)[0]
        deepest = np.sort(overlaps[np.isfinite(overlaps)])[-6 if self.symmetric else -12 :]
        return float(deepest.mean() - _RUMP_GIVES_M - self.scene.seat_material.sink) if len(deepest) else 0.0

    def hips_too_wide_by(self, hip_z: float) -> float:
        """Compares the hips with the room between the sides, level by level."""
        seat, (rises, breadths) = self.scene.seat, self.sitter.hip_outline
        if not any(seat.arms) and seat.width > breadths.max():
            return 0.0
        origins = grid(seat.middle_x, seat.level_at(hip_z) + rises[:, None], hip_z + np.linspace(0.0, 0.12, 5))
        sides = (self.scene.tree.cast(origins, (side, 0, 0), 0.5) for side in ((1,) if self.symmetric else (1, -1)))
        # The flank of a dished seat is a slope to sit on, not a wall.
        walls = [np.where(np.abs(normals[..., 0]) > 0.75, gaps, np.inf) for gaps, normals in sides]
        return float((breadths - (walls[0] + walls[-1]).min(axis=1)).max())
