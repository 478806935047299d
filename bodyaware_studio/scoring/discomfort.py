"""The score that the product optimises: a weighted sum of named terms, each read from the simulated body.

It is a model, not a clinical assessment. Its weights were calibrated so that a free search ends near customary chairs.
"""

import math
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.body.pose import dof_of
from bodyaware_studio.body.skeleton import SPINE, BodyJoint
from bodyaware_studio.chairs.seat import Seat
from bodyaware_studio.geometry.mesh import smoothstep
from bodyaware_studio.geometry.vectors import DOWN, Vector, direction, dot, ease, minus, vector
from bodyaware_studio.scoring.pressure import PressureSummary
from bodyaware_studio.scoring.rising import Rising
from bodyaware_studio.simulation.muscles import PASSIVE_HIP_TORQUE
from bodyaware_studio.simulation.posture_intent import PostureIntent
from bodyaware_studio.simulation.probes import recline_of
from bodyaware_studio.simulation.sit import ARMS, BACK, SEAT, BodyAtRest, Posture
from bodyaware_studio.simulation.sitter import Sitter
from bodyaware_studio.simulation.skin_layout import Region

TIE_THRESHOLD = 0.10  # people feel no smaller difference in peak pressure (repub.eur.nl/pub/67742)


@dataclass(frozen=True)
class DiscomfortTerm:
    label: str
    weight: float
    complaint: str
    needs_table: bool = False


TERMS = {
    "peak_pressure": DiscomfortTerm("Peak pressure", 1.0, "the seat presses hard under the sit bones"),
    "behind_knee": DiscomfortTerm("Behind the knee", 0.42, "the seat's front presses behind the knees"),
    "front_edge": DiscomfortTerm("Front edge", 0.33, "the seat's front edge digs into the thighs"),
    "foot_support": DiscomfortTerm("Foot support", 1.0, "the feet do not rest their weight on the floor"),
    "thigh_support": DiscomfortTerm("Thigh support", 2.5, "much of the thighs hangs in the air"),
    "back_support": DiscomfortTerm("Back support", 2.2, "the back is not supported"),
    "lumbar_curve": DiscomfortTerm("Lumbar curve", 1.0, "the small of the back sags"),
    "back_pressure": DiscomfortTerm("Back pressure", 0.5, "the backrest presses on one spot"),
    "effort": DiscomfortTerm("Effort", 0.5, "muscles must work to hold the trunk"),
    "shear": DiscomfortTerm("Shear", 0.6, "the sitter tends to slide on the seat"),
    "folded_hips": DiscomfortTerm("Folded hips", 0.7, "the knees are high, which folds the hips"),
    "pinching": DiscomfortTerm("Pinching", 1.0, "the sides squeeze the hips"),
    "neck": DiscomfortTerm("Neck", 1.0, "the neck strains to look ahead"),
    "shoulders": DiscomfortTerm("Shoulders", 1.0, "the shoulders or the elbows are raised"),
    "reach": DiscomfortTerm("Reach", 1.0, "the table is too far off, too low or too high", needs_table=True),
    "thigh_room": DiscomfortTerm("Thigh room", 1.0, "the thighs have no room under the table", needs_table=True),
    "rising": DiscomfortTerm("Getting up", 1.0, "getting up is hard"),
}

_PEAK_KPA = 50.0  # about what a bare, flat seat gives
_CAPILLARY_PA = 4300.0  # 32 mmHg
_PRESSURE_CAP_PA = 25e3  # one sample on a sharp edge can read ten times this, and its square would swamp the rest
_FULL_FOOT_SHARE = 0.22  # about what the legs put on the feet once the thighs are clear of the seat
_ARMS_SHARE = 0.11  # what two arms weigh, with the shoulders that ride on them
_NECK_SPRING = 7e-5  # of weight × stature, for each degree: about 3 N·m at 35°; assumed
_LUMBAR = [dof_of(joint, 0) for joint in SPINE[:2]]
_NECK, _HEAD = dof_of(BodyJoint.NECK, 0), dof_of(BodyJoint.HEAD, 0)
_HIPS = [dof_of(joint, 0) for joint in (BodyJoint.LEFT_HIP, BodyJoint.RIGHT_HIP)]


def _softplus(value: float, softness: float) -> float:
    """Return max(value, 0) with its corner rounded (softplus)."""
    return max(value, 0) + softness * math.log1p(math.exp(-abs(value) / softness))


def _bone(rest: BodyAtRest, start: int, end: int) -> Vector:
    return direction(minus(vector(rest.joints[end]), vector(rest.joints[start])))


def _degrees_between(first: Vector, second: Vector) -> float:
    return math.degrees(math.acos(min(dot(first, second), 1.0)))


def posture_terms(
    sitter: Sitter,
    seat: Seat,
    intent: PostureIntent,
    rest: BodyAtRest,
    on_seat: PressureSummary,
    on_back: PressureSummary,
) -> dict[str, float]:
    """Return the terms of one posture, before their weights. Each is scaled so that 1 is clearly uncomfortable."""
    loads, stature = rest.loads, sitter.sizes.stature
    normal_force = loads.pressures * loads.areas / rest.weight
    seated = loads.supports == SEAT
    sliding = seated @ loads.forces / rest.weight - (seated * normal_force) @ loads.normals
    trunk = _bone(rest, BodyJoint.PELVIS, BodyJoint.NECK)
    thighs = (_bone(rest, BodyJoint.LEFT_HIP + side, BodyJoint.LEFT_KNEE + side) for side in (0, 1))
    hip_angle = sum(_degrees_between(trunk, thigh) for thigh in thighs) / 2
    torques = rest.torques / (rest.weight * stature)
    # Contact behind the buttocks does not support the back, so only contact above the hips counts.
    above_hips = (loads.skin_points - rest.joints[BodyJoint.LEFT_HIP]) @ trunk / stature
    on_back_above_hips = (loads.supports == BACK) * smoothstep(0.0, 0.07, above_hips)
    leaning, carried = on_back_above_hips @ normal_force, on_back_above_hips @ loads.forces[:, 1] / rest.weight
    passive = PASSIVE_HIP_TORQUE * sitter.muscle_scale / (rest.weight * stature)
    unloaded_feet = 0.8 * _softplus(1 - rest.load_shares["feet"] / _FULL_FOOT_SHARE, 0.15)
    unloaded_feet += math.tanh(rest.gaps.feet / 0.15)
    return {
        "peak_pressure": on_seat.peak_kpa / _PEAK_KPA,
        **_under_thighs(rest, seat, stature),
        "foot_support": unloaded_feet * (1 - _legs_carried(rest)),
        "thigh_support": rest.gaps.thighs,
        "back_support": 0.35 * math.exp(-leaning / 0.06) + 0.65 * math.exp(-carried / 0.04),
        "lumbar_curve": _lumbar_curve(rest, stature, hip_angle),
        "back_pressure": on_back.peak_kpa / _PEAK_KPA,
        "effort": math.hypot(torques[_LUMBAR[0]], torques[_HIPS].sum() + passive, 0.004) / 0.02,
        "shear": _shear(math.hypot(*sliding)),
        "folded_hips": _softplus((90 - hip_angle) / 15, 0.3),
        "pinching": normal_force[(loads.supports == ARMS) & (loads.regions <= Region.TRUNK)].sum() / 0.15,
        "neck": _neck(rest, intent, torques[_NECK]),
        "shoulders": _shoulders(sitter, rest, trunk),
        **_at_table(rest, intent, stature),
    }


def rising_term(sitter: Sitter, rising: Rising) -> float:
    """Return the term for getting up: each effort, relative to what a body of this size can give."""
    stature, unit = sitter.sizes.stature, sitter.weight * sitter.sizes.stature
    # A knee is strongest at about 60°, and loses a third of that by 115°.
    knee_strength = max(1 - (max(rising.knee_bend - 60, 0) / 95) ** 2, 0.3)
    return (
        (rising.knee_nm / (0.11 * unit * knee_strength)) ** 2
        + (rising.hip_nm / (0.11 * unit)) ** 2
        + (rising.sitting_up_nm / (0.065 * unit)) ** 2
        + rising.shuffle_j / (0.15 * unit)
        + (rising.step_m / (0.15 * stature)) ** 2
    )


def _shear(share: float) -> float:
    """Score friction on the seat, given as a share of the weight. A little is hardly felt; more must be resisted."""
    return (math.hypot(share, 0.02) - 0.02) / 0.36 + (share / 0.17) ** 3 / (1 + (share / 0.24) ** 2)


def _under_thighs(rest: BodyAtRest, seat: Seat, stature: float) -> dict[str, float]:
    """Score the root mean square pressures near the knees and along the seat's edge, on patches scaled by stature."""
    loads, front = rest.loads, min(seat.front_z, rest.joints[BodyJoint.LEFT_KNEE, 2])
    legs = (loads.supports == SEAT) & (loads.positions[:, 2] > front - 0.14 * stature)
    pressures = np.minimum(loads.pressures[legs], _PRESSURE_CAP_PA)
    points, squares = loads.skin_points[legs], loads.areas[legs] * pressures**2 / (0.007 * stature**2)
    knees = np.where(points[:, :1] > seat.middle_x, rest.joints[BodyJoint.LEFT_KNEE], rest.joints[BodyJoint.RIGHT_KNEE])
    near_knee = smoothstep(0.125, 0.075, np.linalg.norm(points - knees, axis=1) / stature)
    near_edge = smoothstep(0.045, 0.015, (seat.front_z - loads.positions[legs, 2]) / stature)
    knee, edge = (math.sqrt(near @ squares) / _CAPILLARY_PA for near in (near_knee, near_edge))
    return {"behind_knee": knee, "front_edge": edge + _softplus(edge - 1, 0.3) ** 2}


def _legs_carried(rest: BodyAtRest) -> float:
    """Return 1 on a lounger, whose sitter needs no floor, and 0 where the shins hang."""
    if rest.posture not in (Posture.LEGS_UP, Posture.AS_ASKED):
        return 0.0
    shin = _bone(rest, BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ANKLE)
    low = (rest.loads.regions == Region.SHANK) | (rest.loads.regions == Region.FOOT)
    return ease(0.85, 0.95, shin[2]) * ease(0.0, 0.06, float(low @ rest.loads.forces[:, 1]) / rest.weight)


def _lumbar_curve(rest: BodyAtRest, stature: float, hip_angle: float) -> float:
    """Score how far the lumbar spine leaves its standing curve, once it has sagged into the gap behind it."""
    bent = math.degrees(rest.pose[_LUMBAR].sum())
    sag = 18 * math.tanh(rest.gaps.lumbar / (0.03 * stature))
    dragged = 0.35 * _softplus(125 - hip_angle, 5)  # folding the hip rolls the pelvis back
    return (bent + sag + dragged) / 45


def _neck(rest: BodyAtRest, intent: PostureIntent, torque: float) -> float:
    """Score the neck's bend, the torque that holds the head, and how far the face is turned from its target."""
    bend = math.degrees(rest.pose[_NECK] + rest.pose[_HEAD])
    turned_up = math.degrees(recline_of(rest.pose)) - bend + intent.head_down
    # A bent neck springs back, unless a headrest holds it; and the muscles in front are half as strong as those behind.
    on_headrest = float((rest.loads.regions == Region.HEAD) @ (rest.loads.pressures * rest.loads.areas)) / rest.weight
    torque -= _NECK_SPRING * bend * math.exp(-on_headrest / 0.012)
    strain = max(-2 * torque, torque) / 0.006
    return (bend / 50) ** 2 + strain**2 / (1 + strain / 2) + (_softplus(turned_up - 10, 3) / 45) ** 2


def _shoulders(sitter: Sitter, rest: BodyAtRest, trunk: Vector) -> float:
    """Score how far the upper arms are lifted, the shoulders shrugged, and the trunk propped on the arms."""
    strain, hanging = 0.0, sitter.body.reading.seated_posture.arm_spread
    for side in (0, 1):
        arm = _bone(rest, BodyJoint.LEFT_SHOULDER + side, BodyJoint.LEFT_ELBOW + side)
        lifted = min(_degrees_between(arm, DOWN), 180 - _degrees_between(arm, trunk)) - hanging
        shrug = math.degrees(rest.pose[dof_of(BodyJoint.LEFT_COLLAR + side, 2)]) * (1 - 2 * side)
        strain += (max(lifted, 0) / 50) ** 2 + (max(shrug, 0) / 15) ** 2
    return strain / 2 + (_softplus(rest.load_shares["arms"] - _ARMS_SHARE, 0.01) / 0.15) ** 2


def _at_table(rest: BodyAtRest, intent: PostureIntent, stature: float) -> dict[str, float]:
    if (at := rest.at_table) is None:
        return {"reach": 0.0, "thigh_room": 0.0}
    far, low = at.shortfall / (0.06 * stature), _softplus(at.elbow_height / (0.03 * stature), 0.15)
    high = (max(-at.elbow_height / stature - (intent.elbow_slack or 0.0) - 0.04, 0) / 0.035) ** 2
    return {
        "reach": 0.0 if intent.elbow_slack is None else far + low + high,
        "thigh_room": 1 / (1 + math.exp(min((at.clearance - 0.004) / 0.007, 30))),
    }
