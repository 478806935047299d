"""Upholstered chairs and rockers, through the real widgets."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageColor

from bodyaware_studio.chairs.fabrics import FABRICS
from bodyaware_studio.chairs.foam import BOTTOMED_OUT
from bodyaware_studio.chairs.upholstery import layers_of
from bodyaware_studio.reporting.rendering.views import View
from bodyaware_studio.ui import work
from tests.ui.test_commissions import click_on, cut_short, enter, text_of


def export_pack(user, folder):
    window = user.windows[-1]
    user.go_to(window.make)
    user.click(window.make.exports["shop"])
    user.until(window.export_dialog.pack.isEnabled)
    user.click(window.export_dialog.pack, folder)
    (pack,) = folder.glob("*-chair")
    return pack


def right_chair(window):
    return window.session.result.comparison.chairs[1]


def test_an_upholstered_easy_rise_armchair_for_a_stooped_woman_of_82(user, tmp_path):
    window = user.start()
    enter(user, "Mrs Hale", "Female", stature="156", weight="58", occiput_to_wall="9 cm")
    user.type(window.body.age, "82")
    user.go_to(window.use)
    user.choose(window.use.use, "Easy-rise")
    user.go_to(panel := window.chair)
    user.choose(panel.styles.slots["arms"], "Upholstered")
    user.choose(panel.styles.wood, "Walnut")
    in_linen = right_chair(window)
    user.choose(panel.styles.fabric, "Sage wool")
    blueprint = right_chair(window).tree.blueprint
    assert blueprint == replace(in_linen.tree.blueprint, fabric="sage-wool") and blueprint.style.closed_arms
    assert window.session.result.scene.stages[1].drawables["fabric"].colour == FABRICS["sage-wool"].colour
    assert window.session.document.person.age == 82 and not window.session.result.fails

    user.choose(window.view_area.view, View.CHAIR.value)
    cushion = next(part.shape for part in right_chair(window).tree.parts if part.name == "seat_cushion")
    click_on(window, cushion.faces_at(np.array(0.0), np.array(0.2))[0])
    shown = {name for name, (row, _) in panel.proportions.rows.items() if row.isVisible()}
    assert panel.parts.currentText() == "Seat cushion" and {"seat_foam", "insert_ild"} <= shown
    assert "back_foam" not in shown and cut_short(window) == []

    user.go_to(window.results)
    seat = layers_of(blueprint, "seat")
    assert user.reads("Seat ILD", "Foam")[1] == "/".join(f"{layer.ild:g}" for layer in seat)
    assert int(user.reads("Squeezed by", "Foam")[1].rstrip("%")) <= 100 * BOTTOMED_OUT
    assert cut_short(window) == []

    pack = export_pack(user, tmp_path)
    proposal, shop = text_of(pack / "proposal.pdf"), text_of(pack / "shop.pdf")
    assert "easy-rise armchair for Mrs Hale" in proposal and "walnut and sage wool" in proposal
    assert "chosen for your weight and shape" in proposal and "bottoms out" not in proposal
    assert all(f"{1000 * layer.thickness:.0f} mm of" in proposal and f"ILD {layer.ild:g}" in shop for layer in seat)
    assert "sage wool" in shop.lower() and "allowances" in shop
    with (pack / "cut-list.csv").open(encoding="utf-8-sig") as stream:
        assert any("foam" in row["material"] for row in csv.DictReader(stream))
    assert "fabric = sage-wool" in (pack / "program.txt").read_text(encoding="utf-8")


def test_a_nursing_rocker(user, tmp_path):
    window = user.start()
    enter(user, "Noor", "Female", stature="167", weight="72")
    user.go_to(window.use)
    user.choose(window.use.use, "Lounge")
    user.go_to(panel := window.chair)
    for slot, choice in (("rockers", "A pair"), ("seat", "Upholstered, on webbing"), ("arms", "Padded")):
        user.choose(panel.styles.slots[slot], choice)
    user.choose(panel.styles.fabric, "Oatmeal linen")
    result = window.session.result.comparison.results[1]
    assert result.is_sound and window.view_area.rock.isVisible() and not window.session.result.warning

    user.go_to(window.results)
    assert user.reads("Period", "Rocking")[1] == f"{result.rocking.period_s:.1f} s"
    assert int(user.reads("Swing left", "Rocking")[1].rstrip("°")) >= 10 and cut_short(window) == []

    pack = export_pack(user, tmp_path)
    proposal, shop = text_of(pack / "proposal.pdf"), text_of(pack / "shop.pdf")
    assert "rocking armchair for Noor" in proposal and "oatmeal linen" in proposal and "webbing" in proposal
    assert f"about {60 / result.rocking.period_s:.0f} times a minute" in proposal and "woven" not in proposal
    assert "runner" in shop.lower() and "webbing" in shop


def test_a_sitter_who_bottoms_out_is_told_until_the_foam_is_mended(user):
    window = user.start()
    enter(user, "Tom", "Male", weight="120")
    user.go_to(panel := window.chair)
    assert not panel.styles.fabric.isVisible()
    user.choose(panel.styles.slots["seat"], "Upholstered")
    assert panel.styles.fabric.isVisible()
    user.choose(panel.parts, "Seat cushion")
    for name, text in (("seat_foam", "25"), ("seat_ild", "12")):
        user.type(panel.proportions.rows[name][0], text)
    assert "bottoms out" in panel.soundness.problems.text() and "bottoms out" in window.session.result.summary
    user.click(panel.unlock)
    assert panel.soundness.problems.isHidden() and "bottoms out" not in window.session.result.summary


def test_the_gallery_shows_the_seeds_as_the_use_upholsters_them(user, monkeypatch):
    drawn, draw = {}, work.draw_seed

    def recorded(studio, progress, design, size):
        drawn[design.seed] = design, draw(studio, progress, design, size)
        return drawn[design.seed][1]

    monkeypatch.setattr(work, "draw_seed", recorded)
    window = user.start()

    def share_in_fabric():
        user.wait(for_everything=True)
        wanted = np.array(ImageColor.getrgb(FABRICS[window.session.document.choices.fabric].colour))
        pixels = [np.asarray(picture, float).reshape(-1, 4)[:, :3] + 1e-6 for _, picture in drawn.values()]
        hues = [np.abs(each / each.sum(axis=1, keepdims=True) - wanted / wanted.sum()).max(axis=1) for each in pixels]
        return np.mean([(each < 0.01).mean() > 0.01 for each in hues])

    assert share_in_fabric() == 0
    user.choose(window.use.use, "Lounge")
    assert share_in_fabric() > 0.5
    chosen = drawn[window.session.document.choices.seed][0].style
    unconditioned = window.session.result.comparison.chairs[0].tree.blueprint.style
    assert chosen and chosen.items() <= unconditioned._asdict().items()


def test_a_kept_chair_is_covered_afresh_and_stays_the_same_chair(user, tmp_path):
    window = user.start()
    user.choose(window.use.use, "Lounge")
    user.command("Keep")
    (name,) = window.session.document.kept_chairs
    user.choose(window.view_area.sides[1], name)
    before = right_chair(window).tree.blueprint
    user.go_to(window.chair)
    user.choose(window.chair.styles.fabric, "Navy velvet")
    document = window.session.document
    assert document.sides[1] == name and not document.changed_since(name)
    assert right_chair(window).tree.blueprint == replace(before, fabric="navy-velvet")

    user.command("Save as", path := tmp_path / "velvet.bodyaware")
    reopened = user.start(path)
    user.go_to(reopened.chair)
    assert reopened.chair.styles.fabric.currentText() == "Navy velvet"
    assert right_chair(reopened).tree.blueprint.values == pytest.approx(before.values)
