"""Whole jobs, through the real widgets."""

import numpy as np
import pypdf
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QScrollArea, QTreeWidget, QTreeWidgetItemIterator

from bodyaware_studio.chairs.locks import tolerance
from bodyaware_studio.chairs.proportions import FIT_SIZES
from bodyaware_studio.design.sets import overall_height
from bodyaware_studio.reporting.rendering.views import View


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


def enter(user, name, sex, **measurements):
    window = user.windows[-1]
    window.people.name.selectAll()
    QTest.keyClicks(window.people.name, name)
    QTest.keyClick(window.people.name, Qt.Key.Key_Return)
    user.choose(window.body.sex, sex)
    for measurement, text in measurements.items():
        user.type(window.body.rows[measurement], text)


def select(tree, *rows):
    tree.clearSelection()
    for row in rows:
        tree.topLevelItem(row).setSelected(True)


def cut_short(window):
    """Return the texts on show that do not fit their places."""
    QTest.qWait(60)
    found = []
    for widget in (*window.findChildren(QLabel), *window.findChildren(QAbstractButton)):
        if widget.isVisible() and widget.text():
            wraps = isinstance(widget, QLabel) and widget.wordWrap()
            lacks = widget.heightForWidth(widget.width()) - widget.height() if wraps else 0
            if lacks > 0 or (not wraps and widget.sizeHint().width() > widget.width()):
                found.append(widget.text())
    for area in window.findChildren(QScrollArea):
        if area.isVisible() and area.widget().width() > area.viewport().width():
            found.append("a panel is wider than its column")
    for tree in window.findChildren(QTreeWidget):
        items = [each.value() for each in QTreeWidgetItemIterator(tree)] if tree.isVisible() else []
        for item in (item for item in items if not item.isFirstColumnSpanned()):
            for column in range(tree.columnCount()):
                texts = item.text(column).split() if tree.wordWrap() else [item.text(column)]
                found += [
                    text for text in texts if tree.fontMetrics().horizontalAdvance(text) > tree.columnWidth(column) - 6
                ]
    return found + (["the window had to grow"] if window.width() > 1366 or window.height() > 740 else [])


def test_dining_chairs_for_a_couple_through_to_the_shop_pack(user, tmp_path):
    window = user.start()
    enter(user, "Ines", "Female", stature="158")
    user.click(window.people.add)
    enter(user, "Tom", "Male", stature="191")
    user.go_to(window.use)
    user.choose(window.use.use, "Dining")
    user.type(window.use.lengths["table"], "750")
    user.go_to(window.chair)
    user.choose(window.chair.styles.wood, "Cherry")
    for slot, choice in (("tradition", "Windsor"), ("arms", "None")):
        user.choose(window.chair.styles.slots[slot], choice)
    user.go_to(window.kept)
    user.click(window.kept.matching)
    hers, his = window.session.document.kept_chairs.values()
    assert list(window.session.document.kept_chairs) == ["Ines, set 1", "Tom, set 1"]
    assert (hers.tree.blueprint.style, hers.tree.blueprint.wood) == (his.tree.blueprint.style, "cherry")
    assert overall_height(hers) == pytest.approx(overall_height(his), abs=0.002)
    assert his.tree.blueprint["seat_depth"] > hers.tree.blueprint["seat_depth"] + 0.04
    shown = window.session.result.scene.set_stage.drawables
    assert shown["table"].mesh.vertices[:, 1].max() == pytest.approx(0.75)
    assert [name.split()[0] for name in shown].count("chair") == 2
    for step in (window.body, window.use, window.pose, window.chair, window.make):
        user.go_to(step)
        assert cut_short(window) == []

    user.choose(window.people.people, "Ines")
    assert window.view_area.sides[1].currentText() == "Ines, set 1"
    user.click(window.make.exports["shop"])
    user.until(window.export_dialog.pack.isEnabled)
    user.click(window.export_dialog.pack, tmp_path)
    for name, chair in (("Ines", hers), ("Tom", his)):
        folder = tmp_path / f"{name}-chair"
        assert (folder / "program.txt").read_text(encoding="utf-8").endswith(chair.program.splitlines()[-1] + "\n")
        assert f"{name}, set 1" in text_of(folder / "shop.pdf")
        proposal = text_of(folder / "proposal.pdf")
        assert f"A Windsor dining chair for {name}" in proposal and "The set" in proposal

    user.command("Carve")
    carved = [window.session.document.kept_chairs[f"{name}, set 2"] for name in ("Ines", "Tom")]
    assert all(chair.carving for chair in carved) and np.ptp(list(map(overall_height, carved))) < 0.002
    user.type(window.body.rows["stature"], "160")
    assert [bool(window.session.document.changed_since(f"{name}, set 1")) for name in ("Ines", "Tom")] == [True, False]
    for _ in range(4):
        user.command("Undo")
    assert not window.session.document.kept_chairs and window.session.result.scene.view is View.CHAIR


def test_one_clients_consent_to_print_their_weight_is_not_anothers(user, tmp_path):
    window = user.start()
    enter(user, "Ines", "Female", stature="158", weight="61")
    user.click(window.people.add)
    enter(user, "Tom", "Male", stature="191", weight="97")
    user.click(window.kept.matching)
    user.click(window.make.exports["proposal"])
    dialog = window.export_dialog
    for kind, row in dialog.rows.items():
        row.setCheckState(Qt.CheckState.Checked if kind == "proposal" else Qt.CheckState.Unchecked)
    dialog.personal.setChecked(True)
    user.until(dialog.pack.isEnabled)
    user.click(dialog.pack, tmp_path)
    hers, his = (text_of(tmp_path / f"{name}-chair" / "proposal.pdf") for name in ("Ines", "Tom"))
    assert "97.0 kg" in his and "61.0 kg" not in hers and "stature 1580 mm" in hers


def test_a_set_that_waits_to_be_refined_is_not_dropped_for_a_carving(user):
    window = user.start_with_solid_seat()
    user.click(window.people.add)
    user.click(window.kept.matching)
    user.hold("make_set")
    window.tasks.make_set()
    window.tasks.refine()
    window.tasks.carve()
    user.release()
    assert len(window.session.document.kept_chairs) == 2 * 4


def test_an_easy_rise_armchair_for_someone_of_82(user, tmp_path):
    window = user.start()
    user.click(window.next_measurement.sheet, tmp_path / "sheet.pdf")
    assert "Popliteal height" in text_of(tmp_path / "sheet.pdf")
    enter(user, "Mrs Hale, 82", "Female", stature="156", weight="63,5", hip="104")
    window.toolbar.seed.setValue(1)  # as a hard chair, it has no arms until the use adds them
    user.choose(window.chair.styles.slots["seat"], "Solid")
    user.choose(window.use.use, "Lounge")
    lounging = float(user.reads("Knee, N·m", "Getting up")[1])
    user.choose(window.use.use, "Easy-rise")
    assert float(user.reads("Knee, N·m", "Getting up")[1]) < 0.85 * lounging

    user.until(window.next_measurement.enter.isEnabled)
    asked = window.next_measurement.sensitivities[0].measurement
    user.click(window.next_measurement.enter)
    assert window.focusWidget() is (row := window.body.rows[asked]).box and row.isVisible()
    user.type(row, row.box.text())
    user.until(window.next_measurement.enter.isEnabled)
    assert asked not in [each.measurement for each in window.next_measurement.sensitivities]

    user.go_to(window.make)
    dialog = window.export_dialog
    for path, personal in ((tmp_path / "kind.pdf", False), (tmp_path / "full.pdf", True)):
        user.click(window.make.exports["proposal"])
        dialog.personal.setChecked(personal)
        user.until(lambda: dialog.one.isEnabled() and dialog.pane.preview is not None)
        assert len(dialog.pane.preview.pages) == 2
        user.click(dialog.one, path)
        text = text_of(path)
        assert "easy-rise armchair for Mrs Hale, 82" in text and "push on as you get up" in text
        assert ("63.5 kg" in text, "1040 mm" in text) == (personal, personal)


def click_on(window, point):
    """Click where this point of the right chair is drawn."""
    viewport, stage = window.view_area.viewport, window.session.result.scene.stages[1]
    viewport.plotter.render()
    renderer = viewport.plotter.renderers[1]
    renderer.SetWorldPoint(*(point - stage.origin), 1)
    renderer.WorldToDisplay()
    x, y, _ = renderer.GetDisplayPoint()
    QTest.mouseClick(
        viewport.plotter, Qt.MouseButton.LeftButton, pos=QPoint(int(x), viewport.plotter.height() - int(y))
    )


def test_the_back_and_the_arms_change_and_the_fit_is_kept(user):
    window = user.start()
    enter(user, "Ada", "Female", stature="166")
    user.go_to(panel := window.chair)
    user.choose(panel.styles.slots["tradition"], "None")
    user.choose(panel.styles.slots["base"], "Braced")
    user.choose(panel.styles.slots["back"], "Ladder")
    user.click(window.toolbar.refine)
    before = window.session.result
    user.choose(window.view_area.view, View.CHAIR.value)
    user.click(panel.keep_fit)
    user.go_to(window.body)
    rungs = [part.shape for part in window.session.result.comparison.chairs[1].tree.parts if part.name == "rung"]
    click_on(window, max((rung.at(rung.length / 2) for rung in rungs), key=lambda middle: middle[1]))
    assert panel.isVisible() and panel.parts.currentText() == "Rung"
    assert window.view_area.viewport.actors[1]["selected"].is_shown
    shown = {name for name, (row, _) in panel.proportions.rows.items() if row.isVisible()}
    assert "rail_height" in shown and "seat_depth" not in shown and not panel.styles.slots["base"].isVisible()
    user.choose(panel.styles.slots["back"], "Pad")
    assert panel.part == ""  # it has no rungs now
    for arms in ("None", "Solid"):
        user.choose(panel.styles.slots["arms"], arms)
        after = window.session.result
        style = after.comparison.chairs[1].tree.blueprint.style
        assert (style.back, style.arms, after.fails) == ("pad", arms.lower(), False)
        for name in FIT_SIZES:
            assert after.sizes[name] == pytest.approx(before.sizes[name], abs=1.3 * tolerance(name)), name
    user.choose(window.view_area.view, View.STRESSES.value)
    assert window.view_area.legend.isVisible()
    assert any(
        words.startswith(f"{after.comparison.results[1].strength.utilisation:.0%}")
        for words in window.session.result.scene.stages[1].stresses.values()
    )


def test_choosing_among_five_chairs_for_40_staff_at_desks(user, tmp_path):
    window, random = user.start(), np.random.default_rng(0)
    staff = [f"Staff {row},{'fm'[row % 2]},{random.normal(163 + 13 * (row % 2), 6):.0f}" for row in range(40)]
    (tmp_path / "staff.csv").write_text("\n".join(["name,sex,stature_cm", *staff]), encoding="utf-8")
    user.click(window.people.load, tmp_path / "staff.csv")
    user.choose(window.use.use, "Desk")
    user.go_to(window.kept)
    dialog = window.files.board_dialog
    for height, depth in ((380, 400), (440, 420), (470, 425), (470, 520), (540, 440)):
        user.click(window.kept.board)
        user.type(dialog.rows["seat_height"], str(height))
        user.type(dialog.rows["seat_depth"], "4 m")
        assert "Seat depth" in dialog.problem.text()
        user.type(dialog.rows["seat_depth"], f"{depth / 10} cm")
        user.type(dialog.rows["seat_width"], "500")
        user.click(dialog.add)
    assert user.reads("Seat height", "Sizes")[0] == "540 mm" and cut_short(window) == []
    user.go_to(window.group)
    user.click(window.group.rank)
    ranking, best = window.group.ranking, window.tasks.standings[0]
    assert ranking.topLevelItemCount() == 5 and len(best.outcomes) == 40
    shares = {each.chair: each.fit_share for each in window.tasks.standings}
    assert shares["Board 470 × 425 × 500 mm"] > 0.7 and shares["Board 380 × 400 × 500 mm"] == 0
    assert f"fits {best.fit_share:.0%}" in ranking.topLevelItem(0).text(2)
    assert window.tasks.ranking.sizes[0].share >= max(shares.values()) and "One size fits" in window.group.sizes.text()
    ranking.topLevelItem(0).setExpanded(True)
    assert cut_short(window) == []

    ranking.itemActivated.emit(ranking.topLevelItem(0).child(0), 0)
    user.choose(window.view_area.sides[0], "Conditioned")
    user.choose(window.view_area.view, View.SITTER.value)
    window.toolbar.seed.setValue(4)
    assert window.session.document.person.name == best.worst_first[0].person
    assert window.group.stale.isHidden() and window.tasks.standings[0] == best
    user.go_to(window.results)
    assert any(
        text.startswith("too")
        for name in ("Seat height", "Seat depth", "Seat width")
        for text in user.reads(name, "Fit rules")
    )
    assert cut_short(window) == []
    user.type(window.use.lengths["table"], "700")
    assert "the setting changed" in window.group.stale.text() and ranking.topLevelItemCount() == 5
    user.command("Undo")
    user.export("report", tmp_path / "report.pdf")
    assert "One size fits" in text_of(tmp_path / "report.pdf")


def test_named_chairs_remember_and_every_change_to_them_is_undone(user, people_file):
    window = user.start()
    kept, session = window.kept, window.session
    user.command("Load people", people_file)
    user.choose(window.use.use, "Lounge")
    user.command("Keep")
    user.choose(window.people.people, "Bo")
    user.choose(window.use.use, "Desk")
    window.toolbar.seed.setValue(3)
    user.click(kept.keep)
    start = session.document
    assert [start.label(name) for name in start.kept_chairs] == ["Ada, lounge", "Bo, desk"]
    assert kept.chairs.topLevelItem(1).text(2) == "Bo: desk use, at a table of 740 mm"

    def rename(row, name):
        select(kept.chairs, row)
        user.click(kept.rename)
        QTest.keyClicks(editor := kept.chairs.findChildren(QLineEdit)[-1], name)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        QTest.qWait(50)

    rename(0, "Bo, desk")
    assert "already" in window.notices.warning.message.text() and kept.chairs.topLevelItem(0).text(1) == "Ada, lounge"
    rename(0, "<b>Reading</b>")
    select(kept.chairs, 0)
    user.click(kept.open)
    assert (session.document.person.name, session.document.support.use, session.document.choices.seed) == (
        "Ada",
        "lounge",
        0,
    )
    user.click(kept.duplicate)
    select(kept.chairs, 1, 2)
    user.click(kept.compare)
    assert [box.currentText() for box in window.view_area.sides] == ["Bo, desk", "<b>Reading</b> copy"]
    assert window.results.isVisible()
    enter(user, "Ada Byron", "Female")
    assert kept.chairs.topLevelItem(2).text(2) == "Ada Byron: lounge use"
    user.click(kept.remove)
    assert list(session.document.kept_chairs) == ["<b>Reading</b>"]
    for _ in range(6):
        user.command("Undo")
    assert session.document == start
