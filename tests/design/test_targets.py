"""The warps for the paper's loss and for users' own poses, and chairs with another's back."""

import numpy as np
import pytest
import torch

from bodyaware_studio.api import Design, InputError, Locks, Person, Support, refine
from bodyaware_studio.body.pose import POSE_SIZE, PRESETS, rotations, set_both_sides
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.geometry.mesh import pieces

WOMAN = Person("", "female", {"stature": 1.58, "weight": 74.0})


def set_joint_by_joint():
    pose = np.zeros(POSE_SIZE)
    rotations(pose)[BodyJoint.PELVIS, 0] = -0.45
    for joint, turn in (
        (BodyJoint.LEFT_HIP, (-1.2, 0, 0)),
        (BodyJoint.LEFT_KNEE, (1.1, 0, 0)),
        (BodyJoint.LEFT_SHOULDER, (0, 0, -np.pi / 2)),
    ):
        set_both_sides(pose, joint, turn)
    return tuple(pose)


def before_and_after(studio, design):
    return [studio.sit(WOMAN, chair) for chair in (studio.unconditioned(design), studio.conditioned(design, WOMAN))]


@pytest.mark.parametrize("generator", GENERATORS)
def test_the_papers_loss_falls_and_not_only_by_pulls(studio, generator):
    sits = [before_and_after(studio, Design(generator, seed, aim="paper")) for seed in range(6)]
    for figure in ("paper_comfort_loss", "paper_positive_loss"):
        before, after = np.mean([[getattr(each, figure) for each in pair] for pair in sits], axis=0)
        assert after < 0.85 * before


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_pose_that_was_set_joint_by_joint_is_served(studio, generator):
    designs = [Design(generator, seed, pose=set_joint_by_joint()) for seed in range(5)]
    errors = np.array([[each.target_score(design) for each in before_and_after(studio, design)] for design in designs])
    assert (errors[:, 1] < errors[:, 0]).all() and errors[:, 1].mean() < 0.8 * errors[:, 0].mean()


@pytest.mark.parametrize("design", [Design(pose=set_joint_by_joint()), Design(aim="paper")])
def test_refining_lowers_what_the_design_aims_at(studio, design):
    refined = refine(studio, design, [WOMAN], studio.code(design, WOMAN), Support(), Locks()).chair
    assert studio.sit(WOMAN, refined).target_score(design) < before_and_after(studio, design)[1].target_score(design)


def test_another_back_leaves_the_seat_as_it_was(studio):
    generator, shell, heights = load_generator("points"), {"back": "shell", "base": "legs", "arms": "none"}, []
    own_seat = generator.limb_codes(studio.code(Design("points", 1, style=shell), None))[0][0, 0]
    for seed in range(2, 12):
        mixed, giver = Design("points", 1, style=shell, back_from=seed), Design("points", seed, style=shell)
        assert torch.equal(generator.limb_codes(studio.code(mixed, None))[0][0, 0], own_seat)
        assert len(pieces(studio.unconditioned(mixed).surface)) == 1
        heights.append([studio.prepared(studio.unconditioned(each)).seat.back.height for each in (mixed, giver)])
    assert np.corrcoef(np.transpose(heights))[0, 1] > 0.7


@pytest.mark.parametrize(
    "fields", [{"aim": "paper", "pose": tuple(PRESETS["upright"].pose())}, {"aim": "x"}, {"back_from": 3}]
)
def test_what_cannot_be_asked_together_is_refused(fields):
    with pytest.raises(InputError):
        Design(**fields)
