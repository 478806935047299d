import contextlib
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.errors import InputError
from bodyaware_studio.files.meshes import FORMATS, read_mesh, write_mesh
from bodyaware_studio.files.people import read_people
from bodyaware_studio.files.poses import read_pose, write_pose
from bodyaware_studio.files.project import open_project, save_project
from bodyaware_studio.pipeline.comparison import compare
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.pipeline.request import Locks, Support
from bodyaware_studio.sitting.materials import Surface
from bodyaware_studio.training.evaluation.published import plain_chair
from bodyaware_studio.ui import work

VERSION_1 = Path(__file__).parents[1] / "data" / "version-1.bodyaware"


def test_save_then_open_gives_the_same_geometry_and_scores_even_after_retraining(studio, man, tmp_path, monkeypatch):
    document = Document(
        (Person("=1+1"), man),
        1,
        "parts",
        9,
        0.8,
        True,
        support=Support(Surface(40, 30), 0.02),
        locks=Locks({"seat_height": 0.45}),
    )
    document = document.with_kept("../box", plain_chair(0.44, 0.4))
    before = compare(studio, document)
    work.save(studio, None, tmp_path / "a.bodyaware", document)
    opened = open_project(tmp_path / "a.bodyaware")
    assert replace(opened, shelf=document.shelf) == document
    assert np.array_equal(opened.shelf["../box"].surface.vertices, document.shelf["../box"].surface.vertices)
    monkeypatch.setattr(studio, "_chair", None)  # no generator may be asked
    for first, second in zip(before.results, compare(studio, opened).results, strict=True):
        assert np.array_equal(first.chair.solid.vertices, second.chair.solid.vertices)
        assert (first.scores, first.chair.program) == (second.scores, second.chair.program)


def test_version_1_opens_whole(studio):
    document = open_project(VERSION_1)
    assert [person.name for person in document.people] == ["Small", "Tall"]
    assert (document.person.entered, document.seed, document.locks.values) == (
        {"stature": 1.9},
        8,
        {"seat_height": 0.45},
    )
    assert (str(document.support.surface), list(document.shelf)) == ("foam:40:30", ["Box"])
    assert compare(studio, document).chairs[1] is document.remembered[document.origin("conditioned")]


def test_a_newer_project_is_refused(tmp_path):
    fields = json.loads(zipfile.ZipFile(VERSION_1).read("project.json"))
    with zipfile.ZipFile(tmp_path / "a.bodyaware", "w") as archive:
        archive.writestr("project.json", json.dumps(fields | {"version": 2, "novelty": 1}))
    with pytest.raises(InputError, match="newer"):
        open_project(tmp_path / "a.bodyaware")


def test_being_killed_during_a_save_loses_nothing(tmp_path):
    save_project(path := tmp_path / "a.bodyaware", Document(seed=1))
    script = (
        "import os, pathlib, sys, zipfile\n"
        "from bodyaware_studio.files.project import Document, save_project\n"
        "zipfile.ZipFile.close = lambda archive: (archive.fp.flush(), os._exit(9))\n"
        "save_project(pathlib.Path(sys.argv[1]), Document(seed=2))"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert open_project(path).seed == 1


@pytest.mark.parametrize("suffix", ["bodyaware", "csv", "json", "pose.json", "npz", *FORMATS])
def test_damaged_files_raise_only_our_own_errors(tmp_path, suffix):
    path, pose = tmp_path / f"file.{suffix}", PRESETS["upright"].pose()
    write, read = {
        "bodyaware": (lambda: save_project(path, Document().with_kept("Box", plain_chair(0.4, 0.4))), open_project),
        "csv": (
            lambda: path.write_text('name,sex,stature_cm,weight_kg\n"a",female,160,55.5\nb,m,180,80\n'),
            read_people,
        ),
        "json": (lambda: path.write_text('[{"name": "a", "sex": "male", "stature_cm": 170.5}]'), read_people),
        "pose.json": (lambda: write_pose(path, pose), lambda path: read_pose(str(path))),
        "npz": (lambda: np.savez(path, poses=pose[None, 3:]), lambda path: read_pose(str(path))),
    }.get(suffix, (lambda: write_mesh(path, plain_chair(0.4, 0.4).surface), read_mesh))
    write()
    sound, random, refused = np.frombuffer(path.read_bytes(), np.uint8), np.random.default_rng(0), 60
    for attempt in range(60):
        damaged = sound[: random.integers(1, len(sound))] if attempt % 3 == 0 else sound.copy()
        if attempt % 3:
            damaged[random.integers(len(sound), size=3)] = random.integers(256, size=3)
        path.write_bytes(damaged.tobytes())
        with contextlib.suppress(InputError):
            read(path)
            refused -= 1
    assert refused > 10
