"""The modal dialogs that ask for a file, or about unsaved changes."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def _file_dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    dialog.setNameFilters(filters)
    return dialog


def _chosen_paths(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    if paths:
        QSettings().setValue("folder", str(paths[0].parent))
    dialog.deleteLater()
    return paths


def ask_to_open(parent: QWidget, title: str, suffixes: Sequence[str], several: bool = False) -> list[Path]:
    dialog = _file_dialog(
        parent, title, [f"{title} ({' '.join('*.' + suffix for suffix in suffixes)})", "All files (*)"]
    )
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    return _chosen_paths(dialog)


def ask_to_save(parent: QWidget, title: str, stem: str, suffixes: Sequence[str], replaces: bool = True) -> Path | None:
    """Ask where to save. The name's own suffix decides the format; without one, the chosen filter does."""
    dialog = _file_dialog(parent, title, [f"{suffix.upper()} (*.{suffix})" for suffix in suffixes])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen.split()[0].lower()))
    dialog.selectFile(stem)
    return next(iter(_chosen_paths(dialog)), None)


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _file_dialog(parent, title, [])
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_chosen_paths(dialog)), None)


def _choose(parent: QWidget, title: str, text: str, safe: str, destructive: str) -> str:
    """Offer two buttons and Cancel. Return the chosen button's label, as plain lower-case words."""
    box = QMessageBox(QMessageBox.Icon.Question, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)  # a file's name may look like markup
    default = box.addButton(safe, QMessageBox.ButtonRole.AcceptRole)
    box.addButton(destructive, QMessageBox.ButtonRole.DestructiveRole)
    box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(default)
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return clicked.text().replace("&", "").rstrip("…").lower() if clicked else "cancel"


def ask_about_changes(parent: QWidget, file_problem: str) -> str:
    """Return "save", "discard" or "cancel"."""
    text = f"{file_problem} Save this window's version?" if file_problem else "Save the changes to this project?"
    return _choose(parent, "Unsaved changes", text, "&Save", "&Discard")


def ask_about_conflict(parent: QWidget, name: str) -> str:
    """Return "save as", "replace" or "cancel"."""
    text = (
        f"“{name}” has been changed by another window or program since this project was opened or saved. "
        "Replacing it erases those changes. Save under another name to keep both."
    )
    return _choose(parent, "The file has changed", text, "Save &as…", "&Replace")
