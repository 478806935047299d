import numpy as np
import pytest
import trimesh

from bodyaware_studio.errors import ExportError, InputError
from bodyaware_studio.files import meshes
from bodyaware_studio.files.chair_import import FileFrame, read_chair
from bodyaware_studio.files.meshes import FORMATS, read_mesh, write_mesh
from bodyaware_studio.pipeline.request import Design
from bodyaware_studio.training.evaluation.published import plain_chair

ARMCHAIR = plain_chair(0.44, 0.43, 0.5, 100, 0.22).surface


@pytest.mark.parametrize("kind", FORMATS)
def test_an_export_reads_back_whole_at_its_size_and_direction(studio, man, tmp_path, kind):
    solid, path = studio.conditioned(Design(seed=2), man).solid, tmp_path / f"chair.{kind}"
    write_mesh(path, solid)
    theirs = trimesh.load_mesh(path)
    assert theirs.is_volume
    assert theirs.body_count == 1
    x, y, z = solid.bounds.T
    expected = 1000 * np.column_stack([x, -z[::-1], y]) if kind in ("stl", "3mf") else solid.bounds
    assert theirs.bounds == pytest.approx(expected, rel=1e-5, abs=1e-6)
    assert read_chair(path).surface.bounds == pytest.approx(solid.bounds, abs=1e-5)


@pytest.mark.parametrize(
    ("scale", "axes"),
    [
        (100, [[1, 0, 0], [0, 1, 0], [0, 0, 1]]),
        (1, [[0, 0, -1], [0, 1, 0], [1, 0, 0]]),
        (1 / 0.0254, [[-1, 0, 0], [0, 1, 0], [0, 0, -1]]),
        (1000, [[0, 1, 0], [0, 0, 1], [1, 0, 0]]),
        (1, [[-1, 0, 0], [0, 0, 1], [0, 1, 0]]),
    ],
)
def test_units_and_direction_are_worked_out(tmp_path, scale, axes):
    trimesh.Trimesh((ARMCHAIR.vertices + 0.3) @ np.array(axes) * scale, ARMCHAIR.faces).export(tmp_path / "chair.obj")
    found = read_chair(tmp_path / "chair.obj").surface
    assert found.bounds - [0.3, 0, 0.3] == pytest.approx(ARMCHAIR.bounds, abs=1e-5)


def test_a_file_in_no_real_unit_asks_for_one(tmp_path):
    trimesh.Trimesh(ARMCHAIR.vertices * 3.7, ARMCHAIR.faces).export(tmp_path / "chair.obj")
    with pytest.raises(InputError, match="--units"):
        read_chair(tmp_path / "chair.obj")
    found = read_chair(tmp_path / "chair.obj", FileFrame(height=ARMCHAIR.bounds[1, 1]))
    assert found.surface.bounds == pytest.approx(ARMCHAIR.bounds, abs=1e-5)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_truncated_file_is_refused(tmp_path, kind):
    write_mesh(path := tmp_path / f"chair.{kind}", ARMCHAIR)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=path.name):
        read_mesh(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"),
        ("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no area"),
        ("v 0 0 0\nf 1 2 9\n", "chair.obj"),
    ],
)
def test_an_unsound_mesh_is_refused(tmp_path, content, message):
    (tmp_path / "chair.obj").write_text(content)
    with pytest.raises(InputError, match=message):
        read_mesh(tmp_path / "chair.obj")


@pytest.mark.parametrize("kind", FORMATS)
def test_too_many_faces_are_refused_before_parsing(tmp_path, monkeypatch, kind):
    write_mesh(path := tmp_path / f"chair.{kind}", ARMCHAIR)
    monkeypatch.setattr(meshes, "FACE_LIMIT", len(ARMCHAIR.faces))
    monkeypatch.delattr(trimesh, "load_scene")
    with pytest.raises(InputError, match="over the limit"):
        read_mesh(path)


def test_a_failed_export_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "chair.stl").write_text("yesterday's")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(ExportError, match="No space"):
        write_mesh(tmp_path / "chair.stl", ARMCHAIR)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("chair.stl", "yesterday's")]
