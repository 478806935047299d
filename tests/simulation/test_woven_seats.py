from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS, dof_of
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.adapted_chair import AdaptedChair, NewFloor
from bodyaware_studio.chairs.materials import CORD, TAPE
from bodyaware_studio.chairs.membrane import Membrane, Span, elements_of, nodal_loads, values_at
from bodyaware_studio.chairs.weave import Weave
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.carve import carve
from bodyaware_studio.evaluation.random_sits import find_fault
from bodyaware_studio.evaluation.woven_seats import closed_form_error, compare_seats, woven_blueprints
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.strength.beam_model import build_beam_model
from bodyaware_studio.fabrication.strength.weave_loads import woven_rails
from bodyaware_studio.reporting.rendering.chairs import chair_drawables, exploded_drawables, stress_drawables
from bodyaware_studio.reporting.rendering.setting import occupied_drawables
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface

CROSSED = PRESETS["upright"].pose()
CROSSED[dof_of(BodyJoint.LEFT_HIP, 0) : dof_of(BodyJoint.LEFT_HIP, 3)] = -1.85, 0, -0.3
SETTINGS = {
    "bare": Support(),
    "cushion": Support(cushion=Surface(50, 35)),
    "covering": Support(surface=Surface(30, 40)),
    "crossed legs": Support(pose=tuple(CROSSED)),
}


@pytest.fixture(scope="module")
def chair():
    return PartsChair(woven_blueprints("Shaker", 1)[0])


def under_pressure(membrane, mirrored, pressure_at):
    """Return the elements, the sags and the tension under a pressure, which is a function of (n, 3) points."""
    span, shares = membrane.span, (np.arange(240) + 0.5) / 240
    points = span.points(2 * shares[:, None] - 1, shares).reshape(-1, 3)
    areas = np.tile(2 * span.points(np.ones(1), shares)[:, 0] * span.depth, 240) / 240**2
    elements = elements_of(span, mirrored)
    return elements, *membrane.under(elements, nodal_loads(elements, points, areas * pressure_at(points)))


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_sag_in_a_sit_meets_the_closed_form(studio, man, setting):
    assert closed_form_error(studio, man, SETTINGS[setting]) < 0.02


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_tapered_membrane_meets_the_closed_form_of_a_triangle(mirrored):
    side, height = 0.5, 0.25 * np.sqrt(3)
    membrane = Membrane(Span(0.0, height, 1e-5, side / 2), 2000.0, 0.0)
    elements, sags, _ = under_pressure(membrane, mirrored, lambda _: 3000.0)
    at_centroid = values_at(elements, sags, np.array([[0, 0, 2 * height / 3]]))[0]
    assert at_centroid == pytest.approx(3000 * side**2 / 36 / 2000, rel=0.005)


def test_the_tension_grows_with_the_stretch():
    membrane = Membrane(Span(0.0, 0.4, 0.2, 0.2), 1000.0, 1e5)
    _, sags, tension = under_pressure(
        membrane, True, lambda at: 9000 * np.cos(np.pi * at[:, 0] / 0.4) * np.sin(np.pi * at[:, 2] / 0.4)
    )
    assert sags.max() == pytest.approx(9000 * 0.4**2 / (2 * np.pi**2 * tension), rel=0.005)
    assert tension == pytest.approx(1000 + 1e5 * (np.pi * sags.max() / 0.4) ** 2 / 8, rel=0.005)


@pytest.mark.parametrize("tradition", ["Shaker", "Danish"])
def test_a_woven_seat_presses_less_than_a_solid_one_and_sags_as_usual(studio, man, tradition):
    rows = [compare_seats(studio, man, blueprint) for blueprint in woven_blueprints(tradition, 4)]
    mean = {name: np.mean([row[name] for row in rows]) for name in rows[0]}
    assert mean["woven peak"] < 0.85 * mean["solid peak"]
    assert 0.02 < mean["sag"] < 0.035
    assert mean["estimate"] == pytest.approx(mean["drop"], abs=0.008)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_sit_on_a_weave_is_sound_and_its_rails_stay_put(studio, man, chair, setting):
    result = studio.sit(man, chair, SETTINGS[setting])
    sag = result.sit.rest.sag
    assert find_fault(result) is None and sag.depths.max() > 0.015
    assert np.abs(values_at(sag.elements, sag.depths, result.prepared.membrane.edge)).max() < 1e-6


def test_half_a_sitter_gives_the_same_as_a_whole_one(studio, man, chair):
    half, whole = (
        assess(studio.sitter(man), chair, replace(chair.prepare(), known_symmetric=symmetric), Support())
        for symmetric in (True, False)
    )
    assert half.sit.rest.sag.depths.max() == pytest.approx(whole.sit.rest.sag.depths.max(), rel=0.01)
    assert half.scores.seat.peak_kpa == pytest.approx(whole.scores.seat.peak_kpa, rel=0.02)


def test_a_child_sags_a_childs_chair_in_proportion(studio, chair):
    child = Person("child", "female", {"stature": 1.1, "weight": 19.0}, age=5)
    assert 0.007 < studio.sit(child, chair.scaled(0.62)).sit.rest.sag.depths.max() < 0.62 * 0.035


def test_every_way_of_preparing_the_chair_keeps_its_weave(chair):
    span = chair.prepare().membrane.span
    assert chair.prepare_roughly().membrane.span == span
    floor = NewFloor(-0.03, 0.2, 0.0)
    raised = AdaptedChair(chair, True, replace(chair.surface, vertices=floor.stand(chair.surface.vertices)), floor)
    assert raised.prepare().membrane.span.rear_y == pytest.approx(span.rear_y + 0.03)


def test_carving_puts_a_plank_in_its_place_and_says_so(studio, man, chair, caplog):
    carved = carve(studio, chair, [man], Support())
    assert carved.carving and carved.blueprint.style == chair.blueprint.style._replace(seat="solid")
    assert studio.sit(man, carved).is_sound and "has a plank in its place" in caplog.text


def test_the_rails_take_the_whole_load_where_it_falls(chair):
    model, span = build_beam_model(chair.tree), chair.tree.weave.membrane.span
    point = span.points(np.array([0.3]), np.array([0.7]))
    down = -model.weave.loads(point, np.array([[0.0, -1000.0, 0.0]]))[:, 1]
    assert down.sum() == pytest.approx(1000)
    assert (down @ model.frame.nodes / 1000)[::2] == pytest.approx(point[0, ::2], abs=0.003)


def test_the_weave_pulls_its_rails_inward_and_harder_under_load(chair):
    model, membrane = build_beam_model(chair.tree), chair.tree.weave.membrane
    load = model.weave.loads(membrane.span.points(np.zeros(1), np.array([0.5])), np.array([[0.0, -1300.0, 0.0]]))
    empty, loaded = (model.weave.with_pull(each) - each for each in (0 * load, load))
    on_left = model.frame.nodes[:, 0] > 1e-6
    assert empty.sum(axis=0) == pytest.approx(np.zeros(6), abs=1e-6)
    assert empty[on_left, 0].sum() == pytest.approx(-membrane.pretension * membrane.span.depth, rel=0.03)
    assert loaded[on_left, 0].sum() < 1.3 * empty[on_left, 0].sum()


def test_the_rails_are_checked_and_the_weave_is_not(studio, man, chair):
    findings = studio.sit(man, chair).strength.findings
    own = {each.place: each.utilisation for each in findings if each.case == "the sitter dropping in"}
    assert chair.tree.seat not in own
    assert all(0.1 < own[rail] < 1.5 for rail in woven_rails(chair.tree)) and len(woven_rails(chair.tree)) == 3


def test_the_length_of_tape_covers_both_faces_twice():
    weave = Weave(TAPE, np.array([0.2, 0.4, -0.2]), np.array([0.24, 0.4, 0.2]), 0.03, 0.03)
    covering = 4 * 0.44 * 0.4 / 0.025
    assert covering < weave.length < 1.3 * covering
    assert weave.nails == 0 < replace(weave, material=CORD).nails


def test_the_weave_is_drawn_in_two_colours_and_sags_under_its_sitter(studio, man, chair):
    result = studio.sit(man, chair)
    empty, loaded = chair_drawables(chair)["weave"], occupied_drawables(result)["weave"]
    drop = (empty.mesh.vertices - loaded.mesh.vertices)[:, 1]
    assert drop.max() == pytest.approx(result.sit.rest.sag.depths.max(), rel=0.03) and drop.min() > -1e-6
    assert 0.3 < (empty.texture[..., 0] > 2.0 * empty.texture[..., 1]).mean() < 0.7
    assert "weave" in exploded_drawables(chair) and "weave" not in stress_drawables(chair, result.strength)


def test_the_ends_of_through_tenons_are_drawn():
    chair = PartsChair(woven_blueprints("Arts and Crafts", 1)[0])
    drawn = chair_drawables(chair)["end_grain"].mesh.vertices
    ends = [joint.tenon.path[-1] for joint in chair.tree.joints if joint.tenon]
    assert ends and all(np.linalg.norm(drawn - end, axis=1).min() < 1e-9 for end in ends)
