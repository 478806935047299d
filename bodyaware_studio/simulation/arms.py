"""Lays the forearms on the table or the armrests where they reach, and otherwise in the lap."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.pose import number, rotations, set_both_sides, within_limits
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.geometry.rotations import compose, rotation_matrix, rotation_vector
from bodyaware_studio.geometry.vectors import Vector, clamped, cross, direction, dot, minus, store_row, vector
from bodyaware_studio.simulation.arm_places import Arm, Flesh, in_lap, on_armrest, on_table
from bodyaware_studio.simulation.posture_intent import PostureIntent
from bodyaware_studio.simulation.probes import RayProbes, recline_of
from bodyaware_studio.simulation.samples import SampleGroup
from bodyaware_studio.simulation.sit import AtTable

_HANDS_ON_TABLE = 0.075  # of stature: the wrists lie this far past its edge
_ARM_JOINTS = (BodyJoint.LEFT_SHOULDER, BodyJoint.LEFT_ELBOW, BodyJoint.LEFT_WRIST)


class LaidArms(NamedTuple):
    pose: Array  # with both arms just over their supports
    resting: tuple[bool, ...]  # left, right: on an armrest or the table
    at_table: AtTable | None


def aim_arms(
    probes: RayProbes, pose: Array, manner: PostureIntent, at_table: AtTable | None, uses_armrests: bool
) -> LaidArms:
    body, build, seat, bvh = probes.sitter.body, probes.sitter.build, probes.scene.seat, probes.scene.bvh
    joints, flesh, pose, resting = probes.joints(pose), Flesh(*probes.skin(SampleGroup.FRONT, pose)), pose.copy(), []
    spread, radius = math.radians(body.reading.seated_posture.arm_spread), body.measured("forearm") / (2 * math.pi)
    for side in (0,) if probes.symmetric else (0, 1):
        sign, shoulder = 1.0 - 2 * side, vector(joints[BodyJoint.LEFT_SHOULDER + side])
        arm = Arm(shoulder, sign, build.upper_arm, build.forearm, radius, spread, max(recline_of(pose), 0.0))
        aim = None
        if at_table and manner.elbow_slack is not None:
            slack, hands = manner.elbow_slack * build.stature, _HANDS_ON_TABLE * build.stature
            aim, shortfall, elbow_height = on_table(arm, at_table.table, hands, slack)
            at_table = replace(at_table, shortfall=shortfall, elbow_height=elbow_height)
        elif uses_armrests and (armrest := seat.arms[side]):
            lane = seat.middle_x + sign * min(armrest.inner + 0.04, (armrest.inner + armrest.outer) / 2)
            aim = on_armrest(bvh, flesh, arm, lane, armrest.top_y)
        resting.append(aim is not None and aim.found)
        if aim is None or not aim.found:
            outward = sign * float(np.interp(body.bmi, (25, 45), (0.012, 0.05)))
            hip, knee = (
                vector(joints[joint + side] + (outward, 0, 0)) for joint in (BodyJoint.LEFT_HIP, BodyJoint.LEFT_KNEE)
            )
            aim = in_lap(bvh, flesh, arm, hip, knee)
        collar_length = abs(shoulder[0] - joints[BodyJoint.LEFT_COLLAR + side, 0])
        pose[number(BodyJoint.LEFT_COLLAR + side, 2)] = sign * math.atan(aim.shrug / collar_length)
        collar = bone_transforms(probes.sitter.skeleton.joints, pose)[0][BodyJoint.LEFT_COLLAR + side]
        upper = direction(minus(aim.elbow, (shoulder[0], shoulder[1] + aim.shrug, shoulder[2])))
        turns = _turns(collar, sign, upper, direction(minus(aim.wrist, aim.elbow)))
        rotations(pose)[[joint + side for joint in _ARM_JOINTS]] = turns
    if probes.symmetric:
        for joint in (BodyJoint.LEFT_COLLAR, *_ARM_JOINTS):
            set_both_sides(pose, joint, rotations(pose)[joint].tolist())
    return LaidArms(within_limits(pose), (resting[0], resting[-1]), at_table)


@kernel
def _turns(collar: Array, sign: float, upper: Vector, fore: Vector) -> Array:
    """The shoulder's, elbow's and wrist's rotations that point an arm, palm down. The right is a mirrored left."""
    upper, fore = (sign * upper[0], upper[1], upper[2]), (sign * fore[0], fore[1], fore[2])
    hinge = direction(cross(fore, upper))
    frame, from_collar = np.empty((3, 3)), np.empty((3, 3))
    for column, axis in enumerate((upper, hinge, cross(upper, hinge))):
        for row in range(3):
            frame[row, column] = axis[row]
            from_collar[column, row] = collar[row, column] * (sign if (row == 0) != (column == 0) else 1.0)
    bent = rotation_matrix(np.array([0.0, -math.acos(clamped(dot(upper, fore), -1.0, 1.0)), 0.0]))
    forearm = compose(frame, bent)  # its second row is the world's up, as the forearm sees it
    twist = clamped(0.85 * math.atan2(forearm[1, 2], forearm[1, 1]), -1.2, 1.6)
    shoulder = vector(rotation_vector(compose(from_collar, frame)))
    elbow = vector(rotation_vector(compose(bent, rotation_matrix(np.array([0.4 * twist, 0.0, 0.0])))))
    wrist = 0.6 * twist, 0.0, clamped(-0.5 * math.asin(fore[1]), 0.0, 0.4)
    turns = np.empty((3, 3))
    for row, (x, y, z) in enumerate((shoulder, elbow, wrist)):
        store_row(turns, row, (x, sign * y, sign * z))
    return turns
