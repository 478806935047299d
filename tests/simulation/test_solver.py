import numpy as np
import pytest
import trimesh

from bodyaware_studio.body.measurements import SEXES, Person
from bodyaware_studio.body.pose import clamp_to_limits
from bodyaware_studio.body.skeleton import BodyJoint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.chairs.seat import PreparedChair
from bodyaware_studio.design.assessment import assess
from bodyaware_studio.design.specification import Design
from bodyaware_studio.geometry.mesh import Mesh, box, join
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import FRICTION, Surface
from bodyaware_studio.simulation.sitter import SAMPLE_SPACING_M, Sitter


def figures(result):
    return result.discomfort, result.scores.seat.peak_kpa


def assert_truly_seated(result):
    rest = result.sit.rest
    assert rest, result.sit.reason
    assert np.linalg.norm(rest.net_force) < 0.01 * rest.weight
    assert np.linalg.norm(rest.net_torque) < 0.01 * rest.weight
    assert result.scores.load_shares["seat"] > 0.4
    assert result.scores.seat.peak_kpa < 250
    sideways, up, forward = rest.joints[BodyJoint.NECK] - rest.joints[BodyJoint.PELVIS]
    assert abs(sideways) < 0.1 * up
    assert -1.2 * up < forward < 0.3 * up
    assert rest.pose == pytest.approx(clamp_to_limits(rest.pose), abs=0.02)
    normal_force = np.einsum("ij,ij->i", rest.loads.forces, rest.loads.normals)
    shear = np.linalg.norm(rest.loads.forces - normal_force[:, None] * rest.loads.normals, axis=1)
    assert (shear <= FRICTION * normal_force + 1e-9).all()
    assert np.isfinite(result.discomfort)


@pytest.mark.parametrize("seed", range(16))
def test_anyone_sits_in_their_chair_and_in_the_plain_one_or_is_told_why(studio, seed):
    random = np.random.default_rng(seed)
    stature = random.uniform(1.4, 2.1)
    person = Person("", (*SEXES, None)[seed % 3], {"stature": stature, "weight": random.uniform(16, 50) * stature**2})
    design = Design(seed=int(random.integers(1e6)))
    assert_truly_seated(studio.sit(person, studio.conditioned(design, person)))
    plain = studio.sit(person, studio.unconditioned(design))
    if not plain.sit.reason.startswith(("hips", "no room")):
        assert_truly_seated(plain)


def test_the_seat_is_measured(studio):
    seat = studio.prepared(plain_chair(0.437, 0.412, 0.47, 104, 0.22)).seat
    sizes = seat.height, seat.depth, seat.width, seat.arm_height
    assert sizes == pytest.approx((0.437, 0.412, 0.45, 0.22), abs=0.002)
    assert np.degrees(seat.back.recline) == pytest.approx(14, abs=0.3)


def test_a_writing_tablet_is_not_the_seat(studio):
    chair = MeshChair(join([plain_chair(0.44, 0.42).surface, box((-0.3, 0.72, -0.12), (0.3, 0.74, 0.3))]))
    assert studio.prepared(chair).seat.height == pytest.approx(0.44, abs=0.002)


def test_a_thin_open_shell_carries_like_a_board(studio, man):
    corners = np.array(
        [[x, y, z] for y, z in ((0.42, 0), (0.42, -0.42), (0.97, -0.42)) for x in (-0.24, 0.24)] + [[0, 0, -0.4]]
    )
    shell = MeshChair(Mesh(corners, np.array([[0, 1, 2], [1, 2, 3], [2, 3, 4], [5, 3, 4], [2, 3, 6]])))
    board = plain_chair(0.42, 0.42)
    assert studio.sit(man, shell).discomfort == pytest.approx(studio.sit(man, board).discomfort, rel=0.03)


def test_the_result_belongs_to_the_chair_and_not_its_mesh(studio, man):
    chair = studio.unconditioned(Design(seed=1, style={"tradition": "none", "base": "apron", "back": "slats"}))
    vertices, faces = chair.surface.vertices, chair.surface.faces
    meshes = Mesh(*trimesh.remesh.subdivide(vertices, faces)), Mesh(vertices + [3.1, 0, -7.7], faces)
    finer = assess(Sitter.of(studio.body(man), SAMPLE_SPACING_M / 2**0.5), chair, studio.prepared(chair), Support())
    for result in (finer, *(studio.sit(man, MeshChair(mesh)) for mesh in meshes)):
        assert figures(result) == pytest.approx(figures(studio.sit(man, chair)), rel=0.05)


def test_a_mirrored_chair_gives_a_mirrored_map(studio, man):
    mesh = plain_chair(0.42, 0.42, back_angle=100).surface
    tilted = mesh.vertices + np.outer(0.06 * mesh.vertices[:, 0] * (mesh.vertices[:, 1] > 0.1), [0, 1, 0])
    left, right = (studio.sit(man, MeshChair(Mesh(tilted * [side, 1, 1], mesh.faces))).mats[0].kpa for side in (1, -1))
    assert np.abs(left - left[:, ::-1]).max() > 0.1 * left.max()
    assert np.abs(left - right[:, ::-1]).max() < 0.05 * left.max()


def test_a_footrest_takes_the_weight_of_dangling_legs(studio, man):
    chair = plain_chair(0.56, 0.42)
    dangling, rested = studio.sit(man, chair), studio.sit(man, chair, Support(footrest=0.115))
    assert dangling.scores.load_shares["feet"] == 0
    assert rested.scores.load_shares["feet"] > 0.15
    assert rested.discomfort < 0.9 * dangling.discomfort


@pytest.mark.parametrize("surface", ["foam:20:60", "foam:50:35", "foam:150:15"])
def test_foam_lowers_the_peak(studio, man, surface):
    chair = plain_chair(0.46, 0.42, back_angle=100)
    padded = studio.sit(man, chair, Support(Surface.parse(surface)))
    assert_truly_seated(padded)
    assert padded.scores.seat.peak_kpa < 0.85 * studio.sit(man, chair).scores.seat.peak_kpa


def test_a_short_person_slouches_into_a_deep_seat_and_sits_up_in_a_deeper_one(studio, extremes):
    deep, deeper = (studio.sit(extremes[0], plain_chair(0.36, depth, back_angle=100)) for depth in (0.44, 0.8))
    assert (deep.sit.rest.posture, deeper.sit.rest.posture) == ("slouched", "upright, unsupported")
    assert deep.scores.load_shares["back"] > 0.03 and deeper.scores.load_shares["back"] == 0


def test_solving_one_side_of_a_symmetric_chair_is_solving_both(studio, man):
    chair = plain_chair(0.45, 0.43, back_angle=105, arm_height=0.23)
    prepared = PreparedChair.of(chair.surface)
    assert prepared.symmetric
    vars(prepared)["symmetric"] = False
    whole, half = assess(studio.sitter(man), chair, prepared, Support()), studio.sit(man, chair)
    assert figures(whole) == pytest.approx(figures(half), rel=0.03)


def test_legs_lie_along_a_lounger(studio, man):
    result = studio.sit(man, plain_chair(0.3, 1.3, 0.6, back_angle=125))
    assert_truly_seated(result)
    assert result.sit.rest.joints[BodyJoint.LEFT_ANKLE, 1] > 0.3


def test_refusals_say_why(studio, extremes):
    narrow = plain_chair(0.42, 0.42, 0.42, arm_height=0.14)
    assert "wider than the space between the arms" in studio.sit(extremes[1], narrow).sit.reason
    cone = trimesh.creation.cone(0.3, 0.9, transform=trimesh.transformations.rotation_matrix(-np.pi / 2, [1, 0, 0]))
    sit = studio.sit(extremes[1], MeshChair(Mesh(np.array(cone.vertices), np.array(cone.faces)))).sit
    assert (sit.status, sit.reason[:7], sit.rest) == ("cannot_sit", "no seat", None)


def test_the_rim_of_a_cupped_seat_is_no_armrest(studio):
    tall = Person("tall", "male", {"stature": 1.92, "weight": 95.0})
    seat = studio.prepared(studio.conditioned(Design(seed=1), tall)).seat
    assert seat.arms == (None, None) and seat.width > 0.4
