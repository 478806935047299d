"""The menu bar and the shortcuts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from bodyaware_studio import __version__
from bodyaware_studio.ui.widgets import finish_typing

if TYPE_CHECKING:
    from bodyaware_studio.ui.window import MainWindow

_ABOUT = (
    f"Body-Aware Studio {__version__}\n\nChairs generated for a measured body, judged by a sitting simulator. "
    "Discomfort is a model, not a clinical assessment, and strength and tipping are calculated, not tested. "
    "Measurements never leave this computer."
)


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        session, projects, tasks, bar = window.session, window.projects, window.tasks, window.menuBar()

        file = bar.addMenu("&File")
        self._add(file, "&New", projects.new, "Ctrl+N")
        self._add(file, "&Open…", projects.choose_and_open, "Ctrl+O")
        self.recent = file.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(file, "&Save", projects.save, "Ctrl+S")
        self._add(file, "Save &as…", partial(projects.save, ask=True), "Ctrl+Shift+S")
        file.addSeparator()
        self._add(file, "Load &people…", tasks.load_people)
        self._add(file, "&Import chairs…", tasks.import_chairs, "Ctrl+I")
        self._add(file, "Load a pose…", tasks.load_pose)
        self._add(file, "Save the pose…", tasks.save_pose)
        models = file.addMenu("Body &model")
        self._add(models, "The open body", tasks.use_open_body)
        self._add(models, "Your own SMPL file…", tasks.load_body_model)
        file.addSeparator()
        self._add(file, "&Export…", window.export_dialog.present, "Ctrl+Shift+E")
        self._add(file, "Export the chair's mesh…", partial(window.exports.write_one, "chair"), "Ctrl+E")
        self._add(file, "Export the group's ranking…", partial(window.exports.write_one, "ranking"))
        file.addSeparator()
        self._add(file, "&Quit", window.close, "Ctrl+Q")

        edit = bar.addMenu("&Edit")
        self._add(edit, "&Undo", partial(session.step, -1), "Ctrl+Z")
        self._add(edit, "&Redo", partial(session.step, 1), "Ctrl+Shift+Z", "Ctrl+Y")
        self._add(edit, "Go to stature", window.focus_stature, "Ctrl+1")

        chair = bar.addMenu("&Chair")
        self._add(chair, "&Sit body", session.sit, "Ctrl+Return", "Ctrl+Enter")
        self._add(chair, "&Refine", tasks.refine, "Ctrl+R")
        self._add(chair, "Car&ve", tasks.carve, "Ctrl+K")
        self._add(chair, "&Pin", tasks.pin, "Ctrl+P")
        self._add(chair, "&Cancel", session.cancel, "Esc", takes_typing=False)

        view = bar.addMenu("&View")
        self._switch(
            view,
            "&Inches and pounds",
            session.display.units.imperial,
            lambda on: window.use_units(replace(session.display.units, imperial=on)),
        )
        self._switch(
            view,
            "Pressure in &mmHg",
            session.display.units.mmhg,
            lambda on: window.use_units(replace(session.display.units, mmhg=on)),
        )
        self._switch(view, "The paper's comfort &loss", False, lambda on: session.show(paper_loss=on))
        self._switch(view, "&Dark theme", window.dark, window.choose_theme)
        self._add(view, "&Reset the camera", window.apply_view, "Ctrl+0")
        self._add(bar.addMenu("&Help"), "&About", lambda: QMessageBox.about(window, "Body-Aware Studio", _ABOUT))
        session.changed.connect(self._enable)

    def _add(
        self, menu: QMenu, text: str, command: Callable[[], object], *keys: str, takes_typing: bool = True
    ) -> QAction:
        self.actions[text.replace("&", "").rstrip("…")] = action = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        if takes_typing:
            action.triggered.connect(lambda: finish_typing(self._window))
        action.triggered.connect(lambda: command())
        return action

    def _switch(self, menu: QMenu, text: str, on: bool, command: Callable[[bool], object]) -> None:
        action: QAction = self._add(menu, text, lambda: command(action.isChecked()))
        action.setCheckable(True)
        action.setChecked(on)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.projects.recent:
            action = self.recent.addAction(str(path).replace("&", "&&"))
            action.triggered.connect(lambda: finish_typing(self._window))
            action.triggered.connect(lambda _, path=path: self._window.projects.open(path))

    def _enable(self) -> None:
        for name, steps in (("Undo", -1), ("Redo", 1)):
            self.actions[name].setEnabled(self._window.session.history.can_step(steps))
