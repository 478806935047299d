"""The window prescribes what can be done at home to a real chair."""

import pypdf
import pytest


@pytest.fixture
def window(user):
    """A woman of 150 cm, and a board chair that is too high for her."""
    window = user.start()
    user.type(window.body.rows["stature"], "150")
    user.click(window.kept.board)
    user.type(window.files.board_dialog.rows["seat_height"], "480")
    user.click(window.files.board_dialog.add)
    return window


def test_the_prescription_is_shown_and_saved(user, window, tmp_path):
    before, dialog = window.session.document, window.adapt_dialog
    user.click(window.fitting.adapt)
    made = dialog.prescription
    assert dialog.isVisible() and made.original.chair is before.kept_chairs[before.sides[0]]
    assert made.adaptation.result.discomfort < 0.9 * made.original.discomfort and "falls by" in dialog.gain.text()
    assert all(picture.isVisible() and not picture.pixmap().isNull() for picture in dialog.pictures)
    assert [seat.kpa.max() for seat, _ in dialog.maps] == [mats[0].kpa.max() for mats in made.mats]
    assert "Tipping is not checked" in dialog.checks.text()
    user.click(dialog.allowed["pads"])
    user.click(dialog.allowed["cutting"])
    changes = dialog.prescription.adaptation.changes
    assert changes.footrest_mm and not (changes.cuts or changes.seat_pad_mm or changes.back_pad_mm)
    assert f"footrest of {changes.footrest_mm:.0f} mm" in (sentence := dialog.changes.text())
    user.click(dialog.save, tmp_path / "page.pdf")
    (page,) = pypdf.PdfReader(tmp_path / "page.pdf").pages
    assert sentence in " ".join(page.extract_text().split())
    assert not dialog.isVisible() and window.session.document is before


def test_it_is_the_original_that_is_adapted_and_not_its_fitted_copy(user, window):
    user.click(window.fitting.fit)
    user.click(window.fitting.adapt)
    assert window.adapt_dialog.prescription.original.chair is window.session.document.original.chair


def test_closing_the_dialog_cancels_the_search(user, window):
    window.kept.adapt.click()
    assert window.adapt_dialog.isVisible() and not window.adapt_dialog.save.isEnabled()
    window.adapt_dialog.reject()
    user.wait()
    assert window.adapt_dialog.prescription is None


def test_with_nothing_to_adapt_it_says_what_to_do(user):
    window = user.start()
    user.command("Adapt it at home")
    assert "board chair" in window.notices.warning.message.text() and not window.adapt_dialog.isVisible()
