import numpy as np
import pytest
import torch
import trimesh
from scipy.spatial import KDTree

from bodyaware_studio.chairs.proportions import DEFAULTS, PROPORTIONS, drafted_ranges, ranges
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.generators.parts import LEARNED_PROPORTIONS, PartsGenerator
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.geometry.mesh import pieces
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.training.parts_corpus import sample_corpus
from bodyaware_studio.training.parts_stage import correlations, proportion_table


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
    network, code = load_generator(generator), load_generator(generator).code(1).requires_grad_()
    points = network.surface_points(code)[0]
    solid = network.build(code.detach()).solid
    cloud = trimesh.sample.sample_surface(trimesh.Trimesh(solid.vertices, solid.faces), 100_000, seed=0)[0]
    assert np.median(KDTree(cloud).query(points.detach().numpy())[0]) < 0.005
    assert torch.autograd.grad(points[:, 1].mean(), code)[0].abs().max() > 0.01


def test_the_parts_latent_knows_which_proportions_go_together():
    network = load_generator("parts")
    torch.manual_seed(0)  # these codes have all of the corpus's styles, some of which seeds skip
    drawn = proportion_table([network.blueprint(code) for code in network.random_codes(600).split(1)])
    ours, theirs = correlations(drawn), correlations(proportion_table(sample_corpus(3000, 7)[0]))
    linked = theirs.abs() > 0.5
    assert network.geometry_size < len(LEARNED_PROPORTIONS) / 2 and linked.sum() > 30
    assert (ours - theirs)[linked].abs().nanmean() < 0.15  # independent proportions would miss by over 0.5


@pytest.fixture
def new_proportion(monkeypatch):
    """Register a copy of `edge_roundness`, and keep it out of the ranges that other tests have cached."""
    monkeypatch.setitem(PROPORTIONS, "foot_roundness", PROPORTIONS["edge_roundness"])
    monkeypatch.setitem(DEFAULTS, "foot_roundness", 0.5)
    ranges.cache_clear()
    drafted_ranges.cache_clear()
    yield "foot_roundness"
    ranges.cache_clear()
    drafted_ranges.cache_clear()


def test_a_new_proportion_has_its_usual_value_and_can_be_locked_without_training(new_proportion):
    network = PartsGenerator.load("parts")
    chair = network.build(code := network.code(1))
    assert chair.parameters[new_proportion] == 0.5
    locked = {new_proportion: 0.8}
    assert chair.with_parameters(locked, locked).parameters[new_proportion] == 0.8
    assert network.surface_points(code).isfinite().all()


def test_the_moulded_generators_have_a_latent_each():
    implicit, points = load_generator("implicit"), load_generator("points")
    alike = sum(implicit.style_of(implicit.code(seed)) == points.style_of(points.code(seed)) for seed in range(40))
    assert alike < 20


def test_a_blend_runs_from_one_seed_to_the_other(studio):
    first, second = (studio.unconditioned(Design(seed=seed, style={"base": "apron"})).tree.blueprint for seed in (0, 7))
    blends = [
        studio.unconditioned(Design(seed=0, style={"base": "apron"}, blend_with=7, blend=share)).tree.blueprint
        for share in (0.0, 0.4, 1.0)
    ]
    assert (blends[0], blends[2]) == (first, second)
    for name in ("seat_height", "seat_depth"):
        assert blends[1][name] == pytest.approx(0.6 * first[name] + 0.4 * second[name], abs=0.012)


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_chosen_style_holds_for_every_variant(studio, man, generator):
    for arms in ("none", "open"):
        design = Design(generator, 1, style={"base": "sled", "arms": arms})
        for chair in (studio.unconditioned(design), studio.conditioned(design, man)):
            assert (studio.prepared(chair).seat.arm_height is None) == (arms == "none")
            assert chair.tree is None or chair.tree.blueprint.style.base == "sled"


def test_a_moulded_generator_refuses_what_it_has_not_learned():
    with pytest.raises(InputError, match="no chair with back=slats. Use parts"):
        Design("points", style={"back": "slats"})


@pytest.mark.parametrize("generator", GENERATORS)
def test_conditioning_suits_each_person_and_keeps_the_style(studio, generator):
    small, large = studio.builder.population.percentile("female", 5), studio.builder.population.percentile("male", 95)
    before, after = [], []
    for design in (Design(generator, seed) for seed in range(400, 403)):
        hers, his = studio.conditioned(design, small), studio.conditioned(design, large)
        assert studio.prepared(his).seat.height > studio.prepared(hers).seat.height + 0.05
        assert studio.sit(small, hers).discomfort < studio.sit(small, his).discomfort
        assert studio.sit(large, his).discomfort < studio.sit(large, hers).discomfort
        styles = load_generator(generator).choices(torch.cat([studio.code(design, None), studio.code(design, small)]))
        assert styles[0].tolist() == styles[1].tolist()
        before.append(studio.sit(small, studio.unconditioned(design)).discomfort)
        after.append(studio.sit(small, hers).discomfort)
    assert np.mean(after) < 0.85 * np.mean(before)


def test_conditioning_strength_runs_from_the_unconditioned_chair(studio, man):
    plain, weakest = studio.unconditioned(Design(seed=5)), studio.conditioned(Design(seed=5, strength=0), man)
    assert np.array_equal(plain.surface.vertices, weakest.surface.vertices)


def test_a_failing_gpu_gives_way_to_the_cpu(studio, caplog, monkeypatch):
    monkeypatch.setattr(studio, "_device", "meta")  # a device on which no result can be computed
    chair = studio.raw_chair(Design("points"), load_generator("points").code(3))
    assert np.array_equal(chair.surface.vertices, studio.unconditioned(Design("points", 3)).surface.vertices)
    assert "Carrying on with the CPU" in caplog.text


def test_no_code_hollows_a_plank_deeper_than_its_stock_allows():
    network = load_generator("parts")
    torch.manual_seed(0)
    codes = network.random_codes(400, spread=4.0)
    values = network.values(codes)[[network.style_of(code).plank for code in codes.split(1)]]
    cup, dish, roll = (values[:, LEARNED_PROPORTIONS.index(f"seat_{name}")] for name in ("cup", "dish", "roll"))
    assert 0.031 < (cup + dish).max() < 0.0331 and (cup + roll).max() < 0.0351
