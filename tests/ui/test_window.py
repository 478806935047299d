import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdf
import pytest
import trimesh
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.geometry.mesh import Mesh
from bodyaware_studio.io.meshes.formats import write_mesh
from bodyaware_studio.reporting.rendering.palette import SETTING_COLOURS
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.ui import worker
from bodyaware_studio.ui.import_dialog import ImportDialog


def picture(window):
    QTest.qWait(150)
    image = (
        window.screen()
        .grabWindow(window.winId())
        .copy(window.view_area.viewport.geometry().translated(window.view_area.viewport.mapTo(window, QPoint())))
        .toImage()
    )
    return np.array(image.constBits(), float)


def test_every_function_that_is_called_by_name_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(worker.__file__).parent.rglob("*.py"))
    names = re.findall(r'(?:lazy_call|_lazy_import)[(,]\s*"([\w.]+)"', source)
    assert len(names) > 20 and all(callable(worker._lazy_import(name)) for name in names)


def test_the_window_loads_without_torch_or_trimesh():
    script = "import sys, bodyaware_studio.ui.window; print(*{'torch', 'trimesh'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""


def test_the_main_job(user, tmp_path):
    window = user.start()
    first_picture, first_numbers = picture(window), user.reads("Seat height", "Sizes")
    assert window.session.is_current and first_picture.std() > 10
    user.click(window.toolbar.live)
    QTest.keyClick(window.body.rows["stature"].slider, Qt.Key.Key_PageUp)
    QTest.keyClick(window.body.rows["stature"].slider, Qt.Key.Key_PageUp)
    user.wait()
    assert not window.session.is_current and not window.results.table.isEnabled()
    QTest.mouseClick(window.toolbar.sit, Qt.MouseButton.LeftButton)
    user.wait()
    unconditioned, conditioned = user.reads("Seat height", "Sizes")
    assert window.session.is_current
    assert unconditioned == first_numbers[0] and int(conditioned[:3]) > int(first_numbers[1][:3]) + 10
    assert np.abs(picture(window) - first_picture).mean() > 0.5
    user.command("Export the chair's mesh", tmp_path / "chair.glb")
    assert trimesh.load_mesh(tmp_path / "chair.glb").bounds == pytest.approx(
        window.session.result.comparison.chairs[1].solid.bounds, abs=1e-6
    )


@pytest.mark.parametrize("moment", ["starting", "refining"])
def test_closing_in_mid_computation_exits_with_0(display, home, moment):
    script = Path(__file__).with_name("close_while_busy.py")
    finished = subprocess.run([sys.executable, script, moment], capture_output=True, text=True, timeout=300)
    assert (finished.returncode, finished.stdout.strip()) == (0, "closed while busy"), finished.stderr


def test_a_furniture_maker(user, tmp_path):
    window = user.start()
    user.choose(window.body.sex, "Male")
    user.type(window.body.rows["stature"], "6'1\"")
    user.type(window.body.rows["weight"], "88,5")
    assert window.session.document.person.entered == pytest.approx({"stature": 1.8542, "weight": 88.5})
    assert window.body.rows["waist"].box.property("estimated") and not window.body.rows["weight"].box.property(
        "estimated"
    )
    QTest.mouseClick(
        window.view_area.gallery.viewport(),
        Qt.MouseButton.LeftButton,
        pos=window.view_area.gallery.visualItemRect(window.view_area.gallery.item(2)).center(),
    )
    user.type(window.chair.proportions.rows["seat_height"][0], "470")
    user.click(window.chair.proportions.rows["seat_depth"][1])
    assert list(window.session.document.choices.locks.values) == ["seat_height", "seat_depth"]
    user.click(window.toolbar.refine)
    assert (window.session.document.choices.seed, window.view_area.sides[1].currentText()) == (2, "Refined")
    height = user.reads("Seat height", "Sizes")[1]
    assert int(height[:3]) == pytest.approx(470, abs=2)
    for name, file in (("drawing", "a.pdf"), ("cut-list", "a.csv"), ("chair", "a.stl")):
        user.export(name, tmp_path / file)
    assert height in pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert "white-oak" in (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert trimesh.load_mesh(tmp_path / "a.stl").is_volume


def test_an_ergonomist(user, people_file, tmp_path):
    window, high = user.start(), plain_chair(0.56, 0.42).surface
    write_mesh(tmp_path / "high.obj", high)
    write_mesh(tmp_path / "odd.obj", Mesh(high.vertices * 3.7, high.faces))
    user.command("Load people", people_file)
    user.command("Import chairs", tmp_path / "odd.obj")
    question = window.findChild(ImportDialog)
    question.real_height.setValue(900)
    question.accept()
    user.command("Import chairs", tmp_path / "high.obj")
    assert (list(window.session.document.kept_chairs), window.view_area.sides[0].currentText()) == (
        ["odd", "high"],
        "high",
    )
    bare = float(user.reads("Peak, kPa")[0])
    user.choose(window.use.paddings["surface"][0], "Foam over the whole chair")
    assert float(user.reads("Peak, kPa")[0]) < 0.7 * bare
    user.type(window.use.lengths["footrest"], "200")
    assert user.reads("Feet", "Share of the weight")[0] != "0%"
    user.type(window.use.lengths["footrest"], "0")
    user.click(window.group.together)
    user.click(window.group.rank)
    order = [window.group.ranking.topLevelItem(row).text(0) for row in range(3)]
    assert order.index("For the group") < order.index("high")
    user.export("report", tmp_path / "report.pdf")
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "report.pdf").pages)
    assert "The group, best chair first" in text and "Bo" in text
    user.type(window.body.rows["weight"], "55")
    assert "the people changed" in window.group.stale.text() and not window.tasks.standings


def test_a_researcher(user, tmp_path):
    window = user.start()
    user.choose(window.toolbar.generator, "points")
    window.toolbar.seed.setValue(2)  # an upright chair, far from the pose
    user.go_to(window.pose)
    user.choose(window.pose.presets, "Reclined")
    gold = window.session.result.scene.stages[0].drawables["target"].mesh.vertices
    user.choose(window.pose.joint, "Left knee")
    user.type(window.pose.axes[0], "60")
    assert np.abs(window.session.result.scene.stages[0].drawables["target"].mesh.vertices - gold).max() > 0.1
    user.choose(window.pose.presets, "Reclined")
    user.choose(window.toolbar.fit_to, "pose")
    unconditioned, conditioned = map(float, user.reads("Pose error, cm"))
    assert conditioned < 0.7 * unconditioned
    user.command("Save the pose", tmp_path / "pose.json")
    user.choose(window.pose.presets, "Upright")
    user.command("Load a pose", tmp_path / "pose.json")
    assert float(user.reads("Pose error, cm")[1]) == conditioned
    window.toolbar.conditioning.setValue(0)
    user.command("The paper's comfort loss")
    user.wait(for_everything=True)
    assert len(set(user.reads("Paper's loss"))) == 1
    pictures = []
    for view in (each for each in View if not each.shows_set):
        user.choose(window.view_area.view, view.value)
        pictures.append(picture(window))
    pictures = [each[: min(map(len, pictures))] for each in pictures]  # a legend takes room from one
    assert np.abs(np.diff(pictures, axis=0)).mean(axis=1).min() > 0.5


def test_refusals_keep_the_last_good_design_and_undo_steps_back(user):
    window = user.start()
    row = window.body.rows["stature"]
    user.type(row, "170")
    shown = user.reads("Discomfort")
    for text in ("17", "tall"):
        user.type(row, text)
        assert "Stature" in window.notices.warning.message.text()
        assert (row.box.text(), user.reads("Discomfort")) == ("170.0", shown)
    row.slider.setSliderDown(True)
    for position in range(1710, 1900, 10):
        row.slider.setValue(position)
    row.slider.setSliderDown(False)
    user.wait()
    assert window.session.result.comparison.body.measured("stature") == pytest.approx(1.89, abs=0.001)
    user.command("Undo")
    assert user.reads("Discomfort") == shown
    user.command("Inches and pounds")
    assert row.box.text() == "66.9"
    user.type(window.body.rows["weight"], "130")
    user.type(window.body.rows["waist"], "65")
    assert "No such body" in window.body.rows["waist"].unmet.text()
    user.click(window.body.rows["waist"].pin)
    assert "waist" not in window.session.document.person.entered
    window.toolbar.refine.click()
    user.command("Cancel")
    assert window.session.document.kept_chairs == {}
    seat_map = window.results.maps[1][0]
    QTest.mouseMove(seat_map, seat_map.rect().center())
    QTest.qWait(100)
    assert QToolTip.text().endswith("kPa")


def test_projects_save_open_and_recover(user, tmp_path):
    window, path = user.start(), tmp_path / "client.bodyaware"
    user.type(window.body.rows["stature"], "181")
    user.click(window.kept.keep)
    user.command("Save", path)
    saved = user.reads("Discomfort")
    assert not window.projects.changed and window.projects.recent == [path]
    user.type(window.body.rows["stature"], "150")
    user.answer("cancel")
    assert not window.close()
    user.answer("discard")
    (damaged := tmp_path / "damaged.bodyaware").write_bytes(path.read_bytes()[:900])
    user.command("Open", damaged)
    assert "damaged" in window.notices.warning.message.text()
    assert (window.projects.path, window.body.rows["stature"].box.text()) == (path, "150.0")
    window.shut_down()  # without being asked about the changes, as in a crash

    second = user.start(path)
    assert (user.reads("Discomfort"), second.kept.chairs.topLevelItemCount()) == (saved, 1)
    user.click(second.notices.recovery.buttons["Recover"])
    assert second.body.rows["stature"].box.text() == "150.0"
    assert second.projects.changed


def test_the_3d_map_reports_a_pressure_above_the_top_of_its_colours(user):
    window = user.start()
    viewport, scene, pointed = window.view_area.viewport, window.session.result.scene, []
    flat = [
        replace(stage, mats=tuple(replace(mat, kpa=np.full_like(mat.kpa, 3 * scene.top_kpa)) for mat in stage.mats))
        for stage in scene.stages
    ]
    viewport.show_scene(replace(scene, stages=tuple(flat)))
    viewport.plotter.render()
    viewport.pointed.connect(pointed.append)
    for y in range(0, viewport.height(), 20):
        viewport.plotter.iren.interactor.SetEventPosition(viewport.width() // 4, y)
        viewport.plotter.iren.interactor.MouseMoveEvent()
    assert pointed and pointed == pytest.approx([3 * scene.top_kpa] * len(pointed))


def test_a_use_brings_its_table_and_the_footrest_that_suits(user):
    window = user.start()
    use = window.use

    def drawn():
        return window.session.result.scene.stages[0].drawables.keys() & SETTING_COLOURS

    user.type(window.body.rows["stature"], "152")
    assert drawn() == {"shoes"}
    user.choose(use.use, "Dining")
    assert drawn() == {"shoes", "table", "footrest"} and use.auto_footrest.isChecked()
    assert "footrest" in use.advice.text()
    user.type(use.lengths["table"], "680")
    user.type(use.lengths["shoe"], "0")
    user.choose(use.paddings["cushion"][0], "A cushion on the seat")
    assert window.session.result.comparison.results[0].sit.rest.at_table.table.top == pytest.approx(0.68)
    user.choose(use.use, "Lounge")
    assert drawn() == {"cushion"}
    user.click(window.pose.sit)
    assert window.session.result.comparison.results[0].sit.rest.posture == "as asked"
