import numpy as np
import pytest

from bodyaware_studio.geometry.mesh import box, face_area_vectors
from bodyaware_studio.reporting.rendering.floor import floor_under
from bodyaware_studio.reporting.rendering.mats import mat_drawable
from bodyaware_studio.reporting.rendering.palette import THRESHOLD_KPA
from bodyaware_studio.reporting.rendering.shading import Drawable, shade_creased
from bodyaware_studio.scoring.mat import PressureMat

UP = np.array([0.0, 1, 0])
Z, X = np.meshgrid(np.linspace(-0.3, 0.3, 101), np.linspace(-0.24, 0.24, 81), indexing="ij")
GRID = np.stack([X, 0 * X + 0.45, Z], axis=-1)


def test_a_map_ends_just_where_a_mat_would_read_nothing():
    cone = THRESHOLD_KPA + 100 * (0.1 - np.hypot(X - 0.05, Z))
    mesh = mat_drawable(PressureMat(cone, GRID, UP), 0.004, 16).mesh
    assert face_area_vectors(mesh.vertices, mesh.faces)[:, 1].sum() == pytest.approx(np.pi * 0.1**2, rel=0.01)
    radii = np.hypot(mesh.vertices[:, 0] - 0.05, mesh.vertices[:, 2])
    assert radii.max() < 0.1001 and mesh.vertices[:, 1] == pytest.approx(0.454)
    assert radii[mesh.uv[:, 0].argmax()] < 0.006
    assert mat_drawable(PressureMat(0 * cone, GRID, UP), 0.004, 16) is None


def test_a_shadow_lies_under_its_object_and_is_darker_the_lower_that_is():
    def darkness(bottom):
        block = Drawable(shade_creased(box((1.1, bottom, -0.4), (1.4, bottom + 0.01, -0.1))), "white")
        return 255.0 - floor_under([block], np.array([1.0, 0, 0]), 1.0).texture[..., 0]

    low, high = darkness(0.0), darkness(0.5)
    places = (np.arange(len(low)) + 0.5) / len(low) * 2 - 1
    assert [np.average(places, weights=low.sum(axis=axis)) for axis in (0, 1)] == pytest.approx([0.25, -0.25], abs=0.02)
    assert low.max() > 1.5 * high.max() > 0
