"""Decides where the feet go: on the floor, on a footrest, or on a board or rail of the chair."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import PoseAngles
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.chairs.seat import grid
from bodyaware_studio.geometry.triangle_tree import max_z_within
from bodyaware_studio.geometry.vectors import BACKWARD, DOWN, to_local, to_world, vector
from bodyaware_studio.simulation.rail_reach import reach_rail
from bodyaware_studio.simulation.scene import Rail, Scene, Slab
from bodyaware_studio.simulation.sitter import BodySizes, Sitter

FOOTREST_SIZE_M = (0.48, 0.35)  # across, and from front to back
_CLEAR_OF_CHAIR_M = 0.005
_SCAN_STEP_M = 0.008
_LEVEL_WITHIN_M = 0.02
_LOWEST_LEDGE_M = 0.015
_FEET_APART = 0.04  # of stature, from the middle to the inner half of each foot
_OUTSIDE_OF_FOOT = 0.095  # of stature, from the middle, with the shin straight under the knee
_SLIDES_M = (0.0, 0.015, 0.03, 0.05, 0.07, 0.1)
_SLIDE_M = 0.04  # sitting this far forward is a strain of 1; assumed
_DANGLING = 0.025  # of stature: with the floor further off than this, people feel for a rail
_HANGING_STRAIN = 12.0  # people let their feet hang if a rail would be more of a strain than this; assumed
# All in degrees, and assumed.
_RELAXED_THIGH_RISE = 12.0  # above the seat's slope; on a lower seat the feet go forward
_HANGING_THIGH = 4.0  # under the seat's slope
_FEET_TOGETHER = -8.0  # of thigh spread
_SHIN_RANGE = (-38.0, 60.0)


@dataclass(frozen=True)
class Foothold:
    """A level place for the soles, from `rear` to `front` in z. The default is the floor."""

    top: float = 0.0
    rear: float = -math.inf
    front: float = math.inf
    half_width: float = math.inf  # between the chair's legs
    rearmost_hip: float = -math.inf  # any further back, the calves would press on the seat on their way to a rail

    @property
    def middle(self) -> tuple[float, float]:
        """The (y, z) of the middle of a rail's top."""
        return self.top, (self.rear + self.front) / 2

    def is_standable(self, sizes: BodySizes) -> bool:
        return self.front - self.rear > 0.55 * (sizes.heel + sizes.toe)

    def nearest_ankle(self, sizes: BodySizes, z: float) -> float:
        """Return the ankle's z nearest to `z` at which a board takes the whole heel."""
        return min(max(z, self.rear + sizes.heel), self.front - sizes.toe / 2)


def bend_legs(
    angles: PoseAngles, sizes: BodySizes, scene: Scene, hip: tuple[float, float], foothold: Foothold
) -> PoseAngles:
    """Bend the legs to put the soles down, further forward on a low seat, or let them hang. `hip` is (y, z)."""
    if not foothold.is_standable(sizes):
        if math.isinf((leg := reach_rail(sizes, scene, hip, foothold.middle)).strain):
            return bend_legs(angles, sizes, scene, hip, Foothold())
        room = (foothold.half_width - _OUTSIDE_OF_FOOT * sizes.stature) / (sizes.shank + sizes.ankle)
        spread = min(angles.thigh_spread, max(math.degrees(room), _FEET_TOGETHER))
        return replace(
            angles, thigh_rise=leg.thigh_rise, thigh_spread=spread, shin_forward=leg.shin_forward, toes_up=leg.toes_up
        )
    slope = math.degrees(scene.seat.slope)
    over_ankle = hip[0] - foothold.top - scene.colliders.shoe - sizes.ankle
    relaxed_knee = over_ankle + sizes.thigh * math.sin(math.radians(max(slope, 0) + _RELAXED_THIGH_RISE))
    stretch = math.degrees(math.acos(min(max(relaxed_knee / sizes.shank, 0), 1)))
    shin = wanted = max(angles.shin_forward, float(np.interp(stretch, (0, 25, 60), (0, 8, 42))))
    for _ in range(3):
        lift = (sizes.shank * math.cos(math.radians(shin)) - over_ankle) / sizes.thigh
        rise = max(math.degrees(math.asin(min(max(lift, -1), 0.7))), slope - _HANGING_THIGH)
        knee = hip[1] + sizes.thigh * math.cos(math.radians(rise))
        ankle = foothold.nearest_ankle(sizes, knee + sizes.shank * math.sin(math.radians(wanted)))
        shin = math.degrees(math.asin(min(max((ankle - knee) / sizes.shank, -1), 1)))
        shin = min(max(shin, _SHIN_RANGE[0]), _SHIN_RANGE[1])
    return replace(angles, thigh_rise=rise, shin_forward=shin)


def ankle_of(angles: PoseAngles, sizes: BodySizes, hip: tuple[float, float]) -> tuple[float, float]:
    """Return the ankle's (y, z), given the hip's."""
    rise, shin = math.radians(angles.thigh_rise), math.radians(angles.shin_forward)
    y = hip[0] + sizes.thigh * math.sin(rise) - sizes.shank * math.cos(shin)
    return y, hip[1] + sizes.thigh * math.cos(rise) + sizes.shank * math.sin(shin)


def find_foothold(
    angles: PoseAngles, sizes: BodySizes, scene: Scene, hip: tuple[float, float], uses_rails: bool
) -> Foothold:
    """Return a board under the feet, or else the easiest rail for hanging feet, or else the footrest or floor."""
    footrest = place_footrest(scene, -math.inf)
    ground = Foothold(footrest.top, footrest.rear) if footrest.present else Foothold()
    ankle_y, ankle_z = ankle_of(bend_legs(angles, sizes, scene, hip, Foothold()), sizes, hip)
    dangling = ankle_y - sizes.ankle - scene.colliders.shoe - ground.top > _DANGLING * sizes.stature
    rails = []
    for ledge in _ledges(sizes, scene, ground.top, ankle_z):
        if not ledge.is_standable(sizes):
            rails.append(ledge)
        elif ledge.rear < ankle_z + sizes.toe and ledge.front > ankle_z:
            return ledge
    reaches = [_easiest_reach(sizes, scene, hip, rail) for rail in rails] if uses_rails and dangling else []
    return min([(_HANGING_STRAIN, ground), *reaches], key=lambda each: each[0])[1]


def _easiest_reach(sizes: BodySizes, scene: Scene, hip: tuple[float, float], rail: Foothold) -> tuple[float, Foothold]:
    """Return the strain of reaching a rail, and the rail. People sit forward if that frees their calves."""
    strained_at = sizes.size * _SLIDE_M
    strain, slide = min(
        (reach_rail(sizes, scene, (hip[0], hip[1] + slide), rail.middle).strain + (slide / strained_at) ** 2, slide)
        for slide in (sizes.size * each for each in _SLIDES_M)
    )
    return strain, replace(rail, rearmost_hip=hip[1] + slide) if slide else rail


def _ledges(sizes: BodySizes, scene: Scene, ground: float, ankle_z: float) -> list[Foothold]:
    """Return the level tops of the chair that both feet could reach from the front, highest first."""
    lanes = scene.seat.middle_x + _FEET_APART * sizes.stature * np.array([[1], [-1]])
    ceiling = scene.seat.front_y - 0.45 * sizes.shank
    step, level_within = sizes.size * _SCAN_STEP_M, sizes.size * _LEVEL_WITHIN_M
    z = ankle_z + np.arange(-0.8 * sizes.shank, 0.6 * sizes.shank + sizes.toe, step)
    drops, normals = scene.bvh.cast(grid(lanes, ceiling, z), DOWN, ceiling - ground - _LOWEST_LEDGE_M)
    tops = ceiling - drops.max(axis=0)
    found = np.flatnonzero(np.isfinite(tops) & (normals[..., 1].min(axis=0) > 0.5))  # a splayed leg is no ledge
    if not len(found):
        return []
    ledges = []
    breaks = (np.diff(found) > 3) | (np.abs(np.diff(tops[found])) > level_within)
    for run in np.split(found, 1 + np.flatnonzero(breaks)):
        level = run[tops[run] > tops[run].max() - level_within]
        ledge = Foothold(float(tops[run].max()), z[level[0]] - step / 2, z[level[-1]] + step / 2)
        way_in = grid(lanes, ledge.top + sizes.size * np.array([0.03, 0.08]), ledge.front + 0.5)
        if np.isinf(scene.bvh.cast(way_in, BACKWARD, 0.5)[0]).all():
            middle = np.array([[scene.seat.middle_x, ledge.top + 0.05 * sizes.size, ledge.middle[1]]])
            ledges.append(replace(ledge, half_width=float(scene.bvh.cast(middle, (1, 0, 0), 0.5)[0][0])))
    return sorted(ledges, key=lambda ledge: -ledge.top)


def place_rail(sitter: Sitter, scene: Scene, pose: Array, foothold: Foothold) -> Rail:
    """Return the rail, if the foothold is one and the pose has the soles on it."""
    if foothold.is_standable(sizes := sitter.sizes):
        return Rail()
    transforms, ankle = bone_transforms(sitter.skeleton.joints, pose)[0], sitter.skeleton.joints[BodyJoint.LEFT_ANKLE]
    x = to_world(transforms, int(BodyJoint.LEFT_ANKLE), vector(ankle))[0]
    _, rail_y, rail_z = to_local(transforms, int(BodyJoint.LEFT_ANKLE), (x, *foothold.middle))
    sole_y = ankle[1] - sizes.ankle - scene.colliders.shoe
    touches = abs(rail_y - sole_y) < _DANGLING * sizes.stature and -sizes.heel < rail_z - ankle[2] < sizes.toe
    return Rail(*foothold.middle, sole_y, rail_z) if touches else Rail()


def place_footrest(scene: Scene, heel_z: float) -> Slab:
    """Return the footrest, placed under the feet or as near to that as the chair allows."""
    if not scene.footrest_height:
        return Slab()
    (width, depth), middle = FOOTREST_SIZE_M, scene.seat.middle_x
    chair_front = max_z_within(scene.bvh, middle - width / 2, middle + width / 2, -1.0, scene.footrest_height)
    rear = max(heel_z - 0.03, chair_front + _CLEAR_OF_CHAIR_M)
    return Slab(scene.footrest_height, 0.0, middle - width / 2, middle + width / 2, rear, rear + depth)
