"""`api.condition`, with the generator that the manual shows."""

from types import SimpleNamespace

import numpy as np
import pytest
from trimesh.creation import box
from trimesh.transformations import rotation_matrix
from trimesh.util import concatenate

from bodyaware_studio.api import InputError, Person, Support, condition, mesh_chair
from bodyaware_studio.evaluation.samples import person_for
from bodyaware_studio.training.conditioning import external
from bodyaware_studio.training.conditioning_plans import Round


class Boxes:
    """Chairs of six boxes. Five numbers set the seat's height, depth and width, and the back's lean and length."""

    latent_size = 5

    def decode(self, z):
        height, depth, width, lean, length = [0.45, 0.43, 0.48, 0.17, 0.42] + z * [0.04, 0.04, 0.04, 0.08, 0.06]
        seat = box([width, 0.03, depth]).apply_translation([0, height - 0.015, 0])
        back = box([width, length, 0.03]).apply_translation([0, length / 2, -0.015])
        back.apply_transform(rotation_matrix(-lean, [1, 0, 0])).apply_translation([0, height - 0.03, -depth / 2])
        legs = [
            box([0.04, height - 0.03, 0.04]).apply_translation([x * width, (height - 0.03) / 2, y * depth])
            for x in (-0.45, 0.45)
            for y in (-0.55, 0.45)
        ]
        chair = concatenate([seat, back, *legs])
        return chair.vertices, chair.faces


@pytest.fixture(scope="module")
def warp():
    with pytest.MonkeyPatch.context() as patch:  # the rounds have a fixed size, so that no result depends on the clock
        patch.setattr(external, "affordable_round", lambda *_: Round(60, 4, 150, 150))
        return condition(Boxes(), minutes=1)


def test_a_generator_of_twenty_lines_gains_15_per_cent(studio, warp):
    rows = []
    for seed, z in enumerate(np.random.default_rng(9).standard_normal((24, Boxes.latent_size))):
        person = person_for(seed)
        sits = [studio.sit(person, mesh_chair(*Boxes().decode(each))) for each in (z, 0 * z, warp(z, person))]
        rows.append([each.discomfort for each in sits])
    unconditioned, average_chair, conditioned = np.mean(rows, axis=0)
    assert conditioned < 0.85 * unconditioned
    assert conditioned < 0.95 * average_chair  # so the gain is not only from avoiding odd chairs


def test_the_warp_follows_the_person_and_the_use(warp):
    short, tall = (Person("", "female", {"stature": stature}) for stature in (1.5, 1.85))
    z = np.zeros(Boxes.latent_size)
    assert warp(z, tall)[0] > warp(z, short)[0] + 1
    assert warp(z, short, Support(use="dining"))[0] > warp(z, short, Support(use="lounge"))[0]
    with pytest.raises(InputError, match="5 numbers"):
        warp(np.zeros(4), short)


def test_a_round_is_sized_to_its_budget():
    last, seconds = Round(10, 4, 100, 100), np.array([2.0, 1.0, 4.0])
    size = external.affordable_round(last, seconds, 60.0)
    assert size.chairs * 0.2 + size.proxy_steps * 0.01 + size.warp_steps * 0.04 == pytest.approx(60, rel=0.01)


@pytest.mark.parametrize(
    ("generator", "message"),
    [
        (object(), "latent_size"),
        (SimpleNamespace(latent_size=5, decode=lambda z: None), "two arrays"),
        (SimpleNamespace(latent_size=5, decode=lambda z: (np.eye(3), [[1, 2, 3]])), "count them from 0"),
        (SimpleNamespace(latent_size=5, decode=lambda z: (np.zeros((0, 3)), np.zeros((0, 3)))), "has a seat"),
        (SimpleNamespace(latent_size=5, decode=lambda z: (1000 * (each := Boxes().decode(z))[0], each[1])), "metres"),
    ],
)
def test_a_generator_that_cannot_be_used_is_refused_with_the_cause(generator, message):
    with pytest.raises(InputError, match=message):
        condition(generator)
