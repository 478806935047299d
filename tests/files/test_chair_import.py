import zipfile

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.errors import InputError, UnclearFrameError
from bodyaware_studio.files.chair_frames import FileFrame
from bodyaware_studio.files.chair_import import read_chair
from bodyaware_studio.files.chair_stances import UPS
from bodyaware_studio.files.meshes import Y_UP_TO_Z_UP, write_mesh
from bodyaware_studio.geometry.mesh import Mesh, join
from bodyaware_studio.sitting.reference import reference_grid, sit_by_reference
from bodyaware_studio.sitting.seat import PreparedChair

INCHES = 1 / 0.0254


def boxes(*corners):
    made = (trimesh.creation.box(bounds=np.reshape(each, (2, 3))) for each in corners)
    return join(Mesh(np.array(each.vertices), np.array(each.faces)) for each in made)


ARMCHAIR = plain_chair(0.44, 0.43, 0.5, 100, 0.22).surface
CLUB_CHAIR = boxes(
    (-0.28, 0, -0.25, 0.28, 0.42, 0.3),
    (-0.4, 0, -0.42, 0.4, 0.8, -0.25),
    (-0.4, 0, -0.25, -0.28, 0.62, 0.3),
    (0.28, 0, -0.25, 0.4, 0.62, 0.3),
)
FLOOR_CHAIR = boxes((-0.24, 0, -0.22, 0.24, 0.13, 0.24), (-0.24, 0, -0.28, 0.24, 0.58, -0.22))
PEDESTAL_STOOL = boxes(
    (-0.25, 0.43, -0.25, 0.25, 0.45, 0.25), (-0.03, 0.02, -0.03, 0.03, 0.43, 0.03), (-0.16, 0, -0.16, 0.16, 0.02, 0.16)
)
BENCH = boxes((-0.6, 0.4, -0.18, 0.6, 0.45, 0.18), (-0.6, 0, -0.18, -0.55, 0.4, 0.18), (0.55, 0, -0.18, 0.6, 0.4, 0.18))


def turn(degrees):
    return Rotation.from_euler("y", degrees, degrees=True).as_matrix()


@pytest.fixture
def imported(tmp_path):
    def read(mesh, matrix, suffix="obj", **frame):
        trimesh.Trimesh(mesh.vertices @ matrix, mesh.faces, process=False).export(path := tmp_path / f"chair.{suffix}")
        return read_chair(path, FileFrame(**frame)).surface

    return read


def same(found, mesh):
    return found.triangles == pytest.approx(mesh.triangles, abs=1e-3)


@pytest.mark.parametrize("number", range(24))
def test_every_way_up_and_every_unit_is_worked_out(imported, number):
    matrix = Rotation.create_group("O")[number].as_matrix() * (1, 100, 1000, INCHES)[number % 4]
    assert same(imported(ARMCHAIR, matrix, ("obj", "stl", "ply")[number % 3]), ARMCHAIR)


@pytest.mark.parametrize("degrees", [3, 30, 45, 100, 217])
@pytest.mark.parametrize("matrix", [np.eye(3), Y_UP_TO_Z_UP * 1000])
def test_a_turned_chair_is_squared(imported, degrees, matrix):
    assert same(imported(ARMCHAIR, turn(degrees) @ matrix), ARMCHAIR)


def test_a_turned_shell_with_no_flat_face_is_squared(imported):
    fine = trimesh.Trimesh(ARMCHAIR.vertices, ARMCHAIR.faces).subdivide().subdivide().subdivide()
    x, y, z = fine.vertices.T
    curved = Mesh(np.column_stack([x * (1 + z * z + 0.3 * z), y, z + 0.8 * x * x]), fine.faces)
    assert same(imported(curved, turn(37)), curved)


def test_a_stool_or_a_bench_is_squared_by_its_sides(imported):
    assert imported(PEDESTAL_STOOL, turn(45)).bounds == pytest.approx(PEDESTAL_STOOL.bounds, abs=1e-4)
    assert imported(BENCH, turn(70)).bounds == pytest.approx(BENCH.bounds, abs=1e-4)


def test_a_corner_sofa_is_not_turned_onto_its_diagonal(imported):
    sofa = boxes((0, 0, 0, 2, 0.42, 0.8), (0, 0, 0, 0.8, 0.42, 2), (0, 0.42, 0, 2, 0.8, 0.2), (0, 0.42, 0, 0.2, 0.8, 2))
    assert same(imported(sofa, np.eye(3)), sofa)


@pytest.mark.parametrize(
    "floor",
    [
        Mesh(np.array([[-9.0, 0, -4], [-9, 0, 7], [5, 0, 7], [5, 0, -4]]), np.array([[0, 1, 2], [0, 2, 3]])),
        boxes((-1, -0.1, -1, 1, 0, 1)),
        boxes((-0.4, -0.002, -0.65, 0.4, 0, 0.15)),
    ],
)
@pytest.mark.parametrize(("matrix", "suffix"), [(np.eye(3), "ply"), (turn(25) @ Y_UP_TO_Z_UP * 1000, "stl")])
def test_a_floor_is_left_out(imported, floor, matrix, suffix):
    assert same(imported(join([ARMCHAIR, floor]), matrix, suffix), ARMCHAIR)


def test_a_plinth_or_the_top_of_a_stool_is_no_floor(imported):
    on_plinth = join([CLUB_CHAIR, boxes((-0.47, 0, -0.5, 0.47, 0.1, 0.38))])
    assert same(imported(on_plinth, np.eye(3)), on_plinth)
    assert same(imported(PEDESTAL_STOOL, np.eye(3)), PEDESTAL_STOOL)


@pytest.mark.parametrize("chair", [CLUB_CHAIR, FLOOR_CHAIR])
@pytest.mark.parametrize(("matrix", "suffix"), [(np.eye(3), "obj"), (Y_UP_TO_Z_UP, "stl")])
def test_a_chair_with_no_legs_is_read_in_inches(imported, chair, matrix, suffix):
    assert same(imported(chair, matrix * INCHES, suffix), chair)


def test_a_shell_with_its_seat_on_the_floor_is_not_stood_on_its_back(imported):
    shell = boxes((-0.24, 0, -0.21, 0.24, 0.02, 0.21), (-0.24, 0, -0.23, 0.24, 0.45, -0.21))
    with pytest.raises(UnclearFrameError, match="no seat .* --units"):
        imported(shell, np.eye(3) * INCHES)


@pytest.mark.parametrize("up", UPS)
def test_a_bench_asks_for_an_uncommon_up_axis_and_obeys_it(imported, up):
    upward = np.eye(3)["xyz".index(up[-1])] * (-1 if up[0] == "-" else 1)
    matrix = Rotation.align_vectors([0, 1, 0], upward)[0].as_matrix()
    if up not in ("y", "z"):
        with pytest.raises(UnclearFrameError, match="--up"):
            imported(BENCH, matrix)
    assert imported(BENCH, matrix, up=up).bounds == pytest.approx(BENCH.bounds, abs=1e-5)


def test_a_file_in_no_real_unit_asks_for_one(imported):
    with pytest.raises(UnclearFrameError, match="--units"):
        imported(ARMCHAIR, np.eye(3) * 3.7)
    assert same(imported(ARMCHAIR, np.eye(3) * 3.7, height=ARMCHAIR.bounds[1, 1]), ARMCHAIR)


def write_3mf(path, unit, scale):
    write_mesh(path, ARMCHAIR, scale / 1000)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(b'unit="millimeter"', unit))
    return path


@pytest.mark.parametrize(("unit", "scale"), [(b'unit="micron"', 1e6), (b'unit="foot"', INCHES / 12), (b"", 100)])
def test_a_3mf_is_read_in_the_unit_that_it_states(tmp_path, unit, scale):
    assert same(read_chair(write_3mf(tmp_path / "a.3mf", unit, scale)).surface, ARMCHAIR)


@pytest.mark.parametrize(("unit", "scale"), [(b'unit="millimeter"', 100), (b'unit="inch"', 100)])
def test_only_the_user_overrides_a_stated_unit(tmp_path, unit, scale):
    with pytest.raises(UnclearFrameError, match="the unit that it states.*--units"):
        read_chair(path := write_3mf(tmp_path / "a.3mf", unit, scale))
    assert same(read_chair(path, FileFrame(units="cm")).surface, ARMCHAIR)


@pytest.mark.parametrize("frame", [{"up": "w"}, {"up": "-x", "front": "+x"}, {"units": "yd"}])
def test_an_impossible_frame_is_refused(frame):
    with pytest.raises(InputError, match=f"--{next(iter(frame))}"):
        FileFrame(**frame)


def test_the_reference_solver_answers_for_a_chair_that_is_far_too_large(imported, studio, man):
    giant = PreparedChair.of(imported(ARMCHAIR, np.eye(3) * 1000, units="m"))
    sit = sit_by_reference(studio.sitter(man), giant, reference_grid(giant))
    assert (sit.status, sit.reason) == ("cannot_sit", "no seat was found")


def test_the_reference_grid_of_a_large_seat_stays_small(monkeypatch):
    monkeypatch.setattr("bodyaware_studio.geometry.distance_grid._MOST_CELLS", 50_000)
    grid = reference_grid(PreparedChair.of(CLUB_CHAIR))
    assert 30_000 < grid.distances.size <= 50_000
    assert grid.distances[tuple(np.round(([0, 0.2, 0] - grid.corner) / grid.spacing).astype(int))] < -0.15
