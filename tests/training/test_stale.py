"""The stages' bookkeeping, with stand-ins that publish a digest of what they were given."""

import json

import numpy as np
import pytest

from bodyaware_studio.errors import InputError
from bodyaware_studio.generators.registry import GENERATORS
from bodyaware_studio.shipped import FOLDER_VARIABLE, card_path, weights_path
from bodyaware_studio.training import stages
from bodyaware_studio.training.recipes import DEFAULT_STAGES, RECIPES, SHIPPED
from bodyaware_studio.training.run import Run
from bodyaware_studio.versions import VERSIONS

CONDITIONING = [stage for stage in DEFAULT_STAGES if stage.endswith(("-conditioning", "-pose", "-paper"))]
PAPER = [stage for stage in DEFAULT_STAGES if stage.endswith("-paper")]


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Return a function that trains and lists the stages that ran. `train.made` lists those that made a checkpoint."""
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    for survey in ("ansur2", "nhanes", "children"):
        (tmp_path / survey).mkdir()
        for name in ("female.csv", "male.csv", "all-ages.csv", "snyder1977.csv"):
            (tmp_path / survey / name).write_text("1")
    ran = []

    def stage(run):
        def make():
            go.made.append(run.stage)
            return {"inputs": np.frombuffer(json.dumps([run.inputs, go.noise]).encode(), np.uint8)}

        ran.append(run.stage)
        checkpoint = "population-bodies" if run.stage in ("population", "slices") else f"{run.stage}-0-sits"
        content = run.cached_arrays(checkpoint, make)
        if run.stage == go.stops_in:
            raise KeyboardInterrupt
        for resource in RECIPES[run.stage].makes:
            run.publish(resource, content, "", {})

    def go(*named, restart=False, **settings):
        ran.clear()
        go.made = []
        stages.train(Run(tmp_path, tmp_path, **settings), list(named), restart)
        return ran

    go.stops_in, go.noise = None, 0
    for name in RECIPES:
        monkeypatch.setitem(stages.STAGES, name, stage)
    return go


def test_the_recipes_make_each_resource_once_and_read_only_what_is_made_before():
    made = [f"{name}-generator" for name in GENERATORS if f"{name}-generator" not in RECIPES]  # made elsewhere
    for recipe in RECIPES.values():
        assert set(recipe.reads) <= set(made)
        made += recipe.makes
    assert len(made) == len(set(made)) and RECIPES.keys() == stages.STAGES.keys()


def test_an_empty_folder_is_filled_and_then_nothing_is_stale(train):
    assert train() == DEFAULT_STAGES and all(weights_path(name).exists() for name in SHIPPED)
    assert train() == []
    assert train(restart=True) == DEFAULT_STAGES and len(train.made) == len(DEFAULT_STAGES) - 1  # two share the bodies


@pytest.mark.parametrize(
    ("version", "stale"),
    [
        ("score", CONDITIONING),
        ("paper's loss", PAPER),
        ("moulds", [stage for stage in DEFAULT_STAGES if stage.startswith(("implicit", "points"))]),
        ("body", ["population", "slopes", "slices", *CONDITIONING]),
    ],
)
def test_a_change_of_code_reruns_exactly_the_stages_after_it(train, monkeypatch, version, stale):
    train()
    monkeypatch.setitem(VERSIONS, version, VERSIONS[version] + 1)
    assert train() == stale and train.made == [stage for stage in stale if stage != "slices"]
    assert train() == []


def test_other_data_or_another_file_reruns_what_reads_it(train, tmp_path):
    train()
    (tmp_path / "nhanes" / "notes.csv").write_text("2")
    assert train() == []
    (tmp_path / "nhanes" / "female.csv").write_text("2")
    assert train() == ["population", "slopes", "slices", *CONDITIONING]
    train.noise = 1
    assert train("implicit-pose", "tetrahedra", restart=True) == ["implicit-pose", "tetrahedra"]
    assert train() == PAPER


def test_a_damaged_file_that_comes_back_the_same_stales_nothing_more(train):
    train()
    weights_path("parts-generator").write_bytes(b"")
    assert train() == ["parts-generator"]


def test_a_stopped_run_resumes_and_its_clock_goes_on(train, tmp_path):
    train.stops_in = "parts-pose"
    with pytest.raises(KeyboardInterrupt):
        train()
    (tmp_path / "parts-pose.seconds").write_text("500")
    train.stops_in = None
    assert train()[0] == "parts-pose" and "parts-pose" not in train.made
    assert json.loads(card_path("parts-pose-warp").read_text())["training_seconds"] >= 500


@pytest.mark.parametrize("settings", [{"seed": 1}, {"effort": 2.0}])
def test_checkpoints_of_other_settings_are_neither_learned_from_nor_lost(train, settings):
    train("population")
    with pytest.raises(InputError, match="other settings"):
        train("slices", **settings)
    assert train("slices", restart=True, **settings) == train.made == ["slices"]


def test_a_restart_removes_only_checkpoints(train, tmp_path):
    train()
    (tmp_path / "parts-pose-notes.txt").touch()
    before = {path.name for path in tmp_path.iterdir()}
    stages._forget(tmp_path, ["parts-pose"])
    assert before - {path.name for path in tmp_path.iterdir()} == {
        f"parts-pose{ending}" for ending in (".done", ".inputs", ".seconds", "-0-sits.safetensors")
    }
