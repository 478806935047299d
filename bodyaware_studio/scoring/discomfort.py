"""The score that the product optimises: five physical terms, which are loads and angles of the simulated body.

Each term applies one rule to several parts of the body. It is a model, not a clinical assessment. The simulator's
manual lists the constants that were tuned, and on what.
"""

import math
from dataclasses import dataclass

import numpy as np

from bodyaware_studio.arrays import Array
from bodyaware_studio.body.pose import dof_of
from bodyaware_studio.body.skeleton import SPINE, BodyJoint
from bodyaware_studio.geometry.vectors import DOWN, Vector, direction, dot, minus, vector
from bodyaware_studio.scoring.rising import Rising
from bodyaware_studio.scoring.uses import Use
from bodyaware_studio.simulation.joint_springs import SPINE_BENDS
from bodyaware_studio.simulation.ligaments import RELAXED_SPINE, passive_torques
from bodyaware_studio.simulation.posture_intent import PostureIntent
from bodyaware_studio.simulation.probes import recline_of
from bodyaware_studio.simulation.sit import BACK, SEAT, BodyAtRest, Loads, Site
from bodyaware_studio.simulation.sitter import Sitter

TIE_THRESHOLD = 0.10  # people feel no smaller difference in peak pressure (repub.eur.nl/pub/67742)


@dataclass(frozen=True)
class Component:
    """The share of one of the `TERMS` that arises in one part of the body."""

    term: str
    label: str
    complaint: str
    usual: float  # about what fitted hard chairs score, which is nothing to complain of; it affects only the wording
    more_at_table: float = 0.0  # what eating or working adds to that
    needs_table: bool = False


TERMS = {
    "pressure": "Pressure",
    "shear": "Shear",
    "effort": "Muscle effort",
    "posture": "Posture",
    "rising": "Getting up",
}
COMPONENTS = {
    "buttock_pressure": Component("pressure", "On the buttocks", "the seat presses hard under the sit bones", 0.9, 0.3),
    "thigh_pressure": Component("pressure", "Under the thighs", "the seat's front presses under the thighs", 0.5),
    "back_pressure": Component("pressure", "On the back", "the backrest presses on one spot", 0.8),
    "hip_pressure": Component("pressure", "On the hips", "the sides squeeze the hips", 0.0),
    "arm_pressure": Component("pressure", "Under the arms", "an edge presses into the arms", 0.2),
    "shear": Component("shear", "On the seat", "the sitter tends to slide on the seat", 0.7),
    "back_effort": Component("effort", "Holding the trunk", "muscles must work to hold the trunk", 0.4, 2.0),
    "leg_effort": Component("effort", "Holding the legs", "the seat does not carry the thighs", 0.0),
    "neck_effort": Component("effort", "Holding the head", "muscles must work to hold the head", 0.4, 0.7),
    "shoulder_effort": Component("effort", "Holding the arms", "the shoulders carry a load", 0.25),
    "lumbar_posture": Component("posture", "Lower back", "the small of the back sags", 1.1),
    "hip_posture": Component("posture", "Hips", "the knees are high, which folds the hips", 0.0),
    "neck_posture": Component("posture", "Neck", "the neck bends to look ahead", 0.2, 0.4),
    "shoulder_posture": Component("posture", "Shoulders", "the shoulders or the elbows are raised", 0.2, 0.2),
    "knee_room": Component("posture", "Knee room", "the seat's edge is in the way of the calves", 0.1),
    "reach": Component("posture", "Reach", "the table is too far off, too low or too high", 0.0, needs_table=True),
    "thigh_room": Component("posture", "Thigh room", "the thighs have no room under the table", 0.0, needs_table=True),
    "rising": Component("rising", "Getting up", "getting up is hard", 1.2),  # for each unit of the use's weight
}

# Each term has a weight, and a scale by which its loads are divided. All are tuned.
_PRESSURE_WEIGHT, _SEAT_PA, _ELSEWHERE_PA = 0.6, 9700.0, 8500.0
_SHEAR_WEIGHT, _SHEAR_SHARE = 1.3, 0.19  # of the weight
_EFFORT_WEIGHT, _EFFORT_SHARE = 0.5, 0.05  # of a muscle's strength
_POSTURE_WEIGHT, _POSTURE_SHARE = 0.7, 0.42  # of a joint's range
# The load on a seat cannot be escaped, and hinders the blood, so it grows as a higher power, and for longer.
_SEAT_POWER, _SEAT_STEEP_UP_TO, _STEEP_UP_TO = 3.0, 3.0, 1.3
_PATCH = 0.025  # of stature squared, or about the area on which one sits

# Strengths are shares of weight × stature, for both sides together; the neck's are of the head's weight × stature.
# The hips' and the shoulders' are tuned, as is the bracing moment. The others are assumed.
_BACK_STRENGTH, _HIP_STRENGTH, _KNEE_STRENGTH, _SHOULDER_STRENGTH = 0.15, 0.17, 0.15, 0.15
_ONE_LEG_STRENGTH = 0.11  # of a knee or a hip, as it straightens in getting up
_ARMS_OVER_LEGS = 0.4  # how far the arms lift the body, for the effort with which the legs take a step; tuned
_NECK_EXTENSORS, _NECK_FLEXORS = 0.33, 0.16
_BRACING = 0.028  # of weight × stature: what braces each lumbar joint if the trunk above it rests on nothing
_HAMSTRING_LEAN = 5.7  # degrees of recline that the hamstrings' pull is worth in keeping the trunk there; tuned
_HELD_RELIEF = 0.3  # the most of that bracing which a backrest spares while muscles hold the spine erect; tuned
_SUPPORTED = 0.001  # of weight × stature: the backrest's moment about the spine, at which the trunk rests on it

# In degrees. The hips are neutral as in weightlessness. The lumbar range is that of its ligaments, beyond their slack.
_NEUTRAL_HIP_FLEXION = 50.0
_LUMBAR_RANGE, _HIP_RANGE, _NECK_RANGE, _ARM_RANGE, _SHRUG_RANGE, _LEAN_RANGE = 13.5, 220.0, 38.0, 75.0, 35.0, 30.0
_EASY_LIFT, _LIFT_RANGE = 0.035, 18.0  # the first is of stature: the solver lifts the elbows about this far unaided
_SHOULDER_HEIGHT = 0.27  # of stature, above the hips
_LEAN_PER_DROP = 3.0  # to lower the elbows, the shoulders must come forward about this many times as far
# How far the thighs lift, and the calves come back, as the sitter moves: the mean and the spread, as shares of stature.
_THIGH_PLAY, _CALF_PLAY = (0.006, 0.005), (0.0, 0.003)
_KNEE_ROOM_WEIGHT = 2.0  # tuned
_SLOPE_RESISTED = 0.75  # the share of a forward slope's push that the legs resist, because clothing creeps; tuned

_LUMBAR = [dof_of(joint, 0) for joint in SPINE[:2]]
_LUMBAR_SLACK = sum(RELAXED_SPINE[joint].slack for joint in SPINE[:2])
_NECK, _HEAD = dof_of(BodyJoint.NECK, 0), dof_of(BodyJoint.HEAD, 0)
_HIPS, _KNEES, _COLLARS = (
    [dof_of(joint, axis), dof_of(joint.opposite, axis)]
    for joint, axis in ((BodyJoint.LEFT_HIP, 0), (BodyJoint.LEFT_KNEE, 0), (BodyJoint.LEFT_COLLAR, 2))
)
_SEAT_SITES = {"buttock_pressure": Site.BUTTOCKS, "thigh_pressure": Site.THIGHS}
_OTHER_SITES = {"back_pressure": Site.BACK, "hip_pressure": Site.HIPS, "arm_pressure": Site.ARMS}


def posture_components(sitter: Sitter, intent: PostureIntent, rest: BodyAtRest) -> dict[str, float]:
    """Return all the components of one posture, apart from getting up."""
    found = _pressure(sitter, rest) | _shear(rest) | _effort(sitter, intent, rest) | _posture(sitter, intent, rest)
    return {name: float(value) for name, value in found.items()}


def rising_term(sitter: Sitter, rising: Rising, use: Use) -> float:
    """Return the term for getting up: each effort, relative to what a body of this size can give."""
    knees = min(use.knee_strength, sitter.strength)  # a use for weak knees allows for age already
    unit, easy_step = sitter.weight * sitter.sizes.stature, 0.15 * sitter.sizes.stature * knees
    # A knee is strongest at about 60°, and loses a third of that by 115°. A weak one loses more.
    lost = (max(rising.knee_bend - 60, 0) / 95) ** 2 / knees
    knee_strength = knees * max(1 - lost, 0.3)
    return use.rising * float(
        (rising.knee_nm / (_ONE_LEG_STRENGTH * unit * knee_strength)) ** 2
        + (rising.hip_nm / (_ONE_LEG_STRENGTH * unit * sitter.strength)) ** 2
        + (rising.sitting_up_nm / (0.07 * unit * sitter.strength)) ** 2
        + rising.shuffle_j / (0.4 * unit)
        + (rising.step_m / easy_step) ** 2
        + rising.hoist_m / (_ARMS_OVER_LEGS * easy_step)
    )


def _felt(ratio: float, square_up_to: float = 1.0) -> float:
    """Return the ratio's square if it is small. A large one grows in proportion, lest one part swamp the rest."""
    return 2 * square_up_to * (math.hypot(square_up_to, ratio) - square_up_to)


def _bone(rest: BodyAtRest, start: int, end: int) -> Vector:
    return direction(minus(vector(rest.joints[end]), vector(rest.joints[start])))


def _degrees_between(first: Vector, second: Vector) -> float:
    return math.degrees(math.acos(min(dot(first, second), 1.0)))


def _pressure(sitter: Sitter, rest: BodyAtRest) -> dict[str, float]:
    """Score each part's squared pressure, weighted by the skin's sensitivity and summed over its area.

    A child presses less, in proportion to their size, and is assumed to tolerate less in the same proportion.
    """
    felt_pa = (np.sqrt(rest.fidgeting.felt_pressures / _PATCH) / sitter.sizes.stature / sitter.size).tolist()
    on_seat = {
        name: _felt((felt_pa[site] / _SEAT_PA) ** (_SEAT_POWER / 2), _SEAT_STEEP_UP_TO)
        for name, site in _SEAT_SITES.items()
    }
    elsewhere = {name: _felt(felt_pa[site] / _ELSEWHERE_PA, _STEEP_UP_TO) for name, site in _OTHER_SITES.items()}
    return {name: _PRESSURE_WEIGHT * value for name, value in (on_seat | elsewhere).items()}


def _seat_push(loads: Loads) -> Array:
    """Return the seat's force on the sitter, without its friction."""
    return ((loads.supports == SEAT) * loads.pressures * loads.areas) @ loads.normals


def _shear(rest: BodyAtRest) -> dict[str, float]:
    """Score the net friction that keeps the sitter from sliding. A little is hardly felt, so it is cubed."""
    friction = (rest.loads.supports == SEAT) @ rest.loads.forces - _seat_push(rest.loads)
    return {"shear": _SHEAR_WEIGHT * (math.hypot(*friction) / (_SHEAR_SHARE * rest.weight)) ** 3}


def _effort(sitter: Sitter, intent: PostureIntent, rest: BodyAtRest) -> dict[str, float]:
    """Score the moments that muscles must hold, as shares of their strength. What ligaments can hold is free."""

    def strain(*shares: float) -> float:
        return _EFFORT_WEIGHT * _felt(math.hypot(*shares) / (_EFFORT_SHARE * sitter.strength))

    stature, passive = sitter.sizes.stature, passive_torques(rest.pose, sitter.muscle_scale)
    passive[SPINE_BENDS] = np.maximum(passive[SPINE_BENDS], 0)  # slack ligaments hold nothing
    free: Array = np.minimum(np.maximum(rest.torques, np.minimum(passive, 0)), np.maximum(passive, 0))
    held = ((rest.torques - free) / (rest.weight * stature)).tolist()
    bracing = zip(_LUMBAR, _unsteadiness(sitter, intent, rest), strict=True)
    spine = [(abs(held[dof]) + _BRACING * unsteady) / _BACK_STRENGTH for dof, unsteady in bracing]
    hips = sum(abs(held[hip]) for hip in _HIPS) + rest.fidgeting.unsupported_legs_nm / (rest.weight * stature)
    pushed_off = max(float(_seat_push(rest.loads)[2]), 0.0) / rest.weight
    knees = [abs(held[knee]) + _SLOPE_RESISTED * pushed_off * sitter.sizes.shank / stature for knee in _KNEES]
    head_weight = float(sitter.skeleton.weights[BodyJoint.NECK] + sitter.skeleton.weights[BodyJoint.HEAD])
    neck = held[_NECK] * rest.weight / head_weight
    return {
        "back_effort": strain(*spine),
        "leg_effort": strain(hips / _HIP_STRENGTH, *(knee / _KNEE_STRENGTH for knee in knees)),
        "neck_effort": strain(neck / (_NECK_EXTENSORS if neck > 0 else _NECK_FLEXORS)),
        "shoulder_effort": sum(strain(held[collar] / _SHOULDER_STRENGTH) for collar in _COLLARS) / 2,
    }


def _unsteadiness(sitter: Sitter, intent: PostureIntent, rest: BodyAtRest) -> list[float]:
    """Return for each lumbar joint 1 if the trunk above must be balanced, and 0 if it stays on the backrest."""
    loads, trunk = rest.loads, _bone(rest, BodyJoint.PELVIS, BodyJoint.NECK)
    on_back = loads.supports == BACK
    levers = np.maximum(loads.positions[on_back] @ trunk - (rest.joints[list(SPINE[:2])] @ trunk)[:, None], 0)
    moments = levers @ (loads.pressures * loads.areas)[on_back] / (rest.weight * sitter.sizes.stature)
    recline = math.degrees(math.asin(-_bone(rest, BodyJoint.LEFT_HIP, BodyJoint.NECK)[2]))
    stays = -math.expm1(-max(recline - sitter.sizes.balanced_trunk + _HAMSTRING_LEAN, 0.0) / intent.sway)
    if intent.pose is None:  # muscles that have not wholly let go are still at work, unless a pose tells them how
        stays = min(stays, _HELD_RELIEF + (1 - _HELD_RELIEF) * rest.relaxation**4)
    return [1 + stays * math.expm1(-moment / _SUPPORTED) for moment in moments]


def _away_from_neutral(*shares: float) -> float:
    return _POSTURE_WEIGHT * _felt(math.hypot(*shares) / _POSTURE_SHARE)


def _posture(sitter: Sitter, intent: PostureIntent, rest: BodyAtRest) -> dict[str, float]:
    """Score how far the joints are from neutral, as shares of their ranges."""
    pose, trunk = np.degrees(rest.pose).tolist(), _bone(rest, BodyJoint.PELVIS, BodyJoint.NECK)
    hanging, hips, shoulders = sitter.body.reading.seated_posture.arm_spread, 0.0, 0.0
    for side in (0, 1):
        thigh = _bone(rest, BodyJoint.LEFT_HIP + side, BodyJoint.LEFT_KNEE + side)
        hips += _away_from_neutral((180 - _degrees_between(trunk, thigh) - _NEUTRAL_HIP_FLEXION) / _HIP_RANGE) / 2
        arm = _bone(rest, BodyJoint.LEFT_SHOULDER + side, BodyJoint.LEFT_ELBOW + side)
        lifted = min(_degrees_between(arm, DOWN), 180 - _degrees_between(arm, trunk)) - hanging
        shrug = pose[_COLLARS[side]] * (1 - 2 * side)
        shoulders += _away_from_neutral(max(lifted, 0) / _ARM_RANGE, max(shrug, 0) / _SHRUG_RANGE) / 2
    stretch, bend = max(pose[_LUMBAR[0]] + pose[_LUMBAR[1]] - _LUMBAR_SLACK, 0), pose[_NECK] + pose[_HEAD]
    eyes_lowered = max(math.degrees(recline_of(rest.pose)) - bend + intent.head_down, 0)
    return _at_table(sitter, intent, rest) | {
        "lumbar_posture": _away_from_neutral(stretch / _LUMBAR_RANGE),
        "hip_posture": hips,
        "neck_posture": _away_from_neutral(bend / _NECK_RANGE, eyes_lowered / _NECK_RANGE),
        "shoulder_posture": shoulders,
        "knee_room": _KNEE_ROOM_WEIGHT * _chance_of_meeting(rest.calf_room / sitter.sizes.stature, *_CALF_PLAY),
    }


def _at_table(sitter: Sitter, intent: PostureIntent, rest: BodyAtRest) -> dict[str, float]:
    """Score the further lean or lift that would bring the forearms onto the table, and the thighs' room under it."""
    if (at := rest.at_table) is None:
        return {"reach": 0.0, "thigh_room": 0.0}
    stature, reach = sitter.sizes.stature, 0.0
    if intent.elbow_slack is not None:
        lean = (at.shortfall + _LEAN_PER_DROP * max(at.elbow_height, 0)) / (_SHOULDER_HEIGHT * stature)
        lift = max(-at.elbow_height - (intent.elbow_slack + _EASY_LIFT) * stature, 0) / sitter.sizes.upper_arm
        reach = _away_from_neutral(math.degrees(lean) / _LEAN_RANGE, math.degrees(lift) / _LIFT_RANGE)
    return {"reach": reach, "thigh_room": _chance_of_meeting(at.clearance / stature, *_THIGH_PLAY)}


def _chance_of_meeting(room: float, play: float, spread: float) -> float:
    """Return the chance that a limb, which moves by about `play`, meets something that is this far off."""
    return 1 / (1 + math.exp(min((room - play) / spread, 30)))
