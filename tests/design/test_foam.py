"""Upholstered chairs: how they are drafted, what the simulator feels in them, and the foam that is designed."""

from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.foam import GRADES, is_sheet, usual_foam
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.style import EVERY_STYLE, Style
from bodyaware_studio.chairs.upholstery import cushions_of
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.carve import carve
from bodyaware_studio.design.fit import first_fit
from bodyaware_studio.design.request import Request
from bodyaware_studio.design.run import run
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.solid_checks import overlaps_and_pieces
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface
from bodyaware_studio.simulation.rocking import loads_on_chair
from bodyaware_studio.simulation.seat_foam import SeatFoam, insert_share

SLIP_SEAT, LOUNGING = Design(seed=2, style={"seat": "upholstered"}), Support(use="lounge")
ARMCHAIR = Design(seed=1, style={"arms": "upholstered", "seat": "upholstered"})
LIGHT, HEAVY = (Person("", "male", {"stature": 1.78, "weight": kg}) for kg in (58.0, 125.0))
CHILD = Person("", "female", {}, age=5)
PADDED = [
    style for style in EVERY_STYLE if style.padded and not style.rocking and (style.backed or style.headrest == "none")
]


def slip_seat(**values):
    return PartsChair(Blueprint.of(Style("braced", "slats", seat="upholstered", tradition="arts-and-crafts"), values))


@pytest.mark.parametrize("style", PADDED[:: len(PADDED) // 9], ids="-".join)
def test_a_padded_chair_measures_on_its_cushions_and_its_parts_do_not_overlap(style):
    chair = PartsChair(Blueprint.of(style, {"back_height": 0.7 if style.headed else 0.5}))
    for name, measured in chair.prepare().seat.dimensions.items():
        assert measured == pytest.approx(
            chair.parameters[name], abs=1.0 if "angle" in name or "slope" in name else 0.009
        )
    overlaps, pieces = overlaps_and_pieces([mesh for _, mesh in chair.parts])
    assert (pieces, max(overlaps.values())) == (1, pytest.approx(0, abs=1e-6))
    assert parse_program(chair.program) == chair.blueprint


def test_a_cushion_is_soft_and_the_frame_beside_it_is_not(studio, man):
    result = studio.sit(man, chair := slip_seat(seat_foam=0.075, seat_ild=40))
    bare = assess(studio.sitter(man), chair, replace(chair.prepare(), padding=None), Support())
    covered = assess(
        studio.sitter(man), chair, replace(chair.prepare(), padding=None), Support(surface=Surface(75, 40))
    )
    assert result.scores.seat.peak_kpa < 0.4 * bare.scores.seat.peak_kpa
    assert result.scores.seat.peak_kpa == pytest.approx(covered.scores.seat.peak_kpa, rel=0.1)
    assert result.scores.back.peak_kpa > 1.5 * covered.scores.back.peak_kpa
    assert bare.scores.foam_compression is None


def test_two_layers_of_one_grade_feel_as_one_does(studio, man):
    one, two = (studio.sit(man, slip_seat(seat_ild=34, top_ild=34, top_foam=top)) for top in (0.0, 0.025))
    assert two.scores.seat.peak_kpa == pytest.approx(one.scores.seat.peak_kpa, rel=1e-3)


def test_an_insert_helps_only_under_the_sit_bones(studio, man):
    def peak(**insert):
        return studio.sit(man, slip_seat(seat_ild=50, insert_ild=21, insert_length=0.13, **insert)).scores.seat.peak_kpa

    assert (
        peak(insert_width=0.22, insert_position=0.115)
        < 0.8 * peak()
        < 0.8 * peak(insert_width=0.22, insert_position=0.3)
    )


def test_an_insert_fades_across_its_bevel():
    foam = SeatFoam(0.075, insert_z=-0.1, half_width=0.11, half_length=0.07, bevel=0.04)
    assert [insert_share(foam, x, -0.1) for x in (0, 0.09, 0.11, 0.13)] == pytest.approx([1, 1, 0.5, 0], abs=1e-6)
    assert [insert_share(foam, 0, z) for z in (-0.17, -0.02)] == pytest.approx([0.5, 0.25], abs=1e-6)


def test_soft_thin_foam_bottoms_out_and_firm_foam_does_not(studio, man):
    soft, firm = (studio.sit(man, slip_seat(seat_foam=0.05, seat_ild=ild)).scores for ild in (15, 65))
    assert (soft.bottoms_out, firm.bottoms_out) == (True, False)
    assert soft.seat.peak_kpa > firm.seat.peak_kpa


def test_webbing_lets_the_sitter_down_further_than_a_board(studio, man):
    board = slip_seat()
    webbed = PartsChair(Blueprint.of(board.blueprint.style._replace(seat="webbed"), board.parameters))
    on_board, on_webbing = (studio.sit(man, each).sit.rest.joints[BodyJoint.LEFT_HIP, 1] for each in (board, webbed))
    assert 0.015 < on_board - on_webbing < 0.05


def test_designed_foam_is_sold_and_beats_the_usual_without_bottoming_out(studio, man):
    shares = []
    for person in (LIGHT, man, HEAVY, CHILD):
        chair = studio.conditioned(SLIP_SEAT, person)
        usual = chair.with_parameters(usual_foam(chair.parameters["seat_foam"]), {})
        ours, theirs = (studio.sit(person, each).scores for each in (chair, usual))
        shares.append(ours.seat.peak_kpa / theirs.seat.peak_kpa)
        assert not ours.bottoms_out
        (seat,) = cushions_of(chair.tree)
        assert all(is_sheet(layer.thickness) and layer.ild in GRADES for layer in seat.layers)
        assert seat.insert is None or seat.insert.ild < seat.layers[-1].ild
    assert max(shares) < 1 and np.mean(shares) < 0.85


def test_a_heavy_sitter_gets_thicker_foam_and_a_frame_that_is_set_for_it(studio):
    light, heavy = (studio.conditioned(SLIP_SEAT, each) for each in (LIGHT, HEAVY))
    assert heavy.parameters["seat_foam"] > light.parameters["seat_foam"]
    thin, thick = (
        studio.sit(LIGHT, studio.conditioned(replace(SLIP_SEAT, locks=Locks({"seat_foam": foam})), LIGHT))
        for foam in (0.05, 0.125)
    )
    hips = [each.sit.rest.joints[BodyJoint.LEFT_HIP, 1] for each in (thin, thick)]
    assert thick.seat.height - thin.seat.height > max(0.015, 1.5 * np.ptp(hips))  # most of the sinking is made up


def test_locked_foam_is_kept(studio, man):
    locks = {"seat_ild": 45.0, "insert_width": 0.0, "back_foam": 0.038}
    chair = studio.conditioned(replace(ARMCHAIR, locks=Locks(locks)), man)
    assert {name: chair.parameters[name] for name in locks} == locks


def test_carving_contours_the_foam(studio, man):
    chair = studio.conditioned(SLIP_SEAT, man)
    carved = carve(studio, chair, [man], Support())
    assert carved.tree.blueprint.style == chair.tree.blueprint.style
    assert cushions_of(carved.tree)[0].part.shape.carving.deepest > 0.005
    assert studio.sit(man, carved).scores.seat.peak_kpa < 0.95 * studio.sit(man, chair).scores.seat.peak_kpa
    assert parse_program(carved.program) == carved.blueprint


def test_each_chair_of_a_set_has_its_own_foam(studio):
    design = replace(ARMCHAIR, style=ARMCHAIR.style | {"seat": "webbed"})
    light, heavy = run(Request([LIGHT, HEAVY], design, LOUNGING, "matching"), studio).chairs["conditioned"]
    assert light.blueprint.style == heavy.blueprint.style and light.blueprint.style.webbed
    assert heavy.parameters["seat_foam"] > light.parameters["seat_foam"]


def test_fitting_an_existing_chair_refills_it(studio, man):
    chair = slip_seat(seat_ild=15)
    fitted = first_fit(studio, chair, man, Support(), Locks())
    assert studio.sit(man, chair).scores.bottoms_out and not studio.sit(man, fitted).scores.bottoms_out
    assert fitted.parameters["seat_foam"] == chair.parameters["seat_foam"]


@pytest.mark.parametrize("use", ["lounge", "easy-rise"])
def test_most_seeds_for_an_easy_chair_are_padded_and_some_are_armchairs(use):
    designs = [Design(seed=seed).for_setting(Support(use=use)) for seed in range(60)]
    assert sum(each.style.get("seat") in ("upholstered", "webbed") for each in designs) > 45
    assert sum(each.style.get("arms") == "upholstered" for each in designs) > 10
    assert all(each.for_setting(Support(use=use)).style == each.style for each in designs)


@pytest.mark.parametrize(
    ("style", "support"),
    [
        ({}, Support()),
        ({"seat": "solid"}, LOUNGING),
        ({"tradition": "windsor"}, LOUNGING),
        ({}, Support(use="lounge", cushion=Surface(50, 35))),
    ],
)
def test_a_hard_chair_that_is_asked_for_stays_hard(style, support):
    assert all(Design(seed=seed, style=style).for_setting(support).style == style for seed in range(10))


def test_both_variants_of_a_seed_have_the_same_upholstery(studio, man):
    own, fitted = (
        chairs[0].blueprint for chairs in run(Request([man], Design(seed=0), LOUNGING), studio).chairs.values()
    )
    assert own.style == fitted.style and own.style.padded
    assert usual_foam(own["seat_foam"]).items() <= own.values.items()


def test_upholstery_that_a_frame_cannot_take_is_refused():
    with pytest.raises(InputError, match="seat=upholstered cannot go with tradition=windsor"):
        Design(style={"seat": "upholstered", "tradition": "windsor"})


def test_a_seats_load_passes_through_thick_foam_to_its_rails_and_not_to_the_arms(studio):
    style = {"tradition": "danish", "seat": "upholstered", "arms": "open"}
    person = Person("tall", "male", {"stature": 1.85, "weight": 110.0})
    chair = studio.conditioned(Design(seed=21093, style=style), person, LOUNGING)
    result = studio.sit(person, chair, Support(use="desk", cushion=Surface(60, 35)))
    (moved, forces), (touched, _) = result.contacts, loads_on_chair(result.sit.rest)
    assert np.cross(moved, forces) == pytest.approx(np.cross(touched, forces))
    assert np.median(touched[:, 1] - moved[:, 1]) > 0.04
    assert result.strength.holds and not chair.check_strength(110, (touched, forces)).holds
