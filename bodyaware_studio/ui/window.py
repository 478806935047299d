"""The main window: lays the panels out and wires them together."""

import importlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QMainWindow,
    QProgressBar,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QTabWidget,
)

from bodyaware_studio.pipeline.request import VARIANTS
from bodyaware_studio.pipeline.units import Units
from bodyaware_studio.ui.chair_tasks import ChairTasks
from bodyaware_studio.ui.export_dialog import ExportDialog
from bodyaware_studio.ui.export_tasks import ExportTasks
from bodyaware_studio.ui.menus import Menus
from bodyaware_studio.ui.notices import Notices
from bodyaware_studio.ui.panels.body_panel import BodyPanel
from bodyaware_studio.ui.panels.chair_panel import ChairPanel
from bodyaware_studio.ui.panels.gallery import Gallery
from bodyaware_studio.ui.panels.group_panel import GroupPanel
from bodyaware_studio.ui.panels.pose_panel import PosePanel
from bodyaware_studio.ui.panels.results_panel import ResultsPanel
from bodyaware_studio.ui.panels.use_panel import UsePanel
from bodyaware_studio.ui.projects import Projects
from bodyaware_studio.ui.revision import Revision
from bodyaware_studio.ui.session import Display, Session
from bodyaware_studio.ui.theme import DARK, LIGHT, apply_theme
from bodyaware_studio.ui.toolbar import Toolbar
from bodyaware_studio.ui.views import View
from bodyaware_studio.ui.widgets import button, choice, fill, finish_typing, label, side_by_side, stacked
from bodyaware_studio.ui.worker import Worker

if TYPE_CHECKING:
    from bodyaware_studio.ui.viewport import Viewport

_STARTING = "Starting. The very first start compiles the simulator, which takes about a minute."
_NO_BODY = "No body is shown until its model is ready."


class MainWindow(QMainWindow):
    def __init__(self, project: Path | None = None) -> None:
        super().__init__()
        settings = QSettings()
        self.dark = bool(settings.value("dark", QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark, bool))
        self.session = Session(
            self, Display(Units(*(bool(settings.value(name, False, bool)) for name in ("imperial", "mmhg")))), Worker()
        )
        self.tasks, self.projects = ChairTasks(self, self.session), Projects(self, self.session)
        self.exports = ExportTasks(self, self.session, self.tasks)
        self.export_dialog = ExportDialog(self, self.session, self.exports)
        self.menus = Menus(self)
        self.toolbar = Toolbar(self.session, self.tasks, self.menus.actions["Export"])
        self.viewport: Viewport | None = None
        self._leaving: Revision | None = None  # what the user agreed to leave, when they asked to quit
        self._lay_out()
        self._wire()
        self._apply_theme()
        self.session.sit()
        if project:
            self.projects.open(project)
        self.session.worker.start()

    def _lay_out(self) -> None:
        session, self.tabs = self.session, QTabWidget()
        self.body, self.use, self.pose = BodyPanel(session), UsePanel(session), PosePanel(session)
        self.chair, self.group = ChairPanel(session, self.tasks), GroupPanel(session, self.tasks)
        panels = {"Body": self.body, "Use": self.use, "Pose": self.pose, "Chair": self.chair, "Group": self.group}
        for title, panel in panels.items():
            self.tabs.addTab(panel, title)
        self.sides = [
            choice(f"The chair on the {name}", (), partial(self._choose_side, side))
            for side, name in enumerate(("left", "right"))
        ]
        for box in self.sides:
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.view = choice("What the 3D views show", (view.value for view in View), lambda _: self.apply_view())
        self._stage, self._waiting = QStackedWidget(), label(_STARTING, "note")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stage.addWidget(self._waiting)
        self._stage.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.notices = Notices(session, self.tasks, self.projects)
        self.gallery, self.results = Gallery(session), ResultsPanel(session)
        middle = stacked(
            side_by_side(self.sides[0], self.view, self.sides[1]),
            self.notices,
            self._stage,
            self.gallery,
            margin=4,
        )

        splitter, em = QSplitter(childrenCollapsible=False), self.fontMetrics().horizontalAdvance("0")
        for place, (widget, width) in enumerate(((self.tabs, 37 * em), (middle, 50 * em), (self.results, 45 * em))):
            widget.setMinimumWidth(width)
            splitter.addWidget(widget)
            splitter.setStretchFactor(place, (1, 12, 2)[place])
        splitter.setSizes([38 * em, 90 * em, 46 * em])
        self.setCentralWidget(splitter)
        self.addToolBar(self.toolbar)
        self.status, self.note, self.progress = label(), label(), QProgressBar(textVisible=False)
        for text, share in ((self.status, 1), (self.note, 2)):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self.statusBar().addWidget(text, share)
        self.progress.setFixedSize(160, 10)
        self.progress.setAccessibleName("Progress")
        self.cancel = button("Cancel", "Stop computing (Esc).", session.cancel)
        self.statusBar().addPermanentWidget(side_by_side(self.progress, self.cancel))
        self.resize(
            self.screen()
            .availableSize()
            .boundedTo(self.screen().availableSize().scaled(1600, 950, Qt.AspectRatioMode.IgnoreAspectRatio))
        )

    def _wire(self) -> None:
        session = self.session
        session.changed.connect(self._show_document)
        session.computed.connect(self._show_scene)
        session.changed.connect(self.note.clear)
        session.noted.connect(self.note.setText)
        session.write_failed.connect(self._stay_open)
        session.worker.progressed.connect(self._show_progress)
        session.worker.settled.connect(self._show_rest)
        session.worker.settled.connect(self._close_if_written)
        self.projects.state_changed.connect(self._show_document)
        self.tabs.currentChanged.connect(self._tab_changed)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(30, self, self._add_viewport)  # VTK takes a second to load, so the rest is shown first

    def _add_viewport(self) -> None:
        if self.viewport is None and self.session.worker.running:
            self.viewport = importlib.import_module("bodyaware_studio.ui.viewport").Viewport()
            assert self.viewport is not None
            self.viewport.pointed.connect(self.results.show_pressure)
            self._stage.addWidget(self.viewport)
            self.viewport.use_theme(self.results.theme)
            self.apply_view()
            self._show_scene()

    def _show_scene(self) -> None:
        if self.viewport and self.session.result:
            self._stage.setCurrentWidget(self.viewport)
            self.viewport.marks_weakest = self.tabs.currentWidget() is self.chair
            self.viewport.show_scene(self.session.result.scene)
        else:
            self._stage.setCurrentWidget(self._waiting)

    def _show_document(self) -> None:
        document, path = self.session.document, self.projects.path
        title = f"{path.name if path else 'Untitled'}{' *' * self.projects.changed}"
        model = [f"body model {document.body_model.name}"] if document.body_model else []
        self.setWindowTitle(" – ".join([title, *model, "Body-Aware Studio"]))
        if document.body_model:
            self._waiting.setText(_NO_BODY)
        self._show_rest()
        names = [*VARIANTS, *document.shelf]
        for box, shown in zip(self.sides, document.sides, strict=True):
            fill(box, [document.label(name) for name in names], names.index(shown))

    def _show_progress(self, doing: str, share: float) -> None:
        if self.session.worker.busy:
            self.status.setText(f"{doing}…")
            self.progress.setValue(round(100 * share))
            self.cancel.setEnabled(True)

    def _show_rest(self) -> None:
        session = self.session
        if not session.worker.busy:
            advice = "The body model is missing." if session.missing_model else "Out of date. Press Sit body."
            self.status.setText(session.document.person.name if session.is_current else advice)
            self.progress.reset()
            self.cancel.setEnabled(False)

    def _choose_side(self, side: int, row: int) -> None:
        self.session.edit(lambda document: document.with_side(side, [*VARIANTS, *document.shelf][row]))

    def _tab_changed(self) -> None:
        if (posing := self.tabs.currentWidget() is self.pose) != self.session.display.posing:
            self.session.show(posing=posing)
        else:
            self.session.computed.emit()  # the Chair tab shows more of the same result

    def focus_stature(self) -> None:
        self.tabs.setCurrentWidget(self.body)
        self.body.rows["stature"].slider.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def apply_view(self) -> None:
        view = View(self.view.currentText())
        if self.viewport:
            self.viewport.use_view(view)
        if (view is View.STANDING) != self.session.display.standing:
            self.session.show(standing=view is View.STANDING)

    def use_units(self, units: Units) -> None:
        for name, value in vars(units).items():
            QSettings().setValue(name, value)
        self.session.show(units=units)

    def choose_theme(self, dark: bool) -> None:
        self.dark = dark
        QSettings().setValue("dark", dark)
        self._apply_theme()

    def _apply_theme(self) -> None:
        self.results.theme = theme = DARK if self.dark else LIGHT
        apply_theme(cast(QApplication, QApplication.instance()), theme)
        self.results.show_result()
        if self.viewport:
            self.viewport.use_theme(theme)

    def closeEvent(self, event: QCloseEvent) -> None:
        """The window stays until its exports are written, so that one that fails can be tried again."""
        session = self.session
        if not session.worker.running:
            return
        finish_typing(self)
        if not self._agreed_to_leave:
            self._leaving = session.revision if self.projects.may_leave() else None
        if self._leaving and not session.worker.writing:
            self.shut_down()
            return
        event.ignore()
        if self._leaving:
            session.worker.cancel(lambda job: not job.writes)
            self.note.setText("The window will close when its files are written.")

    @property
    def _agreed_to_leave(self) -> bool:
        return self._leaving is not None and self._leaving.document is self.session.document

    def _close_if_written(self) -> None:
        if self._leaving and not self.session.worker.writing:
            QTimer.singleShot(0, self, self._close_as_agreed)

    def _close_as_agreed(self) -> None:
        """Whoever has gone on working has changed their mind."""
        if self._agreed_to_leave:
            self.close()
        else:
            self._leaving = None

    def _stay_open(self, problem: str) -> None:
        if problem:
            self._leaving = None

    def shut_down(self) -> None:
        """Ends the worker before the views go. If the user was never asked, their changes stay recoverable."""
        if self.session.worker.running:
            self.projects.close(keep_backup=not self._agreed_to_leave)
            if self.viewport:
                self.viewport.plotter.close()
