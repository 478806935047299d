import csv
import re
import zipfile
from pathlib import Path

import pypdf
import pytest
import trimesh

PINE = ("--style", "base=legs", "--style", "back=pad", "--style", "arms=none", "--wood", "white-pine")


@pytest.fixture
def heavy(tmp_path):
    (path := tmp_path / "heavy.csv").write_text("name,sex,stature_cm,weight_kg\nCy,male,185,140\n", encoding="utf-8")
    return path


def test_design_edit_the_program_and_sit_in_it(command, people_file):
    chosen = ("--style", "base=braced", "--style", "Arms=Open", "--wood", "walnut", "--lock", "seat_height=46cm")
    chosen += ("--style", "foot_rail=none")
    designed = command("design", people_file, "--json", "--out", "a", "--export", "program", *chosen).records
    assert [record["variant"] for record in designed[:3]] == ["unconditioned", "conditioned", "refined"]
    for record in designed:
        assert (record["style"]["base"], record["style"]["arms"], record["wood"]) == ("braced", "open", "walnut")
        assert record["dimensions_mm"]["seat_height"] == pytest.approx(460, abs=2) and record["unmet_locks"] == []
        assert record["structure"]["holds"] and 3 < record["structure"]["mass_kg"] < 15
    program = Path(designed[2]["files"]["program"])
    again = command("sit", people_file, program, "--json").records[0]
    assert (again["discomfort"], again["structure"]) == (designed[2]["discomfort"], designed[2]["structure"])

    Path("lower.txt").write_text(re.sub(r"seat_height = \S+", "seat_height = 410", program.read_text("utf-8")), "utf-8")
    lower = command(
        "sit", people_file, "lower.txt", "--json", "--out", "b", "--export", "parts", "--export", "cut-list"
    ).records[0]
    assert lower["dimensions_mm"]["seat_height"] == pytest.approx(410, abs=2)
    parts = trimesh.load_scene(lower["files"]["parts"]).geometry
    assert all(mesh.is_volume for mesh in parts.values()) and sum(name.startswith("seat") for name in parts) == 1
    rows = list(csv.DictReader(Path(lower["files"]["cut-list"]).read_text("utf-8-sig").splitlines()))
    assert sum(int(row["quantity"]) for row in rows) == len(parts) and "walnut" in {row["material"] for row in rows}


@pytest.mark.parametrize("mesh_format", ["glb", "obj", "ply", "stl", "3mf"])
def test_a_chair_that_fails_says_so_in_every_file(command, heavy, mesh_format):
    Path("thin.txt").write_text(
        "format = bodyaware-chair/1\nbase = legs\nback = slats\narms = none\nwood = ash\nleg_size = 20\n"
        "seat_height = 460\nseat_depth = 440\nseat_width = 480\nseat_slope = 2\n",
        encoding="utf-8",
    )
    kinds = ("program", "cut-list", "drawing", "dxf", "svg", "report", "parts", "model") if mesh_format == "glb" else ()
    options = [word for kind in kinds for word in ("--export", kind)]
    finished = command("sit", heavy, "thin.txt", "--json", "--out", "a", "--format", mesh_format, *options)
    (record,) = finished.records
    assert finished.status == 0 and "FAILS" in finished.err and re.search("It would hold with .*leg size", finished.err)
    assert not record["structure"]["holds"] and record["structure"]["utilisation"] > 1
    for path in (Path(record["files"][kind]) for kind in ("chair", *kinds)):
        if path.suffix == ".pdf":
            assert "FAILS" in pypdf.PdfReader(path).pages[0].extract_text()
        else:
            assert b"FAILS" in (zipfile.ZipFile(path).comment if path.suffix == ".3mf" else path.read_bytes()), path
    assert command("sit", heavy, record["files"]["chair"], "--json").records[0]["status"] == "seated"


def test_every_variant_is_sized_for_a_heavy_sitter(command, heavy):
    for record in command("design", heavy, "--json", *PINE).records:
        assert record["structure"]["holds"] and record["structure"]["rated_kg"] >= 140
        assert record["tipping_precheck"] == "passes"


def test_ranges_are_given_for_the_last_variant(command, heavy):
    first, last = command("design", heavy, "--json", "--ranges", "--style", "base=legs", "--style", "back=none").records
    assert "ranges" not in first and last["ranges"].keys() == last["proportions"].keys()
    assert 20 < last["ranges"]["leg_size"][0] <= last["proportions"]["leg_size"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--style", "base=rocker"), "not one of legs"),
        (("--style", "apron"), "NAME=VALUE"),
        (("--style", "back=none", "--style", "headrest=pad"), "needs a back"),
        (("--wood", "teak"), "invalid choice"),
        (("--lock", "leg_size=2"), "outside 12 mm to 58 mm"),
        (("--lock", "legs=20"), "not one of seat_height"),
        (("--generator", "points", "--lock", "leg_size=30"), "only the parts generator"),
        (("--blend", "x"), "a seed"),
        (("--blend", "3:2"), "outside 0 to 1"),
    ],
)
def test_a_bad_edit_is_refused(command, people_file, options, cause):
    finished = command("design", people_file, *options)
    assert (finished.status, finished.out) == (2, "") and cause in finished.err
