"""Times the real window's start, then drags its sliders or acts in it at random. `run.py` starts this under Xvfb."""

import random
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from measure import print_row, resident_mb

from bodyaware_studio.ui import application

if TYPE_CHECKING:
    from PySide6.QtWidgets import QComboBox

    from bodyaware_studio.ui.window import MainWindow

_DRAG_STEPS, _STEP_MS = 150, 16


def spread_ms(seconds: list[float]) -> str:
    ordered = sorted(seconds)
    return ", ".join(f"{1000 * ordered[int(share * (len(ordered) - 1))]:.0f}" for share in (0.5, 0.99, 1)) + " ms"


class Stopwatch:
    """A stopwatch that may be started again while it runs, and counts that time once."""

    def __init__(self) -> None:
        self._depth, self._seconds = 0, 0.0

    def start(self) -> None:
        if self._depth == 0:
            self._seconds -= time.perf_counter()
        self._depth += 1

    def stop(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._seconds += time.perf_counter()

    def read_and_reset(self) -> float:
        seconds, self._seconds = self._seconds, 0.0
        return seconds


def drag(window: "MainWindow") -> None:
    """Drag two sliders, and time the gaps in a 2 ms pulse, so that waits for the GIL count. Drawing is timed apart."""
    from PySide6.QtCore import QEvent, QObject, Qt, QTimer
    from PySide6.QtWidgets import QApplication

    turns, frames, last_pulse, drawing = [], [], [time.perf_counter()], Stopwatch()

    def turn_ended() -> None:
        now, drawn = time.perf_counter(), drawing.read_and_reset()
        turns.append(now - last_pulse[0] - drawn)
        frames.extend([drawn] if drawn else [])
        last_pulse[0] = now

    class Repaints(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
            if event.type() != QEvent.Type.UpdateRequest:
                return False
            drawing.start()
            watched.event(event)
            drawing.stop()
            return True

    window.installEventFilter(Repaints(window))
    screen = window.view_area.viewport.plotter.render_window
    screen.AddObserver("StartEvent", lambda *_: drawing.start())
    screen.AddObserver("EndEvent", lambda *_: drawing.stop())
    sliders = [
        ("stature", window.body, window.body.rows["stature"].slider),
        ("seat depth", window.chair, window.chair.proportions.rows["seat_depth"][0].slider),
    ]

    def step(number: int) -> None:
        name, panel, slider = sliders[number // _DRAG_STEPS]
        if number % _DRAG_STEPS == 0:
            window.steps.setCurrentWidget(panel)
            QApplication.processEvents()
            slider.setSliderDown(True)
        slider.setValue(slider.value() + (2 if number % 50 < 25 else -2))
        if number % _DRAG_STEPS == 1:
            turns.clear()
            frames.clear()
        if (number + 1) % _DRAG_STEPS == 0:
            print_row(f"Dragging {name}, GUI thread: median, 99 %, longest", spread_ms(turns))
            print_row("Drawing, which that leaves out", spread_ms(frames))
            slider.setSliderDown(False)
        if number + 1 == _DRAG_STEPS * len(sliders):
            QApplication.exit(0)
        else:
            QTimer.singleShot(_STEP_MS if (number + 1) % _DRAG_STEPS else 1500, partial(step, number + 1))

    pulse = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(turn_ended)
    pulse.start()
    step(0)


def random_actions(window: "MainWindow", rng: random.Random) -> dict[Callable[[], object], float]:
    """Return the actions that a user might take now, each with its relative frequency."""
    from bodyaware_studio.project.document import Document

    session, toolbar, kept = window.session, window.toolbar, window.kept
    row = window.body.rows[rng.choice(["stature", "weight", "waist", "hip", "popliteal_height"])]

    def choose(box: "QComboBox") -> None:
        box.activated.emit(rng.randrange(box.count()))

    def with_selected(count: int, command: Callable[[], object]) -> None:
        kept.chairs.clearSelection()
        for place in rng.sample(
            range(len(session.document.kept_chairs)), min(count, len(session.document.kept_chairs))
        ):
            kept.chairs.topLevelItem(place).setSelected(True)
        command()

    def rename() -> None:
        for name in kept.selected:
            session.edit(partial(Document.with_renamed, name=name, wanted=f"Chair {rng.randrange(20)}"))

    def add_board() -> None:
        kept.board.click()
        window.files.board_dialog.rows["seat_height"].slider.setValue(rng.randrange(380, 520))
        window.files.board_dialog.add.click()

    generators = ["parts", "parts", "implicit", "points"]
    crowded, full = len(session.document.people) > 3, len(session.document.kept_chairs) > 8
    return {
        lambda: row.slider.setValue(row.slider.value() + rng.randint(-25, 25)): 10,
        row.pin.click: 2,
        lambda: session.edit(partial(Document.with_choices, generator=rng.choice(generators))): 1,
        lambda: toolbar.seed.setValue(rng.randrange(40)): 2,
        toolbar.sit.click: 2,
        toolbar.live.click: 0.5,
        toolbar.refine.click: 0.05,
        toolbar.carve.click: 0.05,
        partial(choose, window.use.use): 0.3,
        partial(choose, window.view_area.sides[0]): 0.3,
        partial(choose, window.view_area.view): 1,
        partial(choose, window.people.people): 0.6,
        partial(choose, window.chair.parts): 0.3,
        partial(choose, window.chair.styles.slots["arms"]): 0.2,
        (window.people.remove if crowded else window.people.add).click: 0.3,
        kept.keep.click: 0.4,
        kept.matching.click: 0.15,
        add_board: 0.1,
        partial(with_selected, 1, kept.open.click): 0.4,
        partial(with_selected, 1, kept.duplicate.click): 0.2,
        partial(with_selected, 1, rename): 0.2,
        partial(with_selected, 2, kept.compare.click): 0.2,
        partial(with_selected, 3, kept.remove.click): 2 if full else 0.1,
        window.chair.keep_fit.click: 0.1,
        window.chair.unlock.click: 0.3,
        window.next_measurement.enter.click: 0.2,
        window.group.rank.click: 0.1,
        window.menus.actions["Undo"].trigger: 3,
        window.menus.actions["Redo"].trigger: 1,
        window.menus.actions["Cancel"].trigger: 0.5,
        lambda: window.steps.setCurrentIndex(rng.randrange(window.steps.count())): 0.5,
        lambda: window.result_tabs.setCurrentIndex(rng.randrange(window.result_tabs.count())): 0.5,
    }


def soak(actions: int, window: "MainWindow") -> None:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    rng, memory, stale, faults, session = random.Random(0), [], [], [], window.session
    sys.excepthook = lambda *error: (faults.append(error), sys.__excepthook__(*error))
    session.warned.connect(lambda words: "inside the program" in words and faults.append(words))

    def act() -> None:
        choices = random_actions(window, rng)
        rng.choices(list(choices), list(choices.values()))[0]()
        stale.append(window.results.table.isEnabled() and session.result.comparison.document != session.document)
        memory.append(resident_mb())
        if len(memory) < actions:
            QTimer.singleShot(rng.choice([5, 15, 40, 150]), act)
            return
        quarters = [max(memory[quarter * actions // 4 : (quarter + 1) * actions // 4]) for quarter in range(4)]
        print_row(f"{actions:,} random actions: errors, stale results", f"{len(faults)}, {sum(stale)}")
        print_row("Peak memory in each quarter, MB", ", ".join(f"{peak:.0f}" for peak in quarters))
        QApplication.exit(bool(faults or any(stale)))

    act()


def main(job: str, launched: float) -> int:
    """Run the window for one `job`: "start", "drag", or a number of random actions."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from bodyaware_studio.ui.window import MainWindow

    def progress(window: MainWindow) -> None:
        if not (window.view_area.viewport and window.session.is_current):
            QTimer.singleShot(10, lambda: progress(window))
            return
        window.view_area.viewport.repaint()
        print_row("First seated result", f"{time.time() - launched:.1f} s")
        if job == "start":
            QApplication.exit(0)
        else:
            QTimer.singleShot(3000, partial(drag, window) if job == "drag" else partial(soak, int(job), window))

    def show(window: MainWindow) -> None:
        window.setVisible(True)
        QTimer.singleShot(
            0,
            lambda: (window.repaint(), print_row("Window shown", f"{time.time() - launched:.1f} s"), progress(window)),
        )

    MainWindow.show = show
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), QApplication.exit(1))
    return application.open_window(None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], float(sys.argv[2])))
