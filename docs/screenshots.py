"""Redraws the screenshots of the README and the guide, from the real window."""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bodyaware_studio.body.measurements import Person
from bodyaware_studio.body.pose import PRESETS
from bodyaware_studio.pipeline.document import Document
from bodyaware_studio.pipeline.locks import Locks
from bodyaware_studio.pipeline.request import Support
from bodyaware_studio.ui.application import keep_triton_out
from bodyaware_studio.ui.revision import Project
from bodyaware_studio.ui.views import View
from bodyaware_studio.ui.window import MainWindow

CLIENT = Person("Tall man", "male", {"stature": 1.9, "weight": 92.0})
DESK = Support(use="desk", footrest="auto")
GROUP = (
    Person("Small woman", "female", {"stature": 1.53, "weight": 50.0}),
    Person("Average woman", "female"),
    Person("Heavy woman", "female", {"stature": 1.66, "weight": 112.0}),
    Person("Average man", "male"),
    CLIENT,
)


def settle(window: MainWindow) -> None:
    while not (window.viewport and window.session.worker.idle):
        QApplication.processEvents()
        time.sleep(0.02)  # unlike Qt's waits, it lets the worker have the interpreter
    QTest.qWait(400)


def draw_all(window: MainWindow, folder: Path) -> None:
    def shoot(name: str, tab: int, view: View = View.ON_CHAIR) -> None:
        window.tabs.setCurrentIndex(tab)
        window.view.setCurrentText(view.value)
        window.apply_view()
        settle(window)
        window.screen().grabWindow(window.winId()).save(str(folder / f"{name}.png"))

    shoot("window", 0)
    window.tasks.carve()
    shoot("carved", 0)
    window.session.start_over(Project.of(Document(GROUP[:1], seed=3, support=DESK, sides=("average", "conditioned"))))
    shoot("use", 1, View.SITTER)
    locks, style = (
        Locks({"seat_height": 0.46, "leg_rake": 18.0}),
        {"base": "stretchers", "back": "slats", "arms": "open"},
    )
    window.session.start_over(Project.of(Document((CLIENT,), seed=7, locks=locks, style=style, wood="cherry")))
    shoot("maker", 3, View.CHAIR)
    dialog = window.export_dialog
    dialog.present()
    dialog.rows["cnc"].setCheckState(Qt.CheckState.Checked)
    settle(window)
    dialog.grab().save(str(folder / "export.png"))
    window.session.start_over(Project.of(Document(GROUP, 2, seed=7)))
    window.tasks.fit_together()
    settle(window)
    window.tasks.rank()
    shoot("group", 4, View.ON_BODY)
    window.choose_theme(True)
    window.session.start_over(
        Project.of(Document((CLIENT,), 0, "implicit", 1, fit_to_pose=True, pose=tuple(PRESETS["reclined"].pose())))
    )
    shoot("pose", 2, View.SITTER)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "images")
    parser.add_argument("--size", type=int, nargs=2, default=(1366, 768))
    options = parser.parse_args()
    keep_triton_out()
    with TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        application = QApplication([])
        main_window = MainWindow()
        main_window.resize(*options.size)
        main_window.show()
        draw_all(main_window, options.out)
        main_window.shut_down()
