import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.style import STYLES
from bodyaware_studio.design.assessment import with_advised_footrest
from bodyaware_studio.design.raising import rail_drop
from bodyaware_studio.design.specification import Design
from bodyaware_studio.evaluation.random_sits import find_fault
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.scene import SupportKind
from bodyaware_studio.simulation.sit import FEET

SHORT = Person("short", "female", {"stature": 1.58, "weight": 60.0})
TALL = Person("tall", "male", {"stature": 1.88, "weight": 95.0})
COUNTER, BAR = Support(use="dining", table=0.914), Support(use="dining", table=1.067)
PLAIN_FRAME = {"tradition": "none", "base": "apron"}  # it has no stretcher on which feet could rest instead


def on_rail(result):
    loads = result.sit.rest.loads
    return (loads.supports == FEET) & (loads.support_kinds == SupportKind.CHAIR)


def rail_share(result):
    return result.sit.rest.loads.forces[on_rail(result), 1].sum() / result.sit.rest.weight


@pytest.mark.parametrize("base", STYLES["base"])
@pytest.mark.parametrize(("person", "setting"), [(SHORT, COUNTER), (TALL, BAR)], ids=["counter", "bar"])
def test_a_fitted_stool_has_a_rail_that_carries_the_feet(studio, base, person, setting):
    result = studio.sit(person, studio.conditioned(Design(seed=2, style={"base": base}), person, setting), setting)
    assert find_fault(result) is None and result.support.footrest == 0
    assert rail_share(result) > 0.1
    assert 0.22 < setting.table - result.seat.height < 0.35
    rest, sizes = result.sit.rest, studio.sitter(person).sizes
    ahead_of_ankle = rest.loads.positions[on_rail(result), 2] - rest.joints[BodyJoint.LEFT_ANKLE, 2]
    assert -sizes.heel < ahead_of_ankle.min() <= ahead_of_ankle.max() < sizes.toe


@pytest.mark.parametrize(("lower_by", "reached"), [(-0.07, True), (0.03, True), (0.17, False)])
def test_feet_use_a_locked_rail_only_if_they_can_reach_it(studio, lower_by, reached):
    drop = round(rail_drop(studio.body(SHORT), BAR) + lower_by, 3)
    chair = studio.conditioned(Design(style=PLAIN_FRAME, locks=Locks({"foot_rail_drop": drop})), SHORT, BAR)
    result = studio.sit(SHORT, chair, BAR)
    assert chair.parameters["foot_rail_drop"] == drop
    assert (rail_share(result) > 0.1, result.support.footrest == 0) == (reached, reached)
    assert (with_advised_footrest(BAR, studio.sitter(SHORT), result.prepared).footrest == 0) == reached


def test_a_locked_seat_still_gets_its_rail_at_the_leg(studio):
    chair = studio.conditioned(Design(locks=Locks({"seat_height": 0.65})), TALL, COUNTER)
    assert studio.sizes(chair)["seat_height"] == pytest.approx(0.65, abs=0.002)
    assert chair.parameters["foot_rail_drop"] == pytest.approx(rail_drop(studio.body(TALL), COUNTER), abs=0.001)


def test_a_user_can_have_a_footrest_instead(studio):
    refused = studio.sit(
        SHORT, studio.conditioned(Design(style=PLAIN_FRAME | {"foot_rail": "none"}), SHORT, COUNTER), COUNTER
    )
    assert refused.support.footrest > 0.15
    given = studio.conditioned(Design(), SHORT, Support(use="dining", table=0.914, footrest=0.22))
    assert given.tree.blueprint.style.foot_rail == "none"
