import csv
import hashlib
import json
import logging
import os
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from distributed import LocalCluster

from bodyaware_studio.body.measurements import INDEX
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.generators.loading import load_generator
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.shipped import FOLDER_VARIABLE, load_arrays
from bodyaware_studio.training.conditioning.sits import SitJob, run_sits
from bodyaware_studio.training.fit_bodies import fit_bodies
from bodyaware_studio.training.run import Run
from bodyaware_studio.training.stages import STAGES
from bodyaware_studio.training.surveys import Survey, read_ansur, read_nhanes, with_civilians
from bodyaware_studio.training.workers import Workers

IDS = "SubjectId", "id", "seqn"


@pytest.fixture
def train(command, data, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, os.environ.get(FOLDER_VARIABLE, ""))  # restored afterwards
    load_generator.cache_clear()
    yield lambda *words: command(
        "train", *words, "--data", data, "--out", "out", "--effort", 0.002, "--processes", 1, "--device", "cpu"
    )
    load_generator.cache_clear()


class HandedOverError(Exception):
    pass


def work_of(stage, data, checkpoints, survey):
    """Return a digest of all that the stage hands to its workers, which is all that it learns of people."""
    fitted_adults = []

    class SpyWorkers(Workers):
        def map(self, function, jobs, label):
            if survey == "children" and label == "Fitting bodies" and not fitted_adults:
                fitted_adults.append(True)  # the children are fitted second
                return Workers(1).map(function, jobs, label)
            people = [job.people if isinstance(job, SitJob) else job for job in jobs]
            raise HandedOverError(hashlib.sha256(pickle.dumps(people)).hexdigest())

    with pytest.raises(HandedOverError) as handed:
        STAGES[stage](Run(data, checkpoints, effort=4, workers=SpyWorkers()))
    return str(handed.value)


def poisoned(data, folder, survey, digit):
    """Return a copy of the data in which the survey's subjects whose number ends in `digit` are altered."""
    shutil.copytree(data, folder)
    for path in (folder / survey).iterdir():
        rows = list(csv.DictReader(path.read_text().splitlines()))
        for number, row in enumerate(rows):
            if int(next((row[column] for column in IDS if column in row), number)) % 10 == digit:
                row |= {column: 1.01 * float(row[column]) for column in row.keys() - {*IDS, "sex", "riagendr"}}
        with path.open("w", newline="") as stream:
            csv.writer(stream).writerows([rows[0], *(row.values() for row in rows)])
    return folder


@pytest.mark.parametrize("survey", ["ansur2", "nhanes", "children"])
@pytest.mark.parametrize(
    "stage", ["population", "slices", *(name for name in STAGES if "conditioning" in name), "parts-pose", "parts-paper"]
)
def test_held_out_people_are_never_trained_on(data, tmp_path, monkeypatch, stage, survey):
    held_out, trained_on = (poisoned(data, tmp_path / str(digit), survey, digit) for digit in (5, 4))
    clean = work_of(stage, data, tmp_path, survey)
    assert work_of(stage, held_out, tmp_path, survey) == clean
    # The digest does show both a change to the people who are trained on, and a leak.
    assert work_of(stage, trained_on, tmp_path, survey) != clean
    monkeypatch.setattr(Survey, "training", lambda whole: whole)
    assert work_of(stage, held_out, tmp_path, survey) != work_of(stage, data, tmp_path, survey)


def test_the_body_stages_rebuild_their_files_and_resume(train, tmp_path):
    shipped = load_arrays("slice-networks")["torso.output_bias"]
    assert train("population", "slopes", "slices").status == 0
    assert not np.array_equal(load_arrays("slice-networks")["torso.output_bias"], shipped)
    assert json.loads((tmp_path / "out" / "population.card.json").read_text())["scores"]["mean_fitting_error_mm"] < 4
    assert "done already" in train("slices").err
    assert "--restart" in train("slices", "--seed", 1).err
    assert (tmp_path / "checkpoints" / "population-bodies.safetensors").exists()  # the name that a restart drops


def test_the_generator_stages_take_own_meshes_and_stale_what_follows(train, tmp_path):
    (tmp_path / "mine").mkdir()
    write_mesh(tmp_path / "mine" / "chair.stl", plain_chair(0.44, 0.42).surface)
    assert train("parts-conditioning", "parts-pose", "parts-paper").status == 0
    stale = train("--dry-run").out
    assert "implicit-conditioning: parts-comfort-proxy, parts-shape-warp" in stale and "tetrahedra:" not in stale
    stages = "parts-generator", "implicit-generator", "points-generator"
    assert train(*stages, "--meshes", "mine", "--width", 32).status == 0
    assert "own meshes" in (tmp_path / "out" / "points-generator.card.json").read_text()
    assert load_generator("implicit").surface_points(load_generator("implicit").code(0)).isfinite().all()
    restarted = train("implicit-generator", "--restart", "--width", 32)
    assert "implicit-generator-teacher: step 300 of 300" in restarted.err


def test_training_resumes_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.training.run._CHECKPOINT_SECONDS", 0)
    network, seen = torch.nn.Linear(1, 1), []

    def loss(done):
        seen.append(round(10 * done))
        if seen == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return network.weight.square().sum()

    with pytest.raises(KeyboardInterrupt):
        Run(tmp_path, tmp_path).optimise("line", network, loss, 10, 0.1)
    Run(tmp_path, tmp_path).optimise("line", network, loss, 10, 0.1)
    assert seen == [0, 1, 2, 3, *range(3, 10)]


def test_a_full_mps_device_hands_training_to_the_cpu(tmp_path, monkeypatch):
    network, run, seen = torch.nn.Linear(1, 1), Run(tmp_path, tmp_path, device=torch.device("mps")), []
    monkeypatch.setattr(network, "to", lambda device: network)

    def loss(done):
        seen.append(run.device.type)
        if run.device.type == "mps":
            raise RuntimeError("MPS backend out of memory (MPS allocated: 9.01 GB)")
        return network.weight.square().sum()

    run.optimise("line", network, loss, 2, 0.1)
    assert seen == ["mps", "cpu", "cpu"]
    with pytest.raises(RuntimeError, match="shape"):  # on the CPU there is nothing to fall back to
        run.optimise("other", network, lambda done: network(torch.zeros(3)), 2, 0.1)


def test_sits_on_a_cluster_match_local_ones(man):
    job = SitJob("parts", [man], 2, 1, 7)
    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=logging.ERROR
    ) as cluster:
        (remote,) = Workers(cluster=cluster.scheduler_address).map(run_sits, [job], "Sitting")
    assert remote["terms"] == pytest.approx(run_sits(job)["terms"], abs=0.01)


def test_evaluate_body_prints_its_tables(command, data):
    out = command("evaluate", "body", "--data", data, "--count", 10, "--processes", 1).out
    overall = next(line for line in out.splitlines() if "all lengths" in line)
    assert float(overall.split("|")[3]) < 3
    assert all(words in out for words in ("After the CNN", "Size Korea, from seven", "taken as exact", "Snyder"))


def test_evaluate_ages_prints_its_tables_and_draws_every_age(command, data, tmp_path, monkeypatch):
    monkeypatch.setattr("bodyaware_studio.evaluation.ages._RANDOM_PEOPLE_PER_CHILD", 5)
    monkeypatch.setattr("bodyaware_studio.evaluation.ages._CHILDREN_PER_STOOP", 10)
    out = command("evaluate", "ages", "--data", data, "--count", 10, "--processes", 1, "--out", "out").out
    assert out.count("| parts |") == 5 and "EN 1729" in out and "| Refined |" in out
    assert "50 random people" in out and "exception" not in out and (tmp_path / "out" / "ages.jpg").exists()


def test_a_civilian_s_waist_is_moved_from_the_crest_to_the_navel(data):
    soldiers, civilians = read_ansur(data), read_nhanes(data)
    some = with_civilians(soldiers, civilians, 0).rows(np.array([len(soldiers), -1]))
    assert some.crest_rises == pytest.approx(0.03)
    level, raised = (
        fit_bodies(replace(some, crest_rises=np.full(2, rise)), 0, Workers(1)).surveyed[:, INDEX["waist"]]
        for rise in (0.0, 0.06)
    )
    assert level == pytest.approx(some.crest_girths)
    assert raised[0] > level[0] + 0.01  # a woman is narrower above the navel
