import csv
from pathlib import Path

import pypdf
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.geometry.mesh import box, join
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.reporting.wording.structure import export_warning


def first_page(path):
    return " ".join(pypdf.PdfReader(path).pages[0].extract_text().split())


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


@pytest.fixture
def mistyped(tmp_path):
    (tmp_path / "a.csv").write_text("name,stature_cm,popliteal_height_cm\nAda,155,53\nBo,180,\n")
    return "a.csv"


def test_every_record_says_what_was_not_met(command, mistyped, chair_file, tmp_path, monkeypatch):
    ada, bo = (record["unmet"] for record in command("body", mistyped, "--json").records)
    assert "popliteal_height" in ada and bo == []
    write_mesh(tmp_path / "narrow.obj", plain_chair(0.44, 0.42, 0.23, 100, 0.2).surface)
    records = command("sit", mistyped, chair_file, "narrow.obj", "--json", "--units", "m", "--ranking", "r.csv").records
    assert [record["status"] for record in records[:2]] == ["seated", "cannot_sit"]
    assert [record["unmet"] for record in records] == [ada, ada, bo, bo]
    assert {row["person"] for row in rows_of("r.csv") if "530 mm entered" in row["unmet"]} == {"Ada"}
    assert [record["unmet"] for record in command("design", mistyped, "--json").records] == [ada, ada, bo, bo]

    def break_down(*_):
        raise ValueError("broken")

    monkeypatch.setattr("bodyaware_studio.cli.sit.assess", break_down)
    monkeypatch.setattr("bodyaware_studio.cli.sit.sit_by_reference", break_down)
    for solver in ("default", "reference"):
        records = command("sit", mistyped, chair_file, "--json", "--solver", solver).records
        assert [(each["status"], each["unmet"]) for each in records] == [("not_converged", ada), ("not_converged", bo)]


@pytest.mark.parametrize("words", [["body"], ["sit", "board:"]])
def test_a_table_gives_the_size_that_was_used(command, mistyped, words):
    _, ada, bo = command(words[0], mistyped, *words[1:]).out.splitlines()
    assert "popliteal height (530 mm entered, 4" in ada and "Not met" not in bo


def test_legs_that_do_not_fit_are_in_the_record_and_the_table(command, people_file):
    words = ("sit", people_file, "board:seat_height=700", "board:seat_height=440", "--use", "dining")
    advice = [record["advice"] for record in command(*words, "--json").records]
    assert [each["legs_fit"] for each in advice] == [each["under_table_mm"] <= 705 for each in advice]
    assert [each["legs_fit"] for each in advice] == [False, True] * 2
    lines = command(*words, "--group").out.splitlines()
    assert ["legs do not fit" in line for line in lines[1:5]] == [True, False] * 2


def on_plinth(front):
    """Return a chair whose base ends that far behind the seat's front edge."""
    seat, back = box((-0.25, 0.41, -0.44), (0.25, 0.44, 0)), box((-0.25, 0.41, -0.47), (0.25, 0.9, -0.44))
    return join([seat, back, box((-0.3, 0, -0.8), (0.3, 0.41, -front))])


def test_a_mesh_that_tips_only_under_a_heavy_sitter_says_so_everywhere(command, studio, tmp_path):
    heavy = Person("Heavy", "male", {"stature": 1.9, "weight": 175.0})
    tried = (studio.sit(heavy, MeshChair(on_plinth(mm / 1000))) for mm in range(30, 70))
    borderline = next(result for result in tried if result.warning and not export_warning(result))
    write_mesh(tmp_path / "tips.obj", borderline.chair.surface)
    write_mesh(tmp_path / "stands.obj", on_plinth(0.0))
    (tmp_path / "a.csv").write_text("name,sex,stature_cm,weight_kg\nHeavy,male,190,175\nLight,male,175,70\n")
    exports = ("--export", "proposal", "--export", "report", "--export", "drawing")
    frame = ("--units", "m", "--up", "y", "--front", "+z")
    words = ("sit", "a.csv", "tips.obj", "stands.obj", *frame, "--group", "--ranking", "r.csv")
    lines = command(*words).out.splitlines()
    assert ["it tips" in line for line in lines[1:5]] == [True, False, False, False]
    assert "stands.obj" in lines[7] and "tips.obj" in lines[8] and "FAILS the tipping check for 1" in lines[8]
    assert [(row["rank"], row["person"]) for row in rows_of("r.csv") if "it tips" in row["warning"]] == [("2", "Heavy")]
    under_heavy, _, under_light, _, group = command(*words, "--json", "--out", "o", *exports).records
    assert [chair["fails_under"] for chair in group["group"]["chairs"]] == [0, 1]
    for kind in exports[1::2]:
        assert "it tips" in first_page(under_heavy["files"][kind])
        assert "it tips" not in first_page(under_light["files"][kind])


def test_each_of_a_couples_packs_bears_its_clients_name(command, people_file):
    done = command("design", people_file, "--matching", "--json", "--out", "o", "--export", "shop")
    packs = {each["person"]: each["files"]["shop"] for each in done.records if each["variant"] == "conditioned"}
    for name, path in packs.items():
        assert pypdf.PdfReader(path).metadata.title.startswith(f"{name}: ") and f"{name}: " in first_page(path)
    assert list(packs) == ["Ada", "Bo"]


def test_a_shared_chairs_list_is_shared_only_by_those_who_need_nothing_more(command, tmp_path):
    (tmp_path / "a.csv").write_text("name,stature_cm\nAda,150\nBo,190\nCy,192\n")
    done = command("design", "a.csv", "--use", "dining", "--json", "--out", "o", "--export", "cut-list")
    ada, bo, cy = (record["files"] for record in done.records if record["variant"] == "unconditioned")
    assert ada["chair"] == bo["chair"] and ada["cut-list"] != bo["cut-list"] == cy["cut-list"]
    for files, client, has_footrest in ((ada, "Ada", True), (bo, "", False)):
        rows = rows_of(files["cut-list"])
        assert {row["client"] for row in rows} == {client}
        assert any("footrest" in row["part"] for row in rows) == has_footrest


def test_inches_reach_the_table_and_its_explanations(command, people_file):
    out = command("design", people_file, "--use", "desk", "--inches", "--explain").out
    assert "height in" in out and " in " in out.split("\n", 1)[1] and " mm" not in out
