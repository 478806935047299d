"""A padded chair's fabric, foam and rocking, as the command line reports them."""

from pathlib import Path

import pypdf
import pytest

from bodyaware_studio.chairs.foam import BOTTOMED_OUT

ARMCHAIR = ("--use", "lounge", "--style", "arms=upholstered")


@pytest.fixture
def client(tmp_path):
    (path := tmp_path / "client.csv").write_text("name,sex,stature_cm,weight_kg\nBo,male,180,110\n", encoding="utf-8")
    return path


@pytest.fixture
def program(command, client):
    """Return a function that writes the armchair's program with some settings changed."""
    made = command(
        "design", client, *ARMCHAIR, "--fabric", "Tan leather", "--export", "program", "--out", ".", "--json"
    )
    lines = Path(made.records[-1]["files"]["program"]).read_text(encoding="utf-8").splitlines()

    def changed(**settings):
        kept = [line for line in lines if line.split(" ")[0] not in settings]
        Path("chair.txt").write_text("\n".join([*kept, *map(" = ".join, settings.items())]), encoding="utf-8")
        return "chair.txt"

    return changed


def test_the_fabric_changes_nothing_else_and_a_hard_chair_has_none(command, client):
    plain, velvet = (
        command("design", client, *ARMCHAIR, *fabric, "--json").records[-1]
        for fabric in ((), ("--fabric", "navy-velvet"))
    )
    assert (plain["fabric"], velvet["fabric"]) == ("rust-linen", "navy-velvet")
    assert {name for name in plain if plain[name] != velvet[name]} <= {"fabric", "seconds"}
    hard = command("design", client, "--fabric", "navy-velvet", "--json").records[-1]
    assert not hard.keys() & {"fabric", "upholstery", "seat_foam", "rocking"}
    refused = command("design", client, "--fabric", "chintz")
    assert refused.status == 2 and "rust-linen" in refused.err


def test_the_record_and_the_table_list_every_layer(command, client, program):
    foam = {"seat_foam": "100", "seat_ild": "50", "top_foam": "25", "top_ild": "28", "insert_width": "240"}
    chair = program(**foam, insert_ild="34", back_foam="50", back_ild="21", arm_foam="25", arm_ild="40")
    (record,) = command("sit", client, chair, "--json").records
    layers = [(each["where"], each["thickness_mm"], each["ild"]) for each in record["upholstery"]]
    assert layers == [("seat", 25, 28), ("seat", 75, 50), ("back", 50, 21), ("arms", 25, 40)]
    insert = record["upholstery"][1]["insert"]
    assert (record["fabric"], insert["ild"], insert["width_mm"]) == ("tan-leather", 34, 240)
    assert "seat, 25 mm of ILD 28 on 75 mm of ILD 50, with an insert of ILD 34" in command("sit", client, chair).out


def test_a_sitter_who_bottoms_out_is_told_everywhere(command, client, program):
    chair = program(seat_foam="25", seat_ild="12", top_foam="0", insert_width="0")
    done = command("sit", client, chair, "--json")
    assert done.records[0]["seat_foam"]["bottoms_out"] and done.records[0]["seat_foam"]["compression"] > BOTTOMED_OUT
    assert "bottoms out" in done.err
    assert "bottoms out" in command("sit", client, chair, "--export", "proposal", "--out", "out").out
    pages = pypdf.PdfReader(next(Path("out").glob("*proposal.pdf"))).pages
    proposal = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "bottoms out" in proposal and "without being pressed flat" not in proposal


def test_the_table_says_how_a_rocker_rocks(command, client):
    rocker = ("design", client, "--use", "lounge", "--style", "rockers=pair")
    period = command(*rocker, "--json").records[-1]["rocking"]["period_s"]
    assert float(command(*rocker).out.rpartition("period ")[2].split()[0]) == pytest.approx(period, abs=0.06)
