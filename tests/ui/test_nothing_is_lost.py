"""Through the real widgets, with one job held back while the user carries on."""

import numpy as np
import pytest
import trimesh
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.skeleton import PARENTS
from bodyaware_studio.generators.parts import PartsGenerator
from bodyaware_studio.project.document import Document
from bodyaware_studio.ui import dialogs
from tests.project.files import open_project, save_project


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(PartsGenerator, "search_generations", 1)


def stature_in(path):
    return open_project(path).person.entered.get("stature")


def test_refine_save_new_and_save_leaves_the_first_project_alone(user, tmp_path):
    window, first, second = user.start(), tmp_path / "first.bodyaware", tmp_path / "second.bodyaware"
    user.answer("cancel")  # there is nothing to ask about
    user.type(window.body.rows["stature"], "181")
    user.hold("refine")
    user.command("Refine")
    user.command("Save", first)
    user.command("New")
    assert stature_in(first) == pytest.approx(1.81)
    user.release()
    assert (window.session.document, window.projects.path) == (Document(), None)
    user.type(window.body.rows["stature"], "150")
    user.command("Save", second)
    assert (stature_in(first), stature_in(second)) == pytest.approx((1.81, 1.5))


def test_refine_open_and_edit_keeps_the_edits(user, tmp_path):
    window, path = user.start(), tmp_path / "client.bodyaware"
    save_project(path, Document((Person("Client", "male"),)))
    user.hold("refine")
    user.command("Refine")
    user.command("Open", path)
    user.type(window.body.rows["stature"], "190")
    user.until(lambda: window.session.is_current)
    user.release()
    document = window.session.document
    assert (document.person.name, document.kept_chairs) == ("Client", {})
    assert document.person.entered == pytest.approx({"stature": 1.9})
    assert window.projects.changed and window.projects.path == path


def test_switching_person_during_refine_pins_and_locks_their_own_sizes(user, people_file, studio):
    window = user.start()
    user.command("Load people", people_file)
    ada, bo = window.session.document.people
    adas_height = window.session.result.sizes["seat_height"]
    user.hold("refine")
    user.command("Refine")
    window.people.people.activated.emit(1)
    assert window.body.rows["inseam"].box.text() == ""  # not Ada's, whose result is still the newest
    user.click(window.body.rows["inseam"].pin)
    user.until(lambda: window.session.is_current and "inseam" in window.session.document.person.entered)
    assert window.session.document.person.entered["inseam"] == round(studio.body(bo).measured("inseam"), 3)
    window.people.people.activated.emit(0)
    user.click(window.chair.proportions.rows["seat_height"][1])
    user.until(lambda: bool(window.session.document.choices.locks.values))
    assert window.session.document.choices.locks.values == {"seat_height": round(adas_height, 3)}
    window.people.people.activated.emit(1)
    user.choose(window.body.presets, "Male, 5th")
    window.people.people.activated.emit(0)
    window.people.people.activated.emit(1)
    user.release()
    assert window.session.document.people[0] == ada and window.session.document.person.entered["stature"] < 1.7
    assert (window.view_area.sides[1].currentText(), window.session.document.label("Refined")) == (
        "Conditioned",
        "Refined (stale)",
    )


def test_a_chair_refined_during_a_drag_is_the_one_refined_alone(user):
    window = user.start()
    user.command("Refine")
    window.toolbar.refine.click()
    for stature in range(1600, 1700, 10):
        window.body.rows["stature"].slider.setValue(stature)
        user.until(lambda: window.session.is_current)
    user.wait()
    alone, disturbed = window.session.document.kept_chairs.values()
    assert np.array_equal(alone.surface.vertices, disturbed.surface.vertices)


def test_a_file_that_is_read_late_replaces_no_edit_and_enters_no_other_project(user, people_file):
    window = user.start()
    user.answer("discard")
    for interrupt in (lambda: user.command("New"), lambda: user.type(window.body.rows["stature"], "181")):
        user.hold("load_people")
        user.command("Load people", people_file)
        interrupt()
        user.release()
        assert [person.name for person in window.session.document.people] == ["Average woman"]
    assert "people.csv was not loaded" in window.notices.warning.message.text()


def test_saves_backups_and_exports_go_ahead_of_a_ranking(user, tmp_path):
    window = user.start()
    user.hold("rank")
    user.click(window.group.rank)
    user.type(window.body.rows["stature"], "181")
    window.projects.back_up()
    user.until(lambda: any((tmp_path / "data").rglob("*.bodyaware")))
    user.command("Save", tmp_path / "a.bodyaware")
    user.export("cut-list", tmp_path / "a.csv")
    user.until(lambda: not window.projects.changed and (tmp_path / "a.csv").exists())
    user.release()
    assert "Rank the chairs again" in window.group.stale.text() and not window.tasks.standings


def test_the_refined_chair_is_exported_and_goes_stale(user, tmp_path):
    window, path = user.start(), tmp_path / "a.bodyaware"
    conditioned = window.session.result.comparison.chairs[1]
    user.type(window.chair.proportions.rows["seat_height"][0], "500")
    user.command("Refine")
    assert window.menus.actions["Export the chair's mesh"].shortcut().toString() == "Ctrl+E"
    user.command("Export the chair's mesh", tmp_path / "chair.glb")
    bounds = trimesh.load_mesh(tmp_path / "chair.glb").bounds
    assert bounds == pytest.approx(window.session.document.kept_chairs["Refined"].solid.bounds, abs=1e-6)
    assert bounds != pytest.approx(conditioned.solid.bounds, abs=0.01)
    assert not window.notices.stale.isVisible()
    user.type(window.body.rows["stature"], "181")
    user.command("Save", path)
    user.command("New")
    user.command("Open", path)
    assert window.view_area.sides[1].currentText() == "Refined (stale)"
    assert window.notices.stale.isVisible() and "the body" in window.notices.stale.message.text()
    user.click(window.body.rows["stature"].pin)
    assert window.view_area.sides[1].currentText() == "Refined" and not window.notices.stale.isVisible()


def test_a_shortcut_takes_in_what_is_being_typed(user, tmp_path):
    window = user.start()
    window.activateWindow()
    user.until(window.isActiveWindow)
    (box := window.body.rows["stature"].box).setFocus(Qt.FocusReason.MouseFocusReason)
    box.selectAll()
    QTest.keyClicks(box, "181")
    user.command("Save", tmp_path / "a.bodyaware")
    assert stature_in(tmp_path / "a.bodyaware") == pytest.approx(1.81)


def test_quitting_waits_for_writes_and_stays_if_one_fails(user, tmp_path):
    window = user.start()
    user.type(window.body.rows["stature"], "181")
    user.answer("save")
    user.command("Quit", tmp_path / "gone" / "a.bodyaware")
    assert window.isVisible() and "could not be written" in window.notices.failed_write.message.text()
    user.answer("discard")
    user.hold("write_export")
    user.export("cut-list", tmp_path / "gone" / "a.csv")
    user.command("Quit")
    user.release()
    QTest.qWait(50)
    assert window.isVisible() and "a.csv" in window.notices.failed_write.message.text()
    user.hold("export_ranking")
    user.command("Export the group's ranking", tmp_path / "ranking.csv")
    user.command("New")
    user.command("Quit")
    assert window.isVisible()
    user.released.set()
    user.until(window.isHidden)
    assert "Average woman" in (tmp_path / "ranking.csv").read_text(encoding="utf-8")
    assert not any((tmp_path / "data").rglob("*.bodyaware"))


def test_the_file_dialogs_offer_every_kind_that_is_read(user, monkeypatch):
    window, filters = user.start(), []
    monkeypatch.setattr(dialogs, "_chosen_paths", lambda dialog: filters.append(dialog.nameFilters()[0]) or [])
    window.menus.actions["Import chairs"].trigger()
    window.menus.actions["Load people"].trigger()
    chairs, people = (set(text.partition("(")[2].rstrip(")").split()) for text in filters)
    assert {"*.glb", "*.gltf"} <= chairs and {"*.xls", "*.xlsx", "*.xlsm", "*.xlsb", "*.ods"} <= people


def write_smpl_file(path, model):
    """Our own body in the official files' layout, with few shape numbers."""
    skins = np.concatenate([model.vertices[None], model.vertex_directions[:10]]).transpose(1, 0, 2).reshape(-1, 33)
    joints = np.concatenate([model.joints[None], model.joint_directions[:10]]).transpose(1, 0, 2).reshape(-1, 33)
    joints, skins = (np.column_stack([each, np.ones(len(each))]) for each in (joints, skins))
    np.savez(
        path,
        v_template=model.vertices,
        shapedirs=model.vertex_directions[:10].transpose(1, 2, 0),
        J_regressor=joints @ np.linalg.pinv(skins),
        weights=model.binding.dense(),
        kintree_table=np.array([PARENTS, np.arange(24)]),
        f=model.faces,
    )


def shape_numbers(window):
    return len(window.session.result.comparison.body.anatomy.model.vertex_directions)


def test_the_body_model_belongs_to_the_project(user, studio, tmp_path):
    window, path, own = user.start(), tmp_path / "a.bodyaware", tmp_path / "own.npz"
    write_smpl_file(own, studio.builder.anatomy.model)
    open_body = shape_numbers(window)
    user.command("Your own SMPL file", own)
    assert shape_numbers(window) == 10 != open_body and window.projects.changed
    scores = user.reads("Discomfort")
    user.command("Undo")
    assert shape_numbers(window) == open_body
    user.command("Redo")
    user.command("Save", path)
    user.command("New")
    assert shape_numbers(window) == open_body

    window = user.start()
    question = window.notices.model
    user.command("Open", path)
    assert question.isVisible() and "own.npz" in question.message.text()
    assert window.session.result is None and not window.view_area.viewport.isVisible() and not window.results.cells
    user.command("Export")
    assert "own.npz" in window.export_dialog.pane.picture.text() and not window.export_dialog.pack.isEnabled()
    window.export_dialog.reject()
    user.command("Export the chair's mesh", tmp_path / "body.glb")
    assert "own.npz" in window.notices.failed_write.message.text() and not (tmp_path / "body.glb").exists()
    user.type(window.body.rows["stature"], "181")
    user.command("Save as", tmp_path / "b.bodyaware")
    assert open_project(tmp_path / "b.bodyaware") == window.session.document
    user.command("Undo")
    user.click(question.buttons["Use the open body"])
    assert shape_numbers(window) == open_body and not question.isVisible()
    user.command("Undo")
    assert window.session.result is None and question.isVisible()
    moved = own.rename(tmp_path / "moved.npz")
    own.write_bytes(moved.read_bytes() + b"\0")
    user.click(question.buttons["Find the file…"], own)
    assert window.session.result is None and "not that of own.npz" in window.notices.warning.message.text()
    user.click(question.buttons["Find the file…"], moved)
    assert user.reads("Discomfort") == scores and window.view_area.viewport.isVisible() and not question.isVisible()
