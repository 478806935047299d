"""Times the real window's start, then acts in it at random. `run.py` starts this under Xvfb."""

import random
import sys
import time
from collections.abc import Callable

from measure import print_row, resident_mb

from bodyaware_studio.ui import application


def main(actions: int, launched: float) -> int:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from bodyaware_studio.ui.session import Session
    from bodyaware_studio.ui.window import MainWindow

    chance, memory, stale, faults, slowest = random.Random(0), [], [], [], [0.0]
    sys.excepthook = lambda *error: (faults.append(error), sys.__excepthook__(*error))

    def timed(method: Callable[..., None]) -> Callable[..., None]:
        def wrapper(*arguments: object) -> None:
            started = time.perf_counter()
            method(*arguments)
            slowest.append(time.perf_counter() - started)

        return wrapper

    def act(window: MainWindow) -> None:
        session, toolbar = window.session, window.toolbar
        row = window.body.rows[chance.choice(["stature", "weight", "waist", "hip", "popliteal_height"])]
        choices = {
            lambda: row.slider.setValue(row.slider.value() + chance.randint(-25, 25)): 10,
            row.pin.click: 2,
            lambda: session.set(generator=chance.choice(["parts", "parts", "implicit", "points"])): 1,
            lambda: toolbar.seed.setValue(chance.randrange(40)): 2,
            toolbar.sit.click: 2,
            toolbar.live.click: 0.5,
            toolbar.refine.click: 0.05,
            toolbar.carve.click: 0.05,
            lambda: window.use.use.activated.emit(chance.randrange(window.use.use.count())): 0.3,
            lambda: window.sides[0].activated.emit(chance.randrange(2)): 0.3,
            window.menus.actions["Undo"].trigger: 3,
            window.menus.actions["Redo"].trigger: 1,
            window.menus.actions["Cancel"].trigger: 1,
            lambda: window.tabs.setCurrentIndex(chance.randrange(4)): 0.5,
        }
        chance.choices(list(choices), list(choices.values()))[0]()
        shown_as_current = window.results.table.isEnabled()
        stale.append(shown_as_current and session.result.comparison.document != session.document)
        memory.append(resident_mb())
        if len(memory) < actions:
            QTimer.singleShot(chance.choice([5, 15, 40, 150]), lambda: act(window))
            return
        quarters = [max(memory[quarter * actions // 4 : (quarter + 1) * actions // 4]) for quarter in range(4)]
        print_row(f"{actions:,} random actions: errors, stale results", f"{len(faults)}, {sum(stale)}")
        print_row("Peak memory in each quarter, MB", ", ".join(f"{peak:.0f}" for peak in quarters))
        ordered = sorted(slowest)
        print_row(
            "GUI thread a result: median, 99 %, longest",
            ", ".join(f"{1000 * ordered[int(share * (len(ordered) - 1))]:.0f}" for share in (0.5, 0.99, 1)) + " ms",
        )
        QApplication.exit(bool(faults or any(stale)))

    def watch(window: MainWindow) -> None:
        if not (window.viewport and window.session.is_current):
            QTimer.singleShot(10, lambda: watch(window))
            return
        window.viewport.repaint()
        print_row("First seated result", f"{time.time() - launched:.1f} s")
        slowest[:] = [0.0]
        act(window) if actions else QApplication.exit(0)

    def show(window: MainWindow) -> None:
        window.setVisible(True)
        QTimer.singleShot(
            0, lambda: (window.repaint(), print_row("Window shown", f"{time.time() - launched:.1f} s"), watch(window))
        )

    MainWindow.show, Session._receive = show, timed(Session._receive)
    return application.open_window(None)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), float(sys.argv[2])))
