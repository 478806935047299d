import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from bodyaware_studio.geometry.mesh import Mesh, box, convex_hull, face_area_vectors, volume
from bodyaware_studio.geometry.subdivision import subdivide

LEVELS = np.arange(-10, 11) / 10
GRID = {0: LEVELS, 2: LEVELS}


def unwelded(mesh):
    return Mesh(mesh.triangles.reshape(-1, 3), np.arange(mesh.faces.size).reshape(-1, 3))


@given(seed=st.integers(0, 10**6), welded=st.booleans(), on_planes=st.booleans())
def test_a_solid_keeps_its_shape_and_stays_closed_whichever_faces_are_cut(seed, welded, on_planes):
    random = np.random.default_rng(seed)
    points = random.uniform(-1, 1, (12, 3))
    if on_planes:
        points[:, [0, 2]] = points[:, [0, 2]].round(1)
    mesh = Mesh(points, convex_hull(points))
    mesh, chosen = mesh if welded else unwelded(mesh), random.random(len(mesh.faces)) < 0.4
    fine, parents, corners = subdivide(mesh, chosen, GRID)

    read_back = trimesh.Trimesh(fine.vertices, fine.faces, process=not welded)
    assert read_back.is_watertight and read_back.is_winding_consistent
    assert volume(fine.vertices, fine.faces) == pytest.approx(volume(mesh.vertices, mesh.faces))
    assert np.array_equal(fine.vertices[: len(mesh.vertices)], mesh.vertices)
    assert np.allclose(corners @ mesh.triangles[parents], fine.triangles)
    shares = np.linalg.det(corners)  # of the parent's area; a flat or a flipped piece has none
    assert shares.min() > 1e-12 and np.allclose(np.bincount(parents, shares), 1)
    assert np.ptp(fine.triangles[chosen[parents]][..., [0, 2]], axis=1).max(initial=0) < 0.101


def test_faces_that_do_not_meet_a_chosen_one_are_left_whole():
    mesh = box((-1, 0, -1), (1, 0.1, 1))
    up = face_area_vectors(mesh.vertices, mesh.faces)[:, 1]
    pieces = np.bincount(subdivide(mesh, up > 0, GRID).parents)
    assert pieces[up > 0].min() >= 400 and sorted(pieces[up <= 0]) == [1] * 6 + [20] * 4


def test_a_sliver_is_cut_in_proportion_to_its_length():
    sliver = Mesh(np.array([[-1, 0, -0.93], [1, 0, 0.95], [1, 0, 0.951]]), np.array([[0, 1, 2]]))
    planes = np.linspace(-1, 1, 201)
    assert 400 < len(subdivide(sliver, np.array([True]), {0: planes, 2: planes}).mesh.faces) < 1200


def test_nothing_is_cut_if_nothing_is_chosen():
    mesh = box((-1, 0, -1), (1, 1, 1))
    assert np.array_equal(subdivide(mesh, np.zeros(12, bool), GRID).mesh.triangles, mesh.triangles)
