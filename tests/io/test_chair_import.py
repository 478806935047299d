import zipfile

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation
from skimage.measure import marching_cubes

from bodyaware_studio.api import Design, Locks, Person
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.errors import InputError, UnclearFrameError
from bodyaware_studio.geometry.mesh import Mesh, join, pieces
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.chairs.interpretations import FileFrame
from bodyaware_studio.io.chairs.orientations import UP_AXES
from bodyaware_studio.io.meshes.formats import Y_UP_TO_Z_UP, write_mesh
from bodyaware_studio.simulation.reference import reference_grid, sit_by_reference

INCHES = 1 / 0.0254


def boxes(*corners):
    meshes = (trimesh.creation.box(bounds=np.reshape(each, (2, 3))) for each in corners)
    return join(Mesh(np.array(each.vertices), np.array(each.faces)) for each in meshes)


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


@pytest.mark.parametrize("up", UP_AXES)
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


def tilt(degrees, heading=0):
    """Return a rotation that leans a chair back or, with a heading of 90, to one side."""
    return turn(heading) @ Rotation.from_euler("x", degrees, degrees=True).as_matrix() @ turn(-heading)


def moved(mesh, offset=(0, 0, 0), scale=1):
    return Mesh(mesh.vertices * scale + offset, mesh.faces)


SIDE_CHAIR = plain_chair(0.45, 0.42, 0.44, 102, back_height=0.42).surface
SLOPED_CHAIR = plain_chair(0.44, 0.45, 0.48, 108, slope=6).surface
LEGS = [(x, 0, z, x + 0.05, 0.37, z + 0.05) for x in (-0.25, 0.2) for z in (-0.15, 0.1)]
STOOL = boxes((-0.25, 0.37, -0.15, 0.25, 0.45, 0.15), (-0.23, 0.3, -0.13, 0.23, 0.37, 0.13), *LEGS)
TABLE = boxes(
    (-0.7, 0.72, 0, 0.7, 0.75, 0.8), *[(x, 0, z, x + 0.06, 0.72, z + 0.06) for x in (-0.7, 0.64) for z in (0, 0.74)]
)
SHEET = Mesh(np.array([[-1.0, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]]), np.array([[0, 1, 2], [0, 2, 3]]))


def rocker(segments):
    angles = np.linspace(-0.4, 0.4, segments + 1)
    arc = np.column_stack([0 * angles, 1.1 * (1 - np.cos(angles)), 1.1 * np.sin(angles) - 0.22])
    runners = [
        trimesh.convex.convex_hull(
            [arc[i + j] + [x + dx, dy, 0] for j in (0, 1) for dx in (0, 0.03) for dy in (0, 0.04)]
        )
        for x in (-0.24, 0.21)
        for i in range(segments)
    ]
    return join([moved(SLOPED_CHAIR, (0, 0.04, 0)), *(Mesh(each.vertices, each.faces) for each in runners)])


@pytest.mark.parametrize("chair", [ARMCHAIR, SLOPED_CHAIR, STOOL, BENCH], ids=["arms", "sloped", "stool", "bench"])
@pytest.mark.parametrize(("degrees", "heading"), [(1.5, 0), (-6, 0), (6, 0), (4, 90), (15, 40)])
def test_a_tilted_chair_is_levelled_by_its_feet(imported, chair, degrees, heading):
    assert same(imported(chair, tilt(degrees, heading)), chair)


def test_a_tilted_chair_obeys_the_options(imported):
    matrix = turn(180) @ tilt(30) @ Y_UP_TO_Z_UP * 7
    assert same(imported(ARMCHAIR, matrix, up="z", front="+y", height=ARMCHAIR.bounds[1, 1]), ARMCHAIR)
    backwards = Mesh(ARMCHAIR.vertices @ turn(180), ARMCHAIR.faces)
    assert same(imported(ARMCHAIR, tilt(5), units="m", up="y", front="-z"), backwards)


@pytest.mark.parametrize("seed", range(8))
def test_a_chair_is_stood_up_from_any_attitude(imported, seed):
    assert same(imported(ARMCHAIR, Rotation.random(rng=seed).as_matrix()), ARMCHAIR)


@pytest.mark.parametrize("chair", [SLOPED_CHAIR, rocker(7), rocker(8), rocker(40), STOOL])
def test_what_is_level_is_not_moved(imported, chair):
    assert same(imported(chair, np.eye(3)), moved(chair, (0, -chair.bounds[0, 1], 0)))


def test_a_square_chair_with_short_front_legs_stays_as_drawn(imported):
    x, y, z = SIDE_CHAIR.vertices.T
    drawn = Mesh(np.column_stack([x, np.where((y == 0) & (z > -0.1), 0.02, y), z]), SIDE_CHAIR.faces)
    assert same(imported(drawn, np.eye(3)), drawn)


def test_a_rocker_that_leans_sideways_needs_a_floor(imported):
    with pytest.raises(UnclearFrameError, match="does not stand level"):
        imported(rocker(40), tilt(4, 90))
    assert same(imported(join([rocker(40), SHEET]), tilt(4, 60)), rocker(40))


def test_a_rough_floor_in_one_piece_with_the_legs_is_cut_away(imported):
    x, y, z = np.mgrid[-0.7:0.7:0.015, -0.03:0.93:0.015, -0.9:0.5:0.015]
    points = np.stack([x, y, z], axis=-1)
    parts = [(-0.22, 0.41, -0.42, 0.22, 0.45, 0), (-0.22, 0.41, -0.46, 0.22, 0.88, -0.42)]
    parts += [(a, -1, b, a + 0.05, 0.42, b + 0.05) for a in (-0.22, 0.17) for b in (-0.46, -0.05)]
    distances = [np.maximum(np.subtract(each[:3], points), points - each[3:]).max(axis=-1) for each in parts]
    vertices, faces, *_ = marching_cubes(np.min([y, *distances], axis=0), 1e-4, spacing=(0.015,) * 3)
    scan = Mesh(vertices + np.random.default_rng(0).normal(0, 0.001, vertices.shape), faces)
    found = imported(scan, tilt(9, 30), "ply")
    assert np.ptp(found.vertices, axis=0) == pytest.approx([0.44, 0.88, 0.46], abs=0.03)  # the legs keep a small hem
    assert PreparedChair.of(found).seat.height == pytest.approx(0.45, abs=0.003)


@pytest.mark.parametrize(
    "place", [(0.1, -0.06, -0.1), (0, 0.5, -0.2), (0, 1.3, -0.4), (40, -9, 3), (0.21, -0.03, -0.02)]
)
@pytest.mark.parametrize("floor", [[], [SHEET]], ids=["alone", "on a floor"])
def test_a_speck_is_left_out(imported, place, floor):
    speck = moved(boxes((0, 0, 0, 0.012, 0.012, 0.012)), place)
    assert same(imported(join([SIDE_CHAIR, speck, *floor]), tilt(3)), SIDE_CHAIR)


@pytest.mark.parametrize(
    "others",
    [
        [moved(TABLE, (0, 0, -0.3))],
        [moved(TABLE, (0, 0, 0.4)), SHEET],
        [moved(STOOL, (0, 0, 0.35))],
        [SHEET, boxes((-1, 0, -0.7, 1, 2, -0.65))],
        [moved(SHEET, (0, -0.015, 0), 2), boxes((-0.6, -0.015, -0.8, 0.6, 0, 0.4))],
        [moved(SHEET, (0, -0.06, -0.2), 0.09)],
    ],
    ids=["under a table", "a table and a floor", "a footstool", "a wall", "a rug", "a scrap of floor"],
)
def test_other_furniture_is_left_out(imported, others):
    assert same(imported(join([SIDE_CHAIR, *others]), tilt(4, 20)), SIDE_CHAIR)


def test_the_bed_of_a_lounger_is_no_rug(imported):
    lounger = plain_chair(0.2, 1.3, 0.65, 125, back_height=0.8).surface
    assert same(imported(join([lounger, moved(SHEET, scale=3)]), tilt(4)), lounger)


def test_what_was_changed_is_remarked_on(tmp_path):
    scene, remarks = join([SIDE_CHAIR, moved(TABLE, (0, 0, 0.2)), SHEET]), []
    write_mesh(path := tmp_path / "a.ply", Mesh(scene.vertices @ tilt(5), scene.faces))
    read_chair(path, remark=remarks.append)
    assert "its floor and another object" in remarks[0] and "5°" in remarks[1]


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ([SIDE_CHAIR, moved(SIDE_CHAIR, (0.45, 0, 0))], "2 chairs"),
        ([SIDE_CHAIR, moved(ARMCHAIR, (1, 0, 0.6)), SHEET], "2 chairs"),
        ([SIDE_CHAIR, TABLE, boxes((-0.7, 0.3, 0, 0.7, 0.34, 0.06))], "touches a table"),
        ([STOOL, moved(TABLE, (0, 0, -0.4))], "2 separate objects"),
    ],
)
def test_a_chair_that_cannot_be_picked_out_is_refused(imported, scene, message):
    with pytest.raises(InputError, match=message):
        imported(join(scene), np.eye(3))


SECTION = boxes((0, 0, 0, 0.7, 0.42, 0.8), (0, 0.42, 0, 0.7, 0.8, 0.22))
WHOLES = {
    "parts that do not meet": join(moved(each, 0.12 * each.vertices.mean(axis=0), 0.9) for each in pieces(SIDE_CHAIR)),
    "arms that float": plain_chair(0.42, 0.45, 0.5, 125, 0.3).surface,
    "a screw head that floats": join([SIDE_CHAIR, boxes((0.1, 0.5, -0.424, 0.11, 0.51, -0.422))]),
    "arms on a frame of their own": join(
        [
            SIDE_CHAIR,
            boxes(
                *[(x, 0, z, x + 0.02, 0.65, z + 0.02) for x in (-0.25, 0.23) for z in (-0.3, -0.1)],
                *[(x, 0.63, -0.3, x + 0.02, 0.65, -0.08) for x in (-0.25, 0.23)],
                (-0.25, 0.2, -0.3, 0.25, 0.22, -0.28),
            ),
        ]
    ),
    "a sofa in sections": join(moved(SECTION, (x, 0, 0)) for x in (0, 0.72, 1.44)),
    "a slatted bench": boxes(
        *[(-0.8, 0.42, z, 0.8, 0.45, z + 0.06) for z in np.arange(0, 0.4, 0.08)],
        *[(x, 0, 0, x + 0.2, 0.41, 0.38) for x in (-0.7, 0.5)],
    ),
    "a column that the scanner missed": boxes(
        (-0.23, 0.42, -0.22, 0.23, 0.46, 0.22),
        (-0.23, 0.42, -0.26, 0.23, 0.9, -0.22),
        (-0.28, 0, -0.28, 0.28, 0.04, 0.28),
        (-0.03, 0, -0.03, 0.03, 0.28, 0.03),
    ),
    "a back as broad as a floor": boxes(
        (-0.12, 0, -0.12, 0.12, 0.4, 0.12), (-0.24, 0.4, -0.2, 0.24, 0.44, 0.24), (-0.3, 0.4, -0.25, 0.3, 1.0, -0.2)
    ),
}


@pytest.mark.parametrize("name", WHOLES)
def test_a_chair_of_many_pieces_stays_whole(imported, name):
    chair = WHOLES[name]
    assert same(imported(chair, np.eye(3)), moved(chair, (0, -chair.bounds[0, 1], 0)))


@pytest.mark.parametrize("chair", [SIDE_CHAIR, CLUB_CHAIR, BENCH, PEDESTAL_STOOL])
@pytest.mark.parametrize("scale", [1.35, 1.5, 1.9])
def test_a_chair_that_is_too_large_asks_and_obeys_the_answer(imported, chair, scale):
    with pytest.raises(UnclearFrameError, match="--units|--up"):
        imported(chair, np.eye(3) * scale)
    assert same(imported(chair, np.eye(3) * scale, height=chair.bounds[1, 1]), chair)
    assert same(imported(chair, np.eye(3) * scale, units="m", up="y"), moved(chair, scale=scale))


def test_a_chair_that_is_too_large_in_inches_is_not_taken_for_a_tiny_one(imported):
    with pytest.raises(UnclearFrameError, match="read in cm.* too small"):
        imported(SIDE_CHAIR, np.eye(3) * 1.6 * INCHES)


@pytest.mark.parametrize("sizes", [(0.78, 0.42, 0.45), (0.54, 0.52, 0.6), (0.4, 0.64, 0.8), (0.28, 0.3, 0.32)])
def test_a_chair_that_is_only_high_or_roomy_or_small_is_believed(imported, sizes):
    chair = plain_chair(*sizes, 103, back_height=0.42).surface
    assert same(imported(chair, np.eye(3)), chair)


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
    monkeypatch.setattr("bodyaware_studio.geometry.distance_grid._MAX_CELLS", 50_000)
    grid = reference_grid(PreparedChair.of(CLUB_CHAIR))
    assert 30_000 < grid.distances.size <= 50_000
    assert grid.distances[tuple(np.round(([0, 0.2, 0] - grid.corner) / grid.spacing).astype(int))] < -0.15


@pytest.mark.parametrize("sizes", [(0.62, 0.56, 0.68), (0.6, 0.46, 0.57), (0.74, 0.49, 0.68)])
def test_a_counter_chair_for_a_tall_broad_sitter_is_believed(imported, sizes):
    chair = plain_chair(*sizes, 103, 0.22, back_height=0.5).surface
    assert same(imported(chair, np.eye(3)), chair)


def test_a_high_chair_that_stands_level_is_not_thought_to_be_on_its_head(imported, studio):
    sitter = Person("B", "male", {"stature": 1.95, "weight": 130.0})
    chair = studio.conditioned(Design(seed=9, locks=Locks({"seat_height": 0.62, "seat_width": 0.65})), sitter).solid
    assert same(imported(chair, np.eye(3), units="m"), chair)


def test_a_stool_that_is_too_high_to_sit_on_asks_for_its_size(imported):
    with pytest.raises(UnclearFrameError, match="no seat at a sitter's height.*--height-mm"):
        imported(STOOL, np.eye(3) * 2.4)
    assert same(imported(STOOL, np.eye(3) * 2.4, units="m"), moved(STOOL, scale=2.4))


@pytest.mark.parametrize("shape", [trimesh.creation.box((1.1, 1.2, 1.1)), trimesh.creation.icosphere(radius=0.6)])
def test_a_tall_block_or_ball_is_taken_as_it_is(imported, shape):
    mesh = Mesh(shape.vertices - [0, shape.bounds[0, 1], 0], shape.faces)
    assert same(imported(mesh, np.eye(3)), mesh)


def sheet_under(chair, margin):
    low, high = chair.bounds + [[-margin], [margin]]
    return Mesh(np.where(SHEET.vertices < 0, low, high) * [1, 0, 1], SHEET.faces)


@pytest.mark.parametrize(("chair", "margin"), [(WHOLES["a sofa in sections"], 0.06), (STOOL, 0.12), (SIDE_CHAIR, 0.03)])
def test_a_floor_that_is_cropped_close_to_the_chair_is_left_out(imported, chair, margin):
    assert same(imported(join([chair, sheet_under(chair, margin)]), tilt(3)), chair)


def test_a_thick_slab_under_a_low_chair_is_left_out(imported):
    assert same(imported(join([FLOOR_CHAIR, boxes((-1, -0.19, -0.9, 1, 0, 0.9))]), np.eye(3)), FLOOR_CHAIR)


def test_distant_specks_do_not_hide_a_floor(imported):
    specks = [moved(boxes((0, 0, 0, 0.04, 0.04, 0.04)), (x, 3, z)) for x in (-6, 6) for z in (-5, 5)]
    assert same(imported(join([SIDE_CHAIR, sheet_under(SIDE_CHAIR, 0.3), *specks]), np.eye(3)), SIDE_CHAIR)


@pytest.mark.parametrize("degrees", [20, 38, 108])
def test_a_noisy_chair_with_no_mirror_plane_is_squared(imported, degrees):
    desk = boxes((0.2, 0.4, -0.04, 0.5, 0.44, 0), (0.46, 0, -0.04, 0.5, 0.66, 0), (0.2, 0.66, -0.1, 0.55, 0.68, 0.3))
    chair = join([SIDE_CHAIR, desk])
    vertices, faces = trimesh.remesh.subdivide_to_size(chair.vertices, chair.faces, 0.04)
    distinct, index = np.unique(vertices.round(6), axis=0, return_inverse=True)
    scan = Mesh(distinct + np.random.default_rng(0).normal(0, 0.0005, distinct.shape), index[faces])
    assert imported(scan, turn(degrees), "ply").bounds == pytest.approx(chair.bounds, abs=0.01)


@pytest.mark.parametrize("attitude", [np.eye(3), tilt(7, 50)], ids=["as saved", "tilted"])
@pytest.mark.parametrize("floor", [[], [SHEET]], ids=["alone", "on a floor"])
def test_a_model_that_was_saved_leaning_back_is_stood_on_its_feet(imported, attitude, floor):
    leaning = Mesh(SIDE_CHAIR.vertices @ tilt(2), SIDE_CHAIR.faces)
    assert same(imported(join([moved(leaning, (0, -leaning.bounds[0, 1], 0)), *floor]), attitude), SIDE_CHAIR)


def test_a_stool_beside_a_chair_is_left_out(imported):
    assert same(imported(join([SIDE_CHAIR, moved(PEDESTAL_STOOL, (0.9, 0, 0))]), np.eye(3)), SIDE_CHAIR)
