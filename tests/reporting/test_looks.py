from dataclasses import replace
from itertools import pairwise

import pytest

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.proportions import MEASURED, PROPORTIONS
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.specification import Design
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.reporting.wording.client import describe_materials, kind_of_chair
from bodyaware_studio.reporting.wording.fitting import what_was_fitted
from bodyaware_studio.reporting.wording.looks import describe_looks
from bodyaware_studio.scoring.support import Support

WINDSOR = Style("stretchers", "bow", tradition="windsor")
SHAKER = Style("braced", "ladder", seat="woven", tradition="shaker")
STYLES = (
    WINDSOR,
    SHAKER,
    Style("legs", "slats", "open", "bar", tradition="windsor"),
    Style("braced", "slats", "open", headrest="pad"),
    Style("apron", "pad"),
    Style("apron", "upholstered", "padded", seat="upholstered", rockers="pair"),
)


def words(before, after):
    return " ".join(describe_looks(draft(before), draft(after), follows=False))


@pytest.mark.parametrize("name", [name for name in PROPORTIONS if name not in MEASURED])
def test_a_change_to_any_proportion_is_named_in_each_direction(name):
    blueprints = (Blueprint.of(style, {"top_foam": 0.013, "insert_width": 0.2}) for style in STYLES)
    blueprint = next(each for each in blueprints if name in each.values)
    low, high = blueprint.ranges[name]
    # The other proportions are held, so that no rule between them adds its own words.
    small, large = (replace(blueprint, values={**blueprint.values, name: value}) for value in (low, (low + high) / 2))
    grown, shrunk = words(small, large), words(large, small)
    assert grown and shrunk and (grown != shrunk or name == "turning") and not words(small, small)


def test_the_words_agree_with_the_two_blueprints():
    before = Blueprint.of(WINDSOR, {"slat_count": 7, "leg_splay": 8, "leg_size": 0.04, "seat_thickness": 0.045})
    changes = {"slat_count": 9, "leg_splay": 12, "leg_size": 0.044, "seat_thickness": 0.04, "leg_rake": 13}
    assert words(before, before.with_values(changes | {"back_lumbar": 0.02, "lumbar_height": 0.23})) == (
        "It has 9 spindles in place of 7, a fuller lumbar curve set higher and more splay in the legs. "
        "The legs are stouter; the seat is slimmer."
    )
    assert words(before, Blueprint.of(WINDSOR._replace(base="legs"), before.values, "ash")) == (
        "It has turned legs and ash in place of white oak."
    )
    assert words(before, before.scaled(0.7)).startswith("The whole chair is made at 70 % of the size.")
    assert words(before, Blueprint.of(SHAKER, {})).endswith("the Shaker style and the details of another design.")


def test_every_measured_size_is_named_however_many_change(studio, man):
    sizes = ((0.44, 0.42, 0.45, 98, 0.2), (0.47, 0.46, 0.5, 105, 0.24))
    text = what_was_fitted(*(studio.sit(man, plain_chair(*each)) for each in sizes))
    assert all(part in text for part in ("30 mm higher", "deeper", "50 mm wider", "7° more", "arms are 40 mm higher"))


@pytest.mark.parametrize("seed", range(4))
def test_what_fitting_changes_in_a_generated_chair_is_named(studio, extremes, seed):
    design, person, support = Design(seed=seed), extremes[seed], Support(use="easy-rise")
    chairs = studio.unconditioned(design, None, support), studio.conditioned(design, person, support)
    text = what_was_fitted(*(studio.sit(person, chair, support) for chair in chairs))
    ((old, new),) = pairwise(chair.tree.blueprint for chair in chairs)
    assert ("there are arms" in text.lower()) == (new.style.armed and not old.style.armed)
    for name, least, phrase in (
        ("back_cup", 0.01, "curved back"),
        ("leg_rake", 2, "more rake"),
        ("leg_size", 0.002, "stouter"),
    ):
        grew = name in old.values and new[name] - old[name] > least - 1e-9
        assert phrase in text if grew else name == "leg_size" or phrase not in text


def test_a_client_is_told_the_tradition_the_back_and_the_seat(studio, man):
    windsor, shaker = (studio.sit(man, PartsChair(Blueprint.of(style, {}, "cherry"))) for style in (WINDSOR, SHAKER))
    assert (kind_of_chair(windsor), kind_of_chair(shaker)) == ("Windsor chair", "Shaker chair")
    assert describe_materials(windsor) == (
        "In cherry, on turned legs with stretchers, with a saddled seat and a steam-bent bow back."
    )
    assert describe_materials(shaker) == (
        "In cherry, on turned posts and rungs, with a seat of woven cotton tape and a ladder back of bent slats."
    )
