import threading

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest

from bodyaware_studio.ui import dialogs, export_work, people_work, work
from bodyaware_studio.ui.window import MainWindow

TIMEOUT_MS = 240_000  # a first start compiles


class User:
    """Works the real widgets. Only the system's file dialogs are answered for them."""

    def __init__(self, qtbot, monkeypatch):
        self._qtbot, self._monkeypatch, self.windows = qtbot, monkeypatch, []
        self.released = threading.Event()
        self.released.set()

    def start(self, project=None):
        self.windows.append(window := MainWindow(project))
        window.resize(1366, 740)
        window.show()
        self._qtbot.waitUntil(lambda: window.view_area.viewport is not None, timeout=TIMEOUT_MS)
        self.wait()
        return window

    def start_with_solid_seat(self):
        """Start, and choose a seat that can be carved."""
        window = self.start()
        self.choose(window.chair.styles.slots["seat"], "Solid")
        return window

    def hold(self, name):
        """Keep the worker's function of this name from starting until `release`, as a long search would."""
        module = next(each for each in (work, export_work, people_work) if hasattr(each, name))
        real = getattr(module, name)
        self.released.clear()
        self._monkeypatch.setattr(module, name, lambda *arguments: self.released.wait() and real(*arguments))

    def release(self):
        self.released.set()
        self.wait()

    def until(self, holds):
        self._qtbot.waitUntil(holds, timeout=TIMEOUT_MS)

    def answer(self, about_changes, about_conflict="cancel"):
        """Set the answers to the questions about files. Return a list that gains the name of each one asked."""
        asked = []
        self._monkeypatch.setattr(dialogs, "ask_about_changes", lambda *_: asked.append("changes") or about_changes)
        self._monkeypatch.setattr(dialogs, "ask_about_conflict", lambda *_: asked.append("conflict") or about_conflict)
        return asked

    def wait(self, for_everything=False):
        worker = self.windows[-1].session.worker
        if not self.released.is_set():
            return
        self._qtbot.waitUntil(lambda: worker.idle if for_everything else not worker.busy, timeout=TIMEOUT_MS)

    def pick(self, *paths):
        self._monkeypatch.setattr(dialogs, "_chosen_paths", lambda _: list(paths))

    def click(self, widget, *paths):
        self.pick(*paths)
        widget.click()
        self.wait()

    def type(self, row, text):
        row.box.selectAll()
        QTest.keyClicks(row.box, text)
        QTest.keyClick(row.box, Qt.Key.Key_Return)
        self.wait()

    def choose(self, box, text):
        box.setCurrentIndex(box.findText(text))
        box.activated.emit(box.currentIndex())
        self.wait()

    def command(self, name, *paths):
        self.pick(*paths)
        self.windows[-1].menus.actions[name].trigger()
        self.wait()

    def export(self, kind, path):
        dialog = self.windows[-1].export_dialog
        dialog.kinds.setCurrentItem(dialog.rows[kind])
        self.command("Export")
        self.until(dialog.one.isEnabled)
        self.click(dialog.one, path)

    def go_to(self, panel):
        """Click the tabs that lead to the panel."""
        window = self.windows[-1]
        for tabs in (window.steps, window.purpose_tabs, window.result_tabs):
            for place in range(tabs.count()):
                if tabs.widget(place).isAncestorOf(panel):
                    QTest.mouseClick(
                        tabs.tabBar(), Qt.MouseButton.LeftButton, pos=tabs.tabBar().tabRect(place).center()
                    )
        self.wait()

    def reads(self, label, group="Scores"):
        item = self.windows[-1].results.cells[group, label]
        return item.text(1), item.text(2)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "config"))


@pytest.fixture
def user(display, home, qtbot, qapp, monkeypatch):
    qapp.setOrganizationName("bodyaware-studio-tests")
    yield (user := User(qtbot, monkeypatch))
    user.released.set()
    for window in user.windows:
        window.shut_down()
        window.hide()
        window.deleteLater()
        assert not window.session.worker.running
