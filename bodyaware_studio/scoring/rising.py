"""Getting up, in the side view: slide forward, draw the feet back, lean, and read the moments as the seat lets go."""

import math
from dataclasses import dataclass

from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.constants import GRAVITY
from bodyaware_studio.geometry.triangle_tree import foremost
from bodyaware_studio.geometry.vectors import ease
from bodyaware_studio.simulation.footing import Foothold
from bodyaware_studio.simulation.materials import FRICTION
from bodyaware_studio.simulation.placement import hip_level
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import Rest
from bodyaware_studio.simulation.sitter import Sitter

# All are our assumptions about how people move. None was fitted to a measured moment.
_PERCH = 0.62  # of the thigh, that stays on the seat
_MOST_SHIN_TILT, _USUAL_LEAN, _MOST_HIP_FOLD = math.radians(22), math.radians(38), math.radians(55)
_THIGH_CENTRE = 0.57  # of its length from the knee (de Leva 1996)
_SWING = 0.045  # of stature: the trunk's swing brings a centre of mass this far behind the ankles over them
_HANDS_SHARE = 0.25  # of the weight, on armrests that suit
_LIFT_SECONDS = 1.0
_FEET_HALF_WIDTH, _HEEL_HEIGHT = 0.09, 0.11  # of stature: the room that drawn-back feet need


@dataclass(frozen=True)
class Rising:
    knee_nm: float  # the greatest that one knee, and one hip, must give
    hip_nm: float
    knee_bend: float  # degrees, as the seat lets go
    sitting_up_nm: float  # on both hips, to bring the trunk off the back
    shuffle_j: float  # the work of sliding forward
    step_m: float  # down from a footrest or a rail, or from hanging feet
    help_of_hands: float  # from 0, up to 1 on armrests that suit


def rising_from(sitter: Sitter, scene: Scene, rest: Rest) -> Rising:
    build, seat, weight = sitter.build, scene.seat, sitter.weight
    ground = rest.foothold if rest.foothold.can_be_stood_on(build) else Foothold()
    half_width, heels = _FEET_HALF_WIDTH * build.stature, _HEEL_HEIGHT * build.stature
    base = foremost(
        scene.bvh, seat.middle_x - half_width, seat.middle_x + half_width, ground.top + 0.02, ground.top + heels
    )

    sat_z, drop, tilt = float(rest.joints[BodyJoint.LEFT_HIP, 2]), 0.0, _MOST_SHIN_TILT
    for _ in range(3):  # the thigh's drop below level, the perch and the shin's tilt depend on each other
        hip_z = max(sat_z, seat.front_z - _PERCH * build.thigh * (1 - 0.75 * ease(0.1, 0.8, drop)))
        hip_y = hip_level(build, scene, hip_z)
        over_knee = hip_y - ground.top - scene.solids.shoe - build.ankle - build.shank * math.cos(tilt)
        drop = math.asin(min(max(over_knee / build.thigh, -0.8), 0.95))
        room = hip_z + build.thigh * math.cos(drop) - build.heel - base
        tilt = min(math.asin(min(max(room / build.shank, -0.8), 1)), _MOST_SHIN_TILT)

    # From a low seat the thigh passes through the level, where its lever is longest.
    lever, trunk = build.thigh * math.cos(max(drop, 0)), build.upper_weight * build.upper_height
    thighs = 2 * float(sitter.skeleton.weights[BodyJoint.LEFT_HIP])
    push, hands = _help_of_hands(sitter, scene, hip_z)
    about_knees = (build.upper_weight + _THIGH_CENTRE * thighs) * lever - push * max(lever - hands, 0)
    lean = trunk * math.sin(min(_USUAL_LEAN, _MOST_HIP_FOLD + drop))
    # With the feet too far forward for that, the hips must throw the trunk further.
    lean_to_balance = about_knees - (weight - push) * (build.shank * math.sin(tilt) + _SWING * build.stature)
    per_leg = (1 + 6 * build.thigh * (1 - math.sin(drop)) / (GRAVITY * _LIFT_SECONDS**2)) / 2

    _, up, ahead = rest.joints[BodyJoint.NECK] - rest.joints[BodyJoint.LEFT_HIP]
    sitting_up = trunk * max(-ahead, 0) / math.hypot(up, ahead)
    return Rising(
        knee_nm=per_leg * max(about_knees - lean, 0.05 * trunk),
        hip_nm=max(per_leg * (max(lean, lean_to_balance) - push * hands), sitting_up / 2),
        knee_bend=90 + math.degrees(tilt - drop),
        sitting_up_nm=sitting_up,
        shuffle_j=build.upper_weight * (hip_z - sat_z) * (FRICTION + max(math.tan(seat.slope), 0)),
        step_m=rest.foothold.top + rest.gaps.feet,
        help_of_hands=push / (_HANDS_SHARE * weight),
    )


def _help_of_hands(sitter: Sitter, scene: Scene, hip_z: float) -> tuple[float, float]:
    """The newtons with which the hands push down, and how far ahead of the hips."""
    build, push, moment = sitter.build, 0.0, 0.0
    for armrest in filter(None, scene.seat.arms):
        height = (armrest.top_y - scene.seat.level_at(hip_z)) / build.stature
        ahead = min(armrest.front_z - 0.02 * build.stature - hip_z, 1.2 * build.upper_height * math.sin(_USUAL_LEAN))
        # Too low, the arms are straight before the hips lift; too high or too far out, they cannot push.
        suits = ease(0.04, 0.1, height) * ease(0.24, 0.16, height) * ease(0.3, 0.2, armrest.inner / build.stature)
        own = _HANDS_SHARE / 2 * sitter.weight * suits * ease(0.0, 0.06, ahead / build.stature)
        push, moment = push + own, moment + own * ahead
    return push, moment / push if push else 0.0
