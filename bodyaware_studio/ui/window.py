"""The main window: the steps of a commission on the left, two chairs in the middle, and results on the right."""

from collections.abc import Mapping
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QTabWidget, QWidget

from bodyaware_studio.reporting.units import Units
from bodyaware_studio.ui.adapt_dialog import AdaptDialog
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.export_dialog import ExportDialog
from bodyaware_studio.ui.export_tasks import ExportTasks
from bodyaware_studio.ui.file_tasks import FileTasks
from bodyaware_studio.ui.menus import STEPS, Menus, WindowCommands
from bodyaware_studio.ui.notices import Notices
from bodyaware_studio.ui.panels.body_panel import BodyPanel
from bodyaware_studio.ui.panels.chair_panel import ChairPanel
from bodyaware_studio.ui.panels.fitting_bar import FittingBar
from bodyaware_studio.ui.panels.group_panel import GroupPanel
from bodyaware_studio.ui.panels.kept_panel import KeptPanel
from bodyaware_studio.ui.panels.make_panel import MakePanel
from bodyaware_studio.ui.panels.next_measurement import NextMeasurement
from bodyaware_studio.ui.panels.people_bar import PeopleBar
from bodyaware_studio.ui.panels.pose_panel import PosePanel
from bodyaware_studio.ui.panels.results_panel import ResultsPanel
from bodyaware_studio.ui.panels.use_panel import UsePanel
from bodyaware_studio.ui.projects import ProjectManager
from bodyaware_studio.ui.revision import Revision
from bodyaware_studio.ui.session import DisplayOptions, Session
from bodyaware_studio.ui.status_bar import StatusBar
from bodyaware_studio.ui.theme import DARK, LIGHT, apply_theme
from bodyaware_studio.ui.toolbar import Toolbar
from bodyaware_studio.ui.view_area import ViewArea
from bodyaware_studio.ui.widgets import finish_typing
from bodyaware_studio.ui.worker import Worker

_LARGEST_START = QSize(1600, 950)


def _tabs(pages: Mapping[str, QWidget]) -> QTabWidget:
    tabs = QTabWidget()
    for title, page in pages.items():
        tabs.addTab(page, title)
    return tabs


class MainWindow(QMainWindow):
    def __init__(self, project: Path | None = None) -> None:
        super().__init__()
        settings = QSettings()
        self.dark = bool(settings.value("dark", QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark, bool))
        units = Units(**{name: bool(settings.value(name, False, bool)) for name in ("imperial", "mmhg")})
        self.session = session = Session(self, DisplayOptions(units), Worker())
        self.tasks, self.files = ChairTasks(self, session), FileTasks(self, session)
        self.projects = ProjectManager(self, session)
        self.exports = ExportTasks(self, session, self.tasks)
        self.export_dialog = ExportDialog(self, session, self.exports)
        self.adapt_dialog = AdaptDialog(self, session, self.exports)
        self._leaving: Revision | None = None  # what the user agreed to leave, when they asked to quit
        self._discarding = False  # whether they knew that it was not on disk
        self.notices = Notices(session, self.files, self.projects)
        self.fitting = FittingBar(session, self.tasks, self.adapt_dialog.present)
        self.steps, self.view_area = self._make_steps(), ViewArea(session, self.notices, self.fitting)
        self.result_tabs = self._make_result_tabs()
        commands = WindowCommands(
            export=self.export_dialog.present,
            adapt=self.adapt_dialog.present,
            focus_stature=self.focus_stature,
            go_to_step=self.steps.setCurrentIndex,
            choose_theme=self.choose_theme,
            reset_camera=self.view_area.reset_camera,
        )
        self.menus = Menus(self, session, self.projects, self.tasks, self.files, self.exports, commands)
        self.menus.actions["Dark theme"].setChecked(self.dark)
        self.toolbar, self.status_bar = Toolbar(session, self.tasks, self.menus.actions["Export"]), StatusBar(session)
        self._lay_out()
        self._connect_signals()
        self._apply_theme()
        session.sit()
        if project:
            self.projects.open(project)
        session.worker.start()

    def _make_steps(self) -> QTabWidget:
        session = self.session
        self.people = PeopleBar(session, self.files)
        self.next_measurement = NextMeasurement(session, self.exports.write_measuring_sheet)
        self.body = BodyPanel(session, [self.people], [self.next_measurement])
        self.use, self.pose = UsePanel(session), PosePanel(session)
        self.purpose_tabs = _tabs({"A use": self.use, "A pose": self.pose})
        self.chair = ChairPanel(session, self.tasks)
        self.make = MakePanel(session, self.exports, self.export_dialog.present)
        return _tabs(dict(zip(STEPS, (self.body, self.purpose_tabs, self.chair, self.make), strict=True)))

    def _make_result_tabs(self) -> QTabWidget:
        self.results, self.group = ResultsPanel(self.session), GroupPanel(self.session, self.tasks)
        self.kept = KeptPanel(self.session, self.tasks, self.files, self.adapt_dialog.present)
        return _tabs({"Comparison": self.results, "Chairs": self.kept, "Group": self.group})

    def _lay_out(self) -> None:
        splitter, em = QSplitter(childrenCollapsible=False), self.fontMetrics().horizontalAdvance("0")
        for widget, min_width, stretch in ((self.steps, 38, 1), (self.view_area, 50, 8), (self.result_tabs, 47, 2)):
            widget.setMinimumWidth(min_width * em)
            splitter.addWidget(widget)
            splitter.setStretchFactor(splitter.indexOf(widget), stretch)
        splitter.setSizes([38 * em, 88 * em, 47 * em])
        self.setCentralWidget(splitter)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status_bar)
        self.resize(self.screen().availableSize().boundedTo(_LARGEST_START))

    def _connect_signals(self) -> None:
        session = self.session
        session.changed.connect(self._show_title)
        session.write_failed.connect(self._stay_open)
        session.worker.settled.connect(self._close_if_written)
        self.projects.state_changed.connect(self._show_title)
        self.steps.currentChanged.connect(self._step_changed)
        self.purpose_tabs.currentChanged.connect(self._step_changed)
        self.view_area.pointed.connect(self.results.show_pressure)
        self.view_area.part_clicked.connect(self._choose_part)
        self.chair.selected.connect(self._mark)
        self.next_measurement.chosen.connect(self.body.go_to)
        self.tasks.kept.connect(lambda: self.result_tabs.setCurrentWidget(self.kept))
        self.kept.compared.connect(lambda: self.result_tabs.setCurrentWidget(self.results))

    def _show_title(self) -> None:
        document, path = self.session.document, self.projects.path
        title = f"{path.name if path else 'Untitled'}{' *' if self.projects.changed else ''}"
        model = [f"body model {document.body_model.name}"] if document.body_model else []
        self.setWindowTitle(" – ".join([title, *model, "Body-Aware Studio"]))

    def _step_changed(self) -> None:
        self._mark()
        posing = self.steps.currentWidget() is self.purpose_tabs and self.purpose_tabs.currentWidget() is self.pose
        if posing != self.session.display.posing:
            self.session.set_display(posing=posing)

    def _mark(self) -> None:
        step = self.steps.currentWidget()
        self.view_area.mark(step is self.make, self.chair.part if step is self.chair else "")

    def _choose_part(self, part: str) -> None:
        self.chair.select(part)
        if self.chair.part:
            self.steps.setCurrentWidget(self.chair)

    def focus_stature(self) -> None:
        self.steps.setCurrentWidget(self.body)
        self.body.rows["stature"].slider.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def choose_theme(self, dark: bool) -> None:
        self.dark = dark
        QSettings().setValue("dark", dark)
        self._apply_theme()

    def _apply_theme(self) -> None:
        self.results.theme = theme = DARK if self.dark else LIGHT
        apply_theme(cast(QApplication, QApplication.instance()), theme)
        self.results.show_result()
        self.view_area.use_theme(theme)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Stay open until the exports are written, so that one that fails can be tried again."""
        session = self.session
        if not session.worker.running:
            return
        finish_typing(self)
        self.projects.check_file()
        if not self._agreed_to_leave:
            self._leaving = session.revision if self.projects.may_leave() else None
            self._discarding = self.projects.changed
        if self._leaving and not session.worker.writing:
            self.shut_down()
            return
        event.ignore()
        if self._leaving:
            session.worker.cancel(lambda job: not job.writes)
            self.status_bar.note.setText("The window will close when its files are written.")

    @property
    def _agreed_to_leave(self) -> bool:
        """Whether the user has agreed to quit. That lapses with an edit, or if the saved file is changed or deleted."""
        is_unedited = self._leaving is not None and self._leaving.document is self.session.document
        return is_unedited and (self._discarding or not self.projects.changed)

    def _close_if_written(self) -> None:
        if self._leaving and not self.session.worker.writing:
            QTimer.singleShot(0, self, self._close_as_agreed)

    def _close_as_agreed(self) -> None:
        """Close, unless the user has gone on working."""
        if self._agreed_to_leave:
            self.close()
        else:
            self._leaving = None

    def _stay_open(self, problem: str) -> None:
        if problem:
            self._leaving = None

    def shut_down(self) -> None:
        """Stop the worker before the views close. If the user was never asked, their changes stay recoverable."""
        if self.session.worker.running:
            self.projects.close(keep_backup=not self._agreed_to_leave)
            if self.view_area.viewport:
                self.view_area.viewport.plotter.close()
