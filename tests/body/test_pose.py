import numpy as np
import pytest

from bodyaware_studio.body.pose import POSTURE_ANGLES, PRESETS, PoseAngles, clamp_to_limits, mirror_pose, rotations
from bodyaware_studio.body.skeleton import OPPOSITES, BodyJoint


def test_the_measuring_posture_has_level_thighs_and_upright_shins(studio, man):
    joints = studio.body(man).figure.posed(PoseAngles().pose())[1]
    rest = studio.body(man).figure.joints
    thigh, shin = (
        joints[b] - joints[a]
        for a, b in ((BodyJoint.LEFT_HIP, BodyJoint.LEFT_KNEE), (BodyJoint.LEFT_KNEE, BodyJoint.LEFT_ANKLE))
    )
    assert thigh[2] == pytest.approx(rest[BodyJoint.LEFT_HIP, 1] - rest[BodyJoint.LEFT_KNEE, 1])
    assert shin == pytest.approx(rest[BodyJoint.LEFT_ANKLE] - rest[BodyJoint.LEFT_KNEE])


def test_a_mirrored_pose_gives_a_mirrored_skeleton(studio, man):
    pose, figure = np.random.default_rng(0).normal(0, 0.3, 69), studio.body(man).figure
    assert figure.posed(mirror_pose(pose))[1] == pytest.approx(figure.posed(pose)[1][OPPOSITES] * [-1, 1, 1], abs=0.003)


def test_limits_hold_a_knee_but_leave_the_presets():
    pose = np.zeros(69)
    knees = [BodyJoint.LEFT_KNEE, BodyJoint.RIGHT_KNEE]
    rotations(pose)[knees, 0] = -1.0, 3.0
    assert np.degrees(rotations(clamp_to_limits(pose))[knees, 0]) == pytest.approx([0, 138])
    for preset in PRESETS.values():
        assert clamp_to_limits(preset.pose()) == pytest.approx(preset.pose())


@pytest.mark.parametrize("name", POSTURE_ANGLES)
def test_a_posture_angle_changes_only_itself(name):
    before = PRESETS["relaxed"].pose()
    after = POSTURE_ANGLES[name].set(before, 0.4)
    for other, angle in POSTURE_ANGLES.items():
        assert angle.of(after) == pytest.approx(0.4 if other == name else angle.of(before))
