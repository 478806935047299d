import pytest

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.project.comparison import compare


def right(window):
    return window.session.result.comparison.chairs[1]


def test_a_maker_edits_saves_and_goes_on_editing(user, tmp_path):
    window = user.start()
    panel, rows = window.chair, window.chair.proportions.rows
    user.go_to(panel)
    for slot, choice in (("base", "Braced"), ("back", "Ladder"), ("arms", "None")):
        user.choose(panel.styles.slots[slot], choice)
    user.choose(panel.styles.wood, "Walnut")
    assert rows["arm_height"][0].isHidden()
    user.choose(panel.styles.slots["arms"], "Open")
    user.type(rows["back_height"][0], "600")
    assert not rows["arm_height"][0].isHidden() and rows["back_height"][1].isChecked()
    assert int(user.reads("Back height", "Sizes")[1][:3]) == pytest.approx(600, abs=2)
    user.go_to(window.make)
    assert "It holds. The weakest place" in window.make.soundness.verdict.text()
    assert window.view_area.viewport.actors[1]["weakest"].is_shown
    user.go_to(panel)
    user.wait(for_everything=True)
    assert "stands and holds from" in rows["seat_height"][0].slider.toolTip()

    user.command("Refine")
    refined = right(window).tree.blueprint
    user.command("Save", tmp_path / "a.bodyaware")
    user.command("New")
    user.command("Open", tmp_path / "a.bodyaware")
    assert right(window).tree.blueprint == refined and refined.wood == "walnut"
    user.click(panel.lock_all)
    user.type(rows["slat_count"][0], "5")
    edited = right(window).tree.blueprint
    assert window.view_area.sides[1].currentText() == "Conditioned" and edited["slat_count"] == 5
    assert edited["seat_dish"] == refined["seat_dish"] and edited["seat_height"] == pytest.approx(
        refined["seat_height"], abs=0.002
    )
    user.export("program", tmp_path / "a.txt")
    user.answer("discard")
    user.command("New")
    user.command("Import chairs", tmp_path / "a.txt")
    assert right(window).tree.blueprint == edited


def test_a_failing_chair_is_marked_warned_of_and_mended(user, tmp_path):
    window = user.start()
    panel = window.chair
    window.session.set_fields(people=(Person("Heavy", "male", {"stature": 1.85, "weight": 140.0}),))
    user.choose(panel.styles.slots["base"], "Legs")
    user.choose(panel.styles.slots["back"], "Slats")
    user.type(panel.proportions.rows["leg_size"][0], "20")
    assert (
        user.reads("Strength", "Structure") == ("fails", "fails")
        and window.view_area.viewport.actors[1]["failing"].is_shown
    )
    assert "It would hold with leg size" in panel.soundness.problems.text()
    user.export("cut-list", tmp_path / "a.csv")
    assert "a.csv: The chair FAILS" in window.notices.warning.message.text()
    user.click(panel.soundness.strengthen)
    assert user.reads("Strength", "Structure") == ("holds", "holds") and panel.soundness.problems.isHidden()


def test_blending_and_a_generator_that_lacks_the_chosen_style(user):
    window = user.start()
    styles, first = window.chair.styles, window.session.result.sizes
    styles.other_seed.setValue(7)
    user.type(styles.blend, "40")
    assert window.session.result.sizes != first
    user.choose(styles.slots["back"], "Ladder")
    user.choose(window.toolbar.generator, "points")
    assert window.session.is_current and styles.slots["back"].findText("Ladder") < 0
    user.choose(window.toolbar.generator, "parts")
    assert right(window).tree.blueprint.style.back == "ladder"


def test_a_drag_is_previewed_and_its_release_is_exact(user, studio):
    window = user.start()
    slider, session, previews = window.body.rows["stature"].slider, window.session, []
    session.computed.connect(lambda: previews.append(session.result.is_preview))
    session._pause.setInterval(60_000)
    slider.setSliderDown(True)
    for _ in range(3):
        slider.setValue(slider.value() + 20)
        user.wait()
    assert previews == [True] * 3 and user.reads("Strength", "Structure") == ("…", "…")
    slider.setSliderDown(False)
    user.wait()
    assert session.is_settled
    assert [each.discomfort for each in session.result.comparison.results] == [
        each.discomfort for each in compare(studio, session.document).results
    ]
    user.command("Undo")
    assert "stature" not in session.document.person.entered
