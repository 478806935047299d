import numpy as np
import pytest
import trimesh
from scipy.integrate import quad
from scipy.optimize import brentq

from bodyaware_studio.body.skinning import Binding, bone_transforms
from bodyaware_studio.geometry.mesh import Mesh, vertex_area_vectors
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.sitting.contact import World, find_contacts, skin_points
from bodyaware_studio.sitting.equilibrium import Grip, Springs, contact_forces, load_and_stiffness, relax
from bodyaware_studio.sitting.materials import TISSUE_MODULUS_PA, TISSUE_STIFFENING, Surface, squeeze
from bodyaware_studio.sitting.sitter import Samples, Skeleton
from bodyaware_studio.training.evaluation.published import plain_chair, published_figures


def test_every_published_figure_is_inside_its_band(studio):
    figures = published_figures(studio)
    assert len(figures) == 8
    assert [(figure.name, figure.ours) for figure in figures if not figure.inside] == []


def test_a_sphere_on_a_spring_layer_sinks_as_the_closed_form_says():
    radius, thickness, weight = 0.15, 0.04, 300.0
    sphere = trimesh.creation.icosphere(5, radius)
    points, count = np.array(sphere.vertices), len(sphere.vertices)
    joints, on_root = np.zeros((24, 3)), np.eye(24)[0]
    samples = Samples(
        rest=points,
        correctives=np.zeros((count, 2, 3)),
        leftness=np.zeros(count),
        normals=points / radius,
        binding=Binding.strongest(np.tile(on_root, (count, 1))),
        areas=np.linalg.norm(vertex_area_vectors(points, np.array(sphere.faces)), axis=1),
        thickness=np.full(count, thickness),
        bulges=np.zeros(count),
        probe_depths=np.full(count, 0.1),
        regions=np.zeros(count, np.int64),
        joints=joints,
    )
    sheet = Mesh(np.array([[-2.0, 0, -2], [2, 0, -2], [0, 0, 2]]), np.array([[0, 1, 2]]))  # open, with no inside
    world, pose = World(TriangleTree.of(sheet), Surface(), -1.0), np.eye(69)[1] * radius
    springs = Springs(np.array([1]), pose, np.zeros((69, 69)), np.zeros(69))
    for _ in range(4):
        contacts = find_contacts(world, samples.posed(pose), np.arange(count), 0.03)
        grip = Grip(contacts.points, np.zeros(len(contacts.points)))
        pose = relax(Skeleton(joints, weight * on_root, joints), contacts, grip, springs, pose, 0.02, 1e-7, 30)

    # The ring at depth d has the area 2π (R - sink + d) dd, and the pressure E (exp(k d / t) - 1).
    def carried(sink, k=TISSUE_STIFFENING / thickness):
        grown = np.exp(k * sink)
        return (
            2
            * np.pi
            * TISSUE_MODULUS_PA
            * (radius * grown / k - (radius - sink) / k - (grown - 1) / k**2 - radius * sink + sink**2 / 2)
        )

    assert radius - pose[1] == pytest.approx(brentq(lambda sink: carried(sink) - weight, 0, thickness), rel=0.01)
    forces = contact_forces(contacts, grip, skin_points(contacts, bone_transforms(joints, pose)[0]))[0]
    assert forces.sum(axis=0) == pytest.approx([0, weight, 0], abs=0.01)


def test_foam_follows_the_ild_test_and_stores_the_work_done_on_it():
    foam, bone_thin = Surface(100, 30), 1e-5
    quarter, most = (squeeze(0.1 * strain, bone_thin, foam.travel, foam.knee_pa)[0] for strain in (0.25, 0.65))
    assert quarter == pytest.approx(138 * 30, rel=0.01)
    assert 2 < most / quarter < 2.8
    _, stiffness, stored = squeeze(0.06, 0.05, foam.travel, foam.knee_pa)

    def pressure(depth):
        return squeeze(depth, 0.05, foam.travel, foam.knee_pa)[0]

    assert stored == pytest.approx(quad(pressure, 0, 0.06)[0], rel=1e-4)
    assert stiffness == pytest.approx((pressure(0.0601) - pressure(0.0599)) / 2e-4, rel=1e-3)


def test_the_written_out_stiffness_is_the_slope_of_the_load(studio, man):
    chair, sitter = plain_chair(0.42, 0.42, back_angle=105), studio.sitter(man)
    pose = studio.sit(man, chair).sit.rest.pose
    world = World(studio.prepared(chair).tree, Surface(), 0.0)
    contacts = find_contacts(world, sitter.rough.posed(pose), np.arange(len(sitter.rough.rest)), 0.01)
    grip, free = Grip(contacts.points, np.zeros(len(contacts.points))), np.array([1, 2, 3, 6, 9, 12, 15])
    stiffness = load_and_stiffness(sitter.skeleton, contacts, grip, free, pose)[1]
    for number in free:
        less, more = (
            load_and_stiffness(sitter.skeleton, contacts, grip, free, pose + step * np.eye(69)[number])[0]
            for step in (-1e-6, 1e-6)
        )
        assert stiffness[free, number] == pytest.approx((less - more)[free] / 2e-6, rel=0.03, abs=8)
