import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.chair import DesignLoad
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.safe_ranges import is_sound, safe_range
from bodyaware_studio.design.specification import Design, DesignChoices
from bodyaware_studio.evaluation.building import random_locks
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.project.comparison import compare, preview
from bodyaware_studio.project.document import Document


def sizes(chair):
    return chair.sizes(chair.prepare().seat)


@pytest.mark.parametrize("generator", GENERATORS)
def test_locks_hold_at_once_in_both_variants(studio, generator):
    man = Person("tall", "male", {"stature": 1.91, "weight": 92.0})
    design = Design(generator=generator, seed=2, locks=Locks({"seat_height": 0.45, "back_angle": 100.0}))
    for chair in (studio.unconditioned(design), studio.conditioned(design, man)):
        assert sizes(chair)["seat_height"] == pytest.approx(0.45, abs=0.002)
        assert sizes(chair)["back_angle"] == pytest.approx(100, abs=0.5)


@pytest.mark.parametrize("seed", range(12))
def test_random_locks_hold(studio, man, seed):
    free = studio.conditioned(Design(seed=seed), man)
    locks = random_locks(free, sizes(free), np.random.default_rng(seed))
    assert locks.unmet(sizes(free)) and not locks.unmet(sizes(studio.conditioned(Design(seed=seed, locks=locks), man)))


def test_this_chair_but_with_arms_and_a_higher_back(studio, man):
    document = Document((man,)).with_choices(style={"base": "apron", "back": "slats", "arms": "none", "seat": "solid"})
    before = studio.conditioned(document.design, man)
    editing = document.with_choices(seed=99).with_blueprint_locked(before.tree.blueprint, sizes(before))
    assert np.abs(studio.conditioned(editing.design, man).surface.bounds - before.surface.bounds).max() < 0.008
    changed = editing.with_choices(
        style=editing.choices.style | {"arms": "open"}, locks=Locks(editing.choices.locks.values | {"back_height": 0.6})
    )
    after = sizes(studio.conditioned(changed.design, man))
    assert "arm_height" in after and after["back_height"] == pytest.approx(0.6, abs=0.002)
    for name in ("seat_height", "seat_depth", "seat_cup", "leg_size"):
        assert after[name] == pytest.approx(sizes(before)[name], abs=0.002)


def test_a_safe_range_ends_where_the_chair_stops_holding_or_standing():
    plan = Blueprint.of(Style("legs", "slats"), {}, "white-pine")
    for name, step in (("leg_size", 0.002), ("leg_rake", 2.0)):
        low, high = safe_range(PartsChair(plan), name, Locks(), 120)
        inside, outside = (PartsChair(plan).sized_for(DesignLoad(120), {name: value}) for value in (low, low - step))
        assert low < high and is_sound(inside, 120) and not is_sound(outside, 120)
    assert (
        safe_range(PartsChair(plan.with_values({"leg_size": 0.02})), "seat_depth", Locks({"leg_size": 0.02}), 120)
        is None
    )


def test_legs_spread_until_the_chair_stands():
    plan = Blueprint.of(Style("legs", "ladder"), {"leg_rake": 0.0, "leg_splay": 0.0})
    upright = PartsChair.of(draft(plan))
    margins = check_tipping(upright, upright.prepare(), 80).margins
    assert margins["rearward"] < 0 and is_sound(PartsChair(plan).sized_for(DesignLoad(80), {}), 80)


def test_a_reclined_chair_is_steadied_for_a_tall_sitter_who_has_not_sat_in_it(studio):
    tall = Person("tall", "male", {"stature": 2.0, "weight": 136.0})
    values = {"back_angle": 128.0, "back_height": 0.8, "seat_depth": 0.5, "seat_width": 0.55, "leg_rake": 8.0}
    plan = Blueprint.of(Style("legs", "ladder"), values)
    assert studio.sit(tall, PartsChair(plan)).tipping.margins["under the sitter"] < 0
    assert studio.sit(tall, PartsChair(plan).sized_for(studio.design_load([tall], None), {})).is_sound


def test_the_rearward_and_the_arm_case_meet_a_hand_calculation():
    chair = plain_chair(0.45, 0.4, 0.44, 90, 0.22)
    vertices = chair.surface.vertices.copy()
    vertices[(vertices[:, 1] > 0.6) & (np.abs(vertices[:, 0]) > 0.26), 0] *= 1.6  # arms spread far past the feet
    chair = MeshChair(Mesh(vertices, chair.surface.faces))
    margins, weight = check_tipping(chair, chair.prepare(), 80).margins, 3 * 9.81
    assert margins["rearward"] == pytest.approx(
        (600 * 0.175 + weight * 0.2 - 285.7 * 0.55 * 0.75) / (600 + weight), abs=0.003
    )
    assert margins["over an arm"] == pytest.approx(
        0.22 - (250 * 0.1 + 350 * 0.39 + 20 * 0.67) / (600 + weight), abs=0.004
    )
    assert margins["over an arm"] < 0 < margins["sideways"]


def test_a_heavy_chair_is_steadier_than_a_light_one():
    oak, pine = (PartsChair.of(draft(Blueprint.of(Style(), {}, wood))) for wood in ("white-oak", "white-pine"))
    assert oak.tree.mass / pine.tree.mass == pytest.approx(762 / 392)
    heavy, light = (check_tipping(each, each.prepare(), 80).margins["rearward"] for each in (oak, pine))
    assert heavy > light + 0.005


@pytest.mark.parametrize("generator", ["parts", "points"])
def test_a_drag_stays_near_the_exact_result_and_leaves_no_trace_in_it(studio, generator):
    choices = DesignChoices(generator=generator, seed=1)
    steps = [
        Document((Person("", "female", {"stature": 1.55 + 0.02 * step, "weight": 66.0}),), choices=choices)
        for step in range(9)
    ]
    cold = compare(type(studio)(device="cpu"), steps[-1])
    last = compare(studio, steps[0])
    for document in steps[1:]:
        last = preview(studio, last, document, True)
    assert last.is_preview and last.body.measured("stature") == pytest.approx(1.71, abs=0.002)
    for quick, exact, released in zip(last.results, cold.results, compare(studio, steps[-1]).results, strict=True):
        assert quick.discomfort == pytest.approx(exact.discomfort, rel=0.12)
        assert released.discomfort == exact.discomfort and np.array_equal(released.sit.rest.pose, exact.sit.rest.pose)
