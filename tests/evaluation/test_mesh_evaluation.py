import numpy as np
import pytest

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.errors import InputError
from bodyaware_studio.evaluation import meshes
from bodyaware_studio.io.meshes.formats import read_mesh, write_mesh
from bodyaware_studio.training.workers import Workers

TILTED = "Tilted by 1° to 15°"


@pytest.fixture
def chair_file(tmp_path):
    (folder := tmp_path / "chairs" / "metric").mkdir(parents=True)
    write_mesh(path := folder / "plain.ply", plain_chair(0.45, 0.42, 0.44, 102, back_height=0.42).surface)
    return path


def test_every_kind_of_copy_is_counted(chair_file, tmp_path, capsys):
    meshes.evaluate_meshes(tmp_path, 10, Workers(1))
    printed = capsys.readouterr().out
    assert all(f"| {kind} | 2 | 2 | 0 | 0 | 0 |" in printed for kind in meshes.SCANS)
    assert "| With a second chair | 1 | 0 | 1 | 0 | 0 |" in printed


def test_a_chair_that_comes_back_tilted_counts_as_wrong(chair_file, monkeypatch):
    copy = meshes.Copy(chair_file, TILTED, (3,))
    assert meshes.outcome_of(copy) == meshes.RIGHT
    tilted = meshes._tilted(read_mesh(chair_file)[0], np.random.default_rng(copy.seed))
    monkeypatch.setattr(meshes, "read_chair", lambda *_, **__: MeshChair(tilted))
    assert meshes.outcome_of(copy) == meshes.WRONG


def test_a_folder_without_chairs_is_refused(tmp_path):
    with pytest.raises(InputError, match="chairs/metric"):
        meshes.evaluate_meshes(tmp_path, 10, Workers(1))
