from pathlib import Path

import pypdf
import pytest

from tests.price_lists import fill_in


@pytest.fixture
def prices(command):
    assert command("prices", "prices.csv").status == 0
    return Path("prices.csv")


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


def test_a_filled_list_is_kept_and_prices_the_records_and_the_pages(command, prices):
    fill_in(prices)
    filled, again = prices.read_bytes(), command("prices", prices)
    assert again.status == 2 and "exists already" in again.err and prices.read_bytes() == filled
    Path("kim.csv").write_text("name,stature_cm\nKim,170\n")
    exports = ("--out", "out", "--export", "quote", "--export", "program")
    run = command("design", "kim.csv", "--prices", prices, "--json", *exports)
    price, files = (run.records[1][name] for name in ("price", "files"))
    assert sum(line["cost"] for line in price["lines"]) == pytest.approx(price["materials"] + price["labour"], abs=0.2)
    assert price["total"] == pytest.approx(1.2 * price["net"], abs=0.01) and not run.err
    assert f"Total £{price['total']:,.2f}" in text_of(files["quote"])

    words = ("sit", "kim.csv", files["program"], "--prices", prices)
    (six,) = command(*words, "--copies", 6, "--json", "--out", "out", "--export", "proposal").records
    assert six["price"]["total"] < price["total"] and six["price"]["order"]["chairs"] == 6
    proposal = text_of(six["files"]["proposal"])
    assert f"Total for 6 chairs £{six['price']['order']['total']:,.2f}" in proposal
    assert "from <b>Oak & Co" in proposal and "Half is due" in proposal and "argin" not in proposal
    assert f"{price['total']:.2f}" in command(*words).out


def test_an_empty_price_is_named_once_and_gives_no_total(command, prices, people_file):
    fill_in(prices, leaving=("labour", "walnut"))
    run = command("design", people_file, "--prices", prices, "--json")
    assert run.status == 0 and run.err.count("gives nothing for labour.") == 1
    assert all(record["price"]["total"] is None and record["price"]["missing"] == ["labour"] for record in run.records)


def test_a_set_has_one_proposal_with_each_chair_and_the_total(command, prices, people_file):
    fill_in(prices)
    words = ("--matching", "--personal", "--prices", prices, "--json", "--out", "out", "--export", "set-proposal")
    ada, bo = (each for each in command("design", people_file, *words).records if each["variant"] == "conditioned")
    assert ada["files"]["set-proposal"] == bo["files"]["set-proposal"]
    total, text = ada["price"]["order"]["total"], text_of(ada["files"]["set-proposal"])
    assert total == pytest.approx(ada["price"]["total"] + bo["price"]["total"], abs=0.02)
    assert all(f"£{amount:,.2f}" in text for amount in (ada["price"]["net"], bo["price"]["net"], total))
    assert "A set for Ada and Bo" in text and text.count("What was changed for you") == 2
    assert text.count("Agreed by the client") == 1 and "96.0 kg" not in text


def test_a_mesh_is_priced_as_its_plywood_version(command, prices, chair_file):
    fill_in(prices)
    Path("kim.csv").write_text("name,stature_cm\nKim,170\n")
    words = ("sit", "kim.csv", chair_file, "--prices", prices, "--json")
    bare = command(*words)
    assert bare.records[0]["price"]["total"] is None and "plywood version" in bare.err
    ribs = command(*words, "--out", "out", "--export", "cnc", "--export", "cnc-quote", "--clearance-mm", 0.3)
    (record,) = ribs.records
    assert record["price"] == record["cnc"]["price"] and "no price" not in ribs.err
    assert f"£{record['price']['total']:,.2f}" in text_of(record["files"]["cnc-quote"])
    assert "slots of 18.3" in Path(record["files"]["cnc"]).read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--prices", "people.csv"], "no row has the headers item, unit and price"),
        (["--copies", "6"], "--copies needs --prices"),
        (["--clearance-mm", "nan"], "clearance"),
        (["--tradition", "shaker", "--style", "back=bow"], "back=bow cannot go with tradition=shaker, which"),
        (["--style=arms=open", "--style=seat=woven", "--style=base=sled"], "base=sled cannot go with seat=woven,"),
        (["--tradition", "Arts & Crafts", "--style", "tradition=danish"], "arts-and-crafts contradicts"),
        (["--tradition", "windsor", "--generator", "points"], "Use parts"),
    ],
)
def test_options_that_cannot_be_met_are_refused(command, people_file, words, message):
    run = command("design", people_file, *words)
    assert run.status == 2 and message in run.err and not run.out
