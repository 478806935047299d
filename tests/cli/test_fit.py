import re
from pathlib import Path

import pypdfium2
import pytest
import trimesh

from bodyaware_studio import api
from bodyaware_studio.chairs.adapted_chair import with_legs
from bodyaware_studio.design.adapt import Changes

BOARD = "board:seat_height=480,seat_depth=460"


def text_of(path):
    with pypdfium2.PdfDocument(path) as document:
        assert len(document) == 1
        return " ".join(document[0].get_textpage().get_text_range().split())


def test_fit_prints_the_original_as_sit_does_and_then_the_fitted_chair(command, people_file, chair_file):
    sat = command("sit", people_file, chair_file, "--json").records
    records = command("fit", people_file, chair_file, "--json", "--out", "out", "--format", "ply").records
    assert [(each["person"], each["variant"]) for each in records] == [
        (person, variant) for person in ("Ada", "Bo") for variant in ("original", "fitted")
    ]
    for by_sit, original, fitted in zip(sat, records[::2], records[1::2], strict=True):
        assert original["discomfort"] == by_sit["discomfort"] > fitted["discomfort"]
        assert fitted["chair"] == chair_file and fitted["strength_precheck"] == "unchecked"
        assert " mm " in fitted["fitted"] and "fitted" not in original
    assert len({each["files"]["chair"] for each in records}) == 3  # the original's is written once
    assert all(Path(path).is_file() for each in records for path in each["files"].values())


def test_locks_are_held_or_named(command, people_file, chair_file):
    done = command("fit", people_file, chair_file, "--lock", "seat_height=430", "--lock", "leg_size=40", "--json")
    for fitted in done.records[1::2]:
        assert fitted["dimensions_mm"]["seat_height"] == pytest.approx(430, abs=2)
        assert fitted["unmet_locks"] == ["leg_size"]
    assert "Ada, oak.obj, fitted: Leg size cannot be held" in done.err


def test_a_group_shares_one_fitted_chair(command, people_file, chair_file):
    _, ada, _, bo = command("fit", people_file, chair_file, "--together", "--json", "--out", "out").records
    assert ada["dimensions_mm"] == bo["dimensions_mm"] and ada["files"]["chair"] == bo["files"]["chair"]


def test_a_program_is_fitted_and_carved_as_parts(command, studio, man, tmp_path):
    subject = api.Subject(
        [studio.sit(man, studio.unconditioned(api.Design(seed=3, style={"seat": "solid"})))], ["pattern"]
    )
    api.export("program", tmp_path / "pattern.txt", subject)
    (tmp_path / "ada.csv").write_text("name,sex,stature_cm\nAda,female,152\n", encoding="utf-8")
    exports = "--export", "shop", "--export", "program"
    records = command("fit", "ada.csv", "pattern.txt", "--carve", "--json", "--out", "out", *exports).records
    assert [each["variant"] for each in records] == ["original", "fitted", "carved"] and "carved_mm" in records[2]
    for each in records[1:]:
        assert each["strength_precheck"] == "passes" and each["style"] == records[0]["style"]
        assert each["fitted"] and Path(each["files"]["shop"]).is_file()
    (again,) = command("sit", "ada.csv", records[1]["files"]["program"], "--json").records
    assert again["discomfort"] == pytest.approx(records[1]["discomfort"], rel=0.03)


def test_a_pose_is_taken_in_every_variant(command, people_file, chair_file):
    records = command("fit", people_file, chair_file, "--pose", "relaxed", "--json").records
    assert len(records) == 4 and all("pose_error_cm" in each for each in records)


def test_adapt_prints_the_changes_and_writes_the_same_page_each_time(command, people_file, contents):
    words = "fit", people_file, BOARD, "--adapt", "--json", "--out", "out"
    original, adapted, *_ = command(*words).records
    changes = adapted["changes"]
    assert (original["variant"], adapted["variant"]) == ("original", "adapted") and "changes" not in original
    assert list(changes) == ["front_legs_mm", "rear_legs_mm", "seat_pad_mm", "back_pad_mm", "footrest_mm"]
    assert adapted["setting"]["footrest_mm"] == changes["footrest_mm"] and any(changes.values())
    assert adapted["discomfort"] < original["discomfort"]
    page = text_of(adapted["files"]["adaptation"])
    assert all(f"{abs(mm)} mm" in page for mm in changes.values() if mm)
    assert "Tipping is not checked" in page and "Tipping is not checked" in adapted["fitted"]
    written = contents()
    assert command(*words).status == 0 and contents() == written


def test_an_adapted_glb_keeps_its_parts_and_names_the_pad(command, tmp_path):
    chair = api.board_chair(seat_depth=0.55).surface
    frame = trimesh.Trimesh(chair.vertices, chair.faces)
    frame.visual = trimesh.visual.TextureVisuals(material=trimesh.visual.material.PBRMaterial("teak"))
    trimesh.Scene({"frame": frame}).export(tmp_path / "deep.glb")
    (tmp_path / "ada.csv").write_text("name,sex,stature_cm\nAda,female,150\n", encoding="utf-8")
    _, adapted = command("fit", "ada.csv", "deep.glb", "--adapt", "--json", "--out", "out").records
    again = api.read_chair(Path(adapted["files"]["chair"]))
    assert {"frame", "back pad"} <= {node.name for node in again.appearance.catalogue.nodes}
    assert [each["name"] for each in again.appearance.catalogue.materials] == ["teak"]
    assert 1000 * again.prepare().seat.depth == pytest.approx(adapted["dimensions_mm"]["seat_depth"], abs=10)


def test_the_table_says_what_to_do(command, people_file, chair_file):
    table = command("fit", people_file, chair_file, "--adapt", "--no-pads", "--no-cutting", "--inches").out
    assert re.search(r"footrest of [\d /]+ in", table) and "Its strength is not checked." in table
    assert "pad" not in table and "Cut" not in table


@pytest.mark.parametrize(
    "options",
    [
        ["--lock", "seat_height=400", "--adapt"],
        ["--carve", "--adapt"],
        ["--together", "--adapt"],
        ["--no-pads"],
        ["--solver", "reference"],
        ["--ranking", "ranks.csv"],
        ["--group"],
        ["--lock", "seat_height=4000"],
    ],
)
def test_options_that_make_no_sense_are_refused_before_anything_is_written(command, people_file, chair_file, options):
    done = command("fit", people_file, chair_file, *options, "--out", "out")
    assert done.status == 2 and options[0].strip("-") in done.err and not done.out and not Path("out").exists()


def test_a_failed_fit_does_not_stop_the_batch(command, people_file, chair_file, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.cli.fit.fit", lambda *_: 1 / 0)
    done = command("fit", people_file, chair_file, "--carve", "--json")
    assert done.status == 0 and "could not be fitted" in done.records[2]["reason"]
    assert [each["status"] for each in done.records] == ["seated", "not_converged", "not_converged"] * 2


def test_the_page_marks_cuts_and_blocks_in_inches_and_keeps_names_as_text(studio, tmp_path):
    child, chair = api.Person("<b>Mia & co", "female", {"stature": 1.3}, age=8), api.board_chair()
    original, found = studio.sit(child, chair), api.adapt(studio, chair, child, pads=False)
    tilted = with_legs(chair, original.prepared, found.base, 0.015, -0.02)
    cut = api.Adaptation(Changes(15, -20), studio.sit(child, tilted), found.base)
    api.write_adaptation_page(tmp_path / "page.pdf", original, cut, "x" * 5000, api.Units(imperial=True), "letter")
    page = text_of(tmp_path / "page.pdf")
    assert "<b>Mia & co" in page and "cut 13/16" in page and "raise 9/16" in page and "° back" in page
    assert page.index("Raise by") < page.index("cannot be undone") and "under any stretcher" in page
    assert "finger are not checked" in page and "falling off is not checked" in page
    with pytest.raises(api.InputError, match=r"\.pdf"):
        api.write_adaptation_page(tmp_path / "page.png", original, cut)


def test_the_documented_example_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"## Fitting an existing chair.*?```python\n(.*?)```", page, re.S)[1], {})
    assert "Ada: the kitchen chair" in text_of(tmp_path / "adapt.pdf")


def test_the_page_says_when_someone_cannot_sit(studio, extremes, tmp_path):
    heavy, chair = extremes[2], api.board_chair(seat_width=0.3, arm_height=0.3)
    found = api.adapt(studio, chair, heavy)
    api.write_adaptation_page(tmp_path / "page.pdf", studio.sit(heavy, chair), found)
    assert found.result.scores is None and "cannot sit" in text_of(tmp_path / "page.pdf")
