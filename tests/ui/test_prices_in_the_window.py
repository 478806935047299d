import re

import pypdf
from PySide6.QtCore import Qt

from tests.price_lists import fill_in


def test_a_list_is_started_filled_in_and_remembered(user, qapp, tmp_path):
    window = user.start()
    panel, path = window.make.prices, tmp_path / "prices.csv"
    user.go_to(window.make)
    user.click(panel.new, path)
    user.until(lambda: "gives nothing for labour" in panel.price.text())
    fill_in(path)
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)  # back from the spreadsheet
    user.until(lambda: "It comes to £" in panel.price.text())
    total, filled = re.search(r"£[\d,.]+\d", panel.price.text())[0], path.read_bytes()
    user.click(panel.new, path)
    assert path.read_bytes() == filled

    user.export("proposal", pdf := tmp_path / "proposal.pdf")
    assert total in pypdf.PdfReader(pdf).pages[-1].extract_text()
    user.export("quote", table := tmp_path / "quote.csv")
    assert f"Total,,,,,{float(total[1:].replace(',', ''))}" in table.read_text("utf-8-sig")
    assert window.exports.price_list == path

    path.write_text("item,unit,price\nlabour,hour,ask\n")
    user.type(window.body.rows["stature"], "181")
    user.until(lambda: "row 2, labour: 'ask' is not a number" in panel.price.text())
    user.export("chair", mesh := tmp_path / "chair.glb")  # which needs no price
    assert mesh.exists()


def test_a_sets_proposal_is_written_once(user, people_file, tmp_path):
    window = user.start()
    user.command("Load people", people_file)
    user.command("Make a matching set")
    dialog = window.export_dialog
    user.command("Export")
    for name, row in dialog.rows.items():
        row.setCheckState(Qt.CheckState.Checked if name in ("set-proposal", "program") else Qt.CheckState.Unchecked)
    user.until(dialog.pack.isEnabled)
    user.click(dialog.pack, tmp_path)
    (proposal,) = tmp_path.glob("*/set-proposal.pdf")
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(proposal).pages)
    assert text.count("What was changed for you") == 2 == len(list(tmp_path.glob("*/program.txt")))
