from PySide6.QtCore import Qt


def test_every_export_has_a_preview(user):
    dialog = user.start_with_solid_seat().export_dialog
    user.click(user.windows[-1].make.exports["shop"])
    assert len(dialog.pane.preview.pages) > 10 and "Calculated to hold" in dialog.pane.caption.text()
    first = dialog.pane.picture.pixmap().toImage()
    dialog.pane.next_page.click()
    assert dialog.pane.page_number.text().startswith("2 of") and dialog.pane.picture.pixmap().toImage() != first
    for kind, row in dialog.rows.items():
        dialog.kinds.setCurrentItem(row)
        user.wait()
        assert (shown := dialog.pane.preview) and (shown.pages or shown.rows or shown.text), kind


def test_the_ribs_are_seen_and_the_pack_is_written_while_the_window_works(user, tmp_path):
    window = user.start()
    dialog = window.export_dialog
    user.choose(window.toolbar.generator, "points")
    user.click(window.toolbar.export)
    assert (
        not dialog.rows["shop"].flags() & Qt.ItemFlag.ItemIsEnabled
        and "not divided into parts" in dialog.rows["shop"].toolTip()
    )
    dialog.rows["cnc"].setCheckState(Qt.CheckState.Checked)
    user.wait()
    assert "Discomfort" in dialog.pane.caption.text() and len(dialog.pane.preview.pages) == 2
    dialog.cutter.setText("1 in")
    user.click(dialog.pack, tmp_path)
    assert dialog.isVisible() and "fit into the slots" in dialog.pane.picture.text()
    dialog.cutter.setText("1/8 in")
    dialog.ply.setText("17,4")
    user.hold("write_pack")
    user.click(dialog.pack, tmp_path)
    user.type(window.body.rows["stature"], "181")
    user.until(lambda: window.session.is_settled)
    assert not dialog.isVisible() and not (folder := tmp_path / "Average-woman-chair").exists()
    user.release()
    assert {path.name for path in folder.iterdir()} == {
        "proposal.pdf",
        "cnc.dxf",
        "cnc-assembled.glb",
        "drawing.pdf",
        "chair.glb",
    }
    assert "at 17.4, a clearance of 0.1, slots of 17.5, and a cutter of 3.175" in (folder / "cnc.dxf").read_text()
