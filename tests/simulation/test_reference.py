import numpy as np
import pytest
import torch

from bodyaware_studio.body.pose import rotations
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.simulation.reference import PaperEnergies, reference_grid, sit_by_reference, starting_pose


@pytest.fixture(scope="module")
def scene(studio, man):
    chair = studio.prepared(plain_chair(0.43, 0.42, back_angle=100))
    return studio.sitter(man), chair, reference_grid(chair)


@pytest.mark.parametrize(
    ("energy", "dof", "change"),
    [
        ("grav", 1, 0.1),
        ("zgrav", 2, 0.1),
        ("sit", 1, 0.1),
        ("pen", 1, -0.68),
        ("sym", 0, 0.1),
        ("spine", 12, 0.2),
        ("feas", 15, 1.5),
        ("self", 6, -1.3),
    ],
)
def test_each_energy_rises_with_its_own_fault(scene, energy, dof, change):
    sitter, chair, grid = scene
    start = starting_pose(sitter, chair)
    energies = PaperEnergies(sitter, grid, np.zeros(3), start, torch.device("cpu"))
    before, after = (energies(torch.tensor(start + by * np.eye(69)[dof]).float())[energy] for by in (0, change))
    assert after > before + 0.01


def test_it_settles_on_the_seat_but_not_without_the_penetration_energy(scene):
    sit = sit_by_reference(*scene)
    assert sit.status == "seated"
    assert len(sit.touching) > 20
    left, right = rotations(sit.pose)[[BodyJoint.LEFT_KNEE, BodyJoint.RIGHT_KNEE]]
    assert left == pytest.approx(right * [1, -1, -1], abs=0.05)
    fallen = sit_by_reference(*scene, without=["pen"], max_steps=400)
    assert fallen.reason == "the body did not come to rest on the seat"
