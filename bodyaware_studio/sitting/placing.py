"""Chooses how a person would take a seat: how far back, how reclined, and where the feet go."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import PRESETS, Posture
from bodyaware_studio.body.skeleton import Joint, both_sides, chain_below
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.sitting.contact import World
from bodyaware_studio.sitting.seat import BACKWARD, DOWN, Seat, grid
from bodyaware_studio.sitting.sitter import Sitter
from bodyaware_studio.sitting.skin_layout import Region

_LOUNGER_DEPTH_M = 0.95  # on a seat this long the legs lie along it
_CALF_CLEARANCE_M = 0.012
# Degrees, against the recline that the back gives. To reach one further off, people sit up instead.
_MOST_EXTRA_LEAN = ((15.0, 35.0), (11.0, 5.0))
_MOST_RECLINE = 62.0
_BACK_LINE = 5.0  # a trunk at zero recline has its shoulder blades this far ahead of its buttocks
_AHEAD_OF_BALANCE = 3.0  # people without a back to lean on keep their weight a little forward
_EASY_THIGH_RISE = 12.0  # above the seat's slope; on a lower seat the feet go forward
_HIP_SQUEEZE_M = 0.025  # how much hips give between arms
_RUN_UP_M = 0.3


class NoRoomError(Exception):
    """This person does not fit this chair. The message says why."""


@dataclass(frozen=True, eq=False)
class Placement:
    pose: Array
    overreach: float  # the extra lean that reaching the back takes, over the most that people accept
    legs_up: bool
    pelvis_height: float  # above the seat
    forward_torque: float  # of the upper body's weight about the hips

    @property
    def leans_back(self) -> bool:
        return self.overreach < 1


class Manner(NamedTuple):
    """A way to sit. People try the plain one first, and shift if it does not work."""

    forward: float = 0.0  # metres short of as far back as they could sit
    leans: bool = True
    uses_armrests: bool = True
    extra_recline: float = 0.0


MANNERS = (
    Manner(),
    Manner(forward=0.02, uses_armrests=False),
    Manner(leans=False, uses_armrests=False, extra_recline=7.0),
    Manner(forward=0.06, leans=False),
    Manner(forward=0.14, leans=False, uses_armrests=False),
)


def place(sitter: Sitter, world: World, seat: Seat, manner: Manner) -> Placement:
    body = sitter.body
    legs_up = seat.back is not None and seat.depth > _LOUNGER_DEPTH_M
    rump_depth = body.reading.seated_joints[Joint.LEFT_HIP, 2] - body.reading.seated[:, 2].min()
    reach = body.measured("buttock_popliteal_length") - rump_depth  # from the hip to the calf
    hip_z = seat.rear_z + rump_depth if legs_up else max(seat.rear_z + rump_depth, seat.front_z - reach)
    balance, toppling = _balance(sitter)
    recline = float(np.clip(np.degrees(seat.back.recline) + _BACK_LINE, 0, _MOST_RECLINE)) if seat.back else balance
    spread = float(np.interp(body.bmi, (22, 45), (2.0, 7.0))) * (0.4 if any(seat.arms) and seat.width < 0.7 else 1)
    posture = replace(
        PRESETS["upright"], recline=recline, thigh_spread=spread, arm_spread=body.reading.seated_posture.arm_spread + 6
    )

    sink = 0.5 * world.surface.travel * min(1.0, 30 / world.surface.ild)
    hip_y = seat.level_at(hip_z) + body.reading.seated_joints[Joint.LEFT_HIP, 1] - body.reading.seat_level - sink
    _check_width(sitter, world, seat, hip_z)
    posture = _with_legs(posture, sitter, seat, hip_y - world.floor_y, legs_up)
    pose = _at_hip(sitter, posture, np.array([seat.middle_x, hip_y, hip_z + _RUN_UP_M]))
    slide, posture, overreach = _slide_back(sitter, world, seat, posture, pose, legs_up, manner)

    if overreach >= 1:
        posture = replace(posture, recline=balance - _AHEAD_OF_BALANCE + manner.extra_recline)
    hip_z += _RUN_UP_M - slide
    pose = _at_hip(sitter, posture, np.array([seat.middle_x, hip_y, hip_z]))
    hip_y += _lift(sitter, world, pose, sink)
    posture = _with_legs(posture, sitter, seat, hip_y - world.floor_y, legs_up)
    pose = _at_hip(sitter, posture, np.array([seat.middle_x, hip_y, hip_z]))
    pelvis_height = float(body.reading.seated_joints[Joint.PELVIS, 1] - body.reading.seat_level)
    return Placement(
        pose, overreach, legs_up, pelvis_height, toppling * float(np.sin(np.radians(balance - posture.recline)))
    )


def _balance(sitter: Sitter) -> tuple[float, float]:
    """The recline at which the upper body balances over the hips, and its weight times its height."""
    pose = replace(PRESETS["upright"], recline=0).pose()
    weights = sitter.skeleton.weights.copy()
    weights[both_sides(chain_below(Joint.LEFT_HIP))] = 0
    _, up, ahead = sitter.skeleton._replace(weights=weights).centre_of_mass(pose) - _hip(sitter, pose)
    return float(np.degrees(np.arctan2(ahead, up))), float(weights.sum() * up)


def _hip(sitter: Sitter, pose: Array) -> Array:
    return bone_transforms(sitter.skeleton.joints, pose)[1][[Joint.LEFT_HIP, Joint.RIGHT_HIP]].mean(axis=0)


def _at_hip(sitter: Sitter, posture: Posture, hip: Array) -> Array:
    pose = posture.pose()
    pose[:3] = hip - _hip(sitter, pose)
    return pose


def _check_width(sitter: Sitter, world: World, seat: Seat, hip_z: float) -> None:
    """Compares the hips with the room between the sides, level by level."""
    body = sitter.body
    joints, seated = body.reading.seated_joints, body.reading.seated[~body.anatomy.arms]
    above, ahead = seated[:, 1] - body.reading.seat_level, seated[:, 2] - joints[Joint.LEFT_HIP, 2]
    rises = np.arange(0.05, 0.24, 0.006)
    beside_hips = np.abs(ahead - 0.05) < 0.1
    near_level = np.abs(above[beside_hips] - rises[:, None]) < 0.02
    breadths = 2 * np.where(near_level, np.abs(seated[beside_hips, 0]), 0).max(axis=1)
    origins = grid(seat.middle_x, seat.level_at(hip_z) + rises[:, None], hip_z + np.linspace(0.0, 0.12, 7))
    # The flank of a dished seat is a slope to sit on, not a wall.
    sides = (world.tree.cast(origins, (side, 0, 0)) for side in (1, -1))
    room = np.sum([np.where(np.abs(normals[..., 0]) > 0.75, gaps, np.inf) for gaps, normals in sides], axis=0).min(
        axis=1
    )
    excess = (breadths - room).max()
    if excess > _HIP_SQUEEZE_M + world.surface.travel / 2:
        raise NoRoomError(f"hips {excess * 1000:.0f} mm wider than the space between the arms")


def _with_legs(posture: Posture, sitter: Sitter, seat: Seat, hip_height: float, legs_up: bool) -> Posture:
    """Soles on the floor under the knees if they reach; else hanging; on a low seat, further forward."""
    slope = float(np.degrees(seat.slope))
    if legs_up:
        return replace(posture, thigh_rise=slope + 4, shin_forward=84, toes_up=62)
    joints = sitter.body.reading.seated_joints
    thigh = joints[Joint.LEFT_KNEE, 2] - joints[Joint.LEFT_HIP, 2]
    ankle = joints[Joint.LEFT_ANKLE, 1]
    shank = joints[Joint.LEFT_KNEE, 1] - ankle
    easy_knee = hip_height + thigh * np.sin(np.radians(max(slope, 0) + _EASY_THIGH_RISE))
    stretched = np.degrees(np.arccos(np.clip((easy_knee - ankle) / shank, 0, 1)))
    shin = max(posture.shin_forward, float(np.interp(stretched, (0, 25, 60), (0, 8, 42))))
    rise = np.degrees(np.arcsin(np.clip((ankle + shank * np.cos(np.radians(shin)) - hip_height) / thigh, -1, 0.7)))
    return replace(posture, thigh_rise=float(max(rise, slope - 4)), shin_forward=shin)


def _slide_back(
    sitter: Sitter, world: World, seat: Seat, posture: Posture, pose: Array, legs_up: bool, manner: Manner
) -> tuple[float, Posture, float]:
    """From in front of the chair, moves back until the back or the calves touch, then leans."""
    _, points, normals, _, joints = sitter.rough.posed(pose)
    regions = sitter.rough.regions
    hip, knee = _hip(sitter, pose), joints[Joint.LEFT_KNEE]
    rearward = normals[:, 2] < -0.45

    slide = np.inf
    if not legs_up:
        calves = rearward & np.isin(regions, (Region.SHANK, Region.FOOT))
        below_knee = knee[1] - points[calves, 1]
        behind_knee = np.average(
            points[calves, 2],
            weights=np.exp(-(((below_knee - 0.09) / 0.03) ** 2) - (points[calves, 2] - knee[2]) / 0.01),
        )
        slide = behind_knee - seat.front_z - _CALF_CLEARANCE_M
    lean = np.inf
    if seat.back:
        spine = rearward & np.isin(regions, (Region.RUMP, Region.TRUNK, Region.HEAD)) & (points[:, 1] > hip[1] - 0.02)
        spine &= (regions != Region.RUMP) | (np.abs(points[:, 0] - hip[0]) < 0.14)
        # The rays skip most of the run-up, where a tablet or the front of an armrest may stand.
        skipped = _RUN_UP_M - 0.11
        gaps = (
            skipped
            + world.tree.cast(points[spine] - [0, 0, skipped], BACKWARD, 1.0)[0]
            + 0.004
            + 0.2 * world.surface.travel
        )
        gaps += np.interp(np.abs(points[spine, 0] - hip[0]), (0.1, 0.2), (0, 0.02))  # the flanks are soft
        # How fast leaning closes each gap: a point swings down as well as back.
        heights = (
            points[spine, 1] - hip[1] + 0.06 + np.maximum(hip[2] - points[spine, 2], 0) * np.tan(seat.back.recline)
        )
        slide = min(slide, (gaps + np.radians(3 + _BACK_LINE) * heights).min() - manner.forward)
        high = points[spine, 1] - hip[1] > min(0.1, 0.6 * seat.back.height - 0.1)
        lean = np.degrees(((gaps[high] - slide) / heights[high]).min(initial=np.inf)) if np.isfinite(slide) else np.inf
    # The sit bones stay well on the seat, whatever is behind it.
    slide = min(slide, hip[2] - seat.rear_z - min(0.085, 0.3 * seat.depth) - manner.forward)
    overreach = float(np.clip(lean / np.interp(posture.recline, *_MOST_EXTRA_LEAN), 0, 1)) if manner.leans else 1.0
    if overreach < 1:
        recline = min(posture.recline + float(lean), _MOST_RECLINE)
        # Against a low back people round the spine and keep the shoulders up.
        reaches = (seat.back.height if seat.back else 0) / sitter.body.measured("sitting_height")
        rounding = min(max(recline - 10, 0), 24) * float(np.interp(reaches, (0.35, 0.6), (0.6, 0.15)))
        posture = replace(posture, recline=recline - rounding, slump=posture.slump + 1.4 * rounding)

    if not legs_up:  # swing the shins clear of whatever stands under the seat
        low = below_knee > 0.14
        overlaps = slide + _CALF_CLEARANCE_M - world.tree.cast(points[calves][low], BACKWARD, 1.0)[0]
        swing = np.degrees(np.arctan((overlaps / below_knee[low]).max(initial=0)))
        posture = replace(posture, shin_forward=min(posture.shin_forward + float(swing), 55))
    return float(slide), posture, overreach


def _lift(sitter: Sitter, world: World, pose: Array, foam_sink: float) -> float:
    """How far to raise the hips for the buttocks to press about as they will at rest."""
    _, points, normals, _, _ = sitter.rough.posed(pose)
    under = (sitter.rough.regions == Region.RUMP) & (normals[:, 1] < -0.6)
    overlaps = 0.08 - world.tree.cast(points[under] + [0, 0.08, 0], DOWN, 0.2)[0]
    deepest = np.sort(overlaps[np.isfinite(overlaps)])[-12:]
    return float(deepest.mean() - 0.035 - foam_sink) if len(deepest) else 0.0
