"""Draws up the table, and lays the forearms on it or on the armrests where they reach, and otherwise in the lap."""

import math
from dataclasses import replace

import numpy as np

from bodyaware_studio.arrays import Array, kernel
from bodyaware_studio.body.pose import clamp_to_limits, dof_of, rotations, set_both_sides
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.body.skinning import bone_transforms
from bodyaware_studio.geometry.rotations import compose, rotation_matrix, rotation_vector
from bodyaware_studio.geometry.triangle_tree import max_z_within
from bodyaware_studio.geometry.vectors import Vector, clamp, cross, direction, dot, minus, store_row, vector
from bodyaware_studio.simulation.arm_targets import Arm, BodySurface, in_lap, on_armrest, on_table
from bodyaware_studio.simulation.posture_intent import PostureIntent
from bodyaware_studio.simulation.probes import RayProbes, recline_of
from bodyaware_studio.simulation.samples import SampleGroup
from bodyaware_studio.simulation.scene import Slab
from bodyaware_studio.simulation.sit import TableFit

_HANDS_ON_TABLE = 0.075  # of stature: the wrists lie this far past the table's edge; assumed
_ARM_JOINTS = (BodyJoint.LEFT_SHOULDER, BodyJoint.LEFT_ELBOW, BodyJoint.LEFT_WRIST)
_TABLE_WIDTH_M, _TABLE_DEPTH_M = 1.0, 0.6
_BREATHING_ROOM = 0.035  # of stature, in front of the belly; assumed
_TABLE_GAP_M = 0.005
_HAND = 0.11  # of stature, from the wrist to the fingertips
_FINGER_M = 0.012  # from the middle of the fingertips down to what they lie on
_HAND_ON_LAP_M = 0.06  # with less room than this over the thighs, the hands cannot lie under the table


def draw_up_table(probes: RayProbes, pose: Array, height: float) -> TableFit:
    """Place a table as near to the sitter as their body and the chair's arms allow. Any apron is flush with it."""
    sizes, middle, underside = probes.sitter.sizes, probes.scene.seat.middle_x, height - probes.scene.apron
    size = probes.sitter.size
    left, right = middle - _TABLE_WIDTH_M / 2, middle + _TABLE_WIDTH_M / 2
    nearest = probes.joints(pose)[BodyJoint.LEFT_HIP, 2] + sizes.belly + _BREATHING_ROOM * sizes.stature
    _, y, z = probes.skin(SampleGroup.FRONT, pose)[0].T
    in_the_way = z[(y > underside) & (y < height + 0.1 * size)].max(initial=-np.inf)
    in_the_way = max(in_the_way, max_z_within(probes.scene.bvh, left, right, underside, height))
    edge = max(nearest, in_the_way + size * _TABLE_GAP_M)
    lap = y[(z > nearest) & (y < pose[1] + probes.sitter.skeleton.joints[BodyJoint.PELVIS, 1] + 0.6 * sizes.thigh)]
    table = Slab(height, underside, left, right, float(edge), float(edge) + _TABLE_DEPTH_M)
    return TableFit(table, float(underside - lap.max(initial=0)))


def aim_arms(
    probes: RayProbes, pose: Array, intent: PostureIntent, at_table: TableFit | None, uses_armrests: bool
) -> tuple[Array, tuple[bool, ...], TableFit | None]:
    """Return the pose with the arms just over their supports, which arms rest on furniture, and the table's fit."""
    body, sizes, seat, bvh = probes.sitter.body, probes.sitter.sizes, probes.scene.seat, probes.scene.bvh
    joints, skin = probes.joints(pose), BodySurface(*probes.skin(SampleGroup.FRONT, pose))
    pose, resting = pose.copy(), []
    spread, radius = math.radians(body.reading.seated_posture.arm_spread), body.measured("forearm") / (2 * math.pi)
    hand, size = _HAND * sizes.stature, body.size
    room_in_lap = at_table.table.rear - hand if at_table and at_table.clearance < size * _HAND_ON_LAP_M else math.inf
    for side in (0,) if probes.symmetric else (0, 1):
        sign, shoulder = 1.0 - 2 * side, vector(joints[BodyJoint.LEFT_SHOULDER + side])
        arm = Arm(shoulder, sign, sizes.upper_arm, sizes.forearm, radius, spread, max(recline_of(pose), 0.0), size)
        target, hand_pitch = None, math.nan
        if at_table and intent.elbow_slack is not None:
            slack, hands = intent.elbow_slack * sizes.stature, _HANDS_ON_TABLE * sizes.stature
            target, shortfall, elbow_height = on_table(arm, at_table.table, hands, slack)
            at_table = replace(at_table, shortfall=shortfall, elbow_height=elbow_height)
            if target.found:  # the fingertips come down onto the top
                hand_pitch = math.atan((at_table.table.top + size * _FINGER_M - target.wrist[1]) / hand)
        elif uses_armrests and (armrest := seat.arms[side]):
            lane_x = seat.middle_x + sign * min(armrest.inner + 0.04 * size, (armrest.inner + armrest.outer) / 2)
            target = on_armrest(bvh, skin, arm, lane_x, armrest.top_y)
        resting.append(target is not None and target.found)
        if target is None or not target.found:
            outward = sign * size * float(np.interp(body.model_bmi, (25, 45), (0.012, 0.05)))
            hip, knee = map(vector, joints[[BodyJoint.LEFT_HIP + side, BodyJoint.LEFT_KNEE + side]] + (outward, 0, 0))
            target = in_lap(bvh, skin, arm, hip, knee, room_in_lap)
        collar_length = abs(shoulder[0] - joints[BodyJoint.LEFT_COLLAR + side, 0])
        pose[dof_of(BodyJoint.LEFT_COLLAR + side, 2)] = sign * math.atan(target.shrug / collar_length)
        collar = bone_transforms(probes.sitter.skeleton.joints, pose)[0][BodyJoint.LEFT_COLLAR + side]
        upper = direction(minus(target.elbow, (shoulder[0], shoulder[1] + target.shrug, shoulder[2])))
        angles = _arm_rotations(collar, sign, upper, direction(minus(target.wrist, target.elbow)), hand_pitch)
        rotations(pose)[[joint + side for joint in _ARM_JOINTS]] = angles
    if probes.symmetric:
        for joint in (BodyJoint.LEFT_COLLAR, *_ARM_JOINTS):
            set_both_sides(pose, joint, rotations(pose)[joint].tolist())
    return clamp_to_limits(pose), (resting[0], resting[-1]), at_table


@kernel
def _arm_rotations(collar: Array, sign: float, upper: Vector, fore: Vector, hand_pitch: float) -> Array:
    """Return the shoulder, elbow and wrist rotations that point an arm, palm down. A right arm is solved as a left.

    `hand_pitch` is the hand's angle above the level, or NaN to let it follow the forearm.
    """
    upper, fore = (sign * upper[0], upper[1], upper[2]), (sign * fore[0], fore[1], fore[2])
    hinge = direction(cross(fore, upper))
    frame, from_collar = np.empty((3, 3)), np.empty((3, 3))
    for column, axis in enumerate((upper, hinge, cross(upper, hinge))):
        for row in range(3):
            frame[row, column] = axis[row]
            from_collar[column, row] = collar[row, column] * (sign if (row == 0) != (column == 0) else 1.0)
    bent = rotation_matrix(np.array([0.0, -math.acos(clamp(dot(upper, fore), -1.0, 1.0)), 0.0]))
    forearm = compose(frame, bent)  # its second row is the world's up, as the forearm sees it
    twist = clamp(0.85 * math.atan2(forearm[1, 2], forearm[1, 1]), -1.2, 1.6)
    shoulder = vector(rotation_vector(compose(from_collar, frame)))
    elbow = vector(rotation_vector(compose(bent, rotation_matrix(np.array([0.4 * twist, 0.0, 0.0])))))
    pitch = math.asin(fore[1])
    lift = clamp(-0.5 * pitch, 0.0, 0.4) if math.isnan(hand_pitch) else clamp(hand_pitch - pitch, -0.8, 0.8)
    wrist = 0.6 * twist, 0.0, lift
    angles = np.empty((3, 3))
    for row, (x, y, z) in enumerate((shoulder, elbow, wrist)):
        store_row(angles, row, (x, sign * y, sign * z))
    return angles
