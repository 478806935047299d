"""The questions that the window asks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeVar

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

_Answer = TypeVar("_Answer")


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


def _choose(
    parent: QWidget, title: str, text: str, safe: tuple[str, _Answer], destructive: tuple[str, _Answer]
) -> _Answer | None:
    """Each of the two choices is a button's label and its answer. Returns None for Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)  # a file's name may look like markup
    default = box.addButton(safe[0], QMessageBox.ButtonRole.AcceptRole)
    other = box.addButton(destructive[0], QMessageBox.ButtonRole.DestructiveRole)
    box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(default)
    box.exec()
    box.deleteLater()
    return safe[1] if box.clickedButton() is default else destructive[1] if box.clickedButton() is other else None


def ask_about_changes(parent: QWidget, file_problem: str) -> Literal["save", "discard", "cancel"]:
    text = f"{file_problem} Save this window's version?" if file_problem else "Save the changes to this project?"
    return _choose(parent, "Unsaved changes", text, ("&Save", "save"), ("&Discard", "discard")) or "cancel"


def ask_about_conflict(parent: QWidget, name: str) -> Literal["save as", "replace", "cancel"]:
    text = (
        f"“{name}” has been changed by another window or program since this project was opened or saved. "
        "Replacing it erases those changes. Save under another name to keep both."
    )
    return _choose(parent, "The file has changed", text, ("Save &as…", "save as"), ("&Replace", "replace")) or "cancel"
