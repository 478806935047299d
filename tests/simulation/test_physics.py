import numpy as np
import pytest
import trimesh
from scipy.integrate import quad
from scipy.optimize import brentq

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.evaluation.orderings import body_mass_trials, rising_trials
from bodyaware_studio.evaluation.published import published_figures
from bodyaware_studio.evaluation.referee.indentation import indentation_load
from bodyaware_studio.geometry.mesh import Mesh, vertex_area_vectors
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.geometry.vectors import UP, ZERO
from bodyaware_studio.simulation.contact import ContactSearch, find_contacts
from bodyaware_studio.simulation.coupling import Neighbourhoods
from bodyaware_studio.simulation.equilibrium import DofMap, Springs, StoppingCriteria, load_and_stiffness, relax
from bodyaware_studio.simulation.materials import ContactMaterial, SupportMaterials, Surface, compress
from bodyaware_studio.simulation.samples import SAMPLE, Flesh
from bodyaware_studio.simulation.scene import Colliders
from bodyaware_studio.simulation.sitter import Skeleton


def contacts_of(colliders, flesh, joints, pose, margin):
    search, everywhere = ContactSearch(margin, 1.0, False), np.ones(len(flesh.samples), bool)
    contacts = find_contacts(colliders, flesh, joints, pose, pose, search, everywhere)
    contacts["friction"] = 0
    return contacts


@pytest.mark.parametrize("trials", [body_mass_trials, rising_trials])
def test_published_directions_hold(studio, trials):
    assert [trial for trial in trials(studio) if not trial.holds] == []


def test_every_published_figure_is_inside_its_band(studio):
    figures = published_figures(studio)
    assert len(figures) == 8
    assert [(figure.name, figure.ours) for figure in figures if not figure.inside] == []


def test_a_sphere_on_a_spring_layer_sinks_as_the_closed_form_says():
    radius, thickness, weight, modulus, stiffening = 0.15, 0.04, 300.0, 2000.0, 4.0
    sphere = trimesh.creation.icosphere(5, radius)
    points, count = np.array(sphere.vertices), len(sphere.vertices)
    joints, on_root = np.zeros((24, 3)), np.eye(24)[0]
    samples = np.zeros(count, SAMPLE)
    samples["rest"], samples["normal"], samples["weights"][:, 0] = points, points / radius, 1
    samples["area"] = np.linalg.norm(vertex_area_vectors(points, np.array(sphere.faces)), axis=1)
    samples["thickness"], samples["probe_depth"] = thickness, 0.1
    samples["modulus_pa"], samples["stiffening"], samples["slip"] = modulus, stiffening, 0.002
    sheet = Mesh(np.array([[-2.0, 0, -2], [2, 0, -2], [0, 0, 2]]), np.array([[0, 1, 2]]))  # open, with no inside
    colliders = Colliders(
        TriangleTree.of(sheet),
        np.zeros(len(sheet.faces), np.int8),
        SupportMaterials(*[ContactMaterial()] * 5),
        (ZERO, UP, UP),
        0.0,
    )
    skeleton, pose = Skeleton(joints, weight * on_root, joints), np.eye(69)[1] * radius
    springs = Springs(DofMap.of([1], False), pose, np.zeros((69, 69)), np.zeros(69))
    own_node, own_share = (
        np.repeat(np.arange(count, dtype=np.uint32)[:, None], 8, axis=1),
        np.tile(np.eye(8)[0], (count, 1)),
    )
    uncoupled = Flesh(samples, Neighbourhoods(own_node, own_share, own_share, count))
    for _ in range(4):
        contacts = contacts_of(colliders, uncoupled, joints, pose, 0.03)
        pose = relax(skeleton, contacts, springs, pose, StoppingCriteria(0.02, 1e-7, 30))

    # The ring at depth d has the area 2π (R - sink + d) dd, and the pressure E (exp(k d / t) - 1).
    def borne(sink):
        return quad(lambda d: 2 * np.pi * (radius - sink + d) * modulus * np.expm1(stiffening * d / thickness), 0, sink)

    assert radius - pose[1] == pytest.approx(brentq(lambda sink: borne(sink)[0] - weight, 0, thickness), rel=0.01)
    assert contacts["force"][contacts["normal_force"] > 0].sum(axis=0) == pytest.approx([0, weight, 0], abs=0.05)


def test_foam_follows_the_ild_test_and_stores_the_work_done_on_it():
    def response(depth):
        return compress(depth, 0.05, 1500.0, 4.6, Surface(40, 18).material.over(Surface(60, 50).material))

    quarter, most = (indentation_load(30, strain) for strain in (0.25, 0.65))
    assert quarter == pytest.approx(30, rel=0.01)
    assert 2 < most / quarter < 2.8
    _, stiffness, stored = response(0.06)
    assert stored == pytest.approx(quad(lambda depth: response(depth)[0], 0, 0.06)[0], rel=1e-4)
    assert stiffness == pytest.approx((response(0.0601)[0] - response(0.0599)[0]) / 2e-4, rel=1e-3)


def test_the_written_out_stiffness_is_the_slope_of_the_load(studio, man):
    chair, sitter = plain_chair(0.42, 0.42, back_angle=105), studio.sitter(man)
    result, free = studio.sit(man, chair), [1, 2, 3, 6, 9, 12, 15]
    pose, dof_map = result.sit.rest.pose, DofMap.of(free, False)
    contacts = contacts_of(result.scene.colliders, sitter.coarse.flesh, sitter.skeleton.joints, pose, 0.01)
    stiffness = load_and_stiffness(sitter.skeleton, contacts, dof_map, pose)[1]
    for column, dof in enumerate(free):
        step = 1e-6 * np.eye(69)[dof]
        less, more = (load_and_stiffness(sitter.skeleton, contacts, dof_map, pose + by)[0] for by in (-step, step))
        assert stiffness[:, column] == pytest.approx((less - more)[free] / 2e-6, rel=0.03, abs=8)
