"""Runs the real program, and presses Ctrl+Q while its worker is busy."""

import sys

from PySide6.QtCore import QTimer

from bodyaware_studio.cli.main import main
from bodyaware_studio.ui.window import MainWindow

show = MainWindow.show


def show_and_close(window):
    def close():
        print("closed while busy" if window.session.worker.busy else "idle")
        window.menus.actions["Quit"].trigger()

    def refine():
        window.tasks.refine()
        QTimer.singleShot(200, close)

    show(window)
    if sys.argv[1] == "starting":
        QTimer.singleShot(0, close)
    else:
        window.session.computed.connect(refine)


if __name__ == "__main__":
    MainWindow.show = show_and_close
    sys.exit(main([]))
