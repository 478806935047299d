"""Fitting a chair that already exists."""

import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design.fit import first_fit, fit, handbook_fit
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation import fitting
from bodyaware_studio.evaluation.design_kept import DesignKept
from bodyaware_studio.evaluation.samples import Pair, RealChair, person_for
from bodyaware_studio.geometry.mesh import box, join
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.training.workers import Workers
from tests.chairs.test_reshaping import stick_chair

SHORT = Person("short", "female", {"stature": 1.5, "weight": 52.0})
TALL = Person("tall", "male", {"stature": 1.96, "weight": 100.0})


@pytest.fixture(scope="module")
def chair():
    return MeshChair(join(stick_chair()))


def test_a_mesh_follows_its_sitter_and_beats_the_handbook(studio, chair):
    heights = []
    for person in (SHORT, TALL):
        fitted = fit(studio, chair, [person])
        handbook = handbook_fit(studio, chair, person, Support())
        before, by_rule, after = (studio.sit(person, each) for each in (chair, handbook, fitted))
        assert after.discomfort < min(0.9 * before.discomfort, by_rule.discomfort)
        first = studio.sit(person, first_fit(studio, chair, person, Support(), Locks()))
        assert after.discomfort <= first.discomfort <= before.discomfort and first.is_stable
        assert before.is_stable and after.is_stable and after.strength is None
        assert all(DesignKept.of(chair.surface, fitted.surface).checks.values())
        heights.append(fitted.parameters["seat_height"])
    assert heights[0] < chair.parameters["seat_height"] - 0.03 and heights[1] > heights[0] + 0.06


def test_the_same_input_gives_the_same_chair(studio, chair):
    first, again = (fit(studio, each, [SHORT]) for each in (chair, MeshChair(chair.surface)))
    assert np.array_equal(first.surface.vertices, again.surface.vertices)


def test_locks_hold_and_one_that_the_mesh_lacks_is_reported(studio, chair):
    locks = Locks({"seat_height": 0.48, "back_angle": 104.0, "arm_height": 0.2})
    assert studio.unmet_locks(fit(studio, chair, [SHORT], locks=locks), locks) == {"arm_height": None}


def test_a_childs_chair_is_scaled_down_and_stands_under_a_climber(studio, chair):
    child = Person(age=5)
    result = studio.sit(child, fit(studio, chair, [child]))
    assert result.chair.scale < 0.7 and result.seat.height < 0.33 and result.is_stable
    assert result.discomfort < 0.8 * studio.sit(child, chair).discomfort


def test_a_groups_chair_lies_between_its_members_own(studio, chair):
    short, both, tall = (fit(studio, chair, each).parameters for each in ([SHORT], [SHORT, TALL], [TALL]))
    assert short["seat_height"] < both["seat_height"] < tall["seat_height"]


def test_a_chair_for_a_pose_lets_the_sitter_come_nearer_to_it(studio, chair, man):
    pose = PRESETS["reclined"].pose()
    support = Support(pose=tuple(pose))
    before, after = (
        studio.sit(man, x, support).pose_error_cm(pose) for x in (chair, fit(studio, chair, [man], support))
    )
    assert after < 0.9 * before


def test_a_program_is_fitted_as_parts_and_keeps_its_pattern(studio):
    pattern = studio.unconditioned(Design(seed=4))
    fitted = fit(studio, pattern, [SHORT])
    before, after = (studio.sit(SHORT, each) for each in (pattern, fitted))
    assert fitted.tree.blueprint.style == pattern.tree.blueprint.style and after.strength.holds and after.is_stable
    assert after.discomfort < 0.9 * before.discomfort
    assert all(fitted.parameters[name] == pattern.parameters[name] for name in ("seat_flare", "edge_roundness"))


def test_what_has_no_seat_is_left_as_it_is(studio):
    post = MeshChair(box((0, 0, 0), (0.05, 1.0, 0.05)))
    assert fit(studio, post, [SHORT]) is post is first_fit(studio, post, SHORT, Support(), Locks())


def test_the_evaluation_prints_its_tables(chair, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(fitting, "held_out_pairs", lambda *_: [Pair(Design(), person_for(seed)) for seed in range(10)])
    monkeypatch.setattr(fitting, "real_chairs", lambda _: [RealChair("stick", "chair", chair)] * 2)
    monkeypatch.setattr(fitting, "_TUNED_ON", 1)
    (tmp_path / "chairs").mkdir()
    size, centre = [[0.45, 0.44, 0.45], [0.45, 0.4, 0.05]], [[0, 0.22, 0], [0, 0.64, -0.2]]
    cuboids = {"size": size * 2, "centre": centre * 2, "axes": [np.eye(3)] * 4}
    np.savez(tmp_path / "chairs" / "partnet-cuboids.npz", count=[2, 2], is_test=[True, True], **cuboids)
    fitting.evaluate_fitting(tmp_path, 10, Workers(1), None)
    printed = capsys.readouterr().out
    assert "| PartNet, tallest |" in printed and "| **All of those** | 2 of 2 | 2 of 2 |" in printed
