"""The menu bar and the shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from bodyaware_studio import __version__
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.export_tasks import ExportTasks
from bodyaware_studio.ui.file_tasks import FileTasks
from bodyaware_studio.ui.projects import ProjectManager
from bodyaware_studio.ui.session import Session
from bodyaware_studio.ui.widgets import finish_typing

STEPS = ("Who", "What for", "The chair", "Make it")
_ABOUT = (
    f"Body-Aware Studio {__version__}\n\nChairs generated for a measured body, judged by a sitting simulator. "
    "Discomfort is a model, not a clinical assessment, and strength and tipping are calculated, not tested. "
    "Measurements never leave this computer."
)


@dataclass(frozen=True)
class WindowCommands:
    """The menu commands that the window itself carries out."""

    export: Callable[[], object]
    adapt: Callable[[], object]
    focus_stature: Callable[[], object]
    go_to_step: Callable[[int], object]
    choose_theme: Callable[[bool], object]
    reset_camera: Callable[[], object]


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        projects: ProjectManager,
        tasks: ChairTasks,
        files: FileTasks,
        exports: ExportTasks,
        commands: WindowCommands,
    ) -> None:
        self._window, self._session, self._projects, bar = window, session, projects, window.menuBar()
        self.actions: dict[str, QAction] = {}

        file = bar.addMenu("&File")
        self._add(file, "&New", projects.new, "Ctrl+N")
        self._add(file, "&Open…", projects.choose_and_open, "Ctrl+O")
        self.recent = file.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(file, "&Save", projects.save, "Ctrl+S")
        self._add(file, "Save &as…", partial(projects.save, ask=True), "Ctrl+Shift+S")
        file.addSeparator()
        self._add(file, "Load &people…", files.load_people)
        self._add(file, "Load people by &column…", partial(files.load_people, always_ask=True))
        self._add(file, "&Import chairs…", files.import_chairs, "Ctrl+I")
        self._add(file, "Load a pose…", files.load_pose)
        self._add(file, "Save the pose…", files.save_pose)
        models = file.addMenu("Body &model")
        self._add(models, "The open body", files.use_open_body)
        self._add(models, "Your own SMPL file…", files.load_body_model)
        file.addSeparator()
        self._add(file, "&Export…", commands.export, "Ctrl+Shift+E")
        self._add(file, "Export the chair's mesh…", partial(exports.write_one, "chair"), "Ctrl+E")
        self._add(file, "Export the group's ranking…", exports.write_ranking)
        self._add(file, "Export a measuring sheet…", exports.write_measuring_sheet)
        file.addSeparator()
        self._add(file, "&Quit", window.close, "Ctrl+Q")

        edit = bar.addMenu("&Edit")
        self._add(edit, "&Undo", partial(session.step, -1), "Ctrl+Z")
        self._add(edit, "&Redo", partial(session.step, 1), "Ctrl+Shift+Z", "Ctrl+Y")
        self._add(edit, "Go to stature", commands.focus_stature, "Ctrl+1")

        chair = bar.addMenu("&Chair")
        self._add(chair, "&Sit body", session.sit, "Ctrl+Return", "Ctrl+Enter")
        self._add(chair, "&Fit the chair on show", tasks.fit, "Ctrl+F")
        self._add(chair, "&Adapt it at home…", commands.adapt)
        self._add(chair, "Back to &generated chairs", tasks.stop_fitting)
        self._add(chair, "&Refine", tasks.refine, "Ctrl+R")
        self._add(chair, "Car&ve", tasks.carve, "Ctrl+K")
        self._add(chair, "&Keep", tasks.keep, "Ctrl+P")
        self._add(chair, "Make a &matching set", tasks.make_set)
        self._add(chair, "A plain &board chair…", files.ask_for_board)
        self._add(chair, "&Cancel", session.cancel, "Esc", ends_typing=False)

        view = bar.addMenu("&View")
        for index, step in enumerate(STEPS):
            self._add(view, step, partial(commands.go_to_step, index), f"Alt+{index + 1}")
        view.addSeparator()
        for text, name in (("&Inches and pounds", "imperial"), ("Pressure in &mmHg", "mmhg")):
            self._add_toggle(view, text, getattr(session.display.units, name), partial(self._set_unit, name))
        self._add_toggle(view, "The paper's comfort &loss", False, lambda on: session.set_display(paper_loss=on))
        self._add_toggle(view, "&Dark theme", False, commands.choose_theme)
        self._add(view, "&Reset the camera", commands.reset_camera, "Ctrl+0")
        self._add(bar.addMenu("&Help"), "&About", lambda: QMessageBox.about(window, "Body-Aware Studio", _ABOUT))
        session.changed.connect(self._enable)

    def _add(
        self, menu: QMenu, text: str, command: Callable[[], object], *keys: str, ends_typing: bool = True
    ) -> QAction:
        self.actions[text.replace("&", "").rstrip("…")] = action = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        if ends_typing:
            action.triggered.connect(lambda: finish_typing(self._window))
        action.triggered.connect(lambda: command())
        return action

    def _add_toggle(self, menu: QMenu, text: str, on: bool, command: Callable[[bool], object]) -> None:
        action: QAction = self._add(menu, text, lambda: command(action.isChecked()))
        action.setCheckable(True)
        action.setChecked(on)

    def _set_unit(self, name: str, on: bool) -> None:
        QSettings().setValue(name, on)
        self._session.set_display(units=replace(self._session.display.units, **{name: on}))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._projects.recent:
            action = self.recent.addAction(str(path).replace("&", "&&"))
            action.triggered.connect(lambda: finish_typing(self._window))
            action.triggered.connect(lambda _, path=path: self._projects.open(path))

    def _enable(self) -> None:
        for name, steps in (("Undo", -1), ("Redo", 1)):
            self.actions[name].setEnabled(self._session.history.can_step(steps))
        self.actions["Back to generated chairs"].setEnabled(self._session.document.original is not None)
