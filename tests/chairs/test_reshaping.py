"""Reshaping a mesh keeps its design."""

import numpy as np
import pytest
import trimesh

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.locks import unmet_values
from bodyaware_studio.chairs.mesh_chair import MeshChair
from bodyaware_studio.evaluation.design_kept import DesignKept
from bodyaware_studio.fabrication.reshaped_chair import ReshapedChair
from bodyaware_studio.geometry.mesh import Mesh, box, join
from bodyaware_studio.geometry.solids import fuse
from bodyaware_studio.geometry.triangle_tree import TriangleTree

SMALLER = {"seat_height": -0.07, "seat_depth": -0.05, "seat_width": -0.06, "back_angle": 3.0}
LARGER = {"seat_height": 0.06, "seat_depth": 0.06, "seat_width": 0.08, "seat_slope": 2.0}


def finer(mesh):
    return Mesh(*trimesh.remesh.subdivide(*trimesh.remesh.subdivide(mesh.vertices, mesh.faces)))


def rod(start, end, radius=0.016):
    made = trimesh.creation.cylinder(radius, segment=[start, end], sections=12)
    return finer(Mesh(made.vertices, made.faces))


def stick_chair():
    """Return the pieces of a chair with splayed round legs, stretchers and spindles. The first is a leg."""
    pieces = []
    for x in (1, -1):
        pieces += [rod((0.24 * x, 0.003, z), (0.17 * x, 0.44, 0.7 * z)) for z in (0.22, -0.24)]
        pieces.append(rod((0.21 * x, 0.2, 0.19), (0.21 * x, 0.2, -0.207), 0.009))
    pieces += [rod((x, 0.44, -0.19), (1.1 * x, 0.84, -0.27), 0.009) for x in np.linspace(-0.18, 0.18, 7)]
    boards = box((-0.23, 0.42, -0.22), (0.23, 0.455, 0.22)), box((-0.23, 0.8, -0.285), (0.23, 0.88, -0.25))
    return [*pieces, *map(finer, boards)]


def reshaped(mesh, changes):
    chair = MeshChair(mesh)
    wanted = {name: chair.parameters[name] + change for name, change in changes.items()}
    return ReshapedChair.of(chair, chair.prepare()).with_parameters(wanted, {}), wanted


@pytest.mark.parametrize("changes", [SMALLER, LARGER])
@pytest.mark.parametrize("welded", [False, True])
def test_a_chair_takes_its_new_sizes_and_stays_the_same_design(changes, welded):
    mesh = join(fuse(stick_chair()) if welded else stick_chair())
    chair, wanted = reshaped(mesh, changes)
    for name, value in wanted.items():
        assert chair.parameters[name] == pytest.approx(value, abs=0.35 * abs(changes[name]))
    assert all(DesignKept.of(mesh, chair.surface).checks.values())
    assert chair.surface.faces is mesh.faces and chair.prepare().symmetric


def test_a_leg_stays_round_and_straight_where_a_plain_stretch_does_not():
    pieces = stick_chair()
    mesh, count = join(pieces), len(pieces[0].vertices)
    chair, wanted = reshaped(mesh, LARGER)

    def radii(points):
        centred = points - points.mean(axis=0)
        return np.linalg.norm(centred @ np.linalg.eigh(centred.T @ centred)[1][:, :2], axis=1)

    before = radii(pieces[0].vertices)
    on_side = before > 0.015
    assert radii(chair.surface.vertices[:count])[on_side] == pytest.approx(before[on_side], rel=0.06)
    stretched = MeshChair(mesh).with_parameters(wanted, {}).surface
    assert np.abs(radii(stretched.vertices[:count])[on_side] / before[on_side] - 1).max() > 0.1
    assert not all(DesignKept.of(mesh, stretched).checks.values())


def test_each_check_of_the_design_can_fail():
    pieces = stick_chair()

    def failed(row, change):
        altered = [*pieces[:row], Mesh(change(pieces[row].vertices), pieces[row].faces), *pieces[row + 1 :]]
        return [name for name, passed in DesignKept.of(join(pieces), join(altered)).checks.items() if not passed]

    assert failed(0, lambda points: points) == []
    assert "No part comes loose" in failed(14, lambda points: points + [0, 0.1, 0])
    assert "No part runs into another" in failed(2, lambda points: points + [0, 0.225, 0])
    assert failed(0, lambda points: points + [0, 0.002, 0]) == ["The feet are level within 1 mm"]
    assert "No section changes by over 10 %" in failed(9, lambda points: points * [1.15, 1, 1])
    assert "No straight line bows by over 2 mm" in failed(9, lambda p: p + np.outer(np.sin(8 * p[:, 1]), [0.004, 0, 0]))


def test_slats_are_not_pushed_into_each_other_unless_a_lock_demands_it():
    frame = plain_chair(0.42, 0.45, back_angle=100).surface
    slats = [finer(box((-0.24, 0.42, z - 0.05), (0.24, 0.44, z))) for z in -0.056 * np.arange(8)]
    mesh = join([frame, *slats])
    chair, wanted = reshaped(mesh, {"seat_depth": -0.12})
    assert chair.parameters["seat_depth"] > wanted["seat_depth"] + 0.03
    assert not DesignKept.of(mesh, chair.surface).colliding
    assert not unmet_values(wanted, chair.with_parameters({}, wanted).parameters)


def test_a_refitted_tree_is_hit_as_a_new_one_is():
    mesh, random = join(stick_chair()), np.random.default_rng(0)
    moved = Mesh(mesh.vertices * [1.3, 0.7, 1] + 0.05 * np.sin(9 * mesh.vertices[:, ::-1]), mesh.faces)
    origins, directions = random.uniform(-0.3, 0.6, (2, 2000, 3))
    refitted, new = (
        x.cast(origins, directions)[0] for x in (TriangleTree.of(mesh).refitted(moved), TriangleTree.of(moved))
    )
    assert np.isfinite(new).sum() > 100 and refitted == pytest.approx(new)
