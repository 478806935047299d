"""Through the real windows: second windows, deleted files, failed backups and recovery."""

import os
import shutil
import stat
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from bodyaware_studio.project.document import Document
from bodyaware_studio.ui import dialogs
from tests.project.files import open_project, save_project


@pytest.fixture
def path(tmp_path):
    save_project(path := tmp_path / "client.bodyaware", Document().with_choices(seed=1))
    return path


def seed_in(path):
    return open_project(path).choices.seed


def test_two_windows_do_not_erase_each_others_saves(user, path):
    first, second = user.start(path), user.start(path)
    first.session.edit(lambda document: document.with_choices(seed=2))
    first.projects.save()
    user.until(lambda: not first.projects.changed)
    user.until(second.notices.file.isVisible)
    assert "changed by another window" in second.notices.file.message.text() and "*" in second.windowTitle()
    second.session.edit(lambda document: document.with_choices(seed=3))
    asked = user.answer("cancel", "cancel")
    user.command("Save")
    assert (asked, seed_in(path), second.projects.changed) == (["conflict"], 2, True)
    user.answer("cancel", "save as")
    user.command("Save", other := path.with_stem("other"))
    assert (seed_in(path), seed_in(other), second.notices.file.isVisible()) == (2, 3, False)


def test_a_change_while_the_save_is_under_way_is_not_erased(user, path):
    window = user.start(path)
    window.session.edit(lambda document: document.with_choices(seed=2))
    user.hold("save")
    user.command("Save")
    save_project(path, Document().with_choices(seed=7))
    user.release()
    assert seed_in(path) == 7 and "was not saved" in window.notices.failed_write.message.text()
    user.answer("cancel", "replace")
    user.command("Save")
    assert seed_in(path) == 2 and not window.projects.changed


def test_the_only_copy_is_not_dropped_without_a_question(user, path):
    window, asked = user.start(path), user.answer("cancel")
    os.utime(path, (0, 0))
    window.projects.check_file()
    assert not window.projects.changed
    path.unlink()
    for command in ("New", "Open", "Quit"):
        user.command(command, path)
    assert (asked, window.session.document.choices.seed, window.isVisible()) == (["changes"] * 3, 1, True)
    user.until(window.projects.backups.path.exists)
    user.answer("save")
    user.command("New")
    assert (seed_in(path), window.projects.path) == (1, None)


def test_a_file_that_is_deleted_while_quitting_waits_keeps_the_window_open(user, path):
    window = user.start(path)
    user.answer("cancel")
    user.hold("write_export")
    user.command("Export the chair's mesh", path.with_name("chair.glb"))
    user.command("Quit")
    path.unlink()
    user.release()
    user.until(window.notices.file.isVisible)
    assert window.isVisible() and window.session.worker.running


def test_a_read_only_project_is_left_alone(user, path):
    window = user.start(path)
    path.chmod(0o444)
    window.session.edit(lambda document: document.with_choices(seed=2))
    user.command("Save")
    assert "read-only" in window.notices.failed_write.message.text()
    assert seed_in(path) == 1 and window.projects.changed


def test_a_failed_backup_is_tried_again_and_is_private(user):
    window = user.start()
    backup, banner = window.projects.backups.path, window.notices.failed_backup
    shutil.rmtree(backup.parent)
    backup.parent.touch()
    window.session.edit(lambda document: document.with_choices(seed=2))
    user.until(banner.isVisible)
    backup.parent.unlink()
    user.until(banner.isHidden)
    assert seed_in(backup) == 2
    if os.name == "posix":
        assert [stat.S_IMODE(each.stat().st_mode) for each in (backup, backup.parent)] == [0o600, 0o700]
    assert user.start().notices.recovery.isHidden()  # its window lives


@pytest.mark.parametrize("changed_since", [False, True])
def test_recovered_work_goes_back_to_its_file_unless_that_has_changed(user, path, monkeypatch, changed_since):
    monkeypatch.chdir(path.parent)
    crashed = user.start(Path(path.name))
    crashed.session.edit(lambda document: document.with_choices(seed=2))
    crashed.shut_down()
    monkeypatch.chdir(path.parent.parent)
    if changed_since:
        save_project(path, Document().with_choices(seed=7))
    window, asked = user.start(), user.answer("cancel", "cancel")
    assert "client.bodyaware" in window.notices.recovery.message.text()
    user.click(window.notices.recovery.buttons["Recover"])
    assert (window.projects.path, window.session.document.choices.seed) == (path, 2)
    assert window.notices.file.isVisible() == changed_since
    user.command("Save")
    assert (asked, seed_in(path)) == ((["conflict"], 7) if changed_since else ([], 2))


def test_the_work_of_every_crashed_window_is_offered(user):
    for seed, crashed in enumerate([user.start(), user.start()], 1):
        crashed.session.edit(partial(Document.with_choices, seed=seed))
        crashed.shut_down()
    window, seeds = user.start(), set()
    user.answer("discard")
    for _ in range(2):
        user.click(window.notices.recovery.buttons["Recover"])
        seeds.add(window.session.document.choices.seed)
    assert seeds == {1, 2} and window.notices.recovery.isHidden()


@pytest.mark.parametrize(("label", "answer"), [("Save &as…", "save as"), ("&Replace", "replace"), ("Cancel", "cancel")])
def test_the_conflict_dialog_gives_the_answer_that_is_clicked(display, qapp, label, answer):
    def click():
        next(each for each in QApplication.activeModalWidget().buttons() if each.text() == label).click()

    QTimer.singleShot(0, click)
    assert dialogs.ask_about_conflict(None, "<b>a</b>.bodyaware") == answer
