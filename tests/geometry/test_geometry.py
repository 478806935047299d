import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from bodyaware_studio.geometry.distance_grid import distance_grid
from bodyaware_studio.geometry.level_set import DistanceBlock, cells_around, mesh_smooth_union, moving_least_squares
from bodyaware_studio.geometry.mesh import Mesh, volume
from bodyaware_studio.geometry.outlines import silhouette
from bodyaware_studio.geometry.rotations import rotation_jacobian, rotation_matrix
from bodyaware_studio.geometry.sections import hull_perimeter, plane_frame, section, section_radii
from bodyaware_studio.geometry.solids import fuse
from bodyaware_studio.geometry.triangle_tree import TriangleTree


def from_trimesh(mesh):
    return Mesh(np.array(mesh.vertices), np.array(mesh.faces))


def test_rotations_and_their_rates_match_scipy():
    vector = np.array([0.4, -1.1, 0.7])
    assert rotation_matrix(vector) == pytest.approx(Rotation.from_rotvec(vector).as_matrix())
    for axis, step in enumerate(1e-6 * np.eye(3)):
        spin = (Rotation.from_rotvec(vector + step) * Rotation.from_rotvec(vector).inv()).as_rotvec() / 1e-6
        assert rotation_jacobian(vector)[:, axis] == pytest.approx(spin, abs=1e-5)


def test_a_tape_bridges_dents_even_where_points_repeat():
    points = np.random.default_rng(0).normal(size=(200, 2))
    assert hull_perimeter(np.concatenate([points, points + 1e-16])) == pytest.approx(ConvexHull(points).area)


def test_a_spheres_section_is_a_circle():
    sphere = from_trimesh(trimesh.creation.icosphere(4))
    segments, _ = section(sphere.vertices, sphere.faces, np.array([0, 0.6, 0]), plane_frame(np.array([0.0, 1, 0])))
    assert section_radii(segments, 20) == pytest.approx(0.8, rel=0.005)


def test_rays_meet_a_sphere_where_they_should():
    tree = TriangleTree.of(from_trimesh(trimesh.creation.icosphere(4)))
    x = np.array([0.0, 0.3, 0.7, 1.2])
    distances, normals = tree.cast(np.column_stack([x, 3 + 0 * x, 0 * x]), (0, -1, 0))
    assert distances == pytest.approx([*(3 - np.sqrt(1 - x[:3] ** 2)), np.inf], abs=0.003)
    assert normals[2] == pytest.approx([0.7, 0.714, 0], abs=0.05)


def test_overlapping_boxes_fuse_and_cast_one_shadow():
    boxes = [from_trimesh(trimesh.creation.box(bounds=[[x, 0, 0], [x + 1, 1, 1]])) for x in (0, 0.5)]
    (solid,) = fuse(boxes)
    assert volume(solid.vertices, solid.faces) == pytest.approx(1.5)
    (loop,) = silhouette(solid, np.eye(3)[:2])
    assert np.ptp(loop, axis=0) == pytest.approx([1500, 1000])


def test_the_distance_grid_is_negative_inside():
    grid = distance_grid(from_trimesh(trimesh.creation.box(bounds=[[0, 0, 0], [0.4, 0.4, 0.4]])), 0.01, 0.1, 0.0)
    assert grid.distances[30, [30, 50, 58], 30] == pytest.approx([-0.2, 0, 0.08], abs=0.011)


def test_a_field_and_a_cloud_both_mesh_to_their_sphere():
    centre, radius = np.array([0, 0.2, 0]), 0.1
    first, axes = cells_around(centre + radius * np.array([[-1.0] * 3, [1.0] * 3]), 0.03)
    cells = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    field = DistanceBlock(first, np.linalg.norm(cells - centre, axis=-1) - radius)
    normals = np.array(trimesh.creation.icosphere(4).vertices)
    normals = normals[normals[:, 0] > 0]
    for block in (field, moving_least_squares(centre + radius * normals, normals)):
        mesh = mesh_smooth_union([block], 0.01)
        assert volume(mesh.vertices, mesh.faces) == pytest.approx(4 / 3 * np.pi * radius**3, rel=0.03)
