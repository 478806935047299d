import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh

from bodyaware_studio.body.measurements import MEASUREMENTS
from bodyaware_studio.cli.arguments import parse
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.reporting.exports.kinds import EXPORTS


def test_body(command, people_file):
    assert "Ada" in command("body", people_file).out
    assert list(Path().iterdir()) == [Path("people.csv")]
    ada, _ = command("body", people_file, "--json", "--out", "out", "--format", "stl").records
    assert ada["entered"] == {"stature_mm": 1520, "weight_kg": 49}
    assert len(ada["achieved"]) == len(MEASUREMENTS)
    assert trimesh.load_mesh(ada["files"]["standing"]).bounds[:, 2] == pytest.approx([0, 1520], abs=1)
    assert trimesh.load_mesh(ada["files"]["seated"]).extents[2] < 1250


def test_sit_writes_contacts_that_balance_on_the_chair(command, people_file, chair_file):
    words = (
        "--json",
        "--out",
        "out",
        "--paper-loss",
        "--ranking",
        "ranking.csv",
        "--sheet",
        "sheet.png",
        "--front",
        "+z",
    )
    records = command("sit", people_file, chair_file, f"./{chair_file}", *words).records
    assert [(each["person"], each["chair"]) for each in records] == [
        (name, path) for name in ("Ada", "Bo") for path in ("oak.obj", "./oak.obj")
    ]
    record = records[-1]
    assert (record["status"], len(record["pose"]), record["weight_n"]) == ("seated", 69, pytest.approx(96 * 9.81))
    assert sum(record["load_share"].values()) == pytest.approx(1, abs=1e-5)
    assert record["dimensions_mm"]["seat_height"] == pytest.approx(440, abs=1)
    assert record["comfort_loss_kpa"] > 0
    contact = np.load(record["files"]["contact"])
    forces, positions = contact["force_n"], contact["position_m"]
    assert forces.sum(axis=0) == pytest.approx([0, record["weight_n"], 0], abs=1)
    assert np.linalg.norm(np.cross(positions - contact["centre_of_mass_m"], forces).sum(axis=0)) < 2
    assert forces[contact["support"] == "feet", 1].sum() / record["weight_n"] == pytest.approx(
        record["load_share"]["feet"], abs=0.002
    )
    chair = trimesh.load_mesh(record["files"]["chair"])
    below = TriangleTree.of(Mesh(chair.vertices, chair.faces)).cast(
        positions[(contact["support"] == "seat") & (positions[:, 2] < -0.01)] + [0, 0.01, 0], (0, -1, 0)
    )[0]
    assert below == pytest.approx(0.01, abs=1e-4)
    assert trimesh.load_mesh(record["files"]["body"]).center_mass == pytest.approx(
        contact["centre_of_mass_m"], abs=0.02
    )
    assert Path("ranking.csv").exists() and Path("sheet.png").exists()


def test_a_chair_read_backwards_is_no_error(command, people_file, chair_file):
    finished = command("sit", people_file, chair_file, "--json", "--front", "-z", "--units", "mm")
    assert finished.status == 0
    assert finished.records[0]["status"] == "cannot_sit"
    assert "discomfort" not in finished.records[0]


def test_design_is_repeatable_and_writes_every_export(command, people_file):
    words = "design", people_file, "--json", "--pose", "relaxed", "--style", "seat=solid"
    first = command(*words, "--seed", 4, "--count", 2).records
    assert [(each["person"], each["seed"], each["variant"]) for each in first] == [
        (name, seed, variant)
        for name in ("Ada", "Bo")
        for seed in (4, 5)
        for variant in ("unconditioned", "conditioned")
    ]
    people_file.write_text("name,sex,stature_cm,weight_kg\nBo,male,191,96\n")
    exports = [word for kind in EXPORTS for word in ("--export", kind)]
    again = command(*words, "--seed", 5, "--out", "out", *exports).records[-1]
    assert (again["pose"], again["pose_error_cm"]) == (first[-1]["pose"], first[-1]["pose_error_cm"])
    assert again["files"].keys() == {*EXPORTS, "contact"}
    assert all(Path(path).stat().st_size > 100 for path in again["files"].values())


def test_together_gives_everyone_one_chair(command, people_file):
    records = command(
        "design", people_file, "--json", "--together", "--lock", "seat_height=43cm", "--out", "out"
    ).records
    for variant in ("conditioned", "refined"):
        hers, his = (each for each in records if each["variant"] == variant)
        assert hers["files"]["chair"] == his["files"]["chair"]
        assert hers["status"] == his["status"] == "seated"
    assert his["dimensions_mm"]["seat_height"] == pytest.approx(430, abs=2)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("body nobody.csv", "nobody.csv"),
        ("body people.csv --format step", "--format"),
        ("body people.csv --out people.csv/inside", "people.csv"),
        ("body people.csv --body-model people.csv", "SMPL"),
        ("sit people.csv nothing.obj", "nothing.obj"),
        ("sit people.csv oak.obj --surface foam:50", "surface"),
        ("sit people.csv oak.obj --surface foam:-5:30", "thickness"),
        ("sit people.csv oak.obj --footrest-mm nan", "footrest"),
        ("sit people.csv oak.obj --up y --front +y", "--front"),
        ("design people.csv --count 0", "--count"),
        ("design people.csv --seed -1", "seed"),
        ("design people.csv --pose slouched", "pose"),
        ("design people.csv --lock colour=3", "colour"),
        ("design people.csv --export report", "--out"),
        ("train nonsense --data .", "nonsense"),
        ("evaluate body --data .", "ansur2"),
        ("desing", "desing"),
    ],
)
def test_refused_input_gets_one_message_and_status_2(command, people_file, chair_file, words, named):
    finished = command(*words.split())
    assert (finished.status, finished.out, len(finished.err.splitlines())) == (2, "", 1)
    assert named in finished.err


@pytest.mark.parametrize(
    ("words", "up", "front"),
    [
        ("--up -y --front -z", "-y", "-z"),
        ("--front -X --up -Z", "-z", "-x"),
        ("--up=-x --fro -y", "-x", "-y"),
        ("--up x", "x", None),
        ("--up +Z", "z", None),
    ],
)
def test_an_axis_may_start_with_a_minus(words, up, front):
    arguments = parse(["sit", "people.csv", "oak.obj", *words.split()])
    assert (arguments.up, arguments.front, arguments.chairs) == (up, front, ["oak.obj"])


def test_a_chair_saved_upside_down_is_read_as_described(command, people_file, chair_file):
    trimesh.load_mesh(chair_file).apply_scale([-1, -1, 1]).export("hung.obj")
    record = command("sit", people_file, "hung.obj", "--up", "-y", "--front", "+z", "--json").records[0]
    assert record["dimensions_mm"]["seat_height"] == pytest.approx(440, abs=1)


def test_help_imports_nothing_heavy():
    lines = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "bodyaware_studio", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "design" in lines.stdout
    assert not {"numpy", "torch", "PySide6"} & set(lines.stderr.split())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_the_window_says_so_and_doctor_still_answers():
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    window, doctor = (
        subprocess.run([sys.executable, "-m", "bodyaware_studio", *words], capture_output=True, text=True, env=bare)
        for words in ([], ["doctor"])
    )
    assert (window.returncode, doctor.returncode) == (2, 0)
    assert "no display" in window.stderr and "Traceback" not in window.stderr
    assert "no display" in doctor.stdout and "27 of 27 sound" in doctor.stdout
