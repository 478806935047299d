from dataclasses import replace

import pytest

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.quoting import quote
from bodyaware_studio.design.rib_version import as_ribs
from bodyaware_studio.errors import InputError
from bodyaware_studio.fabrication.joinery.hardware import hardware_of
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.fabrication.quoting.price_list import ASSUMPTIONS, PRICED_ITEMS, Price, PriceList
from bodyaware_studio.fabrication.workshop.stock import blanks_of

STYLES = {
    "windsor": Style("stretchers", "bow", tradition="windsor"),
    "shaker": Style("braced", "ladder", seat="woven", tradition="shaker"),
    "arts-and-crafts": Style("braced", "slats", tradition="arts-and-crafts"),
    "danish": Style("apron", "crest", "open", seat="woven", tradition="danish"),
    "steel": Style("sled", "pad"),
    "armchair": Style("apron", "upholstered", "upholstered", seat="webbed", tradition="danish"),
}


@pytest.fixture(scope="module")
def chairs():
    return {name: PartsChair(Blueprint.of(style, {}, "ash")) for name, style in STYLES.items()}


def listed(money=0.0, assumptions=None, **own):
    """Return a list with one price for everything but the items that are named."""
    prices = {name: replace(PriceList().price(name), money=own.get(name, money)) for name in PRICED_ITEMS}
    return PriceList(prices, assumptions or {})


def lines(chair):
    (quoted,) = quote([chair], PriceList()).chairs
    return {line.item: line for line in (*quoted.materials, *quoted.operations)}


def test_the_sum_is_that_of_a_hand_calculation(chairs):
    chair = chairs["windsor"]
    timber = sum(blank.amount * blank.stock.thickness * blank.item.quantity for blank in blanks_of(chair))
    assert timber > chair.tree.mass / 672  # the blanks hold more wood than the chair
    times = {name: 0.0 for name, each in ASSUMPTIONS.items() if each.unit == "minute"} | {"saddling": 2.0}
    shares = {"timber waste": 0.5, "overhead": 0.1, "margin": 0.2, "tax": 0.25}
    quoted = quote([chair], listed(0.0, times | shares, ash=1000.0, labour=30.0))
    assert quoted.total == pytest.approx((1500 * timber + 60) * 1.1 / 0.8 * 1.25, abs=0.011) and quoted.hours == 2


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("windsor", "turning,steam bending,saddling,drilling,wedge,forms", "weaving,welding,screw"),
        ("shaker", "turning,steam bending,mortises,weaving,cotton tape", "saddling,welding"),
        ("arts-and-crafts", "mortises,gluing up,screw", "turning,weaving"),
        ("danish", "shaping,weaving,paper cord,cord nail", "saddling,cotton tape"),
        ("steel", "welding,tube bending,laminating,veneer", "ash,mortises,saddling"),
    ],
)
def test_each_chair_is_charged_for_its_own_work(chairs, name, has, lacks):
    found, assembly = lines(chairs[name]), chairs[name].tree
    assert set(has.split(",")) <= found.keys() and not found.keys() & lacks.split(",")
    for kind in {each.kind for each in hardware_of(assembly)}:
        assert found[kind.value].quantity == sum(each.count for each in hardware_of(assembly) if each.kind is kind)
    if assembly.weave:
        assert found[assembly.weave.material.name].quantity == assembly.weave.length


def test_every_assumption_that_a_chair_uses_moves_its_price(chairs):
    moved = set()
    for name in ASSUMPTIONS:
        changed = listed(50.0, {name: 1.5 * PriceList().assumption(name) or 0.1})
        if any(quote([each], changed).total != quote([each], listed(50.0)).total for each in chairs.values()):
            moved.add(name)
    assert ASSUMPTIONS.keys() - moved == {"carving", "contouring foam", "routing"}


def test_only_what_the_chair_needs_is_missed_and_it_is_never_zero(chairs):
    quoted = quote([chairs["shaker"]], listed(1.0, {"weaving": None, "welding": None}, ash=None, walnut=None))
    assert (quoted.missing, quoted.total, quoted.hours) == (["ash", "weaving"], None, None)
    assert quote([chairs["shaker"]], listed(0.0)).total == 0


def test_a_set_shares_its_set_up(chairs):
    chair, prices = chairs["windsor"], listed(0.0, {"overhead": 0.0, "margin": 0.0}, labour=60.0)
    alone, four = quote([chair], prices), quote([chair, chair], prices, copies=2)
    set_up = 60 * sum(lines(chair)[name].quantity for name in ("set-up", "forms"))
    assert four.total == pytest.approx(4 * alone.total - 3 * set_up, abs=0.05)


def test_a_price_is_for_the_lists_own_unit(chairs):
    by_volume = listed(ash=1000.0)
    by_board_foot = replace(by_volume, prices={**by_volume.prices, "ash": Price(2.359737, "board foot", 0.002359737)})
    assert quote([chairs["danish"]], by_board_foot).total == quote([chairs["danish"]], by_volume).total > 0


def test_a_mesh_is_quoted_as_whole_sheets_of_plywood(studio, man):
    board = plain_chair(0.44, 0.42, back_angle=100)
    with pytest.raises(InputError, match="plywood version"):
        quote([board], listed())
    found = lines(ribs := as_ribs(studio.sit(man, board)))
    assert found["plywood"].quantity == pytest.approx(ribs.sheets * 2.44 * 1.22)
    assert found["routing"].repeats == ribs.sheets
