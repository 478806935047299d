"""One person, chair or file that breaks down costs only its own record."""

from pathlib import Path

import pytest
import torch

from bodyaware_studio.cli import sit
from bodyaware_studio.errors import ResourceError


def breaking(work, when):
    def broken(*arguments, **keywords):
        if when(*arguments):
            raise ValueError("zero-size array")
        return work(*arguments, **keywords)

    return broken


@pytest.fixture
def no_body_for_ada(studio, monkeypatch):
    monkeypatch.setattr(studio.builder, "build", breaking(studio.builder.build, lambda person: person.name == "Ada"))


def test_body_carries_on(command, people_file, no_body_for_ada):
    finished = command("body", people_file, "--json", "--out", "out")
    ada, bo = finished.records
    assert (finished.status, ada["files"], len(bo["files"])) == (0, {}, 2)
    assert "zero-size array" in ada["reason"] and "achieved" not in ada
    assert "Ada: the body could not be built" in finished.err
    assert "could not be built" in command("body", people_file).out


@pytest.mark.parametrize(
    ("words", "each"),
    [
        ("sit people.csv oak.obj oak.obj --ranking r.csv --sheet s.png", 2),
        ("design people.csv --count 2 --pose relaxed", 4),
        ("design people.csv --together", 2),
    ],
)
def test_a_body_that_cannot_be_built_costs_only_its_own_sits(
    command, people_file, chair_file, no_body_for_ada, words, each
):
    finished = command(*words.split(), "--json", "--out", "out")
    assert finished.status == 0
    assert [(record["person"], record["status"]) for record in finished.records] == (
        [("Ada", "not_converged")] * each + [("Bo", "seated")] * each
    )
    assert finished.records[0]["reason"] == "the body could not be built (ValueError: zero-size array)"
    if "--ranking" in words:
        assert Path("r.csv").read_text().count("Ada,,the body could not be built") == 2


@pytest.mark.parametrize("part", ["sit_and_score", "check_tipping"])
@pytest.mark.parametrize("words", ["sit people.csv oak.obj oak.obj", "design people.csv"])
def test_a_sit_that_raises_costs_only_itself(command, people_file, chair_file, monkeypatch, words, part):
    from bodyaware_studio.design import assessment

    first = iter([True])
    monkeypatch.setattr(assessment, part, breaking(getattr(assessment, part), lambda *_: next(first, False)))
    records = command(*words.split(), "--json", "--out", "out").records
    (failed,) = (record for record in records if record["status"] != "seated")
    assert "zero-size array" in failed["reason"] and "discomfort" not in failed
    assert [len(record["files"]) for record in records] == [0 if record is failed else 3 for record in records]
    assert len(records) == 4


def test_a_search_that_raises_keeps_the_other_variants(command, people_file, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.design.run.refine", breaking(None, lambda *_: True))
    records = command("design", people_file, "--refine", "--json").records
    assert [record["status"] for record in records] == ["seated", "seated", "not_converged"] * 2
    assert records[2]["variant"] == "refined"


def test_an_export_that_raises_keeps_the_other_files(command, people_file, chair_file, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.reporting.exports.drawing.write", breaking(None, lambda *_: True))
    finished = command("sit", people_file, chair_file, "--json", "--out", "out", "--export", "drawing")
    assert [record["files"].keys() for record in finished.records] == [{"body", "chair", "contact"}] * 2
    assert "no drawing could be made (ValueError" in finished.err


def test_a_damaged_install_still_stops_the_run(command, people_file, monkeypatch):
    def damaged(*_):
        raise ResourceError("The weights are damaged.")

    monkeypatch.setattr("bodyaware_studio.design.studio.load_generator", damaged)
    finished = command("design", people_file)
    assert (finished.status, finished.out) == (1, "")


def test_the_reference_solver_leaves_a_full_mps_device_for_the_cpu(command, people_file, chair_file, monkeypatch):
    solve, devices = sit.sit_by_reference, []

    def out_of_memory(sitter, chair, grid, without, device):
        devices.append(device.type)
        if device.type == "mps":
            raise RuntimeError("MPS backend out of memory (MPS allocated: 9.01 GB)")
        return solve(sitter, chair, grid, without, device, max_steps=2)

    monkeypatch.setattr(sit, "choose_device", lambda name: torch.device("mps"))
    monkeypatch.setattr(sit, "sit_by_reference", out_of_memory)
    finished = command("sit", people_file, chair_file, "--solver", "reference", "--json")
    assert devices == ["mps", "cpu", "cpu"]
    assert [record["steps"] for record in finished.records] == [2, 2]
    assert finished.err.count("Carrying on with the CPU") == 1
