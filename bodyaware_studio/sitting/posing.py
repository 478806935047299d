"""Places a body in a posture that was asked for, changing only what the chair and the floor forbid."""

import math
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import PLAIN_ANGLES, Posture, number, rotations, within_limits
from bodyaware_studio.body.skeleton import Joint
from bodyaware_studio.sitting.feeling import Feelers, recline_of
from bodyaware_studio.sitting.footing import Foothold, find_foothold
from bodyaware_studio.sitting.manners import SHIFTS, Shift
from bodyaware_studio.sitting.placing import AHEAD_OF_BALANCE, Placement, first_guess, hip_level, room_behind
from bodyaware_studio.sitting.samples import Part, posed
from bodyaware_studio.sitting.sit import Carriage
from bodyaware_studio.sitting.sitter import Sitter

_MOST_SLOUCH = 0.03  # of stature: how far the hips come forward to make room for a reclined trunk
_RAISED = 0.035  # of stature: a knee this far above the other is crossed over it, or held up
_BACK_TO_BALANCE = math.radians(3)
_KNEE_OFF_MIDDLE = 0.035  # of stature
_LEANS_WITHIN = math.radians(4)  # a back as near as this is leaned on


def with_sit_bones_level(sitter: Sitter, asked: Array) -> Sitter:
    """Skinning lifts a buttock with its thigh, by 25 mm if the leg is crossed. But sit bones belong to the pelvis."""
    samples, rump, pose = sitter.rough.samples, sitter.rough.part(Part.UNDER_RUMP), within_limits(asked)
    pose[number(Joint.PELVIS, 1) : number(Joint.PELVIS, 3)] = 0
    heights, on_left = posed(samples, rump, sitter.skeleton.joints, pose)[0][:, 1], samples["rest"][rump, 0] > 0
    left_higher = float(heights[on_left].min() - heights[~on_left].min())
    return replace(
        sitter, rough=sitter.rough.with_buttock_lowered(left_higher), fine=sitter.fine.with_buttock_lowered(left_higher)
    )


def place_as_asked(feelers: Feelers, asked: Array, shift: Shift) -> Placement:
    build, seat, (y, z) = feelers.sitter.build, feelers.scene.seat, first_guess(feelers)
    pose, foothold = within_limits(asked), find_foothold(Posture(), build, feelers.scene, (y, z), uses_rails=False)
    if not shift.leans:
        balance = math.radians(build.balance - AHEAD_OF_BALANCE)
        pose = _reclined_by(pose, min(balance - recline_of(pose), 0))
    left, right = feelers.joints(pose)[[Joint.LEFT_KNEE, Joint.RIGHT_KNEE], 1]
    held_up = None
    if abs(left - right) > _RAISED * build.stature:
        held_up = Joint.LEFT_HIP if left > right else Joint.RIGHT_HIP
        pose = pose if shift == SHIFTS[0] else _over_lower_leg(feelers, pose, held_up)
    pose = _with_legs_clear(feelers, feelers.with_hips_at(pose, y, z), foothold)

    along_back = max(seat.back.recline if seat.back else 0.0, 0.0)
    upright = feelers.with_hips_at(_reclined_by(pose, min(along_back - recline_of(pose), 0)), y, z)
    slide = room_behind(feelers, upright, (y, z), feelers.room_for_calves(pose))
    if seat.back:
        for_trunk = feelers.behind(Part.BACK, pose, (0.0, y, z))[0].min() / math.cos(min(along_back, 1.1))
        slide = min(slide, max(for_trunk, slide - _MOST_SLOUCH * build.stature))
    z -= slide - shift.forward * build.stature
    y = hip_level(build, feelers.scene, z)
    y += feelers.lift(feelers.with_hips_at(pose, y, z))

    leans_back = False
    for _ in range(3 * (seat.back is not None)):
        gaps, heights = feelers.behind(Part.BACK, pose := feelers.with_hips_at(pose, y, z), (0.0, y, z))
        closing = math.atan((gaps / np.maximum(heights, 0.06 * build.stature)).min())
        if leans_back := closing < _LEANS_WITHIN and shift.leans:
            pose = _reclined_by(pose, closing)
    pose = _with_legs_clear(feelers, feelers.with_hips_at(pose, y, z), foothold)
    swing = math.radians(feelers.shin_swing(pose))
    pose[[number(Joint.LEFT_KNEE, 0), number(Joint.RIGHT_KNEE, 0)]] -= swing
    return Placement(within_limits(pose), Carriage.AS_ASKED, leans_back, foothold, shins_steered=False, held_up=held_up)


def _over_lower_leg(feelers: Feelers, pose: Array, raised: Joint) -> Array:
    """If they cannot balance with one foot off the floor, people draw the other knee in and sit back a little."""
    build, hip, side = feelers.sitter.build, raised.twin, 1 if raised is Joint.LEFT_HIP else -1
    pose = _reclined_by(pose, max(math.radians(build.balance) + _BACK_TO_BALANCE - recline_of(pose), 0))
    joints = feelers.joints(pose)
    outward = side * (joints[Joint.PELVIS, 0] - joints[hip + 3, 0]) - _KNEE_OFF_MIDDLE * build.stature
    inward = Rotation.from_rotvec([0, side * max(outward, 0) / build.thigh, 0])
    rotations(pose)[hip] = (inward * Rotation.from_rotvec(rotations(pose)[hip])).as_rotvec()
    return pose


def _reclined_by(pose: Array, radians: float) -> Array:
    return PLAIN_ANGLES["Recline"].set(pose, recline_of(pose) + radians)


def _with_legs_clear(feelers: Feelers, pose: Array, foothold: Foothold) -> Array:
    """Raises the thighs out of the seat and the feet out of the floor. The shins keep their pitch."""
    build, scene = feelers.sitter.build, feelers.scene
    for _ in range(3):
        joints = feelers.joints(pose)
        _, up, ahead = (joints[[Joint.LEFT_KNEE, Joint.RIGHT_KNEE]] - joints[[Joint.LEFT_HIP, Joint.RIGHT_HIP]]).T
        in_seat = scene.seat.slope - math.radians(4) - np.arctan2(up, ahead).min()
        in_floor = foothold.top + scene.solids.shoe - feelers.skin(Part.SOLES, pose)[0][:, 1].min()
        if (rise := max(in_seat, in_floor / build.thigh)) < 0.002:
            break
        pose = within_limits(PLAIN_ANGLES["Knees raised"].set(pose, PLAIN_ANGLES["Knees raised"].of(pose) + rise))
    return pose
