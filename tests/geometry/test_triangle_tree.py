import numpy as np
import pytest

from bodyaware_studio.geometry.mesh import Mesh, box, unit
from bodyaware_studio.geometry.triangle_tree import TriangleTree, max_z_within


def random_triangles(count, random):
    corners = random.uniform(-0.5, 0.5, (count, 1, 3)) + random.normal(0, 0.5 / count ** (1 / 3), (count, 3, 3))
    return Mesh(corners.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))


def brute_force_distance(mesh, origin, along):
    a, b, c = mesh.triangles.transpose(1, 0, 2)
    sides = np.stack([b - a, c - a, np.broadcast_to(-along, a.shape)], axis=2)
    u, v, distance = np.linalg.solve(sides, (origin - a)[..., None])[..., 0].T
    return distance[(u >= 0) & (v >= 0) & (u + v <= 1) & (distance >= 0)].min(initial=np.inf)


@pytest.mark.parametrize("count", [1, 5, 40, 900])
@pytest.mark.parametrize(("scale", "away"), [(1, 0), (1000, 0), (0.01, 0), (1, 5e6)])
def test_a_ray_meets_what_trying_every_triangle_finds(count, scale, away):
    random = np.random.default_rng(count)
    near = random_triangles(count, random)
    mesh = Mesh(scale * near.vertices + away, near.faces)
    origins = scale * random.uniform(-1, 1, (80, 3)) + away
    aims = mesh.triangles.mean(axis=1)[random.integers(count, size=40)] - origins[:40]
    along = unit(np.concatenate([aims, np.eye(3)[random.integers(3, size=40)]]))
    expected = [brute_force_distance(mesh, *ray) for ray in zip(origins, along, strict=True)]
    assert TriangleTree.of(mesh).cast(origins, along, 9.0 * scale)[0] == pytest.approx(expected)


def test_a_ray_that_grazes_an_edge_or_just_reaches_still_meets_it():
    tree = TriangleTree.of(box((0.1, 0.1, 0.1), (0.7, 0.3, 0.7)))
    origins = np.array([[0.1, 1, 0.4], [0.7, 1, 0.7], [0.700001, 1, 0.4]])
    assert tree.cast(origins, (0, -1, 0), 0.7 + 1e-12)[0] == pytest.approx([0.7, 0.7, np.inf])


@pytest.mark.parametrize("count", [1, 40, 900])
def test_the_greatest_z_is_that_of_every_triangle_between_the_planes(count):
    random = np.random.default_rng(count)
    mesh = random_triangles(count, random)
    tree, low, high = TriangleTree.of(mesh), mesh.triangles.min(axis=1), mesh.triangles.max(axis=1)
    for (left, right), (bottom, top) in np.sort(random.uniform(-0.8, 0.8, (30, 2, 2))):
        between = ((low[:, :2] < (right, top)) & (high[:, :2] > (left, bottom))).all(axis=1)
        assert max_z_within(tree, left, right, bottom, top) == pytest.approx(high[between, 2].max(initial=-np.inf))
