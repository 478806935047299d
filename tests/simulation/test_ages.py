"""The simulator at a child's size, in old age, and with given sit bones."""

from dataclasses import replace

import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.tape import Tape
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.ages import peaks_apart
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.sitter import Sitter


def shrunk(body, size):
    figure = body.figure.scaled(size)
    reading = Tape(body.anatomy).read(figure)
    person = Person("", "male", {"weight": body.mass * size**3}, 8)
    return replace(body, person=person, figure=figure, reading=reading, sit_bone_spacing=size * body.sit_bone_spacing)


@pytest.mark.parametrize("use", ["everyday", "lounge", "easy-rise"])
def test_no_length_suits_only_an_adult(studio, man, use):
    """A man and his chair, both shrunk, must sit and score as they did."""
    chair, size = plain_chair(0.44, 0.43, back_angle=104, arm_height=0.23, slope=3), 0.6
    small = MeshChair(Mesh(size * chair.surface.vertices, chair.surface.faces))
    whole = studio.sit(man, chair, Support(use=use)).scores
    sitter = Sitter.of(shrunk(studio.body(man), size))
    scaled = assess(sitter, small, small.prepare(), Support(use=use, shoe=size * 0.025)).scores
    assert scaled.load_shares == pytest.approx(whole.load_shares, abs=0.02)
    assert scaled.terms == pytest.approx(whole.terms, abs=0.15, rel=0.1)


def test_getting_up_counts_for_more_in_old_age(studio, man):
    sizes = {name: studio.body(man).measured(name) for name in ("popliteal_height", "buttock_popliteal_length")}
    chair = plain_chair(0.42, 0.43, back_angle=102)
    young, old = (studio.sit(Person("", "male", {**man.entered, **sizes}, age), chair).scores for age in (35, 85))
    assert old.terms["rising"] > 1.8 * young.terms["rising"]


def with_sit_bones(person, width):
    return replace(person, entered={**person.entered, "sit_bone_width": width})


@pytest.mark.parametrize("back_angle", [None, 100])
@pytest.mark.parametrize("width", [0.09, 0.125, 0.16])
def test_the_peaks_lie_at_the_entered_sit_bone_width(studio, man, width, back_angle):
    result = studio.sit(with_sit_bones(man, width), plain_chair(0.44, 0.42, back_angle=back_angle))
    assert peaks_apart(result) == pytest.approx(width, abs=0.01)


def test_entering_the_estimated_width_changes_nothing(studio, man):
    usual = studio.body(man)
    entered = studio.body(with_sit_bones(man, usual.measured("sit_bone_width")))
    assert entered.reading.standing == pytest.approx(usual.reading.standing, abs=1e-6)


def test_a_seat_is_carved_for_the_sit_bones_that_were_entered(studio, man):
    chair, people = (
        studio.conditioned(Design(seed=3, style={"seat": "solid"}), man),
        [with_sit_bones(man, x) for x in (0.09, 0.16)],
    )
    carved = [carve(studio, chair, [person], Support()) for person in people]
    for person, (own, other) in zip(people, (carved, carved[::-1]), strict=True):
        assert studio.sit(person, own).scores.seat.peak_kpa < studio.sit(person, other).scores.seat.peak_kpa
