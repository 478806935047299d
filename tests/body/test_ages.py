"""Bodies of children and of old people, the stoop, and the allowance for a tape's errors."""

from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.body.measurements import INDEX, Person
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.errors import InputError

GRAN = Person("Gran", "female", {"stature": 1.55, "weight": 60.0}, 85)


def with_entered(person, **entered):
    return replace(person, entered={**person.entered, **entered})


def test_a_childs_stature_needs_an_age():
    with pytest.raises(InputError, match="give the age"):
        Person(entered={"stature": 1.1})
    with pytest.raises(InputError, match="at age 3"):
        Person(entered={"stature": 1.7}, age=3)
    assert Person(entered={"stature": 0.9, "weight": 9.0}, age=3).is_child


@pytest.mark.parametrize(("age", "stature", "weight"), [(3, 0.95, 14), (7, 1.22, 23), (12, 1.5, 42), (17, 1.78, 66)])
def test_a_childs_entered_values_are_met(studio, age, stature, weight):
    child = Person("", "male", {"stature": stature, "weight": weight}, age)
    usual = studio.body(child).achieved
    entered = {name: 1.02 * usual[name] for name in ("hip", "sitting_height", "buttock_knee_length", "calf")}
    body = studio.body(with_entered(child, **entered))
    assert {name: body.measured(name) for name in entered} == pytest.approx(entered, abs=0.001)
    assert body.measured("stature") == pytest.approx(stature, abs=0.001) and not body.unmet


def test_a_small_child_has_a_long_trunk_and_a_heavy_head(studio):
    def shares(age):
        sitter = studio.sitter(Person(age=age))
        trunk = sitter.body.measured("sitting_height") / sitter.body.measured("stature")
        return trunk, sitter.skeleton.weights[BodyJoint.HEAD] / sitter.weight

    (small_trunk, small_head), (trunk, head) = shares(3), shares(30)
    assert 0.55 < small_trunk < 0.6 and 0.5 < trunk < 0.535 and small_head > 2 * head


@pytest.mark.parametrize("sex", ["female", "male"])
def test_the_body_changes_smoothly_through_adolescence(studio, sex):
    people = [Person("", sex, {"stature": 1.6, "weight": 52.0}, age) for age in np.arange(11, 23, 0.5)]
    steps = np.diff([studio.builder.build(person).reading.standing for person in people], axis=0)
    assert np.linalg.norm(steps, axis=2).max() < 0.012


@pytest.mark.parametrize("stoop", [0.0, 0.05, 0.1, 0.2, 0.25])
def test_a_stoop_is_built_as_entered_and_leaves_the_girths_alone(studio, stoop):
    upright, body = studio.body(GRAN), studio.body(with_entered(GRAN, occiput_to_wall=stoop))
    assert body.measured("occiput_to_wall") == pytest.approx(stoop, abs=0.001)
    assert body.measured("stature") == pytest.approx(1.55, abs=0.001) and not body.unmet
    assert body.measured("neck") == pytest.approx(upright.measured("neck"), abs=0.02)
    assert np.abs(body.tuning.controls).max() < 5  # no control is strained to undo the bend


def test_a_stoop_stays_when_seated_and_the_legs_are_long_for_the_stature(studio):
    upright, stooped = (studio.body(with_entered(GRAN, occiput_to_wall=gap)) for gap in (0.0, 0.12))
    ahead = [body.reading.seated_joints[BodyJoint.HEAD, 2] for body in (upright, stooped)]
    assert ahead[1] > ahead[0] + 0.07
    assert stooped.measured("sitting_height") < upright.measured("sitting_height") - 0.02
    assert stooped.measured("popliteal_height") > upright.measured("popliteal_height") + 0.005


def test_a_badly_taken_inseam_moves_the_seat_less_than_it_would_if_trusted(studio, man):
    population, inseam = studio.builder.population, studio.body(man).measured("inseam")

    def shift(**options):
        short, long = (population.complete(with_entered(man, inseam=inseam + x), **options) for x in (-0.03, 0.03))
        assert long.values[INDEX["inseam"]] == pytest.approx(inseam + 0.03)
        return long.values[INDEX["popliteal_height"]] - short.values[INDEX["popliteal_height"]]

    assert 0 < shift() < 0.8 * shift(tape_error=0.0)
