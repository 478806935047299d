"""An imported chair is fitted in the window as a generated one is."""

import numpy as np
import pytest

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import board_chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import Locks
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.design import run
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.io.chairs.importer import read_chair
from bodyaware_studio.io.meshes.formats import write_mesh
from tests.io.textured_chair import NAMES, chair_scene, corners_of, images_of, saved


def chairs(window):
    return window.session.result.comparison.chairs


def titles(window):
    return [box.currentText() for box in window.view_area.sides]


def size(window, name):
    return window.session.result.sizes[name]


def discomforts(window):
    return [result.discomfort for result in window.session.result.comparison.results]


def is_copy_of(chair, original):
    return chair is not original and np.array_equal(chair.surface.faces, original.surface.faces)


@pytest.fixture
def window(user, tmp_path):
    """A window in which a woman of 152 cm is fitted with an imported chair that is too high and too deep for her."""
    write_mesh(tmp_path / "Oak.obj", board_chair(seat_height=0.49, seat_depth=0.48).surface)
    window = user.start()
    user.type(window.body.rows["stature"], "152")
    user.command("Import chairs", tmp_path / "Oak.obj")
    assert window.fitting.fit.isVisible() and "“Oak”" in window.fitting.message.text()
    user.click(window.fitting.fit)
    return window


@pytest.fixture
def oak(window):
    return window.session.document.kept_chairs["Oak"]


def test_one_click_puts_the_fitted_copy_beside_the_original(user, window, oak):
    assert titles(window) == ["Oak, original", "Oak, fitted"] and chairs(window)[0] is oak
    assert is_copy_of(chairs(window)[1], oak) and size(window, "seat_height") < 0.43
    assert discomforts(window)[1] < 0.9 * discomforts(window)[0]
    user.go_to(window.chair)
    toolbar, panel = window.toolbar, window.chair
    put_away = toolbar.generator, toolbar.seed, toolbar.conditioning, window.view_area.gallery, panel.styles
    assert not any(widget.isVisible() for widget in (*put_away, panel.keep_fit, window.fitting.fit))
    assert panel.soundness.verdict.isVisible() and "strength is not checked" in panel.soundness.verdict.text()
    assert window.view_area.sides[1].findText("Sized by the handbook") < 0


def test_the_generated_design_comes_back_as_it_was_left(user, window):
    user.click(window.toolbar.back)
    window.session.edit(lambda document: document.with_choices(seed=4, locks=Locks({"seat_height": 0.5})))
    user.wait()
    program = chairs(window)[1].program
    user.go_to(window.kept)
    user.click(window.kept.fit)
    assert titles(window)[1] == "Oak, fitted" and size(window, "seat_height") < 0.43
    user.type(window.chair.proportions.rows["seat_width"][0], "500")
    user.click(window.toolbar.back)
    assert titles(window) == ["Unconditioned", "Conditioned"] and chairs(window)[1].program == program
    assert window.toolbar.seed.isVisible() and window.view_area.gallery.isVisible() and not window.fitting.isVisible()
    user.command("Undo")
    assert size(window, "seat_width") == pytest.approx(0.5, abs=0.002)


def test_it_follows_a_drag_and_the_setting(user, window, oak):
    slider, before = window.body.rows["stature"].slider, size(window, "seat_height")
    window.session._pause.setInterval(600_000)
    slider.setSliderDown(True)
    slider.setValue(round(slider.value() * 185 / 152))
    user.wait()
    assert window.session.result.is_preview and chairs(window)[0] is oak
    drafted = size(window, "seat_height")
    slider.setSliderDown(False)
    user.wait()
    assert window.session.is_settled and drafted > before + 0.05
    assert (shod := size(window, "seat_height")) == pytest.approx(drafted, abs=0.03)
    user.type(window.use.lengths["shoe"], "0")
    assert size(window, "seat_height") < shod - 0.01
    user.command("Undo")
    user.command("Undo")
    assert size(window, "seat_height") == before


def test_a_size_is_locked_through_refining_and_carving(user, window, oak):
    row, lock = window.chair.proportions.rows["seat_width"]
    assert row.box.text() == f"{1000 * size(window, 'seat_width'):.0f}" and not lock.isChecked()
    user.type(row, "520")
    first, width = discomforts(window)[1], pytest.approx(0.52, abs=0.002)
    assert lock.isChecked() and size(window, "seat_width") == width
    user.click(window.toolbar.refine)
    assert titles(window) == ["Oak, original", "Oak, refined"] and is_copy_of(chairs(window)[1], oak)
    assert size(window, "seat_width") == width and discomforts(window)[1] <= 1.03 * first
    user.click(window.toolbar.carve)
    assert titles(window) == ["Oak, refined", "Oak, carved"] and chairs(window)[1].carving
    assert size(window, "seat_width") == width
    user.type(window.body.rows["stature"], "170")
    assert titles(window)[1] == "Oak, carved (stale)"
    user.click(window.fitting.follow)
    assert titles(window) == ["Oak, original", "Oak, fitted"] and size(window, "seat_width") == width


def test_a_search_is_given_the_original_the_people_and_the_pose(user, window, oak, monkeypatch):
    calls = []

    def search(studio, chair, people, support, locks, progress):
        calls.append((chair, {person.name for person in people}, support.pose))
        return run.first_fit(studio, chair, people[0], support, locks)

    monkeypatch.setattr(run, "fit", search)
    user.click(window.toolbar.refine)
    user.choose(window.toolbar.fit_to, "pose")
    user.click(window.toolbar.refine)
    user.choose(window.toolbar.fit_to, "body")
    user.click(window.people.add)
    user.type(window.body.rows["stature"], "190")
    user.click(window.group.together)
    her, pose = "Average woman", window.session.document.pose
    assert calls == [(oak, {her}, None), (oak, {her}, pose), (oak, {her, "Person 2"}, None)]
    assert titles(window)[1] == "Oak, for the group"
    user.click(window.kept.matching)
    short, tall = (window.session.document.kept_chairs[name] for name in window.session.document.current_set)
    assert is_copy_of(tall, oak) and tall.parameters["seat_height"] > short.parameters["seat_height"] + 0.05


def test_a_search_can_be_cancelled(user, window):
    before = window.session.document
    user.hold("refine")
    user.click(window.toolbar.refine)
    user.command("Cancel")
    user.release()
    assert window.session.document is before


def test_a_kept_copy_is_fitted_again_even_after_its_original_is_removed(user, window, oak, tmp_path):
    user.click(window.kept.keep)
    name, kept = "Average woman, everyday, Oak", chairs(window)[1]
    assert window.session.document.kept_chairs[name] is kept
    window.session.edit(lambda document: document.without_kept("Oak"))
    user.wait()
    assert titles(window) == ["Unconditioned", "Conditioned"]
    user.choose(window.view_area.sides[1], name)
    before = window.session.result.sizes
    user.type(window.chair.proportions.rows["seat_height"][0], "450")
    assert titles(window) == ["Oak, original", "Oak, fitted"] and chairs(window)[0] is oak
    assert size(window, "seat_height") == pytest.approx(0.45, abs=0.002)
    assert size(window, "seat_depth") == pytest.approx(before["seat_depth"], abs=0.003)


def test_it_is_exported_and_reopens_as_it_was(user, window, tmp_path):
    user.type(window.chair.proportions.rows["seat_depth"][0], "400")
    user.click(window.toolbar.refine)
    user.choose(window.view_area.sides[0], "Oak, fitted")
    user.command("Export the chair's mesh", tmp_path / "out.glb")
    assert read_chair(tmp_path / "out.glb").parameters["seat_depth"] == pytest.approx(0.4, abs=0.003)
    user.export("proposal", tmp_path / "proposal.pdf")
    assert (tmp_path / "proposal.pdf").exists()
    user.command("Save", tmp_path / "job.bodyaware")
    again = user.start(tmp_path / "job.bodyaware")
    assert titles(again) == ["Oak, fitted", "Oak, refined"] and not again.toolbar.seed.isVisible()
    for chair, before in zip(chairs(again), chairs(window), strict=True):
        assert np.array_equal(chair.surface.vertices, before.surface.vertices)
    assert discomforts(again) == pytest.approx(discomforts(window))
    height = again.session.result.comparison.prepared[0].seat.height
    user.command("Fit the chair on show")
    user.type(again.body.rows["stature"], "185")
    assert size(again, "seat_height") > height + 0.05 and size(again, "seat_depth") == pytest.approx(0.4, abs=0.002)


def test_a_program_is_fitted_as_parts(user):
    window, pattern = user.start(), PartsChair.of(draft(Blueprint.of(Style(), {"seat_height": 0.5})))
    window.session.keep("Pattern", 1, pattern)
    user.command("Fit the chair on show")
    assert chairs(window)[1].tree.blueprint.style == pattern.tree.blueprint.style and size(window, "seat_height") < 0.47
    user.go_to(window.make)
    assert window.make.exports["shop"].isEnabled() and "It holds" in window.make.soundness.verdict.text()


def test_with_nothing_to_fit_it_says_what_to_do(user):
    window = user.start()
    user.command("Fit the chair on show")
    assert "Import a chair" in window.notices.warning.message.text() and not window.fitting.isVisible()


def test_textures_survive_fitting_carving_saving_and_exporting(user, tmp_path):
    user.start()
    user.command("Import chairs", source := saved(tmp_path / "Oak.glb", chair_scene()))
    user.command("Fit the chair on show")
    user.command("Carve")
    user.command("Save", tmp_path / "job.bodyaware")
    assert chairs(user.start(tmp_path / "job.bodyaware"))[1].carving
    user.command("Export the chair's mesh", out := tmp_path / "out.glb")
    assert images_of(out) == images_of(source) and corners_of(out).keys() == NAMES
