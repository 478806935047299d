"""The age in the window, and a family's commission."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bodyaware_studio.project.comparison import seat_household
from bodyaware_studio.reporting.rendering.views import View
from tests.ui.test_commissions import cut_short, enter


def warning(window):
    return window.notices.warning.message.text()


def test_a_childs_stature_asks_for_an_age_and_the_ranges_follow_it(user):
    window = user.start()
    age, stature, session = window.body.age, window.body.rows["stature"], window.session
    assert age.box.text() == "" and stature.range_in_words == "140.0 cm to 210.0 cm"
    user.type(stature, "112")
    assert "give the age" in warning(window) and not session.document.person.entered
    for refused in ("2", "soon"):
        user.type(age, refused)
        assert warning(window).startswith("Age: ") and age.box.text() == "" and session.document.person.age is None
    user.type(age, "5y 6m")
    user.type(stature, "112")
    assert warning(window) == "" and age.box.text() == "5.5" and stature.range_in_words.startswith("90.0 cm")
    assert session.result.comparison.body.measured("stature") == pytest.approx(1.12, abs=0.001)
    assert window.people.people.currentText() == "Average woman, 5.5 years"

    age.box.selectAll()
    QTest.keyClick(age.box, Qt.Key.Key_Delete)
    QTest.keyClick(age.box, Qt.Key.Key_Return)
    user.wait()
    assert session.document.person.age is None and session.result.comparison.body.measured("stature") > 1.5
    assert "stature did not suit an adult" in warning(window)
    user.command("Undo")
    assert (session.document.person.age, session.document.person.entered) == (5.5, pytest.approx({"stature": 1.12}))
    assert cut_short(window) == []


def test_dragging_the_age_always_gives_a_body_and_is_one_step_to_undo(user):
    window = user.start()
    enter(user, "Ines", "Female", stature="170", weight="64")
    slider, session, before = window.body.age.slider, window.session, window.session.document
    slider.setSliderDown(True)
    for age in (90, 17, 9, 3, 12, 60):
        slider.setValue(10 * age)
        user.wait()
        body = session.result.comparison.body
        assert body.person.age == age and 0.9 < body.measured("stature") < 1.75
        assert ("stature and weight did not suit" in warning(window)) == (age == 3) == (not body.person.entered)
    slider.setSliderDown(False)
    user.wait()
    assert session.document.person.entered == before.person.entered and session.is_settled
    user.command("Undo")
    assert session.document == before


def test_dining_chairs_for_a_family_of_three_generations(user, studio, tmp_path):
    window = user.start()
    family = [
        ("Ines", "Female", "38", {"stature": "166", "weight": "63"}),
        ("Tom", "Male", "", {"stature": "184", "weight": "88"}),
        ("Kit", "Male", "6", {"stature": "116", "weight": "21"}),
        ("Gran", "Female", "82", {"stature": "153", "weight": "58", "occiput_to_wall": "9", "sit_bone_width": "13"}),
    ]
    for number, (name, sex, age, measurements) in enumerate(family):
        if number:
            user.click(window.people.add)
        user.type(window.body.age, age)
        enter(user, name, sex, **measurements)
    user.go_to(window.use)
    user.choose(window.use.use, "Dining")
    user.type(window.use.lengths["table"], "740")
    user.go_to(window.kept)
    user.click(window.kept.matching)
    user.choose(window.view_area.view, View.HOUSEHOLD.value)
    shown = [name.split()[0] for name in window.session.result.scene.set_stage.drawables]
    assert (shown.count("chair"), shown.count("sitter"), shown.count("table")) == (4, 4, 1)
    assert cut_short(window) == []

    user.command("Save", path := tmp_path / "family.bodyaware")
    made, window = window.session.document, user.start(path)
    document = window.session.document
    assert document.people == made.people and [person.age for person in document.people] == [38, None, 6, 82]
    assert not any(map(document.changed_since, document.kept_chairs))
    *parents, kit, gran = sits = seat_household(studio, document, list(document.kept_chairs))
    assert all(sit.scores and sit.is_sound and not sit.body.unmet for sit in sits)
    assert gran.body.measured("occiput_to_wall") == pytest.approx(0.09, abs=0.003)
    for adult in (*parents, gran):
        assert kit.seat.dimensions["seat_height"] > adult.seat.dimensions["seat_height"] + 0.03
        assert kit.seat.dimensions["seat_depth"] < adult.seat.dimensions["seat_depth"] - 0.05
    assert kit.scores.load_shares["feet"] > 0.05

    user.choose(window.people.people, "Kit, 6 years")
    user.type(window.body.age, "7")
    assert [name for name in document.kept_chairs if window.session.document.changed_since(name)] == ["Kit, set 1"]
