from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from bodyaware_studio.body.measurements import MEASUREMENTS, SEXES, Measurement, Person
from bodyaware_studio.body.slices import BODY_PARTS, flatten_slices
from bodyaware_studio.errors import InputError

TAILORED = Person(
    "t",
    "female",
    {"stature": 1.63, "weight": 68.0, "chest": 0.95, "waist": 0.84, "hip": 1.03, "thigh": 0.6, "inseam": 0.77},
)


def test_entered_measurements_come_out_by_an_independent_tape(studio):
    body = studio.body(TAILORED)
    mesh = trimesh.Trimesh(body.standing.vertices, body.standing.faces, process=False)
    assert mesh.is_watertight
    assert mesh.bounds[:, 1] == pytest.approx([0, 1.63], abs=0.001)
    assert mesh.volume * 1020 == pytest.approx(68, rel=0.02)
    for name in ("waist", "hip"):
        level = body.anatomy.girth_planes[name].centre(body.standing.vertices)
        points = trimesh.intersections.mesh_plane(mesh, [0, 1, 0], level).reshape(-1, 3)
        girth = ConvexHull(points[np.abs(points[:, 0]) < 0.28][:, [0, 2]]).area
        assert girth == pytest.approx(TAILORED.entered[name], abs=0.002)


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_each_measurement_can_be_entered(studio, man, name):
    wanted = studio.body(man).measured(name) * 1.03
    body = studio.builder.build(replace(man, entered={**man.entered, name: wanted}))
    assert body.measured(name) == pytest.approx(wanted, abs=1.0 if name == "weight" else 0.002)
    assert body.measured("stature") == pytest.approx(body.person.entered["stature"], abs=0.001)


@pytest.mark.parametrize("name", ["foot_length", "chest_breadth"])  # the population model has only the first
def test_a_newly_registered_measurement_is_met_without_training(studio, man, monkeypatch, name):
    monkeypatch.setitem(MEASUREMENTS, name, Measurement(name, "Trunk", 0.15, 0.6, "With calipers."))
    before = studio.builder.build(man)
    wanted = 1.04 * before.achieved[name]
    person = replace(man, entered={**man.entered, name: wanted})
    for body in (studio.builder.build(person), studio.builder.retune(before, person)):
        assert (body.achieved[name], body.achieved["stature"]) == pytest.approx((wanted, 1.76), abs=0.002)
    assert 0 < studio.builder.population.spread(person, "waist") < 0.1


def test_the_seated_mesh_has_the_seated_sizes_and_keeps_its_volume(studio, man):
    sizes = {"sitting_height": 0.94, "buttock_knee_length": 0.60, "seated_hip_breadth": 0.39}
    body = studio.body(replace(man, entered={**man.entered, **sizes}))
    x, y, z = body.seated.vertices.T
    seat = y[z < z.min() + 0.2].min()
    lap = (y > seat - 0.02) & (y < seat + 0.17)
    assert (y.min(), y.max() - seat) == pytest.approx((0, 0.94), abs=0.002)
    assert (np.ptp(z[lap]), np.ptp(x[lap])) == pytest.approx((0.60, 0.39), abs=0.004)
    mesh = trimesh.Trimesh(body.seated.vertices, body.seated.faces, process=False)
    assert mesh.volume * 1020 == pytest.approx(82, rel=0.035)


def test_the_extremes_are_met_and_smooth(studio, extremes):
    for person in extremes:
        body = studio.body(person)
        assert body.unmet == []
        mesh = trimesh.Trimesh(body.standing.vertices, body.standing.faces, process=False)
        corners = mesh.vertices[mesh.face_adjacency_edges[:, 0]] / body.measured("stature")
        x, y = np.abs(corners[:, 0]), corners[:, 1]
        flanks = (y > 0.3) & (y < 0.66) & (x > 0.05) & (x < 0.17)
        assert np.degrees(mesh.face_adjacency_angles[flanks]).max() < 45


def test_a_slider_moves_the_shape_without_jumps_or_drift(studio):
    bodies = [
        studio.builder.build(replace(TAILORED, entered={**TAILORED.entered, "waist": waist}))
        for waist in np.linspace(0.78, 0.9, 7)
    ]
    steps = np.diff([body.standing.vertices for body in bodies], axis=0)
    assert np.abs(steps).max() > 0.002
    assert np.abs(np.diff(steps, axis=0)).max() < 0.001
    assert [body.measured("hip") for body in bodies] == pytest.approx([1.03] * 7, abs=0.001)


def test_the_finished_mesh_comes_from_the_slice_networks(studio):
    builder, body = studio.builder, studio.body(TAILORED)
    assert sum(len(part.girths) * (1 if part.name == "torso" else 2) for part in BODY_PARTS) == 28
    assert (
        np.abs(flatten_slices(builder.slicer.cut(body.standing.vertices)) / flatten_slices(body.slices) - 1).mean()
        < 0.02
    )
    circles = {
        name: np.repeat(radii.mean(axis=1, keepdims=True), radii.shape[1], axis=1)
        for name, radii in body.slices.items()
    }
    round_body = builder.from_slices(TAILORED, builder.population.complete(TAILORED), circles)
    assert (
        np.abs(
            flatten_slices(builder.slicer.cut(round_body.standing.vertices)) / flatten_slices(body.slices) - 1
        ).mean()
        > 0.04
    )


def test_a_contradiction_gives_a_real_body_and_is_named(studio):
    body = studio.body(replace(TAILORED, entered={**TAILORED.entered, "waist": 1.6}))
    assert "waist" in body.unmet
    assert "stature" not in body.unmet
    assert 0.84 < body.measured("waist") < 1.35  # 5.5 standard deviations, of 7 % each, above what the rest imply


def test_an_unstated_sex_follows_the_measurements(studio):
    tall, short = (studio.body(Person(entered={"stature": stature})) for stature in (1.92, 1.50))
    assert tall.maleness > 0.9 > 0.1 > short.maleness


@pytest.mark.parametrize(
    ("entered", "named"),
    [
        ({"stature": 1.2}, "stature"),
        ({"waist": np.nan}, "waist"),
        ({"stature": 1.8, "weight": 45}, "BMI"),
        ({"shoe": 0.3}, "shoe"),
    ],
)
def test_what_is_not_served_is_refused(entered, named):
    with pytest.raises(InputError, match=named):
        Person(entered=entered)


@settings(max_examples=60)
@given(
    st.sampled_from([None, *SEXES]),
    st.fixed_dictionaries({}, optional={name: st.floats(each.low, each.high) for name, each in MEASUREMENTS.items()}),
)
def test_any_body_in_range_builds(studio, sex, entered):
    try:
        person = Person("", sex, entered)
    except InputError:  # a weight that the stature rules out
        person = Person("", sex, {name: value for name, value in entered.items() if name != "weight"})
    achieved = studio.builder.build(person).achieved
    assert achieved.pop("occiput_to_wall") >= 0 and all(0 < value < np.inf for value in achieved.values())
