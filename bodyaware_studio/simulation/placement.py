"""Chooses how a person would take a seat: how far back, how reclined, and where the feet and the head go."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import PRESETS, PoseAngles
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.geometry.vectors import ease
from bodyaware_studio.simulation.footing import Foothold, bend_legs, find_foothold
from bodyaware_studio.simulation.head import HeadSupport, aim_head
from bodyaware_studio.simulation.posture_intent import PostureIntent, Strategy
from bodyaware_studio.simulation.probes import RayProbes
from bodyaware_studio.simulation.samples import SampleGroup
from bodyaware_studio.simulation.scene import Scene
from bodyaware_studio.simulation.sit import Posture
from bodyaware_studio.simulation.sitter import Sitter

_LOUNGER_DEPTH_M = 0.95  # on a seat this long the legs lie along it
_SIT_BONES_ON_SEAT = 0.048  # of stature: the hips stay this far ahead of its rear edge
# All in degrees, and assumed.
_MAX_RECLINE = 72.0
_BACK_LINE = 5.0  # a trunk at zero recline has its shoulder blades this far ahead of its buttocks
_GIVE_TO_SIT_BACK = 8.0  # people sit this much more upright than the back, to get the hips further in
AHEAD_OF_BALANCE = 6.0  # with no back to lean on, the trunk hangs forward against the pull of the hamstrings
_SLOUCHED, _LYING = 9.0, 38.0  # beyond the back's own angle; from the vertical
_MAX_SLUMP = 44.0
# Muscles let go as the trunk leans back through this range, in degrees behind its balance. These are tuned.
_LETTING_GO = (-4.0, 9.0)
# Shares of the weight, with which the leaning trunk, and the pelvis, press into the backrest.
_LEANING_SHEAR, _PELVIS_SHEAR = 0.237, 0.122
_MAX_SHEARING_LEAN = 22.0  # degrees; beyond this, the back's own friction takes the rest


@dataclass(frozen=True, eq=False)
class InitialPlacement:
    """The pose from which the solver starts, and what was decided about it."""

    pose: Array
    posture: Posture
    leans_back: bool
    foothold: Foothold
    poor_backrest: bool = False  # the back is far off or low
    relaxation: float = 0.0  # of the back's muscles: 1 where gravity holds the trunk against the backrest
    grip: float = 0.0  # the share of the weight that the seat's friction holds before the sitter wriggles forward
    head: HeadSupport = HeadSupport.NONE
    shins_keep_pitch: bool = True  # in the room; otherwise the knees keep their bend
    raised_hip: BodyJoint | None = None  # the hip of a leg that is crossed or raised


def hip_level(sitter: Sitter, scene: Scene, z: float) -> float:
    """Return the y of the hips of someone who sits with them at this z."""
    return scene.seat.level_at(z) + sitter.sizes.hip_over_seat - scene.sink(sitter.weight)


def guess_hips(probes: RayProbes) -> tuple[float, float]:
    """Return a first guess of the hips' (y, z)."""
    sizes, seat = probes.sitter.sizes, probes.scene.seat
    to_calves = probes.sitter.body.measured("buttock_popliteal_length")
    z = sizes.rump + (seat.rear_z if _legs_up(probes) else max(seat.rear_z, seat.front_z - to_calves))
    return hip_level(probes.sitter, probes.scene, z), z


def _legs_up(probes: RayProbes) -> bool:
    return probes.scene.seat.back is not None and probes.scene.seat.depth > _LOUNGER_DEPTH_M * probes.sitter.size


def place(probes: RayProbes, intent: PostureIntent, strategy: Strategy) -> InitialPlacement:
    """Slide the body back in the seat, lean it to the back, and set its legs and its head."""
    body, sizes, scene, seat = probes.sitter.body, probes.sitter.sizes, probes.scene, probes.scene.seat
    legs_up, (y, z) = _legs_up(probes), guess_hips(probes)
    along_back = min(max(math.degrees(seat.back.recline) + _BACK_LINE, 0), _MAX_RECLINE) if seat.back else 0.0
    spread = float(np.interp(body.model_bmi, (22, 45), (2.0, 7.0))) * (
        0.4 if any(seat.arms) and seat.width < 0.7 * body.size else 1
    )
    arm_spread = body.reading.seated_posture.arm_spread + 6
    erect = replace(PRESETS["upright"], recline=along_back, thigh_spread=spread, arm_spread=arm_spread)
    if legs_up:
        foothold = Foothold()
        erect = replace(erect, thigh_rise=math.degrees(seat.slope) + 4, shin_forward=84, toes_up=62)
    else:
        foothold = find_foothold(erect, sizes, scene, (y, z), strategy.uses_rails)

    def legs(angles: PoseAngles) -> PoseAngles:
        return angles if legs_up else bend_legs(angles, sizes, scene, (y, z), foothold)

    pose = probes.with_hips_at(legs(erect).pose(), y, z)
    slide = room_behind(probes, pose, (y, z), np.inf if legs_up else probes.room_for_calves(pose))
    z = max(z - slide, foothold.rearmost_hip) + strategy.forward * sizes.stature
    y = hip_level(probes.sitter, scene, z)

    tries_back = seat.back and strategy.leans and intent.forward_lean is None
    lean = _lean_to_back(probes, erect, (y, z)) if tries_back else None
    leans_back = lean is not None
    if lean is None:
        ahead = AHEAD_OF_BALANCE if intent.forward_lean is None else intent.forward_lean
        angles = replace(erect, recline=sizes.balance - ahead + strategy.extra_recline)
        posture = Posture.UNSUPPORTED if intent.forward_lean is None else Posture.LEANING_FORWARD
    else:
        angles = _lean_trunk(probes, erect, lean)
        posture = Posture.LYING_BACK if along_back > _LYING else Posture.LEANING_BACK
        # The corner of a reclined seat is too open for the hips to fill, which is no slouch.
        posture = Posture.SLOUCHED if lean > _SLOUCHED + 0.3 * max(along_back - 25, 0) else posture
    y += probes.lift(probes.with_hips_at(legs(angles).pose(), y, z))
    bent = legs(angles)
    pose = probes.with_hips_at(bent.pose(), y, z)
    if not legs_up and foothold.is_standable(sizes) and (swing := probes.shin_swing(pose)):
        pose = probes.with_hips_at(legs(replace(angles, shin_forward=min(bent.shin_forward + swing, 55))).pose(), y, z)
    pose, head = aim_head(probes, pose, replace(intent, rests_head=False), leans_back)
    low_back = seat.back is not None and seat.back.length < 0.33 * body.measured("sitting_height")
    poor_backrest = leans_back and (posture is Posture.SLOUCHED or low_back)
    posture = Posture.LEGS_UP if legs_up else posture
    behind_balance = along_back + max(lean or 0.0, -_BACK_LINE) - sizes.balance
    relaxation = ease(*_LETTING_GO, behind_balance) if leans_back else 0.0
    pressing = _LEANING_SHEAR * math.sin(math.radians(min(behind_balance, _MAX_SHEARING_LEAN)))
    grip = pressing + _PELVIS_SHEAR * relaxation if relaxation else 0.0
    return InitialPlacement(
        pose, posture, leans_back, foothold, poor_backrest, relaxation, grip, head, shins_keep_pitch=not legs_up
    )


def room_behind(probes: RayProbes, pose: Array, hip: tuple[float, float], for_legs: float) -> float:
    """Return how far the hips can slide back, until the legs or the buttocks meet the chair or the seat ends."""
    seat = probes.scene.seat
    room = min(for_legs, hip[1] - seat.rear_z - min(_SIT_BONES_ON_SEAT * probes.sitter.sizes.stature, 0.3 * seat.depth))
    if seat.back:
        gaps, heights = probes.behind(SampleGroup.BACK, pose, (0.0, *hip))
        gaps += math.radians(_GIVE_TO_SIT_BACK) * (heights + 0.06 * probes.sitter.size)
        room = min(room, gaps.min() / math.cos(min(max(seat.back.recline, 0), 1.1)))
    return float(room)


def _lean_trunk(probes: RayProbes, erect: PoseAngles, lean: float) -> PoseAngles:
    """Lean the trunk back by `lean` degrees. People round the spine to reach a far back, or to use a low one."""
    back, recline = probes.scene.seat.back, erect.recline + lean
    reaches = (back.length if back else 0) / probes.sitter.body.measured("sitting_height")
    rounding = min(max(recline - 10, 0), 24) * float(np.interp(reaches, (0.35, 0.6), (0.6, 0.15))) + 0.3 * max(lean, 0)
    rounding = min(rounding, (_MAX_SLUMP - erect.slump) / 1.4)
    return replace(erect, recline=recline - rounding, slump=erect.slump + 1.4 * rounding)


def _lean_to_back(probes: RayProbes, erect: PoseAngles, hip: tuple[float, float]) -> float | None:
    """Return the degrees beyond the back's own angle at which the trunk meets the back, or None if it cannot."""
    back, lean, size = probes.scene.seat.back, 0.0, probes.sitter.size
    lowest = min(0.06 * probes.sitter.sizes.stature, 0.6 * (back.length if back else 0) - 0.1 * size)
    for _ in range(5):
        pose = probes.with_hips_at(_lean_trunk(probes, erect, lean).pose(), *hip)
        gaps, heights = probes.behind(SampleGroup.BACK, pose, (0.0, *hip))
        high = heights > lowest
        if math.isinf(closing := (gaps[high] / np.maximum(heights[high], 0.04 * size)).min(initial=np.inf)):
            return None
        lean += min(math.degrees(math.atan(closing)), 20.0)
        if abs(closing) < 0.015:
            break
    return lean if closing < 0.1 and erect.recline + lean < _MAX_RECLINE + _BACK_LINE else None
