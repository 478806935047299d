from dataclasses import replace

import pytest
import torch

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.design import studio as studio_module
from bodyaware_studio.design.specification import Design
from bodyaware_studio.design.studio import AVERAGE_PERSON
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.reporting.units import Units
from bodyaware_studio.reporting.wording.fitting import table_conflict, what_was_fitted
from bodyaware_studio.scoring.objective import FAILED_COST, chair_cost
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface

SMALL = Person("small", "female", {"stature": 1.5, "weight": 50.0})
DESK, LOUNGE, RISING = Support(use="desk", footrest="auto"), Support(use="lounge"), Support(use="easy-rise")


def sizes(studio, *request):
    return studio.prepared(studio.conditioned(*request)).seat.dimensions


@pytest.mark.parametrize("generator", GENERATORS)
def test_each_chair_is_best_in_its_own_use(studio, man, generator):
    chairs = {
        use: studio.conditioned(Design(generator, 401, style={"arms": "open"}), man, use)
        for use in (DESK, LOUNGE, RISING)
    }
    for own, other in ((DESK, LOUNGE), (LOUNGE, DESK), (RISING, LOUNGE), (LOUNGE, RISING)):
        assert studio.sit(man, chairs[own], own).discomfort < studio.sit(man, chairs[other], own).discomfort


@pytest.mark.parametrize("generator", GENERATORS)
def test_the_seat_follows_the_table_the_shoes_and_the_cushion(studio, man, generator):
    def height(support):
        return sizes(studio, Design(generator, 402), man, support)["seat_height"]

    assert height(replace(DESK, table=0.82)) - height(DESK) == pytest.approx(0.08, abs=0.03)
    assert height(Support(shoe=0.06)) - height(Support(shoe=0.0)) == pytest.approx(0.06, abs=0.025)
    # The cushion adds about 40 mm, and a soft seat need not be high enough to put weight on the thighs.
    assert height(Support()) - height(Support(cushion=Surface(60, 50))) == pytest.approx(0.07, abs=0.03)


@pytest.mark.parametrize("locked", [{"back_angle": 120}, {"seat_depth": 0.52}])
def test_the_warp_makes_up_for_a_lock(studio, man, monkeypatch, locked):
    """Against the same lock, put on a chair that was fitted without knowing of it."""

    def discomfort(studio):
        chairs = (studio.conditioned(Design(seed=seed, locks=Locks(locked)), man) for seed in range(8))
        return sum(studio.sit(man, chair).scores.discomfort for chair in chairs)

    told, unlocked = discomfort(studio), studio_module.locked_sizes(Locks({}))
    monkeypatch.setattr(studio_module, "locked_sizes", lambda *_: unlocked)
    assert told < discomfort(studio_module.Studio())


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_use_brings_the_parts_that_it_needs_unless_the_user_has_chosen(studio, man, generator):
    seed = next(seed for seed in range(9) if "arm_height" not in sizes(studio, Design(generator, seed), man))
    assert "arm_height" in sizes(studio, Design(generator, seed), man, RISING)
    assert "arm_height" not in sizes(studio, Design(generator, seed, style={"arms": "none"}), man, RISING)
    assert "back_angle" not in sizes(studio, Design(generator, seed, style={"back": "none"}), man, RISING)
    assert torch.equal(
        studio.code(Design(generator, seed, 0.0), man, RISING), studio.code(Design(generator, seed), None)
    )


@pytest.mark.parametrize("generator", GENERATORS)
def test_the_average_persons_chair_is_their_own_and_suits_a_small_woman_less(studio, generator):
    design = Design(generator, 403)
    control = studio.for_average(design, SMALL)
    assert studio.prepared(control).seat.dimensions == pytest.approx(
        sizes(studio, design, AVERAGE_PERSON), abs=0.004, rel=0.01
    )
    assert studio.sit(SMALL, studio.conditioned(design, SMALL)).discomfort < 0.9 * studio.sit(SMALL, control).discomfort


def test_training_and_refining_read_one_cost(studio, man):
    roomy, cramped, ledge = (
        studio.sit(man, plain_chair(0.43, *sizes)) for sizes in ((0.44, 0.45), (0.44, 0.37), (0.1, 0.1))
    )
    assert roomy.cost(checked=False) == roomy.discomfort and ledge.cost() >= FAILED_COST
    assert cramped.cost(checked=False) > cramped.discomfort + 1
    size, body = (
        {name: torch.tensor(value) for name, value in each.items()}
        for each in (cramped.seat.dimensions, cramped.body.achieved)
    )
    assert chair_cost(torch.tensor(cramped.discomfort), size, body) == pytest.approx(cramped.cost(checked=False))


def test_a_reason_is_given_only_for_a_gain(studio):
    high, right, low = (studio.sit(SMALL, plain_chair(height, 0.37, back_angle=100)) for height in (0.46, 0.37, 0.28))
    assert what_was_fitted(high, right) == "The seat is 90 mm lower, for your shins."
    assert (
        what_was_fitted(right, high) != what_was_fitted(low, right) == "The seat is 90 mm higher, to unfold your legs."
    )
    assert what_was_fitted(right, right) == ""
    shallow = studio.sit(SMALL, plain_chair(0.37, 0.3, back_angle=100))
    deep = studio.sit(SMALL, plain_chair(0.37, 0.6, back_angle=100))
    assert what_was_fitted(shallow, right) == "The seat is 70 mm deeper, to carry your thighs."
    assert what_was_fitted(right, deep) == "The seat is 230 mm deeper."


def test_the_table_that_is_advised_needs_no_footrest(studio):
    result = studio.sit(SMALL, studio.conditioned(Design(seed=1), SMALL, DESK), DESK)
    words = table_conflict(result, Units())
    assert f"a footrest of {1000 * result.support.footrest:.0f} mm" in words
    lower = replace(DESK, table=int(words.split("a table of ")[1].split()[0]) / 1000)
    assert lower.table < 0.68
    assert studio.sit(SMALL, studio.conditioned(Design(seed=1), SMALL, lower), lower).support.footrest <= 0.03
    assert table_conflict(studio.sit(SMALL, result.chair), Units()) == ""
