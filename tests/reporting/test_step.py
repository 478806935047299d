from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import trimesh

from bodyaware_studio.chairs.rods import FORWARD, SIDEWAYS, Rod, bent_path
from bodyaware_studio.evaluation.shop import check_step
from bodyaware_studio.evaluation.step_checks import read_solids
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.geometry.csg import Primitive
from bodyaware_studio.geometry.mesh import Mesh, box
from bodyaware_studio.geometry.solids import largest_piece
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.reporting.exports.cad import booleans
from bodyaware_studio.reporting.exports.cad.facets import faceted_solid
from bodyaware_studio.reporting.exports.step import part_solids, step_text
from bodyaware_studio.training.parts_corpus import FAMILIES, sample_corpus

RAIL = Primitive(box((0, 0.1, 0), (0.2, 0.14, 0.04)))
DRILL = Primitive(Rod.along([(0.1, 0.05, 0.02), (0.1, 0.2, 0.02)], SIDEWAYS, 0.01, 0.01))


@pytest.fixture
def read_back(tmp_path):
    def written(recipe, name="part"):
        solid = booleans.SolidBuilder().part(recipe, largest_piece(recipe.manifold))
        (path := tmp_path / "a.step").write_bytes(step_text({name: solid}, ""))
        return read_solids(path)[name]

    return written


def test_a_flat_is_one_face_and_a_hole_is_a_cylinder(read_back):
    solid = read_back(RAIL.minus(DRILL))
    assert Counter(solid.surfaces) == {"Plane": 6, "Cylinder": 1}
    assert solid.volume == pytest.approx(0.04 * (0.2 * 0.04 - np.pi * 0.005**2), rel=1e-6)


def test_a_rail_has_flat_sides_and_cylindrical_edges(read_back):
    surfaces = Counter(
        read_back(Primitive(Rod.along([(0, 0.4, 0), (0.4, 0.4, 0)], FORWARD, 0.02, 0.06, 0.004))).surfaces
    )
    assert surfaces["Cylinder"] == 4 and surfaces["Plane"] == 6 + 8  # with the chamfers of its ends


def test_a_turning_is_revolved_through_its_diameters(read_back):
    heights = np.linspace(0.1, 0.5, 41)
    diameters = 0.03 + 0.01 * np.sin(np.pi * (heights - 0.1) / 0.4)
    solid = read_back(Primitive(Rod.along(np.outer(heights, [0, 1, 0]), SIDEWAYS, diameters, diameters)))
    assert Counter(solid.surfaces) == {"Plane": 2, "Cone": 2, "SurfaceOfRevolution": 1}
    assert solid.volume == pytest.approx(0.1 * np.pi * (0.03**2 + 0.0012 / np.pi + 0.00005), rel=0.005)


def test_a_tube_is_cylindrical_between_its_bends_and_its_foot_is_sawn_level(read_back):
    rod = Rod.along(bent_path([(0, 0, 0), (0, 0.4, 0.1), (0, 0.4, 0.5)], 0.06), SIDEWAYS, 0.022, 0.022, wall=0.002)
    solid = read_back(Primitive(rod))
    assert "Cylinder" in solid.surfaces and solid.volume == pytest.approx(np.pi * 0.011**2 * rod.length, rel=0.005)


def test_a_cut_that_silently_fails_is_noticed_and_the_part_keeps_its_facets(read_back, monkeypatch):
    monkeypatch.setattr(booleans, "_boolean", lambda operation, shape, tools: shape)
    solid = read_back(recipe := RAIL.minus(DRILL))
    assert set(solid.surfaces) == {"Plane"} and solid.volume == pytest.approx(recipe.manifold.volume(), rel=1e-4)


def test_a_name_is_not_mistaken_for_the_files_syntax(read_back):
    assert read_back(RAIL, "rail #12; 1.23456789 = left").volume > 0


@pytest.mark.parametrize("family", FAMILIES[:4], ids=lambda family: family.name)
def test_a_traditional_chair_has_true_faces_and_a_small_file(family, tmp_path):
    chair = PartsChair(sample_corpus(1, 0, (family,))[0][0])
    (path := tmp_path / "a.step").write_bytes(step_text(part_solids(chair), ""))
    assert [name for name, passed in check_step(path, chair).items() if passed is False] == []


def test_a_chairs_solids_stand_where_its_parts_do(tmp_path):
    chair = PartsChair(sample_corpus(1, 0, FAMILIES[-1:])[0][0])
    (path := tmp_path / "a.step").write_bytes(step_text(part_solids(chair), ""))
    assert read_chair(path).surface.bounds == pytest.approx(chair.surface.bounds, abs=0.001)


def test_a_solid_reads_back_valid_even_if_a_hole_touches_the_rim_of_a_flat(tmp_path):
    part = trimesh.load_mesh(Path(__file__).parents[1] / "data" / "pinched-stretcher.obj", process=False)
    (path := tmp_path / "a.step").write_bytes(step_text({"bar": faceted_solid(Mesh(part.vertices, part.faces))}, ""))
    assert read_solids(path)["bar"].volume == pytest.approx(part.volume, rel=0.01)
