import pytest
from PySide6.QtWidgets import QDialogButtonBox

from bodyaware_studio.ui.columns_dialog import ColumnsDialog


@pytest.fixture
def load(user, tmp_path):
    """Return a function that loads people from a file with this text, and returns the dialog that opens, if any."""
    user.start()

    def load(text, encoding="utf-8", name="people.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        user.command("Load people", tmp_path / name)
        return open_dialog(user)

    return load


def open_dialog(user):
    return next((each for each in user.windows[-1].findChildren(ColumnsDialog) if each.isVisible()), None)


def say(user, dialog, header, field, unit=None):
    user.choose(dialog.choices[header].field, field)
    if unit:
        user.choose(dialog.choices[header].unit, unit)


def press(user, dialog, button=QDialogButtonBox.StandardButton.Ok):
    user.click(dialog.buttons.button(button))
    return open_dialog(user)


def people(user):
    return [
        (each.name, each.sex, {name: round(value, 3) for name, value in each.entered.items()})
        for each in user.windows[-1].session.document.people
    ]


def test_unknown_columns_are_shown_and_asked_about_until_they_are_clear(user, load):
    dialog = load("Enquête\nNom;Sexe;Taille;Poids;Bureau\nAda;femme;158;61;170\nBo;homme;191;96;171\n")
    assert [dialog.table.item(2, column).text() for column in (0, 1)] == ["Taille", "158 · 191"]
    assert "--column" not in dialog.problem.text()
    for answer in (("Nom", "Name"), ("Sexe", "Sex"), ("Taille", "Stature", "in"), ("Poids", "Weight", "kg")):
        say(user, dialog, *answer)
    dialog = press(user, dialog)
    assert "Taille" in dialog.problem.text() and dialog.choices["Poids"].answer == "weight_kg"
    assert people(user)[0][0] == "Average woman"
    say(user, dialog, "Taille", "Stature", "cm")
    assert press(user, dialog) is None
    assert people(user) == [
        ("Ada", "female", {"stature": 1.58, "weight": 61}),
        ("Bo", "male", {"stature": 1.91, "weight": 96}),
    ]


def test_files_without_a_header_or_with_a_row_for_each_measurement(user, load):
    dialog = load("Ada,158\n")
    say(user, dialog, "column 1", "Name")
    say(user, dialog, "column 2", "Stature", "cm")
    assert press(user, dialog) is None and people(user) == [("Ada", None, {"stature": 1.58})]
    dialog = load("Maß;Wert\nGröße;160\nHüfte;102\n")
    dialog.by_rows.click()
    say(user, dialog, "Größe", "Stature", "cm")
    say(user, dialog, "Hüfte", "Hip", "cm")
    assert press(user, dialog) is None and people(user) == [("person 1", None, {"stature": 1.6, "hip": 1.02})]


@pytest.mark.parametrize(
    ("name", "encoding", "listed"), [("Łucja", "cp1250", "Central"), ("髙橋　瑛", "cp932", "Japanese")]
)
def test_the_encoding_is_chosen_by_how_the_names_look(user, load, name, encoding, listed):
    dialog = load(f"name;Ht\n{name};158\n", encoding)
    if "Ht" in dialog.choices:
        say(user, dialog, "Ht", "Stature", "cm")
    box = dialog.encoding
    user.choose(box, next(box.itemText(row) for row in range(box.count()) if box.itemText(row).startswith(listed)))
    assert dialog.table.item(0, 1).text() == " ".join(name.split())
    if encoding == "cp932":  # its bytes are not Windows-1252, so there were no columns to show at first
        say(user, dialog, "Ht", "Stature", "cm")
    assert press(user, dialog) is None and people(user) == [(name, None, {"stature": 1.58})]


def test_a_clear_file_asks_nothing_unless_the_user_wants_and_cancel_changes_nothing(user, load, tmp_path):
    window = user.windows[-1]
    assert load("name,stature_cm\nAda,158\nBo,17\nCy,180\n") is None
    assert "row 3" in window.notices.warning.message.text()
    assert load("name,stature_cm,id\nAda,158,7\n") is None
    assert press(user, load("name,Ht\nBo,191\n"), QDialogButtonBox.StandardButton.Cancel) is None
    assert people(user) == [("Ada", None, {"stature": 1.58})]
    (tmp_path / "people.csv").write_text("name,stature_cm,weight_kg,Q7\nAda,158,61,102\n")
    user.command("Load people by column", tmp_path / "people.csv")
    say(user, dialog := open_dialog(user), "Q7", "Hip", "cm")
    assert press(user, dialog) is None
    assert people(user) == [("Ada", None, {"stature": 1.58, "weight": 61, "hip": 1.02})]


def test_one_letter_headers_are_shown_and_a_bad_value_keeps_the_answers(user, load):
    dialog = load("Who,H,W\nAda,158,61\nBo,191,heavy\n")
    for answer in (("Who", "Name"), ("H", "Stature", "cm"), ("W", "Weight", "kg")):
        say(user, dialog, *answer)
    dialog = press(user, dialog)
    assert "heavy" in dialog.problem.text() and dialog.choices["H"].answer == "stature_cm"


def test_answers_outlast_an_encoding_that_changes_the_headers(user, load):
    dialog = load("Imię;Wzrost\nŁucja;158\n", "cp1250")
    say(user, dialog, "Imiê", "Name")
    say(user, dialog, "Wzrost", "Stature", "cm")
    user.choose(dialog.encoding, "Central European (cp1250)")
    assert press(user, dialog) is None and people(user) == [("Łucja", None, {"stature": 1.58})]


def test_a_new_project_closes_the_dialog(user, load):
    assert load("name,Ht\nBo,191\n")
    user.command("New")
    assert open_dialog(user) is None
