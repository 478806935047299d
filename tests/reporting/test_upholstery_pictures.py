"""Cushions as they are drawn, empty and under a sitter."""

import numpy as np
import pytest

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import board_chair
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.geometry.triangle_tree import TriangleTree
from bodyaware_studio.geometry.vectors import DOWN
from bodyaware_studio.project.comparison import compare
from bodyaware_studio.project.document import Document
from bodyaware_studio.reporting.rendering.chairs import chair_drawables, exploded_drawables, stress_drawables
from bodyaware_studio.reporting.rendering.denting import dents_of, seated_skin
from bodyaware_studio.reporting.rendering.setting import occupied_drawables, setting_drawables
from bodyaware_studio.reporting.rendering.staging import stage_comparison
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.scoring.support import Support
from bodyaware_studio.simulation.materials import Surface, foam_response
from bodyaware_studio.simulation.sit import SEAT


def padded(seat="upholstered", rockers="none", **values):
    style = Style(back="upholstered", arms="padded", seat=seat, tradition="danish", rockers=rockers)
    return PartsChair(Blueprint.of(style, {"seat_width": 0.5, "seat_foam": 0.1, "seat_ild": 34} | values))


def heights(drawable, points, part=None):
    """Return the height of the drawable's top over each point, or NaN where it is not there."""
    mesh = drawable.mesh
    tree = TriangleTree.of(Mesh(mesh.vertices, mesh.faces[mesh.parts == part] if part else mesh.faces))
    drops = tree.cast(points * [1, 0, 1] + [0, 2, 0], DOWN, 2)[0]
    return np.where(np.isfinite(drops), 2 - drops, np.nan)


def most_loaded(result, count=40):
    loads = result.sit.rest.loads
    rows = np.argsort(-loads.pressures * (loads.supports == SEAT))[:count]
    return loads.positions[rows], loads.pressures[rows]


def dent_in_seat(result, spots):
    """Return how far the seat's cushion is drawn below these points of the simulator's surface."""
    return np.mean(spots[:, 1] - heights(occupied_drawables(result)["fabric"], spots, "seat_cushion"))


@pytest.mark.parametrize(("seat", "rockers"), [("upholstered", "none"), ("webbed", "none"), ("webbed", "pair")])
def test_a_seat_dents_by_what_its_foam_gives_and_the_skin_lies_in_the_dent(studio, man, seat, rockers):
    result = studio.sit(man, padded(seat, rockers), Support())
    spots, pressures = most_loaded(result)
    gives = np.mean([foam_response(each, result.scene.seat_material)[0] for each in pressures])
    assert gives > 0.02 and dent_in_seat(result, spots) == pytest.approx(gives, rel=0.15)
    skin = seated_skin(result).vertices
    near = np.linalg.norm((skin - spots[0])[:, ::2], axis=1) < 0.025
    lowest = skin[near][[skin[near, 1].argmin()]]
    assert lowest[0, 1] == pytest.approx(
        heights(occupied_drawables(result)["fabric"], lowest, "seat_cushion")[0], abs=0.005
    )


def test_softer_foam_and_an_insert_dent_deeper(studio, man):
    foams = {"seat_ild": 65}, {"seat_ild": 28}, {"seat_ild": 65, "insert_width": 0.28, "insert_ild": 21}
    results = [studio.sit(man, padded(**foam), Support()) for foam in foams]
    firm, soft, with_insert = (dent_in_seat(result, most_loaded(results[0])[0]) for result in results)
    assert soft > 1.3 * firm and with_insert > firm + 0.005


def test_no_cushion_is_pressed_through_its_board_and_the_pressure_shows_in_the_dent(studio, man):
    chair = padded(seat_foam=0.05, seat_ild=12)
    comparison = compare(studio, Document((man,)).with_kept("Soft", chair, 1))
    drawables = stage_comparison(comparison, View.ON_CHAIR, False).stages[1].drawables
    mat = drawables["seat"].mesh.vertices
    over_cushion = mat[:, 1] - heights(drawables["fabric"], mat, "seat_cushion")
    assert np.nanmean(over_cushion > 0) > 0.97 and np.nanmedian(over_cushion) < 0.008
    spots = most_loaded(comparison.results[1])[0]
    assert (heights(drawables["fabric"], spots, "seat_cushion") > heights(drawables["fabric"], spots, "seat")).all()


def test_a_loose_cushion_dents_and_an_assumed_covering_does_not(studio, man):
    result = studio.sit(man, board_chair(), Support(cushion=Surface(60, 35)))
    spots = most_loaded(result)[0]
    empty, loaded = (heights(each(result)["cushion"], spots) for each in (setting_drawables, occupied_drawables))
    assert 0.02 < np.mean(empty - loaded) < 0.054
    assert dents_of(studio.sit(man, board_chair(), Support(Surface(50, 35)))) is None


def test_each_part_is_drawn_in_its_own_material():
    chair = padded("webbed")
    parts = {name: set(each.mesh.parts) for name, each in chair_drawables(chair).items()}
    assert parts["fabric"] == {"seat_cushion", "back_cushion", "back_board", "arm_cushion"}
    assert not parts["fabric"] & parts["chair"] and parts["weave"] == {"seat"}
    span = chair.tree.weave.membrane.span
    line = np.column_stack([np.full(200, 0.02), np.zeros(200), span.rear_z + span.depth * np.linspace(0, 1, 200)])
    across = line[:, None] + np.outer(np.linspace(-0.15, 0.15, 30), [1, 0, 0])
    assert 0.02 < np.isnan(heights(chair_drawables(chair)["weave"], across.reshape(-1, 3))).mean() < 0.4  # the gaps
    assert "back_board" in exploded_drawables(chair)["chair"].mesh.parts
    stressed = stress_drawables(chair, chair.check_strength(80))
    assert not any("cushion" in part for each in stressed.values() for part in set(each.mesh.parts))
