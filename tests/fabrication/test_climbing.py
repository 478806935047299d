from itertools import product

import pytest

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.chair import DesignLoad
from bodyaware_studio.chairs.style import STYLES, Style
from bodyaware_studio.design.safe_ranges import is_sound
from bodyaware_studio.fabrication import climbing
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.tipping import check_tipping

CHILD_KG = 16.0


def junior_chair(style):
    chair = PartsChair(Blueprint.of(style, {})).scaled(0.57)
    return chair.with_parameters({"seat_height": 0.56, "foot_rail_drop": 0.23}, {})


def tipping(chair, climber_kg):
    return check_tipping(chair, chair.prepare(), CHILD_KG, None, climber_kg)


def test_a_knee_on_the_front_edge_follows_statics():
    # The feet are flush with the edge. The knee is 25 mm inside it, a tenth of the weight pulls outward at the seat's
    # height, and the chair's assumed 3 kg act 200 mm inside it.
    margins = tipping(plain_chair(0.45, 0.4, back_angle=None), 30).margins
    assert margins[climbing.ON_FRONT] == pytest.approx((30 * (0.025 - 0.045) + 3 * 0.2) / 33, abs=5e-4)
    assert {climbing.ON_SIDE, climbing.ON_REAR} <= margins.keys() and climbing.OVER_BACK not in margins


def test_a_chair_that_stands_under_a_sitter_can_tip_under_a_climber():
    chair = junior_chair(Style("apron", "slats", foot_rail="bar")).sized_for(DesignLoad(CHILD_KG), {})
    assert tipping(chair, 0).passes
    climbed = tipping(chair, CHILD_KG)
    assert climbed.margins[climbing.ON_RAIL] < 0 and climbed.margins[climbing.ON_SIDE] < 0


@pytest.mark.parametrize(
    ("base", "back", "arms"), list(product(STYLES["base"], ("none", "shell", "slats"), ("none", "open")))
)
def test_every_base_is_spread_until_it_stands_under_a_climber(base, back, arms):
    chair = junior_chair(Style(base, back, arms, "bar")).sized_for(DesignLoad(CHILD_KG, climber_kg=CHILD_KG), {})
    assert is_sound(chair, CHILD_KG, CHILD_KG)
    cases = tipping(chair, CHILD_KG).margins
    assert climbing.ON_RAIL in cases and (climbing.OVER_ARM if arms == "open" else climbing.ON_SIDE) in cases


def test_a_locked_stance_is_kept_and_the_chair_fails():
    load = DesignLoad(CHILD_KG, climber_kg=CHILD_KG)
    chair = junior_chair(Style("legs", "pad", foot_rail="bar")).sized_for(load, {"leg_splay": 2})
    assert chair.parameters["leg_splay"] == 2 and not tipping(chair, CHILD_KG).passes
