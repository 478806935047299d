"""Each command starts from the chair on the right, or says why it cannot."""

from copy import copy
from dataclasses import replace

import numpy as np
import pytest

from bodyaware_studio.chairs.blueprint import Blueprint
from bodyaware_studio.chairs.boards import plain_chair
from bodyaware_studio.chairs.drafting.chair import draft
from bodyaware_studio.chairs.locks import LOCK_RANGES, Locks, tolerance
from bodyaware_studio.chairs.proportions import MEASURED
from bodyaware_studio.chairs.style import Style
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.generators.parts import PartsGenerator
from bodyaware_studio.project.document import Document
from bodyaware_studio.project.editing import editable, has_design
from bodyaware_studio.training.parts_corpus import ANY_STYLE, sample_corpus


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(PartsGenerator, "search_generations", 1)


def on_right(window):
    return window.session.result.comparison.chairs[1]


def look_of(chair):
    plan = chair.tree.blueprint
    return plan.style.base, plan.style.back, plan.wood


def warning(window):
    return window.notices.warning.message.text()


def assert_same_sizes(sizes, before, but=""):
    for name in before.keys() & set(MEASURED) - {but}:
        assert sizes[name] == pytest.approx(before[name], abs=1.3 * tolerance(name)), name


def keep_one_and_design_another(user, window):
    """Returns a kept walnut chair, which is on the right while a different design is current."""
    window.session.edit(
        lambda document: document.with_choices(
            seed=3, wood="walnut", style={"base": "braced", "back": "ladder", "seat": "solid"}
        )
    )
    user.command("Keep")
    ((name, chair),) = window.session.document.kept_chairs.items()
    window.session.edit(
        lambda document: document.with_choices(
            seed=8, wood="ash", style={"base": "sled", "back": "pad"}, locks=Locks({"seat_height": 0.52})
        )
    )
    user.choose(window.view_area.sides[1], name)
    return chair


def test_keep_keeps_the_chair_on_the_right(user):
    window = user.start_with_solid_seat()
    user.command("Carve")
    carved = on_right(window)
    user.click(window.kept.keep)
    assert window.session.document.kept_chairs == {"Average woman, everyday": carved} and carved.carving
    window.session.edit(lambda document: document.with_choices(seed=5))
    assert not window.session.document.changed_since("Average woman, everyday")
    user.click(window.kept.keep)
    assert "kept already" in warning(window) and len(window.session.document.kept_chairs) == 1
    user.choose(window.view_area.sides[1], "Unconditioned")
    user.click(window.kept.keep)
    assert window.session.document.kept_chairs["Unconditioned, parts 5"].program == on_right(window).program

    user.choose(window.view_area.sides[1], "Average woman, everyday")
    assert "an uncarved copy" in window.chair.note.text()
    user.command("Refine")
    assert "not carved" in warning(window) and look_of(on_right(window)) == look_of(carved)


def test_an_imported_mesh_is_never_swapped_for_another_chair(user):
    window = user.start()
    user.click(window.people.add)
    window.session.keep("Oak", 1, oak := plain_chair(0.44, 0.42))
    user.wait()
    before, (row, lock) = window.session.document, window.chair.proportions.rows["seat_height"]
    assert not window.chair.styles.wood.isEnabled() and "a copy" in window.chair.note.text()
    for command in (
        window.toolbar.refine.click,
        window.kept.matching.click,
        window.group.together.click,
        window.chair.lock_all.click,
        lock.click,
        lambda: row.edited.emit(0.5),
        lambda: user.choose(window.toolbar.fit_to, "pose"),
    ):
        command()
        user.wait()
        assert window.session.document.original.chair is oak and window.session.document.sides[1] != "Oak"
        assert np.array_equal(on_right(window).surface.faces, oak.surface.faces)
        while window.session.document is not before:
            user.command("Undo")
    window.toolbar.conditioning.setValue(50)
    assert window.session.document is before and "“Oak” was not generated" in warning(window)
    assert window.toolbar.conditioning.value() == 100
    user.click(window.chair.keep_fit)
    assert "sized like “Oak”" in warning(window)
    assert window.session.result.sizes["seat_height"] == pytest.approx(0.44, abs=0.003)


def test_an_imported_program_is_edited_and_carved_as_itself(user, monkeypatch):
    window, rows = user.start(), user.windows[-1].chair.proportions.rows
    imported = PartsChair.of(draft(replace(sample_corpus(1, 4, ANY_STYLE)[0][0], wood="cherry")))
    window.session.keep("Heirloom", 1, imported)
    user.wait()
    before = window.session.result.sizes
    assert window.chair.styles.wood.currentText() == "Cherry"
    user.type(rows["seat_width"][0], f"{1000 * before['seat_width'] + 20:.0f}")
    assert on_right(window).tree.blueprint.style == imported.tree.blueprint.style
    assert window.session.result.sizes["seat_width"] == pytest.approx(before["seat_width"] + 0.02, abs=0.003)
    assert_same_sizes(window.session.result.sizes, before, but="seat_width")
    user.command("Refine")
    assert "nothing to move" in warning(window)

    user.command("Undo")
    monkeypatch.setattr("bodyaware_studio.design.run.carve", lambda studio, chair, *_: copy(chair))
    user.command("Carve")
    assert window.session.document.sides == ("Heirloom", "Heirloom, carved for Average woman")
    assert not has_design(window.session.document)


def test_a_kept_chair_is_edited_from_its_own_design(user):
    window = user.start()
    kept, panel = keep_one_and_design_another(user, window), window.chair
    before, (height, held) = window.session.result.sizes, panel.proportions.rows["seat_height"]
    assert height.box.text() == f"{1000 * before['seat_height']:.0f}" and not held.isChecked()
    user.type(height, "470")
    assert look_of(on_right(window)) == look_of(kept) and not window.session.result.fails
    assert window.session.result.sizes["seat_height"] == pytest.approx(0.47, abs=0.002)
    assert_same_sizes(window.session.result.sizes, before, but="seat_height")
    for change, look in (
        (lambda: user.choose(panel.styles.wood, "Maple"), ("braced", "ladder", "maple")),
        (lambda: user.choose(panel.styles.slots["back"], "Slats"), ("braced", "slats", "walnut")),
        (lambda: user.type(panel.styles.blend, "10"), look_of(kept)),
        (lambda: user.choose(window.toolbar.fit_to, "pose"), look_of(kept)),
        (lambda: user.click(panel.keep_fit), look_of(kept)),
        (lambda: user.click(panel.lock_all), look_of(kept)),
    ):
        user.command("Undo")
        assert on_right(window) is kept
        change()
        assert look_of(on_right(window)) == look and window.session.document.choices.seed == 3
    assert_same_sizes(window.session.result.sizes, before)


def test_searches_start_from_a_kept_chairs_own_design(user):
    window = user.start()
    kept = keep_one_and_design_another(user, window)
    depth = window.session.result.sizes["seat_depth"]
    user.click(window.people.add)
    user.click(window.chair.proportions.rows["seat_depth"][1])
    assert on_right(window) is kept
    for button in (window.toolbar.refine, window.toolbar.carve, window.group.together, window.kept.matching):
        source = on_right(window)
        user.click(button)
        document = window.session.document
        assert on_right(window) is not source and look_of(on_right(window)) == look_of(kept)
        assert window.session.result.sizes["seat_depth"] == pytest.approx(depth, abs=0.003)
        assert not document.changed_since(document.sides[1])
    assert (document.choices.seed, document.choices.locks.values) == (8, {"seat_height": 0.52})


def test_a_style_from_the_strip_is_shown(user):
    window = user.start()
    window.session.keep("Oak", 1, plain_chair(0.44, 0.42))
    window.view_area.gallery.itemClicked.emit(window.view_area.gallery.item(2))
    assert (window.session.document.choices.seed, window.session.document.sides[1]) == (2, "conditioned")


def test_a_carved_import_that_was_saved_with_a_design_of_parts_is_still_a_mesh():
    assert not has_design(Document().with_kept("Carved", plain_chair(0.4, 0.4), 1, Document().brief(False)))


def test_a_chair_that_was_drafted_just_past_a_locks_range_can_be_edited():
    lowest = LOCK_RANGES["seat_slope"][0]
    plan = Blueprint.of(Style(), {"seat_slope": lowest - 1})
    assert plan["seat_slope"] < lowest
    assert (
        editable(Document().with_kept("Oak", PartsChair.of(draft(plan)), 1), {}).choices.locks.values["seat_slope"]
        == lowest
    )
