"""A model of getting up, in the side view: slide forward, draw the feet back, lean, and lift off the seat."""

import math
from dataclasses import dataclass

from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.geometry.triangle_tree import max_z_within
from bodyaware_studio.geometry.vectors import ease
from bodyaware_studio.scoring.loaded_seat import loaded_seat_height
from bodyaware_studio.simulation.footing import Foothold
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import BodyAtRest
from bodyaware_studio.simulation.sitter import Sitter

# All are our assumptions about how people move. None was fitted to a measured moment.
_THIGH_ON_SEAT = 0.62  # of the thigh, that stays on the seat
_MAX_SHIN_TILT, _USUAL_LEAN, _MAX_HIP_FOLD = math.radians(22), math.radians(38), math.radians(55)
_THIGH_CENTRE = 0.57  # of its length from the knee (de Leva 1996)
_SWING = 0.045  # of stature: the trunk's swing brings a centre of mass this far behind the ankles over them
_HANDS_SHARE = 0.25  # of the weight: the most that people put on their hands
_ELBOW_STRENGTH = 0.018  # of weight × stature: the moment with which one elbow straightens, about 24 N·m
_PUSH_STROKE = 0.05  # of stature: the arms must straighten by this much to see the hips off the seat
_HAND_LENGTH = 0.04  # of stature, from the wrist to where the palm bears
_LIFT_SECONDS = 1.0  # an adult's; a smaller body is quicker, as a shorter pendulum is
_FEET_HALF_WIDTH, _HEEL_HEIGHT = 0.09, 0.11  # of stature: the room that drawn-back feet need


@dataclass(frozen=True)
class Rising:
    """The effort of getting up from a chair."""

    knee_nm: float  # the greatest that one knee, and one hip, must give
    hip_nm: float
    knee_bend: float  # degrees, at lift-off
    sitting_up_nm: float  # on both hips, to bring the trunk off the back
    shuffle_j: float  # the work of sliding forward
    step_m: float  # down from a footrest or a rail, or from hanging feet
    hoist_m: float  # by which the feet hang, so that the arms had to lift the body into the seat
    armrest_help: float  # from 0, up to 1 on armrests that suit


def rising_from(sitter: Sitter, scene: Scene, rest: BodyAtRest) -> Rising:
    sizes, seat, weight = sitter.sizes, scene.seat, sitter.weight
    ground = rest.foothold if rest.foothold.is_standable(sizes) else Foothold()
    half_width, heels_y = _FEET_HALF_WIDTH * sizes.stature, ground.top + _HEEL_HEIGHT * sizes.stature
    low = ground.top + 0.02 * sitter.size
    base = max_z_within(scene.bvh, seat.middle_x - half_width, seat.middle_x + half_width, low, heels_y)

    sat_z, drop, tilt = float(rest.joints[BodyJoint.LEFT_HIP, 2]), 0.0, _MAX_SHIN_TILT
    sunk = seat.height - loaded_seat_height(sitter.body, scene)
    for _ in range(3):  # the thigh's drop below level, the hips' position and the shin's tilt depend on each other
        hip_z = max(sat_z, seat.front_z - _THIGH_ON_SEAT * sizes.thigh * (1 - 0.75 * ease(0.1, 0.8, drop)))
        hip_y = seat.level_at(hip_z) + sizes.hip_over_seat - sunk
        over_knee = hip_y - ground.top - scene.colliders.shoe - sizes.ankle - sizes.shank * math.cos(tilt)
        drop = math.asin(min(max(over_knee / sizes.thigh, -0.8), 0.95))
        room = hip_z + sizes.thigh * math.cos(drop) - sizes.heel - base
        tilt = min(math.asin(min(max(room / sizes.shank, -0.8), 1)), _MAX_SHIN_TILT)

    # From a low seat the thigh passes through the level, where its lever is longest.
    lever, trunk = sizes.thigh * math.cos(max(drop, 0)), sizes.upper_weight * sizes.upper_height
    thighs = 2 * float(sitter.skeleton.weights[BodyJoint.LEFT_HIP])
    push, hands = _armrest_push(sitter, scene, hip_y, hip_z)
    about_knees = (sizes.upper_weight + _THIGH_CENTRE * thighs) * lever - push * max(lever - hands, 0)
    lean = trunk * math.sin(min(_USUAL_LEAN, _MAX_HIP_FOLD + drop))
    # With the feet too far forward for that, the hips must throw the trunk further.
    lean_to_balance = about_knees - (weight - push) * (sizes.shank * math.sin(tilt) + _SWING * sizes.stature)
    per_leg = (1 + 6 * sizes.thigh * (1 - math.sin(drop)) / (GRAVITY * sitter.size * _LIFT_SECONDS**2)) / 2

    _, up, ahead = rest.joints[BodyJoint.NECK] - rest.joints[BodyJoint.LEFT_HIP]
    sitting_up = trunk * max(-ahead, 0) / math.hypot(up, ahead)
    return Rising(
        knee_nm=per_leg * max(about_knees - lean, 0.05 * trunk),
        hip_nm=max(per_leg * (max(lean, lean_to_balance) - push * hands), sitting_up / 2),
        knee_bend=90 + math.degrees(tilt - drop),
        sitting_up_nm=sitting_up,
        shuffle_j=sizes.upper_weight * (hip_z - sat_z) * (scene.seat_material.friction + max(math.tan(seat.slope), 0)),
        step_m=rest.foothold.top + rest.feet_gap,
        hoist_m=rest.feet_gap,
        armrest_help=push / (_HANDS_SHARE * weight),
    )


def _armrest_push(sitter: Sitter, scene: Scene, hip_y: float, hip_z: float) -> tuple[float, float]:
    """Return the newtons with which the hands push down, and how far ahead of the hips they act.

    An arm pushes along the line from the shoulder to the hand, as hard as its elbow can straighten. On a high rest
    the elbow is bent and weak; on a low one the arm is straight before the hips have left the seat.
    """
    sizes, joints, push, moment = sitter.sizes, sitter.body.reading.seated_joints, 0.0, 0.0
    trunk = float(joints[BodyJoint.LEFT_SHOULDER, 1] - joints[BodyJoint.LEFT_HIP, 1])
    shoulder_y, shoulder_ahead = hip_y + trunk * math.cos(_USUAL_LEAN), trunk * math.sin(_USUAL_LEAN)
    arm = sizes.upper_arm + sizes.forearm + _HAND_LENGTH * sizes.stature
    for armrest in filter(None, scene.seat.arms):
        ahead = min(armrest.front_z - _HAND_LENGTH / 2 * sizes.stature - hip_z, 0.7 * shoulder_ahead)
        down, out = shoulder_y - armrest.top_y, max(armrest.inner - float(joints[BodyJoint.LEFT_SHOULDER, 0]), 0.0)
        span = math.hypot(out, down, shoulder_ahead - ahead)
        elbow_lever = math.sqrt(max(arm**2 - span**2, 1e-6)) / 2
        thrust = min(_ELBOW_STRENGTH * sizes.stature / elbow_lever, _HANDS_SHARE / 2) * sitter.weight
        own = thrust * max(down / span, 0.0) * ease(0.0, _PUSH_STROKE * sizes.stature, arm - span)
        push, moment = push + own, moment + own * ahead
    return push, moment / push if push else 0.0
