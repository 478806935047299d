import os
import subprocess
import sys
from pathlib import Path

import pytest

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.cli.out_folder import FileSet, OutFolder
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.reporting.exports.kinds import EXPORTS


@pytest.fixture
def run(command):
    """Runs a command for a client called Kim, and gives each record's files."""

    def files(words, stature=160):
        Path("kim.csv").write_text(f"name,stature_cm\nKim,{stature}\n")
        name, *others = words.split()
        finished = command(name, "kim.csv", *others, "--out", "out", "--json")
        assert finished.status == 0
        return [{kind: Path(path).name for kind, path in record["files"].items()} for record in finished.records]

    return files


def out():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_a_second_client_gets_names_of_their_own_and_repeats_add_nothing(run):
    first = run("design --export drawing")
    assert first[0]["chair"] == "parts-0-unconditioned-chair.glb"
    assert first[1] == {
        kind: f"001-Kim-parts-0-conditioned-{kind}.{suffix}"
        for kind, suffix in {"body": "glb", "chair": "glb", "drawing": "pdf", "contact": "npz"}.items()
    }
    before = out()
    assert before.keys() == {name for files in first for name in files.values()}
    second = run("design --count 2", stature=190)
    assert second[0]["chair"] == first[0]["chair"]
    assert [files["body"][:17] for files in second] == ["001-Kim_2-parts-0"] * 2 + ["001-Kim_2-parts-1"] * 2
    both = out()
    assert before.items() <= both.items()
    assert (run("design --count 2", stature=190), run("design --export drawing"), out()) == (second, first, both)


@pytest.mark.parametrize(
    ("words", "other"),
    [("design", "design --strength 0.5"), ("design", "design --surface foam:50:35"), ("body", "body")],
)
def test_another_format_does_not_join_files_of_something_else(run, words, other):
    run(words)
    stature = 190 if words == other else 160
    assert all(name.startswith("001-Kim_2-") for name in run(f"{other} --format stl", stature)[-1].values())


def test_one_more_export_or_format_joins_its_chair(run):
    first = run("design --export cut-list")[1]
    more = run("design --export program --format stl")[1]
    assert more["contact"] == first["contact"]
    assert more["program"] == first["cut-list"].replace("cut-list.csv", "program.txt")


@pytest.mark.parametrize("words", ["design --export cut-list", "design --export program"])
def test_an_edited_file_is_left_alone(run, words):
    edited = Path("out", run("design --export cut-list")[1]["cut-list"])
    edited.write_text("with my prices")
    assert run(words)[1]["chair"].startswith("001-Kim_2-")
    assert edited.read_text() == "with my prices"


def test_a_lone_old_drawing_gets_no_new_mesh_beside_it(run):
    drawing = run("design --export drawing")[1]["drawing"]
    for name in out().keys() - {drawing}:
        Path("out", name).unlink()
    assert run("design", stature=190)[1]["chair"].startswith("001-Kim_2-")


@pytest.mark.parametrize("words", ["sit oak.obj", "sit oak.obj --solver reference"])
def test_a_changed_chair_file_replaces_nothing(run, chair_file, monkeypatch, words):
    monkeypatch.setattr("bodyaware_studio.simulation.reference._MIN_GAIN", 10)  # a rough sit will do
    (first,), before = run(words), out()
    write_mesh(Path(chair_file), plain_chair(0.48, 0.42).surface)
    (second,) = run(words)
    assert before.items() <= out().items() and not set(first.values()) & set(second.values())
    if "reference" not in words:
        assert (second["chair"], second["body"]) == ("01-oak_2-chair.glb", "001-Kim-01-oak_2-body.glb")


def test_an_input_in_the_folder_is_not_overwritten(command):
    Path("parts-0-unconditioned-cut-list.csv").write_text(people := "name,stature_cm\nKim,160\n")
    assert command("design", "parts-0-unconditioned-cut-list.csv", "--out", ".", "--export", "cut-list").status == 0
    assert Path("parts-0-unconditioned-cut-list.csv").read_text() == people


def test_every_export_is_recognised_by_a_later_process(tmp_path, monkeypatch):
    """No date, random identifier or order of a set may make a repeated command pile up copies."""
    monkeypatch.chdir(tmp_path)
    Path("kim.csv").write_text("name,stature_cm\nKim,160\n")
    words = ["design", "kim.csv", "--out", "out", "--format", "3mf", "--style", "seat=solid"]
    words += [f"--export={kind}" for kind in EXPORTS]
    runs = []
    for seed in "14":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "bodyaware_studio", *words], env=environment, check=True)
        runs.append(out())
    assert len(runs[0]) == 2 * (len(EXPORTS) + 1)
    assert runs[0].keys() == runs[1].keys()


def test_a_name_taken_meanwhile_by_another_run_is_left_to_it(tmp_path):
    def write(draft):
        (tmp_path / "a-program.txt").write_text("theirs")
        draft.write_text("ours")

    name, _ = OutFolder(tmp_path, "glb").place("a", [FileSet("", {"program": write}, ["program"])])
    assert name == "a_2"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a-program.txt": "theirs",
        "a_2-program.txt": "ours",
    }


def test_long_names_in_any_script_fit_a_file_name(command, chair_file):
    Path("people.csv").write_text(f"name,stature_cm\n{'林' * 50},160\n", encoding="utf-8")
    chair = Path(chair_file).rename(f"{'椅' * 50}.obj")
    assert command("sit", "people.csv", chair, "--out", "out").status == 0
    assert len(out()) == 3
