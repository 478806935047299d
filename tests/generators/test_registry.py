import pytest

from bodyaware_studio.api import Design, InputError, Locks, Request, run
from bodyaware_studio.generators.registry import GENERATORS, GeneratorSpec
from tests.generators.toy_generator import STYLE


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    monkeypatch.setitem(GENERATORS, "toy", GeneratorSpec("tests.generators.toy_generator:ToyGenerator", (STYLE,)))


def test_a_registered_generator_is_conditioned_and_exported_by_the_command_line(command, people_file, tmp_path):
    done = command("design", people_file, "--generator", "toy", "--json", "--out", "out", "--export", "drawing")
    assert done.status == 0 and all(record["status"] == "seated" for record in done.records)
    short_plain, short, tall_plain, tall = (record["dimensions_mm"]["seat_height"] for record in done.records)
    assert short_plain == tall_plain and short < short_plain < tall and tall > short + 80
    assert (tmp_path / done.records[1]["files"]["drawing"]).read_bytes().startswith(b"%PDF")


def test_its_chairs_are_locked_and_refined_with_no_more_code(studio, man):
    result = run(Request([man], Design("toy", 2, locks=Locks({"seat_width": 0.52}))), studio)
    conditioned, refined = result.sit("conditioned"), result.sit("refined")
    assert refined.seat.width == pytest.approx(0.52, abs=0.002) and not result.complaints()
    assert refined.discomfort < conditioned.discomfort


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"style": {"arms": "open"}}, "toy generator has learned no chair with arms=open"),
        ({"locks": Locks({"leg_size": 0.04})}, "only the parts generator can hold leg_size"),
        ({"back_from": 1}, "only the points generator"),
    ],
)
def test_its_entry_says_what_it_cannot_do(choice, message):
    with pytest.raises(InputError, match=message):
        Design("toy", **choice)
