"""The questions that the window asks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def _dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    dialog.setNameFilters(filters)
    return dialog


def _answer(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    if paths:
        QSettings().setValue("folder", str(paths[0].parent))
    dialog.deleteLater()
    return paths


def ask_to_open(parent: QWidget, title: str, suffixes: Sequence[str], several: bool = False) -> list[Path]:
    dialog = _dialog(parent, title, [f"{title} ({' '.join('*.' + suffix for suffix in suffixes)})", "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    return _answer(dialog)


def ask_to_save(parent: QWidget, title: str, stem: str, suffixes: Sequence[str]) -> Path | None:
    """The name's own ending decides the format; without one, the chosen filter does."""
    dialog = _dialog(parent, title, [f"{suffix.upper()} (*.{suffix})" for suffix in suffixes])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen.split()[0].lower()))
    dialog.selectFile(stem)
    return next(iter(_answer(dialog)), None)


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title, [])
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_answer(dialog)), None)


def ask_about_changes(parent: QWidget) -> Literal["save", "discard", "cancel"]:
    box = QMessageBox(QMessageBox.Icon.Question, "Unsaved changes", "Save the changes to this project?", parent=parent)
    save = box.addButton("&Save", QMessageBox.ButtonRole.AcceptRole)
    discard = box.addButton("&Discard", QMessageBox.ButtonRole.DestructiveRole)
    box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(save)
    box.exec()
    box.deleteLater()
    return "save" if box.clickedButton() is save else "discard" if box.clickedButton() is discard else "cancel"
