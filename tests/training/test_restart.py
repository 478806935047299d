"""The stages' bookkeeping, with stand-ins that note which teacher each stage learns from."""

import itertools

import pytest

from bodyaware_studio.errors import InputError
from bodyaware_studio.training import stages
from bodyaware_studio.training.run import Run

PAIRS = [
    ("implicit-generator", "points-generator", "moulded-corpus.pt"),
    ("points-generator", "implicit-generator", "moulded-corpus.pt"),
    ("slices", "population", "population-bodies.safetensors"),
    ("population", "slices", "population-bodies.safetensors"),
]


@pytest.fixture(params=PAIRS, ids=lambda pair: pair[0])
def pair(request, tmp_path, monkeypatch):
    """Two stages that share a checkpoint, and a way to train that gives its edition for each stage that ran."""
    *names, shared = request.param
    editions, learned = itertools.count(1), {}

    def stage(run):
        if not (tmp_path / shared).exists():
            (tmp_path / shared).write_text(str(next(editions)))
        if not (own := tmp_path / f"{run.stage}-last.pt").exists():
            own.write_text((tmp_path / shared).read_text())
        learned[run.stage] = int(own.read_text())

    def train(*chosen, restart=False, **settings):
        learned.clear()
        stages.train(Run(tmp_path, tmp_path, **settings), list(chosen), restart)
        return list(learned.values())

    for name in names:
        monkeypatch.setitem(stages.STAGES, name, stage)
    return *names, train


def test_a_restart_makes_the_shared_checkpoint_again_and_only_once(pair):
    one, other, train = pair
    assert train(one, other) == [1, 1]
    assert train(one, restart=True) == [2]
    assert train(one, other) == []
    assert train(one, other, restart=True) == [3, 3]


def test_a_half_trained_stage_does_not_finish_under_a_new_teacher(pair, tmp_path):
    one, other, train = pair
    train(one, other)
    (tmp_path / f"{other}.done").unlink()
    train(one, restart=True)
    assert train(other) == [2]


@pytest.mark.parametrize("settings", [{"seed": 1}, {"effort": 2.0}])
def test_a_shared_checkpoint_of_other_settings_is_not_learned_from(pair, settings):
    one, other, train = pair
    train(one)
    with pytest.raises(InputError, match="other settings"):
        train(other, **settings)
    assert train(other, restart=True, **settings) == [2]


def test_a_restart_removes_only_checkpoints(pair, tmp_path):
    one, _, train = pair
    others = [tmp_path / f"{one}{ending}" for ending in (".safetensors", ".card.json", "-notes.txt")]
    for path in others:
        path.touch()
    train(one, restart=True)
    assert all(path.exists() for path in others)
