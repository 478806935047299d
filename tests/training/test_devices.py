"""Each network and the reference solver keep their tensors on the device that they are given."""

from functools import partialmethod

import numpy as np
import pytest
import torch

from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.generators.latent import LatentSpace
from bodyaware_studio.generators.loading import load_generator, load_warp
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.simulation import reference
from bodyaware_studio.training.moulds.teacher import Teacher
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.stages import STAGES
from bodyaware_studio.training.workers import Workers
from tests.pretend_gpu import GPU, PretendGpu


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr("bodyaware_studio.networks.available_devices", lambda: ["mps", "cpu"])
    with PretendGpu() as mode:
        yield mode
    load_generator.cache_clear()
    load_warp.cache_clear()


def test_the_stand_in_refuses_what_a_gpu_would(gpu):
    on_gpu = torch.nn.Linear(2, 2).to(GPU)(torch.ones(2, device=GPU))
    assert on_gpu.device == GPU and on_gpu.detach().cpu().numpy().shape == (2,)
    for mistake in (lambda: on_gpu + torch.ones(2), on_gpu.detach().numpy, lambda: torch.ones(2)[on_gpu > 0]):
        with pytest.raises(AssertionError):
            mistake()


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("aim", [{}, {"aim": "paper"}, {"pose": tuple(PRESETS["reclined"].pose())}])
def test_chairs_are_made_on_the_gpu(studio, man, gpu, generator, aim):
    on_gpu = Studio(device="mps")
    on_gpu.builder = studio.builder
    actual, expected = (each.conditioned(Design(generator, 1, **aim), man).surface for each in (on_gpu, studio))
    assert gpu.operations > 10 and np.allclose(actual.bounds, expected.bounds, atol=1e-4)


def test_the_reference_solver_runs_on_the_gpu(studio, man, gpu):
    chair = studio.prepared(plain_chair(0.44, 0.42))
    reference.sit_by_reference(studio.sitter(man), chair, reference.reference_grid(chair), [], GPU, 3)
    assert gpu.operations > 100


@pytest.mark.parametrize(
    "stage", [name for name in STAGES if name == "slices" or name.startswith("parts") or name.endswith("generator")]
    + ["points-conditioning", "implicit-pose"],
)  # fmt: skip
def test_each_loss_is_computed_on_the_gpu(data, fitted_bodies, tmp_path, gpu, monkeypatch, stage):
    def two_steps(run, name, network, loss_at, *_):
        assert all(loss_at(done).device == GPU for done in (0.0, 0.9))

    monkeypatch.setattr(Run, "_optimise", two_steps)
    monkeypatch.setattr(Run, "publish", lambda *_: None)
    monkeypatch.setattr("bodyaware_studio.training.body_stages._training_bodies", lambda _: fitted_bodies)
    # The teacher stays untrained here, and left to itself may draw no chair with some limb.
    monkeypatch.setattr(Teacher, "random_codes", partialmethod(LatentSpace.random_codes, chosen_share=1.0))
    torch.manual_seed(0)
    STAGES[stage](Run(data, tmp_path, effort=0.002, device=GPU, workers=Workers(1), stage=stage))
    assert gpu.operations > 10
