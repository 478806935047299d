from concurrent.futures import ThreadPoolExecutor

import pytest

from bodyaware_studio.api import Design, InputError, Locks, Person, Request, Support, board_chair, run, safe_ranges
from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design.progress import Progress
from bodyaware_studio.design.safe_ranges import safe_range
from bodyaware_studio.design.studio import Studio
from bodyaware_studio.fabrication.parts_chair import PartsChair

SHORT = Person("Short", "female", {"stature": 1.52, "weight": 50.0})


def test_locks_add_the_refined_variant_unless_the_variants_are_named(man):
    locked = Design(locks=Locks({"seat_height": 0.43}))
    assert Request([man]).variants == ("unconditioned", "conditioned")
    assert Request([man], locked).variants == ("unconditioned", "conditioned", "refined")
    assert Request([man], locked, variants=["carved", "average"]).variants == ("average", "carved")


def test_a_table_brings_an_automatic_footrest_unless_one_is_given():
    supports = Support(), Support(use="dining"), Support(table=0.7), Support(use="desk", footrest=0)
    assert [each.footrest for each in supports] == [0, "auto", "auto", 0]


@pytest.mark.parametrize(("grouping", "different_chairs"), [("each", 2), ("together", 1), ("matching", 2)])
def test_everyone_gets_a_chair_in_each_grouping(studio, man, grouping, different_chairs):
    result = run(Request([SHORT, man], Design(seed=3), grouping=grouping), studio)
    heights = [result.sit(person=person).seat.height for person in (SHORT, man)]
    assert len(set(heights)) == different_chairs and heights == sorted(heights)
    assert len(result.household()) == (2 if grouping == "matching" else 0)


def test_an_error_costs_only_its_own_variant_if_the_run_keeps_going(studio, man, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.chairs.carving_blank._MAX_CROSSINGS", 0)  # any coarse seat is refused
    request = Request([man], variants=["conditioned", "carved"], chairs=[board_chair()])
    with pytest.raises(InputError, match="to be carved"):
        run(request, studio)
    result = run(request, studio, keep_going=True)
    assert result.sit("conditioned").scores and list(result.errors) == ["carved"]
    with pytest.raises(InputError, match="to be carved"):
        result.chair()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"people": []}, "at least one person"),
        ({"people": SHORT}, "people: give a list"),
        ({"chairs": [None, None]}, "needs 1, and there are 2"),
        ({"grouping": "all"}, "grouping: 'all'"),
        ({"variants": ["fitted"]}, "variant: 'fitted'"),
        ({"variants": "carved"}, "variants: give a list"),
        ({"people": [SHORT] * 25, "grouping": "matching"}, "1 to 24 people"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(fields, message):
    with pytest.raises(InputError, match=message):
        Request(**{"people": [SHORT]} | fields)


def test_a_request_keeps_its_own_copy_of_any_iterable(man):
    people = [SHORT, man]
    request = Request(people, variants=(name for name in ["average"]), chairs=None)
    people.reverse()
    assert (request.people, request.variants) == ((SHORT, man), ("average",))


def test_a_seed_that_is_to_be_carved_is_fitted_with_a_solid_seat_unless_one_was_chosen(studio, man):
    def fitted(style):
        design = Design(style={"tradition": "shaker"} | style)
        return run(Request([man], design, variants=["conditioned", "carved"]), studio).chair("conditioned")

    assert not fitted({}).tree.weave and fitted({"seat": "woven"}).tree.weave


def test_given_chairs_are_carved_and_must_suit_the_grouping(studio, man):
    chair, stool = (studio.unconditioned(Design(style={"back": back, "seat": "solid"})) for back in ("slats", "none"))
    result = run(Request([SHORT, man], grouping="together", chairs=[chair]), studio)
    assert list(result.chairs) == ["carved"] and result.chair().carving and result.chair() is result.chair(person=man)
    with pytest.raises(InputError, match="of one style"):
        run(Request([SHORT, man], grouping="matching", chairs=[chair, stool]), studio)


def test_a_run_does_not_wait_for_one_on_another_thread(studio, man):
    other = Studio(device="cpu")
    other.builder, results = studio.builder, []
    with ThreadPoolExecutor(1) as pool:
        progress = Progress(lambda *_: results or results.append(pool.submit(run, Request([man]), other).result(120)))
        run(Request([SHORT, man], grouping="together"), studio, progress)
    assert results[0].chair().tree


def test_a_safe_range_is_found_for_a_size_that_was_drafted_past_its_limit():
    chair = PartsChair(Blueprint.of(Style(), {"seat_slope": 18.0}))
    least, most = chair.parameter_ranges["seat_slope"]
    low, high = safe_range(chair, "seat_slope", Locks(), 80)
    assert least <= low < high <= most < chair.parameters["seat_slope"]
    assert safe_ranges(board_chair(), Locks(), 80) == {}
