import numpy as np
import pytest
import torch
import trimesh
from scipy.spatial import KDTree

from bodyaware_studio.chairs.catalogue import load_generator
from bodyaware_studio.chairs.generators.base import code_for
from bodyaware_studio.geometry.mesh import pieces
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.pipeline.request import GENERATORS, Design


@pytest.mark.parametrize("generator", GENERATORS)
def test_chairs_are_single_watertight_solids_at_true_size(studio, man, generator):
    for seed in range(300, 304):
        for chair in (studio.unconditioned(Design(generator, seed)), studio.conditioned(Design(generator, seed), man)):
            assert trimesh.Trimesh(chair.solid.vertices.astype(np.float32), chair.solid.faces).is_volume
            assert len(pieces(chair.solid)) == 1
            assert chair.solid.bounds[0, 1] == pytest.approx(0, abs=1e-6)
            assert 0.3 < studio.prepared(chair).seat.height < 0.6


def test_the_fused_chair_is_the_surface_that_was_sat_on(studio):
    random = np.random.default_rng(0)
    for chair in (studio.unconditioned(Design("parts", seed)) for seed in range(4)):
        outward = random.normal(size=(3000, 3))
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        origins = random.uniform(*chair.solid.bounds, (3000, 3)) + 2 * outward
        parts, fused = (
            TriangleTree.of(mesh).cast(origins, -outward)[0].clip(max=9) for mesh in (chair.surface, chair.solid)
        )
        assert (parts < 9).sum() > 500
        assert np.quantile(np.abs(parts - fused), 0.995) < 2e-4


@pytest.mark.parametrize("generator", GENERATORS)
def test_surface_points_lie_on_the_chair_and_have_gradients(generator):
    network, code = load_generator(generator), code_for(1).requires_grad_()
    points = network.surface_points(code)[0]
    solid = network.build(code.detach()).solid
    cloud = trimesh.sample.sample_surface(trimesh.Trimesh(solid.vertices, solid.faces), 100_000, seed=0)[0]
    assert np.median(KDTree(cloud).query(points.detach().numpy())[0]) < 0.005
    assert torch.autograd.grad(points[:, 1].mean(), code)[0].abs().max() > 0.01


def test_the_program_names_every_part(studio):
    chair = studio.unconditioned(Design("parts", 6))
    assert all(f"\n{name} = " in chair.program for name, _ in chair.parts)
    assert "reflect(front_leg)" in chair.program
    assert "repeat(slat" in chair.program


@pytest.mark.parametrize("generator", GENERATORS)
def test_conditioning_suits_each_person_and_keeps_the_style(studio, generator):
    small, large = studio.builder.population.percentile("female", 5), studio.builder.population.percentile("male", 95)
    before, after = [], []
    for design in (Design(generator, seed) for seed in range(400, 403)):
        hers, his = studio.conditioned(design, small), studio.conditioned(design, large)
        assert studio.prepared(his).seat.height > studio.prepared(hers).seat.height + 0.05
        assert studio.sit(small, hers).discomfort < studio.sit(small, his).discomfort
        assert studio.sit(large, his).discomfort < studio.sit(large, hers).discomfort
        styles = load_generator(generator).styles(torch.cat([studio.code(design, None), studio.code(design, small)]))
        assert styles[0].tolist() == styles[1].tolist()
        before.append(studio.sit(small, studio.unconditioned(design)).discomfort)
        after.append(studio.sit(small, hers).discomfort)
    assert np.mean(after) < 0.85 * np.mean(before)


def test_strength_runs_from_the_unconditioned_chair(studio, man):
    plain, weakest = studio.unconditioned(Design(seed=5)), studio.conditioned(Design(seed=5, strength=0), man)
    assert np.array_equal(plain.surface.vertices, weakest.surface.vertices)


def test_a_failing_gpu_gives_way_to_the_cpu(studio, caplog, monkeypatch):
    monkeypatch.setattr(studio, "_device", "meta")  # a device on which no result can be computed
    chair = studio.build("parts", code_for(3))
    assert np.array_equal(chair.surface.vertices, studio.unconditioned(Design(seed=3)).surface.vertices)
    assert "Carrying on with the CPU" in caplog.text
