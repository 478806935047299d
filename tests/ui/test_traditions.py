def offered(box):
    return [box.itemText(row) for row in range(1, box.count())]


def test_a_tradition_is_chosen_beside_the_gallery_and_limits_the_other_choices(user):
    window = user.start()
    slots, chooser, gallery = window.chair.styles.slots, window.view_area.tradition, window.view_area.gallery
    user.choose(slots["base"], "Sled")
    user.choose(slots["arms"], "Open")
    assert offered(slots["seat"]) == ["Solid"]
    user.choose(chooser.box, "Windsor")
    assert window.session.document.design.style == {"tradition": "windsor", "arms": "open"}
    assert window.session.result.comparison.chairs[1].tree.blueprint.style.windsor
    assert slots["tradition"].currentText() == "Windsor" and offered(slots["back"]) == ["Slats", "Bow"]
    user.wait(for_everything=True)
    windsor = gallery.item(0).icon().pixmap(60, 60).toImage()
    user.choose(slots["tradition"], "Shaker")
    user.wait(for_everything=True)
    assert chooser.box.currentText() == "Shaker" and gallery.item(0).icon().pixmap(60, 60).toImage() != windsor
    user.choose(window.toolbar.generator, "points")
    assert not chooser.isVisible() and offered(slots["tradition"]) == ["None"]


def test_a_woven_seat_gives_way_to_a_carved_plank(user):
    window = user.start()
    user.choose(window.chair.styles.slots["seat"], "Woven")
    user.command("Carve")
    (carved,) = window.session.document.kept_chairs.values()
    assert carved.carving and carved.tree.blueprint.style.seat == "solid"
