"""Lays the forearms on the armrests where they reach, and otherwise in the lap."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import rotations, within_limits
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.geometry.mesh import unit
from bodyaware_studio.geometry.rotations import rotation_matrix
from bodyaware_studio.sitting.contact import Contacts, World, contacts_with
from bodyaware_studio.sitting.seat import DOWN, Armrest, Seat, grid
from bodyaware_studio.sitting.sitter import PosedSamples, Sitter, is_arm
from bodyaware_studio.sitting.skin_layout import Region

_EASY_REACH = 0.86  # of the straight arm
_DROOP_M = 0.07  # an armrest this far under the elbow still takes the forearm


class Lap:
    """The trunk and thighs as a support for the arms, which are posed once the rest has settled."""

    def __init__(self, sitter: Sitter, pose: Array) -> None:
        samples = sitter.rough
        _, points, normals, _, joints = samples.posed(pose)
        flesh = np.isin(samples.regions, (Region.RUMP, Region.THIGH, Region.TRUNK)) & (normals[:, 1] > -0.7)
        self.points, self._normals = points[flesh], normals[flesh]
        self._nearest = KDTree(self.points, balanced_tree=False)
        # Near the armpit the arm and the chest are one skin.
        from_shoulders = np.linalg.norm(
            points[:, None] - joints[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]], axis=2
        ).min(axis=1)
        self._arm = np.flatnonzero(is_arm(samples) & (from_shoulders > 0.125 * sitter.body.measured("stature")))

    def overlap(self, centres: Array, radius: float) -> Array:
        """How deep balls at these centres would be in the body."""
        gaps, nearest = self._nearest.query(centres)
        outside = np.einsum("ij,ij->i", centres - self.points[nearest], self._normals[nearest]) > 0
        return np.maximum(radius - np.where(outside, gaps, -gaps), 0)

    def contacts(self, posed: PosedSamples) -> Contacts:
        gaps, nearest = self._nearest.query(posed.points[self._arm], distance_upper_bound=0.07)
        rows, nearest = self._arm[np.isfinite(gaps)], nearest[np.isfinite(gaps)]
        return contacts_with(posed, rows, self.points[nearest], self._normals[nearest], np.zeros(len(rows)), 1.0)


def aim_arms(sitter: Sitter, world: World, seat: Seat, lap: Lap, pose: Array) -> tuple[Array, list[bool]]:
    """The pose with both arms just over their supports, and whether each is on an armrest."""
    transforms, joints = bone_transforms(sitter.skeleton.joints, pose)
    pose, resting = pose.copy(), []
    for side, armrest in enumerate(seat.arms):
        shoulder, elbow, wrist = joints[np.array([Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST]) + side]
        lengths = (float(np.linalg.norm(elbow - shoulder)), float(np.linalg.norm(wrist - elbow)))
        sign = 1 - 2 * side
        aim = armrest and _on_armrest(sitter, world, lap, seat, armrest, sign, shoulder, lengths)
        resting.append(aim is not None)
        elbow, wrist = aim or _in_lap(sitter, world, lap, joints, side, lengths)
        _reach(pose, side, transforms[Joint.LEFT_COLLAR + side, :, :3], unit(elbow - shoulder), unit(wrist - elbow))
    return within_limits(pose), resting


def _obstruction(world: World, start: Array, end: Array, radius: float) -> Array:
    """The share of lines along and across a limb's core that meet the chair."""
    axis = unit(end - start)
    sideways = unit(np.cross(axis, [0.1, 0.7, 0.7]))
    around = 0.55 * radius * np.stack([sideways, -sideways, np.cross(axis, sideways), np.cross(sideways, axis)])
    along = world.tree.crossings(start + around, end + 0.5 * radius * axis + around)
    return (along | world.tree.crossings(start + around, end - around)).mean(axis=0)


def _on_armrest(
    sitter: Sitter,
    world: World,
    lap: Lap,
    seat: Seat,
    armrest: Armrest,
    sign: int,
    shoulder: Array,
    lengths: tuple[float, float],
) -> tuple[Array, Array] | None:
    upper, fore = lengths
    radius = sitter.body.measured("forearm") / (2 * np.pi)
    lane = seat.middle_x + sign * min(armrest.inner + 0.04, (armrest.inner + armrest.outer) / 2)
    along = shoulder[2] + np.linspace(-0.1, 0.55, 40)
    ceiling = armrest.top_y + 0.08
    tops = ceiling - world.tree.cast(grid(lane, ceiling, along), DOWN, 0.16)[0]
    if np.isfinite(tops).sum() < 5:
        return None
    along, tops = along[np.isfinite(tops)], tops[np.isfinite(tops)] + 0.7 * radius

    # Of all places for the elbow, take the nearest to hanging that is just over the rest.
    spreads, swings = np.radians(np.mgrid[4:48:2.0, -12:60:2.0].reshape(2, -1))
    elbows = shoulder + upper * grid(
        sign * np.sin(spreads), -np.cos(spreads) * np.cos(swings), np.cos(spreads) * np.sin(swings)
    )
    heights, off_lane = elbows[:, 1] - np.interp(elbows[:, 2], along, tops), np.abs(elbows[:, 0] - lane)
    possible = (heights > -0.002) & (heights < _DROOP_M) & (off_lane < 0.075) & (elbows[:, 2] + 0.4 * fore < along[-1])
    elbows, strain = (
        elbows[possible],
        (8 * heights + 8 * off_lane + 0.15 * (spreads**2 + (swings - 0.1) ** 2))[possible],
    )
    ahead = np.minimum(elbows[:, 2] + 0.8 * fore, along[-1])
    wrists = elbows + fore * unit(grid(lane, np.interp(ahead, along, tops), ahead) - elbows)
    faults = (
        _obstruction(world, shoulder, elbows, radius)
        + _obstruction(world, elbows, wrists, 0.8 * radius)
        + 15 * lap.overlap(elbows, radius)
    )
    if not len(elbows) or faults.min() > 0.3:
        return None
    best = (strain + 2 * faults).argmin()
    return elbows[best], wrists[best]


def _in_lap(
    sitter: Sitter, world: World, lap: Lap, joints: Array, side: int, lengths: tuple[float, float]
) -> tuple[Array, Array]:
    upper, fore = lengths
    sign, radius = 1 - 2 * side, sitter.body.measured("elbow") / (2 * np.pi)
    shoulder, hip, knee = joints[np.array([Joint.LEFT_SHOULDER, Joint.LEFT_HIP, Joint.LEFT_KNEE]) + side]
    spots = np.linspace(hip, knee, 14)[3:12] + [sign * np.interp(sitter.body.bmi, (25, 45), (0.012, 0.05)), 0, 0]
    over = (np.abs(lap.points[:, [0, 2]] - spots[:, None, [0, 2]]) < 0.03).all(axis=2) & (
        lap.points[:, 1] < spots[:, 1:2] + 0.25
    )
    spots[:, 1] = np.where(over, lap.points[:, 1], spots[:, 1:2]).max(axis=1) + 0.03

    # For each spot on the thigh, the elbow can swivel from behind, through outward, to in front.
    wanted, lines = np.linalg.norm(spots - shoulder, axis=1, keepdims=True), unit(spots - shoulder)
    spans = np.minimum(wanted, 0.985 * (upper + fore))
    along = (upper**2 - fore**2 + spans**2) / (2 * spans)
    behind, outward = unit(np.cross([1.0, 0, 0], lines)), unit([sign, 0, 0] - sign * lines[:, :1] * lines)
    swivels = np.radians(np.arange(10, 140, 14.0))[:, None, None]
    elbows = (
        shoulder
        + along * lines
        + np.sqrt(np.abs(upper**2 - along**2)) * (np.cos(swivels) * behind + np.sin(swivels) * outward)
    )
    wrists = np.broadcast_to(shoulder + spans * lines, elbows.shape).reshape(-1, 3)
    strain = (0.1 * swivels + 2 * np.abs(wanted / (upper + fore) - _EASY_REACH) + 8 * (wanted - spans)).ravel()
    elbows = elbows.reshape(-1, 3)
    in_chair = _obstruction(world, shoulder, elbows, 1.4 * radius) + _obstruction(world, elbows, wrists, 1.2 * radius)
    in_body = lap.overlap(elbows, radius) + lap.overlap((elbows + wrists) / 2, 0.8 * radius)
    best = (strain + 3 * in_chair + 12 * in_body).argmin()
    return elbows[best], wrists[best]


def _reach(pose: Array, side: int, collar: Array, upper: Array, fore: Array) -> None:
    """Points one arm along these directions with the palm down. The right is solved as a mirrored left."""
    mirror = np.array([1.0 - 2 * side, 1, 1])
    upper, fore, collar = upper * mirror, fore * mirror, collar * np.outer(mirror, mirror)
    hinge = unit(np.cross(fore, upper))
    frame = np.column_stack([upper, hinge, np.cross(upper, hinge)])
    bent = rotation_matrix(np.array([0.0, -np.arccos(np.clip(upper @ fore, -1, 1)), 0.0]))
    up = (frame @ bent)[1]  # the world's up, in the forearm's frame
    twist = np.clip(0.85 * np.arctan2(up[2], up[1]), -1.2, 1.6)
    elbow = bent @ rotation_matrix(np.array([0.4 * twist, 0.0, 0.0]))
    turns = Rotation.from_matrix([collar.T @ frame, elbow], assume_valid=True).as_rotvec()
    wrist = [0.6 * twist, 0.0, np.clip(-0.5 * np.arcsin(fore[1]), 0, 0.4)]
    arm = np.array([Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST]) + side
    rotations(pose)[arm] = np.vstack([turns, wrist]) * mirror * mirror[0]
