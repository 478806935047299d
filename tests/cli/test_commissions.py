import shutil

import pypdf
import pytest
import trimesh
from PIL import Image


def pages(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


def test_a_matching_set(command, people_file, tmp_path):
    done = command(
        "design", people_file, "--matching", "--use", "dining", "--wood", "walnut", "--lock", "back_angle=100",
        "--json", "--out", "o", "--set-picture", "set.png",
    )  # fmt: skip
    for variant in ("conditioned", "refined"):
        ada, bo = (record for record in done.records if record["variant"] == variant)
        styles = [each["style"] | {"foot_rail": ""} for each in (ada, bo)]  # only a short sitter may need a rail
        assert (styles[0], ada["wood"], ada["unmet_locks"]) == (styles[1], "walnut", [])
        tops = [trimesh.load_mesh(record["files"]["chair"]).bounds[1, 1] for record in (ada, bo)]
        assert tops[0] == pytest.approx(tops[1], abs=0.002)
        assert bo["dimensions_mm"]["seat_depth"] > ada["dimensions_mm"]["seat_depth"] + 40
    with Image.open(tmp_path / "set.png") as picture:
        assert picture.width == 1400


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["design", "--matching", "--together"], "not allowed with"),
        (["design", "--set-picture", "a.png"], "needs --matching"),
        (["design", "--matching", "--set-picture", "a.png", "--sheet", "a.png"], "the same file"),
        (["sit", "board:seat_height=45"], "seat_height of 45 mm is outside"),
        (["sit", "board:450x420"], "NAME=VALUE"),
        (["sit", "board:leg_size=30"], "'leg_size' is not one of"),
    ],
)
def test_refusals(command, people_file, words, cause):
    done = command(words[0], people_file, *words[1:])
    assert (done.status, done.out) == (2, "") and cause in done.err


def test_a_set_has_a_limit(command, tmp_path):
    (tmp_path / "many.csv").write_text("stature_cm\n" + "170\n" * 25)
    assert "1 to 24 people" in command("design", "many.csv", "--matching").err


def test_the_proposal_is_two_pages_and_discreet(command, tmp_path):
    name = "=1+1 <b>" + " Long" * 40
    (tmp_path / "a.csv").write_text(f"name,sex,stature_cm,weight_kg,waist_cm\n{name},male,180,143,137\n")

    def proposals(*options):
        done = command("design", "a.csv", "--json", "--out", "o", "--export", "proposal", *options)
        return [pages(record["files"]["proposal"]) for record in done.records]

    plain, fitted = proposals("--page", "letter")
    assert len(plain) == len(fitted) == 2 and "=1+1 <b>" in fitted[0]
    assert "Made to fit you" in fitted[1] and "changed for you" in fitted[1] and "changed for you" not in plain[1]
    assert not any(word in " ".join(fitted) for word in ("143", "1370", "waist", "hurt", "sitter of up to"))
    assert "weight 143.0 kg, waist 1370 mm" in proposals("--personal")[1][1]
    failing = proposals("--style", "base=legs", "--lock", "leg_size=20", "--wood", "white-pine")[1]
    assert "Not to be built" in failing[0] and "holds you" not in failing[1]


def test_boards_groups_and_captions(command, people_file, chair_file, tmp_path):
    for folder in ("a very long name for a folder of chairs/old", "a very long name for a folder of chairs/new"):
        (tmp_path / folder).mkdir(parents=True)
        shutil.copy(chair_file, folder)
    chairs = [*map(str, sorted(tmp_path.glob("*/*/oak.obj"))), "board:seat_height=38,5cm, seat_depth=400"]
    *sits, last = command("sit", people_file, *chairs, "--group", "--json", "--out", "o", "--export", "report").records
    assert [record["chair"] for record in sits[:3]] == chairs
    assert sits[2]["dimensions_mm"]["seat_height"] == pytest.approx(385, abs=1)
    assert "new/oak.obj" in (page := pages(sits[0]["files"]["report"])[0]) and "very long" not in page
    assert [each["share_fitted"] for each in last["group"]["sizes"]] == [0.5, 1.0]
    assert {each["chair"] for each in last["group"]["chairs"]} == set(chairs)
    assert "very long" not in command("sit", people_file, *chairs, "--group").out


def test_measuring(command, people_file):
    assert command("measuring-sheet", "sheet.pdf", "--page", "letter", "--inches").status == 0
    assert len(pypdf.PdfReader("sheet.pdf").pages[0].images) == 8
    (page,) = pages("sheet.pdf")
    assert "Seated hip breadth" in page and " lb " in page
    assert command("measuring-sheet", people_file).status == 2 and people_file.read_text().startswith("name")
    advice = command("design", people_file, "--measure-next", "--json").records[1]["measure_next"]
    assert advice["measurement"] == max(advice["moves_mm"], key=advice["moves_mm"].get) not in ("stature", "weight")
