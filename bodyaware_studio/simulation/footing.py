"""Where the feet go: on the floor, on a footrest, or on a board or rail of the chair."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.body.pose import PoseAngles
from bodyaware_studio.chairs.seat import grid
from bodyaware_studio.geometry.triangle_tree import foremost
from bodyaware_studio.geometry.vectors import BACKWARD, DOWN
from bodyaware_studio.simulation.scene import Scene, Slab
from bodyaware_studio.simulation.sitter import Build

FOOTREST_SIZE_M = (0.48, 0.35)  # across, and from front to back
_CLEAR_OF_CHAIR_M = 0.005
_SCAN_STEP_M = 0.008
_LEVEL_WITHIN_M = 0.02
_LOWEST_LEDGE_M = 0.015
_FEET_APART = 0.05  # of stature, from the middle to each foot
_DANGLING = 0.025  # of stature: with the floor further off than this, people feel for a rail
# All in degrees.
_EASY_THIGH_RISE = 12.0  # above the seat's slope; on a lower seat the feet go forward
_MOST_RISE_TO_A_RAIL, _MOST_TUCK_TO_A_RAIL = 14.0, -32.0
_HANGING_THIGH = 4.0  # under the seat's slope
_SHIN_RANGE = (-38.0, 60.0)


@dataclass(frozen=True)
class Foothold:
    """A level place for the soles, from `rear` to `front` in z. The default is the floor."""

    top: float = 0.0
    rear: float = -math.inf
    front: float = math.inf

    def can_be_stood_on(self, build: Build) -> bool:
        return self.front - self.rear > 0.55 * (build.heel + build.toe)

    def nearest_ankle(self, build: Build, z: float) -> float:
        """The whole heel goes on a board; on a rail, anything from the heel to the arch."""
        rearmost, frontmost = self.rear + build.heel, self.front - build.toe / 2
        if rearmost > frontmost:
            rearmost, frontmost = (self.rear + self.front) / 2 - build.toe / 4, (self.rear + self.front) / 2
        return min(max(z, rearmost), frontmost)


def with_legs(
    posture: PoseAngles, build: Build, scene: Scene, hip: tuple[float, float], foothold: Foothold
) -> PoseAngles:
    """Soles down under the knees if they reach; else hanging; on a low seat, further forward. `hip` is y and z."""
    slope = math.degrees(scene.seat.slope)
    over_ankle = hip[0] - foothold.top - scene.solids.shoe - build.ankle
    easy_knee = over_ankle + build.thigh * math.sin(math.radians(max(slope, 0) + _EASY_THIGH_RISE))
    stretch = math.degrees(math.acos(min(max(easy_knee / build.shank, 0), 1)))
    shin = wanted = max(posture.shin_forward, float(np.interp(stretch, (0, 25, 60), (0, 8, 42))))
    for _ in range(3):
        lift = (build.shank * math.cos(math.radians(shin)) - over_ankle) / build.thigh
        rise = max(math.degrees(math.asin(min(max(lift, -1), 0.7))), slope - _HANGING_THIGH)
        knee = hip[1] + build.thigh * math.cos(math.radians(rise))
        ankle = foothold.nearest_ankle(build, knee + build.shank * math.sin(math.radians(wanted)))
        shin = math.degrees(math.asin(min(max((ankle - knee) / build.shank, -1), 1)))
        shin = min(max(shin, _SHIN_RANGE[0]), _SHIN_RANGE[1])
    return replace(posture, thigh_rise=rise, shin_forward=shin)


def ankle_of(posture: PoseAngles, build: Build, hip: tuple[float, float]) -> tuple[float, float]:
    rise, shin = math.radians(posture.thigh_rise), math.radians(posture.shin_forward)
    return (
        hip[0] + build.thigh * math.sin(rise) - build.shank * math.cos(shin),
        hip[1] + build.thigh * math.cos(rise) + build.shank * math.sin(shin),
    )


def find_foothold(
    posture: PoseAngles, build: Build, scene: Scene, hip: tuple[float, float], uses_rails: bool
) -> Foothold:
    footrest = footrest_at(scene, -math.inf)
    ground = Foothold(footrest.top, footrest.rear) if footrest.present else Foothold()
    ankle_y, ankle_z = ankle_of(with_legs(posture, build, scene, hip, Foothold()), build, hip)
    dangling = ankle_y - build.ankle - scene.solids.shoe - ground.top > _DANGLING * build.stature
    for ledge in _ledges(build, scene, ground.top, ankle_z):
        if ledge.can_be_stood_on(build) and ledge.rear < ankle_z + build.toe and ledge.front > ankle_z:
            return ledge
        legs = with_legs(posture, build, scene, hip, ledge)
        y, z = ankle_of(legs, build, hip)
        short_by = math.hypot(y - build.ankle - scene.solids.shoe - ledge.top, z - ledge.nearest_ankle(build, ankle_z))
        at_ease = legs.thigh_rise < _MOST_RISE_TO_A_RAIL and legs.shin_forward > _MOST_TUCK_TO_A_RAIL
        if uses_rails and dangling and short_by < _DANGLING * build.stature and at_ease:
            return ledge
    return ground


def _ledges(build: Build, scene: Scene, ground: float, ankle_z: float) -> list[Foothold]:
    """The level tops of the chair that both feet could get to from the front, highest first."""
    lanes = scene.seat.middle_x + _FEET_APART * build.stature * np.array([[1], [-1]])
    ceiling = scene.seat.front_y - 0.45 * build.shank
    z = ankle_z + np.arange(-0.6 * build.shank, 0.6 * build.shank + build.toe, _SCAN_STEP_M)
    tops = (ceiling - scene.bvh.cast(grid(lanes, ceiling, z), DOWN, ceiling - ground - _LOWEST_LEDGE_M)[0]).min(axis=0)
    found = np.flatnonzero(np.isfinite(tops))
    if not len(found):
        return []
    ledges = []
    for run in np.split(
        found, 1 + np.flatnonzero((np.diff(found) > 3) | (np.abs(np.diff(tops[found])) > _LEVEL_WITHIN_M))
    ):
        level = run[tops[run] > tops[run].max() - _LEVEL_WITHIN_M]
        ledge = Foothold(float(tops[run].max()), z[level[0]] - _SCAN_STEP_M / 2, z[level[-1]] + _SCAN_STEP_M / 2)
        way_in = grid(lanes, ledge.top + np.array([0.03, 0.08]), ledge.front + 0.5)
        if np.isinf(scene.bvh.cast(way_in, BACKWARD, 0.5)[0]).all():
            ledges.append(ledge)
    return sorted(ledges, key=lambda ledge: -ledge.top)


def footrest_at(scene: Scene, heel_z: float) -> Slab:
    """Under the feet, or as near as the chair lets it stand."""
    if not scene.footrest_height:
        return Slab()
    (width, depth), middle = FOOTREST_SIZE_M, scene.seat.middle_x
    chair_front = foremost(scene.bvh, middle - width / 2, middle + width / 2, -1.0, scene.footrest_height)
    rear = max(heel_z - 0.03, chair_front + _CLEAR_OF_CHAIR_M)
    return Slab(scene.footrest_height, 0.0, middle - width / 2, middle + width / 2, rear, rear + depth)
