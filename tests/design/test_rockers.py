"""Rockers rest where they say, are balanced for their sitters, and are checked as they rock."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.assembly import Role
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.chair import DesignLoad
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.runners import Runners, fit_circle
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.adapt import adapt
from bodyaware_studio.design.balancing import rests_well
from bodyaware_studio.design.fit import first_fit
from bodyaware_studio.design.request import Request
from bodyaware_studio.design.run import run
from bodyaware_studio.design.specification import Design
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation.making_checks import check_making
from bodyaware_studio.evaluation.random_sits import find_fault
from bodyaware_studio.evaluation.rocker_checks import by_closed_form, by_mujoco
from bodyaware_studio.evaluation.shop import check_shop_pack
from bodyaware_studio.evaluation.solid_checks import check_solids
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.tipping import check_tipping
from bodyaware_studio.fabrication.workshop.forms import forms_of
from bodyaware_studio.fabrication.workshop.items import items_of
from bodyaware_studio.fabrication.workshop.runner_layout import RunnerLayout
from bodyaware_studio.geometry.mesh import box
from bodyaware_studio.io.chairs.programs import parse_program
from bodyaware_studio.reporting.exports.subject import Subject
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.scoring.uses import USES
from bodyaware_studio.simulation.rocking import RigidBody, chair_body, rolled_chair

LOUNGE = Support(use="lounge")
STYLES = {
    "windsor": {"tradition": "windsor", "arms": "open"},
    "shaker": {"tradition": "shaker"},
    "arts and crafts": {"tradition": "arts-and-crafts", "seat": "solid", "arms": "open"},
    "webbed": {"tradition": "danish", "seat": "webbed", "back": "upholstered", "arms": "none"},
    "frame": {"tradition": "none", "base": "apron", "back": "slats", "seat": "solid"},
    "stool": {"tradition": "none", "base": "legs", "back": "none"},
}


def rocker(seed=0, **style):
    return Design(seed=seed, style={"rockers": "pair", **style})


def plain_rocker(**values):
    return PartsChair(Blueprint.of(Style("braced", "slats", "open", rockers="pair"), values, locked=values))


def test_a_box_on_a_cylinder_has_the_textbook_period():
    body = RigidBody.of(box((-0.2, 0.1, -0.15), (0.2, 0.5, 0.15)), 12.0)
    assert body.inertia == pytest.approx(12 * (0.4**2 + 0.3**2) / 12)
    period = 2 * math.pi * math.sqrt((0.25 + 12 * 0.3**2) / (12 * 9.81 * 0.7))
    assert body.period_on(Runners(1.0, 0.0, 0.2, 0.0)) == pytest.approx(period, rel=1e-3)
    assert body.radius_for(period) == pytest.approx(1.0, rel=1e-3)
    assert body.period_on(Runners(0.25, 0.0, 0.2, 0.0)) is None


def test_a_rolled_rocker_stays_on_the_floor_and_measures_as_it_is_said_to():
    chair = plain_rocker()
    runners, prepared = chair.runners, chair.prepare()
    for tilt in (runners.front, 0.0, 0.15, runners.rear):
        vertices = runners.roll(tilt).points(chair.surface.vertices)
        lowest = vertices[vertices[:, 1].argmin()]
        assert lowest[1] == pytest.approx(0, abs=0.0007)
        assert lowest[2] == pytest.approx(runners.centre_z - runners.radius * tilt, abs=0.02)
    rolled = rolled_chair(prepared, runners.roll(0.15))
    measured = type(prepared).of(rolled.mesh, scale=1.0).seat.dimensions
    for name, within in {"seat_height": 0.005, "seat_slope": 0.7, "back_angle": 1.5, "back_height": 0.015}.items():
        assert rolled.seat.dimensions[name] == pytest.approx(measured[name], abs=within), name


@pytest.mark.parametrize("name", STYLES)
def test_a_rocker_agrees_with_the_closed_form_and_mujoco_and_can_be_made(studio, man, name):
    result = studio.sit(man, chair := studio.conditioned(rocker(3, **STYLES[name]), man, LOUNGE), LOUNGE)
    rocking = result.rocking
    assert rests_well(rocking) and result.is_sound and result.scores.load_shares["feet"] > 0.03
    for check in (by_closed_form, by_mujoco):
        empty, seated, period = check(result)
        assert empty == pytest.approx(0, abs=1), check
        assert seated == pytest.approx(rocking.seated_deg - rocking.empty_deg, abs=1), check
        assert period == pytest.approx(rocking.period_s, rel=0.05), check
    solids, making = check_solids(chair.tree), check_making(chair.tree)
    assert solids.closed and solids.pieces == 1 and solids.overlap < 1e-4
    assert not making.sprung and not making.breaking_out
    assert sum(joint.host.role is Role.RUNNER for joint in chair.tree.joints) == 2
    assert parse_program(chair.program) == chair.blueprint


def test_the_checks_notice_a_sit_at_the_wrong_tilt(studio, man):
    chair = studio.conditioned(rocker(3, **STYLES["shaker"]), man, LOUNGE)
    reclined = chair.with_parameters({"back_angle": chair.parameters["back_angle"] + 12}, {})
    held_still = studio.sit(man, PartsChair.of(replace(reclined.tree, runners=None)), LOUNGE)
    wrong = replace(held_still, chair=reclined)
    assert by_mujoco(wrong).seated > 2 and by_closed_form(wrong).seated > 2 and wrong.rocking.imbalance > 0.02


@pytest.mark.parametrize("use", USES)
def test_every_use_gives_a_rocker_that_rests_well(studio, extremes, use):
    seed, support = list(USES).index(use), Support(use=use)
    person = extremes[seed % len(extremes)]
    result = studio.sit(person, studio.conditioned(rocker(seed), person, support), support)
    assert rests_well(result.rocking) and result.is_sound and find_fault(result) is None
    assert -1 < result.rocking.empty_deg < 17 and -result.chair.runners.front > math.radians(8)


def test_the_radius_follows_the_body_and_the_makers_rule_follows_the_seat(studio, extremes):
    design, child = rocker(2, tradition="shaker"), Person("child", "female", {}, age=5)
    sits = [studio.sit(each, studio.conditioned(design, each)) for each in (child, extremes[0], extremes[3])]
    assert (np.diff([(each.chair.runners.radius, each.rocking.period_s) for each in sits], axis=0) > 0).all()
    assert sits[0].is_stable and any("climbs" in case for case in sits[0].tipping.margins)
    for unfitted in (design, replace(design, locks=Locks({"seat_height": 0.38}))):
        chair = studio.unconditioned(unfitted)
        assert chair.runners.radius == pytest.approx(math.pi * studio.sizes(chair)["seat_height"], rel=0.01)


def test_locks_hold_on_the_empty_rocker_and_a_draft_is_near_the_finished_one(studio, man):
    locks = Locks({"runner_radius": 1.0, "runner_tail": 0.34, "back_angle": 104.0})
    assert not studio.unmet_locks(studio.conditioned(replace(rocker(1), locks=locks), man), locks)
    finished = studio.conditioned(rocker(1), man)
    draft = studio.draft_variant("conditioned", rocker(1), studio.body(man), Support(), [finished])
    assert draft.parameters["back_angle"] == pytest.approx(finished.parameters["back_angle"], abs=3)
    assert draft.runners.radius == pytest.approx(finished.runners.radius, rel=0.08)


def test_refining_fitting_and_adapting_keep_a_rocker_balanced(studio, man, extremes):
    request = Request([man], rocker(1), variants=["conditioned", "refined"])
    result = run(request, studio)
    assert rests_well(result.sit().rocking) and result.sit().discomfort <= result.sit("conditioned").discomfort
    fitted = first_fit(studio, result.chair("conditioned"), extremes[3], Support(), Locks())
    assert rests_well(studio.sit(extremes[3], fitted).rocking)
    assert adapt(studio, result.chair("conditioned"), extremes[0], Support()).result.rocking


def test_a_matching_set_of_rockers_rests_well_for_each(studio, man, extremes):
    sits = run(Request([man, extremes[0]], rocker(1), grouping="matching"), studio).household()
    assert len(sits) == 2 and all(rests_well(each.rocking) for each in sits)


def test_short_runners_tip_and_are_lengthened():
    short = plain_rocker(runner_tail=0.08, runner_nose=0.045, runner_radius=0.9)
    margins = check_tipping(short, short.prepare(), 110).margins
    assert margins["under a tall sitter"] < 0 and margins["as the sitter gets out"] < 0
    sized = short.sized_for(DesignLoad(110), {})
    assert check_tipping(sized, sized.prepare(), 110).passes and sized.check_strength(110).holds


def test_a_runner_is_bent_by_the_weight_on_its_tail():
    chair = plain_rocker(runner_tail=0.45, runner_height=0.03, runner_width=0.026)
    finding = next(each for each in chair.check_strength(110).findings if each.where == "runner")
    assert finding.utilisation > 1 and "tails" in finding.case
    # Each runner carries half of the weight at its end, which is at most the tail's length from the leg.
    assert 0.6 < finding.moment / (110 * 9.81 / 2 * 0.45) <= 1


def test_runners_that_converge_end_before_they_meet():
    values = {"seat_height": 0.8, "leg_splay": 16.0, "runner_tail": 0.4}
    chair = PartsChair(Blueprint.of(Style(rockers="pair"), {}).scaled(0.55).with_values(values))
    assert chair.tree.parts[-1].shape.mesh.bounds[0, 0] > 0 and chair.check_strength(30).findings


def test_the_shop_is_told_truly_what_a_shorter_rear_leg_does():
    assembly = plain_rocker().tree
    layout, cut = RunnerLayout.of(assembly), 0.003
    rear, front = layout.holes.values()
    turn, (_, y, z) = cut / (front[2] - rear[2]), chair_body(assembly).centre - front
    moved = front + [0, y * math.cos(turn) + z * math.sin(turn), z * math.cos(turn) - y * math.sin(turn)]
    assert turn + assembly.runners.tilt_under(moved) == pytest.approx(cut * layout.tilt_per_cut(), rel=0.1)


def test_the_runners_form_is_an_arc_that_gives_their_radius():
    chair = plain_rocker(runner_radius=1.0, runner_height=0.04)
    form = next(each for each in forms_of(items_of(chair)) if each.items[0].part.role is Role.RUNNER)
    centre, radius = fit_circle(form.face)
    assert np.ptp(np.linalg.norm(form.face - centre, axis=1)) < 0.001 and not form.is_reversed
    assert radius + 0.04 == pytest.approx(1.0, rel=0.015)


@pytest.mark.parametrize("name", ["windsor", "shaker", "frame"])
def test_a_rockers_pack_can_be_read_and_built_from(studio, man, name):
    result = studio.sit(man, studio.conditioned(rocker(3, **STYLES[name]), man, LOUNGE), LOUNGE)
    assert [check for check, passed in check_shop_pack(Subject([result], ["Rocker"])).items() if not passed] == []


def test_a_seat_too_low_for_its_runners_is_raised_or_refused():
    low = plain_rocker(seat_height=0.26, seat_slope=16.0, seat_depth=0.6)
    assert low.parameters["seat_height"] > 0.36 and check_solids(low.tree).overlap < 1e-4
    program = low.program.replace(f"seat_height = {1000 * low.parameters['seat_height']:g} mm", "seat_height = 260 mm")
    with pytest.raises(InputError, match="no room for the legs"):
        parse_program(program)
