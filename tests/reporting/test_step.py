from pathlib import Path

import pytest
import trimesh

from bodyaware_studio.evaluation.step_checks import read_step
from bodyaware_studio.geometry.mesh import Mesh, box
from bodyaware_studio.geometry.solids import to_mesh, to_solid
from bodyaware_studio.reporting.exports.step import step_text


def test_a_flat_is_one_face_even_with_a_hole_in_it():
    mortised = to_solid(box((0, 0, 0), (0.2, 0.04, 0.04))) - to_solid(box((0.05, 0.02, 0.01), (0.1, 0.1, 0.03)))
    assert step_text({"rail": to_mesh(mortised)}, "").count(b"= ADVANCED_FACE") == 6 + 5


def test_a_solid_reads_back_valid_even_if_a_hole_touches_the_rim_of_a_flat(tmp_path):
    part = trimesh.load_mesh(Path(__file__).parents[1] / "data" / "pinched-stretcher.obj", process=False)
    (path := tmp_path / "a.step").write_bytes(step_text({"stretcher": Mesh(part.vertices, part.faces)}, ""))
    assert read_step(path) == pytest.approx({"stretcher": part.volume}, rel=0.01)
